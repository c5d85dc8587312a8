# SPDX-License-Identifier: GPL-2.0
# run: host
"""plot and --format perfetto, on captures whose every count is known."""

import json
import os
import shutil
from xml.etree import ElementTree

import capfile as cap
import ktap
import picture
from capfile import tool

LABELS = [
    "`touch ran`",
    "'.system('touch ran').'",
    '";system "touch ran";"',
    "a_b^c@d&e~f{/Symbol g}",
    "back\\'slash\\n\\U+221E @GPVAL_TERM \\",
    "<b>&amp; &#x41;</b> &#x ]]> 100%d µ",
]


def eventful(path, ticks=4000):
    """1e8 a second, but for a peak, a trough, 20 missed ticks, 100 lost ones and a void row."""
    stream, total, missed = [cap.record(cap.BASELINE, 0, 0, 0, [0])], 0, 0
    for tick in range(1, ticks + 1):
        total += {777: 9000, 1555: 100}.get(tick, 1000)
        if 1000 < tick <= 1020:
            missed += 1
        elif not 3000 < tick <= 3100:
            void = tick == 2000
            stream.append(cap.record(cap.SAMPLE, tick * 10_000, tick, tick - missed, [total], void))
    return cap.save(path, cap.blocks(cap.describe(), [stream]))


def labelled(path, names):
    run = {**cap.describe(1, names), "host": names[0], "command": names[1]}
    return cap.save(path, cap.blocks(run, [cap.steady(9, [1000] * len(names))]))


def texts(path):
    return [
        "".join(text.itertext()).strip() for text in ElementTree.parse(path).findall(".//{*}text")
    ]


def test_each_kind_of_picture_has_a_panel_for_each_column():
    path = labelled("two.pmr", ["cycles", "cpu/event=1,umask=2/"])
    titles = ["cycles per second", "cpu/event=1,umask=2/ per second", "twice"]
    for name in "a.png", "a.SVG":
        assert tool("plot", path, "-M", "twice=2*cycles", "-o", name).stderr == ""
    assert open("a.png", "rb").read(4) == b"\x89PNG" and set(titles) <= set(texts("a.SVG"))
    assert set(titles) <= set(tool("plot", path, "-M", "twice=2*cycles").stdout.splitlines())
    chosen = tool("plot", path, "-e", "CPU/event=1,umask=2/").stdout.splitlines()
    assert titles[1] in chosen and titles[0] not in chosen


def test_thinning_keeps_the_peak_and_the_trough():
    line = picture.lines(picture.script(eventful("long.pmr", 300_000), status=1))[0]
    assert len(line) < 10_000
    peak, trough = max(line, key=lambda p: p[1]), min(line, key=lambda p: p[1])
    assert (peak[1], trough[1]) == (9e8, 1e7)
    assert (peak[0], trough[0]) == (0.007765, 0.015545)


def test_late_lost_and_void_stretches_are_shaded_where_they_lie():
    tool("plot", eventful("run.pmr"), "-o", "run.svg", status=1)
    for mark, begin, end in ("late", 10, 10.21), ("lost", 30, 31.01), ("void", 19.99, 20):
        shades = picture.shades("run.svg", mark, 0, 40)
        assert len(shades) == 2, "in the panel of cycles and that of the rows' lengths"
        assert all(abs(a - begin) < 0.1 and abs(b - end) < 0.1 for a, b in shades), shades
    assert {"late: 20 ticks missed", "lost: 100 ticks", "row length"} <= set(texts("run.svg"))
    drawing = tool("plot", "run.pmr", status=1).stdout.split("cycles per second")[1]
    assert "L" in drawing and "X" in drawing and "?" in drawing


def test_a_void_row_leaves_a_gap_in_the_line():
    script = picture.script(eventful("run.pmr"), "--from", "19.9ms", "--to", "20.1ms", status=1)
    assert "19990 1e+08\n\n20000 1e+08" in script


