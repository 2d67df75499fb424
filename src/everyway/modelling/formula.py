"""The data of a model, and the methods that add to it.

The methods take variables as plain numbers, and do not check them. Each adds the simplest
constraint that says what is asked, so that a model that is an exact cover stays one.
"""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from math import gcd
from typing import Any, NamedTuple, Self, TypeVar

from everyway.modelling.all_different import AllDifferent
from everyway.modelling.constraints import (
    IMPOSSIBLE,
    Assignment,
    Compound,
    Constraint,
    Renaming,
    tightened,
)
from everyway.modelling.linear import (
    Linear,
    checked_comparison,
    collected,
    in_lowest_terms,
    require_small,
)
from everyway.modelling.numbering import Digit
from everyway.modelling.parity import Parity
from everyway.modelling.problem import Problem
from everyway.modelling.terms import (
    FALSE,
    TRUE,
    Digits,
    Domain,
    Objective,
    Term,
    bounds,
    constant,
    indicator,
)
from everyway.modelling.widths import Widths
from everyway.support import limits
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError, brief

T = TypeVar("T")

# Checking for a stop after this many variables, constraints or literals is prompt and cheap.
_ADDITIONS_PER_CHECK = 256

#: An integer with more values than this is wide. Up to here, a variable for each value costs
#: little, and lets a model be an exact cover and lets a symmetry change values.
MOST_NARROW_VALUES = 1024
#: The same for the results of arithmetic, which have no use for those two advantages.
MOST_NARROW_RESULTS = 64


class Derived:
    """The label of a helper that everyway made. It equals no label of a user's."""

    def __repr__(self) -> str:
        return "one that stands for a condition or a sum"


def is_derived(label: object) -> bool:
    """Returns whether everyway made the variable, or the integer of which it is a part."""
    label = label.integer if isinstance(label, Digit) else label
    return isinstance(label[0] if isinstance(label, tuple) and label else label, Derived)


class Edge(NamedTuple):
    """An edge of a cycle or a path, between two of the user's names."""

    ends: tuple[Hashable, Hashable]
    literal: int


class Definition(NamedTuple):
    """Some helpers, and the positions of constraints that determine them and forbid nothing."""

    variables: range
    constraints: range
    compounds: range


