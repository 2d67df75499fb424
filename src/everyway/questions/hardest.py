"""Finds how far each state of a game is from a goal, and which states are the farthest."""

from argparse import Namespace
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from everyway.cli.command import (
    BACKEND,
    HOW_MANY,
    JOBS,
    MEMORY,
    PUZZLE,
    SET,
    TABLE_FORMATS,
    TIME_LIMIT,
    Argument,
    command,
)
from everyway.cli.console import note
from everyway.cli.inputs import puzzle_and_output, search_options
from everyway.families.facts import jsonable
from everyway.families.puzzle import Puzzle, require
from everyway.formats.loading import PuzzleLike
from everyway.games.puzzle import GamePuzzle
from everyway.modelling.rules import Fact
from everyway.pictures import terminal
from everyway.questions.export import export
from everyway.questions.game_states import state_graph
from everyway.questions.inquiry import Inquiry
from everyway.support import limits
from everyway.support.errors import InputError, brief
from everyway.support.tables import Table
from everyway.support.text import json_document, plural, printable

if TYPE_CHECKING:
    from everyway.games.sliding.arrangements import Arrangements

# This many of the farthest states are given by default. The pictures of more would be long to read.
_DEFAULT_STATES = 10


@runtime_checkable
class _Rearrangeable(Protocol):
    """A puzzle whose pieces can be set out in other ways, as sliding blocks can."""

    def all_starts(self) -> "tuple[GamePuzzle, Arrangements]": ...

    def starting_at(self, facts: Collection[Fact], optimum: int) -> GamePuzzle: ...


@dataclass(frozen=True)
class Hardest:
    """The distances to a goal of all states that can be reached, or of all arrangements.

    States that are images of each other under a symmetry are counted separately.
    """

    puzzle: GamePuzzle
    distances: tuple[int, ...]  # those that states have, in rising order: 0, 1, 2 unless with costs
    counts: tuple[int, ...]  # the number of states at each of them
    dead: int  # states from which no goal can be reached
    facts: tuple[tuple[Fact, ...], ...]  # the facts of each of the first n farthest states
    all_starts: bool = False

    @property
    def states(self) -> int:
        return sum(self.counts) + self.dead

    @property
    def distance(self) -> int | None:
        """The distance of the farthest states, or None if no goal can be reached."""
        return max(self.distances, default=None)

    @property
    def farthest(self) -> list[Any]:
        """The farthest states, each in a form that can be given as the puzzle's `start`."""
        return list(map(self.puzzle.as_start, self.facts))

    def table(self) -> Table:
        return Table(["distance", "states"], list(zip(self.distances, self.counts, strict=True)))

    def to_json(self) -> str:
        farthest = [jsonable([*s.items()]) if isinstance(s, dict) else s for s in self.farthest]
        fields = {name: getattr(self, name) for name in ("states", "dead", "distance", "counts")}
        if self.puzzle.has_costs:
            fields["distances"] = self.distances
        return json_document(self.puzzle.name, **fields, farthest=farthest)

    def __str__(self) -> str:
        head = f"{plural(self.states, 'state')} can be reached"
        head = f"the pieces have {plural(self.states, 'arrangement')}" if self.all_starts else head
        head = printable(f"{self.puzzle.name}: {head}")
        if not self.counts:
            return f"{head}, and none is a goal."
        dead = f" From {self.dead} of them, no goal can be reached." if self.dead else ""
        need = f"{self.counts[-1]} need{'s' if self.counts[-1] == 1 else ''}"
        most = self.distances[-1]
        distance = f"a cost of {most}" if self.puzzle.has_costs else plural(most, "move")
        return f"{head}.{dead} The hardest: {need} {distance}."


def hardest(
    puzzle: PuzzleLike, n: int = _DEFAULT_STATES, *, all_starts: bool = False, **options: Any
) -> Hardest:
    """Returns the distances, with up to n of the farthest states. It ignores `most_moves`.

    With `all_starts`, it takes every arrangement of a sliding puzzle's pieces.
    """
    if not isinstance(n, int) or n < 0:
        raise InputError(f"the number of positions must be a whole number, not {brief(n)}")
    limits.require(n, limits.COUNT, "positions")
    with Inquiry(puzzle, options).watching() as inquiry:
        what_is_for = "distances from a goal are for games and sliding puzzles"
        game: GamePuzzle = require(inquiry.puzzle, GamePuzzle, what_is_for)
        if all_starts:
            rearrangeable: _Rearrangeable = require(
                game, _Rearrangeable, "all starts are for sliding puzzles"
            )
            game, arrangements = rearrangeable.all_starts()
            goals = arrangements.goals(inquiry.options.memory)
            counts, _, found = state_graph(
                inquiry, game, None, shortest=False, goals=goals
            ).distances(n)
            total = arrangements.count(inquiry.options.memory)
        else:
            counts, total, found = state_graph(inquiry, game, None, shortest=False).distances(n)
        states = sorted({image for state in found for image in game.group.orbit(state)})
    facts = tuple(map(game.facts_of, states[:n]))
    dead = total - sum(counts.values())
    return Hardest(game, tuple(counts), tuple(counts.values()), dead, facts, all_starts)


def _as_file(puzzle: Puzzle, arguments: Namespace) -> str:
    """Returns the text of a puzzle file whose start is one of the farthest states."""
    what_is_for = "writing a start as a puzzle file is for sliding puzzles"
    rearrangeable: _Rearrangeable = require(puzzle, _Rearrangeable, what_is_for)
    answer = hardest(puzzle, 1, all_starts=arguments.all_starts, **search_options(arguments))
    if answer.distance is None:
        raise puzzle.refusal("no state can reach a goal, so there is no start to write")
    note(str(answer))
    return export(rearrangeable.starting_at(answer.facts[0], answer.distance), "toml")


@command(
    PUZZLE,
    SET,
    BACKEND,
    TIME_LIMIT,
    JOBS,
    MEMORY,
    HOW_MANY,
    Argument(
        "--all-starts",
        "for sliding blocks: take every arrangement of the pieces",
        action="store_true",
    ),
    formats=(*TABLE_FORMATS, "toml"),
)
def run_hardest(arguments: Namespace) -> None:
    """Writes the number of states at each distance, and pictures of the farthest states."""
    with puzzle_and_output(arguments) as (puzzle, out):
        if out.format == "toml":
            out.write(_as_file(puzzle, arguments))
            return
        wanted = arguments.n or _DEFAULT_STATES
        answer = hardest(
            puzzle, wanted, all_starts=arguments.all_starts, **search_options(arguments)
        )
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
