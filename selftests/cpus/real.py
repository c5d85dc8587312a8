# SPDX-License-Identifier: GPL-2.0
# run: host --no-sanitizers
"""The answers of real CPUs to CPUID, through the module's own code and against Linux's drivers.

It asks through describe. Where pmuring differs from Linux on purpose, differences() says why.
"""
import collections
import functools
import json
import os
import subprocess
from pathlib import Path

import ktap
from linux import ALL_DOMAINS, NEHALEM, Cpu, models

DUMPS = Path(os.environ["TOP"]) / "../shared/cpuid.tsv"
TSC_HZ = 2_000_000_000
Kind = collections.namedtuple("Kind", "name cpu ours allowed xclk_hz")


def describe(name, text):
    answers = {}
    for word in text.split():
        leaf, registers = word.split("=")
        key = tuple(int(number, 16) for number in leaf.split("."))
        answers[key] = tuple(int(number, 16) for number in registers.split(","))
    cpu = Cpu(answers)
    tsc_hz = cpu.leaf(0x16)[0] * 1_000_000 or TSC_HZ
    ours = json.loads(subprocess.check_output(["describe", str(tsc_hz), *text.split()]))
    if "energy" in ours:
        ours["energy"] = set(ours["energy"].split())
    if "unit" in ours:
        mask = ours.pop("config_mask")
        ours |= {"any": mask >> 21 & 1, "eq": mask >> 36 & 1, "umask2": mask >> 40 & 1}
        ours["absent"] &= 0x7F
    return Kind(name, cpu, ours, ours.pop("allowed", None), ours.pop("xclk_hz"))


@functools.cache
def real_kinds():
    if not DUMPS.exists():
        raise ktap.Skip(f"no dumps in {DUMPS}")
    kinds = []
    for line in DUMPS.read_text().splitlines():
        if not line.startswith("#"):
            dump, model, text = line.split("\t")
            kinds.append(describe(dump, text))
            assert kinds[-1].ours.pop("model") == model, dump
    assert len(kinds) >= 179
    return kinds


def intel(model, perfmon="8300805,0,f,8604", features=0, core_type=0):
    """A CPU of which there is no dump."""
    family = model >> 8
    signature = max(family - 15, 0) << 20 | min(family, 15) << 8
    signature |= (model & 0xF0) << 12 | (model & 0xF) << 4
    text = f"0.0=1a,756e6547,6c65746e,49656e69 1.0={signature:x},0,0,0 a.0={perfmon}"
    text += f" 7.0=0,0,0,{features:x} 1a.0={core_type:x},0,0,0"
    kind = describe(f"model {model:x}", text)
    del kind.ours["model"]
    return kind


def differences(cpu, linux):
    """Yields what pmuring concludes in Linux's place."""
    perfmon, features = cpu.leaf(0xA), cpu.leaf(7)[3]
    # Linux keeps counter 3 by making every transaction abort, which changes the measured program.
    if features >> 13 & 1 and not features >> 11 & 1:
        yield {"general": linux["general"] & ~8}
    # Linux counts speculative misses in place of a withdrawn event, which is another event.
    if cpu.model in NEHALEM and linux:
        yield {"absent": perfmon[1]}
    # Goldmont Plus withdraws AnyThread at version 4, where Linux does not look yet.
    if cpu.model == 0x67A:
        yield {"any": False}
    # Lakefield's two types of core have different events, and Linux makes one unit of them.
    if cpu.model == 0x68A:
        yield {"unit": "cpu_atom" if cpu.small else "cpu_core"}
    # A hypervisor gives the number of fixed counters and no bitmap. The module tries each one.
    if cpu.guest and linux.get("version") == 5 and not perfmon[2]:
        yield {"fixed": (1 << (perfmon[3] & 0x1F)) - 1}
    # Intel's lists use AnyThread on no event from Ice Lake on, and this hypervisor drops the flag.
    if cpu.guest and cpu.model == 0x6A7:
        yield {"any": False}

    # Linux reads six bits of the number of UMC counters, and so finds none of Strix Halo's 64.
    if cpu.amd and cpu.model == 0x1A70:
        yield {"amd_umc": [16, 16, 4]}
    # 32 counters do not divide among 12 UMCs. Linux rounds down to two each, where every other
    # CPU has four: it would read six UMCs twice. The four without counters are named as missing.
    if cpu.amd and cpu.leaf(0x80000022)[1:3] == (0x204106, 0xFFF):
        yield {"amd_umc": [12, 8, 4]}

    if cpu.amd or cpu.guest:
        return
    # These Atoms have only two domains, as turbostat says. Avoton is in neither driver.
    if cpu.model in models("37 4c 4a 5a"):
        yield {"energy": {"cores", "pkg"}}
    if cpu.model == 0x64D:
        yield {"energy": {"cores", "pkg", "ram"}, "energy_unit": "plain"}
    # Linux reads these Xeons' energy through TPMI. turbostat and PCM read the MSRs, as we do.
    if cpu.model in models("ad ae"):
        yield {"energy": {"cores", "pkg", "ram", "psys"}, "energy_unit": "fixed psys"}
    if cpu.model in models("af b6 dd"):
        yield {"energy": {"cores", "pkg", "ram"}, "energy_unit": "plain"}


