"""The constraints of a model as plain data, which knows nothing of any solver.

A plain `Constraint` bounds how many of its literals are true. Anything else is a `Compound`, which
can be decomposed into plain constraints. Stored certificates depend on the exact constraints that
`Gates` and the decompositions write, so a change to those needs a new version in `cnf.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress, filterfalse
from operator import neg
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from everyway.modelling.terms import FALSE, TRUE, Digits, Domain, DomainKey, Term
from everyway.support import limits
from everyway.support.cancelling import check_cancelled

T = TypeVar("T")

# Checking for a stop after this many constraints is prompt, and costs next to nothing.
_CONSTRAINTS_PER_CHECK = 1024
#: Adding one binary digit to a sum takes about this many clauses.
CLAUSES_PER_ADDER = 20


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


class Assignment:
    """A value for every variable of a model: those in `true` are true, and all others false."""

    def __init__(self, true: Iterable[int], variables: int) -> None:
        self._true = {*true, TRUE}
        self._variables = variables
        self._values: dict[DomainKey, int] = {}

    @cached_property
    def literals(self) -> set[int]:
        """The literals that hold. Unlike the methods below, it takes time for each variable."""
        return self._true.union(set(range(-self._variables, 0)).difference(map(neg, self._true)))

    def is_true(self, literal: int) -> bool:
        return (abs(literal) in self._true) == (literal > 0)

    def value(self, term: Term) -> int:
        """Returns the term's value. If its integer is narrow, just one literal must be true."""
        domain, weight, offset = term
        if (key := domain.key) not in self._values:
            if isinstance(domain, Digits):
                self._values[key] = domain.value(self._true)
            else:  # Only a Boolean's first literal is negated, and it holds if the other does not.
                (true,) = self._true.intersection(domain.literals) or domain.literals[:1]
                self._values[key] = domain.values[domain.literals.index(true)]
        return weight * self._values[key] + offset


def fixing(true: Collection[int]) -> dict[int, int]:
    """Returns a dict that maps these literals to TRUE and their negations to FALSE."""
    return dict.fromkeys(map(neg, true), FALSE) | dict.fromkeys(true, TRUE)


class Renaming:
    """A substitution of literals by other literals or by constants. It keeps all other literals."""

    def __init__(self, images: Mapping[int, int]) -> None:
        self._images = images
        #: The image of each integer, once it is known.
        self.domains: dict[DomainKey, Domain | Digits] = {}

    def literal(self, literal: int) -> int:
        return self._images.get(literal, literal)

    def literals(self, literals: Sequence[int]) -> tuple[int, ...]:
        return tuple(map(self._images.get, literals, literals))

    def domain(self, domain: Domain | Digits) -> Domain | Digits:
        """Returns the renamed integer, without the values that the substitution rules out.

        If it rules out all, the integer's own constraints fail, and so any value will do.
        """
        if domain.key not in self.domains:
            literals = self.literals(domain.literals)
            if isinstance(domain, Digits):
                self.domains[domain.key] = _wide_integer(domain.values, literals)
            else:
                self.domains[domain.key] = _narrow_integer(domain.values, literals)
        return self.domains[domain.key]

    def terms(self, terms: Iterable[Term]) -> tuple[Term, ...]:
        return tuple(Term(self.domain(domain), weight, offset) for domain, weight, offset in terms)


def _narrow_integer(values: tuple[int, ...], literals: tuple[int, ...]) -> Domain:
    """Returns the integer without its constant literals."""
    if TRUE in literals:
        return Domain((values[literals.index(TRUE)],), (TRUE,))
    if FALSE not in literals:
        return Domain(values, literals)
    is_possible = list(map(FALSE.__ne__, literals))
    possible = tuple(compress(values, is_possible))
    return Domain(possible or values[:1], tuple(compress(literals, is_possible)) or (TRUE,))


def _wide_integer(values: range, literals: tuple[int, ...]) -> Domain | Digits:
    """Returns the integer without the constant digits at its start. Later ones stay."""
    while literals and abs(literals[0]) == TRUE:
        half = 1 << len(literals) - 1
        values = (values[half:] if literals[0] == TRUE else values[:half]) or values[:1]
        literals = literals[1:]
    return Digits(values, literals) if len(values) > 1 else Domain((values[0],), (TRUE,))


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

    def wide_terms(self) -> list[Term]:
        """Returns those of its terms that are wide. A kind that has terms keeps them in `terms`."""
        return [term for term in getattr(self, "terms", ()) if term.is_wide]

    def is_standard(self) -> bool:
        """Returns False if it must be decomposed even for a solver that knows its kind."""
        return True

    def clauses_for_digits(self) -> int:
        """Returns about how many clauses its decomposition spends on wide integers."""
        return CLAUSES_PER_ADDER * sum(len(term.domain.literals) for term in self.wide_terms())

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


def is_kept(compound: Compound, whole: Collection[type]) -> bool:
    """Returns whether a consumer that takes these kinds can take the constraint as it is."""
    if type(compound) not in whole or not compound.is_standard():
        return False
    return Digits in whole or not compound.wide_terms()


class Gates:
    """A list of constraints that decompositions write to, with helper variables for logic gates.

    New helpers get the numbers after `variables`. Compound constraints of the kinds in `whole` are
    kept, and all others are decomposed. One with a wide integer is kept only if `Digits` is in
    `whole` too. Any literal that a method takes may be a constant.
    """

    def __init__(self, variables: int, whole: Collection[type] = ()) -> None:
        self.variables = variables
        self.constraints: list[Constraint] = []
        self.compounds: list[Compound] = []
        self.whole = whole
        self._built: dict[Hashable, Any] = {}

    def built_once(self, key: Hashable, build: Callable[[], T]) -> T:
        """Returns what `build` returned for this key, so that decompositions share their gates."""
        if key not in self._built:
            self._built[key] = build()
        built: T = self._built[key]
        return built

    def require(self, compound: Compound) -> None:
        simplest = compound.simplified()
        if isinstance(simplest, int):
            self.clause(simplest)
        elif is_kept(simplest, self.whole):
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
