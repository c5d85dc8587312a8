# SPDX-License-Identifier: GPL-2.0
# run: host
# run-all: vm -m snbep -c 4 -s 2 --timeout 1200
"""Each option, and each pair of options, of each subcommand either works or is refused.

The host shows what is refused, and that the options work in the subcommands that sample nothing.
The emulated machine shows that they work in stat and record.
"""

import csv
import functools
import glob
import itertools
import json
import os
import re
import shlex
import subprocess

import ktap

TOP = os.environ["TOP"]
CAPTURE = f"{TOP}/selftests/capture/version1/run.pmr"
LISTS = f"{TOP}/selftests/events/lists/intel"

# Two values for each option that takes one.
SAMPLING = {
    "--event": ("branches", "branch-misses"),
    "--metrics": ("one=1+0*{instructions:u}", "two=2+0*{instructions:u}"),
    "--interval": ("7ms", "9ms"),
    "--all-cpus": (),
    "--cpu": ("1-2", "2"),
    "--pid": ("1", "2"),
    "--pin": (),
    "--duration": ("250ms", "1s"),
    "--uncore-cpus": ("1,3", "0"),
    "--align": (),
}
NAMES = {"--cpu-model": ("GenuineIntel-6-1A", "GenuineIntel-6-97"), "--events-dir": (LISTS, "/")}
SCOPES = {"--per": ("socket", "core"), "--no-aggr": (), "--clock": ("realtime", "monotonic")}
OUTPUT = {"--format": ("jsonl", "csv"), "--rate": (), "--total": (), "--regions": (), **SCOPES}
RANGE = {"--every": ("800ms", "1.2s"), "--from": ("0.8s", "0s"), "--to": ("3.2s", "4s")}
FILE = {"--output": ("out.txt", "other.txt")}
FORMULAS = {"--metrics": ("one=1+0*cycles", "two=2+0*cycles")}
OPTIONS = {
    "stat": SAMPLING | NAMES | FILE | OUTPUT,
    "record": SAMPLING
    | NAMES
    | {"--output": ("out.pmr", "other.pmr"), "--keep-last": ("2s", "3s"), "--force": ()},
    "report": FORMULAS | FILE | OUTPUT | RANGE,
    "plot": FORMULAS | FILE | SCOPES | RANGE | {"--event": ("cycles", "ipc")},
    "list": NAMES | {"--metrics": ()},
    "explain": NAMES,
    "doctor": NAMES,
}
LISTS_OF_VALUES = "--event", "--metrics"

# Every other pair must work.
REFUSED = {
    ("--all-cpus", "--cpu"): "-a counts every CPU",
    ("--all-cpus", "--pid"): "leave out -a and -C",
    ("--all-cpus", "--pin"): "-a counts every CPU",
    ("--cpu", "--pid"): "leave out -a and -C",
    ("--pid", "--pin"): "leave out -a and -C",
    ("--pid", "--regions"): "--regions counts the command.*-p",
    ("--no-aggr", "--per"): "-A is --per cpu",
    ("--per", "--regions"): "--regions .*--per",
    ("--no-aggr", "--regions"): "--regions .*-A",
    ("--clock", "--regions"): "--regions .*--clock",
    ("--every", "--regions"): "--regions .*--every",
    ("--regions", "--total"): "--regions .*--total",
    ("--every", "--total"): "--total .*--every",
}


def tool(*words):
    return subprocess.run(["pmuring", *words], capture_output=True, text=True)


def spell(subcommand, options):
    """The words for some options, with what they cannot do without."""
    words = [word for name in options for word in (name, *OPTIONS[subcommand][name][:1])]
    if "--pin" in options and "--cpu" not in options:
        words += "--cpu", SAMPLING["--cpu"][0]
    if subcommand == "record" and "--output" not in options:
        words += "--output", "out.pmr"
    return words


def parsed(subcommand, words):
    """Runs a command line that ends with another status than 2 as soon as it has been accepted."""
    if subcommand == "doctor":
        return tool(subcommand, *words, "--help")
    return tool(subcommand, *words, "no-such-thing")


def assert_refused(done, reason):
    said = f"{shlex.join(done.args)}: status {done.returncode}: {done.stderr}"
    assert done.returncode == 2 and re.search(reason, done.stderr), said
    assert done.stderr.count("\n") == 1 and not done.stdout, said


def pairs(subcommand):
    return itertools.combinations(sorted(OPTIONS[subcommand]), 2)


def working_pairs(subcommand):
    return [pair for pair in pairs(subcommand) if pair not in REFUSED]


def on_host(test):
    return None if ktap.MACHINE else test


def on_machine(test):
    return test if ktap.MACHINE else None


@on_host
def test_the_table_has_every_option():
    assert set(re.findall(r"^  ([a-z]+) ", tool("--help").stdout, re.MULTILINE)) == set(OPTIONS)
    for subcommand, options in OPTIONS.items():
        text = tool(subcommand, "--help").stdout
        shown = set(re.findall(r"^  (?:-., |    )(--[a-z-]+)", text, re.MULTILINE))
        assert shown == {*options, "--help"}, subcommand


