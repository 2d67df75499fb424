"""Times pencil puzzles that are written for OR-Tools, on CP-SAT alone and through `from_cp_sat`.

A puzzle is a Python file with a function `build`, which returns a `CpModel` and the list of the
variables that make up the answer. Every time includes that call, and the proof of uniqueness.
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
