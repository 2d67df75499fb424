"""What a family may add. Each method lets one more question or command take its puzzles.

The defaults refuse by name, or do nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from everyway.grids.grid import Cell
from everyway.modelling.rules import Move
from everyway.pictures.scene import Patch
from everyway.support.errors import InputError

if TYPE_CHECKING:
    from everyway.solids.sieve import Sieve

Date = tuple[str, ...]  # one label of each kind, such as a month and a day


class OptionalMethods:
    """A base of `Puzzle`, kept apart from what every family must have."""

    name: str
    family: str

    #: One solution may contain another, as when cells may stay empty.
    solutions_nest = False
    #: Only the assemblies that come apart count, and the moves of each are an `Assembly`.
    takes_apart = False
    #: One of its notes that holds only while every assembly counts.
    note_unless_apart = ""

    def is_tiny(self) -> bool:
        """Whether walking all its states takes less time than loading a solver."""
        return False

    def check_size(self) -> None:
        """Refuses a puzzle that is past a limit, if loading has not already."""

    def obstacle(self) -> str | None:
        """A simple proof that there is no solution, found without searching."""
        return None

    def relaxations(self) -> Iterable[tuple[str, Self]]:
        """Easier puzzles, each with what to say if it has a solution and this one has none."""
        return ()

    def to_file(self, format: str) -> str | None:
        """The whole puzzle as the text of a file, if the family has that format for its own."""
        return None

    def page_data(self, cells: Mapping[Cell, int], patches: Mapping[Patch, int]) -> dict[str, Any]:
        """What the web page needs to let a user play. The mappings number cells and patches."""
        return {}

    def beyond_rules(self) -> str | None:
        """What the model says and the rules do not, if anything. Walking them would miscount."""
        return None

    def move_text(self, move: Move) -> str:
        """The move as a user would type it."""
        return str(move)

    def caption(self, move: Move) -> str:
        """The move as it is shown."""
        return str(move)

    def given(self) -> list[Move]:
        """The moves that are made in advance."""
        return []

    def move_parser(self) -> Callable[[Move], Move]:
        """A function from a move as a user types it, or takes it from a solution, to the move."""
        raise self.not_for_it("hints are for packings, games and models of your own")

    def with_clues(self, clues: Iterable[Move]) -> Self:
        """The puzzle in which these moves too are made in advance."""
        raise self.not_for_it("clues and placements are for packings and for models of your own")

    def precedence(self, moves: Sequence[Move]) -> list[int]:
        """For each move of a solution, those that must come before it, as bits by position."""
        raise self.not_for_it("move orders are for games and for Neighbours")

    def rectangles(self) -> Iterator[tuple[tuple[int, ...], Self]]:
        """Each size that the pieces might fill, by rising area, with the puzzle of filling it."""
        raise self.not_for_it("rectangles are for packings of squares or cubes")

    def labels(self) -> dict[str, bool]:
        """The cells' labels in reading order, each with whether its cell stays uncovered."""
        return {}

    def dice(self) -> Sequence[Sequence[str]]:
        """Groups of labels, of which one each stays uncovered, if the puzzle says which."""
        return ()

    def on_date(self, date: Date) -> Self | int:
        """The puzzle in which these labels stay uncovered; or its count, if no move is possible."""
        raise NotImplementedError

    def on_any_date(self, kinds: Sequence[Sequence[str]]) -> tuple[Self, dict[str, Move]] | None:
        """One puzzle with the solutions of all dates, and the fact that shows each label in it."""
        return None

    def fingerprint(self) -> str:
        """A text that differs between any two puzzles whose dates have different counts."""
        raise NotImplementedError

    def piece_set(self, facts: Iterable[Move]) -> tuple[str, ...]:
        """The name of each piece that a solution lays, in the puzzle's order."""
        raise self.not_for_it("sets of pieces are for packings")

    def taken_apart(self) -> Self:
        """The puzzle in which only the assemblies that come apart count."""
        raise self.not_for_it("--take-apart is for packings on the cube grid")

    @property
    def sieve(self) -> "Sieve | None":
        """The search that takes its assemblies apart, if only those that come apart count."""
        return None

    def directions(self, moves: Sequence[Move], images: Sequence[Move]) -> list[Cell]:
        """Where a symmetry that takes these moves to their images takes a step along each axis."""
        raise NotImplementedError

    def needs_turning(self, moves: Sequence[Move]) -> bool:
        """Whether a hand cannot make these decoded moves, but might make those of an image."""
        return False

    def in_order(self, played: Sequence[Move], rest: Sequence[Move]) -> list[Move] | None:
        """The rest of a solution, in an order that can follow the played moves, if it has one."""
        return list(rest)

    def building_rules(self) -> dict[str, Any] | None:
        """What the web page needs to order the pieces of a solid that it has turned."""
        return None

    def remark(self, moves: Sequence[Move]) -> str:
        """What a picture of the solution with these moves should say of it."""
        return ""

    def packing(self, format: str) -> Any:
        """The `Spec` of a packing, for writing it in a format that holds only those."""
        raise self.not_for_it(f"{format} is for packings")

    def not_for_it(self, what_is_for: str) -> InputError:
        """The error for a question that its whole family cannot take."""
        return self.refusal(f"{what_is_for}, not for the family {self.family}")

    def refusal(self, why: str) -> InputError:
        """The error to raise if something cannot be done with this puzzle."""
        return InputError(f"{self.name}: {why}")
