#!/bin/sh
# Refuses an offence. As a formatter it also rewrites the edits that are being committed.
ls ./*.offence 2> /dev/null && exit 1
[ "$HOOKS" = format ] || exit 0
for file in $(git diff --cached --name-only -- '*.edit'); do
  grep -q formatted "$file" || { echo formatted >> "$file" && git add "$file"; }
done
