"""A puzzle's symmetries as permutations of its shown variables, and the orbits of solutions.

A *key* is a solution, given as its sorted true variables. Its *images* are what the elements of the
group map it to, and together they are its *orbit*. An element is either a *rotation* or a *mirror*,
and the rotations form a subgroup.

`SymmetryGroup` is the interface. `Group` lists its elements, which is the fastest way for the usual
small groups. `LargeGroup`, in large.py, works without such a list.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from everyway.modelling.numbering import Key
from everyway.support.cancelling import cancellable, check_cancelled
from everyway.support.errors import MODEL_MODULE, InputError, brief
from everyway.support.graphs import reachable
from everyway.symmetry.census import Census, ListedCensus, Member

if TYPE_CHECKING:
    from random import Random

    from everyway.symmetry.breaking import Case

T = TypeVar("T")
Permutation = tuple[int, ...]  # variable v goes to permutation[v]
Signed = tuple[Permutation, bool]  # a permutation, and whether it is a mirror


class Symmetry(NamedTuple):
    """A symmetry of a puzzle: a function that maps each shown variable's label to another.

    `mirror` says that it is a reflection, which the count up to rotation does not use. It is enough
    to give generators, because everyway finds their products.
    """

    apply: Callable[[Any], Hashable]
    mirror: bool = False


def listed_symmetries(given: Iterable[Any]) -> list[Symmetry]:
    """Returns a user's symmetries as one flat list. An item may itself be a ready-made list."""
    symmetries = []
    for item in given:
        symmetries += item if isinstance(item, list) else [item]
    if not all(isinstance(symmetry, Symmetry) for symmetry in symmetries):
        raise InputError("wrap each symmetry's function: Symmetry(function, mirror=...)")
    return symmetries


def unchanged(label: Hashable) -> Hashable:
    """The function of a ready-made symmetry that has nothing to move, as on a board of one cell."""
    return label


def refuse_idle(symmetries: Iterable[Symmetry], facts: Sequence[Hashable]) -> None:
    """Raises InputError for a symmetry that moves no fact.

    Its function has misread the labels, and the count `distinct` would be too large.
    """
    if len(facts) < 2:
        return
    for number, symmetry in enumerate(symmetries, 1):
        try:
            is_idle = symmetry.apply is not unchanged and all(symmetry.apply(x) == x for x in facts)
        except Exception:  # Making its permutation will report what is wrong with the function.
            continue
        if is_idle:
            raise InputError(
                f"{_line_prefix(symmetry)}symmetry {number} moves no fact; the facts look like "
                f"{brief(facts[0])}, so make it act on those, or leave it out"
            )


class Renumbering:
    """A function on labels that is given by a permutation of the variables' numbers.

    `labels` are those of the variables 1, 2 and so on. `permutation_of` can take the permutation
    directly, without calling the function for each label.
    """

    def __init__(self, labels: Sequence[Hashable], permutation: Permutation) -> None:
        self.labels = labels
        self.permutation = permutation

    @cached_property
    def _images(self) -> dict[Hashable, Hashable]:
        moved = [self.labels[number - 1] for number in self.permutation[1:]]
        return dict(zip(self.labels, moved, strict=True))

    def __call__(self, label: Hashable) -> Hashable:
        return self._images[label]


class SymmetryGroup(ABC):
    """A group of permutations of the shown variables, however it is stored."""

    generators: list[Permutation]

    @abstractmethod
    def __len__(self) -> int:
        """Returns the number of elements."""

    @property
    @abstractmethod
    def rotations(self) -> int:
        """The number of elements that are rotations, including the identity."""

    @property
    def listed(self) -> "Group | None":
        """This group if it lists its elements, as Burnside's lemma needs, or else None."""
        return None

    @abstractmethod
    def census(
        self,
        cases: Sequence["Case"],
        symmetry: str,
        *,
        listing: bool,
        limited: bool,
        memory_mb: int,
    ) -> Census:
        """Returns a new census for a search of these cases.

        `listing` says that solutions are shown, and `limited` that only the first few are wanted.
        """

    @abstractmethod
    def members(self, key: Key) -> list[Key]:
        """Returns the solution's distinct images, sorted."""

    @abstractmethod
    def pick_member(self, key: Key, index: int, rng: "Random | None") -> Member:
        """Returns `members(key)[index]`. Given `rng`, it may return a random member instead."""

    @abstractmethod
    def numbered_images(self, key: Key) -> Iterator[tuple[int, Key]]:
        """Yields all images, each after its `Member.element`. An image may come more than once.

        The solution itself comes first, and then its images under rotations.
        """

    @abstractmethod
    def halves(self, key: Key) -> list[tuple[Key, int]]:
        """Splits the solution's orbit into one or two orbits under the rotations alone.

        It returns the least member and the size of each, sorted.
        """

    @abstractmethod
    def is_symmetric(self, key: Key) -> bool:
        """Whether an element other than the identity maps the solution onto itself."""

    @abstractmethod
    def representatives(self) -> list[int]:
        """Returns for each variable the least variable that some element maps it to."""

    @abstractmethod
    def stabiliser(self, variable: int) -> "SymmetryGroup":
        """Returns the subgroup that fixes the variable."""

    @abstractmethod
    def canonical_form(self) -> list[Permutation]:
        """Returns permutations that identify the group, for the fingerprint of a checkpoint."""


