#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The marker calls, in programs that do not make it easy.
# run: vm -m snbep -c 4 -s 2
# shellcheck disable=SC2016
. "$HERE/common.sh"

echo 0 >$WATCHDOG

# Prints the exit status, the number of regions, and their calls in all.
regions() {
	pmuring stat --regions -e instructions:u -o out.csv -- "$@" 2>err
	echo "$? $(($(wc -l <out.csv) - 1)) $(sum out.csv calls)"
}

check "outside pmuring they do nothing" marking a threads reuse long
check "nor with a variable left over from a run" env PMURING_MARKER=1,1,1 marking a reuse
check "nor in a run that has no use for them" pmuring stat -o out.csv -- marking a 2>err

check_eq "a region" "$(regions marking a a a)" "0 1 3"
check_near "costs a few hundred user instructions at most" "$(sum out.csv instructions:u)" 30300 300
check_eq "four threads that name regions at once" "$(regions marking threads)" "0 20 800"
check_eq "children" "$(regions sh -c 'marking a; marking a b')" "0 2 3"
check_eq "the descriptor closed before the first call" "$(regions marking close a)" "0 1 1"
check_eq "closed between calls" "$(regions marking a close a close b)" "0 2 3"
check_eq "reused before the first call" "$(regions marking reuse)" "0 1 1"
check_eq "reused between calls" "$(regions marking a reuse a)" "0 1 3"
check_eq "long names that differ only late" "$(regions marking long)" "0 2 2"
check_eq "as many names as a run takes" "$(regions marking many)" "0 1024 1024"

regions sh -c '(sleep 0.2; marking a; echo $? >late) &' >/dev/null
await test -s late
check_eq "a program that outlives the run" "$(<late)" 0
finish
