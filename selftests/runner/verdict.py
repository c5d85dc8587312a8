# SPDX-License-Identifier: GPL-2.0
"""Judges a run by its KTAP output, its exit status and the kernel's log, and keeps the score."""

import re
import threading
from collections import Counter

from .plan import Run

SKIP_STATUS = 4
LOG_WARNING = 4
SHOWN_LINES = 150
SHOWN_WIDTH = 1000
# Warnings that say nothing about pmuring.
HARMLESS = (
    "Automounting of tracing to debugfs is deprecated",  # perf looks there
    r"loading out-of-tree module taints kernel",
    r"^msr: (Write to unrecognized MSR|See https|Please report)",
    r"^kauditd_printk_skb",
)


def kernel_warnings(log: str, allowed: tuple[str, ...]) -> list[str]:
    """Picks them from records of /dev/kmsg."""
    records = re.findall(r"^(\d+),[^;\n]*;(.*)$", log, re.MULTILINE)
    return [
        f"kernel: {text}"
        for priority, text in records
        if int(priority) <= LOG_WARNING and not any(re.search(p, text) for p in HARMLESS + allowed)
    ]


def judge(output: str, status: int | None, faults: list[str]) -> tuple[Counter[str], list[str]]:
    """Returns the counts, and what is wrong beyond the failures that the test itself reports."""
    counts: Counter[str] = Counter()
    for verdict, rest in re.findall(r"^(ok|not ok) \d+(.*)$", output, re.MULTILINE):
        skipped = re.search(r"# SKIP", rest, re.IGNORECASE)
        counts["failed" if verdict != "ok" else "skipped" if skipped else "passed"] += 1
    planned = re.search(r"^1\.\.(\d+)", output, re.MULTILINE)
    faults = list(faults)
    if status == SKIP_STATUS and not counts["passed"] and not counts["failed"]:
        counts["skipped"] = counts["skipped"] or 1
    elif status and not counts["failed"]:
        faults.append(f"exit status {status}")
    elif status == 0 and not counts.total():
        faults.append("it reported no result")
    elif status == 0 and (not planned or int(planned[1]) != counts.total()):
        faults.append("it did not report as many results as its plan says")
    counts["failed"] += bool(faults)
    return counts, faults


class Score:
    """Prints one KTAP line for each run as it ends."""

    def __init__(self, runs: int, verbose: bool) -> None:
        self.verbose = verbose
        self.counts: Counter[str] = Counter()
        self.failures: list[Run] = []
        self.ended = 0
        self.lock = threading.Lock()
        print(f"KTAP version 1\n1..{runs}", flush=True)

    def add(
        self, run: Run, output: str, status: int | None, faults: list[str], seconds: float = 0
    ) -> None:
        counts, faults = judge(output, status, faults)
        lines = output.splitlines()
        if not self.verbose:
            dull = re.compile(r"ok \d+|# +(RUN|OK) |K?TAP version|1\.\.\d")
            lines = [line for line in lines if counts["failed"] and not dull.match(line)]
            lines = lines[-SHOWN_LINES:]
        detail = ", ".join(f"{n} {word}" for word, n in counts.items() if n)
        if not counts["passed"] and not counts["failed"]:
            detail = "SKIP " + "".join(re.findall(r"# SKIP (.*)", output)[:1])
        with self.lock:
            self.ended += 1
            self.counts += counts
            if counts["failed"]:
                self.failures.append(run)
            for line in lines + faults[:SHOWN_LINES]:
                print(f"# {line[:SHOWN_WIDTH]}")
            verdict = "not ok" if counts["failed"] else "ok"
            print(f"{verdict} {self.ended} {run} # {detail}, {seconds:.0f} s", flush=True)

    def finish(self) -> int:
        for run in self.failures:
            print(f"# failed: {run}")
        print(", ".join(f"{self.counts[word]} {word}" for word in ("passed", "failed", "skipped")))
        return bool(self.failures)
