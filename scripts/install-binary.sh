#!/bin/sh
# Builds the self-contained binary from this clone, and installs it as PREFIX/bin/rauf.
set -eu

if [ "$*" != --local ]; then
  echo "Usage: [PREFIX=DIR] $0 --local" >&2
  echo "There are no releases to download. --local builds this clone, and installs it in PREFIX (~/.local)." >&2
  exit 2
fi

root=$(cd "$(dirname "$0")/.." && pwd)
prefix=${PREFIX:-$HOME/.local}
node "$root/scripts/build-binary.js"

mkdir -p "$prefix/bin" "$prefix/share/doc/rauf"
cp "$root/LICENSE" "$root/dist/THIRD-PARTY-LICENSES.txt" "$prefix/share/doc/rauf/"
# A running loop keeps the old file, which could not be written over.
cp "$root/rauf-bin" "$prefix/bin/rauf.$$"
mv -f "$prefix/bin/rauf.$$" "$prefix/bin/rauf"

echo "Installed $("$prefix/bin/rauf" version) as $prefix/bin/rauf"
case ":$PATH:" in
  *":$prefix/bin:"*) ;;
  *) echo "That folder is not on your PATH. Add it: export PATH=\"$prefix/bin:\$PATH\"" ;;
esac
