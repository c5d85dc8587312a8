# SPDX-License-Identifier: GPL-2.0
# run: host
"""report, on captures whose every count is known."""

import json
import os
import pty
import shutil
import struct
import subprocess
import time

import capfile as cap
import ktap
from capfile import report, tool

KEPT = os.path.join(os.environ["HERE"], "version1")


def plain(path="plain.pmr", cpus=2, ticks=1000, batch=200):
    streams = [cap.steady(ticks, [1000 * (cpu + 1), 500]) for cpu in range(cpus)]
    return cap.save(path, cap.blocks(cap.describe(cpus, ["cycles", "loads"]), streams, batch))


def refused(path, *phrases):
    done = tool("report", path, status=1)
    assert done.stdout == "" and done.stderr.count("\n") == 1, done
    assert all(phrase in done.stderr for phrase in phrases), done.stderr


def test_the_kept_version_1_capture_gives_the_kept_rows():
    for name, flags in ("rows", ["--per", "box"]), ("regions", ["--regions"]):
        with open(f"{KEPT}/{name}.csv") as file:
            assert report(f"{KEPT}/run.pmr", *flags) == cap.table(file.read())


def test_the_kept_rows_add_up_to_the_totals_in_the_kept_records():
    parts, last = cap.load(f"{KEPT}/run.pmr"), {}
    streams = json.loads(parts[0][1])["streams"]
    for body, data in (part[1:] for part in parts if part[0] == cap.RECORDS):
        ends = [0] + [end for end, _ in struct.iter_unpack("<II", body)]
        for stream, begin, end in zip(streams, ends, ends[1:]):
            if stream["kind"] == 0 and end > begin:
                at = end - stream["record_bytes"] + 32
                last[f"cpu{stream['cpu']}"] = struct.unpack_from("<Q", data, at)[0]
    with open(f"{KEPT}/rows.csv") as file:
        rows = cap.table(file.read())
    for scope in "cpu0", "cpu1":
        assert sum(row["instructions:u"] for row in rows if row["scope"] == scope) == last[scope]


def test_the_kept_capture_describes_itself():
    run = json.loads(cap.load(f"{KEPT}/run.pmr")[0][1])
    assert (run["family"], run["model"], len(run["cpus"])) == (6, 0x2D, 2) and run["host"]
    assert run["interval_ns"] == 400_000_000 and run["t0_realtime_ns"] > run["t0_ns"] > 0
    assert "0x4100c0" in {hex(int(event["config"], 16) | 1 << 22) for event in run["events"]}
    assert all(column["source"] for column in run["columns"])


def test_rows_are_the_differences_of_the_records():
    rows = report(plain())
    assert [row["tick"] for row in rows] == list(range(1, 1002))
    assert {(row["cycles"], row["loads"], row["dt_ns"]) for row in rows[:-1]} == {
        (3000, 1000, 10000)
    }
    assert (rows[-1]["cycles"], rows[-1]["status"]) == (1500, "partial")


def test_every_keeps_totals_exact():
    for path, event in (plain(), "cycles"), (f"{KEPT}/run.pmr", "instructions:u"):
        rows = report(path, "-A")
        interval = json.loads(cap.load(path)[0][1])["interval_ns"]
        for ticks in 1, 2, 7, 333, 5000:
            merged = report(path, "-A", "--every", f"{ticks * interval}ns")
            assert ticks == 1 or len(merged) < len(rows)
            for key in event, "dt_ns":
                assert sum(r[key] or 0 for r in merged) == sum(r[key] or 0 for r in rows), ticks


def test_from_and_to_split_a_run_with_no_row_lost_or_repeated():
    path = plain()
    middle = report(path, "--from", "1ms", "--to", "2.5ms")
    assert [row["tick"] for row in middle] == list(range(101, 251))
    assert report(path, "--to", "1ms") + middle + report(path, "--from", "2.5ms") == report(path)


def test_a_window_begins_where_its_description_says():
    stream = cap.steady(9, [1000])[2:]
    run = {**cap.describe(), "flags": "0x1", "from_ns": 60_000}
    rows = report(cap.save("window.pmr", cap.blocks(run, [stream])))
    assert [row["tick"] for row in rows] == [7, 8, 9, 10]


def test_a_new_formula_reads_the_recorded_events():
    rows = report(plain(), "-A", "-M", "share=loads/cycles")
    assert {(r["scope"], float(r["share"])) for r in rows} == {("cpu0", 0.5), ("cpu1", 0.25)}
    assert "stores" in tool("report", plain(), "-M", "x=stores", status=1).stderr


def test_rows_do_not_depend_on_where_the_streams_lie_in_the_file():
    first, second = cap.steady(1000, [1000, 500]), cap.steady(1000, [2000, 500])
    run = cap.describe(2, ["cycles", "loads"])
    apart = cap.save("apart.pmr", cap.blocks(run, [[b""] * 2000 + first, second], 13))
    assert report(apart) == report(plain()) == report(plain(batch=1))


