"""Generates Neighbours boards that have exactly one final colouring, by local search.

It picks a random final colouring as the target, and then recolours the board's holes until the
target can be played and no rival colouring can.
"""

import math
import random
import re
from argparse import Namespace
from collections.abc import Collection, Mapping, Sequence
from itertools import product

from everyway.cli.command import SEED, TIME_LIMIT, Argument, command, split_names
from everyway.cli.output import output
from everyway.families import toml
from everyway.families.neighbours.file import read_marbles
from everyway.families.neighbours.puzzle import Neighbours
from everyway.families.neighbours.spec import ADJACENCIES, Drop, NeighboursSpec
from everyway.families.puzzle import COUNTS, Puzzle
from everyway.families.writing import file_text
from everyway.grids.grid import Cell
from everyway.questions.inquiry import Inquiry
from everyway.support import limits
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError, ResourceError, brief

# The number of targets to try. For some targets, no board has that colouring as its only one.
_ATTEMPTS = 300
# The recolourings to try for one target, per hole of the board. After these, a new target is drawn.
_STEPS_PER_HOLE = 120
# A change that adds one fault is kept about one time in seven, to escape from local minima.
_TEMPERATURE = 0.5


def _stuck(spec: NeighboursSpec, final: Collection[Drop]) -> list[Drop]:
    """Returns the moves of a colouring that no order of play allows: none, if it is reachable."""
    waiting = {drop: set(spec.blockers(drop)) for drop in final}
    filled: set[Cell] = set()
    while ready := [drop for drop, blockers in waiting.items() if blockers <= filled]:
        for drop in ready:
            filled.add(drop.hole)
            del waiting[drop]
    return list(waiting)


def new_neighbours(
    rows: int,
    columns: int,
    marbles: Mapping[str, int],
    *,
    adjacency: str = "king",
    seed: int = 0,
    time_limit: float | None = 60,
) -> Puzzle:
    """Returns a board in the marbles' colours that has exactly one final colouring.

    For some sets of marbles there is no such board, and it raises ResourceError.
    """
    if min(rows, columns) < 1:
        raise InputError("a board needs at least one row and one column")
    limits.require(rows * columns, limits.HOLES, "holes")
    # The holes start with a colour that no marble has, so that they forbid no move.
    blank = "?" * (max(map(len, marbles), default=0) + 1)
    holes: dict[Cell, str] = dict.fromkeys(product(range(rows), range(columns)), blank)
    adjacency = toml.choice({"adjacency": adjacency}, "adjacency", ADJACENCIES, "")
    empty = Neighbours(NeighboursSpec(holes, read_marbles(marbles), adjacency, (rows, columns)))
    empty.name = f"neighbours-{rows}x{columns}"
    # CP-SAT's fixed search finds the same rivals every time, which keeps the result repeatable.
    inquiry = Inquiry(empty, {"time_limit": time_limit, "backend": "cpsat", "jobs": 1})
    rng = random.Random(seed)
    within = f"{_ATTEMPTS} attempts"
    try:
        with inquiry.watching():
            if not inquiry.some(empty, 1):
                raise InputError(
                    "these marbles cannot all lie on such a board without like ones side by side"
                )
            for _ in range(_ATTEMPTS):
                if made := _board_for(empty, _random_final(empty, inquiry, rng), inquiry, rng):
                    made.expect = dict.fromkeys(COUNTS, 1)
                    made.title = f"Neighbours {rows}x{columns}, seed {seed}"
                    return made
    except ResourceError:
        within = "the time limit"
    raise ResourceError(
        f"no board with one final colouring turned up within {within}, and there may be none; "
        "try other marbles"
    )


def _random_final(empty: Neighbours, inquiry: Inquiry, rng: random.Random) -> list[Drop]:
    """Returns a random final colouring, adding marbles while the board can still be filled."""
    drops = empty.spec.drops()
    witness: Sequence[Drop] = ()  # a whole colouring that has all of `final`
    final: list[Drop] = []
    for drop in rng.sample(drops, len(drops)):
        if not empty.rules.objection(empty.rules.play(final), drop):
            if drop not in witness and (found := inquiry.some(empty, 1, [*final, drop])):
                witness = found[0].moves
            if drop in witness:
                final.append(drop)
    return final


def _board_for(
    empty: Neighbours, target: list[Drop], inquiry: Inquiry, rng: random.Random
) -> Neighbours | None:
    """Returns a board whose only final colouring is the target, or None if the steps run out.

    It recolours one hole at a time, until the target is reachable and no known rival is. A solver
    then looks for a new rival. A *fault* is a reachable rival, and a stuck move counts as two.
    """
    colours = list(empty.spec.marbles)
    holes = {hole: rng.choice(colours) for hole in empty.spec.holes}
    spec = empty.spec._replace(holes=holes)
    rivals: list[Collection[Drop]] = []

    def faults() -> int:
        return 2 * len(_stuck(spec, target)) + sum(not _stuck(spec, rival) for rival in rivals)

    current_faults = faults()
    for _ in range(_STEPS_PER_HOLE * len(holes)):
        check_cancelled()
        if not current_faults:
            puzzle = Neighbours(spec._replace(holes=dict(holes)))
            puzzle.name = empty.name
            found = [s.moves for s in inquiry.some(puzzle, 2) if set(s.moves) != set(target)]
            if not found:
                return puzzle
            rivals.append(found[0])
            current_faults = 1
        hole = rng.choice(list(holes))
        before = holes[hole]
        holes[hole] = rng.choice(colours)
        now = faults()
        if now <= current_faults or rng.random() < math.exp((current_faults - now) / _TEMPERATURE):
            current_faults = now
        else:
            holes[hole] = before
    return None


@command(
    Argument("size", "rows by columns, such as 4x4", metavar="SIZE"),
    Argument("--marbles", "such as red=3,blue=3,white=2", metavar="COLOUR=N,...", required=True),
    Argument("--adjacency", "king (default) or rook", metavar="NAME", default="king"),
    SEED,
    TIME_LIMIT,
    formats=("toml",),
)
def run_generate(arguments: Namespace) -> None:
    """Writes a new puzzle as a TOML file."""
    size = re.fullmatch(r"(\d{1,9})\s*[x×X]\s*(\d{1,9})", arguments.size.strip())
    if not size:
        raise InputError(f"a size is rows by columns, such as 4x4, not {brief(arguments.size)}")
    words = split_names(arguments.marbles)
    pairs = [re.fullmatch(r"([^=:]+)[=:](\d{1,18})", word) for word in words]
    marbles = {pair[1]: int(pair[2]) for pair in pairs if pair}
    if len(marbles) < len(words):
        raise InputError(
            f"--marbles takes each colour once, as red=3,blue=2, not {brief(arguments.marbles)}"
        )
    options = {"adjacency": arguments.adjacency, "seed": arguments.seed}
    if arguments.time_limit is not None:
        options["time_limit"] = arguments.time_limit
    with output(arguments) as out:
        puzzle = new_neighbours(int(size[1]), int(size[2]), marbles, **options)
        out.write(file_text(puzzle, "toml") or "")
