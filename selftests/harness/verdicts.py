#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The runner calls nothing a pass that is not one.

run: host --no-sanitizers
"""
import os
import sys

import ktap

sys.path.insert(0, os.environ["TOP"] + "/selftests")
from runner.verdict import judge, kernel_warnings  # noqa: E402


def counts(output, status, faults=()):
    found = judge(output, status, list(faults))[0]
    return found["passed"], found["failed"], found["skipped"]


def test_results_are_counted():
    assert counts("1..3\nok 1 a\nnot ok 2 b\nok 3 c # SKIP why\n", 1) == (1, 1, 1)
    assert counts("ok 1 a\n# not ok 2 quoted\n1..1\n", 0) == (1, 0, 0)
    assert counts("1..0 # SKIP why\n", 4) == (0, 0, 1)


def test_a_failure_counts_even_with_status_zero():
    assert counts("1..1\nnot ok 1 a\n", 0) == (0, 1, 0)


def test_a_crash_a_silence_and_an_early_end_fail():
    assert counts("1..1\nok 1 a\n", 139) == (1, 1, 0)
    assert counts("", 0) == (0, 1, 0)
    assert counts("1..2\nok 1 a\n", 0) == (1, 1, 0)
    assert counts("ok 1 a\n", 0) == (1, 1, 0)


def test_a_fault_fails_a_test_that_passed():
    assert counts("1..1\nok 1 a\n", 0, ["kernel: WARNING"]) == (1, 1, 0)


def test_only_new_warnings_are_picked():
    log = "6,1,9,-;fine\n4,2,9,-;WARNING: at x\n SUBSYSTEM=y\n3,3,9,-;planned\n"
    log += "4,4,9,-;pmuring: loading out-of-tree module taints kernel.\n"
    assert kernel_warnings(log, ("planned",)) == ["kernel: WARNING: at x"]


ktap.main()
