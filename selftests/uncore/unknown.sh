#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Uncore addresses are never guessed: not on a model off the list, and not under a hypervisor.
# run: vm -m cnl,nopmu
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

for event in uncore_cbox/event=0x34,umask=0x8f/ uncore_imc/cas_count_read/; do
	check_refused "$event is refused" "" -e $event
done
check_refused "bandwidth is refused" "" -M membw
reload
check_eq "loading the module writes to no uncore address" "$(pmuvm violations)" ""
finish
