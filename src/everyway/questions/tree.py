"""Builds the first levels of the search tree, with the number of solutions beneath each node."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from everyway.backends.dfs.walk import Walk
from everyway.families.puzzle import PlacementPuzzle, Puzzle
from everyway.games.puzzle import GamePuzzle
from everyway.modelling.rules import Move, Rules, State
from everyway.questions import command
from everyway.questions.command import Argument, Command
from everyway.questions.game_states import state_graph
from everyway.questions.inquiry import Inquiry, narrowed
from everyway.questions.replies import CommandRequest, Drawing, ExitCode, Reply
from everyway.search.formulation import PuzzleFormulation
from everyway.search.options import Options
from everyway.search.search import Search
from everyway.support import limits
from everyway.support.cancelling import Cancelled, Deadline, check_cancelled
from everyway.support.errors import ResourceError
from everyway.support.text import digits, plural, printable

# A picture with more nodes than this cannot be read.
_MOST_NODES = 5000
# Drawing a tree recurses once for each level, so the depth must stay within Python's stack.
_MOST_LEVELS = 200
# The time limit of the command if none is given. The counts in a large tree could take for ever.
_DEFAULT_SECONDS = 60
# When the time for counting is up, this much longer is allowed for adding the remaining nodes.
_SECONDS_FOR_THE_SHAPE = 0.25


@dataclass
class TreeNode:
    """A state of play, with the moves that lead to it."""

    state: State
    moves: tuple[Move, ...]
    branches: int = 0  # the number of legal moves, whether they are drawn or not
    solved: bool = False
    solutions: int = 0  # the number of all solutions at this node or beneath it
    complete: bool = False  # False if time ran out, so that `solutions` is a lower bound
    children: list["TreeNode"] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        """What lies beneath the node, in a few words."""
        if not self.complete:
            return f"{digits(self.solutions)}+ solutions"
        if not self.branches and self.solved == bool(self.solutions):
            return "solved" if self.solved else "dead end"
        return plural(self.solutions, "solution")

    def walk(self) -> Iterator["TreeNode"]:
        """Yields the node and all nodes beneath it, each before its children."""
        yield self
        for child in self.children:
            yield from child.walk()


# Returns the number of solutions at or beneath a node, and whether that number is exact.
_NodeCounter = Callable[[TreeNode], tuple[int, bool]]


@dataclass
class Tree:
    """The first levels of a puzzle's search tree."""

    puzzle: Puzzle
    root: TreeNode
    cut: bool  # whether the cap on nodes left some of the levels out

    def __str__(self) -> str:
        lines = []
        for node in self.root.walk():
            hidden = node.branches - len(node.children)
            remark = f" (+{hidden} not shown)" if hidden and node.children else ""
            move = printable(self.puzzle.scenes.caption(node.moves[-1])) if node.moves else "start"
            lines.append(f"{'  ' * len(node.moves)}{move}: {node.verdict}{remark}")
        return "\n".join(lines)


def grow(puzzle: Puzzle, depth: int, most_nodes: int, deadline: Deadline) -> Tree:
    """Builds the tree down to `depth`, level by level, with at most `most_nodes` nodes."""
    if beyond := puzzle.rules and PuzzleFormulation(puzzle, None).beyond_rules:
        raise puzzle.refusal(f"a search tree follows the rules, which know nothing of {beyond}")
    if puzzle.rules and puzzle.aim.is_open and not isinstance(puzzle, GamePuzzle):
        puzzle = Inquiry(puzzle, {"time_limit": deadline.remaining()}).puzzle
    rules = puzzle.rules
    if rules is None:
        raise puzzle.refusal("a search tree is made of moves, and this puzzle has no rules")
    limits.require(most_nodes, _MOST_NODES, "nodes")
    limits.require(depth, _MOST_LEVELS, "levels")
    tree = Tree(puzzle, TreeNode(rules.start, ()), cut=False)
    waiting = deque([(tree.root, True)])
    size = 1
    count: _NodeCounter = partial(_count, puzzle, rules, Options(), deadline)
    most_moves = None
    if isinstance(puzzle, GamePuzzle):
        count = _count_in_game(puzzle, deadline)
        most_moves = puzzle.most_moves
    with suppress(Cancelled), Deadline(deadline.remaining() + _SECONDS_FOR_THE_SHAPE).watching():
        while waiting:
            check_cancelled()
            node, may_have_solutions = waiting.popleft()
            moves = [] if len(node.moves) == most_moves else list(rules.moves(node.state))
            node.branches = len(moves)
            node.solved = rules.solved(node.state)
            # If only shortest plays count, a goal may have been reached in too many moves.
            is_solution = node.solved and not puzzle.aim.has_objective
            if may_have_solutions and (moves or node.solved != is_solution):
                node.solutions, node.complete = count(node)
            else:
                node.solutions = int(is_solution)
                node.complete = True
            if len(node.moves) < depth:
                tree.cut |= size + len(moves) > most_nodes
                for move in moves[: most_nodes - size]:
                    node.children.append(
                        TreeNode(rules.after(node.state, move), (*node.moves, move))
                    )
                    waiting.append((node.children[-1], bool(node.solutions) or not node.complete))
                size += len(node.children)
    return tree


