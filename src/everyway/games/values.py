"""Finds the values that each place of a game can have, judging by the declarations alone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from everyway.games.game import Declaration, Place, Value
from everyway.support import limits
from everyway.support.cancelling import cancellable, check_cancelled

Domains = dict[Place, dict[Value, None]]  # for each place, an ordered set of values


def possible_values(
    start: Mapping[Place, Value],
    moves: Sequence[Declaration],
    further: Iterable[tuple[Place, Value]],
) -> Domains:
    """Returns each place's value at the start, those that moves give it, and any further ones."""
    values: Domains = {where: {value: None} for where, value in start.items()}
    for move in cancellable(moves):
        for where, value in move.sets.items():
            values[where][value] = None
    for where, value in further:
        values[where][value] = None
    limits.require(sum(map(len, values.values())), limits.VARIABLES, "values of all places")
    if any(move.copies for move in moves):
        _add_copied_values(values, moves)
    return values


def _add_copied_values(values: Domains, moves: Sequence[Declaration]) -> None:
    """Passes each value on from source to target, for as long as that adds any."""
    # The targets that get any value of a source, and those that get only a value that is needed.
    unconditional = defaultdict[Place, set[Place]](set)
    conditional = defaultdict[tuple[Place, Value], set[Place]](set)
    work = 0
    for move in cancellable(moves):
        for target, source in move.copies.items():
            if source not in move.needs:
                unconditional[source].add(target)
            for value in move.needs.get(source, ()):
                conditional[source, value].add(target)
    facts = [(where, value) for where, domain in values.items() for value in domain]
    order = {value: n for n, value in enumerate(dict.fromkeys(value for _, value in facts))}
    for source, value in facts:  # The list grows while it is read.
        check_cancelled()
        for targets in unconditional.get(source, ()), conditional.get((source, value), ()):
            work += len(targets)
            for target in targets:
                if value not in values[target]:
                    values[target][value] = None
                    facts.append((target, value))
        limits.require(len(facts), limits.VARIABLES, "values of all places")
        limits.require(work, limits.LITERALS, "values that the game's copies can carry")
    # Places with the same values now number them alike, so the compiled search can copy their bits.
    for where, domain in values.items():
        values[where] = dict.fromkeys(sorted(domain, key=order.__getitem__))
