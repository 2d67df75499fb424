"""Random small puzzles, each as data for the brute force and as a puzzle for everyway."""

import random
from itertools import combinations, count, islice, product

from hypothesis import assume
from hypothesis import strategies as st

import everyway

from helpers import brute_force as brute

_HEXAGON = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)]
BOARDS = {
    "square": [
        list(product(range(r), range(c)))
        for r, c in [(2, 2), (1, 6), (2, 4), (3, 3), (3, 4), (4, 4)]
    ],
    "cube": [list(product(*map(range, size))) for size in [(2, 2, 2), (2, 2, 3), (1, 2, 3)]],
    "hex": [
        [(0, 2), (0, 4), (1, 1), (1, 3), (1, 5), (2, 2), (2, 4)],
        [(r, 4 - r + 2 * c) for r in range(4) for c in range(r + 1)],
        [(r, r + 2 * c + 1) for r in range(3) for c in range(3)],
    ],
    "triangle": [
        _HEXAGON,
        [(r, c) for r in range(3) for c in range(2 - r, 3 + r)],
        [(0, 4), *product((1,), range(1, 8)), (2, 1), (2, 2), (2, 3), (2, 4), (2, 5)],
        list(product(range(2), range(6))),
    ],
    "sphere": [
        [(0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1), (1, 0, 0)],  # a pyramid
        [(0, 1, 1), *product((1,), range(2), range(2)), (2, 0, 0)],  # an octahedron
        [
            (z, r, c) for z in range(3) for r in range(2 - z, 3) for c in range(3 - z)
        ],  # a tetrahedron
        [(z, 0, c) for z in range(4) for c in range(4 - z)],  # a flat triangle
        [*product((0,), range(2), range(3)), (1, 0, 0), (1, 0, 1)],
    ],
}
#: The grids, and the keys that change what a board or a solution is.
KINDS = [*BOARDS, "wrap", "maximise"]


class Choices(random.Random):
    """Random choices that Hypothesis can shrink, one by one, to the first of their options.

    Each byte makes one choice. Choices that Hypothesis draws singly lean to puzzles with no
    solution, and repeat themselves.
    """

    def __init__(self, data):
        super().__init__(data)
        self._bytes = iter(data)

    def random(self):
        byte = next(self._bytes, None)
        if byte is None:
            return super().random()
        return byte and (byte + 0.5) / 256

    def getrandbits(self, bits):
        return int(self.random() * 2**bits) if bits <= 8 else super().getrandbits(bits)

    def sample(self, population, k):
        """The library's own may draw again and again until it gets another element."""
        left = list(population)
        return [left.pop(self.randrange(len(left))) for _ in range(k)]


randoms = st.binary(min_size=200, max_size=200).map(Choices)


def _grow(rng, grid, free, size):
    cells = [rng.choice(sorted(free))]
    for _ in range(size - 1):
        near = [c for c in sorted(free) if c not in cells]
        if rng.random() < 0.95:
            near = [c for c in near if any(brute.share_an_edge(grid, c, own) for own in cells)]
        cells += rng.sample(near, min(len(near), 1))
    return cells


