#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The model notices what a module must never do, and can make one of its writes fail.
# run: vm --append nmi_watchdog=0 --module core_rogue
. ktap.sh

# write MSR VALUE: prints what the model holds against it.
write() {
	insmod "$TEST_MODULES/rogue.ko" "msr=$1" "value=$2" 2>/dev/null && rmmod rogue || echo fault
	pmuvm violations
}

check_eq "a select may be written" "$(write 0x186 0x43003c)" ""
check_match "an interrupt bit is caught" "$(write 0x186 0x53003c)" "interrupt bit"
check_eq "but not on a stopped counter" "$(write 0x186 0x13003c)" ""
check_match "a fixed counter's is caught" "$(write 0x38d 0xb)" "interrupt bit"
check_match "DEBUGCTL is outside the PMU" "$(write 0x1d9 0)" "outside the PMU"
pmuvm firmware 0 1
check_match "the firmware's counter is not the module's" "$(write 0x187 0)" "firmware"

pmuvm fail-write 2 >/dev/null
check_eq "only the second write fails" "$(write 0x38d 0),$(write 0x186 0),$(write 0x186 0)" ",fault,"
finish
