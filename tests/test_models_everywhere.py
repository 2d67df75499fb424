"""Integers, routes and objectives in every command."""

import json
import random
import re
from itertools import product

import pytest
from formulas import RandomModel
from support import MODEL_BACKENDS, SOLVER_BACKENDS, counts

import everyway
from everyway import CheckFailed, Custom, InputError, Model
from everyway.backends import backend_named
from everyway.search import schedule
from everyway.search.checkpoint import Checkpoint
from everyway.support.cancelling import Cancelled, Deadline

QUEENS = ["dominating-queens", "--set", "n=5"]  # 3 queens, in 186 ways: OEIS A075458 and A002564


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_an_optimum_with_jobs(backend, monkeypatch):
    monkeypatch.setattr(schedule, "_WARM_UP", 0)
    result = everyway.count(everyway.load("dominating-queens", {"n": 4}), backend=backend, jobs=2)
    assert (result.optimum, *counts(result)[::2]) == (2, 12, 3)


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_compound_constraints_reach_the_workers(backend, monkeypatch):
    monkeypatch.setattr(schedule, "_WARM_UP", 0)
    assert counts(everyway.count("magic-star", backend=backend, jobs=2)) == (960, 160, 80)


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_a_run_that_stops_before_the_proof_says_so_and_resumes(backend, run, monkeypatch):
    record, bests = Checkpoint.record_bracket, []

    def record_and_stop(checkpoint, bracket):
        record(checkpoint, bracket)
        raise Cancelled("time-limit")

    monkeypatch.setattr(Checkpoint, "record_bracket", record_and_stop)
    words = ["count", *QUEENS, "--backend", backend, "--checkpoint", "run.db"]
    assert re.search(r"best value so far is \d+, and it is not proved", run(*words).out)
    while (ran := run(*words, "--format", "json")).code == 3:
        assert "optimum" not in ran.json and ran.json["all"] == 0 and len(bests) < 9
        bests.append(ran.json["best"])
    assert bests == sorted(bests, reverse=True)
    for finished in (ran, run(*words, "--format", "json")):
        assert [finished.json[key] for key in ("optimum", "all", "distinct")] == [3, 186, 37]
        assert "best" not in finished.json


def test_a_checkpoint_knows_compound_constraints_and_objectives(tmp_path):
    def puzzle(total, weight):
        model = Model()
        x, y = (model.integer(name, 0, 5) for name in "xy")
        model.require(x + y == total)
        model.maximise(x + weight * y)
        return Custom(model)

    assert everyway.count(puzzle(6, 2), checkpoint=tmp_path / "run").optimum == 11
    for other in (puzzle(7, 2), puzzle(6, 3)):
        with pytest.raises(InputError, match="another puzzle"):
            everyway.count(other, checkpoint=tmp_path / "run")


def test_no_solution_has_no_optimum(run, write):
    source = "from everyway import *\ndef puzzle():\n m = Model()\n x = m.integer('x', 1, 3)\n"
    path = write(
        source + " m.require(x > 3); m.minimise(x)\n return Custom(m, expect={'optimum': -1})",
        "no.py",
    )
    ran = run("count", path, "--format", "json")
    assert ran.code == 0 and ran.json["all"] == 0 and not {"optimum", "best"} & set(ran.json)
    assert "WRONG: optimum should be -1" in run("verify", path).out
    assert (
        run("certify", path, "-o", "proof").code == run("check", "proof", "--model", path).code == 0
    )


def test_sweep_sample_estimate_and_export_keep_to_the_optimum(run, write):
    words = ["sweep", "dominating-queens", "--over", "n=1..6"]
    rows = run(*words, "--format", "json").json
    assert [(row["optimum"], row["all"]) for row in rows] == [
        (1, 1),
        (1, 4),
        (1, 1),
        (2, 12),
        (3, 186),
        (3, 4),
    ]
    assert run(*words, "--format", "bfile", "--count", "optimum").out.endswith("5 3\n6 3\n")
    samples = run("sample", *QUEENS, "-n", 30, "--format", "json").json["solutions"]
    assert {len(sample["true"]) for sample in samples} == {3}
    assert "186 in all" in run("count", *QUEENS, "--estimate").out
    for name in ("out.cnf", "out.dlx"):
        assert run("export", *QUEENS, "-o", name).code == 0
        assert everyway.count(name).all == 186
    assert everyway.count(write(everyway.export("sudoku", "dlx"), "sudoku.dlx")).all == 288
    run("export", "magic-star", "--format", "dlx").refused("it has a sum")


