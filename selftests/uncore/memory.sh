#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The memory channels' unit says when the machine has other memory, and only then.
# run: vm -m spr,zen4
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

flagged() {
	inventory | awk '$3 == "other-memory" { print $2 }'
}

check_eq "DRAM alone is all covered" "$(flagged)" ""
unit=amd_umc
if [ "$PMUVM_MACHINE" = spr ]; then
	unit=imc
	for kind in 12 13; do
		pmuvm uncore list imc $kind
		reload
		check_eq "an empty CXL port's box of kind $kind is no memory" "$(flagged)" ""
	done
	pmuvm uncore list imc 14
	reload
	check_eq "HBM is" "$(flagged)" imc
	pmuvm uncore reset all
	reload
fi

pmuvm uncore cxl all 0
echo 1 >/sys/bus/pci/rescan
device=/sys/bus/pci/devices/0000:00:1c.0
check_eq "a CXL device whose memory is off is none" "$(<$device/class) $(flagged)" "0x050210 "
pmuvm uncore cxl all 1
check_eq "once it is on, the channels do not see all traffic" "$(flagged)" $unit
sample -a --total --duration 10ms -M membw
check_match "so their bandwidth is incomplete" "$(rows '{ print cell("status") }') $notes" \
	"^incomplete .*$unit does not see this machine's HBM or CXL memory"
echo 1 >$device/remove
check_eq "until it is unplugged" "$(flagged)" ""
finish
