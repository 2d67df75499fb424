"""Drives clasp through clingo's C interface, which is in a private module of clingo.

The public interface calls back into Python for each solution, even when only counting, and wraps
each symbol in an object. Both would cost more than clasp takes to find a solution.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

from clingo import Control
from clingo._internal import _ffi, _handle_error, _lib  # type: ignore[attr-defined]

from everyway.backends.plan import Effort, Witness
from everyway.support.background import on_stop
from everyway.support.cancelling import Deadline

Weighted = Sequence[tuple[int, int]]  # literals with their weights

# Of clasp's ready-made settings, this one enumerated fastest on the built-in models.
_OPTIONS = ["--configuration=crafty", "--warn=none"]
# Its preprocessing cannot be interrupted, so that is kept to a second and to 50,000 clauses.
_OPTIONS += ["--sat-prepro=2,iter=10,occ=25,time=1,size=50", "--eq=0"]


class Clasp:
    """One instance of clasp. A program is written to it, and can then be searched many times.

    Atoms are numbered from 1, and `-a` means "not a".
    """

    def __init__(self) -> None:
        self._control = Control(_OPTIONS)
        self._writing = ExitStack()
        self._backend = self._writing.enter_context(self._control.backend())
        self._backend_pointer = self._backend._rep
        self._new_atom = _ffi.new("clingo_atom_t*")
        self._atoms: dict[int, int] = {}  # the reported atoms, by their symbols
        self.rules = 0

    def atom(self, *, reported: bool = False) -> int:
        """Returns a new atom. Solutions hold only `reported` atoms, which must be made first."""
        symbol = _ffi.NULL
        if reported:
            symbol = _ffi.new("clingo_symbol_t*")
            _handle_error(_lib.clingo_symbol_create_id(b"v%d" % len(self._atoms), True, symbol))
        _handle_error(_lib.clingo_backend_add_atom(self._backend_pointer, symbol, self._new_atom))
        atom: int = self._new_atom[0]
        if reported:
            self._atoms[symbol[0]] = atom
        return atom

    def rule(self, head: Sequence[int], body: Sequence[int], *, choice: bool = False) -> None:
        """Adds the rule that the head is true if all literals of the body are.

        With `choice`, the head's atoms may then be true or false. With no head, the rule forbids
        the body.
        """
        self.rules += 1
        backend = self._backend_pointer
        if not _lib.clingo_backend_rule(backend, choice, head, len(head), body, len(body)):
            _handle_error(False)

    def weight_rule(self, head: Sequence[int], least: int, body: Weighted) -> None:
        """Adds a rule whose body holds if its true literals weigh at least `least`."""
        self.rules += 1
        arguments = self._backend_pointer, False, head, len(head), least, body, len(body)
        _handle_error(_lib.clingo_backend_weight_rule(*arguments))

    def project(self, atoms: Sequence[int]) -> None:
        """Makes only these atoms tell solutions apart."""
        self._backend.add_project(atoms)
        settings: Any = self._control.configuration
        settings.solve.project = "project,3"  # This mode backtracks, and stores no solution.

    def finish(self) -> None:
        """Ends the writing of the program."""
        self._writing.close()

    def solve(
        self,
        assumptions: Sequence[int],
        emit: Callable[[Witness], None] | None,
        deadline: Deadline,
        effort: Effort,
        most: int = 0,
    ) -> tuple[int, bool]:
        """Returns how many solutions it found, and whether it finished. `emit` gets each one.

        It stops after `most` solutions, unless that is 0.
        """
        settings: Any = self._control.configuration
        settings.solve.models = str(most)
        handle = _ffi.new("clingo_solve_handle_t**")
        result = _ffi.new("unsigned*")
        mode = _lib.clingo_solve_mode_yield if emit else 0
        start = self._control._rep, mode, assumptions, len(assumptions), _ffi.NULL, _ffi.NULL
        with on_stop(deadline.reason, self._control.interrupt):
            _handle_error(_lib.clingo_control_solve(*start, handle))
            try:
                if emit:
                    self._list(handle[0], emit)
                _handle_error(_lib.clingo_solve_handle_get(handle[0], result))
            finally:
                _handle_error(_lib.clingo_solve_handle_close(handle[0]))
        statistics = self._control.statistics
        work = statistics["solving"]["solvers"]
        effort.add(Effort(conflicts=int(work["conflicts"]), decisions=int(work["choices"])))
        is_all = result[0] & _lib.clingo_solve_result_exhausted
        is_stopped = result[0] & _lib.clingo_solve_result_interrupted
        return int(statistics["summary"]["models"]["enumerated"]), bool(is_all and not is_stopped)

    def _list(self, handle: Any, emit: Callable[[Witness], None]) -> None:
        """Emits the true reported atoms of each solution."""
        model = _ffi.new("clingo_model_t**")
        size = _ffi.new("size_t*")
        room = len(self._atoms)
        symbols = _ffi.new("clingo_symbol_t[]", room)
        shown = _lib.clingo_show_type_shown
        atom = self._atoms.__getitem__
        while True:
            _handle_error(_lib.clingo_solve_handle_resume(handle))
            _handle_error(_lib.clingo_solve_handle_model(handle, model))
            if not model[0]:
                return
            _handle_error(_lib.clingo_model_symbols_size(model[0], shown, size))
            _handle_error(_lib.clingo_model_symbols(model[0], shown, symbols, room))
            emit(tuple(sorted(map(atom, _ffi.unpack(symbols, size[0])))))
