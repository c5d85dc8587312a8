#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf stat counts the workload's instructions, and Linux finds the PMU that the machine has.
# run: vm -m snbep,slm,zen2,nopmu
# run-all: vm -m nopmu-amd
. ktap.sh

user_instructions() {
	perf stat -x, -e instructions:u workload "$1" 2>&1 | cut -d, -f1
}

if [[ $PMUVM_MACHINE == nopmu* ]]; then
	check_eq "perf finds no PMU" "$(user_instructions 1000)" "<not supported>"
	finish
fi

check_eq "the workload's length is exact" "$(user_instructions 1234567)" 1234567
check_eq "and so is a short one's" "$(user_instructions 100)" 100
width=48
[ "$PMUVM_MACHINE" != slm ] || width=40
check_match "counters have $width bits" "$(dmesg | grep 'bit width')" " $width\$"
finish
