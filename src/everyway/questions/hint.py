"""Can a puzzle still be finished from here, in how many ways, and what is forced?"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

from everyway.families.puzzle import Puzzle
from everyway.formats.loading import PuzzleLike
from everyway.games.puzzle import GamePuzzle
from everyway.games.timeline import Turn
from everyway.modelling.rules import Move
from everyway.pictures import terminal
from everyway.questions import command
from everyway.questions.command import Argument, Command
from everyway.questions.inquiry import Inquiry
from everyway.questions.replies import (
    Reply,
    Request,
)
from everyway.support.errors import IllegalMove, place
from everyway.support.text import json_document, plural, printable

# An order that a hand can follow is sought among this many ways to finish a solid.
_TRIED_FOR_AN_ORDER = 200


class Outlook(NamedTuple):
    """What is known of a game's shortest plays."""

    length: int | None  # if there are any
    first: Counter[Move]  # how many begin with each move
    shared: tuple[Move, ...] = ()  # how they all begin
    one: tuple[Move, ...] = ()


@dataclass(frozen=True)
class Hint:
    """What is left of a puzzle after some moves."""

    puzzle: Puzzle
    played: tuple[Move, ...]
    ways: int  # of `all`, the solutions that can still be reached
    forced: tuple[Move, ...]  # in every one of those, in an order in which they can be played
    # Of a game:
    remaining: int | None = None  # the fewest moves to a goal
    best: tuple[tuple[Move, int], ...] = ()  # next moves, with the shortest plays after each
    reason: str | None = None  # why it cannot be finished, if more is known than that
    finish: tuple[Move, ...] = ()  # the further moves of one way; of a game, a shortest
    buildable: bool = True  # a hand can make those moves after the ones that were played

    def to_json(self, *, finish: bool = False) -> str:
        text = self.puzzle.move_text
        fields: dict[str, Any] = {"solvable": self.ways > 0, "ways": self.ways}
        fields |= {key: list(map(text, getattr(self, key))) for key in ("played", "forced")}
        fields |= {"finish": list(map(text, self.finish))} if finish and self.ways else {}
        fields |= {"buildable": False} if finish and not self.buildable else {}
        if self.remaining is not None:
            best = [{"move": text(move), "ways": ways} for move, ways in self.best]
            fields |= {"remaining": self.remaining, "best": best}
        fields |= {"reason": self.reason} if self.reason else {}
        return json_document(self.puzzle.name, **fields)

    def __str__(self) -> str:
        if not self.ways:
            return f"It cannot be finished from here{f': {self.reason}' if self.reason else ''}."
        if self.remaining is not None:
            return "\n".join(self._on_game(self.remaining))
        head = f"It can be finished in {plural(self.ways, 'way')}."
        forced = [f"  {printable(self.puzzle.move_text(move))}" for move in self.forced]
        return "\n".join([f"{head} Forced:", *forced] if forced else [f"{head} Nothing is forced."])

    def _on_game(self, remaining: int) -> Iterator[str]:
        if not self.puzzle.has_objective:
            yield f"{plural(self.ways, 'final')} can still be reached."
        if not remaining:
            yield "This position is a goal."
            return
        plays = plural(sum(ways for _, ways in self.best), "way")
        yield f"It can be finished in {plural(remaining, 'more move')}, in {plays}. Best next:"
        for move, ways in self.best:
            yield f"  {printable(self.puzzle.move_text(move))}: {plural(ways, 'way')}"


def hint(puzzle: PuzzleLike, moves: Iterable[Move] = (), **options: Any) -> Hint:
    """Moves are a solution's moves, or text such as "T 0,3 1,2 1,3 2,3" or "0,0 white".

    For a model of one's own they are facts, or text such as "0,3=5". For a game they are its
    labels, or text such as "G down".
    """
    with (inquiry := Inquiry(puzzle, options)).watching():
        return _hint(inquiry.puzzle, moves, inquiry)


def _hint(puzzle: Puzzle, moves: Iterable[Move], inquiry: Inquiry) -> Hint:
    """Plays the moves, counts the solutions that have them, and finds what those share."""
    parse, played = puzzle.move_parser(), []
    for number, move in enumerate(moves, 1):
        with place(f"{puzzle.name}: move {number}"):
            played.append(parse(move))
    if isinstance(puzzle, GamePuzzle):
        return _on_game(puzzle, tuple(played), inquiry)
    given = puzzle.given()
    if puzzle.moves_are_facts:
        _play(puzzle, given, played)
    if puzzle.obstacle() or not (first := inquiry.some(puzzle, 1, played)):
        return Hint(puzzle, tuple(played), 0, ())
    ways = inquiry.count(puzzle, played)
    forced = finish = [move for move in first[0].choices if move not in [*played, *given]]
    for move in finish if ways > 1 else ():
        if move in forced and (other := inquiry.some(puzzle, 1, played, [move])):
            forced = [kept for kept in forced if kept in other[0].choices]
    order = puzzle.in_order(played, finish)
    if order is None:
        order = _buildable_finish(puzzle, played, inquiry)
    rest, buildable = tuple(order or finish), order is not None
    return Hint(puzzle, tuple(played), ways, tuple(forced), finish=rest, buildable=buildable)


