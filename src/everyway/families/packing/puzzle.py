"""The packing family. It joins a packing's model, rules, symmetries and pictures into a puzzle."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import count
from typing import Any

from everyway.families import toml
from everyway.families.packing import model, overlays, reasons, symmetries, variants, writer
from everyway.families.packing.footprints import Footprints
from everyway.families.packing.order import Blocked, Builder, Order
from everyway.families.packing.rules import PackingRules
from everyway.families.packing.scenes import PackingScenes, why_not_buildable
from everyway.families.packing.spec import Placement, Spec
from everyway.families.puzzle import Find, PlacementPuzzle, Solution, shared_property
from everyway.families.statistics import Statistic
from everyway.grids.grid import Cell, scan_order
from everyway.modelling.aim import BEST
from everyway.modelling.model import Model
from everyway.pictures.scene import Patch
from everyway.support.errors import InputError, unknown
from everyway.support.text import json_text
from everyway.symmetry.group import Symmetry


class Packing(PlacementPuzzle):
    """A puzzle in which pieces are laid on a board, or into a box, without overlapping."""

    family = "packing"
    encodings = ("placements",)
    #: From a BurrTools file: its number of assemblies, and of those that come apart if it has that.
    stored_by_burrtools: tuple[int, int | None] | None = None
    #: The entry of `notes` that is dropped if the assemblies are taken apart, or "" for none.
    note_unless_apart = ""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        if spec.maximise:
            self.aim = BEST

    def _with_spec(self, spec: Spec) -> "Packing":
        variant = Packing(spec)
        variant.name = self.name
        return variant

    # The model

    @shared_property
    def _footprints(self) -> Footprints:
        return Footprints(self.spec)

    def _build(self, encoding: str) -> Model:
        return model.build(self.spec, self._footprints)

    def is_exact_cover(self) -> bool:
        # An exact cover can bound the number of pieces, but not a sum of different worths.
        return len(set(map(self.spec.worth, self.spec.pieces))) == 1

    def shown(self) -> dict[Any, int]:
        return dict(zip(self._footprints.placements, count(1)))

    def symmetries(self) -> Sequence[Symmetry]:
        return self._symmetries

    @shared_property
    def _symmetries(self) -> Sequence[Symmetry]:
        return symmetries.find(self.spec, self._footprints)

    def obstacle(self) -> str | None:
        return self._obstacle

    @shared_property
    def _obstacle(self) -> str | None:
        spec = self.spec
        return reasons.area_reason(spec) or reasons.placement_reason(spec, self._footprints)

    def check_size(self) -> None:
        # If the pieces cannot fill the board, that is an answer however many footprints they have.
        if not reasons.area_reason(self.spec):
            _ = self._footprints  # Finding the footprints checks the limits.

    def for_statistic(self, name: str, encoding: str) -> "Packing":
        names = ["pieces", "cells", *dict.fromkeys(piece.kind for piece in self.spec.pieces)]
        if name not in names:
            raise unknown("statistic", name, names)
        if names.count(name) > 1:
            raise InputError(
                f"{name!r} is a statistic and a piece too; give the piece another name"
            )
        return self

    def statistic(self, name: str, encoding: str) -> Statistic:
        from everyway.families.packing.statistics import statistic

        return statistic(self.spec, name, self.shown(), self.symmetries())

    def relaxations(self) -> Iterator[tuple[str, "Packing"]]:
        return ((hint, Packing(spec)) for hint, spec in variants.relaxations(self.spec))

    # The rules, and the order in which a person can lay the pieces of a solid (see order.py)

    @cached_property
    def rules(self) -> PackingRules:
        cells = scan_order(self.spec.grid, self.spec.cells)
        return PackingRules(self.spec, cells, self.aim.bound or 0)

    @property
    def solutions_nest(self) -> bool:
        return bool(self.spec.optional)

    @shared_property
    def _builder(self) -> Builder:
        return Builder(self.spec.grid, self.spec.cells)

    @shared_property
    def _given_names(self) -> set[str]:
        return {piece.name for piece in self.spec.pieces if piece.given}

    @shared_property
    def _play_order(self) -> Callable[[Placement], tuple[bool, Cell]]:
        """A cached sort key for moves: given pieces first, and then by their first cells."""
        given = self._given_names
        return cache(lambda move: (move.piece not in given, min(move.cells)))

    def moves_to(self, facts: Sequence[Any], find: Find) -> tuple[Placement, ...]:
        """Returns the given pieces, then the rest in reading order or a solid's building order."""
        moves = sorted(facts, key=self._play_order)
        if self.spec.grid.is_solid:
            return self._builder.order(moves, len(self._given_names))
        return tuple(moves)

    def needs_turning(self, moves: Sequence[Placement]) -> bool:
        return type(moves) is Blocked

    def _is_buildable(self, moves: Sequence[Placement]) -> bool:
        if self.spec.grid.is_solid and not isinstance(moves, Order):
            moves = self._builder.order(moves)
        return not isinstance(moves, Blocked)

    def in_order(
        self, played: Sequence[Placement], rest: Sequence[Placement]
    ) -> list[Placement] | None:
        if not self.spec.grid.is_solid:
            return list(rest)
        laid = list(dict.fromkeys([*self.given(), *played]))
        order = self._builder.order([*laid, *sorted(rest, key=self._play_order)], len(laid))
        follows = not isinstance(order, Blocked) and set(order[: len(laid)]) == set(laid)
        return list(order[len(laid) :]) if follows or not rest else None

    # Showing it

    @cached_property
    def scenes(self) -> PackingScenes:
        return PackingScenes(self.spec, self._is_buildable)

    def describe(self, solution: Solution) -> str:
        pieces = self._pieces_as_json(solution.moves)
        return pieces if self._is_buildable(solution.moves) else f'{pieces}, "buildable": false'

    def _pieces_as_json(self, moves: Sequence[Placement]) -> str:
        return f'"pieces": [{", ".join(map(self._move_as_json, moves))}]'

    @shared_property
    def _move_as_json(self) -> Callable[[Placement], str]:
        return cache(lambda move: json_text({"name": move.piece, "cells": sorted(move.cells)}))

    def read_moves(self, fields: Mapping[str, Any]) -> tuple[Placement, ...]:
        pieces = fields["pieces"]
        return tuple(Placement(p["name"], frozenset(map(tuple, p["cells"]))) for p in pieces)

    def to_file(self, format: str) -> str | None:
        return toml.document(self, writer.lines(self.spec)) if format == "toml" else None

    # For the web page

    def page_data(self, cells: Mapping[Cell, int], patches: Mapping[Patch, int]) -> dict[str, Any]:
        from everyway.families.packing import hand

        return (
            {}
            if self.spec.grid.is_solid
            else {"game": hand.data(self.spec, cells, self.aim.optimum)}
        )

    def building_rules(self) -> dict[str, Any] | None:
        if not self.spec.grid.is_solid:
            return None
        grid, table = self.spec.grid, min(self.spec.cells)[0]
        return {"cubes": grid.has_cubes, "table": table, "remark": why_not_buildable(grid)}

    # For the questions `hint`, `clues`, `smallest` and `sets`

    def given(self) -> list[Placement]:
        return self.spec.given()

    def parse_move(self, move: Any) -> Placement:
        return overlays.parse_move(self.spec, move)

    def with_given(self, clues: Iterable[Placement]) -> "Packing":
        variant = self._with_spec(variants.with_clues(self.spec, clues))
        variant.aim = self.aim
        return variant

    def rectangles(self) -> Iterator[tuple[tuple[int, ...], "Packing"]]:
        if not self.spec.grid.is_cartesian:
            raise self.refusal(f"rectangles are for squares and cubes, not for {self.spec.grid}")
        if self.spec.maximise:
            raise self.refusal("rectangles are to be filled, so leave 'maximise' out")
        if self.given():
            raise self.refusal("a piece placed in advance belongs to one board")
        return ((size, self._with_spec(spec)) for size, spec in variants.rectangles(self.spec))

    def piece_set(self, facts: Iterable[Placement]) -> tuple[str, ...]:
        return tuple([kind for _, kind in sorted([self._kinds[fact.piece] for fact in facts])])

    @shared_property
    def _kinds(self) -> dict[str, tuple[int, str]]:
        """For each piece's name, its position in the puzzle and the name that its copies share."""
        return {piece.name: (number, piece.kind) for number, piece in enumerate(self.spec.pieces)}

    # For the question `calendar`. The protocol in questions/dates.py describes these methods.

    def labels(self) -> dict[str, bool]:
        return {label: cell in self.spec.opened for cell, label in sorted(self.spec.labels.items())}

    def dice(self) -> Sequence[Sequence[str]]:
        return self.spec.dice

    def on_date(self, date: Sequence[str]) -> "Packing | int":
        try:
            return self._with_spec(variants.open_cells(self.spec, date))
        except InputError:
            # The date is under a given piece or is the whole board. The only possible solution is
            # then the empty one, which counts if no piece is required.
            return int(not any(piece.low for piece in self.spec.pieces))

    def on_any_date(
        self, kinds: Sequence[Sequence[str]]
    ) -> tuple["Packing", dict[str, Placement]] | None:
        spec = self.spec
        # An open cell's edges belong to the rim, so each date has its own rim and its own optimum.
        if spec.rim or spec.maximise:
            return None
        windows = variants.windows(spec, kinds)
        shown = (Placement(window.name, cells) for window in windows for cells in window.only or ())
        combined = self._with_spec(spec._replace(pieces=(*spec.pieces, *windows)))
        return combined, {spec.labels[min(fact.cells)]: fact for fact in shown}

    def fingerprint(self) -> str:
        pieces = tuple(piece._replace(tint=None) for piece in self.spec.pieces)
        return "\n".join(writer.lines(self.spec._replace(pieces=pieces)))
