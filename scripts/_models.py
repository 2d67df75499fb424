"""The benchmark's models that are not packings, each written for everyway and for clingo.

A function returns the puzzle, or with `asp` the text of clingo's program. Neither contains any
symmetry breaking, but the built-in models declare their symmetries.
"""

import random
from itertools import combinations, product

import everyway
from everyway import Custom, Model


def _facts(name, rows):
    return "".join(f"{name}({','.join(map(str, row))})." for row in rows)


def _neighbours(puzzle, asp):
    """A hole can be filled once its blockers are, which a program says with no time index."""
    if not asp:
        return puzzle
    spec = puzzle.spec
    hole = {cell: number for number, cell in enumerate(spec.holes)}
    return (
        _facts("start", ((hole[h], colour.lower()) for h, colour in spec.holes.items()))
        + _facts("next", ((hole[h], hole[g]) for h in hole for g in spec.adjacent(h)))
        + _facts("marbles", ((colour.lower(), n) for colour, n in spec.marbles.items()))
        + """1 { gets(H,C) : marbles(C,_), C != S } 1 :- start(H,S).
        :- next(H,G), H < G, gets(H,C), gets(G,C).
        :- marbles(C,N), not N { gets(H,C) } N.
        filled(H) :- gets(H,C), filled(G) : next(H,G), start(G,C).
        :- start(H,_), not filled(H)."""
    )


def six_colours(asp=False):
    return _neighbours(everyway.load("six-colours"), asp)


def neighbours_5x5(asp=False):
    board = "K W R K B\nG Y G Y W\nK W R W K\nB G B Y G\nR Y K R B"
    marbles = dict(zip("GWKYRB", (5, 4, 4, 6, 2, 4), strict=True))
    return _neighbours(everyway.neighbours(board, marbles), asp)


def still_lifes(asp=False, n=7):
    """Patterns in a box that Conway's Life leaves as they are."""
    if asp:
        return f"""{{ live(1..{n}, 1..{n}) }}. cell(0..{n + 1}, 0..{n + 1}).
        near(R,C,R+D,C+E) :- cell(R,C), D = -1..1, E = -1..1, (D,E) != (0,0).
        :- live(R,C), not 2 {{ live(S,T) : near(R,C,S,T) }} 3.
        :- cell(R,C), not live(R,C), 3 {{ live(S,T) : near(R,C,S,T) }} 3."""
    model = Model()
    live = {cell: model.variable(cell) for cell in product(range(n), repeat=2)}
    for r, c in product(range(-1, n + 1), repeat=2):
        near = [live[i, j] for i, j in live if max(abs(i - r), abs(j - c)) == 1]
        centre = [live[r, c]] if (r, c) in live else []
        for three in map(set, combinations(near, 3)):
            model.any_of(centre + [-x if x in three else x for x in near])
        for four in combinations(near, 4) if centre else ():
            model.any_of([-x for x in (*centre, *four)])
        for rest in combinations(near, len(near) - 1) if centre else ():
            model.any_of([-centre[0], *rest])
    return Custom(model)


def _colourings(edges, colours, asp):
    nodes = sorted({node for edge in edges for node in edge})
    if asp:
        rules = f"1 {{ has(V,1..{colours}) }} 1 :- node(V). :- edge(V,W), has(V,K), has(W,K)."
        return _facts("node", zip(nodes)) + _facts("edge", edges) + rules
    model = Model()
    has = {label: model.variable(label) for label in product(nodes, range(colours))}
    for node in nodes:
        model.exactly(1, [has[node, colour] for colour in range(colours)])
    for (a, b), colour in product(edges, range(colours)):
        model.implies(has[a, colour], -has[b, colour])
    return Custom(model)


def grid_colourings(asp=False, n=5):
    """The colourings of an n by n grid graph in three colours."""
    edges = [(v, v + 1) for v in range(n * n) if (v + 1) % n] + [
        (v, v + n) for v in range(n * n - n)
    ]
    return _colourings(edges, 3, asp)


