"""A Latin square of heights. A number at the edge says how many skyscrapers are seen from there.

`everyway clues skyscrapers` sets a puzzle, in which only those numbers are given.
"""

from itertools import product

from everyway import Custom, Model, maximum

COUNTS = {3: 12, 4: 576, 5: 161280}


def puzzle(n: int = 4) -> Custom:
    model, lines = Model(), range(1, n + 1)
    height = {cell: model.integer(cell, 1, n) for cell in product(lines, lines)}
    views = {}
    for i in lines:
        row, column = [height[i, j] for j in lines], [height[j, i] for j in lines]
        model.all_different(row)
        model.all_different(column)
        views |= {(i, 0): row, (i, n + 1): row[::-1], (0, i): column, (n + 1, i): column[::-1]}
    for spot, heights in views.items():
        seen = 1 + sum(heights[k] > maximum(heights[:k]) for k in range(1, n))
        model.require(model.integer(spot, 1, n) == seen)
    return Custom(
        model,
        clues=views,
        title="Skyscrapers",
        source="The usual rules; each Latin square is one solution, OEIS A002860",
        expect={"all": COUNTS[n]} if n in COUNTS else None,
    )
