"""Tests that exported puzzles keep their counts, in everyway and in other programs."""

from itertools import combinations

import miniexact
import pytest
from hypothesis import given

import everyway

from helpers import brute_force as brute
from helpers.backends import BACKENDS, counts
from helpers.random_puzzles import (
    marble_games,
    model_puzzle,
    models,
    neighbours_puzzle,
    packing_puzzle,
    packings,
    randoms,
)


def reread(folder, puzzle, format):
    path = folder.getbasetemp() / f"exported.{format}"
    path.write_text(everyway.export(puzzle, format), encoding="utf-8")
    return everyway.load(path)


@given(packings())
def test_packings_survive_export(tmp_path_factory, case):
    puzzle = packing_puzzle(case[0])
    assert counts(everyway.count(reread(tmp_path_factory, puzzle, "toml"))) == counts(
        everyway.count(puzzle)
    )
    for format in ("dlx", "dimacs"):
        assert everyway.count(reread(tmp_path_factory, puzzle, format)).all == len(case[1])


@given(marble_games())
def test_neighbours_survive_export(tmp_path_factory, game):
    puzzle = neighbours_puzzle(*game)
    assert reread(tmp_path_factory, puzzle, "toml").spec == puzzle.spec
    assert everyway.count(reread(tmp_path_factory, puzzle, "dimacs")).all == len(
        brute.neighbours(*game)
    )


def ganak(text):
    counter = pytest.importorskip("pyganak").Counter()
    lines = [line.split() for line in text.splitlines()]
    counter.new_vars(int(lines[0][2]))
    counter.add_clauses([list(map(int, line[:-1])) for line in lines[1:] if line[0] != "c"])
    counter.set_sampling_set(
        next(list(map(int, w[3:-1])) for w in lines if w[:3] == ["c", "p", "show"])
    )
    return counter.count()


@given(models())
def test_ganak_counts_random_exports(data):
    assert ganak(everyway.export(model_puzzle(*data))) == len(brute.assignments(*data))


@pytest.mark.parametrize("name, expected", [("neighbours", 1), ("queens", 92), ("tetrahexes", 18)])
def test_ganak_counts_classics(name, expected):
    assert ganak(everyway.export(name)) == expected


@pytest.mark.parametrize("name, expected", [("tetromino", 3106), ("queens", 92), ("langford", 52)])
def test_miniexact_counts_our_dlx(name, expected):
    items, *options = map(str.split, everyway.export(name, "dlx").splitlines())
    solver, numbers, secondary = miniexact.miniexacts_m(), {}, False
    for word in items:
        bounds, _, item = word.rpartition("|")
        if word == "|":
            secondary = True
        elif secondary:
            numbers[item] = solver.secondary(item)
        else:
            numbers[item] = solver.primary(item, *map(int, (bounds or "1:1").split(":")))
    for option in options:
        solver.add([numbers[item] for item in option])
    assert sum(1 for _ in iter(solver.solve, 20)) == expected


@given(randoms)
def test_dlx_with_colours_and_multiplicities(tmp_path_factory, rng):
    bounds = {item: sorted([rng.randint(0, 2), rng.randint(1, 2)]) for item in "abc"}
    options = [
        dict.fromkeys(rng.sample("abc", rng.randint(1, 2)), "")
        | {item: rng.choice(["", ":1", ":1", ":2"]) for item in rng.sample("xy", rng.randint(0, 2))}
        for _ in range(8)
    ]

    def covers(chosen):
        uses = {i: [options[n - 1][i] for n in chosen if i in options[n - 1]] for i in "abcxy"}
        agreed = all(len(uses[i]) < 2 or set(uses[i]) in ({":1"}, {":2"}) for i in "xy")
        return agreed and all(low <= len(uses[i]) <= high for i, (low, high) in bounds.items())

    expected = [c for size in range(9) for c in combinations(range(1, 9), size) if covers(c)]
    items = " ".join(f"{low}:{high}|{item}" for item, (low, high) in bounds.items())
    lines = ["| a comment", f"{items} | x y", *(" ".join(map("".join, o.items())) for o in options)]
    path = tmp_path_factory.getbasetemp() / "random.dlx"
    path.write_text("\n".join(lines))
    for backend in BACKENDS:
        found = [solution.facts for solution in everyway.solutions(path, backend=backend)]
        assert sorted(found) == sorted(expected)
        assert everyway.count(path, backend=backend).all == len(expected)
    assert everyway.count(reread(tmp_path_factory, everyway.load(path), "dlx")).all == len(expected)


def test_what_cannot_be_exported(run):
    run("export", "neighbours", "--format", "dlx").refused("exact covers")
    run("export", "queens", "--format", "toml").refused("only a puzzle of a built-in family")
