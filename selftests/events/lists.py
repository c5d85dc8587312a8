# SPDX-License-Identifier: GPL-2.0
# run: host
"""The oddities of the vendors' lists, in small lists of our own; and lists of events in files.

It asks through pmuring and event_dump.
"""
import os
import re
import shutil
import subprocess
from pathlib import Path

import ktap
from common import SMALL, no_lists, pmuring, refusal, resolved

INTEL, PERF = SMALL / "intel", SMALL / "perf"
SKX, ZEN4 = "55-4", "AuthenticAMD-25-11"


def words(model, folder, event):
    parts = resolved(model, folder, [event])[event]
    assert not isinstance(parts, str), parts
    return " ".join(sorted(f"{p.unit}:{p.config & ~0x30000:x}:{p.config1:x}" for p in parts))


def test_each_oddity_encodes():
    for model, folder, event, want in [
        ("1A", INTEL, "fixed.from_one", "cpu:300:0"),
        ("1A", INTEL, "FIXED.OWN_CODE", "cpu:c0:0"),
        ("1A", INTEL, "FIXED.BY_UMASK", "cpu:3c:0"),
        (SKX, INTEL, "FIXED.WRONG_NUMBER", "cpu:20003c:0"),
        (SKX, INTEL, "WHICH.LIST", "cpu:122:0"),
        ("55-B", INTEL, "WHICH.LIST", "cpu:121:0"),
        (SKX, INTEL, "NUMBERS.AS_FOUND", "cpu:148014a3:0"),
        (SKX, INTEL, "TWO.CODES", "cpu:1b7:10001"),
        (SKX, INTEL, "ONE.REGISTER", "cpu:1b7:10002"),
        (SKX, INTEL, "offcore_response:request=READ:response=ANY", "cpu:1b7:10004"),
        (SKX, INTEL, "OFFCORE_RESPONSE:request=READ:response=ANY:c1", "cpu:10001b7:10004"),
        (SKX, INTEL, "MEM_LOAD_RETIRED.L3_MISS", "cpu:824:0"),
        (SKX, INTEL, "MEM_LOAD_RETIRED.L2_MISS", "cpu:10d1:0"),
        (SKX, INTEL, "PEBS.MAY", "cpu:1d1:0"),
        ("97", INTEL, "UOPS_ISSUED.ANY", "cpu_atom:e:0 cpu_core:1ae:0"),
        ("97", INTEL, "OCR.DEMAND_RFO.ANY_RESPONSE", "cpu_atom:1b7:10002 cpu_core:12a:10002"),
        ("C5", INTEL, "UOPS_ISSUED.ANY", "cpu_atom:e:0 cpu_core:1ae:0"),
        ("C5", INTEL, "WHICH.LIST", "cpu_lowpower:121:0"),
        ("BD", INTEL, "ITLB_MISSES.STLB_HIT", "cpu_core:10000002011:0"),
        ("BD", INTEL, "UMASK.RENAMED", "cpu_core:20000002011:0"),
        ("BD", INTEL, "TOPDOWN_RETIRING.ALL", "cpu_atom:2c2:0"),
        ("GenuineIntel-18-1", INTEL, "UOPS_ISSUED.ANY", "cpu_core:1ae:0"),
        (ZEN4, PERF, "op_cache_hit_miss.op_cache_miss", "cpu:20000048f:0"),
        (ZEN4, PERF, "EX_RET_BRN", "cpu:c2:0"),
        ("9A", PERF, "uops_issued.any", "cpu_atom:e:0 cpu_core:1ae:0"),
        ("9A", PERF, "NO.EVENT_CODE", "cpu_core:13c:0"),
    ]:
        assert words(model, folder, event) == want, (event, words(model, folder, event))


