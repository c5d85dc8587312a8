#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-2.0
"""The benchmark proper. It runs as root with the module loaded; "run" sees to both."""

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Optional

from gauge import EMULATED, SCALE, UNIT, Reading, alone, attempt, beside, heading
from gauge import meter, minus, missed_targets, ratio, show, slope, target, text, use_build

WATCHDOG = Path("/proc/sys/kernel/nmi_watchdog")
INTEL = "GenuineIntel" in text("/proc/cpuinfo")
EVENTS = "cycles,instructions,branches,branch-misses,cache-references,cache-misses"
EVENTS += ",ref-cycles" if INTEL else ""
NR_EVENTS = len(EVENTS.split(","))
PCM_EVENTS = ["0xc4,umask=0", "0xc5,umask=0", "0x2e,umask=0x4f", "0x2e,umask=0x41"]
LIKWID_INTEL = (
    "INSTR_RETIRED_ANY:FIXC0,CPU_CLK_UNHALTED_CORE:FIXC1,CPU_CLK_UNHALTED_REF:FIXC2,"
    "BR_INST_RETIRED_ALL_BRANCHES:PMC0,BR_MISP_RETIRED_ALL_BRANCHES:PMC1,"
    "UOPS_ISSUED_ANY:PMC2,LONGEST_LAT_CACHE_MISS:PMC3"
)
LIKWID_AMD = (
    "CPU_CLOCKS_UNHALTED:PMC0,RETIRED_INSTRUCTIONS:PMC1,RETIRED_BRANCH_INSTR:PMC2,"
    "RETIRED_MISP_BRANCH_INSTR:PMC3,RETIRED_UOPS:PMC4,RETIRED_TAKEN_BRANCH_INSTR:PMC5"
)
UNCORE = "uncore_cha/event=0/,uncore_imc/cas_count_read/,uncore_imc/cas_count_write/"
UNCORE += ",power/energy-pkg/,power/energy-ram/"
STAT = f"pmuring stat -e {EVENTS} -I 100us"
RECORD = f"pmuring record -e {EVENTS} -I 100us --force -o data"
PERF_RECORD = f"perf record -q -N -B -C 0 -o data -e {{cpu-clock/period=100000/,{EVENTS}}}:S --"
# Instructions of work. The longer fills every sampler's buffer at least once.
LONG, SHORT = 1_500_000_000 * SCALE, 300_000_000 * SCALE
# Shell commands that count the samples of the last run.
LINES = "wc -l <data"
CAPTURED = "pmuring report data --format csv | wc -l"
PERF_SAMPLES = "perf report -i data --stats | awk '/SAMPLE events/ { print $3; exit }'"

options: argparse.Namespace


def per_sample(name: str, command: str, count: str, size: int = LONG) -> Optional[Reading]:
    return attempt(name, lambda: beside(command, count, "workload", size))


