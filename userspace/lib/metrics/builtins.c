// SPDX-License-Identifier: MIT
/* This file lists the built-in metrics, and the events that they need on each core design. */
#include "builtins.h"
#include "core.h"

#define ANY (~0ULL)
#define ONLY(uarch) BIT_ULL(PMR_UARCH_##uarch)
#define SPAN(first, last) GENMASK_ULL(PMR_UARCH_##last, PMR_UARCH_##first)
#define INTEL SPAN(INTEL, ARCTIC_WOLF)
#define ZENS SPAN(ZEN1, ZEN5)
#define AVX256 (SPAN(BROADWELL, SKYLAKE) | ONLY(GOLDEN_COVE) | ONLY(REDWOOD_COVE))
#define AVX512 (SPAN(SKYLAKE_512, ICE_LAKE) | ONLY(GOLDEN_COVE_512) | ONLY(REDWOOD_COVE_512))

#define EVENT(event, umask) (((event)&0xff) | (umask) << 8 | (u64)((event) >> 8) << 32)
#define EDGE (1 << 18)
#define CMASK(n) ((n) << 24)

/* clang-format off */
const struct pmr_metric_event pmr_metric_events[] = {
	{ "MEM_INST_RETIRED.ALL_LOADS", SPAN(SKYLAKE, COYOTE_COVE), EVENT(0xd0, 0x81) },
	{ "MEM_LOAD_RETIRED.L1_MISS", SPAN(SKYLAKE, LION_COVE), EVENT(0xd1, 0x08) },
	{ "MEM_LOAD_RETIRED.L1_MISS", ONLY(COYOTE_COVE), EVENT(0xd1, 0x10) },
	{ "MEM_LOAD_RETIRED.L2_MISS", SPAN(SKYLAKE, LION_COVE), EVENT(0xd1, 0x10) },
	{ "MEM_UOPS_RETIRED.ALL_LOADS", SPAN(SANDY_BRIDGE, BROADWELL) | SPAN(GOLDMONT, SKYMONT),
	  EVENT(0xd0, 0x81) },
	{ "MEM_UOPS_RETIRED.ALL_LOADS", SPAN(SILVERMONT, KNIGHTS_MILL), EVENT(0x04, 0x40) },
	{ "MEM_UOPS_RETIRED.L1_MISS_LOADS", SPAN(SILVERMONT, KNIGHTS_MILL), EVENT(0x04, 0x01) },
	{ "MEM_UOPS_RETIRED.L2_MISS_LOADS", SPAN(SILVERMONT, KNIGHTS_MILL), EVENT(0x04, 0x04) },
	{ "MEM_LOAD_UOPS_RETIRED.L1_HIT", ONLY(SANDY_BRIDGE), EVENT(0xd1, 0x01) },
	{ "MEM_LOAD_UOPS_RETIRED.L1_MISS", SPAN(IVY_BRIDGE, BROADWELL) | SPAN(GOLDMONT, GRACEMONT),
	  EVENT(0xd1, 0x08) },
	{ "MEM_LOAD_UOPS_RETIRED.L1_MISS", SPAN(CRESTMONT, SKYMONT), EVENT(0xd1, 0x40) },
	{ "MEM_LOAD_UOPS_RETIRED.L2_MISS", SPAN(IVY_BRIDGE, BROADWELL) | SPAN(GOLDMONT, GRACEMONT),
	  EVENT(0xd1, 0x10) },
	{ "MEM_LOAD_UOPS_RETIRED.L2_MISS", SPAN(CRESTMONT, SKYMONT), EVENT(0xd1, 0x80) },
	{ "MEM_INST_RETIRED.LOADS", SPAN(NEHALEM, WESTMERE), EVENT(0x0b, 0x01) },
	{ "MEM_LOAD_RETIRED.L1D_HIT", SPAN(NEHALEM, WESTMERE), EVENT(0xcb, 0x01) },
	{ "L2_RQSTS.LD_MISS", SPAN(NEHALEM, WESTMERE), EVENT(0x24, 0x02) },
	{ "L2_RQSTS.LOADS", SPAN(NEHALEM, WESTMERE), EVENT(0x24, 0x03) },
	{ "L2_RQSTS.DEMAND_DATA_RD_HIT", ONLY(SANDY_BRIDGE), EVENT(0x24, 0x01) },
	{ "L2_RQSTS.ALL_DEMAND_DATA_RD", ONLY(SANDY_BRIDGE), EVENT(0x24, 0x03) },

	{ "L1D.REPL", SPAN(NEHALEM, WESTMERE), EVENT(0x51, 0x01) },
	{ "L1D.REPLACEMENT", SPAN(SANDY_BRIDGE, REDWOOD_COVE_512), EVENT(0x51, 0x01) },
	{ "L1D.L1_REPLACEMENT", SPAN(LION_COVE, COYOTE_COVE), EVENT(0x51, 0x04) },
	{ "L2_LINES_IN.ANY", SPAN(NEHALEM, WESTMERE), EVENT(0xf1, 0x07) },
	{ "L2_LINES_IN.ALL", SPAN(SANDY_BRIDGE, BROADWELL), EVENT(0xf1, 0x07) },
	{ "L2_LINES_IN.ALL", SPAN(SKYLAKE, ICE_LAKE), EVENT(0xf1, 0x1f) },
	{ "L2_LINES_IN.ALL", SPAN(GOLDEN_COVE, LION_COVE), EVENT(0x25, 0x1f) },
	{ "L2_LINES_IN.ALL", ONLY(COYOTE_COVE), EVENT(0x25, 0x3f) },

	{ "FP_COMP_OPS_EXE.SSE_PACKED_DOUBLE", SPAN(SANDY_BRIDGE, IVY_BRIDGE), EVENT(0x10, 0x10) },
	{ "FP_COMP_OPS_EXE.SSE_SCALAR_SINGLE", SPAN(SANDY_BRIDGE, IVY_BRIDGE), EVENT(0x10, 0x20) },
	{ "FP_COMP_OPS_EXE.SSE_PACKED_SINGLE", SPAN(SANDY_BRIDGE, IVY_BRIDGE), EVENT(0x10, 0x40) },
	{ "FP_COMP_OPS_EXE.SSE_SCALAR_DOUBLE", SPAN(SANDY_BRIDGE, IVY_BRIDGE), EVENT(0x10, 0x80) },
	{ "SIMD_FP_256.PACKED_SINGLE", SPAN(SANDY_BRIDGE, IVY_BRIDGE), EVENT(0x11, 0x01) },
	{ "SIMD_FP_256.PACKED_DOUBLE", SPAN(SANDY_BRIDGE, IVY_BRIDGE), EVENT(0x11, 0x02) },
	{ "FP_ARITH_INST_RETIRED.SCALAR_DOUBLE", AVX256 | AVX512, EVENT(0xc7, 0x01) },
	{ "FP_ARITH_INST_RETIRED.SCALAR_SINGLE", AVX256 | AVX512, EVENT(0xc7, 0x02) },
	{ "FP_ARITH_INST_RETIRED.SCALAR", AVX256 | AVX512, EVENT(0xc7, 0x03) },
	{ "FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE", AVX256 | AVX512, EVENT(0xc7, 0x04) },
	{ "FP_ARITH_INST_RETIRED.128B_PACKED_SINGLE", AVX256 | AVX512, EVENT(0xc7, 0x08) },
	{ "FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE", AVX256 | AVX512, EVENT(0xc7, 0x10) },
	{ "FP_ARITH_INST_RETIRED.4_FLOPS", AVX256 | AVX512, EVENT(0xc7, 0x18) },
	{ "FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE", AVX256 | AVX512, EVENT(0xc7, 0x20) },
	{ "FP_ARITH_INST_RETIRED.512B_PACKED_DOUBLE", AVX512, EVENT(0xc7, 0x40) },
	/* Skylake-SP's list gives this name the umask of 4_FLOPS. */
	{ "FP_ARITH_INST_RETIRED.8_FLOPS", AVX512 & ~ONLY(SKYLAKE_512), EVENT(0xc7, 0x60) },
	{ "FP_ARITH_INST_RETIRED.512B_PACKED_SINGLE", AVX512, EVENT(0xc7, 0x80) },
	{ "FP_ARITH_OPS_RETIRED.SCALAR_DOUBLE", ONLY(LION_COVE), EVENT(0xc7, 0x01) },
	{ "FP_ARITH_OPS_RETIRED.SCALAR_SINGLE", ONLY(LION_COVE), EVENT(0xc7, 0x02) },
	{ "FP_ARITH_OPS_RETIRED.SCALAR", ONLY(LION_COVE), EVENT(0xc7, 0x03) },
	{ "FP_ARITH_OPS_RETIRED.128B_PACKED_DOUBLE", ONLY(LION_COVE), EVENT(0xc7, 0x04) },
	{ "FP_ARITH_OPS_RETIRED.128B_PACKED_SINGLE", ONLY(LION_COVE), EVENT(0xc7, 0x08) },
	{ "FP_ARITH_OPS_RETIRED.256B_PACKED_DOUBLE", ONLY(LION_COVE), EVENT(0xc7, 0x10) },
	{ "FP_ARITH_OPS_RETIRED.4_FLOPS", ONLY(LION_COVE), EVENT(0xc7, 0x18) },
	{ "FP_ARITH_OPS_RETIRED.256B_PACKED_SINGLE", ONLY(LION_COVE), EVENT(0xc7, 0x20) },
	{ "FP_FLOPS_RETIRED.FP64", SPAN(CRESTMONT, SKYMONT), EVENT(0xc8, 0x01) },
	{ "FP_FLOPS_RETIRED.FP32", SPAN(CRESTMONT, SKYMONT), EVENT(0xc8, 0x02) },
	{ "FP_FLOPS_RETIRED.ALL", SPAN(CRESTMONT, SKYMONT), EVENT(0xc8, 0x03) },

	{ "CPU_CLK_UNHALTED.THREAD_P", SPAN(SANDY_BRIDGE, SKYLAKE_512), EVENT(0x3c, 0x00) },
	{ "TOPDOWN.SLOTS", SPAN(ICE_LAKE, COYOTE_COVE), EVENT(0x00, 0x04) },
	{ "TOPDOWN.BACKEND_BOUND_SLOTS", SPAN(ICE_LAKE, COYOTE_COVE), EVENT(0xa4, 0x02) },
	{ "IDQ_UOPS_NOT_DELIVERED.CORE", SPAN(SANDY_BRIDGE, REDWOOD_COVE_512), EVENT(0x9c, 0x01) },
	{ "IDQ_BUBBLES.CORE", SPAN(LION_COVE, COYOTE_COVE), EVENT(0x9c, 0x01) },
	{ "UOPS_ISSUED.ANY", SPAN(SANDY_BRIDGE, SKYLAKE_512), EVENT(0x0e, 0x01) },
	{ "UOPS_ISSUED.ANY", SPAN(GOLDMONT, GOLDMONT_PLUS), EVENT(0x0e, 0x00) },
	{ "UOPS_RETIRED.RETIRE_SLOTS", SPAN(SANDY_BRIDGE, SKYLAKE_512), EVENT(0xc2, 0x02) },
	{ "UOPS_RETIRED.SLOTS", SPAN(ICE_LAKE, COYOTE_COVE), EVENT(0xc2, 0x02) },
	{ "UOPS_RETIRED.ANY", SPAN(GOLDMONT, GOLDMONT_PLUS), EVENT(0xc2, 0x00) },
	{ "INT_MISC.RECOVERY_CYCLES", SPAN(SANDY_BRIDGE, BROADWELL), EVENT(0x0d, 0x03) | CMASK(1) },
	{ "INT_MISC.RECOVERY_CYCLES", SPAN(SKYLAKE, SKYLAKE_512), EVENT(0x0d, 0x01) },
	{ "INT_MISC.CLEARS_COUNT", ONLY(ICE_LAKE), EVENT(0x0d, 0x01) | EDGE | CMASK(1) },
	{ "INT_MISC.UOP_DROPPING", ONLY(ICE_LAKE), EVENT(0x0d, 0x10) },
	{ "INT_MISC.UOP_DROPPING", SPAN(GOLDEN_COVE, REDWOOD_COVE_512), EVENT(0xad, 0x10) },
	{ "UOPS_NOT_DELIVERED.ANY", SPAN(GOLDMONT, GOLDMONT_PLUS), EVENT(0x9c, 0x00) },
	{ "ISSUE_SLOTS_NOT_CONSUMED.RECOVERY", SPAN(GOLDMONT, GOLDMONT_PLUS), EVENT(0xca, 0x02) },
	{ "TOPDOWN_FE_BOUND.ALL_P", SPAN(TREMONT, CRESTMONT), EVENT(0x71, 0x00) },
	{ "TOPDOWN_FE_BOUND.ALL_P", SPAN(SKYMONT, ARCTIC_WOLF), EVENT(0x9c, 0x01) },
	{ "TOPDOWN_BAD_SPECULATION.ALL_P", ONLY(TREMONT), EVENT(0x73, 0x06) },
	{ "TOPDOWN_BAD_SPECULATION.ALL_P", SPAN(CRESTMONT, ARCTIC_WOLF), EVENT(0x73, 0x00) },
	{ "TOPDOWN_BE_BOUND.ALL_P", SPAN(TREMONT, CRESTMONT), EVENT(0x74, 0x00) },
	{ "TOPDOWN_BE_BOUND.ALL_P", SPAN(SKYMONT, ARCTIC_WOLF), EVENT(0xa4, 0x02) },
	{ "TOPDOWN_RETIRING.ALL_P", SPAN(TREMONT, GRACEMONT), EVENT(0xc2, 0x00) },
	{ "TOPDOWN_RETIRING.ALL_P", ONLY(CRESTMONT), EVENT(0x72, 0x00) },
	{ "TOPDOWN_RETIRING.ALL_P", SPAN(SKYMONT, ARCTIC_WOLF), EVENT(0xc2, 0x02) },

	{ "ls_dc_accesses", SPAN(ZEN1, ZEN2), EVENT(0x40, 0x00) },
	{ "all_data_cache_accesses", SPAN(ZEN3, ZEN4), EVENT(0x29, 0x07) },
	{ "ls_dispatch.all", ONLY(ZEN5), EVENT(0x29, 0x07) },
	{ "ls_refills_from_sys.all", ONLY(ZEN2), EVENT(0x43, 0x5b) },
	{ "ls_refills_from_sys.ls_mabresp_lcl_l2", ONLY(ZEN2), EVENT(0x43, 0x01) },
	{ "ls_dmnd_fills_from_sys.all", ONLY(ZEN3), EVENT(0x43, 0x5f) },
	{ "ls_dmnd_fills_from_sys.all", SPAN(ZEN4, ZEN5), EVENT(0x43, 0xff) },
	{ "ls_dmnd_fills_from_sys.lcl_l2", ONLY(ZEN3), EVENT(0x43, 0x01) },
	{ "ls_dmnd_fills_from_sys.local_l2", SPAN(ZEN4, ZEN5), EVENT(0x43, 0x01) },
	{ "l2_cache_accesses_from_dc_misses", SPAN(ZEN1, ZEN2), EVENT(0x60, 0xc8) },
	{ "l2_cache_accesses_from_dc_misses", ONLY(ZEN3), EVENT(0x60, 0xe8) },
	{ "l2_request_g1.all_dc", ONLY(ZEN4), EVENT(0x60, 0xe8) },
	{ "l2_request_g1.all_dc", ONLY(ZEN5), EVENT(0x60, 0xe0) },
	{ "l2_cache_req_stat.ls_rd_blk_c", ONLY(ZEN1), EVENT(0x64, 0x08) },
	{ "l2_cache_req_stat.ic_dc_miss_in_l2", ZENS, EVENT(0x64, 0x09) },
	{ "l2_pf_miss_l2_hit_l3", SPAN(ZEN1, ZEN3), EVENT(0x71, 0xff) },
	{ "l2_pf_miss_l2_hit_l3.all", ONLY(ZEN4), EVENT(0x71, 0xff) },
	{ "l2_pf_miss_l2_hit_l3.l2_hwpf", ONLY(ZEN5), EVENT(0x71, 0x1f) },
	{ "l2_pf_miss_l2_l3", SPAN(ZEN1, ZEN3), EVENT(0x72, 0xff) },
	{ "l2_pf_miss_l2_l3.all", ONLY(ZEN4), EVENT(0x72, 0xff) },
	{ "l2_pf_miss_l2_l3.l2_hwpf", ONLY(ZEN5), EVENT(0x72, 0x1f) },
	{ "fp_ret_sse_avx_ops.all", SPAN(ZEN1, ZEN3), EVENT(0x03, 0xff) },
	{ "fp_ret_sse_avx_ops.all", ONLY(ZEN4), EVENT(0x03, 0x1f) },
	{ "fp_ret_sse_avx_ops.all", ONLY(ZEN5), EVENT(0x03, 0x0f) },
	{ "ex_ret_ops", SPAN(ZEN4, ZEN5), EVENT(0xc1, 0x00) },
	{ "de_src_op_disp.all", SPAN(ZEN4, ZEN5), EVENT(0xaa, 0x07) },
	{ "de_no_dispatch_per_slot.no_ops_from_frontend", SPAN(ZEN4, ZEN5), EVENT(0x1a0, 0x01) },
	{ "de_no_dispatch_per_slot.backend_stalls", SPAN(ZEN4, ZEN5), EVENT(0x1a0, 0x1e) },
	{ "de_no_dispatch_per_slot.smt_contention", SPAN(ZEN4, ZEN5), EVENT(0x1a0, 0x60) },
	{}
};

