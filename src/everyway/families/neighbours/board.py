"""What the picture of a Neighbours board means: which fields are holes, and of what colour."""

import re
from collections.abc import Collection, Iterable

from everyway.families.neighbours.spec import Drop, Spec
from everyway.families.picture_parser import Layers, Picture, Row, without_end, without_style
from everyway.families.toml import match_name
from everyway.modelling.grids import Cell
from everyway.pictures.colours import is_colour_name
from everyway.support import limits
from everyway.support.errors import InputError, brief
from everyway.support.text import characters, pad, width

NO_HOLE = (".", "-", "_", "・", "·", "", " ")


def read(value: object, marbles: Collection[str]) -> tuple[dict[Cell, str], Cell, list[str]]:
    """Each hole's colour, the rows and columns of the picture, and any doubts about it."""
    spelling = {fold(name): name for name in marbles}  # a colour keeps its first spelling
    rows, doubts = _rows(value, spelling)
    fields = {(y, x): word for y, row in enumerate(rows) for x, word in enumerate(row)}
    words: dict[Cell, str] = {hole: word for hole, word in fields.items() if word not in NO_HOLE}
    if not words:
        raise InputError("there are no holes")
    size = len(rows), max(map(len, rows))
    limits.require(len(words), limits.HOLES, "holes")
    limits.require(size[0] * size[1], limits.CELLS, "positions in the picture")
    if meant := _initials(dict.fromkeys(words.values()), marbles):
        doubts.append(", ".join(f"{word!r} was read as {name}" for word, name in meant.items()))
    holes = {
        hole: meant.get(word) or spelling.setdefault(fold(word), word)
        for hole, word in words.items()
    }
    limits.require(len(spelling), limits.COLOURS, "colours")
    return holes, size, doubts + _strange_colours(dict.fromkeys(holes.values()), marbles)


def fold(name: str) -> str:
    """A colour's name without its letter case and style, for comparing."""
    return without_style(name).casefold()


def abbreviated(letter: str, colours: Iterable[str]) -> list[str]:
    """The colours that a letter may stand for. By a printers' custom, K is black and B is blue."""
    return [c for c in colours if ("k" if fold(c) == "black" else fold(c)[:1]) == fold(letter)]


def _stands_for(word: str, marbles: Collection[str]) -> list[str]:
    """The marbles' colours of which the word is the initial, or which are its initial."""
    plain = [c for c in marbles if fold(word) == fold(c)[0] or fold(c) == fold(word)[:1]]
    return abbreviated(word, marbles) or [c for c in marbles if abbreviated(c, [word])] or plain


def _initials(words: Collection[str], marbles: Collection[str]) -> dict[str, str]:
    """If the board and the marbles share no name, initials on one side match words on the other."""
    if not set(map(fold, marbles)).isdisjoint(map(fold, words)):
        return {}
    meant: dict[str, str] = {}
    for word in words:
        colours = _stands_for(word, marbles)
        if fold(word) == "b" and "k" not in map(fold, words):  # so the custom may not be known
            colours = [colour for colour in marbles if fold(colour)[0] == "b"]
        if len(colours) > 1:
            raise InputError(
                f"{word!r} could be {' or '.join(colours)}; name colours as the marbles do"
            )
        meant |= {word: colours[0]} if colours else {}
    if len(set(meant.values())) < len(set(map(fold, meant))):
        raise InputError("two colours share an initial; name colours as the marbles do")
    return meant


def _strange_colours(colours: Collection[str], marbles: Collection[str]) -> list[str]:
    """A hole may have a colour that no marble has, but a slip or a mark for a gap looks alike."""
    doubts = []
    for name in (name for name in colours if name not in marbles):
        from difflib import get_close_matches

        near = _stands_for(name, marbles) or get_close_matches(name[:100], marbles, n=1)
        is_letter = len(name) == 1 and name.isalpha() and fold(name) not in "xo"
        if near:
            doubts.append(f"no marble has the colour {name!r}; did you mean {near[0]!r}?")
        elif not (is_letter or (len(name) > 1 and is_colour_name(name))):
            doubts.append(
                f"{brief(name)} was read as a hole, of a colour that no marble has; write '.' "
                "where there is no hole"
            )
    if not doubts and set(colours).isdisjoint(marbles):
        return ["no hole has the colour of a marble; name colours as the marbles do"]
    return doubts[: limits.NOTES]