def _buildable_finish(puzzle: Puzzle, played: list[Move], inquiry: Inquiry) -> list[Move] | None:
    """The further moves of some solution, in an order that a hand can follow, if one is found."""
    made = [*played, *puzzle.given()]
    for solution in inquiry.some(puzzle, _TRIED_FOR_AN_ORDER, played):
        rest = [move for move in solution.choices if move not in made]
        if (order := puzzle.in_order(played, rest)) is not None:
            return order
    return None


def _on_game(game: GamePuzzle, played: tuple[Move, ...], inquiry: Inquiry) -> Hint:
    """Solves what remains of the game. A move is forced if every shortest play makes it next."""
    rest = game.after(played, shortest=True)
    if reason := rest.obstacle():
        return Hint(game, played, 0, (), reason=reason)
    remaining, first, forced, one = (_by_states if inquiry.explores else _by_listing)(rest, inquiry)
    if remaining is None:
        left = f"most_moves leaves {plural(rest.most_moves or 0, 'move')}"
        return Hint(game, played, 0, (), reason=None if rest.most_moves is None else left)
    best = tuple(sorted(first.items(), key=lambda pair: (-pair[1], game.move_text(pair[0]))))
    if game.shortest:
        return Hint(game, played, first.total() or 1, forced, remaining, best, finish=one)
    finals = inquiry.total(game.after(played, shortest=False))
    return Hint(game, played, finals, (), remaining, best, finish=one)


def _by_states(game: GamePuzzle, inquiry: Inquiry) -> Outlook:
    from everyway.games.plays import Plays

    graph = inquiry.graph(game, game.most_moves, shortest=True)
    if not (graph.finals.all and graph.depth):
        return Outlook(0 if graph.finals.all else None, Counter())
    plays, turns, forced = Plays(graph), list[Turn](), 0
    onward = first = plays.onward(game.start, 0)
    while onward:
        forced += len(onward) == 1 and forced == len(turns)
        turns.append(turn := onward[0][0])
        onward = plays.onward(turn.state, len(turns)) if len(turns) < plays.length else []
    ways = Counter({game.moves_through([turn])[0]: ways for turn, ways in first})
    one = game.moves_through(turns)
    return Outlook(plays.length, ways, one[:forced], one)


def _by_listing(game: GamePuzzle, inquiry: Inquiry) -> Outlook:
    first, shared, search = Counter[Move](), None, inquiry.search(game, symmetry="none")
    one: tuple[Move, ...] = ()
    for solution in inquiry.every(search):
        first.update((one := solution.moves)[:1])
        alike = zip(one if shared is None else shared, one, strict=False)
        shared = tuple(move for move, _ in takewhile(lambda pair: pair[0] == pair[1], alike))
    return Outlook(search.result.optimum, first, shared or (), one)


def _play(puzzle: Puzzle, given: Sequence[Move], played: Sequence[Move]) -> None:
    """Raises IllegalMove at the first move that breaks a rule."""
    rules: Any = puzzle.rules
    state = rules.start
    for number, move in [*((0, g) for g in given if g not in played), *enumerate(played, 1)]:
        if objection := rules.objection(state, move):
            which = f"move {number}" if number else "a piece placed in advance"
            raise IllegalMove(f"{puzzle.name}: {which} ({move}) is illegal: {objection}")
        state = rules.after(state, move)


def _reply(request: Request, puzzle: Puzzle) -> Reply:
    """Yields the board after the moves, and whether it can be finished."""
    arguments = request.arguments
    answer = hint(puzzle, arguments.moves, **request.options())
    if request.format != "text":
        yield answer.to_json(finish=arguments.finish)
        return

    def picture(moves: tuple[Move, ...], *, mark_last: bool) -> str:
        scene = puzzle.position(moves)
        marked = scene.patches[-1:] if mark_last else ()
        return terminal.text(terminal.position_block(scene, marked, request.style))

    yield picture(answer.played, mark_last=bool(answer.played))
    yield f"\n{answer}"
    if arguments.finish and answer.finish:
        remark = "" if answer.buildable else ", which a hand cannot build from here piece by piece"
        yield f"\nOne way to finish{remark}:"
        for move in answer.finish:
            yield f"  {printable(puzzle.move_text(move))}"
        yield picture((*answer.played, *answer.finish), mark_last=False)


COMMAND = Command(
    summary="whether it can still be finished, what is forced, and one way",
    heading=command.PLAYING,
    arguments=(
        *command.LOADING,
        Argument(
            "moves",
            "such as 'T 0,3 1,2 1,3 2,3', '0,0 white' or 'G down'",
            metavar="MOVE",
            nargs="*",
        ),
        *command.SOLVING,
        command.TAKE_APART,
        Argument("--finish", "also show one way to finish", action="store_true"),
    ),
    reply=_reply,
)
