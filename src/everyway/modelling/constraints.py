"""The constraints of a model, as plain data. Each knows what it means, and nothing of any solver.

A literal is a variable's number, negative for its negation. An integer is one variable for each of
its values, so symmetries, parts and blocking clauses need to know of Booleans only.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress
from operator import neg
from typing import NamedTuple

#: The constant literals. No model has this many variables.
TRUE = 1 << 30
FALSE = -TRUE


class Constraint(NamedTuple):
    """From `low` to `high` of the literals are true. No constant or repeat is among them."""

    literals: tuple[int, ...]
    low: int
    high: int


IMPOSSIBLE = Constraint((), 1, 1)


class Domain(NamedTuple):
    """An integer: its values, rising, and a literal for each. Exactly one of those is true."""

    values: tuple[int, ...]
    literals: tuple[int, ...]

    @property
    def key(self) -> tuple[int, int, int]:
        """Tells it from any other in its model, without the cost of hashing all of it."""
        return self.literals[0], self.literals[-1], self.values[0]

    @property
    def is_boolean(self) -> bool:
        """Whether it is one variable that counts 0 or 1."""
        return self.literals[0] == -self.literals[-1]


class Term(NamedTuple):
    """`weight * integer + offset`, with a weight other than 0."""

    domain: Domain
    weight: int = 1
    offset: int = 0

    @property
    def bounds(self) -> tuple[int, int]:
        """Its least and its greatest value."""
        (values, _), weight, offset = self
        first, last = weight * values[0] + offset, weight * values[-1] + offset
        return (first, last) if weight > 0 else (last, first)

    def choices(self) -> list[tuple[int, int]]:
        """Its values, rising, each with its literal."""
        (values, literals), weight, offset = self
        pairs = [(weight * v + offset, x) for v, x in zip(values, literals, strict=True)]
        return pairs if weight > 0 else pairs[::-1]


def indicator(literal: int, weight: int = 1) -> Term:
    """The term that is `weight` if the literal is true, and 0 if not."""
    if abs(literal) == TRUE:
        return constant(weight if literal == TRUE else 0)
    domain = Domain((0, 1), (-abs(literal), abs(literal)))
    return Term(domain, weight) if literal > 0 else Term(domain, -weight, weight)


def constant(value: int) -> Term:
    """The term that always has this value."""
    return Term(Domain((0,), (TRUE,)), 1, value)


def bounds(terms: Iterable[Term]) -> tuple[int, int]:
    """The least and the greatest value of their sum."""
    ends = [term.bounds for term in terms]
    return sum(least for least, _ in ends), sum(most for _, most in ends)


class Assignment:
    """A value for every variable of a model."""

    def __init__(self, true: Iterable[int], variables: int) -> None:
        chosen = set(true)
        #: The literals that hold.
        self.literals = set(range(-variables, 0)).difference(map(neg, chosen))
        self.literals.update(chosen, [TRUE])
        self._values: dict[tuple[int, int, int], int] = {}

    def value(self, term: Term) -> int:
        """The term's value. Its integer must have one."""
        domain, weight, offset = term
        if (key := domain.key) not in self._values:
            (true,) = self.literals.intersection(domain.literals)
            self._values[key] = domain.values[domain.literals.index(true)]
        return weight * self._values[key] + offset


def fixing(true: Collection[int]) -> dict[int, int]:
    """The constant for each of these literals and for its negation."""
    return dict.fromkeys(map(neg, true), FALSE) | dict.fromkeys(true, TRUE)


