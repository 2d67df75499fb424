"""Tests of reading FlatZinc, against the meaning of each constraint in plain Python."""

import math
import operator
from itertools import combinations, product
from random import Random

import pytest

import everyway
from everyway.formats.minizinc import predicates

from helpers.backends import SOLVER_BACKENDS

DOMAINS = {
    "b": ("bool", [False, True]),
    "i": ("-2..3", range(-2, 4)),
    "s": ("set of {1,2,4}", [frozenset(s) for n in range(4) for s in combinations((1, 2, 4), n)]),
}


def dot(weights, xs):
    return sum(map(operator.mul, weights, xs))


def at(index, xs, result):
    return 1 <= index <= len(xs) and xs[index - 1] == result


def is_one_cycle(xs, nodes, loops):
    after = dict(zip(nodes, xs, strict=True))
    moving = [node for node in nodes if after[node] != node]
    tour = moving[:1]
    while tour and sorted(xs) == list(nodes) and after[tour[-1]] != tour[0]:
        tour.append(after[tour[-1]])
    return sorted(xs) == list(nodes) and sorted(tour) == (moving if loops else list(nodes))


def are_apart(*axes):
    return all(
        any(xs[a] + ds[a] <= xs[b] or xs[b] + ds[b] <= xs[a] for xs, ds in axes)
        for a, b in combinations(range(len(axes[0][0])), 2)
    )


def fit(starts, sizes, needs, capacity):
    tasks = list(zip(starts, sizes, needs, strict=True))
    loads = (sum(r for s, d, r in tasks if s <= time < s + d) for time in range(-3, 8))
    return min(*sizes, *needs) >= 0 and max(loads) <= capacity


def accepts(xs):
    """The automaton below: letters 1 and 2, with no 2 after a 2."""
    return set(xs) <= {1, 2} and "22" not in "".join(map(str, xs))


CONDITIONS = {
    "bool_clause": ("BB", lambda xs, ys: any(xs) or not all(ys)),
    "array_bool_xor": ("B", lambda xs: sum(xs) % 2 == 1),
    "bool_xor": ("bb", operator.ne),
    "set_in": ("is", lambda x, s: x in s),
    "set_eq": ("ss", operator.eq),
    "set_ne": ("ss", operator.ne),
    "set_subset": ("ss", operator.le),
    "set_superset": ("ss", operator.ge),
    "set_lt": ("ss", lambda a, b: sorted(a) < sorted(b)),
    "set_le": ("ss", lambda a, b: sorted(a) <= sorted(b)),
}
for name in ("eq", "ne", "le", "lt", "ge", "gt"):
    for kind in ("int", "bool"):
        holds = getattr(operator, name)
        CONDITIONS[f"{kind}_{name}"] = 2 * kind[0], holds
        CONDITIONS[f"{kind}_lin_{name}"] = (
            f"N{kind[0].upper()}n",
            lambda ws, xs, bound, holds=holds: holds(dot(ws, xs), bound),
        )

