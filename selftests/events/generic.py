# SPDX-License-Identifier: GPL-2.0
# run: host --no-sanitizers
"""Each built-in name, on every model of the vendors' lists, is the vendor's event.

It asks through event_dump, with no list installed.
"""
import csv
import functools
import json
import re

import ktap
from common import AMD, ROLES, encoding, no_lists, number, perf_list, perfmon, pmuring, resolved
from common import perf_events, words

LOADS = "MEM_INST_RETIRED.ALL_LOADS MEM_UOPS_RETIRED.ALL_LOADS MEM_INST_RETIRED.LOADS"
STORES = "MEM_INST_RETIRED.ALL_STORES MEM_UOPS_RETIRED.ALL_STORES MEM_INST_RETIRED.STORES"
WALKS = "{0}.ANY {0}.MISS_CAUSES_A_WALK {0}.WALK_COMPLETED {0}.MISS_CAUSED_WALK"

# The vendors' names for each meaning. The event must be one of those that a model's list has.
MEANINGS = {
    "cycles cpu-cycles": "CPU_CLK_UNHALTED.THREAD_P CPU_CLK_UNHALTED.CORE_P ls_not_halted_cyc",
    "instructions": "INST_RETIRED.ANY_P INST_RETIRED.ANY ex_ret_instr",
    "ref-cycles": "CPU_CLK_UNHALTED.REF_TSC CPU_CLK_UNHALTED.REF ls_not_halted_p0_cyc.p0_freq_cyc",
    "bus-cycles": "CPU_CLK_UNHALTED.REF_XCLK CPU_CLK_UNHALTED.REF_TSC_P CPU_CLK_UNHALTED.REF_P "
    "CPU_CLK_UNHALTED.BUS CPU_CLK_UNHALTED.REF",
    "slots": "TOPDOWN.SLOTS",
    "cache-references": "LONGEST_LAT_CACHE.REFERENCE L2_REQUESTS.REFERENCE "
    "L2_RQSTS.SELF.DEMAND.MESI l2_request_g1.all",
    "cache-misses": "LONGEST_LAT_CACHE.MISS L2_REQUESTS.MISS L2_RQSTS.SELF.DEMAND.I_STATE "
    "l2_cache_req_stat.ic_dc_miss_in_l2",
    "branches branch-instructions branch-loads": "BR_INST_RETIRED.ALL_BRANCHES "
    "BR_INST_RETIRED.ANY ex_ret_brn",
    "branch-misses branch-load-misses": "BR_MISP_RETIRED.ALL_BRANCHES BR_INST_RETIRED.MISPRED "
    "ex_ret_brn_misp",
    "stalled-cycles-frontend": "UOPS_ISSUED.STALL_CYCLES ic_fetch_stall.ic_stall_dq_empty "
    "de_dis_uop_queue_empty_di0 de_op_queue_empty",
    "stalled-cycles-backend": "UOPS_EXECUTED.CORE_STALL_CYCLES UOPS_EXECUTED.STALL_CYCLES "
    "ic_fetch_stall.ic_stall_back_pressure",
    "L1-dcache-loads": f"{LOADS} ls_dc_accesses all_data_cache_accesses ls_dispatch.all",
    "L1-dcache-stores dTLB-stores": STORES,
    "L1-dcache-load-misses": "L1D.REPL L1D.REPLACEMENT L2_RQSTS.ALL_DEMAND_DATA_RD "
    "MEM_LOAD_UOPS_RETIRED.L1_MISS MEM_UOPS_RETIRED.L1_MISS_LOADS "
    "l2_cache_accesses_from_dc_misses l2_request_g1.all_dc",
    "L1-icache-load-misses": "L1I.MISSES ICACHE.MISSES ICACHE_64B.IFTAG_MISS L2_RQSTS.ALL_CODE_RD "
    "l2_request_g1.cacheable_ic_read",
    "dTLB-loads": f"{LOADS} ls_l1_d_tlb_miss.all",
    "dTLB-load-misses": WALKS.format("DTLB_LOAD_MISSES")
    + " MEM_UOPS_RETIRED.DTLB_MISS_LOADS l2_dtlb_misses ls_l1_d_tlb_miss.all_l2_miss",
    "dTLB-store-misses": WALKS.format("DTLB_STORE_MISSES") + " MEM_STORE_RETIRED.DTLB_MISS",
    "iTLB-load-misses": WALKS.format("ITLB_MISSES")
    + " ITLB_MISS_RETIRED ITLB.MISS PAGE_WALKS.I_SIDE_WALKS l2_itlb_misses "
    "bp_l1_tlb_miss_l2_tlb_miss bp_l1_tlb_miss_l2_tlb_miss.all",
}

