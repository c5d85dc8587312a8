# SPDX-License-Identifier: GPL-2.0
"""What the event tests share: the outside lists, and ways to ask pmuring."""
import collections
import os
import re
import subprocess
import sys
from pathlib import Path

import ktap

TOP = Path(os.environ["TOP"])
SMALL = Path(os.environ["HERE"]) / "lists"
Part = collections.namedtuple("Part", "unit config config1 counters alone")


def perfmon():
    folder = TOP / "../shared/perfmon"
    if not folder.is_dir():
        raise ktap.Skip(f"no checkout of intel/perfmon in {folder}")
    return folder


def perf_events():
    sys.path.append(str(TOP / "selftests"))
    from vm.launcher import kernels

    return kernels.kernel_tools() / "tools/perf/pmu-events/arch/x86"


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
