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


def captures() -> None:
    peaks = []
    for samples in (1_000_000, 10_000_000):
        heading(f"A capture of {samples:,} samples of 7 events")
        with open("made.pmr", "wb") as file:
            subprocess.check_call(["made_up", "noisy", "1", str(samples), *"abcdefg"], stdout=file)
        report = meter("pmuring report made.pmr --format csv -o /dev/null")
        show("report --format csv", report["cpu_us"] / 1000, "ms", f"{report['kib']:,} KiB")
        plot = meter("pmuring plot made.pmr -o plot.png")
        show("plot, with gnuplot", plot["cpu_us"] / 1000, "ms", f"{plot['kib']:,} KiB")
        peaks.append(report["kib"])
    target("report's memory, 10 million / 1 million", peaks[1] / peaks[0], 1.1)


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
        names(folder)
        os.chdir(BUILD)
    print(flush=True)
