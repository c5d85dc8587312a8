# SPDX-License-Identifier: GPL-2.0
"""What needs no PMU and would keep the emulator busy for minutes: measured on this machine."""

import os
import re
import subprocess
import tempfile

from gauge import BUILD, heading, meter, show, target, text, use_build

NAMES = [f"MEM_LOAD_RETIRED.L{level}_{what}" for level in (1, 2, 3) for what in ("HIT", "MISS")]
NAMES += ["UOPS_ISSUED.ANY", "L2_RQSTS.MISS", "ITLB_MISSES.STLB_HIT", "OCR.ALL_RFO.ANY_RESPONSE"]
LONGEST_LIST = "--cpu-model GenuineIntel-6-55-7"  # Cascade Lake


def cpu_ms(command: str) -> float:
    return min(meter(command)["cpu_us"] for _ in range(5)) / 1000


def make_up(cpus: int, events: int, ticks: int) -> None:
    with open("made.pmr", "wb") as file:
        words = ["made_up", "noisy", str(cpus), str(ticks), *(f"e{i}" for i in range(events))]
        subprocess.check_call(words, stdout=file)


def captures() -> None:
    peaks = []
    for samples in (1_000_000, 10_000_000):
        heading(f"A capture of {samples:,} samples of 7 events")
        make_up(1, 7, samples)
        report = meter("pmuring report made.pmr --format csv -o /dev/null")
        show("report --format csv", report["cpu_us"] / 1000, "ms", f"{report['kib']:,} KiB")
        plot = meter("pmuring plot made.pmr -o plot.png")
        show("plot, with gnuplot", plot["cpu_us"] / 1000, "ms", f"{plot['kib']:,} KiB")
        peaks.append(report["kib"])
    target("report's memory, 10 million / 1 million", peaks[1] / peaks[0], 1.1)


def growth() -> None:
    heading("Growth of report -A --format csv")
    for cpus, events, ticks in ((8, 3, 50_000), (80, 3, 50_000), (8, 30, 50_000), (8, 3, 500_000)):
        make_up(cpus, events, ticks)
        command = "pmuring report made.pmr -A --format csv -o /dev/null"
        name = f"{cpus} CPUs, {events} events, {ticks:,} ticks"
        show(name, cpu_ms(command), "ms", f"{meter(command)['kib']:,} KiB")


def names(folder: str) -> None:
    heading("Event names")
    show("list, from libpfm4", cpu_ms(f"pmuring list {LONGEST_LIST}"), "ms")
    if not folder:
        print("  set PMURING_EVENTS_DIR to an intel/perfmon checkout to time the vendor's lists")
        return
    vendor = f"--events-dir {folder} {LONGEST_LIST}"
    show("list, from the longest vendor list", cpu_ms(f"pmuring list {vendor}"), "ms")
    target(
        "explain ten names from it", cpu_ms(f"pmuring explain {' '.join(NAMES)} {vendor}"), 50, "ms"
    )


def measure() -> None:
    use_build()
    folder = os.environ.pop("PMURING_EVENTS_DIR", "")
    folder = folder and os.path.abspath(folder)
    model = re.findall(r"model name\s*: (.*)", text("/proc/cpuinfo"))[0]
    print(f"{model}, not emulated; times are CPU time")
    with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
        os.chdir(scratch)
        captures()
        growth()
        names(folder)
        os.chdir(BUILD)
    print(flush=True)
