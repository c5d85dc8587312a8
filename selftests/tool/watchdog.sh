#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# However a run ends, the registers are as before, the watchdog runs again and perf works.
# run: vm -m snbep -c 4 -s 2
# shellcheck disable=SC2317
. "$HERE/common.sh"

# On Intel it counts cycles on fixed counter 1. The snapshots show that every CPU is like this one.
watchdog_runs() {
	[ "$(<$WATCHDOG)" = 1 ] && [ "$(pmuvm peek 0 0x30a)" != "$(taskset -c 0 pmuvm peek 0 0x30a)" ]
}

as_before() {
	[ "$(pmuvm snapshot)" = "$before" ]
}

watchdog_runs || skip_all "this kernel has no NMI watchdog on the PMU"
before=$(pmuvm snapshot)

restored() {
	check "$1: the registers are as before" await as_before
	check "$1: the watchdog runs again" await watchdog_runs
}

pmuring stat -a -o out.csv -- cat $WATCHDOG >during 2>err
check "a normal end: it is on as soon as the tool returns" test "$(<$WATCHDOG)" = 1
check_eq "it was off during the run" "$(<during)" 0
check "the tool said so" grep -q "NMI watchdog is paused" err
restored "a normal end"
check_eq "a normal end: perf works" "$(perf_count instructions:u workload 100000)" 100000
before=$(pmuvm snapshot)

start a -a
end $run KILL
restored SIGKILL
check_eq "SIGKILL: perf works" "$(perf_count instructions:u workload 100000)" 100000
before=$(pmuvm snapshot)

setsid pmuring stat -I 10ms -o group.csv -- sleep 100 2>err &
await has_rows group.csv
kill -KILL -- -$!
wait $! 2>/dev/null
restored "SIGKILL of the process group"

start a -- sleep 100
command=$(</proc/$run/task/$run/children)
end $run KILL
restored "SIGKILL with the command left running"
kill "${command% }"

for signal in INT ${TEST_ALL:+KILL}; do
	for order in "0 1" "1 0"; do
		start a -C 0
		runs=("$run")
		start b -C 1
		runs+=("$run")
		end "${runs[${order% *}]}" "$signal"
		sleep 0.1
		check_eq "runs $order by SIG$signal: it stays off for the one left" "$(<$WATCHDOG)" 0
		end "${runs[${order#* }]}" "$signal"
		restored "runs $order by SIG$signal"
	done
done

# Each start races with the end of the run before.
for delay in 0.01 0.02 ${TEST_ALL:+0 0.002 0.005 0.015 0.03 0.04}; do
	pmuring stat -C 0 -o a.csv 2>a.err &
	sleep "$delay"
	end $! KILL
	pmuring stat -C 1 --duration 1ms -o b.csv 2>b.err || failed+=$(<b.err)
done
check_eq "a run can start right after a killed one" "${failed-}" ""
restored "back to back"

cgroup=/sys/fs/cgroup/job
mkdir $cgroup
sh -c "echo 0 >$cgroup/cgroup.procs && exec pmuring stat -a -I 10ms -o job.csv" 2>err &
await has_rows job.csv
mapfile -t members <$cgroup/cgroup.procs
kill -KILL "${members[@]}"
wait $! 2>/dev/null
restored "SIGKILL of the whole cgroup"
rmdir $cgroup

echo 1 >$WATCHDOG
unshare -pf --mount-proc pmuring stat -C 0 -I 10ms -o init.csv 2>err &
init=$!
await has_rows init.csv
start b -C 1
command=$(</proc/$init/task/$init/children)
kill -INT "${command% }"
wait $init
end $run
restored "PID 1 of a namespace, outlived by another run"

for how in killed exec; do
	echo 1 >$WATCHDOG
	rm -f child
	forker ${how#killed} >child &
	owner=$!
	await test -s child
	[ $how = exec ] || end $owner KILL
	restored "a library program that has forked, $how"
	check "and a new run is let in" pmuring stat -a --duration 1ms -o out.csv 2>err
	[ $how = killed ] || end $owner KILL
	kill "$(<child)"
done

for first in 1 0; do
	for signal in INT KILL; do
		echo 0 >$WATCHDOG
		echo $first >$WATCHDOG
		start a -a
		echo 1 >$WATCHDOG
		end $run $signal
		check "found at $first, turned on in mid-run, SIG$signal: it runs afterwards" \
			await watchdog_runs
	done
done

echo 0 >$WATCHDOG
echo 1 >$WATCHDOG
pmuring stat -a --duration 1ms -o out.csv 2>err
check "the module can be removed right after a run" rmmod pmuring
insmod "$PMURING_KO"

writes=$(pmuvm count writes)
pmuring stat -a -e tsc,power/energy-pkg/ -o out.csv -- cat $WATCHDOG >during 2>err
check_eq "a run with no core event leaves it on" "$? $(<during)" "0 1"
check_near "and leaves the core PMU alone" "$(pmuvm count writes)" "$writes" 0

echo 0 >$WATCHDOG
pmuring stat -a --duration 1ms -o out.csv 2>err
check_eq "one that was off stays off" "$? $(<$WATCHDOG)" "0 0"
finish