@pytest.mark.parametrize("name, n, total", [("latin-squares", 4, 576), ("knights-tours", 6, 9862)])
def test_samples_for_an_estimate_allow_for_symmetry(name, n, total):
    search = everyway.solutions(puzzle := everyway.load(name, {"n": n}), backend="cpsat")
    next(search), search.close()
    (engine := backend_named("cpsat").engine(puzzle.model())).follow(search.plan)
    assert next(engine.samples(Deadline(1000), 0))[1] == total  # with such patience, it takes all


def test_random_models_are_certified(tmp_path, write):
    for seed in range(25):
        source = (
            "import random, formulas\ndef puzzle():\n"
            f" return formulas.RandomModel(random.Random({seed}), objective={seed % 2}).model\n"
        )
        path, folder = write(source, "random_model.py"), tmp_path / str(seed)
        expected, optimum = RandomModel(random.Random(seed), objective=seed % 2).solutions()
        everyway.certify(path, folder)
        result = everyway.check(folder, model=path)
        assert (result.all, result.optimum) == (len(expected), optimum)


HIDDEN_COST = """
from everyway import Model
def puzzle():
    model = Model()
    model.variable("lamp")
    model.minimise(model.integer("cost", 1, 3, shown=False))
    return model
"""


def test_a_certificate_proves_that_nothing_is_better(run, write, tmp_path, monkeypatch):
    path = write(HIDDEN_COST, "cost.py")
    assert run("certify", path, "-o", "proof").code == 0
    assert (
        "Optimum: 1, proved.\nProved: there are no others, and none"
        in run("check", "proof", "--model", path).out
    )
    manifest = json.loads((file := tmp_path / "proof/manifest.json").read_text())
    for claim in ({"optimum": 2}, {"optimum": 0}, {"optimum": None}, {"encoding_version": 1}):
        file.write_text(json.dumps(manifest | claim))
        run("check", "proof", "--model", path).refused(code=1)
    # The same two solutions reach a cost of 2, so only the proof can tell that it is no optimum.
    aiming_at = Custom.aiming_at
    monkeypatch.setattr(
        Custom, "aiming_at", lambda p, v, exact: aiming_at(p, 2 if exact else v, exact=exact)
    )
    with pytest.raises(CheckFailed, match="did not list"):
        everyway.certify(path, tmp_path / "false")


def test_a_certificate_under_a_large_group(tmp_path):
    puzzle = everyway.load("latin-squares", {"n": 4})
    everyway.certify(puzzle, tmp_path)
    assert counts(everyway.check(tmp_path, model="latin-squares")) == (576, 2, 2)


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_clues_leave_one_sudoku_and_none_can_go(backend):
    (challenge,) = everyway.challenges("sudoku", 1, seed=3, backend=backend)
    grids = [set(solution.facts) for solution in everyway.solutions("sudoku")]
    clues = set(challenge.clues)
    assert [grid for grid in grids if clues <= grid] == [set(challenge.answer.facts)]
    assert all(sum(clues - {clue} <= grid for grid in grids) > 1 for clue in clues)
    assert challenge.clues == everyway.challenges("sudoku", 1, seed=3)[0].clues


def test_a_challenge_is_a_file_of_its_own(run):
    assert run("clues", "sudoku", "--set", "box=3", "-o", "mine.py").code == 0
    assert run("verify", "mine.py", "--backend", "sat").code == 0
    assert 17 <= len(re.findall(r"\b[1-9]\b", run("show", "mine.py").out.partition("\n")[2])) < 35
    assert run("clues", "mine.py", "-o", "again.py").code == run("verify", "again.py").code == 0
    assert "with 4 clues" in run("clues", "sudoku", "--fewest").out
    run("clues", "sudoku", "-o", "mine.toml").refused("-o NAME.py")
    assert run("clues", "sudoku", "-n", 2, "-o", "booklet.svg").code == 0


def test_hints_take_facts(run):
    squares = [
        set(s.facts)
        for s in everyway.solutions(everyway.load("magic-squares", {"n": 3}), symmetry="none")
    ]
    left = [square for square in squares if ((0, 0), 8) in square]
    for typed in ("0,0=8", "(0, 0) = 8", "0 0 8", ((0, 0), 8)):
        hint = everyway.hint(everyway.load("magic-squares", {"n": 3}), [typed])
        assert (hint.ways, {*hint.played, *hint.forced}) == (len(left), set.intersection(*left))
    assert run("hint", "sudoku", "0,0=1", "0,1=1", "--format", "json").json["ways"] == 0
    run("hint", "sudoku", "0,0=5").refused("move 1", "0,0=1")


def test_hints_and_clues_are_about_the_best_solutions():
    puzzle = everyway.load("dominating-queens", {"n": 3})
    assert [everyway.hint(puzzle, [cell]).ways for cell in ((1, 1), (0, 0))] == [1, 0]
    challenge = everyway.clues(everyway.load("dominating-queens", {"n": 5}))
    assert (everyway.count(challenge).all, everyway.count(challenge).optimum) == (1, 3)


