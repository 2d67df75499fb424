"""The solutions that each listed one stands for, in the form in which the web page needs them."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain
from typing import Any

from everyway.families.puzzle import Puzzle, Solution
from everyway.grids.grid import Cell
from everyway.modelling.numbering import Key
from everyway.modelling.rules import Move
from everyway.pictures.scene import Step
from everyway.search.decoding import Decoder
from everyway.support.cancelling import Deadline
from everyway.symmetry.census import SOME_ELEMENT, Member
from everyway.symmetry.group import Group

# A user's model has to draw each image, and may have thousands for each solution.
_MOST_PATCHES = 3_000_000
_MOST_IMAGES = 20_000  # of one solution


class Orbits:
    """Image k of a solution is what symmetry k makes of it, unless its images are spelt out.

    Where moves are facts, a symmetry maps each step to a step, so one table serves all solutions.
    """

    def __init__(self, puzzle: Puzzle, numbered: Callable[[Iterable[Step]], list[int]]) -> None:
        self._puzzle, self._numbered = puzzle, numbered
        self._orbits: list[int] = []
        self._spelt_out: dict[int, list[int | list[int]]] = {}  # each a symmetry, or steps
        self._moves: dict[Move, None] = {}
        self._room = _MOST_PATCHES
        self._left_out = 0

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self._puzzle, None, Deadline())

    def add(self, solution: Solution) -> None:
        """Takes the next solution, and spells out its images where a table will not do."""
        index, orbit = len(self._orbits), solution.orbit
        self._puzzle = solution.puzzle  # it has the optimum, if there is an objective
        if orbit > 1 and self._puzzle.moves_are_facts and isinstance(self._decoder.group, Group):
            self._moves |= dict.fromkeys(solution.moves)
            if solution.symmetric:
                self._spelt_out[index] = list(self._distinct(solution).values())
        elif 1 < orbit <= _MOST_IMAGES and self._room > 0:
            images = self._distinct(solution).items()
            self._spelt_out[index] = [self._draw(solution, *image) for image in images]
        elif orbit > 1:
            orbit, self._left_out = 1, self._left_out + 1
        self._orbits.append(orbit)

    @property
    def images(self) -> int:
        """How many solutions the page can match."""
        return sum(self._orbits)

    def _distinct(self, solution: Solution) -> dict[Key, int]:
        """Each image, with a symmetry that gives it. Those under rotations come first."""
        group, numbering = self._decoder.group, self._decoder.numbering
        key, images = numbering.key_of(solution.facts), dict[Key, int]()
        if isinstance(group, Group):
            numbered: Iterable[tuple[int, Key]] = enumerate(group.orbit(key))
        else:
            halves = (group.turned(first) for first, _ in group.halves(key))
            others = ((SOME_ELEMENT, image) for image in chain(group.turned(key), *halves))
            numbered = chain([(0, key)], others)
        for element, image in numbered:
            images.setdefault(image, element)
            if len(images) == solution.orbit:
                break
        return images

    def _draw(self, solution: Solution, image: Key, element: int) -> list[int]:
        """The numbers of the steps that draw one image of the solution."""
        if not element:
            steps = solution.steps()
        elif self._puzzle.shows_each_move:
            steps = self._decoder.solution(Member(image, element), image, solution.moves).steps()
        else:
            facts = self._decoder.numbering.facts(image)
            steps = self._puzzle.steps(facts if self._puzzle.moves_are_facts else (), facts)
        self._room -= sum(len(step.patches) + 1 for step in steps)
        return self._numbered(steps)

    def turns(self) -> list[list[Cell]]:
        """For each symmetry of a solid, where it takes a step along each axis."""
        moves, decoder = list(self._moves), self._decoder
        elements = range(len(decoder.group) if moves else 0)
        return [self._puzzle.directions(moves, decoder.moved(moves, n)) for n in elements]

    def data(self) -> dict[str, Any]:
        """What page.js needs to find the images of each solution."""
        motions = []
        if moves := list(self._moves):
            before = self._numbered(self._puzzle.steps(moves, ()))
            for element in range(len(self._decoder.group)):
                after = self._numbered(self._puzzle.steps(self._decoder.moved(moves, element), ()))
                motions.append(dict(zip(before, after, strict=True)))
        return {
            "orbits": self._orbits,
            "motions": motions,
            "images": self._spelt_out,
            "imagesLeftOut": self._left_out,
        }
