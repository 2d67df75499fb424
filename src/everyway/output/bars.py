"""Draws the counts for each value of a statistic as bar charts."""

from collections.abc import Mapping
from decimal import Decimal

from everyway.families.puzzle import COUNTS
from everyway.output.plot import round_step
from everyway.pictures.colours import PALETTE
from everyway.pictures.sheet import LETTER, MARGIN, PAGE, Sheet
from everyway.pictures.stamps import element
from everyway.search.result import Result
from everyway.support.text import printable

_TITLES = {
    "all": "All solutions",
    "rotations": "Solutions up to rotation",
    "distinct": "Distinct solutions",
}
_LEFT = MARGIN + 60  # leaves room for the labels of the vertical axis
_WIDTH = PAGE - MARGIN - _LEFT
_HEIGHT = 180
_MOST_TICKS = 5  # on the vertical axis
_MOST_BARS = 600  # More could not be told apart, so neighbouring values then share a bar.
_MOST_PLAIN = 10**8  # A greater number is written with a power of ten.
_LABEL_SIZE = 10


def bar_chart(result: Result) -> Sheet:
    """Returns a sheet with a chart for each count that is known and does not repeat another."""
    name = printable(str(result.statistic))
    sheet = Sheet(f"{result.puzzle.heading}, by {name}", result.caption())
    rows = result.by or {}
    columns = {
        count: {value: getattr(row, count) for value, row in rows.items()} for count in COUNTS
    }
    if columns["rotations"] in (columns["all"], columns["distinct"]):
        del columns["rotations"]
    for number, (count, heights) in enumerate(columns.items()):
        if heights and None not in heights.values() and count not in result.needless_counts:
            sheet.write(_TITLES[count] + ("" if result.complete else ", at least"), 13)
            _chart(sheet, heights, name, PALETTE[number], is_exact=result.complete)
    return sheet


def _chart(
    sheet: Sheet, heights: Mapping[int, int], name: str, colour: str, *, is_exact: bool
) -> None:
    """Adds the axes and the bars. Those of lower bounds are pale."""
    least, span = min(heights), max(heights) - min(heights) + 1
    per_bar = -(-span // _MOST_BARS)
    bars = [0] * -(-span // per_bar)
    for value, height in heights.items():
        bars[(value - least) // per_bar] += height
    bottom, slot = sheet.top + 6 + _HEIGHT, _WIDTH / len(bars)
    tick = round_step(max(bars), _MOST_TICKS)
    ceiling = -(-max(bars) // tick) * tick
    for height in range(0, ceiling + 1, tick):
        y = bottom - _HEIGHT * height / ceiling
        element(sheet.root, "path", d=f"M{_LEFT},{y:.1f}h{_WIDTH}", stroke="#dddde2")
        sheet.label(_number(height), _LEFT - 6, y + 3, text_anchor="end")
    widest = LETTER * _LABEL_SIZE * (2 + max(len(str(value)) for value in (least, max(heights))))
    labelled = round_step(len(bars), int(_WIDTH / widest))
    for position, height in enumerate(bars):
        value, x = least + position * per_bar, _LEFT + slot * position
        if height:
            tall = max(_HEIGHT * height / ceiling, 1)  # Even the least count stays visible.
            box = {"x": x + slot / 10, "y": bottom - tall, "width": slot * 0.8, "height": tall}
            bar = element(
                sheet.root,
                "rect",
                fill=colour,
                opacity=1 if is_exact else 0.5,
                **{key: f"{n:.2f}" for key, n in box.items()},
            )
            element(bar, "title", f"{value}: {_number(height)}{'' if is_exact else '+'}")
        if not value // per_bar % labelled:
            sheet.label(str(value), x + slot / 2, bottom + 14, _LABEL_SIZE, text_anchor="middle")
    caption = name if per_bar == 1 else f"{name}, with {per_bar:,} values in each bar"
    sheet.label(caption, _LEFT + _WIDTH / 2, bottom + 30, text_anchor="middle")
    sheet.top = bottom + 40


def _number(count: int) -> str:
    return f"{count:,}" if count < _MOST_PLAIN else f"{Decimal(count):.2e}".replace("+", "")
