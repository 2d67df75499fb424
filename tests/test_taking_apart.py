import pickle
import sys
from collections import Counter
from functools import cache
from itertools import product

import brute
import pytest
from hypothesis import given
from hypothesis import strategies as st
from solids import SHELL, as_it_lies, cubes, dissections, drawn, listed, rattle, spare
from support import BACKENDS, MODEL_BACKENDS, ROOT, counts, start, tries, wait_for

import everyway
from everyway.search import schedule
from everyway.solids import sifting
from everyway.solids.replay import replay
from everyway.solids.sieve import Sieve
from everyway.solids.slides import Slide, fit_groups, level

SEALED = ROOT / "tests/cases/sealed-box.toml"


def apart(puzzle, **options):
    search = everyway.solutions(puzzle, take_apart=True, **options)
    return list(search), search.result


def cells_of(solution):
    return [move.cells for move in solution.moves]


def has_the_fewest_moves(solution):
    """Its slides work, leave single pieces, and no separation could come sooner."""
    found = brute.separations(solution.to_dict())
    assert len(found) == len(solution.moves) - 1 and solution.level[0] == found[0][0]
    return all(moves == brute.first_separation(pieces)[0] for moves, pieces in found)


# The search


@tries(40)
@given(dissections(), st.sampled_from(["full", "rotations", "none"]))
def test_the_assemblies_that_come_apart_by_brute_force(dissection, symmetry):
    _, pieces = dissection
    shapes = {f"P{n}": {"shape": drawn(piece)} for n, piece in enumerate(pieces)}
    puzzle = cubes(listed(frozenset().union(*pieces)), shapes)
    every = list(everyway.solutions(puzzle, symmetry=symmetry))
    expected = {s.facts: s.orbit for s in every if brute.comes_apart(cells_of(s))}
    found, result = apart(puzzle, symmetry=symmetry)
    assert {s.facts: s.orbit for s in found} == expected and len(found) == len(expected)
    assert all(map(has_the_fewest_moves, found))
    assert (result.all, result.assemblies) == (
        sum(expected.values()),
        everyway.count(puzzle).distinct,
    )
    assert result.level == max((s.level for s in found), default=None)
    assert counts(everyway.count(puzzle, take_apart=True)) == counts(result)


@cache
def sheaves():
    return [cells_of(solution) for solution in everyway.solutions("sheaf")]


@tries(25)
@given(st.randoms())
def test_the_levels_of_assemblies_that_interlock(rng):
    """Sheaf's twelve, with a few cubes filed off."""
    pieces = rng.choice(sheaves())
    inner = [cell for piece in pieces for cell in sorted(piece) if cell[0] in (2, 3)]
    filed = rng.sample(inner, rng.randrange(4))
    pieces = [piece.difference(filed) for piece in pieces]
    found, _ = apart(as_it_lies(pieces, (6, 6, 6)))
    assert len(found) == brute.comes_apart(pieces) and all(map(has_the_fewest_moves, found))


@pytest.mark.parametrize("backend", BACKENDS)
def test_sheaf_on_every_back_end(backend):
    (solution,), result = apart("sheaf", backend=backend)
    assert counts(result) == (8, 1, 1) and (result.assemblies, result.level[0]) == (12, 9)
    assert solution.to_json() == apart("sheaf", pruning=False)[0][0].to_json()
    assert pickle.loads(pickle.dumps(solution)).slides == solution.slides


def test_sheaf_by_brute_force():
    assert sum(map(brute.comes_apart, sheaves())) == 1
    assert has_the_fewest_moves(apart("sheaf")[0][0])


def test_a_level_leaves_out_the_parts_that_fall_apart():
    def out(*pieces):
        return Slide(pieces, (1, 0, 0), True)

    def nudge(piece):
        return Slide((piece,), (0, 1, 0))

    assert level(1, []) == (0,) and level(3, [out(2), out(1)]) == (1,)
    assert level(4, [nudge(3), out(3), out(2), nudge(1), nudge(1), out(1)]) == (2, 1, 3)
    assert level(5, [out(3, 4), out(2), out(1), nudge(4), out(4)]) == (1, 2)


