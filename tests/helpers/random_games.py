"""Random games and sliding boards, and plain searches that share no code with us."""

from collections import Counter
from functools import partial
from heapq import heappop, heappush
from itertools import product
from random import Random
from typing import NamedTuple

from hypothesis import strategies as st

import everyway
from everyway.formats.loading import from_table


class Plain:
    """`successors` gives (move, state) pairs. `group` has (function on states, is a mirror)."""

    def __init__(self, start, successors, is_goal, group, most_moves=None):
        self.start, self.successors, self.is_goal = start, successors, is_goal
        self.group, self.most_moves = group, most_moves

    def layers(self, most_moves):
        layer, seen = [self.start], {self.start}
        for _ in range(10**6 if most_moves is None else most_moves + 1):
            if not layer:
                return
            yield layer
            onward = {after for state in layer for _, after in self.successors(state)}
            layer = list(onward - seen)
            seen |= onward

    def distance(self):
        layers = enumerate(self.layers(self.most_moves))
        return next((moves for moves, layer in layers if any(map(self.is_goal, layer))), None)

    def finals(self):
        return {s for layer in self.layers(self.most_moves) for s in layer if self.is_goal(s)}

    def shortest(self):
        """Each play as its moves, and as its states with the rank of each move among its twins."""
        plays = {self.start: [((), ())]}
        for layer in self.layers(self.most_moves):
            plays = {state: plays[state] for state in layer}
            if done := [play for s in layer if self.is_goal(s) for play in plays[s]]:
                return done
            before, plays = plays, {}
            for state, own in before.items():
                twins = Counter()
                for move, after in self.successors(state):
                    turn, twins[after] = (after, twins[after]), twins[after] + 1
                    plays.setdefault(after, []).extend(((*m, move), (*t, turn)) for m, t in own)
        return []

    def counts(self, find):
        found = self.finals() if find == "finals" else [turns for _, turns in self.shortest()]

        def image(f, own):
            return f(own) if find == "finals" else tuple((f(state), k) for state, k in own)

        def orbits(functions):
            return len({frozenset(image(f, own) for f in functions) for own in found})

        turns = [f for f, mirror in self.group if not mirror]
        return len(found), orbits(turns), orbits([f for f, _ in self.group])

    def distances(self):
        """For each state that can be reached, the fewest moves to a goal, or None."""
        states = [state for layer in self.layers(None) for state in layer]
        distance = {state: 0 for state in states if self.is_goal(state)}
        onward = {state: [after for _, after in self.successors(state)] for state in states}
        for moves in range(1, len(states)):
            new = [s for s in states if s not in distance and any(a in distance for a in onward[s])]
            if not new:
                break
            distance |= dict.fromkeys(new, moves)
        return {state: distance.get(state) for state in states}

    def orders(self, most_moves):
        """The plays of up to so many moves that end in a goal."""
        layer, total = Counter([self.start]), 0
        for _ in range(most_moves + 1):
            total += sum(n for state, n in layer.items() if self.is_goal(state))
            layer, before = Counter(), layer
            for state, n in before.items():
                for _, after in self.successors(state):
                    layer[after] += n
        return total


class Drawn(NamedTuple):
    """A game whose places are 0, 1 and on, and whose symmetries turn or mirror their ring."""

    start: tuple
    moves: list
    goals: list
    find: str
    most_moves: int | None
    motions: list  # each a permutation of the places, and whether it is a mirror

    def puzzle(self):
        game = everyway.Game(
            dict(enumerate(self.start)), find=self.find, most_moves=self.most_moves
        )
        for move in self.moves:
            game.move(*move)
        for goal in self.goals:
            game.goal(goal)
        symmetries = [
            everyway.Symmetry(lambda fact, to=to: (to[fact[0]], fact[1]), mirror)
            for to, mirror in self.motions
            if to != sorted(to)
        ]
        return everyway.Custom(game, symmetries=symmetries)

    def plain(self):
        def meets(state, needs):
            return all(state[place] in values for place, values in needs.items())

        def successors(state):
            return [
                (label, tuple(sets.get(place, value) for place, value in enumerate(state)))
                for label, needs, sets in self.moves
                if meets(state, needs)
            ]

        group = [
            (lambda state, to=to: tuple(state[to.index(p)] for p in range(len(to))), mirror)
            for to, mirror in self.motions
        ]
        is_goal = lambda state: any(meets(state, goal) for goal in self.goals)  # noqa: E731
        return Plain(self.start, successors, is_goal, group, self.most_moves)


