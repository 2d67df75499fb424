#!/usr/bin/env python3
"""Measures everyway side by side with its peers, and prints a Markdown table.

It needs `pip install ".[benchmark]"`, Chromium, and MiniZinc with Gecode. All sections but `hard`
take about an hour.
"""

import argparse
import gc
import runpy
import shutil
import tempfile
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean, median

import _browser
import _classes
import _games
import _integers
import _models
import _peers as peers
import _solids
from _measure import (
    call,
    command,
    count,
    count_in,
    count_model,
    crash,
    list_sums,
    loop_of_counts,
    measure,
    picture,
    warm_up,
)

import everyway
from everyway.backends import BACKENDS
from everyway.formats.loading import builtins
from everyway.support.background import usable_cores

# For each puzzle, the flags that suit polycube best, and how many times faster everyway aims to be.
POLYCUBE = {
    "solid-pentominoes": ("-rX -u -V -e8 -b4", 10),
    "bedlam": ("-r -V -e8 -b4", 7),
    "pentominoes-8x8": ("-rX -u -V -b12", 5),
    "pentominoes": ("-rX -V -b11", 2.5),
    "one-sided-3x30": ("-rX -u -V -b12", 1),
    "pentominoes-5x12": ("-rX -V -b11", 1),
    "scott": ("-rX -V -b11", 1),
    "solid-pentominoes-2x3x10": ("-rX -V -b11", 1),
}
# The last makes a long run once its board has no colours.
BURRS = ["ankes-cube", "aracna", "moiras-cube", "rhinoceros"]
HARD = ["y-pentacubes", "one-sided-5x18", "obeirne", "one-sided-9x10"]


def row(work, ours, other="", result=""):
    print(f"| {work} | {ours} | {other} | {result} |", flush=True)


def versus(work, ours, other, rival, target):
    """Prints a row that compares two times. `target` is the speed-up that everyway aims for."""
    ratio = rival.seconds / ours.seconds
    aim = f" (aim {target:.3g}×)" if target else ""
    verdict = f"{ratio:.3g}×{aim}" + ", **missed**" * (ratio < target)
    row(work, f"{ours.seconds:.3g} s", f"{other}: {rival.seconds:.3g} s", verdict)


def memory(work, ours, limit):
    """Prints a row with a peak of memory, against the limit in megabytes that is aimed for."""
    verdict = f"{ours.megabytes:.0f} MB (aim {limit})" + ", **missed**" * (ours.megabytes > limit)
    row(work, f"{ours.seconds:.3g} s", result=verdict)


def peer(function, *arguments, finds):
    """Measures another program, and checks that it finds at least `finds` solutions.

    It may find up to three times as many, since restricting one piece leaves some duplicates.
    """
    measured = measure(function, *arguments)
    if not finds <= measured.count < 3 * finds:
        raise SystemExit(f"{function.__name__}{arguments} finds {measured.count}, not {finds}")
    return measured


def solvers(arguments):
    plain = {
        "cpsat": ("CP-SAT with only `linearization_level=0`", peers.plain_cpsat, 10),
        "sat": ("a plain CaDiCaL loop", peers.plain_cadical, 1),
    }
    for backend, (other, function, target) in plain.items():
        work, ours = f"Tetromino box, `{backend}`", measure(count, "tetromino", backend=backend)
        versus(work, ours, other, peer(function, "tetromino", finds=3106), target)
        versus(
            work,
            ours,
            "`--no-pruning`",
            measure(count, "tetromino", backend=backend, pruning=False),
            2,
        )
    cpsat, dfs = (measure(count, "six-colours", backend=name) for name in ("cpsat", "dfs"))
    versus("Neighbours in six colours, `cpsat`", cpsat, "`dfs`", dfs, 50)
    for name in ("tetromino", "neighbours"):
        memory(
            f"`scripts/enumerate.py {name}`, with start-up",
            measure(command, "enumerate", name, "--backend", "cpsat"),
            300,
        )
    row(
        "Start-up: `count mutilated-chessboard`",
        f"{measure(command, 'count', 'mutilated-chessboard').seconds:.3g} s",
    )


