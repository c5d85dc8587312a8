# SPDX-License-Identifier: GPL-2.0
"""What the event tests share: the outside lists, and ways to ask pmuring."""
import collections
import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import ktap

TOP = Path(os.environ["TOP"])
SMALL = Path(os.environ["HERE"]) / "lists"
Part = collections.namedtuple("Part", "unit config config1 counters alone")
ROLES = {"": "cpu", "Core": "cpu_core", "Atom": "cpu_atom", "LowPower_Atom": "cpu_lowpower"}
SHIFTS = {"EdgeDetect": 18, "AnyThread": 21, "Invert": 23, "CounterMask": 24, "UMaskExt": 40}
BOTH_MODES = 0x30000
# The general codes that count what a fixed counter does.
TWINS = {0x100: 0xC0, 0x200: 0x3C, 0x500: 0x73, 0x600: 0x19C, 0x700: 0x2C2}
AMD = {"1": "23-1", "2": "23-31", "3": "25-1", "4": "25-11", "5": "26-2"}


def perfmon():
    folder = TOP / "../shared/perfmon"
    if not folder.is_dir():
        raise ktap.Skip(f"no checkout of intel/perfmon in {folder}")
    return folder


def perf_events():
    sys.path.append(str(TOP / "selftests"))
    from vm.launcher import kernels

    return kernels.kernel_tools() / "tools/perf/pmu-events/arch/x86"


def number(entry, key):
    text = entry.get(key, "0").split(",")[0].strip()
    return int(text, 16 if text[:2].lower() == "0x" else 10)


def encoding(entry, twins=TWINS):
    code = number(entry, "EventCode")
    config = code & 0xFF | code >> 8 << 32 | number(entry, "UMask") << 8
    if entry.get("Counter", "").startswith("Fixed") and not number(entry, "UMask"):
        config = int(entry["Counter"][-1]) << 8
    config = twins.get(config, config)
    config |= sum(number(entry, key) << shift for key, shift in SHIFTS.items())
    return config | BOTH_MODES, number(entry, "MSRValue") if number(entry, "MSRIndex") else 0


def words(part):
    """With ref-cycles and slots in one form, since later CPUs have general codes for them."""
    for general, fixed in ((0x13C, 2), (0x1A4, 3)):
        if part.config == BOTH_MODES | general and part.counters >> 32 + fixed & 1:
            return BOTH_MODES | fixed + 1 << 8, part.config1
    return part.config, part.config1


def spelling(unit, name):
    return name if unit == "cpu" else f"{unit}/{name}/"


def perf_list(model):
    """The version of perf's list for a model, and its core events; None if it has none."""
    for pattern, version, folder, _ in csv.reader((perf_events() / "mapfile.csv").open()):
        pattern = pattern.replace("[:xdigit:]", "0-9A-F")
        if re.fullmatch(pattern, model):
            files = [f for f in (perf_events() / folder).glob("*.json") if "metric" not in f.name]
            entries = [e for f in files for e in json.loads(f.read_text()) if "EventName" in e]
            return version, {
                spelling(e.get("Unit", "cpu"), e["EventName"]): e
                for e in entries
                if e.get("Unit", "cpu").startswith("cpu")
            }
    return None, {}


def no_lists():
    """A folder that names no model, so that lists installed on this machine stay out."""
    folder = Path("none")
    folder.mkdir(exist_ok=True)
    (folder / "mapfile.csv").touch()
    return folder


def model_id(model):
    return model if model.startswith(("Genuine", "Authentic")) else f"GenuineIntel-6-{model}"


def pmuring(verb, model, folder, *args):
    command = ["pmuring", verb, "--cpu-model", model_id(model), "--events-dir", folder, *args]
    done = subprocess.run(command, text=True, errors="replace", capture_output=True)
    assert done.returncode in (0, 1), done
    return done


def explained(model, folder, event):
    """The lines of explain that give registers and counters, as one line."""
    done = pmuring("explain", model, folder, event)
    assert done.returncode == 0, done.stderr
    keys = "select|or|fixed|counters"
    return "; ".join(re.findall(rf"^  (?:{keys}) +(.*)", done.stdout, re.M))


def refusal(model, folder, event):
    done = pmuring("explain", model, folder, event)
    assert done.returncode == 1 and not done.stdout, done
    assert done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def resolved(model, folder, events):
    """For each event, a list of Parts or the text of its refusal. It takes one process in all."""
    lines = subprocess.check_output(
        ["event_dump", model_id(model), folder], input="".join(f"{e}\n" for e in events), text=True
    ).splitlines()
    assert len(lines) == len(events)

    def parse(line):
        if line.startswith("refused "):
            return line
        cells = [part.split(":") for part in line.split()[1:]]
        return [Part(unit, *(int(cell, 16) for cell in rest)) for unit, *rest in cells]

    return dict(zip(events, map(parse, lines)))