def _count_in_game(game: GamePuzzle, deadline: Deadline) -> _NodeCounter:
    """Returns a counter for a game's nodes. For shortest plays, one search serves them all."""
    inquiry = Inquiry(game, {})
    inquiry.deadline = deadline

    def finals(node: TreeNode) -> tuple[int, bool]:
        rest = game.after(node.moves, shortest=False)
        result = Search(rest, inquiry.options, listing=False, deadline=deadline).finish()
        return result.all, result.complete

    def plays(node: TreeNode) -> tuple[int, bool]:
        return graph.plays(game.system.key(game.rules.facts(node.state)), len(node.moves)), True

    if game.obstacle():
        return lambda node: (0, True)
    if not game.shortest:
        return finals
    try:
        with inquiry.watching():
            graph = state_graph(inquiry, game, game.most_moves, shortest=True)
            graph.count_plays()
    except ResourceError:
        return lambda node: (0, False)
    return plays


def _count(
    puzzle: Puzzle, rules: Rules, options: Options, deadline: Deadline, node: TreeNode
) -> tuple[int, bool]:
    """Counts the solutions at or beneath the node, and says whether all were found in time."""
    if deadline.reason():
        return 0, False
    # Where the solutions beneath a node are simply those with its moves, a solver is far quicker.
    if isinstance(puzzle, PlacementPuzzle) and not puzzle.solutions_nest:
        result = narrowed(puzzle, options, deadline, node.moves).finish()
        return result.all, result.complete
    seen = set()
    try:
        for found in Walk(rules, node.state, options.memory).solved_states(deadline):
            if found:
                seen.add(frozenset(rules.facts(found[0])))
    except Cancelled:
        return len(seen), False
    return len(seen), True


def _reply(request: CommandRequest, puzzle: Puzzle) -> Reply:
    """Yields the tree as indented text or as a picture."""
    arguments = request.arguments
    seconds = _DEFAULT_SECONDS if arguments.time_limit is None else arguments.time_limit
    tree = grow(puzzle, arguments.depth, arguments.nodes, Deadline(seconds))
    yield str(tree) if request.format == "text" else Drawing("tree", tree)
    if tree.cut:
        request.note(f"the tree is cut at {arguments.nodes} nodes; --nodes N draws more")
    if not all(node.complete for node in tree.root.walk()):
        request.note("a limit was reached, so the counts marked + are lower bounds")
        yield ExitCode(3)


COMMAND = Command(
    summary="the first levels of the search tree",
    heading=command.PLAYING,
    arguments=(
        *command.LOADING,
        Argument(
            "--depth",
            "levels to draw (default 2)",
            metavar="N",
            type=command.positive_integer,
            default=2,
        ),
        Argument(
            "--nodes",
            "draw at most this many (default 200)",
            metavar="N",
            type=command.positive_integer,
            default=200,
        ),
        command.TIME_LIMIT,
    ),
    formats=command.PICTURE_FORMATS,
    reply=_reply,
)
