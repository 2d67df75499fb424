"""Counts without listing. By Burnside's lemma, orbits are the mean number of fixed solutions.

A solution that a symmetry fixes is a union of whole cycles of variables, so those solutions are the
exact covers of a smaller problem, which the same sweep counts.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from everyway.backends.native._kernel import Counter, Cover
from everyway.backends.native.engine import Native
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support.bits import mask_of, members
from everyway.support.cancelling import Deadline, cancellable, check_cancelled
from everyway.support.errors import CheckFailed
from everyway.symmetry.group import Group, Permutation, images

_SECONDS_A_STATE = 2e-7


class Sweeper:
    """Gives up, with None, on a count that would outlast `patience` seconds or overflow memory."""

    def __init__(
        self, deadline: Deadline, memory_mb: int, patience: float, tick: Callable[[float], None]
    ) -> None:
        self._deadline, self._memory, self._tick = deadline, memory_mb * 10**6, tick
        self._states = patience / _SECONDS_A_STATE
        self.out_of_memory = False

    def sweep(self, cover: Cover, part: Part, *, keep: bool = False) -> Counter | None:
        if (greedy := self._order(cover, part)) is None:
            return None
        counter = Counter(cover, part, greedy, self._memory * 9 // 10, keep)
        pause = 0.0005
        try:
            while True:
                self._deadline.check()
                fraction, behind, ahead = counter.advance(pause)
                if counter.total is not None:
                    return counter
                if behind + ahead / 2 > self._states:
                    return None
                self._tick(fraction)
                pause = min(pause * 2, 0.1)
        except MemoryError:
            self.out_of_memory = True
            return None

    def _order(self, cover: Cover, part: Part) -> bool | None:
        """Whether a short trial shows the greedy order to be far ahead of the items' own."""
        progress = {}
        for greedy in (False, True):
            with suppress(NotImplementedError, MemoryError):
                counter = Counter(cover, part, greedy, min(self._memory // 2, 10**8))
                fraction = behind = 0.0
                while counter.total is None and behind < min(self._states / 20, 10**4):
                    self._deadline.check()
                    fraction, behind, _ = counter.advance(0)
                progress[greedy] = fraction
                if counter.total is not None or fraction > 0.3:
                    return greedy
        if progress.get(True, 0) > 2 * progress.get(False, 0):
            return True
        return next(iter(progress), None)

    def counts(self, engine: Native, group: Group, part: Part) -> tuple[int, int, int] | None:
        """`all`, `rotations` and `distinct`."""
        fixed: dict[Permutation, int] = {}
        for element in group.elements:
            if element in fixed:
                continue
            whole = element is group.elements[0]
            counter = self.sweep(
                *(engine.cover, part) if whole else _quotient(engine.model, element, part)
            )
            if counter is None or counter.total is None:
                return None
            if whole:
                self._states *= 2  # too far along to give up lightly
            fixed |= dict.fromkeys(_conjugates(element, group.generators), counter.total)
            del counter
        rotations, odd = divmod(sum(map(fixed.__getitem__, group.rotations)), len(group.rotations))
        distinct, odd_too = divmod(sum(fixed.values()), len(group))
        if odd or odd_too:
            raise CheckFailed("the counts of symmetric solutions do not add up to whole orbits")
        return fixed[group.elements[0]], rotations, distinct


def _conjugates(element: Permutation, generators: Sequence[Permutation]) -> list[Permutation]:
    """The elements that differ from this one by a change of viewpoint: they fix as many."""
    inverses = [sorted(range(len(g)), key=g.__getitem__) for g in generators]
    found, seen = [element], {element}
    for known in found:
        check_cancelled()
        for generator, inverse in zip(generators, inverses, strict=True):
            if (conjugate := images(generator, images(known, inverse))) not in seen:
                seen.add(conjugate)
                found.append(conjugate)
    return found


def _quotient(model: Model, element: Permutation, part: Part) -> tuple[Cover, Part]:
    """A cover with one option for each cycle, named by its first variable."""
    first = [0] * len(element)
    for variable in model.shown:
        member = variable
        while not first[member]:
            first[member], member = variable, element[member]
    # Constraints that the symmetry exchanges now say the same.
    items = dict.fromkeys(
        (tuple(sorted(map(first.__getitem__, literals))), low, high)
        for literals, low, high in cancellable(model.constraints)
    )
    # A cycle that overlaps itself is no option.
    clashing = {
        a for row, _, high in items for a, b in zip(row, row[high:], strict=False) if a == b
    }
    banned = [v for v in model.shown if first[v] != v or v in clashing]
    banned += [first[variable] for variable in members(part.banned)]
    true = [first[variable] for variable in members(part.true)]
    return Cover(model.variables, items), Part(mask_of(true), mask_of(banned))