def test_counters_and_flags_are_kept():
    got = resolved(SKX, INTEL, ["COUNTERS.NARROW", "COUNTERS.ALL", "TAKEN.ALONE"])
    assert [parts[0][3:] for parts in got.values()] == [(0x2A, 0), (0xFF, 0), (0xFF, 1)], got
    out = pmuring("explain", SKX, INTEL, "which.list").stdout
    assert re.search(r"errata +TST001\n +deprecated +yes\n +source .*odd.json", out), out


def test_each_impossible_event_says_why():
    for model, folder, event, want in [
        (SKX, INTEL, "PEBS.MUST", "PEBS"),
        (SKX, INTEL, "PEBS.LATENCY", "PEBS"),
        (SKX, INTEL, "MSR.FOREIGN", "MSR 0xc0000082, which pmuring does not write"),
        (SKX, INTEL, "MSR.MISMATCHED", "MSR 0x3f7"),
        (SKX, INTEL, "FIELD.TOO_WIDE", "too wide"),
        (SKX, INTEL, "FIELD.NO_NUMBER", "odd.json is 'tbd'"),
        ("BD", INTEL, "FOUR.REGISTERS", "MSR 0x3e0"),
        ("97", INTEL, "ITLB_MISSES.STLB_HIT", "umask2"),
        ("97", INTEL, "cpu_atom/ARITH.DIV_ACTIVE/", "only cpu_core has"),
        ("AuthenticAMD-25-21", PERF, "ex_ret_brn", "no such event"),
        (ZEN4, PERF, "not_an_event", "no such event"),
        ("8F", INTEL, "WHICH.LIST", "has no list for GenuineIntel-6-8F"),
        (SKX, "nowhere", "cycles", "cannot read the event lists in nowhere"),
        (SKX, SMALL, "cycles", "has no mapfile.csv"),
    ]:
        assert want in refusal(model, folder, event), (event, refusal(model, folder, event))


def test_list_searches_names_and_descriptions():
    def names(*pattern):
        lines = pmuring("list", SKX, INTEL, *pattern).stdout.splitlines()
        return [line.split()[0] for line in lines]

    assert names("STEPPINGS") == ["WHICH.LIST"]
    assert names("overrules") == ["MEM_LOAD_RETIRED.L3_MISS"]
    assert names("pebs.*") == ["PEBS.MAY", "PEBS.MUST", "PEBS.LATENCY"]
    assert {"tsc", "aperf", "mperf", "smi"} <= set(names("msr"))
    assert "PEBS.MUST" not in names()
    assert "nothing matches" in pmuring("list", SKX, INTEL, "zzz").stderr
    assert pmuring("explain", SKX, INTEL, *names()).returncode == 0


def broken(text):
    """A copy of the small lists, in which Skylake-SP's file holds this instead."""
    shutil.rmtree("copy", ignore_errors=True)
    shutil.copytree(INTEL, "copy", copy_function=shutil.copyfile)
    Path("copy/odd.json").write_bytes(text)
    return "copy"


def test_built_in_events_open_no_list():
    folder = broken(b"")
    Path("copy/mapfile.csv").write_bytes(b"\0")
    events = ["cycles:k", "r20d1", "cpu/event=1,name=x/", "tsc", "LLC-loads", "0x43003c"]
    assert all(isinstance(got, list) for got in resolved(SKX, folder, events).values())
    assert "mapfile.csv is binary" in refusal(SKX, folder, "WHICH.LIST")