class Priced(NamedTuple):
    """A game whose moves may copy values and have costs. A mirror may reverse its places."""

    start: tuple
    moves: list  # each a label, needs, sets, copies and a cost
    goal: dict
    most_moves: int | None
    mirrored: bool

    def puzzle(self, find="shortest"):
        game = everyway.Game(dict(enumerate(self.start)), find=find, most_moves=self.most_moves)
        for move in self.moves:
            game.move(*move)
        game.goal(self.goal)
        mirror = everyway.Symmetry(lambda fact: (len(self.start) - 1 - fact[0], fact[1]), True)
        return everyway.Custom(game, symmetries=[mirror] * self.mirrored)

    def successors(self, state):
        return [
            (label, tuple(sets.get(p, state[copies.get(p, p)]) for p in range(len(state))), cost)
            for label, needs, sets, copies, cost in self.moves
            if all(state[place] in values for place, values in needs.items())
        ]

    def is_goal(self, state):
        return all(state[place] == value for place, value in self.goal.items())

    def plain(self):
        """The same game without its costs."""
        successors = lambda state: [move[:2] for move in self.successors(state)]  # noqa: E731
        return Plain(self.start, successors, self.is_goal, [], self.most_moves)

    def cheapest(self):
        """The least cost and the plays that have it, by Dijkstra's algorithm on whole plays."""
        heap, settled, best, plays = [((0, 0), (), self.start)], {}, None, []
        while heap:
            spent, play, state = heappop(heap)
            if best is not None and spent > best:
                break
            node = state, self.most_moves is not None and len(play)
            if settled.setdefault(node, spent) < spent:
                continue
            if self.is_goal(state):
                best, plays = spent, [*plays, play]
            elif len(play) != self.most_moves:
                for label, after, cost in self.successors(state):
                    further = spent[0] + cost, spent[1] + (cost == 0)
                    heappush(heap, (further, (*play, label), after))
        return best and best[0], plays


def priced_games():
    return st.integers(0, 2**32).map(partial(_deep, _priced))


def _priced(rng):
    size = rng.randint(3, 4)
    places, values = range(size), range(rng.randint(2, size))
    mirrored, permutes = rng.random() < 0.3, rng.random() < 0.5
    start = [rng.choice(values) for _ in places]
    start = list(places) if permutes and rng.random() < 0.6 else start
    start = tuple(start[min(p, size - 1 - p) if mirrored else p] for p in places)
    costs = rng.choice([[1], [1, 2, 3], [0, 1], [0, 1, 2, 7], [2], [100, 150, 250]])
    moves = []
    for number in range(rng.randint(2, 3 if mirrored else 6)):
        targets = rng.sample(places, rng.randint(2, 3))
        needs = {p: set(rng.sample(values, rng.randint(1, 2))) for p in rng.sample(places, 1)}
        needs = needs if rng.random() < 0.4 else {}
        copies, sets = dict(zip(targets, targets[1:] + targets[:1], strict=True)), {}
        if not permutes:
            copies = {p: rng.choice(places) for p in targets[1:] if rng.random() < 0.5}
            sets = {targets[0]: rng.choice(values)}
        cost = rng.choice(costs)
        for k, to in enumerate([places, places[::-1]][: 1 + mirrored]):
            own = [{to[p]: v for p, v in part.items()} for part in (needs, sets)]
            moves.append(((number, k), *own, {to[p]: to[q] for p, q in copies.items()}, cost))
    drawn = Priced(start, moves, {}, None, mirrored)
    states = [state for layer in drawn.plain().layers(None) for state in sorted(layer)]
    far = [state for state in states if state == state[::-1] or not mirrored][-1]
    goal = {p: v for p, v in enumerate(far) if mirrored or rng.random() < 0.9}
    return drawn._replace(goal=goal, most_moves=rng.choice([None, None, rng.randint(1, 5)]))


def _deep(make, seed):
    """Most random puzzles are solved at once, so mostly the deepest of a few is taken."""
    rng = Random(seed)
    drawn = [make(rng) for _ in range(rng.choice([1, 6, 6, 6]))]
    return max(drawn, key=lambda own: own.plain().distance() or 0)


