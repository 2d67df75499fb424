"""The commands for puzzle designers."""

import re
from argparse import Namespace
from itertools import islice

import everyway
from everyway.cli.console import (
    STOP_CODES,
    load_puzzle,
    names,
    note,
    output,
    parameters,
    protect,
    search_options,
)
from everyway.cli.listing import listing
from everyway.families.puzzle import COUNTS
from everyway.support.cancelling import Deadline
from everyway.support.errors import InputError, ResourceError, brief, unknown
from everyway.support.tables import Table, Value
from everyway.support.text import plural, printable, to_json


def run_clues(arguments: Namespace) -> int:
    puzzle, options = load_puzzle(arguments), {**search_options(arguments), "seed": arguments.seed}
    if arguments.format == "toml" and not arguments.n:
        with output(arguments) as out:
            out.write(
                everyway.export(everyway.clues(puzzle, fewest=arguments.fewest, **options), "toml")
            )
        return 0
    from everyway.output.booklet import booklet

    if arguments.format == "toml" and arguments.output:
        raise InputError(
            "a puzzle file holds one challenge; write a booklet as .svg, .png or .html"
        )
    with output(arguments) as out:
        made = everyway.challenges(puzzle, arguments.n or 1, fewest=arguments.fewest, **options)
        format = "text" if out.format == "toml" else out.format
        out.write(booklet(puzzle.heading, made, format, out.style))
    if len(made) < (arguments.n or 1):
        note(f"only {plural(len(made), 'different challenge')} turned up")
    return 0


def run_placements(arguments: Namespace) -> int:
    puzzle = load_puzzle(arguments)
    with output(arguments) as out:
        counts = everyway.placement_counts(puzzle, **search_options(arguments))
        rows: list[list[Value]] = [
            [str(move), n] for move, n in sorted(counts.items(), key=lambda row: row[1])
        ]
        out.write(Table(["placement", "solutions"], rows).render(out.format))
    unique, unused = (list(counts.values()).count(n) for n in (1, 0))
    note(f"of {len(counts)} placements, {unique} leave one solution and {unused} occur in none")
    return 0


def run_hint(arguments: Namespace) -> int:
    puzzle = load_puzzle(arguments)
    with output(arguments) as out:
        hint = everyway.hint(puzzle, arguments.moves, **search_options(arguments))
        if out.format == "json":
            out.line(hint.to_json())
            return 0
        from everyway.pictures.terminal import scene_block, text

        scene = puzzle.board().then(*puzzle.steps(hint.played, ()))
        out.line(f"{text(scene_block(scene, out.style))}\n\n{hint}")
    return 0


def run_sample(arguments: Namespace) -> int:
    puzzle, n, seed = load_puzzle(arguments), arguments.n or 1, arguments.seed
    with output(arguments) as out:
        deadline = Deadline(arguments.time_limit)
        writer = listing(out, puzzle, n, deadline)
        for solution in everyway.sample(puzzle, n, seed=seed, **search_options(arguments)):
            if deadline.reason() or writer.add(solution):
                raise ResourceError(
                    f"{puzzle.name}: the time limit was reached before all were written"
                )
        summary = printable(f"{puzzle.name}: {plural(n, 'random solution')}, from seed {seed}")
        writer.finish(
            summary,
            to_json({"version": 1, "puzzle": puzzle.name, "samples": n, "seed": seed}),
            None,
        )
    return 0


def run_calendar(arguments: Namespace) -> int:
    from everyway.questions import calendars
    from everyway.search.searches import Searches

    searches = Searches(load_puzzle(arguments), search_options(arguments))
    calendar, code = calendars.blank(searches.puzzle), 0
    with output(arguments) as out:
        try:
            calendars.fill(calendar, searches)
        except (ResourceError, KeyboardInterrupt) as stop:
            if not calendar.counts:
                raise
            code = 3 if isinstance(stop, ResourceError) else 130
            note(f"incomplete: only {len(calendar.counts)} of {calendar.choices} dates finished")
        out.write(f"{calendar}\n" if out.format == "text" else calendar.table().render(out.format))
    return code


