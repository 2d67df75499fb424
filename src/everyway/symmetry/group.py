"""A puzzle's symmetries as permutations of its shown variables, and the orbits of solutions."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from everyway.modelling.numbering import Key
from everyway.support.cancelling import cancellable, check_cancelled
from everyway.support.errors import MODEL_MODULE, InputError, brief
from everyway.support.graphs import reachable

T = TypeVar("T")
Permutation = tuple[int, ...]  # variable v goes to permutation[v]
Signed = tuple[Permutation, bool]  # with whether it is a mirror


class Symmetry(NamedTuple):
    """Maps the label of each shown variable to another. Products are found for you."""

    apply: Callable[[Any], Hashable]
    mirror: bool = False


def listed_symmetries(given: Iterable[Any]) -> list[Symmetry]:
    """A user's symmetries, among which a ready-made list may stand as it is."""
    symmetries = [s for own in given for s in (own if isinstance(own, list) else [own])]
    if not all(isinstance(symmetry, Symmetry) for symmetry in symmetries):
        raise InputError("wrap each symmetry's function: Symmetry(function, mirror=...)")
    return symmetries


def unchanged(label: Hashable) -> Hashable:
    """The function of a ready-made symmetry that has nothing to move, as on a board of one cell."""
    return label


def refuse_idle(symmetries: Iterable[Symmetry], facts: Sequence[Hashable]) -> None:
    """A symmetry that moves no fact has mistaken the labels, and `distinct` would be too large."""
    for number, symmetry in enumerate(symmetries if len(facts) > 1 else (), 1):
        try:
            is_idle = symmetry.apply is not unchanged and all(symmetry.apply(x) == x for x in facts)
        except Exception:  # Making its permutation will report what is wrong with the function.
            continue
        if is_idle:
            raise InputError(
                f"{_place(symmetry)}symmetry {number} moves no fact; the facts look like "
                f"{brief(facts[0])}, so make it act on those, or leave it out"
            )


class Renumbering:
    """A symmetry's function whose permutation is known. The labels are of variables 1, 2 and on."""

    def __init__(self, labels: Sequence[Hashable], permutation: Permutation) -> None:
        self.labels, self.permutation = labels, permutation

    @cached_property
    def _images(self) -> dict[Hashable, Hashable]:
        return {
            x: self.labels[n - 1] for x, n in zip(self.labels, self.permutation[1:], strict=True)
        }

    def __call__(self, label: Hashable) -> Hashable:
        return self._images[label]


