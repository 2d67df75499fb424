"""Counts the puzzle that is being drawn, in a child process that the next change can end."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import everyway
from everyway.support.processes import Child, ChildDied, report
from everyway.support.text import duration, grouped

T = TypeVar("T")

_SHOWN_SOLUTIONS = 6
# A count that takes longer than this is set aside until the first solutions are on the page. It
# then starts again, so a longer time would waste more.
_QUICK_SECONDS = 1
_SECONDS_FOR_EARLY_SOLUTIONS = 2
# The solutions are drawn after this pause, so that a run of quick changes finds the process idle.
_PAUSE_SECONDS = 0.15
_COUNTS = ("distinct", "rotations", "all")
# Advice in the engine's messages, as patterns, with the words for the same on the page.
_CONTROLS = {
    r"draw a cell that may stay empty as '\?'": 'the brush "Optional cell" lets a cell stay empty',
    r"--open\b": '"Labels left uncovered"',
    r"add `tiles = true`": 'switch on "Each cell is a tile"',
}
_WARM_UP = 'family = "packing"\nboard = "3x4"\npieces = { L = { shape = "##/#.", count = 4 } }'


class _Superseded(Exception):
    """The signal that a job has been stopped, or replaced by a later one."""


class _Counter:
    """A child process, which imports everything and counts a small puzzle while it waits."""

    def __init__(self) -> None:
        self.child = Child(quiet=True)
        self.is_busy = False
        self.warming = threading.Thread(target=self._warm_up, daemon=True)
        self.warming.start()

    def _warm_up(self) -> None:
        with suppress(ChildDied, ValueError):  # The second is for a pipe that was closed meanwhile.
            self.child.call(_count, _WARM_UP, {}, (0, 0, 0), on_report=lambda _: None)
            self.child.call(_first_solutions, _WARM_UP, {})


class LiveCount:
    """The search for the latest text. Only one runs at a time, so the limit on memory holds.

    Each search is a *job* with a number. `state` says how far the latest has come, as JSON data.
    """

    def __init__(self, options: Mapping[str, Any]) -> None:
        """`options` are those of every search, such as `memory`."""
        self._options = options
        self._changed = threading.Condition()
        self._counter = _Counter()
        self._spare: _Counter | None = None
        self._is_closed = False
        self.state: dict[str, Any] = {"job": 0, "serial": 0}
        self.preview = b""  # the web page with the latest job's first solutions

    def start(self, text: str, take_apart: bool, fault: str = "") -> None:
        """Ends the running search and starts another, unless there is a `fault` to show instead."""
        with self._changed:
            job = self._cancel({"isRunning": not fault, "fault": _for_the_page(fault)})
        if not fault:
            options = {**self._options, "take_apart": take_apart}
            threading.Thread(target=self._run, args=(job, text, options), daemon=True).start()

    def stop(self) -> None:
        """Ends the running search. What it has counted so far stays, as lower bounds."""
        with self._changed:
            if self.state.get("isRunning"):
                preview = self.preview
                stopped = ["The search was stopped, so these are only lower bounds."]
                self._cancel(self.state | {"isRunning": False, "sentences": stopped})
                self.preview = preview

    def _cancel(self, state: Mapping[str, Any]) -> int:
        """Begins a new job in this state, and returns its number. The lock must be held."""
        if self._counter.is_busy and not self._is_closed:
            self._replace_counter()
        self.preview = b""
        self.state = {**state, "job": self.state["job"] + 1, "serial": self.state["serial"] + 1}
        self._changed.notify_all()
        job: int = self.state["job"]
        return job

    def _replace_counter(self) -> None:
        self._counter.child.kill()
        threading.Thread(target=self._counter.child.close, daemon=True).start()
        self._counter, self._spare = self._spare or _Counter(), None

    def wait(self, serial: int, seconds: float) -> dict[str, Any]:
        """Returns the state as soon as its serial number differs from this one, or after a time."""
        with self._changed:
            self._changed.wait_for(lambda: self.state["serial"] != serial, seconds)
            return self.state

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._cancel({"fault": "The editor has ended."})
            for counter in filter(None, (self._counter, self._spare)):
                counter.child.kill()

    def _run(self, job: int, text: str, options: dict[str, Any]) -> None:
        with suppress(_Superseded):
            try:
                self._search(job, text, options)
            except everyway.EverywayError as error:
                self._fail(job, str(error).removeprefix("puzzle: "))
            except (ChildDied, MemoryError):
                self._fail(job, "The search has ended early; memory may have run out.")
            except _Superseded:
                raise
            except Exception as error:  # The page must not wait for ever.
                self._fail(job, f"The search failed with {type(error).__name__}: {error}")

    def _search(self, job: int, text: str, options: dict[str, Any]) -> None:
        quick = options | {"time_limit": _QUICK_SECONDS}
        counted, bounds = self._call(job, _count, text, quick, (0, 0, 0))
        preview = b""
        if counted["stop"] == "time-limit":
            self._publish(job, {"counts": counted["counts"], "remark": "finding solutions to show"})
            early = options | {"time_limit": _SECONDS_FOR_EARLY_SOLUTIONS}
            if preview := self._call(job, _first_solutions, text, early):
                self._publish(job, {}, preview)
            counted, _ = self._call(job, _count, text, options, bounds)
        self._publish(job, counted | {"isRunning": False})
        if counted["hasSolutions"] and not preview:
            with self._changed:
                self._changed.wait_for(lambda: self.state["job"] != job, _PAUSE_SECONDS)
            self._publish(job, {}, self._call(job, _first_solutions, text, options))

    def _fail(self, job: int, fault: str) -> None:
        self._publish(job, {"isRunning": False, "fault": fault})

    def _publish(self, job: int, changes: Mapping[str, Any], preview: bytes = b"") -> None:
        with self._changed:
            if self.state["job"] != job:
                raise _Superseded
            if preview:
                self.preview, changes = preview, {"preview": job}
            self.state = {**self.state, **changes, "serial": self.state["serial"] + 1}
            self._changed.notify_all()
            # A spare process is started only now, since that would slow the count itself.
            self._spare = self._spare or _Counter()

    def _call(self, job: int, function: Callable[..., T], *arguments: object) -> T:
        """Calls a function in the child, and publishes its progress."""
        self._counter.warming.join()
        with self._changed:
            if self.state["job"] != job:
                raise _Superseded
            counter = self._counter
            counter.is_busy = True
        counter.warming.join()
        try:
            return counter.child.call(
                function, *arguments, on_report=lambda progress: self._publish(job, progress)
            )
        except ChildDied:
            with self._changed:
                if counter is self._counter and not self._is_closed:
                    if self._spare:  # Whatever ended one process may have ended both.
                        self._spare.child.close()
                    self._spare = None
                    self._replace_counter()
            raise
        finally:
            counter.is_busy = False


# The rest runs in the child.


def _puzzle(text: str) -> everyway.Puzzle:
    return everyway.from_table(everyway.read_table(text))


def _count(
    text: str, options: Mapping[str, Any], known: Sequence[int]
) -> tuple[dict[str, Any], list[int]]:
    """Returns the news for the page and the three counts. `known` has earlier lower bounds.

    The page gets the counts as text, since they may be too large for the numbers of JavaScript.
    """

    def as_bounds(*numbers: int) -> dict[str, str]:
        bounds = map(max, numbers, known)
        return {name: f"{grouped(n)}+" for name, n in zip(_COUNTS, bounds, strict=True)}

    def tell(progress: Any) -> None:
        # There are at least as many solutions up to rotation as there are distinct ones.
        counts = as_bounds(progress.distinct, progress.distinct, progress.all)
        remark = f"{duration(progress.seconds)} so far"
        if progress.seconds_left is not None:
            remark += f", and about {duration(progress.seconds_left)} to go"
        elif not progress.all and progress.remark:
            remark += f"; {progress.remark}"
        report({"counts": counts, "fraction": progress.fraction, "remark": remark})

    result = everyway.count(_puzzle(text), on_progress=tell, **options)
    numbers = [getattr(result, name) for name in _COUNTS]
    exact = {
        name: "?" if n is None else grouped(n) for name, n in zip(_COUNTS, numbers, strict=True)
    }
    numbers = [number or 0 for number in numbers]
    sentences = str(result).splitlines()[1:]  # The first line has the counts.
    if result.complete and not result.all and not result.reason:
        sentences.insert(0, "No solution: the search tried every way, and found no simple reason.")
    news = {
        "counts": exact if result.complete else as_bounds(*numbers),
        "sentences": [*map(_for_the_page, sentences)],
        "stop": result.stop,
        "hasSolutions": result.all > 0,
    }
    return news, numbers


def _for_the_page(message: str) -> str:
    """Replaces advice on what to type in a file with the control that does the same."""
    for pattern, control in _CONTROLS.items():
        message = re.sub(pattern, control, message)
    return message


def _first_solutions(text: str, options: Mapping[str, Any]) -> bytes:
    """Returns a web page with the first solutions, or nothing if none was found in time."""
    found = list(everyway.solutions(_puzzle(text), limit=_SHOWN_SOLUTIONS, **options))
    return everyway.draw(found, "html") if found else b""