def packing_data(rng, kind):
    if kind in BOARDS:
        return _cut_up(rng, kind)
    if kind == "maximise":
        data = packing_data(rng, rng.choice([*BOARDS, "wrap"]))
        pieces = [p if p.orient == "at" else p._replace(low=p.low // 2) for p in data.pieces]
        kept = {cell for piece in pieces if piece.orient == "at" for cell in piece.cells}
        board = {c: k for n, (c, k) in enumerate(data.board.items()) if 0 < n < 10 or c in kept}
        maximise = rng.choice(["pieces", "cells"])
        return data._replace(
            board=board, optional=frozenset(board), pieces=pieces, maximise=maximise
        )
    data = _cut_up(rng, "square", BOARDS["square"][:-1])
    wraps, sizes = rng.choice([(0, 1), (1, 0), (1, 1)]), map(max, zip(*data.board, strict=True))
    return data._replace(periods=tuple(w * (n + 1) for w, n in zip(wraps, sizes, strict=True)))


def _cut_up(rng, grid, boards=None):
    """Cuts a board into pieces, so that most puzzles have a solution."""
    cells = [cell for cell in rng.choice(boards or BOARDS[grid]) if rng.random() < 0.97]
    assume(cells)
    coloured = rng.random() > 0.8
    board = {
        cell: ["a", "b", None][sum(cell) % rng.choice([2, 2, 3])] if coloured else None
        for cell in cells
    }
    optional = frozenset(rng.choice([[], [], [], [], cells, cells[:2], [cells[0], cells[-1]]]))
    pieces, free = [], set(cells)
    while free and not (free <= optional and pieces and rng.random() < 0.4):
        shape = _grow(rng, grid, free, rng.randint(2, 4))
        free -= set(shape)
        orient = rng.choice(["free"] * 6 + ["rotate"] * 4 + ["fixed", "at"])
        paint = {cell: board[cell] if rng.random() < 0.7 else None for cell in shape}
        low, high = (
            (1, 1)
            if orient == "at"
            else rng.choice([(1, 1)] * 6 + [(0, 1), (0, 2), (1, 3), (0, None), (2, 2)])
        )
        piece = brute.Piece(chr(65 + len(pieces)), paint, low, high, orient)
        for number, old in enumerate(pieces):
            if brute.are_copies(grid, old, piece):
                most = None if None in (old.high, high) else old.high + high
                pieces[number] = old._replace(low=old.low + low, high=most)
                break
        else:
            pieces.append(piece)
    names = [piece.name for piece in pieces]
    pair = [rng.choice(names), rng.choice(names)]
    apart = frozenset([tuple(pair), tuple(pair[::-1])] * (rng.random() > 0.7))
    rim = frozenset(pair * (rng.random() > 0.8))
    assume(len(pieces) <= 6)
    return brute.Packing(grid, board, optional, pieces, apart, rim)


def some_packings(data, most):
    """Rejects the rare puzzle on which brute force would take many seconds."""
    steps = count()
    return list(islice(brute.packings(data, lambda: assume(next(steps) < 30_000)), most))


@st.composite
def packings(draw, grids=(*BOARDS, "wrap")):
    """The puzzle as data, and its solutions."""
    data = packing_data(draw(randoms), draw(st.sampled_from(grids)))
    solutions = some_packings(data, 1201)
    assume(len(solutions) <= 1200)
    return data, set(solutions)


def picture(marks):
    cells = {(0, *cell)[-3:]: mark for cell, mark in marks.items()}
    layers, rows, columns = (range(max(axis) + 1) for axis in zip(*cells, strict=True))
    drawn = [
        "/".join("".join(cells.get((z, y, x)) or "." for x in columns) for y in rows)
        for z in layers
    ]
    return drawn if len(next(iter(marks))) == 3 else drawn[0]


def packing_puzzle(data, **keys):
    pieces = {}
    for piece in data.pieces:
        shape = picture(dict.fromkeys(piece.cells, "#"))
        copies = [piece.low, "any" if piece.high is None else piece.high]
        free = {"shape": shape, "count": copies, "orient": piece.orient}
        pieces[piece.name] = {"at": shape} if piece.orient == "at" else free
        pieces[piece.name]["colours"] = picture(piece.cells)
    marks = {cell: "?" if cell in data.optional else "#" for cell in data.board}
    if any(data.periods):
        keys["wrap"] = "both" if all(data.periods) else "rows" if data.periods[0] else "columns"
        marks.setdefault(tuple(max(period - 1, 0) for period in data.periods), ".")
    if data.maximise:
        keys["maximise"] = data.maximise
    conditions = {"apart": sorted(map(list, data.apart)), "rim": sorted(data.rim)}
    keys |= {"grid": data.grid, "colours": picture(data.board), "conditions": conditions}
    try:
        return everyway.packing(picture(marks), pieces, **keys)
    except everyway.InputError as refusal:
        # Loose triangles that would hold together one column further on are refused as a slip.
        assume("so these fall apart" not in str(refusal))
        raise


@st.composite
def marble_games(draw):
    """Holes, marbles and adjacency."""
    rng = draw(randoms)
    rows, columns = rng.choice([(1, 1), (1, 5), (2, 2), (2, 3), (2, 4), (3, 3), (3, 3)])
    colours, mirrored = "RGBYWK"[: rng.randint(2, 6)], rng.random() < 0.5
    holes = {}
    for row, column in product(range(rows), range(columns)):
        twin = holes.get((row, columns - 1 - column)) if mirrored else None
        holes[row, column] = twin or rng.choice(colours * 2 + "Z.")
    holes = {hole: colour for hole, colour in holes.items() if colour != "."}
    assume(holes)
    marbles = {
        colour: rng.choice([0, 1, 1, 2, 2, 3]) for colour in colours[: 4 if len(holes) > 6 else 6]
    }
    return holes, marbles, rng.choice(["king", "rook"])


def neighbours_puzzle(holes, marbles, adjacency):
    return everyway.neighbours(picture(holes), marbles, adjacency=adjacency)


@st.composite
def models(draw, covers=False):
    """A number of variables, constraints, and the shown variables."""
    rng = draw(randoms)
    variables = range(1, rng.randint(0, 10) + 1)
    constraints = []
    for _ in range(rng.randint(0, 7)):
        chosen = rng.sample(variables, rng.randint(min(len(variables), 2), min(len(variables), 6)))
        literals = [v if covers or rng.random() < 0.6 else -v for v in chosen]
        bounds = [
            (1, 1),
            (1, 1),
            (0, 1),
            (0, 1),
            (1, 9),
            *combinations(range(4), 2),
            (2, 2),
            (0, 0),
        ]
        constraints.append((literals, *rng.choice(bounds)))
    hidden = 0 if covers else rng.choice([0, 0.4, 0.4, 1])
    return len(variables), constraints, [v for v in variables if rng.random() >= hidden]


@st.composite
def symmetric_models(draw):
    """A model of beads in a ring and perhaps a helper for each, and some symmetries of it."""
    rng = draw(randoms)
    n, copies, signs = rng.randint(2, 5), rng.choice([1, 2, 2]), rng.choice([[1], [1, 1, -1]])
    variables = range(1, n * copies + 1)

    def ring(move):
        return (0, *((v - 1) // n * n + move((v - 1) % n) % n + 1 for v in variables))

    offered = [
        (ring(lambda i: i + 1), False),
        (ring(lambda i: -i), True),
        (ring(lambda i: 1 - i), False),
    ]
    generators = rng.sample(offered, rng.randint(1, 2))
    assume(all(image != ring(lambda i: i) for image, _ in generators))
    constraints = set()
    for _ in range(rng.randint(0, 3)):
        chosen = rng.sample(variables, rng.randint(2, min(len(variables), 4)))
        literals = [v * rng.choice(signs) for v in chosen]
        bounds = rng.choice([(0, 1), (0, 1), (1, 1), (1, 9), (1, 2)])
        for image, _ in brute.closure(generators, len(variables)):
            moved = sorted(image[x] if x > 0 else -image[-x] for x in literals)
            constraints.add((tuple(moved), *bounds))
    shown = variables[: rng.choice([n, len(variables)])]
    if len(shown) < len(variables) and rng.random() < 0.5:
        # Renumbered helpers hide the symmetry from the constraints, so each solution is vetted.
        renamed = [0, *shown, *rng.sample(variables[n:], n)]
        constraints = {
            (tuple(renamed[x] if x > 0 else -renamed[-x] for x in literals), low, high)
            for literals, low, high in constraints
        }
    generators = [
        ((*image[: len(shown) + 1], *variables[len(shown) :]), m) for image, m in generators
    ]
    return (len(variables), sorted(constraints), shown), generators


def model_puzzle(variables, constraints, shown):
    model = everyway.Model()
    made = {n: model.variable(n, shown=n in shown) for n in range(1, variables + 1)}
    for literals, low, high in constraints:
        model.between(low, high, [made[n] if n > 0 else ~made[-n] for n in literals])
    return everyway.Custom(model)