def polycube(arguments):
    for name, (flags, target) in POLYCUBE.items() if arguments.polycube else ():
        words = peers.polycube, arguments.polycube, name, flags, "all"
        rival = peer(*words, finds=everyway.load(name).expect["distinct"])
        versus(f"`{name}`", measure(count, name), "polycube", rival, target)


def zig(arguments):
    """Times the packings in another environment, where everyway was built by Zig."""
    for name in POLYCUBE if arguments.zig else ():
        ours, built_by_zig = measure(count, name), count_in(arguments.zig, name)
        assert ours.count == built_by_zig.count
        versus(f"`{name}`, built by Zig", built_by_zig, "this build", ours, 1 / 1.2)


def native(arguments):
    for name in ("pentominoes", "pentominoes-8x8", "one-sided-3x30"):
        distinct = everyway.load(name).expect["distinct"]
        times = {f.__name__: peer(f, name, finds=distinct) for f in (peers.miniexact, peers.xcover)}
        best = min(times, key=lambda peer: times[peer].seconds)
        versus(f"`{name}`", measure(count, name), f"{best}, the best on PyPI", times[best], 10)
    board = {"board": "12x12"}
    zdd = peer(peers.xcover_zdd, "dominoes", board, finds=53060477521960000)
    versus(
        "Dominoes 12x12, three counts",
        measure(count, "dominoes", board),
        "xcover's ZDD, `all` alone",
        zdd,
        1,
    )
    for name, size in (("dominoes", "18x18"), ("any-tetrominoes", "10x10"), ("squares", "10x10")):
        memory(f"`{name}` {size}", measure(count, name, {"board": size}), 2000)


def versus_same_count(work, ours, other, rival, target):
    """Prints a row as `versus` does, after checking that the counts agree. Returns the gain."""
    if ours.count != rival.count:
        raise SystemExit(f"{work}: everyway finds {ours.count}, and {other} {rival.count}")
    versus(f"{work}: {ours.count:,}, {ours.megabytes:.0f} MB", ours, other, rival, target)
    return rival.seconds / ours.seconds


def mean_row(work, gains, target):
    mean = geometric_mean(gains)
    row(work, "", "", f"{mean:.3g}× (aim {target}×)" + ", **missed**" * (mean < target))


def clingo(arguments):
    gains = [
        versus_same_count(
            f.__name__, measure(count_model, f), "clingo", measure(peers.clingo, f), 1 / 1.5
        )
        for f in _models.AGAINST_CLINGO
    ]
    mean_row("In the geometric mean", gains, 3)
    for f in _models.FEW_SOLUTIONS:
        ours, rival = measure(count_model, f), measure(peers.clingo, f)
        versus_same_count(f.__name__, ours, "clingo", rival, 1 / 1.5)


def integers(arguments):
    gains = []
    for fill in _integers.MODELS:
        ours, rival = (
            measure(_integers.by_everyway, fill),
            measure(_integers.by_gecode, fill(everyway.Model())),
        )
        gains.append(versus_same_count(fill.__name__, ours, "Gecode", rival, 1))
    mean_row("In the geometric mean", gains, 4)
    for fill in (_integers.all_intervals, _integers.costas) if usable_cores() > 1 else ():
        one, two = (measure(_integers.by_everyway, fill, 13, jobs=n) for n in (1, 2))
        versus_same_count(f"{fill.__name__} of 13, two jobs", two, "one job", one, 1.8)