@on_host
def test_a_pair_that_cannot_work_is_refused_in_either_order_and_no_other():
    for subcommand in OPTIONS:
        for pair in pairs(subcommand):
            if pair in REFUSED:
                for order in pair, pair[::-1]:
                    assert_refused(parsed(subcommand, spell(subcommand, order)), REFUSED[pair])
            else:
                done = parsed(subcommand, spell(subcommand, pair))
                assert done.returncode != 2, (done.args, done.stderr)


@on_host
def test_a_second_value_is_refused_and_the_same_one_is_not():
    for subcommand, options in OPTIONS.items():
        for name, values in options.items():
            words = spell(subcommand, [name])
            assert parsed(subcommand, [*words, name, *values[:1]]).returncode != 2, words
            if values and name not in LISTS_OF_VALUES:
                assert_refused(parsed(subcommand, [*words, name, values[1]]), "given twice")


@on_host
def test_an_empty_value_is_refused():
    for subcommand, options in OPTIONS.items():
        for name in filter(options.get, options):
            assert_refused(parsed(subcommand, [name, ""]), "empty")


@on_host
def test_some_values_cannot_work_together():
    for line, reason in {
        "stat --regions --format perfetto": "trace.*--regions",
        "report --regions -o a.json": "trace.*--regions",
        "record --keep-last 1s -o -": "--keep-last writes a file for each window",
        "record --keep-last 1s -o /dev/null": "--keep-last writes a file for each window",
    }.items():
        assert_refused(parsed(line.split()[0], line.split()[1:]), reason)
    assert tool("report", CAPTURE, "-A", "--per", "CPU").returncode == 0


@on_host
def test_a_name_that_promises_another_format_is_refused():
    nobody = "parquet PARQUET xlsx tsv h5 feather npy sqlite html xml yaml pdf csv.gz pmr.zst"
    for subcommand, others in {
        "stat": "pmr png svg",
        "report": "pmr png svg",
        "record": "csv jsonl json txt png",
        "plot": "pmr csv json jpg",
    }.items():
        for extension in f"{nobody} {others}".split():
            done = parsed(subcommand, ["-o", f"a.{extension}"])
            assert_refused(done, rf"a\.{extension}.* {subcommand} does not write")
    assert_refused(parsed("stat", ["-o", "a.parquet", "--format", "csv"]), "a.parquet")
    assert_refused(parsed("plot", ["-o", "a"]), r"\.png, \.svg or \.txt")
    os.mkdir("folder.gz")
    for name in "folder.gz/a", "a.txt", "a.log", "a.1", "tmp.Xa3bQ", "a.node1.example.org":
        assert tool("report", CAPTURE, "-o", name).returncode == 0, name
        assert "time/s" in open(name).readline()


@functools.cache
def result(subcommand, *words):
    """What it prints, and what it writes."""
    arguments = {"list": [], "explain": ["r010e,rc0"]}.get(subcommand, [CAPTURE])
    done = tool(subcommand, *arguments, *words)
    assert done.returncode == 0, (done.args, done.stderr)
    if not os.path.exists("out.txt"):
        return done.stdout, None
    with open("out.txt") as file:
        os.remove("out.txt")
        return done.stdout, file.read()


@on_host
def test_beside_any_other_option_each_still_changes_what_is_read_from_a_capture():
    for subcommand in "report", "plot":
        for pair in working_pairs(subcommand):
            both = result(subcommand, *spell(subcommand, pair))
            for name in pair:
                assert both != result(subcommand, *spell(subcommand, [name])), (subcommand, pair)


@on_host
def test_lists_of_values_add_up():
    for subcommand, name in ("report", "--metrics"), ("plot", "--metrics"), ("plot", "--event"):
        first, second = ((name, value) for value in OPTIONS[subcommand][name])
        both = result(subcommand, *first, *second)
        assert both not in (result(subcommand, *first), result(subcommand, *second)), name


@on_host
def test_the_model_and_the_folder_both_change_the_names():
    model, other = (("--cpu-model", value) for value in NAMES["--cpu-model"])
    folder = "--events-dir", LISTS
    for words in ["list"], ["list", "--metrics"], ["explain"]:
        assert result(*words, *model, *folder) != result(*words, *other, *folder), words
    assert result("list", *model, *folder) != result("list", *model)
    assert tool("explain", "TOPDOWN_RETIRING.ALL", "--events-dir", "absent").returncode == 1


# The command marks a region, has a process outside it work on CPU 1, and outlasts --duration.
OUTSIDE = 3_000_000
OUTSIDER = f"while read -r _; do workload {OUTSIDE}; echo; done <>ask 1<>answer"
COMMAND = """
    taskset -c 1 marking
    while read -r line; do echo $line; done </proc/$$/status >status
    echo >ask; read -r _ <answer
    exec sleep 0.4
"""


