# SPDX-License-Identifier: GPL-2.0
"""Builds what runs need, and says how to start each."""

import os
from itertools import groupby
from pathlib import Path

from vm.launcher.cache import TOP, Failure
from vm.launcher.kernels import build_copy, kernel, kernel_tools
from vm.launcher.userspace import BUILD, SANITIZED, make

from .plan import SELFTESTS, Run


def build_folder(place: str) -> Path:
    return SANITIZED if place == "sanitizers" else BUILD


def program(source: Path, place: str) -> Path:
    return build_folder(place) / source.relative_to(TOP).with_suffix("")


def programs(run: Run) -> list[Path]:
    """A C test needs itself; a script, each C program of its folder or lib/ that it mentions."""
    if run.test.suffix == ".c":
        return [program(run.test, run.place)]
    text = run.test.read_text()
    sources = [*run.test.parent.glob("*.c"), *SELFTESTS.glob("lib/*.c")]
    return [program(source, run.place) for source in sources if source.stem in text]


def build(runs: list[Run]) -> dict[Run, str]:
    """Returns the compiler's complaint for each run that cannot be built."""
    broken: dict[Run, str] = {}
    for folder in sorted({build_folder(run.place) for run in runs}):
        ours = [run for run in runs if build_folder(run.place) == folder]
        try:
            make(folder, *{target for run in ours for target in programs(run)})
        except Failure:
            make(folder)
            for test, its_runs in groupby(ours, lambda run: run.test):
                first, *rest = its_runs
                try:
                    make(folder, *programs(first))
                except Failure as why:
                    broken |= {first: str(why), **dict.fromkeys(rest, "it does not compile")}
    return broken


def command(run: Run) -> list[str]:
    """The test's command line, with the environment that docs/testing.md describes."""
    folder = build_folder(run.place)
    path = [
        folder,
        program(run.test, run.place).parent,
        folder / "selftests/lib",
        SELFTESTS / "lib",
    ]
    system = "/run/bin:" if run.machine else ""
    variables = {
        "PATH": ":".join(map(str, path)) + f":{system}/usr/sbin:/usr/bin:/sbin:/bin",
        "PYTHONPATH": SELFTESTS / "lib",
        "PYTHONDONTWRITEBYTECODE": 1,
        "LANG": "C.UTF-8",
        "TOP": TOP,
        "HERE": run.test.parent,
        "BUILD": folder,
        "LINUX": kernel_tools(),
        "SANITIZE": 1 if run.place == "sanitizers" else "",
        # Their usual status is 1, which a test of a refusal would accept.
        **dict.fromkeys(["ASAN_OPTIONS", "UBSAN_OPTIONS"], "exitcode=99"),
        "TEST_ALL": os.environ.get("TEST_ALL", ""),
    }
    if run.machine and run.module:
        source = run.test.parent / run.module
        variables["TEST_MODULES"] = build_copy(
            kernel(run.machine.kernel), source.name, source, ["."]
        )
    start = {".py": ["python3", run.test], ".sh": ["bash", run.test]}
    words = start.get(run.test.suffix, [program(run.test, run.place)])
    settings = [f"{name}={value}" for name, value in variables.items()]
    return ["env", *settings, *map(str, words)]
