"""The packing family: joins its model, its rules, its symmetries and its decoder."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, Self, cast

from everyway.families import toml
from everyway.families.optional import Date
from everyway.families.packing import (
    model,
    overlays,
    reasons,
    scenes,
    symmetries,
    variants,
    writer,
)
from everyway.families.packing.order import Blocked, Builder, Order
from everyway.families.packing.places import Places
from everyway.families.packing.rules import PackingRules
from everyway.families.packing.spec import Placement, Spec
from everyway.families.puzzle import Puzzle, Solution
from everyway.grids.grid import CUBE, SQUARE, Cell, scan_order
from everyway.modelling.model import Model
from everyway.pictures.scene import Patch, Scene, Setup, Step
from everyway.solids import replay
from everyway.solids.assembly import Assembly
from everyway.support.errors import InputError, place
from everyway.support.text import dotted, json_text
from everyway.symmetry.group import Symmetry

if TYPE_CHECKING:
    from everyway.families.packing.apart import Apart
    from everyway.solids.sieve import Sieve

_SAME_FOR_ANY_AIM = ("_places", "_symmetries", "_obstacle")


class Packing(Puzzle):
    family = "packing"
    encodings = ("placements",)
    facts_give_moves = True

    def __init__(self, spec: Spec) -> None:
        self.spec, self.solutions_nest = spec, bool(spec.optional)
        self.filled = None if spec.optional or spec.opened else spec.cells
        # A cover can count its pieces, but cannot weigh them.
        self.is_exact_cover = len({*map(spec.worth, spec.pieces)}) == 1

    # The same placements recur in solution after solution, so what is made of each is kept.

    @cached_property
    def _play_order(self) -> Callable[[Placement], tuple[bool, Cell]]:
        """A sort key for moves: those made in advance, then by first cell."""
        given = self._given
        return cache(lambda move: (move.piece not in given, min(move.cells)))

    @cached_property
    def _json(self) -> Callable[[Placement], str]:
        return cache(lambda move: json_text(_describe(move)))

    @cached_property
    def _scenes(self) -> scenes.Scenes:
        return scenes.Scenes(self.spec)

    @cached_property
    def _places(self) -> Places:
        return Places(self.spec)

    @cached_property
    def _builder(self) -> Builder:
        return Builder(self.spec.grid, self.spec.cells)

    @cached_property
    def _apart(self) -> "Apart":
        from everyway.families.packing.apart import Apart

        return Apart(self.spec)

    def build(self, encoding: str) -> Model:
        return model.build(self.spec, self._places)

    @property
    def optimises(self) -> bool:
        return bool(self.spec.maximise) and not self.aim

    def aiming_at(self, value: int | None, *, exact: bool) -> Self:
        variant = super().aiming_at(value, exact=exact)
        vars(variant).update({k: v for k, v in vars(self).items() if k in _SAME_FOR_ANY_AIM})
        return variant

    @cached_property
    def rules(self) -> PackingRules:
        target = self.aim.value if self.aim else None
        return PackingRules(self.spec, scan_order(self.spec.grid, self.spec.cells), target or 0)

    def shown(self) -> dict[Any, int]:
        placements = self._places.placements
        return dict(zip(placements, range(1, len(placements) + 1), strict=True))

    def symmetries(self) -> Sequence[Symmetry]:
        groups = self.spec.groups if self.takes_apart else ()
        return symmetries.find(self.spec, self._places, groups) if groups else self._symmetries

    @cached_property
    def _symmetries(self) -> Sequence[Symmetry]:
        return symmetries.find(self.spec, self._places)

    def decode(self, true: Sequence[Any]) -> tuple[Placement, ...]:
        """Pieces placed in advance, then the others in reading order, as far as a hand can."""
        moves = sorted(true, key=self._play_order)
        is_solid = self.spec.grid.dimensions == 3
        return self._builder.order(moves, len(self._given)) if is_solid else tuple(moves)

    @cached_property
    def _given(self) -> set[str]:
        return {piece.name for piece in self.spec.pieces if piece.given}

    def needs_turning(self, moves: Sequence[Placement]) -> bool:
        return type(moves) is Blocked

    def _is_buildable(self, moves: Sequence[Placement]) -> bool:
        if self.spec.grid.dimensions == 3 and not isinstance(moves, Order | Assembly):
            moves = self._builder.order(moves)
        return not isinstance(moves, Blocked)

    def in_order(
        self, played: Sequence[Placement], rest: Sequence[Placement]
    ) -> list[Placement] | None:
        if self.spec.grid.dimensions == 2 or self.takes_apart:
            return list(rest)
        laid = [*dict.fromkeys([*self.given(), *played])]
        order = self._builder.order([*laid, *sorted(rest, key=self._play_order)], len(laid))
        follows = not isinstance(order, Blocked) and set(order[: len(laid)]) == set(laid)
        return list(order[len(laid) :]) if follows or not rest else None

    def taken_apart(self) -> "Packing":
        if self.spec.grid is not CUBE:
            raise self.refusal(f"--take-apart is for the cube grid, not for {self.spec.grid}")
        if self.spec.maximise:
            raise self.refusal("--take-apart cannot be combined with 'maximise'")
        if self.takes_apart:
            return self
        with place(self.name):
            _ = self._apart
        variant = copy(self)
        vars(variant).update(vars(self))  # its model and all else that is worked out are the same
        variant.takes_apart = variant.maps_moves = variant.replays_when_counted = True
        variant.facts_give_moves = False
        variant.notes = [note for note in self.notes if note != self.note_unless_apart]
        return variant

    @property
    def sieve(self) -> "Sieve | None":
        return self._sieve if self.takes_apart else None

    @cached_property
    def _sieve(self) -> "Sieve":
        return self._apart.sieve(self._places)

    def moves_to(self, facts: Collection[Any], moves: Sequence[Placement]) -> Assembly:
        return self._apart.image(cast(Assembly, moves), facts)

    def directions(self, moves: Sequence[Placement], images: Sequence[Placement]) -> list[Cell]:
        return self._apart.motion(moves, images).apply([(1, 0, 0), (0, 1, 0), (0, 0, 1)])

    def check(self, solution: Solution) -> None:
        super().check(solution)
        if self.takes_apart:
            replay.check(solution.moves, solution.slides or (), self.spec.groups)

    def check_size(self) -> None:
        # Pieces that cannot fill the board are an answer, however many places they have.
        if not reasons.area_reason(self.spec):
            _ = self._places

    def obstacle(self) -> str | None:
        return self._obstacle

    @cached_property
    def _obstacle(self) -> str | None:
        return reasons.area_reason(self.spec) or reasons.placement_reason(self.spec, self._places)

    def describe(self, solution: Solution) -> dict[str, Any]:
        return {"pieces": [*map(_describe, solution.moves)], **self._of_solid(solution.moves)}

    def _of_solid(self, moves: Sequence[Placement]) -> dict[str, Any]:
        """What JSON says of a solution beside its pieces."""
        if isinstance(moves, Assembly):
            return moves.json_fields()
        return {} if self._is_buildable(moves) else {"buildable": False}

    def remark(self, moves: Sequence[Placement]) -> str:
        if isinstance(moves, Assembly):
            return f"level {dotted(moves.level)}"
        return "" if self._is_buildable(moves) else self._no_order

    @property
    def _no_order(self) -> str:
        way_in = "slide straight in" if self.spec.grid is CUBE else "come straight down"
        return f"not buildable: no order lets each piece {way_in} and rest"

    def read_moves(self, fields: Mapping[str, Any]) -> tuple[Placement, ...]:
        pieces = fields["pieces"]
        return tuple(Placement(p["name"], frozenset(map(tuple, p["cells"]))) for p in pieces)

    def json_fields(self, solution: Solution) -> str:
        pieces = f'"pieces": [{", ".join(map(self._json, solution.moves))}]'
        more = self._of_solid(solution.moves)
        return f"{pieces}, {json_text(more)[1:-1]}" if more else pieces

    def board(self) -> Scene:
        return self._scenes.board

    def steps(self, moves: Sequence[Placement], facts: Collection[Any]) -> list[Step]:
        return [*map(self._scenes.step, moves)]

    def tray(self) -> list[tuple[str, Scene]]:
        return self._scenes.tray()

    def setup(self) -> Setup:
        return super().setup()._replace(rules=scenes.remarks(self.spec))

    def page_data(self, cells: Mapping[Cell, int], patches: Mapping[Patch, int]) -> dict[str, Any]:
        from everyway.families.packing import hand

        is_flat = self.spec.grid.dimensions == 2
        return {"game": hand.data(self.spec, cells, self.optimum)} if is_flat else {}

    def building_rules(self) -> dict[str, Any] | None:
        if self.spec.grid.dimensions == 2 or self.takes_apart:
            return None
        cubes, table = self.spec.grid is CUBE, min(self.spec.cells)[0]
        return {"cubes": cubes, "table": table, "remark": self._no_order}

    def to_file(self, format: str) -> str | None:
        return toml.document(self, writer.lines(self.spec)) if format == "toml" else None

    def packing(self, format: str) -> Spec:
        return self.spec

    def given(self) -> list[Placement]:
        return self.spec.given()

    def move_parser(self) -> Callable[[Any], Placement]:
        return partial(overlays.parse_move, self.spec)

    def _variant(self, spec: Spec) -> "Packing":
        """A puzzle of the same name with another spec."""
        variant = Packing(spec)
        variant.name = self.name
        return variant

    def relaxations(self) -> Iterator[tuple[str, "Packing"]]:
        return ((hint, Packing(spec)) for hint, spec in variants.relaxations(self.spec))

    def with_clues(self, clues: Iterable[Placement]) -> "Packing":
        variant = self._variant(variants.with_clues(self.spec, clues))
        variant.aim = self.aim
        return variant

    def rectangles(self) -> Iterator[tuple[tuple[int, ...], "Packing"]]:
        if self.spec.grid not in (SQUARE, CUBE):
            raise self.refusal(f"rectangles are for squares and cubes, not for {self.spec.grid}")
        if self.spec.maximise:
            raise self.refusal("rectangles are to be filled, so leave 'maximise' out")
        if self.given():
            raise self.refusal("a piece placed in advance belongs to one board")
        return ((size, self._variant(spec)) for size, spec in variants.rectangles(self.spec))

    def labels(self) -> dict[str, bool]:
        return {label: cell in self.spec.opened for cell, label in sorted(self.spec.labels.items())}

    def dice(self) -> Sequence[Sequence[str]]:
        return self.spec.dice

    def on_date(self, date: Date) -> "Packing | int":
        try:
            return self._variant(variants.open_cells(self.spec, date))
        except InputError:  # the date is under a piece or is the whole board, so nothing is laid
            return int(not any(piece.low for piece in self.spec.pieces))

    def on_any_date(
        self, kinds: Sequence[Sequence[str]]
    ) -> tuple["Packing", dict[str, Placement]] | None:
        spec, windows = self.spec, variants.windows(self.spec, kinds)
        # The edges of an open cell belong to the rim, so each date has its own; and its own best.
        if spec.rim or spec.maximise:
            return None
        shown = (Placement(window.name, cells) for window in windows for cells in window.only or ())
        combined = self._variant(spec._replace(pieces=(*spec.pieces, *windows)))
        return combined, {spec.labels[min(fact.cells)]: fact for fact in shown}

    def fingerprint(self) -> str:
        pieces = tuple(piece._replace(tint=None) for piece in self.spec.pieces)
        return "\n".join(writer.lines(self.spec._replace(pieces=pieces)))

    def piece_set(self, facts: Iterable[Placement]) -> tuple[str, ...]:
        return tuple([kind for _, kind in sorted([self._kinds[fact.piece] for fact in facts])])

    @cached_property
    def _kinds(self) -> dict[str, tuple[int, str]]:
        return {piece.name: (number, piece.kind) for number, piece in enumerate(self.spec.pieces)}


def _describe(move: Placement) -> dict[str, Any]:
    """The move as it stands in JSON."""
    return {"name": move.piece, "cells": [list(cell) for cell in sorted(move.cells)]}
