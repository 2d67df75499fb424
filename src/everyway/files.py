"""Reading users' files as they really are, and writing ours whole or not at all."""

import io
import json
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from everyway import limits
from everyway.errors import InputError, ResourceError


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {_cause(error)}") from None
    if len(data) > limit:
        raise InputError(f"the file is larger than the limit of {limit:,} bytes")
    return data


def unpack(data: bytes) -> bytes:
    """The content of a gzip file; any other data as it is."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    import gzip
    import zlib

    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the compressed file is damaged: {error}") from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"it unpacks to more than the limit of {limits.FILE_BYTES:,} bytes")
    return data


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32 as text with plain line ends and plain spaces."""
    try:
        text = data.decode(json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"line {line}: the text is neither UTF-8 nor UTF-16, and other encodings cannot be "
            "told apart; save it as UTF-8"
        ) from None
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    for space in "\u3000\xa0\u202f\u2009":
        text = text.replace(space, " ")
    return text.replace("\ufeff", "").replace("\u200b", "")


@contextmanager
def place(name: object) -> Iterator[None]:
    """Put a file's name, or a place in it, in front of any complaint about the input."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None


def same_file(one: str | os.PathLike[str], other: str | os.PathLike[str]) -> bool:
    """Whether writing to one would spoil the other, which need not exist yet."""
    if os.path.exists(one) and os.path.exists(other):
        return os.path.isfile(one) and os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


def _open_already(path: str | os.PathLike[str]) -> int | None:
    """The descriptor that the path names, or one that the shell has opened on the same file."""
    numbered = re.fullmatch(r"/(?:dev|proc/[^/]+)/fd/(\d{1,9})", os.path.abspath(path))
    for descriptor in [int(numbered[1])] if numbered else range(1, 10):
        with suppress(OSError):
            inherited = numbered or os.get_inheritable(descriptor)  # Python's own are not
            if inherited and os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that appears only if the block ends well. A bad path fails on entry."""
    file: BinaryIO
    try:
        target, descriptor = Path(os.path.realpath(path)), _open_already(path)
        # A device or a pipe cannot be replaced, and a log that the shell has opened must not be.
        special = descriptor is not None or (os.path.exists(path) and not os.path.isfile(path))
        draft = Path(path) if special else target.with_name(_draft_name())
        mode = None if special or not target.exists() else stat.S_IMODE(target.stat().st_mode)
        if mode is not None and not os.access(target, os.W_OK):
            raise PermissionError("the file is read-only")
        if os.fspath(path).endswith(("/", os.sep)):
            raise IsADirectoryError("it names a folder")
        if descriptor is None:
            file = draft.open("wb" if special else "xb")
        else:
            file = os.fdopen(os.dup(descriptor), "wb")
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be written: {_cause(error)}") from None
    try:
        with file:
            yield file
        if mode is not None:
            draft.chmod(mode)
        if not special:
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ResourceError(f"{path}: cannot be written: {_cause(error)}") from None
    finally:
        if not special:
            draft.unlink(missing_ok=True)


@contextmanager
def whole_folder(path: str | os.PathLike[str], last: str) -> Iterator[Path]:
    """A folder to write in, whose files appear at the path only if the block ends well.

    An empty folder that is there already stays the same folder, since a shell may stand in it. Its
    files then appear one by one, and the one named `last` after the others.
    """
    import shutil

    target = Path(os.path.realpath(path))
    try:
        if (exists := target.exists()) and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{path}: it exists and is not an empty folder")
        draft = (target if exists else target.parent) / _draft_name()
        draft.mkdir()
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {_cause(error)}") from None
    try:
        yield draft
        if not exists:
            draft.replace(target)
        elif list(target.iterdir()) != [draft]:
            raise FileExistsError("another file has been put there meanwhile")
        else:
            for file in sorted(draft.iterdir(), key=lambda file: file.name == last):
                file.replace(target / file.name)
    except OSError as error:
        raise ResourceError(f"{path}: cannot be written: {_cause(error)}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _draft_name() -> str:
    return f".everyway-{os.urandom(6).hex()}"


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
