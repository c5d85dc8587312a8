#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Suspend and kexec in the middle of a run. Each takes a machine of its own.
# run: host --no-sanitizers --timeout 900
. ktap.sh

status_of() {
	"$TOP/selftests/vm/run" -k "$kernel" -c 2 --timeout 120 --scratch "$PWD" \
		-- "$(command -v "$1")" "${@:2}" >&2
	echo $?
}

for kernel in 6.1 ${TEST_ALL:+5.10 6.12 6.12-rt backports debug}; do
	for state in mem ${TEST_ALL:+freeze}; do
		check_eq "$kernel: suspend to $state is a flagged pause, with exact counts around it" \
			"$(status_of suspend_run "$state")" 0
	done
	check_eq "$kernel: the kernel after a kexec finds no counter on" "$(status_of kexec_run)" 0
done
[ -z "$TEST_ALL" ] || check_eq "it would see one" "$(status_of kexec_run --dirty)" 9
finish
