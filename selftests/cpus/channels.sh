#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# AMD's memory bandwidth is that of all channels, or is refused.
# run: vm -m zen5-halo
# run-all: vm -m zen3-rembrandt,zen6
# shellcheck disable=SC2016
. "$HERE/../tool/common.sh"

check_match "Vermeer's two channels have a name" \
	"$(pmuring explain --cpu-model AuthenticAMD-25-21 dram_lines)" "amd_df"
for model in 25-44 23-90 23-47 23-84; do
	refused "AuthenticAMD-$model has more than two" 1 "dram_lines: no such event" \
		pmuring explain --cpu-model AuthenticAMD-$model dram_lines
done
if [ "$PMUVM_MACHINE" = zen3-rembrandt ]; then
	refused "half of them is not shown" 1 "lacks the counters" pmuring stat -a -M membw -- true
	finish
fi

law=$(pmuvm uncore rate umc 0x0a | awk '{ lines += $4 } END { printf "%.0f", lines * 64 / 1e6 }')
pmuring stat -a --total --per system --duration 20ms -M membw -o out.csv 2>err
check_near "every controller is counted, in MB/s" \
	"$(rows out.csv '{ printf "%.0f", 1000 * ($c["mem_read_GBps"] + $c["mem_write_GBps"]) }')" "$law" $((law / 200))
finish
