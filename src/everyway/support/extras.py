"""Explains why a package cannot be imported, and tells a missing extra from a broken one."""

import sys
from importlib import import_module

from everyway.support.cancelling import Cancelled
from everyway.support.errors import InputError


class BrokenExtra(InputError):
    """The error for a package that is installed, but fails when it is imported."""


def missing_extra(extra: str, purpose: str) -> str:
    """Returns the advice for a user who has not installed the extra."""
    return f'{purpose} needs the {extra} extra: pip install ".[{extra}]"'


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Imports the extra's modules, or raises InputError with the reason why that fails."""
    for module in modules:
        try:
            import_module(module)
        except (Cancelled, MemoryError):
            raise
        except Exception as error:
            if is_interruption(error):
                raise KeyboardInterrupt from None
            if isinstance(error, ModuleNotFoundError) and error.name == module:
                raise InputError(missing_extra(extra, purpose)) from None
            raise BrokenExtra(
                f"{purpose} needs {module}, which is installed but cannot be loaded: "
                f"{type(error).__name__}: {error}"
            ) from error


def broken_installation(error: Exception) -> str | None:
    """Returns a message if the error arose as a part of everyway or a dependency was loaded."""
    from traceback import walk_tb

    is_loading = any(
        frame.f_code.co_name == "<module>" for frame, _ in walk_tb(error.__traceback__)
    )
    if not (isinstance(error, ImportError) or (isinstance(error, OSError) and is_loading)):
        return None
    advice = "install everyway again"
    if sys.platform == "win32" and "dll" in str(error).lower():
        advice = "if a DLL is missing, install Microsoft's Visual C++ Redistributable"
    return f"a part of the installation cannot be loaded ({error}); {advice}"


def is_interruption(error: Exception) -> bool:
    """Whether the error stands for Ctrl-C, which a compiled module disguises during its import."""
    return isinstance(error.__cause__ or error.__context__, KeyboardInterrupt)
