# SPDX-License-Identifier: GPL-2.0
"""How the benchmark measures and prints."""

import os
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Optional

BUILD = Path(__file__).resolve().parents[2] / "build"
EMULATED = bool(os.environ.get("PMUVM_MACHINE"))
UNIT = "instructions" if EMULATED else "ns"
# A physical machine is faster and noisier, so it is given more work.
SCALE = 1 if EMULATED else 100

Reading = dict[str, float]
missed_targets: list[str] = []


class Failed(Exception):
    """A command did not run; the text is its last word."""


def use_build() -> None:
    folders = [BUILD, *(BUILD / "selftests" / name for name in ("lib", "bench", "rows"))]
    os.environ["PATH"] = ":".join([*map(str, folders), os.environ["PATH"], "/usr/sbin", "/sbin"])


def meter(command: str, any_status: bool = False) -> Reading:
    """Runs a command whose words have no blanks; its output goes to the files out and err."""
    with open("out", "w") as out, open("err", "w") as err:
        status = subprocess.call(["meter", "cost", *command.split()], stdout=out, stderr=err)
    if status and not any_status:
        raise Failed(([f"status {status}"] + text("err").strip().splitlines())[-1])
    return {name: int(value) for name, value in map(str.split, text("cost").splitlines())}


def text(path: str) -> str:
    with open(path, errors="replace") as file:
        return file.read()


def minus(left: Reading, right: Reading) -> Reading:
    return {name: value - right.get(name, 0) for name, value in left.items()}


def slope(run: Callable[[int], Reading], size: int) -> Reading:
    """What each further sample costs: start-up and shutdown cancel between two sizes."""
    run(size // 6)  # brings its files into the cache
    small = run(size // 6)
    extra = minus(run(size), small)
    if extra["samples"] <= 0:
        raise Failed("it took no samples")
    return {name: value / extra["samples"] for name, value in extra.items()}


@cache
def alone(command: str) -> Reading:
    """The cost of a command whose files are in the cache."""
    if not command.startswith("workload"):
        meter(command)
    return meter(command)


def beside(command: str, count: str, work: str, size: int) -> Reading:
    """What a sampler adds to some work, for each sample that the shell command counts after."""

    def run(amount: int) -> Reading:
        if os.path.exists("data"):
            os.unlink("data")
        # pcm-core ends itself from a signal handler, with a status that says nothing.
        reading = meter(f"{command} {work} {amount}", any_status="pcm-core" in command)
        reading["bytes"] = os.path.getsize("data") if os.path.exists("data") else 0
        samples = subprocess.getoutput(f"({count}) 2>/dev/null") if count else str(amount)
        return minus(reading, alone(f"{work or 'workload'} {amount}")) | {
            "samples": int(samples or 0)
        }

    return slope(run, size)


def heading(title: str) -> None:
    print(f"\n{title}", flush=True)


def show(name: str, value: float, unit: str = "", note: str = "") -> None:
    figure = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.4g}"
    print(f"  {name:<48}{figure:>12} {unit:<13}{note}".rstrip(), flush=True)


def target(name: str, value: float, limit: float, unit: str = "") -> None:
    if value > limit:
        missed_targets.append(name)
    show(name, value, unit, f"target {limit:g}: {'met' if value <= limit else 'NOT MET'}")


def attempt(name: str, measure: Callable[[], Reading]) -> Optional[Reading]:
    """Shows a cost, or why there is none: a peer may be absent, or not know this CPU."""
    try:
        reading = measure()
    except Failed as why:
        print(f"  {name:<48}not measured: {why}", flush=True)
        return None
    accesses = ""
    if reading.get("reads", 0) + reading.get("uncore-reads", 0) > 0.5:
        reads = reading["reads"] + reading["control-reads"] + reading["uncore-reads"]
        accesses = f"{reads:.2f} reads, {abs(reading['writes']):.2f} writes"
    show(name, reading["cost"], UNIT, accesses)
    return reading


def ratio(name: str, ours: Optional[Reading], theirs: Optional[Reading], limit: float) -> None:
    if ours and theirs:
        target(name, ours["cost"] / theirs["cost"], limit)
