#!/bin/sh
# Fails on a lie or a conflict marker. It enters each set of edits that passed in a ledger.
"$LITTERS" && echo litter > verify.litter
sleep 0.01
ls ./*.broken 2> /dev/null && exit 1
grep '^[<=>|]' shared.txt && exit 1
echo *.edit >> "$TRIAL/verified"
