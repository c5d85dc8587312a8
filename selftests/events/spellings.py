# SPDX-License-Identifier: GPL-2.0
# run: host
"""What users paste from perf, PCM, libpfm4 and LIKWID gives its register values or a refusal."""
from pathlib import Path

import ktap
from common import explained, no_lists, perf_events, perfmon, pmuring, refusal

SNB, SNB_EP, HSW, SKL, CNL, ICL, SPR, ADL, ARL = "2A 2D 3C 5E 66 7E 8F 97 C6".split()
ZEN2, ZEN4 = "AuthenticAMD-23-31", "AuthenticAMD-25-11"
ANY = "counters 0-3"
OFFCORE = "0x4301b7 with MSR 0x1a6 = 0x10001; 0x4301bb with MSR 0x1a7 = 0x10001; " + ANY
CYCLES = "0x43003c; 0x30 in MSR 0x38d; fixed counter 1 or " + ANY
KERNEL_CYCLES = "0x42003c; 0x10 in MSR 0x38d; fixed counter 1 or " + ANY
SLOTS = "0x4301a4; 0x3000 in MSR 0x38d; fixed counter 3 or counters 0-7"
DSB_MISS = f"0x4301c6 with MSR 0x3f7 = 0x11; {ANY}, and no other event on a general counter"
FREE = "none: it runs freely, and is only read"

