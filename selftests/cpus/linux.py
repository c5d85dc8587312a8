# SPDX-License-Identifier: GPL-2.0
"""What Linux 7.3 concludes from CPUID. It shares no table with the module.

The facts are those of arch/x86/events/{intel/core,intel/cstate,amd/core,amd/uncore,rapl}.c, of
arch/x86/kernel/cpu/amd.c and of drivers/powercap/intel_rapl_msr.c. Models are family << 8 | model.
"""


def models(text):
    return {int(word, 16) | (0x600 if len(word) == 2 else 0) for word in text.split()}


def field(word, high, low):
    return word >> low & (1 << high - low + 1) - 1


def ones(count):
    return (1 << count) - 1


ALDER_LAKE = models("97 9a b7 ba bf")
HYBRID = ALDER_LAKE | models("aa ac b5 bd c5 c6 cc d5 1201 1203")
TSX_FORCE_ABORT = models("4e 5e 55 8e 9e a5 a6")
NEHALEM = models("1a 1e 2e")

# For each design, "EVENT:COUNTERS" in hex. Two digits stand for every umask. The first match holds.
MEMORY = "d0-d3:f"
CONSTRAINTS = {
    "core2": "10:1 11-13:2 14:1 18:1 19:2 a1:1 c9:1 cb:1",
    "nhm": "40-43:3 48:3 4e:3 51:3 63:3",
    "wsm": "51:3 60:1 63:3 b3:1",
    "snb": f"04a3:f 05a3:f 02a3:4 06a3:4 48:4 01c0:2 cd:8 {MEMORY}",
    "ivb": f"0148:4 0279:f 019c:f 02a3:f 04a3:f 05a3:f 06a3:f 08a3:4 0ca3:4 01c0:2 {MEMORY}",
    "hsw": f"0148:4 01c0:2 cd:8 08a3:4 0ca3:4 04a3:f {MEMORY}",
    "bdw": "0148:4 08a3:4 0ca3:4 d0-d2:f cd:f",
    "skl": "01c0:2 d0-d2:f cd:f c6:f",
    "icl": "03-0a:f 1f-28:f 32:f 48-56:f 60-8b:f 04a3:ff 10a3:ff 14a3:ff a3:f a8-b0:f b7-bd:f "
    "d0-e6:f ef-f4:f",
    "glc": "2e:ff 3c:ff 01-8f:f 01a3:f 02a3:f 05a3:f 06a3:f 08a3:f 0ca3:f 04a4:1 08a4:1 02cd:1 "
    "ce:1 d0-df:f",
    "lnc": "20:f 0148:4 0175:4 08a3:4 0ca3:4 04a4:1 08a4:1 10a4:8 01b1:8 02cd:3 87d0:3ff d0-df:f",
    "pnc": "20:f 79:f 0275:f 0176:f 04a4:1 08a4:1 02cd:3 d0-d1:f d4:f d6:f df:f ce:1 01b1:8 "
    "01b2:f 02b2:f 0847:f 0446:f 0846:f 0148:f",
    "arw": "01b7:1 02b7:2 04b7:4 08b7:8 0175:1 0275:2 21d3:1 22d3:1",
}
BIG_CORES = {
    "core2": models("0f 16 17 1d"),
    "nhm": NEHALEM,
    "wsm": models("25 2c 2f"),
    "snb": models("2a 2d"),
    "ivb": models("3a 3e"),
    "hsw": models("3c 3f 45 46"),
    "bdw": models("3d 47 4f 56"),
    "skl": TSX_FORCE_ABORT,
    "icl": models("6a 6c 7d 7e 8c 8d a7"),
    "glc": ALDER_LAKE | models("8f cf ad ae aa ac b5"),
    "lnc": models("bd c5 c6 cc d5"),
    "pnc": models("1201 1203 1301"),
}