def test_a_sliver_at_the_end_does_not_set_the_scale():
    stream = [*cap.steady(9, [1000])[:-1], cap.record(cap.STOP, 90_100, 9, 9, [99_000])]
    script = picture.script(cap.save("sliver.pmr", cap.blocks(cap.describe(), [stream])))
    assert {value for _, value in picture.lines(script)[0]} == {1e8}


def test_labels_stay_text():
    path = labelled("labels.pmr", LABELS)
    for name in "labels.svg", "labels.png", "`touch ran`'.svg":
        tool("plot", path, "-o", name)
    drawing = tool("plot", path).stdout.splitlines()
    for found in texts("labels.svg"), drawing:
        assert {f"{label} per second" for label in LABELS} <= set(found), found
    assert not os.path.exists("ran")


def test_control_characters_and_stray_bytes_are_not_passed_on():
    parts = cap.load(labelled("odd.pmr", ["a\x1b[2J\nb", "STRAY"]))
    parts[0] = cap.DESCRIPTION, parts[0][1].replace(b"STRAY", b"\xff\xc3"), b""
    tool("plot", cap.save("odd.pmr", parts), "-o", "odd.svg")
    assert {"a?[2J?b per second", "?? per second"} <= set(texts("odd.svg"))
    assert json.loads(tool("report", "odd.pmr", "--format", "perfetto").stdout.encode())


def test_bad_requests_get_one_line_and_leave_the_old_picture():
    path = labelled("two.pmr", ["cycles", "loads"])
    with open("old.png", "w") as file:
        file.write("old")
    bare = {**os.environ, "PATH": os.path.dirname(shutil.which("pmuring"))}
    for words, env, phrase in (
        (["-o", "old.png", "-e", "stores"], None, "cycles, loads"),
        (["-o", "old.png", "--from", "1h"], None, "no rows"),
        (["-o", "old.png"], bare, "install"),
        (["-o", "absent/a.png"], None, "cannot write"),
    ):
        text = tool("plot", path, *words, status=1, env=env).stderr
        assert phrase in text and text.count("\n") == 1, text
    assert open("old.png").read() == "old"


def trace(path, phase, status=0):
    events = json.loads(tool("report", path, "--format", "perfetto", status=status).stdout)
    return [event for event in events["traceEvents"] if event["ph"] == phase]


def test_a_counter_holds_each_rate_from_the_start_of_its_row_on_the_monotonic_clock():
    counters = {e["ts"]: e["args"]["per second"] for e in trace(eventful("run.pmr"), "C", 1)}
    start = cap.T0 / 1000
    assert counters[start] == counters[start + 7770] == counters[start + 40_000] == 1e8
    assert counters[start + 7760] == 9e8 and start + 19_990 not in counters


def test_stretched_rows_and_holes_are_slices():
    found = [(e["name"], e["ts"] - cap.T0 / 1000, e["dur"]) for e in trace("run.pmr", "X", 1)]
    assert found == [("late", 10_000, 210), ("disturbed", 19_990, 10), ("lost", 30_000, 1010)]
    ends = [trace("run.pmr", phase, 1)[0]["ts"] - cap.T0 / 1000 for phase in "be"]
    assert ends == [19_990, 20_000]


def test_regions_are_slices_of_their_threads_under_their_own_names():
    marks = [
        cap.marker(cap.BEGIN, 1000, 42, 0, [100]),
        cap.marker(cap.BEGIN, 2001, 42, 1, [200]),
        cap.marker(cap.LEAVE, 12_503, 42, 1, [1250]),
        cap.marker(cap.LEAVE, 31_000, 42, 0, [3100]),
    ]
    names = [LABELS[2].encode(), LABELS[4].encode()]
    run = cap.describe(1, [LABELS[5]], markers=True)
    path = cap.save("marks.pmr", cap.blocks(run, [cap.steady(5, [1000]), marks], regions=names))
    found = [
        (e["name"], e["tid"], e["ts"], e["dur"], e["args"]["counts"]) for e in trace(path, "X")
    ]
    assert found == [
        (LABELS[4], 42, 5_000_002.001, 10.502, {LABELS[5]: 1050}),
        (LABELS[2], 42, 5_000_001, 30, {LABELS[5]: 3000}),
    ], found


ktap.main()
