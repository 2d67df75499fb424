"""The output variables of a FlatZinc file, which are shown, with their labels and picture."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from everyway.formats.minizinc.syntax import FlatModel, NumberSet
from everyway.formats.minizinc.variables import FlatVariables
from everyway.support.errors import InputError

#: The constraints with which compiling.py names the outputs start with this, and end with a kind.
SHOW = "everyway_show_"

# A longer row of an array is continued on the next line, since it would not fit a terminal.
_LONGEST_ROW = 30


class Printed(NamedTuple):
    """A variable or an array that the model prints. A single variable has no axes."""

    name: str
    kind: str
    axes: list[range]
    items: list[Any]

    def labels(self) -> list[str]:
        """Returns the label of each item, such as "x[1,2]"."""
        indices = (",".join(map(str, index)) for index in product(*self.axes))
        return [f"{self.name}[{index}]" for index in indices] if self.axes else [self.name]


def outputs_of(flat: FlatModel, variables: FlatVariables) -> list[Printed]:
    """Returns those that constraints name for it, or else those that are annotated as output."""
    entries = [
        (name.removeprefix(SHOW), variables.resolved(arguments, line), line)
        for name, arguments, line in flat.constraints
        if name.startswith(SHOW)
    ]
    for name, kind, _, _, annotations, _, line in () if entries else flat.declarations:
        value = variables.resolved(name, line)
        if "output_var" in annotations:
            entries.append((kind, [name, [], [value]], line))
        elif "output_array" in annotations:
            axes = variables.resolved(annotations["output_array"], line)
            entries.append((kind, [name, *axes, value], line))
    return [_printed(*entry) for entry in entries]


def _printed(kind: str, arguments: list[Any], line: int) -> Printed:
    match arguments:
        case [str(name), list(sets), list(items)] if kind in ("int", "bool", "set") and all(
            isinstance(axis, NumberSet) and len(axis.intervals) <= 1 for axis in sets
        ):
            ends = [(axis.intervals or [(1, 0)])[0] for axis in sets]
            if prod(high - low + 1 for low, high in ends) == len(items):
                axes = [range(low, high + 1 if items else low) for low, high in ends]
                return Printed(str(name), kind, axes, items)
    raise InputError(f"line {line}: the indices of this output do not fit its items")


class OutputPicture:
    """The function `draw` of a model. An array of two dimensions or more is drawn as a grid."""

    def __init__(self, outputs: Sequence[Printed]) -> None:
        self._outputs = [(printed, printed.labels()) for printed in outputs if printed.items]

    def __call__(self, facts: frozenset[Any]) -> list[list[object]]:
        values: dict[str, Any] = {}
        for fact in facts:
            if isinstance(fact, tuple):
                values[fact[0]] = fact[1]
            elif (parts := fact.split(" in ", 1))[0].lstrip("-").isdigit():
                values.setdefault(parts[1], set()).add(int(parts[0]))
            else:
                values[fact] = "#"
        rows = []
        for printed, labels in self._outputs:
            cells = [values.get(label, ".") for label in labels]
            if printed.kind == "set":
                cells = [",".join(map(str, sorted(values.get(x, ())))).join("{}") for x in labels]
            for number, row in enumerate(_rows(printed.axes, cells)):
                # If there are several outputs, each has its name in front of its first row.
                heading = [None if number else f"{printed.name}:"]
                rows.append(row if len(self._outputs) == 1 else heading + row)
        return rows


def _rows(axes: Sequence[range], cells: list[object]) -> Iterator[list[object]]:
    """Yields the rows of an array, with an empty one between each two of its layers."""
    width = len(axes[-1]) if len(axes) > 1 else _LONGEST_ROW
    layer = width * len(axes[-2]) if len(axes) > 2 else len(cells)
    for start in range(0, len(cells), width):
        if start and not start % layer:
            yield []
        yield cells[start : start + width]
