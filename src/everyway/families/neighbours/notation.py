"""Reads and writes the text of a Neighbours puzzle: the picture of its board, and its moves."""

import re
from collections.abc import Collection, Iterable, Iterator

from everyway.families import toml
from everyway.families.grammar import only_reading, readings, without_style, words_in
from everyway.families.marks import Marks
from everyway.families.neighbours.spec import Drop, NeighboursSpec
from everyway.grids.grid import Cell
from everyway.pictures.colours import named
from everyway.support import limits
from everyway.support.errors import InputError, brief
from everyway.support.text import characters, pad, width

_GAPS = (".", "-", "_", "・", "·")
NO_HOLE = (*_GAPS, "", " ")


def read_board(value: object, marbles: Collection[str]) -> tuple[dict[Cell, str], Cell]:
    """Returns each hole's colour, and the numbers of rows and columns of the picture."""
    if not isinstance(value, str):
        raise InputError(f"a board is text in quotes, not {brief(value)}")
    spelling = {fold(name): name for name in marbles}  # a colour keeps its first spelling
    # A hole is one character, unless spaces separate the holes or each row names one colour.
    rows = [row.strip() for row in re.split(r"[/\r\n]", value)]
    is_separated = any(len(words_in(row)) > 1 or row.endswith(",") for row in rows)
    are_letters = all(fold(letter) in (*spelling, *NO_HOLE) for letter in {*"".join(rows)})
    are_names = any(fold(row) in spelling or named(row) for row in rows if len(row) > 1)
    has_words = is_separated or (are_names and not are_letters)
    if re.fullmatch(r"[^\s/]+( / [^\s/]+)+", value):  # These spaces can only be padding.
        value = value.replace(" / ", "/")
    pictures = readings(value, _GAPS, words=has_words)

    def holes_in(fields: Marks) -> Marks:
        return {hole: word for hole, word in fields.items() if fold(word) not in NO_HOLE}

    limits.require(len(holes_in(pictures[0].fields())), limits.HOLES, "holes")
    size = max(picture.height for picture in pictures), max(picture.width for picture in pictures)
    limits.require(size[0] * size[1], limits.CELLS, "positions in the picture")
    if not (words := only_reading(holes_in(picture.fields()) for picture in pictures)):
        raise InputError("there are no holes")
    full_names = _initials(dict.fromkeys(words.values()), marbles)
    holes = {
        hole: full_names.get(word) or spelling.setdefault(fold(word), word)
        for hole, word in words.items()
    }
    limits.require(len(spelling), limits.COLOURS, "colours")
    return holes, (max(row for row, _ in pictures[0].fields()) + 1, pictures[0].width)


def fold(name: str) -> str:
    """Returns a colour's name without its letter case and style, for comparing."""
    return without_style(name).casefold()


def _abbreviated(letter: str, colours: Iterable[str]) -> list[str]:
    """Returns the colours that a letter may stand for. As in printing, K is black, B blue."""
    return [c for c in colours if ("k" if fold(c) == "black" else fold(c)[:1]) == fold(letter)]


def _stands_for(word: str, marbles: Collection[str]) -> list[str]:
    """Returns the marbles' colours that the word may mean, where either may be just an initial."""
    initials = [c for c in marbles if fold(word) == fold(c)[0]]
    if named(word):  # Any other word would pass for a colour by its first letter.
        initials += [c for c in marbles if fold(c) == fold(word)[:1]]
    spelt_out = [c for c in marbles if named(word) and _abbreviated(c, [word])]
    return _abbreviated(word, marbles) or spelt_out or initials


def _initials(words: Collection[str], marbles: Collection[str]) -> dict[str, str]:
    """Maps words on the board to the marbles' colours, where one side uses initials.

    This applies only if the board and the marbles have no name in common.
    """
    if not set(map(fold, marbles)).isdisjoint(map(fold, words)):
        return {}
    meant: dict[str, str] = {}
    for word in words:
        colours = _stands_for(word, marbles)
        if fold(word) == "b" and "k" not in map(fold, words):  # B might then mean black
            colours = [colour for colour in marbles if fold(colour)[0] == "b"]
        if len(colours) > 1:
            raise InputError(
                f"{word!r} could be {' or '.join(colours)}; name colours as the marbles do"
            )
        if colours:
            meant[word] = colours[0]
    if len(set(meant.values())) < len(set(map(fold, meant))):
        raise InputError("two colours share an initial; name colours as the marbles do")
    return meant


def strange_colours(spec: NeighboursSpec) -> Iterator[str]:
    """Yields a message for each colour of a hole that is probably a mistake.

    A hole may have a colour that no marble has, but a typing mistake or a mark for a gap looks the
    same.
    """
    from difflib import get_close_matches

    marbles = spec.marbles
    are_letters = all(len(characters(colour)) == 1 for colour in marbles)
    for name in dict.fromkeys(colour for colour in spec.holes.values() if colour not in marbles):
        alike = [c for c in marbles if named(name) and named(c) == named(name)]
        alike += _stands_for(name, marbles)
        is_letter = are_letters and len(name) == 1 and name.isalpha()
        if alike or fold(name) in ("x", "o") or not (is_letter or named(name)):
            near = alike or get_close_matches(name[:100], marbles, n=1)
            yield (
                f"no marble has the colour {brief(name)}; write "
                + "".join(f"{colour!r} for that colour, " for colour in near[:1])
                + f"'.' for no hole, or {toml.key(name[:100])} = 0 under [marbles] if it is a "
                "colour of its own"
            )


def draw(spec: NeighboursSpec) -> list[str]:
    """Returns the rows of a picture that reads back as the same board."""
    columns = max(map(width, spec.holes.values()))
    rows = [
        " ".join(pad(spec.holes.get((row, x), "."), columns) for x in range(spec.size[1])).rstrip()
        for row in range(spec.size[0])
    ]
    if spec.size[1] == 1:
        rows = [f"{row}," for row in rows]  # or a word could pass for a row of letters
    return rows


def parse_move(spec: NeighboursSpec, move: object) -> Drop:
    """Returns a move from text such as "0,2 red" or "02r"."""
    if isinstance(move, Drop):
        return move
    text = str(move).strip()
    match = re.fullmatch(r"(\d{1,9})[,\s]+(\d{1,9})[,\s:=]*(\D\S*|(?<=\s)\S+)", text)
    match = match or re.fullmatch(r"(\d)(\d)(\D+)", text)
    if not match:
        raise InputError(
            f"cannot read {brief(text)}; write a row, a column and a colour: '0,2 red'"
        )
    word = fold(match[3].strip())
    exact = [colour for colour in spec.marbles if fold(colour) == word]
    meant = exact or _abbreviated(word, spec.marbles)
    colour = meant[0] if len(meant) == 1 else toml.match_name(word, spec.marbles, "colour")
    return Drop(int(match[1]), int(match[2]), colour)
