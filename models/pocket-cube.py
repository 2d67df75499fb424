"""The 2x2x2 cube with one corner held still. A quarter turn or a half turn is one move.

`everyway hardest pocket-cube` finds its 3,674,160 states, of which 2,644 need 11 moves.
"""

from itertools import product

from everyway import Custom, Game


def turned(sticker, axis):
    """Where a quarter turn takes a sticker, which is a corner and the axis that it faces along."""
    (corner, facing), a, b = sticker, (axis + 1) % 3, (axis + 2) % 3
    moved = list(corner)
    moved[a], moved[b] = -corner[b], corner[a]
    return tuple(moved), {a: b, b: a}.get(facing, facing)


def puzzle(scramble="R U F2 R' U2 F R2 U' F"):
    stickers = list(product(product((-1, 1), repeat=3), range(3)))
    solved = {(corner, axis): "RUFLDB"[axis + 3 * (corner[axis] < 0)] for corner, axis in stickers}
    turns = {}
    for axis, face in enumerate("RUF"):
        copies = {sticker: sticker for sticker in stickers if sticker[0][axis] == 1}
        for times in ("'", "2", ""):
            copies = {turned(target, axis): source for target, source in copies.items()}
            turns[face + times] = copies
    start = solved
    for name in scramble.split():
        start = {sticker: start[turns[name].get(sticker, sticker)] for sticker in stickers}
    game = Game(start, find="shortest")
    for name, copies in turns.items():
        game.move(name, copies=copies)
    game.goal(solved)
    return Custom(
        game,
        title="The pocket cube, after a scramble",
        source="OEIS A079761 for the distances; the solutions were counted by a plain search",
        expect={"all": 1, "optimum": 7} if scramble == puzzle.__defaults__[0] else None,
    )
