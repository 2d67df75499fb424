"""Times pencil puzzles that are written for OR-Tools, on CP-SAT alone and through `from_cp_sat`.

A puzzle is a Python file with a function `build`, which returns a `CpModel` and the list of the
variables that make up the answer. Every time includes that call, and the proof of uniqueness. A
file with no such function must be a model for everyway, on which `sat` is compared with `clasp`.
"""

import runpy
from time import perf_counter

from _measure import warm_up
from ortools.sat.python import cp_model

import everyway

# Enumerating repeats an answer for each value of its helper variables. It is given up at this many.
_MOST_REPEATS = 100


def _solver():
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    return solver


def _builder(path):
    """Returns the file's function, once everything that either side needs has been imported."""
    build = runpy.run_path(path)["build"]
    warm_up()
    everyway.Model.from_cp_sat(cp_model.CpModel())
    _solver().solve(cp_model.CpModel())
    return build


def by_solving_again(path):
    """CP-SAT with its defaults and one worker solves, forbids the answer, and solves again."""
    build = _builder(path)
    started = perf_counter()
    (model, shown), solver = build(), _solver()
    found = 0
    while solver.solve(model) == cp_model.OPTIMAL:
        found += 1
        model.add_bool_or([_differs(model, x, solver.value(x)) for x in shown])
    return perf_counter() - started, found


def _differs(model, x, value):
    if x.is_boolean:
        return ~x if value else x
    differs = model.new_bool_var("")
    model.add(x != value).only_enforce_if(differs)
    return differs


def by_enumerating(path):
    """The same CP-SAT enumerates. The time is infinite if its helpers make that hopeless."""
    build = _builder(path)
    started = perf_counter()
    (model, shown), solver = build(), _solver()
    answers = []

    class AnswerCollector(cp_model.CpSolverSolutionCallback):
        """A callback that collects the answers, with their repeats."""

        def on_solution_callback(self):
            answers.append(tuple(map(self.value, shown)))
            if len(answers) - len(set(answers)) > _MOST_REPEATS:
                self.stop_search()

    solver.parameters.enumerate_all_solutions = True
    is_complete = solver.solve(model, AnswerCollector()) != cp_model.FEASIBLE
    return perf_counter() - started if is_complete else float("inf"), len(set(answers))


def by_everyway(path, **options):
    build = _builder(path)
    started = perf_counter()
    result = everyway.count(everyway.Model.from_cp_sat(*build()), jobs=1, **options)
    return perf_counter() - started if result.complete else float("inf"), result.all


SLITHERLINK = """
321.3..32.3.3. .223.1...22... 3........1..31 .2..213.12.... 23.2..3.322... 32.3222...20..
.21..2..3111.. .23...1..3.221 ......33..02.. 12..1122.3.... 3122.2221.20.. 2..22..32....2
2..3....11..13 ..1.33..2..23.
""".split()  # noqa: SIM905


def _sides(r, c):
    corners = (r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)
    return [(corners[a], corners[b]) for a, b in ((0, 1), (0, 2), (2, 3), (1, 3))]


_CELLS = {(r, c): mark for r, row in enumerate(SLITHERLINK) for c, mark in enumerate(row)}
_CLUES = {cell: int(mark) for cell, mark in _CELLS.items() if mark != "."}
_EDGES = sorted({side for cell in _CELLS for side in _sides(*cell)})


def build():
    """That Slitherlink for OR-Tools, so that this file is a puzzle too."""
    model, width = cp_model.CpModel(), len(SLITHERLINK) + 1
    used = {edge: model.new_bool_var("") for edge in _EDGES}
    arcs = [(node, node, model.new_bool_var("")) for node in range(width**2)]
    for ends, is_used in used.items():
        a, b = (r * width + c for r, c in ends)
        forth, back = model.new_bool_var(""), model.new_bool_var("")
        model.add(forth + back == is_used)
        arcs += [(a, b, forth), (b, a, back)]
    model.add_circuit(arcs)
    for cell, clue in _CLUES.items():
        model.add(sum(used[side] for side in _sides(*cell)) == clue)
    return model, list(used.values())


def slitherlink(**options):
    """Times that Slitherlink as one would write it for everyway."""
    warm_up()
    started, model = perf_counter(), everyway.Model()
    used = {edge: model.variable(edge) for edge in _EDGES}
    model.cycle(used)
    for cell, clue in _CLUES.items():
        model.exactly(clue, [used[side] for side in _sides(*cell)])
    found = everyway.count(model, jobs=1, **options).all
    return perf_counter() - started, found