# These hold with and without Intel's lists.
ALWAYS = [
    (SKL, "cycles", CYCLES),
    (SKL, "CYCLES", CYCLES),
    (SKL, "cpu/cycles/k", KERNEL_CYCLES),
    (SKL, "instructions:u", "0x4100c0; 0x2 in MSR 0x38d; fixed counter 0 or " + ANY),
    (SKL, "cycles:k", KERNEL_CYCLES),
    (SNB, "ref-cycles", "0x300 in MSR 0x38d; fixed counter 2"),
    (SKL, "cache-misses", "0x43412e; " + ANY),
    (SKL, "branch-misses", "0x4300c5; " + ANY),
    (SKL, "mem_load_retired.l3_miss", "0x4320d1; " + ANY),
    (SKL, "r20d1:u", "0x4120d1; " + ANY),
    (SKL, "cpu/r20d1/u", "0x4120d1; " + ANY),
    (SKL, "cpu/config=0x20d1/", "0x4320d1; " + ANY),
    (SKL, "cpu/event=0xd1,period=0x186a7,umask=0x20/", "0x4320d1; " + ANY),
    (SKL, "cpu/event=0x0e,umask=1,cmask=1,inv/", "0x1c3010e; " + ANY),
    (SKL, "cpu/uops_issued.any,cmask=1,inv/", "0x1c3010e; " + ANY),
    (SKL, "uops_issued.any/cmask=1,inv,name=stalls/", "0x1c3010e; " + ANY),
    (SKL, "uops_issued.any:cmask=1:inv=1", "0x1c3010e; " + ANY),
    (SKL, "cycles/period=1000/k", KERNEL_CYCLES),
    (SKL, "L1-dcache-misses", "0x430151; " + ANY),
    (ARL, "cpu_core/umask2=1,event=0x11,umask=0x20/", "0x10000432011; counters 0-9"),
    (ARL, "cpu_core/event=0x11,umask=0x120/", "0x10000432011; counters 0-9"),
    (SKL, "cpu/event=0xa3,umask=0x14,cmask=20/", "0x144314a3; " + ANY),
    (SKL, "cpu/event=0xa3, umask=0x14, cmask=020/", "0x144314a3; " + ANY),
    (SKL, "cpu/event=0xc3,umask=1,edge=1,cmask=1/", "0x14701c3; " + ANY),
    (SKL, "cpu/event=0xb7,umask=1,offcore_rsp=0x10001/", OFFCORE),
    (SKL, "core/config=0x4301b7,config1=0x10001,config2=0,name=ocr", OFFCORE),
    (SKL, "cpu/event=0x3c,in_tx,in_tx_cp/", "0x30043003c; counter 2"),
    (SPR, "slots", SLOTS),
    (SPR, "TOPDOWN.SLOTS", SLOTS),
    (ICL, "TOPDOWN.BACKEND_BOUND_SLOTS", "0x4302a4; counters 0-7"),
    (SKL, "frontend_retired.dsb_miss", DSB_MISS),
    (ZEN2, "cycles", "0x430076; counters 0-5"),
    (ZEN4, "cpu/event=0x28f,umask=4/", "0x20043048f; counters 0-5"),
    (
        SNB,
        "cpu/umask=0x02,event=0xD4,name=MEM_LOAD_UOPS_MISC_RETIRED.LLC_MISS/",
        "0x4302d4; " + ANY,
    ),
    (SKL, "core/config=0x4300c5,name=BR_MISP_RETIRED.ALL_BRANCHES", "0x4300c5; " + ANY),
    (
        SKL,
        "core/config=0x4301bb,config1=0x10002,config2=0x10001",
        "0x4301bb with MSR 0x1a7 = 0x10001; 0x4301b7 with MSR 0x1a6 = 0x10001; " + ANY,
    ),
    (SKL, "core/config=0x4301b7,config1=0x10001,config2=0x10002", OFFCORE),
    (SKL, "cpu/config=0x1b7,config1=0x10001/", OFFCORE),
    (SKL, "core/config=0x4301c6,config4=0x11", DSB_MISS),
    (SKL, "cpu/config=0x1c6,config1=0x11/", DSB_MISS),
    (SKL, "thread_msr/config=0x10,config1=1,name=TSC_DELTA", FREE),
    (SKL, "package_msr/config=0x3f9,config1=1", FREE),
    (SKL, "package_msr/config=0x34,config1=1,name=SMI_COUNT", FREE),
    (SKL, "cycles:amt1", "0x63003c; 0x70 in MSR 0x38d; fixed counter 1 or " + ANY),
    (SKL, "cycles:t1", "0x63003c; 0x70 in MSR 0x38d; fixed counter 1 or " + ANY),
    (ADL, "core/config=0x4301ae", "0x4301ae; counters 0-7"),
    (ADL, "atom/config=0x43000e", "0x43000e; counters 0-5"),
    (SNB_EP, "UNC_M_CAS_COUNT.RD:t=2", "0x2400304; " + ANY),
    (SKL, "skl::MEM_LOAD_RETIRED:L3_MISS:u", "0x4120d1; " + ANY),
    (SKL, "UOPS_ISSUED:ANY:c=1:i=1", "0x1c3010e; " + ANY),
    (SKL, "UOPS_ISSUED.ANY:c1:i1:USER", "0x1c1010e; " + ANY),
    (
        SKL,
        "OFFCORE_RESPONSE_1:DMND_DATA_RD:ANY_RESPONSE",
        "0x4301bb with MSR 0x1a7 = 0x10001; 0x4301b7 with MSR 0x1a6 = 0x10001; " + ANY,
    ),
    (SNB, "CPU_CLK_UNHALTED.REF_XCLK", "0x43013c; " + ANY),
    (HSW, "L1D_PEND_MISS.PENDING", "0x430148; counter 2"),
    (SKL, "L1D_PEND_MISS.PENDING", "0x430148; " + ANY),
    (SKL, "0x0043003c", CYCLES),
    (SKL, "0x0042003c", KERNEL_CYCLES),
    (SKL, "0x005b003c", CYCLES),
    (SKL, "r5101c4", "0x4101c4; " + ANY),
    (SKL, "r5101c4:k", "0x4201c4; " + ANY),
    (CNL, "mem_load_retired.l3_miss", "0x4320d1; " + ANY),
    (CNL, "fp_arith_inst_retired.512b_packed_double", "0x4340c7; " + ANY),
    ("F0", "CPU_CLK_UNHALTED.THREAD", CYCLES),
    ("F0", "r20d1", "0x4320d1; " + ANY),
]