def classes(arguments):
    ours_on = partial(measure, _classes.by_everyway)
    for work, ours, plain in [
        ("Tournaments on 10", ours_on(_classes.tournaments, 10), _classes.plain_tournaments),
        ("Graphs on 9, by edges", ours_on("graphs", 9, "edges"), _classes.plain_graphs),
        (
            "Knights, by their number",
            ours_on(_classes.knights, 8, "knights"),
            _classes.plain_knights,
        ),
    ]:
        rival = measure(_classes.by_plain_python, plain)
        if ours.count != rival.count:
            raise SystemExit(f"{work}: everyway finds {ours.count}, and plain Python {rival.count}")
        versus(work, ours, "plain Python", rival, 1 / 10)
        memory(work, ours, 1000)
    ours, rival = (
        ours_on("semigroups", 5, None, "all"),
        measure(peers.clingo, _classes.semigroups_in_asp),
    )
    versus_same_count(
        "Semigroups of order 5", ours._replace(count=ours.count[0]), "clingo", rival, 1
    )
    memory("Semigroups of order 5", ours, 1000)
    ours = ours_on("steiner-triples", 13)
    versus("Steiner triple systems on 13", ours, "`bedlam`", measure(count, "bedlam"), 1)
    memory("Steiner triple systems on 13", ours, 1000)
    for fill in _integers.MODELS:
        ours, blind = measure(_integers.by_everyway, fill), measure(_classes.without_looking, fill)
        versus_same_count(fill.__name__, ours, "with no look for symmetries", blind, 1 / 1.1)
        if fill in (_integers.magic, _integers.costas):
            rival = measure(_integers.by_gecode, fill(everyway.Model()))
            versus_same_count(fill.__name__, ours, "Gecode", rival, 15)
            memory(fill.__name__, ours, 1000)


def pencil(arguments):
    import _pencil

    def cp_sat_alone(path):
        return [
            measure(way, path, patience=2)
            for way in (_pencil.by_enumerating, _pencil.by_solving_again)
        ]

    rival = min(cp_sat_alone(_pencil.__file__))
    for backend in ("cpsat", "auto"):
        ours = measure(_pencil.slitherlink, backend=backend)
        versus_same_count(f"Slitherlink 14x14, `{backend}`", ours, "CP-SAT alone", rival, 1 / 1.5)
    gains = {backend: [] for backend in ("cpsat", "auto")}
    gains_on_solving_again = []
    for path in sorted(arguments.pencil.glob("*.py")) if arguments.pencil else ():
        if "build" not in runpy.run_path(path):
            sat, clasp = (measure(count, path, backend=name) for name in ("sat", "clasp"))
            versus(f"{path.stem}, `sat`", sat, "`clasp`", clasp, 1 / 10)
            continue
        rivals = cp_sat_alone(path)
        for backend, target in (("cpsat", 1 / 1.5), ("auto", 0)):
            ours = measure(_pencil.by_everyway, path, backend=backend, patience=2)
            work = f"{path.stem}, `{backend}`"
            gains[backend].append(
                versus_same_count(work, ours, "CP-SAT alone", min(rivals), target)
            )
        gains_on_solving_again.append(rivals[-1].seconds / ours.seconds)
    if gains_on_solving_again:
        mean_row("`cpsat`, in the geometric mean", gains["cpsat"], 0.67)
        mean_row("`auto`, in the geometric mean", gains["auto"], 1)
        mean_row("The same, against solving again only", gains_on_solving_again, 1)


def counters(arguments):
    for f, n in ((_models.kings, 12), (_models.grid_colourings, 8)):
        ours, rival = measure(count_model, f, n=n), measure(peers.ganak, f, n=n)
        versus_same_count(f"{f.__name__} {n}x{n}", ours, "Ganak", rival, 1)
    formulas = {f.__name__: [f] for f in (_models.circuit, _models.options)}
    for name, make in (formulas | {p.name: [everyway.load, p] for p in arguments.formulas}).items():
        ours, rival = measure(count_model, *make), measure(peers.ganak, *make)
        versus_same_count(name, ours, "Ganak", rival, 1 / 2)
    ours, rival = (
        measure(count_model, _models.corner_paths, 11),
        measure(peers.graphillion_paths, 11),
    )
    versus_same_count("corner_paths 11x11", ours, "Graphillion", rival, 1 / 2)
    if arguments.ssxcc:
        with tempfile.TemporaryDirectory() as folder:
            text = _models.macmahon()
            path = Path(folder, "macmahon.dlx")
            path.write_text(text)
            ours = measure(count_model, everyway.load, path)
        versus_same_count("macmahon", ours, "SSXCC", measure(peers.ssxcc, arguments.ssxcc, text), 2)


