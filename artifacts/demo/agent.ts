import { DEMO_ANSWER } from "./project.ts";

export const DEMO_AGENT_FILE = "demo-agent.sh";

export const DEMO_AGENT = `#!/bin/sh
# This is a script, not a model: it has the demo's solutions written out. rauf treats it like any
# agent. It gets a prompt on stdin, edits files, and ends with a signal.
prompt=$(cat)
told() { case $prompt in *"$1"*) return 0 ;; *) return 1 ;; esac; }
finish() { printf 'RAUF_SUMMARY: %s\\nRAUF_DONE\\n' "$1"; }

echo "I am the demo's script, not a model."
sleep 0.3 # Long enough to be seen at work.

case $RAUF_ITEM_ID in
001)
  cat > lib/parse.sh <<'END'
# to_cents AMOUNT
to_cents() {
  case $1 in
    "" | *[!0-9.]* | *.*.* | .* | 0[0-9]*) fail "$1 is not an amount" ;;
    # Without the 1 in front, the shell would read 09 as octal.
    *.[0-9][0-9]) echo $((\${1%.*} * 100 + 1\${1#*.} - 100)) ;;
    *.*) fail "$1 needs two decimals" ;;
    *) echo $(($1 * 100)) ;;
  esac
}
END
  cat > tests/parse.sh <<'END'
check 8450 to_cents 84.50
check 1200 to_cents 12
check 9 to_cents 0.09
check "bill: ten is not an amount" to_cents ten
END
  finish "Added to_cents, which refuses what is not an amount"
  ;;
002)
  cat > tests/format.sh <<'END'
check 84.50 format_cents 8450
check 12.05 format_cents 1205
END
  # It gets this wrong and claims success, until its prompt shows it the failing test.
  if told "got 12.5"; then cents=%02d; else cents=%d; fi
  cat > lib/format.sh <<END
# format_cents CENTS
format_cents() {
  printf '%d.$cents\\n' \\$((\\$1 / 100)) \\$((\\$1 % 100))
}
END
  finish "Added format_cents, which always prints two decimals"
  ;;
003)
  cat > lib/tip.sh <<'END'
# with_tip CENTS PERCENT
with_tip() {
  echo $(($1 + ($1 * $2 + 50) / 100))
}
END
  cat > tests/tip.sh <<'END'
check 1150 with_tip 1000 15
check 109 with_tip 99 10
END
  finish "Added with_tip, rounded to the nearest cent"
  ;;
004)
  if ! told "${DEMO_ANSWER.text}"; then
    echo 'check "500 500" shares 1000 2' > tests/split.sh
    echo "RAUF_NEEDS_HUMAN:10.00 between three leaves a cent over. Who pays it?"
    exit
  fi
  echo 'check "334 333 333" shares 1000 3' >> tests/split.sh
  cat > lib/split.sh <<'END'
# shares CENTS PEOPLE
shares() {
  [ "$2" -gt 0 ] 2>/dev/null || fail "$2 is not a number of people"
  person=0
  list=
  while [ "$person" -lt "$2" ]; do
    list="$list $(($1 / $2 + (person < $1 % $2)))"
    person=$((person + 1))
  done
  echo $list
}
END
  finish "Added shares; the first people pay the cents that are left over"
  ;;
005)
  cat > bill <<'END'
#!/bin/sh
set -e
for file in "$(dirname "$0")"/lib/*.sh; do . "$file"; done
[ $# -ge 2 ] || fail "usage: bill AMOUNT PEOPLE [TIP_PERCENT]"

cents=$(to_cents "$1")
all=$(shares "$(with_tip "$cents" "\${3:-0}")" "$2")
for share in $all; do format_cents "$share"; done
END
  chmod +x bill
  cat > tests/bill.sh <<'END'
check "5.50
5.50" ./bill 10 2 10
END
  finish "Added ./bill AMOUNT PEOPLE [TIP_PERCENT]"
  ;;
006)
  {
    printf '\\n## Use\\n\\nThree people, and a tip of 15 percent:\\n\\n    $ ./bill 84.50 3 15\\n'
    ./bill 84.50 3 15 | sed 's/^/    /'
  } >> README.md
  finish "Added an example to the README"
  ;;
review)
  echo RAUF_DONE
  ;;
*)
  echo "RAUF_BLOCKED:The demo's script knows only its six items. Use a real agent: --agent claude-cli"
  ;;
esac
`;
