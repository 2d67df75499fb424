"""Brute force, from the definitions alone. It imports nothing from everyway.

Its geometry is that of real points in space, where everyway's is whole numbers on a lattice.
"""

import math
from functools import cache
from itertools import combinations, permutations, product
from operator import add, sub
from typing import NamedTuple

HEIGHT = math.sqrt(3) / 2
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class Piece(NamedTuple):
    name: str
    cells: dict  # each cell's colour, or None
    low: int = 1
    high: int | None = 1
    orient: str = "free"  # or "at", for a piece placed in advance


class Packing(NamedTuple):
    grid: str
    board: dict  # each cell's colour, or None
    optional: frozenset
    pieces: list
    apart: frozenset = frozenset()  # pairs of names, in both orders
    rim: frozenset = frozenset()
    periods: tuple = (0, 0)  # of the rows and of the columns, if they wrap
    maximise: str = ""


@cache
def points(grid, cell):
    """The centre, and for a triangle also the corners, which tell the way that it points."""
    if grid in ("square", "cube"):
        return [cell]
    if grid == "sphere":
        layer, row, column = cell
        return [(row + layer / 2, column + layer / 2, layer / math.sqrt(2))]
    row, column = cell
    if grid == "hex":
        return [(row * HEIGHT, column / 2)]
    tip, base = (row, row + 1) if (row + column) % 2 == 0 else (row + 1, row)
    corners = [(tip, column), (base, column - 1), (base, column + 1)]
    return [(y * HEIGHT, x / 2) for y, x in [((tip + 2 * base) / 3, column), *corners]]


def motions(grid):
    """Each is a matrix, and whether it mirrors. The identity comes first."""
    if grid == "cube":
        for axes, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
            inversions = sum(a > b for a, b in combinations(axes, 2))
            matrix = [[signs[i] * (axes[i] == j) for j in range(3)] for i in range(3)]
            yield matrix, math.prod(signs) * (-1) ** inversions < 0
        return
    turns = 4 if grid == "square" else 6
    for flip, turn in product((1, -1), range(turns)):
        cos, sin = math.cos(math.tau * turn / turns), math.sin(math.tau * turn / turns)
        yield [[cos * flip, -sin], [sin * flip, cos]], flip < 0


def rounded(figure):
    return frozenset(tuple(round(x * 1000) for x in point) for point in figure)


def fits(grid, matrix, cells, board):
    """Each way to slide the turned cells onto the board, as a map from cell to cell."""
    lookup = {rounded(points(grid, cell)): cell for cell in board}
    turned = {
        cell: [
            [sum(map(math.prod, zip(row, p, strict=True))) for row in matrix]
            for p in points(grid, cell)
        ]
        for cell in cells
    }
    anchor = next(iter(turned.values()))[0]
    for target in board:
        shift = list(map(sub, points(grid, target)[0], anchor))
        moved = {}
        for cell, figure in turned.items():
            moved[cell] = lookup.get(rounded(map(add, point, shift) for point in figure))
            if moved[cell] is None:
                break
        else:
            yield moved


def ball_fits(cells, board):
    """Each map of the balls into the board that keeps all distances, and whether it must mirror."""
    cells, centres = list(cells), {cell: points("sphere", cell)[0] for cell in (*cells, *board)}

    def keeps(pairs):
        return all(math.isclose(math.dist(*a), math.dist(*b)) for a, b in pairs)

    def volumes(balls):
        for first, *others in combinations(map(centres.get, balls), 4):
            a, b, c = ([*map(sub, other, first)] for other in others)
            yield sum(a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for i in range(3))

    def extend(images):
        if len(images) == len(cells):
            mirror = any(
                a * b < -1e-6 for a, b in zip(volumes(cells), volumes(images), strict=True)
            )
            yield dict(zip(cells, images, strict=True)), mirror
            return
        own = centres[cells[len(images)]]
        for image in board:
            before = zip(cells, images, strict=False)
            if keeps(((own, centres[a]), (centres[image], centres[b])) for a, b in before):
                yield from extend([*images, image])

    return extend([])


