"""A model: variables, and the verbs that constrain them.

    model = Model()
    x, y = model.integer("x", 1, 6), model.integer("y", 1, 6)
    model.require((x + y == 7) | (x == y))                      # 12 solutions

A model is plain data. It knows no puzzle and no solver. The verbs check what an author gives them,
and `Formula` keeps it.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Real
from operator import neg
from typing import Any, Self

from everyway.modelling.constraints import TRUE, Connected, Cycle, Term, indicator
from everyway.modelling.expressions import (
    Condition,
    Expression,
    Integer,
    Literal,
    literal_of,
    terms_of,
    whole,
)
from everyway.modelling.formula import Edge, Formula
from everyway.support import limits
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError, brief

Conditions = Iterable[Condition | bool]
Sums = Iterable[Expression | int]
Edges = Mapping[Any, Condition | bool]  # by pairs of names


class Model(Formula):
    """A solution is an assignment of the shown variables that extends to all constraints.

    Solvers branch on the shown variables in the order of their creation, true first.
    """

    @classmethod
    def from_cp_sat(cls, model: Any, shown: Iterable[Any] | None = None) -> Self:
        """The same model as an OR-Tools `CpModel`, of which only `shown` tells solutions apart."""
        from everyway.modelling.importing import Importer

        Importer(own := cls(), model).run(shown)
        return own

    def variable(self, label: Hashable, *, shown: bool = True) -> Literal:
        """A new Boolean variable. Helpers, with `shown=False`, never tell two solutions apart."""
        return Literal(self.add_variable(label, shown), self)

    def integer(self, label: Hashable, low: int, high: int, *, shown: bool = True) -> Integer:
        """A new integer from `low` to `high`, both included. Its facts are `(label, value)`."""
        low, high = (whole(end, "each end of an integer's range") for end in (low, high))
        if low > high:
            raise InputError(f"the integer {brief(label)} has an empty range, from {low} to {high}")
        limits.require(high - low + 1, limits.DOMAIN, f"values for the integer {brief(label)}")
        return Integer(self, label, self.add_integer(label, range(low, high + 1), shown))

    def require(self, condition: Condition | bool) -> None:
        """The condition holds."""
        if isinstance(condition, Condition):
            condition.require(self)
        else:
            self.add_any([literal_of(condition, self, "require")])

    # Counting

    def between(self, low: int, high: int, literals: Conditions) -> None:
        """At least `low` and at most `high` of the conditions are true."""
        if not (isinstance(low, int) and isinstance(high, int)):
            bound = high if isinstance(low, int) else low
            varies = "a variable; write require(sum(xs) <= n)"
            what = varies if isinstance(bound, Expression) else brief(bound)
            what = "a list, which comes after them" if isinstance(bound, Iterable) else what
            raise InputError(f"bounds must be whole numbers, not {what}")
        numbers, plain = self._numbers_of(literals)
        if plain:
            self.add_constraint(low, high, numbers)
        else:
            self.add_linear(map(indicator, numbers), low, high)

    def exactly(self, count: int, literals: Conditions) -> None:
        self.between(count, count, literals)

    def at_most(self, count: int, literals: Conditions) -> None:
        self.between(0, count, literals)

    def at_least(self, count: int, literals: Conditions) -> None:
        self.between(count, limits.LITERALS, literals)

    def any_of(self, literals: Conditions) -> None:
        """A clause: at least one of the conditions is true."""
        numbers, plain = self._numbers_of(literals)
        (self.add_clause if plain else self.add_any)(numbers)

    def implies(
        self, conditions: Condition | bool | Conditions, consequence: Condition | bool
    ) -> None:
        """If the condition holds, or all of several, then so does the consequence."""
        if type(conditions) is not list:
            conditions = _listed(conditions) if isinstance(conditions, Iterable) else [conditions]
        (*premises, last), plain = self._numbers_of([*conditions, consequence])
        (self.add_clause if plain else self.add_any)([*map(neg, premises), last])

    # Numbers

    def all_different(self, terms: Sums) -> None:
        """No two of the integers or sums are equal."""
        self.add_all_different(self._terms_of(terms, "all_different"))

    def table(self, integers: Sums, rows: Iterable[Iterable[int]]) -> None:
        """The values of the integers are one of the rows."""
        terms, allowed = self._terms_of(integers, "table"), set()
        for number, row in enumerate(cancellable(rows), 1):
            if not isinstance(row, Iterable):
                raise InputError(f"row {number} of the table must be a tuple, not {brief(row)}")
            values = tuple(
                whole(value, f"each value in row {number} of the table") for value in row
            )
            if len(values) != len(terms):
                fault = f"has {len(values)} values, and there are {len(terms)} integers"
                raise InputError(f"row {number} of the table, {brief(values)}, {fault}")
            allowed.add(values)
            limits.require(number * len(terms), limits.LITERALS, "values in a table")
        self.add_table(terms, allowed)

    def minimise(self, sum: Expression | int) -> None:
        """Only the solutions count in which the sum is least."""
        self._optimise(sum, 1)

    def maximise(self, sum: Expression | int) -> None:
        """Only the solutions count in which the sum is greatest."""
        self._optimise(sum, -1)

    def minimize(self, sum: Expression | int) -> None:
        self.minimise(sum)

    def maximize(self, sum: Expression | int) -> None:
        self.maximise(sum)

    def _optimise(self, total: Expression | int, sign: int) -> None:
        terms = terms_of(total, self)
        # A plain 0 is what Python's `sum` gives for no variables, as at the smallest size.
        if not isinstance(total, Expression) and total != 0:
            raise InputError(f"the objective is the plain number {total}; give a sum of variables")
        self.set_objective(terms, sign)

    # Graphs

    def connected(self, nodes: Mapping[Any, Condition | bool], edges: Iterable[Any]) -> None:
        """The true nodes form one connected region, or there are none."""
        literals = self._literals_by_name(nodes, "connected", "names")
        position, pairs = {name: n for n, name in enumerate(literals)}, set()
        if isinstance(edges, Mapping) and any(isinstance(x, Expression) for x in edges.values()):
            raise InputError("the edges of connected are pairs of names, and have no conditions")
        for edge in cancellable(edges):
            if stray := [name for name in _ends(edge) if name not in position]:
                raise InputError(
                    f"the edge {brief(edge)} leads to an unknown node, {brief(stray[0])}"
                )
            a, b = sorted(map(position.__getitem__, edge))
            pairs.update([(a, b)] if a != b else [])
        self.add_compound(Connected(tuple(literals.values()), tuple(sorted(pairs))), len(pairs))

    def cycle(self, edges: Edges) -> None:
        """The true edges, which have no direction, form exactly one simple cycle."""
        _, numbered = self._graph(edges, "cycle")
        self.add_compound(Cycle(tuple(numbered)), len(numbered))

    def path(self, edges: Edges, start: Hashable, end: Hashable) -> None:
        """The true edges, which have no direction, form exactly one simple path between the two."""
        position, numbered = self._graph(edges, "path")
        if stray := [
            name for name in (start, end) if name not in position and (edges or start != end)
        ]:
            raise InputError(f"the path ends at an unknown node, {brief(stray[0])}: no edge has it")
        if start == end:
            self.add_linear([indicator(literal) for _, _, literal in numbered], 0, 0)
            return
        # A way back from the end, through a node of its own, makes a cycle of the path.
        back = [(position[name], len(position), TRUE) for name in (start, end)]
        self.add_compound(Cycle((*back, *numbered)), len(numbered))

    # Reading what an author gives

    def _graph(self, edges: Edges, verb: str) -> tuple[dict[Any, int], list[tuple[int, int, int]]]:
        """A number for each name, and each edge once, as two such numbers and a literal."""
        position: dict[Hashable, int] = {}
        literals: dict[tuple[int, int], int] = {}
        for edge, literal in self._literals_by_name(edges, verb, "pairs of names").items():
            a, b = sorted(position.setdefault(name, len(position)) for name in _ends(edge))
            if a == b:
                raise InputError(f"the edge {brief(edge)} joins a node to itself")
            if literals.setdefault((a, b), literal) != literal:
                raise InputError(
                    f"the edge {brief(edge)} is given both ways round with two conditions; "
                    f"edges of a {verb} have no direction, so give each once"
                )
            self.edges.append(Edge(_ends(edge), literal))
        return position, [(a, b, literal) for (a, b), literal in literals.items()]

    def _literals_by_name(self, given: object, verb: str, keys: str) -> dict[Any, int]:
        """The dict with a literal in place of each condition."""
        if not isinstance(given, Mapping):
            raise InputError(f"{verb} takes a dict from {keys} to conditions, not {brief(given)}")
        return {name: literal_of(value, self, verb) for name, value in given.items()}

    def _terms_of(self, sums: Sums, verb: str) -> list[Term]:
        """One term for each sum."""
        if isinstance(sums, Mapping):
            raise InputError(f"{verb} takes integers, not a dict; pass its .values()")
        if not isinstance(sums, Iterable):
            raise InputError(f"{verb} takes a list of integers; put a single one in brackets")
        return [self.term_for_sum(terms_of(each, self)) for each in sums]

    def _numbers_of(self, conditions: Conditions) -> tuple[list[int], bool]:
        """An author's conditions as literals, and whether each was a variable or its negation."""
        if not isinstance(conditions, list):
            conditions = _listed(conditions)
        own = [x.number for x in conditions if type(x) is Literal and x.model is self]
        if len(own) == len(conditions):
            return own, True
        plain = all(type(x) is Literal for x in conditions)
        return [literal_of(x, self, "a constraint") for x in conditions], plain


def _ends(edge: object) -> tuple[Hashable, Hashable]:
    """The two names of an edge."""
    if isinstance(edge, Sequence | set | frozenset) and len(edge) == 2:
        # A set's order may differ from run to run, and a checkpoint needs the same model each time.
        first, second = edge if isinstance(edge, Sequence) else sorted(edge, key=repr)
        return first, second
    raise InputError(f"an edge is a pair of names, not {brief(edge)}")


def _listed(conditions: Any) -> list[Condition | bool]:
    """Going through a dict gives its keys alone, which is right only if the values say nothing."""
    if isinstance(conditions, Expression | int):
        raise InputError("a constraint takes a list of variables; put a single one in brackets")
    for key, value in conditions.items() if isinstance(conditions, Mapping) else ():
        if isinstance(value, Expression) and not isinstance(key, Expression):
            raise InputError("a constraint takes variables, not a dict of them; pass its .values()")
        if isinstance(value, Real) and float(value) != 1:
            raise InputError(
                "a dict of weights is not supported: write require() of the weighted sum; "
                "if its values are no weights, pass its .keys()"
            )
    return list(conditions)
