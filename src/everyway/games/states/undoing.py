"""Turns a game's actions round, so that a search can go backwards from the goals."""

from everyway.games.system import Action, System
from everyway.support.cancelling import cancellable


def undoing(system: System) -> list[Action] | None:
    """Returns for each action the one that leads from its results back to the states before it.

    Returns None if the state before some action cannot be told from the state after it.
    """
    found = []
    for action in cancellable(system.actions):
        needs, sets, declared, copies = action
        changed = sets.keys() | copies.keys()
        back = {source: target for target, source in copies.items()}
        # The old value of a changed place must have been copied elsewhere, or be known from the
        # needs. If it is in two places afterwards, no needs can say that those are equal.
        known = changed - back.keys()
        if len(back) < len(copies) or back.keys() - changed:
            return None
        if any(len(system.before(action, place)) > 1 for place in known):
            return None
        after = {place: facts for place, facts in needs.items() if place not in changed}
        after |= {place: (fact,) for place, fact in sets.items()}
        for target in copies:
            if len(facts := system.carried(action, target).values()) < len(system.places[target]):
                after[target] = tuple(sorted(facts))
        restored = {place: system.before(action, place)[0] for place in known}
        found.append(Action(after, restored, declared, back))
    return found
