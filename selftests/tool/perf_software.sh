#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf's software events and tracepoints need no counter, so they work beside a run.
# run: vm -m snbep -c 4 -s 2
. "$HERE/common.sh"

echo 0 >$WATCHDOG
software=(perf stat '-x,' -e 'page-faults,sched:sched_process_exec' -o perf.csv)

counted() {
	grep -cE '^[1-9][0-9]*,,(page-faults|sched:sched_process_exec),' perf.csv
}

pmuring stat -a -o out.csv -- "${software[@]}" env true 2>err
check_eq "they count during a run" "$? $(counted)" "0 2"
rm perf.csv
"${software[@]}" pmuring stat -e instructions:u -o out.csv -- workload 1000000 2>err
check_eq "and a run starts while they count" "$? $(counted)" "0 2"
check_near "and is exact" "$(sum out.csv instructions:u)" 1000000 10
finish
