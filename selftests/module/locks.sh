#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Nothing that is charged to a cgroup, and so may stall, is allocated under the module's global lock.
# run-debug: vm -m snbep -c 2
# shellcheck disable=SC2016
. ktap.sh

tracing=/sys/kernel/debug/tracing
[ -e $tracing/events/lock/lock_acquire ] || skip_all "needs a kernel with lockdep"

# trace 1|0
trace() {
	local event

	for event in lock/lock_acquire lock/lock_release kmem/kmalloc; do
		echo "$1" >$tracing/events/$event/enable
	done
}

echo 'name == "pmr_mutex"' | tee $tracing/events/lock/lock_{acquire,release}/filter >/dev/null
echo 'comm == "pmuring"' >$tracing/events/kmem/kmalloc/filter
trace 1
pmuring stat -a -e cycles,UNC_P_CLOCKTICKS --duration 1ms -o out.csv 2>err
status=$?
trace 0

read -r locks outside inside < <(awk '$1 !~ /^pmuring-/ { next }
	/lock_acquire:/ { held = 1; locks++ }
	/lock_release:/ { held = 0 }
	/kmalloc:.*ACCOUNT/ { charged[held + 0]++ }
	END { print locks + 0, charged[0] + 0, charged[1] + 0 }' $tracing/trace)
echo >$tracing/trace
check "the trace shows a run, its locks and its allocations" \
	test $status = 0 -a "$locks" -gt 3 -a "$outside" -gt 3
check_eq "none of those is under the lock" "$inside" 0
finish