def test_a_list_is_read_as_it_is_saved():
    text = (INTEL / "odd.json").read_bytes()
    folder = broken(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    mapfile = Path("copy/mapfile.csv")
    mapfile.write_bytes(b"\xef\xbb\xbf" + mapfile.read_bytes().replace(b"\n", b"\r\n\r\n"))
    with mapfile.open("a") as rows:
        rows.write("G" * 200 + ",V1,/old.json,core\n")
    assert words(SKX, folder, "WHICH.LIST") == "cpu:122:0"


def test_a_damaged_list_is_named():
    text = (INTEL / "odd.json").read_bytes()
    for damage, want in [
        (text[:400], "odd.json, line 4,"),
        (text.decode().encode("utf-16"), "UTF-16"),
        (b'{"WHICH.LIST": 1}', "no array of events"),
        (b"[" * 100000, "nesting too deep"),
        (b" " * (33 << 20), "limit of 32 MiB"),
    ]:
        assert want in refusal(SKX, broken(damage), "WHICH.LIST")


def test_a_mapfile_in_another_layout_is_named():
    folder = broken((INTEL / "odd.json").read_bytes())
    Path("copy/mapfile.csv").write_text((INTEL / "mapfile.csv").read_text().replace(",", ";"))
    assert "mapfile.csv lacks the columns" in refusal(SKX, folder, "WHICH.LIST")


def test_a_mapfile_past_its_limits_is_named():
    folder = broken((INTEL / "odd.json").read_bytes())
    head = (INTEL / "mapfile.csv").read_text().splitlines(keepends=True)[0]
    files = "".join(f"GenuineIntel-6-55,V1,/{i}.json,core,,,\n" for i in range(65))
    for rows, want in (files, "limit of 64 files"), ("\n" * (1 << 20), "limit of 1 MiB"):
        Path("copy/mapfile.csv").write_text(head + rows)
        assert want in refusal(SKX, folder, "WHICH.LIST")


def test_a_standard_place_is_searched_or_else_a_command_is_given():
    def explain(model, event):
        env = {**os.environ, "XDG_DATA_HOME": os.path.abspath("data"), "PMURING_EVENTS_DIR": ""}
        command = ["pmuring", "explain", "--cpu-model", model, event]
        return subprocess.run(command, env=env, text=True, capture_output=True)

    shutil.copytree(INTEL, "data/pmuring/perfmon")
    shutil.copytree(PERF, "data/pmuring/linux/tools/perf/pmu-events/arch/x86")
    assert "0x430122" in explain("GenuineIntel-6-55", "WHICH.LIST").stdout
    assert "0x20043048f" in explain(ZEN4, "op_cache_hit_miss.op_cache_miss").stdout
    assert (
        "git clone --depth 1 https://github.com/intel/perfmon"
        in explain("GenuineIntel-6-F0", "a.b").stderr
    )


def events_in(*args):
    done = pmuring("explain", SKX, no_lists(), *args)
    assert done.returncode == 0, done.stderr
    return re.findall(r"^(\S.*) on Genuine", done.stdout, re.M)


def test_commas_split_only_outside_slashes():
    want = ["cycles", "cpu/event=1,umask=2/u", "cpu/event=3,name='a,b/c'/", "r4"]
    assert events_in(",".join(want)) == want
    want = ["core/config=0x4300c5,name=A", "core/config=0x4300c4,name=B"]
    assert events_in(",".join(want)) == want
    assert events_in("{cycles,cpu/event=1,umask=2/}:u,r4") == [
        "cycles:u",
        "cpu/event=1,umask=2/:u",
        "r4",
    ]


def test_a_file_of_events_is_read_as_it_is_saved():
    want = ["cycles", "r20d1:u", "cpu/event=1,name='#1'/", "tsc"]
    text = f'# events\n{want[0]}, {want[1]},\n\n\t{want[2]}  # raw\n;\n"{want[3]}"'
    for saved in text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), "\ufeff" + text:
        Path("my events.txt").write_bytes(saved.encode())
        assert events_in("@my events.txt,r4") == want + ["r4"], repr(saved)


def test_a_bad_file_of_events_is_named():
    for text, want in [
        (b"# nothing\n", "names no event"),
        (b"\r\n\r\n@events", "events, line 3: one file of events cannot name another"),
        ("cycles".encode("utf-16"), "UTF-16"),
        (b"#" * (1 << 20 | 1), "limit of 1 MiB"),
    ]:
        Path("events").write_bytes(text)
        assert want in refusal(SKX, no_lists(), "@events")
    assert "cannot open absent" in refusal(SKX, no_lists(), "@absent")


ktap.main()
