"""Finds how far each state of a game is from a goal, and which states are the farthest."""

from argparse import Namespace
from dataclasses import dataclass
from typing import Any

from everyway.cli.command import (
    BACKEND,
    HOW_MANY,
    MEMORY,
    PUZZLE,
    SET,
    TABLE_FORMATS,
    TIME_LIMIT,
    command,
)
from everyway.cli.console import note
from everyway.cli.inputs import puzzle_and_output, search_options
from everyway.families.facts import jsonable
from everyway.families.puzzle import require
from everyway.formats.loading import PuzzleLike
from everyway.games.puzzle import GamePuzzle
from everyway.modelling.rules import Fact
from everyway.pictures import terminal
from everyway.questions.game_states import state_graph
from everyway.questions.inquiry import Inquiry
from everyway.support import limits
from everyway.support.errors import InputError, brief
from everyway.support.tables import Table
from everyway.support.text import json_document, plural, printable

# This many of the farthest states are given by default. The pictures of more would be long to read.
_DEFAULT_STATES = 10


@dataclass(frozen=True)
class Hardest:
    """The distances to a goal of all states that can be reached from the start.

    States that are images of each other under a symmetry are counted separately.
    """

    puzzle: GamePuzzle
    counts: tuple[int, ...]  # the number of states at each distance from a goal
    dead: int  # states from which no goal can be reached
    facts: tuple[tuple[Fact, ...], ...]  # the facts of each of the first n farthest states

    @property
    def states(self) -> int:
        return sum(self.counts) + self.dead

    @property
    def distance(self) -> int | None:
        """The distance of the farthest states, or None if no goal can be reached."""
        return len(self.counts) - 1 if self.counts else None

    @property
    def farthest(self) -> list[Any]:
        """The farthest states, each in a form that can be given as the puzzle's `start`."""
        return list(map(self.puzzle.as_start, self.facts))

    def table(self) -> Table:
        return Table(["distance", "states"], list(enumerate(self.counts)))

    def to_json(self) -> str:
        farthest = [jsonable([*s.items()]) if isinstance(s, dict) else s for s in self.farthest]
        fields = {name: getattr(self, name) for name in ("states", "dead", "distance", "counts")}
        return json_document(self.puzzle.name, **fields, farthest=farthest)

    def __str__(self) -> str:
        head = printable(f"{self.puzzle.name}: {plural(self.states, 'state')} can be reached")
        if not self.counts:
            return f"{head}, and none is a goal."
        dead = f" From {self.dead} of them, no goal can be reached." if self.dead else ""
        need = f"{self.counts[-1]} need{'s' if self.counts[-1] == 1 else ''}"
        return f"{head}.{dead} The hardest: {need} {plural(len(self.counts) - 1, 'move')}."


def hardest(puzzle: PuzzleLike, n: int = _DEFAULT_STATES, **options: Any) -> Hardest:
    """Returns the distances, with up to n of the farthest states. It ignores `most_moves`."""
    if not isinstance(n, int) or n < 0:
        raise InputError(f"the number of positions must be a whole number, not {brief(n)}")
    limits.require(n, limits.COUNT, "positions")
    with Inquiry(puzzle, options).watching() as inquiry:
        what_is_for = "distances from a goal are for games and sliding puzzles"
        game: GamePuzzle = require(inquiry.puzzle, GamePuzzle, what_is_for)
        graph = state_graph(inquiry, game, None, shortest=False)
        counts, dead, found = graph.distances(n)
        states = sorted({image for state in found for image in game.group.orbit(state)})
    return Hardest(game, tuple(counts), dead, tuple(map(game.facts_of, states[:n])))


@command(PUZZLE, SET, BACKEND, TIME_LIMIT, MEMORY, HOW_MANY, formats=TABLE_FORMATS)
def run_hardest(arguments: Namespace) -> None:
    """Writes the number of states at each distance, and pictures of the farthest states."""
    with puzzle_and_output(arguments) as (puzzle, out):
        answer = hardest(puzzle, arguments.n or _DEFAULT_STATES, **search_options(arguments))
        if out.format not in ("text", "json"):
            out.table(answer.table())
            return
        if out.format == "text" and answer.counts:
            out.line(f"{answer.table()}\n")
            for facts, start in zip(answer.facts, answer.farthest, strict=True):
                scene, remark = answer.puzzle.scenes.state(facts)
                out.line(terminal.text(terminal.scene_block(scene, out.style)))
                caption = f'start = "{start}"' if isinstance(start, str) else remark
                out.line(printable(caption) + "\n")
        out.answer(answer)
    if answer.counts and len(answer.facts) < answer.counts[-1]:
        note(f"the list of the hardest is cut at {len(answer.facts)}; -n N gives up to N")