def graph_colourings(asp=False):
    """A random graph of 45 nodes and 160 edges, in four colours."""
    return _colourings(random.Random(1).sample([*combinations(range(45), 2)], 160), 4, asp)


def no_colourings(asp=False):
    """The same with 175 edges, which four colours cannot do."""
    return _colourings(random.Random(1).sample([*combinations(range(45), 2)], 175), 4, asp)


def _clauses(variables, clauses, asp):
    if asp:
        bodies = (
            ",".join(f"not x({x})" if x > 0 else f"x({-x})" for x in clause) for clause in clauses
        )
        return f"{{ x(1..{variables}) }}." + "".join(f":- {body}." for body in bodies)
    model = Model()
    x = [None, *map(model.variable, range(1, variables + 1))]
    for clause in clauses:
        model.any_of([x[n] if n > 0 else -x[-n] for n in clause])
    return Custom(model)


def kings(asp=False, n=12):
    """Sets of kings that do not attack each other, with a clause for each pair of squares."""
    cells = enumerate(product(range(n), repeat=2), 1)
    pairs = combinations(cells, 2)
    near = [(-v, -w) for (v, (a, b)), (w, (c, d)) in pairs if c - a < 2 and abs(b - d) < 2]
    return _clauses(n * n, near, asp)


def random_clauses(asp=False, variables=100, clauses=410):
    """Random clauses of three literals."""
    rng = random.Random(2)
    triples = (rng.sample(range(1, variables + 1), 3) for _ in range(clauses))
    return _clauses(variables, [[rng.choice([v, -v]) for v in triple] for triple in triples], asp)


