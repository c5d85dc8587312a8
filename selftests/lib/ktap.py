# SPDX-License-Identifier: GPL-2.0
"""KTAP output for Python tests: write test_* functions that assert, or call check(); then main().

Imports are few and late, because each costs the emulated machine a noticeable time.
"""

import os
import sys

SKIP_STATUS = 4
MACHINE = os.environ.get("PMUVM_MACHINE", "")  # empty outside the emulated machine
results: list[bool] = []


class Skip(Exception):
    """Raised by a test function, with the reason."""


def note(text: object) -> None:
    for line in str(text).splitlines():
        print(f"# {line}")


def check(name: str, ok: object, why: object = "") -> bool:
    if not results:
        print("KTAP version 1")
    if not ok:
        note(why)
    results.append(bool(ok))
    print(f"{'ok' if ok else 'not ok'} {len(results)} {name}", flush=True)
    return bool(ok)


def skip(name: str, why: object) -> None:
    check(f"{name} # SKIP {why}", True)


def skip_all(why: str) -> None:
    print(f"KTAP version 1\n1..0 # SKIP {why}")
    sys.exit(SKIP_STATUS)


def pmuvm(*words: object) -> str:
    """The model's reply to a command."""
    import subprocess

    return subprocess.check_output(["pmuvm", *map(str, words)], text=True).strip()


def main() -> None:
    """Runs the script's test_* functions in their order, and exits."""
    for name, test in list(vars(sys.modules["__main__"]).items()):
        if not name.startswith("test_") or not callable(test):
            continue
        title = name.removeprefix("test_").replace("_", " ")
        try:
            test()
            check(title, True)
        except Skip as why:
            skip(title, why)
        except Exception:
            import traceback

            check(title, False, traceback.format_exc())
    print(f"1..{len(results)}")
    sys.exit(not all(results))
