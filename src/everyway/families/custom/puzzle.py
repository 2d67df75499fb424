"""A puzzle made from a user's model, with whatever symmetries, rules and pictures they give."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, Self, runtime_checkable

from everyway.families.custom import wide
from everyway.families.custom.arguments import (
    by_encoding,
    clue_labels,
    refuse_two_meanings,
    statistic_terms,
)
from everyway.families.custom.facts import Facts
from everyway.families.custom.scenes import (
    Clues,
    Draw,
    DrawingStyle,
    Edges,
    ModelScenes,
    TrueLabels,
)
from everyway.families.facts import Tints, drawn_rows, flat_grid, jsonable
from everyway.families.puzzle import Find, Origin, Puzzle, Solution, shared_property
from everyway.families.statistics import Statistic
from everyway.families.toml import expectations
from everyway.modelling.aim import BEST, Aim
from everyway.modelling.constraints import IMPOSSIBLE
from everyway.modelling.formula import is_derived
from everyway.modelling.model import Model
from everyway.modelling.rules import Fact, Move, Rules
from everyway.modelling.spelling_out import spelled_out
from everyway.modelling.widths import Widths
from everyway.support import limits
from everyway.support.errors import InputError, brief, errors_at
from everyway.support.names import imported
from everyway.support.text import json_text
from everyway.symmetry.chain import TooLarge
from everyway.symmetry.declared import listed_symmetries, refuse_idle
from everyway.symmetry.group import Symmetry
from everyway.symmetry.ready import on_facts

if TYPE_CHECKING:
    from everyway.families.custom.claims import Claims


@runtime_checkable
class StatesItsOwnPuzzle(Protocol):
    """An object such as a `Game`, for which `Custom(...)` returns a puzzle of another class."""

    #: The full name of that class. It is called with the arguments that `Custom` was given.
    puzzle_class: ClassVar[str]


class Custom(Puzzle):
    """A puzzle of your own. It needs only a model, a dict of models by their encodings, or a game.

    `draw` turns the labels of the true shown variables into rows of labels, with None for no cell,
    and `edges` turns them into pairs of cells to join. `moves` turns the labels of all true
    variables into a move order for `rules` to replay. Without it, the moves are the labels of the
    true shown variables. `clues` has the labels of the variables that a challenge may give away.

    A game brings its own model and rules, so `Custom(game)` gives a puzzle of the family of games.
    """

    family = "custom"
    _aim: Aim | None = None  # None until a search sets one
    _kept_statistic: str | None = None  # the name of one that found symmetries must keep

    def __init__(
        self,
        model: Model | Mapping[str, Model] | StatesItsOwnPuzzle,
        *,
        symmetries: Iterable[Symmetry] | Literal["auto"] = (),
        draw: Draw | None = None,
        edges: Edges | None = None,
        grid: str = "square",
        rules: Rules | None = None,
        moves: Callable[[TrueLabels], Iterable[Move]] | None = None,
        clues: Iterable[Hashable] | None = None,
        title: str = "",
        source: str = "",
        expect: Mapping[str, int] | None = None,
    ) -> None:
        self._models_as_given = by_encoding(model)
        self.encodings = tuple(self._models_as_given)
        first = self._models_as_given[self.encodings[0]]
        self._is_auto = isinstance(symmetries, str) and symmetries == "auto"
        listed = [] if self.finds_symmetries else listed_symmetries(symmetries)
        self.declared_symmetries = [on_facts(symmetry, first.has_fact) for symmetry in listed]
        drawn_rules = rules if draw and moves else None
        self._drawing = DrawingStyle(flat_grid(grid), draw, edges, Tints(), drawn_rules)
        self._rules = rules
        self._moves = moves
        self._clues: tuple[Fact, ...] = ()
        self._changes_values: dict[tuple[Hashable, ...], bool] = {}
        self._extents: list[tuple[int, ...]] = []  # of the models, when the caches were filled
        self._origin_without_clues: Origin | None = None
        self.title = title
        self.source = source
        self.expect = expectations(expect or {})
        # The rules may reject what the model allows, so even a count replays each solution.
        if rules is not None:
            self.search_method = "everyway.search.model_search.ReplayingModelSearch"
        if edges and drawn_rules:
            raise InputError("`edges` cannot be drawn in a picture of each move")
        self._clue_labels = None if clues is None else clue_labels(first, clues)
        if first.widths.integers:
            refuse_two_meanings(first)
        if listed:
            self._refuse_wrong_symmetries(listed)

    if not TYPE_CHECKING:  # a type checker expects a call of a class to give an instance of it

        @wraps(__init__)  # so that `help` shows the real arguments
        def __new__(cls, model: object = None, *others: object, **keys: Any) -> Puzzle:
            is_subclass = "__new__" not in vars(cls)
            if isinstance(model, StatesItsOwnPuzzle) and not is_subclass:
                return imported(model.puzzle_class)(model, *others, **keys)
            return super().__new__(cls)

    @property
    def aim(self) -> Aim:
        """The demand on the objective. It is not cached, as a user may add an objective later."""
        return self._aim or (BEST if self._model.objective else Aim())

    @aim.setter
    def aim(self, aim: Aim) -> None:
        self._aim = aim

    def _forget_if_changed(self) -> None:
        """Drops all that has been computed from the models, if the user has added to one since."""
        extents: list[tuple[int, ...]] = [model.extent for model in self._models_as_given.values()]
        if extents != self._extents:
            self._extents = extents
            for name in vars(self).keys() - self._attributes(keeping=()).keys():
                del vars(self)[name]

    def model(self, encoding: str | None = None) -> Model:
        self._forget_if_changed()
        return super().model(encoding)

    def why_no_exact_cover(self, encoding: str | None = None) -> str | None:
        self._forget_if_changed()
        return super().why_no_exact_cover(encoding)

    @shared_property
    def _searched_models(self) -> dict[str, Model]:
        """Its models, in which wide integers are spelled out if a symmetry changes their values."""
        models = self._models_as_given
        first = models[self.encodings[0]]
        if not (first.widths.integers and self.declared_symmetries):
            return models
        numbering = Facts(first).numbering
        # Trying every value is slow, so a copy of the puzzle does not do it again.
        if (labels := tuple(numbering.wide)) not in self._changes_values:
            symmetries = self.declared_symmetries
            self._changes_values[labels] = any(
                wide.changes_values(s, numbering) for s in symmetries
            )
        if not self._changes_values[labels]:
            return models
        return {name: spelled_out(model, numbering.wide) for name, model in models.items()}

    @property
    def _model(self) -> Model:
        return self._searched_models[self.encodings[0]]

    def _build(self, encoding: str) -> Model:
        model = self._searched_models[encoding]
        if self._clues:
            model = model.copy()
            for clue in self._clues:
                for literal in model.literals_for(clue):
                    model.add_clause([literal])
        return model

    def widths(self, encoding: str) -> Widths:
        self._forget_if_changed()
        return self._searched_models[encoding].widths

    def with_models(self, change: Callable[[Model], Model]) -> Self:
        variant = copy(self)
        changed = {name: change(model) for name, model in self._models_as_given.items()}
        variant._models_as_given = by_encoding(changed)
        return variant

    def obstacle(self) -> str | None:
        if IMPOSSIBLE in self._model.constraints:
            return "one of its constraints is false whatever the variables are"
        return None

    # The symmetries

    @property
    def finds_symmetries(self) -> bool:
        return self._is_auto

    def symmetries(self) -> Sequence[Symmetry]:
        self._forget_if_changed()
        if self.finds_symmetries:
            if isinstance(self._found_symmetries, TooLarge):
                raise self._found_symmetries
            return self._found_symmetries
        return [wide.on_digits(s, self._facts.numbering) for s in self.declared_symmetries or ()]

    @shared_property
    def _found_symmetries(self) -> list[Symmetry] | TooLarge:
        from everyway.families.custom.found import found_symmetries

        name = self._kept_statistic
        kept = [] if name is None else [statistic_terms(self._model, name)]
        return found_symmetries(self._model, self._facts.numbering, kept)

    def _refuse_wrong_symmetries(self, as_given: Sequence[Symmetry]) -> None:
        """Runs in the constructor, so that an error can name the line of the user's file."""
        self._forget_if_changed()
        facts = self._facts
        wide.require_kept(self.declared_symmetries or (), facts.numbering, facts.examples)
        if objective := self._model.objective:
            self._claims(self._model).refuse_changed_objective(objective.cost)
        try:
            refuse_idle(as_given, facts.examples)
        except InputError as error:
            if self.are_symmetries_tried():
                raise
            rule = f"it may not change the values of an integer that has over {limits.DOMAIN:,}"
            raise InputError(f"{error}; note that {rule}, so only two were tried") from None

    def are_symmetries_tried(self) -> bool:
        integers = self._facts.numbering.wide.values() if self.declared_symmetries else ()
        return all(wide.are_all_tried(digits.values) for digits in integers)

    def try_symmetries(self, facts: Sequence[Fact]) -> None:
        with errors_at(self.name):
            wide.require_kept(self.declared_symmetries or (), self._facts.numbering, facts)

    def unproved_symmetries(self, encoding: str | None) -> list[str]:
        encoding = self.encoding(encoding)
        if self.finds_symmetries and encoding == self.encodings[0]:
            return []  # Each was checked as it was found.
        if encoding not in self._unproved:
            self._unproved[encoding] = self._claims(self._searched_models[encoding]).unproved()
        return self._unproved[encoding]

    @shared_property
    def _unproved(self) -> dict[str, list[str]]:
        return {}

    def _claims(self, model: Model) -> "Claims":
        from everyway.families.custom.claims import Claims

        is_unknown = self.finds_symmetries and isinstance(self._found_symmetries, TooLarge)
        symmetries = () if is_unknown else self.symmetries()
        return Claims(model, symmetries, self._facts.numbering, self._has_moves)

    # The statistics

    def for_statistic(self, name: str, encoding: str) -> Self:
        self._forget_if_changed()
        statistic_terms(self._searched_models[encoding], name)
        if not self.finds_symmetries:
            return self
        with errors_at("its symmetries are found in its first encoding"):
            statistic_terms(self._model, name)
        variant = copy(self)
        variant._kept_statistic = name
        return variant

    def statistic(self, name: str, encoding: str) -> Statistic:
        terms = statistic_terms(model := self.model(encoding), name)
        if self.aim.is_open:  # Only the best solutions matter, so nothing can be checked yet.
            return Statistic(name, terms, is_kept=False, has_determined_terms=False)
        claims = self._claims(model)
        is_determined = claims.determines_helpers(name, terms)
        is_found = self.finds_symmetries and encoding == self.encodings[0]
        is_kept = is_found or claims.are_known_to_keep(terms, f"the statistic {brief(name)}")
        return Statistic(name, terms, is_kept, is_determined)

    # The rules

    @property
    def rules(self) -> Rules | None:
        return self._rules

    def beyond_rules(self) -> str | None:
        if self._model.objective:
            return "its objective"
        return "its clues" if self._clues else None

    @property
    def _has_moves(self) -> bool:
        return self._rules is not None or self._moves is not None

    @cached_property
    def _has_helpers(self) -> bool:
        return any(model.has_helpers for model in self._searched_models.values())

    def moves_to(self, facts: Sequence[Fact], find: Find) -> tuple[Move, ...]:
        # A symmetry maps only the shown variables, so a solver must find the helpers of an image.
        # That is needed if moves are read from them, or if the image may be no solution at all.
        # Without helpers, `image_labels` calls no solver.
        needs_solver = find.is_image and (self._has_moves or not find.is_proved)
        if needs_solver or not self._has_helpers:
            return self._moves_from(find.image_labels())
        return self._moves_from(find.labels()) if find.moves is None else find.moves

    def _moves_from(self, true: Iterable[Hashable]) -> tuple[Move, ...]:
        """Returns the moves that the labels of all true variables stand for."""
        if self._moves:
            return tuple(self._moves(frozenset(label for label in true if not is_derived(label))))
        return tuple(filter(self._facts.is_shown, true)) if self._has_moves else ()

    # Showing it

    @shared_property
    def _facts(self) -> Facts:
        return Facts(self._model)

    @cached_property
    def scenes(self) -> ModelScenes:
        clues = Clues(self._clues, self.may_be_clue)
        return ModelScenes(self.name, self._drawing, self._facts, clues, self._remark)

    def _remark(self) -> str:
        """Returns the text that is shown in place of the empty board."""
        constraints = len(self._model.constraints) + len(self._model.compounds)
        return f"{self._model.variables} variables, {constraints} constraints"

    def values(self, facts: Collection[Fact]) -> dict[Hashable, int]:
        return self._facts.values(facts)

    def describe(self, solution: Solution) -> str:
        true = f'"true": [{", ".join(map(self._facts.json, solution.facts))}]'
        further = self._further_fields(solution)
        return f"{true}, {json_text(further)[1:-1]}" if further else true

    def _further_fields(self, solution: Solution) -> dict[str, Any]:
        """Returns what the solution's JSON has beside its facts."""
        fields: dict[str, Any] = {}
        if self._model.integers and (values := self._facts.json_values(solution.facts)):
            fields["values"] = values
        if self._drawing.draw:
            with errors_at(self.name):
                fields["picture"] = jsonable(drawn_rows(self._drawing.draw, solution.facts))
        if self._moves:
            fields["moves"] = jsonable(solution.moves)
        return fields

    # Hints and clues, for which a fact takes the place of a move

    def parse_move(self, move: Any) -> Fact:
        return self._facts.parse(move)

    def move_text(self, move: Fact) -> str:
        return self._facts.text(move)

    def given(self) -> list[Fact]:
        return list(self._clues)

    def may_be_clue(self, fact: Fact) -> bool:
        return self._clue_labels is None or self._facts.label(fact) in self._clue_labels

    def with_given(self, clues: Iterable[Any]) -> Self:
        """Returns the puzzle in which these facts hold too, without symmetries or `expect`."""
        self._forget_if_changed()
        variant = copy(self)
        variant._clues = tuple(dict.fromkeys([*self._clues, *map(self._facts.parse, clues)]))
        variant._origin_without_clues = self.origin or self._origin_without_clues
        variant.origin = None
        variant._models_as_given = self._searched_models
        variant.declared_symmetries, variant._is_auto = [], False
        variant.expect = {}
        return variant

    def to_file(self, format: str) -> str | None:
        from everyway.families.custom.writer import python_source

        if format != "py":
            return None
        origin = self.origin or self._origin_without_clues
        return python_source(origin, self, self._clues, self.move_text)
