"""Finds the variables that a MiniZinc model prints, where its FlatZinc does not name them.

For `var int: z = x + y; output [show(z)]`, the FlatZinc marks x and y as output, and a second file,
the `.ozn`, works out z. Yet two solutions with the same z print the same, and so count once. The
FlatZinc also drops the names of variables that are fixed, or are equal to others.
"""

import re

from everyway.formats.minizinc.outputs import SHOW
from everyway.support.graphs import reachable

_NAME = r"[^\W\d]\w*|'[^'\n]+'"
_TEXT = re.compile(r'"(?:[^"\\]|\\.)*"')
_DECLARATION = re.compile(
    rf"(?:array \[(?P<axes>.*?)\] of )?(?P<type>[^:(]+): (?P<name>{_NAME})(?P<value>.*=.*)?"
)
_FUNCTION = re.compile(rf"(?:function [^(]*:|predicate|test) (?P<name>{_NAME})(?P<rest>\(.*)")
_KINDS = {"int": "int", "bool": "bool", "set of int": "set"}


def constraints_to_show(printing: str, flat: str) -> str | None:
    """Returns MiniZinc code that names the printed variables, or None if the FlatZinc does that.

    `printing` is the `.ozn`, which has one item on each line.
    """
    printed: list[str] = []
    calls: dict[str, list[str]] = {}  # the names in the body of each function
    declared: dict[str, re.Match[str]] = {}
    for line in _TEXT.sub('""', printing).splitlines():
        if line.startswith("output"):
            printed += re.findall(_NAME, line)
        elif function := _FUNCTION.match(line):
            local = set(re.findall(rf": ({_NAME})", function["rest"]))
            names = (x for x in re.findall(_NAME, function["rest"]) if x not in local)
            calls.setdefault(function["name"], []).extend(names)
        elif declaration := _DECLARATION.match(line):
            declared[declaration["name"]] = declaration

    def uses(name: str) -> list[str]:
        value = declared[name]["value"] if name in declared else None
        return [*calls.get(name, ()), *re.findall(_NAME, value or "")]

    def varies(name: str) -> bool:
        """Whether its value is found by the solver, or is worked out from one that is."""
        return any(x in declared and not declared[x]["value"] for x in reachable(name, uses))

    fixed = set(re.findall(rf"^var [^:]*: ({_NAME})", flat, re.MULTILINE))
    named = reachable("", lambda name: calls.get(name, ()) if name else printed)
    shown = [declared[x] for x in named if x in declared and (x in fixed or varies(x))]
    if not any(x["value"] for x in shown) or any(x["type"] not in _KINDS for x in shown):
        return None
    return 'include "everyway_show.mzn";\n' + "".join(map(_constraint, shown))


def _constraint(declaration: re.Match[str]) -> str:
    name, axes = declaration["name"], declaration["axes"]
    count = axes.count(",") + 1 if axes else 0
    suffixes = [f"_{n}of{count}" if count > 1 else "" for n in range(1, count + 1)]
    indices = ", ".join(f"index_set{suffix}({name})" for suffix in suffixes)
    items = f"array1d({name})" if axes else f"[{name}]"
    label = name.strip("'")
    return f'constraint {SHOW}{_KINDS[declaration["type"]]}("{label}", [{indices}], {items});\n'
