"""Solutions found against time, one line for each back end."""

import itertools
import math
from collections.abc import Sequence

from everyway.pictures.colours import PALETTE
from everyway.pictures.sheet import MARGIN, Sheet
from everyway.pictures.stamps import element
from everyway.questions.comparing import Comparison

_LEFT, _WIDTH, _HEIGHT = MARGIN + 50, 470.0, 260.0
_LEGEND = _LEFT + _WIDTH + 14
_SOONEST = 1e-4  # seconds; a logarithmic axis has no zero
_TICKS, _POINTS = 6, 300  # at most, on the axis and on a line; more could not be told apart
_COLOURS = [colour for number, colour in enumerate(PALETTE) if number not in (3, 8, 13)]  # too pale


def plot(comparisons: Sequence[Comparison]) -> str:
    """One chart for each comparison, as SVG."""
    sheet = Sheet("Distinct solutions found against time")
    for comparison in comparisons:
        _chart(sheet, comparison)
    return sheet.svg()


def _chart(sheet: Sheet, comparison: Comparison) -> None:
    """Adds the axes, a line for each run, and the legend."""
    runs = comparison.runs
    sheet.write(runs[0].result.puzzle.heading, 13)
    bottom = sheet.top + 6 + _HEIGHT
    # Back ends differ by orders of magnitude, so time is logarithmic.
    starts = [seconds for run in runs for seconds, _ in run.timeline[:1]]
    moments = [max(t, _SOONEST) for t in (*starts, *(run.result.seconds for run in runs))]
    first, last = math.floor(math.log10(min(moments))), math.floor(math.log10(max(moments))) + 1
    most = max(1, *(len(run.timeline) for run in runs))
    round_numbers = (step * 10**power for power in itertools.count() for step in (1, 2, 5))
    tick = next(number for number in round_numbers if most <= _TICKS * number)
    ceiling = -(-most // tick) * tick

    def point(seconds: float, count: float) -> tuple[float, float]:
        along = (max(math.log10(max(seconds, _SOONEST)), first) - first) / (last - first)
        return _LEFT + _WIDTH * along, bottom - _HEIGHT * count / ceiling

    for power in range(first, last + 1):
        x, _ = point(10.0**power, 0)
        element(sheet.root, "path", d=f"M{x:.1f},{bottom}v{-_HEIGHT}", stroke="#dddde2")
        sheet.label(f"{10.0**power:g} s", x, bottom + 15, text_anchor="middle")
    for count in range(0, ceiling + 1, tick):
        _, y = point(1, count)
        element(sheet.root, "path", d=f"M{_LEFT},{y:.1f}h{_WIDTH}", stroke="#dddde2")
        sheet.label(f"{count:,}", _LEFT - 6, y + 3, text_anchor="end")
    for number, run in enumerate(runs):
        thinned = run.timeline[:: len(run.timeline) // _POINTS + 1] + run.timeline[-1:]
        steps = [point(0, 0), *(point(t, n + up) for t, n in thinned for up in (-1, 0))]
        steps.append(end := point(run.result.seconds, len(run.timeline)))
        colour, y = _COLOURS[number % len(_COLOURS)], sheet.top + 14 + 18 * number
        line = " ".join(f"{across:.1f},{down:.1f}" for across, down in steps)
        element(sheet.root, "polyline", points=line, fill="none", stroke=colour, stroke_width=2)
        fill, remark = (colour, "") if run.result.complete else ("#fff", " (unfinished)")
        element(sheet.root, "circle", cx=end[0], cy=end[1], r=3.5, stroke=colour, fill=fill)
        element(sheet.root, "path", d=f"M{_LEGEND},{y}h16", stroke=colour, stroke_width=3)
        sheet.label(run.name + remark, _LEGEND + 22, y + 3.5)
    sheet.top = bottom + 30
