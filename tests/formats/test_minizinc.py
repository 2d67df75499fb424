"""Tests of MiniZinc models, with Gecode as a second opinion. They need the program minizinc."""

import gzip
import shutil
import subprocess

import pytest

import everyway

needs_minizinc = pytest.mark.skipif(
    not shutil.which("minizinc"), reason="minizinc is not on the PATH"
)

QUEENS = """include "alldifferent.mzn";
int: n;
array[1..n] of var 1..n: q;
constraint alldifferent(q);
constraint alldifferent([q[i] + i | i in 1..n]) /\\ alldifferent([q[i] - i | i in 1..n]);
solve satisfy;
"""
SUM = "var int: z = x + y;"


def by_gecode(path):
    """How many different things `minizinc -a` prints, with only the standard library."""
    words = ["minizinc", "-a", "--solver", "gecode", "-G", "std", path]
    printed = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    return len(set(printed.split("----------\n")[:-1]))


@needs_minizinc
@pytest.mark.parametrize(
    "constraint, kind",
    [
        ("alldifferent(x)", "AllDifferent"),
        ("table(array1d(x), [|0,1,2,3|3,3,3,3|4,0,0,0|])", "TableConstraint"),
        ("table([x[0] > 1, x[1] > 2], [|true,false|false,true|])", "TableConstraint"),
        ("regular(x, 2, 3, [|1,2,1|1,0,2|], 1, {2})", "Automaton"),
        ("regular(x, 2, 0..1, array2d(1..2, 0..1, [1,2,1,0]), 1, 1..2)", "Automaton"),
        ("circuit(x)", "Cycle"),
        ("subcircuit(x)", "Cycle"),
        ("lex_less(x[0..1], x[2..3])", "Lexicographic"),
        ("lex_lesseq([x[0] > 1, x[1] > 1], [x[2] > 1, x[3] > 1])", "Lexicographic"),
        ("disjunctive(x, array1d(0..3, [1,1,1,2]))", "NoOverlap"),
        ("diffn([x[0], x[1]], [x[2], x[3]], [2,1], [2,3])", "NoOverlap"),
        ("cumulative([x[0], x[1], x[2]], [2,x[3],1], [2,1,2], 3)", "Cumulative"),
        ("max(x) - min(x) = 2", "Maximum"),
        ("x[x[0]] = x[1] * x[2]", "Element"),
        ("(x[0] - 2) div (x[1] - 1) = (x[2] - 2) mod 2 \\/ x[3] = 0", "Division"),
        ("inverse(x, x)", None),
        ("global_cardinality(x, [0, 1], [2, 1])", None),
        ("alldifferent(x) -> lex_less(x[0..1], x[2..3])", None),
        ("let { var set of 0..3: s } in card(s) = 2 /\\ forall(v in x)(v in s)", None),
    ],
)
def test_global_constraints_arrive_whole(constraint, kind, write):
    source = f'include "globals.mzn"; array[0..3] of var 0..3: x; constraint {constraint};'
    puzzle = everyway.load(path := write(source, "m.mzn"))
    assert everyway.count(puzzle).all == by_gecode(path) > 0
    assert not kind or kind in {type(compound).__name__ for compound in puzzle.model().compounds}


@needs_minizinc
@pytest.mark.parametrize(
    "rest, labels",
    [
        ("", ["x", "y"]),
        ("output [show(y)];", ["y"]),
        ('var int: total = x + y; output [show(total), "x"];', ["total"]),
        (
            "array[2..3] of var int: a = array1d(2..3, [x div 2, 1]); output [show(a)];",
            ["a[2]", "a[3]"],
        ),
        ("constraint x = 2;", ["x", "y"]),
        (f"{SUM} output [show(z)] ++ [show(x) | x in 1..3];", ["z"]),
        (f"{SUM} output [let {{int: y = 3}} in show(z + y), show([|1, z|2, 3|])];", ["z"]),
        (f"{SUM} output [show(z)] ++ [show(x) | x in 1..fix(x)];", ["x", "z"]),
        (
            f"{SUM} output [if fix(z) = 2 then let {{int: y = 2}} in show(y) else show(z) endif];",
            ["z"],
        ),
        (f"{SUM} function string: f() = show(z); output [f()];", ["z"]),
        (
            f"{SUM} function string: f() = show(z) ++ let {{int: z = 1}} in show(z); output [f()];",
            ["z"],
        ),
        (f"{SUM} int: w :: output_only = 2 * fix(z); output [show(w)];", ["z"]),
        (f"{SUM} string: w :: output_only = show(z); output [w];", ["z"]),
        (f"{SUM} var opt 0..1: o; output [show(z), show(o)];", ["o", "z"]),
        ("array[1..2] of var opt bool: o;", ["x", "y"]),
        (
            "enum E = {A, B}; array[1..1] of var E: e; var 1..2: i; var int: z = i + x;"
            "output [show(e), show(z)];",
            ["e[1]", "z"],
        ),
        ("constraint x = y; output [show(x)];", ["x"]),
        ("int: n = 4; function string: f(int: x) = show(y + x); output [f(n)];", ["y"]),
        (
            "enum C = {R, G}; var C: 'a hue' = to_enum(C, 1 + x mod 2); output [show('a hue')];",
            ["a hue"],
        ),
    ],
)
def test_what_the_model_prints_is_shown(rest, labels, write):
    path = write(f"var 1..3: x; var 1..4: y; {rest}", "m.mzn")
    found = list(everyway.solutions(path))
    assert len(found) == by_gecode(path) and sorted(found[0].values) == labels


