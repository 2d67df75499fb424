"""Small games that several test files use."""

from contextlib import contextmanager
from unittest import mock

from everyway import Game, Symmetry
from everyway.games.states import bounds, compiled

EXPLORERS = ["native", "dfs"]


def lamps(n, find="shortest", most_moves=None, off=True):
    game = Game(dict.fromkeys(range(n), 0), find=find, most_moves=most_moves)
    for lamp in range(n):
        game.move(("on", lamp), {lamp: 0}, {lamp: 1})
        if off:
            game.move(("off", lamp), {lamp: 1}, {lamp: 0})
    game.goal(dict.fromkeys(range(n), 1))
    return game


def counter(top, ways=1, **keys):
    game = Game({"n": 0}, **keys)
    for n in range(top):
        for way in range(ways):
            game.move(way, {"n": n}, {"n": n + 1})
        game.move("down", {"n": n + 1}, {"n": n})
    game.goal({"n": top})
    return game


def every_order(n):
    return [
        Symmetry(lambda fact: ((fact[0] + 1) % n, fact[1])),
        Symmetry(lambda fact: ({0: 1, 1: 0}.get(fact[0], fact[0]), fact[1])),
    ]


@contextmanager
def deepening_at_once():
    """Makes the compiled search use its lower bounds even on the smallest games."""
    with (
        mock.patch.multiple(compiled, _STATES_BEFORE_ANALYSIS=0, _LEAST_GROWTH=0),
        mock.patch.multiple(bounds, _FEWEST_TOKENS=2),
        mock.patch.object(compiled, "_ENTRIES_PER_STATE", 2000),
        mock.patch.object(bounds.LowerBounds, "__init__", _with_ample_work),
    ):
        yield


def _with_ample_work(self, game, most_work, init=bounds.LowerBounds.__init__):
    init(self, game, 10**6)


def pancakes(start, cost=lambda size: 1):
    game = Game(dict(enumerate(start)), find="shortest")
    for size in range(2, len(start) + 1):
        game.move(size, copies={n: size - 1 - n for n in range(size)}, cost=cost(size))
    game.goal(dict(enumerate(sorted(start))))
    return game
