"""Sets of triples of n points in which each pair lies in exactly one triple, up to renaming."""

from itertools import combinations

from everyway import Custom, Model, relabellings

PUBLISHED = {9: {"all": 840, "distinct": 1}, 13: {"all": 1_197_504_000, "distinct": 2}}


def puzzle(n: int = 9) -> Custom:
    model, points = Model(), range(n)
    chosen = {triple: model.variable(triple) for triple in combinations(points, 3)}
    for a, b in combinations(points, 2):
        model.exactly(1, [x for triple, x in chosen.items() if a in triple and b in triple])

    def draw(true: frozenset[tuple[int, int, int]]) -> list[list[str]]:
        return [["#" if point in triple else "." for triple in sorted(true)] for point in points]

    return Custom(
        model,
        symmetries=relabellings(points),
        draw=draw,
        title=f"Steiner triple systems on {n} points",
        source="OEIS A030128 and A030129",
        expect=PUBLISHED.get(n),
    )
