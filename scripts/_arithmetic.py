"""The arithmetic models written straight for CP-SAT and in MiniZinc, for the benchmark.

Each fills a model, and returns the variables that tell solutions apart unless all do. Their twins
for everyway are built in, or are in tests/cases/arithmetic.
"""

import runpy
from functools import partial
from itertools import groupby, pairwise, product
from pathlib import Path
from random import Random
from time import perf_counter

from _measure import warm_up
from ortools.sat.python import cp_model

import everyway
from everyway.formats.loading import builtins

CASES = Path(__file__).parents[1] / "tests/cases/arithmetic"


def _times(model, a, b, low, high):
    result = model.new_int_var(low, high, "")
    model.add_multiplication_equality(result, [a, b])
    return result


def _named(model, total, low, high):
    result = model.new_int_var(low, high, "")
    model.add(result == total)
    return result


def _different(model, count, low, high):
    xs = [model.new_int_var(low, high, "") for _ in range(count)]
    model.add_all_different(xs)
    return xs


def _number(digits):
    return sum(digit * 10**power for power, digit in enumerate(digits[::-1]))


def associative_tables(model, n=3):
    table = [model.new_int_var(0, n - 1, "") for _ in range(n * n)]
    for a, b, c in product(range(n), repeat=3):
        result = model.new_int_var(0, n - 1, "")
        model.add_element(n * table[n * a + b] + c, table, result)
        model.add_element(n * a + table[n * b + c], table, result)


def cp_rectangles(model):
    across, down = [], []
    for w, h in [(2, 2), (2, 1), (1, 3)]:
        across.append(model.new_fixed_size_interval_var(model.new_int_var(0, 4 - w, ""), w, ""))
        down.append(model.new_fixed_size_interval_var(model.new_int_var(0, 3 - h, ""), h, ""))
    model.add_no_overlap_2d(across, down)


def cp_wide_helper(model):
    root, rest = model.new_int_var(0, 70_000, ""), model.new_int_var(0, 70_000**2, "")
    digit = model.new_int_var(0, 9, "")
    model.add_multiplication_equality(10 * rest + digit, [root, root])
    return [digit]


def nonogram(model, rows=None, columns=None):
    if rows is None:
        built_in = runpy.run_path(builtins()["nonogram"])
        rows, columns = built_in["ROWS"], built_in["COLUMNS"]
    grid = [[model.new_bool_var(f"{r},{c}") for c in range(len(columns))] for r in range(len(rows))]
    for line, runs in zip([*grid, *zip(*grid, strict=True)], [*rows, *columns], strict=True):
        # State k has read the first k letters of the shortest word, in which a 0 may be repeated.
        word = [0] + [letter for run in runs for letter in [1] * run + [0]]
        steps = [(k, letter, k + 1) for k, letter in enumerate(word) if k]
        steps += [(k + 1, 0, k + 1) for k, letter in enumerate(word) if not letter]
        model.add_automaton(line, 1, [max(len(word) - 1, 1), len(word)], steps)


def pandigital_products(model):
    digits, short = _different(model, 9, 1, 9), model.new_bool_var("")
    a, b = model.new_int_var(1, 99, ""), model.new_int_var(111, 9999, "")
    for split, guard in ((1, short), (2, ~short)):
        model.add(a == _number(digits[:split])).only_enforce_if(guard)
        model.add(b == _number(digits[split:5])).only_enforce_if(guard)
    model.add_multiplication_equality(_named(model, _number(digits[5:]), 1111, 9999), [a, b])


def pandigital_squares(model):
    root = model.new_int_var(31623, 99999, "")
    square = _times(model, root, root, 10**9, 10**10 - 1)
    for place, digit in enumerate(_different(model, 10, 0, 9)):
        quotient = model.new_int_var(0, 10 ** (10 - place) - 1, "")
        model.add_division_equality(quotient, square, 10**place)
        model.add_modulo_equality(digit, quotient, 10)


