"""Draws a search tree from left to right. Leaves are set in rows, to keep the picture compact."""

from everyway.pictures.sheet import LETTER, MARGIN, Figure, Sheet
from everyway.pictures.stamps import element
from everyway.questions.tree import Tree, TreeNode
from everyway.support.text import width

_LEAVES_PER_ROW = 12  # more would make the sheet too wide to read
_DEAD_END_INK = "#b3261e"
_PALE_INK = "#77777f"
_SOLVABLE_INK = "#00694c"


def tree_sheet(tree: Tree) -> str:
    """The tree as SVG, with a small board for each node."""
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
        trunk = x + node_width + 10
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
    return sheet.svg()