class Run:
    """A run of stat, or of record and then report, and the means to see each option's effect."""

    def __init__(self, subcommand, pair, outsider):
        words = spell(subcommand, pair)
        words += "-e", "instructions:u,power/energy-pkg/"
        if "--pid" in pair:
            words[words.index("--pid") + 1] = str(outsider.pid)
        if "--cpu-model" in pair or "--events-dir" in pair:
            words += "-e", "ONLY_LISTED" if "--events-dir" in pair else "BR_INST_EXEC.ANY"
            words = [os.path.abspath("lists") if word == LISTS else word for word in words]
        if subcommand == "stat" and "--format" not in pair:
            words += "--format", "csv"
        if "--force" in pair:
            open("out.pmr", "w").close()
        reads = int(ktap.pmuvm("count", "uncore-reads", 0))
        done = tool(subcommand, *words, "--", "sh", "-c", COMMAND)
        assert done.returncode == 0, (done.args, done.stderr)
        self.reads_of_cpu0 = int(ktap.pmuvm("count", "uncore-reads", 0)) - reads
        self.summary, self.printed = done.stderr, done.stdout
        if subcommand == "record":
            # The command's trigger gives a flight recorder a window before its last.
            captures = sorted(glob.glob("out*.pmr"), key=len)
            done = tool("report", captures[-1], "--format", "csv")
            self.summary += done.stderr
            for capture in captures:
                os.remove(capture)
        to_file = subcommand == "stat" and "--output" in pair
        lines = (open("out.txt").read() if to_file else done.stdout).splitlines()
        self.rows = list(map(json.loads, lines) if "--format" in pair else csv.DictReader(lines))
        assert self.rows, (words, self.summary)
        self.columns = {name.removesuffix("/s") for name in self.rows[0]}
        self.scopes = [row["scope"] for row in self.rows]

    def counted(self, cpus):
        found = re.search(r"([\d,]+)  instructions:u  \((\d+) CPU", self.summary)
        return int(found[1].replace(",", "")) if int(found[2]) == cpus else 0

    def aligned(self):
        """Ticks count from 1970. Regions have none, and the wait alone is left of the option."""
        return "tick" not in self.rows[0] or int(self.rows[0]["tick"]) > 10**9


EFFECTS = {
    "--event": lambda run: "branches" in run.columns,
    "--metrics": lambda run: "one" in run.columns,
    "--interval": lambda run: "sampled every 7ms" in run.summary,
    "--all-cpus": lambda run: run.counted(4) > OUTSIDE,
    "--cpu": lambda run: run.counted(2) > OUTSIDE,
    "--pid": lambda run: OUTSIDE < run.counted(4) < OUTSIDE + 100_000,
    "--pin": lambda run: "Cpus_allowed_list: 1-2\n" in open("status").read(),
    "--duration": lambda run: re.search(r"totals over 250\.\d ms", run.summary),
    "--uncore-cpus": lambda run: run.reads_of_cpu0 == 0,
    "--align": Run.aligned,
    "--cpu-model": lambda run: run.columns & {"BR_INST_EXEC.ANY", "ONLY_LISTED"},
    "--events-dir": lambda run: "ONLY_LISTED" in run.columns,
    "--output": lambda run: run.rows and not run.printed,
    "--format": lambda run: "status" in run.columns,
    "--rate": lambda run: "instructions:u/s" in run.rows[0],
    "--total": lambda run: len(run.scopes) == len(set(run.scopes)),
    "--regions": lambda run: [row["region"] for row in run.rows] == ["main"],
    "--per": lambda run: "socket0" in run.scopes and "system" not in run.scopes,
    "--no-aggr": lambda run: "cpu1" in run.scopes,
    "--clock": lambda run: int(run.rows[0]["time_ns"]) > 10**18,
    "--keep-last": lambda run: re.search(r"wrote out.pmr: [\d.]+ s to ", run.summary),
    "--force": lambda run: run.rows,
}


@on_machine
def test_beside_any_other_option_each_has_its_effect_on_a_run():
    os.mkdir("lists")
    with open("lists/mapfile.csv", "w") as file:
        print("Family-model,Version,Filename,EventType", file=file)
        for model in "1A", "2D":
            print(f"GenuineIntel-6-{model},V1,/core.json,core", file=file)
    with open("lists/core.json", "w") as file:
        json.dump([{"EventName": "ONLY_LISTED", "EventCode": "0x0e", "UMask": "0x01"}], file)
    os.mkfifo("ask")
    os.mkfifo("answer")
    outsider = subprocess.Popen(["taskset", "-c", "1", "sh", "-c", OUTSIDER])
    try:
        for subcommand in "record", "stat":
            for pair in working_pairs(subcommand):
                run = Run(subcommand, pair, outsider)
                for name in pair:
                    assert EFFECTS[name](run), (subcommand, pair, name, run.summary, run.rows[:2])
    finally:
        outsider.kill()


ktap.main()