def mismatches(kinds):
    wrong = []
    for kind in kinds:
        expected = kind.cpu.description()
        for difference in differences(kind.cpu, dict(expected)):
            expected |= difference
        for key in expected.keys() | kind.ours.keys():
            if kind.ours.get(key) != expected.get(key):
                wrong.append(f"{kind.name}: {key} {kind.ours.get(key)}, not {expected.get(key)}")
    return "\n".join(wrong)


def misplaced(kinds):
    """Intel's lists constrain more events than Linux does, so fewer counters are no fault."""
    wrong = []
    for kind in kinds:
        for code, counters in kind.cpu.constraints().items() if kind.allowed else ():
            if kind.allowed[code] & ~counters:
                wrong.append(f"{kind.name}: {code:#x} on {kind.allowed[code]:#x}")
                break
    return "\n".join(wrong)


def test_counters_widths_and_units_are_those_that_linux_finds():
    wrong = mismatches(real_kinds())
    assert not wrong, wrong


def test_no_event_may_use_a_counter_that_linux_denies_it():
    assert sum(bool(kind.cpu.constraints()) for kind in real_kinds()) > 70
    wrong = misplaced(real_kinds())
    assert not wrong, wrong


def test_the_reference_clock_is_the_crystal_from_skylake_to_ice_lake():
    known = models("4e 5e 55 8e 9e a5 a6 66 6a 6c 7d 7e 8c 8d a7")
    kinds = [k for k in real_kinds() if k.cpu.model in known and k.cpu.crystal_hz()]
    wrong = [(k.name, k.xclk_hz) for k in kinds if k.xclk_hz != k.cpu.crystal_hz()]
    assert len(kinds) > 20 and not wrong, wrong


def test_models_that_linux_knows_and_no_dump_shows():
    plain = models("0f 16 17 4a 7d 85 86 9d ae af b6 dd 1301")
    kinds = [intel(model, "7300805,0,f,8604") for model in plain]
    for model in models("1201 1203"):
        kinds += [intel(model, features=1 << 15, core_type=t) for t in (0x40000005, 0x20000005)]
    wrong = mismatches(kinds) + misplaced(kinds)
    assert not wrong, wrong


def test_bartlett_lake_has_raptor_coves_constraints():
    bartlett, raptor = intel(0x6D7), intel(0x6B7)
    assert bartlett.allowed == raptor.allowed and bartlett.allowed[0x81D0] == 0xF
    assert bartlett.ours["energy"] == set(ALL_DOMAINS.split())


def test_an_unknown_model_keeps_its_own_events_to_the_first_four_counters():
    architectural = {0x003C, 0x00C0, 0x013C, 0x4F2E, 0x412E, 0x00C4, 0x00C5, 0x01A4}
    for core_type in 0, 0x40000009, 0x20000009:
        allowed = intel(0x6F0, features=bool(core_type) << 15, core_type=core_type).allowed
        for code in (code for code in range(0x10000) if code & 0xFF):
            assert allowed[code] == (0xFF if code in architectural else 0xF), hex(code)


def test_counters_with_no_event_to_count_are_no_pmu():
    assert "unit" not in intel(0x655, "7300401,7f,0,0").ours
    assert intel(0x655, "7300401,7c,0,0").ours["general"] == 0xF


def test_every_zen_has_the_units_that_it_announces():
    for signature in "B50F00", "BC0F00", "C00F00":
        text = f"0.0=10,68747541,444d4163,69746e65 1.0={signature},0,0,0 80000000.0=80000028,0,0,0"
        text += " 80000001.0=0,0,75c237ff,0 80000007.0=0,0,0,6799 80000022.0=7,304106,fff,0"
        kind = describe(signature, text)
        assert kind.ours["energy"] == {"pkg", "core"}, signature
        # The events of a family after 1Ah are not known.
        assert kind.ours.get("amd_umc") == (None if signature == "C00F00" else [12, 12, 4])


ktap.main()