# The domains that perf tries, and how their unit departs from the unit register's.
ALL_DOMAINS = "cores pkg ram gpu psys"
PERF_ENERGY = [
    (models("2a 3a"), "cores pkg gpu", "plain"),
    (models("2d 3e"), "cores pkg ram", "plain"),
    (models("3c 45 46 3d 47 5c 5f 7a"), "cores pkg ram gpu", "plain"),
    (models("3f 4f 56 55 6a 6c"), "cores pkg ram", "fixed ram"),
    (models("57 85"), "pkg ram", "fixed ram"),
    (models("8f cf"), "cores pkg ram psys", "fixed psys"),
    (models("4e 5e 8e 9e 66 7d 7e a5 a6 8c 8d be aa ac b5 bd c5 c6"), ALL_DOMAINS, "plain"),
    (ALDER_LAKE, ALL_DOMAINS, "plain"),
]
# Only powercap knows these. It tries every domain.
POWERCAP_ENERGY = [
    (models("9d a7 d7 cc d5 1201 1203 8a 86 96 9c"), ALL_DOMAINS, "plain"),
    (models("37 4c 4a 5a"), ALL_DOMAINS, "microjoules"),
]

# The C-states of the core and of the package, and which of the two counts C6 in an unusual MSR.
CSTATES = [
    (models("1a 1e 2e 25 2c 2f"), "3 6", "3 6 7", ""),
    (models("2a 2d 3a 3e 3c 3f 46 3d 47 4f 56 4e 5e 55"), "3 6 7", "2 3 6 7", ""),
    (models("45 8e 9e a5 a6"), "3 6 7", "2 3 6 7 8 9 10", ""),
    (models("66"), "1 3 6 7", "2 3 6 7 8 9 10", ""),
    (models("7d 7e 8c 8d a7"), "6 7", "2 3 6 7 8 9 10", ""),
    (models("6a 6c 8f cf ad ae af dd 1301"), "1 6", "2 6", ""),
    (ALDER_LAKE | models("be aa ac b5 c5 c6"), "1 6 7", "2 3 6 8 10", ""),
    (models("bd cc d5 1201 1203"), "1 6 7", "2 6 10", ""),
    (models("37 4c 4d 75"), "1 6", "6", "package"),
    (models("5c 5f 7a 86 96 9c"), "1 3 6", "2 3 6 10", ""),
    (models("b6"), "1 6", "", ""),
    (models("57 85"), "6", "2 3 6", "core"),
]

# The models of each generation of Zen.
ZEN = {
    1: "1700-172f 1750-175f",
    2: "1730-174f 1760-177f 1790-1791 17a0-17af",
    3: "1900-190f 1920-195f",
    4: "1910-191f 1960-19af",
    5: "1a00-1a2f 1a40-1a4f 1a60-1a7f 1ad0-1ad7",
    6: "1a50-1a5f 1a80-1aaf 1ac0-1acf 1ad8-1aef",
}


