#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A hypervisor announces counters that take a select and count nothing.
# run: vm -m nopmu-vmware,guest
. "$HERE/../tool/common.sh"

reload() {
	rmmod pmuring && insmod "$PMURING_KO"
}

if [ "$PMUVM_MACHINE" = guest ]; then
	before=$(pmuvm snapshot)
	reload
	check_eq "trying the counters leaves the registers as they were" "$(pmuvm snapshot)" "$before"

	echo 0 >$WATCHDOG
	pmuvm dead 1
	pmuvm dead 32
	reload
	pmuring stat -e instructions:u,cycles:u,branches:u -o out.csv -- workload 1000000 2>err
	check_eq "those that do not count are left out" \
		"$(sum out.csv instructions:u) $(sum out.csv cycles:u) $(sum out.csv branches:u)" \
		"1000000 2000000 200000"

	for counter in 0 1 2 3; do
		pmuvm dead $counter
	done
	pmuring doctor >out
	check_eq "doctor does not call a wrap good on no count" "$? $(grep -c "^ok *wrap" out)" "1 0"
	reload
fi

refused "a raw event" 1 "virtual machine has no PMU" pmuring stat -a -e r00c0 -- true
refused "the default events" 1 "virtual machine has no PMU" pmuring stat -- true
pmuring doctor >out
check_match "doctor gives the cure" "$? $(<out)" "^1 .*FAIL pmu +this virtual machine has no PMU"
finish
