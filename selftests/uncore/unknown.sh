#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Uncore addresses are never guessed: not on a model off the list, and not under a hypervisor.
# run: vm -m cnl,nopmu
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

if [ "$PMUVM_MACHINE" = cnl ]; then
	cbox="unit cbox is not supported on GenuineIntel-6-66"
	imc="unit imc is not supported on GenuineIntel-6-66"
	membw="lacks the counters that 'membw' needs"
	units="cpu msr cstate_core cstate_pkg"
else
	cbox="virtual machine has no PMU" imc=$cbox membw=$cbox units=msr
fi

check_refused "a cache event is refused" "$cbox" -e uncore_cbox/event=0x34,umask=0x8f/
check_refused "so is a memory channel's" "$imc" -e uncore_imc/cas_count_read/
check_refused "and bandwidth" "$membw" -M membw
accesses=$(pmuvm count module-writes)
reload
check_eq "loading the module writes no register" "$(pmuvm count module-writes)" "$accesses"
check_eq "and finds no uncore unit" "$(inventory | awk '$1 == "unit" { print $2 }' | xargs)" "$units"
finish