def wrapped_fits(matrix, cells, board, periods):
    """The same as `fits` on a tube or a torus."""
    turned = {c: [round(row[0] * c[0] + row[1] * c[1]) for row in matrix] for c in cells}
    for target in board:
        shift = list(map(sub, target, next(iter(turned.values()))))
        moved = {c: around(map(add, point, shift), periods) for c, point in turned.items()}
        if len(set(moved.values()).intersection(board)) == len(cells):
            yield moved


def around(cell, periods):
    return tuple(n % period if period else n for n, period in zip(cell, periods, strict=True))


def ways_to_lie(grid, orient, cells, board, periods=(0, 0)):
    """Each as a map from cell to cell."""
    if grid == "sphere":
        if orient == "fixed":
            return list(fits("cube", next(motions("cube"))[0], cells, board))
        return [own for own, mirror in ball_fits(cells, board) if orient == "free" or not mirror]
    if any(periods):
        return [f for m in turnings(grid, orient) for f in wrapped_fits(m, cells, board, periods)]
    return [f for m in turnings(grid, orient) for f in fits(grid, m, cells, board)]


def board_motions(puzzle):
    """Each map of the board onto itself, and whether it mirrors."""
    grid, board, periods = puzzle.grid, puzzle.board, puzzle.periods
    if grid == "sphere":
        yield from ball_fits(board, board)
        return
    for matrix, mirror in motions(grid):
        if not any(periods):
            yield from ((moved, mirror) for moved in fits(grid, matrix, board, board))
        elif round(matrix[0][0]) or periods[0] == periods[1]:
            yield from ((moved, mirror) for moved in wrapped_fits(matrix, board, board, periods))


def turnings(grid, orient):
    every = list(motions(grid))
    return [
        m
        for m, mirror in every[: 1 if orient == "fixed" else None]
        if orient == "free" or not mirror
    ]


def are_copies(grid, one, other):
    return (
        (one.orient == other.orient != "at")
        and len(one.cells) == len(other.cells)
        and any(
            all(one.cells[a] == other.cells[b] for a, b in moved.items())
            for moved in ways_to_lie(grid, one.orient, one.cells, other.cells)
        )
    )


def placements(puzzle, piece):
    grid, board = puzzle.grid, puzzle.board
    maps = [{cell: cell for cell in piece.cells}]
    if piece.orient != "at":
        maps = ways_to_lie(grid, piece.orient, piece.cells, board, puzzle.periods)
    return {
        frozenset(moved.values())
        for moved in maps
        if all(
            None in (piece.cells[a], board[b]) or piece.cells[a] == board[b]
            for a, b in moved.items()
        )
    }


def share_an_edge(grid, a, b, periods=(0, 0)):
    if any(periods):
        return any(around(map(add, a, step), periods) == b for step in STEPS)
    distance = math.dist(points(grid, a)[0], points(grid, b)[0])
    return math.isclose(distance, 2 * HEIGHT / 3 if grid == "triangle" else 1)


def packings(puzzle, on_step=lambda: None):
    """Each is a set of (name, cells)."""
    grid, board = puzzle.grid, puzzle.board
    touching = {a: {b for b in board if share_an_edge(grid, a, b, puzzle.periods)} for a in board}
    sides = {"square": 4, "cube": 6, "hex": 6, "triangle": 3, "sphere": 12}[grid]
    if any(puzzle.periods):  # on a narrow board, two sides may border one cell
        sides = len({around(step, puzzle.periods) for step in STEPS})
    moves = [
        (piece.name, cells)
        for piece in puzzle.pieces
        for cells in placements(puzzle, piece)
        if piece.name not in puzzle.rim or any(len(touching[cell]) < sides for cell in cells)
    ]

    def fill(free, laid):
        on_step()
        used = [sum(name == piece.name for name, _ in laid) for piece in puzzle.pieces]
        pairs = list(zip(puzzle.pieces, used, strict=True))
        if any(piece.high is not None and n > piece.high for piece, n in pairs):
            return
        if not free:
            if all(n >= piece.low for piece, n in pairs):
                yield frozenset(laid)
            return
        first = min(free)
        if first in puzzle.optional:
            yield from fill(free - {first}, laid)
        for name, cells in moves:
            if first in cells and cells <= free:
                beside = set().union(*(touching[cell] for cell in cells))
                if not any((name, other) in puzzle.apart and beside & its for other, its in laid):
                    yield from fill(free - cells, [*laid, (name, cells)])

    found = fill(frozenset(board), [])
    if not puzzle.maximise:
        return found
    found = list(found)
    best = max((worth(puzzle, solution) for solution in found), default=0)
    return (solution for solution in found if worth(puzzle, solution) == best)