def run_sweep(arguments: Namespace) -> int:
    over = re.fullmatch(
        r"(\w+)=(\d{1,9})\.\.(\d{1,9})(?::([1-9]\d{0,8}))?", arguments.over.replace(" ", "")
    )
    if not over or int(over[2]) > int(over[3]):
        raise InputError(
            f"--over takes a range such as n=1..10 or n=2..20:2, not {brief(arguments.over)}"
        )
    if arguments.count not in COUNTS:
        raise unknown("count", arguments.count, COUNTS)
    protect(arguments, arguments.puzzle)
    values = range(int(over[2]), int(over[3]) + 1, int(over[4] or 1))
    # The indices of a b-file rise by 1, so n=2..20:2 gives a(k) for n = 2k.
    if arguments.format == "bfile" and values.step > 1:
        rule = f"{values.step}k + {values.start % values.step}".removesuffix(" + 0")
        note(f"a b-file's indices rise by 1, so the index k stands for {over[1]} = {rule}")
    results = everyway.sweep(
        arguments.puzzle, over[1], values, parameters(arguments), **search_options(arguments)
    )
    rows: list[list[Value]] = []
    code = 0
    with output(arguments) as out:
        try:
            for value, result in results:
                code = max(code, STOP_CODES[result.stop])
                if out.format != "bfile":
                    counts = [
                        getattr(result, c) if result.complete else result.shown(c) for c in COUNTS
                    ]
                    rows.append([value, *counts, result.complete])
                elif result.complete:
                    out.line(f"{value // values.step} {result.shown(arguments.count)}")
                else:
                    note(f"{over[1]}={value} did not finish, so the b-file ends before it")
                    break
        except KeyboardInterrupt:
            code = 130
        if out.format != "bfile":
            out.write(Table([over[1], *COUNTS, "complete"], rows).render(out.format))
    return code


def run_smallest(arguments: Namespace) -> int:
    puzzle = load_puzzle(arguments)
    with output(arguments) as out:
        found = everyway.smallest_rectangle(
            puzzle, most_cells=arguments.cells, **search_options(arguments)
        )
        if out.format == "json":
            sizes = [{"size": size, "solution": s.to_dict()} for size, s in found.items()]
            out.line(to_json({"version": 1, "puzzle": puzzle.name, "rectangles": sizes}))
            return 0
        from everyway.pictures.terminal import solution_text

        for solution in found.values():
            out.line(f"{solution_text(solution.play(), out.style)}\n")
        sizes_text = " and ".join("x".join(map(str, size)) for size in found)
        out.line(f"Smallest: {sizes_text}" if found else "The pieces fill no rectangle.")
    return 0


def run_generate(arguments: Namespace) -> int:
    if not (size := re.fullmatch(r"(\d{1,9})\s*[x×X]\s*(\d{1,9})", arguments.size.strip())):
        raise InputError(f"a size is rows by columns, such as 4x4, not {brief(arguments.size)}")
    pairs = [re.fullmatch(r"([^=:]+)[=:](\d{1,18})", word) for word in names(arguments.marbles)]
    marbles = {pair[1]: int(pair[2]) for pair in pairs if pair}
    if len(marbles) < len(pairs):
        raise InputError(
            f"--marbles takes each colour once, as red=3,blue=2, not {brief(arguments.marbles)}"
        )
    with output(arguments) as out:
        options = {key: getattr(arguments, key) for key in ("adjacency", "seed", "time_limit")}
        options = {key: value for key, value in options.items() if value is not None}
        made = everyway.new_neighbours(int(size[1]), int(size[2]), marbles, **options)
        out.write(everyway.export(made, "toml"))
    return 0


def run_orders(arguments: Namespace) -> int:
    puzzle = load_puzzle(arguments)
    with output(arguments) as out:
        orders = everyway.move_orders(puzzle, **search_options(arguments, "limit"))
        head = {"version": 1, "puzzle": puzzle.name}
        if not arguments.limit:
            count = orders.count()
            line = printable(f"{puzzle.name}: {plural(count, 'move order')}")
            out.line(to_json({**head, "orders": count}) if out.format == "json" else line)
        elif out.format == "json":
            listed = [solution.to_dict() for solution in islice(orders, arguments.limit)]
            out.line(to_json({**head, "solutions": listed}))
        else:
            for solution in islice(orders, arguments.limit):
                out.line(printable("; ".join(map(str, solution.moves))))
    return 0
