"""Associative multiplication tables, up to renaming the elements and transposing the table."""

from itertools import product

from everyway import Custom, Model, Symmetry, relabellings

PUBLISHED = {
    4: {"all": 3492, "rotations": 188, "distinct": 126},
    5: {"all": 183_732, "rotations": 1915, "distinct": 1160},
}


def puzzle(n: int = 4) -> Custom:
    model, names = Model(), range(n)
    gives = {triple: model.variable(triple) for triple in product(names, repeat=3)}
    for a, b in product(names, names):
        model.exactly(1, [gives[a, b, c] for c in names])
    for a, b, c, ab, bc, abc in product(names, repeat=6):
        model.implies([gives[a, b, ab], gives[b, c, bc], gives[ab, c, abc]], gives[a, bc, abc])
    model.statistic("idempotents", sum(gives[a, a, a] for a in names))
    transpose = Symmetry(lambda fact: (fact[1], fact[0], fact[2]), mirror=True)

    def draw(true: frozenset[tuple[int, int, int]]) -> list[list[int]]:
        table = {(a, b): c for a, b, c in true}
        return [[table[a, b] + 1 for b in names] for a in names]

    return Custom(
        model,
        symmetries=[*relabellings(names), *[transpose] * (n > 1)],
        draw=draw,
        title=f"Semigroups of order {n}",
        source="OEIS A023814, A027851 and A001423",
        expect=PUBLISHED.get(n),
    )
