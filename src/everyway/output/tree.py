"""Draws a search tree from left to right. The last level stands in rows, which keeps it compact."""

from everyway.pictures.sheet import LETTER, MARGIN, Figure, Sheet
from everyway.pictures.stamps import element
from everyway.questions.tree import Node, Tree
from everyway.support.text import width

_ROW = 12  # leaves; more would make the sheet too wide to read


def tree_sheet(tree: Tree) -> str:
    """The tree as SVG, with a small board for each node."""
    puzzle, rules = tree.puzzle, tree.puzzle.rules
    assert rules
    remark = "Each edge is a move. Pale boards have no solution beneath them."
    remark += " The tree is cut at its cap on nodes." if tree.cut else ""
    sheet = Sheet(f"{puzzle.heading}: the search tree", remark)
    steps = {id(n): puzzle.steps(n.moves, rules.facts(n.state)) for n in tree.root.walk()}
    scenes = {key: puzzle.board().then(*own) for key, own in steps.items()}
    painter = sheet.painter(scenes.values())
    scale = min(1, 90 / min(painter.width, 2 * painter.height), 260 / painter.width)
    wide: float = max(painter.width * scale, 64)
    tall: float = painter.height * scale

    def line(path: str) -> None:
        element(sheet.root, "path", d=path, fill="none", stroke="#8a8a93")

    def board(node: Node, x: float, y: float) -> None:
        own = steps[id(node)]
        marked = own[-1].marked if own and (puzzle.shows_each_move or painter.is_solid) else ()
        sheet.draw(Figure(painter, scenes[id(node)], marked=marked), x, y, scale)
        barren = node.complete and not node.solutions
        if barren:
            veil = {"width": wide, "height": tall, "fill": "#fff", "opacity": 0.55}
            element(sheet.root, "rect", None, x=x, y=y, **veil)
        move = (own[-1].caption or str(node.moves[-1])) if node.moves else "start"
        sheet.label(move, x + 12, y - 3, min(8.5, wide / (0.6 * width(move) + 2)))
        ink = "#b3261e" if node.verdict == "dead end" else "#77777f" if barren else "#00694c"
        size = min(9, wide / LETTER / len(node.verdict))
        sheet.label(node.verdict, x + 1, y + tall + 9, size, fill=ink)
        if node.children and (hidden := node.branches - len(node.children)):
            sheet.label(f"+{hidden} moves not drawn", x + 1, y + tall + 18, 7, fill="#77777f")
        sheet.right = max(sheet.right, x + wide + MARGIN)

    def subtree(node: Node, x: float, y: float) -> float:
        """Returns where the next row starts."""
        board(node, x, y)
        trunk, size = x + wide + 10, _ROW if not any(c.children for c in node.children) else 1
        if not node.children:
            return y + tall + 40
        line(f"M{x + painter.width * scale},{y + tall / 2}H{trunk}V{y - 16}")
        top = y
        for start in range(0, len(node.children), size):
            below = y
            for column, child in enumerate(node.children[start : start + size]):
                left = trunk + 8 + column * (wide + 10)
                line(f"M{trunk},{top - 16}V{y - 16}H{left + 7}V{y + 1}")
                below = subtree(child, left, y)
            y = below
        return y

    sheet.top = subtree(tree.root, MARGIN, sheet.top + 26) - 24
    return sheet.svg()
