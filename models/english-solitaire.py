"""Peg solitaire on the English board of 33 holes, from an empty centre to one peg there."""

from itertools import product

from everyway import Custom, Game, board_symmetries


def puzzle():
    holes = [(r, c) for r, c in product(range(7), repeat=2) if 2 <= r <= 4 or 2 <= c <= 4]
    game = Game(dict.fromkeys(holes, "o") | {(3, 3): "."}, find="shortest")
    for (r, c), (down, right) in product(holes, [(0, 1), (1, 0), (0, -1), (-1, 0)]):
        peg, over, onto = ((r + n * down, c + n * right) for n in range(3))
        if onto in holes:
            game.move(
                (peg, onto),
                needs={peg: "o", over: "o", onto: "."},
                sets={peg: ".", over: ".", onto: "o"},
            )
    game.goal(dict.fromkeys(holes, ".") | {(3, 3): "o"})
    return Custom(
        game,
        symmetries=board_symmetries(7),
        title="English peg solitaire, from the centre to the centre",
        source="Bill Butler, durangobill.com/Peg33.html, for the number of plays",
        expect={"all": 40_861_647_040_079_968, "distinct": 5_107_705_880_009_996, "optimum": 31},
    )