class Renaming:
    """Puts other literals, which may be constants, in place of some. The rest stay."""

    def __init__(self, new: Mapping[int, int]) -> None:
        self._new = new
        self._domains: dict[tuple[int, int, int], Domain] = {}

    def literal(self, literal: int) -> int:
        return self._new.get(literal, literal)

    def literals(self, literals: Sequence[int]) -> tuple[int, ...]:
        return tuple(map(self._new.get, literals, literals))

    def domain(self, domain: Domain) -> Domain:
        """The integer without the values that are now false."""
        if domain.key not in self._domains:
            values, literals = domain.values, self.literals(domain.literals)
            if TRUE in literals:
                values, literals = (values[literals.index(TRUE)],), (TRUE,)
            elif FALSE in literals:
                left = list(map(FALSE.__ne__, literals))
                # With no value left its own constraint fails, so any will do.
                values = tuple(compress(values, left)) or values[:1]
                literals = tuple(compress(literals, left)) or (TRUE,)
            self._domains[domain.key] = Domain(values, literals)
        return self._domains[domain.key]

    def terms(self, terms: Iterable[Term]) -> tuple[Term, ...]:
        return tuple(Term(self.domain(domain), weight, offset) for domain, weight, offset in terms)


class Linear(NamedTuple):
    """The literal `truth` is true exactly if the sum of the terms is from `low` to `high`."""

    terms: tuple[Term, ...]
    low: int
    high: int
    truth: int = TRUE

    def holds(self, assignment: Assignment) -> bool:
        inside = self.low <= sum(map(assignment.value, self.terms)) <= self.high
        return inside == (self.truth in assignment.literals)

    def weighted(self) -> list[tuple[int, int]]:
        """The literal of each value but a term's least, with what it adds to the least sum."""
        return [(x, value - t.bounds[0]) for t in self.terms for value, x in t.choices()[1:]]

    def counted(self) -> list[int] | None:
        """The literals whose count the sum is, above its least value; or None if it is no count."""
        if all(term.domain.is_boolean and abs(term.weight) == 1 for term in self.terms):
            return [term.domain.literals[1] * term.weight for term in self.terms]
        return None

    def renamed(self, new: Renaming) -> "Linear":
        return Linear(new.terms(self.terms), self.low, self.high, new.literal(self.truth))


class Parity(NamedTuple):
    """An odd number of the literals is true."""

    literals: tuple[int, ...]

    def holds(self, assignment: Assignment) -> bool:
        return sum(literal in assignment.literals for literal in self.literals) % 2 == 1

    def renamed(self, new: Renaming) -> "Parity":
        return Parity(new.literals(self.literals))


class AllDifferent(NamedTuple):
    """No two of the terms are equal."""

    terms: tuple[Term, ...]

    def holds(self, assignment: Assignment) -> bool:
        return len(set(map(assignment.value, self.terms))) == len(self.terms)

    def renamed(self, new: Renaming) -> "AllDifferent":
        return AllDifferent(new.terms(self.terms))

    def by_value(self) -> Iterator[tuple[list[int], int, int]]:
        """For each value, the literals that give it, and from how many to how many are true."""
        takers = defaultdict(list)
        for term in self.terms:
            for value, literal in term.choices():
                takers[value].append(literal)
        if len(takers) < len(self.terms):  # a solver would need ages to see this
            yield [], 1, 1
        # With no value to spare, each is taken.
        yield from ((own, int(len(takers) == len(self.terms)), 1) for own in takers.values())


class Table(NamedTuple):
    """The values of the terms are one of the rows."""

    terms: tuple[Term, ...]
    rows: frozenset[tuple[int, ...]]

    def holds(self, assignment: Assignment) -> bool:
        return tuple(map(assignment.value, self.terms)) in self.rows

    def renamed(self, new: Renaming) -> "Table":
        return Table(new.terms(self.terms), self.rows)

    def possible_rows(self) -> Iterator[tuple[tuple[int, ...], list[int]]]:
        """In order, the rows whose values the terms can have, each with their literals."""
        columns = [dict(term.choices()) for term in self.terms]
        for row in sorted(self.rows):
            literals = [own.get(value, FALSE) for own, value in zip(columns, row, strict=True)]
            if FALSE not in literals:
                yield row, literals

    def __repr__(self) -> str:
        return f"Table({self.terms}, {sorted(self.rows)})"


