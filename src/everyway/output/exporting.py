"""A puzzle as the text of a file."""

from everyway.formats import dimacs, dlx
from everyway.formats.loading import PuzzleLike, load_in_time
from everyway.modelling.covers import as_cover
from everyway.support.errors import unknown

FORMATS = ("dimacs", "dlx", "toml")


def export(puzzle: PuzzleLike, format: str = "dimacs", *, encoding: str | None = None) -> str:
    """DIMACS and DLX hold the model, whose solutions are `all`. TOML holds the whole puzzle."""
    puzzle = load_in_time(puzzle, None, None)[0]
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    encoding = puzzle.encoding(None if format == "toml" else encoding)
    if text := puzzle.to_file(format):
        return text
    if format == "toml":
        raise puzzle.refusal("only a puzzle of a built-in family can be written as TOML")
    if format == "dlx" and (why := puzzle.why_no_exact_cover(encoding)):
        raise puzzle.refusal(f"DLX holds only exact covers, and this is none: {why}")
    # Neither format has an objective, so the file gets the optimum instead; and a game its horizon.
    if puzzle.optimises or puzzle.is_game:
        from everyway.search.inquiry import Inquiry

        (inquiry := Inquiry(puzzle, {"encoding": encoding})).fix_horizon()
        puzzle = inquiry.puzzle
    model = puzzle.model(encoding)
    if format == "dimacs":
        return dimacs.write(model)
    return dlx.write(dlx.from_model(as_cover(model).cover))
