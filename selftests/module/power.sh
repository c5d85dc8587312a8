#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Suspend and kexec in the middle of a run. Each takes a machine of its own.
# run: host --no-sanitizers
. ktap.sh

status_of() {
	"$TOP/selftests/vm/run" -c 2 --timeout 60 --scratch "$PWD" -- "$(command -v "$1")" "${@:2}" >&2
	echo $?
}

check_eq "suspend is a flagged pause, with exact counts around it" "$(status_of suspend_run)" 0
check_eq "the kernel after a kexec finds no counter on" "$(status_of kexec_run)" 0
[ -z "$TEST_ALL" ] || check_eq "it would see one" "$(status_of kexec_run --dirty)" 9
finish