MEANINGS = {
    "int_plus": ("iii", lambda a, b, c: a + b == c),
    "int_times": ("iii", lambda a, b, c: a * b == c),
    "int_div": ("iii", lambda a, b, c: b and int(a / b) == c),
    "int_mod": ("iii", lambda a, b, c: b and math.fmod(a, b) == c),
    "int_abs": ("ii", lambda a, b: abs(a) == b),
    "int_min": ("iii", lambda a, b, c: min(a, b) == c),
    "int_max": ("iii", lambda a, b, c: max(a, b) == c),
    "int_pow": (["i", 2, "i"], lambda a, k, c: a**k == c),
    "int_pow_fixed": (["i", 3, "i"], lambda a, k, c: a**k == c),
    "array_int_minimum": ("iI", lambda m, xs: min(xs) == m),
    "array_int_maximum": ("iI", lambda m, xs: max(xs) == m),
    "bool2int": ("bi", operator.eq),
    "bool_not": ("bb", operator.ne),
    "bool_and": ("bbb", lambda a, b, c: (a and b) == c),
    "bool_or": ("bbb", lambda a, b, c: (a or b) == c),
    "array_bool_and": ("Bb", lambda xs, b: all(xs) == b),
    "array_bool_or": ("Bb", lambda xs, b: any(xs) == b),
    "set_card": ("si", lambda s, n: len(s) == n),
    "set_union": ("sss", lambda a, b, c: a | b == c),
    "set_intersect": ("sss", lambda a, b, c: a & b == c),
    "set_symdiff": ("sss", lambda a, b, c: a ^ b == c),
    "set_diff": ("sss", lambda a, b, c: a - b == c),
    **{
        f"array{var}_{kind}_element": (f"i{kind[0].upper()}{kind[0]}", at)
        for var in ("", "_var")
        for kind in ("int", "bool", "set")
    },
    "fzn_all_different_int": ("I", lambda xs: len(set(xs)) == len(xs)),
    "all_different_int": ("I", lambda xs: len(set(xs)) == len(xs)),
    "everyway_table_int": (["I", [1, 2, 3, 0, 0, 0]], lambda xs, _: xs in ([1, 2, 3], [0, 0, 0])),
    "everyway_table_bool": (["B", [True, False, True]], lambda xs, row: xs == row),
    "everyway_regular": (
        ["I", range(1, 3), [1, 2, 1, 0], 1, range(1, 3)],
        lambda xs, *_: accepts(xs),
    ),
    "everyway_circuit": (["I", range(3)], lambda xs, nodes: is_one_cycle(xs, nodes, False)),
    "everyway_subcircuit": (["I", range(1, 4)], lambda xs, nodes: is_one_cycle(xs, nodes, True)),
    "everyway_inverse": (
        ["I", range(3), "I", range(1, 4)],
        lambda f, _, g, __: sorted(f) == [1, 2, 3] and [g[x - 1] for x in f] == [0, 1, 2],
    ),
    **{f"fzn_lex_less_{k}": (2 * k[0].upper(), operator.lt) for k in ("int", "bool")},
    **{f"fzn_lex_lesseq_{k}": (2 * k[0].upper(), operator.le) for k in ("int", "bool")},
    "fzn_disjunctive_strict": ("II", lambda xs, ds: min(ds) >= 0 and are_apart((xs, ds))),
    "fzn_cumulative": ("IIIi", fit),
    "fzn_diffn": ("IIII", lambda xs, ys, dx, dy: are_apart((xs, dx), (ys, dy))),
    **CONDITIONS,
}
for name, (letters, holds) in CONDITIONS.items():
    MEANINGS[f"{name}_reif"] = f"{letters}b", lambda *xs, holds=holds: holds(*xs[:-1]) == xs[-1]
    MEANINGS[f"{name}_imp"] = f"{letters}b", lambda *xs, holds=holds: holds(*xs[:-1]) >= xs[-1]
MEANINGS["bool_xor with a result"] = "bbb", lambda a, b, c: (a != b) == c


def written(value):
    if isinstance(value, list):
        return f"[{','.join(map(written, value))}]"
    if isinstance(value, frozenset | range):
        return f"{{{','.join(map(str, value))}}}"
    return str(value).lower()


class RandomCall:
    """One constraint on up to four variables, some of which are hidden, and on constants."""

    def __init__(self, rng, letters):
        self.rng, self.kinds = rng, {}
        self.arguments = list(map(self.argument, letters))
        self.shown = [name for name in self.kinds if rng.random() < 0.75]

    def argument(self, letter):
        rng = self.rng
        if not isinstance(letter, str):
            return letter
        if letter.isupper():
            return [self.argument(letter.lower()) for _ in range(3)]
        if letter == "n":
            return rng.randint(-2, 3)
        alike = [name for name, kind in self.kinds.items() if kind == letter]
        if len(self.kinds) < 4 and rng.random() < 0.7:
            self.kinds[name := f"v{len(self.kinds)}"] = letter
            return name
        return rng.choice(alike if alike and rng.random() < 0.4 else DOMAINS[letter][1][-4:])

    def text(self, predicate):
        lines = [
            f"var {DOMAINS[kind][0]}: {name}{' :: output_var' * (name in self.shown)};"
            for name, kind in self.kinds.items()
        ]
        call = f"{predicate.split()[0]}({written(self.arguments)[1:-1]})"
        return "\n".join([*lines, f"constraint {call};", "solve satisfy;"])

    def solutions(self, holds):
        for values in product(*(DOMAINS[kind][1] for kind in self.kinds.values())):
            known = dict(zip(self.kinds, values, strict=True))

            def filled(x, known=known):
                return list(map(filled, x)) if isinstance(x, list) else known.get(x, x)

            if holds(*filled(self.arguments)):
                yield frozenset(fact for name in self.shown for fact in facts(name, known[name]))


def facts(name, value):
    if isinstance(value, frozenset):
        return [f"{member} in {name}" for member in value]
    return [name] * value if isinstance(value, bool) else [(name, value)]


@pytest.mark.parametrize("predicate", MEANINGS)
def test_each_constraint(predicate, write):
    letters, holds = MEANINGS[predicate]
    for seed in range(9):
        call = RandomCall(Random(f"{predicate}{seed}"), letters)
        path = write(call.text(predicate), "call.fzn")
        found = [
            frozenset(s.facts) for s in everyway.solutions(path, backend=SOLVER_BACKENDS[seed % 3])
        ]
        expected = set(call.solutions(holds))
        assert (set(found), len(found)) == (expected, len(expected)), call.text(predicate)


def test_no_constraint_is_left_untested():
    assert {*predicates.CONDITIONS, *predicates.FUNCTIONS, *predicates.GLOBALS} <= MEANINGS.keys()


