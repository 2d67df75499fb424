"""Neighbours as constraints, in two time-indexed encodings with the same shown variables.

A shown variable says that a hole gets a marble of a colour, at any time. All that has to do with
time is a helper, so the many move orders that lead to one colouring count once.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice, product
from operator import itemgetter
from typing import Any

from everyway.families.neighbours.spec import Drop, NeighboursSpec
from everyway.grids.grid import Cell
from everyway.modelling.expressions import Literal
from everyway.modelling.model import Model
from everyway.support import limits

Gets = dict[tuple[Cell, str], Literal]  # for a hole and a colour: the hole gets such a marble

_HOLE_OF_DROP = itemgetter(0, 1)
_HOLE_OF_HELPER = itemgetter(2)  # in a label ("place", t, hole, colour) or ("filled", t, hole)


def _outcome(
    spec: NeighboursSpec, literals_per_drop_and_move: int
) -> tuple[Model, Gets, list[str]]:
    """Starts the model with what both encodings share: which marbles end up in which holes.

    It also returns those variables, and the colours of which there are marbles. The second argument
    is an estimate, with which a model that would be too large is refused before it is built.
    """
    size = len(spec.drops()) * spec.moves * literals_per_drop_and_move
    limits.require(size, limits.LITERALS, "literals in the model")
    model = Model()
    colours = [colour for colour, count in spec.marbles.items() if count]
    gets: Gets = {(drop.hole, drop.colour): model.variable(drop) for drop in spec.drops()}

    # Play is finished when the holes or the marbles run out.
    all_holes = spec.moves == len(spec.holes)
    all_marbles = spec.moves == sum(spec.marbles.values())
    for hole in spec.holes:
        model.between(1 if all_holes else 0, 1, [gets[hole, colour] for colour in colours])
    for colour in colours:
        count = spec.marbles[colour]
        model.between(count if all_marbles else 0, count, [gets[h, colour] for h in spec.holes])
    return model, gets, colours


def steps(spec: NeighboursSpec) -> Model:
    """Builds the encoding that places one marble a step, and states the three rules literally."""
    model, gets, colours = _outcome(spec, literals_per_drop_and_move=30)
    times = range(spec.moves)
    place = {  # at step t, a marble of this colour goes into the hole
        (t, hole, colour): model.variable(("place", t, hole, colour), shown=False)
        for t, hole, colour in product(times, spec.holes, colours)
    }
    has = {  # before step t, the hole has this colour
        (t, hole, colour): model.variable(("colour", t, hole, colour), shown=False)
        for t, hole, colour in product(range(spec.moves + 1), spec.holes, colours)
    }

    for t in times:
        model.exactly(1, [place[t, hole, colour] for hole, colour in gets])
    for hole, colour in gets:
        model.exactly(int(spec.holes[hole] == colour), [has[0, hole, colour]])
        # Either the hole never gets this colour, or it does at exactly one step.
        model.exactly(1, [-gets[hole, colour], *(place[t, hole, colour] for t in times)])

    for t, hole, colour in place:
        placed = place[t, hole, colour]
        # Rule 1: no marble goes into a hole of its own colour.
        model.implies(placed, -has[t, hole, colour])
        # Rule 2: nor next to one.
        for other in spec.adjacent(hole):
            model.implies(placed, -has[t, other, colour])
        # Rule 3: a filled hole takes its marble's colour, and the other holes keep theirs.
        for other_colour in colours:
            after = has[t + 1, hole, other_colour]
            model.implies(placed, after if other_colour == colour else -after)
        untouched = [-place[t, hole, any_colour] for any_colour in colours]
        model.implies([*untouched, has[t, hole, colour]], has[t + 1, hole, colour])
        model.implies([*untouched, -has[t, hole, colour]], -has[t + 1, hole, colour])
    return model


def rounds(spec: NeighboursSpec) -> Model:
    """Builds the encoding that fills each hole in the earliest round possible.

    Each final colouring then has exactly one schedule, so the solver never searches move orders.
    """
    model, gets, colours = _outcome(spec, literals_per_drop_and_move=8)
    times = range(spec.moves)
    filled = {  # by the end of round t
        (t, hole): model.variable(("filled", t, hole), shown=False)
        for t, hole in product(times, spec.holes)
    }

    for (hole, colour), marble in gets.items():
        # Rule 1: no marble goes into a hole of its own colour.
        if spec.holes[hole] == colour:
            model.any_of([-marble])
            continue
        # Rules 2 and 3: of two like marbles side by side, the later would be illegal.
        for other in spec.adjacent(hole):
            if hole < other:
                model.at_most(1, [marble, gets[other, colour]])
        # Rule 2 again: the marble waits until every neighbour that began in its colour is
        # filled, and no longer.
        blockers = [other for other in spec.adjacent(hole) if spec.holes[other] == colour]
        model.implies(marble, -filled[0, hole] if blockers else filled[0, hole])
        for t in times[1:]:
            cleared = [filled[t - 1, other] for other in blockers]
            model.implies([marble, *cleared], filled[t, hole])
            for blocker_filled in cleared:
                model.implies([marble, filled[t, hole]], blocker_filled)
        # No marble waits for ever.
        model.implies(marble, filled[times[-1], hole])

    # A hole that gets no marble is never filled.
    if spec.moves < len(spec.holes):
        for t, hole in filled:
            model.any_of([-filled[t, hole], *(gets[hole, colour] for colour in colours)])
    return model


def decode(true: Sequence[Any]) -> tuple[Drop, ...]:
    """Turns the labels of the true variables into moves, in the order of their steps or rounds.

    The labels are in the order of their variables, so the drops come before the helpers. Within one
    round, any order of the moves is legal.
    """
    # The binary search finds the first label that is not a drop, and so counts the drops.
    count = bisect_left(true, True, key=lambda label: type(label) is not Drop)
    drops = dict(zip(map(_HOLE_OF_DROP, true), true[:count], strict=False))
    # Helpers are numbered by time, so a hole's first true one says when it was filled.
    holes = dict.fromkeys(map(_HOLE_OF_HELPER, true[count:]))
    return tuple(map(drops.__getitem__, islice(holes, count)))
