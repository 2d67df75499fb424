"""The counts of a run, and whether they are the whole truth."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from everyway.families.puzzle import COUNTS, Puzzle, Solution
from everyway.families.standin import StandIn
from everyway.support.memory import cap_advice
from everyway.support.text import JSON_VERSION, digits, dotted, duration, plural, printable, to_json
from everyway.symmetry.census import Counts

if TYPE_CHECKING:
    from everyway.support.tables import Table

_STOPS = {
    "running": "the search has not finished",
    "limit": "stopped at the limit on solutions",
    "time-limit": "stopped at the time limit",
    "horizon": "longer plays were not tried, and no bound shows that they are not needed",
    "interrupted": "interrupted",
    "error": "stopped by an error",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """Unless `complete` is true, the counts are only lower bounds."""

    puzzle: Puzzle = field(compare=False)
    backend: str
    stop: str  # "exhausted", or why the search ended sooner
    all: int
    rotations: int | None  # these two are None if the symmetries are past their limit
    distinct: int | None
    seconds: float
    optimum: int | None = None  # the value of the objective, once it is proved
    best: int | None = None  # until then, the best value that was found
    seeks_optimum: bool = False  # it stopped before the optimum was proved
    at_least: int | None = None  # until then, the moves that a play of a game is known to need
    horizon: int | None = None  # the longest plays that were tried, if that is why it stopped
    solver: str | None = None
    encoding: str | None = None
    reason: str | None = None  # why there is no solution, if a simple reason was established
    states: int | None = None  # that a search of the rules or of a game visited
    orders: int | None = None  # move orders that solve the puzzle, from a complete dfs
    # If only the assemblies that come apart count:
    assemblies: int | None = None  # distinct ones, whether they come apart or not
    assembly_counts: Counts = field(default=Counts(), compare=False)  # all three, for `verify`
    undecided: int = 0  # distinct ones whose search a limit has stopped or kept from starting
    level: tuple[int, ...] | None = None  # the highest
    memory: int = field(default=0, compare=False)  # the cap, in megabytes
    has_symmetries: bool = True  # or else the three counts are one, since none was declared
    build_seconds: float = 0.0  # of `seconds`: the model, the symmetries and importing a solver
    # Guesses at how much of the work is done, and how much of it a checkpoint held.
    fraction: float = field(default=0.0, compare=False)
    resumed_fraction: float = field(default=0.0, compare=False)
    _first: tuple[Solution, ...] = field(default=(), compare=False)

    @property
    def complete(self) -> bool:
        """Whether the counts are exact."""
        return self.stop == "exhausted"

    def shown(self, count: str) -> str:
        """One of the three counts, as `783`, or as `412+` if it is a lower bound."""
        if (number := getattr(self, count)) is None:
            return "?"
        return digits(number) + ("" if self.complete else "+")

    def row(self) -> list[int | str]:
        """The three counts for a table: numbers, or text if they are lower bounds."""
        return [getattr(self, count) if self.complete else self.shown(count) for count in COUNTS]

    def to_dict(self) -> dict[str, Any]:
        fields = {"version": JSON_VERSION, "puzzle": self.puzzle.name}
        fields |= {key: getattr(self, key) for key in ("backend", "complete", "stop", *COUNTS)}
        fields["seconds"] = round(self.seconds, 4)
        extra: tuple[str, ...] = (
            "optimum",
            "best",
            "solver",
            "encoding",
            "reason",
            "states",
            "orders",
        )
        extra += ("at_least", "horizon", "assemblies")
        fields |= {key: getattr(self, key) for key in extra if getattr(self, key) is not None}
        fields |= {"level": list(self.level)} if self.level else {}
        return fields | ({"undecided": self.undecided} if self.undecided else {})

    def to_json(self) -> str:
        return to_json(self.to_dict())

    def summary(self) -> str:
        """The counts in words."""
        if not self.has_symmetries:
            return f"{self.shown('all')} in all"
        return (
            f"{self.shown('distinct')} distinct, {self.shown('rotations')} up to rotation, "
            f"{self.shown('all')} in all"
        )

    def caption(self) -> str:
        """The counts as one line, to stand over a picture."""
        counts = self.summary() + ("" if self.complete else " (incomplete: lower bounds)")
        counts = ". ".join(filter(None, [counts, self._objective(), self._taken_apart()]))
        return f"{counts}. No solution: {self.reason}" if self.reason else counts

    def _objective(self) -> str:
        """What is known of the optimum, in words."""
        if not self.seeks_optimum:
            return "" if self.optimum is None else f"Optimum: {digits(self.optimum)}, proved"
        floor = (
            f". A solution has at least {plural(self.at_least, 'move')}" if self.at_least else ""
        )
        if self.best is None:
            return f"The optimum is not proved, and no solution was found so far{floor}"
        best = f"The best value so far is {digits(self.best)}"
        return f"{best}, and it is not proved to be the optimum{floor}"

    def _taken_apart(self) -> str:
        """What is known of the assemblies, in words."""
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
    def _method(self) -> str:
        return " ".join(dict.fromkeys(filter(None, [self.backend, self.solver])))

    def __str__(self) -> str:
        lines = [f"{self.puzzle.name}: {self.summary()} ({self._method}, {duration(self.seconds)})"]
        if not self.complete:
            why = _STOPS.get(self.stop) or f"stopped at {cap_advice(self.memory)}"
            bounds = "these are lower bounds" if self.has_symmetries else "this is a lower bound"
            lines.append(f"Incomplete: {why}, so {bounds}.")
        if self.horizon is not None:
            tried = f"Plays of up to {plural(self.horizon, 'move')} were tried"
            lines.append(f"{tried}. Use --backend auto, or a most_moves that a model has room for.")
        lines += [f"{text}." for text in (self._objective(), self._taken_apart()) if text]
        if self.reason:
            lines.append(f"No solution: {self.reason}.")
        if self.states is not None:
            orders = "" if self.orders is None else f"; move orders: {digits(self.orders)}"
            lines.append(f"States visited: {self.states}{orders}.")
        return "\n".join(map(printable, lines))

    def __repr__(self) -> str:
        return f"<Result of {self.puzzle.name!r}: {self.summary()}>"

    def __getstate__(self) -> dict[str, Any]:
        """The counts always travel. The puzzle does too, unless it holds code that cannot."""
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

        if self._first:
            board, plays = self.puzzle.board(), [solution.play() for solution in self._first]
            return solutions_sheet(self.puzzle.heading, self.caption(), board, plays)
        return puzzle_sheet(self.puzzle.setup(), self.summary())


def with_extras(table: "Table", results: Sequence[Result]) -> "Table":
    """The table of these results, with a column for each further figure that any of them has."""
    totals = [
        r.assemblies if r.complete or not r.puzzle.takes_apart else r.shown("assemblies")
        for r in results
    ]
    table = table.with_column("optimum", [result.optimum for result in results])
    table = table.with_column("assemblies", totals)
    return table.with_column("level", [dotted(r.level) if r.level else None for r in results])
