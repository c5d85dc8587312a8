#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# 64 CPUs in 2 sockets, and what ten times the CPUs, events or length cost.
# run-all: vm -m snbep -c 64 -s 2 -t 2 --memory 2048 --timeout 1500 --allow "hrtimer: interrupt took"
# shellcheck disable=SC2016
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

# spent CPUS EVENTS MS prints the instructions of a run on the first CPUS, and the KiB of the
# reader's data and rings. The reader has the last CPU to itself.
spent() {
	local start

	start=$(pmuvm count instructions)
	taskset -c 63 pmuring stat -C "0-$(($1 - 1))" -e "$2" -I 5ms --duration "$3ms" -A -o rows.csv \
		-- bash -c 'trap "cat /proc/$PPID/status >status; exit" TERM; read -r <>never' 2>log
	echo "$(($(pmuvm count instructions) - start)) $(awk '/^VmPeak/ { print $2 }' status)"
}

# cost CPUS EVENTS MS prints what starting takes, what the ticks take, and the memory.
cost() {
	local start whole kib

	read -r start _ < <(spent "$1" "$2" 5)
	read -r whole kib < <(spent "$@")
	echo "$start $((whole - start)) $((kib - least_kib))"
}

# grows WHAT CPUS EVENTS MS, with a fifth to spare for what else the machine does
grows() {
	local parts=("the start" "sampling" "memory") part more

	read -ra more < <(cost "${@:2}")
	note "ten times the $1: ${more[*]}, from ${usual[*]}"
	for part in 0 1 2; do
		check "${parts[part]} grows no faster than the $1" \
			test "${more[part]}" -gt 0 -a "${more[part]}" -le $((usual[part] * 12))
	done
}

mkfifo never
# Memory is counted from that of a run on one CPU, so 7 and 61 CPUs are 6 and 60 more.
read -r _ least_kib < <(spent 1 cycles 5)
read -ra usual < <(cost 7 cycles 500)
grows CPUs 61 cycles 500
grows events 7 cycles,instructions,ref-cycles,r01d1,r02d1,r04d1,r08d1,tsc,aperf,mperf 500
grows length 7 cycles 5000
check_eq "the registers are as before" "$(pmuvm snapshot)" "$before"
finish
