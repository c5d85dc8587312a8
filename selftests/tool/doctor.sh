#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# doctor proves the hardware.
# run: pmu -m snbep,zen2,adl
# run-all: vm -m slm,hsx,skx,icx,spr,skl,cnl,lnl,zen4
# run-all: vm -m snbep -c 4 -s 2
. "$HERE/common.sh"

on_model && before=$(pmuvm snapshot)
pmuring doctor >out
check_eq "it passes" "$? $(tail -1 out)" "0 All checks passed."
note "$(<out)"
for topic in module timers unit neighbours counters loop wrap tick interval registers; do
	check "it reports on $topic" grep -q "^ok   $topic " out
done
on_model || finish

check_eq "the registers are as before" "$(pmuvm snapshot)" "$before"
check "the loop is exact" grep -q "1000000 instructions .* counted as 1000000$" out
[ "$PMUVM_MACHINE" = slm ] && crossed="bit 39 .* to 0x80000" || crossed="bit 47 .* to 0x8000000"
check "a counter crossed its top bit" grep -q "^ok   $crossed" out
case $PMUVM_MACHINE in
snbep) check "it tried each counter" grep -q "cpu: all 7 count" out ;;
adl) check_eq "it tried both types of core" "$(grep -c "^ok   loop " out)" 2 ;;
esac
finish
