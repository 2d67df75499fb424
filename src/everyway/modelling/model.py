"""A model: variables, and the methods that constrain them, which are called *verbs*.

    model = Model()
    x, y = model.integer("x", 1, 6), model.integer("y", 1, 6)
    model.require((x + y == 7) | (x == y))                      # 12 solutions

A model is plain data, and knows no puzzle and no solver. Its verbs check what a user gives them,
and its base class `Formula` stores the result.
"""

from collections.abc import Hashable, Iterable
from operator import neg
from typing import TYPE_CHECKING, Any, Self

from everyway.modelling.arguments import Conditions, Sums, listed, read_literals, read_terms
from everyway.modelling.expressions import (
    Condition,
    Expression,
    Integer,
    Literal,
    literal_of,
    needs_of,
    require_defined,
    terms_of,
    whole,
)
from everyway.modelling.formula import Formula
from everyway.modelling.linear import collected, require_small
from everyway.modelling.terms import constant
from everyway.support import limits
from everyway.support.errors import InputError, brief
from everyway.support.names import imported

if TYPE_CHECKING:
    from everyway.modelling.verbs import connected, cycle, lexicographic, regular, table


class Verb:
    """A descriptor that makes a method of a function in `verbs/`, and imports it on first use."""

    def __init__(self, file: str, function: str) -> None:
        self._full_name = f"everyway.modelling.verbs.{file}.{function}"

    def __get__(self, model: object, owner: type | None = None) -> Any:
        return imported(self._full_name).__get__(model, owner)


class Model(Formula):
    """A set of variables and constraints that says what the solutions of a puzzle are.

    A solution is an assignment of the shown variables that can be extended to meet all constraints.
    Solvers branch on the shown variables in the order of their creation, true first.
    """

    if TYPE_CHECKING:  # A type checker cannot follow a `Verb`, so it is shown the functions.
        table = table.table
        connected = connected.connected
        path = cycle.path
        cycle = cycle.cycle
        regular = regular.regular
        lex_less = lexicographic.lex_less
        lex_less_equal = lexicographic.lex_less_equal
    else:
        table = Verb("table", "table")
        connected = Verb("connected", "connected")
        path = Verb("cycle", "path")
        cycle = Verb("cycle", "cycle")
        regular = Verb("regular", "regular")
        lex_less = Verb("lexicographic", "lex_less")
        lex_less_equal = Verb("lexicographic", "lex_less_equal")

    @classmethod
    def from_cp_sat(cls, model: Any, shown: Iterable[Any] | None = None) -> Self:
        """Converts an OR-Tools `CpModel`. `shown` lists the variables that tell solutions apart."""
        from everyway.modelling.importing import import_into  # Late, to keep start-up quick.

        converted = cls()
        import_into(converted, model, shown)
        return converted

    def variable(self, label: Hashable, *, shown: bool = True) -> Literal:
        """A new Boolean variable. Helpers, with `shown=False`, never tell two solutions apart."""
        return Literal(self.add_variable(label, shown), self)

    def integer(self, label: Hashable, low: int, high: int, *, shown: bool = True) -> Integer:
        """A new integer from `low` to `high`, both included. Its facts are `(label, value)`."""
        low, high = (whole(end, "each end of an integer's range") for end in (low, high))
        if low > high:
            raise InputError(f"the integer {brief(label)} has an empty range, from {low} to {high}")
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
            if isinstance(bound, Iterable):
                what = "a list, which comes after them"
            elif isinstance(bound, Expression):
                what = "a variable; write require(sum(xs) <= n)"
            else:
                what = brief(bound)
            raise InputError(f"bounds must be whole numbers, not {what}")
        numbers, are_variables = read_literals(self, literals)
        if are_variables:
            self.add_constraint(low, high, numbers)
        else:
            self.add_count(low, high, numbers)

    def exactly(self, count: int, literals: Conditions) -> None:
        """Exactly `count` of the conditions are true."""
        self.between(count, count, literals)

    def at_most(self, count: int, literals: Conditions) -> None:
        """At most `count` of the conditions are true."""
        self.between(0, count, literals)

    def at_least(self, count: int, literals: Conditions) -> None:
        """At least `count` of the conditions are true."""
        self.between(count, limits.LITERALS, literals)

    def any_of(self, literals: Conditions) -> None:
        """A clause: at least one of the conditions is true."""
        numbers, are_variables = read_literals(self, literals)
        add = self.add_clause if are_variables else self.add_any
        add(numbers)

    def implies(
        self, conditions: Condition | bool | Conditions, consequence: Condition | bool
    ) -> None:
        """If the condition holds, or all of several, then so does the consequence."""
        if type(conditions) is not list:
            conditions = listed(conditions) if isinstance(conditions, Iterable) else [conditions]
        (*premises, last), are_variables = read_literals(self, [*conditions, consequence])
        add = self.add_clause if are_variables else self.add_any
        add([*map(neg, premises), last])

    # Numbers

    def all_different(self, terms: Sums) -> None:
        """No two of the integers or sums are equal."""
        self.add_all_different(read_terms(self, terms, "all_different"))

    def statistic(self, name: str, expression: Expression | int) -> None:
        """Declares a number that each solution has, to count by. It adds no constraint."""
        if not (isinstance(name, str) and name.strip()):
            raise InputError(f"a statistic takes its name first, as text, and not {brief(name)}")
        if name in self.statistics:
            raise InputError(f"two statistics have the name {brief(name)}")
        terms, offset = collected(terms_of(expression, self))
        require_small(abs(offset), "a statistic")
        # A plain 0 is what Python's `sum` gives for no variables, as at the smallest size.
        if not isinstance(expression, Expression) and offset:
            fault = f"the statistic {brief(name)} is the plain number {offset}"
            raise InputError(f"{fault}; give a sum of variables")
        if needs_of([expression]):
            raise InputError(
                f"the statistic {brief(name)} may have a zero divisor or an index out of range; "
                "give it a value for that case with if_else"
            )
        self.statistics[name] = (*terms, constant(offset))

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
        require_defined(self, [total])
