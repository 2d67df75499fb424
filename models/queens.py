"""Place n queens on a chessboard so that none attacks another."""

from everyway import Custom, Model, Symmetry

PUBLISHED = {8: {"all": 92, "distinct": 12}, 12: {"all": 14200, "distinct": 1787}}


def puzzle(n: int = 8) -> Custom:
    model, lines = Model(), range(n)
    queen = {(row, column): model.variable((row, column)) for row in lines for column in lines}

    for row in lines:
        model.exactly(1, [queen[row, column] for column in lines])
    for column in lines:
        model.exactly(1, [queen[row, column] for row in lines])
    for diagonal in range(2 * n - 1):
        model.at_most(1, [queen[r, c] for r, c in queen if r + c == diagonal])
        model.at_most(1, [queen[r, c] for r, c in queen if r - c == diagonal - n + 1])

    quarter_turn = Symmetry(lambda square: (square[1], n - 1 - square[0]))
    mirror = Symmetry(lambda square: (square[0], n - 1 - square[1]), mirror=True)
    return Custom(
        model,
        symmetries=[quarter_turn, mirror],
        draw=lambda true: [["Q" if (r, c) in true else "." for c in lines] for r in lines],
        title=f"{n} queens",
        source="OEIS A000170 and A002562",
        expect=PUBLISHED.get(n),
    )
