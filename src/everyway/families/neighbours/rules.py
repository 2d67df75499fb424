"""The rules of Neighbours, played by dropping one marble at a time."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from everyway.families.neighbours.spec import Drop, NeighboursSpec
from everyway.modelling.rules import Fact, Rules
from everyway.support.bits import members


class _Masks(NamedTuple):
    """The bit masks that decide whether one move is legal. Each mask is a set of moves."""

    move: int  # the move's own bit
    rivals: int  # every move into its hole, and those with its colour into the adjacent holes
    colour: int  # every move with its colour
    # For each hole at or next to it that began in its colour: every move into that hole. One move
    # of each mask must have been played before this one.
    blockers: tuple[int, ...]
    marbles: int  # how many there are of its colour


class NeighboursRules(Rules):
    """The rules of a Neighbours puzzle.

    A state is the set of moves played, held as one bit for each, so that millions fit in memory.
    """

    start = 0
    solutions_recur = False

    def __init__(self, spec: NeighboursSpec) -> None:
        self._spec = spec
        self._length = spec.moves
        self._drops = spec.drops()
        bit = {drop: 1 << number for number, drop in enumerate(self._drops)}
        into_hole = dict.fromkeys(spec.holes, 0)
        of_colour = dict.fromkeys(spec.marbles, 0)
        for drop in self._drops:
            into_hole[drop.hole] |= bit[drop]
            of_colour[drop.colour] |= bit[drop]
        self._masks = {}
        for drop in self._drops:
            colour = of_colour[drop.colour]
            beside = sum(into_hole[hole] for hole in spec.adjacent(drop.hole))
            rivals = into_hole[drop.hole] | (beside & colour)
            blockers = tuple(into_hole[hole] for hole in spec.blockers(drop))
            marbles = spec.marbles[drop.colour]
            self._masks[drop] = _Masks(bit[drop], rivals, colour, blockers, marbles)

    def _legal(self, state: int, move: Drop) -> bool:
        """Returns whether the hole is free, the colour is not at or by it, and a marble is left."""
        _, rivals, colour, blockers, marbles = self._masks[move]
        for blocker in blockers:
            if not state & blocker:
                return False
        return not state & rivals and (state & colour).bit_count() < marbles

    def moves(self, state: int) -> Iterator[Drop]:
        return (drop for drop in self._drops if self._legal(state, drop))

    def objection(self, state: int, move: Drop) -> str | None:
        if move in self._masks and self._legal(state, move):
            return None
        played = self.facts(state)
        colours = {**self._spec.holes, **{drop.hole: drop.colour for drop in played}}
        if move.hole not in colours:
            return "there is no such hole"
        if any(drop.hole == move.hole for drop in played):
            return "the hole is already filled"
        if colours[move.hole] == move.colour:
            return "no marble goes into a hole of its own colour (rule 1)"
        for row, column in self._spec.adjacent(move.hole):
            if colours[row, column] == move.colour:
                return f"it is next to {row},{column}, which is {move.colour} now (rule 2)"
        return f"no {move.colour} marble is left"

    def replay(self, moves: Sequence[Drop]) -> Collection[Fact]:
        # This loop is quicker than the general replay, which is left to explain any failure.
        state = 0
        for move in moves:
            if move not in self._masks or not self._legal(state, move):
                break
            state |= self._masks[move].move
        return moves if len(moves) == state.bit_count() == self._length else super().replay(moves)

    def after(self, state: int, move: Drop) -> int:
        return state | self._masks[move].move

    def solved(self, state: int) -> bool:
        return state.bit_count() == self._length

    def facts(self, state: int) -> tuple[Drop, ...]:
        return tuple([self._drops[number] for number in members(state)])
