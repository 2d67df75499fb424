"""A puzzle's symmetries as permutations of its shown variables, and the orbits of solutions."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from everyway.support import limits
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError, brief

Permutation = tuple[int, ...]  # variable v goes to permutation[v]
Key = tuple[int, ...]  # a solution: its true shown variables, in order


class Symmetry(NamedTuple):
    """Maps the label of each shown variable to another. Products are found for you."""

    apply: Callable[[Any], Hashable]
    mirror: bool = False


class Group:
    """All products of some symmetries. The identity comes first, and mirrors come last."""

    def __init__(self, symmetries: Iterable[Symmetry], shown: Mapping[Hashable, int]) -> None:
        size = max(shown.values(), default=0) + 1
        generators = [(_permutation(s, shown, size), s.mirror) for s in symmetries]
        elements = [(tuple(range(size)), False)]
        known = set(elements)
        for element, mirror in elements:
            check_cancelled()
            for generator, flips in generators:
                product = (images(generator, element), mirror != flips)
                if product not in known:
                    known.add(product)
                    elements.append(product)
            # A mirror may act just as a rotation does, so each permutation can be here twice.
            limits.require(len(elements) // 2, limits.SYMMETRIES, "symmetries")
            limits.require(len(elements) * size, 5 * limits.LITERALS, "images of variables")
        self.generators = [generator for generator, _ in generators]
        self.rotations = [element for element, mirror in elements if not mirror]
        self.elements = list(dict.fromkeys([*self.rotations, *(e for e, _ in elements)]))

    def __len__(self) -> int:
        return len(self.elements)

    def orbit(self, key: Key) -> list[Key]:
        """The solution's image under each element."""
        if len(key) < 2:
            return [images(element, key) for element in self.elements]
        pick = itemgetter(*key)
        return [key, *[tuple(sorted(pick(element))) for element in self.elements[1:]]]


def images(permutation: Permutation, variables: Sequence[int]) -> tuple[int, ...]:
    if len(variables) < 2:
        return tuple(permutation[variable] for variable in variables)
    result: tuple[int, ...] = itemgetter(*variables)(permutation)
    return result


def _permutation(symmetry: Symmetry, shown: Mapping[Hashable, int], size: int) -> Permutation:
    check_cancelled()
    permutation = list(range(size))
    for label, number in shown.items():
        image = symmetry.apply(label)
        try:
            permutation[number] = shown[image]
        except (KeyError, TypeError):
            raise InputError(
                f"a symmetry maps {brief(label)} to {brief(image)}, which is no shown variable"
            ) from None
    if len(set(permutation)) < size:
        raise InputError("a symmetry maps two shown variables to the same one")
    return tuple(permutation)