@needs_minizinc
def test_parameters_and_data(run, write):
    model = write(
        QUEENS.replace(
            "solve", "array[int] of int: no; constraint forall(k in no)(q[1] != k);\nsolve"
        ),
        "q.mzn",
    )
    size, banned = write("n = 6;", "size.dzn"), write('{"no": [2]}', "no.json")
    assert (
        run("count", model, "--data", size, "--data", banned, "--format", "json").json["all"] == 3
    )
    assert (
        run("count", model, "--set", "n=6", "--set", "no=[2,3]", "--format", "json").json["all"]
        == 2
    )
    ran = run("sweep", model, "--over", "n=4..6", "--data", banned, "--format", "bfile")
    assert ran.out.split() == ["4", "1", "5", "8", "6", "3"]
    assert run("compare", model, "--data", size, "--data", banned).code == 0
    run("enumerate", model, "--data", size, "--checkpoint", size).refused("the puzzle's own file")
    source = "set of int: s; array[int, int] of bool: t; var s: x; constraint t[1, 2];"
    puzzle = everyway.load(write(source, "p.mzn"), {"s": "3..9", "t": [[False, True]]})
    assert everyway.count(puzzle).all == 7


@needs_minizinc
def test_a_grid_is_drawn_and_proved_without_minizinc(run, write, monkeypatch):
    source = """include "alldifferent.mzn"; array[1..2, 1..3] of var 1..6: x;
    constraint alldifferent(x) /\\ x[1, 1] = 6 /\\ forall(c in 1..3)(x[1, c] = 3 + x[2, c]);
    solve maximize x[1, 2];"""
    path = write(source, "grid.mzn")
    assert run("enumerate", path).out.splitlines()[1:3] == ["6 5 4", "3 2 1"]
    assert run("certify", path, "-o", "proof").code == 0
    assert run("clues", path).code == run("sample", path).code == run("export", path).code == 0
    monkeypatch.setenv("PATH", "")
    assert "1 in all" in run("check", "proof").out


@needs_minizinc
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1", "gzip"])
def test_files_as_people_save_them(encoding, write):
    def saved(text):
        text = f"% é\n{text}".replace("\n", "\r\n")
        return gzip.compress(text.encode()) if encoding == "gzip" else text.encode(encoding)

    write("constraint q[1] > 2;", "more.mzn")
    name = "m.mzn.gz" if encoding == "gzip" else "m.MZN"
    model, data = write(saved(f'{QUEENS}include "more.mzn";'), name), write(saved("n=6"), "n.dzn")
    assert everyway.count(everyway.load(model, data=data)).all == 3


@needs_minizinc
@pytest.mark.parametrize(
    "source, words, message",
    [
        ("var 1..3: x;\nconstraint x = ;", [], "line 2, column 16: MiniZinc's syntax error"),
        ("var 1..3: x;\n\nconstraint y > 1;", [], "line 3, column 12: MiniZinc's type error"),
        (QUEENS, [], "give it with --data FILE or --set"),
        (QUEENS, ["--set", "m=3", "--set", "n=3"], "the parameter m: MiniZinc's type error"),
        (QUEENS, ["--set", "a b=3"], "no name for a parameter"),
        (QUEENS, ["--data", "bad.dzn"], "bad.dzn: line 2"),
        (QUEENS, ["--data", "the bad.dzn"], "the bad.dzn: line 2"),
        (QUEENS, ["--data", "none.dzn"], "none.dzn: cannot be read"),
        ("int: n = 3;", ["--set", "n=4"], "already give it a value"),
        ('include "globals.mzn";\nvar 1..2: x; constraint table([x], [|1,2|]);', [], "line 2"),
        ("\n", [], "the file is empty"),
        ("var 0.0..1.0: share;", [], "share is a float"),
        ("var int: x; constraint x > 0;", [], "x has no bounds"),
    ],
)
def test_bad_input(source, words, message, run, write):
    write("\nn = = 3;", "bad.dzn")
    write("\nn = = 3;", "the bad.dzn")
    run("count", write(source, "bad.mzn"), *words).refused("bad.mzn: ", message)


@needs_minizinc
def test_a_time_limit_stops_the_compiler(write):
    path = write("constraint forall(i, j, k in 1..10000)(i + j + k > 0);", "slow.mzn")
    assert everyway.count(path, time_limit=0.1).stop == "time-limit"


def test_without_minizinc_the_message_says_what_to_install(run, write, monkeypatch):
    monkeypatch.setenv("PATH", "")
    run("count", write(QUEENS, "q.mzn")).refused("q.mzn: ", "install it from minizinc.org")
    run("count", write("n = 3;", "n.dzn")).refused("give this one with --data")
    run("count", "queens", "--data", "n.dzn").refused("only a .mzn file takes data")
