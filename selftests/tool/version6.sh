#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On perfmon version 6 the kernel's reservation keeps nobody out, in either direction.
# run: vm -m lnl --never-on 5.10,6.1
# shellcheck disable=SC2016
. "$HERE/common.sh"

watchdog=$(<$WATCHDOG)
pmuring stat -a -o out.csv -- cat $WATCHDOG >during 2>err
check_eq "the watchdog is paused although nothing refused the run" "$? $(<during) $(<$WATCHDOG)" \
	"0 0 $watchdog"
if [ "$watchdog" = 1 ]; then
	start a -a
	echo 1 >$WATCHDOG
	end $run KILL
	check_eq "turned on in mid-run, it has its counter afterwards" "$(($(pmuvm peek 0 0x38d)))" $((0xb0))
fi

# A row is either flagged and empty, or obeys the model's law: two cycles for each ref-cycle.
honest() {
	local status=$1 flagged wrong

	read -r flagged wrong < <(rows a.csv '
		$9 ~ /disturbed|fault/ { flagged++; wrong += $10 != ""; next }
		{ d = $10 - 2 * $11; b = 5 * $12 - $11; wrong += d * d > 1e6 || b * b > 1e6 }
		END { print flagged + 0, wrong + 0 }')
	check_eq "$2: no wrong count passes as good" "$wrong" 0
	check_eq "$2: the run is flagged, and fails" "$((flagged > 0)) $status" "1 1"
}

# perf's event is on no counter while its task sleeps, so nothing shows at the start.
mkfifo go
perf stat -e cycles:u,branch-misses,ref-cycles:u -o /dev/null -- taskset -c 0 \
	sh -c 'touch asleep; read -r _; exec workload 3000000' <>go &
perf=$!
await test -e asleep
sleep 0.05
start a -C 0 -I 1ms -e cycles,ref-cycles,branches
echo >go
wait $perf
sleep 0.02
end $run
honest $? "perf on a sleeping task"

start a -C 0 -I 1ms -e cycles,ref-cycles,branches
perf stat -C 0 -e cycles:u,branch-misses -o /dev/null -- sleep 0.02
end $run
honest $? "perf during the run"

# It leaves every control register as it found it, but for the select of a counter that is spare.
start a -C 0 -I 100ms -e cycles,ref-cycles
perf stat -C 0 -e branch-misses -o /dev/null -- true
end $run
check_eq "perf on other counters fails the run too" "$? $(grep -cm1 disturbed a.csv)" "1 1"

perf stat -C 0 -e branch-misses -o /dev/null -- sh -c 'pmuring stat -C 0 -- true; echo $?' >out 2>err
check_match "a perf that is counting has the run refused" "$(<out) $(<err)" "^1 .*held through perf"
finish
