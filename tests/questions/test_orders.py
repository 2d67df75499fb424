"""Tests of counting the orders of moves that lead to a solution."""

from itertools import islice

from hypothesis import given

import everyway

from helpers.backends import counts
from helpers.random_puzzles import randoms


@given(randoms)
def test_the_order_of_pieces_that_differ_only_on_paper(rng):
    """A colour that the board lacks keeps two pieces apart, although they lie alike."""
    shapes = {"H": "##", "V": "#/#", "M": "#"}
    pieces = {
        f"{name}{number}": {"shape": shape, "count": [0, rng.choice([1, 1, 2])], "colours": colour}
        for name, shape in shapes.items()
        for number, colour in enumerate(["", "r"][: rng.choice([1, 2, 2])])
    }
    apart = [[rng.choice(list(pieces)) for _ in "ab"] for _ in range(rng.randint(1, 3))]
    found = set()
    for _ in range(4):
        shuffled = {name: pieces[name] for name in rng.sample(list(pieces), len(pieces))}
        puzzle = everyway.packing("2x2", shuffled, orient="fixed", conditions={"apart": apart})
        found.add(counts(everyway.count(puzzle)))
    assert len(found) == 1


def test_move_orders(run):
    orders = [solution.moves for solution in islice(everyway.move_orders("neighbours"), 20_000)]
    assert len(orders) == len(set(orders)) == 14925
    assert run("orders", "neighbours", "--format", "json").json["orders"] == 14925
    assert len(run("orders", "neighbours", "--limit", 3).out.splitlines()) == 3
