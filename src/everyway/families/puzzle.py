"""What every family of puzzles provides, and what a solution is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from copy import copy
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from everyway.families.optional import OptionalMethods
from everyway.grids.grid import Cell
from everyway.modelling.covers import why_no_cover
from everyway.modelling.model import Model
from everyway.modelling.numbering import Numbering
from everyway.modelling.rules import Fact, Move, Rules
from everyway.pictures.scene import Play, Scene, Setup, Step
from everyway.support.errors import CheckFailed, IllegalMove, unknown
from everyway.support.text import json_text
from everyway.symmetry.census import Counts
from everyway.symmetry.group import Symmetry

if TYPE_CHECKING:
    from everyway.solids.slides import Slide

COUNTS: tuple[str, ...] = Counts._fields
_BYTES_A_SOLUTION, _BYTES_A_FACT = 200, 16


class Origin(NamedTuple):
    """All that it takes to load the same puzzle again."""

    suffix: str
    data: bytes
    parameters: Mapping[str, Any]


class Aim(NamedTuple):
    """What stands in for an objective: a value that it must reach. None is any."""

    value: int | None
    exact: bool  # the value is the optimum, so none is better


class Claim(NamedTuple):
    """What a file says of the result of a count. It holds if any one of its readings does."""

    take_apart: bool
    readings: Sequence[Mapping[str, int]]  # each by the names of a result's attributes


class Puzzle(OptionalMethods, ABC):
    """Get one from `load`, `packing`, `neighbours` or `Custom`.

    Methods that docs/api.md leaves out are for everyway's own use.
    """

    name = "puzzle"
    title = ""
    source = ""
    expect: Mapping[str, int] = {}
    expect_apart: Mapping[str, int] = {}  # the same for the assemblies that come apart
    notes: Sequence[str] = []  # information about the file that changes no count
    origin: Origin | None = None
    aim: Aim | None = None

    encodings: Sequence[str] = ("direct",)  # the first is the default
    #: It is a `GamePuzzle`.
    is_game = False
    #: Its model is known to be an exact cover, without building it.
    is_exact_cover = False
    #: The family derives its symmetries. Those that a user claims must be checked.
    symmetries_are_proven = True
    #: Its symmetries were derived or declared. Otherwise `distinct` says nothing beyond `all`.
    knows_symmetries = True
    #: Each move is the label of a shown variable, so a symmetry maps move orders to move orders.
    moves_are_facts = True
    #: It has `moves_to`, so that the moves of a solution's image need no solver.
    maps_moves = False
    #: Its solutions have move orders.
    has_moves = True
    #: A solution is shown as a strip of boards, and not as one.
    shows_each_move = False
    #: That strip is headed by the start, which says more than the end does.
    shows_start = False
    #: The cells of its board, if each step lays one piece and every solution tiles them all.
    filled: frozenset[Cell] | None = None
    #: Counting replays each solution, since a user's rules may reject what the model allows.
    replays_when_counted = False

    @cached_property
    def _models(self) -> dict[str, Model]:
        return {}

    def without_caches(self) -> "Puzzle":
        """The same puzzle without what it has worked out so far, for timing a build."""
        return copy(self)

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle leaves out all that can be worked out again."""
        kind = type(self)
        cached = [n for n in vars(self) if isinstance(getattr(kind, n, None), cached_property)]
        return {name: value for name, value in vars(self).items() if name not in cached}

    def encoding(self, name: str | None) -> str:
        """The encoding of this name, or the default one."""
        name = self.encodings[0] if name is None else name.casefold()
        if name not in self.encodings:
            raise unknown(f"{self.family} encoding", name, self.encodings)
        return name

    def model(self, encoding: str | None = None) -> Model:
        """The puzzle as constraints."""
        encoding = self.encoding(encoding)
        if encoding not in self._models:
            model = self.build(encoding)
            if self.aim and model.objective:
                value, exact = self.aim
                cost = None if value is None else model.objective.cost_of(value)
                model = model.with_cost(cost if exact else None, cost)
            self._models[encoding] = model
        return self._models[encoding]

    @property
    def optimises(self) -> bool:
        """Whether only the best solutions count, and their value is yet to be found."""
        return False

    @property
    def has_objective(self) -> bool:
        """Whether only the best solutions count, be their value known or not."""
        return self.optimises or self.aim is not None

    def aiming_at(self, value: int | None, *, exact: bool) -> Self:
        """The puzzle in which a solution must have this value, or one at least as good, or any."""
        variant = copy(self)
        variant.aim = Aim(value, exact)
        return variant

    @property
    def optimum(self) -> int | None:
        """The value to which the objective has been fixed, if any."""
        return self.aim.value if self.aim and self.aim.exact else None

    @abstractmethod
    def build(self, encoding: str) -> Model:
        """A new model. Every encoding has the same shown variables, with the same numbers."""

    def why_no_exact_cover(self, encoding: str | None = None) -> str | None:
        """Why the model cannot be rewritten as an exact cover, or None if it can."""
        return None if self.is_exact_cover else self._why_no_cover(self.encoding(encoding))

    @cached_property
    def _why_no_cover(self) -> Callable[[str], str | None]:
        return cache(lambda encoding: why_no_cover(self.model(encoding)))

    @property
    @abstractmethod
    def rules(self) -> Rules | None:
        """The puzzle as moves."""

    def shown(self) -> Mapping[Fact, int]:
        """The number of each shown variable, by its label. A family knows it without a model."""
        model = self.model()
        return {model.labels[variable]: variable for variable in model.shown}

    def numbering(self) -> Numbering:
        """The shown variables, for going between their labels and their numbers."""
        return Numbering(self.name, self.shown())

    @property
    def facts_give_moves(self) -> bool:
        """Whether `decode` can do without helpers."""
        return not self.model().has_helpers

    def symmetries(self) -> Sequence[Symmetry]:
        """Enough symmetries to generate all."""
        return ()

    @abstractmethod
    def decode(self, true: Sequence[Hashable]) -> tuple[Move, ...]:
        """A move order, from the labels of the true variables, helpers included."""

    def moves_to(self, facts: Collection[Fact], moves: Sequence[Move]) -> tuple[Move, ...]:
        """A move order for these facts, from one for any image of theirs."""
        raise NotImplementedError

    def check(self, solution: "Solution") -> None:
        """Replays the solution through the rules, and raises CheckFailed if they reject it."""
        rules = self.rules
        if rules is None:
            return
        try:
            reached = rules.replay(solution.moves)
        except IllegalMove as error:
            raise CheckFailed(f"{self.name}: the rules reject a solution: {error}") from None
        if reached != solution.facts and set(reached) != set(solution.facts):
            raise CheckFailed(f"{self.name}: a solution's moves lead to another solution")

    @abstractmethod
    def describe(self, solution: "Solution") -> dict[str, Any]:
        """The solution's own fields in JSON."""

    def read_moves(self, fields: Mapping[str, Any]) -> tuple[Move, ...]:
        """The inverse of `describe`. A certificate needs it where moves are facts."""
        raise NotImplementedError

    def json_fields(self, solution: "Solution") -> str:
        """`describe` as JSON without its braces. A family may know a quicker way."""
        return json_text(self.describe(solution))[1:-1]

    @abstractmethod
    def board(self) -> Scene:
        """The picture before the first move."""

    @abstractmethod
    def steps(self, moves: Sequence[Move], facts: Collection[Fact]) -> list[Step]:
        """What each move lays over the board."""

    def position(self, moves: Sequence[Move]) -> Scene:
        """The picture after some moves, or with some facts, that need not make a solution."""
        return self.board().then(*self.steps(moves, ()))

    def values(self, facts: Collection[Fact]) -> dict[Hashable, int]:
        """The value that these facts give each integer, by its label."""
        return {}

    def tray(self) -> list[tuple[str, Scene]]:
        """What there is to place, with captions."""
        return []

    def claims(self, *, take_apart: bool) -> list[Claim]:
        """What there is to verify: all; or with `take_apart`, the result of taking it apart."""
        if take_apart:
            counts = self.expect_apart or self.expect
            return [Claim(True, [counts])] if counts else []
        both = (False, self.expect), (True, self.expect_apart)
        return [Claim(apart, [counts]) for apart, counts in both if counts]

    @property
    def heading(self) -> str:
        """What stands over its pictures."""
        return self.title or self.name

    def setup(self) -> Setup:
        """The unsolved puzzle, ready to be drawn."""
        return Setup(self.heading, self.board(), self.tray())

    def __repr__(self) -> str:
        return f"<{self.family} puzzle {self.name!r}>"

    def __str__(self) -> str:
        from everyway.pictures.terminal import puzzle_text

        return puzzle_text(self.setup())

    def _repr_svg_(self) -> str:
        from everyway.pictures.sheet import puzzle_sheet

        return puzzle_sheet(self.setup(), self.source)


