"""The one reader of pictures in puzzle files: from text as people type it to rows of fields.

White space is where a picture can be misread: it may be layout, or it may be gaps. What the text
settles is settled here. What it leaves open is recorded, as a doubt for the user or as margins,
which `alignment.py` weighs against the board. A family then says what each field means.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

from everyway.support import limits
from everyway.support.errors import InputError, brief
from everyway.support.text import characters, width

Row = list[str]  # a gap that is drawn as nothing is ""
Layers = list[list[Row]]

_COMMAS = re.compile("[,;、，]")
_TABLE_RULE = re.compile(r"[\s|+:]*(?:(?:--|:-|-:|(?<=\|)-\|)[-\s|+:]*)")
_SELECTORS = dict.fromkeys(range(0xFE00, 0xFE10))  # they choose a style, as in emoji
_DEEP_STEP = 4  # spaces, as in one level of a program's indentation
_DRAW_GAPS = "draw gaps as '.'"


class OnQuoteLine(str):
    """Text of several lines that starts right after its quotes, so without its indentation."""


class Margins(NamedTuple):
    """The white space round a picture, which is not among its rows."""

    above: int = 0  # blank lines
    rows_above: int = 0  # those of them that are as wide as the picture, and so look like rows
    rows_below: int = 0
    indent: str = ""  # what all its rows start with
    closing: int = 0  # the indentation of its closing quotes
    one_line: bool = True

    @property
    def is_only_indented(self) -> bool:
        """Whether the rows start where the closing quotes do, and so with no gap."""
        return len(self.indent) == self.closing


class Picture:
    """`gaps` are the marks for no cell. In a picture of `words`, spaces never stand for gaps."""

    def __init__(self, value: object, gaps: Collection[str], *, words: bool = False) -> None:
        texts = [value] if isinstance(value, str) else value
        if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
            raise InputError(f"a picture is text in quotes, not {brief(value)}")
        self.doubts: list[str] = []
        self._words, self._wide = words, any(width(text) > len(text) for text in texts)
        plain = [text if words else without_style(text) for text in texts]
        marks = {mark for text in plain for mark in (text.split() if words else text)}
        #: If so, its white space is less likely to stand for gaps too.
        self.draws_gaps = not marks.isdisjoint(gaps)
        hanging = (isinstance(text, OnQuoteLine) for text in texts)
        self.layers, self.margins = self._stack(list(map(self._trim, plain, hanging)))
        self.lines = [line for layer in self.layers for line in layer]
        area = len(self.lines) * max((len(line.rstrip()) for line in self.lines), default=0)
        limits.require(0 if words else area, limits.PICTURE_AREA, "positions in a picture")
        #: The rows, if bars, commas or tabs stand between the cells.
        self.fields = self._separate()
        is_tabbed = "\t" in self.margins.indent and any("\t" in line for line in self.lines)
        if self.fields and not is_tabbed:  # only a tab can both indent and separate
            self.margins = self.margins._replace(closing=len(self.margins.indent))

    def doubt(self, text: str) -> None:
        """Keeps the text, once, for a note to the user."""
        if text not in self.doubts:
            self.doubts.append(text)

    # From text to lines

    def _trim(self, text: str, hanging: bool) -> tuple[list[str], Margins]:
        """One layer's rows, still indented, and its margins."""
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        one_line = len(lines) == 1
        closing = None if one_line or lines[-1].strip() else len(lines.pop())
        filled = [number for number, line in enumerate(lines) if line.strip()]
        if not filled:
            return [], Margins()
        above, below = lines[: filled[0]], lines[filled[-1] + 1 :]
        lines = lines[filled[0] : filled[-1] + 1]
        if len(filled) > 1 and not above:
            lines = self._unhang(lines, closing, hanging)
        tabs, longest = max(line.count("\t") for line in lines), max(map(len, lines))

        is_table = all("\t" in line.lstrip() or len(line.strip()) < 2 for line in lines)

        def is_row(blank: str) -> bool:
            full_of_tabs = is_table and blank.count("\t") == tabs > (closing or 0)
            return full_of_tabs or len(blank) == longest

        rows_above, rows_below = (len([*takewhile(is_row, side)]) for side in (above[::-1], below))
        if len(filled) > 1 and len(lines) == 2 * len(filled) - 1 and not any(lines[1::2]):
            self.doubt("its blank lines were read as empty rows; write those as '.', or none")
        if "/" in text:
            lines = self._split_at_slashes(lines, closing or 0, one_line)
        indent = _indent(lines)
        return lines, Margins(len(above), rows_above, rows_below, indent, closing or 0, one_line)

    def _unhang(self, lines: list[str], closing: int | None, hanging: bool) -> list[str]:
        """The lines, of which the first may stand on the line of the opening quotes."""
        first, indent = lines[0], _indent(lines[1:])
        step = len(indent) - _leading(first)
        # A string from Python does not say where it began, so only a deep step raises the doubt.
        if not indent or not (hanging or (step >= _DEEP_STEP and closing in (None, len(indent)))):
            return lines
        level = [first, *(line[len(indent) :] for line in lines[1:])]
        even = len({len(line.rstrip()) for line in level}) == 1
        apart = step >= 2 and (even or step >= len(first.strip()) or self._words)
        indented = hanging and (apart or "\t" in indent or closing == len(indent))
        if not (indented and even and self.draws_gaps):
            self.doubt(
                "the first row stands by the opening quotes, and the spaces before the others were "
                f"read as {'indentation' if indented else 'gaps'}; start it on a line of its own"
            )
        return level if indented else lines

    def _split_at_slashes(self, lines: list[str], closing: int, one_line: bool) -> list[str]:
        """The rows, where '/' separates them as a line end does."""
        if len(lines) > 1:
            lines = [re.sub(r"/\s*$", "", line) for line in lines]
        text, indent = "\n".join(lines), "" if one_line else _indent(lines)
        if "/" not in text:
            return lines
        rows = [row for line in lines for row in line[len(indent) :].split("/")]
        leads = [_leading(row) for row in rows if row.strip()]
        padded = text.count("/") == text.count(" / ")
        if self._words:
            has_words = any(len(row.split()) > 1 for row in rows)
            padding = 1 if has_words or (padded and leads[:1] == [0]) else 0
            if max(leads, default=0) > padding:
                self.doubt(f"the spaces before its rows were read as padding; {_DRAW_GAPS}")
            return [indent + row.strip(" ") for row in rows]
        if padded:
            if "." not in text and len(set(leads)) > 1:
                raise InputError(
                    f"the spaces round '/' could be padding or gaps; remove them, or {_DRAW_GAPS}"
                )
            if not self.draws_gaps:
                self.doubt(f"the spaces round '/' were read as padding; {_DRAW_GAPS}")
            rows = [row for line in lines for row in line[len(indent) :].split(" / ")]
        elif (
            leads[:1] == [0] and set(leads[1:]) == {1} and len({len(r.strip()) for r in rows}) == 1
        ):
            self.doubt(f"the space after each '/' was read as a gap; remove it, or {_DRAW_GAPS}")
        if indent and closing != len(indent) and not self.draws_gaps:
            self.doubt(f"the spaces before its first row were read as gaps; {_DRAW_GAPS}")
            return text.replace(" / " if padded else "/", "\n").split("\n")
        return [indent + row for row in rows]

    def _stack(self, layers: list[tuple[list[str], Margins]]) -> tuple[list[list[str]], Margins]:
        """The layers in common coordinates, without the margins that they share."""
        drawn = [margins for lines, margins in layers if lines] or [Margins()]
        indent = _indent([line for lines, _ in layers for line in lines])
        separate = all(margins.is_only_indented for margins in drawn)
        top = min(margins.rows_above for margins in drawn)
        if len({margins.above - margins.rows_above for margins in drawn}) > 1:
            self.doubt("the blank lines above a layer were left out; write an empty row as '.'")
        if not separate and any(not m.one_line and len(m.indent) > len(indent) + 1 for m in drawn):
            self.doubt(f"one layer's deeper indentation was read as gaps; {_DRAW_GAPS}")
        stacked = [
            [""] * (margins.rows_above - top)
            + [line[len(margins.indent if separate else indent) :] for line in lines]
            for lines, margins in layers
        ]
        return stacked, drawn[0]._replace(
            above=top + min(margins.above - margins.rows_above for margins in drawn),
            rows_above=top,
            rows_below=min(margins.rows_below for margins in drawn),
            indent=indent,
            closing=len(indent) if separate else drawn[0].closing,
        )

    # From lines to fields

    def _separate(self) -> Layers | None:
        """The fields, if bars, commas or tabs stand between the cells; otherwise None."""
        lines = [line.strip() for line in self.lines if line.strip()]
        cells = [line for line in lines if not _TABLE_RULE.fullmatch(line)]
        if cells and all("|" in line for line in cells):
            outer = all(line.startswith("|") for line in cells)
            if outer or len(cells) < len(lines) or all(" | " in f" {line} " for line in cells):
                return self._tables(outer)
        if any(map(_COMMAS.search, lines)):
            return [[self._row(_COMMAS.split(line)) for line in layer] for layer in self.layers]
        if self._words and not any("\t" in line for line in lines) and " " in "".join(lines):
            return None  # any tabs are uneven indentation
        if not any("\t" in line.rstrip() for line in self.lines):
            return None
        tabbed = [[self._row(line.split("\t")) for line in layer] for layer in self.layers]
        return self._unless_aligned_by_tabs(tabbed) if self._words else tabbed

    def _tables(self, outer: bool) -> Layers:
        """Markdown tables, with `outer` bars or without. An empty header is like a blank line."""
        layers, headless, bar = [], set(), "|" if outer else ""
        for lines in self.layers:
            bare = [line.strip().removeprefix(bar).removesuffix(bar) for line in lines]
            rules = [self._is_rule(line, number) for number, line in enumerate(lines)]
            rows = [self._row(line.split("|")) for n, line in enumerate(bare) if not rules[n]]
            headless.add(empty := rules[:2] == [False, True] and not any(rows[0]))
            if len(rows) > 1 and not any(rules) and set(rows[1]) == {"-"}:
                self.doubt("its second row of dashes was read as gaps; write a rule as |---|")
            layers.append(rows[empty:])
        if len(headless) > 1:
            self.doubt("a layer's empty header was left out; write an empty row with '.'")
        self.margins = self.margins._replace(above=self.margins.above + all(headless))
        return layers

    def _is_rule(self, line: str, number: int) -> bool:
        """With one dash to a field it could also be a row of gaps, unless it is a header's."""
        if not _TABLE_RULE.fullmatch(line):
            return False
        if re.search("--|[:+]", line):
            return True
        reading = "the rule under a header" if number == 1 else "gaps"
        self.doubt(f"a row of single dashes was read as {reading}; write |---| or |.|")
        return number == 1

    def _row(self, fields: Iterable[str]) -> Row:
        """The fields without their quotes and padding."""
        unquoted = [re.sub(r'^"(.*)"$', r"\1", field.strip()) for field in fields]
        return [w for field in unquoted for w in field.split() or [""]] if self._words else unquoted

    def _unless_aligned_by_tabs(self, layers: Layers) -> Layers:
        """Two tabs in a row are a spreadsheet's empty cell, or just line up typed words."""
        rows = [row for layer in layers for row in layer if any(row)]
        if not any("" in without_end(row) for row in rows):
            return layers
        typed, pasted = (len({count(row) for row in rows}) == 1 for count in (_filled, len))
        if pasted and all(map(any, zip(*rows, strict=True))):
            return layers
        reading = "spacing" if typed else "empty cells"
        self.doubt(f"its extra tabs were read as {reading}; {_DRAW_GAPS}")
        return [[[*filter(None, row)] for row in layer] for layer in layers] if typed else layers

    @property
    def is_spaced(self) -> bool:
        """Whether a space could stand between each two cells, as in '# # #'."""
        rows = [characters(line.rstrip()) for line in self.lines]
        return any(len(row) > 1 for row in rows) and all(set(row[1::2]) <= {" "} for row in rows)

    def marks(self, pitch: int = 1) -> Layers:
        """The rows, if each character is a cell; with a pitch of 2, each second one."""
        return [
            [[mark.strip() for mark in characters(line)[::pitch]] for line in layer]
            for layer in self.layers
        ]

    def doubt_spaces_as_gaps(self) -> None:
        """Called where a space is read as a gap, to say if it may have been meant as layout."""
        lines = [line.rstrip() for line in self.lines]
        runs = [len(run) for line in lines for run in re.findall(" +", line)]
        parted = any(" " in line.lstrip() for line in lines)
        if runs and self.draws_gaps:
            self.doubt(f"its spaces were read as gaps too; remove them, or {_DRAW_GAPS}")
        elif parted and not any(re.search(r"\S\S", line) for line in lines):
            self.doubt(f"its spaces were read as gaps, not as separators; {_DRAW_GAPS}")
        elif runs and self._wide and not any(run % 2 for run in runs):
            self.doubt(f"each space was read as a whole gap, not as half of one; {_DRAW_GAPS}")

    def words(self) -> Layers:
        """The rows, if spaces stand between the cells. Words are placed by counting them."""
        spans = [_spans(line) for line in self.lines]
        steps = {right[0] - left[1] for row in spans for left, right in pairwise(row)}
        longest = max((end - start for row in spans for start, end in row), default=0)
        if (steps and max(steps) > min(steps) + longest) or _has_word_under_blanks(spans):
            self.doubt(f"spaces with room for a word were read as no gap; {_DRAW_GAPS}")
        return [[line.split() for line in layer] for layer in self.layers]


