#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""selftests/layers passes a small tree that keeps the rules, and names each way to break them.

run: host --no-sanitizers
"""
import os
import subprocess
import tempfile
from pathlib import Path

import ktap

LIB = "userspace/lib"
SEARCH = f"uapi module module/rules {LIB} userspace/include userspace/cli".split()


def function(name, *callees):
    declared = "".join(f"void {callee}(void);\n" for callee in callees)
    return f"{declared}void {name}(void)\n{{\n" + "".join(f"\t{c}();\n" for c in callees) + "}\n"


GOOD = {
    "uapi/abi.h": "struct pmuring_record { int size; };\n",
    "module/main.c": '#include "tick/tick.h"\n' + function("pmr_main", "pmr_tick", "pmr_rule"),
    "module/tick/tick.h": "struct pmr_timer { int cpu; };\n",
    "module/tick/tick.c": '#include "tick.h"\n' + function("pmr_tick", "pmr_rule"),
    "module/rules/rule.h": "enum pmr_unit { PMR_CORE };\n",
    "module/rules/rule.c": '#include "rule.h"\n' + function("pmr_rule"),
    "userspace/include/public.h": '#include "abi.h"\nvoid pmuring_open(void);\n'
    "static inline void pmuring_open_default(void)\n{\n\tpmuring_open();\n}\n",
    f"{LIB}/api/open.c": '#include "public.h"\n' + function("pmuring_open", "pmr_parse"),
    f"{LIB}/events/parse.h": '/* struct pmr_timer { is only a comment. */\n#include "rule.h"\n'
    '#define ADVICE "call pmuring_open() first"\n',
    f"{LIB}/events/parse.c": '#include "parse.h"\n' + function("pmr_parse", "pmr_rule"),
    "userspace/cli/own.h": "#include <stdio.h>\n",
    "userspace/cli/main.c": '#include <public.h>\n#include "own.h"\n'
    + function("tool", "pmuring_open"),
}


def build(top):
    library = []
    for source in sorted(path.relative_to(top) for path in top.rglob("*.c")):
        name = source.with_suffix(".o")
        objects = [top / "build/vm/6.1/pmuring" / name, Path(top, "build/obj", *name.parts[1:])]
        for file in objects:
            file.parent.mkdir(parents=True, exist_ok=True)
        flags = ["-O1", "-fPIC", *(f"-I{folder}" for folder in SEARCH)]
        subprocess.run(["cc", *flags, "-c", "-o", objects[0], source], cwd=top, check=True)
        os.link(*objects)
        library += objects[1:] if source.parts[1] in ("lib", "rules") else []
    (top / "map").write_text("V1 { global: pmuring_*; local: *; };")
    link = ["cc", "-shared", "-Wl,--version-script=map", "-o", "build/libpmuring.so.0", *library]
    subprocess.run(link, cwd=top, check=True)


def faults(additions):
    """Returns what the check says of the good tree, with text added to some files."""
    top = Path(tempfile.mkdtemp(dir=".")).resolve()
    for name in GOOD.keys() | additions.keys():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(GOOD.get(name, "") + additions.get(name, ""))
    build(top)
    command = [os.environ["TOP"] + "/selftests/layers", "--tree", top]
    done = subprocess.run(command, capture_output=True, text=True)
    ktap.note(done.stdout + done.stderr)
    assert done.returncode == bool(done.stdout)
    return [line.strip().replace(f"{LIB}/", "") for line in done.stdout.splitlines()]


def test_a_tree_that_keeps_the_rules_passes():
    assert faults({}) == []


def test_a_circle_of_three_files_is_named_with_its_calls():
    added = {
        "module/tick/a.c": function("pmr_a", "pmr_b"),
        "module/tick/b.c": function("pmr_b", "pmr_c"),
        "module/tick/c.c": function("pmr_c", "pmr_a"),
    }
    assert [line.replace("module/tick/", "") for line in faults(added)] == [
        "a circle among the module's files: a -> b -> c -> a",
        "a.c uses pmr_b of b.c",
        "b.c uses pmr_c of c.c",
        "c.c uses pmr_a of a.c",
    ]


def test_folders_can_make_a_circle_although_their_files_do_not():
    added = {
        "module/log.c": function("pmr_log"),
        "module/tick/tick.c": function("pmr_late", "pmr_log"),
        f"{LIB}/api/error.c": function("pmr_fail"),
        f"{LIB}/events/parse.c": function("pmr_refuse", "pmr_fail"),
    }
    assert [line for line in faults(added) if "circle" in line] == [
        "a circle among the module's folders: module/tick -> module -> module/tick",
        "a circle among the library's folders: api -> events -> api",
    ]


def test_the_rules_belong_to_the_module_and_to_the_library():
    found = faults({"module/rules/rule.c": function("pmr_upwards", "pmr_tick", "pmr_parse")})
    assert "module/rules/rule.c uses pmr_tick of module/tick/tick.c" in found
    assert "module/rules/rule.c uses pmr_parse of events/parse.c" in found


def test_an_inline_function_cannot_hide_a_call_to_it():
    added = {
        f"{LIB}/events/parse.h": "static inline void pmr_skip(void)\n{\n}\n",
        f"{LIB}/events/parse.c": function("pmr_all", "pmr_term"),
        f"{LIB}/events/term.c": '#include "parse.h"\n' + function("pmr_term", "pmr_skip"),
    }
    assert faults(added)[1:] == [
        "events/parse.c uses pmr_term of events/term.c",
        "events/term.c includes events/parse.h",
    ]


def test_an_inline_function_cannot_hide_a_call_from_it():
    added = {
        f"{LIB}/events/parse.h": "void pmr_term(void);\n"
        "static inline void pmr_skip(void)\n{\n\tpmr_term();\n}\n",
        f"{LIB}/events/term.c": function("pmr_term", "pmr_parse"),
    }
    assert "events/parse.h uses pmr_term of events/term.c" in faults(added)


def test_the_tool_includes_no_internal_header_however_it_is_spelt():
    for spelling in '"events/parse.h"', "<events/parse.h>", '"../lib/events/parse.h"':
        assert faults({"userspace/cli/own.h": f"#include {spelling}\n"}) == [
            "userspace/cli/own.h includes events/parse.h, which is not public"
        ]


def test_a_public_header_includes_no_internal_header():
    assert faults({"userspace/include/public.h": '#include "rule.h"\n'}) == [
        "userspace/include/public.h includes module/rules/rule.h, which is not public"
    ]


def test_the_tool_uses_only_exported_symbols():
    assert faults({"userspace/cli/main.c": function("list", "pmr_parse")}) == [
        "userspace/cli/main.c uses pmr_parse, which libpmuring.so does not export"
    ]


def test_the_tool_has_no_circle_either():
    added = {
        "userspace/cli/main.c": function("usage", "list"),
        "userspace/cli/list.c": function("list", "tool"),
    }
    assert faults(added)[0].startswith("a circle among the tool's files: userspace/cli/list -> ")


def test_one_name_means_one_thing():
    other = "struct pmr_timer { long ns; };\nenum pmr_unit { PMR_JOULE };\n"
    other += "static inline int *pmr_tick(int a,\n\t\t\t    int b)\n{\n\treturn 0;\n}\n"
    assert [
        line.split(" is defined more than once: ") for line in faults({f"{LIB}/x.h": other})
    ] == [
        ["pmr_tick()", "module/tick/tick.c, x.h"],
        ["the tag pmr_timer", "module/tick/tick.h, x.h"],
        ["the tag pmr_unit", "module/rules/rule.h, x.h"],
    ]


ktap.main()
