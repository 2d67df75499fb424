"""Finds the variables that a MiniZinc model prints, where its FlatZinc does not name them.

For `var int: z = x + y; output [show(z)]`, the FlatZinc marks x and y as output, and a second file,
the `.ozn`, works out z. Yet two solutions with the same z print the same, and so count once. The
FlatZinc also drops the names of variables that are fixed, optional, or equal to others.
"""

import re
from collections import defaultdict
from collections.abc import Container

from everyway.formats.minizinc.outputs import SHOW
from everyway.formats.minizinc.scopes import NAME, declared_names, free_names, nested
from everyway.support.graphs import reachable

_FUNCTION = re.compile(rf"(?:function [^:]*:|predicate|test) (?P<name>{NAME})(?P<rest>.*)")
_DECLARATION = re.compile(
    r"(?:array \[(?P<axes>.*?)\] of )?(?P<opt>opt )?(?P<type>[^:(]+): "
    rf"(?P<name>{NAME})(?P<value>.*=.*)?"
)
_KINDS = {"int": "int", "bool": "bool", "set of int": "set"}


class Printing:
    """What a `.ozn` file declares and prints. It has one item on each line."""

    def __init__(self, printing: str, flat: str) -> None:
        self._declared: dict[str, re.Match[str]] = {}
        # The global names that each function or definition uses. The name "" is the output item.
        self._uses: dict[str, list[str]] = defaultdict(list)
        for line in printing.split("\n"):
            if re.match(r"output\b", line):
                self._uses[""] += free_names(nested(line))
            elif function := _FUNCTION.match(line):
                words = nested(function["rest"])
                parameters = words[0] if words and isinstance(words[0], list) else []
                self._uses[function["name"]] += free_names(words, declared_names(parameters))
            elif declaration := _DECLARATION.match(line):
                self._declared[declaration["name"]] = declaration
                self._uses[declaration["name"]] += free_names(nested(declaration["value"] or ""))
        self._found = {name for name, x in self._declared.items() if not x["value"]}  # by a solver
        self._in_flatzinc = set(re.findall(rf"^var [^:]*: ({NAME})", flat, re.MULTILINE))

    def constraints(self, output_only: Container[str]) -> dict[str, str]:
        """Returns for each printed variable some code that names it, unless the FlatZinc does so.

        A name that exists only in the output stands for the variables that it is worked out from.
        """

        def is_variable(name: str) -> bool:
            declaration = self._declared.get(name)
            if not declaration or declaration["type"] not in _KINDS or name in output_only:
                return False
            sources = reachable(name, self._uses.__getitem__)
            return name in self._in_flatzinc or not self._found.isdisjoint(sources)

        named = reachable("", lambda name: () if is_variable(name) else self._uses[name])
        shown = list(filter(is_variable, named))
        # MiniZinc keeps only what the output needs, so one that seems unused means a misreading.
        is_understood = self._found.issubset(reachable("", self._uses.__getitem__))
        if set(shown) == self._found or not is_understood:
            return {}
        return {name: _constraints(self._declared[name]) for name in shown}


def _constraints(declaration: re.Match[str]) -> str:
    name, axes, kind = declaration["name"], declaration["axes"], _KINDS[declaration["type"]]
    count = axes.count(",") + 1 if axes else 0
    suffixes = [f"_{n}of{count}" if count > 1 else "" for n in range(1, count + 1)]
    indices = ", ".join(f"index_set{suffix}({name})" for suffix in suffixes)
    items = f"array1d({name})" if axes else f"[{name}]"
    label = name.strip("'")
    outputs = [(kind, label, items)]
    if declaration["opt"]:  # An absent variable must have just one value, or it would count twice.
        value = "occurs(x) /\\ deopt(x)" if kind == "bool" else "occurs(x) * deopt(x)"
        outputs = [
            ("bool", f"occurs({label})", f"[occurs(x) | x in {items}]"),
            (kind, label, f"[{value} | x in {items}]"),
        ]
    lines = (f'constraint {SHOW}{k}("{text}", [{indices}], {xs});\n' for k, text, xs in outputs)
    return 'include "everyway_show.mzn";\n' + "".join(lines)