def games():
    return st.integers(0, 2**32).map(partial(_deep, _game))


def boards():
    return st.integers(0, 2**32).map(partial(_deep, _board))


def _game(rng):
    size, values = rng.randint(2, 4), range(rng.randint(2, 3))
    places = range(size)
    shifts = rng.choice([[0], [0], places])
    signs = rng.choice([[1], [1, -1]])
    motions = [([(s * p + k) % size for p in places], s < 0) for s, k in product(signs, shifts)]
    first = [rng.choice(values) for _ in places]
    start = tuple(first[min(to[p] for to, _ in motions)] for p in places)
    one_way = rng.random() < 0.3

    def needs(most):
        chosen = rng.sample(places, rng.randint(min(most, 1), min(most, size)))
        return {p: set(rng.sample(values, rng.choice([1, 1, 1, 2]))) for p in chosen}

    def images(*dicts):
        own = ([{to[p]: v for p, v in sorted(d.items())} for d in dicts] for to, _ in motions)
        return list({repr([sorted(d.items()) for d in image]): image for image in own}.values())

    moves = []
    for number in range(rng.randint(2, 3 if len(motions) > 2 else 7)):
        needed = needs(rng.choice([0, 1, 2, 2]))
        sets = {p: rng.choice(values) for p in rng.sample(places, rng.randint(1, 2))}
        if one_way:  # the first place that it sets goes up by one
            low = rng.choice(values[:-1])
            needed, sets = needed | {min(sets): {low}}, {min(sets): low + 1}
        # One label may get a declaration for each value of a place.
        split = rng.choice(places) if rng.random() < 0.3 and not one_way else None
        for k, (own, new, at) in enumerate(
            images(needed, sets, {} if split is None else {split: 0})
        ):
            for value in values if at else [0]:
                extra = {p: own.get(p, set(values)) & {value} for p in at}
                moves.append(((number, k), own | extra, new | dict.fromkeys(at, values[value - 1])))
        if rng.random() < 0.4 and not one_way:  # and a move that can be undone
            (a, b), (x, y) = rng.sample(places, 2), rng.sample(values, 2)
            for k, (own, new) in enumerate(images({a: x, b: y}, {a: y, b: x})):
                moves.append(((number, k, "there"), {p: {v} for p, v in own.items()}, new))
                moves.append(((number, k, "back"), {p: {v} for p, v in new.items()}, own))
    drawn = Drawn(start, moves, [], rng.choice(["finals", "shortest"]), None, motions)
    # Mostly a goal is part of a far state, since few random ones could be reached.
    far = list(drawn.plain().layers(None))[-1]
    goal = {p: {v} for p, v in enumerate(rng.choice(sorted(far))) if rng.random() < 0.8}
    wanted = [goal] if rng.random() < 0.7 else [needs(size), needs(size)]
    goals = [image for own in wanted for (image,) in images(own)]
    return drawn._replace(goals=goals, most_moves=rng.choice([None, None, rng.randint(0, 4)]))


