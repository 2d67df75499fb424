"""Prepares the symmetric images of the listed solutions for the web page.

The page lists one solution of each orbit, but its filter and its hints must match every image.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from everyway.families.puzzle import PlacementPuzzle, Puzzle, Solution
from everyway.grids.grid import Cell
from everyway.modelling.numbering import Key
from everyway.modelling.rules import Move
from everyway.pictures.scene import Step
from everyway.search.decoding import Decoder
from everyway.support.cancelling import Deadline
from everyway.symmetry.group import Member

# These limit the size of the page where each image must be drawn separately, as for a user's model.
# Beyond them, only the listed solution of an orbit can be matched.
_MOST_PATCHES = 3_000_000  # in all the images together
_MOST_IMAGES = 20_000  # of one solution


class Orbits:
    """The images of a gallery's solutions under the puzzle's symmetries.

    Where a solution is just its set of moves, as in a packing, a symmetry maps each drawn step to
    another step. One table for each symmetry then serves all solutions, and image k is the image
    under symmetry k. Otherwise the images of each solution are listed explicitly. `numbered`
    returns the numbers that the page gives to steps.
    """

    def __init__(self, puzzle: Puzzle, numbered: Callable[[Iterable[Step]], list[int]]) -> None:
        self._puzzle = puzzle
        self._numbered = numbered
        self._orbit_sizes: list[int] = []
        # By the solution's index: each image as the number of a symmetry, or as a list of steps.
        self._explicit_images: dict[int, list[int | list[int]]] = {}
        self._moves: dict[Move, None] = {}  # the moves that the tables must map, as an ordered set
        self._patches_left = _MOST_PATCHES
        self._left_out = 0  # the number of solutions whose images exceeded the limits

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self._puzzle, None, Deadline())

    def add(self, solution: Solution) -> None:
        """Records the next solution, and lists its images if the tables cannot give them."""
        index = len(self._orbit_sizes)
        orbit = solution.orbit
        self._puzzle = solution.puzzle  # it has the optimum, if there is an objective
        if orbit > 1 and isinstance(self._puzzle, PlacementPuzzle) and self._decoder.group.listed:
            self._moves |= dict.fromkeys(solution.moves)
            if solution.symmetric:  # Some of its images coincide, so keep one symmetry for each.
                self._explicit_images[index] = list(self._distinct_images(solution).values())
        elif 1 < orbit <= _MOST_IMAGES and self._patches_left > 0:
            images = self._distinct_images(solution).items()
            self._explicit_images[index] = [self._draw(solution, *image) for image in images]
        elif orbit > 1:
            orbit = 1
            self._left_out += 1
        self._orbit_sizes.append(orbit)

    @property
    def images(self) -> int:
        """How many solutions the page can match."""
        return sum(self._orbit_sizes)

    def _distinct_images(self, solution: Solution) -> dict[Key, int]:
        """Maps each image to the number of a symmetry that gives it. Rotations come first."""
        key = self._decoder.numbering.key_of(solution.facts)
        images: dict[Key, int] = {}
        for element, image in self._decoder.group.numbered_images(key):
            images.setdefault(image, element)
            if len(images) == solution.orbit:
                break
        return images

    def _draw(self, solution: Solution, image: Key, element: int) -> list[int]:
        """The numbers of the steps that draw one image of the solution."""
        if not element:  # Symmetry 0 is the identity.
            steps = solution.steps()
        elif self._puzzle.scenes.shows_each_move:
            steps = self._decoder.solution(Member(image, element), image, solution.moves).steps()
        else:
            facts = self._decoder.numbering.facts(image)
            steps = self._puzzle.scenes.steps(
                facts if isinstance(self._puzzle, PlacementPuzzle) else (), facts
            )
        self._patches_left -= sum(len(step.patches) + 1 for step in steps)
        return self._numbered(self._puzzle.scenes.player_steps(steps))

    def turns(self) -> list[list[Cell]]:
        """For each symmetry of a solid, returns the images of the three unit vectors."""
        from everyway.solids.puzzle import TakenApart

        moves = list(self._moves)
        decoder = self._decoder
        elements = range(len(decoder.group) if moves else 0)
        assert isinstance(self._puzzle, TakenApart)
        return [self._puzzle.directions(moves, decoder.moved(moves, n)) for n in elements]

    def data(self) -> dict[str, Any]:
        """What page.js needs to find the images of each solution."""
        motions = []  # for each symmetry, a table from the number of a step to that of its image
        if moves := list(self._moves):
            before = self._numbered(self._puzzle.scenes.steps(moves, ()))
            for element in range(len(self._decoder.group)):
                after = self._numbered(
                    self._puzzle.scenes.steps(self._decoder.moved(moves, element), ())
                )
                motions.append(dict(zip(before, after, strict=True)))
        return {
            "orbits": self._orbit_sizes,
            "motions": motions,
            "images": self._explicit_images,
            "imagesLeftOut": self._left_out,
        }
