"""Builds and draws the first levels of the search tree, with the solutions beneath each node."""

from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from everyway.backends.dfs.walk import Walk
from everyway.cli.command import (
    LOADING,
    PICTURE_FORMATS,
    TIME_LIMIT,
    Argument,
    command,
    positive_integer,
)
from everyway.cli.console import note
from everyway.cli.inputs import puzzle_and_output
from everyway.families.puzzle import PlacementPuzzle, Puzzle
from everyway.games.puzzle import GamePuzzle
from everyway.modelling.rules import Move, Rules, State
from everyway.output.saving import encode
from everyway.pictures.sheet import LETTER, MARGIN, Figure, Sheet
from everyway.pictures.stamps import element
from everyway.questions.game_states import state_graph
from everyway.questions.inquiry import Inquiry, narrowed
from everyway.search.formulation import PuzzleFormulation
from everyway.search.options import Options
from everyway.search.search import Search
from everyway.support import limits
from everyway.support.cancelling import Cancelled, Deadline, check_cancelled
from everyway.support.errors import ResourceError
from everyway.support.text import digits, plural, printable, width

# A picture with more nodes than this cannot be read.
_MOST_NODES = 5000
# Drawing a tree recurses once for each level, so the depth must stay within Python's stack.
_MOST_LEVELS = 200
# The time limit of the command if none is given. The counts in a large tree could take for ever.
_DEFAULT_SECONDS = 60
# When the time for counting is up, this much longer is allowed for adding the remaining nodes.
_SECONDS_FOR_THE_SHAPE = 0.25
# The picture sets leaves in rows of this many. More would make it too wide to read.
_LEAVES_PER_ROW = 12
_DEAD_END_INK = "#b3261e"
_PALE_INK = "#77777f"
_SOLVABLE_INK = "#00694c"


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
    waiting = deque([(tree.root, True)])  # each node, with whether its parent may have solutions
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
            # If only shortest plays count, a goal may have been reached in too many moves, so
            # `count` has to decide whether it is a solution.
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
    """Returns a counter for a game's nodes. Shortest plays need only one search for all nodes."""
    inquiry = Inquiry(game, {})
    inquiry.deadline = deadline

    def finals(node: TreeNode) -> tuple[int, bool]:
        rest = game.after(node.moves, shortest=False)
        result = Search(rest, inquiry.options, listing=False, deadline=deadline).finish()
        return result.all, result.complete

    def plays(node: TreeNode) -> tuple[int, bool]:
        state = game.system.key(game.rules.facts(node.state))
        return graph.plays(state, game.spent_on(node.moves)), True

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


def _sheet(tree: Tree) -> Sheet:
    """Draws the tree from left to right, with a small board for each node."""
    puzzle, rules = tree.puzzle, tree.puzzle.rules
    assert rules
    remark = "Each edge is a move. Pale boards have no solution beneath them."
    remark += " The tree is cut at its cap on nodes." if tree.cut else ""
    sheet = Sheet(f"{puzzle.heading}: the search tree", remark)
    steps = {id(n): puzzle.scenes.steps(n.moves, rules.facts(n.state)) for n in tree.root.walk()}
    scenes = {key: puzzle.scenes.board.then(*path) for key, path in steps.items()}
    painter = sheet.painter(scenes.values())
    scale = min(1, 90 / min(painter.width, 2 * painter.height), 260 / painter.width)
    node_width: float = max(painter.width * scale, 64)
    node_height: float = painter.height * scale

    def line(path: str) -> None:
        element(sheet.root, "path", d=path, fill="none", stroke="#8a8a93")

    def draw_node(node: TreeNode, x: float, y: float) -> None:
        path = steps[id(node)]
        marked = (
            path[-1].marked if path and (puzzle.scenes.shows_each_move or painter.is_solid) else ()
        )
        sheet.draw(Figure(painter, scenes[id(node)], marked=marked), x, y, scale)
        has_no_solution = node.complete and not node.solutions
        if has_no_solution:
            veil = {"width": node_width, "height": node_height, "fill": "#fff", "opacity": 0.55}
            element(sheet.root, "rect", None, x=x, y=y, **veil)
        move = (path[-1].caption or str(node.moves[-1])) if node.moves else "start"
        sheet.label(move, x + 12, y - 3, min(8.5, node_width / (0.6 * width(move) + 2)))
        if node.verdict == "dead end":
            ink = _DEAD_END_INK
        else:
            ink = _PALE_INK if has_no_solution else _SOLVABLE_INK
        size = min(9, node_width / LETTER / len(node.verdict))
        sheet.label(node.verdict, x + 1, y + node_height + 9, size, fill=ink)
        if node.children and (hidden := node.branches - len(node.children)):
            sheet.label(
                f"+{hidden} moves not drawn", x + 1, y + node_height + 18, 7, fill=_PALE_INK
            )
        sheet.right = max(sheet.right, x + node_width + MARGIN)

    def draw_subtree(node: TreeNode, x: float, y: float) -> float:
        """Draws the node and its descendants, and returns the y at which the next row starts."""
        draw_node(node, x, y)
        if not node.children:
            return y + node_height + 40
        trunk = x + node_width + 10  # the x of the vertical line from which the children branch
        per_row = 1 if any(child.children for child in node.children) else _LEAVES_PER_ROW
        line(f"M{x + painter.width * scale},{y + node_height / 2}H{trunk}V{y - 16}")
        top = y
        for start in range(0, len(node.children), per_row):
            below = y
            for column, child in enumerate(node.children[start : start + per_row]):
                left = trunk + 8 + column * (node_width + 10)
                line(f"M{trunk},{top - 16}V{y - 16}H{left + 7}V{y + 1}")
                below = draw_subtree(child, left, y)
            y = below
        return y

    sheet.top = draw_subtree(tree.root, MARGIN, sheet.top + 26) - 24
    return sheet


@command(
    *LOADING,
    Argument(
        "--depth", "levels to draw (default 2)", metavar="N", type=positive_integer, default=2
    ),
    Argument(
        "--nodes",
        "draw at most this many (default 200)",
        metavar="N",
        type=positive_integer,
        default=200,
    ),
    TIME_LIMIT,
    formats=PICTURE_FORMATS,
)
def run_tree(arguments: Namespace) -> int:
    """Writes the tree as indented text or as a picture."""
    with puzzle_and_output(arguments) as (puzzle, out):
        seconds = _DEFAULT_SECONDS if arguments.time_limit is None else arguments.time_limit
        tree = grow(puzzle, arguments.depth, arguments.nodes, Deadline(seconds))
        out.write(f"{tree}\n" if out.format == "text" else encode(_sheet(tree), out.format))
    if tree.cut:
        note(f"the tree is cut at {arguments.nodes} nodes; --nodes N draws more")
    if all(node.complete for node in tree.root.walk()):
        return 0
    note("a limit was reached, so the counts marked + are lower bounds")
    return 3
