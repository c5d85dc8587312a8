#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The built-in metrics give the model's steady flow and power at any interval, through any wrap.
# run: vm -m skl,zen4,snbep
# run-all: vm -m hsx,skx,icx,spr,adl,zen2
# run-all: vm -m hsx,skx,icx,spr,zen2,zen4 -c 4 -s 2
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

case $PMUVM_MACHINE in
snbep | hsx | skx) unit=imc read=0x304 write=0xc04 ;;
icx) unit=imc read=0xf04 write=0x3004 ;;
spr) unit=imc read=0xcf05 write=0xf005 ;;
skl) unit=imc read=1 write=2 ;;
adl) unit=imc_free_running read=0x20ff write=0x30ff ;;
zen4) unit=umc read=0x10a write=0x20a ;;
esac

# expect COLUMN VALUE SHARE: adds to the condition that marks a wrong row.
expect() {
	wrong+=" || far(cell(\"$1\"), $2, $3)"
}

wrong=0 metrics=watts
if [ "$PMUVM_MACHINE" = zen2 ]; then
	# Four counters see four of the eight channels.
	metrics+=,membw_0_3
	lines=$(($(law df 0x3807) + $(law df 0x3847) + $(law df 0x3887) + $(law df 0x38c7)))
	expect mem_0_3_GBps "$lines * 64e-9" 1e-3
else
	metrics+=,membw
	expect mem_read_GBps "$(law "$unit" "$read") * 64e-9" 1e-3
	expect mem_write_GBps "$(law "$unit" "$write") * 64e-9" 1e-3
fi
flow=$wrong

for run in 100us/10ms 1ms/50ms; do
	sample -I "${run%/*}" --duration "${run#*/}" --total -M $metrics
	check_rows "bandwidth at ${run%/*}" "$flow"
done

expect pkg_watts "$(law power 2)" 1e-3
[[ $PMUVM_MACHINE == @(adl|zen*) ]] || expect dram_watts "$(law power 3)" 1e-3
case $PMUVM_MACHINE in
skl | adl) expect uncore_ghz "$(law clock 0xff) * 1e-9" 1e-4 ;;&
snbep | hsx | skx | icx | spr)
	# 2.4 GHz on the first socket, and 2.5 on the second.
	expect uncore_ghz "2.35 + 0.05 * $(pmuvm uncore boxes pcu | wc -l)" 1e-4
	expect freq_trans_share "3.85e-6 + 0.55e-6 * $(pmuvm uncore boxes pcu | wc -l)" 1e-3
	metrics+=,freq_trans
	;;&
zen*) ;;
*) metrics+=,uncore_ghz ;;
esac

# Skylake's 32 bits wrap four times in each of these rows.
sample -I 60s --duration 120s -M $metrics
check_rows "bandwidth, power and clocks at 60 s" "full && ($wrong)"
check_eq "which gives two full rows" "$(rows 'full { print cell("tick") }' | xargs)" "1 2"

pmuvm uncore margin all 20000000
pmuvm uncore margin power 3000000
sample -I 10s --duration 300s -M $metrics
check_rows "the same when every counter starts just below its limit" "full && ($wrong)"

# A UMC's clock takes 33 hours to fill 48 bits, and a run starts it from zero. So the counters
# jump in mid-run, which spoils one row and must spoil no other.
if [ "$PMUVM_MACHINE" = zen4 ]; then
	for bit in 47 48; do
		sample_during "pmuvm uncore preset umc $((2 ** bit - 2400000000)); sleep 3" \
			-I 200ms --per socket -e amd_umc/event=0,name=clock/
		check_eq "a UMC counter that nears bit $bit counts on" "$(rows "
			full && cell(\"tick\") > 1 && cell(\"socket\") == 0 {
				right += !far(cell(\"clock\") * 1e9 / cell(\"dt_ns\"), $(law umc:0 0), 1e-4)
			}
			END { print right }")" 14
	done
fi
finish
