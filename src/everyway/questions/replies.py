"""What a question receives from the command line, and the parts that it can reply with.

A question writes nothing itself. It yields the parts of its reply, and cli/replying.py writes each
one as it arrives. Besides the classes in this file, a part can be:

- a string, which is written as a line;
- bytes, which are written as they are;
- a `Table`, which is written in the format that the user chose;
- any object with `__str__` and `to_json`, which is written as text or as JSON.
"""

from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from everyway.families.puzzle import Puzzle, Solution
from everyway.search.result import Result
from everyway.support.tables import Table

if TYPE_CHECKING:
    from everyway.pictures.terminal import Style


class CommandRequest(Protocol):
    """One run of a question's command, as the question sees it."""

    arguments: Namespace
    format: str

    @property
    def style(self) -> "Style":
        """The width and the colours for pictures that are drawn as text."""

    def load(self, name: str | None = None) -> Puzzle:
        """Loads the command's puzzle, or the named one, with --set, --open and --take-apart."""

    def source(self) -> str:
        """Returns the puzzle's name or path, for a question that loads the puzzle itself."""

    def parameters(self) -> dict[str, Any]:
        """Returns the values of --set and --open, as the parameters of a puzzle."""

    def options(self, *without: str) -> dict[str, Any]:
        """Returns the search options that the user gave, except for the named ones."""

    def note(self, text: str) -> None:
        """Passes on a remark for the user that is not part of the answer."""


class Answer(Protocol):
    """An answer that has a JSON form, and whose text form is its `str`."""

    def to_json(self) -> str: ...


class ResultTable(NamedTuple):
    """A table of counts. For people, it shows only one count if no result has symmetries."""

    table: Table
    results: Sequence[Result]


class SolutionList(NamedTuple):
    """Solutions to write as `enumerate` writes them. The time limit covers the writing too."""

    puzzle: Puzzle
    length: int
    find: Callable[[], Iterable[Solution]]
    summary: str  # the last line of the text
    json_summary: str  # a JSON object with the same facts


class Drawing(NamedTuple):
    """Something for the `output` package to draw, which a question is not allowed to import."""

    kind: Literal["tree", "plot", "booklet"]
    subject: Any
    is_plot_file: bool = False  # it goes to the file of --plot, and not to the output


class ExitCode(NamedTuple):
    """The code with which the command exits. Without this part, the code is 0."""

    code: int


class FailedCheck(NamedTuple):
    """The end of a reply that found a contradiction. What was written before it is kept."""

    message: str
    evidence: Solution | None = None


Reply = Iterator[
    str | bytes | Table | Answer | ResultTable | SolutionList | Drawing | ExitCode | FailedCheck
]
