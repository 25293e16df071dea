"""Draws time a pod against cluster size, on logarithmic axes."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable

from lab.api import Object

COLOURS = ["#0072b2", "#009e73", "#d55e00", "#cc79a7"]
WIDTH, HEIGHT = 680, 360
LEFT, RIGHT, TOP, BOTTOM = 60, 560, 45, 305


def _scale(ticks: list[float], start: int, end: int) -> Callable[[float], int]:
    span = math.log(ticks[-1] / ticks[0]) or 1
    return lambda value: round(start + (end - start) * math.log(value / ticks[0]) / span)


def _round_ticks(least: float, most: float) -> list[float]:
    steps = [digit * 10.0**power for power in range(-2, 6) for digit in (1, 2, 5)]
    first, last = max(step for step in steps if step <= least), min(step for step in steps if step >= most)
    return [step for step in steps if first <= step <= last]


def _text(x: int, y: int, text: str, anchor: str, colour: str = "#333") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{text}</text>'


def draw(rows: list[Object]) -> str:
    sizes = sorted({float(row["nodes"]) for row in rows})
    times = [row["microseconds_per_pod"] for row in rows]
    ticks = _round_ticks(min(times), max(times))
    x_of, y_of = _scale(sizes, LEFT, RIGHT), _scale(ticks, BOTTOM, TOP)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" '
        f'font-size="13"><rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        _text(LEFT, 24, "Solve time a pod, in microseconds", "start"),
        _text((LEFT + RIGHT) // 2, HEIGHT - 12, "Nodes, with ten running and ten pending pods each", "middle"),
        *(_text(x_of(size), BOTTOM + 20, f"{size:,.0f}", "middle") for size in sizes),
        *(_text(LEFT - 8, y_of(tick) + 4, f"{tick:g}", "end") for tick in ticks),
        *(f'<path d="M{LEFT} {y_of(tick)}H{RIGHT}" stroke="#ddd"/>' for tick in ticks),
    ]
    for name, colour in zip(dict.fromkeys(row["workload"] for row in rows), itertools.cycle(COLOURS)):
        points = sorted(
            (x_of(row["nodes"]), y_of(row["microseconds_per_pod"])) for row in rows if row["workload"] == name
        )
        line = " ".join(f"{x},{y}" for x, y in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.extend(f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in points)
        parts.append(_text(RIGHT + 10, points[-1][1] + 4, name, "start", colour))
    return "\n".join([*parts, "</svg>\n"])
