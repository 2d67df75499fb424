"""Reads the pictures in puzzle files, for all families.

    picture = layer, or an array of layers
    layer   = rows, which line ends or '/' separate
    row     = fields, which bars, commas, tabs or spaces separate; or a field for each character

For example, "##/#." has one reading, with the rows ["#", "#"] and ["#", "."]. But "# #/# #" has
two, because white space can be layout or can stand for gaps:

    ["#", "#"], ["#", "#"]            if the spaces only separate the fields
    ["#", "", "#"], ["#", "", "#"]    if they are gaps

`readings` returns them all, and the family works out what each would mean. If the meanings differ,
`only_reading` refuses the file and shows what to type for each, here "##/##" or "#.#/#.#".

Reading takes two steps. `picture_lines` finds the line of each row, and this module cuts the lines
into fields.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import accumulate, pairwise
from math import gcd
from typing import NamedTuple

from everyway.families.marks import Marks, spelt_out
from everyway.families.picture_lines import COMMAS, LineReader, Margins, layer_text
from everyway.grids.grid import Cell
from everyway.support import limits
from everyway.support.errors import InputError, ambiguous, brief
from everyway.support.text import characters, width

RowFields = list[str]  # the fields of a row, with "" for one that is left blank

_BAR = re.compile(r"\|")
_STYLE_SELECTORS = dict.fromkeys(range(0xFE00, 0xFE10))  # They ask for a character's emoji form.
_MOST_READINGS_SHOWN = 3  # Any more would make a message too long to read.


class Picture(NamedTuple):
    """One reading of a picture, as layers of rows of fields.

    Its margins matter only when it is laid over another picture.
    """

    layers: list[list[RowFields]]
    # These three are the white space that was removed. See `Margins` in picture_lines.py.
    above: int = 0
    indent: str = ""
    loose: int = 0
    is_spaced: bool = False  # whether single spaces were read as separators

    @property
    def rows(self) -> list[RowFields]:
        return [row for layer in self.layers for row in layer]

    @property
    def height(self) -> int:
        return max(map(len, self.layers), default=0)

    @property
    def width(self) -> int:
        """The number of columns up to the last one in which anything is drawn."""
        return max((x for row in self.rows for x, field in enumerate(row, 1) if field), default=0)

    def fields(self, dimensions: int = 2) -> dict[Cell, str]:
        """Returns the fields that are not blank, by their positions."""
        return {
            (z, y, x)[-dimensions:]: field
            for z, layer in enumerate(self.layers)
            for y, row in enumerate(layer)
            for x, field in enumerate(row)
            if field
        }


def readings(
    value: object, gaps: Collection[str], *, words: bool = False, is_spaced: bool = False
) -> list[Picture]:
    """Returns each way to read the picture. `gaps` are the marks that stand for no cell.

    With `words`, a field is a word and not one character. `is_spaced` says that the picture lies
    over one whose characters are separated by spaces.
    """
    texts = [value] if isinstance(value, str) else value
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"a picture is text in quotes, not {brief(value)}")
    layers = [layer_text(text, {} if words else _plain_forms(text)) for text in texts]
    text = " ".join(line for layer in layers for line in layer.lines)
    draws_gaps = not set(words_in(text) if words else text).isdisjoint(gaps)
    return [
        picture
        for lines, margins in LineReader(gaps, words, draws_gaps).readings(layers)
        for picture in _FieldCutter(lines, margins, words, draws_gaps).readings(is_spaced)
    ]


def _plain_forms(text: str) -> dict[int, str]:
    """Returns the table that translates the text's full-width and emoji forms to plain ones.

    It leaves out a character such as ⑪, whose plain form "11" would be cut into two fields. That
    gets its plain form after the cut. An ellipsis does become three gaps.
    """
    forms = {ord(character): without_style(character) for character in set(text)}
    return {code: plain for code, plain in forms.items() if len(plain) < 2 or "." in plain}


class _FieldCutter:
    """The lines of one picture, with the ways to cut them into fields."""

    def __init__(
        self, layers: list[list[str]], margins: Margins, words: bool, draws_gaps: bool
    ) -> None:
        self._layers = layers
        self._margins = margins
        self._words = words  # whether a field is a word, and not one character
        self._draws_gaps = draws_gaps  # whether the picture has a mark for a gap, such as '.'
        self._lines = [line.rstrip() for layer in layers for line in layer]

    def readings(self, is_spaced: bool) -> list[Picture]:
        if not self._words:
            area = len(self._lines) * max(map(len, self._lines), default=0)
            limits.require(area, limits.PICTURE_AREA, "positions in a picture")
        if separated := self._at_separators():
            return separated
        return self._into_words() if self._words else self._into_characters(is_spaced)

    def _cut(self, split: Callable[[str], RowFields]) -> Picture:
        """Returns the picture in which this function has cut each line into fields."""
        return Picture([[*map(split, layer)] for layer in self._layers], *self._margins)

    def _at_separators(self) -> list[Picture]:
        """Returns the readings if bars, commas or tabs separate the fields, and otherwise none."""
        filled = [line.strip() for line in self._lines if line]
        if filled and all(line.startswith("|") for line in filled):
            return [self._between(_BAR, ends="|")]
        if filled and all(" | " in f" {line} " for line in filled):
            return [self._between(_BAR)]
        if any(map(COMMAS.search, filled)):
            _refuse_commas_between_rows(filled)
            return [self._between(COMMAS)]
        # Where spaces separate words, a tab at the start of a line is only indentation.
        leading_tabs_indent = self._words and " " in "".join(filled)
        if "\t" not in "".join(filled if leading_tabs_indent else self._lines):
            return []
        table = self._cut(lambda line: self._cleaned(line.split("\t")))
        if self._words and _tabs_may_align(table.rows):
            return [self._cut(str.split), table]
        return [table]

    def _between(self, separator: re.Pattern[str], ends: str = "") -> Picture:
        """Cuts each line at the separator, after removing `ends` from its start and its end."""

        def split(line: str) -> RowFields:
            inner = line.strip().removeprefix(ends).removesuffix(ends)
            return self._cleaned(separator.split(inner))

        return self._cut(split)._replace(loose=0)  # Here a gap is an empty field, never a space.

    def _cleaned(self, fields: Iterable[str]) -> RowFields:
        """Returns separated fields without their padding and their quotes."""
        unquoted = [re.sub(r'^"(.*)"$', r"\1", field.strip()) for field in fields]
        if self._words:
            return [word for field in unquoted for word in field.split() or [""]]
        return list(map(without_style, unquoted))

    def _into_words(self) -> list[Picture]:
        """Returns the readings if spaces separate words. A long run of them may be a gap too."""
        pictures = [self._cut(str.split)]
        if room := _room_for_a_word(self._lines):
            pictures.append(self._cut(lambda line: _with_blanks(line, room)))
        return pictures

    def _into_characters(self, is_spaced: bool) -> list[Picture]:
        """Returns the readings if each character is a field. A space is a gap, or is layout."""
        typed = self._cut(_characters)  # Each space is a gap.
        if " " not in "".join(self._lines):
            return [typed]
        columns = [[x for x, mark in enumerate(row) if mark] for row in typed.rows]
        no_marks_touch = all(b - a > 1 for row in columns for a, b in pairwise(row))
        may_separate = no_marks_touch and (is_spaced or any(len(row) > 1 for row in columns))
        pitch = gcd(*(x for row in columns for x in row))  # It divides the column of each mark.
        if may_separate and pitch > 1:
            spaced = self._cut(lambda line: _characters(line)[::pitch])
            spaced = spaced._replace(is_spaced=pitch == 2)
            if self._draws_gaps and not any(map(_has_inner_blank, spaced.rows)):
                return [spaced]  # Every gap is drawn, so the spaces are only separators.
            if pitch > 2 and pitch % 2 == 0:
                # Single spaces may separate the fields, of which some are blank in every row.
                return [spaced, self._cut(lambda line: _characters(line)[::2]), typed]
            return [spaced, typed]
        if may_separate or self._draws_gaps:
            return [self._cut(lambda line: _characters(line.replace(" ", ""))), typed]
        # Two spaces are as wide as one wide character, so they may be one gap.
        are_paired = " " not in "/".join(self._lines).replace("  ", "")
        if are_paired and any(width(line) > len(line) for line in self._lines):
            return [self._cut(lambda line: _characters(line.replace("  ", " "))), typed]
        return [typed]


def _tabs_may_align(rows: Sequence[RowFields]) -> bool:
    """Returns whether two adjacent tabs may only line words up, and not enclose an empty field.

    They may if all rows have equally many words, unless the rows are also of one length and have
    no empty column.
    """
    is_table = len({*map(len, rows)}) == 1 and all(map(any, zip(*rows, strict=True)))
    return not is_table and len({sum(map(bool, row)) for row in rows}) == 1


def _has_inner_blank(row: RowFields) -> bool:
    """Returns whether a blank field comes before a filled one."""
    return any(later and not earlier for earlier, later in pairwise(row))


def _characters(line: str) -> RowFields:
    """Returns a field for each character, which is blank for a space."""
    return [without_style(mark).strip() for mark in characters(line)]


def _refuse_commas_between_rows(lines: Iterable[str]) -> None:
    """Refuses "a b, c d" and "a,b;c,d", where one separator is probably meant to end a row."""
    for line in lines:
        inner = line.rstrip(",;、， ")
        kinds = {*COMMAS.findall(inner)}
        if len(kinds) + any(len(field.split()) > 1 for field in COMMAS.split(inner)) > 1:
            raise InputError(f"{brief(line)} has two kinds of separator; separate rows with '/'")


def _room_for_a_word(lines: Sequence[str]) -> int:
    """Returns how many spaces could be an omitted word, or 0 if the words form regular columns.

    That is the width of the shortest word with a space on each side.
    """
    widths = (map(width, re.split(r"(\S+)", line.expandtabs())[:-1]) for line in lines)
    # The runs are white space and words in turn, so every second sum is where a word starts.
    starts = [[*accumulate(runs)][::2] for runs in widths]
    longest = max(starts, key=len, default=[])
    steps = [b - a for a, b in pairwise(longest)] or [1]
    if max(steps) < 2 * min(steps) and all(row == longest[: len(row)] for row in starts):
        return 0
    return min(width(word) for line in lines for word in line.split()) + 2


def _with_blanks(line: str, room: int) -> RowFields:
    """Returns the line's words, with a blank field wherever `room` spaces stand together."""
    row = []
    for spaces, word in re.findall(r"( *)(\S+)", f" {line.rstrip()}".expandtabs()):
        row += ["", word] if len(spaces) >= room else [word]
    return row


def words_in(text: str) -> list[str]:
    """Returns the words of a picture, whatever separates them."""
    return re.findall(r'[^\s/|",;、，]+', text)


def without_style(text: str) -> str:
    """Returns the text with plain characters in place of full-width and emoji forms."""
    return unicodedata.normalize("NFKC", text).translate(_STYLE_SELECTORS)


def only_reading(
    meanings: Iterable[Marks],
    why: str = "its white space could be layout or gaps",
    same: Callable[[Marks], Hashable] = lambda marks: frozenset(marks.items()),
    corner: Cell | None = None,
) -> Marks:
    """Returns the meaning on which all readings agree, or refuses the picture if they differ.

    Two meanings agree if `same` maps them to equal keys. The message gives the reason `why`, and a
    picture to type for each meaning, drawn up to `corner`.
    """
    different: dict[Hashable, Marks] = {}
    for marks in meanings:
        different.setdefault(same(marks), marks)
        if len(different) == _MOST_READINGS_SHOWN:
            break
    if len(different) > 1:
        raise ambiguous(why, (spelt_out(marks, corner) for marks in different.values()))
    return next(iter(different.values()))
