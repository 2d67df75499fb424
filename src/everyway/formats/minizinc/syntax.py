"""Parses FlatZinc into declarations, constraints and the aim of the search."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from everyway.modelling.relations.membership import Intervals, intervals_of
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError, brief

_TOKEN = re.compile(
    r"""\s+ | %.* | /\*(?s:.*?)\*/
    | (?P<float>-?[0-9]+(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?|[eE][-+]?[0-9]+))
    | (?P<number>[-+]?(?:0x[0-9A-Fa-f]{1,40}|0o[0-7]{1,40}|[0-9]{1,40}))\b
    | (?P<name>[^\W\d]\w*|'[^'\n]+')
    | (?P<text>"(?:[^"\\\n]|\\.)*")
    | (?P<sign>\.\.|::|.)""",
    re.VERBOSE,
)
_CLOSING = {"(": ")", "[": "]", "{": "}"}


class Identifier(str):
    """The name of a variable or a parameter. A plain `str` is text in quotes."""


class NumberSet(NamedTuple):
    """A fixed set of whole numbers."""

    intervals: Intervals

    def __repr__(self) -> str:
        return "a set"


class Call(NamedTuple):
    """A constraint, or an annotation that has arguments."""

    name: str
    arguments: list[Any]
    line: int


class FlatDeclaration(NamedTuple):
    """A parameter, a variable, or an array of either."""

    name: Identifier
    kind: str  # "int", "bool" or "set"
    is_variable: bool
    domain: Intervals | None  # the possible values or elements, if they are given
    annotations: dict[str, list[Any]]  # the arguments of each
    value: Any  # None if it has none; a list for an array
    line: int


class FlatModel(NamedTuple):
    """The items of a FlatZinc file."""

    declarations: list[FlatDeclaration]
    constraints: list[Call]
    solve: Call  # "satisfy", or "minimize" or "maximize" with the objective


def parse(text: str) -> FlatModel:
    parser = _FlatParser(text)
    try:
        return parser.flat_model()
    except RecursionError:
        raise parser.error("the brackets are nested too deeply") from None


class _FlatParser:
    """A recursive descent through the tokens of one file. `_word` is the next of those."""

    def __init__(self, text: str) -> None:
        self._line = 1
        self._tokens = self._scan(text)
        self._kind, self._word = next(self._tokens)

    def _scan(self, text: str) -> Iterator[tuple[str, str]]:
        for match in _TOKEN.finditer(text):
            if match.lastgroup:
                yield match.lastgroup, match[0]
            else:
                self._line += match[0].count("\n")
        while True:
            yield "end", ""

    def error(self, fault: str) -> InputError:
        return InputError(f"line {self._line}: {fault}")

    def _unexpected(self, wanted: str) -> InputError:
        found = brief(self._word) if self._word else "the end of the file"
        return self.error(f"this is not FlatZinc: expected {wanted}, and found {found}")

    def _take(self) -> str:
        word = self._word
        self._kind, self._word = next(self._tokens)
        return word

    def _skip(self, word: str) -> bool:
        """Takes this word if it is next, and returns whether it was."""
        return self._word == word and bool(self._take())

    def _expect(self, *words: str) -> None:
        for word in words:
            if not self._skip(word):
                raise self._unexpected(repr(word))

    def _name(self) -> Identifier:
        if self._kind != "name":
            raise self._unexpected("a name")
        return Identifier(self._take().strip("'"))

    def flat_model(self) -> FlatModel:
        declarations, constraints = [], []
        while not self._skip("solve"):
            check_cancelled()
            line = self._line
            if self._skip("predicate"):
                while self._word not in (";", ""):
                    self._take()
            elif self._skip("constraint"):
                name = self._name()
                self._expect("(")
                constraints.append(Call(name, self._list("("), line))
                self._annotations()
            else:
                declarations.append(self._declaration())
            self._expect(";")
        self._annotations()
        line = self._line
        if self._word not in ("satisfy", "minimize", "maximize"):
            raise self._unexpected("satisfy, minimize or maximize")
        aim = self._take()
        solve = Call(aim, [] if aim == "satisfy" else [self._expression()], line)
        self._expect(";")
        if self._word:
            raise self._unexpected("nothing after the solve item")
        return FlatModel(declarations, constraints, solve)

    def _declaration(self) -> FlatDeclaration:
        line = self._line
        if is_array := self._skip("array"):
            self._expect("[")
            indices = self._list("[")
            self._expect("of")
        is_variable = self._skip("var")
        if is_set := self._skip("set"):
            self._expect("of")
        kind, domain = "int", None
        if self._word in ("int", "bool", "float"):
            kind = self._take()
        elif self._kind not in ("number", "float") and self._word != "{":
            raise self._unexpected("a declaration, a constraint or the solve item")
        elif isinstance(values := self._expression(), NumberSet):
            domain = values.intervals
        elif isinstance(values, float):
            kind = "float"
        else:
            raise self._unexpected("'..'")
        self._expect(":")
        name, annotations = self._name(), self._annotations()
        value = self._expression() if self._skip("=") else None
        if kind == "float":
            which = "the model has a float" if "_INTRODUCED_" in name else f"{name} is a float"
            raise InputError(f"{which}, and floats are not supported; scale them to whole numbers")
        if is_array != isinstance(value, list) or (value is None and not is_variable):
            raise self.error(f"{name} needs a value{' in brackets' if is_array else ''}")
        if is_array and indices != [NumberSet(intervals_of(range(1, len(value or ()) + 1)))]:
            raise self.error(f"the indices of {name} must run from 1 to its length")
        kind = "set" if is_set else kind
        return FlatDeclaration(name, kind, is_variable, domain, annotations, value, line)

    def _annotations(self) -> dict[str, list[Any]]:
        annotations = {}
        while self._skip("::"):
            found = self._expression()
            name, arguments, _ = found if isinstance(found, Call) else (str(found), [], 0)
            annotations[name] = arguments
        return annotations

    def _list(self, opening: str) -> list[Any]:
        """Returns the expressions up to the closing bracket. The opening one has been taken."""
        items = []
        while not self._skip(_CLOSING[opening]):
            items.append(self._expression())
            if self._word != _CLOSING[opening]:
                self._expect(",")
        return items

    def _expression(self) -> Any:
        """Returns the next expression. A range or a set of floats is given as just one of those."""
        if self._kind in ("number", "float"):
            low = self._number()
            if not self._skip(".."):
                return low
            high = self._number()
            if isinstance(low, float) or isinstance(high, float):
                return float(low)
            return NumberSet(((low, high),) if low <= high else ())
        if self._kind == "text":
            return self._take()[1:-1]
        if self._skip("["):
            return self._list("[")
        if self._skip("{"):
            items = self._list("{")
            if all(type(item) is int for item in items):
                return NumberSet(intervals_of(items))
            if all(type(item) in (int, float) for item in items):
                return float(items[0])
            raise self.error("a set may hold only numbers")
        if self._word in ("true", "false"):
            return self._take() == "true"
        name = self._name()
        if self._skip("["):  # Older compilers wrote an item of an array in this way.
            return Call("[]", [name, *self._list("[")], self._line)
        return Call(name, self._list("("), self._line) if self._skip("(") else name

    def _number(self) -> int | float:
        if self._kind == "float":
            return float(self._take())
        if self._kind != "number":
            raise self._unexpected("a number")
        word = self._take()
        return int(word, 10 if word.lstrip("+-").isdigit() else 0)
