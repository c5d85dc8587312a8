# SPDX-License-Identifier: GPL-2.0
"""Carries out runs: on the host, in boots of the emulated machine, or on the host's own PMU."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from vm.launcher import boot, kernels
from vm.launcher.cache import TOP, Failure, call

from .build import command
from .plan import SELFTESTS, Run
from .verdict import SKIP_STATUS, Score, kernel_warnings

RESULTS = TOP / "build/results"
# A notice that timers fell due faster than they ran. The debug kernel's checks see to that.
SLOW_INTERRUPT = "hrtimer: interrupt took"
LEAK_SCAN = SELFTESTS / "lib/kmemleak.sh"


def read(file: Path) -> str:
    return file.read_text(errors="replace") if file.exists() else ""


def give_up(runs: list[Run], why: str, score: Score) -> None:
    for number, run in enumerate(runs):
        score.add(run, "", None, ["as above"] if number else why.splitlines())


def on_host(run: Run, score: Score) -> None:
    start, faults = time.monotonic(), []
    with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as output:
        test = subprocess.Popen(
            command(run),
            cwd=folder,
            env={**os.environ, "TMPDIR": folder},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            test.wait(run.timeout)
        except subprocess.TimeoutExpired:
            faults.append(f"still running after {run.timeout:.0f} s")
        with contextlib.suppress(ProcessLookupError):
            os.killpg(test.pid, signal.SIGKILL)
        score.add(run, read(Path(output.name)), test.wait(), faults, time.monotonic() - start)


class Batch:
    """Runs that lib/supervise.sh carries out in turn, leaving their results in a folder."""

    def __init__(self, runs: list[Run], folder: Path, score: Score) -> None:
        self.runs, self.folder, self.score = runs, folder, score
        self.ended = 0
        self.since: float | None = None
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        lines = [shlex.join([".", str(SELFTESTS / "lib/supervise.sh")])]
        lines += [f"supervise {i} {shlex.join(command(run))}" for i, run in enumerate(runs)]
        (folder / "batch.sh").write_text("\n".join(lines) + "\n")
        self.command = ["bash", str(folder / "batch.sh")]

    def part(self, kind: str) -> str:
        return read(self.folder / f"{self.ended}.{kind}")

    def report(self, status: int | None, faults: list[str]) -> None:
        run, now = self.runs[self.ended], time.monotonic()
        slow = (SLOW_INTERRUPT,) if run.machine and run.machine.kernel == "debug" else ()
        faults += self.part("faults").splitlines()
        faults += kernel_warnings(self.part("log"), run.allow + slow)
        self.score.add(run, self.part("out"), status, faults, now - (self.since or now))
        self.ended += 1
        self.since = now

    def poll(self) -> bool:
        """Reports the runs that have ended. False once the current one has had its time."""
        self.since = self.since or time.monotonic()
        while status := self.part("status"):
            self.report(int(status), [])
        done = self.ended == len(self.runs)
        return time.monotonic() - self.since < (60 if done else self.runs[self.ended].timeout)

    def close(self, complaint: str) -> list[Run]:
        """Blames the run that was under way, if any, and returns those that never started."""
        self.poll()
        if self.ended < len(self.runs):
            self.report(None, complaint.splitlines())
        return self.runs[self.ended :]


def in_machine(machine: boot.Machine, runs: list[Run], number: int, score: Score) -> None:
    """Boots once, and again for the rest whenever a test brings the machine down."""
    while runs:
        try:
            module = kernels.build_module(kernels.kernel(machine.kernel))
            batch = Batch(runs, RESULTS / f"{number}-{machine.name}-{len(runs)}", score)
        except Failure as why:
            return give_up(runs, str(why), score)
        try:
            job = boot.Job(batch.command, batch.folder, module=module, patience=batch.poll)
            complaint = f"the supervisor ended with status {boot.boot(machine, job)}"
        except Failure as why:
            complaint = str(why)
        runs = batch.close(complaint)
        if not (batch.folder / "boot.log").exists():
            return give_up(runs, "the machine did not start", score)


def boots(runs: list[Run]) -> list[tuple[boot.Machine, list[Run]]]:
    """Groups the runs that need the same machine; the largest groups come first."""
    groups: dict[tuple[boot.Machine, Run | None], list[Run]] = {}
    for run in runs:
        if run.machine:
            groups.setdefault((run.machine, run if run.alone else None), []).append(run)
    for (machine, _), group in groups.items():
        if machine.kernel == "debug":
            group.append(Run(LEAK_SCAN, "vm", machine, timeout=900))
    return sorted(((key[0], group) for key, group in groups.items()), key=lambda b: -len(b[1]))


def on_hardware(runs: list[Run], score: Score) -> None:
    for run in runs:
        if run.place == "vm":
            score.add(run, "1..0 # SKIP needs the emulated machine", SKIP_STATUS, [])
    call("make", "-C", TOP, "module", f"KDIR=/lib/modules/{os.uname().release}/build")
    batch = Batch([run for run in runs if run.place == "pmu"], RESULTS / "hardware", score)
    variables = {"SCRATCH": str(batch.folder), "PMURING_KO": str(TOP / "pmuring.ko")}
    with subprocess.Popen(batch.command, env={**os.environ, **variables}) as supervisor:
        while supervisor.poll() is None and batch.poll():
            time.sleep(0.5)
        supervisor.kill()
    give_up(batch.close("it did not end"), "an earlier test did not end", score)