def test_one_piece_and_many():
    (solution,), result = apart(cubes("1x1x2", {"D": "##"}))
    assert (solution.slides, result.level) == ((), (0,)) and "level 0" in str(solution)
    assert len(apart(cubes("???", {"D": "##"}), symmetry="none")[0]) == 2
    (solution,), _ = apart(cubes("4x5x6", {"M": {"shape": "#", "count": "any"}}))
    assert len(brute.separations(solution.to_dict())) == 119
    shell, *others = rattle(0, 3).spec.pieces
    ring = [[cell] for cell in product(range(5), range(5), range(4)) if max(cell) > 2]
    assert len(ring) > 64 and not others
    assert apart(as_it_lies([*ring, shell.cells, [(1, 1, 1)]], (5, 5, 4)))[1].all == 0


# Groups


def test_the_pieces_of_a_group_may_stay_together():
    def count(together, dots=1):
        pieces = {"box": SHELL, "dot": {"shape": "#", "count": dots}, "lid": "###/###/###"}
        board = ["###/###/###"] * 4 + ["#"] * (dots - 1)
        return everyway.count(
            cubes(board, pieces, conditions={"together": together}), take_apart=True
        )

    assert count([]).all == count([["box", "lid"], ["dot", "lid"]]).all == 0
    assert count(["box", "dot"]).all == count([{"box": 1, "dot": 1}]).all == 2
    assert count([{"box": 1, "dot": 0}]).all == 0
    assert count([{"box": 1, "dot": 1}], 2).all == count([], 2).assemblies > 0
    # The whole must still split, or it would be no puzzle.
    whole = cubes("3x3x3", {"box": SHELL, "dot": "#"}, conditions={"together": ["box", "dot"]})
    assert everyway.count(whole, take_apart=True).all == 0


def test_a_group_has_only_so_many_copies():
    pieces = {"box": {"shape": SHELL, "count": 2}, "dot": {"shape": "#", "count": 2}}
    for together, comes_apart in (
        ([{"box": 2, "dot": 1}], 0),
        ([{"box": 1, "dot": 1}], 0),
        ([{"box": 1, "dot": 1}] * 2, 1),
        ([["box", "dot"]], 1),
    ):
        puzzle = cubes("3x3x6", pieces, conditions={"together": together})
        assert everyway.count(puzzle, take_apart=True).all == comes_apart


@given(st.lists(st.text("ab", min_size=2, max_size=3), max_size=3), st.data())
def test_fitting_parts_into_groups_by_brute_force(parts, data):
    group = st.dictionaries(st.sampled_from("ab"), st.none() | st.integers(1, 3))
    groups = data.draw(st.lists(group, max_size=3))

    def fits(choice):
        used = Counter((n, name) for n, part in zip(choice, parts, strict=True) for name in part)
        return all(
            name in groups[n] and k <= (groups[n][name] or k) for (n, name), k in used.items()
        )

    choices = product(range(len(groups)), repeat=len(parts))
    assert fit_groups(parts, groups) == any(map(fits, choices))


def test_many_equal_groups_are_not_tried_in_every_order():
    parts, groups = [["box", "dot"]] * 64, [{"box": 1, "dot": 1}] * 64
    assert fit_groups(parts, groups) and not fit_groups(parts, groups[1:])


def test_a_mirror_that_swaps_a_grouped_piece_for_another_is_no_symmetry():
    """Either screw fits the cavity of its own hand, and only one may stay in."""
    screws = {"left": [(1, 1, 1), (1, 1, 2), (1, 2, 2), (2, 2, 2)]}
    screws["right"] = [(layer, row, 3 - column) for layer, row, column in screws["left"]]
    shell = {cell for cell in product(range(4), repeat=3) if {0, 3} & {*cell}}
    pieces = {name: {"shape": listed(cells), "count": [0, 1]} for name, cells in screws.items()}
    pieces |= {
        "shell": {"at": listed(shell)},
        "key": {"at": listed(product([4], range(4), range(4)))},
    }
    board = [*spare(4, 4, 4), "####/####/####/####"]
    puzzle = cubes(board, pieces, conditions={"together": ["shell", "left"]})
    expected = [s for s in everyway.solutions(puzzle, symmetry="none") if "right" not in str(s)]
    found, result = apart(puzzle, symmetry="none")
    assert sorted(s.facts for s in found) == sorted(s.facts for s in expected)
    assert result.all == len(expected) and result.distinct == result.rotations


# Replaying


