"""Runs the command of a question, and writes the parts of its reply."""

from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from everyway.cli import inputs
from everyway.cli.commands import declaration
from everyway.cli.console import note
from everyway.cli.listing import listing
from everyway.cli.output import Output, output, text_style
from everyway.cli.process import tell
from everyway.families.puzzle import Puzzle
from everyway.questions.command import split_names
from everyway.questions.replies import Drawing, ExitCode, FailedCheck, ResultTable, SolutionList
from everyway.support.cancelling import Deadline
from everyway.support.drafts import whole_file
from everyway.support.errors import CheckFailed, InputError, ResourceError
from everyway.support.tables import Table

if TYPE_CHECKING:
    from everyway.pictures.terminal import Style


class _CommandLineRequest:
    """The `CommandRequest` that a question receives when it is run from the command line."""

    def __init__(self, arguments: Namespace) -> None:
        self.arguments = arguments
        self.format: str = arguments.format
        self.out: Output | None = None  # set once the output is open

    @property
    def style(self) -> "Style":
        return text_style(self.arguments)

    def load(self, name: str | None = None) -> Puzzle:
        return inputs.load_puzzle(self.arguments, name)

    def source(self) -> str:
        inputs.refuse_overwriting(self.arguments, self.arguments.puzzle)
        return str(self.arguments.puzzle)

    def parameters(self) -> dict[str, Any]:
        parameters = inputs.parameters(self.arguments)
        if labels := getattr(self.arguments, "open", None):
            parameters["open"] = split_names(labels)
        return parameters

    def options(self, *without: str) -> dict[str, Any]:
        return inputs.search_options(self.arguments, *without)

    def note(self, text: str) -> None:
        if self.out:
            self.out.flush()  # so that the note comes after the output that it is about
        note(text)


def run_question(arguments: Namespace) -> int:
    """Prepares the question, opens the output and writes the reply. Returns the exit code."""
    command = declaration(arguments.command)
    assert command.reply, "the command of a question must have a reply"
    request = _CommandLineRequest(arguments)
    prepared = command.prepare(request) if command.prepare else request.load()
    plot_file = _plot_file(getattr(arguments, "plot", None))
    code = 0
    failure = None
    with output(arguments) as out, plot_file as plot:
        request.out = out
        for part in command.reply(request, prepared):
            match part:
                case str():
                    out.line(part)
                case bytes():
                    out.write(part)
                case Table():
                    out.table(part)
                case ResultTable():
                    out.table(part.table, part.results)
                case SolutionList():
                    _write_solutions(part, out, Deadline(arguments.time_limit))
                case Drawing(is_plot_file=True):
                    plot.write(_draw(part, _suffix(arguments.plot), out))
                case Drawing():
                    out.write(_draw(part, out.format, out))
                case ExitCode():
                    code = part.code
                case FailedCheck():
                    failure = part
                    break
                case _:
                    out.answer(part)
    if failure:
        if failure.evidence is not None:
            tell(failure.evidence)
        raise CheckFailed(failure.message)
    return code


def _suffix(path: str) -> str:
    return Path(path).suffix.lower()[1:]


def _plot_file(path: str | None) -> AbstractContextManager[Any]:
    """Checks that the file of --plot can be drawn, and returns the context that opens it."""
    if not path:
        return nullcontext()
    from everyway.output.saving import require

    if _suffix(path) not in ("svg", "png"):
        raise InputError(f"{path}: a plot is written as .svg or .png")
    require(_suffix(path))
    return whole_file(path)


def _write_solutions(solutions: SolutionList, out: Output, deadline: Deadline) -> None:
    """Finds the solutions and writes them. It is an error if time runs out before the last."""
    writer = listing(out, solutions.puzzle, solutions.length, deadline)
    for solution in solutions.find():
        if deadline.reason() or writer.add(solution):
            fault = "the time limit was reached before all were written"
            raise ResourceError(f"{solutions.puzzle.name}: {fault}")
    writer.finish(solutions.summary, solutions.json_summary, None)


def _draw(drawing: Drawing, format: str, out: Output) -> bytes:
    """Returns the drawing in this format. Each import here also imports one question."""
    from everyway.output.saving import encode

    if drawing.kind == "tree":
        from everyway.output.tree import tree_sheet

        return encode(tree_sheet(drawing.subject), format)
    if drawing.kind == "plot":
        from everyway.output.plot import plot

        return encode(plot(drawing.subject), format)
    from everyway.output.booklet import booklet

    puzzle, challenges, booklet_format = drawing.subject
    return booklet(puzzle, challenges, booklet_format, out.style)
