# SPDX-License-Identifier: GPL-2.0
"""Builds the tool, the library and test programs, which the guest runs from the checkout."""

from pathlib import Path

from .cache import MAKE, TOP, call, locked
from .kernels import kernel_tools

BUILD = TOP / "build"
SANITIZED = BUILD / "sanitize"


def make(folder: Path, *programs: Path) -> None:
    words = ["-C", f"{TOP}/userspace", "-f", f"{TOP}/selftests/build.mk", f"BUILD={folder}"]
    words += [f"KSELFTEST={kernel_tools()}/tools/testing/selftests"]
    words += ["SANITIZE=1"] if folder == SANITIZED else []
    words += ["all", f"{folder}/selftests/lib/workload"]
    with locked(folder / ".lock"):
        call(*MAKE, "-k", *words, *programs)