@pytest.mark.parametrize(
    "text, expected",
    [
        # An array may repeat a variable, hold a number, and narrow its items.
        ("var 1..5: a; array [1..3] of var 2..3: x :: output_array([0..2]) = [a, 2, a];", 2),
        ("var 1..5: a; var {1,5,7}: b :: output_var = a;", 2),
        ("var 1..2: a :: output_var; var 2..1: unused;", 0),
        ("var 1..2: a :: output_var; var int: unused;", 2),
        ("var set of 1..4: s; var set of 2..3: t :: output_var = s;", 4),
        (
            "var 0..0x10: a :: output_var; array [1..1] of int: n = [0o17];"
            "constraint int_le(n[1], a);",
            2,
        ),
        # Bounds follow from linear constraints and from definitions.
        (
            """var int: a :: output_var; var int: b :: output_var; var int: c :: output_var;
            constraint int_times(a, b, c); constraint int_le(0, a); constraint int_lt(-1, b);
            constraint int_lin_eq([2, 3], [a, b], 12);""",
            3,
        ),
        (
            """var 1..3: a; var int: b; var int: c :: output_var;
            constraint int_lin_eq([1, -2], [c, b], 1); constraint int_times(a, a, b);""",
            3,
        ),
        # A definition must stay within its declared domain, and may be in a cycle.
        ("var 1..5: a :: output_var; var {4,25}: b; constraint int_times(a, a, b);", 2),
        ("var -3..3: a; var -3..3: b; constraint int_abs(a, b); constraint int_abs(b, a);", 1),
        ("var 0..10000000000: a :: output_var; constraint set_in(a, 9999999998..99999999999);", 3),
        ("var 0..3: k :: output_var; var 0..5: p; constraint int_pow(2, k, p);", 3),
    ],
)
def test_declarations(text, expected, write):
    path = write(
        f'% a comment\npredicate p(int: x);\n{text}\nsolve :: a([1.5], "b") satisfy;', "m.fzn"
    )
    assert everyway.count(path).all == expected


def test_labels_the_picture_and_an_objective(write):
    text = """var 1..3: a; var bool: on :: output_var; var set of 1..2: s :: output_var;
    array [1..4] of var int: x :: output_array([0..1, 5..6]) = [a, 7, 8, 9];
    constraint set_card(s, 2); constraint int_eq_reif(a, 3, on); solve maximize a;"""
    search = everyway.solutions(path := write(text, "m.fzn"))
    (solution,) = search
    assert solution.values == {"x[0,5]": 3, "x[0,6]": 7, "x[1,5]": 8, "x[1,6]": 9}
    assert {"on", "1 in s", "2 in s"} < set(solution.facts) and search.result.optimum == 3
    rows = [["on:", "#"], ["s:", "{1,2}"], ["x:", 3, 7], [None, 8, 9]]
    assert solution.to_dict()["picture"] == rows
    assert everyway.hint(path, ["x[0,5]=3", "2 in s"]).ways == 1


@pytest.mark.parametrize(
    "text, words",
    [
        ("var 0.0..1.0: share;", "share is a float, and floats are not supported"),
        ("var int: x :: output_var;", "x has no bounds"),
        ("var int: x; constraint int_le(0, x);", "line 2: int_le: x has no bounds"),
        ("var 1..2: x; constraint gecode_nvalue(x);", "line 2: gecode_nvalue: this constraint"),
        ("var 1..2: x; constraint int_le(x, y);", "line 2: y is not declared"),
        ("var 1..2: x; var 1..2: x;", "line 2: x is declared twice"),
        ("var 1..2: x; constraint int_le(x);", "wrong number of arguments"),
        ("var 1..2: x; constraint int_times();", "wrong number of arguments"),
        ("var 1..2: x; constraint bool_not(x, true);", "expected a Boolean, not 'x'"),
        ("var 1..2: x; constraint int_lin_le([1, 2], [x], 3);", "lengths of its arrays"),
        ("var -1..2: x; constraint int_pow(2, x, 1);", "a variable exponent"),
        ("var 1..2: x", "line 3: this is not FlatZinc: expected ';'"),
        ('include "globals.mzn";', "line 2: this is not FlatZinc"),
        ("array [1..3] of int: n = [1, 2];", "line 2: the indices of n"),
        ("array [1..1] of var int: x :: output_array([1..2]) = [1];", "do not fit its items"),
        ("var set of 1..1000000000: s :: output_var;", "too many possible members"),
        ("int: n = " + "[" * 5000, "nested too deeply"),
        ("solve satisfy;", "nothing after the solve item"),
    ],
)
def test_bad_input(text, words, run, write):
    run("count", write(f"\n{text}\nsolve satisfy;", "bad.fzn")).refused("bad.fzn: ", words)