@pytest.mark.parametrize(
    ("slides", "complaint"),
    [
        ([((0,), (0, 0, 2), False)], "slide 1 hits a piece at a distance of 2"),
        ([((0,), (0, 0, 5), False)], "slide 1 hits"),  # on the way, and not at its end
        ([((0,), (0, 0, -9), False), ((0,), (0, 0, 1), True)], "slide 2 hits"),
        ([((0, 1, 2), (1, 0, 0), False)], "some of one part"),
        ([((), (1, 0, 0), True)], "some of one part"),
        ([((3,), (1, 0, 0), True)], "some of one part"),
        ([((0,), (1, 1, 0), False)], "one axis"),
        ([((0,), (0, 0, 0), False)], "one axis"),
        ([((0,), (1, 0, 0), True), ((0, 1), (1, 0, 0), True)], "slide 2 does not"),
    ],
)
def test_the_replay_refuses_what_cannot_be_done(slides, complaint):
    with pytest.raises(everyway.IllegalMove, match=complaint):
        replay([[(0, 0, 0)], [(0, 0, 2)], [(0, 1, 2)]], slides)


@pytest.mark.parametrize("spoil", [lambda own: own[1:], lambda own: own[:-1], lambda own: []])
def test_a_fault_of_the_search_is_caught_even_in_a_count(spoil, monkeypatch):
    slides = Sieve.slides
    monkeypatch.setattr(Sieve, "slides", lambda *a: (own := slides(*a)) and spoil(own))
    with pytest.raises(everyway.CheckFailed, match="do not take it apart"):
        everyway.count("sheaf", take_apart=True)


# Commands


def test_json_and_text(run):
    found = run("enumerate", "sheaf", "--take-apart", "--format", "json").json
    (solution,) = found["solutions"]
    assert (found["distinct"], found["assemblies"], found["level"]) == (1, 12, solution["level"])
    assert [moves for moves, _ in brute.separations(solution)] == solution["level"]
    assert "undecided" not in found and "buildable" not in solution
    assert "assemblies" not in run("count", "sheaf", "--format", "json").json
    assert (
        "Of 12 assemblies, 1 comes apart. Highest level: 9."
        in run("count", "sheaf", "--take-apart").out
    )


def test_counting_without_listing_does_not_bypass_it():
    """Without taking apart, dynamic programming counts these."""
    pieces = {"box": {"shape": SHELL, "count": [0, 1]}, "dot": {"shape": "#", "count": "any"}}
    puzzle = cubes("3x3x5", pieces)
    for backend in ("auto", *MODEL_BACKENDS):
        assert everyway.count(puzzle, backend=backend).all == 4
        assert everyway.count(puzzle, backend=backend, take_apart=True).all == 1


def test_the_questions_that_take_it(run):
    one = {solution.facts for solution in apart("sheaf", symmetry="none")[0]}
    drawn = everyway.sample("sheaf", 30, take_apart=True)
    assert len(one) == 8 and {s.facts for s in drawn} <= one and len({s.facts for s in drawn}) > 4
    assert all(brute.separations(solution.to_dict())[0][0] == 9 for solution in drawn)
    assert everyway.hint("sheaf", take_apart=True).ways == 8
    assert everyway.hint("sheaf", drawn[0].moves[:1], take_apart=True).ways == 1
    assert sum(everyway.placement_counts("sheaf", take_apart=True).values()) == 8 * 5
    assert everyway.smallest_rectangle(SEALED) and not everyway.smallest_rectangle(
        SEALED, take_apart=True
    )
    rows = run("compare", "sheaf", "--take-apart", "--format", "json").json
    assert [row["distinct"] for row in rows] == [1] * len(BACKENDS)
    words = "--over", "n=3..3", "--set", "board=3x3x{n}", "--take-apart", "--format", "json"
    assert [(r["all"], r["assemblies"]) for r in run("sweep", SEALED, *words).json] == [(0, 1)]


def test_the_questions_that_refuse_it(run, tmp_path):
    for command in ("clues", "calendar", "certify -o p", "orders", "tree", "export", "show"):
        run(*command.split(), "sheaf", "--take-apart").refused("does not take --take-apart")
    for question in (everyway.clues, everyway.calendar):
        with pytest.raises(everyway.InputError, match="cannot take assemblies apart"):
            question("sheaf", take_apart=True)
    with pytest.raises(everyway.InputError, match="cannot take assemblies apart"):
        everyway.certify("sheaf", tmp_path / "proof", take_apart=True)
    with pytest.raises(everyway.InputError, match="which come apart"):
        everyway.estimate("bedlam", seconds=0.3, take_apart=True)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("tetromino", "square"),
        ("tetrahexes", "hex"),
        ("neighbours", "neighbours"),
        ("klotski", "sliding"),
        ("queens", "custom"),
        ("river-crossing", "game"),
    ],
)
def test_another_grid_or_family_is_refused_by_name(name, kind, run):
    for command in ("count", "enumerate", "verify", "compare", "sample"):
        run(command, name, "--take-apart").refused(name, "--take-apart", kind)


