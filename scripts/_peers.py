"""Other programs on our puzzles, for the benchmark. Each function returns seconds and a count."""

import os
import re
import subprocess
import tempfile
from itertools import combinations, product
from pathlib import Path
from time import perf_counter

import everyway
from everyway.modelling.cnf import encode
from everyway.modelling.parts import Part, Propagator
from everyway.symmetry.breaking import Breaker
from everyway.symmetry.large import group_of


def plain_cpsat(name):
    """Times CP-SAT on our model, with one worker and no setting but linearization_level=0."""
    from ortools.sat.python import cp_model

    ours, model = everyway.load(name).model(), cp_model.CpModel()
    laid = {variable: model.new_bool_var("") for variable in ours.shown}
    for literals, low, high in ours.constraints:
        model.add_linear_constraint(sum(map(laid.get, literals)), low, high)

    class SolutionCounter(cp_model.CpSolverSolutionCallback):
        """A callback that counts solutions."""

        found = 0

        def on_solution_callback(self):
            self.found += 1

    solver, tally = cp_model.CpSolver(), SolutionCounter()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 0
    started = perf_counter()
    solver.solve(model, tally)
    return perf_counter() - started, tally.found


def plain_cadical(name):
    """Times a loop that solves, blocks the chosen placements, and solves again."""
    from pysat.card import CardEnc
    from pysat.solvers import Cadical195

    model = everyway.load(name).model()
    found = 0
    started = perf_counter()
    solver = Cadical195()
    top = model.variables
    for literals, low, _ in model.constraints:
        if low == 1:
            solver.append_formula([literals, *([-a, -b] for a, b in combinations(literals, 2))])
        else:
            counter = CardEnc.equals(list(literals), low, top_id=top)
            solver.append_formula(counter.clauses)
            top = counter.nv
    while solver.solve():
        found += 1
        solver.add_clause([-v for v in solver.get_model()[: model.variables] if v > 0])
    return perf_counter() - started, found


def options_of(puzzle, restricted=False):
    """Returns the puzzle as the options of an exact cover, whose items are numbered from 1.

    `restricted` breaks the symmetry, by keeping one piece to one place of each orbit.
    """
    model = puzzle.model()
    options = {variable: [] for variable in model.shown}
    for item, constraint in enumerate(model.constraints, 1):
        for variable in constraint.literals:
            options[variable].append(item)
    if restricted:
        propagator = Propagator(model.problem())
        group = group_of(puzzle.symmetries(), puzzle.shown())
        breaker = Breaker(propagator, group, propagator.prune(Part()))
        cases = breaker.merged(breaker.pivots()[0])
        options = {
            v: o for v, o in options.items() if any(not c.part.banned >> v & 1 for c in cases)
        }
    return list(options.values())


def _miniexact(options):
    from miniexact import miniexacts_x

    solver = miniexacts_x()
    numbers = {item: solver.primary(f"i{item}") for item in sorted(set().union(*options))}
    for option in options:
        solver.add([numbers[item] for item in option])
    return sum(1 for _ in iter(solver.solve, 20))


def miniexact(name):
    options = options_of(everyway.load(name), restricted=True)
    started = perf_counter()
    found = _miniexact(options)
    return perf_counter() - started, found


def miniexact_calendar():
    """One search for each date; making the options is not timed."""
    labels = list(everyway.load("calendar").spec.labels.values())
    seconds = found = 0
    for date in product(labels[:12], labels[12:]):
        options = options_of(everyway.load("calendar", open=date))
        started = perf_counter()
        found += _miniexact(options)
        seconds += perf_counter() - started
    return seconds, found


def xcover(name):
    from xcover import covers

    options = options_of(everyway.load(name), restricted=True)
    list(covers(options_of(everyway.load("tetrahexes"))))  # compiles it
    started = perf_counter()
    found = sum(1 for _ in covers(options))
    return perf_counter() - started, found


