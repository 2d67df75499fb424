"""The interface that every kind of puzzle implements, and the solutions of a puzzle.

A question that needs more than this, such as `calendar`, defines a protocol in its own file, and
asks for it with `require`.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple, Protocol, Self, TypeVar, runtime_checkable

from everyway.families.scenes import Scenes
from everyway.grids.slides import Slide
from everyway.modelling.aim import Aim
from everyway.modelling.covers import why_no_cover
from everyway.modelling.model import Model
from everyway.modelling.rules import Fact, Move, Rules
from everyway.pictures.scene import Play, Step
from everyway.support.errors import CheckFailed, IllegalMove, InputError, unknown
from everyway.symmetry.census import Counts
from everyway.symmetry.group import Symmetry

T = TypeVar("T")

#: The names of the three counts.
COUNTS: tuple[str, ...] = Counts._fields

# Python takes about this much memory for a solution in a list, and for each of its facts.
_BYTES_PER_SOLUTION = 200
_BYTES_PER_FACT = 16


class Origin(NamedTuple):
    """The file from which a puzzle was loaded, with all that it takes to load it again."""

    suffix: str
    data: bytes
    parameters: Mapping[str, Any]


class Find(Protocol):
    """A solution that a back end has found, and the image of it that the user is to see.

    That image is the result of applying a symmetry, which may be the identity. `Puzzle.moves_to`
    takes from here whatever it needs to work out the moves that lead to the image.
    """

    @property
    def moves(self) -> tuple[Move, ...] | None:
        """The moves that lead to the found solution, if the back end knows them."""

    @property
    def is_image(self) -> bool:
        """Whether the solution to show may be another than the one that was found."""

    @property
    def is_proved(self) -> bool:
        """Whether the symmetries are proved, so that the image is sure to be a solution."""

    def labels(self) -> Iterable[Hashable]:
        """Returns the labels of the found solution's true variables, helpers included."""

    def image_labels(self) -> Iterable[Hashable]:
        """Returns the same for the image. If there are helpers, that takes a call of a solver."""

    def image_of(self, moves: Sequence[Move]) -> tuple[Move, ...]:
        """Maps the found solution's moves to the image's. Each move must be a fact."""


class shared_property(cached_property[T]):
    """A cached property of a puzzle that does not depend on its aim, so that variants share it."""