def test_rules_alone_cannot_count_a_model_with_clues():
    clued = everyway.clues("pegs")
    assert everyway.count(clued).all == 1
    with pytest.raises(InputError, match="know nothing of its clues"):
        everyway.count(clued, backend="dfs")


ENCODINGS = """
from itertools import combinations
from everyway import Custom, Model, board_symmetries

def puzzle(n=6):
    ways, cells = Model(), [(r, c) for r in range(n) for c in range(n)]
    columns = [ways.integer(r, 0, n - 1) for r in range(n)]
    for slope in (0, 1, -1):
        ways.all_different(columns[r] + slope * r for r in range(n))
    pairs = Model()
    pairs.variable("unused", shown=False)
    queen = {cell: pairs.variable(cell) for cell in reversed(cells)}
    pairs.exactly(n, queen.values())
    for (r, c), (i, j) in combinations(cells, 2):
        if r == i or c == j or abs(r - i) == abs(c - j):
            pairs.require(~(queen[r, c] & queen[i, j]))
    return Custom({"Integers": ways, "pairs": pairs}, symmetries=board_symmetries(n))
"""


def test_a_model_offers_several_encodings(run, write):
    rows = run("compare", path := write(ENCODINGS, "two.py"), "--format", "json").json
    assert [(row["backend"], row["encoding"]) for row in rows] == [
        *product(["cpsat", "sat", "native", "clasp"], ["integers", "pairs"])
    ]
    assert {(row["all"], row["distinct"]) for row in rows} == {(4, 1)}
    assert run("certify", path, "--encoding", "pairs", "-o", "proof").code == 0
    assert "4 in all" in run("check", "proof", "--model", path).out
    run("count", write(ENCODINGS.replace("reversed(cells)", "[*cells, 'x']"), "two.py")).refused(
        "line", "only one has 'x'"
    )


def test_compare_shows_what_each_solver_was_given(run):
    cpsat, sat, native, clasp = run("compare", "sudoku", "--format", "json").json
    assert cpsat["variables"] == sat["variables"] == native["solver_variables"] == 64
    # CP-SAT gets 16 integers and 12 all-differents, and the others the 64 rows of an exact cover.
    assert (cpsat["solver_variables"], cpsat["solver_constraints"]) == (16, 12)
    assert native["solver_constraints"] == 64 < sat["clauses"]
    assert cpsat["clauses"] is sat["solver_constraints"] is native["conflicts"] is None
    for row in (cpsat, sat, native, clasp):
        assert row["decisions"] > 0 and row["cpu_seconds"] > 0
    assert "conflicts" in run("compare", "sudoku").out


def test_routes_are_drawn_as_edges(run, tmp_path):
    run("enumerate", "knights-tours", "--limit", 1, "-o", "tour.svg")
    svg = (tmp_path / "tour.svg").read_text()
    assert svg.count('fill="none"') == 36 and all(f">{n}</text>" in svg for n in range(1, 37))
    model = Model()
    model.path(
        {edge: model.variable(edge) for edge in [((0, 0), (0, 1)), ((0, 1), (1, 1))]},
        (0, 0),
        (1, 1),
    )
    (solution,) = everyway.solutions(Custom(model))
    assert str(solution).splitlines()[1:] == ["1──2", "   │", "   3"]
    (solution,) = everyway.solutions(
        Custom(model, draw=lambda true: ["ab", "cd"], edges=lambda true: true)
    )
    assert str(solution).splitlines()[1:] == ["a──b", "   │", "c  d"]


def test_plain_pictures_of_rows_and_of_named_stops():
    model = Model()
    for place, value in enumerate([3, 1, 2]):
        model.integer(place, value, value)
    assert str(next(everyway.solutions(Custom(model)))).splitlines()[1:] == ["3 1 2"]
    model = Model()
    roads = [("Bath", "York"), ("Ely", "York"), ("Ely", "Hull")]
    model.path({road: model.variable(road) for road in roads}, "Bath", "Hull")
    lines = str(next(everyway.solutions(Custom(model)))).splitlines()[1:]
    assert [line.strip() for line in lines] == ["1. Bath", "2. York", "3. Ely", "4. Hull"]


@pytest.mark.parametrize(
    "keyword",
    [
        "draw=lambda true: [1, 2]",
        "draw=lambda true: None",
        "edges=lambda true: None",
        "edges=lambda true: [1]",
    ],
)
def test_a_picture_that_is_none_is_refused(keyword, run, write):
    source = f"from everyway import *\ndef puzzle(): return Custom(Model(), {keyword})"
    ran = run("enumerate", write(source, "p.py"))
    ran.refused(keyword.partition("=")[0])
