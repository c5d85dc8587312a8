# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# run: vm -m snbep,hsx,skx,icx,spr,skl,cnl,adl,lnl,slm,zen2,zen4
# Named events count at the rate that the model gives to the vendor's encoding of them.
. ktap.sh

# With no list for a model in these, its names come from libpfm4.
case $PMUVM_MACHINE in
adl | lnl) export PMURING_EVENTS_DIR=$HERE/lists/intel ;;
*) export PMURING_EVENTS_DIR=$HERE/lists/perf ;;
esac

# count CPU EVENTS: sets cells to each event's total, and notes to standard error
count() {
	pmuring stat -C "$1" --pin --total --format csv -e "$2" -- workload 5000000 >out 2>err
	notes=$(<err)
	IFS=, read -ra cells < <(tail -n 1 out | cut -d, -f10-)
}

# rates CPU NAME=SELECT[:EXTRA]...: counts them together, in user mode
rates() {
	local cpu=$1 list=instructions:u column=0 row code rate

	shift
	for row; do list+=,${row%=*}:u; done
	count "$cpu" "$list"
	((${cells[0]:-0} >= 5000000)) || fail "$list runs on CPU $cpu" "$notes"
	for row; do
		code=${row##*=}
		# shellcheck disable=SC2086 # a select and its extra are two words
		rate=$(pmuvm rate "$cpu" ${code/:/ })
		check_near "${row%=*} on CPU $cpu" "${cells[++column]-}" \
			$((rate * ${cells[0]:-0} / 1000000)) 2
	done
}

case $PMUVM_MACHINE in
snbep)
	# The constrained event comes last, when the counters before it would have taken its place.
	rates 0 CPU_CLK_UNHALTED.REF_XCLK=0x13c UOPS_ISSUED.STALL_CYCLES=0x180010e \
		LLC-loads=0x1b7:0x10001 L1D_PEND_MISS.PENDING=0x148 ref-cycles=0x300
	;;
hsx)
	rates 0 branch-misses=0xc5 L2_RQSTS.RFO_HIT=0xc224 mem_load_uops_retired.l3_miss=0x20d1 \
		CYCLE_ACTIVITY.CYCLES_L1D_PENDING=0x80008a3
	;;
skx)
	rates 0 FP_ARITH_INST_RETIRED.512B_PACKED_DOUBLE=0x40c7 cache-misses=0x412e branches=0xc4
	check_match "the run says why it avoids counter 3" "$notes" "counter 3 is left out"
	count 0 r1,r2,r3,r4
	check_match "so does the refusal of a fourth event" "$notes" "counters 0-2 .*TSX"
	;;
skl)
	rates 0 mem_load_retired.l3_miss=0x20d1 CYCLE_ACTIVITY.STALLS_MEM_ANY=0x140014a3 \
		OFFCORE_RESPONSE_0:DMND_DATA_RD:ANY_RESPONSE=0x1b7:0x10001 \
		OFFCORE_RESPONSE_0:DMND_RFO:ANY_RESPONSE=0x1bb:0x10002
	rates 0 frontend_retired.dsb_miss=0x1c6:0x11 cycles=0x3c
	;;
cnl)
	rates 0 mem_load_retired.l3_miss=0x20d1 FP_ARITH_INST_RETIRED.512B_PACKED_DOUBLE=0x40c7 \
		cache-references=0x4f2e
	check_match "the names are said to be borrowed" "$notes" "borrowed from Skylake"
	;;
icx)
	rates 0 TOPDOWN.SLOTS=0x400 TOPDOWN.BACKEND_BOUND_SLOTS=0x2a4 UOPS_ISSUED.ANY=0x10e \
		branches=0xc4 branch-misses=0xc5 cache-misses=0x412e MEM_LOAD_RETIRED.L1_HIT=0x1d1 \
		MEM_LOAD_RETIRED.L2_HIT=0x2d1 L1D.REPLACEMENT=0x151
	rates 0 LLC-load-misses=0x1b7:0x3fbfc00001 LLC-store-misses=0x1bb:0x3f3fc00002
	;;
