"""The constraints of a model as plain data, which knows nothing of any solver.

A *literal* is a variable's number, or the negative of that number for its negation. An integer is
one variable for each of its values, so the code that splits a search or applies a symmetry needs to
know only of Booleans.

A plain `Constraint` bounds how many of its literals are true. Anything else is a `Compound`, which
can be decomposed into plain constraints. Stored certificates depend on the exact constraints that
`Gates` and the decompositions write, so a change to those needs a new version in `cnf.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress, filterfalse
from operator import neg
from typing import ClassVar, NamedTuple, Self

from everyway.support import limits
from everyway.support.cancelling import check_cancelled

#: The constant literals. No model has this many variables, so they differ from all other literals.
TRUE = 1 << 30
FALSE = -TRUE

# Checking for a stop after this many constraints is prompt, and costs next to nothing.
_CONSTRAINTS_PER_CHECK = 1024


class Constraint(NamedTuple):
    """The rule that from `low` to `high` of the literals are true.

    No literal is a constant, and no variable occurs twice.
    """

    literals: tuple[int, ...]
    low: int
    high: int


IMPOSSIBLE = Constraint((), 1, 1)  # It never holds, since it needs one true literal out of none.


def tightened(literals: tuple[int, ...], low: int, high: int) -> Constraint | None:
    """Returns the constraint with its bounds clamped to its length, or None if it always holds."""
    low, high = max(low, 0), min(high, len(literals))
    if low > high:
        return IMPOSSIBLE
    return Constraint(literals, low, high) if low or high < len(literals) else None


#: The fields of a `Constraint`, except that literals may be constants or repeated.
Cardinality = tuple[Sequence[int], int, int]


class Domain(NamedTuple):
    """An integer variable: its values in rising order, and a literal for each. Just one is true."""

    values: tuple[int, ...]
    literals: tuple[int, ...]

    @property
    def key(self) -> tuple[int, int, int]:
        """A key that is unique within the model, and far quicker to hash than the whole domain."""
        return self.literals[0], self.literals[-1], self.values[0]

    @property
    def is_boolean(self) -> bool:
        """Whether the integer is one variable that counts 0 or 1."""
        return self.literals[0] == -self.literals[-1]


class Term(NamedTuple):
    """The number `weight * integer + offset`. The weight is never 0."""

    domain: Domain
    weight: int = 1
    offset: int = 0

    @property
    def bounds(self) -> tuple[int, int]:
        (values, _), weight, offset = self
        first, last = weight * values[0] + offset, weight * values[-1] + offset
        return (first, last) if weight > 0 else (last, first)

    def choices(self) -> list[tuple[int, int]]:
        """Returns the term's values in rising order, each with its literal."""
        (values, literals), weight, offset = self
        pairs = [(weight * v + offset, x) for v, x in zip(values, literals, strict=True)]
        return pairs if weight > 0 else pairs[::-1]


def indicator(literal: int, weight: int = 1) -> Term:
    """Returns the term that is `weight` if the literal is true, and 0 if it is false."""
    if abs(literal) == TRUE:
        return constant(weight if literal == TRUE else 0)
    domain = Domain((0, 1), (-abs(literal), abs(literal)))
    return Term(domain, weight) if literal > 0 else Term(domain, -weight, weight)


def constant(value: int) -> Term:
    return Term(Domain((0,), (TRUE,)), 1, value)


def bounds(terms: Iterable[Term]) -> tuple[int, int]:
    """Returns the least and the greatest value of the sum of the terms."""
    ends = [term.bounds for term in terms]
    return sum(least for least, _ in ends), sum(most for _, most in ends)


class Objective(NamedTuple):
    """The sum `cost`, which is minimised. The user's objective is `scale * cost + offset`.

    The scale is negative if the user maximises.
    """

    cost: tuple[Term, ...]
    scale: int
    offset: int

    def value(self, cost: int) -> int:
        return self.scale * cost + self.offset

    def cost_of(self, value: int) -> int:
        return (value - self.offset) // self.scale


class Assignment:
    """A value for every variable of a model: those in `true` are true, and all others false."""

    def __init__(self, true: Iterable[int], variables: int) -> None:
        chosen = set(true)
        #: The literals that hold.
        self.literals = set(range(-variables, 0)).difference(map(neg, chosen))
        self.literals.update(chosen, [TRUE])
        self._values: dict[tuple[int, int, int], int] = {}

    def value(self, term: Term) -> int:
        """Returns the term's value. Exactly one literal of its integer must be true."""
        domain, weight, offset = term
        if (key := domain.key) not in self._values:
            (true,) = self.literals.intersection(domain.literals)
            self._values[key] = domain.values[domain.literals.index(true)]
        return weight * self._values[key] + offset


def fixing(true: Collection[int]) -> dict[int, int]:
    """Returns a dict that maps these literals to TRUE and their negations to FALSE."""
    return dict.fromkeys(map(neg, true), FALSE) | dict.fromkeys(true, TRUE)


