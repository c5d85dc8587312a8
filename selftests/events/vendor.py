# SPDX-License-Identifier: GPL-2.0
# run: host --no-sanitizers
"""Every core event of the vendors' lists, against this file's own reading, libpfm4 and perf.

It asks through event_dump.
"""
import csv
import functools
import json
import re

import ktap
from common import AMD, ROLES, encoding, no_lists, number, perf_events, perf_list, perfmon
from common import pmuring, resolved, spelling, words


def expected(entry, part):
    config, config1 = encoding(entry)
    return words(part._replace(config=config, config1=config1))


@functools.cache
def intel_lists():
    """(model, file, version, {spelling: entry}, {spelling: result}) for each core list."""
    found = {}
    for row in csv.DictReader((perfmon() / "mapfile.csv").open()):
        if row["EventType"] not in ("core", "hybridcore") or row["Filename"] in found:
            continue
        model = re.sub(r"\[(.).*", r"\1", row["Family-model"])
        events = json.loads((perfmon() / row["Filename"][1:]).read_text())["Events"]
        entries = {spelling(ROLES[row["Core Role Name"]], e["EventName"]): e for e in events}
        results = resolved(model, perfmon(), list(entries))
        found[row["Filename"]] = model, row["Filename"], row["Version"], entries, results
    return list(found.values())


def reason_to_refuse(file, entry):
    """What the refusal must say, from the list alone; None if the event must be accepted."""
    msr = number(entry, "MSRIndex")
    instructions = entry["EventName"] == "INST_RETIRED.ANY_P"
    if msr == 0x3F6 or (entry.get("PEBS") == "2" and "goldmont" not in file and not instructions):
        return "PEBS"
    if msr not in (0, 0x1A6, 0x1A7, 0x3F7):
        return f"MSR {msr:#x}"
    if entry["EventName"] == "OFFCORE_RESPONSE":
        return "counts nothing without"
    # Linux holds that this bit faults in both of Knights Landing's registers.
    if "knightslanding" in file and number(entry, "MSRValue") & 0x10:
        return "does not take config1's bits"
    return None


def test_every_intel_event_encodes_or_is_refused_with_its_reason():
    wrong, accepted, refused = [], 0, 0
    for _, file, _, entries, results in intel_lists():
        for name, entry in entries.items():
            got, reason = results[name], reason_to_refuse(file, entry)
            if isinstance(got, str):
                refused += 1
                good = reason and reason in got
            else:
                accepted += 1
                good = not reason and [words(p) for p in got] == [expected(entry, got[0])]
            wrong += [] if good else [(file, name, got)]
    ktap.note(f"{accepted} encode, {refused} are refused")
    assert accepted > 17000 and not wrong, wrong[:20]


def test_no_event_may_use_a_counter_that_its_list_denies_it():
    for _, file, _, entries, results in intel_lists():
        for name, entry in entries.items():
            listed = entry.get("CounterHTOff", entry["Counter"])
            if isinstance(results[name], str) or listed.startswith("Fixed"):
                continue
            part, mask = results[name][0], sum(1 << int(n) for n in listed.split(","))
            assert part.counters & mask and not part.counters & 0xFFFFFFFF & ~mask, (file, name)
            assert part.alone == number(entry, "TakenAlone"), (file, name)


def test_a_raw_event_obeys_the_constraints_of_its_name():
    for model, file, _, _, results in intel_lists():
        parts = [got[0] for got in results.values() if not isinstance(got, str)]
        raw = {f"{p.unit}/config={p.config:#x},config1={p.config1:#x}/": p for p in parts}
        for text, got in resolved(model, no_lists(), list(raw)).items():
            assert got == [raw[text]], (file, text, got, raw[text])


def test_libpfm4_agrees_once_its_known_faults_are_corrected():
    wrong, compared = [], 0
    for model, file, _, entries, results in intel_lists():
        listing = pmuring("list", model, no_lists(), "*").stdout
        known = {line.split()[0] for line in listing.splitlines()}
        names = [name for name in entries if entries[name]["EventName"] in known]
        for name, got in resolved(model, no_lists(), names).items():
            want = results[name]
            if isinstance(want, str) or isinstance(got, str):
                good = isinstance(want, str) == isinstance(got, str)
            else:
                good = words(got[0]) == words(want[0])
            compared += 1
            wrong += [] if good else [(file, name, got, want)]
    ktap.note(f"{compared} names compared")
    assert compared > 5000 and not wrong, wrong[:20]


def release(version):
    return float(version[1:])


def test_perfs_lists_agree_unless_intel_has_since_changed_the_event():
    compared = 0
    for model, file, version, entries, results in intel_lists():
        old_version, old = perf_list(model)
        names = [name for name in old if name in entries and not isinstance(results[name], str)]
        for name, got in resolved(model, perf_events(), names).items():
            reason = reason_to_refuse(file, old[name])
            if reason:
                assert reason in got, (file, name, got)
            else:
                assert words(got[0]) == expected(old[name], got[0]), (file, name, got)
            compared += 1
            if reason or words(got[0]) != words(results[name][0]):
                assert release(old_version) < release(version), (file, name)
                ktap.note(f"{file}: {name} changed between {old_version} and {version}")
    ktap.note(f"{compared} names compared")
    assert compared > 10000


def test_every_amd_core_event_encodes():
    for zen, model in AMD.items():
        _, entries = perf_list(f"AuthenticAMD-{model}")
        assert len(entries) > 100, zen
        for name, got in resolved(f"AuthenticAMD-{model}", perf_events(), list(entries)).items():
            assert [(p.config, p.config1) for p in got] == [encoding(entries[name], {})], (
                name,
                got,
            )


ktap.main()