def xcover_zdd(name, parameters):
    from xcover import covers_zdd

    def count(options):
        ways = {0: 0, 1: 1}
        for node, _, without, having in covers_zdd(
            options, use_memo_cache=True, choose_heuristic="leftmost"
        ):
            ways[node] = last = ways[without] + ways[having]
        return last

    options = options_of(everyway.load(name, parameters))
    count(options_of(everyway.load(name, {"board": "4x4"})))
    started = perf_counter()
    found = count(options)
    return perf_counter() - started, found


def polycube(binary, name, flags, phase):
    """Runs polycube, and reads the time of one `phase` from its report: `solve` or `all`."""
    spec = everyway.load(name).spec
    sizes = [max(axis) + 1 for axis in zip(*((0, *cell)[-3:] for cell in spec.cells), strict=True)]
    z, y, x = sizes
    one_sided = z == 1 and spec.pieces[0].orient == "rotate"
    lines = [f"D:xDim={x}:yDim={y}:zDim={z}" + ":oneSide" * one_sided]
    holes = set(product(*map(range, sizes[-spec.grid.dimensions :]))) - spec.cells
    moving = [(piece.name, "M", piece.cells) for piece in spec.pieces]
    for piece, kind, cells in moving + [("hole", "S", holes)] * bool(holes):
        layout = ", ".join(" ".join(map(str, (0, *cell)[-3:][::-1])) for cell in cells)
        lines.append(f"C:name={piece}:type={kind}:layout={layout}")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "puzzle").write_text("\n".join([*lines, "~D\n"]))
        command = [binary, "-i", "-q", *flags.split(), "--", Path(folder, "puzzle")]
        report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seconds = re.search(rf"\b{phase}\s*:\s*([\d.]+)", report)[1]
    return float(seconds), int(re.search(r"SOLUTIONS=(\d+)", report)[1])


def clingo(model):
    """From the program's text to the count, with no callback and clingo's own settings."""
    from clingo import Control
    from clingo._internal import _ffi, _lib

    text = model(asp=True)
    started, control = perf_counter(), Control(["--models=0", "--warn=none"])
    control.add(text)
    control.ground([("base", [])])
    # Its public method would call into Python for each solution.
    handle, result = _ffi.new("clingo_solve_handle_t**"), _ffi.new("unsigned*")
    _lib.clingo_control_solve(control._rep, 0, _ffi.NULL, 0, _ffi.NULL, _ffi.NULL, handle)
    _lib.clingo_solve_handle_get(handle[0], result)
    _lib.clingo_solve_handle_close(handle[0])
    return perf_counter() - started, int(control.statistics["summary"]["models"]["enumerated"])


def ganak(make, *arguments, **keywords):
    """Times the model counter Ganak. Making the clauses is not timed."""
    import pyganak

    variables, clauses = encode(make(*arguments, **keywords).model())
    counter = pyganak.Counter()
    started = perf_counter()
    counter.new_vars(variables)
    counter.add_clauses(list(map(list, clauses)))
    found = counter.count()
    return perf_counter() - started, found


def graphillion_paths(n):
    os.environ["OMP_NUM_THREADS"] = "1"
    from graphillion import GraphSet

    started = perf_counter()
    edges = [(v, v + 1) for v in range(1, n * n) if v % n]
    edges += [(v, v + n) for v in range(1, n * n - n + 1)]
    GraphSet.set_universe(sorted(edges), traversal="as-is")  # row by row, which suits it best
    found = GraphSet.paths(1, n * n).len()
    return perf_counter() - started, found


def ssxcc(binary, text, *flags):
    started = perf_counter()
    report = subprocess.run([binary, *flags], input=text, capture_output=True, text=True).stderr
    return perf_counter() - started, int(re.search(r"Altogether (\d+)", report)[1])


def drat_trim(binary, folder):
    started = perf_counter()
    files = [Path(folder, name) for name in ("formula.cnf", "proof.drat")]
    report = subprocess.run([binary, *files], capture_output=True, text=True).stdout
    return perf_counter() - started, int("s VERIFIED" in report)
