"""Says whether a puzzle can still be finished after some moves, how, and what is forced."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple, Protocol, runtime_checkable

from everyway.cli.command import LOADING, SOLVING, TAKE_APART, Argument, command
from everyway.cli.inputs import puzzle_and_output, search_options
from everyway.families.puzzle import PlacementPuzzle, Puzzle, require
from everyway.formats.loading import PuzzleLike
from everyway.games.method import searches_states
from everyway.games.plays import Plays
from everyway.games.puzzle import GamePuzzle
from everyway.games.timeline import Spent
from everyway.modelling.rules import Move
from everyway.pictures import terminal
from everyway.questions.game_states import state_graph
from everyway.questions.inquiry import Inquiry
from everyway.support.errors import IllegalMove, errors_at
from everyway.support.text import json_document, plural, printable

# The pieces of a solid cannot always be put in one by one. This many solutions are tried in search
# of one whose pieces can. Trying more would succeed more often, but would make a failure slower.
_TRIED_FOR_AN_ORDER = 200


@runtime_checkable
class Hintable(Protocol):
    """A puzzle whose moves a user can type. For a user's model, facts take the place of moves."""

    def parse_move(self, move: Any) -> Move:
        """Returns the move that a user has typed, or has taken from a solution."""

    def move_text(self, move: Move) -> str:
        """Returns the move as a user would type it."""


@runtime_checkable
class _HasGivenMoves(Protocol):
    """A puzzle in which some moves may be made in advance."""

    def given(self) -> list[Move]: ...


@runtime_checkable
class _OrdersMoves(Protocol):
    """A puzzle whose moves are physically possible only in some orders, as in a solid packing."""

    def in_order(self, played: Sequence[Move], rest: Sequence[Move]) -> list[Move] | None:
        """Returns `rest` in an order that is possible after `played`, or None if there is none."""


def _hintable(puzzle: Puzzle) -> Hintable:
    what_is_for = "hints are for packings, games and models of your own"
    hintable: Hintable = require(puzzle, Hintable, what_is_for)
    return hintable


def _move_line(puzzle: Puzzle, move: Move) -> str:
    return f"  {printable(_hintable(puzzle).move_text(move))}"


class _ShortestPlays(NamedTuple):
    """A summary of a game's shortest plays."""

    cost: int | None  # None if there is no play
    first_moves: Counter[Move]  # how many plays begin with each move
    common_start: tuple[Move, ...] = ()  # the moves with which all of them begin
    example: tuple[Move, ...] = ()


@dataclass(frozen=True)
class Hint:
    """The ways in which a puzzle can be finished after some moves."""

    puzzle: Puzzle
    played: tuple[Move, ...]
    ways: int  # the solutions that can still be reached, with symmetric ones counted separately
    forced: tuple[Move, ...]  # the moves that all of those have, in an order that can be played
    remaining: int | None = None  # in a game, the fewest moves or the least cost to a goal
    best: tuple[tuple[Move, int], ...] = ()  # in a game, next moves with their numbers of plays
    reason: str | None = None  # why it cannot be finished, if a simple reason is known
    finish: tuple[Move, ...] = ()  # the further moves of one way; in a game, of a shortest way
    buildable: bool = True  # whether those moves are physically possible after the played ones

    def to_json(self, *, finish: bool = False) -> str:
        text = _hintable(self.puzzle).move_text
        fields: dict[str, Any] = {"solvable": self.ways > 0, "ways": self.ways}
        fields |= {key: list(map(text, getattr(self, key))) for key in ("played", "forced")}
        if finish and self.ways:
            fields["finish"] = list(map(text, self.finish))
        if finish and not self.buildable:
            fields["buildable"] = False
        if self.remaining is not None:
            best = [{"move": text(move), "ways": ways} for move, ways in self.best]
            fields |= {"remaining": self.remaining, "best": best}
        if self.reason:
            fields["reason"] = self.reason
        return json_document(self.puzzle.name, **fields)

    def __str__(self) -> str:
        if not self.ways:
            reason = f": {self.reason}" if self.reason else ""
            return f"It cannot be finished from here{reason}."
        if self.remaining is not None:
            return "\n".join(self._game_lines(self.remaining))
        head = f"It can be finished in {plural(self.ways, 'way')}."
        forced = [_move_line(self.puzzle, move) for move in self.forced]
        return "\n".join([f"{head} Forced:", *forced] if forced else [f"{head} Nothing is forced."])

    def _game_lines(self, remaining: int) -> Iterator[str]:
        if not self.puzzle.aim.has_objective:
            yield f"{plural(self.ways, 'final')} can still be reached."
        if not self.best:
            yield "This position is a goal."
            return
        plays = plural(sum(ways for _, ways in self.best), "way")
        has_costs = isinstance(self.puzzle, GamePuzzle) and self.puzzle.has_costs
        rest = (
            f"at a further cost of {remaining}"
            if has_costs
            else f"in {plural(remaining, 'more move')}"
        )
        yield f"It can be finished {rest}, in {plays}. Best next:"
        for move, ways in self.best:
            yield f"{_move_line(self.puzzle, move)}: {plural(ways, 'way')}"