def polydivisible(model):
    digits = _different(model, 10, 0, 9)
    for k in range(1, 11):
        model.add_modulo_equality(0, _named(model, _number(digits[:k]), 0, 10**k - 1), k)


def prime_circle(model):
    seats = _different(model, 12, 1, 12)
    model.add(seats[0] == 1)
    primes = cp_model.Domain.from_values([3, 5, 7, 11, 13, 17, 19, 23])
    for a, b in pairwise([*seats, seats[0]]):
        model.add_linear_expression_in_domain(a + b, primes)


def skyscrapers(model, n=4):
    rows = [_different(model, n, 1, n) for _ in range(n)]
    columns = list(map(list, zip(*rows, strict=True)))
    for column in columns:
        model.add_all_different(column)
    for heights in (line[::step] for line in (*rows, *columns) for step in (1, -1)):
        seen = [model.new_bool_var("") for _ in range(1, n)]
        for k, is_seen in enumerate(seen, 1):
            tallest = model.new_int_var(1, n, "")
            model.add_max_equality(tallest, heights[:k])
            model.add(heights[k] > tallest).only_enforce_if(is_seen)
            model.add(heights[k] <= tallest).only_enforce_if(~is_seen)
        _named(model, 1 + sum(seen), 1, n)


def three_fractions(model):
    a, b, c, d, e, f, g, h, i = _different(model, 9, 1, 9)
    p, q, r = (_named(model, 10 * x + y, 11, 99) for x, y in ((b, c), (e, f), (h, i)))
    qr, pr, pq = (_times(model, x, y, 121, 9801) for x, y in ((q, r), (p, r), (p, q)))
    tops = [_times(model, x, y, 121, 9 * 9801) for x, y in ((a, qr), (d, pr), (g, pq))]
    model.add(sum(tops) == _times(model, pq, r, 11**3, 99**3))


def unit_fractions(model):
    xs, top, bottom, size = [], 1, 1, 1
    for place, most in enumerate([5, 8, 18, 84, 1806]):
        xs.append(model.new_int_var(2, most, ""))
        size *= most
        ends = (1, size) if place < 4 else (0, 0)
        top = _named(model, _times(model, top, xs[-1], 0, size) - bottom, *ends)
        bottom = _times(model, bottom, xs[-1], 1, size)
    for a, b in pairwise(xs):
        model.add(a <= b)


MODELS = {
    function.__name__.replace("_", "-"): function
    for function in (
        *(associative_tables, cp_rectangles, cp_wide_helper, nonogram, pandigital_products),
        *(pandigital_squares, polydivisible, prime_circle, skyscrapers, three_fractions),
        unit_fractions,
    )
}


def _nonogram_in_minizinc():
    built_in = runpy.run_path(builtins()["nonogram"])
    rows, columns = built_in["ROWS"], built_in["COLUMNS"]
    text = f"array[1..{len(rows)}, 1..{len(columns)}] of var 1..2: x;"
    for place, clues in (("{},..", rows), ("..,{}", columns)):
        for n, runs in enumerate(clues, 1):
            pattern = "1* " + " 1+ ".join(f"2{{{run}}}" for run in runs) + " 1*"
            text += f'constraint regular(x[{place.format(n)}], "{pattern}");'
    return text + "solve satisfy;"


