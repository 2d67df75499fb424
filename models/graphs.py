"""Graphs on n nodes, up to renaming. Count them with `--by edges` for each number of edges."""

from itertools import combinations

from everyway import Custom, Model, relabellings

PUBLISHED = {6: {"all": 2**15, "distinct": 156}, 9: {"all": 2**36, "distinct": 274_668}}


def puzzle(n: int = 6) -> Custom:
    model, nodes = Model(), range(n)
    edges = [model.variable(pair) for pair in combinations(nodes, 2)]
    model.statistic("edges", sum(edges))
    return Custom(
        model,
        symmetries=relabellings(nodes),
        title=f"Graphs on {n} nodes",
        source="OEIS A006125 and A000088",
        expect=PUBLISHED.get(n),
    )
