#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A virtual machine with no PMU.
# run: vm -m nopmu
# run-all: vm -m nopmu-amd
. "$HERE/common.sh"

refused "the default events" 1 "virtual machine has no PMU.*hypervisor" pmuring stat -- true
refused "a named event" 1 "no PMU" pmuring stat -a -e cycles
refused "a raw event" 1 "no PMU" pmuring stat -a -e r00c0
refused "a metric" 1 "no PMU" pmuring stat -a -M ipc
pmuring stat -a -e tsc -I 1ms --duration 10ms -o out.csv 2>err
check_near "the TSC can still be sampled" "$(sum out.csv tsc)" 10000000 $((20000 * slowness))
check "with a note on the hypervisor" grep -q "virtual machine" err
pmuring doctor >out
check_match "doctor gives the cure" "$? $(<out)" "^1 .*FAIL pmu +this virtual machine has no PMU"
finish