def without_style(text: str) -> str:
    """Full-width and emoji forms as their plain characters."""
    return unicodedata.normalize("NFKC", text).translate(_SELECTORS)


def without_end(row: Row) -> Row:
    """The row up to its last field that is drawn."""
    return row[: max((number for number, field in enumerate(row, 1) if field), default=0)]


def _filled(row: Row) -> int:
    """How many of the row's fields are drawn."""
    return sum(map(bool, row))


def _leading(line: str) -> int:
    """How many blanks the line starts with."""
    return len(line) - len(line.lstrip())


def _indent(lines: Iterable[str]) -> str:
    """The tabs, and then the spaces, that all lines with any text start with."""
    indent, filled = "", [line for line in lines if line.strip()]
    for blank in "\t ":
        rests = [line[len(indent) :] for line in filled]
        indent += blank * min((len(rest) - len(rest.lstrip(blank)) for rest in rests), default=0)
    return indent


def _spans(line: str) -> list[tuple[int, int]]:
    """The columns on a screen at which each word starts and ends."""
    spans, column = [], 0
    for blank, word in re.findall(r"(\s*)(\S+)", line.rstrip().expandtabs()):
        start = column + len(blank)
        spans.append((start, column := start + width(word)))
    return spans


def _has_word_under_blanks(spans: Sequence[Sequence[tuple[int, int]]]) -> bool:
    """Whether a word of one row stands wholly within the blanks before a word of another."""
    columns = max((row[-1][1] for row in spans if row), default=0) + 2
    ends = [columns] * columns
    for start, end in (span for row in spans for span in row):
        ends[start] = min(ends[start], end)
    earliest = list(accumulate(reversed(ends), min))[::-1]  # of words from each column onwards
    return any(
        earliest[left[1] + 1] < right[0]
        for row in spans
        for left, right in pairwise([(-1, -1), *row])
    )
