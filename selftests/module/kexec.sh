#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The kernel after a kexec finds no counter of an interrupted run enabled.
# run: host --no-sanitizers
. ktap.sh

status_after() {
	"$TOP/selftests/vm/run" -c 2 --timeout 200 --scratch "$PWD" -- "$(command -v kexec_run)" "$@" >&2
	echo $?
}

check_eq "no counter is left on" "$(status_after)" 0
[ -z "$TEST_ALL" ] || check_eq "one that is left on would be seen" "$(status_after --dirty)" 9
finish
