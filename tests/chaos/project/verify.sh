#!/bin/sh
# Fails on a lie, a conflict marker, or a need that only an ignored file meets.
for file in ./*.broken; do [ -e "$file" ] && exit 1; done
for file in ./*.needs; do [ -e "$file" ] && [ ! -e "dist/$file" ] && exit 1; done
grep '^[<=>|]' shared.txt && exit 1
[ "$1" = in-a-fresh-clone ] && exit 0

# In a run it needs the user's ignored files, and enters where it ran and what passed in ledgers.
[ "$(grep -l users-own .env deps/library dist/bundle | wc -l)" = 3 ] || exit 1
"$LITTERS" && echo litter > verify.litter
echo "$PWD" >> "$LEDGERS/verify-folders"
echo *.edit >> "$LEDGERS/verified"
