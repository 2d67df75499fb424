"""The shortest rulers whose marks are all different distances apart."""

from itertools import combinations

from everyway import Custom, Model, Symmetry

PUBLISHED = {
    6: {"all": 8, "distinct": 4, "optimum": 17},
    7: {"all": 10, "distinct": 5, "optimum": 25},
}


def puzzle(marks: int = 7) -> Custom:
    model = Model()
    gaps = [model.integer(i, 1, marks * marks) for i in range(marks - 1)]
    model.all_different(sum(gaps[i:j]) for i, j in combinations(range(marks), 2))
    model.minimise(sum(gaps))

    def draw(true: frozenset[tuple[int, int]]) -> list[list[str]]:
        return [["|", *(mark for _, gap in sorted(true) for mark in "." * (gap - 1) + "|")]]

    mirror = Symmetry(lambda fact: (marks - 2 - fact[0], fact[1]), mirror=True)
    return Custom(
        model,
        symmetries=[mirror] if marks > 2 else [],
        draw=draw,
        title=f"Shortest Golomb rulers with {marks} marks",
        source="OEIS A003022 and A036501",
        expect=PUBLISHED.get(marks),
    )
