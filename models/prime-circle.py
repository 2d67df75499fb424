"""1 to n in a circle that starts at 1, so that each two neighbours add up to a prime."""

from everyway import Custom, Model

COUNTS = {6: 2, 8: 4, 10: 96, 12: 1024, 14: 2880}


def puzzle(n: int = 12) -> Custom:
    model = Model()
    primes = [p for p in range(2, 2 * n) if all(p % factor for factor in range(2, p))]
    seats = [model.integer(seat, 1, n) for seat in range(n)]
    model.require(seats[0] == 1)
    model.all_different(seats)
    for seat in range(n):
        model.require((seats[seat - 1] + seats[seat]).among(primes))
    return Custom(
        model,
        title="Prime circles",
        source="OEIS A294184",
        expect={"all": COUNTS[n]} if n in COUNTS else None,
    )
