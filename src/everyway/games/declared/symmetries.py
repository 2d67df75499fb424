"""Checks that a user's symmetries keep the start, the moves and the goals of a game.

A search visits one state of each orbit, so a wrong symmetry would silently give a wrong count.
"""

from collections import Counter
from collections.abc import Hashable, Iterator

from everyway.games.declared.rules import DeclaredRules
from everyway.games.system import Action, Allowed, System
from everyway.modelling.numbering import Key
from everyway.modelling.rules import Rules, State
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError, brief
from everyway.support.graphs import reachable
from everyway.symmetry.group import Permutation, Symmetry, image_of, images

# If the declarations do not prove a symmetry, it is tested on every reachable state. That is done
# while the game is loaded, so with more states than this the symmetry is refused.
_MOST_STATES = 10_000


def states(rules: Rules) -> Iterator[State]:
    """Yields every state that a play can reach, in breadth-first order."""
    return reachable(rules.start, lambda s: [rules.after(s, move) for move in rules.moves(s)])


def checked(symmetry: Symmetry, system: System, rules: DeclaredRules) -> Permutation:
    """Returns the symmetry as a permutation of the facts, or raises InputError if it is wrong."""
    moved = _permutation(symmetry, system)
    start = system.key(rules.facts(rules.start))
    if stray := [fact for fact in start if moved[fact] not in start]:
        fact, image = system.facts[stray[0]], system.facts[moved[stray[0]]]
        raise InputError(f"it does not keep the start: it maps {brief(fact)} to {brief(image)}")
    if doubt := _doubt(system, moved):
        for number, state in enumerate(states(rules)):
            _compare(system, rules, moved, state)
            if number == _MOST_STATES:
                raise InputError(doubt)
    return moved


def _permutation(symmetry: Symmetry, system: System) -> Permutation:
    """Numbers the symmetry, and checks that it maps each place's facts onto those of one place."""
    moved = [0]
    for fact in cancellable(system.facts[1:]):
        image = symmetry.apply(fact)
        try:
            moved.append(system.numbers[image])
        except (KeyError, TypeError):
            fault = "which is no place with a value that it can have"
            raise InputError(f"it maps {brief(fact)} to {brief(image)}, {fault}") from None
    if len(set(moved)) < len(moved):
        raise InputError("it maps two facts to the same one")
    for facts in system.places:
        if sorted(images(moved, facts)) != list(system.places[system.place_of[moved[facts[0]]]]):
            place = brief(system.facts[facts[0]][0])
            raise InputError(f"it does not map the values of {place} onto those of one place")
    return tuple(moved)


def _doubt(system: System, moved: Permutation) -> str | None:
    """Returns None if the permutation keeps the declared goals and moves, or else the reason.

    It may be a symmetry even so, since the declarations may differ only in unreachable states.
    """

    def condition(needs: Allowed, move: Permutation) -> Hashable:
        return frozenset(frozenset(images(move, facts)) for facts in needs.values())

    def form(action: Action, move: Permutation) -> Hashable:
        sets = frozenset(images(move, list(action.sets.values())))
        pairs = (pair for t in action.copies for pair in system.carried(action, t).items())
        copies = frozenset((move[old], move[new]) for old, new in pairs)
        return condition(action.needs, move), sets, copies, action.declared.cost

    identity = tuple(range(len(moved)))
    goals = system.goals
    if {condition(goal, moved) for goal in goals} != {condition(goal, identity) for goal in goals}:
        return "it does not keep the goal"
    unmatched = Counter(form(action, identity) for action in cancellable(system.actions))
    for action in cancellable(system.actions):
        image = form(action, moved)
        unmatched[image] -= 1
        if unmatched[image] < 0:
            return f"it maps the move {brief(action.declared.label)} to none that is declared"
    return None


def _compare(system: System, rules: DeclaredRules, moved: Permutation, state: State) -> None:
    """Raises InputError unless the state and its image agree in their moves and in being a goal."""

    def next_states(before: State) -> list[tuple[Key, int]]:
        return [
            (system.key(rules.facts(rules.after(before, move))), rules.cost(before, move))
            for move in rules.moves(before)
        ]

    key = system.key(rules.facts(state))
    # The rules take a state as the values of its places, in order. This is the image in that form.
    other = tuple(value for _, value in images(system.facts, image_of(moved, key)))
    where = brief(dict(images(system.facts, key)))
    if rules.solved(state) != rules.solved(other):
        raise InputError(f"it does not keep the goal: of {where} and its image, only one is a goal")
    mapped = [(image_of(moved, after), cost) for after, cost in next_states(state)]
    if sorted(next_states(other)) != sorted(mapped):
        raise InputError(f"it does not keep the moves: those of {where} and of its image differ")