# An offcore event is a request and a response. The first response that a list has decides.
ANY = "ANY_RESPONSE ANY_LOCATION"
MISS = (
    "L3_MISS L3_MISS.ANY_SNOOP L3_MISS.ANY_RESPONSE LLC_MISS.ANY_RESPONSE ANY_LLC_MISS L2_MISS.ANY "
    "LLC_MISS.DRAM L3_MISS_LOCAL_DRAM.ANY_SNOOP"
)
OFFCORE = {
    "LLC-loads": ("DEMAND_DATA_RD", ANY),
    "LLC-load-misses": ("DEMAND_DATA_RD", MISS),
    "LLC-stores": ("DEMAND_RFO", ANY),
    "LLC-store-misses": ("DEMAND_RFO", MISS),
}
REQUEST_BITS = {"DEMAND_DATA_RD": 1, "DEMAND_RFO": 2}

# Where a list leaves an event out, that of a model with the same core and caches stands in.
KIN = {
    "NehalemEP": "sandybridge",
    "NehalemEX": "sandybridge",
    "sandybridge": "ivybridge",
    "Jaketown": "ivytown",
    "ivytown": "Jaketown",
    "haswell": "broadwell",
    "haswellx": "broadwell",
    "broadwellx": "broadwell",
    "broadwellde": "broadwellx",
    "icelake": "icelakex",
    "rocketlake": "icelake",
    "tigerlake": "icelake",
    "goldmontplus": "goldmont",
    "arrowlake_skymont": "lunarlake_skymont",
    "arrowlake_crestmont": "meteorlake_crestmont",
    "novalake_coyotecove": "pantherlake_cougarcove",
    "amdzen1": "amdzen4",
    "amdzen2": "amdzen4",
    "amdzen3": "amdzen4",
}
ARCHITECTURAL = {0x4C4: 0xC4, 0x4C5: 0xC5, 0x1C0: 0xC0}


@functools.cache
def core_lists():
    """{list: ({event name: entry}, [(model, unit)])} for Intel and AMD."""
    found = {}
    for row in csv.DictReader((perfmon() / "mapfile.csv").open()):
        if row["EventType"] not in ("core", "hybridcore"):
            continue
        name = row["Filename"].split("/")[-1].removesuffix("_core.json")
        if name not in found:
            events = json.loads((perfmon() / row["Filename"][1:]).read_text())["Events"]
            found[name] = {event["EventName"]: event for event in events}, []
        model = re.sub(r"\[(.).*", r"\1", row["Family-model"])
        found[name][1].append((model, ROLES[row["Core Role Name"]]))
    for zen, model in AMD.items():
        model = f"AuthenticAMD-{model}"
        found[f"amdzen{zen}"] = perf_list(model)[1], [(model, "cpu")]
    return found


def plain_events(entries, name):
    vendors = next(theirs for ours, theirs in MEANINGS.items() if name in ours.split())
    found = {encoding(entries[vendor]) for vendor in vendors.split() if vendor in entries}
    # Nehalem's and Westmere's lists give a umask to events that need none.
    if "L1D.REPL" in entries:
        found |= {(0x30000 | ARCHITECTURAL.get(config & 0xFFFF, 0), 0) for config, _ in found}
    return found


def offcore_events(entries, name):
    """The listed event; or else the same response, as the list gives it for the other request."""
    request, responses = OFFCORE[name]
    for response in responses.split():
        for listed in (request, *REQUEST_BITS, "ANY_REQUEST"):
            for prefix in ("OCR", "OFFCORE_RESPONSE", "OFFCORE_RESPONSE_0"):
                if entry := entries.get(f"{prefix}.{listed}.{response}"):
                    config, value = encoding(entry)
                    if listed != request:
                        value = value & ~0xFFFF | REQUEST_BITS[request]
                    return {(config, value)}
    return set()


def vendor_events(list_name, name):
    for _ in range(3):
        entries = core_lists()[list_name][0]
        found = (offcore_events if name in OFFCORE else plain_events)(entries, name)
        if found or list_name not in KIN:
            break
        list_name = KIN[list_name]
    return found


@functools.cache
def generic_events(model):
    """{(unit, name): Part} for every core event that the model has with no list, and perf names."""
    listing = [line.split() for line in pmuring("list", model, no_lists()).stdout.splitlines()]
    names = {
        name
        for name, unit, *_ in listing
        if unit.startswith("cpu") and re.fullmatch(r"[a-z]+|[A-Za-z0-9-]+-[a-z]+", name)
    }
    results = resolved(model, no_lists(), sorted(names))
    return {(part.unit, name): part for name, parts in results.items() for part in parts}


