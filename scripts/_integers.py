"""The benchmark's integer models, each written for everyway and in MiniZinc for Gecode.

A function fills a model and returns the text of its twin. None declares a symmetry.
"""

import re
import subprocess
import tempfile
from itertools import combinations, pairwise, product
from pathlib import Path
from random import Random
from time import perf_counter

from _measure import warm_up

import everyway
from everyway import Model, element


def _integers(model, count, low, high, name="x"):
    return [model.integer((name, n), low, high) for n in range(count)]


def _solve(variables="x", order="first_fail"):
    return f"solve :: int_search({variables}, {order}, indomain_min) satisfy;"


def costas(model, n=10):
    x = _integers(model, n, 1, n)
    model.all_different(x)
    for gap in range(1, n - 1):
        model.all_different(x[i + gap] - x[i] for i in range(n - gap))
    return f"""int: n = {n}; array[1..n] of var 1..n: x; constraint alldifferent(x);
    constraint forall(g in 1..n-2)(alldifferent([x[i+g] - x[i] | i in 1..n-g]));
    {_solve(order="input_order")}"""


def magic(model):
    x = _integers(model, 16, 1, 16)
    model.all_different(x)
    rows, columns = [x[i : i + 4] for i in (0, 4, 8, 12)], [x[i::4] for i in range(4)]
    for line in (*rows, *columns, x[::5], x[3:13:3]):
        model.require(sum(line) == 34)
    return f"""array[1..4, 1..4] of var 1..16: x; constraint alldifferent(array1d(x));
    constraint forall(i in 1..4)(sum(x[i,..]) = 34 /\\ sum(x[..,i]) = 34);
    constraint sum(i in 1..4)(x[i,i]) = 34 /\\ sum(i in 1..4)(x[i,5-i]) = 34;
    {_solve("array1d(x)")}"""


def rulers(model):
    x = _integers(model, 8, 0, 42)
    model.require(x[0] == 0)
    for a, b in pairwise(x):
        model.require(a < b)
    model.all_different(b - a for a, b in combinations(x, 2))
    return f"""array[1..8] of var 0..42: x;
    constraint x[1] = 0 /\\ forall(i in 1..7)(x[i] < x[i+1]);
    constraint alldifferent([x[j] - x[i] | i, j in 1..8 where i < j]);
    {_solve(order="input_order")}"""


def triples(model):
    x = _integers(model, 24, 1, 24)
    model.all_different(x)
    for a, b, c in zip(x[::3], x[1::3], x[2::3], strict=True):
        model.require(a + b == c)
        model.require(a < b)
    for a, b in pairwise(x[::3]):
        model.require(a < b)
    return f"""array[1..8, 1..3] of var 1..24: x; constraint alldifferent(array1d(x));
    constraint forall(i in 1..8)(x[i,1] + x[i,2] = x[i,3] /\\ x[i,1] < x[i,2]);
    constraint forall(i in 1..7)(x[i,1] < x[i+1,1]); {_solve("array1d(x)")}"""


def queens(model, n=12):
    """All-different constraints with offsets."""
    x = _integers(model, n, 1, n)
    for slope in (-1, 0, 1):
        model.all_different(x[i] + slope * i for i in range(n))
    return f"""array[1..{n}] of var 1..{n}: x;
    constraint forall(s in -1..1)(alldifferent([x[i] + s * i | i in 1..{n}])); {_solve()}"""


def all_intervals(model, n=12):
    """Absolute values: orders of 1 to n in which no two steps are equally long."""
    x = _integers(model, n, 1, n)
    model.all_different(x)
    model.all_different(abs(a - b) for a, b in pairwise(x))
    return f"""array[1..{n}] of var 1..{n}: x; constraint alldifferent(x);
    constraint alldifferent([abs(x[i] - x[i+1]) | i in 1..{n - 1}]); {_solve()}"""


def semigroups(model, n=4):
    """Element constraints: associative multiplication tables."""
    x = _integers(model, n * n, 0, n - 1)
    for a, b, c in product(range(n), repeat=3):
        model.require(element(x[c::n], x[n * a + b]) == element(x[n * a : n * a + n], x[n * b + c]))
    return f"""set of int: S = 1..{n}; array[S, S] of var S: x;
    constraint forall(a, b, c in S)(x[..,c][x[a,b]] = x[a,..][x[b,c]]); {_solve("array1d(x)")}"""


def word_squares(model, n=4, letters=12):
    """Tables: squares whose rows and columns are all in a random list of words."""
    words = Random(1).sample([*product(range(letters), repeat=n)], 700)
    x = _integers(model, n * n, 0, letters - 1)
    for i in range(n):
        model.table(x[n * i : n * i + n], words)
        model.table(x[i::n], words)
    rows = "|".join(",".join(map(str, word)) for word in words)
    return f"""array[1..{n}, 1..{n}] of var 0..{letters - 1}: x;
    array[int, int] of int: w = [|{rows}|];
    constraint forall(i in 1..{n})(table(x[i,..], w) /\\ table(x[..,i], w));
    {_solve("array1d(x)")}"""


