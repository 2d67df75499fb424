"""Reads a move of sliding blocks as a user types it, such as "G down 2 left" or "G d2 l"."""

import re

from everyway.families.grammar import without_style
from everyway.families.toml import match_name
from everyway.games.sliding.spec import DIRECTIONS, WALL, BlockMove, SlidingSpec
from everyway.support.errors import InputError, brief

# A direction is written as its name, its first letter or an arrow.
_DIRECTION_OF = {
    word: step
    for (name, step), arrow in zip(DIRECTIONS.items(), "↑↓←→", strict=True)
    for word in (name, name[0], arrow)
}
_ANY_DIRECTION = "|".join(sorted(_DIRECTION_OF, key=len, reverse=True))
# One straight stretch of a move: a direction, and perhaps a number of cells.
_STRETCH = re.compile(rf"[\s,]*({_ANY_DIRECTION})\s*(\d{{0,3}})", re.IGNORECASE)


def read_move(spec: SlidingSpec, typed: str) -> BlockMove:
    """Returns the move that the text names. It need not be a legal one."""
    text = without_style(typed).strip()
    name, *rest = text.split(maxsplit=1) or [""]
    if not rest:  # no space follows the piece's name, as in "Gd"
        name = max(filter(text.startswith, spec.start), key=len, default=text[:1])
    route = text[len(name) :]
    if not route or _STRETCH.sub("", route):
        example = BlockMove(next(iter(spec.start)), 2, -1)
        raise InputError(f"cannot read {brief(text)}; write a piece and its way: '{example}'")
    rows = columns = 0
    for word, cells in _STRETCH.findall(route):
        down, right = _DIRECTION_OF[word.lower()]
        rows += down * int(cells or 1)
        columns += right * int(cells or 1)
    if len(tiles := [piece for piece in spec.start if piece.startswith(name + WALL)]) > 1:
        names = f"{brief(tiles[0])} to {brief(tiles[-1])}, in reading order at the start"
        raise InputError(f"several tiles have the mark {brief(name)}; they are named {names}")
    return BlockMove(match_name(name, spec.start, "piece"), rows, columns)
