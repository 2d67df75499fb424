"""The result of a search: its counts, whether they are complete, and how they are put in words."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from everyway.families.puzzle import COUNTS, Puzzle, Solution
from everyway.families.standin import StandIn
from everyway.search.figures import AssemblyFigures, GameFigures
from everyway.support.cancelling import Stop
from everyway.support.memory import cap_advice
from everyway.support.text import JSON_VERSION, digits, dotted, duration, plural, printable, to_json

if TYPE_CHECKING:
    from everyway.support.tables import Table, TableValue

# The attributes that are in the JSON of a result only if they are not None, in their order there.
_OPTIONAL_FIELDS = """
    group_order optimum best solver encoding reason states orders at_least horizon assemblies
    statistic
"""
_WHY_INCOMPLETE: dict[Stop, str] = {
    "running": "the search has not finished",
    "limit": "stopped at the limit on solutions",
    "time-limit": "stopped at the time limit",
    "horizon": "longer plays were not tried, and no bound shows that they are not needed",
    "interrupted": "interrupted",
    "error": "stopped by an error",
}


class ValueCounts(NamedTuple):
    """The counts for one value of a statistic. The last two are None if the result's are."""

    all: int
    rotations: int | None = None
    distinct: int | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """The outcome of a search. Unless `complete` is true, its counts are only lower bounds."""

    puzzle: Puzzle = field(compare=False)
    backend: str
    stop: Stop  # "exhausted", or why the search ended sooner
    all: int
    rotations: int | None  # this and the next are None if the symmetries are past their limit
    distinct: int | None
    seconds: float
    group_order: int | None = None  # the number of symmetries, if they were found in the model
    statistic: str | None = None  # the name of the one that the solutions were counted by, if any
    by: Mapping[int, ValueCounts] | None = field(
        default=None, hash=False
    )  # its values, in rising order
    optimum: int | None = None  # the value of the objective, once it is proved to be the best
    best: int | None = None  # until then, the best value that was found
    seeks_optimum: bool = False  # the search stopped before the optimum was proved
    solver: str | None = None
    encoding: str | None = None
    reason: str | None = None  # why there is no solution, if a simple reason was established
    states: int | None = None  # the number that a search of the rules or of a game visited
    orders: int | None = None  # the number of move orders that solve the puzzle, if it is known
    game: GameFigures | None = None
    taken_apart: AssemblyFigures | None = None
    memory: int = field(default=0, compare=False)  # the cap on memory, in megabytes
    has_symmetries: bool = True  # if not, the three counts are equal and only `all` is shown
    build_seconds: float = 0.0  # the part of `seconds` that went by before the search began
    # Estimates of how much of the work is done, and of how much of it a checkpoint held.
    fraction: float = field(default=0.0, compare=False)
    resumed_fraction: float = field(default=0.0, compare=False)
    _first: tuple[Solution, ...] = field(default=(), compare=False)  # solutions for a notebook

    @property
    def complete(self) -> bool:
        """Whether the counts are exact."""
        return self.stop == "exhausted"

    @property
    def at_least(self) -> int | None:
        """The moves or the cost that a game is known to need, while its optimum is not proved."""
        return self.game.at_least if self.game and self.seeks_optimum else None

    @property
    def horizon(self) -> int | None:
        """The longest plays of a game that were tried, if that is why the search stopped."""
        return self.game.horizon if self.game else None

    @property
    def assemblies(self) -> int | None:
        """The distinct assemblies, whether they come apart or not, if they were taken apart."""
        return self.taken_apart.counts.distinct if self.taken_apart else None

    @property
    def undecided(self) -> int:
        """The distinct assemblies of which it is not known whether they come apart."""
        return self.taken_apart.undecided if self.taken_apart else 0

    @property
    def level(self) -> tuple[int, ...] | None:
        """The highest level of an assembly that comes apart."""
        return self.taken_apart.level if self.taken_apart else None

    def shown(self, count: str) -> str:
        """Returns one of the counts as `783`, or as `412+` if it is a lower bound."""
        return self._marked(getattr(self, count))

    def _marked(self, number: int | None) -> str:
        return "?" if number is None else digits(number) + ("" if self.complete else "+")

    def row(self) -> list[int | str]:
        """Returns the three counts for a table: as numbers, or as text if they are lower bounds."""
        return [getattr(self, count) if self.complete else self.shown(count) for count in COUNTS]

    def table(self) -> "Table":
        """Returns a row for each value of the statistic, or with none the counts as one row."""
        from everyway.support.tables import Table

        if self.by is None:
            return with_extras(Table(COUNTS, [self.row()]), [self])
        rows: list[list[TableValue]] = [
            [value, *(n if self.complete else self._marked(n) for n in row)]
            for value, row in self.by.items()
        ]
        # A column is told by its name, so the statistic's may not have that of a count.
        name = f"statistic {self.statistic}" if self.statistic in COUNTS else str(self.statistic)
        return Table([name, *COUNTS], rows)

    def to_dict(self) -> dict[str, Any]:
        fields = {"version": JSON_VERSION, "puzzle": self.puzzle.name}
        fields |= {key: getattr(self, key) for key in ("backend", "complete", "stop", *COUNTS)}
        fields["seconds"] = round(self.seconds, 4)
        for key in _OPTIONAL_FIELDS.split():
            if (value := getattr(self, key)) is not None:
                fields[key] = value
        if self.by is not None:
            fields["by"] = [{"value": value, **row._asdict()} for value, row in self.by.items()]
        if self.level:
            fields["level"] = list(self.level)
        if self.undecided:
            fields["undecided"] = self.undecided
        return fields

    def to_json(self) -> str:
        return to_json(self.to_dict())

    def summary(self) -> str:
        """Returns the counts in words."""
        if not self.has_symmetries:
            return f"{self.shown('all')} in all"
        if self.puzzle.finds_symmetries:  # Nothing tells which of them are mirrors.
            order = self.group_order
            under = (
                f" under {digits(order)} {'symmetry' if order == 1 else 'symmetries'}"
                if order
                else ""
            )
            return f"{self.shown('distinct')} distinct{under}, {self.shown('all')} in all"
        return (
            f"{self.shown('distinct')} distinct, {self.shown('rotations')} up to rotation, "
            f"{self.shown('all')} in all"
        )

    def caption(self) -> str:
        """Returns the counts and what else is known as one line, to stand over a picture."""
        counts = self.summary() + ("" if self.complete else " (incomplete: lower bounds)")
        counts = ". ".join([counts, *self._further_sentences()])
        return f"{counts}. No solution: {self.reason}" if self.reason else counts

    def _further_sentences(self) -> list[str]:
        return [text for text in (self._optimum_in_words(), self._assemblies_in_words()) if text]

    def _optimum_in_words(self) -> str:
        if not self.seeks_optimum:
            return "" if self.optimum is None else f"Optimum: {digits(self.optimum)}, proved"
        floor = ""
        if self.at_least and self.game and self.game.has_costs:
            floor = f". A solution costs at least {digits(self.at_least)}"
        elif self.at_least:
            floor = f". A solution has at least {plural(self.at_least, 'move')}"
        if self.best is None:
            return f"The optimum is not proved, and no solution was found so far{floor}"
        best = f"The best value so far is {digits(self.best)}"
        return f"{best}, and it is not proved to be the optimum{floor}"

    def _assemblies_in_words(self) -> str:
        if not self.assemblies or (self.complete and not self.all):  # the reason says it all
            return ""
        come = "comes" if self.distinct == 1 and self.complete else "come"
        noun = "assembly" if self.assemblies == 1 and self.complete else "assemblies"
        text = f"Of {self.shown('assemblies')} {noun}, {self.shown('distinct')} {come} apart"
        if self.undecided:
            text += f" and {self.undecided} {'is' if self.undecided == 1 else 'are'} undecided"
        if self.level:
            text += f". Highest level{'' if self.complete else ' so far'}: {dotted(self.level)}"
        return text

    @property
    def backend_and_solver(self) -> str:
        """The back end's name, followed by the solver's if that is another."""
        has_other_name = self.solver not in (None, self.backend)
        return f"{self.backend} {self.solver}" if has_other_name else self.backend

    def __str__(self) -> str:
        run = f"{self.backend_and_solver}, {duration(self.seconds)}"
        lines = [f"{self.puzzle.name}: {self.summary()} ({run})"]
        if not self.complete:
            why = _WHY_INCOMPLETE.get(self.stop) or f"stopped at {cap_advice(self.memory)}"
            bounds = "these are lower bounds" if self.has_symmetries else "this is a lower bound"
            lines.append(f"Incomplete: {why}, so {bounds}.")
        if self.horizon is not None:
            tried = f"Plays of up to {plural(self.horizon, 'move')} were tried"
            lines.append(f"{tried}. Use --backend auto, or a most_moves that a model has room for.")
        lines += [f"{text}." for text in self._further_sentences()]
        if self.reason:
            lines.append(f"No solution: {self.reason}.")
        if self.states is not None:
            orders = "" if self.orders is None else f"; move orders: {digits(self.orders)}"
            lines.append(f"States visited: {self.states}{orders}.")
        text = "\n".join(map(printable, lines))
        if not self.by:
            return text
        table = self.table().without(*self.needless_counts)
        return f"{table}\n\n{text}"

    @property
    def needless_counts(self) -> tuple[str, ...]:
        """The counts that only repeat another, and that text leaves out."""
        if not self.has_symmetries:
            return "rotations", "distinct"
        return ("rotations",) if self.puzzle.finds_symmetries else ()

    def __repr__(self) -> str:
        return f"<Result of {self.puzzle.name!r}: {self.summary()}>"

    def __getstate__(self) -> dict[str, Any]:
        """A pickle always has the counts. It has the puzzle too, unless that cannot be pickled."""
        import pickle

        absent = StandIn(self.puzzle.name, "its code did not survive pickling; load it again")
        state = vars(self) | {"puzzle": absent, "_first": ()}
        with suppress(Exception):  # a user's objects may fail in any way
            state["pickled"] = pickle.dumps({"puzzle": self.puzzle, "_first": self._first})
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        import pickle

        with suppress(Exception):  # this process may lack the user's classes
            state |= pickle.loads(state.pop("pickled"))
        vars(self).update(state)

    def __copy__(self) -> "Result":
        return self

    def __deepcopy__(self, memo: object) -> "Result":
        return self

    def _repr_svg_(self) -> str:
        from everyway.pictures.sheet import puzzle_sheet, solutions_sheet

        heading, scenes = self.puzzle.heading, self.puzzle.scenes
        if self._first:
            plays = [solution.play() for solution in self._first]
            return solutions_sheet(heading, self.caption(), scenes.board, plays).svg()
        return puzzle_sheet(scenes.setup(heading), self.summary()).svg()


def with_extras(table: "Table", results: Sequence[Result]) -> "Table":
    """Adds the columns optimum, assemblies and level to the results' table, where they apply."""
    totals = [
        r.assemblies if r.complete or not r.taken_apart else r.shown("assemblies") for r in results
    ]
    table = table.with_column("optimum", [result.optimum for result in results])
    table = table.with_column("assemblies", totals)
    return table.with_column("level", [dotted(r.level) if r.level else None for r in results])
