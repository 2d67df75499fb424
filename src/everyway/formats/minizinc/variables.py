"""The variables and parameters of a FlatZinc file, as expressions of a model."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from everyway.formats.minizinc.sets import SetVariable
from everyway.formats.minizinc.syntax import Call, FlatDeclaration, Identifier, NumberSet
from everyway.modelling.expressions import Condition, Literal, Sum
from everyway.modelling.formula import Derived
from everyway.modelling.linear import Bounds, Inequality, narrow
from everyway.modelling.model import Model
from everyway.modelling.relations.membership import Intervals
from everyway.modelling.results import integer_in
from everyway.modelling.terms import FALSE, TRUE, constant
from everyway.support import limits
from everyway.support.errors import InputError, brief

# This stands for no bound. Dividing it by any weight leaves it far past the limit on an integer.
_UNBOUNDED = 10**100
_NOUNS = {"b": "a Boolean", "i": "an integer", "s": "a set", "n": "a number", "f": "a fixed set"}


class FlatVariables:
    """The names of one file. A variable enters the model only once it is needed.

    That lets one that is merely the result of a constraint be replaced by an expression.
    """

    def __init__(self, model: Model, declarations: Iterable[FlatDeclaration]) -> None:
        self._model = model
        #: The single variables that are not just another name for something.
        self.declared: dict[str, FlatDeclaration] = {}
        #: The expression of each of those that is in the model.
        self.expressions: dict[str, Any] = {}
        #: Values that must lie in a domain, because an array of them or another name says so.
        self.restricted: list[tuple[Any, FlatDeclaration]] = []
        self._values: dict[str, Any] = {}
        for declaration in declarations:
            self._add(declaration)

    def _add(self, declaration: FlatDeclaration) -> None:
        name, line = declaration.name, declaration.line
        if name in self._values:
            raise InputError(f"line {line}: {name} is declared twice")
        if declaration.value is None:
            self.declared[name], self._values[name] = declaration, name
            return
        value = self._values[name] = self.resolved(declaration.value, line)
        if declaration.domain is not None:
            items = value if isinstance(value, list) else [value]
            self.restricted += [(item, declaration) for item in items]

    def resolved(self, value: Any, line: int) -> Any:
        """Returns the value with no names in it but those of the variables in `declared`."""
        if isinstance(value, list):
            return [self.resolved(item, line) for item in value]
        if isinstance(value, Identifier):
            if value not in self._values:
                raise InputError(f"line {line}: {value} is not declared")
            return self._values[value]
        if isinstance(value, Call) and value.name == "[]":
            array, *index = self.resolved(value.arguments, line)
            if not isinstance(array, list) or index not in ([n + 1] for n in range(len(array))):
                raise InputError(f"line {line}: {value.arguments[0]} has no item {brief(index)}")
            return array[index[0] - 1]
        return value

    def infer_bounds(self, constraints: Iterable[Call]) -> None:
        """Gives a domain to each integer that has none, if the linear constraints imply one."""
        integers = {name: x for name, x in self.declared.items() if x.kind == "int"}
        if all(x.domain is not None for x in integers.values()):
            return
        ranges: Bounds = {
            name: (x.domain[0][0], x.domain[-1][1]) if x.domain else (-_UNBOUNDED, _UNBOUNDED)
            for name, x in integers.items()
        }
        is_possible = narrow(ranges, list(_inequalities(constraints, ranges)))
        for name, x in integers.items():
            low, high = ranges[name] if is_possible else (0, 0)
            if x.domain is None and max(-low, high) <= limits.SUM:
                self.declared[name] = x._replace(domain=((low, high),))

    def new(self, kind: str, domain: Intervals | None, label: Hashable | None = None) -> Any:
        """Adds a variable to the model. It is shown if it has a label."""
        model, shown = self._model, label is not None
        if kind == "bool":
            return model.variable(label if shown else Derived(), shown=shown)
        assert domain is not None
        if kind == "set":
            labels = {n: f"{n} in {label}" if shown else Derived() for n in numbers_in(domain)}
            return SetVariable(
                model, {n: model.variable(x, shown=shown) for n, x in labels.items()}
            )
        if not domain:
            model.require(False)
        return Sum(model, [integer_in(model, label or Derived(), domain or ((0, 0),), shown)])

    def expression(self, value: Any, letter: str) -> Any:
        """Returns a resolved value as the type that a letter of predicates.py stands for."""
        if letter.isupper():
            if not isinstance(value, list):
                raise InputError(f"expected an array, not {brief(value)}")
            return [self.expression(item, letter.lower()) for item in value]
        if isinstance(value, Identifier):
            if self.declared[value].kind[0] == letter:
                return self._variable(value)
        elif isinstance(value, bool) and letter == "b":
            return Literal(TRUE if value else FALSE, self._model)
        elif isinstance(value, int) and letter in "in":
            return int(value) if letter == "n" else Sum(self._model, [constant(int(value))])
        elif isinstance(value, NumberSet) and letter in "sf":
            numbers = numbers_in(value.intervals)
            true: Condition = Literal(TRUE, self._model)
            return (
                numbers if letter == "f" else SetVariable(self._model, dict.fromkeys(numbers, true))
            )
        raise InputError(f"expected {_NOUNS[letter]}, not {brief(value)}")

    def _variable(self, name: str) -> Any:
        if name not in self.expressions:
            declaration = self.declared[name]
            if declaration.domain is None and declaration.kind != "bool":
                which = "a variable" if "_INTRODUCED_" in name else name
                raise InputError(
                    f"{which} has no bounds, so its values cannot all be tried; declare each "
                    "variable with a range, as in `var 0..100` or `var set of 1..9`"
                )
            self.expressions[name] = self.new(declaration.kind, declaration.domain)
        return self.expressions[name]


def numbers_in(intervals: Intervals) -> list[int]:
    size = sum(high - low + 1 for low, high in intervals)
    limits.require(size, limits.DOMAIN, "possible members of a set")
    return [number for low, high in intervals for number in range(low, high + 1)]


def _confined(name: str, arguments: list[Any]) -> list[tuple[Any, Any]]:
    """Returns arrays among the arguments, each with a set that the constraint confines it to."""
    match name, arguments:
        case "set_in", [x, allowed]:
            return [([x], allowed)]
        case "everyway_circuit" | "everyway_subcircuit", [xs, nodes]:
            return [(xs, nodes)]
        case "everyway_inverse", [f, f_indices, g, g_indices]:
            return [(f, g_indices), (g, f_indices)]
        case _, [index, list(items), _] if name.endswith("_element"):
            return [([index], NumberSet(((1, len(items)),)))]
    return []


def _inequalities(constraints: Iterable[Call], ranges: Bounds) -> Iterator[Inequality]:
    """Yields what the constraints say of sums. It skips malformed ones, which are refused later."""
    for name, arguments, _ in constraints:
        for items, allowed in _confined(name, arguments):
            if isinstance(items, list) and isinstance(allowed, NumberSet) and allowed.intervals:
                ends = allowed.intervals[0][0], allowed.intervals[-1][1]
                for x in items:
                    if isinstance(x, str) and x in ranges:
                        yield {x: 1}, *ends
        if name in ("int_eq", "int_le", "int_lt"):
            arguments = [[1, -1], arguments, -1 if name == "int_lt" else 0]
        elif name not in ("int_lin_eq", "int_lin_le"):
            continue
        match arguments:
            case [list(weights), list(xs), int(bound)] if len(weights) == len(xs) and all(
                type(w) is int and (type(x) is int or (isinstance(x, str) and x in ranges))
                for w, x in zip(weights, xs, strict=True)
            ):
                summed: dict[Hashable, int] = {}
                for weight, x in zip(weights, xs, strict=True):
                    if isinstance(x, int):
                        bound -= weight * x
                    else:
                        summed[x] = summed.get(x, 0) + weight
                low = bound if name.endswith("eq") else -(_UNBOUNDED**2)
                yield {x: weight for x, weight in summed.items() if weight}, low, bound
