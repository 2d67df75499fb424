"""Tests of the proof checker against truth tables and the verified checker drup."""

import random

import pytest
from pysat.solvers import Glucose4

from everyway.proof._checker import refute

from helpers import brute_force as brute

VARIABLES = 9


def formula(rng):
    return [
        [
            v * rng.choice((1, -1))
            for v in rng.sample(range(1, VARIABLES + 1), rng.choice((2, 3, 3, 3, 3, 4)))
        ]
        for _ in range(rng.randint(25, 65))
    ]


def satisfiable(clauses):
    return bool(brute.assignments(VARIABLES, [(clause, 1, 9) for clause in clauses], []))


def lemmas_for(clauses):
    with Glucose4(bootstrap_with=clauses, with_proof=True) as solver:
        solver.solve()
        steps = [line.split()[:-1] for line in solver.get_proof() if line[0] != "d"]
    return [*(list(map(int, step)) for step in steps if step), []]


def binary(clause, kind=b"a"):
    return kind + bytes(2 * abs(x) + (x < 0) for x in clause) + b"\0"


def accepts(clauses, proof, chunk=7):
    try:
        refute(VARIABLES, clauses, (proof[i : i + chunk] for i in range(0, len(proof), chunk)))
    except ValueError:
        return False
    return True


def test_the_same_verdicts_as_drup():
    drup = pytest.importorskip("drup")
    verdicts = []
    for rng in map(random.Random, range(400)):
        clauses = formula(rng)
        lemmas = lemmas_for(clauses)
        for _ in range(rng.choice((0, 0, 1, 3))):
            victim = rng.choice([clauses, lemmas])
            if len(victim) > 1:
                del victim[rng.randrange(len(victim) - 1)]
        ours = accepts(clauses, b"".join(map(binary, lemmas)))
        theirs = drup.check_proof(clauses, lemmas).outcome == drup.Outcome.VALID
        # drup also takes lemmas that only keep a formula satisfiable, and we do not.
        assert ours == theirs or (theirs and not by_propagation(clauses, lemmas))
        verdicts.append((ours, theirs))
    assert verdicts.count((True, True)) > 80 and verdicts.count((False, False)) > 80


def by_propagation(clauses, lemmas):
    """The definition, with no data structure at all."""
    known = list(clauses)
    for lemma in lemmas:
        false = set(lemma)
        while all(rest := [set(c) - false for c in known]):
            units = {-min(c) for c in rest if len(c) == 1} - false
            if not units:
                return False
            false.add(units.pop())
        known.append(lemma)
    return True


def test_the_same_verdicts_as_the_definition():
    for rng in map(random.Random, range(400)):
        clauses = formula(rng)
        lemmas = [c for c in lemmas_for(clauses) if not c or rng.random() < 0.9]
        assert accepts(clauses, b"".join(map(binary, lemmas))) == by_propagation(clauses, lemmas)


def test_deleting_a_clause_opens_no_door():
    assert not accepts([[2, -1], [-2]], binary([2, -1], b"d") + binary([1]) + binary([]))


@pytest.mark.parametrize("seed", range(8))
def test_no_bytes_refute_a_satisfiable_formula(seed):
    rng = random.Random(seed)
    clauses = next(f for f in iter(lambda: formula(rng), None) if not satisfiable(f))
    steps = [*map(binary, lemmas_for(clauses))]
    while not satisfiable(clauses):
        clauses.pop()
    steps += [binary(clause, b"d") for clause in clauses[:10]]
    for _ in range(3000):
        proof = bytearray(b"".join(rng.choices(steps, k=rng.randint(0, 30))) + b"a\0")
        for _ in range(rng.randint(0, 3)):
            at = rng.randrange(len(proof) + 1)
            proof[at : at + rng.randint(0, 2)] = rng.choice(
                [rng.randbytes(2), b"\xff" * 9, b"", b"\0"]
            )
        assert not accepts(clauses, bytes(proof), rng.randint(1, 50))


@pytest.mark.parametrize(
    "proof, reason",
    [
        (b"1 2 0\n", "not binary DRAT"),
        (b"a\x02", "cut short"),
        (b"a\x01\0", "names a variable"),
        (b"a\x7e\0", "names a variable"),
        (b"a" + b"\x80" * 99, "too long"),
        (b"d" + b"\x02" * 99, "longer than any clause"),
    ],
)
def test_reasons(proof, reason):
    with pytest.raises(ValueError, match=reason):
        refute(2, [[1, 2]], [proof])