class Connected(NamedTuple):
    """The true nodes form one region, or there are none. An edge is two positions in `nodes`."""

    nodes: tuple[int, ...]
    edges: tuple[tuple[int, int], ...]

    def holds(self, assignment: Assignment) -> bool:
        true = {node for node, literal in enumerate(self.nodes) if literal in assignment.literals}
        return _is_connected(true, [edge for edge in self.edges if true.issuperset(edge)])

    def renamed(self, new: Renaming) -> "Connected":
        return Connected(new.literals(self.nodes), self.edges)


class Cycle(NamedTuple):
    """The true edges form one simple cycle. An edge is two nodes and a literal.

    With `directed` it is CP-SAT's circuit: a node that is left out takes the edge to itself, and
    all may be left out.
    """

    edges: tuple[tuple[int, int, int], ...]
    directed: bool = False

    @property
    def nodes(self) -> list[int]:
        return sorted({node for edge in self.edges for node in edge[:2]})

    def arcs_by_end(self) -> list[list[int]]:
        """If it is directed, the literals out of and into each node. One of each list is true."""
        ends: dict[int, tuple[list[int], list[int]]] = {node: ([], []) for node in self.nodes}
        for a, b, literal in self.edges:
            ends[a][0].append(literal)
            ends[b][1].append(literal)
        return [own for both in ends.values() for own in both] if self.directed else []

    def holds(self, assignment: Assignment) -> bool:
        true = [(a, b) for a, b, literal in self.edges if literal in assignment.literals]
        proper = [(a, b) for a, b in true if a != b]
        degrees = Counter(chain.from_iterable(proper))
        if self.directed:
            regular = sorted(a for a, _ in true) == sorted(b for _, b in true) == self.nodes
        else:
            regular = set(degrees.values()) == {2}
        return regular and _is_connected(set(degrees), proper)

    def renamed(self, new: Renaming) -> "Cycle":
        return Cycle(tuple((a, b, new.literal(x)) for a, b, x in self.edges), self.directed)


class Leader(NamedTuple):
    """At the first pair of literals that differ, if any do, it is the first that is true."""

    pairs: tuple[tuple[int, int], ...]

    def holds(self, assignment: Assignment) -> bool:
        values = [(a in assignment.literals, b in assignment.literals) for a, b in self.pairs]
        return next((a for a, b in values if a != b), True)

    def renamed(self, new: Renaming) -> "Leader":
        return Leader(tuple((new.literal(a), new.literal(b)) for a, b in self.pairs))


class Preference(NamedTuple):
    """It always holds. A solver that takes it gives one solution only, with a low sum of terms."""

    terms: tuple[Term, ...]

    def holds(self, assignment: Assignment) -> bool:
        return True

    def renamed(self, new: Renaming) -> "Preference":
        return Preference(new.terms(self.terms))


def _is_connected(nodes: set[int], edges: Sequence[tuple[int, int]]) -> bool:
    """Whether the edges lead from any of the nodes to all others."""
    regions = {node: [node] for node in nodes}  # the nodes of one region share their list
    for a, b in edges:
        small, large = regions[a], regions[b]
        if small is not large:
            if len(small) > len(large):
                small, large = large, small
            large += small
            for node in small:
                regions[node] = large
    return len(next(iter(regions.values()), ())) == len(nodes)


#: What says more than a `Constraint` can. `lowering.py` turns each into those. Only a search adds
#: the last two.
Compound = Linear | Parity | AllDifferent | Table | Connected | Cycle | Leader | Preference


class Objective(NamedTuple):
    """Only the solutions with the least `cost` count."""

    cost: tuple[Term, ...]
    scale: int  # the user's sum is the cost times this, plus the offset
    offset: int

    def value(self, cost: int) -> int:
        """The user's sum at this cost."""
        return self.scale * cost + self.offset

    def cost_of(self, value: int) -> int:
        """The inverse of `value`."""
        return (value - self.offset) // self.scale
