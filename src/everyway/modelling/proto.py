"""Reads the variables and constraints of an OR-Tools proto, which `imported.py` explains.

Each call into a proto takes microseconds, and a large model would need millions. So the commonest
parts are read from the proto's text, in which each field has a line and each level is indented.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from everyway.support.errors import CheckFailed

_DOMAIN = re.compile(r"^variables \{\n(?:  name: .*\n)?((?:  domain: .*\n)*)\}", re.MULTILINE)
_CONSTRAINT = re.compile(
    r"^constraints \{\n(?:  name: .*\n)?((?:  enforcement_literal: .*\n)*)"
    r"(?:  (\w+) \{\n((?:    .*\n)*)  \}\n)?\}",
    re.MULTILINE,
)
_LISTS_OF_LITERALS = ("bool_or", "bool_and", "at_most_one", "exactly_one", "bool_xor")


class LinearFields(NamedTuple):
    """The fields of a linear constraint, under their names in the proto."""

    vars: Sequence[int]
    coeffs: Sequence[int]
    domain: Sequence[int]


#: A constraint's kind, its enforcement literals, and its fields. The kind is "" if it is empty, and
#: so always holds. The fields of a kind that has only literals are the list of those.
ProtoConstraint = tuple[str, list[int], Any]


def read_proto(proto: Any, text: str) -> tuple[list[list[int]], list[ProtoConstraint]]:
    """Returns the domain of each variable, and the constraints. `text` is the proto's."""
    domains = [
        [0, 1] if lines == "  domain: 0\n  domain: 1\n" else _numbers(lines)
        for lines in _DOMAIN.findall(text)
    ]
    found = _CONSTRAINT.findall(text)
    if (len(domains), len(found)) != (len(proto.variables), len(proto.constraints)):
        advice = "install the version that everyway asks for"
        raise CheckFailed(f"the models of this OR-Tools cannot be read; {advice}")
    constraints: list[ProtoConstraint] = []
    fields: Any
    for number, (guards, kind, lines) in enumerate(found):
        if kind == "linear":
            numbers, length = _numbers(lines), lines.count("vars:")
            fields = LinearFields(
                numbers[:length], numbers[length : 2 * length], numbers[2 * length :]
            )
        elif kind in _LISTS_OF_LITERALS:
            fields = _numbers(lines)
        else:
            fields = getattr(proto.constraints[number], kind, None)
        constraints.append((kind, _numbers(guards) if guards else [], fields))
    return domains, constraints


def items(field: Any) -> list[Any]:
    """Returns the items of a repeated field. An iterator would take long to find their end."""
    return [field[position] for position in range(len(field))]


def _numbers(lines: str) -> list[int]:
    """Returns the values of lines such as "vars: 7"."""
    return list(map(int, lines.split()[1::2]))