class Solution(NamedTuple):
    """One solution of a puzzle, which may stand for its whole orbit."""

    puzzle: Puzzle
    facts: tuple[Fact, ...]  # the labels of the shown variables that are true
    moves: tuple[Move, ...]  # one order of play that reaches it
    orbit: int = 1  # how many of `all` it stands for
    symmetric: bool = False  # some symmetry maps it onto itself

    @property
    def values(self) -> dict[Hashable, int]:
        """The value of each shown integer, by its label; or of each place at the end of a game."""
        return self.puzzle.values(self.facts)

    @property
    def slides(self) -> "tuple[Slide, ...] | None":
        """The slides that take it apart, if that was asked for."""
        return getattr(self.moves, "slides", None)

    @property
    def level(self) -> tuple[int, ...] | None:
        """The moves of those to each separation, as BurrTools gives them."""
        return getattr(self.moves, "level", None)

    @property
    def choices(self) -> tuple[Move, ...]:
        """What hints and clues deal in: its moves, where those are facts, or else its facts."""
        return self.moves if self.puzzle.moves_are_facts else self.facts

    @property
    def size(self) -> int:
        """About the bytes that it takes in a list."""
        return _BYTES_A_SOLUTION * (1 + len(self.slides or ())) + _BYTES_A_FACT * len(self.facts)

    def to_json(self) -> str:
        return f'{{"orbit": {self.orbit}, {self.puzzle.json_fields(self)}}}'

    def to_dict(self) -> dict[str, Any]:
        return {"orbit": self.orbit, **self.puzzle.describe(self)}

    def steps(self) -> list[Step]:
        """What each of its moves lays over the board."""
        return self.puzzle.steps(self.moves, self.facts)

    def play(self) -> Play:
        """The solution, ready to be drawn."""
        puzzle, steps = self.puzzle, self.steps()
        style = puzzle.shows_each_move, puzzle.filled, puzzle.shows_start
        more = puzzle.remark(self.moves), self.slides or ()
        orbit = self.orbit if puzzle.knows_symmetries else 0
        return Play(puzzle.board(), steps, orbit, self.symmetric, *style, *more)

    def __str__(self) -> str:
        from everyway.pictures.terminal import solution_text

        return solution_text(self.play())

    def _repr_svg_(self) -> str:
        from everyway.pictures.sheet import solutions_sheet

        return solutions_sheet(self.puzzle.heading, "", self.puzzle.board(), [self.play()])