def test_every_generic_name_is_the_vendors_event():
    wrong, checked = [], 0
    for list_name, (_, models) in core_lists().items():
        for model, unit in models:
            for (its_unit, name), part in generic_events(model).items():
                if its_unit != unit:
                    continue
                theirs = vendor_events(list_name, name)
                checked += 1
                if words(part) not in {
                    words(part._replace(config=c, config1=v)) for c, v in theirs
                }:
                    wrong.append(f"{model} {unit}/{name}/ is {part.config:#x} {part.config1:#x}")
    ktap.note(f"{checked} events checked")
    assert checked > 1500 and not wrong, "\n".join([f"{len(wrong)} differ", *wrong])


def test_every_listed_llc_miss_event_has_its_generic_name():
    for entries, models in core_lists().values():
        for model, unit in models if offcore_events(entries, "LLC-load-misses") else []:
            assert {(unit, name) for name in OFFCORE} <= set(generic_events(model)), (model, unit)


def uncore_lists():
    """{model: {event name: select}} from Intel's uncore lists."""
    found = {}
    for row in csv.DictReader((perfmon() / "mapfile.csv").open()):
        if row["EventType"].startswith("uncore"):
            found.setdefault(re.sub(r"\[(.).*", r"\1", row["Family-model"]), {}).update(
                uncore_selects(row["Filename"])
            )
    return found


@functools.cache
def uncore_selects(file):
    events = json.loads((perfmon() / file[1:]).read_text())["Events"]
    shifts = {"EventCode": 0, "UMask": 8, "ExtSel": 21}
    return {e["EventName"]: sum(number(e, key) << n for key, n in shifts.items()) for e in events}


def test_the_uncore_events_of_the_metrics_are_intels():
    meanings = {
        "cas_count_read": r"UNC_M_CAS_COUNT(_SCH.)?\.RD",
        "cas_count_write": r"UNC_M_CAS_COUNT(_SCH.)?\.WR",
        "uncore_clockticks": "UNC_CHA_CLOCKTICKS",
    }
    same = "M_CAS_COUNT.RD M_CAS_COUNT.WR CHA_CLOCKTICKS P_CLOCKTICKS P_FREQ_TRANS_CYCLES"
    meanings |= {f"UNC_{name}": f"UNC_{name}" for name in same.split()}
    checked = 0
    for model, listed in uncore_lists().items():
        for name, parts in resolved(model, no_lists(), list(meanings)).items():
            # The lists say nothing of which fixed or free-running counter is which.
            if isinstance(parts, str) or parts[0].unit not in ("imc", "cha", "pcu"):
                continue
            theirs = {select for key, select in listed.items() if re.fullmatch(meanings[name], key)}
            assert sorted(part.config for part in parts) == sorted(theirs), (model, name)
            checked += 1
    assert checked > 100, checked


def test_the_uncore_events_of_the_metrics_are_amds():
    channels = [f"dram_channel_data_controller_{n}" for n in range(8)]
    l3 = "l3_lookup_state.l3_miss", "l3_lookup_state.all_coherent_accesses_to_l3"
    umc = {"cas_count_read": ["umc_cas_cmd.rd"], "cas_count_write": ["umc_cas_cmd.wr"]}
    eight = {"dram_lines_0_3": channels[:4], "dram_lines_4_7": channels[4:]}
    for zen, memory, (misses, requests) in (
        ("1", {"dram_lines": channels[:2]}, ("l3_misses", "l3_accesses")),
        ("2", eight, ("l3_misses", "l3_accesses")),
        ("3", eight, ("l3_misses", "l3_cache_accesses")),
        ("4", umc, l3),
        ("5", umc, l3),
    ):
        model = f"AuthenticAMD-{AMD[zen]}"
        formula = pmuring("list", model, no_lists(), "--metrics", "llc").stdout
        above, below = re.search(r"= {(.*)} / {(.*)}", formula).groups()
        for ours, theirs in (memory | {above: [misses], below: [requests]}).items():
            listed = [parts[0] for parts in resolved(model, perf_events(), theirs).values()]
            assert resolved(model, no_lists(), [ours])[ours] == listed, (model, ours)


def test_the_uncore_clock_covers_every_chip_of_a_socket():
    for model, boxes in (("8F", "cha, box 0\n"), ("AD", "cha\n"), ("AF", "cha\n")):
        assert boxes in pmuring("explain", model, no_lists(), "uncore_clockticks").stdout, model


ktap.main()