def test_a_capture_can_come_through_a_pipe():
    with subprocess.Popen(["cat", plain()], stdout=subprocess.PIPE) as cat:
        piped = tool("report", "-", "--format", "csv", stdin=cat.stdout)
    assert cap.table(piped.stdout) == report("plain.pmr")


def test_what_a_later_writer_may_add_is_passed_over():
    parts = cap.load(plain())
    run = {**json.loads(parts[0][1]), "later": [{"key": 1}]}
    later = [(cap.DESCRIPTION, json.dumps(run).encode(), b""), parts[1], (9, b"a", b"bc")]
    assert report(cap.save("later.pmr", later + parts[2:])) == report("plain.pmr")


def test_a_cut_capture_gives_its_whole_blocks_and_says_so():
    pieces, rows = list(cap.pack(cap.load(plain()))), report("plain.pmr")
    for tail in b"", pieces[4][:-1], pieces[4][:100] + bytes(100_000):
        with open("cut.pmr", "wb") as file:
            file.write(b"".join(pieces[:4]) + tail)
        done = tool("report", "cut.pmr", "--format", "csv")
        assert cap.table(done.stdout) == rows[:399] and "cut short" in done.stderr


def test_a_cut_capture_goes_on_after_a_cpu_has_gone_offline():
    gone = [*cap.steady(50, [7])[:-1], cap.record(cap.PAUSE, 505_000, 50, 50, [353])]
    back = [cap.record(cap.BASELINE, 515_000, 51, 50, [353])]
    # In the second, the CPU's return is in the first block that is missing.
    for stream, kept, last in (gone, 4, 155), (gone + back, 2, 50):
        parts = list(cap.blocks(cap.describe(2), [cap.steady(1000, [1000]), stream], 52))
        rows = report(cap.save("cut.pmr", parts[:kept]))
        assert rows[-1]["tick"] == last, rows[-1]
        assert all((r["cycles"], r["status"]) == (1000, "paused") for r in rows[51:])


def test_a_new_output_is_private_and_an_inherited_one_is_not_emptied():
    for words in ("report", "-o", "new.csv"), ("plot", "-o", "new.svg"):
        tool(*words, plain(), umask=0)
        assert os.stat(words[-1]).st_mode & 0o777 == 0o600
    os.chmod("new.csv", 0o664)
    tool("report", "plain.pmr", "--total", "-o", "new.csv")
    assert os.stat("new.csv").st_mode & 0o777 == 0o664
    with open("new.csv", "a+") as file:
        for name in "/dev/stdout", f"/dev/fd/{file.fileno()}":
            words = "report", "plain.pmr", "--total", "--format", "csv", "-o", name
            tool(*words, stdout=file, pass_fds=[file.fileno()])
        file.seek(0)
        lines = file.readlines()
    assert lines == lines[:2] * 3


def test_a_lost_repeated_or_moved_block_is_damage():
    pieces, rows = list(cap.pack(cap.load(plain()))), report("plain.pmr")
    for order in [4, 5, 6, 7, 8], [2, 3, 4, 5, 6, 7, 8], [4, 3, 5, 6, 7, 8]:
        with open("bad.pmr", "wb") as file:
            file.writelines(pieces[i] for i in [0, 1, 2, *order])
        done = tool("report", "bad.pmr", "--format", "csv", status=1)
        assert f"damaged in the block at byte {len(b''.join(pieces[:3]))}" in done.stderr
        assert cap.table(done.stdout) == rows[:199]


def test_two_captures_in_one_file_are_not_taken_for_one():
    with open("two.pmr", "wb") as file:
        file.writelines(list(cap.pack(cap.load(plain()))) * 2)
    assert "after the capture's end" in tool("report", "two.pmr", status=1).stderr


def test_what_is_no_capture_gets_one_line():
    open("empty", "w").close()
    refused("empty", "is empty")
    refused("absent", "No such file")
    refused(".", "Is a directory")
    refused(f"{KEPT}/rows.csv", "not a capture")
    refused(cap.save("new.pmr", cap.load(plain()), version=2), "version 2", "upgrade")


def test_a_description_past_the_limits_or_at_odds_with_itself_gets_one_line():
    stream = cap.describe()["streams"][0]
    for change, phrase in (
        ({"interval_ns": 0}, "interval_ns"),
        ({"interval_ns": "soon"}, "interval_ns"),
        ({"event_columns": [{"column": 1}]}, "event 0"),
        ({"streams": [{"record_bytes": 40}]}, "stream 0"),
        ({"streams": [{**stream, "slots": [{**stream["slots"][0], "kind": 4}]}]}, "stream 0"),
        ({"cpus": [{}] * 8193}, "8192"),
        ({"streams": [{}] * 32769}, "32768"),
        ({"padding": " " * (16 << 20)}, "at its start"),
        ({"deep": json.loads("[" * 20 + "]" * 20)}, "JSON"),
    ):
        parts = cap.blocks({**cap.describe(), **change}, [cap.steady(3, [1])])
        refused(cap.save("odd.pmr", parts), "damaged", phrase)


