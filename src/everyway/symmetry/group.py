"""A puzzle's symmetries as permutations of its shown variables, and the orbits of solutions.

A *key* is a solution, given as its sorted true variables. Its *images* are what the elements of the
group map it to, and together they are its *orbit*. For example, the element that swaps variables 1
and 3 maps the key (1, 2) to (2, 3). An element is either a *rotation* or a *mirror*, which is a
reflection. The rotations form a subgroup, which is the whole group or half of it.

`SymmetryGroup` is the interface. `Group` lists its elements, which is the fastest way for the usual
small groups. `LargeGroup`, in large.py, works without such a list.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from copy import copy
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from everyway.modelling.numbering import Key
from everyway.support.cancelling import cancellable
from everyway.support.graphs import reachable

if TYPE_CHECKING:
    from random import Random

T = TypeVar("T")
Permutation = tuple[int, ...]  # variable v goes to permutation[v]; for variables, entry 0 is unused
Signed = tuple[Permutation, bool]  # a permutation, and whether it is a mirror

#: Stands for the number of an element in a group that does not list its elements.
SOME_ELEMENT = -1


class Symmetry(NamedTuple):
    """A symmetry of a puzzle: a function that maps each shown variable's label to another.

    `mirror` says that it is a reflection, which the count up to rotation does not use. It is enough
    to give generators, because everyway finds their products.
    """

    apply: Callable[[Any], Hashable]
    mirror: bool = False


class Member(NamedTuple):
    """A solution to output, which is an image of one that the search found."""

    key: Key
    element: int = 0  # the element that maps the found solution to this one, or SOME_ELEMENT
    orbit: int = 1  # how many solutions it stands for in the count `all`
    symmetric: bool = False  # some element besides the identity maps it onto itself


class SymmetryGroup(ABC):
    """A group of permutations of the shown variables, however it is stored."""

    generators: list[Permutation]
    #: The number of elements that are rotations, including the identity.
    rotations: int

    @abstractmethod
    def __len__(self) -> int:
        """Returns the number of elements."""

    @property
    def listed(self) -> "Group | None":
        """This group if it lists its elements, or else None."""
        return None

    @abstractmethod
    def members(self, key: Key) -> list[Key]:
        """Returns the solution's distinct images, sorted."""

    @abstractmethod
    def pick_member(self, key: Key, index: int, rng: "Random | None") -> Member:
        """Returns `members(key)[index]`. Given `rng`, it may return a random member instead."""

    @abstractmethod
    def numbered_images(self, key: Key) -> Iterator[tuple[int, Key]]:
        """Yields all images as pairs `(Member.element, image)`. An image may come more than once.

        The solution itself comes first, and then its images under rotations.
        """

    @abstractmethod
    def halves(self, key: Key) -> list[tuple[Key, int]]:
        """Splits the solution's orbit into one or two orbits under the rotations alone.

        It returns the least member and the size of each, sorted. There are two if no rotation turns
        the solution into its mirror image.
        """

    def is_symmetric(self, key: Key) -> bool:
        """Whether an element other than the identity maps the solution onto itself."""
        return sum(size for _, size in self.halves(key)) < len(self)

    @abstractmethod
    def representatives(self) -> list[int]:
        """Returns a list whose entry v is the least variable that some element maps v to."""

    @abstractmethod
    def stabiliser(self, variable: int) -> "SymmetryGroup":
        """Returns the subgroup that fixes the variable."""

    @abstractmethod
    def signed_generators(self) -> list[Signed]:
        """Returns the generators, each with whether it is a mirror."""

    @abstractmethod
    def canonical_form(self) -> list[Permutation]:
        """Returns permutations that identify the group, for the fingerprint of a checkpoint."""


class Group(SymmetryGroup):
    """A group that lists all its elements. The identity is element 0, and mirrors come last."""

    def __init__(self, generators: Iterable[Signed], elements: Sequence[Signed]) -> None:
        self.generators = [generator for generator, _ in generators]
        # A permutation may be given both as a rotation and as a mirror. It is kept as a rotation.
        self._elements = list(dict.fromkeys(e for e, _ in sorted(elements, key=itemgetter(1))))
        self.rotations = sum(not mirror for _, mirror in elements)

    def __len__(self) -> int:
        return len(self._elements)

    @property
    def listed(self) -> Self:
        return self

    def image(self, element: int, variables: Sequence[int]) -> tuple[int, ...]:
        """Returns the image of each variable under the element with this number."""
        return images(self._elements[element], variables)

    def orbit(self, key: Key) -> list[Key]:
        """Returns the solution's image under each element, in the order of the elements."""
        if len(key) < 2:
            return [key, *[images(element, key) for element in self._elements[1:]]]
        # `itemgetter` is faster, but returns a tuple only for two indices or more.
        pick = itemgetter(*key)
        return [key, *[tuple(sorted(pick(element))) for element in self._elements[1:]]]

    def members(self, key: Key) -> list[Key]:
        return sorted(set(self.orbit(key)))

    def pick_member(self, key: Key, index: int, rng: "Random | None") -> Member:
        orbit = self.orbit(key)
        image = sorted(set(orbit))[index]
        return Member(image, orbit.index(image))

    def numbered_images(self, key: Key) -> Iterator[tuple[int, Key]]:
        return enumerate(self.orbit(key))

    def halves(self, key: Key) -> list[tuple[Key, int]]:
        orbit = self.orbit(key)
        turned = set(orbit[: self.rotations])
        return sorted((min(half), len(half)) for half in (turned, set(orbit) - turned) if half)

    def representatives(self) -> list[int]:
        return list(cancellable(map(min, zip(*self._elements, strict=True))))

    def stabiliser(self, variable: int) -> "Group":
        subgroup = copy(self)
        subgroup.generators = [e for e in self._elements if e[variable] == variable]
        subgroup._elements = subgroup.generators
        rotations = self._elements[: self.rotations]
        subgroup.rotations = sum(e[variable] == variable for e in rotations)
        return subgroup

    def signed_generators(self) -> list[Signed]:
        mirrors = set(self._elements[self.rotations :])
        return [(generator, generator in mirrors) for generator in self.generators]

    def canonical_form(self) -> list[Permutation]:
        return [*sorted(self._elements[: self.rotations]), *sorted(self._elements)]


def products(generators: Sequence[Signed], size: int) -> Iterator[Signed]:
    """Yields every product of the generators once, the identity first. `size` is their length."""

    def times_each(element: Signed) -> Iterator[Signed]:
        return ((images(g, element[0]), element[1] != mirror) for g, mirror in generators)

    return reachable((tuple(range(size)), False), times_each)


def images(permutation: Sequence[T], variables: Sequence[int]) -> tuple[T, ...]:
    """Returns `permutation[variable]` for each variable. It also composes two permutations."""
    if len(variables) < 2:
        return tuple(permutation[variable] for variable in variables)
    result: tuple[T, ...] = itemgetter(*variables)(permutation)
    return result


def image_of(permutation: Permutation, key: Key) -> Key:
    return tuple(sorted(images(permutation, key)))


def inverse(permutation: Permutation) -> Permutation:
    return tuple(sorted(range(len(permutation)), key=permutation.__getitem__))


#: The group of the identity alone, for a search that uses no symmetry.
TRIVIAL = Group((), [((0,), False)])
