#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Counts stay exact across a counter's top bit and its end.
# run: vm -m snbep,slm,zen4
. "$HERE/common.sh"

[ "$PMUVM_MACHINE" = slm ] && width=40 || width=48
[ "$PMUVM_MACHINE" = zen4 ] && counter=0xc0010201 overflows=0xc0000300 || counter=0x309 overflows=0x38e
# The watchdog would load its own counter again.
echo 0 >$WATCHDOG
# The first run has the kernel zero the counters that perf left dirty, which would undo a preset.
pmuring stat -e cycles -o out.csv -- true 2>err

# On Intel, instructions take a fixed counter, and branches, a fifth as many, a general one.
exact() {
	pmuring stat -I "$3" -e instructions:u,branches:u -o out.csv -- workload "$2" 2>err
	check_eq "$1" "$? $(sum out.csv instructions:u)" "0 $2"
	check_near "$1, on a general counter" "$(sum out.csv branches:u)" $(($2 / 5)) 1
}

for bit in $((width - 1)) $width; do
	pmuvm preset all $(((1 << bit) - 1000000))
	exact "across 2^$bit" 10000000 1ms
	check "the counters did cross it" \
		test $((($(pmuvm peek 0 "$counter") - (1 << bit)) & ((1 << width) - 1))) -lt 50000000
done
check_eq "no overflow bit is left for perf to warn of" "$(pmuvm peek 0 "$overflows")" 0

[ "$PMUVM_MACHINE" != zen4 ] || finish
# So narrow a counter may wrap while a slow kernel has interrupts off, which rightly voids the row.
((slowness == 1)) || finish
pmuvm width 26
rmmod pmuring && insmod "$PMURING_KO"
exact "through five wraps in one interval" 340000000 10s
check_eq "which is one row" "$(wc -l <out.csv)" 2
finish