class Puzzle(ABC):
    """A puzzle, which has two descriptions: a model for the solvers, and rules to check them.

    Users get one from `load`, `packing`, `neighbours`, `sliding` or `Custom`. Attributes and
    methods that the manual does not name are internal.
    """

    family: str
    name = "puzzle"
    title = ""
    source = ""
    #: The counts that its file expects, and those that it expects after taking apart.
    expect: Mapping[str, int] = {}
    expect_apart: Mapping[str, int] = {}
    #: Remarks on its file that change no count.
    notes: Sequence[str] = []
    origin: Origin | None = None

    #: The names of the ways in which it can be modelled. The first is the default.
    encodings: Sequence[str] = ("direct",)
    #: What a solution must achieve in the objective, if there is one.
    aim = Aim()
    #: The symmetries that its user declared. It is None if the family derives them itself.
    declared_symmetries: Sequence[Symmetry] | None = None
    #: The full name of the `Method` that finds its solutions. That is imported when it is needed.
    search_method = "everyway.search.model_search.ModelSearch"
    #: If it takes no clues, an error message to use in place of the general one.
    why_no_clues = ""

    # The model

    @abstractmethod
    def _build(self, encoding: str) -> Model:
        """Builds a model. Every encoding has the same shown variables, with the same numbers."""

    @cached_property
    def _models(self) -> dict[str, Model]:
        return {}

    def model(self, encoding: str | None = None) -> Model:
        """Returns the puzzle as variables and constraints."""
        encoding = self.encoding(encoding)
        if encoding not in self._models:
            model = self._build(encoding)
            # Once a search has set a bound, a constraint takes the place of the objective.
            if model.objective and self.aim.has_objective and not self.aim.is_open:
                bound = self.aim.bound
                cost = None if bound is None else model.objective.cost_of(bound)
                model = model.with_cost(None if self.aim.optimum is None else cost, cost)
            self._models[encoding] = model
        return self._models[encoding]

    @cached_property
    def _why_no_cover(self) -> dict[str, str | None]:
        return {}

    def why_no_exact_cover(self, encoding: str | None = None) -> str | None:
        """Returns why its model cannot be rewritten as an exact cover, or None if it can."""
        encoding = self.encoding(encoding)
        if encoding not in self._why_no_cover:
            self._why_no_cover[encoding] = why_no_cover(self.model(encoding))
        return self._why_no_cover[encoding]

    def encoding(self, name: str | None) -> str:
        """Returns the encoding of this name, or the default one. An unknown name is refused."""
        name = self.encodings[0] if name is None else name.casefold()
        if name not in self.encodings:
            raise unknown(f"{self.family} encoding", name, self.encodings)
        return name

    def shown(self) -> Mapping[Fact, int]:
        """Returns each shown variable's number by its label. An override need not build a model."""
        model = self.model()
        return {model.labels[variable]: variable for variable in model.shown}

    def symmetries(self) -> Sequence[Symmetry]:
        """Returns generators of its group of symmetries."""
        return self.declared_symmetries or ()

    def obstacle(self) -> str | None:
        """Returns a simple reason why there is no solution, if one is found without a search."""
        return None

    def aiming_at(self, aim: Aim) -> Self:
        """Returns the same puzzle with another demand on its objective."""
        variant = self._variant()
        variant.aim = aim
        return variant

    def with_clues(self, clues: Iterable[Move]) -> "Puzzle":
        """Returns the puzzle in which these moves or facts are given in advance."""
        return taking_clues(self).with_given(clues)

    # The rules

    @property
    @abstractmethod
    def rules(self) -> Rules | None:
        """The puzzle as moves, if it has such a description."""

    @abstractmethod
    def moves_to(self, facts: Sequence[Fact], find: Find) -> tuple[Move, ...]:
        """Returns an order of moves that leads to the solution with these facts."""

    def check(self, solution: "Solution") -> None:
        """Replays the solution through the rules, and raises CheckFailed if they reject it."""
        if self.rules is not None:
            reached = self._replay(self.rules, solution)
            if reached != solution.facts and set(reached) != set(solution.facts):
                raise CheckFailed(f"{self.name}: a solution's moves lead to another solution")

    def _replay(self, rules: Rules, solution: "Solution") -> Collection[Fact]:
        try:
            return rules.replay(solution.moves)
        except IllegalMove as error:
            raise CheckFailed(f"{self.name}: the rules reject a solution: {error}") from None

    # Showing it

    @property
    @abstractmethod
    def scenes(self) -> Scenes:
        """Its pictures."""

    @abstractmethod
    def describe(self, solution: "Solution") -> str:
        """Returns the solution's fields as the text of a JSON object, without the braces."""

    def values(self, facts: Collection[Fact]) -> dict[Hashable, int]:
        """Returns the value that these facts give each integer, by its label."""
        return {}

    @property
    def heading(self) -> str:
        """The text that stands over its pictures."""
        return self.title or self.name

    @property
    def finds_symmetries(self) -> bool:
        """Whether its user asked for the symmetries of its model to be found."""
        return False

    @property
    def has_symmetries(self) -> bool:
        """False if its user declared no symmetry, in which case only the count `all` is shown."""
        declared = self.declared_symmetries
        return declared is None or bool(declared) or self.finds_symmetries

    def refusal(self, why: str) -> InputError:
        """Returns the error to raise if something cannot be done with this puzzle."""
        return InputError(f"{self.name}: {why}")

    def __repr__(self) -> str:
        return f"<{self.family} puzzle {self.name!r}>"

    def __str__(self) -> str:
        from everyway.pictures.terminal import puzzle_text

        return puzzle_text(self.scenes.setup(self.heading))

    def _repr_svg_(self) -> str:
        from everyway.pictures.sheet import puzzle_sheet

        return puzzle_sheet(self.scenes.setup(self.heading), self.source).svg()

    # Copies

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle leaves out the cached properties, which can be computed again."""
        return self._attributes(keeping=())

    def _variant(self) -> Self:
        """Returns a copy that keeps what has been computed of the shared properties."""
        variant = copy(self)
        vars(variant).update(self._attributes(keeping=shared_property))
        return variant

    def _attributes(self, keeping: type | tuple[()]) -> dict[str, Any]:
        """Returns its attributes, without the cached properties that are not of type `keeping`."""
        attributes = {}
        for name, value in vars(self).items():
            declared = getattr(type(self), name, None)
            if isinstance(declared, keeping) or not isinstance(declared, cached_property):
                attributes[name] = value
        return attributes


class PlacementPuzzle(Puzzle):
    """A puzzle in which each move places a thing, such as a piece or a marble, that then stays.

    Each move is then itself a fact of the solution. So a symmetry maps move orders to move orders,
    and the solutions that follow from some moves are those that have these facts.
    """

    @property
    @abstractmethod
    def rules(self) -> Rules:
        """The puzzle as moves."""

    @abstractmethod
    def read_moves(self, fields: Mapping[str, Any]) -> tuple[Move, ...]:
        """Returns a solution's moves from its fields in JSON, as a certificate stores them."""

    @property
    def solutions_nest(self) -> bool:
        """Whether one solution may contain another, as it can when cells may stay empty."""
        return False

    @abstractmethod
    def parse_move(self, move: Any) -> Move:
        """Returns the move that a user has typed, or has taken from a solution."""

    def move_text(self, move: Move) -> str:
        """Returns the move as a user would type it."""
        return str(move)

    def given(self) -> list[Move]:
        """Returns the moves that are made in advance."""
        return []