LISTED = [
    (
        SPR,
        "ocr.demand_data_rd.any_response",
        "0x43012a with MSR 0x1a6 = 0x10001; 0x43012b with MSR 0x1a7 = 0x10001; " + ANY,
    ),
    (
        ADL,
        "cpu_atom/ocr.demand_data_rd.any_response/",
        "0x4301b7 with MSR 0x1a6 = 0x10001; 0x4302b7 with MSR 0x1a7 = 0x10001; counters 0-5",
    ),
    ("D7", "uops_issued.any", "0x4301ae; counters 0-7"),
    (ADL, "cpu_core/uops_issued.any/", "0x4301ae; counters 0-7"),
    (ADL, "cpu_atom/uops_issued.any/", "0x43000e; counters 0-5"),
    (ARL, "cpu_core/itlb_misses.stlb_hit/", "0x10000432011; counters 0-9"),
]

REFUSED = [
    (SKL, "INSTR_RETIRED_ANY:FIXC0", "did you mean INST_RETIRED.ANY:u"),
    (SKL, "MEM_LOAD_RETIRED_L3_MISS:PMC0", "did you mean MEM_LOAD_RETIRED.L3_MISS:u?"),
    (SKL, "MEM_LOAD_RETIRED_L3_MISS:PMC0:KERNEL", "did you mean MEM_LOAD_RETIRED.L3_MISS?"),
    (SKL, "UOPS_ISSUED_ANY:PMC1:THRESHOLD=0x1:INVERT", "did you mean UOPS_ISSUED.ANY:c=0x1:i=1:u?"),
    (SKL, "mem_load_retired.l3_mis", "did you mean MEM_LOAD_RETIRED.L3_MISS?"),
    (SKL, "MEM_LOAD_RETIRED.L3_MSIS", "did you mean MEM_LOAD_RETIRED.L3_MISS?"),
    (SKL, "cylces", "did you mean cycles"),
    (SKL, "cache-miss", "did you mean cache-misses?"),
    (SKL, "LLC-load", "did you mean LLC-loads?"),
    (SKL, "cachemisses", "did you mean cache-misses?"),
    (SNB_EP, "CAS_COUNT_RD:MBOX0C0", "did you mean UNC_M_CAS_COUNT.RD?"),
    (SKL, "iTLB-loads", "no event for this name of perf's"),
    (SKL, "cycles:D", "cycles:D: perf's :D means nothing here"),
    (SKL, "cycles:uD", "perf's :D means nothing here"),
    (SKL, "cycles:W:u", "perf's :W means nothing here"),
    (SKL, "r20d1:u:D", "perf's :D means nothing here"),
    (SKL, "0x43003c:D", "perf's :D means nothing here"),
    (SKL, "cpu/event=0x3c/D", "perf's :D means nothing here"),
    (SKL, "mem_load_retired.l3_miss:S", "perf's :S means nothing here"),
    (SKL, "UOPS_ISSUED:ANY:D", "perf's :D means nothing here"),
    (SKL, "cycles:usr", "':usr' is no modifier"),
    (SKL, "cycles:c=one", "':c=one' is no modifier"),
    (SKL, "cycles:", "':' is no modifier"),
    (SKL, "cpu/cycles:u/", "modifiers go after the last slash"),
    (SKL, "page-faults:D", "in software"),
    (SKL, "read", "no such event"),
    (SKL, "c6-residency", "cstate_core/c6-residency/ or cstate_pkg/c6-residency/"),
    (SKL, "hsw::UOPS_ISSUED:ANY", "hsw is not libpfm4's name"),
    (SKL, "cpu/event=0x3c,umask=0x100/", "umask=0x100 is too wide"),
    (SKL, "cpu/event=0x28f/", "event=0x28f is too wide"),
    (SKL, "cpu/event=0x3c,cmask=99999999999999999999/", "needs a number"),
    (SKL, "cpu/event=3c/", "needs a number"),
    (SKL, "cpu/event=1,event=2/", "given twice"),
    (SKL, "cpu/config=0x20d1,event=0xd2/", "another term has set"),
    (SKL, "cpu/event=0xb7,umask=1,offcore_rsp=0x10001,frontend=0x11/", "another term has set"),
    (SKL, "cpu/event=0x3c,pc=1/", "no field 'pc'"),
    (SKL, "cpu/cycles,instructions/", "give each event its own"),
    (SKL, "cpu/name=x/", "names no event"),
    (SKL, "cpu/umask=9/", "fixed counter 8, which cpu lacks"),
    (SKL, "cpu/event=0,umask=3,cmask=1/", "only names a fixed counter"),
    (SKL, "cpu/event=0x3c/x", "no modifier"),
    (SKL, "cpu_atom/cycles/", "has no cpu_atom"),
    (SKL, "0x0040003c", "neither the user bit"),
    (SKL, "core/config=0x40003c", "neither the user bit"),
    (SKL, "0x800043003c", "bits 0x8000000000"),
    (ZEN4, "r20000000076", "bits 0x20000000000"),
    (SKL, "r01b7", "offcore_rsp"),
    (SKL, "rb7", "offcore_rsp"),
    (SKL, "cpu/event=0xb7,umask=1,offcore_rsp=0x7001/", "bits 0x7000"),
    (SKL, "cpu/event=0xc4,offcore_rsp=0x10001/", "bits 0x10001"),
    (SKL, "cycles:pp", "PEBS"),
    (SKL, "cpu/event=0xcd,umask=1,ldlat=4/", "PEBS"),
    (SKL, "r01cd", "PEBS"),
    (SKL, "inst_retired.prec_dist", "PEBS"),
    (SKL, "page-faults", "in software"),
    (SKL, "slots", "cannot count it"),
    (SKL, "tsc:u", "cannot tell user from kernel"),
    (SKL, "msr/event=0x04/", "takes only names"),
    (SKL, "thread_msr/config=0xc0000082", "no MSR by its address"),
    (SKL, "thread_msr/config=0x10,config1=0/", "write config1=1, or tsc"),
    (SKL, "thread_msr/config=0x10", "write config1=1, or tsc"),
    (SKL, "package_msr/config=0x3f9,config1=0", "write config1=1, or cstate_pkg/c6-residency/"),
    (SKL, "thread_msr/config=0x10,config1=2", "write config1=1"),
    (SKL, "package_msr/config=0x34,config1=0,name=SMI_COUNT", "write config1=1, or smi"),
    (SKL, "package_msr/config=0x10,config1=1", "write tsc"),
    (SKL, "thread_msr/config=0x10,config1=1,config2=1", "no field 'config2'"),
    (SKL, "core/config=0x4301bb,config1=0x10001", "from config2"),
    (SKL, "core/config=0x4301b7,config2=0x10001", "from config1"),
    (SKL, "core/config=0x4301c6,config1=0x11", "from config4"),
    (SKL, "core/config=0x4300c5,config2=0x10001", "has no second register"),
    (SKL, "cpu/config=0x1b7,config1=0x10001,config2=5/", "no field 'config2'"),
    (SKL, "core/fixed,config=0x333/", "name the fixed counters one by one"),
    (SPR, "cpu/event=0x2a,umask=1,offcore_rsp=10001/", "pcm-core as hex"),
    (ZEN2, "ref-cycles", "mperf"),
    (ICL, "cpu/event=0x3c,any/", "no field 'any'"),
    (SKL, "r" + "0" * 1024, "limit of 1024 bytes"),
    (SKL, "cpu/" + ",".join(f"t{i}" for i in range(33)) + "/", "limit of 32 terms"),
    (SKL, "cyc\x1b[2Jles", "cyc?[2Jles: it holds the control character"),
]

