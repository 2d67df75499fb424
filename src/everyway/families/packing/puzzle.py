"""The packing family: joins its model, its rules, its symmetries and its decoder."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

from everyway.families import toml
from everyway.families.optional import Date
from everyway.families.packing import model, picture_reader, reasons, symmetries, variants, writer
from everyway.families.packing.places import Places
from everyway.families.packing.rules import PackingRules
from everyway.families.packing.spec import Placement, Spec
from everyway.families.puzzle import Puzzle, Solution
from everyway.modelling.grids import CUBE, SQUARE, Cell, into_picture, scan_order
from everyway.modelling.model import Model
from everyway.pictures.scene import Patch, Scene, Step
from everyway.support.errors import InputError
from everyway.support.text import json_text
from everyway.symmetry.group import Symmetry


class Packing(Puzzle):
    family = "packing"
    encodings = ("placements",)
    facts_give_moves = is_exact_cover = True

    def __init__(self, spec: Spec) -> None:
        self.spec, self.solutions_nest = spec, bool(spec.optional)
        self.filled = None if spec.optional or spec.opened else spec.cells
        self._colour = {piece.name: number for number, piece in enumerate(spec.pieces)}

    # The same placements recur in solution after solution, so what is made of each is kept.

    @cached_property
    def _play_order(self) -> Callable[[Placement], tuple[bool, Cell]]:
        """A sort key for moves: those made in advance, then by first cell."""
        given = {piece.name for piece in self.spec.pieces if piece.given}
        return cache(lambda move: (move.piece not in given, min(move.cells)))

    @cached_property
    def _json(self) -> Callable[[Placement], str]:
        return cache(lambda move: json_text(_describe(move)))

    @cached_property
    def _step(self) -> Callable[[Placement], Step]:
        return cache(self._make_step)

    @cached_property
    def _places(self) -> Places:
        return Places(self.spec)

    def build(self, encoding: str) -> Model:
        return model.build(self.spec, self._places)

    @cached_property
    def rules(self) -> PackingRules:
        return PackingRules(self.spec, scan_order(self.spec.grid, self.spec.cells))

    def shown(self) -> dict[Any, int]:
        placements = self._places.placements
        return dict(zip(placements, range(1, len(placements) + 1), strict=True))

    def symmetries(self) -> Sequence[Symmetry]:
        return symmetries.find(self.spec, self._places)

    def decode(self, true: Sequence[Any]) -> tuple[Placement, ...]:
        """Pieces placed in advance, then the others in reading order."""
        return tuple(sorted(true, key=self._play_order))

    def check_size(self) -> None:
        # Pieces that cannot fill the board are an answer, however many places they have.
        if not reasons.area_reason(self.spec):
            _ = self._places

    def obstacle(self) -> str | None:
        return reasons.area_reason(self.spec) or reasons.placement_reason(self.spec, self._places)

    def describe(self, solution: Solution) -> dict[str, Any]:
        return {"pieces": [_describe(move) for move in solution.moves]}

    def read_moves(self, fields: Mapping[str, Any]) -> tuple[Placement, ...]:
        pieces = fields["pieces"]
        return tuple(Placement(p["name"], frozenset(map(tuple, p["cells"]))) for p in pieces)

    def json_fields(self, solution: Solution) -> str:
        return f'"pieces": [{", ".join(map(self._json, solution.moves))}]'

    def board(self) -> Scene:
        return self._board

    @cached_property
    def _board(self) -> Scene:
        spec = self.spec
        labels = {**spec.colours, **spec.labels, **spec.opened}
        patches = [
            Patch("spare" if c in spec.optional else "cell", frozenset([c]), labels.get(c, ""))
            for c in sorted(spec.cells.union(spec.opened))
        ]
        return Scene(spec.grid, tuple(patches)).then(*map(self._step, spec.given()))

    def steps(self, moves: Sequence[Placement], facts: Collection[Any]) -> list[Step]:
        return [*map(self._step, moves)]

    def _make_step(self, move: Placement) -> Step:
        """The move as the patch that it lays."""
        return Step(move.piece, (Patch("piece", move.cells, move.piece, self._colour[move.piece]),))

    def tray(self) -> list[tuple[str, Scene]]:
        tray = []
        for piece in self.spec.pieces:
            if piece.only is not None or piece.high == 0:
                continue
            if piece.high is None:
                count = f", {piece.low} or more" if piece.low else ", any number"
            elif piece.low < piece.high:
                count = f" x{piece.low}-{piece.high}"
            else:
                count = "" if piece.low == 1 else f" x{piece.low}"
            cells = into_picture(self.spec.grid, piece.cells)
            step = self._make_step(Placement(piece.name, frozenset(cells)))
            tray.append((piece.name + count, Scene(self.spec.grid, step.patches)))
        return tray

    def to_file(self, format: str) -> str | None:
        return toml.document(self, writer.lines(self.spec)) if format == "toml" else None

    def given(self) -> list[Placement]:
        return self.spec.given()

    def move_parser(self, note: Callable[[str], None]) -> Callable[[Any], Placement]:
        return partial(picture_reader.parse_move, self.spec, note)

    def _variant(self, spec: Spec) -> "Packing":
        """A puzzle of the same name with another spec."""
        variant = Packing(spec)
        variant.name = self.name
        return variant

    def relaxations(self) -> Iterator[tuple[str, "Packing"]]:
        return ((hint, Packing(spec)) for hint, spec in variants.relaxations(self.spec))

    def with_clues(self, clues: Iterable[Placement]) -> "Packing":
        return self._variant(variants.with_clues(self.spec, clues))

    def rectangles(self) -> Iterator[tuple[tuple[int, ...], "Packing"]]:
        if self.spec.grid not in (SQUARE, CUBE):
            return super().rectangles()
        if self.given():
            raise self.refusal("a piece placed in advance belongs to one board")
        return ((size, self._variant(spec)) for size, spec in variants.rectangles(self.spec))

    def labels(self) -> dict[str, bool]:
        return {label: cell in self.spec.opened for cell, label in sorted(self.spec.labels.items())}

    def on_date(self, date: Date) -> "Packing | int":
        try:
            return self._variant(variants.open_cells(self.spec, date))
        except InputError:  # the date is under a piece or is the whole board, so nothing is laid
            return int(not any(piece.low for piece in self.spec.pieces))

    def on_any_date(
        self, kinds: Iterable[Sequence[str]]
    ) -> tuple["Packing", Callable[[Sequence[Placement]], Date]] | None:
        spec, windows = self.spec, variants.windows(self.spec, kinds)
        if spec.rim:  # the edges of an open cell belong to the rim, so each date has its own
            return None

        def date_of(moves: Sequence[Placement]) -> Date:
            lies = dict(moves)
            return tuple([spec.labels[min(lies[window.name])] for window in windows])

        return self._variant(spec._replace(pieces=(*spec.pieces, *windows))), date_of


def _describe(move: Placement) -> dict[str, Any]:
    """The move as it stands in JSON."""
    return {"name": move.piece, "cells": [list(cell) for cell in sorted(move.cells)]}
