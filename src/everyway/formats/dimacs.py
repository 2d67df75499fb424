"""Reads and writes formulas in the DIMACS CNF format.

A line that starts with `c p show`, `c show`, `c ind` or `vp` lists the shown variables. Solutions
are then projected on those: assignments that differ only in other variables count once.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from everyway.families.custom.puzzle import Custom
from everyway.families.puzzle import Puzzle
from everyway.modelling.cnf import Clause, encode
from everyway.modelling.model import Model
from everyway.support import limits
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError, ambiguous, brief

# The extensions of DIMACS that are refused: a pattern for the start of a line, and what it states.
_UNSUPPORTED = {
    r"x": "XOR clauses",
    r"[ae]\s": "quantifiers",
    r"w\s|c\s+p\s+weight|c\s+t\s+p?wmc|p\s+wcnf": "weights",
    r"p\s+(cnf\+|knf)|k\s": "cardinality constraints",
    # Preprocessors such as Arjun leave out variables, and say so in this comment.
    r"c\s+must\s+multiply\s+by\s+(?!(?:1|1/1|2\s*(?:\*\*|\^)\s*0)(?:\s+0)?$)": "multipliers",
}
_VARIABLES_PER_ROW = 10  # in a solution's picture, so that a column shares its last digit
_REFUSED = re.compile("|".join(_UNSUPPORTED))
# A line that lists shown variables. After "c ind" or "c show" it needs numbers or, for "c ind",
# nothing, because an ordinary comment may start with those words.
_SHOW = re.compile(r"(c\s+p\s+show|vp|c\s+ind(?=\s+[-+]?\d|$)|c\s+show(?=[-+\s\d]+$))(?:\s+|$)(.*)")
# Other tools mark a projection with other words. Such a line is refused, because reading it as a
# comment would give a wrong count.
_LIKE_SHOW = re.compile(
    r"c\s*(?:p\s+(?!optshow)[a-z]+|p?show|ind|independent|proj\w*|sampling|vp|r)"
    r"(?:[\s_](?:support|set|vars|variables))?[\s:=]+([1-9][\d\s,]*)"
)


def read(text: str) -> Puzzle:
    """Returns the formula as a puzzle whose labels are the numbers of its variables."""
    header: list[int] | None = None  # the numbers of variables and of clauses
    projections: dict[str, set[int]] = {}  # the shown variables, by the keyword that listed them
    is_projected = False  # whether the file says that it has a projection
    announced: list[int] = []  # the number of shown variables, if the header gives it
    clauses: list[list[int]] = [[]]
    unclosed = 0  # the number of the first line that ends within a clause, or 0 if none does
    for number, line in cancellable(enumerate(map(str.strip, text.lower().split("\n")), 1)):
        try:
            if _REFUSED.match(line):
                what = next(v for pattern, v in _UNSUPPORTED.items() if re.match(pattern, line))
                raise InputError(f"{what} are not supported")
            if line == "%":  # how the SATLIB files end
                break
            if show := _SHOW.match(line):
                variables = projections.setdefault(show[1].split()[-1], set())
                variables.update(set(_numbers(show[2].split())) - {0})
            elif like := _LIKE_SHOW.fullmatch(line):
                listed = " ".join(re.findall(r"[1-9]\d*", like[1]))
                texts = [f"'c p show {listed} 0'", "nothing in its place"]
                raise ambiguous("this line could be a projection or a comment", texts)
            elif re.fullmatch(r"c\s+t\s+pmc", line):
                is_projected = True
            elif line.startswith("p"):
                if header or not re.match(r"p\s+p?cnf(\s+\S+){2}", line):
                    raise InputError("there must be one header, 'p cnf VARIABLES CLAUSES'")
                is_projected |= "pcnf" in line
                announced = _numbers(line.split()[4:5]) if "pcnf" in line else []
                header = _numbers(line.split()[2:4])
                limits.require(header[0], limits.VARIABLES, "variables")
            elif line and not line.startswith("c"):
                if header is None:
                    raise InputError("the header 'p cnf VARIABLES CLAUSES' must come first")
                literals = _numbers(line.split())
                if beyond := [abs(literal) for literal in literals if abs(literal) > header[0]]:
                    raise InputError(f"variable {beyond[0]} is beyond the header's {header[0]}")
                for literal in literals:
                    if literal:
                        clauses[-1].append(literal)
                    else:
                        clauses.append([])
                if clauses[-1] and not unclosed:
                    unclosed = number
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    if header is None or header[0] < 0:
        raise InputError("the header 'p cnf VARIABLES CLAUSES' is missing")
    if not clauses[-1]:
        clauses.pop()
    if len(clauses) != header[1]:
        fault = f"the header announces {header[1]} clauses, and there are {len(clauses)}"
        if unclosed and len(clauses) < header[1]:
            fault = f"line {unclosed}: the zero that ends each clause is missing, so {fault}"
        raise InputError(fault)
    shown = next(iter(projections.values()), None)
    if is_projected and shown is None:
        raise InputError("it announces a projection, and has none; write 'c p show 1 2 0'")
    if shown is not None and announced not in ([], [len(shown)]):
        raise InputError(f"the header announces {announced[0]} shown variables, not {len(shown)}")
    if any(other != shown for other in projections.values()):
        raise InputError(f"its {' and '.join(projections)} lines name different variables")
    if stray := [variable for variable in shown or () if not 0 < variable <= header[0]]:
        raise InputError(f"the shown variable {min(stray)} is not among the header's {header[0]}")
    return _puzzle(header[0], shown, clauses)


def _numbers(words: Sequence[str]) -> list[int]:
    try:
        return list(map(int, words))
    except ValueError:
        raise InputError(f"expected whole numbers, not {brief(' '.join(words))}") from None


def _puzzle(variables: int, shown: set[int] | None, clauses: Iterable[Clause]) -> Puzzle:
    """Returns the clauses as a model. With `shown` as None, every variable is shown."""
    model = Model()
    for variable in range(1, variables + 1):
        model.add_variable(variable, shown is None or variable in shown)
    for clause in clauses:
        model.add_clause(clause)

    def draw(true: frozenset[int]) -> list[list[object]]:
        marks: list[object] = [variable if variable in true else "." for variable in model.shown]
        return [
            marks[start : start + _VARIABLES_PER_ROW]
            for start in range(0, len(marks), _VARIABLES_PER_ROW)
        ]

    return Custom(model, draw=draw)


def lines(variables: int, clauses: Sequence[Clause], comments: Iterable[str] = ()) -> Iterator[str]:
    """Yields the lines of a DIMACS file, with their line ends."""
    yield f"p cnf {variables} {len(clauses)}\n"
    yield from (f"c {comment}\n" for comment in comments)
    yield from (" ".join([*map(str, clause), "0\n"]) for clause in clauses)


def write(model: Model) -> str:
    """Returns the model as a DIMACS file, whose projected model count is the count `all`."""
    variables, clauses = encode(model)
    shown = model.shown
    if not shown:
        # Some counters read an empty projection as none at all, so a new true variable is shown.
        variables += 1
        shown, clauses = [variables], [*clauses, [variables]]
    comments = ["t pmc", f"p show {' '.join(map(str, shown))} 0"]
    comments += [f"variable {v} {str(model.labels[v])!a}" for v in model.shown]
    return "".join(lines(variables, clauses, comments))