#define RECIPES(...) ((const struct pmr_recipe[]){ __VA_ARGS__, {} })
#define LINES(count) "64 * " count " / dt / 1e9"
#define GIGA(count) "(" count ") / dt / 1e9"

#define SSE "FP_COMP_OPS_EXE.SSE_"
#define SNB_DOUBLE SSE "SCALAR_DOUBLE + 2 * " SSE "PACKED_DOUBLE + 4 * SIMD_FP_256.PACKED_DOUBLE"
#define SNB_SINGLE SSE "SCALAR_SINGLE + 4 * " SSE "PACKED_SINGLE + 8 * SIMD_FP_256.PACKED_SINGLE"
#define INST "FP_ARITH_INST_RETIRED."
#define OPS "FP_ARITH_OPS_RETIRED."
#define FP_DOUBLE(fp) fp "SCALAR_DOUBLE + 2 * " fp "128B_PACKED_DOUBLE + 4 * " fp "256B_PACKED_DOUBLE"
#define FP_SINGLE(fp) fp "SCALAR_SINGLE + 4 * " fp "128B_PACKED_SINGLE + 8 * " fp "256B_PACKED_SINGLE"
#define FP_UP_TO_4(fp) fp "SCALAR + 2 * " fp "128B_PACKED_DOUBLE + 4 * " fp "4_FLOPS"
#define FP_UP_TO_8(fp) FP_UP_TO_4(fp) " + 8 * " fp "256B_PACKED_SINGLE"
#define FP_512_DOUBLE " + 8 * " INST "512B_PACKED_DOUBLE"
#define FP_512_SINGLE " + 16 * " INST "512B_PACKED_SINGLE"