def models(arguments):
    import _handwritten as hand

    gains = []
    for name, (_, total) in hand.MODELS.items():
        rival = peer(hand.by_hand, name, finds=total)
        for backend, target in (("cpsat", 1), ("sat", 0.1), ("auto", 0)):
            if (ours := measure(hand.by_everyway, name, backend)).count != total:
                raise SystemExit(f"{name} on {backend} finds {ours.count}, not {total}")
            work = f"`{name}`, `{backend}`, {ours.megabytes:.0f} MB"
            if ours.megabytes > 500:
                work += ", **over 500**"
            versus(work, ours, "CP-SAT by hand", rival, target)
        gains.append(rival.seconds / ours.seconds)
    mean_row("`auto`, in the geometric mean", gains, 3)


def games(arguments):
    def ours(name, parameters=None, **options):
        return measure(_games.ours, everyway.load, name, parameters, **options)

    pegs = ours("english-solitaire")
    versus_same_count(
        "`english-solitaire`", pegs, "by hand in C++", measure(_games.handwritten, "pegs"), 1
    )
    memory("`english-solitaire`", pegs, 1000)
    plain = {"eight-puzzle": _games.plain_eight_puzzle, "klotski": _games.plain_klotski}
    for name, search in plain.items():
        versus_same_count(f"`{name}`", ours(name), "a plain search in Python", measure(search), 20)
    for backend in ("cpsat", "sat"):
        game = measure(_games.ours, _games.neighbours, backend=backend)
        steps = ours("neighbours", backend=backend, encoding="steps")
        versus_same_count(f"Neighbours as a game, `{backend}`", game, "`steps`", steps, 1 / 2)
        found = ours("eight-puzzle", backend=backend)
        row(f"`eight-puzzle`, `{backend}`: {found.count}", f"{found.seconds:.3g} s")


def moves(arguments):
    ratios = []
    for tiles in _games.FIFTEENS:
        ours = measure(_games.ours, _games.fifteen, tiles, patience=2)
        plain = measure(_games.handwritten, "fifteen", *tiles.split(), patience=2)
        versus_same_count(f"15-puzzle {tiles}", ours, "IDA* in C++", plain, 0)
        memory("its memory", ours, 1000)
        ratios.append(plain.seconds / ours.seconds)
    mean = geometric_mean(ratios)
    row(
        "15-puzzles, geometric mean",
        "",
        result=f"{mean:.3g}× (aim 10×)" + ", **missed**" * (mean < 10),
    )
    for name, make in (("cube", [everyway.load, "pocket-cube"]), ("pancakes", [_games.pancakes])):
        ours = measure(_games.hardest, *make, patience=4)
        plain = measure(_games.handwritten, "permutations", name, patience=4)
        versus_same_count(f"`hardest`, {name}", ours, "a hash set in C++", plain, 1)
        memory("its memory", ours, 300)
    ours = measure(_games.hardest, everyway.sliding, *_games.BLOCKS, all_starts=True)
    plain = measure(_games.plain_all_starts, patience=3)
    versus_same_count("`hardest --all-starts`", ours, "a plain search in Python", plain, 10)
    one, two = (
        measure(_games.ours, everyway.load, "english-solitaire", jobs=n, backend="native")
        for n in (1, 2)
    )
    versus_same_count("`english-solitaire`, two jobs", two, "one job", one, 1.7)
    memory("its memory", two, 1000)


