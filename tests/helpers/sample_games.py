"""Small games that several test files use."""

from everyway import Game, Symmetry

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
