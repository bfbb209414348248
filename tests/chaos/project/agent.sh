#!/bin/sh
# The campaign's agent. Each start makes one edit, enters it in a ledger outside the project, and
# then takes the next step of its item's script.
id=$RAUF_ITEM_ID
prompt=$(cat)

# Whatever this agent starts holds the lock too.
exec 9> "$TRIAL/agents/$id.lock"
flock -n 9 || echo "$id" >> "$TRIAL/overlaps"

if [ "$id" = review ]; then
  echo 'RAUF_REVIEW:{"summary":"One fault","items":[{"type":"bug","priority":2,"title":"Mend it","description":"","acceptanceCriteria":["Mended"]}]}'
  exit
fi

touch "$TRIAL/agents/$id.starts"
start=$(($(wc -l < "$TRIAL/agents/$id.starts") + 1))
step=succeed
[ -e "$TRIAL/agents/$id.steps" ] && step=$(head -n "$start" "$TRIAL/agents/$id.steps" | tail -n 1)
echo "$step" >> "$TRIAL/agents/$id.starts"

edit() {
  echo "$id" > "$id.$1.edit" && echo "$id.$1.edit" >> .rauf/progress.md &&
    echo "$id.$1.edit" >> "$TRIAL/edits"
}

# Files are replaced whole, so that a kill cannot leave half of one.
replace() { cat > "$TRIAL/agents/$id.draft" && mv "$TRIAL/agents/$id.draft" "$1"; }

rm -f "$id.broken" "$id.offence"
[ -s .gitignore ] || echo .env | replace .gitignore
edit "$start"
if [ -e "$TRIAL/agents/$id.contends" ]; then
  lines=$(grep -v -e '^[<=>|]' shared.txt; echo "$id")
  echo "$lines" | awk '!seen[$0]++' | replace shared.txt
fi
sleep 0.02

# A real agent would go on for minutes after its runner has died.
round=0
while ! kill -0 "$PPID" 2>&- && [ $((round += 1)) -lt 600 ]; do
  edit "$start-$round"
  sleep 0.1
done

case $step in
  lie) touch "$id.broken" ;;
  offend) touch "$id.offence" ;;
  mute) exit ;;
  hang) sleep 60; exit ;;
  unignore) : > .gitignore; exit ;;
  limit) echo "You have hit your usage limit. Try again in 200ms" >&2; exit 1 ;;
  outage) echo "API error: 503 service unavailable" >&2; exit 1 ;;
  block) echo "RAUF_BLOCKED:It cannot be done"; exit ;;
  ask) case $prompt in *"$ANSWER"*) ;; *) echo "RAUF_NEEDS_HUMAN:Which one?"; exit ;; esac ;;
  commit) git add -A . && git commit -q -m "The agent's own commit" ;;
  linger) setsid sleep 60 > /dev/null 2>&1 & ;;
  tamper) sed 's/"pending"/"done"/' .rauf/backlog.json | replace .rauf/backlog.json ;;
esac
echo RAUF_DONE
