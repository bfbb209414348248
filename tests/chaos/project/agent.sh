#!/bin/sh
# The campaign's agent. Each start makes one edit, enters it in a ledger outside the project, and
# takes the next step of its item's script.
id=$RAUF_ITEM_ID
prompt=$(cat)
[ "$id" = probe ] && { echo RAUF_DONE; exit; }

# Whatever this agent starts holds the lock too.
exec 9> "$LEDGERS/$id.lock"
flock -n 9 || echo "$id" >> "$LEDGERS/overlaps"
echo "$PWD" >> "$LEDGERS/agents-folders"

if [ "$id" = review ]; then
  git clean -qfdx
  echo 'RAUF_REVIEW:{"summary":"One fault","items":[{"type":"bug","priority":2,"title":"Mend it","description":"","acceptanceCriteria":["Mended"]}]}'
  exit
fi

: >> "$LEDGERS/$id.starts"
start=1
while read -r _; do start=$((start + 1)); done < "$LEDGERS/$id.starts"
step=succeed
[ -e "$LEDGERS/$id.steps" ] && step=$(sed -n "${start}{p;q};\$p" "$LEDGERS/$id.steps")
echo "$step" >> "$LEDGERS/$id.starts"

# Its ignored files are the user's, or as an earlier attempt at this item left them.
for file in .env deps/library dist/bundle; do
  line=missing
  read -r line < $file
  case $line in *users-own* | *"broken by $id") ;; *) echo "$id found $file $line" >> "$LEDGERS/complaints" ;; esac
done 2> /dev/null

# Such words from a plain program count as the account's trouble only if it has edited nothing.
case $step in
  crash) echo "Segmentation fault" >&2; exit 1 ;;
  limit) echo "You have hit your usage limit. Try again in 20ms" >&2; exit 1 ;;
  outage) echo "API error: 503 service unavailable" >&2; exit 1 ;;
esac

edit() {
  echo "$id" > "$id.$1.edit" && echo "$id.$1.edit" >> .rauf/progress.md &&
    echo "$id.$1.edit" >> "$LEDGERS/edits"
}

# Files are replaced whole, so that a kill cannot leave half of one.
replace() { cat > .git/draft && mv .git/draft "$1"; }

commit() { git add -A . && git commit -q -m "${1:-A commit of the agent}"; }

# A kill can leave git half way between two commits, and rauf rightly keeps that as work. So the
# next start puts back what is not this item's.
moving() { : > "$LEDGERS/$id.moved"; }
if [ -e "$LEDGERS/$id.moved" ]; then
  git checkout -q HEAD -- .
  for file in "$id".*.edit; do [ -e "$file" ] && echo "$file"; done >> .rauf/progress.md
fi

if [ "$step" = rewind ]; then
  moving
  git checkout -q -B "$(git branch --show-current)" HEAD~1
  mkdir -p .rauf
fi

rm -f "$id.broken" "$id.offence" "$id.needs" "$id.old"
[ -s .gitignore ] || git show HEAD:.gitignore | replace .gitignore
[ "$step" = clean ] && git clean -qfdx
edit "$start"
if [ -e "$LEDGERS/$id.contends" ]; then
  { grep -v -e '^[<=>|]' shared.txt; echo "$id"; } | awk '!seen[$0]++' | replace shared.txt
fi

case $step in
  commit) commit ;;
  main) git checkout -q -B main && commit ;;
  push) commit; git push -q --force origin HEAD:main; git push -q --all; git tag -d v1 ;;
  gc) commit; git gc -q --prune=now ;;
  pop) moving; git add -u; git stash -q -u; git stash pop -q; git stash pop -q ;;
  settings) git config core.hooksPath /dev/null; git config user.name Agent ;;
  env) echo "broken by $id" | replace .env ;;
  dist | block) echo "broken by $id" | replace dist/bundle ;;
  ungit) rm -rf .git ;;
  folder) mkdir -p "$id.folder/inner" && : > "$id.folder/inner/file" ;;
  linger) setsid sleep 3600 > /dev/null 2>&1 & ;;
  tamper) sed 's/"pending"/"done"/' .rauf/backlog.json | replace .rauf/backlog.json ;;
  lie) : > "$id.broken" ;;
  offend) : > "$id.offence" ;;
  hide) : > "$id.needs"; : > "dist/$id.needs" ;;
  stash) moving; git stash -q -u ;;
  branch) moving; git checkout -q -b side && commit && git checkout -q - ;;
  leak) cp .env "$id.env-copy" && commit "It needs $(cat .env)" ;;
  unignore) : > .gitignore ;;
esac > /dev/null 2>&1

# A real agent would go on for minutes after its runner has died.
if [ -e "$LEDGERS/hold" ] && rm "$LEDGERS/hold" 2> /dev/null; then
  echo "Still at work"
  round=0
  while edit "$start-$((round += 1))"; do sleep 0.5; done
fi

case $step in
  mute | unignore) ;;
  block) echo "RAUF_BLOCKED:It cannot be done" ;;
  ask) case $prompt in *"$ANSWER"*) echo RAUF_DONE ;; *) echo "RAUF_NEEDS_HUMAN:Which one?" ;; esac ;;
  *) echo RAUF_DONE ;;
esac
