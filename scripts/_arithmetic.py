"""The arithmetic models written straight for CP-SAT, for the benchmark.

Each fills a model, and returns the variables that tell solutions apart unless all do. Their twins
for everyway are built in, or are in tests/cases/arithmetic.
"""

import runpy
from functools import partial
from itertools import groupby, pairwise, product
from pathlib import Path
from random import Random
from time import perf_counter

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


def _start_up():
    """Imports what a model may need, since start-up has a row of its own."""
    model = everyway.Model()
    x = model.integer("x", 0, 3)
    model.regular([x * x], "1")
    everyway.count(model, backend="cpsat")
    everyway.Model.from_cp_sat(cp_model.CpModel())
    everyway.load("queens")


def by_everyway(name, **options):
    _start_up()
    started = perf_counter()
    found = everyway.count(name if name in builtins() else CASES / f"{name}.py", jobs=1, **options)
    return perf_counter() - started, found.all


def import_nonogram(n=25):
    """Times `from_cp_sat` on the nonogram of a random picture."""
    _start_up()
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
