"""Turns the slides that take an assembly apart into pictures and words."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter, neg
from typing import NamedTuple

from everyway.grids.grid import Cell, translate
from everyway.grids.slides import parts_moved_in
from everyway.pictures.scene import Patch, Play, Scene

#: For each axis, the words for going backwards and forwards along it. Row 0 is at the back.
WAYS = (("down", "up"), ("back", "forward"), ("left", "right"))


class Frame(NamedTuple):
    """The picture of one slide: the pieces that are together, as they lie before it.

    Putting the assembly together reverses the slide, so the picture then shows its end.
    """

    scene: Scene
    numbers: tuple[int, ...]  # the number that each patch has in the solution
    moved: tuple[Patch, ...]
    by: Cell  # how far they move when taking apart, in layers, rows and columns
    leaves: bool  # whether they slide all the way out

    @property
    def back(self) -> Cell:
        return tuple(map(neg, self.by))

    def caption(self, *, apart: bool) -> str:
        """Returns the slide in words, for taking apart or for putting together."""
        both = zip(self.numbers, self.scene.patches, strict=True)
        names = ", ".join(f"{patch.label} ({n})" for n, patch in both if patch in self.moved)
        by = self.by if apart else self.back
        distance = sum(by)  # Only one coordinate is not zero.
        way = WAYS[by.index(distance)][distance > 0]
        ending = "and out" if apart else "and in"
        return f"{names}: {way} {ending if self.leaves else abs(distance)}"


def frames(play: Play) -> Iterator[Frame]:
    """Yields a frame for each slide, in the order of taking apart."""
    lying = [step.patches[0] for step in play.steps]
    parts = parts_moved_in(len(lying), play.slides)
    for (pieces, by, leaves), part in zip(play.slides, parts, strict=True):
        scene = Scene(play.board.grid, tuple([lying[piece] for piece in part]))
        numbers = tuple([piece + 1 for piece in part])
        yield Frame(scene, numbers, tuple([lying[piece] for piece in pieces]), by, leaves)
        for piece in () if leaves else pieces:
            patch = lying[piece]
            paint = tuple((translate([cell], by)[0], colour) for cell, colour in patch.paint)
            lying[piece] = patch._replace(cells=frozenset(translate(patch.cells, by)), paint=paint)


def stages(play: Play) -> Iterator[list[Frame]]:
    """Yields the frames in the order of putting together, in lists that show the same pieces."""
    backwards = [*frames(play)][::-1]
    return ([*stage] for _, stage in groupby(backwards, attrgetter("numbers")))