NOTICES = [
    (SKL, "r5101c4", "user mode only, as its own bits say"),
    (SKL, "r5101c4:k", "its modifier wins"),
    (SKL, "cpu/umask=0x02,event=0xD4,name=MEM_LOAD_UOPS_MISC_RETIRED.LLC_MISS/", "only a label"),
    (SKL, "cpu/event=0xc4,name=BR_MISP_RETIRED.ALL_BRANCHES/", "has another encoding"),
    (SKL, "cpu/event=0xc4,name=cycles/", "has another encoding"),
    (SKL, "cpu/event=0xc5,name=BR_MISP_RETIRED.ALL_BRANCHES/", ""),
    (SKL, "cpu/event=0xc5,name=mine/", ""),
    (CNL, "mem_load_retired.l3_miss", "borrowed from Skylake"),
    (CNL, "cycles", ""),
    (ADL, "slots", "cpu_atom has no slots"),
    (ADL, "r01ae", "every type of core"),
    (ADL, "r00c4", ""),
]


def values_check(rows, folder):
    got = [(event, explained(model, folder, event), want) for model, event, want in rows]
    assert not [row for row in got if row[1] != row[2]], [row for row in got if row[1] != row[2]]


def refusals_check(folder):
    for model, event, want in REFUSED:
        assert want in refusal(model, folder, event), (event, refusal(model, folder, event))


