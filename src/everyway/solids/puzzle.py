"""A packing of cubes in which only the assemblies that come apart count as solutions."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

from everyway.families.packing import symmetries
from everyway.families.packing.puzzle import Packing
from everyway.families.packing.scenes import PackingScenes
from everyway.families.packing.spec import Placement, Spec
from everyway.families.puzzle import Find, Puzzle, Solution, require
from everyway.grids.grid import Cell, Motion
from everyway.pictures.scene import Play
from everyway.solids import replay, sieve
from everyway.solids.assembly import Assembly
from everyway.solids.slides import final_parts, fit_groups
from everyway.support.errors import CheckFailed, errors_at
from everyway.support.text import dotted, json_text
from everyway.symmetry.group import Symmetry


def taken_apart(puzzle: Puzzle) -> "TakenApart":
    """Returns the puzzle in which only the assemblies that come apart count, or refuses it."""
    if isinstance(puzzle, TakenApart):
        return puzzle
    packing: Packing = require(puzzle, Packing, "--take-apart is for packings on the cube grid")
    spec = packing.spec
    if not spec.grid.has_cubes:
        raise puzzle.refusal(f"--take-apart is for the cube grid, not for {spec.grid}")
    if spec.maximise:
        raise puzzle.refusal("--take-apart cannot be combined with 'maximise'")
    with errors_at(puzzle.name):
        shapes = (piece.cells for piece in spec.pieces)
        sieve.require(spec.cells, shapes, _most_pieces(spec), spec.groups)
    return TakenApart(packing)


class TakenApart(Packing):
    """A packing whose solutions must come apart. The moves of each are an `Assembly`."""

    search_method = "everyway.solids.method.TakingApart"

    def __init__(self, packing: Packing) -> None:
        vars(self).update(vars(packing._variant()))
        self.notes = [note for note in packing.notes if note != packing.note_unless_apart]

    @cached_property
    def sieve(self) -> sieve.Sieve:
        """The test of whether an assembly comes apart."""
        spec, footprints = self.spec, self._footprints
        copies = {piece.name: spec.most(piece) for piece in spec.pieces}
        return sieve.Sieve(
            footprints.scan, footprints.in_order, copies, _most_pieces(spec), spec.groups
        )

    def symmetries(self) -> Sequence[Symmetry]:
        # A symmetry may swap two pieces only if the groups treat them alike.
        if self.spec.groups:
            return symmetries.find(self.spec, self._footprints, self.spec.groups)
        return super().symmetries()

    def check(self, solution: Solution) -> None:
        super().check(solution)
        replay.check(solution.moves, solution.slides or (), self.spec.groups)

    def moves_to(self, facts: Sequence[Any], find: Find) -> Assembly:
        """Turns the found assembly, with its slides, so that it has these pieces."""
        assembly = find.moves
        assert isinstance(assembly, Assembly)
        if set(facts) == set(assembly):
            return assembly
        groups = self.spec.groups
        # A motion may swap pieces of one shape, so that those left together no longer fit a group.
        for image in self._images(assembly, facts):
            parts = final_parts(len(image), image.slides) if groups else ()
            if fit_groups([[image[n].piece for n in part] for part in parts], groups):
                return image
        raise CheckFailed("no motion of the board takes an assembly to its image")

    @cached_property
    def _motions(self) -> list[tuple[Motion, dict[Cell, Cell]]]:
        return list(self.spec.board_motions())

    def _images(self, assembly: Assembly, pieces: Collection[Placement]) -> Iterator[Assembly]:
        """Yields the assembly's image under each motion that lays it onto these pieces."""
        piece_on = {piece.cells: piece for piece in pieces}
        for motion, moved in self._motions:
            images = []
            for piece in assembly:
                if not (image := piece_on.get(frozenset(map(moved.__getitem__, piece.cells)))):
                    break
                images.append(image)
            else:
                yield assembly.turned(motion, images)

    def directions(self, moves: Sequence[Placement], images: Sequence[Placement]) -> list[Cell]:
        pairs = list(zip(moves, images, strict=True))
        motion = next(
            motion
            for motion, moved in self._motions
            if all(image.cells.issuperset(map(moved.get, move.cells)) for move, image in pairs)
        )
        return motion.apply([(1, 0, 0), (0, 1, 0), (0, 0, 1)])

    # The slides say how it is put together, so no order of building by hand is sought.

    def in_order(self, played: Sequence[Placement], rest: Sequence[Placement]) -> list[Placement]:
        return list(rest)

    def building_rules(self) -> None:
        return None

    def describe(self, solution: Solution) -> str:
        assert isinstance(solution.moves, Assembly)
        slides = json_text(solution.moves.json_fields())[1:-1]
        return f"{self._pieces_as_json(solution.moves)}, {slides}"

    @cached_property
    def scenes(self) -> PackingScenes:
        return _ScenesWithSlides(self.spec, self._is_buildable)


class _ScenesWithSlides(PackingScenes):
    """The pictures of a packing, in which each solution also shows its level and its slides."""

    shows_slides = True

    def remark(self, moves: Any) -> str:
        return f"level {dotted(moves.level)}"

    def play(self, moves: Any, facts: Collection[Any], orbit: int, symmetric: bool) -> Play:
        return super().play(moves, facts, orbit, symmetric)._replace(slides=moves.slides)


def _most_pieces(spec: Spec) -> int:
    """Bounds the pieces in an assembly, by taking those required and then the smallest that fit."""
    room = len(spec.cells) - sum(piece.low * len(piece.cells) for piece in spec.pieces)
    if room < 0:
        return 0
    most = sum(piece.low for piece in spec.pieces)
    for piece in sorted(spec.pieces, key=lambda piece: len(piece.cells)):
        extra = min(spec.most(piece) - piece.low, room // len(piece.cells))
        most += extra
        room -= extra * len(piece.cells)
    return most
