# SPDX-License-Identifier: GPL-2.0
"""The table, CSV and JSON Lines as other programs read them, and output that cannot be written.

run: host
"""

import csv
import io
import json
import os
import resource
import subprocess

import ktap

FIXED = "tick,time_ns,socket,scope,dt_ns,read_ns,missed,lost,status"


def capture(kind, cpus, ticks, *events):
    with open("run.pmr", "wb") as file:
        subprocess.run(["made_up", kind, str(cpus), str(ticks), *events], stdout=file, check=True)


def report(*flags, **how):
    how.setdefault("stdout", subprocess.PIPE)
    done = subprocess.run(["pmuring", "report", "run.pmr", *flags], stderr=subprocess.PIPE, **how)
    return done.returncode, (done.stdout or b"").decode(), done.stderr.decode()


def table(text):
    return list(csv.reader(io.StringIO(text, newline=""), strict=True))


def test_csv_is_exactly_as_documented():
    capture("eventful", 1, 6, "a", "cpu/event=0x3c,umask=0/")
    status, out, err = report("--format", "csv", "-M", "tiny=a/(a*250000)")
    assert out.splitlines() == [
        FIXED + ',a,"cpu/event=0x3c,umask=0/",tiny',
        "1,100000,,system,100000,50,0,0,ok,100000,200000,4e-06",
        "2,200000,,system,100000,50,0,0,ok,100000,200000,4e-06",
        "4,400000,,system,200000,50,1,0,late,200000,400000,4e-06",
        "5,500000,,system,100000,50,0,0,ok,100000,200000,4e-06",
        "6,600000,,system,100000,50,0,0,disturbed,,,",
        "7,650000,,system,50000,50,0,0,partial,50000,100000,4e-06",
    ], out
    assert status == 1 and "disturbed: " in err, err
    assert "550,000  a  (1 CPU; incomplete" in err and "5 full, 1 missed, 0 lost" in err, err


def test_json_lines_hold_what_csv_does():
    capture("eventful", 3, 8, "a", "b")
    for flags in (["-A"], ["--rate"], ["--total"], ["--regions"], ["--clock", "realtime"]):
        flags += ["-M", "third=a/b/3"]
        header, *rows = table(report("--format", "csv", *flags)[1])
        lines = report("--format", "jsonl", *flags)[1].splitlines()
        objects = [json.loads(line, parse_float=str, parse_int=str) for line in lines]
        assert rows and objects == [{k: v or None for k, v in zip(header, r)} for r in rows], flags


def test_rates_totals_and_clocks():
    capture("steady", 2, 4, "a")
    assert report("--format", "csv", "--rate")[1].splitlines()[:2] == [
        FIXED + ",a/s",
        "1,100000,,system,100000,50,0,0,ok,2000000000",
    ]
    assert table(report("--format", "csv", "--total")[1])[1:] == [
        "4,450000,,system,450000,50,0,0,ok,900000".split(",")
    ]
    for clock, first in (("monotonic", "5000100000"), ("realtime", "1800000000000100000")):
        assert table(report("--format", "csv", "--clock", clock)[1])[1][1] == first


def test_the_table_lines_up_and_marks_long_rows():
    capture("eventful", 1, 5, "a")
    header, *rows = report("-M", "tiny=4.4e-6*a/a")[1].splitlines()
    assert header.split() == ["time/s", "scope", "length", "a", "tiny"], header
    assert rows[0].split() == ["0.000100", "system", "100.0", "us", "100,000", "4.400e-06"], rows
    assert rows[2].endswith("<- late, 1 missed") and "200.0 us" in rows[2], rows
    assert {len(row.split("  <-")[0]) for row in rows} == {len(header)}, rows


def test_regions_take_the_place_of_rows():
    capture("eventful", 1, 5, "a")
    status, out, err = report("--regions", "--format", "csv")
    assert out.splitlines() == [
        "region,scope,calls,time_ns,counted,moved,shared,unpaired,status,a",
        "a,system,1,2000,1,0,0,0,ok,2000",
    ], out
    assert status == 0 and "markers: 2, whose reads took 50 ns each" in err, err
    assert report("--regions")[1].splitlines()[1].split() == "a system 1 2.000 us 2,000".split()


def test_labels_stay_text():
    labels = ["=1+1", "+a", "-a", "@a", " =a", 'say "a"', "a\nb", "a\\", "é\x1b[2J", "a;=b"]
    capture("eventful", 1, 2, *labels, b"\xff\xc0\xaf", "status")
    shown = labels + ["\ufffd" * 3, "status.12"]
    header, *rows = table(report("--format", "csv")[1])
    assert header[9:] == ["'" + label for label in shown[:5]] + shown[5:], header
    assert {len(row) for row in rows} == {len(header)}
    assert table(report("--format", "csv", "--regions")[1])[1][0] == "'=1+1"
    row = json.loads(report("--format", "jsonl")[1].splitlines()[0])
    assert list(row)[9:] == shown and row["status"] == "ok", row
    _, out, err = report()
    assert "\x1b" not in out + err and len(out.splitlines()) == 4, out


def test_a_closed_pipe_ends_the_run_and_says_so():
    capture("steady", 1, 20000, "a")
    reader, writer = os.pipe()
    os.close(reader)
    status, _, err = report("--format", "csv", stdout=writer)
    assert status == 1 and "has gone" in err and len(err.splitlines()) == 1, (status, err)


def test_a_full_disk_leaves_only_whole_rows():
    capture("steady", 1, 20000, "a")
    status, _, err = report("-o", "/dev/full")
    assert status == 1 and "No space left" in err, (status, err)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300001, 300001))

    for name in ("rows.csv", "rows.jsonl"):
        status, _, err = report("-o", name, preexec_fn=limit)
        text = open(name).read()
        assert status == 1 and "File too large" in err, (status, err)
        assert len(text) > 299000 and text.endswith(("100000\n", "100000}\n")), text[-80:]


def test_a_refusal_leaves_the_file_alone():
    capture("steady", 1, 4, "a")
    with open("old.csv", "w") as file:
        file.write("precious\n" * 1000)
    assert report("-o", "old.csv", "--every", "150us")[0] == 1
    assert report("-o", "new.csv", "--every", "150us")[0] == 1
    assert report("-o", "run.pmr", "--format", "csv")[0] == 1
    assert open("old.csv").read() == "precious\n" * 1000 and not os.path.exists("new.csv")
    assert report("-o", "old.csv")[0] == 0 and "precious" not in open("old.csv").read()


ktap.main()
