"""The numbers from 1 on the tips and crossings of a star, whose lines of four have one sum."""

from everyway import Custom, Model, Symmetry


def puzzle(n: int = 6) -> Custom:
    model, size = Model(), 2 * n
    # The places go round the outline: tips are even, and crossings odd.
    x = [model.integer(place, 1, size) for place in range(size)]
    model.all_different(x)
    for tip in range(0, size, 2):
        model.require(sum(x[(tip + step) % size] for step in (0, 1, 3, 4)) == 4 * n + 2)

    turn = Symmetry(lambda fact: ((fact[0] + 2) % size, fact[1]))
    mirror = Symmetry(lambda fact: (-fact[0] % size, fact[1]), mirror=True)
    return Custom(
        model,
        symmetries=[turn, mirror] if n > 1 else [],
        title=f"Magic stars with {n} points",
        source="Dudeney's six-pointed star; a plain CP-SAT model finds the 960 too",
        expect={"all": 960, "distinct": 80} if n == 6 else None,
    )