def require(puzzle: Puzzle, protocol: Any, what_is_for: str) -> Any:
    """Returns the puzzle if it has the protocol's methods, and raises InputError otherwise.

    `what_is_for` begins the message, and says which puzzles the feature is for.
    """
    if not isinstance(puzzle, protocol):
        raise puzzle.refusal(f"{what_is_for}, not for the family {puzzle.family}")
    return puzzle


@runtime_checkable
class TakesClues(Protocol):
    """A puzzle in which some moves or facts can be given in advance."""

    def with_given(self, clues: Iterable[Move]) -> Puzzle:
        """Returns the puzzle in which these are given too."""

    def given(self) -> list[Move]:
        """Returns those that are given already."""

    def move_text(self, move: Move) -> str:
        """Returns a move or a fact as a user would type it."""


def taking_clues(puzzle: Puzzle) -> TakesClues:
    """Returns the puzzle if it can take clues, and refuses it otherwise."""
    if puzzle.why_no_clues:
        raise puzzle.refusal(puzzle.why_no_clues)
    what_is_for = "clues and placements are for packings and for models of your own"
    taker: TakesClues = require(puzzle, TakesClues, what_is_for)
    return taker


class Solution(NamedTuple):
    """One solution of a puzzle, which may stand for all of its images under the symmetries."""

    puzzle: Puzzle
    facts: tuple[Fact, ...]  # the labels of the shown variables that are true
    moves: tuple[Move, ...]  # one order of play that reaches it
    orbit: int = 1  # how many of `all` it stands for
    symmetric: bool = False  # whether a symmetry other than the identity maps it onto itself

    @property
    def values(self) -> dict[Hashable, int]:
        """The value of each shown integer by its label, or of each place at the end of a game."""
        return self.puzzle.values(self.facts)

    @property
    def slides(self) -> tuple[Slide, ...] | None:
        """The slides that take it apart, if that was asked for."""
        return getattr(self.moves, "slides", None)

    @property
    def level(self) -> tuple[int, ...] | None:
        """The number of slides before each separation of its pieces, as BurrTools counts them."""
        return getattr(self.moves, "level", None)

    @property
    def choices(self) -> tuple[Move, ...]:
        """Its facts, in the order of play if they are moves. Hints and clues are made of these."""
        return self.moves if isinstance(self.puzzle, PlacementPuzzle) else self.facts

    @property
    def size(self) -> int:
        """About how many bytes it takes in a list."""
        objects = 1 + len(self.slides or ())
        return _BYTES_PER_SOLUTION * objects + _BYTES_PER_FACT * len(self.facts)

    def to_json(self) -> str:
        return f'{{"orbit": {self.orbit}, {self.puzzle.describe(self)}}}'

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = json.loads(self.to_json())
        return fields

    def steps(self) -> list[Step]:
        """Returns what each of its moves lays over the board."""
        return self.puzzle.scenes.steps(self.moves, self.facts)

    def play(self) -> Play:
        """Returns the solution in the form in which it is drawn."""
        orbit = self.orbit if self.puzzle.has_symmetries else 0
        return self.puzzle.scenes.play(self.moves, self.facts, orbit, self.symmetric)

    def __str__(self) -> str:
        from everyway.pictures.terminal import solution_text

        return solution_text(self.play())

    def _repr_svg_(self) -> str:
        from everyway.pictures.sheet import solutions_sheet

        puzzle = self.puzzle
        return solutions_sheet(puzzle.heading, "", puzzle.scenes.board, [self.play()]).svg()
