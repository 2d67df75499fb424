"""The commands for puzzle designers."""

import re
from argparse import Namespace
from collections import Counter
from itertools import islice

import everyway
from everyway.cli import inputs
from everyway.cli.console import STOP_CODES, note
from everyway.cli.inputs import load_puzzle, puzzle_and_output, search_options
from everyway.cli.listing import listing
from everyway.cli.output import output
from everyway.families.puzzle import COUNTS
from everyway.modelling.rules import Move
from everyway.pictures import terminal
from everyway.questions.inquiry import Inquiry
from everyway.search.result import with_extras
from everyway.support.cancelling import Deadline
from everyway.support.errors import InputError, ResourceError, brief, unknown
from everyway.support.tables import Table, Value
from everyway.support.text import json_document, plural, printable

_RANGE = re.compile(r"(\w+)=(\d{1,9})\.\.(\d{1,9})(?::([1-9]\d{0,8}))?")


def run_clues(arguments: Namespace) -> None:
    """Writes one challenge as a puzzle file, or several as a booklet."""
    puzzle, n = load_puzzle(arguments), arguments.n or 1
    options = {**search_options(arguments), "seed": arguments.seed, "fewest": arguments.fewest}
    as_file = arguments.format in ("toml", "py")
    if as_file and arguments.n and arguments.output:
        raise InputError(
            "a puzzle file holds one challenge; write a booklet as .svg, .png or .html"
        )
    # A model has no TOML, which is the default format, so the screen gets its picture.
    to_screen = arguments.format == "toml" and not (arguments.output or puzzle.to_file("toml"))
    if as_file and not to_screen and not puzzle.to_file(arguments.format):
        own = "".join(f"-o NAME.{kind}, " for kind in ("toml", "py") if puzzle.to_file(kind))
        raise puzzle.refusal(f"it cannot be written as {arguments.format}; use {own}or a picture")
    with output(arguments) as out:
        if as_file and not (arguments.n or to_screen):
            out.write(everyway.clues(puzzle, **options).to_file(out.format) or "")
            return
        from everyway.output.booklet import booklet

        made = everyway.challenges(puzzle, n, **options)
        format = "text" if as_file else out.format
        out.write(booklet(puzzle, made, format, out.style))
    if len(made) < n:
        note(f"only {plural(len(made), 'different challenge')} turned up")


def run_placements(arguments: Namespace) -> None:
    """Writes each placement with its number of solutions, the rarest first."""
    with puzzle_and_output(arguments) as (puzzle, out):
        counts = everyway.placement_counts(puzzle, **search_options(arguments))
        rows = [
            (puzzle.move_text(move), counts[move])
            for move in sorted(counts, key=counts.__getitem__)
        ]
        out.table(Table(["placement", "solutions"], rows))
    unique, unused = (list(counts.values()).count(n) for n in (1, 0))
    note(f"of {len(counts)} placements, {unique} leave one solution and {unused} occur in none")


def run_sets(arguments: Namespace) -> None:
    """Writes each set of pieces that solves the puzzle with its counts, the rarest first."""
    with puzzle_and_output(arguments) as (puzzle, out):
        sets = everyway.piece_sets(puzzle, **search_options(arguments))
        rows: list[list[Value]] = []
        for names, counts in sets.items():
            copies = (f"{name} x{n}" if n > 1 else name for name, n in Counter(names).items())
            rows.append([", ".join(copies), *counts])
        out.table(Table(["pieces", *COUNTS], rows))
    distinct = [counts.distinct for counts in sets.values()]
    note(
        f"{plural(len(sets), 'set')} of pieces, {distinct.count(1)} with just one distinct "
        f"solution, and {sum(distinct)} distinct in total"
    )


def run_hint(arguments: Namespace) -> None:
    """Draws the board after the moves, and says whether it can be finished."""
    with puzzle_and_output(arguments) as (puzzle, out):
        hint = everyway.hint(puzzle, arguments.moves, **search_options(arguments))
        if out.format != "text":
            out.line(hint.to_json(finish=arguments.finish))
            return

        def draw(moves: tuple[Move, ...], *, marked: bool) -> None:
            scene = puzzle.position(moves)
            latest = scene.patches[-1:] if marked else ()
            out.line(terminal.text(terminal.position_block(scene, latest, out.style)))

        draw(hint.played, marked=bool(hint.played))
        out.line(f"\n{hint}")
        if arguments.finish and hint.finish:
            remark = (
                "" if hint.buildable else ", which a hand cannot build from here piece by piece"
            )
            out.line(f"\nOne way to finish{remark}:")
            out.write("".join(f"  {printable(puzzle.move_text(move))}\n" for move in hint.finish))
            draw((*hint.played, *hint.finish), marked=False)


def run_sample(arguments: Namespace) -> None:
    """Writes random solutions as `enumerate` would."""
    n, seed = arguments.n or 1, arguments.seed
    with puzzle_and_output(arguments) as (puzzle, out):
        deadline = Deadline(arguments.time_limit)
        writer = listing(out, puzzle, n, deadline)
        for solution in everyway.sample(puzzle, n, seed=seed, **search_options(arguments)):
            if deadline.reason() or writer.add(solution):
                fault = "the time limit was reached before all were written"
                raise ResourceError(f"{puzzle.name}: {fault}")
        summary = printable(f"{puzzle.name}: {plural(n, 'random solution')}, from seed {seed}")
        writer.finish(summary, json_document(puzzle.name, samples=n, seed=seed), None)


