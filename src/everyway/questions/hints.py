"""Can a puzzle still be finished from here, in how many ways, and what is forced?"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from everyway.families.neighbours.board import abbreviated, fold
from everyway.families.neighbours.puzzle import Neighbours
from everyway.families.neighbours.spec import Drop
from everyway.families.packing.file import find
from everyway.families.packing.picture_reader import Reader, frame_of
from everyway.families.packing.puzzle import Packing
from everyway.families.packing.spec import Placement
from everyway.families.puzzle import Puzzle
from everyway.formats.loading import PuzzleLike
from everyway.modelling.rules import Move
from everyway.search.searches import Searches
from everyway.support.errors import IllegalMove, InputError, brief, place
from everyway.support.text import plural, printable, to_json

Note = Callable[[str], None]


@dataclass(frozen=True)
class Hint:
    puzzle: Puzzle
    played: tuple[Move, ...]
    ways: int  # of `all`, the solutions that can still be reached
    forced: tuple[Move, ...]  # in every one of those, in an order in which they can be played

    def to_json(self) -> str:
        moves = {key: list(map(str, getattr(self, key))) for key in ("played", "forced")}
        head = {"version": 1, "puzzle": self.puzzle.name, "solvable": self.ways > 0}
        return to_json({**head, "ways": self.ways, **moves})

    def __str__(self) -> str:
        if not self.ways:
            return "It cannot be finished from here."
        head = f"It can be finished in {plural(self.ways, 'way')}."
        forced = [f"  {printable(str(move))}" for move in self.forced]
        return "\n".join([f"{head} Forced:", *forced] if forced else [f"{head} Nothing is forced."])


def hint(puzzle: PuzzleLike, moves: Iterable[Move] = (), **options: Any) -> Hint:
    """Moves are a solution's moves, or text such as "T 0,3 1,2 1,3 2,3" or "0,0 white"."""
    with (searches := Searches(puzzle, options)).watching():
        return _hint(searches.puzzle, moves, searches)


def _hint(puzzle: Puzzle, moves: Iterable[Move], searches: Searches) -> Hint:
    if not isinstance(puzzle, Packing | Neighbours):
        raise InputError(f"{puzzle.name}: hints are for packing and Neighbours puzzles")
    note = searches.options.on_note or (lambda text: None)
    played = [_read(puzzle, move, number, note) for number, move in enumerate(moves, 1)]
    given = puzzle.spec.given() if isinstance(puzzle, Packing) else []
    rules: Any = puzzle.rules
    state = rules.start
    for number, move in [*((0, g) for g in given if g not in played), *enumerate(played, 1)]:
        if objection := rules.objection(state, move):
            which = f"move {number}" if number else "a piece placed in advance"
            raise IllegalMove(f"{puzzle.name}: {which} ({move}) is illegal: {objection}")
        state = rules.after(state, move)
    if puzzle.obstacle() or not (first := searches.some(puzzle, 1, played)):
        return Hint(puzzle, tuple(played), 0, ())
    ways = searches.count(puzzle, played)
    forced = [move for move in first[0].moves if move not in played and move not in given]
    for move in forced.copy() if ways > 1 else ():
        if move in forced and (other := searches.some(puzzle, 1, played, [move])):
            forced = [kept for kept in forced if kept in other[0].moves]
    return Hint(puzzle, tuple(played), ways, tuple(forced))


def _read(puzzle: Packing | Neighbours, move: Move, number: int, note: Note) -> Move:
    with place(f"{puzzle.name}: move {number}"):
        if isinstance(move, Placement if isinstance(puzzle, Packing) else Drop):
            return move
        if isinstance(puzzle, Packing):
            return _placement(puzzle, str(move).strip(), note)
        return _drop(puzzle, str(move).strip())


def _placement(puzzle: Packing, text: str, note: Note) -> Placement:
    names = [piece.name for piece in puzzle.spec.pieces]
    if listed := re.fullmatch(r"(.+?)((?:[\s:=]+\d{1,9}(?:,\d{1,9}){1,2})+)", text):
        cells = [tuple(map(int, cell.split(","))) for cell in re.findall(r"[\d,]+", listed[2])]
        return Placement(find(listed[1], names, "piece"), frozenset(cells))
    name, equals, picture = text.rpartition("=")
    if not equals:
        raise InputError(
            f"cannot read {brief(text)}; write 'T 0,3 1,2 1,3 2,3' or 'T=...#/..##/...#'"
        )
    name, reader = find(name.strip(), names, "piece"), Reader(puzzle.spec.grid)
    drawn = reader.placed(picture.split("|"), text, name, frame_of(puzzle.spec.cells))
    for doubt in reader.notes():
        note(doubt)
    return Placement(name, frozenset(drawn))


def _drop(puzzle: Neighbours, text: str) -> Drop:
    match = re.fullmatch(r"(\d{1,9})[,\s]+(\d{1,9})[,\s:=]*(\D\S*|(?<=\s)\S+)", text)
    if not (match := match or re.fullmatch(r"(\d)(\d)(\D+)", text)):
        raise InputError(
            f"cannot read {brief(text)}; write a row, a column and a colour: '0,2 red'"
        )
    colours, word = list(puzzle.spec.marbles), fold(match[3].strip())
    initial = abbreviated(word, colours)
    exact = [colour for colour in colours if fold(colour) == word]
    colour = (exact or initial)[0] if exact or len(initial) == 1 else find(word, colours, "colour")
    return Drop(int(match[1]), int(match[2]), colour)
