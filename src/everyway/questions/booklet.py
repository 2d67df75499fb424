"""Lays out challenges as a booklet to print or to play, with the answers at the end."""

from collections.abc import Sequence

from everyway.families.puzzle import Puzzle
from everyway.modelling.aim import Aim
from everyway.output.page import puzzle_page
from everyway.output.saving import encode
from everyway.pictures import terminal
from everyway.pictures.sheet import Sheet, draw_puzzle, final_figure
from everyway.pictures.terminal import Style
from everyway.questions.challenge import Challenge
from everyway.support.text import plural, printable


def _heading(number: int, challenge: Challenge) -> str:
    clues = plural(len(challenge.clues), "clue")
    return f"Challenge {number}: {clues}, difficulty {challenge.difficulty}"


def booklet(puzzle: Puzzle, challenges: Sequence[Challenge], format: str, style: Style) -> bytes:
    """Returns the challenges and their answers, as the content of a file."""
    title = puzzle.heading
    numbered = list(enumerate(challenges, 1))
    if format == "text":
        pages = [
            _heading(number, challenge)
            + "\n"
            + terminal.puzzle_text(challenge.puzzle.scenes.setup(challenge.puzzle.heading), style)
            for number, challenge in numbered
        ]
        blocks = [terminal.solution_block(c.answer.play(), n, style) for n, c in numbered]
        answers = terminal.text(terminal.flow(blocks, style.columns))
        return "\n\n".join([printable(title), *pages, "Answers", answers + "\n"]).encode()
    sheet = questions = Sheet(
        title, "Each challenge has exactly one solution. The easiest comes first."
    )
    for number, challenge in numbered:
        sheet.write(_heading(number, challenge), 14)
        draw_puzzle(sheet, challenge.puzzle.scenes.setup(challenge.puzzle.heading), 1.2)
        sheet.may_break("section")
    sheet.may_break("page")
    if format == "html":  # The web page keeps the answers out of sight.
        sheet = Sheet("")
    plays = [challenge.answer.play() for challenge in challenges]
    sheet.write("Answers", 14)
    painter = sheet.painter(play.final for play in plays)
    sheet.grid([final_figure(painter, play, str(n)) for n, play in enumerate(plays, 1)], 5, 1)
    if format == "html":
        if puzzle.aim.is_open:
            puzzle = puzzle.aiming_at(Aim.at_optimum(challenges[0].puzzle.aim.optimum))
        starts = [(_heading(number, challenge), challenge.clues) for number, challenge in numbered]
        return puzzle_page(puzzle, questions, sheet, starts).encode()
    return encode(sheet, format)