class Board(NamedTuple):
    """A sliding puzzle. A plain state has each piece's cells, and its name if the goal names it."""

    size: tuple
    walls: set
    start: dict
    goal: dict
    metric: str
    lengthwise: bool

    def picture(self, pieces):
        marks = {cell: name for name, cells in pieces.items() for cell in cells}
        marks |= dict.fromkeys(self.walls, "#")
        rows, columns = map(range, self.size)
        return "/".join("".join(marks.get((r, c), ".") for c in columns) for r in rows)

    def puzzle(self):
        pictures = {"start": self.picture(self.start), "goal": self.picture(self.goal)}
        keys = {"metric": self.metric, "lengthwise": self.lengthwise}
        return from_table({"family": "sliding", **pictures, **keys})

    def state(self, pieces):
        return frozenset((n if n in self.goal else "", frozenset(own)) for n, own in pieces.items())

    def read(self, picture):
        pieces = {}
        for r, row in enumerate(picture.split("/")):
            for c, mark in enumerate(row):
                pieces.setdefault(mark, set()).add((r, c))
        return self.state({name: own for name, own in pieces.items() if name not in ".#"})

    def plain(self):
        board = set(product(*map(range, self.size))) - self.walls

        def successors(state):
            found = []
            for piece in state:
                name, cells = piece
                room = board.difference(*(own for _, own in state - {piece}))
                tall, wide = (len({cell[axis] for cell in cells}) > 1 for axis in (0, 1))
                ways = [(0, 1), (0, -1), (1, 0), (-1, 0)]
                ways = [
                    w for w in ways if not self.lengthwise or tall == wide or bool(w[0]) == tall
                ]
                reached = {cells}
                for own in [ways] if self.metric == "piece" else [[way] for way in ways]:
                    layer = {cells}
                    for _ in range(1 if self.metric == "step" else len(board)):
                        moved = (
                            frozenset((r + y, c + x) for r, c in s) for s in layer for y, x in own
                        )
                        layer = {shape for shape in moved if shape <= room} - reached
                        reached |= layer
                found += [state - {piece} | {(name, shape)} for shape in reached - {cells}]
            return [(after, after) for after in found]

        def motion(swap, y, x):
            def turn(cell):
                r, c = cell[::-1] if swap else cell
                return y * r, x * c

            low, own = (
                [min(c[a] for c in cells) for a in (0, 1)] for cells in (board, [*map(turn, board)])
            )
            to = {
                cell: tuple(v - a + b for v, a, b in zip(turn(cell), own, low, strict=True))
                for cell in board
            }
            return lambda state: frozenset((n, frozenset(map(to.get, cells))) for n, cells in state)

        start, goal = self.state(self.start), self.state(self.goal)
        whole = frozenset([("", frozenset(board))])
        group = [
            (f, (swap + (y < 0) + (x < 0)) % 2 == 1)
            for swap, y, x in product([False, True], [1, -1], [1, -1])
            if all((f := motion(swap, y, x))(own) == own for own in (whole, start, goal))
        ]
        return Plain(start, successors, goal.issubset, group)


_SHAPES = ["00", "00", "00", "00 01", "00 10", "00 01 10", "00 01 10 11", "00 01 02"]


def _board(rng):
    size = rng.choice([(1, 4), (2, 2), (2, 3), (3, 2), (3, 3), (3, 3), (2, 4), (4, 3)])
    free, mirrored = set(product(*map(range, size))), rng.random() < 0.5
    shapes = []
    for _ in range(rng.randint(2, 9)):
        r, c = rng.choice(sorted(free))
        cells = {(r + int(y), c + int(x)) for y, x in rng.choice(_SHAPES).split()}
        image = {(y, size[1] - 1 - x) for y, x in cells} if mirrored else cells
        own = [cells] if cells == image else [cells, image]
        fits = cells | image < free and (len(own) == 1 or not cells & image)
        if fits and len(shapes) + len(own) <= 5:
            free -= cells | image
            shapes += own
    walls = shapes.pop() if len(shapes) > 2 and rng.random() < 0.2 else set()
    start = dict(zip("ABCDEFG", shapes or [{(0, 0)}], strict=False))
    named = rng.sample(
        sorted(start), min(rng.choice([1, 1, 2, 5]), len(start), 14 - size[0] * size[1])
    )
    named = named[:2] if size[0] * size[1] > 6 else named
    centred = [n for n, own in start.items() if own == {(y, size[1] - 1 - x) for y, x in own}]
    named = centred[:1] or named if mirrored else named
    metric = rng.choice(["step", "straight", "piece"])
    board = Board(size, walls, start, {n: start[n] for n in named}, metric, rng.random() < 0.3)
    if rng.random() < 0.25:  # any goal that fits, which mostly cannot be reached
        alike = [n for n in named if len(start[n]) == 1]
        return board._replace(
            goal=board.goal | dict(zip(alike, map(start.get, alike[::-1]), strict=True))
        )
    # The goal is where the named pieces are in a far state, and in the middle if they began there.
    near = [
        state
        for layer in board.plain().layers(rng.randint(2, 7))
        for state in sorted(layer, key=_order)
    ]
    goals = list({_order(own := {p for p in state if p[0]}): dict(own) for state in near}.values())
    middle = [g for g in goals if all((y, size[1] - 1 - x) in s for s in g.values() for y, x in s)]
    return board._replace(goal=(middle if mirrored and middle[1:] else goals)[-1])


def _order(state):
    return tuple(sorted((name, *sorted(cells)) for name, cells in state))
