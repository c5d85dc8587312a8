#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The kernel's reservation keeps perf and pmuring apart, whichever comes first.
# run: vm -m snbep,zen2,zen4,adl
# run-all: vm -m skx,spr,slm
# shellcheck disable=SC2016
. "$HERE/common.sh"

perf stat -e cycles -o /dev/null -- sh -c 'echo $$ >perf.pid; exec sleep 100' 2>/dev/null &
perf=$!
await test -s perf.pid
# Until its task is asleep, perf still moves its own event on and off the counters.
sleep 0.2
watchdog=$(<$WATCHDOG) before=$(pmuvm snapshot)
refused "perf first: the run is refused, naming it" 1 "held through perf.* \(pid $perf\)" \
	pmuring stat -a -- true
check_eq "the watchdog and the registers are as before" "$(<$WATCHDOG) $(pmuvm snapshot)" \
	"$watchdog $before"
check "a run with no core event can go on beside it" pmuring stat -a -e tsc -o out.csv -- true 2>err
kill "$(<perf.pid)"
wait $perf

start a -a -e cycles,instructions
check_match "pmuring first: perf is refused" "$(perf stat -e cycles -- true 2>&1)" \
	"busy|not supported|not counted"
end $run
check_eq "and the run is none the worse" "$? $(grep -c disturbed a.csv)" "0 0"

# On AMD before PerfMonV2 there is no such register.
case $PMUVM_MACHINE in
zen2) finish ;;
zen4) global=0xc0000301 ;;
*) global=0x38f ;;
esac
start a -a -e cycles,instructions
ours=$(pmuvm peek 0 $global)
pmuvm poke 0 $global 0
sleep 0.2
pmuvm poke 0 $global "$ours"
end $run
check_eq "stopping all counters, as perf does, fails the run" "$? $(grep -cm1 disturbed a.csv)" "1 1"
finish
