#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The example programs.
# run: pmu
# run-all: vm -m zen2
# shellcheck disable=SC2016
. "$HERE/common.sh"

for source in "$TOP"/userspace/examples/*.c; do
	check "${source##*/} is under 100 lines" test "$(wc -l <"$source")" -lt 100
done

"$BUILD"/examples/library >out
check_eq "library" "$? $(grep -cE '^tick [0-9]+ .* cycles=[1-9].* instructions=[1-9].* ipc=[0-9]' out)" \
	"0 10"
refused "library, with a bad event" 1 "^[^p].*cycles" "$BUILD"/examples/library cycels

pmuring stat --regions -e instructions:u -o out.csv -- "$BUILD"/examples/markers >out 2>err
check_eq "markers" "$? $(rows out.csv '{ printf "%s %s;", $1, $c["calls"] }')" "0 by rows 3;by columns 3;"
check "each pass takes an instruction a cell or more" \
	test "$(last out.csv instructions:u)" -gt $((3 * 512 * 512))

watchdog=$(<$WATCHDOG)
[ "$watchdog" = 0 ] || echo 0 >$WATCHDOG
"$BUILD"/examples/abi >out
check_eq "abi" "$? $(grep -cE '^tick [0-9]+ at [0-9]+ ns: [1-9][0-9]* instructions' out)" "0 10"
[ "$watchdog" = 0 ] || echo "$watchdog" >$WATCHDOG
finish
