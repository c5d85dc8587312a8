#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# -C may name only one type of a hybrid's cores.
# run: vm -m adl
. "$HERE/common.sh"

for cpu in 0 1; do
	pmuring stat -C $cpu --pin -e instructions:u -M ipc,topdown -o out.csv -- workload 1000000 2>err
	check_eq "CPU $cpu alone" "$? $(printf %.2f "$(last out.csv ipc)")" "0 0.50"
	check_near "counts the loop" "$(sum out.csv instructions:u)" 1010000 10000
done
pmuring record -C 1 --pin -M ipc,topdown -o out.pmr -- workload 1000000 2>err
check "its capture can be read" pmuring report out.pmr -o out.csv 2>err
refused "an event of the other type is refused" 1 "cpu_atom.*-C" \
	pmuring stat -C 0 -e cpu_atom/cycles/ -- true
finish