def solids(arguments):
    for form, write in (("JSON", everyway.Solution.to_json), ("text", str)):
        work, words = f"Listing `solid-pentominoes` as {form}", ("solid-pentominoes", write)
        ours, plain = (measure(_solids.listing, *words, ordered=o) for o in (True, False))
        versus(work, ours, "in any order", plain, 1 / 1.25)
    for name in BURRS if arguments.burrs else ():
        (path,) = arguments.burrs.glob(f"*{name}.xmpuzzle")
        plain = name == BURRS[-1]
        one, two = (measure(_solids.take_apart, path, jobs, plain=plain) for jobs in (1, 2))
        work = f"{name}{' without colours' * plain}, {one.count[0]:,} assemblies"
        if arguments.burrtxt and not plain:
            rival = measure(_solids.burrtools, arguments.burrtxt, path)
            if one.count != rival.count:
                raise SystemExit(f"{name}: everyway finds {one.count}, BurrTools {rival.count}")
            versus(work, one, "`burrTxt -d -r`", rival, 5)
        memory(work, one, 1000)
        versus(f"{work}, two jobs", two, "one job", one, 1.7)


def auto(arguments):
    """Prints the eight runs on which `auto` is furthest behind the best back end.

    All runs share this process, so that no time includes an import.
    """
    warm_up()
    gc.set_threshold(100_000)  # as the command does
    found = (path for folder in arguments.puzzles for path in sorted(folder.iterdir()))
    runs = {}
    for path, listed in product(found if arguments.puzzles else builtins().values(), (False, True)):
        with suppress(everyway.InputError, everyway.CheckFailed):  # a folder may hold faulty files
            if "+" in count(path, time_limit=3, listed=listed)[1]:
                continue
            ours, total = min(count(path, listed=listed) for _ in range(3))
            best = ours
            for backend, _ in product(BACKENDS, range(3)):
                with suppress(everyway.InputError):
                    seconds, other = count(path, listed=listed, backend=backend, time_limit=ours)
                    if other == total and ours > seconds + 0.002:
                        best = min(best, seconds)
            runs[f"{'listing' if listed else 'counting'} `{path.name}`"] = ours / best, ours, best
    for name in sorted(runs, key=runs.get, reverse=True)[:8]:
        ratio, ours, best = runs[name]
        verdict = f"{ratio:.2g}× its time (aim 2×)" + ", **missed**" * (ratio > 2)
        work = f"`auto`, {name}, of {len(runs)} runs"
        row(work, f"{ours:.3g} s", f"the best back end: {best:.3g} s", verdict)


def listing(arguments):
    words = ["enumerate", "pentominoes-8x8", "--backend", "native", "--jobs", "1"]
    counting = measure(command, "count", *words[1:])
    for format in ("jsonl", "text"):
        ours = measure(command, *words, "--format", format)
        row(
            f"16,146 solutions as {format}",
            f"{ours.seconds:.3g} s",
            f"`count`: {counting.seconds:.3g} s",
        )
    for backend in ("cpsat", "native"):
        words = ["enumerate", _models.__file__, "--backend", backend, "--jobs", "1"]
        ours = measure(command, *words, "--format", "jsonl")
        row(f"161,280 Latin squares as jsonl on `{backend}`", f"{ours.seconds:.3g} s")
    if arguments.ssxcc:
        text = everyway.export(_models.puzzle(), "dlx")
        versus("The same", ours, "SSXCC", measure(peers.ssxcc, arguments.ssxcc, text, "m1"), 0)
    for backend in ("cpsat", "sat", "clasp"):
        ours = measure(
            command, "enumerate", "six-colours", "--backend", backend, "--format", "jsonl"
        )
        row(f"`six-colours` as jsonl on `{backend}`", f"{ours.seconds:.3g} s")
    for backend, sizes in (("native", ("6x8", "6x10")), ("cpsat", ("5x10", "5x12"))):
        words = ["enumerate", "dominoes", "--backend", backend, "--jobs", "2", "--format", "jsonl"]
        few, many = (
            measure(command, *words, "--checkpoint", "run", "--set", f"board={size}")
            for size in sizes
        )
        work = f"Listing dominoes {sizes[1]} on `{backend}`, two jobs, a checkpoint"
        row(
            work,
            f"{many.megabytes:.0f} MB",
            f"{sizes[0]}, under a tenth as many: {few.megabytes:.0f} MB",
        )
    finding = measure(count, "tetromino", backend="cpsat")
    for suffix in ("svg", "html"):
        ours = measure(picture, "tetromino", suffix)
        versus(
            f"783 tilings as {suffix.upper()}, {ours.count / 1000:.0f} kB",
            ours,
            "finding them on `cpsat`",
            finding,
            1,
        )