class Cpu:
    """One kind of core, given its answers by (leaf, subleaf)."""

    def __init__(self, answers):
        self.answers = answers
        self.amd = self.leaf(0)[1] == int.from_bytes(b"Auth", "little")
        signature = self.leaf(1)[0]
        self.family = field(signature, 11, 8) + field(signature, 27, 20)
        self.model = self.family << 8 | field(signature, 19, 16) << 4 | field(signature, 7, 4)
        self.guest = bool(self.leaf(1)[2] >> 31)
        self.small = self.leaf(0x1A)[0] >> 24 == 0x20

    def leaf(self, leaf, subleaf=0):
        return self.answers.get((leaf, subleaf), (0, 0, 0, 0))

    def intel_unit(self):
        if self.model not in HYBRID:
            return "cpu"
        if self.model == 0x6C5 and self.leaf(0x1A)[0] == 0x20000002:
            return "cpu_lowpower"
        return "cpu_atom" if self.small else "cpu_core"

    def intel_core(self):
        eax, ebx, ecx, edx = self.leaf(0xA)
        features = self.leaf(7)[3]
        version, general = field(eax, 7, 0), ones(field(eax, 15, 8))
        if not version or general < 3 or field(eax, 31, 24) < 7:
            return {}
        fixed = ecx
        if version < 5:
            fixed = ones(max(field(edx, 4, 0), 0 if self.guest else 3)) if version > 1 else 0
        if self.model in ALDER_LAKE and features >> 15 & 1 and not self.small:
            if general <= ones(6) and fixed <= ones(3):
                general, fixed = general << 2 | 3, fixed << 1 | 1
        extension = self.leaf(0x23) if self.leaf(7, 1)[0] >> 8 & 1 else (0, 0, 0, 0)
        if extension[0] & 2:
            general, fixed = self.leaf(0x23, 1)[:2]
        if self.model in NEHALEM:
            ebx &= ~0x40
        return {
            "unit": self.intel_unit(),
            "version": version,
            "width": field(eax, 23, 16),
            "fixed_width": field(eax, 23, 16),
            "general": general,
            "fixed": fixed,
            "any": version >= 3 and not (version >= 5 and edx >> 15 & 1),
            "umask2": bool(extension[1] & 1),
            "eq": bool(extension[1] & 2),
            "absent": ebx & ones(7),
        }

    def amd_core(self):
        count, version = 4, 1
        if self.leaf(0x80000001)[2] >> 23 & 1:
            count = 6
            if self.leaf(0x80000022)[0] & 1:
                count, version = field(self.leaf(0x80000022)[1], 3, 0), 2
        found = {"unit": "cpu", "version": version, "width": 48, "general": ones(count)}
        return found | dict.fromkeys("fixed fixed_width any umask2 eq absent".split(), 0)

    def amd_uncore(self):
        """Counters; for the UMCs, how many there are, how many count, and each one's counters."""
        features = self.leaf(0x80000001)[2]
        version2, counts, active, _ = self.leaf(0x80000022)
        found = {}
        if features >> 22 & 1 and features >> 28 & 1:
            found["amd_l3"] = 6
        if features >> 22 & 1 and features >> 24 & 1:
            found["amd_df"] = field(counts, 15, 10) if version2 & 1 else 4
        if version2 & 1 and active:
            umcs = active.bit_count()
            found["amd_umc"] = [umcs, umcs, field(counts, 21, 16) // umcs]
        return found

    def energy(self):
        if self.amd:
            has = self.leaf(0x80000007)[3] >> 14 & 1
            return {"energy": {"pkg", "core"}, "energy_unit": "plain"} if has else {}
        for known, domains, unit in PERF_ENERGY + POWERCAP_ENERGY:
            if self.model in known:
                return {"energy": set(domains.split()), "energy_unit": unit}
        return {}

    def description(self):
        core = self.amd_core() if self.amd else self.intel_core()
        return core if self.guest else core | self.amd_uncore() | self.energy()

    def constraints(self):
        """The general counters of each constrained event, by umask << 8 | event."""
        if self.small:
            design = "arw" if self.family == 18 else None
        else:
            design = next((name for name, known in BIG_CORES.items() if self.model in known), None)
        found = {}
        for rule in "" if self.amd else CONSTRAINTS.get(design, "").split():
            events, counters = rule.split(":")
            if len(events) == 4:
                codes = [int(events, 16)]
            else:
                span = range(int(events[:2], 16), int(events[-2:], 16) + 1)
                codes = [umask << 8 | event for event in span for umask in range(256)]
            for code in codes:
                found.setdefault(code, int(counters, 16))
        return found

    def crystal_hz(self):
        """As arch/x86/kernel/tsc.c has it, or 0."""
        below, above, given, _ = self.leaf(0x15)
        return given or (above and self.leaf(0x16)[0] * 1_000_000 * below // above)
