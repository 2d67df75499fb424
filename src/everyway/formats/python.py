"""Loads a puzzle from a Python file by running it and calling its `puzzle(**parameters)`."""

import inspect
import re
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from everyway.families.custom.puzzle import Custom
from everyway.families.puzzle import Puzzle
from everyway.games.game import Game
from everyway.modelling.model import Model
from everyway.support.cancelling import Cancelled
from everyway.support.errors import MODEL_MODULE, InputError, brief, unknown


def read(source: str, path: Path, parameters: Mapping[str, Any]) -> Puzzle:
    """Runs the source, and calls its `puzzle`. An error there is reported with its line."""
    module = sys.modules[MODEL_MODULE] = ModuleType(MODEL_MODULE)  # for dataclasses to look up
    module.__file__ = str(path)
    try:
        exec(compile(source, path, "exec"), vars(module))
        build = getattr(module, "puzzle", None)
        if not callable(build):
            raise InputError(
                "it must define a function puzzle() that returns a Model, a Game or a Custom"
            )
        _check_parameters(inspect.signature(build), parameters)
        built = build(**parameters)
        built = Custom(built) if isinstance(built, Model | Game) else built
    except (Cancelled, MemoryError):
        raise
    except SyntaxError as error:
        # Python gives no line number for a null character in the source.
        line = error.lineno or source.count("\n", 0, source.find("\0")) + 1
        raise InputError(f"line {line}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        blamed = blame(error)
        raise InputError(blamed[1] if blamed else str(error)) from error
    if not isinstance(built, Puzzle):
        what = (
            "a CpModel; pass it to Model.from_cp_sat" if hasattr(built, "proto") else brief(built)
        )
        raise InputError(f"puzzle() must return a Model, a Game or a Custom, not {what}")
    return built


def _check_parameters(signature: inspect.Signature, parameters: Mapping[str, Any]) -> None:
    """Refuses a parameter that is unknown, of the wrong type, or required but not given."""
    accepted = signature.parameters
    for name, value in parameters.items():
        if name not in accepted and all(p.kind != p.VAR_KEYWORD for p in accepted.values()):
            raise unknown("parameter", name, accepted)
        if name in accepted and type(accepted[name].default) is int and type(value) is not int:
            raise InputError(f"the parameter {name} must be a whole number, not {brief(value)}")
    for name, parameter in accepted.items():
        is_variadic = parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        if parameter.default is parameter.empty and not is_variadic and name not in parameters:
            raise InputError(f"the parameter {name} needs a value: --set {name}=...")


def blame(error: BaseException) -> tuple[str, str] | None:
    """If the error passed through a user's model, returns that file and a message with the line."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == MODEL_MODULE:
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            has_line = isinstance(error, InputError) and re.match(r"lines? \d", str(error))
            where = "" if has_line else f"line {line}: "
            return frame.f_code.co_filename, f"{where}{kind}{error}"
    return None
