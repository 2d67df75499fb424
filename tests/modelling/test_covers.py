"""Tests of rewriting models as exact covers, and of the quick check of solutions."""

import random
from itertools import combinations, product

import pytest
from hypothesis import given

import everyway
from everyway import Custom, Model
from everyway.backends.sat.loop import Completer
from everyway.modelling.judging import Judge
from everyway.modelling.numbering import Numbering
from everyway.support.cancelling import Deadline

from helpers import brute_force as brute
from helpers.backends import counts
from helpers.random_arithmetic import RandomArithmetic, make_integers_wide
from helpers.random_models import RandomModel
from helpers.random_puzzles import model_puzzle, randoms


def nearly_a_cover(rng):
    """Choices of one variable among a few, constraints with negations, and helpers like colours."""
    size = rng.randint(3, 7)
    options, rows = range(1, size + 1), []
    choices = [rng.sample(options, rng.randint(1, 3)) for _ in range(rng.randint(0, 2))]
    rows += [(own, 1, 1) for own in choices]
    for _ in range(rng.randint(0, 2)):
        plain = rng.choice([[], *choices])[: rng.randint(1, 2)]
        negated = [-v for v in rng.sample(options, rng.randint(1, 2)) if v not in plain]
        rows.append((plain + negated, *rng.choice([(1, 9), (1, 9), (0, 1), (1, 1), (2, 2)])))
    helpers = range(size + 1, size + rng.randint(0, 4) + 1)
    for item in filter(None, [helpers[:2], helpers[2:]]):
        rows.append(([*item, *rng.sample(options, rng.randint(0, 1))], rng.randint(0, 1), 1))
    for helper in helpers:
        users = rng.sample(options, rng.randint(0, 3))
        rows += [([-user, helper], 1, 2) for user in users]
        if rng.random() < 0.6:
            rows.append(([-helper, *users[rng.random() < 0.1 :]], 1, 9))
    return size + len(helpers), rows, options


def test_a_rewritten_model_keeps_its_solutions():
    taken = 0
    for seed in range(1500):
        puzzle = model_puzzle(*(data := nearly_a_cover(random.Random(seed))))
        if not puzzle.why_no_exact_cover():
            taken, expected = taken + 1, brute.assignments(*data)
            found = [frozenset(s.facts) for s in everyway.solutions(puzzle, backend="native")]
            assert len(found) == len(expected) and set(found) == expected, seed
            assert everyway.count(puzzle, backend="native", pruning=False).all == len(expected)
    assert taken > 750


def test_relations_between_two_integers():
    model = Model()
    x = [model.integer(n, 0, 5) for n in range(3)]
    model.require(x[0] + 2 * x[1] <= 7)
    model.table(x[1:], rows := [(0, 0), (1, 4), (1, 5), (3, 2), (4, 4)])
    found = everyway.solutions(Custom(model), backend="native")
    expected = [v for v in product(range(6), repeat=3) if v[0] + 2 * v[1] <= 7 and v[1:] in rows]
    assert sorted(tuple(solution.values.values()) for solution in found) == expected


def test_a_rewriting_that_would_square_the_size_is_declined():
    chosen, coloured = Model(), Model()
    xs = [chosen.variable(n) for n in range(3000)]
    chosen.exactly(1, xs)
    colours = [coloured.variable(colour, shown=False) for colour in "rg"]
    coloured.at_most(1, colours)
    for n, x in enumerate(xs):
        chosen.implies(chosen.variable(("needs", n)), x)
        coloured.implies(coloured.variable(n), colours[n % 2])
    for model in (chosen, coloured):
        assert "too many literals" in Custom(model).why_no_exact_cover()
    assert everyway.count(Custom(coloured)).all == 2**1501 - 1


@pytest.mark.parametrize("edges, backend", [(100, "native"), (330, "clasp")])
def test_auto_leaves_a_colouring_with_only_dead_ends_to_clasp(edges, backend):
    model = Model()
    has = {label: model.variable(label) for label in product(range(80), range(4))}
    for node in range(80):
        model.exactly(1, [has[node, colour] for colour in range(4)])
    graph = random.Random(1).sample([*combinations(range(80), 2)], edges)
    for (a, b), colour in product(graph, range(4)):
        model.implies(has[a, colour], -has[b, colour])
    assert everyway.count(Custom(model), limit=1).backend == backend


def test_clauses_that_forbid_pairs():
    """OEIS A063443."""
    model = Model()
    king = {cell: model.variable(cell) for cell in product(range(4), repeat=2)}
    for (a, b), (c, d) in combinations(king, 2):
        if max(abs(a - c), abs(b - d)) == 1:
            model.any_of([-king[a, b], -king[c, d]])
    assert counts(everyway.solutions(Custom(model), backend="native").finish())[0] == 314


@pytest.mark.parametrize("backend", ["native", "auto"])
def test_tiles_whose_edges_match(backend, write):
    """Each of the four dominoes in two colours lies in a row of four, end to like end."""
    tiles = list(product("ab", repeat=2))
    lines = [f"p{n} {a}{b} e{n}:{a} e{n + 1}:{b}" for n in range(4) for a, b in tiles]
    path = write("\n".join(["p0 p1 p2 p3 aa ab ba bb | e0 e1 e2 e3 e4", *lines]), "row.dlx")
    result = everyway.solutions(path, backend=backend).finish()
    assert (result.backend, result.all) == ("native", 4)  # the rotations of one de Bruijn cycle


@pytest.mark.parametrize("wide", [False, True])
@given(rng=randoms)
def test_the_judge_agrees_with_the_constraints(rng, wide):
    with pytest.MonkeyPatch.context() as patch:
        if wide:
            make_integers_wide(patch)
        made = rng.choice([RandomModel, RandomArithmetic])(rng)
    model, expected = made.model, made.solutions()[0]
    judge = Judge(model)
    witnesses = [s.facts for s in everyway.solutions(Custom(model), backend="sat")]
    assert set(map(frozenset, witnesses)) == expected
    numbering = Numbering("", Custom(model).shown())
    completer = Completer(model.problem(), Deadline())
    for facts in witnesses[:20]:
        true = set(completer.witness(numbering.key_of(facts)))
        for changed in (true ^ {rng.randint(1, model.variables)} for _ in range(6)):
            assert judge.accepts(true)
            assert judge.accepts(changed) == model.accepts(changed)