def worth(puzzle, solution):
    return sum(len(cells) if puzzle.maximise == "cells" else 1 for _, cells in solution)


def packing_symmetries(puzzle):
    """Each is a function on solutions, and whether it mirrors."""
    board, places = puzzle.board, {p.name: placements(puzzle, p) for p in puzzle.pieces}
    traits = {p.name: (p.low, p.high, p.name in puzzle.rim) for p in puzzle.pieces}
    for moved, mirror in board_motions(puzzle):
        if any(
            board[a] != board[b] or (a in puzzle.optional) != (b in puzzle.optional)
            for a, b in moved.items()
        ):
            continue
        images = {n: {frozenset(map(moved.get, c)) for c in own} for n, own in places.items()}
        for order in permutations(places):
            becomes = dict(zip(places, order, strict=True))
            if all(
                images[a] == places[b] and traits[a] == traits[b] for a, b in becomes.items()
            ) and all((becomes[a], becomes[b]) in puzzle.apart for a, b in puzzle.apart):
                yield _moving(becomes, moved), mirror
                break


def _moving(names, cells):
    return lambda solution: frozenset((names[n], frozenset(map(cells.get, c))) for n, c in solution)


def three_counts(solutions, symmetries):
    symmetries = list(symmetries)
    classes = (
        {
            frozenset(move(s) for move, mirror in symmetries if mirrors or not mirror)
            for s in solutions
        }
        for mirrors in (False, True)
    )
    return len(solutions), *map(len, classes)


def neighbours(holes, marbles, adjacency):
    """Each finished play as a set of (row, column, colour), with its number of move orders."""
    reach = 1.5 if adjacency == "king" else 1
    layer = {frozenset(): 1}
    for _ in range(min(len(holes), sum(marbles.values()))):
        after = {}
        for played, orders in layer.items():
            filled = {(row, column): colour for row, column, colour in played}
            now = holes | filled
            for hole, colour in product(holes.keys() - filled.keys(), marbles):
                if list(filled.values()).count(colour) < marbles[colour] and all(
                    now[other] != colour for other in now if math.dist(hole, other) <= reach
                ):
                    state = played | {(*hole, colour)}
                    after[state] = after.get(state, 0) + orders
        layer = after
    return layer


def neighbours_symmetries(holes):
    for matrix, mirror in motions("square"):
        for moved in fits("square", matrix, holes, holes):
            if all(holes[a] == holes[b] for a, b in moved.items()):
                yield lambda s, to=moved: frozenset((*to[r, c], k) for r, c, k in s), mirror


def assignments(variables, constraints, shown):
    """The sets of true shown variables."""
    return {
        frozenset(v for v in shown if values[v - 1])
        for values in product((False, True), repeat=variables)
        if all(
            low <= sum(values[abs(x) - 1] == (x > 0) for x in literals) <= high
            for literals, low, high in constraints
        )
    }


def closure(generators, variables):
    """All products of permutations of 0..variables, each with whether it mirrors."""
    found = [(tuple(range(variables + 1)), False)]
    for image, mirror in found:
        products = {(tuple(g[v] for v in image), mirror != flips) for g, flips in generators}
        found += sorted(products.difference(found))
    return found


WAYS = [way for way in product((-1, 0, 1), repeat=3) if sum(map(abs, way)) == 1]


