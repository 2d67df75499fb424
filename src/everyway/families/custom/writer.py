"""Writes a user's model with added clues as a Python file of its own."""

import ast
from collections.abc import Callable, Iterable

from everyway.families.puzzle import Origin, Puzzle
from everyway.modelling.rules import Fact
from everyway.support.files import decode

# This goes after the user's code. It redefines their `puzzle`, and keeps the original as `whole`.
_ENDING = """

def puzzle(whole=puzzle):
    \"\"\"The puzzle above, with clues.\"\"\"
    from everyway import Custom, Model

    made = whole(**{parameters!r})
    made = (Custom(made) if isinstance(made, Model) else made).with_clues([
{clues}    ])
    made.title, made.expect = {title!r}, {expect!r}
    return made
"""


def python_source(
    origin: Origin | None, puzzle: Puzzle, clues: Iterable[Fact], spell: Callable[[Fact], str]
) -> str | None:
    """Returns the source of the puzzle's Python file, followed by code that adds the clues.

    It returns None if there is no such file, or if its parameters are not Python literals. A clue
    that is not a literal is written as the text that `spell` gives.
    """
    if origin is None or origin.suffix != ".py" or not _is_literal(dict(origin.parameters)):
        return None
    written = (clue if _is_literal(clue) else spell(clue) for clue in clues)
    ending = _ENDING.format(
        parameters=dict(origin.parameters),
        clues="".join(f"        {clue!r},\n" for clue in written),
        title=puzzle.title,
        expect=dict(puzzle.expect),
    )
    return decode(origin.data).rstrip() + "\n" + ending


def _is_literal(value: object) -> bool:
    """Returns whether Python reads the value back from how it is printed."""
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False