class Renaming:
    """A substitution of literals by other literals or by constants. It keeps all other literals."""

    def __init__(self, images: Mapping[int, int]) -> None:
        self._images = images
        self._domains: dict[tuple[int, int, int], Domain] = {}

    def literal(self, literal: int) -> int:
        return self._images.get(literal, literal)

    def literals(self, literals: Sequence[int]) -> tuple[int, ...]:
        return tuple(map(self._images.get, literals, literals))

    def domain(self, domain: Domain) -> Domain:
        """Returns the renamed integer, without the values that the substitution rules out."""
        if domain.key not in self._domains:
            values, literals = domain.values, self.literals(domain.literals)
            if TRUE in literals:
                values, literals = (values[literals.index(TRUE)],), (TRUE,)
            elif FALSE in literals:
                is_possible = list(map(FALSE.__ne__, literals))
                # If no value is left, the integer's exactly-one fails, so any value will do.
                values = tuple(compress(values, is_possible)) or values[:1]
                literals = tuple(compress(literals, is_possible)) or (TRUE,)
            self._domains[domain.key] = Domain(values, literals)
        return self._domains[domain.key]

    def terms(self, terms: Iterable[Term]) -> tuple[Term, ...]:
        return tuple(Term(self.domain(domain), weight, offset) for domain, weight, offset in terms)


class Compound(ABC):
    """A constraint that a plain `Constraint` cannot express. Each kind is a dataclass subclass.

    A kind needs only the three abstract methods, because every consumer decomposes the kinds that
    it does not know. Its literals may be constants or repeated. Checkpoints depend on its `repr`.
    """

    #: The words for this kind of constraint in an error message.
    noun: ClassVar[str] = "a compound constraint"

    @abstractmethod
    def holds(self, assignment: Assignment) -> bool:
        """Returns whether the assignment satisfies the constraint."""

    @abstractmethod
    def renamed(self, renaming: Renaming) -> "Compound":
        """Returns the same constraint on the renamed literals."""

    @abstractmethod
    def decompose(self, gates: "Gates") -> None:
        """Adds equivalent constraints to `gates`. They may use helpers and other compound kinds."""

    def simplified(self) -> "Compound | int":
        """Returns the normal form that back ends expect, or a literal if it reduces to one."""
        return self

    def cardinalities(self) -> Iterable[Cardinality] | None:
        """Returns a few equivalent cardinality constraints that need no helper, or else None."""
        return None

    @classmethod
    def forced_literals(cls, compounds: Sequence[Self]) -> set[int]:
        """Returns literals that these constraints force. FALSE among them means a contradiction."""
        return set()


class Gates:
    """A list of constraints that decompositions write to, with helper variables for logic gates.

    New helpers get the numbers after `variables`. Compound constraints of the kinds in `whole` are
    kept, and all others are decomposed. Any literal that a method takes may be a constant.
    """

    def __init__(self, variables: int, whole: Collection[type] = ()) -> None:
        self.variables = variables
        self.constraints: list[Constraint] = []
        self.compounds: list[Compound] = []
        self._whole = whole

    def require(self, compound: Compound) -> None:
        simplest = compound.simplified()
        if isinstance(simplest, int):
            self.clause(simplest)
        elif type(simplest) in self._whole:
            self.compounds.append(simplest)
        else:
            simplest.decompose(self)

    def helper(self) -> int:
        """Returns a new variable. A solution need not determine its value."""
        self.variables += 1
        return self.variables

    def clause(self, *literals: int) -> None:
        """Adds that at least one of the literals is true."""
        distinct = dict.fromkeys(literals)
        distinct.pop(FALSE, None)
        # A clause with TRUE, or with both x and -x, always holds. An empty one becomes IMPOSSIBLE.
        if TRUE not in distinct and len(set(map(abs, distinct))) == len(distinct):
            self._add(Constraint(tuple(distinct), 1, len(distinct) or 1))

    def count(self, literals: Sequence[int], low: int, high: int) -> None:
        """Adds that from `low` to `high` of the literals are true, counting each occurrence."""
        already_true = literals.count(TRUE)
        free = tuple(filterfalse((TRUE, FALSE).__contains__, literals))
        if len(set(map(abs, free))) < len(free):  # A constraint may name each variable only once.
            free = tuple(map(self._copy, free))
        if constraint := tightened(free, low - already_true, high - already_true):
            self._add(constraint)

    def any_of(self, *literals: int) -> int:
        """Returns a literal that is true exactly if at least one of these is."""
        inputs = [literal for literal in dict.fromkeys(literals) if literal != FALSE]
        if TRUE in inputs:
            return TRUE
        if len(inputs) <= 1:
            return inputs[0] if inputs else FALSE
        output = self.helper()
        self.clause(-output, *inputs)
        for literal in inputs:
            self.clause(output, -literal)
        return output

    def all_of(self, *literals: int) -> int:
        """Returns a literal that is true exactly if all of these are."""
        return -self.any_of(*map(neg, literals))

    def differ(self, a: int, b: int) -> int:
        """Returns a literal that is true if exactly one of the two is, and false otherwise."""
        if TRUE in (abs(a), abs(b)):
            fixed, other = (a, b) if abs(a) == TRUE else (b, a)
            return -other if fixed == TRUE else other
        output = self.helper()
        for x, y in ((a, b), (-a, -b)):
            self.clause(-output, x, y)
            self.clause(output, -x, y)
        return output

    def _copy(self, literal: int) -> int:
        """Returns a new helper that is equal to the literal."""
        copy = self.helper()
        self.clause(-literal, copy)
        self.clause(literal, -copy)
        return copy

    def _add(self, constraint: Constraint) -> None:
        self.constraints.append(constraint)
        if not len(self.constraints) % _CONSTRAINTS_PER_CHECK:
            limits.require(len(self.constraints), limits.CLAUSES, "clauses")
            check_cancelled()