class Group(SymmetryGroup):
    """A group that lists all its elements. The identity is element 0, and mirrors come last."""

    def __init__(self, generators: Iterable[Signed], elements: Sequence[Signed]) -> None:
        self.generators = [generator for generator, _ in generators]
        # A mirror may act just as a rotation does, so a permutation can be given twice.
        self._elements = list(dict.fromkeys(e for e, _ in sorted(elements, key=itemgetter(1))))
        self._rotations = sum(not mirror for _, mirror in elements)

    def __len__(self) -> int:
        return len(self._elements)

    @property
    def rotations(self) -> int:
        return self._rotations

    @property
    def listed(self) -> Self:
        return self

    def census(
        self,
        cases: Sequence["Case"],
        symmetry: str,
        *,
        listing: bool,
        limited: bool,
        memory_mb: int,
    ) -> Census:
        return ListedCensus(self, cases, symmetry, limited)

    def image(self, element: int, variables: Sequence[int]) -> tuple[int, ...]:
        """Returns the image of each variable under the element with this number."""
        return images(self._elements[element], variables)

    def orbit(self, key: Key) -> list[Key]:
        """Returns the solution's image under each element, in the order of the elements."""
        if len(key) < 2:
            return [key, *[images(element, key) for element in self._elements[1:]]]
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
        turned = set(orbit[: self._rotations])
        return sorted((min(half), len(half)) for half in (turned, set(orbit) - turned) if half)

    def is_symmetric(self, key: Key) -> bool:
        return key in self.orbit(key)[1:]

    def representatives(self) -> list[int]:
        return list(cancellable(map(min, zip(*self._elements, strict=True))))

    def stabiliser(self, variable: int) -> "Group":
        subgroup = copy(self)
        subgroup.generators = [e for e in self._elements if e[variable] == variable]
        subgroup._elements = subgroup.generators
        rotations = self._elements[: self._rotations]
        subgroup._rotations = sum(e[variable] == variable for e in rotations)
        return subgroup

    def conjugacy_classes(self) -> Iterator[tuple[Permutation, int, bool]]:
        """Yields for each class one element, the size of the class, and whether it has mirrors."""
        inverses = [(generator, inverse(generator)) for generator in self.generators]
        seen: set[Permutation] = set()

        def conjugated(element: Permutation) -> list[Permutation]:
            return [images(forth, images(element, back)) for forth, back in inverses]

        for number, element in enumerate(self._elements):
            if element not in seen:
                conjugates = [*reachable(element, conjugated)]
                seen.update(conjugates)
                yield element, len(conjugates), number >= self._rotations

    def canonical_form(self) -> list[Permutation]:
        return [*sorted(self._elements[: self._rotations]), *sorted(self._elements)]


def products(generators: Sequence[Signed], size: int) -> Iterator[Signed]:
    """Every product of the generators, the identity first."""

    def times_each(element: Signed) -> Iterator[Signed]:
        return ((images(g, element[0]), element[1] != mirror) for g, mirror in generators)

    return reachable((tuple(range(size)), False), times_each)


def images(permutation: Sequence[T], variables: Sequence[int]) -> tuple[T, ...]:
    """Returns `permutation[variable]` for each variable. It also composes two permutations."""
    if len(variables) < 2:
        return tuple(permutation[variable] for variable in variables)
    result: tuple[T, ...] = itemgetter(*variables)(permutation)
    return result


def inverse(permutation: Permutation) -> Permutation:
    """Returns the permutation that undoes this one."""
    return tuple(sorted(range(len(permutation)), key=permutation.__getitem__))


def cycle_starts(permutation: Permutation, size: int) -> list[int]:
    """For each number below the size, the least one in its cycle."""
    first = list(range(size))
    for start, member in enumerate(permutation[:size]):
        while first[member] > start and first[start] == start:
            first[member], member = start, permutation[member]
    return first


def permutation_of(symmetry: Symmetry, shown: Mapping[Hashable, int], size: int) -> Permutation:
    """Returns the symmetry as a permutation of `size` numbers, or raises InputError."""
    check_cancelled()
    function = symmetry.apply
    if (
        isinstance(function, Renumbering)
        and [*shown.values()] == [*range(1, size)]
        and [*shown] == function.labels
    ):
        return tuple(function.permutation)
    permutation = list(range(size))
    found = [*map(function, shown)]
    try:
        for number, image in zip(shown.values(), found, strict=True):
            permutation[number] = shown[image]
    except (KeyError, TypeError):
        label = next(label for label, variable in shown.items() if variable == number)
        fault = f"a symmetry maps {brief(label)} to {brief(image)}, which is no shown variable"
        raise InputError(_line_prefix(symmetry) + fault) from None
    if len(set(permutation)) < size:
        raise InputError(
            _line_prefix(symmetry) + "a symmetry maps two shown variables to the same one"
        )
    return tuple(permutation)


def _line_prefix(symmetry: Symmetry) -> str:
    """Returns "line N: " if the symmetry's function is in a user's file, and otherwise ""."""
    function: Any = symmetry.apply
    module = getattr(function, "__module__", None)
    is_users = module == MODEL_MODULE and hasattr(function, "__code__")
    return f"line {function.__code__.co_firstlineno}: " if is_users else ""


#: The group of the identity alone, for a search that uses no symmetry.
TRIVIAL = Group((), [((0,), False)])