def no_progressions(asp=False, n=36):
    """Subsets of 1 to n with no three members in arithmetic progression."""
    steps = ((a, d) for a in range(1, n) for d in range(1, (n - a) // 2 + 1))
    return _clauses(n, [(-a, -a - d, -a - 2 * d) for a, d in steps], asp)


def van_der_waerden(asp, n, lengths):
    """Colourings of 1 to n in which neither colour has a progression of its length."""
    clauses = [
        [sign * (first + k * step) for k in range(length)]
        for sign, length in zip((1, -1), lengths, strict=True)
        for first in range(1, n)
        for step in range(1, (n - first) // (length - 1) + 1)
    ]
    return _clauses(n, clauses, asp)


def van_der_waerden_3_10(asp=False):
    return van_der_waerden(asp, 96, (3, 10))


def van_der_waerden_4_6(asp=False):
    return van_der_waerden(asp, 72, (4, 6))


def van_der_waerden_3_11(asp=False):
    return van_der_waerden(asp, 113, (3, 11))


def hard_clauses(asp=False):
    """Random clauses at the density where they are hardest."""
    return random_clauses(asp, 220, 940)


def circuit():
    """200 "and" gates on 50 inputs, each of which reads two random earlier signals."""
    rng, clauses = random.Random(1), []
    for gate in range(51, 251):
        a, b = (rng.choice([x, -x]) for x in rng.sample(range(1, gate), 2))
        clauses += [[-gate, a], [-gate, b], [gate, -a, -b]]
    return _clauses(250, clauses, asp=False)


def options(n=900, rules=60):
    """A random tree of options, each of which needs its parent, with rules that go across it."""
    rng, clauses, leaves, last = random.Random(1), [[1]], [1], 1
    while last < n:
        parent = leaves.pop(rng.randrange(len(leaves)))
        children = range(last + 1, min(last + rng.randint(2, 6), n) + 1)
        leaves, last, kind = [*leaves, *children], children[-1], rng.random()
        clauses += [[-child, parent] for child in children]
        if kind < 0.6:  # It needs one child at least, and in half of these cases one at most.
            clauses.append([-parent, *children])
            clauses += [[-a, -b] for a, b in combinations(children, 2) if kind < 0.3]
        else:
            clauses += [[-parent, child] for child in children if rng.random() < 0.3]
    for _ in range(rules):
        a, b = rng.sample(range(2, n + 1), 2)
        clauses.append([-a, rng.choice([b, -b])])
    return _clauses(n, clauses, asp=False)


def equal_halves(asp=False, n=24):
    """Subsets of the first n squares that have half their sum."""
    half = sum(k * k for k in range(1, n + 1)) // 2
    if asp:
        return f"{{ x(1..{n}) }}. :- not #sum {{ K*K : x(K) }} = {half}."
    model = Model()
    model.require(sum(k * k * model.variable(k) for k in range(1, n + 1)) == half)
    return Custom(model)


def knights_tours(asp=False):
    if not asp:
        return everyway.load("knights-tours")
    return """cell((1..6,1..6)). jump((A,B),(C,D)) :- cell((A,B)), cell((C,D)), |(A-C)*(B-D)| = 2.
    1 { go(P,Q) : jump(P,Q) } 1 :- cell(P). :- cell(Q), not 1 { go(P,Q) } 1. :- not go((1,1),(2,3)).
    seen((1,1)). seen(Q) :- seen(P), go(P,Q). :- cell(P), not seen(P)."""


def magic_star(asp=False):
    if not asp:
        return everyway.load("magic-star")
    return """1 { at(P,1..12) } 1 :- P = 0..11. :- V = 1..12, not 1 { at(P,V) } 1.
    on(L,(2*L+S)\\12) :- L = 0..5, S = (0;1;3;4).
    :- L = 0..5, not #sum { V,P : at(P,V), on(L,P) } = 26."""


def corner_paths(n):
    """Simple paths between opposite corners of n by n points."""
    model, cells = Model(), list(product(range(n), repeat=2))
    sides = [((r, c), end) for r, c in cells for end in ((r, c + 1), (r + 1, c)) if max(end) < n]
    model.path({side: model.variable(side) for side in sides}, cells[0], cells[-1])
    return Custom(model)


def puzzle(n=5):
    """Latin squares, with no symmetry. Under this name a command can load them from this file."""
    model, lines = Model(), range(n)
    has = {label: model.variable(label) for label in product(lines, repeat=3)}
    for a, b, axis in product(lines, lines, range(3)):
        model.exactly(1, [has[(*(a, b)[:axis], k, *(a, b)[axis:])] for k in lines])
    return Custom(model)


def macmahon():
    """Returns as DLX the ways to lay MacMahon's 24 squares in 4 by 6, with a one-coloured rim."""
    options = []
    for r, c, tile in product(range(4), range(6), product("abc", repeat=4)):
        sides = f"h{r}{c}", f"v{r}{c + 1}", f"h{r + 1}{c}", f"v{r}{c}"
        inner = r > 0, c < 5, r < 3, c > 0
        edges = list(zip(sides, tile, inner, strict=True))
        if all(is_inner or colour == "a" for _, colour, is_inner in edges):
            name = "t" + "".join(min(tile[turn:] + tile[:turn] for turn in range(4)))
            options.append(
                [f"c{r}{c}", name, *(f"{s}:{k}" for s, k, is_inner in edges if is_inner)]
            )
    primary = sorted({item for option in options for item in option[:2]})
    secondary = sorted({word.split(":")[0] for option in options for word in option[2:]})
    return "".join(" ".join(line) + "\n" for line in ([*primary, "|", *secondary], *options))


AGAINST_CLINGO = [
    *[six_colours, neighbours_5x5, still_lifes, grid_colourings, knights_tours],
    *[magic_star, graph_colourings, no_colourings, random_clauses, no_progressions, equal_halves],
]
FEW_SOLUTIONS = [van_der_waerden_3_10, van_der_waerden_4_6, van_der_waerden_3_11, hard_clauses]