def parts(arguments):
    for backend, name, target in (
        ("native", "obeirne", 1.8),
        ("cpsat", "pentominoes-8x8", 1.7),
        ("sat", "pentominoes-5x12", 1.7),
    ):
        work, one = f"`{name}` on `{backend}`", measure(count, name, backend=backend)
        versus(
            f"{work}, two jobs",
            measure(count, name, backend=backend, jobs=2),
            "one job",
            one,
            target,
        )
        versus(
            f"{work}, a checkpoint",
            measure(count, name, backend=backend, stored=True),
            "none",
            one,
            1 / 1.05,
        )
        seconds, tasks, _ = measure(crash, name, backend, one.seconds / 2)
        stored = f"{len(tasks)} tasks of {sum(tasks):.3g} s, the longest {max(tasks):.2g} s"
        row(
            f"{work}, killed halfway and resumed",
            f"{seconds:.3g} s",
            stored,
            f"{seconds - sum(tasks):.2g} s not in a stored task",
        )


def proofs(arguments):
    ours = measure(command, "certify", "tetromino", "-o", "proof")
    plain = peer(peers.plain_cadical, "tetromino", finds=3106)
    versus("`certify tetromino`", ours, "a plain CaDiCaL loop", plain, 1 / 3)
    memory("`certify tetromino`", ours, 1000)
    with tempfile.TemporaryDirectory() as folder:
        everyway.certify("tetromino", folder)
        ours = measure(command, "check", folder)
        if arguments.drat_trim:
            rival = peer(peers.drat_trim, arguments.drat_trim, folder, finds=1)
            versus("`check` of that", ours, "drat-trim, the proof alone", rival, 1 / 2)
    memory("`check` of that", ours, 1000)


def arithmetic(arguments):
    import _arithmetic

    for name in _arithmetic.MODELS:
        ours = measure(_arithmetic.by_everyway, name, backend="cpsat")
        direct = [measure(_arithmetic.by_hand, name, level) for level in (0, 1)]
        assert {run.count for run in direct} == {ours.count}
        best = min(direct, key=lambda run: run.seconds)
        versus(f"`{name}` on `cpsat`", ours, "direct CP-SAT", best, 1 / 1.5)
        rivals = {"direct CP-SAT": best}
        if name in _arithmetic.MINIZINC:
            rivals["Gecode"] = measure(_integers.by_gecode, _arithmetic.MINIZINC[name])
        other, ours = min(rivals, key=rivals.get), measure(_arithmetic.by_everyway, name)
        versus_same_count(f"`{name}` on `auto`", ours, other, rivals[other], 1)
    seconds = measure(_arithmetic.import_nonogram).seconds
    verdict = "aim 0.1 s" + ", **missed**" * (seconds > 0.1)
    row("`from_cp_sat` on a 25x25 nonogram", f"{seconds:.3g} s", result=verdict)
    for total in (25_000, 100_000, 400_000):
        memory(f"Listing `x + y == {total:_}`", measure(list_sums, total), 200)


