from everyway import Game


def puzzle():
    """Peg solitaire in a row, from which at least the second peg must go."""
    game = Game(dict(enumerate([1, 1, 0, 1, 1, 0])))
    for first in range(4):
        for source, over, target in ((first, first + 1, first + 2), (first + 2, first + 1, first)):
            needs = {source: 1, over: 1, target: 0}
            game.move(f"{source} to {target}", needs, {source: 0, over: 0, target: 1})
    game.goal({1: 0})
    return game