spr)
	rates 0 slots=0x400 UOPS_ISSUED.ANY=0x1ae TOPDOWN.BAD_SPEC_SLOTS=0x4a4 bus-cycles=0x13c \
		LLC-loads=0x12a:0x10001 LLC-load-misses=0x12b:0x3fbfc00001
	rates 0 UOPS_RETIRED.MS=0x4c2:0x8
	;;
adl | lnl)
	rates 0 UOPS_ISSUED.ANY=0x1ae OCR.DEMAND_DATA_RD.ANY_RESPONSE=0x12a:0x10001 \
		OCR.DEMAND_RFO.ANY_RESPONSE=0x12b:0x10002 ARITH.DIV_ACTIVE=0x10009b0 slots=0x400
	rates 1 UOPS_ISSUED.ANY=0x0e OCR.DEMAND_DATA_RD.ANY_RESPONSE=0x1b7:0x10001 \
		OCR.DEMAND_RFO.ANY_RESPONSE=0x2b7:0x10002 cycles=0x3c
	# The two types of core have different bits for a miss.
	read -r big small < <([ "$PMUVM_MACHINE" = adl ] && echo 0x3fbfc00001 0x3f84400001 ||
		echo 0x9e7fa000001 0x13fbfc00001)
	rates 0 "LLC-load-misses=0x12a:$big"
	rates 1 "LLC-load-misses=0x1b7:$small"
	pmuring stat -a -A --total --format csv -e ARITH.DIV_ACTIVE,cycles -- workload 100000 >out 2>err
	check_match "a P-core's event leaves an E-core's cell empty" "$(grep ,cpu1, out)" ",,[0-9]+$"
	check_match "and the P-core's full" "$(grep ,cpu0, out)" "[a-z],[0-9]+,[0-9]+$"
	check_match "with a notice" "$(<err)" "cpu_atom has no ARITH.DIV_ACTIVE"
	if [ "$PMUVM_MACHINE" = lnl ]; then
		rates 0 ITLB_MISSES.STLB_HIT=0x10000002011
		rates 1 TOPDOWN_RETIRING.ALL=0x2c2
	fi
	;;
slm)
	rates 0 REHABQ.LD_BLOCK_ST_FORWARD=0x103 LLC-loads=0x1b7:0x10001 cycles=0x3c
	;;
zen2)
	rates 0 cycles=0x76 RETIRED_SSE_AVX_FLOPS.MULT_FLOPS=0x203 RETIRED_BRANCH_INSTRUCTIONS=0xc2 \
		cache-misses=0x964
	rates 0 L1-icache-load-misses=0x1060 L1-dcache-load-misses=0xc860
	;;
zen4)
	rates 0 op_cache_hit_miss.op_cache_miss=0x20000048f fp_ret_sse_avx_ops.all=0x1f03 \
		ex_ret_brn=0xc2 cycles=0x76
	;;
esac

count 0 tsc,aperf,mperf
check_near "aperf runs at twice the rate of mperf" "${cells[1]-}" $((2 * ${cells[2]:-0})) 2000
check "the TSC covers the run" test "${cells[0]:-0}" -ge 5000000

if [ "$PMUVM_MACHINE" = snbep ]; then
	count 0 'thread_msr/config=0x10,config1=1,name=clock/,msr/smi/'
	check_match "pcm-raw's name for the TSC's difference gives it" "${cells[*]}" "^[0-9]{7,8} 0$"
	pmuring stat -a --total --format csv --duration 20ms -e cstate_core/c6-residency/ >out 2>err
	check_match "an idle core gains C-state residency" "$(tail -n 1 out)" ",[1-9][0-9]{5,}$"
fi
finish
