"""The grammar of the pictures in puzzle files, for all families.

    picture = layer, or an array of layers
    layer   = rows, which line ends or '/' separate
    row     = fields, which bars, commas, tabs or spaces separate; or a field for each character

White space can be layout, or it can stand for gaps. Where the text does not say which, `readings`
gives a picture for each possibility. The family works out what each of them would mean, and
`only_reading` refuses the file if those meanings differ. No reading is preferred to another.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise, product, takewhile
from math import gcd
from os.path import commonprefix
from textwrap import dedent
from typing import NamedTuple, TypeVar

from everyway.families.marks import Marks, spelt_out
from everyway.grids.grid import Cell
from everyway.support import limits
from everyway.support.errors import InputError, ambiguous, brief
from everyway.support.text import characters, json_text, width

T = TypeVar("T")
Row = list[str]  # A field that is left blank is "".

_BAR = re.compile(r"\|")
_COMMAS = re.compile("[,;、，]")
_TABLE_RULE = re.compile(r"[\s|+:]*-[-\s|+:]*")
_STYLE_SELECTORS = dict.fromkeys(range(0xFE00, 0xFE10))  # as in emoji
_PYTHON_INDENT = 4
_MOST_ADVISED = 3  # readings that a message shows


class Quoted(str):
    """A string from a TOML file. Unlike a string from Python, it knows where its text began."""

    #: The column of its first row, if that stands on the line of the opening quotes.
    column: int | None = None


class Picture(NamedTuple):
    """One reading of a picture. Its margins matter only where it is laid over another."""

    layers: list[list[Row]]
    above: int = 0  # blank lines on top, which may be layout or empty rows
    indent: str = ""  # the white space with which every row starts
    loose: int = 0  # how many characters of that may be gaps
    is_spaced: bool = False  # single spaces were read as separators

    @property
    def rows(self) -> list[Row]:
        return [row for layer in self.layers for row in layer]

    @property
    def height(self) -> int:
        return max(map(len, self.layers), default=0)

    @property
    def width(self) -> int:
        """The columns up to the last one in which anything is drawn."""
        return max((x for row in self.rows for x, field in enumerate(row, 1) if field), default=0)

    def fields(self, dimensions: int = 2) -> dict[Cell, str]:
        """The fields that are not blank, by position."""
        return {
            (z, y, x)[-dimensions:]: field
            for z, layer in enumerate(self.layers)
            for y, row in enumerate(layer)
            for x, field in enumerate(row)
            if field
        }


#: Makes a picture from a function that cuts one line into fields.
_Cut = Callable[[Callable[[str], Row]], Picture]


class _Layer(NamedTuple):
    """The lines of one layer, with what is known of the text around them."""

    lines: list[str]
    closing: int | None  # the indentation of the closing quotes, if they have a line of their own
    column: int | None  # as in `Quoted`
    is_one_line: bool
    above: int = 0


def readings(
    value: object, gaps: Collection[str], *, words: bool = False, is_spaced: bool = False
) -> list[Picture]:
    """Each way to read the picture. `gaps` are the marks that stand for no cell.

    With `words`, a field is a word and not one character. `is_spaced` says that the picture lies
    over one whose characters are separated by spaces.
    """
    texts = [value] if isinstance(value, str) else value
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"a picture is text in quotes, not {brief(value)}")
    stacks = [[_layer(text, words) for text in texts]]
    text = " ".join(line for layer in stacks[0] for line in layer.lines)
    grammar = _Grammar(gaps, words, not set(words_in(text) if words else text).isdisjoint(gaps))
    for step in (grammar.first_row, grammar.slashes, grammar.blank_lines):
        stacks = [branch for stack in stacks for branch in _branches([*map(step, stack)])]
    return [
        picture
        for stack in stacks
        for layers, margins in grammar.margins(stack)
        for picture in grammar.fields(layers, margins, is_spaced)
    ]


def _layer(text: str, words: bool) -> _Layer:
    """The lines of one layer, without the rules of a Markdown table."""
    # A character such as ⑪ must stay one field, so it gets its plain form only after the cut.
    forms = {} if words else {ord(c): plain for c in set(text) if (plain := _early_form(c)) != c}
    lines = re.split(r"\r\n?|\n", text.translate(forms))
    is_one_line = len(lines) == 1
    closing = None if is_one_line or lines[-1].strip() else len(lines.pop())
    column = getattr(text, "column", None)
    if not isinstance(text, Quoted) and len(lines) > 1:  # Python does not say where a string began.
        indent = len(_indent(lines[1:]))
        if not lines[0] and closing is not None:
            del lines[0]
        elif indent >= _PYTHON_INDENT + len(_indent(lines[:1])) and closing in (None, indent):
            column = 0
    if "|" in text and all("|" in line or set(line) <= set(" \t+-:") for line in lines):
        lines = _without_table_rules(lines) or [""]
    return _Layer(lines, closing, column, is_one_line)


def _early_form(character: str) -> str:
    plain = without_style(character)
    return plain if len(plain) < 2 or "." in plain else character


def _without_table_rules(lines: list[str]) -> list[str]:
    """An empty header is like a blank line. So is `|-|-|` below a header, which may be gaps."""
    header = next(number for number, line in enumerate([*lines, "|"]) if line.strip())
    kept: list[str] = []
    for number, line in enumerate(lines):
        is_rule = _TABLE_RULE.fullmatch(line)
        if is_rule and number == header + 1:
            kept[-1:] = [last if last.strip(" \t|") else "" for last in kept[-1:]]
            kept += [] if re.search("--|[:+]", line) else [""]
        elif not (is_rule and re.search(r"---|\+", line)):
            kept.append(line)
    return kept


def _branches(options: Sequence[Sequence[T]]) -> list[list[T]]:
    """Each layer has one or two readings, and all layers are read in the same way."""
    ends = (0, -1) if any(len(own) > 1 for own in options) else (0,)
    return [[own[end] for own in options] for end in ends]


class _Grammar(NamedTuple):
    """The steps from lines to fields. Each gives one reading, or two."""

    gaps: Collection[str]
    words: bool
    draws_gaps: bool

    def _is_even(self, lines: Iterable[str]) -> bool:
        """Whether all rows have the same length."""
        return len({len(line.split() if self.words else line) for line in lines}) == 1

    def _is_drawn_in_full(self, lines: Iterable[str]) -> bool:
        """Whether marks fill a whole rectangle, so that no space is needed as a gap."""
        return (self.draws_gaps or self.words) and self._is_even(map(str.strip, lines))

    def first_row(self, layer: _Layer) -> list[_Layer]:
        """A row on the line of the opening quotes lacks the indentation of the others."""
        first, *rest = layer.lines
        if layer.column is None or not first.strip() or not (indent := _indent(rest)):
            return [layer]
        level = [indent + first, *rest]
        is_separated = "|" in first or _COMMAS.search(first)
        is_sure = self.draws_gaps and self._is_drawn_in_full(level)
        if is_separated or is_sure or len(indent) == layer.column:
            return [layer._replace(lines=level)]
        if self.words:
            return [layer._replace(lines=level), layer]
        shift = layer.column if abs(len(indent) - layer.column) < len(first) else 0
        both = (dedent("\n".join(own)) for own in (level, [" " * shift + first, *rest]))
        why = (
            "its first row stands by the opening quotes, so the spaces before the others could be "
            "indentation or gaps"
        )
        if "\t" in "".join(level) or "/" in "".join(level):
            raise InputError(f"{why}; start it on a line of its own")
        rows = ([row.rstrip().replace(" ", ".") or "." for row in own.split("\n")] for own in both)
        raise ambiguous(why, (json_text("/".join(own)) for own in rows))

    def slashes(self, layer: _Layer) -> list[_Layer]:
        """A space beside every '/' can be padding or gaps."""
        indent = "" if layer.is_one_line else _indent(layer.lines)
        text = "\n".join(re.sub(r"/\s*$", "", line.removeprefix(indent)) for line in layer.lines)
        if "/" not in "".join(layer.lines):
            return [layer]
        slash = next(own for own in (" / ", "/ ", "/") if text.count(own) == text.count("/"))
        padded, typed = (text.replace(own, "\n").split("\n") for own in (slash, "/"))
        if self.words or padded == typed or self._is_drawn_in_full(padded):
            options = [padded]
        elif self._is_even(typed) and not self._is_even(padded) and _has_leading_gaps(padded):
            options = [typed]
        else:
            # Nobody ends a row with spaces except to make all rows equally long.
            options = [own for own in (padded, typed) if self._is_even(own) or not _is_padded(own)]
        return [
            layer._replace(lines=[indent + row if row else "" for row in rows])
            for rows in options or [padded, typed]
        ]

    def blank_lines(self, layer: _Layer) -> list[_Layer]:
        """A blank line is a row if it is as long as a row. Otherwise it may be one."""
        if not (filled := [line for line in layer.lines if line.strip()]):
            return [layer._replace(lines=[])]
        is_table = all("\t" in line.lstrip() or len(line.strip()) == 1 for line in filled)
        longest, tabs = max(map(len, filled)), max(line.count("\t") for line in filled) * is_table

        def is_doubtful(line: str) -> bool:
            is_as_long = len(line) == longest or line.count("\t") == tabs > (layer.closing or 0)
            return not line.strip() and (self.draws_gaps or not is_as_long)

        above, below = (len([*takewhile(is_doubtful, layer.lines[::way])]) for way in (1, -1))
        lines = layer.lines[above : len(layer.lines) - below]
        sure = [line for line in lines if not is_doubtful(line)]
        options = [sure, lines] if len(sure) < len(lines) else [lines]
        return [layer._replace(lines=own, above=above) for own in options]

    def margins(self, stack: Sequence[_Layer]) -> Iterator[tuple[list[list[str]], Picture]]:
        """The lines of the layers in common coordinates, and a picture of just their margins."""
        drawn = [layer for layer in stack if layer.lines] or [_Layer([], None, None, True)]
        indents = ["" if layer.is_one_line else _indent(layer.lines) for layer in drawn]
        indent, above = commonprefix(indents), min(layer.above for layer in drawn)
        is_layout = [*map(len, indents)] == [layer.closing or 0 for layer in drawn]
        is_layout |= self._is_drawn_in_full(line for layer in drawn for line in layer.lines)
        # A layer that is indented further than the others may start with gaps.
        steps = {own.removeprefix(indent) for own in indents}
        separately = [True] if is_layout else [False]
        if not is_layout and not steps <= {"", " "}:  # Nobody indents by one more space.
            separately = [True, False]
        tops = [False, True] if any(layer.above > above for layer in drawn) else [False]
        for is_separate, has_top in product(separately, tops):
            layers = []
            for layer in stack:
                own = _indent(layer.lines) if is_separate and not layer.is_one_line else indent
                lines = [line[len(own) :] for line in layer.lines]
                layers.append([""] * (layer.above - above) * has_top + lines)
            draws_edge = any(line[:1] in self.gaps for own in layers for line in own if line)
            loose = 0 if draws_edge else max(len(indent) - (drawn[0].closing or 0), 0)
            yield layers, Picture([], above, indent, loose)

    def fields(self, layers: list[list[str]], margins: Picture, is_spaced: bool) -> list[Picture]:
        """The pictures that the lines give when they are cut into fields."""
        lines = [line.rstrip() for layer in layers for line in layer]
        area = len(lines) * max(map(len, lines), default=0)
        limits.require(0 if self.words else area, limits.PICTURE_AREA, "positions in a picture")

        def cut(split: Callable[[str], Row]) -> Picture:
            return margins._replace(layers=[[*map(split, layer)] for layer in layers])

        if separated := self._at_separators(lines, cut):
            return separated
        if not self.words:
            return self._into_characters(lines, cut, is_spaced)
        if room := _room_for_a_word(lines):
            return [cut(str.split), cut(lambda line: _with_blanks(line, room))]
        return [cut(str.split)]

    def _at_separators(self, lines: Sequence[str], cut: _Cut) -> list[Picture]:
        """The readings if bars, commas or tabs stand between the fields; otherwise none."""
        filled = [line.strip() for line in lines if line]

        def between(separator: re.Pattern[str], ends: str = "") -> list[Picture]:
            def split(line: str) -> Row:
                inner = line.strip().removeprefix(ends).removesuffix(ends)
                return self._row(separator.split(inner))

            return [cut(split)._replace(loose=0)]  # Here a gap is an empty field, and no space.

        if filled and all(line.startswith("|") for line in filled):
            return between(_BAR, ends="|")
        if filled and all(" | " in f" {line} " for line in filled):
            return between(_BAR)
        if any(map(_COMMAS.search, filled)):
            _refuse_commas_between_rows(filled)
            return between(_COMMAS)
        leading_tabs_indent = self.words and " " in "".join(filled)
        if "\t" not in "".join(filled if leading_tabs_indent else lines):
            return []
        pasted = cut(lambda line: self._row(line.split("\t")))
        return [cut(str.split), pasted] if self._tabs_may_align(pasted.rows) else [pasted]

    def _into_characters(self, lines: Sequence[str], cut: _Cut, is_spaced: bool) -> list[Picture]:
        """The readings if each character is a field. A space can be a gap, or mean nothing."""
        typed = cut(_characters)
        if " " not in "".join(lines):
            return [typed]
        columns = [[x for x, mark in enumerate(row) if mark] for row in typed.rows]
        no_marks_touch = all(b - a > 1 for row in columns for a, b in pairwise(row))
        may_separate = no_marks_touch and (is_spaced or any(len(row) > 1 for row in columns))
        pitch = gcd(*(x for row in columns for x in row))
        if may_separate and pitch > 1:
            spaced = cut(lambda line: _characters(line)[::pitch])._replace(is_spaced=pitch == 2)
            if self.draws_gaps and all(all(row[: sum(map(bool, row))]) for row in spaced.rows):
                return [spaced]  # No field is blank, so each space is a separator.
            wider = (
                [cut(lambda line: _characters(line)[::2])] if pitch > 2 and pitch % 2 == 0 else []
            )
            return [spaced, *wider, typed]
        if may_separate or self.draws_gaps:
            return [cut(lambda line: _characters(line.replace(" ", ""))), typed]
        # Two spaces are as wide as one wide character, so they may be one gap.
        are_paired = " " not in "/".join(lines).replace("  ", "")
        if are_paired and any(width(line) > len(line) for line in lines):
            return [cut(lambda line: _characters(line.replace("  ", " "))), typed]
        return [typed]

    def _row(self, fields: Iterable[str]) -> Row:
        """Separated fields without their padding and their quotes."""
        unquoted = [re.sub(r'^"(.*)"$', r"\1", field.strip()) for field in fields]
        if self.words:
            return [word for field in unquoted for word in field.split() or [""]]
        return list(map(without_style, unquoted))

    def _tabs_may_align(self, rows: Sequence[Row]) -> bool:
        """Whether two tabs in a row may just line words up, and not enclose an empty cell."""
        is_table = len({*map(len, rows)}) == 1 and all(map(any, zip(*rows, strict=True)))
        return self.words and not is_table and len({sum(map(bool, row)) for row in rows}) == 1


def _indent(lines: Iterable[str]) -> str:
    """The white space with which all lines start that have any text."""
    return commonprefix([line[: -len(line.lstrip())] for line in lines if line.strip()])


def _is_padded(rows: Iterable[str]) -> bool:
    return any(row.endswith(" ") for row in rows)


def _has_leading_gaps(rows: Iterable[str]) -> bool:
    return any(row.startswith(" ") for row in rows)


def _characters(line: str) -> Row:
    return [without_style(mark).strip() for mark in characters(line)]


def _refuse_commas_between_rows(lines: Iterable[str]) -> None:
    """In "a b, c d" or "a,b;c,d", one of the two separators probably stands between rows."""
    for line in lines:
        inner = line.rstrip(",;、， ")
        kinds = {*_COMMAS.findall(inner)}
        if len(kinds) + any(len(field.split()) > 1 for field in _COMMAS.split(inner)) > 1:
            raise InputError(f"{brief(line)} has two kinds of separator; separate rows with '/'")


def _room_for_a_word(lines: Sequence[str]) -> int:
    """How many spaces could hide a word; or 0, if the words stand in regular columns."""
    widths = (map(width, re.split(r"(\S+)", line.expandtabs())[:-1]) for line in lines)
    starts = [[*accumulate(own)][::2] for own in widths]
    longest = max(starts, key=len, default=[])
    steps = [b - a for a, b in pairwise(longest)] or [1]
    if max(steps) < 2 * min(steps) and all(row == longest[: len(row)] for row in starts):
        return 0
    return min(width(word) for line in lines for word in line.split()) + 2


def _with_blanks(line: str, room: int) -> Row:
    """The line's words, with a blank field wherever this many spaces stand together."""
    parts = re.findall(r"( *)(\S+)", f" {line.rstrip()}".expandtabs())
    return [field for spaces, word in parts for field in [""] * (len(spaces) >= room) + [word]]


def words_in(text: str) -> list[str]:
    """The words of a picture, whatever separates them."""
    return re.findall(r'[^\s/|",;、，]+', text)


def without_style(text: str) -> str:
    """The text with full-width and emoji forms as their plain characters."""
    return unicodedata.normalize("NFKC", text).translate(_STYLE_SELECTORS)


def only_reading(
    meanings: Iterable[Marks],
    why: str = "its white space could be layout or gaps",
    same: Callable[[Marks], Hashable] = lambda marks: frozenset(marks.items()),
    corner: Cell | None = None,
) -> Marks:
    """The one meaning. If there are several, it shows the text that says each and refuses."""
    different: dict[Hashable, Marks] = {}
    for marks in meanings:
        different.setdefault(same(marks), marks)
        if len(different) == _MOST_ADVISED:
            break
    if len(different) > 1:
        raise ambiguous(why, (spelt_out(marks, corner) for marks in different.values()))
    return next(iter(different.values()))
