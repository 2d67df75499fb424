"""A nonogram. Each clue gives the lengths of the runs of filled cells in its row or column.

Set another with `--set "rows=[[1, 1], [2]]"` and `--set columns=...`.
"""

from itertools import product

from everyway import Custom, Model

ROWS = [[2, 1], [1, 1], [1, 2], [1, 1], [2, 1], [1, 1]]
COLUMNS = [[1, 1], [2, 1], [1, 1], [1, 1], [2, 1], [1, 2]]


def pattern(runs: list[int]) -> str:
    return "0*" + "0+".join(f"1{{{run}}}" for run in runs if run) + "0*"


def puzzle(rows: list[list[int]] = ROWS, columns: list[list[int]] = COLUMNS) -> Custom:
    model, down, across = Model(), range(len(rows)), range(len(columns))
    filled = {cell: model.variable(cell) for cell in product(down, across)}
    for r, runs in enumerate(rows):
        model.regular([filled[r, c] for c in across], pattern(runs))
    for c, runs in enumerate(columns):
        model.regular([filled[r, c] for r in down], pattern(runs))
    return Custom(
        model,
        title="A nonogram with more than one solution",
        source="The usual rules, on clues made for everyway",
        expect={"all": 5} if (rows, columns) == (ROWS, COLUMNS) else None,
    )
