"""Rule 8 of a game's model, which tells twins apart. timeline.py defines them.

The shown variable `(t, k)` is true if k earlier declarations would have led to the same state at
the same cost as move t.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from everyway.games.system import Action, Allowed, System
from everyway.modelling.model import Model
from everyway.modelling.terms import FALSE, TRUE

Variables = Sequence[int]  # the variable of each fact at one time, or of each action at one step


def twin_variables(system: System) -> int:
    """Returns roughly how many variables the rule adds for each move."""
    if not system.has_copies:
        return sum(map(len, system.twins.values())) + 2 * len(system.twins) * system.most_twins
    pairs = {pair for action in system.actions for pair in action.copies.items()}
    compared = sum(len(system.places[source]) for _, source in pairs) + len(system.facts)
    for_actions = len(system.actions) * (2 * system.most_twins + len(system.places) // 4 + 3)
    return compared + for_actions if system.most_twins else 0


class TwinRule:
    """A writer of the rule. `holds` gives a literal that is true if a state meets some needs."""

    def __init__(
        self, model: Model, system: System, holds: Callable[[Allowed, Variables], int]
    ) -> None:
        self._model = model
        self._system = system
        self._holds = holds

    def add(self, t: int, now: Variables, made: Variables, then: Variables) -> None:
        """Adds the rule for move t, which leads from the state `now` to the state `then`."""
        model, system = self._model, self._system
        twins = (
            self._by_results(now, made, then) if system.has_copies else self._by_needs(now, made)
        )
        # The twins are counted in unary: `at_least[k]` says that k or more have been seen so far.
        at_least = [TRUE, *[FALSE] * system.most_twins]
        for twin in twins:
            steps = (
                model.literal_for_any([high, model.literal_for_all([low, twin])])
                for low, high in pairwise(at_least)
            )
            at_least = [TRUE, *steps]
        for k, (enough, too_many) in enumerate(pairwise([*at_least[1:], FALSE]), 1):
            shown, exactly = model.numbers[t, k], model.literal_for_all([enough, -too_many])
            model.add_any([-shown, exactly])
            model.add_any([shown, -exactly])

    def _by_needs(self, now: Variables, made: Variables) -> Iterable[int]:
        """Returns, for each action that can be an earlier twin, a literal which says that it is."""
        cases = defaultdict(list)
        for number, earlier in self._system.twins.items():
            for other, needs in earlier:
                both = [made[number], self._holds(needs, now)]
                cases[other].append(self._model.literal_for_all(both))
        return map(self._model.literal_for_any, cases.values())

    def _by_results(self, now: Variables, made: Variables, then: Variables) -> Iterator[int]:
        """Does the same for a game with copies, by comparing each action's result with `then`."""
        system = self._system
        any_of, all_of = self._model.literal_for_any, self._model.literal_for_all

        @cache
        def has_value_of(target: int, source: int) -> int:
            pairs = ((old, system.copied(old, target)) for old in system.places[source])
            return any_of([all_of([now[old], then[new]]) for old, new in pairs if new])

        def results(action: Action) -> Iterator[int]:
            for place in range(len(system.places)):
                if place in action.sets:
                    yield then[action.sets[place]]
                else:
                    yield has_value_of(place, action.copies.get(place, place))

        later: dict[int, int] = {}  # by cost: a literal which says that a later action is made
        for action, is_made in reversed(list(zip(system.actions, made, strict=True))):
            cost = action.declared.cost
            if cost in later:
                yield all_of([later[cost], self._holds(action.needs, now), *results(action)])
            later[cost] = any_of([later.get(cost, FALSE), is_made])
