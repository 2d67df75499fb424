"""Presents a puzzle to the back ends, and chooses the one that searches its model."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Protocol, runtime_checkable

from everyway.backends import Backend, auto
from everyway.backends.counting import CountingBackend
from everyway.families.puzzle import Puzzle
from everyway.modelling.model import Model
from everyway.modelling.numbering import Numbering
from everyway.modelling.problem import Problem
from everyway.modelling.rules import Rules
from everyway.modelling.spelling_out import spelled_out
from everyway.modelling.widths import Widths
from everyway.search.options import Options
from everyway.support.errors import InputError


@runtime_checkable
class MayBeExactCover(Protocol):
    """A puzzle that can tell without building its model that this is an exact cover."""

    def is_exact_cover(self) -> bool: ...


@runtime_checkable
class MayBeTiny(Protocol):
    """A puzzle that can tell whether playing all its moves is quicker than loading a solver."""

    def is_tiny(self) -> bool: ...


@runtime_checkable
class MayExceedRules(Protocol):
    """A puzzle whose model may say more than its rules do, so that playing them would miscount."""

    def beyond_rules(self) -> str | None:
        """Returns the name of what the rules lack, if anything."""


@runtime_checkable
class MayBeWide(Protocol):
    """A puzzle whose model may have wide integers."""

    def widths(self, encoding: str) -> Widths:
        """Returns what is known of them."""

    def with_models(self, change: Callable[[Model], Model]) -> Puzzle:
        """Returns the same puzzle, with another form of its models."""


class PuzzleFormulation:
    """One encoding of a puzzle. It is the `Formulation` that backends/formulation.py describes."""

    def __init__(self, puzzle: Puzzle, encoding: str | None) -> None:
        self.puzzle = puzzle
        self.encoding = puzzle.encoding(encoding)
        self.aim = puzzle.aim

    @property
    def model(self) -> Model:
        return self.puzzle.model(self.encoding)

    @cached_property
    def problem(self) -> Problem:
        return self.model.problem()

    @cached_property
    def is_known_cover(self) -> bool:
        return isinstance(self.puzzle, MayBeExactCover) and self.puzzle.is_exact_cover()

    @property
    def why_no_cover(self) -> str | None:
        return None if self.is_known_cover else self.puzzle.why_no_exact_cover(self.encoding)

    @property
    def widths(self) -> Widths:
        return self.puzzle.widths(self.encoding) if isinstance(self.puzzle, MayBeWide) else Widths()

    @property
    def rules(self) -> Rules | None:
        return self.puzzle.rules

    @property
    def beyond_rules(self) -> str | None:
        return self.puzzle.beyond_rules() if isinstance(self.puzzle, MayExceedRules) else None

    @property
    def is_tiny(self) -> bool:
        return isinstance(self.puzzle, MayBeTiny) and self.puzzle.is_tiny()

    def spelled_out_for(self, objection: Callable[["PuzzleFormulation"], str | None]) -> Puzzle:
        """Returns the puzzle, with its wide integers spelled out if that ends an objection."""
        if (
            isinstance(self.puzzle, MayBeWide)
            and self.widths.can_be_spelled_out
            and objection(self)
        ):
            with suppress(InputError):  # The values may be too many with the other variables.
                narrow = self.puzzle.with_models(spelled_out)
                if not objection(PuzzleFormulation(narrow, self.encoding)):
                    return narrow
        return self.puzzle

    def numbering(self) -> Numbering:
        return Numbering(self.puzzle.name, self.puzzle.shown())

    def choose_backend(
        self, options: Options, *, counting: bool = False, excuse: str = ""
    ) -> Backend:
        """Returns the back end that the options name, or the one that `auto` chooses.

        A named one is refused if it cannot take the puzzle. `counting` says that it need only count
        the solutions. `excuse` is added to the refusal of a back end that could have counted them,
        to say why they must be listed.
        """
        if not (backend := options.named_backend):
            needs_model = bool(options.in_parts or options.encoding)
            return auto.choose(self, needs_model=needs_model)
        is_too_wide = self.widths.why_not_searched_as_clauses
        can_count = isinstance(backend, CountingBackend) and not is_too_wide
        must_list = not (counting and can_count) or self.aim.is_open
        if must_list and (objection := backend.objection(self)):
            raise self.puzzle.refusal(objection + (excuse if can_count else ""))
        if advice := backend.missing():
            raise InputError(advice)
        return backend