class Formula:
    """The variables of a model with their labels, and its constraints."""

    def __init__(self) -> None:
        self.labels: list[Hashable] = [None]  # Variables are numbered from 1, as in DIMACS.
        self.numbers: dict[Hashable, int] = {}  # the variable of each label
        self.shown: list[int] = []  # the variables that tell solutions apart
        self.constraints: list[Constraint] = []
        self.compounds: list[Compound] = []
        self.objective: Objective | None = None
        self.statistics: dict[str, tuple[Term, ...]] = {}  # sums to count by
        self.integers: dict[Hashable, Domain | Digits] = {}
        self.definitions: list[Definition] = []  # It may lack some.
        self.widths = Widths()  # what is known of the wide integers
        #: If it was imported from OR-Tools, what stored/importing.py needs to do that again.
        self.imported_from: Any = None
        self.edges: list[Edge] = []  # of cycles and paths, for pictures
        self.size = 0  # the number of literals in all constraints, which has a limit
        # A random identifier that copies keep, so that a copy accepts the original's variables.
        self.lineage = os.urandom(16)
        self._helper_for: dict[Hashable, Any] = {}  # what stands for each condition or result
        self._uncounted = 0  # Towards the limit on variables, each integer counts as just one.

    def problem(self) -> Problem:
        """Returns what a back end sees of the model. Later additions do not change it."""
        lists = self.shown[:], self.constraints[:], self.compounds[:]
        return Problem(self.variables, *lists, self.objective, self.size)

    @property
    def variables(self) -> int:
        """The number of variables, helpers included."""
        return len(self.labels) - 1

    @property
    def extent(self) -> tuple[int, int, int, bool]:
        """The sizes of the model's parts. Adding anything to the model changes one of them."""
        return self.variables, len(self.constraints), len(self.compounds), bool(self.objective)

    @property
    def has_helpers(self) -> bool:
        return len(self.shown) < self.variables

    def helpers(self) -> list[int]:
        """Returns the variables that are not shown, in rising order."""
        return self.problem().helpers()

    def has_fact(self, fact: Any) -> bool:
        """Returns whether this is the label of a variable, or an integer's label with a value."""
        is_pair = isinstance(fact, tuple) and len(fact) == 2
        return fact in self.numbers or (is_pair and fact[0] in self.widths.integers)

    def literals_for(self, fact: Any) -> list[int]:
        """Returns literals that are all true exactly if the fact holds.

        A fact is the label of a Boolean variable, or an integer's label paired with a value.
        """
        if fact in self.numbers:
            return [self.numbers[fact]]
        label, value = fact
        return self.integers[label].literals_for(value)

    def accepts(self, true: Iterable[int]) -> bool:
        """Returns whether making just these variables true meets every constraint."""
        assignment = Assignment(true, self.variables)
        true_among = assignment.literals.intersection
        # The plain constraints come first, because they ensure that each integer has one value.
        if not all(low <= len(true_among(xs)) <= high for xs, low, high in self.constraints):
            return False
        return all(compound.holds(assignment) for compound in self.compounds)

    def cost(self, true: Iterable[int]) -> int:
        """Returns the objective's cost if just these variables are true."""
        assert self.objective
        return sum(map(Assignment(true, self.variables).value, self.objective.cost))

    # Variants

    def copy(self) -> Self:
        """Returns a model that can be added to without changing this one."""
        twin = copy(self)
        vars(twin).update({name: copy(value) for name, value in vars(self).items()})
        return twin

    def with_cost(self, low: int | None, high: int | None) -> Self:
        """Returns a model in which the objective is replaced by these bounds on its cost."""
        assert self.objective
        twin = self.copy()
        twin.objective = None
        twin.add_linear(self.objective.cost, low, high)
        return twin

    def renumbered(self, shown: Sequence[Hashable]) -> Self:
        """Returns the same model, with its shown variables first, in the order of these labels."""
        order = [0, *map(self.numbers.__getitem__, shown), *self.helpers()]
        images = {sign * old: sign * new for new, old in enumerate(order) for sign in (1, -1)}
        renaming = Renaming(images)
        twin = self.copy()
        twin.labels = [self.labels[old] for old in order]
        twin.numbers = {label: images[old] for label, old in self.numbers.items()}
        twin.shown = list(range(1, len(shown) + 1))
        twin.constraints = [
            Constraint(renaming.literals(xs), low, high) for xs, low, high in self.constraints
        ]
        twin.compounds = [compound.renamed(renaming) for compound in self.compounds]
        twin.integers = {label: renaming.domain(domain) for label, domain in self.integers.items()}
        twin.edges = [Edge(ends, renaming.literal(literal)) for ends, literal in self.edges]
        twin.statistics = {name: renaming.terms(terms) for name, terms in self.statistics.items()}
        twin._helper_for = {}
        twin.definitions = []
        if self.objective:
            twin.objective = self.objective._replace(cost=renaming.terms(self.objective.cost))
        return twin

    # Variables

    def add_variable(self, label: Hashable, shown: bool = True) -> int:
        """Adds a variable, and returns its number."""
        number = len(self.labels)
        limits.require(number - self._uncounted, limits.VARIABLES, "variables")
        if self.numbers.setdefault(label, number) != number:
            raise InputError(f"two variables have the label {brief(label)}")
        self.labels.append(label)
        if not number % _ADDITIONS_PER_CHECK:
            check_cancelled()
        if shown:
            self.shown.append(number)
        if self.widths.skipped:
            self.widths.ranks[number] = number + self.widths.skipped
        return number

    def add_helper(self) -> int:
        """Adds a variable that is not shown and has no label of a user's, and returns it."""
        return self.add_variable(Derived(), shown=False)

    def add_variables(self, labels: Sequence[Hashable], shown: bool = True) -> range:
        """Adds variables, whose labels must differ from each other, and returns their numbers."""
        numbers = range(len(self.labels), len(self.labels) + len(labels))
        limits.require(numbers.stop - 1 - self._uncounted, limits.VARIABLES, "variables")
        if not self.numbers.keys().isdisjoint(labels):
            label = next(filter(self.numbers.__contains__, labels))
            raise InputError(f"two variables have the label {brief(label)}")
        self.numbers.update(zip(labels, numbers, strict=True))
        self.labels += labels
        self.shown += numbers if shown else ()
        assert len(self.numbers) == self.variables
        if skipped := self.widths.skipped:
            self.widths.ranks.update((number, number + skipped) for number in numbers)
        check_cancelled()
        return numbers

    def add_integer(
        self,
        label: Hashable,
        values: Sequence[int],
        shown: bool = True,
        most_narrow: int | None = None,
    ) -> Domain | Digits:
        """Adds an integer that has one of these rising values, and returns it.

        It is wide if it has more values than `most_narrow`, by default `MOST_NARROW_VALUES`.
        It may then also have the values between those, unless the caller forbids them.
        """
        if label in self.integers:
            raise InputError(f"two integers have the label {brief(label)}")
        require_small(max(-values[0], values[-1]), "an integer")
        self.widths.note_size(max(-values[0], values[-1], values[-1] - values[0]))
        if self._should_be_wide(len(values), most_narrow or MOST_NARROW_VALUES):
            return self._add_wide_integer(label, range(values[0], values[-1] + 1), shown)
        self._uncounted += len(values) - 1
        literals = tuple(self.add_variables([(label, value) for value in values], shown))
        self._append(Constraint(literals, 1, 1))
        self.integers[label] = Domain(tuple(values), literals)
        return self.integers[label]

    def _should_be_wide(self, values: int, most_narrow: int) -> bool:
        if self.widths.keeps_narrow and values <= limits.DOMAIN:
            return False
        return values > most_narrow or (values > 2 and self.variables + values > limits.VARIABLES)

    def _add_wide_integer(self, label: Hashable, values: range, shown: bool) -> Digits:
        places = range((len(values) - 1).bit_length())[::-1]
        self._uncounted += len(places) - 1
        literals = [self.add_variable(Digit(label, values, place), shown) for place in places]
        digits = self.integers[label] = Digits(values, tuple(literals))
        self.widths.note_integer(label, digits, len(self.constraints))
        for clause in digits.clauses():
            self.add_clause(clause)
        return digits

    # Constraints

    def add_clause(self, numbers: Iterable[int]) -> None:
        """Adds that at least one of the literals is true. Repeats are allowed."""
        literals = tuple(numbers)
        if len(set(map(abs, literals))) == len(literals) > 0:  # This is the usual case.
            self._append(Constraint(literals, 1, len(literals)))
        else:
            self.add_constraint(1, limits.LITERALS, tuple(dict.fromkeys(literals)))

    def add_constraint(self, low: int, high: int, numbers: Sequence[int]) -> None:
        """Adds that from `low` to `high` of the literals are true, unless that always holds."""
        plain = tuple(numbers)
        if (variables := len(set(map(abs, plain)))) < len(plain):
            distinct = set(plain)
            if len(distinct) < len(plain):
                raise InputError("a constraint counts the same literal twice")
            # Of x and not-x, exactly one is true.
            plain = tuple(literal for literal in plain if -literal not in distinct)
            pairs = len(distinct) - variables
            low, high = low - pairs, high - pairs
        if constraint := tightened(plain, low, high):
            self._append(constraint)

    def _append(self, constraint: Constraint) -> None:
        length = len(constraint.literals)
        self.size += length
        if self.size > limits.LITERALS:
            limits.require(self.size, limits.LITERALS, "literals in the model")
        self.constraints.append(constraint)
        if length > _ADDITIONS_PER_CHECK or not len(self.constraints) % _ADDITIONS_PER_CHECK:
            check_cancelled()

    def add_compound(self, compound: Compound, size: int) -> None:
        """Adds the constraint as it is. It counts as `size` literals towards their limit."""
        self.size += size
        limits.require(self.size, limits.LITERALS, "literals in the model")
        self.compounds.append(compound)
        if self.widths.integers:
            self.widths.note_constraint(compound)
        check_cancelled()

    def add_any(self, literals: Iterable[int]) -> None:
        """Adds that at least one of the literals, which may be constants, is true."""
        self.add_count(1, limits.LITERALS, list(dict.fromkeys(literals)))

    def add_count(self, low: int, high: int, literals: Sequence[int]) -> None:
        """Adds that from `low` to `high` of the literals are true. They may repeat or be constants.

        It is a quicker way to what `add_linear` makes of that sum.
        """
        variables = set(map(abs, literals))
        if len(variables) < len(literals) or TRUE in variables or not literals:
            self.add_linear(map(indicator, literals), low, high)
            return
        if max(literals) < 0:
            literals, low, high = (
                list(map(abs, literals)),
                len(literals) - high,
                len(literals) - low,
            )
        if constraint := tightened(tuple(literals), low, high):
            self._append(constraint)

    def add_linear(
        self, terms: Iterable[Term], low: int | None, high: int | None, inside: bool = True
    ) -> None:
        """Adds that the sum is inside the range, or outside it. None is no bound."""
        linear = checked_comparison(terms, low, high)
        if isinstance(linear, bool):
            if linear != inside:
                self._append(IMPOSSIBLE)
            return
        terms, low, high = linear.terms, linear.low, linear.high
        least, most = bounds(terms)
        if not inside and low == least:
            self.add_linear(terms, high + 1, None)
        elif not inside and high == most:
            self.add_linear(terms, None, low - 1)
        elif inside and (literals := linear.counted()):
            self.add_constraint(low - least, high - least, literals)
        elif len(terms) == 1 and terms[0].is_wide:
            self.widths.note_restriction(len(self.compounds), len(self.constraints))
            self.add_compound(linear.with_truth(TRUE if inside else FALSE), 1)
        elif len(terms) == 1:
            self.add_constraint(0, 0, _literals_by_range(terms[0], low, high)[inside])
        elif len(terms) == 2 and low == high and not inside:
            # a + b != low says that a differs from low - b.
            self.add_all_different([terms[0], Term(terms[1].domain, -terms[1].weight, low)])
        else:
            self.add_compound(linear.with_truth(TRUE if inside else FALSE), len(terms))

    def add_parity(self, literals: Sequence[int]) -> None:
        """Adds that an odd number of the literals, which may be constants, is true."""
        if len(literals) <= 2:
            self.add_count(1, 1, literals)
        else:
            self.add_compound(Parity(tuple(literals)), len(literals))

    def add_all_different(self, terms: Sequence[Term]) -> None:
        if len(terms) > 1:
            self.add_compound(
                AllDifferent(tuple(terms)), sum(len(t.domain.literals) for t in terms)
            )

    def set_objective(self, terms: Iterable[Term], sign: int) -> None:
        """Makes only those solutions count in which the sum, times the sign, is least."""
        if self.objective:
            raise InputError(
                "the model has an objective already; for two aims, weigh them in one sum"
            )
        merged, offset = collected(terms)
        unit = gcd(*(term.weight for term in merged)) or 1
        cost = tuple(Term(term.domain, sign * term.weight // unit) for term in merged)
        self.objective = Objective(cost, sign * unit, offset)

    # The methods below add helpers that are determined by their inputs, so they change no count.

    def literal_for_linear(self, terms: Iterable[Term], low: int | None, high: int | None) -> int:
        """Returns a literal that is true exactly if the sum is in the range."""
        linear = checked_comparison(terms, low, high)
        if isinstance(linear, bool):
            return TRUE if linear else FALSE
        terms, low, high = linear.terms, linear.low, linear.high
        if len(terms) == 1 and terms[0].is_wide:
            least, most = terms[0].bounds
            if low < high and high - low == most - least - 1:  # Just one value is outside.
                excluded = least if low > least else most
                return -self.literal_for_linear(terms, excluded, excluded)
        elif len(terms) == 1:  # With one value inside the range or one outside, no helper is made.
            inside, outside = _literals_by_range(terms[0], low, high)
            if len(inside) <= 1:
                return inside[0] if inside else FALSE
            if len(outside) <= 1:
                return -outside[0] if outside else TRUE
        key = frozenset([(domain.key, weight) for domain, weight, _ in terms]), low, high

        def define() -> int:
            truth = self.add_helper()
            if len(terms) == 1 and low == high and isinstance(terms[0].domain, Digits):
                self.widths.note_value(truth, terms[0].domain, low)
            self.add_compound(linear.with_truth(truth), len(terms))
            return truth

        return self.defined_once(key, define)

    def literal_for_any(self, literals: Iterable[int]) -> int:
        """Returns a literal that is true exactly if at least one of these is."""
        inputs = dict.fromkeys(literal for literal in literals if literal != FALSE)
        if TRUE in inputs or any(-literal in inputs for literal in inputs):
            return TRUE
        if len(inputs) <= 1:
            return next(iter(inputs), FALSE)

        def define() -> int:
            output = self.add_helper()
            self.add_clause([-output, *inputs])
            for literal in inputs:
                self.add_clause([output, -literal])
            return output

        return self.defined_once(("any", frozenset(inputs)), define)

    def literal_for_all(self, literals: Iterable[int]) -> int:
        """Returns a literal that is true exactly if all of these are."""
        return -self.literal_for_any(-literal for literal in literals)

    def literal_for_parity(self, literals: Iterable[int]) -> int:
        """Returns a literal that is true exactly if an odd number of these is."""
        # Each negation, and TRUE, flips the result. A variable that occurs twice cancels out.
        sign = 1
        inputs: set[int] = set()
        for literal in literals:
            inputs ^= {abs(literal)}
            sign = -sign if literal < 0 else sign
        if TRUE in inputs:
            sign = -sign
            inputs.remove(TRUE)
        if len(inputs) <= 1:
            return sign * next(iter(inputs), FALSE)

        def define() -> int:
            output = self.add_helper()
            self.add_parity([-output, *sorted(inputs, key=self.widths.rank)])
            return output

        return sign * self.defined_once(("odd", frozenset(inputs)), define)

    def term_for_sum(self, terms: Iterable[Term], most_narrow: int | None = None) -> Term:
        """Returns one term that equals the sum. `most_narrow` is as in `add_integer`."""
        merged, offset = collected(terms)
        if abs(offset) > limits.SUM:
            self.widths.note_overflow(f"a sum has a number of over {limits.SUM:,}")
        if len(merged) <= 1:
            return merged[0]._replace(offset=offset) if merged else constant(offset)
        least, most = bounds(merged)
        unit = gcd(*(term.weight for term in merged))
        values = range(least // unit, most // unit + 1)

        def define() -> Term:
            total = self.add_integer(Derived(), values, shown=False, most_narrow=most_narrow)
            # This is not `add_linear`, since the limit on a sum's size should not count the total.
            linear = in_lowest_terms([*merged, Term(total, -unit)], 0, 0)
            assert isinstance(linear, Linear)
            self.add_compound(linear, len(linear.terms))
            return Term(total, unit, offset)

        return self._defined(define)

    def defined_once(self, key: Hashable, define: Callable[[], T]) -> T:
        """Returns what `define` returned for this key, and calls it only the first time."""
        if key not in self._helper_for:
            self._helper_for[key] = self._defined(define)
        defined: T = self._helper_for[key]
        return defined

    def _defined(self, define: Callable[[], T]) -> T:
        """Returns what `define` returns, and notes that all it adds is one definition."""
        before = len(self.labels), len(self.constraints), len(self.compounds)
        defined = define()
        after = len(self.labels), len(self.constraints), len(self.compounds)
        self.definitions.append(Definition(*map(range, before, after)))
        return defined


def _literals_by_range(term: Term, low: int, high: int) -> tuple[Sequence[int], Sequence[int]]:
    """Returns the literals of the values inside the range, and of those outside it.

    The term must be narrow and in lowest terms, so that it is just its integer.
    """
    values, literals = term.domain
    first, end = bisect_left(values, low), bisect_right(values, high)
    return literals[first:end], literals[:first] + literals[end:]
