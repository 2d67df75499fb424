"""Compiled searches: of exact covers, of any model without listing, and of a game's states."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from everyway.backends import Backend
from everyway.backends.engine import Count, Histogram
from everyway.families.puzzle import Puzzle
from everyway.modelling.covers import is_conflict_graph
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.symmetry.group import Group

if TYPE_CHECKING:
    from everyway.games.puzzle import GamePuzzle
    from everyway.games.states.graph import StateGraph, Survey

_FEW = 4  # variables that could meet all needs, if none met a need that another does


@cache
def is_built() -> bool:
    """Whether the kernel was compiled when everyway was installed."""
    try:
        from everyway.backends.native import _kernel  # noqa: F401
        from everyway.backends.native.sweep import _sweep  # noqa: F401
        from everyway.games.states import _states  # noqa: F401
    except ImportError:
        return False
    return True


class _Native(Backend):
    name, rank = "native", 2
    is_specialist = sweeps = explores = True

    def missing(self) -> str | None:
        advice = "the native back end is not built; install a C++ compiler, then everyway again"
        return None if is_built() else advice

    def objection(self, puzzle: Puzzle, encoding: str | None) -> str | None:
        limit = "the native back end lists only exact covers, and this is none"
        why = None if puzzle.is_game else puzzle.why_no_exact_cover(encoding)
        return why and f"{limit}: {why}; use clasp, cpsat or sat"

    def count(self, model: Model, group: Group, part: Part, memory_mb: int) -> Count | None:
        from everyway.backends.native.sweep.counting import sweep_count

        return sweep_count(model, group, part, memory_mb)

    def histogram(self, model: Model, weights: Sequence[int]) -> Histogram:
        from everyway.backends.native.histogram import Weighing

        return Weighing(model, weights)

    def graph(self, game: "GamePuzzle", survey: "Survey") -> "StateGraph":
        from everyway.games.states.compiled import Packed

        return Packed(game, survey)

    def suits(self, puzzle: Puzzle, encoding: str | None) -> bool:
        if self.objection(puzzle, encoding) or puzzle.is_game:
            return puzzle.is_game
        if not puzzle.has_objective or (puzzle.is_exact_cover and not puzzle.optimises):
            if puzzle.is_exact_cover or not is_built():  # so that no model is built just for this
                return True
            if not is_conflict_graph(model := puzzle.model(encoding)):
                return True
            from everyway.backends.native.planner import is_lost_in_dead_ends

            return not is_lost_in_dead_ends(model)
        # It has no bound on an objective but the depth of its search. So it suits only the fewest
        # variables that meet all needs, and only if a few can.
        model = puzzle.build(puzzle.encoding(encoding))
        needs = [row for row in model.constraints if row.low]
        meets = Counter(variable for row in needs for variable in row.literals)
        is_fewest = model.objective is not None and all(t.weight == 1 for t in model.objective.cost)
        return is_fewest and sum(row.low for row in needs) <= _FEW * max(meets.values(), default=0)


BACKEND = _Native()