# The other three have numbers that are too large for Gecode's 32 bits.
MINIZINC = {
    "associative-tables": """array[1..3, 1..3] of var 1..3: x; solve satisfy;
        constraint forall(a, b, c in 1..3)(x[x[a,b], c] = x[a, x[b,c]]);""",
    "cp-rectangles": """array[1..3] of int: w = [2,2,1]; array[1..3] of int: h = [2,1,3];
        array[1..3] of var 0..3: x; array[1..3] of var 0..2: y; solve satisfy;
        constraint forall(i in 1..3)(x[i] + w[i] <= 4 /\\ y[i] + h[i] <= 3);
        constraint diffn(x, y, w, h);""",
    "nonogram": _nonogram_in_minizinc(),
    "pandigital-products": """array[1..9] of var 1..9: d; var bool: short; solve satisfy;
        function var int: n(int: a, int: b) = sum(i in a..b)(d[i] * pow(10, b - i));
        constraint alldifferent(d) /\\ (if short then n(1, 1) else n(1, 2) endif)
        * (if short then n(2, 5) else n(3, 5) endif) = n(6, 9);""",
    "prime-circle": """array[0..11] of var 1..12: x; constraint x[0] = 1 /\\ alldifferent(x);
        constraint forall(i in 0..11)(x[i] + x[(i + 1) mod 12] in {3, 5, 7, 11, 13, 17, 19, 23});
        solve satisfy;""",
    "skyscrapers": """array[1..4, 1..4] of var 1..4: x; array[1..4, 1..4] of var 1..4: clue;
        function var int: seen(array[int] of var int: h) =
        1 + sum(k in 2..4)(h[k] > max(j in 1..k - 1)(h[j])); solve satisfy;
        constraint forall(i in 1..4)(alldifferent(x[i,..]) /\\ alldifferent(x[..,i])
        /\\ clue[i,1] = seen(x[i,..]) /\\ clue[i,2] = seen(reverse(x[i,..]))
        /\\ clue[i,3] = seen(x[..,i]) /\\ clue[i,4] = seen(reverse(x[..,i])));""",
    "three-fractions": """array[1..9] of var 1..9: x; constraint alldifferent(x); solve satisfy;
        var int: p = 10 * x[2] + x[3]; var int: q = 10 * x[5] + x[6]; var int: r = 10 * x[8] + x[9];
        constraint x[1] * q * r + x[4] * p * r + x[7] * p * q = p * q * r;""",
    "unit-fractions": """array[1..5] of int: most = [5, 8, 18, 84, 1806]; solve satisfy;
        array[1..5] of var 2..1806: x; constraint forall(i in 1..5)(x[i] <= most[i]);
        function var int: bottom(int: i) = if i = 0 then 1 else bottom(i - 1) * x[i] endif;
        function var int: top(int: i) =
        if i = 0 then 1 else top(i - 1) * x[i] - bottom(i - 1) endif;
        constraint top(5) = 0 /\\ forall(i in 1..4)(top(i) > 0 /\\ x[i] <= x[i + 1]);""",
}


def by_hand(name, linearization):
    """Times CP-SAT with one worker, and with its defaults but for the level of linearization."""
    started = perf_counter()
    model = cp_model.CpModel()
    shown = MODELS[name](model)
    found = set()

    class SolutionCollector(cp_model.CpSolverSolutionCallback):
        """A callback that collects the distinct solutions."""

        def on_solution_callback(self):
            found.add(tuple(map(self.value, shown)) if shown else len(found))

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = linearization
    solver.parameters.enumerate_all_solutions = True
    solver.solve(model, SolutionCollector())
    return perf_counter() - started, len(found)


def by_everyway(name, **options):
    warm_up()
    everyway.Model.from_cp_sat(cp_model.CpModel())
    started = perf_counter()
    found = everyway.count(name if name in builtins() else CASES / f"{name}.py", jobs=1, **options)
    return perf_counter() - started, found.all


def import_nonogram(n=25):
    """Times `from_cp_sat` on the nonogram of a random picture."""
    warm_up()
    everyway.Model.from_cp_sat(cp_model.CpModel())
    draw = partial(Random(1).choices, (0, 1), (2, 3), k=n)
    picture = [draw() for _ in range(n)]
    rows, columns = (
        [[len([*run]) for filled, run in groupby(line) if filled] for line in lines]
        for lines in (picture, zip(*picture, strict=True))
    )
    nonogram(model := cp_model.CpModel(), rows, columns)
    started = perf_counter()
    imported = everyway.Model.from_cp_sat(model)
    return perf_counter() - started, imported.variables