def hint(puzzle: PuzzleLike, moves: Iterable[Move] = (), **options: Any) -> Hint:
    """Plays the moves, and returns the ways in which the puzzle can then be finished.

    A move is one of a solution's moves, or text such as "T 0,3 1,2 1,3 2,3" or "0,0 white". For a
    user's model it is a fact, or text such as "0,3=5". For a game it is one of the game's labels,
    or text such as "G down".
    """
    with Inquiry(puzzle, options).watching() as inquiry:
        return _hint(inquiry, moves)


def _hint(inquiry: Inquiry, moves: Iterable[Move]) -> Hint:
    """Plays the moves, counts the solutions that have them, and finds what those share."""
    puzzle = inquiry.puzzle
    parse = _hintable(puzzle).parse_move
    played = []
    for number, move in enumerate(moves, 1):
        with errors_at(f"{puzzle.name}: move {number}"):
            played.append(parse(move))
    if isinstance(puzzle, GamePuzzle):
        return _game_hint(puzzle, tuple(played), inquiry)
    given = puzzle.given() if isinstance(puzzle, _HasGivenMoves) else []
    if isinstance(puzzle, PlacementPuzzle):
        _check_legal(puzzle, given, played)
    if puzzle.obstacle() or not (first := inquiry.some(puzzle, 1, played)):
        return Hint(puzzle, tuple(played), 0, ())
    ways = inquiry.count(puzzle, played)
    forced = finish = [move for move in first[0].choices if move not in [*played, *given]]
    if ways > 1:
        # Look for a solution without each move. Every move that it lacks is then not forced.
        for move in finish:
            if move in forced and (other := inquiry.some(puzzle, 1, played, [move])):
                forced = [kept for kept in forced if kept in other[0].choices]
    order: list[Move] | None = finish
    if isinstance(puzzle, _OrdersMoves) and (order := puzzle.in_order(played, finish)) is None:
        # This way cannot be built by hand, but another may be.
        for solution in inquiry.some(puzzle, _TRIED_FOR_AN_ORDER, played):
            further = [move for move in solution.choices if move not in [*played, *given]]
            if (order := puzzle.in_order(played, further)) is not None:
                break
    rest = tuple(order or finish)
    buildable = order is not None
    return Hint(puzzle, tuple(played), ways, tuple(forced), finish=rest, buildable=buildable)