def design(arguments):
    rival = peer(peers.miniexact_calendar, finds=25061)
    versus(
        "The whole calendar",
        measure(call, "calendar", jobs=1),
        "miniexact, date by date",
        rival,
        5,
    )
    worst = max(
        (measure(call, "clues", "pentominoes", seed=n, jobs=1) for n in range(5)),
        key=lambda m: m.seconds,
    )
    versus(
        "`clues pentominoes`, the slowest of 5 seeds",
        worst,
        "`count`",
        measure(count, "pentominoes"),
        1 / 5,
    )


def toys(arguments):
    for name, samples in (("genius-square", 2000), ("weekday-calendar", None)):
        ours, work = measure(call, "calendar", name, jobs=1), f"`calendar {name}`"
        versus(work, ours, "a loop of `count`", measure(loop_of_counts, name, samples), 5)
        memory(work, ours, 1000)
        versus(f"{work}, two jobs", measure(call, "calendar", name, jobs=2), "one job", ours, 0)
    torus = measure(count, "dominoes", {"board": "8x8", "wrap": "both"})
    memory("Dominoes on the 8x8 torus", torus, 1000)
    for name in ("kanoodle", "kanoodle-pyramid"):
        memory(f"`{name}`", measure(count, name), 1000)


def browser(arguments):
    if not shutil.which("chromium"):
        return row("The editor and the 3D view", "skipped, since there is no `chromium`")
    warm, times = _browser.warm_count(), _browser.clicks()
    aim = 1.5 * warm + 0.05
    row(
        "The editor, from a click to the counts of the tetromino box",
        f"{median(times):.3g} s, at worst {max(times):.3g} s",
        f"`count` in a warm process: {warm:.3g} s",
        f"aim {aim:.3g} s" + ", **missed**" * (median(times) > aim),
    )
    if arguments.burrs:
        solution = _browser.largest_burr(arguments.burrs)
        cubes = sum(len(move.cells) for move in solution.moves)
        for pace, times in _browser.frames(solution).items():
            work = f"A {pace} frame of `{solution.puzzle.name}`, with {cubes:,} cubes"
            row(work, f"{median(times):.3g} s, at worst {max(times):.3g} s")


def hard(arguments):
    for name in HARD:
        ours = measure(count, name, jobs=2)
        verdict = "within ten minutes" if ours.seconds < 600 else "over ten minutes, **missed**"
        row(
            f"`{name}`, two jobs: {int(ours.count):,} distinct",
            f"{ours.seconds:.3g} s",
            result=verdict,
        )


if __name__ == "__main__":
    against = integers, clingo, counters, polycube, solvers, native, models, arithmetic, pencil
    sections = {
        f.__name__: f
        for f in (
            *against,
            classes,
            games,
            moves,
            solids,
            auto,
            listing,
            parts,
            proofs,
            design,
            toys,
            browser,
            zig,
            hard,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(sections))
    parser.add_argument("--polycube", help="the path of a polycube binary")
    parser.add_argument("--zig", help="the path of a Python whose everyway was built by Zig")
    parser.add_argument("--drat-trim", help="the path of a drat-trim binary")
    parser.add_argument("--ssxcc", help="the path of a binary of Knuth's SSXCC")
    parser.add_argument("--burrtxt", help="the path of a binary of BurrTools' burrTxt")
    parser.add_argument(
        "--burrs", type=Path, help="a folder with the BurrTools files for `solids` and `browser`"
    )
    parser.add_argument("--puzzles", type=Path, nargs="+", default=[], help="folders for `auto`")
    parser.add_argument(
        "--formulas", type=Path, nargs="+", default=[], help="DIMACS files for `counters`"
    )
    parser.add_argument("--pencil", type=Path, help="a folder of puzzles, as _pencil.py describes")
    arguments = parser.parse_args()
    if stray := set(arguments.sections) - sections.keys():
        parser.error(f"there is no section {min(stray)!r}")
    print("| Work | everyway | Against | Result |\n|---|---|---|---|")
    for section in arguments.sections or list(sections)[:-1]:
        sections[section](arguments)
