# SPDX-License-Identifier: GPL-2.0
"""Turns the "run:" lines at the head of each test into a list of runs."""

import argparse
import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from vm.launcher import boot, kernels
from vm.launcher.cache import TOP, Failure

SELFTESTS = TOP / "selftests"
# A test gets this many times as long on another kernel, since the debug one is that much slower.
SLOWER_KERNEL = 3
HEAD_LINES = 40
RUN_LINE = re.compile(r"^\s*(?:#|//|/?\*)?\s*(run(?:-all|-debug)?): +(.*?)\s*(?:\*/)?$")
# Kernels whose perf does not know a machine yet, so that tests against perf would mean nothing.
TOO_OLD = {
    "5.10": ("icx", "spr", "adl", "lnl", "zen4"),
    "6.1": ("lnl", "zen4"),
}


@dataclass(frozen=True)
class Run:
    test: Path
    place: str  # host, sanitizers, pmu or vm
    machine: boot.Machine | None = None
    alone: bool = False
    timeout: float = 300
    allow: tuple[str, ...] = ()
    never_on: tuple[str, ...] = ()
    module: str = ""  # a folder beside the test, with a Kbuild file

    @property
    def name(self) -> str:
        return str(self.test.relative_to(SELFTESTS).with_suffix(""))

    def __str__(self) -> str:
        sanitized = " --sanitizers" if self.machine and self.place == "sanitizers" else ""
        return f"{self.name} [{self.machine or self.place}{sanitized}]"


class LineParser(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(add_help=False)
        self.add_argument("place", choices=["host", "pmu", "vm"])
        self.add_argument("--alone", action="store_true")
        self.add_argument("--no-sanitizers", action="store_true")
        self.add_argument("--sanitizers", action="store_true")
        self.add_argument("--timeout", type=float, default=Run.timeout)
        self.add_argument("--allow", action="append", default=[])
        self.add_argument("--never-on", default="")
        self.add_argument("--module", default="")
        boot.add_machine_options(self)

    def error(self, message: str) -> NoReturn:
        raise Failure(message)


def spread(words: list[str]) -> list[list[str]]:
    """One list of words for each name in "-m A,B" and "-k C,D"."""
    for at, word in enumerate(words[1:], 1):
        if words[at - 1] in ("-m", "-k") and "," in word:
            lines = [[*words[:at], name, *words[at + 1 :]] for name in word.split(",")]
            return [each for line in lines for each in spread(line)]
    return [words]


def parse_line(test: Path, words: list[str]) -> list[Run]:
    args = LineParser().parse_args(words)
    never_on = tuple(args.never_on.split(","))
    run = Run(test, args.place, None, args.alone, args.timeout, tuple(args.allow), never_on)
    if args.place != "host":
        place = "sanitizers" if args.sanitizers else args.place
        return [replace(run, place=place, machine=boot.machine_from(args), module=args.module)]
    return [run] if args.no_sanitizers else [run, replace(run, place="sanitizers")]


def declared(test: Path, kinds: list[str]) -> list[Run]:
    """The runs of a test's lines that start with one of the given words, such as "run-all"."""
    runs = []
    for line in test.read_text().splitlines()[:HEAD_LINES]:
        if (found := RUN_LINE.match(line)) and found[1] in kinds:
            kernel = ["-k", "debug"] if found[1] == "run-debug" else []
            slowness = SLOWER_KERNEL if kernel else 1
            try:
                for words in spread(shlex.split(found[2])):
                    for run in parse_line(test, words + kernel):
                        runs.append(replace(run, timeout=run.timeout * slowness))
            except (Failure, ValueError) as why:
                raise Failure(f"{test.relative_to(TOP)}: {line.strip()}: {why}") from None
    return runs


def on_kernel(runs: list[Run], kernel: str) -> list[Run]:
    """Moves to another kernel those runs of a test that are not tied to one."""
    return [
        replace(
            run, machine=replace(run.machine, kernel=kernel), timeout=run.timeout * SLOWER_KERNEL
        )
        for run in runs
        if run.machine
        and not run.machine.pinned
        and kernel not in run.never_on
        and run.machine.name not in TOO_OLD.get(kernel, ())
    ]


def find(names: list[str]) -> list[Path]:
    tests = sorted(file for end in ("c", "sh", "py") for file in SELFTESTS.glob(f"*/*.{end}"))
    chosen = [] if names else tests
    for name in names:
        path = SELFTESTS / name.removeprefix("selftests/").removeprefix("./")
        found = [t for t in tests if path in (t, t.parent, t.with_suffix("")) or t.stem == name]
        if not found:
            raise Failure(f"no test or folder is called {name}; --list shows them")
        chosen += found
    return [test for test in chosen if test.parent.name not in ("lib", "runner", "vm")]


def plan(args: argparse.Namespace) -> list[Run]:
    chosen: list[Run] = []
    kinds = ["run-debug"] if args.debug else ["run"]
    kinds += ["run-debug"] if args.all or args.kernel == "debug" else []
    kinds += ["run-all"] if args.all or args.long else []
    for test in find(args.tests):
        runs = declared(test, kinds)
        if args.machine:
            runs = [run for run in runs if run.machine and run.machine.name == args.machine]
        if args.hardware:
            first = [run for run in runs if run.place == "pmu"] or [r for r in runs if r.machine]
            runs = [replace(run, machine=None) for run in first[:1]]
        elif args.kernel:
            pinned = [r for r in runs if r.machine and r.machine.pinned]
            runs = on_kernel(runs, args.kernel)[: 1 if args.first else None]
            runs += [r for r in pinned if r.machine and r.machine.kernel == args.kernel]
        elif args.all:
            usual = declared(test, ["run"])
            runs += [run for kernel in kernels.NAMES for run in on_kernel(usual, kernel)[:1]]
        if args.tests and not args.sanitize and not args.all:
            runs = [run for run in runs if run.place != "sanitizers"]
        chosen += runs[:1] if args.first else runs
    return [*{str(run): run for run in reversed(chosen)}.values()][::-1]