class Group:
    """All products of some symmetries, listed. The identity is element 0, and mirrors come last."""

    def __init__(self, generators: Iterable[Signed], elements: Sequence[Signed]) -> None:
        self.generators = [generator for generator, _ in generators]
        # A mirror may act just as a rotation does, so each permutation can be there twice.
        self._elements = list(dict.fromkeys(e for e, _ in sorted(elements, key=itemgetter(1))))
        #: How many of the elements are rotations, the identity among them.
        self.rotations = sum(not mirror for _, mirror in elements)

    def __len__(self) -> int:
        return len(self._elements)

    def image(self, element: int, variables: Sequence[int]) -> tuple[int, ...]:
        """Where the element of this number takes each variable."""
        return images(self._elements[element], variables)

    def orbit(self, key: Key) -> list[Key]:
        """The solution's image under each element."""
        if len(key) < 2:
            return [key, *[images(element, key) for element in self._elements[1:]]]
        pick = itemgetter(*key)
        return [key, *[tuple(sorted(pick(element))) for element in self._elements[1:]]]

    def members(self, key: Key) -> list[Key]:
        """The solution's different images, in order."""
        return sorted(set(self.orbit(key)))

    def halves(self, key: Key) -> list[tuple[Key, int]]:
        """The one or two orbits under rotations that make up the solution's: least member, size."""
        orbit = self.orbit(key)
        turned = set(orbit[: self.rotations])
        return sorted((min(half), len(half)) for half in (turned, set(orbit) - turned) if half)

    def is_symmetric(self, key: Key) -> bool:
        """Whether an element other than the identity maps the solution onto itself."""
        return key in self.orbit(key)[1:]

    def representatives(self) -> list[int]:
        """For each variable, the least one in its orbit."""
        return list(cancellable(map(min, zip(*self._elements, strict=True))))

    def stabiliser(self, variable: int) -> "Group":
        """The subgroup that fixes the variable."""
        subgroup = copy(self)
        subgroup.generators = [e for e in self._elements if e[variable] == variable]
        subgroup._elements = subgroup.generators
        subgroup.rotations = sum(e[variable] == variable for e in self._elements[: self.rotations])
        return subgroup

    def conjugacy_classes(self) -> Iterator[tuple[Permutation, int, bool]]:
        """One element of each class, the size of the class, and whether it holds mirrors."""
        inverses = [(g, sorted(range(len(g)), key=g.__getitem__)) for g in self.generators]
        seen: set[Permutation] = set()

        def conjugated(element: Permutation) -> list[Permutation]:
            return [images(g, images(element, inverse)) for g, inverse in inverses]

        for number, element in enumerate(self._elements):
            if element not in seen:
                conjugates = [*reachable(element, conjugated)]
                seen.update(conjugates)
                yield element, len(conjugates), number >= self.rotations

    def canonical_form(self) -> list[Permutation]:
        """The rotations and then all elements, each sorted, whatever the generators were."""
        return [*sorted(self._elements[: self.rotations]), *sorted(self._elements)]


def products(generators: Sequence[Signed], size: int) -> Iterator[Signed]:
    """Every product of the generators, the identity first."""

    def times_each(element: Signed) -> Iterator[Signed]:
        return ((images(g, element[0]), element[1] != mirror) for g, mirror in generators)

    return reachable((tuple(range(size)), False), times_each)


def images(permutation: Sequence[T], variables: Sequence[int]) -> tuple[T, ...]:
    """Where the permutation takes each variable, or what any other list has for each."""
    if len(variables) < 2:
        return tuple(permutation[variable] for variable in variables)
    result: tuple[T, ...] = itemgetter(*variables)(permutation)
    return result


def cycle_starts(permutation: Permutation, size: int) -> list[int]:
    """For each number below the size, the least one in its cycle."""
    first = list(range(size))
    for start, member in enumerate(permutation[:size]):
        while first[member] > start and first[start] == start:
            first[member], member = start, permutation[member]
    return first


def permutation_of(symmetry: Symmetry, shown: Mapping[Hashable, int], size: int) -> Permutation:
    """The symmetry on the numbers of the variables. One that is no permutation is refused."""
    check_cancelled()
    known: Any = symmetry.apply
    is_numbered_alike = isinstance(known, Renumbering) and [*shown.values()] == [*range(1, size)]
    if is_numbered_alike and [*shown] == known.labels:
        return tuple(known.permutation)
    permutation, found = list(range(size)), [*map(symmetry.apply, shown)]
    try:
        for number, image in zip(shown.values(), found, strict=True):
            permutation[number] = shown[image]
    except (KeyError, TypeError):
        label = next(label for label, own in shown.items() if own == number)
        fault = f"a symmetry maps {brief(label)} to {brief(image)}, which is no shown variable"
        raise InputError(_place(symmetry) + fault) from None
    if len(set(permutation)) < size:
        raise InputError(_place(symmetry) + "a symmetry maps two shown variables to the same one")
    return tuple(permutation)


def _place(symmetry: Symmetry) -> str:
    """The line of the symmetry's function, to start a message with, if it is in a model's file."""
    function: Any = symmetry.apply
    module = getattr(function, "__module__", None)
    is_users = module == MODEL_MODULE and hasattr(function, "__code__")
    return f"line {function.__code__.co_firstlineno}: " if is_users else ""


#: The group of the identity alone, for a search that uses no symmetry.
TRIVIAL = Group((), [((0,), False)])
