"""Turns the slides that take an assembly apart into pictures and words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter, neg
from typing import NamedTuple

from everyway.grids.grid import Cell, translate
from everyway.grids.slides import Pieces, Slide, parts_moved_in
from everyway.pictures.colours import GREY, colour_of, is_dark, mixed
from everyway.pictures.scene import Patch, Play, Scene

#: For each axis, the words for going backwards and forwards along it. Row 0 is at the back.
WAYS = (("down", "up"), ("back", "forward"), ("left", "right"))
# The last copy of a piece has nearly this fraction of white or black in its colour. With more, the
# copies would no longer look related.
_SHADE_OF_COPIES = 0.7
_MOST_NAMED = 4  # A group that is set aside is known by this many of its pieces.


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


class Instruction(NamedTuple):
    """One slide in words."""

    preparation: str  # which groups of pieces to set aside or to take up first, or ""
    slide: str

    def __str__(self) -> str:
        return f"{self.preparation} {self.slide}".lstrip()


def with_unique_names(play: Play) -> Play:
    """Returns the solution with a name and a shade for each copy of a piece, as in L#1 and L#2."""
    copies = Counter(step.patches[0].label for step in play.steps)
    seen = Counter[str]()
    steps = []
    for step in play.steps:
        patch = step.patches[0]
        name, colour = patch.label, colour_of(patch) or GREY
        shade = mixed(colour, _SHADE_OF_COPIES * seen[name] / copies[name], 255 * is_dark(colour))
        seen[name] += 1
        if copies[name] > 1:
            patch = patch._replace(label=f"{name}#{seen[name]}", colour=shade)
        steps.append(step._replace(patches=(patch,)))
    return play._replace(steps=steps)


def instructions(
    slides: Sequence[Slide], names: Sequence[str], *, apart: bool
) -> Iterator[Instruction]:
    """Yields the slides in words, in the order of taking apart or of putting together.

    `names` has the name of each piece. slides.js says the same in the web page.
    """
    slides_and_parts = list(zip(slides, parts_moved_in(len(names), slides), strict=True))
    in_hand: list[Pieces] = [tuple(range(len(names)))] if apart else []
    for (pieces, by, leaves), part in slides_and_parts if apart else reversed(slides_and_parts):
        staying = tuple([piece for piece in part if piece not in pieces])
        halves = [staying, pieces] if leaves else [part]
        needed = [part] if apart else halves
        sentences = [f"Set {group} aside." for group in _groups(in_hand, needed, names)]
        sentences += [f"Take up {group}." for group in _groups(needed, in_hand, names)]
        if all(len(group) == 1 for group in needed):
            sentences.append(f"Start with {names[staying[0]]}.")
        in_hand = halves if apart else [part]
        distance = sum(by)  # Only one coordinate is not zero.
        way = WAYS[by.index(distance)][(distance > 0) == apart]
        extent = ("and out" if apart else "and in") if leaves else abs(distance)
        moved = ", ".join(names[piece] for piece in pieces)
        yield Instruction(" ".join(sentences), f"{moved}: {way} {extent}")


def _groups(groups: list[Pieces], without: list[Pieces], names: Sequence[str]) -> Iterator[str]:
    """Yields in words each of the groups that has several pieces and is not in `without`."""
    for group in groups:
        if len(group) > 1 and group not in without:
            *first, last = (names[piece] for piece in group)
            if len(group) > _MOST_NAMED:
                first, last = first[: _MOST_NAMED - 1], f"{len(group) - _MOST_NAMED + 1} others"
            yield f"the group of {', '.join(first)} and {last}"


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