def test_a_record_that_cannot_follow_the_one_before_is_damage():
    for wrong in (
        cap.record(cap.BEGIN, 30_000, 3, 3, [3]),
        cap.record(cap.SAMPLE, 10_000, 3, 3, [3]),
        cap.record(cap.SAMPLE, 30_000, 1, 3, [3]),
        cap.record(cap.SAMPLE, 30_000, 3, 2, [3]),
        cap.record(cap.SAMPLE, 30_000, 3, 4, [3]),
        cap.record(cap.SAMPLE, 30_000, 1 << 60, 3, [3]),
    ):
        parts = cap.blocks(cap.describe(), [[*cap.steady(2, [1])[:3], wrong]], batch=3)
        done = tool("report", cap.save("odd.pmr", parts), "--format", "csv", status=1)
        assert "damaged in the block" in done.stderr and len(cap.table(done.stdout)) == 2


def test_a_chunk_past_its_limit_is_damage():
    for batch, status in ((64 << 10) // 40, 0), ((64 << 10) // 40 + 1, 1):
        parts = cap.blocks(cap.describe(), [cap.steady(2000, [1])], batch)
        assert len(report(cap.save("big.pmr", parts), status=status)) == (0 if status else 2001)


def test_ticks_that_run_backwards_are_damage():
    stream = cap.steady(9, [1])
    path = cap.save("back.pmr", cap.blocks(cap.describe(), [stream[:6] + stream[3:]], 3))
    assert [row["tick"] for row in report(path, status=1)] == [1, 2, 3, 4, 5]


def test_no_output_goes_over_a_capture():
    shutil.copy(plain(), "other.png")
    for words in ("report", "plain.pmr"), ("report", "other.png"), ("plot", "other.png"):
        assert "is a capture" in tool(words[0], "plain.pmr", "-o", words[1], status=1).stderr
        cap.load(words[1])


def test_a_spreadsheet_takes_labels_as_text():
    names = ["=1+1", "+1", "-1", "@SUM(A1)", 'a,"b"']
    parts = cap.blocks(cap.describe(1, names), [cap.steady(3, [1] * 5)])
    header = list(report(cap.save("labels.pmr", parts))[0])[-5:]
    assert all(name in cell and cell[0] not in "=+-@" for name, cell in zip(names, header)), header


def long_capture(path, cpus, ticks):
    """Written block by block, since ten times a few hundred thousand samples is a lot to hold."""

    def parts():
        yield from list(cap.blocks(cap.describe(cpus), [[]]))[:1]
        for at in range(0, ticks, 250):
            kinds = ((k, cap.SAMPLE if k else cap.BASELINE) for k in range(at, at + 250))
            chunk = b"".join(cap.record(kind, k * 10_000, k, k, [k * 7]) for k, kind in kinds)
            yield cap.records_block([chunk] * cpus)
        yield cap.END, b"{}", b""

    return cap.save(path, parts())


def test_memory_is_the_same_for_ten_times_the_samples_of_300_streams():
    if os.environ["SANITIZE"]:
        raise ktap.Skip("the sanitizers' own memory would be measured")
    for ticks in 1000, 10_000:
        # A limit, because a child's peak as wait4() gives it is never below its parent's.
        path = long_capture("long.pmr", 300, ticks)
        words = ["prlimit", f"--data={14 << 20}", "pmuring", "report", path, "--format", "csv"]
        rows = cap.table(subprocess.check_output(words, text=True, stderr=subprocess.DEVNULL))
        assert sum(row["cycles"] for row in rows) == 300 * 7 * (ticks - 1)


def test_a_long_read_shows_progress_on_a_terminal_only():
    def age():
        """A read is long by the CPU time of its process, which exec() keeps."""
        while time.process_time() < 0.25:
            pass

    words = ["report", long_capture("long.pmr", 300, 1000), "-o", "/dev/null"]
    ours, theirs = pty.openpty()
    tool(*words, stderr=theirs, preexec_fn=age)
    assert b"%\r" in os.read(ours, 4096)
    assert "reading" not in tool(*words, preexec_fn=age).stderr


def test_the_documented_join_of_two_hosts():
    with open(os.path.join(os.environ["TOP"], "docs/captures.md")) as file:
        example = file.read().split("```python\n")[1].split("```")[0]
    for host, ticks_later, rate in ("a", 0, 1000), ("b", 3, 3000):
        run = cap.describe(1, ["cycles", "instructions"], 10_000_000)
        run["t0_realtime_ns"] += ticks_later * 10_000_000
        cap.save(f"{host}.pmr", cap.blocks(run, [cap.steady(10, [rate, 2 * rate], 10_000_000)]))
        tool("report", f"{host}.pmr", "--clock", "realtime", "-o", f"run-{host}.csv")
    names = {"print": str}
    exec(example, names)
    both = names["by_host"].dropna()
    assert len(both) == 7 and (both["a"] == 2000).all() and (both["b"] == 6000).all(), both


ktap.main()
