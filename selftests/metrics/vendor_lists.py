# SPDX-License-Identifier: GPL-2.0
# run: host --no-sanitizers
"""Checks the built-in metrics' events against Intel's and AMD's own lists, model by model."""
import csv
import functools
import json
import operator
import os
import subprocess
import sys
from pathlib import Path

import ktap

TOP = Path(os.environ["TOP"])
sys.path.append(str(TOP / "selftests"))
from vm.launcher import kernels  # noqa: E402

AMD = {
    "amdzen1": (0x17, 0x01),
    "amdzen2": (0x17, 0x31),
    "amdzen3": (0x19, 0x01),
    "amdzen4": (0x19, 0x11),
    "amdzen5": (0x1A, 0x02),
}
SHIFTS = {
    "UMask": 8,
    "EdgeDetect": 18,
    "AnyThread": 21,
    "Invert": 23,
    "CounterMask": 24,
    "UMaskExt": 40,
}


def number(event, key):
    text = event.get(key, "0").split(",")[0].strip().lower()
    return int(text, 16 if text.startswith("0x") else 10)


@functools.cache
def encodings(*paths):
    found = {}
    for path in paths:
        events = json.loads(path.read_text())
        for event in events["Events"] if "Events" in events else events:
            if "EventName" in event:
                code = number(event, "EventCode")
                found[event["EventName"]] = (
                    code & 0xFF
                    | code >> 8 << 32
                    | sum(number(event, key) << shift for key, shift in SHIFTS.items())
                )
    return found


def metric_events(*cpu):
    lines = subprocess.check_output(["metric_events", *map(str, cpu)], text=True).splitlines()
    return [(name, int(config)) for name, config in map(str.split, lines)]


def listed(theirs, name):
    if name in theirs:
        return theirs[name]
    # AMD's older lists have no name for all of an event's umasks together.
    if name.endswith(".all"):
        parts = [config for key, config in theirs.items() if key.startswith(name[:-3])]
        return functools.reduce(operator.or_, parts, 0)
    # Intel's have no fixed top-down counters to tell the _P events from.
    return theirs.get(name.removesuffix("_P"))


def mismatches(ours, theirs):
    return [f"{name}: ours {config:#x}" for name, config in ours if config != listed(theirs, name)]


def present(folder):
    if not folder.is_dir():
        raise ktap.Skip(f"no lists in {folder}")
    return folder


def test_intel_lists_agree():
    folder = present(TOP / "../shared/perfmon")
    wrong, checked = [], set()
    for row in csv.DictReader((folder / "mapfile.csv").open()):
        if row["EventType"] not in ("core", "hybridcore"):
            continue
        family, model = row["Family-model"].split("-")[1:3]
        core_type = int(row["Core Type"] or "0", 0) << 24 | int(row["Native Model ID"] or "0", 0)
        ours = metric_events("intel", family, int(model, 16), core_type)
        theirs = encodings(folder / row["Filename"].lstrip("/"))
        wrong += [f"{row['Filename']} {line}" for line in mismatches(ours, theirs)]
        checked.update(ours)
    assert not wrong, "\n".join(wrong)
    assert checked == {event for event in metric_events() if event[0].isupper()}


def test_amd_lists_agree():
    folder = present(kernels.kernel_tools() / "tools/perf/pmu-events/arch/x86")
    checked = set()
    for name, (family, model) in AMD.items():
        ours = metric_events("amd", family, model, 0)
        wrong = mismatches(ours, encodings(*(folder / name).glob("*.json")))
        assert not wrong, (name, wrong)
        checked.update(ours)
    assert checked == {event for event in metric_events() if event[0].islower()}


ktap.main()
