#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What users of perf, PCM and Intel's lists type must reach the registers and count there.
# run: vm
# run-all: vm -m hsx,skx,icx,spr
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

perfmon=$TOP/../shared/perfmon
[ -d "$perfmon" ] || skip_all "no checkout of intel/perfmon in $perfmon"

# Machines, the event as typed, its unit, and the select and filter without the enable bit.
while read -r machines typed unit encoding; do
	[[ ,$machines, == *,$PMUVM_MACHINE,* ]] || continue
	sample --events-dir "$perfmon" -I 1s --duration 1s --total -e "$typed"
	# The header is quoted where the event has commas.
	sed -i '1s/,status,.*/,status,event/' rows.csv
	# shellcheck disable=SC2086 # the select, and perhaps a filter
	check_rate "$typed" event "$(rows '{ print cell("scope") }')" "$(law "$unit" $encoding)" 1e-3
done <<-EOF
	snbep,skx UNC_M_CAS_COUNT.RD imc 0x304
	icx UNC_M_CAS_COUNT.RD imc 0xf04
	spr uncore_imc/cas_count_read/ imc 0xcf05
	snbep uncore_imc_0/event=4,umask=3/ imc:0:0 0x304
	snbep UNC_P_TOTAL_TRANSITION_CYCLES pcu 0x20000b
	snbep pcu/config=0x624000/ pcu 0x204000
	snbep UNC_P_POWER_STATE_OCCUPANCY.CORES_C6 pcu 0xc080
	hsx,skx,icx,spr UNC_P_FREQ_TRANS_CYCLES pcu 0x74
	hsx uncore_pcu/event=0xd,filter_band2=0x1b/ pcu 0xd 0x1b0000
	skx UNC_CHA_TOR_INSERTS.IA_MISS_DRD cha 0x2135 0x4043300000000
	skx iio/config=0x0000701000400183,name=X iio 0x701000000183
	spr UNC_CHA_TOR_OCCUPANCY.IA_MISS_DRD_LOCAL cha 0xc816fe00000136
	spr UNC_IIO_DATA_REQ_OF_CPU.MEM_READ.PART0 iio 0x7001000000483
EOF
finish