def test_limits():
    dots = {"M": {"shape": "#", "count": "any"}}
    for board, words in (("1x1x1001", "along the board"), ("7x7x7", "pieces in")):
        with pytest.raises(everyway.InputError, match=words):
            everyway.count(cubes(board, dots), take_apart=True)


def test_a_long_piece_is_refused_and_a_long_board_is_not():
    with pytest.raises(everyway.InputError, match="along a piece"):
        everyway.count(cubes("1x1x61", {"I": "#" * 61}), take_apart=True)
    bars = cubes("1x1x1", {"I": {"shape": "####", "count": 16}})
    assert len(everyway.smallest_rectangle(bars, take_apart=True)) == 7


def test_without_a_compiler_only_taking_apart_is_missing(run, monkeypatch):
    monkeypatch.delattr("everyway.solids._disassembler", raising=False)
    monkeypatch.setitem(sys.modules, "everyway.solids._disassembler", None)
    monkeypatch.setattr("everyway.cli.checking.builtins", lambda: ["sheaf"])
    run("count", "sheaf", "--take-apart").refused("sheaf", "install a C++ compiler")
    run("verify", "sheaf").refused("install a C++ compiler")
    ran = run("verify", "--format", "json")
    assert (ran.code, len(ran.json)) == (0, 1) and "not verified" in ran.err


def test_verify(run, write):
    text = (ROOT / "models/sheaf.toml").read_text()
    rows = run("verify", "sheaf", "--format", "json").json
    assert [(row["distinct"], row["verdict"]) for row in rows] == [(12, "ok"), (1, "ok")]
    assert [row["puzzle"] for row in run("verify", "--take-apart", "--format", "json").json] == [
        "sheaf"
    ]
    for old, new in (("level = 9", "level = 8"), ("assemblies = 12", "assemblies = 1")):
        ran = run("verify", write(text.replace(old, new)))
        assert ran.code == 1 and new.replace("=", "should be") in ran.out
    run("verify", write(text.replace("level =", "levle ="))).refused("take_apart", "'level'")
    assert everyway.load(write(everyway.export("sheaf", "toml"))).expect_apart["level"] == 9
    sealed = write(SEALED.read_text() + "[expect]\ndistinct = 1\n")
    assert (run("verify", sealed).code, run("verify", sealed, "--take-apart").code) == (0, 1)


# Long runs


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_jobs_give_the_same_slides(backend, monkeypatch):
    monkeypatch.setattr(schedule, "_WARM_UP", 0)
    for name in ("sheaf", "soma"):
        one, two = (apart(name, backend=backend, jobs=jobs) for jobs in (1, 2))
        assert Counter(s.to_json() for s in two[0]) == Counter(s.to_json() for s in one[0])
        assert (two[1].assemblies, two[1].level) == (one[1].assemblies, one[1].level)


@pytest.mark.parametrize("backend", ["native", "clasp"])
def test_assemblies_that_must_wait_are_stored_and_none_is_lost(backend, tmp_path, monkeypatch):
    whole = Counter(solution.to_json() for solution in apart("soma")[0])
    # Each run decides a few and is then interrupted, as by Ctrl-C.
    slides, calls, results = Sieve.slides, [], []

    def interrupting(*arguments):
        calls.append(1)
        if len(calls) % 70 == 0:
            search.interrupt()
        return slides(*arguments)

    monkeypatch.setattr(Sieve, "slides", interrupting)
    monkeypatch.setattr(schedule, "_WARM_UP", 60)
    while not (results and results[-1].complete):
        options = {"backend": backend, "checkpoint": tmp_path / "run", "jobs": 1}
        found = list(search := everyway.solutions("soma", take_apart=True, **options))
        results.append(search.result)
    assert len(results) > 2 and Counter(solution.to_json() for solution in found) == whole
    assert (results[-1].assemblies, results[-1].undecided) == (240, 0)
    assert all(r.distinct + r.undecided <= r.assemblies <= 240 for r in results)


