# SPDX-License-Identifier: GPL-2.0
# run: host --no-sanitizers
"""The table of models agrees with Linux and with the docs, and is the only list of models.

It reads the table through model_rows.
"""
import functools
import json
import os
import re
import subprocess
from pathlib import Path

import ktap
from linux import CSTATES, ZEN, models

TOP = Path(os.environ["TOP"])
TABLE = TOP / "module/rules/models.c"
CORE_STATES, PACKAGE_STATES = (1, 3, 6, 7), (2, 3, 6, 7, 8, 9, 10)

# A model's numbers, as members of struct pmr_model, of the ABI's info or of the kernel's CPU data.
NUMBER = r"(?:(?:model|info)(?:\.|->)(?:family|model|stepping)\b|\bx86_(?:model|stepping|vfm)\b)"
COMPARISON = r"(?:[=!<>]=|(?<!-)[<>])"


@functools.cache
def rows(vendor):
    lines = subprocess.check_output(["model_rows", vendor], text=True).splitlines()
    return {row["id"]: row for row in map(json.loads, lines)}


def listed():
    return {model for model, row in rows("intel").items() if row["name"] != "unknown"}


def states(mask, names):
    return " ".join(str(name) for bit, name in enumerate(names) if mask >> bit & 1)


def number_tests(text):
    """Yields the lines that do more with a model's numbers than copy or print all of them."""
    lines = text.splitlines()
    for at, line in enumerate(lines):
        nearby = " ".join(lines[max(at - 2, 0) : at + 3])
        compared = re.search(rf"{NUMBER} {COMPARISON}|{COMPARISON} \S*{NUMBER}", line)
        # The public API's structs have a member of that name too, which is the whole ID as text.
        alone = re.search(NUMBER, line.replace("info->model", "")) and "stepping" not in nearby
        if compared or alone:
            yield line.strip()


def test_no_other_file_tests_a_model_number():
    for line in (
        "if (machine->model.model == 0x55)",
        "return 5 <= model->stepping;",
        "u32 number = model->model;",
        "switch (boot_cpu_data.x86_model) {",
    ):
        assert list(number_tests(line)), line
    # The second of these decodes CPUID's signature into the numbers.
    exempt = {TABLE, TOP / "module/rules/describe.c"}
    sources = {file for top in ("module", "userspace") for file in (TOP / top).rglob("*.[ch]")}
    assert exempt < sources
    found = [(file.name, *number_tests(file.read_text())) for file in sources - exempt]
    found = [lines for lines in found if lines[1:]]
    assert not found, f"give the model's row a flag instead: {found}"


def test_c_states_are_those_that_linux_counts():
    expected = {model: tuple(counted) for known, *counted in CSTATES for model in known}
    # Linux has no entry for Bartlett Lake, which is a Raptor Lake without E-cores.
    expected[0x6D7] = expected[0x6B7]
    for model, row in rows("intel").items():
        ours = states(row["core"], CORE_STATES), states(row["package"], PACKAGE_STATES)
        assert (*ours, row["moved"]) == expected.get(model, ("", "", "")), hex(model)


def test_each_zen_is_of_the_generation_that_linux_gives_it():
    for generation, spans in ZEN.items():
        for span in spans.split():
            first, last = (int(model, 16) for model in span.split("-"))
            for model in range(first, last + 1):
                assert rows("amd")[model]["zen"] == generation, hex(model)


def test_an_unlisted_intel_model_gets_no_address():
    assert 0x6F0 not in listed()
    for model in rows("intel").keys() - listed():
        assert not rows("intel")[model]["has_units"], hex(model)


def test_no_intel_model_has_two_rows():
    ids = re.findall(r"^\t\{ INTEL\((\d+, 0x\w+)\)", TABLE.read_text(), re.M)
    assert len(ids) > 80 and len(ids) == len(set(ids))


def test_every_uncore_unit_has_one_box_type():
    """Only some families are emulated, and the module would miss a unit's addresses only there."""
    lists = re.findall(r"\[PMR_UNCORE_\w+\] = \{(.*?)\}", TABLE.read_text(), re.S)
    units = set(re.findall(r"&(\w+)", " ".join(lists)))
    text = "".join(file.read_text() for file in (TOP / "module/pmu").glob("*.c"))
    assert len(units) > 40
    assert sorted(re.findall(r"^\t\{ &(pmr_\w+),", text, re.M)) == sorted(units)


def test_the_docs_list_the_same_intel_models_and_show_a_real_row():
    page = (TOP / "docs/cpus.md").read_text()
    documented = set()
    for cell in re.findall(r"^\|[^|]+\|([^|]+)\|", page[: page.index("| Any other Intel")], re.M):
        for family, numbers in re.findall(r"(?:family (\d+):)?((?: [0-9A-F]{2}\b)+)", cell):
            documented |= {int(family or 6) << 8 | model & 0xFF for model in models(numbers)}
    assert documented == listed(), [hex(model) for model in documented ^ listed()]

    shown = re.findall(r"^\{ .*", page, re.M)
    sources = "".join(file.read_text() for file in (TOP / "module").glob("*/*.c"))
    assert shown and all(row in sources for row in shown), shown


ktap.main()
