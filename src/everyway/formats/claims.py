"""The counts that a puzzle's file expects, in the form in which `verify` checks them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from everyway.families.puzzle import COUNTS, Puzzle
from everyway.search.result import Result

# When assemblies are taken apart, the three counts are of those that come apart. This gives, for
# each, the name of the figure that also counts those that do not.
_OF_ASSEMBLIES = {
    "distinct": "assemblies",
    "rotations": "assembly_counts.rotations",
    "all": "assembly_counts.all",
}


class Claim(NamedTuple):
    """A statement in a file about the result of a count. It holds if any of its readings does."""

    take_apart: bool  # whether it is about a count that takes the assemblies apart
    readings: Sequence[Mapping[str, int]]  # each gives some figures of a result, by name


@runtime_checkable
class _MayComeFromBurrTools(Protocol):
    """A puzzle that has the counts which BurrTools stored, if it was read from such a file."""

    stored_by_burrtools: tuple[int, int | None] | None


def claims(puzzle: Puzzle, *, take_apart: bool) -> list[Claim]:
    """Returns the file's claims or, with `take_apart`, only the one to check by taking apart."""
    if isinstance(puzzle, _MayComeFromBurrTools) and puzzle.stored_by_burrtools:
        return _of_burrtools(*puzzle.stored_by_burrtools, take_apart)
    if take_apart:
        counts = puzzle.expect_apart or puzzle.expect
        return [Claim(True, [counts])] if counts else []
    both = (False, puzzle.expect), (True, puzzle.expect_apart)
    return [Claim(apart, [counts]) for apart, counts in both if counts]


def _of_burrtools(assemblies: int, coming_apart: int | None, take_apart: bool) -> list[Claim]:
    """Returns the claims for BurrTools' stored counts.

    BurrTools does not store whether it counted rotated and mirrored solutions separately, so any of
    the three counts may be meant.
    """
    plain = Claim(False, [{name: assemblies} for name in reversed(COUNTS)])
    readings = [
        {total: assemblies} if coming_apart is None else {total: assemblies, name: coming_apart}
        for name, total in _OF_ASSEMBLIES.items()
    ]
    if take_apart:
        return [Claim(True, readings)]
    return [plain] if coming_apart is None else [plain, Claim(True, readings)]


def figure(result: Result, name: str) -> int | None:
    """Returns the figure of the result that a reading of a claim calls by this name."""
    if name == "level":
        return result.level[0] if result.level else 0
    source: object = result
    if name.startswith("assembly_counts."):
        assert result.taken_apart
        source, name = result.taken_apart.counts, name.partition(".")[2]
    found: int | None = getattr(source, name)
    return found