/* Top-down divides each category's issue slots by all the slots that there were. */
#define SNB_TO_SKL SPAN(SANDY_BRIDGE, SKYLAKE_512)
#define SNB_SLOTS " / (4 * CPU_CLK_UNHALTED.THREAD_P)"
#define SNB_ISSUED "UOPS_ISSUED.ANY + 4 * INT_MISC.RECOVERY_CYCLES"
#define SLOTS " / TOPDOWN.SLOTS"
#define ICL_FRONT "IDQ_UOPS_NOT_DELIVERED.CORE - INT_MISC.UOP_DROPPING"
#define BACK "TOPDOWN.BACKEND_BOUND_SLOTS"
#define ICL_BACK BACK " + 5 * INT_MISC.CLEARS_COUNT"
#define THE_REST(front, back) "max(1 - (" front " + " back " + UOPS_RETIRED.SLOTS)" SLOTS ", 0)"
#define GLM_ISSUED "UOPS_ISSUED.ANY + ISSUE_SLOTS_NOT_CONSUMED.RECOVERY"
#define ATOM_THREE "TOPDOWN_RETIRING.ALL_P + TOPDOWN_FE_BOUND.ALL_P + TOPDOWN_BE_BOUND.ALL_P"
#define ATOM_SLOTS " / (" ATOM_THREE " + TOPDOWN_BAD_SPECULATION.ALL_P)"
#define WIDE(slots) " / (" #slots " * cycles)"

