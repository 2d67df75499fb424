"""Makes a puzzle of a FlatZinc file. Its output variables are shown, and all others are helpers."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from everyway.families.custom.puzzle import Custom
from everyway.formats.minizinc import predicates
from everyway.formats.minizinc.outputs import SHOW, OutputPicture, Printed, outputs_of
from everyway.formats.minizinc.sets import SetVariable
from everyway.formats.minizinc.syntax import Call, Identifier, NumberSet, parse
from everyway.formats.minizinc.variables import FlatVariables
from everyway.modelling import results
from everyway.modelling.expressions import Literal, Sum, require_defined
from everyway.modelling.functions import IsAmong
from everyway.modelling.model import Model
from everyway.modelling.relations.membership import Intervals, intervals_of
from everyway.modelling.terms import bounds
from everyway.support.errors import InputError, errors_at

_UNKNOWN = (
    "this constraint is not supported; name the .mzn file instead, or compile it with the standard "
    "library, by `minizinc -c -G std`"
)


def read(text: str, *, is_compiled: bool = False) -> Custom:
    """Reads FlatZinc. If everyway compiled it, the user has no such file, so no line is named."""
    flat = parse(text)
    model = Model()
    variables = FlatVariables(model, flat.declarations)
    calls = [
        Call(name, variables.resolved(arguments, line), line)
        for name, arguments, line in flat.constraints
        if not name.startswith(SHOW)
    ]
    variables.infer_bounds(calls)
    outputs = outputs_of(flat, variables)
    reader = _FlatReader(model, variables, is_compiled)
    unbounded = [entry for printed in outputs for entry in reader.show_bounded(printed)]
    reader.add_constraints(calls)
    for label, kind, value in unbounded:
        reader.show_result(label, kind, value)
    for name, declaration in variables.declared.items():
        if declaration.domain == () and declaration.kind == "int":  # No constraint need name it.
            variables.expression(name, "i")
    aim, objective, line = flat.solve
    if objective:
        with errors_at(reader.place(flat.solve)):
            total = variables.expression(variables.resolved(objective[0], line), "i")
            model.set_objective(total.terms(model), 1 if aim == "minimize" else -1)
    puzzle = Custom(model, draw=OutputPicture(outputs))
    if variables.declared and not model.shown:
        puzzle.notes = ["no variable is output, so the count only says whether there is a solution"]
    return puzzle


class _Step(NamedTuple):
    """A constraint, as a function of some operands. `letters` has their types, then the result's.

    The function's value must equal `result`. If that is None, the function adds the constraint.
    """

    call: Call
    letters: str
    function: Callable[..., Any]
    operands: list[Any]
    result: Any


class _FlatReader:
    """The writer of one FlatZinc file's outputs and constraints into a model."""

    def __init__(self, model: Model, variables: FlatVariables, is_compiled: bool) -> None:
        self._model = model
        self._variables = variables
        self._is_compiled = is_compiled

    def place(self, call: Call) -> str:
        return call.name if self._is_compiled else f"line {call.line}: {call.name}"

    # Outputs

    def show_bounded(self, printed: Printed) -> Iterator[tuple[str, str, Any]]:
        """Adds a shown variable for each item. It yields those that have no domain as yet."""
        variables, kind = self._variables, printed.kind
        for label, value in zip(printed.labels(), printed.items, strict=True):
            domain: Intervals | None = None
            if isinstance(value, Identifier):
                domain = variables.declared[value].domain
            elif isinstance(value, NumberSet | int):
                domain = value.intervals if isinstance(value, NumberSet) else ((value, value),)
            if domain is None and kind != "bool":
                yield label, kind, value
                continue
            with errors_at(label):
                shown = variables.new(kind, domain, label)
                is_new = isinstance(value, Identifier) and value not in variables.expressions
                if is_new and variables.declared[value].kind == kind:
                    variables.expressions[value] = shown
                else:
                    self._equate(shown, variables.expression(value, kind[0]))

    def show_result(self, label: str, kind: str, value: Any) -> None:
        """Adds a shown variable for a value whose bounds follow from the constraints."""
        result = self._variables.expression(value, kind[0])
        with errors_at(label):
            if isinstance(result, SetVariable):
                domain = intervals_of(result.members)
            else:
                domain = (bounds(result.terms(self._model)),)
            self._equate(self._variables.new(kind, domain, label), result)

    # Constraints

    def add_constraints(self, calls: list[Call]) -> None:
        """Adds those that define a variable first, each before any that uses that variable."""
        steps = []
        for call in calls:
            with errors_at(self.place(call)):
                steps.append(self._step(call))
        defining: dict[str, _Step] = {}
        for step in steps:
            if (
                isinstance(step.result, Identifier)
                and step.result not in self._variables.expressions
            ):
                defining.setdefault(step.result, step)
        order = TopologicalSorter({x: _names(step.operands) for x, step in defining.items()})
        with suppress(CycleError):  # Definitions in a cycle are added below as mere constraints.
            order.prepare()
        done = set()
        while ready := order.get_ready():
            for step in (defining[name] for name in ready if name in defining):
                self._add(step)
                done.add(id(step))
            order.done(*ready)
        for step in steps:
            if id(step) not in done:
                self._add(step)
        for value, declaration in self._variables.restricted:
            with errors_at(declaration.name):
                expression = self._variables.expression(value, declaration.kind[0])
                self._restrict(expression, declaration.domain or ())

    def _step(self, call: Call) -> _Step:
        name, arguments, _ = call
        if name in predicates.RESULT_FIRST:
            arguments = arguments[::-1]
        if definition := self._as_definition(call):
            return definition
        letters, function = predicates.FUNCTIONS.get(name, ("", None))
        if function and (len(letters) == len(arguments) or name not in predicates.CONDITIONS):
            return _checked(
                _Step(call, letters, function, arguments[:-1], arguments[-1:] and arguments[-1])
            )
        if name in predicates.GLOBALS:
            letters, function = predicates.GLOBALS[name]
            return _checked(_Step(call, f"{letters}-", function, arguments, None))
        base = name.removesuffix("_reif").removesuffix("_imp")
        if base not in predicates.CONDITIONS:
            advice = "floats are not supported" if "float" in name else _UNKNOWN
            raise InputError(advice)
        letters, condition = predicates.CONDITIONS[base]
        if base == "set_in" and len(arguments) > 1 and isinstance(fixed := arguments[1], NumberSet):
            # A fixed set may be far too large to be taken member by member.
            letters, condition = "i", lambda model, x: IsAmong(x, fixed.intervals)
            arguments = [arguments[0], *arguments[2:]]
        if name.endswith("_reif") and arguments:
            return _checked(_Step(call, f"{letters}b", condition, arguments[:-1], arguments[-1]))
        if name.endswith("_imp"):
            implied = condition
            letters, condition = f"{letters}b", lambda m, *xs: ~xs[-1] | implied(m, *xs[:-1])
        return _checked(_Step(call, f"{letters}b", condition, arguments, True))

    def _as_definition(self, call: Call) -> _Step | None:
        """Returns an equation as the definition of an integer that has no bounds, if it is one."""
        match call:
            case ["int_lin_eq", [list(weights), list(xs), int(bound)], _]:
                position = self._last_unbounded(weights, xs) if len(weights) == len(xs) else None
                if position is not None:
                    others = [items[:position] + items[position + 1 :] for items in (weights, xs)]
                    solved = partial(_solved, bound, weights[position])
                    return _Step(call, "NIi", solved, others, xs[position])
        return None

    def _last_unbounded(self, weights: list[Any], xs: list[Any]) -> int | None:
        """Returns the position of the last variable that has no bounds and a weight of 1 or -1."""
        declared = self._variables.declared
        for position in reversed(range(len(xs))):
            x, weight = xs[position], weights[position]
            if isinstance(x, Identifier) and declared[x].domain is None and weight in (1, -1):
                return position
        return None

    def _add(self, step: _Step) -> None:
        variables, model = self._variables, self._model
        with errors_at(self.place(step.call)):
            operands = list(map(variables.expression, step.operands, step.letters))
            try:
                value = step.function(model, *operands)
            except InputError:
                raise
            except (ValueError, ZeroDivisionError):
                raise InputError("the lengths of its arrays do not fit together") from None
            if step.result is None:
                return
            require_defined(model, [value])
            if step.result is True and step.letters[-1] == "b":
                model.require(value)
            elif step.result is False and step.letters[-1] == "b":
                model.require(~value)
            elif not self._substitute(step.result, step.letters[-1], value):
                self._equate(variables.expression(step.result, step.letters[-1]), value)

    def _substitute(self, name: Any, letter: str, value: Any) -> bool:
        """Lets the value stand for a variable that is not yet in the model, if that is as good."""
        variables, model = self._variables, self._model
        if not isinstance(name, Identifier) or name in variables.expressions:
            return False
        declaration = variables.declared[name]
        domain = declaration.domain
        if declaration.kind[0] != letter:
            return False
        if letter == "b":
            value = Literal(value.literal(model), model)
        elif letter == "i":
            terms = value.terms(model)
            low, high = bounds(terms)
            if domain is not None and not (domain and domain[0][0] <= low <= high <= domain[-1][1]):
                return False  # The declared bounds are tighter, which keeps later results small.
            value = Sum(model, [results.operand(model, terms)])
        if domain is not None:
            self._restrict(value, domain)
        variables.expressions[name] = value
        return True

    def _equate(self, a: Any, b: Any) -> None:
        if isinstance(a, SetVariable):
            for number in {**a.members, **b.members}:
                self._model.require(a.has(number) == b.has(number))
        else:
            self._model.require(a == b)

    def _restrict(self, value: Any, domain: Intervals) -> None:
        """Adds that an integer is in the domain, or that a set is a subset of it."""
        if not isinstance(value, SetVariable):
            self._model.require(IsAmong(value, domain))
            return
        for number, is_member in value.members.items():
            if not any(low <= number <= high for low, high in domain):
                self._model.require(~is_member)


def _solved(bound: int, sign: int, model: Model, weights: Any, others: Any) -> Any:
    """Returns the x for which `sign * x` and the weighted others add up to the bound."""
    return (bound - predicates.total(model, weights, others)) * sign


def _checked(step: _Step) -> _Step:
    if len(step.operands) != len(step.letters) - 1:
        raise InputError("it has the wrong number of arguments")
    return step


def _names(value: Any) -> list[str]:
    """Returns the variables in a resolved value."""
    if isinstance(value, list):
        return [name for item in value for name in _names(item)]
    return [value] if isinstance(value, Identifier) else []
