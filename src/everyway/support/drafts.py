"""Writes files completely or not at all, by way of a hidden *draft* that is renamed at the end."""

import atexit
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from time import sleep
from typing import BinaryIO

from everyway.support.errors import InputError, ResourceError, cause
from everyway.support.files import FilePath

# A virus scanner opens each new file, and lets go of it within about a second.
_RETRIES = 20
_RETRY_SECONDS = 0.05
# These names are resolved by hand, since on macOS `stat` may not show which file is behind them.
_STREAMS = {"/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}

_drafts: dict[Path, list[BinaryIO]] = {}  # every draft that may be on disk, with its open file


@contextmanager
def whole_file(path: FilePath) -> Iterator[BinaryIO]:
    """Opens a file that appears at the path only if the block ends without an error.

    A path that cannot be written raises InputError on entry, before any work is done. A device, a
    pipe or a file that the shell has redirected output to is written directly, with no draft.
    """
    file: BinaryIO
    with ExitStack() as cleanup:
        try:
            target = Path(os.path.realpath(path))
            descriptor = _existing_descriptor(path)
            # A device or a pipe cannot be replaced, and a log that the shell opened must not be.
            in_place = descriptor is not None or (os.path.exists(path) and not os.path.isfile(path))
            mode = None if in_place or not target.exists() else stat.S_IMODE(target.stat().st_mode)
            if mode is not None and not os.access(target, os.W_OK):
                raise PermissionError("the file is read-only")
            if mode is not None and sys.platform == "win32":
                # Renaming the file to itself changes nothing, but fails if it cannot be replaced.
                _patiently(os.rename, target, target)
            if os.fspath(path).endswith(("/", os.sep)):
                raise IsADirectoryError("it names a folder")
            if descriptor is not None:
                file = os.fdopen(os.dup(descriptor), "wb")
            elif in_place:
                file = Path(path).open("wb")  # noqa: SIM115
            else:
                draft = cleanup.enter_context(_draft_in(target.parent))
                _drafts[draft].append(file := draft.open("xb"))
        except (OSError, ValueError) as error:
            raise InputError(_cannot_write(path, error)) from None
        try:
            with file:
                yield file
            if mode is not None:
                with suppress(OSError):  # Some file systems have no permissions.
                    draft.chmod(mode)
            if not in_place:
                with _kept_on_failure(draft, path):
                    _patiently(os.replace, draft, target)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise ResourceError(_cannot_write(path, error)) from None


@contextmanager
def whole_folder(path: FilePath, last: str) -> Iterator[Path]:
    """Yields a folder whose files appear at the path only if the block ends without an error.

    An existing empty folder is not replaced, since it may be a shell's working directory. The files
    then appear in it one by one, and the one named `last` after the others.
    """
    target = Path(os.path.realpath(path))
    with ExitStack() as cleanup:
        try:
            exists = target.exists()
            if exists and (not target.is_dir() or any(target.iterdir())):
                raise InputError(f"{path}: it exists and is not an empty folder")
            draft = cleanup.enter_context(_draft_in(target if exists else target.parent))
            draft.mkdir()
        except OSError as error:
            raise InputError(_cannot_write(path, error)) from None
        try:
            yield draft
            with _kept_on_failure(draft, path):
                if not exists:
                    _patiently(os.replace, draft, target)
                elif list(target.iterdir()) != [draft]:
                    raise FileExistsError("another file has been put there meanwhile")
                else:
                    _move_all(draft, target, last)
        except OSError as error:
            raise ResourceError(_cannot_write(path, error)) from None


def _cannot_write(path: FilePath, error: Exception) -> str:
    return f"{path}: cannot be written: {cause(error)}"


@contextmanager
def _kept_on_failure(draft: Path, path: FilePath) -> Iterator[None]:
    """Keeps a finished draft if the block cannot move it to the path, and says where it is."""
    try:
        yield
    except OSError as error:
        if not draft.exists():
            raise
        kept = draft
        del _drafts[draft]
        with suppress(OSError):
            kept = draft.rename(draft.with_name(draft.name.lstrip(".") + Path(path).suffix))
        raise ResourceError(f"{_cannot_write(path, error)}; the result is in {kept}") from None


def _patiently(function: Callable[..., None], *paths: Path) -> None:
    """Calls a function that renames or removes a file, and on Windows retries while it is open."""
    for _ in range(_RETRIES):
        try:
            return function(*paths)
        except PermissionError:
            if sys.platform != "win32":
                raise
            sleep(_RETRY_SECONDS)
    raise PermissionError("it is protected, or another program has it open")


def _move_all(draft: Path, target: Path, last: str) -> None:
    """Moves the draft's files into the target. If that fails midway, it moves them back."""
    names = sorted(os.listdir(draft), key=lambda name: name == last)
    try:
        for name in names:
            _patiently(os.replace, draft / name, target / name)
    except BaseException:
        for name in reversed(names):
            if not (draft / name).exists():
                (target / name).replace(draft / name)
        raise


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """Yields a new hidden path in the folder, and removes whatever is there when the block ends.

    The path is registered before anything is created, since Ctrl-C can come between any two steps.
    """
    draft = folder / f".everyway-{os.urandom(6).hex()}"
    _drafts[draft] = []
    try:
        yield draft
    finally:
        _discard(draft)


@atexit.register
def discard_drafts() -> None:
    """Removes all drafts. It runs at exit, since Ctrl-C may have cut a writer's clean-up short."""
    for draft in list(_drafts):
        _discard(draft)


def _discard(draft: Path) -> None:
    if draft not in _drafts:
        return
    for file in _drafts[draft]:  # Windows cannot remove a file that is open.
        with suppress(OSError):
            file.close()
    # shutil.rmtree is avoided, as it can turn Ctrl-C into an OSError. A draft has no subfolders.
    with suppress(OSError, ValueError):
        if draft.is_dir():
            for inner in list(draft.iterdir()):
                _patiently(os.unlink, inner)
            draft.rmdir()
        else:
            _patiently(os.unlink, draft)
    _drafts.pop(draft, None)


def _existing_descriptor(path: FilePath) -> int | None:
    """Returns N for /dev/fd/N, or a descriptor that the shell opened on the same file, or None."""
    name = os.path.abspath(path)
    name = _STREAMS.get(name, name)
    if numbered := re.fullmatch(r"/dev/fd/(\d{1,9})", name):
        return int(numbered[1])
    numbered = re.fullmatch(r"/proc/[^/]+/fd/(\d{1,9})", name)
    for descriptor in [int(numbered[1])] if numbered else range(1, 10):
        with suppress(OSError):
            inherited = numbered or os.get_inheritable(descriptor)  # not so if Python opened it
            opened = os.fstat(descriptor)
            # On Windows all devices and pipes have the inode number 0, and would seem to be one.
            if inherited and opened.st_ino and os.path.samestat(os.stat(path), opened):
                return descriptor
    return None