#define ZEN_L2_MISSES(suffix) \
	"(l2_cache_req_stat.ic_dc_miss_in_l2 + l2_pf_miss_l2_hit_l3" suffix \
	" + l2_pf_miss_l2_l3" suffix ")"

const struct pmr_builtin pmr_builtins[] = {
	{ "ipc", "ipc", "instructions per cycle", RECIPES(
		{ ANY, "instructions / cycles" }) },
	{ "ghz", "ghz", "the cores' frequency while not halted", RECIPES(
		{ INTEL, "cycles / {ref-cycles} * tsc_hz / 1e9" },
		{ ANY, "aperf / mperf * tsc_hz / 1e9" }) },
	{ "busy", "busy", "the share of the time that the CPUs were not halted", RECIPES(
		{ INTEL, "{ref-cycles} / n({ref-cycles}) / (tsc_hz * dt)" },
		{ ANY, "mperf / n(mperf) / (tsc_hz * dt)" }) },
	{ "kernel", "kernel_share", "the share of cycles spent in the kernel", RECIPES(
		{ ANY, "{cycles:k} / cycles" }) },
	{ "branch", "branch_miss_rate", "the share of branches that were mispredicted", RECIPES(
		{ ANY, "{branch-misses} / branches" }) },

	{ "l1", "l1_miss_rate", "the share of loads, and on Zen of stores too, that missed L1", RECIPES(
		{ ANY, "MEM_LOAD_RETIRED.L1_MISS / MEM_INST_RETIRED.ALL_LOADS" },
		{ ANY, "MEM_LOAD_UOPS_RETIRED.L1_MISS / MEM_UOPS_RETIRED.ALL_LOADS" },
		{ ANY, "MEM_UOPS_RETIRED.L1_MISS_LOADS / MEM_UOPS_RETIRED.ALL_LOADS" },
		{ ANY, "1 - MEM_LOAD_UOPS_RETIRED.L1_HIT / MEM_UOPS_RETIRED.ALL_LOADS" },
		{ ANY, "1 - MEM_LOAD_RETIRED.L1D_HIT / MEM_INST_RETIRED.LOADS" },
		{ ONLY(ZEN1), "l2_cache_accesses_from_dc_misses / ls_dc_accesses" },
		{ ANY, "ls_refills_from_sys.all / ls_dc_accesses" },
		{ ANY, "ls_dmnd_fills_from_sys.all / all_data_cache_accesses" },
		{ ANY, "ls_dmnd_fills_from_sys.all / ls_dispatch.all" }) },
	{ "l2", "l2_miss_rate", "the share of those misses that missed L2 too", RECIPES(
		{ ANY, "MEM_LOAD_RETIRED.L2_MISS / MEM_LOAD_RETIRED.L1_MISS" },
		{ ANY, "MEM_LOAD_UOPS_RETIRED.L2_MISS / MEM_LOAD_UOPS_RETIRED.L1_MISS" },
		{ ANY, "MEM_UOPS_RETIRED.L2_MISS_LOADS / MEM_UOPS_RETIRED.L1_MISS_LOADS" },
		{ ANY, "1 - L2_RQSTS.DEMAND_DATA_RD_HIT / L2_RQSTS.ALL_DEMAND_DATA_RD" },
		{ ANY, "L2_RQSTS.LD_MISS / L2_RQSTS.LOADS" },
		{ ANY, "l2_cache_req_stat.ls_rd_blk_c / l2_cache_accesses_from_dc_misses" },
		{ ANY, "1 - ls_refills_from_sys.ls_mabresp_lcl_l2 / ls_refills_from_sys.all" },
		{ ANY, "1 - ls_dmnd_fills_from_sys.lcl_l2 / ls_dmnd_fills_from_sys.all" },
		{ ANY, "1 - ls_dmnd_fills_from_sys.local_l2 / ls_dmnd_fills_from_sys.all" }) },
	{ "llc", "llc_miss_rate", "the share of last-level cache requests that missed", RECIPES(
		{ INTEL, "{cache-misses} / {cache-references}" },
		{ ZENS, "{amd_l3/event=0x04,umask=0x01/} / {amd_l3/event=0x04,umask=0xff/}" }) },
	{ "l2bw", "l2_read_GBps", "data that L1 read from L2 or beyond", RECIPES(
		{ ANY, LINES("L1D.REPLACEMENT") },
		{ ANY, LINES("L1D.L1_REPLACEMENT") },
		{ ANY, LINES("L1D.REPL") },
		{ ANY, LINES("l2_cache_accesses_from_dc_misses") },
		{ ANY, LINES("l2_request_g1.all_dc") }) },
	{ "l3bw", "l3_read_GBps", "data and code that L2 read from L3 or beyond", RECIPES(
		{ ANY, LINES("L2_LINES_IN.ALL") },
		{ ANY, LINES("L2_LINES_IN.ANY") },
		{ ANY, LINES(ZEN_L2_MISSES("")) },
		{ ANY, LINES(ZEN_L2_MISSES(".all")) },
		{ ANY, LINES(ZEN_L2_MISSES(".l2_hwpf")) }) },

	{ "flops", "gflops", "SSE and AVX floating-point operations, in billions a second", RECIPES(
		{ ANY, GIGA(SNB_DOUBLE " + " SNB_SINGLE) },
		{ AVX256, GIGA(FP_UP_TO_8(INST)) },
		{ ONLY(SKYLAKE_512), GIGA(FP_UP_TO_8(INST) FP_512_DOUBLE FP_512_SINGLE) },
		{ AVX512, GIGA(FP_UP_TO_4(INST) " + 8 * " INST "8_FLOPS" FP_512_SINGLE) },
		{ ANY, GIGA(FP_UP_TO_8(OPS)) },
		{ ANY, "FP_FLOPS_RETIRED.ALL / dt / 1e9" },
		{ ANY, "fp_ret_sse_avx_ops.all / dt / 1e9" }),
	  .parts = "flops_dp,flops_sp" },
	{ "flops_dp", "dp_gflops", "the same, in double precision only", RECIPES(
		{ ANY, GIGA(SNB_DOUBLE) },
		{ AVX256, GIGA(FP_DOUBLE(INST)) },
		{ AVX512, GIGA(FP_DOUBLE(INST) FP_512_DOUBLE) },
		{ ANY, GIGA(FP_DOUBLE(OPS)) },
		{ ANY, "FP_FLOPS_RETIRED.FP64 / dt / 1e9" }) },
	{ "flops_sp", "sp_gflops", "the same, in single precision only", RECIPES(
		{ ANY, GIGA(SNB_SINGLE) },
		{ AVX256, GIGA(FP_SINGLE(INST)) },
		{ AVX512, GIGA(FP_SINGLE(INST) FP_512_SINGLE) },
		{ ANY, GIGA(FP_SINGLE(OPS)) },
		{ ANY, "FP_FLOPS_RETIRED.FP32 / dt / 1e9" }) },

	{ "topdown", "retiring", "the share of issue slots that did useful work", RECIPES(
		{ SNB_TO_SKL, "UOPS_RETIRED.RETIRE_SLOTS" SNB_SLOTS, true },
		{ ANY, "UOPS_RETIRED.SLOTS" SLOTS },
		{ ONLY(GOLDMONT), "UOPS_RETIRED.ANY" WIDE(3) },
		{ ONLY(GOLDMONT_PLUS), "UOPS_RETIRED.ANY" WIDE(4) },
		{ ONLY(GRACEMONT), "TOPDOWN_RETIRING.ALL_P" WIDE(5) },
		{ ANY, "TOPDOWN_RETIRING.ALL_P" ATOM_SLOTS },
		{ ONLY(ZEN4), "ex_ret_ops" WIDE(6) },
		{ ONLY(ZEN5), "ex_ret_ops" WIDE(8) }) },
	{ "topdown", "bad_speculation", "the share of issue slots lost to wrong guesses", RECIPES(
		{ SNB_TO_SKL, "(" SNB_ISSUED " - UOPS_RETIRED.RETIRE_SLOTS)" SNB_SLOTS, true },
		{ ONLY(ICE_LAKE), THE_REST(ICL_FRONT, ICL_BACK) },
		{ SPAN(GOLDEN_COVE, REDWOOD_COVE_512), THE_REST(ICL_FRONT, BACK) },
		{ ANY, THE_REST("IDQ_BUBBLES.CORE", BACK) },
		{ ONLY(GOLDMONT), "(" GLM_ISSUED " - UOPS_RETIRED.ANY)" WIDE(3) },
		{ ONLY(GOLDMONT_PLUS), "(" GLM_ISSUED " - UOPS_RETIRED.ANY)" WIDE(4) },
		{ ONLY(GRACEMONT), "1 - (" ATOM_THREE ")" WIDE(5) },
		{ ANY, "TOPDOWN_BAD_SPECULATION.ALL_P" ATOM_SLOTS },
		{ ONLY(ZEN4), "(de_src_op_disp.all - ex_ret_ops)" WIDE(6) },
		{ ONLY(ZEN5), "(de_src_op_disp.all - ex_ret_ops)" WIDE(8) }) },
	{ "topdown", "frontend_bound", "the share of issue slots with nothing to issue", RECIPES(
		{ SNB_TO_SKL, "IDQ_UOPS_NOT_DELIVERED.CORE" SNB_SLOTS, true },
		{ ANY, "(" ICL_FRONT ")" SLOTS },
		{ ANY, "IDQ_BUBBLES.CORE" SLOTS },
		{ ONLY(GOLDMONT), "UOPS_NOT_DELIVERED.ANY" WIDE(3) },
		{ ONLY(GOLDMONT_PLUS), "UOPS_NOT_DELIVERED.ANY" WIDE(4) },
		{ ONLY(GRACEMONT), "TOPDOWN_FE_BOUND.ALL_P" WIDE(5) },
		{ ANY, "TOPDOWN_FE_BOUND.ALL_P" ATOM_SLOTS },
		{ ONLY(ZEN4), "de_no_dispatch_per_slot.no_ops_from_frontend" WIDE(6) },
		{ ONLY(ZEN5), "de_no_dispatch_per_slot.no_ops_from_frontend" WIDE(8) }) },
	{ "topdown", "backend_bound", "the share of issue slots stalled on resources", RECIPES(
		{ SNB_TO_SKL, "1 - (IDQ_UOPS_NOT_DELIVERED.CORE + " SNB_ISSUED ")" SNB_SLOTS, true },
		{ ONLY(ICE_LAKE), "(" ICL_BACK ")" SLOTS },
		{ SPAN(GOLDEN_COVE, COYOTE_COVE), BACK SLOTS },
		{ ONLY(GOLDMONT), "1 - (UOPS_NOT_DELIVERED.ANY + " GLM_ISSUED ")" WIDE(3) },
		{ ONLY(GOLDMONT_PLUS), "1 - (UOPS_NOT_DELIVERED.ANY + " GLM_ISSUED ")" WIDE(4) },
		{ ONLY(GRACEMONT), "TOPDOWN_BE_BOUND.ALL_P" WIDE(5) },
		{ ANY, "TOPDOWN_BE_BOUND.ALL_P" ATOM_SLOTS },
		{ ONLY(ZEN4), "de_no_dispatch_per_slot.backend_stalls" WIDE(6) },
		{ ONLY(ZEN5), "de_no_dispatch_per_slot.backend_stalls" WIDE(8) }) },
	{ "topdown", "smt_contention", "the share of issue slots that the sibling took", RECIPES(
		{ ONLY(ZEN4), "de_no_dispatch_per_slot.smt_contention" WIDE(6) },
		{ ONLY(ZEN5), "de_no_dispatch_per_slot.smt_contention" WIDE(8) }) },

	{ "membw", "mem_read_GBps", "data read from memory", RECIPES(
		{ ANY, LINES("cas_count_read") }) },
	{ "membw", "mem_write_GBps", "data written to memory", RECIPES(
		{ ANY, LINES("cas_count_write") }) },
	{ "membw", "mem_GBps", "both, where the counters cannot tell them apart", RECIPES(
		{ SPAN(ZEN1, ZEN3), LINES("dram_lines") },
		{ SPAN(ZEN1, ZEN3), LINES("(dram_lines_0_3 + dram_lines_4_7)") }),
	  .parts = "membw_0_3,membw_4_7" },
	{ "membw_0_3", "mem_0_3_GBps", "the same for channels 0 to 3 of eight", RECIPES(
		{ SPAN(ZEN1, ZEN3), LINES("dram_lines_0_3") }) },
	{ "membw_4_7", "mem_4_7_GBps", "the same for channels 4 to 7", RECIPES(
		{ SPAN(ZEN1, ZEN3), LINES("dram_lines_4_7") }) },
	{ "watts", "pkg_watts", "the packages' power", RECIPES(
		{ ANY, "{energy-pkg} / dt" }) },
	{ "watts", "dram_watts", "the memory's power", RECIPES(
		{ INTEL, "{energy-ram} / dt" }) },
	{ "uncore_ghz", "uncore_ghz", "the uncore's mean frequency", RECIPES(
		{ INTEL, "uncore_clockticks / n(uncore_clockticks) / dt / 1e9" }) },
	{ "freq_trans", "freq_trans_share", "the share of the time spent changing frequency", RECIPES(
		{ INTEL, "UNC_P_FREQ_TRANS_CYCLES / UNC_P_CLOCKTICKS" }) },
	{}
};
/* clang-format on */

u64 pmr_design_of(const struct pmr_model *model, u32 core_type)
{
	const struct pmr_rules *rules = pmr_core_rules(model, core_type);

	return rules ? BIT_ULL(rules->core->uarch) : ONLY(AMD);
}

/*
 * Intel has published no list for Panther Cove, and umasks move between its big cores.
 * The parts after Zen 5 have events and a width of their own.
 */
bool pmr_design_is_known(u64 design)
{
	return !(design & (ONLY(INTEL) | ONLY(PANTHER_COVE) | ONLY(AMD) | ONLY(ZEN6)));
}
