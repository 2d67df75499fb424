"""Reads users' files, which may be gzipped, in any Unicode encoding and with any line ends."""

import io
import json
import os
from collections.abc import Iterable
from pathlib import Path

from everyway.support import limits
from everyway.support.errors import InputError, cause

FilePath = str | os.PathLike[str]


def listed_paths(paths: FilePath | Iterable[FilePath]) -> list[FilePath]:
    """Returns one path, or several, as a list."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    """The file's content. One of more than `limit` bytes is refused without reading it all."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        why = "is a directory" if os.path.isdir(path) else cause(error)  # Windows denies access.
        raise InputError(f"cannot be read: {why}") from None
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
    """Decodes UTF-8, UTF-16 or UTF-32, and normalises line ends and unusual spaces."""
    try:
        text = data.decode(json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"line {line}: the text is neither UTF-8 nor UTF-16, and other encodings cannot be "
            "told apart; save it as UTF-8"
        ) from None
    # This also drops a final Ctrl-Z from DOS, byte order marks and zero-width spaces.
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    for space in "\u3000\xa0\u202f\u2009":
        text = text.replace(space, " ")
    return text.replace("\ufeff", "").replace("\u200b", "")


def same_file(one: FilePath, other: FilePath) -> bool:
    """Whether two paths name the same regular file, which need not exist yet."""
    if os.path.exists(one) and os.path.exists(other):
        return os.path.isfile(one) and os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)
