"""Line up two each of 1 to n so that the two k's have k numbers between them."""

from everyway import Custom, Model, Symmetry

PUBLISHED = {7: {"all": 52, "distinct": 26}, 8: {"all": 300, "distinct": 150}}


def puzzle(n: int = 7) -> Custom:
    model, numbers = Model(), range(1, n + 1)
    pairs = [(k, left, left + k + 1) for left in range(2 * n) for k in numbers]
    lies = {pair: model.variable(pair) for pair in pairs if pair[2] < 2 * n}

    for place in range(2 * n):
        model.exactly(1, [lies[pair] for pair in lies if place in pair[1:]])
    for k in numbers:
        model.exactly(1, [lies[pair] for pair in lies if pair[0] == k])

    def backwards(pair):
        k, left, right = pair
        return k, 2 * n - 1 - right, 2 * n - 1 - left

    def draw(true):
        return [[k for _, k in sorted((place, k) for k, *places in true for place in places)]]

    return Custom(
        model,
        symmetries=[Symmetry(backwards, mirror=True)],
        draw=draw,
        title=f"Langford pairs of 1 to {n}",
        source="OEIS A014552",
        expect=PUBLISHED.get(n),
    )
