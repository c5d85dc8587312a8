#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Which CPUs read the boxes. CPUs 0 and 1 are socket 0, and CPUs 2 and 3 socket 1.
# run: vm -c 4 -s 2
# run-all: vm -m snbep,skx,icx,spr -c 4 -s 2 --numa 4
# run-all: vm -m snbep,spr -c 4 -s 2 --numa 2
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

case $PMUVM_MACHINE in
icx) cas=0xf04 ;;
spr) cas=0xcf05 ;;
*) cas=0x304 ;;
esac
shared=(--per socket -e "cas_count_read,UNC_P_CLOCKTICKS,energy-pkg")

# watch ARGUMENT...: sets $cpus to the readers of socket 0, a slash, and those of socket 1.
watch() {
	pmuvm uncore forget all
	sample -I 1ms --duration 50ms "${shared[@]}" "$@"
	cpus=$(readers all:0)/$(readers all:1)
}

check_totals() {
	local socket

	for socket in 0 1; do
		check_rate "$1: socket $socket's total" cas_count_read socket$socket \
			"$(law imc:$socket $cas)"
	done
}

tallies() {
	echo "$(pmuvm count writes) $(</proc/sys/kernel/nmi_watchdog)"
}

watch
check_match "one CPU of each socket reads its boxes" "$cpus" "^[01]/[23]$"
check_totals "whatever the NUMA nodes"
# Beside the 50 ticks come the trial, the baseline and the stop.
check_eq "each box is read once a tick" "$(pmuvm uncore accesses pcu |
	awk '{ reads = $6 + $7 + $8 + $9 } reads < 51 || reads > 70')" ""

for sampled in 0,2=1/3 1,3=0/2 0,3=1/2; do
	watch -e instructions -C "${sampled%=*}"
	check_eq "the readers lie outside -C ${sampled%=*}" "$cpus" "${sampled#*=}"
done
watch --uncore-cpus 1,3
check_eq "--uncore-cpus chooses them" "$cpus" 1/3
watch --uncore-cpus 1
check_match "a socket that it leaves out gets one of its own" "$cpus" "^1/[23]$"
watch --uncore-cpus 0-3
check_eq "several share a socket's boxes" "$(readers imc:0)/$(readers imc:1)" 0,1/2,3
check_eq "but each box has one" \
	"$(pmuvm uncore accesses imc | awk '!!$6 + !!$7 + !!$8 + !!$9 > 1')" ""
check_totals "spread over two CPUs"

# The watchdog writes core registers whenever it fires, which an idle guest gives it no cause to.
before=$(tallies)
irqs=("$(pmuvm count timer-irqs 1)" "$(pmuvm count timer-irqs 2)")
taskset -c 0 pmuring stat -I 100us --duration 30ms --uncore-cpus 0,2 --total "${shared[@]}" \
	>/dev/null 2>notes
check_eq "an uncore-only run leaves the core PMU and the watchdog alone" \
	"$? $(tallies) $(grep -c watchdog notes)" "0 $before 0"
timed check_near "it wakes a reader on every tick" $(($(pmuvm count timer-irqs 2) - irqs[1])) 330 30
timed check_near "and lets the other CPUs sleep" $(($(pmuvm count timer-irqs 1) - irqs[0])) 0 50
sample_during "cat /proc/sys/kernel/nmi_watchdog >during; perf stat -e cycles true 2>>during" \
	"${shared[@]}"
check_match "meanwhile the watchdog runs and perf counts cycles" "$(<during)" "^1.*[0-9] +cycles"

cpu=/sys/devices/system/cpu/cpu
pmuvm uncore forget all
sample_during "echo 0 >${cpu}1/online; echo 0 >${cpu}2/online; sleep 0.05;
	echo 1 >${cpu}2/online; echo 0 >${cpu}3/online" -I 1ms --uncore-cpus 1,2 "${shared[@]}"
check_eq "a reader that goes offline hands over" "$(readers all:0)/$(readers all:1)" 0,1/2,3
check_rows "no row is flagged for it" 'cell("status") ~ /paused|gap|fault|disturbed/'
check_totals "no count is lost"
finish
