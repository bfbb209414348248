#!/bin/sh
# Installs Temporal's development server from conda-forge, for the tests and the benchmark of workers.
set -eu
folder="$(cd "$(dirname "$0")/.." && pwd)/.cache/temporal"
[ -x "$folder/bin/temporal" ] && exit 0
if ! command -v micromamba > /dev/null; then
  echo "Install micromamba, or put Temporal's own program at $folder/bin/temporal" >&2
  exit 1
fi
micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge temporalio-cli >&2
