"""Lines one picture up with another, as `at` with the board, although its margins may be gaps."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from everyway.families.picture_parser import Margins
from everyway.modelling.grids import Cell


class Drawing(NamedTuple):
    """One reading of a picture."""

    marks: Mapping[Cell, str]
    height: int
    width: int  # up to the last mark or drawn gap
    margins: Margins = Margins()
    pitch: int = 1  # characters from one column to the next
    draws_gaps: bool = True
    padded_width: int | None = None  # if all rows are padded to one length

    @property
    def is_only_indented(self) -> bool:
        """Whether the white space before its rows is surely no gaps."""
        margins = self.margins
        return margins.is_only_indented or (self.draws_gaps and not margins.one_line)


def readings(
    drawing: Drawing, frame: Drawing, allowed: Collection[Cell]
) -> dict[tuple[int, int], dict[Cell, str]]:
    """The marks under each shift, in rows and columns, that may be meant. The likeliest is first.

    A shift that lays a mark outside `allowed` is not meant.
    """
    shifts = [(y, x) for y in _rows(drawing, frame) for x in _columns(drawing, frame)]
    moved = {
        (y, x): {(*cell[:-2], cell[-2] + y, cell[-1] + x): m for cell, m in drawing.marks.items()}
        for y, x in shifts
    }
    fitting = [shift for shift in shifts if all(cell in allowed for cell in moved[shift])]
    own, outer = drawing.margins, frame.margins

    def likelihood(shift: tuple[int, int]) -> tuple[bool, ...]:
        """Gaps are part of a picture too, and so are likely to lie within the frame."""
        y, x = shift
        return (
            y - own.rows_above >= -outer.above,
            y + drawing.height + own.rows_below <= frame.height + outer.rows_below,
            x + drawing.width <= frame.width,
            frame.width - x == drawing.padded_width,
        )

    best = max(map(likelihood, fitting), default=None)
    return {shift: moved[shift] for shift in fitting if likelihood(shift) == best}


def _rows(drawing: Drawing, frame: Drawing) -> list[int]:
    """The shifts down that the blank lines of the two pictures may mean, the likeliest first."""
    own, outer = drawing.margins, frame.margins
    if (own.above, own.rows_above) == (outer.above, outer.rows_above):
        return [0]
    shifts = [own.rows_above - outer.rows_above if own.rows_above else 0, 0]
    if own.above:
        shifts += [max(own.above - outer.above, 0), own.above - 1, own.above]
    if outer.rows_above or drawing.height > frame.height:
        shifts += [own.above - outer.above, -outer.rows_above, -outer.above]
    return list(dict.fromkeys(shifts))


def _columns(drawing: Drawing, frame: Drawing) -> list[int]:
    """The shifts across that the two pictures' indentation may mean, the likeliest first."""
    own, outer = drawing.margins, frame.margins
    if (own.indent, own.one_line) == (outer.indent, outer.one_line):
        return [0]
    indent, theirs = len(own.indent), len(outer.indent)
    blanks = [0]
    if not drawing.is_only_indented:
        blanks += [indent - theirs, max(indent - own.closing, 0), indent]
        if own.one_line and not drawing.draws_gaps:  # nobody indents one line
            blanks.insert(0, indent - theirs * outer.one_line)
    looks_like_gaps = (
        outer.one_line or outer.rows_above or "\t" in outer.indent or drawing.width > frame.width
    )
    if looks_like_gaps and not frame.is_only_indented:
        blanks.append(min(outer.closing - theirs, 0))
    pitches = [frame.pitch, 1] if drawing.width == 1 else [drawing.pitch]
    return list(dict.fromkeys(n // pitch for n in blanks for pitch in pitches if not n % pitch))