def rosters(model, people=4, days=6):
    """Automata and counts: shifts 1 to 3 and days off, which are 4, with one person on each."""
    x = _integers(model, people * days, 1, 4)
    # A shift never comes before an earlier one, and a night is followed by another or a day off.
    for person in range(people):
        model.regular(x[days * person : days * person + days], "(1*2*3{0,2}4)*1*2*3{0,2}")
    for day, shift in product(range(days), (1, 2, 3)):
        model.exactly(1, [own == shift for own in x[day::days]])
    return f"""array[1..{people}, 1..{days}] of var 1..4: x;
    array[int, int] of int: next = [|1,2,3,1 |0,2,3,1 |0,0,4,1 |0,0,0,1|];
    constraint forall(p in 1..{people})(regular(x[p,..], 4, 4, next, 1, 1..4));
    constraint forall(d in 1..{days}, s in 1..3)(count(x[..,d], s) = 1); {_solve("array1d(x)")}"""


def market_split(model, n=26):
    """Long sums with large weights: choices of items that halve two totals at once."""
    rng = Random(1)
    x = _integers(model, n, 0, 1)
    text = f"array[1..{n}] of var 0..1: x; {_solve()}"
    for _ in range(3):
        weights = [rng.randrange(100) for _ in x]
        model.require(sum(w * own for w, own in zip(weights, x, strict=True)) == sum(weights) // 2)
        text += f"constraint sum(i in 1..{n})({weights}[i] * x[i]) = {sum(weights) // 2};"
    return text


def quadruples(model, n=150):
    """Products: boxes with whole sides whose diagonal is whole too."""
    a, b, c, d = _integers(model, 4, 1, n)
    model.require(a <= b)
    model.require(b <= c)
    model.require(a * a + b * b + c * c == d * d)
    return f"""array[1..4] of var 1..{n}: x; constraint x[1] <= x[2] /\\ x[2] <= x[3];
    constraint sum(i in 1..3)(x[i] * x[i]) = x[4] * x[4]; {_solve(order="input_order")}"""


def timetables(model, lengths=(1, 2, 2, 3, 3, 4, 4), spare=2):
    """Disjunctions: start times of jobs on one machine."""
    end = sum(lengths) + spare
    x = [model.integer(job, 0, end - length) for job, length in enumerate(lengths)]
    for (a, long_a), (b, long_b) in combinations(zip(x, lengths, strict=True), 2):
        model.require((a + long_a <= b) | (b + long_b <= a))
    return f"""array[int] of int: d = {list(lengths)}; set of int: J = index_set(d);
    array[J] of var 0..{end}: x; constraint forall(i in J)(x[i] + d[i] <= {end});
    constraint forall(i, j in J where i < j)(x[i] + d[i] <= x[j] \\/ x[j] + d[j] <= x[i]);
    {_solve()}"""


MODELS = [
    *(costas, magic, rulers, triples, queens, all_intervals, semigroups),
    *(word_squares, rosters, market_split, quadruples, timetables),
]


def by_everyway(fill, *arguments, jobs=1, **options):
    warm_up()
    started = perf_counter()
    fill(model := Model(), *arguments)
    found = everyway.count(model, jobs=jobs, **options).all
    return perf_counter() - started, found


def by_gecode(text):
    """Times MiniZinc's compiler, less what it takes for an empty model, and Gecode's own search.

    The times are those that the two programs report. Where it can, Gecode prints no solution.
    """
    names = [
        name for name in ("alldifferent", "table", "regular", "count", "diffn") if name in text
    ]
    names += ["regular_regexp"] * ("regular" in names)
    includes = "".join(f'include "{name}.mzn";' for name in names)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "twin.mzn")

        def figures(*command):
            ran = subprocess.run(command, capture_output=True, text=True, check=True)
            return {name: float(n) for name, n in re.findall(r"(\w+)=([\d.e-]+)\n", ran.stdout)}

        def compiling(body):
            # Without a search annotation, Gecode tells solutions apart only by their output.
            path.write_text(f"{includes}\n{body}\n" + "output [];" * ("int_search" in body))
            return figures("minizinc", "-c", "-s", "--solver", "gecode", path)["flatTime"]

        empty = compiling("solve satisfy;")
        seconds = max(compiling(text) - empty, 0)
        search = figures("fzn-gecode", "-a", "-s", path.with_suffix(".fzn"))
    return seconds + search["initTime"] + search["solveTime"], int(search["solutions"])