def _game_hint(game: GamePuzzle, played: tuple[Move, ...], inquiry: Inquiry) -> Hint:
    """Solves what remains of the game. A move is forced if every shortest play makes it next."""
    rest = game.after(played, shortest=True)
    if reason := rest.obstacle():
        return Hint(game, played, 0, (), reason=reason)
    summarise = _by_states if searches_states(inquiry.options) else _by_listing
    remaining, first, forced, example = summarise(rest, inquiry)
    if remaining is None:
        left = f"most_moves leaves {plural(rest.most_moves or 0, 'move')}"
        return Hint(game, played, 0, (), reason=None if rest.most_moves is None else left)
    best = tuple(sorted(first.items(), key=lambda pair: (-pair[1], game.move_text(pair[0]))))
    if game.shortest:
        return Hint(game, played, first.total() or 1, forced, remaining, best, finish=example)
    finals = inquiry.total(game.after(played, shortest=False))
    return Hint(game, played, finals, (), remaining, best, finish=example)


def _by_states(game: GamePuzzle, inquiry: Inquiry) -> _ShortestPlays:
    """Reads the summary off the graph of the game's states, following one play to its end."""
    graph = state_graph(inquiry, game, game.most_moves, shortest=True)
    if not graph.finals.all:
        return _ShortestPlays(None, Counter())
    plays = Plays(graph)
    branches = list(plays.branches_at(0))
    example = game.moves_through(branch.turn for branch, _ in branches)
    forced = len(list(takewhile(lambda pair: not pair[1], branches)))  # these have no alternative
    first = plays.onward(game.start, Spent())
    first_moves = Counter({game.moves_through([turn])[0]: ways for turn, _, ways in first})
    return _ShortestPlays(plays.best.cost, first_moves, example[:forced], example)


def _by_listing(game: GamePuzzle, inquiry: Inquiry) -> _ShortestPlays:
    """Makes the summary by listing every shortest play."""
    first_moves = Counter[Move]()
    common_start = None
    play: tuple[Move, ...] = ()
    search = inquiry.search(game, symmetry="none")
    for solution in inquiry.every(search):
        play = solution.moves
        first_moves.update(play[:1])
        pairs = zip(play if common_start is None else common_start, play, strict=False)
        common_start = tuple(move for move, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    return _ShortestPlays(search.result.optimum, first_moves, common_start or (), play)


def _check_legal(puzzle: PlacementPuzzle, given: Sequence[Move], played: Sequence[Move]) -> None:
    """Raises IllegalMove at the first move that breaks a rule."""
    rules = puzzle.rules
    state = rules.start
    in_advance = [(0, move) for move in given if move not in played]  # 0 stands for no number
    for number, move in [*in_advance, *enumerate(played, 1)]:
        if objection := rules.objection(state, move):
            which = f"move {number}" if number else "a piece placed in advance"
            raise IllegalMove(f"{puzzle.name}: {which} ({move}) is illegal: {objection}")
        state = rules.after(state, move)


@command(
    *LOADING,
    Argument(
        "moves", "such as 'T 0,3 1,2 1,3 2,3', '0,0 white' or 'G down'", metavar="MOVE", nargs="*"
    ),
    *SOLVING,
    TAKE_APART,
    Argument("--finish", "also show one way to finish", action="store_true"),
)
def run_hint(arguments: Namespace) -> None:
    """Draws the board after the moves, and says whether it can be finished."""

    def draw(moves: tuple[Move, ...], *, mark_last: bool) -> None:
        scene = puzzle.scenes.position(moves)
        marked = scene.patches[-1:] if mark_last else ()
        out.line(terminal.text(terminal.position_block(scene, marked, out.style)))

    with puzzle_and_output(arguments) as (puzzle, out):
        answer = hint(puzzle, arguments.moves, **search_options(arguments))
        if out.format != "text":
            out.line(answer.to_json(finish=arguments.finish))
            return
        draw(answer.played, mark_last=bool(answer.played))
        out.line(f"\n{answer}")
        if arguments.finish and answer.finish:
            unbuildable = ", which a hand cannot build from here piece by piece"
            out.line(f"\nOne way to finish{'' if answer.buildable else unbuildable}:")
            for move in answer.finish:
                out.line(_move_line(puzzle, move))
            draw((*answer.played, *answer.finish), mark_last=False)
