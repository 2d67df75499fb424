"""Graphs with three edges at each node. Any renaming of the nodes is a symmetry."""

from itertools import combinations

from everyway import Custom, Model, relabellings

PUBLISHED = {8: {"all": 19355, "distinct": 6}, 10: {"all": 11180820, "distinct": 21}}


def puzzle(n: int = 8) -> Custom:
    model, nodes = Model(), range(n)
    edge = {pair: model.variable(pair) for pair in combinations(nodes, 2)}
    for node in nodes:
        model.require(sum(edge[pair] for pair in edge if node in pair) == 3)

    def draw(true: frozenset[tuple[int, int]]) -> list[list[str]]:
        return [["#" if (min(a, b), max(a, b)) in true else "." for b in nodes] for a in nodes]

    return Custom(
        model,
        symmetries=relabellings(nodes),
        draw=draw,
        title=f"Cubic graphs on {n} nodes",
        source="OEIS A002829 and A005638",
        expect=PUBLISHED.get(n),
    )
