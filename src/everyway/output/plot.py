"""Plots the number of solutions found against time, with one line for each back end."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from everyway.pictures.colours import PALETTE
from everyway.pictures.sheet import MARGIN, Sheet
from everyway.pictures.stamps import element
from everyway.search.result import Result

_LEFT = MARGIN + 50  # leaves room for the labels of the vertical axis
_WIDTH = 470.0
_HEIGHT = 260.0
_LEGEND_LEFT = _LEFT + _WIDTH + 14
_MIN_SECONDS = 1e-4  # earlier times are drawn here, because a logarithmic axis has no zero
_MAX_TICKS = 6  # on the vertical axis; more would crowd it
_MAX_POINTS = 300  # on one line; more could not be told apart
_TOO_PALE = (3, 8, 13)  # the indices of the palette's colours that are too pale for a thin line
_COLOURS = [colour for number, colour in enumerate(PALETTE) if number not in _TOO_PALE]


class Curve(NamedTuple):
    """The progress of one run, which is one line of a chart."""

    name: str
    result: Result
    timeline: list[tuple[float, int]]  # pairs of seconds and the distinct solutions found by then


def plot(charts: Sequence[Sequence[Curve]]) -> Sheet:
    """Returns a sheet of charts. Each shows the runs on one puzzle."""
    sheet = Sheet("Distinct solutions found against time")
    for runs in charts:
        _chart(sheet, runs)
        sheet.may_break()
    return sheet


def round_step(length: int, most_steps: int) -> int:
    """Returns the least of 1, 2, 5, 10, 20 and so on that covers the length in so many steps."""
    round_numbers = (step * 10**power for power in itertools.count() for step in (1, 2, 5))
    return int(next(number for number in round_numbers if length <= most_steps * number))


def _chart(sheet: Sheet, runs: Sequence[Curve]) -> None:
    """Adds the axes, a line for each run, and the legend."""
    sheet.write(runs[0].result.puzzle.heading, 13)
    bottom = sheet.top + 6 + _HEIGHT
    # Back ends differ by orders of magnitude, so time is logarithmic.
    starts = [seconds for run in runs for seconds, _ in run.timeline[:1]]
    moments = [max(t, _MIN_SECONDS) for t in (*starts, *(run.result.seconds for run in runs))]
    first_power = math.floor(math.log10(min(moments)))
    last_power = math.floor(math.log10(max(moments))) + 1
    most = max(1, *(len(run.timeline) for run in runs))
    tick = round_step(most, _MAX_TICKS)
    ceiling = math.ceil(most / tick) * tick

    def point(seconds: float, count: float) -> tuple[float, float]:
        power = math.log10(max(seconds, _MIN_SECONDS))
        along = (max(power, first_power) - first_power) / (last_power - first_power)
        return _LEFT + _WIDTH * along, bottom - _HEIGHT * count / ceiling

    for power in range(first_power, last_power + 1):
        x, _ = point(10.0**power, 0)
        element(sheet.root, "path", d=f"M{x:.1f},{bottom}v{-_HEIGHT}", stroke="#dddde2")
        sheet.label(f"{10.0**power:g} s", x, bottom + 15, text_anchor="middle")
    for count in range(0, ceiling + 1, tick):
        _, y = point(1, count)
        element(sheet.root, "path", d=f"M{_LEFT},{y:.1f}h{_WIDTH}", stroke="#dddde2")
        sheet.label(f"{count:,}", _LEFT - 6, y + 3, text_anchor="end")
    for number, run in enumerate(runs):
        thinned = run.timeline[:: len(run.timeline) // _MAX_POINTS + 1] + run.timeline[-1:]
        # Each solution adds a vertical step from n - 1 to n.
        steps = [point(0, 0), *(point(t, n + up) for t, n in thinned for up in (-1, 0))]
        end = point(run.result.seconds, len(run.timeline))
        steps.append(end)
        colour = _COLOURS[number % len(_COLOURS)]
        y = sheet.top + 14 + 18 * number
        line = " ".join(f"{across:.1f},{down:.1f}" for across, down in steps)
        element(sheet.root, "polyline", points=line, fill="none", stroke=colour, stroke_width=2)
        fill, remark = (colour, "") if run.result.complete else ("#fff", " (unfinished)")
        element(sheet.root, "circle", cx=end[0], cy=end[1], r=3.5, stroke=colour, fill=fill)
        element(sheet.root, "path", d=f"M{_LEGEND_LEFT},{y}h16", stroke=colour, stroke_width=3)
        sheet.label(run.name + remark, _LEGEND_LEFT + 22, y + 3.5)
    sheet.top = bottom + 30
