# SPDX-License-Identifier: GPL-2.0
"""Reads back what plot drew."""

import os
import re

from capfile import tool

SHADES = {"late": (253, 210, 143), "lost": (246, 161, 168), "void": (204, 204, 204)}
LEFT, RIGHT = 76, 1172  # where the time axis begins and ends, in pixels


def script(path: str, *words: object, status: int = 0) -> str:
    """What gnuplot is given, from a stand-in that hands it back as the picture."""
    os.makedirs("mock", exist_ok=True)
    with open("mock/gnuplot", "w") as file:
        file.write("#!/bin/sh\nexec cat\n")
    os.chmod("mock/gnuplot", 0o755)
    env = {**os.environ, "PATH": f"{os.path.abspath('mock')}:{os.environ['PATH']}"}
    tool("plot", path, "-o", "script.svg", *words, status=status, env=env)
    with open("script.svg") as file:
        return file.read()


def lines(text: str) -> list[list[tuple[float, float]]]:
    """The points of each panel's first line."""
    found = re.findall(r"^plot .*?\n(.*?)^e$", text, re.M | re.S)
    return [[(float(x), float(y)) for x, y in re.findall(r"(\S+) (\S+)", d)] for d in found]


def shades(path: str, mark: str, begin: float, end: float) -> list[tuple[float, float]]:
    """Where an SVG picture whose axis runs from begin to end has a panel shaded."""
    colour = ", *".join(map(str, SHADES[mark]))
    with open(path) as file:
        boxes = re.findall(rf"<polygon fill = 'rgb\({colour}\)' +points = '(.*?)'", file.read())
    spans = []
    for box in boxes:
        xs, ys = zip(*(map(float, corner.split(",")) for corner in box.split()))
        if max(ys) - min(ys) > 100:
            left, right = (
                begin + (f(xs) - LEFT) / (RIGHT - LEFT) * (end - begin) for f in (min, max)
            )
            spans.append((left, right))
    return spans
