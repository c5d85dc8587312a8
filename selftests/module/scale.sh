#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# 64 CPUs in 2 sockets.
# run-all: vm -m snbep -c 64 -s 2 -t 2 --memory 2048 --timeout 1500 --allow "hrtimer: interrupt took"
. ktap.sh

# column NAME: its sum over rows.csv
column() {
	awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; next }
		{ sum += $at } END { printf "%.0f\n", sum }' rows.csv
}

echo 0 >/proc/sys/kernel/nmi_watchdog
before=$(pmuvm snapshot)

pmuring stat -A -I 10ms --duration 100ms -e instructions,cycles -o rows.csv 2>log
check_eq "each CPU has every tick's row" "$(grep -c ',ok,' rows.csv)" 640
check_eq "and its own name" "$(cut -d, -f4 rows.csv | sort -u | grep -c '^cpu')" 64

pmuring stat -a --per core -I 10ms --duration 50ms -e cycles,UNC_P_CLOCKTICKS -o rows.csv 2>log
check_eq "32 cores and 2 sockets have rows" "$(grep -c '^3,' rows.csv)" 34

for length in 1000000 3000000; do
	pmuring stat -I 10ms -e instructions:u -o rows.csv -- taskset -c 63 workload $length 2>log
	counts+=("$(column instructions:u)")
done
check_near "a command on the last CPU is counted" $((counts[1] - counts[0])) 2000000 2000
check_eq "the registers are as before" "$(pmuvm snapshot)" "$before"
finish