def floor_cost() -> Reading:
    def run(size: int) -> Reading:
        reading = minus(meter(f"workload {size}"), quiet[size])
        return reading | {"samples": (reading["ns"] + quiet[size]["ns"]) / 100_000}

    quiet = {size: alone(f"workload {size}") for size in (LONG // 6, LONG)}
    meter(f"insmod {options.floor}/pmuring_floor.ko {'' if INTEL else 'general=6 fixed=0'}")
    try:
        return slope(run, LONG)
    finally:
        meter("rmmod pmuring_floor")


def part_sampling() -> None:
    heading(f"A sample of {NR_EVENTS} events at 100 us, kernel and reader together")
    floor = attempt("bare hrtimer", floor_cost)
    record = per_sample("pmuring record", f"{RECORD} -C 0 --", CAPTURED)
    stat = per_sample("pmuring stat --format csv", f"{STAT} -C 0 --format csv -o data --", LINES)
    perf = per_sample("perf record", PERF_RECORD, PERF_SAMPLES)
    ratio("record / bare hrtimer", record, floor, 1.25)
    ratio("stat / perf record", stat, perf, 0.5)
    if record:
        target("bytes a sample in a capture", record["bytes"], 96)
        target("reader wake-ups in 1,000 samples", 1000 * record["wakeups"], 1)
    if perf:
        show("bytes a sample in perf.data", perf["bytes"])
    if record and EMULATED:
        target("counter reads a sample", round(record["reads"], 2), NR_EVENTS)
        show("self-check reads a sample", record["control-reads"])
        target("PMU writes and IPIs a sample", abs(record["writes"] + record["ipis"]), 0)
    options.stat = stat


def part_peers() -> None:
    heading("A sample at 1 ms, by the tools that sample from user space")
    pcm = " ".join(f"-e cpu/event={event}/" for event in PCM_EVENTS)
    likwid = LIKWID_INTEL if INTEL else LIKWID_AMD
    peers = {
        "perf stat -I": (
            f"perf stat -C 0 -I 1 -x, -o data -e {EVENTS} --",
            "grep -c ,cycles, data",
        ),
        "pcm-core": (f"env PCM_NO_PERF=1 pcm-core 0.001 -csv=data {pcm} --", "grep -c ^Time data"),
        "likwid-perfctr": (
            f"likwid-perfctr -M 0 -f -c 0 -t 1ms -g {likwid}",
            "cat out err | grep -c '^1 '",
        ),
    }
    # Start-up varies by as much as hundreds of our samples cost, so it takes thousands.
    slow = STAT.replace("100us", "1ms")
    per_sample("pmuring stat --format csv", f"{slow} -C 0 --format csv -o data --", LINES, 8 * LONG)
    for name, (command, count) in peers.items():
        ratio(
            f"stat at 100 us / {name}",
            options.stat,
            per_sample(name, command, count, SHORT),
            1 / 50,
        )


def part_uncore() -> None:
    heading("A sample of the core, all CHAs, memory and energy at 1 ms")
    for module in ("intel-uncore", "rapl"):
        subprocess.call(["modprobe", "-q", module])
    events = f"-e {EVENTS},{UNCORE}"
    ours = per_sample(
        "pmuring stat", f"pmuring stat -a -I 1ms {events} --format csv -o data --", LINES, 8 * LONG
    )
    perf = per_sample(
        "perf stat -I", f"perf stat -a -I 1 -x, -o data {events} --", "grep -c ,cycles, data", SHORT
    )
    ratio("stat / perf stat -I", ours, perf, 0.1)


def part_interval() -> None:
    heading("The shortest interval: 200,000 ticks of record beside a busy loop")
    for us in (4, 5, 10):
        command = RECORD.replace("100us", f"{us}us")
        Path("data").unlink(missing_ok=True)
        endless = f"workload {1 << 50}"
        meter(f"{command} -C 0 --duration {200_000 * us}us -- {endless}", any_status=True)
        if not os.path.exists("data"):
            print(f"  {us} us is refused: {text('err').strip().splitlines()[-1]}")
            continue
        meter("pmuring report data --total")
        full, missed, lost = map(
            int, re.findall(r"ticks: (\d+) sampled, (\d+) missed, (\d+) lost", text("err"))[0]
        )
        show(f"missed at {us} us", 100 * missed / (full + missed + lost), "%", f"{lost} lost")
        if missed < 200 and not lost and full + missed >= 200_000:
            target("shortest interval held", us, 5, "us")
            return
    missed_targets.append("shortest interval held")


def part_live() -> None:
    heading("A sample at 100 us, through the other interfaces")
    for flags in ("--format jsonl", "--format table", "--format csv --rate -M ipc,ghz,busy"):
        per_sample(f"stat {flags}", f"{STAT} -C 0 {flags} -o data --", LINES, SHORT)
    perfetto = f"grep -c '\"ph\":\"C\"' data | awk '{{ print int($1 / {NR_EVENTS}) }}'"
    per_sample(
        "stat --format perfetto", f"{STAT} -C 0 --format perfetto -o data --", perfetto, SHORT
    )
    per_sample(
        "stat --format csv, following the command", f"{STAT} --format csv -o data --", LINES, SHORT
    )
    for how in ("rows", "raw"):
        attempt(f"library, {how}", lambda: beside(f"load {how} {EVENTS}", "cat out", "", SHORT))


def part_program() -> None:
    heading("Added to the measured program")
    os.mkfifo("ping")
    os.mkfifo("pong")
    partner = subprocess.Popen(["load", "answer"])
    slow = f"pmuring stat -e {EVENTS}"
    for name, command, load in (
        ("a context switch, following the command", slow, "switch"),
        ("a context switch, with -C", f"{slow} -C 0", "switch"),
        ("a context switch, under perf stat", f"perf stat -e {EVENTS}", "switch"),
        ("a marker, with record", f"{slow.replace('stat', 'record')} --force -o data", "mark"),
        ("a marker, with stat --regions", f"{slow} --regions", "mark"),
    ):
        attempt(name, lambda: beside(f"{command} --", "", f"load {load}", 12_000 * SCALE))
    partner.terminate()
    partner.wait()


def made_up(kind: str, cpus: int, ticks: int) -> None:
    with open("made.pmr", "wb") as file:
        words = ["made_up", kind, str(cpus), str(ticks), *EVENTS.split(",")]
        subprocess.check_call(words, stdout=file)


def reading_cost(command: str, kind: str, cpus: int, samples: int) -> Reading:
    def run(size: int) -> Reading:
        made_up(kind, cpus, size // cpus)
        return meter(command) | {"samples": size // cpus * cpus}

    return slope(run, samples * SCALE)


def perf_script_cost() -> Reading:
    def run(size: int) -> Reading:
        meter(f"{PERF_RECORD} workload {size}")
        samples = int(subprocess.check_output(PERF_SAMPLES, shell=True))
        return meter("perf script -i data") | {"samples": samples}

    return slope(run, SHORT)


def part_report() -> None:
    heading("A sample, from a capture")
    report = "pmuring report made.pmr"
    costs = {
        flags: attempt(
            f"report {flags}", lambda: reading_cost(f"{report} {flags}", "noisy", 1, 24_000)
        )
        for flags in (
            "--format csv",
            "--format jsonl",
            "--format table",
            "--format perfetto",
            "--every 10ms",
        )
    }
    ratio(
        "report / perf script",
        costs["--format csv"],
        attempt("perf script", perf_script_cost),
        1 / 20,
    )

    heading("One CPU's sample, from a capture of 64 CPUs, as CSV")
    # Even the shorter run must fill every buffer once, or their page faults would not cancel.
    for per in ("system", "socket", "die", "l3", "type", "core", "cpu", "box"):
        attempt(
            f"--per {per}",
            lambda: reading_cost(f"{report} --format csv --per {per}", "noisy", 64, 120_000),
        )
    attempt(
        "one task; 63 CPUs are idle",
        lambda: reading_cost(f"{report} --format csv", "task", 64, 768_000),
    )


def part_start() -> None:
    heading("Whole commands")
    command = f"{STAT} -C 0 --duration 1ms --clock monotonic --format csv"
    meter(command)
    start_ns = meter(command)["start_ns"]
    first = text("out").splitlines()[1].split(",")
    show("from exec to the baseline", (int(first[1]) - int(first[4]) - start_ns) / 1e6, "ms")
    show("stat -- true", alone("pmuring stat -- true")["ns"] / 1e6, "ms")


def main() -> None:
    global options
    parts = {name[5:]: part for name, part in globals().items() if name.startswith("part_")}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--floor", help="the folder of pmuring_floor.ko")
    parser.add_argument("parts", nargs="*", choices=[[], *parts])
    options = parser.parse_args(namespace=argparse.Namespace(stat=None))

    use_build()
    # On one CPU, whatever a reader does is taken from the work, and so is counted.
    os.sched_setaffinity(0, {0})
    subprocess.check_call(["workload", "1000"])
    subprocess.call(["modprobe", "-q", "msr"])
    model = re.findall(r"model name\s*: (.*)", text("/proc/cpuinfo"))[0]
    print(f"{model}, Linux {os.uname().release}; costs are in {UNIT}")
    if EMULATED:
        print("The PMU is emulated, and instructions are not cycles.")

    watchdog = WATCHDOG.read_text()
    WATCHDOG.write_text("0")
    try:
        with tempfile.TemporaryDirectory(dir=None if EMULATED else "/dev/shm") as folder:
            os.chdir(folder)
            for name in options.parts or parts:
                parts[name]()
    finally:
        if int(watchdog):
            WATCHDOG.write_text(watchdog)
    print(f"\nTargets not met: {'; '.join(missed_targets) or 'none'}")


if __name__ == "__main__":
    main()
