"""Finds the lines of a picture's rows in its text. This is the first step of `grammar.readings`.

A *picture* is a shape typed as text, such as "##/.#", where '/' or a line end separates the rows. A
*mark* is a character that is not white space, and a *gap* is a position with no cell. A solid is
typed as a *stack* of *layers*, one string for each. A *reading* is one way to interpret the text.

The text of a picture is mixed with the layout of the file around it: indentation, blank lines and
padding beside each '/'. But a space can also be a gap in the picture. In "## / .#" the spaces are
padding, because marks fill the whole rectangle. In "##/ #" the space may be a gap. Where the text
does not settle such a question, each step here returns both readings.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product, takewhile
from os.path import commonprefix
from textwrap import dedent
from typing import NamedTuple

from everyway.support.errors import InputError, ambiguous
from everyway.support.text import json_text

COMMAS = re.compile("[,;、，]")
_TABLE_RULE = re.compile(r"[\s|+:]*-[-\s|+:]*")  # such as |---|---| in Markdown
# Python code is indented by this much, so a string whose later lines stand this much further in
# than its first line probably began beside its opening quotes.
_PYTHON_INDENT = 4


class Quoted(str):
    """A string of several lines from a TOML file, which knows where in its line it began."""

    #: The column of its first row, if that stands on the line of the opening quotes.
    column: int | None = None


class LayerText(NamedTuple):
    """The lines of one layer, with what is known about the text around them."""

    lines: list[str]
    closing: int | None  # the indentation of the closing quotes, if they have a line of their own
    column: int | None  # as in `Quoted`
    is_one_line: bool
    above: int = 0  # the number of blank lines that were removed from the top

    @property
    def indent(self) -> str:
        """The white space before all its lines. A string of one line is never indented."""
        return "" if self.is_one_line else _indent(self.lines)


class Margins(NamedTuple):
    """The white space that was removed from the top and the left of a picture."""

    above: int  # the number of blank lines on top, which may be layout or empty rows
    indent: str  # the white space with which every row starts
    loose: int  # how many characters of the indent may be gaps


def layer_text(text: str, replacements: Mapping[int, str]) -> LayerText:
    """Splits a layer into lines, after replacing characters and without the rules of a table."""
    lines = re.split(r"\r\n?|\n", text.translate(replacements))
    is_one_line = len(lines) == 1
    closing = None if is_one_line or lines[-1].strip() else len(lines.pop())
    column = getattr(text, "column", None)
    if not isinstance(text, Quoted) and len(lines) > 1:  # Python does not say where a string began.
        indent = len(_indent(lines[1:]))
        if not lines[0] and closing is not None:
            del lines[0]  # TOML drops the line end after the opening quotes, but Python keeps it.
        elif indent >= _PYTHON_INDENT + len(_indent(lines[:1])) and closing in (None, indent):
            column = 0  # The first row stands beside the quotes, but its true column is unknown.
    if "|" in text and all("|" in line or set(line) <= set(" \t+-:") for line in lines):
        lines = _without_table_rules(lines) or [""]
    return LayerText(lines, closing, column, is_one_line)


def _without_table_rules(lines: list[str]) -> list[str]:
    """Returns the lines of a Markdown table without its horizontal rules.

    An empty header becomes a blank line, since it may or may not be a row. So does a rule like
    `|-|-|` below the header, since '-' also marks a gap.
    """
    # The header is the first line that is not blank. The added "|" is found if there is none.
    header = next(number for number, line in enumerate([*lines, "|"]) if line.strip())
    kept: list[str] = []
    for number, line in enumerate(lines):
        is_rule = _TABLE_RULE.fullmatch(line)
        if is_rule and number == header + 1:
            if kept and not kept[-1].strip(" \t|"):
                kept[-1] = ""
            if not re.search("--|[:+]", line):
                kept.append("")
        elif not (is_rule and re.search(r"---|\+", line)):
            kept.append(line)
    return kept


class LineReader(NamedTuple):
    """A reader that separates the rows of one picture from the layout around them."""

    gaps: Collection[str]  # the marks that stand for no cell
    words: bool  # whether each position holds a word, and not one character
    draws_gaps: bool  # whether the picture uses a mark from `gaps`, and so needs no spaces as gaps

    def readings(self, layers: list[LayerText]) -> Iterator[tuple[list[list[str]], Margins]]:
        """Yields each reading, as the lines of each layer and the margins that were removed."""
        stacks = [layers]
        for step in (self._align_first_row, self._split_at_slashes, self._drop_blank_lines):
            stacks = [branch for stack in stacks for branch in _branches([*map(step, stack)])]
        for stack in stacks:
            yield from self._remove_margins(stack)

    def _is_even(self, lines: Iterable[str]) -> bool:
        """Returns whether all rows have the same length."""
        return len({len(line.split() if self.words else line) for line in lines}) == 1

    def _is_drawn_in_full(self, lines: Iterable[str]) -> bool:
        """Returns whether marks fill a whole rectangle, so that no space is needed as a gap."""
        return (self.draws_gaps or self.words) and self._is_even(map(str.strip, lines))

    def _align_first_row(self, layer: LayerText) -> list[LayerText]:
        """Gives a row that stands beside the opening quotes the indentation of the other rows.

        If that indentation could also be gaps, a picture of characters is refused.
        """
        first, *rest = layer.lines
        indent = _indent(rest)
        if layer.column is None or not first.strip() or not indent:
            return [layer]
        aligned = [indent + first, *rest]
        is_separated = "|" in first or COMMAS.search(first)
        is_full = self.draws_gaps and self._is_drawn_in_full(aligned)
        if is_separated or is_full or len(indent) == layer.column:
            return [layer._replace(lines=aligned)]
        if self.words:
            return [layer._replace(lines=aligned), layer]
        why = (
            "its first row stands by the opening quotes, so the spaces before the others could be "
            "indentation or gaps"
        )
        if "\t" in "".join(aligned) or "/" in "".join(aligned):
            raise InputError(f"{why}; start it on a line of its own")
        # The other reading is the picture as it looks in the file, if its rows overlap there.
        shift = layer.column if abs(len(indent) - layer.column) < len(first) else 0
        as_it_looks = [" " * shift + first, *rest]
        raise ambiguous(why, map(_on_one_line, (aligned, as_it_looks)))

    def _split_at_slashes(self, layer: LayerText) -> list[LayerText]:
        """Splits lines into rows at each '/'. A space beside every '/' can be padding or a gap."""
        if "/" not in "".join(layer.lines):
            return [layer]
        indent = layer.indent
        text = "\n".join(re.sub(r"/\s*$", "", line.removeprefix(indent)) for line in layer.lines)
        slash = next(form for form in (" / ", "/ ", "/") if text.count(form) == text.count("/"))
        trimmed = text.replace(slash, "\n").split("\n")  # if the spaces are padding
        typed = text.replace("/", "\n").split("\n")  # if they are gaps
        if self.words or trimmed == typed or self._is_drawn_in_full(trimmed):
            options = [trimmed]
        elif self._is_even(typed) and not self._is_even(trimmed) and _has_leading_gaps(trimmed):
            options = [typed]
        else:
            # Nobody ends a row with spaces except to make all rows equally long.
            both = [trimmed, typed]
            options = [rows for rows in both if self._is_even(rows) or not _is_padded(rows)] or both
        return [
            layer._replace(lines=[indent + row if row else "" for row in rows]) for rows in options
        ]

    def _drop_blank_lines(self, layer: LayerText) -> list[LayerText]:
        """Removes the blank lines at the top and the bottom, and reads those between both ways.

        One reading drops the inner blank lines, and the other keeps them as rows of gaps. A blank
        line as long as the longest row is always kept, unless the picture uses a mark for its gaps.
        """
        filled = [line for line in layer.lines if line.strip()]
        if not filled:
            return [layer._replace(lines=[])]
        longest = max(map(len, filled))
        is_table = all("\t" in line.lstrip() or len(line.strip()) == 1 for line in filled)
        tabs = max(line.count("\t") for line in filled) if is_table else 0

        def may_be_layout(line: str) -> bool:
            # Where tabs separate the columns, a line with as many tabs as a full row is as long as
            # that row, unless so few tabs could be just the indentation of the closing quotes.
            is_as_long = len(line) == longest or line.count("\t") == tabs > (layer.closing or 0)
            return not line.strip() and (self.draws_gaps or not is_as_long)

        above = len([*takewhile(may_be_layout, layer.lines)])
        below = len([*takewhile(may_be_layout, reversed(layer.lines))])
        lines = layer.lines[above : len(layer.lines) - below]
        certain = [line for line in lines if not may_be_layout(line)]
        options = [certain, lines] if len(certain) < len(lines) else [lines]
        return [layer._replace(lines=rows, above=above) for rows in options]

    def _remove_margins(self, stack: list[LayerText]) -> Iterator[tuple[list[list[str]], Margins]]:
        """Yields each way to line the layers up, without the margins that they share.

        A layer that is indented further than the others, or has more blank lines on top, may start
        with gaps, or may only be laid out differently.
        """
        drawn = [layer for layer in stack if layer.lines] or [LayerText([], None, None, True)]
        indents = [layer.indent for layer in drawn]
        shared = commonprefix(indents)
        above = min(layer.above for layer in drawn)
        # The indentation is only layout if each layer lines up with its closing quotes, or if the
        # marks fill a whole rectangle.
        is_layout = [*map(len, indents)] == [layer.closing or 0 for layer in drawn]
        is_layout |= self._is_drawn_in_full(line for layer in drawn for line in layer.lines)
        if is_layout:
            unindent_choices = [True]
        elif {indent.removeprefix(shared) for indent in indents} <= {"", " "}:
            unindent_choices = [False]  # Nobody indents by just one more space, so that is a gap.
        else:
            unindent_choices = [True, False]
        top_choices = [False, True] if any(layer.above > above for layer in drawn) else [False]
        for unindents_each, keeps_top in product(unindent_choices, top_choices):
            layers = []
            for layer in stack:
                indent = layer.indent if unindents_each else shared
                top = [""] * (layer.above - above) if keeps_top else []
                layers.append(top + [line[len(indent) :] for line in layer.lines])
            # If a row starts with a drawn gap, the indentation before it is surely layout.
            draws_edge = any(line[:1] in self.gaps for lines in layers for line in lines if line)
            loose = 0 if draws_edge else max(len(shared) - (drawn[0].closing or 0), 0)
            yield layers, Margins(above, shared, loose)


def _branches(options: Sequence[Sequence[LayerText]]) -> list[list[LayerText]]:
    """Returns the readings of a stack, given the one or two readings of each of its layers.

    An author draws all layers in the same way, so all take their first reading, or all their last.
    """
    ends = (0, -1) if any(len(readings) > 1 for readings in options) else (0,)
    return [[readings[end] for readings in options] for end in ends]


def _on_one_line(lines: Iterable[str]) -> str:
    """Returns the lines as a TOML string with '/' between the rows and '.' for each space."""
    rows = dedent("\n".join(lines)).split("\n")
    return json_text("/".join(row.rstrip().replace(" ", ".") or "." for row in rows))


def _indent(lines: Iterable[str]) -> str:
    """Returns the white space with which all lines start, apart from blank ones."""
    return commonprefix([line[: -len(line.lstrip())] for line in lines if line.strip()])


def _is_padded(rows: Iterable[str]) -> bool:
    return any(row.endswith(" ") for row in rows)


def _has_leading_gaps(rows: Iterable[str]) -> bool:
    return any(row.startswith(" ") for row in rows)