@pytest.mark.long
def test_a_killed_run_goes_on(tmp_path):
    words = (
        "solid-pentominoes",
        "--take-apart",
        "--checkpoint",
        tmp_path / "run",
        "--backend",
        "auto",
    )
    with start("enumerate", *words, "--format", "jsonl") as process:
        wait_for(process.stdout.readline)
        process.kill()
    result = everyway.count("solid-pentominoes", take_apart=True, checkpoint=tmp_path / "run")
    assert counts(result)[2] == result.assemblies == 3940 and result.resumed_fraction > 0


def test_a_checkpoint_is_for_one_kind_of_run(run, write):
    assert run("count", "sheaf", "--take-apart", "--checkpoint", "a").code == 0
    assert run("count", "sheaf", "--checkpoint", "b").code == 0
    run("count", "sheaf", "--checkpoint", "a").refused("with --take-apart")
    run("count", "sheaf", "--take-apart", "--checkpoint", "b").refused("without --take-apart")
    grouped = (ROOT / "models/sheaf.toml").read_text() + '[conditions]\ntogether = ["A", "O"]\n'
    run("count", write(grouped), "--take-apart", "--checkpoint", "a").refused("another puzzle")
    words = "sheaf", "--take-apart", "--backend", "auto", "--checkpoint", "a", "--format", "json"
    assert len(run("enumerate", *words).json["solutions"]) == 1


@pytest.mark.parametrize(("backend", "jobs"), [*product(["native", "cpsat"], [1, 2]), ("dfs", 1)])
def test_a_search_past_the_memory_limit_is_undecided(backend, jobs, monkeypatch):
    monkeypatch.setattr(schedule, "_WARM_UP", 0)
    memory = 1 if backend != "dfs" else 40  # which is also all that its process may grow by
    result = everyway.count(rattle(5), take_apart=True, memory=memory, backend=backend, jobs=jobs)
    assert (result.stop, result.complete, result.assemblies, result.undecided) == (
        "memory",
        False,
        1,
        1,
    )
    assert result.to_dict()["undecided"] == 1 and "1 is undecided" in str(result)
    assert result.reason is None


def test_more_memory_decides_it_from_the_checkpoint(run, write):
    words = (
        "count",
        write(everyway.export(rattle(3), "toml")),
        "--take-apart",
        "--checkpoint",
        "run",
    )
    ran = run(*words, "--memory", 1, "--format", "json")
    assert (ran.code, ran.json["complete"], ran.json["undecided"]) == (3, False, 1)
    ran = run(*words, "--format", "json")
    assert (ran.code, ran.json["all"], ran.json["assemblies"]) == (0, 0, 1)


@pytest.mark.parametrize("backend", ["native", "cpsat", "dfs"])
@pytest.mark.long
def test_a_hard_assembly_holds_up_no_other_and_is_undecided_at_the_time_limit(backend, monkeypatch):
    monkeypatch.setattr(sifting, "_HARD", 0.01)
    pieces = {piece.name: {"at": listed(piece.cells)} for piece in rattle(9).spec.pieces[1:]}
    pieces["shell"] = {"shape": listed(rattle(0).spec.pieces[0].cells), "count": [0, 1]}
    search = everyway.solutions(cubes(spare(5, 5, 5), pieces), take_apart=True, backend=backend)
    assert len(next(search).moves) == 9
    search.deadline.time = 0
    result = search.finish()
    assert (result.stop, result.all, result.assemblies - result.undecided) == ("time-limit", 1, 1)
    result = everyway.count(rattle(9), take_apart=True, time_limit=2, backend=backend)
    assert (result.stop, result.all, result.undecided) == ("time-limit", 0, 1)


@pytest.mark.parametrize(
    ("name", "assemblies", "levels"),
    [
        ("PelikanBurr", 12, [98]),
        ("CubeInCage", 96, [4]),
        ("AlPackino", 1, [1]),
        ("DraculasDentalDesaster", 84, [3]),
        ("SolidSixPieceBurrs", 588, [1] * 179),
        ("eyckmans.rhinoceros", 72, [31]),
        ("eyckmans.ankes-cube", 17_136, [23, 24]),
        ("eyckmans.aracna", 299_192, [13]),
        ("eyckmans.moiras-cube", 700, [43]),
        ("demirhan.burrloop", 192, [7] * 12),
    ],
)
def test_levels_as_burrtools_finds_them(name, assemblies, levels, outside):
    found, result = apart(outside(f"burrtools/{name}.xmpuzzle"))
    assert result.complete and result.assemblies == assemblies
    assert sorted(brute.separations(solution.to_dict())[0][0] for solution in found) == levels
    assert sorted(solution.level[0] for solution in found) == levels
