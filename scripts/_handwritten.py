"""Plain CP-SAT models, as a user would write them without everyway, for the benchmark.

Each fills a model, and returns the variables that tell solutions apart unless all do. None breaks a
symmetry, except that a tour has one direction.
"""

from itertools import combinations, product
from time import perf_counter

from ortools.sat.python import cp_model

import everyway


def magic_squares(model, n=4):
    rows = [[model.new_int_var(1, n * n, "") for _ in range(n)] for _ in range(n)]
    model.add_all_different(x for row in rows for x in row)
    diagonals = [rows[i][i] for i in range(n)], [rows[i][-1 - i] for i in range(n)]
    for line in (*rows, *zip(*rows, strict=True), *diagonals):
        model.add(sum(line) == n * (n * n + 1) // 2)


def magic_star(model, n=6):
    x = [model.new_int_var(1, 2 * n, "") for _ in range(2 * n)]
    model.add_all_different(x)
    for tip in range(0, 2 * n, 2):
        model.add(sum(x[(tip + step) % (2 * n)] for step in (0, 1, 3, 4)) == 4 * n + 2)


def knights_tours(model, n=6):
    cells = list(product(range(n), repeat=2))
    jumps = {
        (a, b): model.new_bool_var("")
        for (a, p), (b, q) in product(enumerate(cells), repeat=2)
        if abs((p[0] - q[0]) * (p[1] - q[1])) == 2
    }
    model.add_circuit([(a, b, used) for (a, b), used in jumps.items()])
    model.add(jumps[0, n + 2] == 1)


def dominating_queens(model, n=8):
    queen = {cell: model.new_bool_var("") for cell in product(range(n), repeat=2)}
    for r, c in queen:
        model.add_bool_or(
            queen[i, j] for i, j in queen if i == r or j == c or abs(i - r) == abs(j - c)
        )
    model.minimize(sum(queen.values()))
    solver = _solver()
    solver.solve(model)
    model.clear_objective()
    model.add(sum(queen.values()) == round(solver.objective_value))


def cubic_graphs(model, n=8):
    edge = {pair: model.new_bool_var("") for pair in combinations(range(n), 2)}
    for node in range(n):
        model.add(sum(edge[pair] for pair in edge if node in pair) == 3)


def league_tables(model, n=6):
    beats, teams = {}, "ABCDEFGHIJKL"[:n]
    for a, b in combinations(teams, 2):
        beats[a, b] = model.new_bool_var("")
        beats[b, a] = ~beats[a, b]
    wins = {a: model.new_int_var(0, n - 1, a) for a in teams}
    for a in teams:
        model.add(wins[a] == sum(beats[a, b] for b in teams if b != a))
    return list(wins.values())


#: Each model with the number of all its solutions.
MODELS = {
    "magic-squares": (magic_squares, 7040),
    "magic-star": (magic_star, 960),
    "knights-tours": (knights_tours, 9862),
    "dominating-queens": (dominating_queens, 4860),
    "cubic-graphs": (cubic_graphs, 19355),
    "league-tables": (league_tables, 2932),
}


def _solver():
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 0
    return solver


def by_hand(name):
    """Times CP-SAT on the model, with one worker and no setting but linearization_level=0."""
    started = perf_counter()
    model = cp_model.CpModel()
    shown = MODELS[name][0](model)
    found = set()

    class SolutionCollector(cp_model.CpSolverSolutionCallback):
        """A callback that collects the distinct solutions."""

        def on_solution_callback(self):
            found.add(tuple(map(self.value, shown)) if shown else len(found))

    solver = _solver()
    solver.parameters.enumerate_all_solutions = True
    solver.solve(model, SolutionCollector())
    return perf_counter() - started, len(found)


def by_everyway(name, backend):
    """Seconds and `all`, from the model's source to the three counts."""
    everyway.compare(everyway.Custom(everyway.Model()))  # loads the solvers before the clock starts
    started = perf_counter()
    puzzle = _league_tables() if name == "league-tables" else everyway.load(name)
    found = everyway.count(puzzle, backend=backend, jobs=1).all
    return perf_counter() - started, found


def _league_tables(teams="ABCDEF"):
    """The same OR-Tools model, taken over. Any order of the teams is a symmetry."""
    model = cp_model.CpModel()
    shown = league_tables(model)
    orders = (dict(zip(teams, order, strict=True)) for order in ("BACDEF", "BCDEFA"))
    symmetries = [everyway.Symmetry(lambda fact, o=o: (o[fact[0]], fact[1])) for o in orders]
    return everyway.Custom(everyway.Model.from_cp_sat(model, shown), symmetries=symmetries)
