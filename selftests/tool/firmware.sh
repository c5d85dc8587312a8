#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Firmware that runs counters of its own. The model reports any write to them.
# run: vm -m snbep,zen2
# run-all: vm -m spr,zen4
# run-all: vm -m snbep -c 4 -s 2
# shellcheck disable=SC2016
. "$HERE/common.sh"

# exact NAME EVENTS EVENT SHARE: EVENT counts SHARE for each instruction of a followed command.
exact() {
	rm -f out.csv
	pmuring stat -e "instructions,$2" -o out.csv -- workload 5000000 2>err
	check_near "$1" "$(sum out.csv "$3")" $(($(sum out.csv instructions) * $4)) 5000
	check "$1: the command was counted" test "$(sum out.csv instructions)" -gt 5000000
}

# defaults STATE: the default columns, for the machine and for a command.
defaults() {
	local before status flags

	before=$(pmuvm snapshot)
	for flags in -a ""; do
		rm -f out.csv
		pmuring stat $flags --total -o out.csv -- workload 20000000 2>err
		status=$?
		check_eq "$1: stat $flags gives the laws' rates" "$status $(rows out.csv \
			'{ printf "%.2f %.1f %s", $c["ipc"], $c["ghz"], $c["status"] }')" "0 0.50 2.0 ok"
	done
	check_eq "$1: the registers are as before" "$(pmuvm snapshot)" "$before"
}

doctor() {
	pmuring doctor >out
	check_match "$1: doctor passes" "$? $(<out)" "^0 .*$2"
}

echo 0 >$WATCHDOG

if [[ $PMUVM_MACHINE = zen* ]]; then
	pmuvm firmware all 0 0x1430076
	defaults "Dell's power management"
	doctor "Dell's power management" "general counter 0 is untested.*the other 5 count"
	refused "another event is not read from that counter" 1 "in use by the firmware" \
		pmuring stat -e instructions,r00c2,r00c3,r00c4,r00c8,cycles -- true
	pmuvm firmware all 0 0x430076
	exact "the same event is" r00c2,r00c3,r00c4,r00c8,cycles cycles 2
	finish
fi

pmuvm firmware all 33
pmuvm firmware all 34
defaults "HPE's two fixed counters"
doctor "HPE's two fixed counters" "counters +cpu: all"
exact "ref-cycles are read from the firmware's counter" ref-cycles ref-cycles 1

if [ "$PMUVM_MACHINE" = snbep ]; then
	exact "so are cycles, once the general counters are full" r01d1,r02d1,r04d1,r08d1,cycles cycles 2
	refused "but not in other modes than it counts" 1 "in use by the firmware" \
		pmuring stat -e ref-cycles:u -- true

	start a -C 0 -e ref-cycles
	pmuvm firmware 0 34 2
	sleep 0.3
	end $run
	check_match "a change of its modes voids rows" "$? $(<a.csv)" "^1 .*disturbed"

	pmuvm firmware all 34 0xb
	refused "one that interrupts is reloaded, and so never read" 1 "in use" \
		pmuring stat -e ref-cycles -- true
fi

pmuvm firmware all 33 2
pmuvm firmware all 34 2
defaults "fixed counters in user mode"
doctor "fixed counters in user mode" "fixed counter 2 is untested"
pmuring stat -e ref-cycles:u -o out.csv -- workload 1000000 2>err
check_eq "ref-cycles:u are then read from it" "$? $(sum out.csv ref-cycles:u)" "0 1000000"

pmuvm calm
pmuvm firmware all 32
pmuvm firmware all 33
defaults "instructions and cycles"
pmuvm firmware all 34
defaults "all three fixed counters"
exact "which are read, not taken for a tool's leftovers" ref-cycles ref-cycles 1
finish
