# SPDX-License-Identifier: GPL-2.0
# run: host --no-sanitizers
"""A suggestion is the event that was meant, measured on real names that are spoilt at random.

It asks through event_dump.
"""
import functools
import json
import random
import re
import string

import ktap
from common import no_lists, perfmon, refusal, resolved

LISTS = {
    "2D": "JKT/events/Jaketown",
    "3C": "HSW/events/haswell",
    "5E": "SKL/events/skylake",
    "7E": "ICL/events/icelake",
    "8F": "SPR/events/sapphirerapids",
    "AF": "SRF/events/sierraforest",
}
NAMES_A_MODEL = 150


@functools.cache
def names(model):
    files = sorted(perfmon().glob(f"{LISTS[model]}_*core.json"))
    return [e["EventName"] for file in files for e in json.loads(file.read_text())["Events"]]


def first_suggestions(model, typed):
    """For each of these that is refused, its first suggestion or None."""
    found = {}
    for text, result in resolved(model, perfmon(), list(typed)).items():
        if isinstance(result, str) and "no such event" in result:
            match = re.search(r"did you mean ([^ ?]+)", result)
            found[text] = match and match[1]
    return found


def letters(name):
    return re.sub("[^a-z0-9]", "", name.lower())


def measure(spoil):
    """The share of spoilt names that get the right one first, and those that get another."""
    rng, total, right, wrong = random.Random(1), 0, 0, []
    for model in LISTS:
        meant = {spoil(rng, name): name for name in rng.sample(names(model), NAMES_A_MODEL)}
        for typed, first in first_suggestions(model, meant).items():
            total += 1
            if first and letters(first) == letters(meant[typed]):
                right += 1
            elif first:
                wrong.append(f"{model}: {typed} for {meant[typed]} gets {first}")
    ktap.note(f"of {total}, {right} get the right name and {len(wrong)} another")
    return right / total, wrong


def repunctuated(rng, name):
    return re.sub(r"[._]", lambda _: rng.choice(["_", "_", ".", "-", ""]), name)


def mistyped(rng, name):
    at, letter = rng.randrange(len(name) - 1), rng.choice(string.ascii_uppercase)
    head, this, following, tail = name[:at], name[at], name[at + 1], name[at + 2 :]
    middles = [following, letter + following, this + letter + following, following + this]
    return head + rng.choice(middles) + tail


def test_other_punctuation_gets_the_name():
    share, wrong = measure(repunctuated)
    assert share == 1 and not wrong, wrong


def test_a_slip_of_the_finger_gets_the_name_or_nothing():
    share, wrong = measure(mistyped)
    assert share > 0.5 and not wrong, (share, wrong)


def test_another_cpus_event_gets_only_itself_in_another_spelling():
    rng, total, wrong = random.Random(1), 0, []
    for model in LISTS:
        foreign = sorted({name for other in LISTS for name in names(other)} - set(names(model)))
        typed = rng.sample(foreign, 2 * NAMES_A_MODEL)
        for name, first in first_suggestions(model, typed).items():
            total += 1
            # Intel has added or dropped a plural's s in a few names.
            if first and letters(first).replace("s", "") != letters(name).replace("s", ""):
                wrong.append(f"{model}: {name} gets {first}")
    ktap.note(f"of {total}, {len(wrong)} get another event")
    assert not wrong, wrong[:20]


def test_near_names_with_another_meaning_are_not_offered():
    for model, name in (
        ("5E", "iTLB-loads"),
        ("5E", "iTLB-stores"),
        ("5E", "L2-dcache-loads"),
        ("5E", "UOPS_RETIRED_USED_CYCLES"),
        ("5E", "UOPS_RETIRED_USED_CYCLES:PMC0"),
        ("5E", "mem_load_retired.l4_miss"),
        ("5E", "UOPS_DISPATCHED_PORT.PORT_8"),
        ("5E", "time"),
        ("2D", "L2_RQSTS_MISS"),
        ("2D", "L2_RQSTS_MISS:PMC0"),
    ):
        for folder in no_lists(), perfmon():
            assert "did you mean" not in refusal(model, folder, name), (model, name)


ktap.main()