def run_calendar(arguments: Namespace) -> int:
    """Writes the count for each date or throw; after a stop, for those that finished."""
    from everyway.questions import calendars

    inquiry = Inquiry(load_puzzle(arguments), search_options(arguments, "checkpoint"))
    calendar, code = calendars.blank(inquiry.puzzle), 0
    with output(arguments) as out:
        try:
            calendars.fill(calendar, inquiry, arguments.checkpoint)
        except (ResourceError, KeyboardInterrupt) as stop:
            if not calendar.counts:
                raise
            code = 3 if isinstance(stop, ResourceError) else 130
            done = f"{len(calendar.counts)} of {calendar.choices} {calendar.noun}s"
            note(f"incomplete: only {done} finished")
        out.write(f"{calendar}\n" if out.format == "text" else calendar.table().render(out.format))
    return code


def run_sweep(arguments: Namespace) -> int:
    """Writes the counts for each value of a parameter, as a table or a b-file."""
    over = _RANGE.fullmatch(arguments.over.replace(" ", ""))
    if not over or int(over[2]) > int(over[3]):
        raise InputError(
            f"--over takes a range such as n=1..10 or n=2..20:2, not {brief(arguments.over)}"
        )
    if arguments.count not in (counts := [*COUNTS, "optimum"]):
        raise unknown("count", arguments.count, counts)
    inputs.protect(arguments, arguments.puzzle)
    values = range(int(over[2]), int(over[3]) + 1, int(over[4] or 1))
    # The indices of a b-file rise by 1, so n=2..20:2 gives a(k) for n = 2k.
    if arguments.format == "bfile" and values.step > 1:
        rule = f"{values.step}k + {values.start % values.step}".removesuffix(" + 0")
        note(f"a b-file's indices rise by 1, so the index k stands for {over[1]} = {rule}")
    parameters = inputs.parameters(arguments)
    parameters |= {"open": inputs.split_names(arguments.open)} if arguments.open else {}
    results = everyway.sweep(
        arguments.puzzle, over[1], values, parameters, **search_options(arguments)
    )
    rows: list[list[Value]] = []
    tabled = []
    code = 0
    with output(arguments) as out:
        try:
            for value, result in results:
                code = max(code, STOP_CODES[result.stop])
                if out.format != "bfile":
                    rows.append([value, *result.row(), result.complete])
                    tabled.append(result)
                elif result.complete and getattr(result, arguments.count) is None:
                    note(f"{over[1]}={value} has no {arguments.count!r}, so the b-file ends here")
                    code = 3
                    break
                elif result.complete:
                    out.line(f"{value // values.step} {result.shown(arguments.count)}")
                else:
                    note(f"{over[1]}={value} did not finish, so the b-file ends before it")
                    break
        except KeyboardInterrupt:
            code = 130
        if out.format != "bfile":
            out.table(with_extras(Table([over[1], *COUNTS, "complete"], rows), tabled), tabled)
    return code


def run_smallest(arguments: Namespace) -> None:
    """Writes one solution for each smallest rectangle."""
    with puzzle_and_output(arguments) as (puzzle, out):
        options = {"most_cells": arguments.cells, **search_options(arguments)}
        found = everyway.smallest_rectangle(puzzle, **options)
        if out.format == "json":
            sizes = [{"size": size, "solution": s.to_dict()} for size, s in found.items()]
            out.line(json_document(puzzle.name, rectangles=sizes))
            return
        for solution in found.values():
            out.line(terminal.solution_text(solution.play(), out.style) + "\n")
        sizes_text = " and ".join("x".join(map(str, size)) for size in found)
        out.line(f"Smallest: {sizes_text}" if found else "The pieces fill no rectangle.")


def run_generate(arguments: Namespace) -> None:
    """Writes a new Neighbours puzzle as a file."""
    if not (size := re.fullmatch(r"(\d{1,9})\s*[x×X]\s*(\d{1,9})", arguments.size.strip())):
        raise InputError(f"a size is rows by columns, such as 4x4, not {brief(arguments.size)}")
    pairs = [
        re.fullmatch(r"([^=:]+)[=:](\d{1,18})", word)
        for word in inputs.split_names(arguments.marbles)
    ]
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


def run_orders(arguments: Namespace) -> None:
    """Writes the number of move orders or, with a limit, the first of them."""
    with puzzle_and_output(arguments) as (puzzle, out):
        orders = everyway.move_orders(puzzle, **search_options(arguments, "limit"))
        if not arguments.limit:
            count = orders.count()
            line = printable(f"{puzzle.name}: {plural(count, 'move order')}")
            out.line(json_document(puzzle.name, orders=count) if out.format == "json" else line)
        elif out.format == "json":
            listed = [solution.to_dict() for solution in islice(orders, arguments.limit)]
            out.line(json_document(puzzle.name, solutions=listed))
        else:
            solution = None
            for solution in islice(orders, arguments.limit):
                out.line(printable("; ".join(map(puzzle.caption, solution.moves))))
            if solution is None:
                note(f"{puzzle.name}: no move order solves it")


def run_hardest(arguments: Namespace) -> None:
    """Writes the number of states at each distance from the goal, and draws the farthest."""
    with puzzle_and_output(arguments) as (puzzle, out):
        options = search_options(arguments) | ({"n": arguments.n} if arguments.n else {})
        found = everyway.hardest(puzzle, **options)
        if out.format not in ("text", "json"):
            out.table(found.table())
            return
        if out.format == "text" and found.counts:
            out.line(f"{found.table()}\n")
            for facts, start in zip(found.facts, found.farthest, strict=True):
                scene, remark = found.puzzle.scene(facts)
                out.line(terminal.text(terminal.scene_block(scene, out.style)))
                out.line(
                    printable(f'start = "{start}"' if isinstance(start, str) else remark) + "\n"
                )
        out.answer(found)
    if found.counts and len(found.facts) < found.counts[-1]:
        note(f"the list of the hardest is cut at {len(found.facts)}; -n N gives up to N")
