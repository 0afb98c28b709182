"""Paths, and writing a file whole or not at all."""

import os
import secrets
from pathlib import Path

from ._error import Error, ErrorCode

File = str | os.PathLike[str]


def _error_of(error: OSError, action: str, path: File) -> Error:
    code: ErrorCode = "not_found" if isinstance(error, FileNotFoundError) else "io"
    return Error(code, f"cannot {action} {os.fspath(path)}: {error.strerror}")


def read_whole(path: File) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise _error_of(error, "read", path) from error


def write_whole(path: File, contents: bytes) -> None:
    """If it fails or is interrupted, what was at `path` stays."""
    target = Path(os.path.realpath(path))
    partial = target.parent / f".halyard-{secrets.token_hex(8)}"
    try:
        if Path(path).exists() and not Path(path).is_file():  # A pipe or a device is not replaced.
            Path(path).write_bytes(contents)
            return
        try:
            partial.write_bytes(contents)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise _error_of(error, "write", path) from error
