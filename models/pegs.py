"""Triangular peg solitaire with the top corner empty: where can the last peg stand?

The model is indexed by time. Only the last position is shown, so all the games that end alike are
one solution. The rules say the same again in their own way, and replay each game.
"""

from itertools import product
from typing import NamedTuple

from everyway import Custom, Model, Rules, Symmetry


class Jump(NamedTuple):
    start: tuple
    over: tuple
    end: tuple

    def __str__(self):
        return "{},{} to {},{}".format(*self.start, *self.end)


def jumps(holes):
    directions = [(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)]
    lines = [
        Jump(*((r + i * down, c + i * right) for i in range(3)))
        for (r, c), (down, right) in product(holes, directions)
    ]
    return [line for line in lines if line.end in holes]


class Solitaire(Rules):
    def __init__(self, holes):
        self.start, self.jumps = frozenset(holes[1:]), jumps(holes)

    def moves(self, pegs):
        return [j for j in self.jumps if j.start in pegs and j.over in pegs and j.end not in pegs]

    def after(self, pegs, jump):
        return pegs.symmetric_difference(jump)

    def solved(self, pegs):
        return len(pegs) == 1

    def facts(self, pegs):
        return pegs


def puzzle(rows: int = 5) -> Custom:
    holes = [(row, column) for row in range(rows) for column in range(row + 1)]
    model, last = Model(), len(holes) - 2  # each jump takes one peg
    peg = {(last, hole): model.variable(hole) for hole in holes}
    jump = {}
    for t in range(last):
        peg |= {(t, hole): model.variable(("peg", t, hole), shown=False) for hole in holes}
        jump[t] = {line: model.variable(("jump", t, line), shown=False) for line in jumps(holes)}

    for hole in holes:
        model.exactly(int(hole != holes[0]), [peg[0, hole]])
    for t in range(last):
        model.exactly(1, jump[t].values())
        for line, made in jump[t].items():
            # Peg, peg, hole becomes hole, hole, peg.
            for hole, sign in zip(line, (1, 1, -1), strict=True):
                model.implies(made, sign * peg[t, hole])
                model.implies(made, -sign * peg[t + 1, hole])
        for hole in holes:
            # Nothing else changes.
            untouched = [-made for line, made in jump[t].items() if hole in line]
            model.implies([*untouched, peg[t, hole]], peg[t + 1, hole])
            model.implies([*untouched, -peg[t, hole]], -peg[t + 1, hole])

    # Two facts that follow from the above, and spare the solver from finding them out.
    for t in range(last + 1):
        model.exactly(last + 1 - t, [peg[t, hole] for hole in holes])
    for colour in range(3):
        # A jump meets each of three colours once, so it flips the parity of each one's pegs.
        alike = [hole for hole in holes if sum(hole) % 3 == colour]
        parity = (len(alike) - (holes[0] in alike) + last) % 2
        model.exactly(parity, [peg[last, hole] for hole in alike])

    def draw(pegs):
        for row in range(rows):
            marks = ["o" if (row, column) in pegs else "." for column in range(row + 1)]
            yield [None] * (rows - 1 - row) + [x for mark in marks for x in (mark, None)]

    return Custom(
        model,
        symmetries=[Symmetry(lambda hole: (hole[0], hole[0] - hole[1]), mirror=True)],
        draw=draw,
        grid="hex",
        rules=Solitaire(holes),
        moves=lambda true: [label[2] for label in sorted(x for x in true if x[0] == "jump")],
        title=f"Triangular peg solitaire, {len(holes)} holes",
        source="The traditional board; dfs confirms the count over 29,760 games",
        expect={"all": 4} if rows == 5 else None,
    )