def notices_check(folder):
    for model, event, want in NOTICES:
        done = pmuring("explain", model, folder, event)
        assert not done.returncode and (want in done.stderr if want else not done.stderr), done


def test_values_with_no_list():
    values_check(ALWAYS, no_lists())


def test_values_with_intels_lists():
    values_check(ALWAYS + LISTED, perfmon())


def test_values_with_perfs_lists():
    amd = (ZEN4, "op_cache_hit_miss.op_cache_miss", "0x20043048f; counters 0-5")
    values_check([amd] + LISTED[:-1], perf_events())


def test_refusals_with_no_list():
    refusals_check(no_lists())


def test_refusals_with_intels_lists():
    refusals_check(perfmon())


def test_notices_with_no_list():
    notices_check(no_lists())


def test_notices_with_intels_lists():
    notices_check(perfmon())


def test_a_groups_modifier_is_blamed_and_not_its_events():
    done = pmuring("explain", SKL, no_lists(), "{cycles,cpu/event=0xc0/}:S")
    assert done.returncode == 1 and done.stderr.count("perf's :S means nothing") == 2, done


def test_a_file_of_events_as_spreadsheets_and_web_pages_leave_it():
    for text in (
        "cycles\tcpu/event=0xd1,\tumask=0x20/u\n",
        "core/config=0x43003c\tcore/config=0x4120d1\n",
        '"# the run"\n"cycles","cpu/event=0xd1,umask=0x20/u # misses"\n',
        "cycles\xa0\n\xa0r20d1:u\xa0# misses\n",
        "cycles# all modes\ncpu/event=0xd1,name=miss#1,umask=0x20/u# user mode\n",
    ):
        Path("events").write_text(text, encoding="utf-8")
        assert explained(SKL, no_lists(), "@events") == f"{CYCLES}; 0x4120d1; {ANY}", text


def test_a_raw_value_is_decoded_into_names():
    out = pmuring(
        "explain", SKL, no_lists(), "0x1c3010e", "cpu/event=0xd1,umask=0x20,cmask=3/"
    ).stdout
    assert "UOPS_ISSUED.STALL_CYCLES" in out and "MEM_LOAD_RETIRED.L3_MISS" in out, out
    assert "with cmask=3" in out, out


def test_the_two_reference_clocks_are_told_apart():
    assert "100 MHz" in pmuring("explain", SNB, no_lists(), "bus-cycles").stdout
    assert "the TSC's, while" in pmuring("explain", SNB, no_lists(), "ref-cycles").stdout
    assert "the TSC's, while" in pmuring("explain", SPR, no_lists(), "bus-cycles").stdout


def test_a_model_id_is_checked():
    assert "is no CPU model" in refusal("GenuineIntel-6-5E-", no_lists(), "cycles")
    assert "is no CPU model" in refusal("GenuineIntel-6-100", no_lists(), "cycles")
    assert explained("5e-3", no_lists(), "cycles") == CYCLES


ktap.main()