def _rows(value: object, colours: Collection[str]) -> tuple[list[Row], list[str]]:
    """The fields of the board, and any doubts about them."""
    if not isinstance(value, str):
        raise InputError(f"a board is text in quotes, not {brief(value)}")
    picture = Picture(value, NO_HOLE, words=True)
    (rows,) = picture.fields or _without_separators(picture, colours)
    rows = [without_end(row) for row in rows]
    while rows and not rows[-1]:
        rows.pop()
    return [[w if fold(w) not in NO_HOLE else "." for w in row] for row in rows], picture.doubts


def _without_separators(picture: Picture, colours: Collection[str]) -> Layers:
    """One character a hole, unless the words themselves are colours."""
    lines = [line for line in picture.lines if line.strip()]
    words = [characters(word) for line in lines for word in line.split()]
    named = any(len(word) > 1 and fold("".join(word)) in colours for word in words)
    if not named and any(len(word) > 1 for word in words):
        letters = {letter for word in words for letter in word}.difference(NO_HOLE)
        spelt = any(is_colour_name("".join(word)) for word in words if len(word) > 2)
        initials = all(_stands_for(letter, colours) for letter in letters)
        if not spelt and (initials or all(len(characters(colour)) == 1 for colour in colours)):
            if len(words) > len(lines):
                raise InputError(
                    "this could be words, or one character a hole with spaces for gaps; write "
                    "gaps as '.', and name colours as the marbles do"
                )
            picture.doubt_spaces_as_gaps()
            return picture.marks()
        if len(words) == len(lines):
            raise InputError(
                "each row could be one colour or one character a hole, as none of it is a "
                "marble's colour; separate holes with spaces, and name colours as the marbles do"
            )
    longest = max((len(line.split()) for line in lines), default=0)
    full = [line for line in lines if len(line.split()) == longest]
    margin = min((len(line) - len(line.lstrip()) for line in full), default=0)
    single = all(len(word) == 1 for word in words)
    for number, line in enumerate(picture.lines, 1):
        shifted = len(line) - len(line.lstrip()) > margin or (single and "   " in line.strip())
        if shifted and 0 < len(line.split()) < longest:
            raise InputError(
                f"row {number} is short, and its spaces could be padding or missing holes; "
                "write '.' where there is no hole"
            )
    return picture.words()


def draw(spec: Spec) -> list[str]:
    """The rows of a picture that reads back as the same board."""
    columns = max(map(width, spec.holes.values()))
    rows = [
        " ".join(pad(spec.holes.get((row, x), "."), columns) for x in range(spec.size[1])).rstrip()
        for row in range(spec.size[0])
    ]
    if spec.size[1] == 1:
        rows = [f"{row}," for row in rows]  # or a word could pass for a row of letters
    return rows


def parse_move(spec: Spec, move: object) -> Drop:
    """A move from text such as "0,2 red" or "02r"."""
    if isinstance(move, Drop):
        return move
    text = str(move).strip()
    match = re.fullmatch(r"(\d{1,9})[,\s]+(\d{1,9})[,\s:=]*(\D\S*|(?<=\s)\S+)", text)
    if not (match := match or re.fullmatch(r"(\d)(\d)(\D+)", text)):
        raise InputError(
            f"cannot read {brief(text)}; write a row, a column and a colour: '0,2 red'"
        )
    colours, word = list(spec.marbles), fold(match[3].strip())
    initial = abbreviated(word, colours)
    exact = [colour for colour in colours if fold(colour) == word]
    meant = exact or (initial if len(initial) == 1 else [match_name(word, colours, "colour")])
    return Drop(int(match[1]), int(match[2]), meant[0])