def shifted(cells, way, distance=1):
    return frozenset(tuple(x + distance * d for x, d in zip(c, way, strict=True)) for c in cells)


def room(going, still, way):
    """How far the cubes can slide past the others, which may be infinitely far."""
    axis = next(n for n in range(3) if way[n])
    lines = {}
    for cell in still:
        lines.setdefault(cell[:axis] + cell[axis + 1 :], []).append(cell[axis])
    distances = (
        (other - cell[axis]) * way[axis]
        for cell in going
        for other in lines.get(cell[:axis] + cell[axis + 1 :], ())
    )
    return min((distance - 1 for distance in distances if distance > 0), default=math.inf)


def can_be_laid(piece, others, grid="cube", table=0):
    """Whether it has a straight way in that is not from below, and then rests on something."""
    laid = frozenset().union(*others)
    if grid == "cube":
        is_free = any(room(piece, laid, way) == math.inf for way in WAYS if way[0] >= 0)
        rests = not laid.isdisjoint(shifted(piece, (-1, 0, 0)))
    else:
        pairs = [(a, b, aside(a, b)) for a in piece for b in laid]
        is_free = not any(b[0] > a[0] and distance < 1 for a, b, distance in pairs)
        rests = any(b[0] == a[0] - 1 and distance < 1 for a, b, distance in pairs)
    return is_free and (rests or min(piece)[0] == table)


def aside(a, b):
    """The distance between two balls as seen from above."""
    return math.dist(*([row + layer / 2, column + layer / 2] for layer, row, column in (a, b)))


def is_an_order(pieces, *rules):
    return all(can_be_laid(piece, pieces[:n], *rules) for n, piece in enumerate(pieces))


@cache
def can_be_built(pieces, *rules):
    """Whether the set of pieces has an order in which each can be laid. It tries all."""
    return not pieces or any(
        can_be_laid(last, pieces - {last}, *rules) and can_be_built(pieces - {last}, *rules)
        for last in pieces
    )


def first_separation(pieces):
    """The fewest moves until a subset is free, and the two halves then; or None."""
    subsets = [s for n in range(1, len(pieces)) for s in combinations(range(1, len(pieces)), n)]
    layer, moves = [tuple(pieces)], 1
    seen = set(layer)
    while layer:
        before, layer = layer, []
        for lying, subset, way in product(before, subsets, WAYS):
            going, still = ([p for n, p in enumerate(lying) if (n in subset) == k] for k in (1, 0))
            most = room(frozenset().union(*going), frozenset().union(*still), way)
            if most == math.inf:
                return moves, going, still
            for distance in range(1, most + 1):
                moved = tuple(
                    shifted(p, way, distance) if n in subset else p for n, p in enumerate(lying)
                )
                if moved not in seen:
                    seen.add(moved)
                    layer.append(moved)
        moves += 1
    return None


def comes_apart(pieces):
    found = len(pieces) > 1 and first_separation(pieces)
    return len(pieces) < 2 or bool(found and comes_apart(found[1]) and comes_apart(found[2]))


def separations(solution):
    """Plays a solution's JSON. For each separation: its moves, and the pieces before those."""
    lying = [frozenset(map(tuple, piece["cells"])) for piece in solution["pieces"]]
    parts, found = {frozenset(range(len(lying))): (0, list(lying))}, []
    for slide in solution["slides"]:
        going, distance = frozenset(slide["pieces"]), sum(map(abs, slide["by"]))
        (part,) = [part for part in parts if going < part]
        way, (moves, start) = tuple(n // distance for n in slide["by"]), parts.pop(part)
        most = room(
            *(frozenset().union(*(lying[n] for n in s)) for s in (going, part - going)), way
        )
        assert way in WAYS and most >= (math.inf if slide.get("leaves") else distance)
        if slide.get("leaves"):
            found.append((moves + 1, start))
            parts |= {half: (0, [lying[n] for n in half]) for half in (going, part - going)}
        else:
            parts[part] = moves + 1, start
            lying = [shifted(p, way, distance) if n in going else p for n, p in enumerate(lying)]
    return found
