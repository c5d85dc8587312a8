# SPDX-License-Identifier: GPL-2.0
"""Things that are built once, outside the checkout, and shared by every clone."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

VM = Path(__file__).resolve().parent.parent
TOP = VM.parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pmuring"
CCACHE = CACHE / "ccache"
JOBS = f"-j{len(os.sched_getaffinity(0))}"
# Make, sharing objects between clones.
MAKE = [
    *("env", f"PATH=/usr/lib/ccache:{os.defpath}", "CCACHE_NOHASHDIR=1"),
    *(f"CCACHE_DIR={CCACHE}", "make", "-s", JOBS),
]

# An outer make passes its options down in these, and they change what an inner one does and prints.
for inherited in "MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES":
    os.environ.pop(inherited, None)


class Failure(Exception):
    """Something that the user is told without a traceback."""


def call(*command: str | Path, cwd: Path | None = None) -> str:
    """Returns a command's output; what it says besides is shown only if it fails."""
    done = subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        said = done.stdout.splitlines()[-15:] + done.stderr.splitlines()[-60:]
        said = [line[:300] for line in said]
        raise Failure("\n".join([f"{' '.join(map(str, command))} failed:", *said]))
    return done.stdout


def digest(*files: Path) -> str:
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:12]


@contextmanager
def locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name: str, doing: str, build: Callable[[Path, Path], None]) -> Path:
    """Returns a folder of the cache, which build(folder, temporary folder) fills the first time."""
    folder = CACHE / name
    stamp = folder / ".complete"
    if stamp.exists():
        return folder
    with locked(CACHE / "locks" / name):
        if not stamp.exists():
            if doing:
                print(f"{doing}, once, into {folder}", file=sys.stderr, flush=True)
            work = CACHE / "work" / name
            for path in folder, work:
                shutil.rmtree(path, ignore_errors=True)
                path.mkdir(parents=True)
            build(folder, work)
            shutil.rmtree(work)
            stamp.touch()
    return folder
