"""Reads files, and writes them atomically."""

import contextlib
import os
import secrets
import shutil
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


def _create_like(target: Path, partial: Path, contents: bytes) -> None:
    """The new file gets the permissions of `target`, if there is one, before its contents."""
    old = target.stat() if target.exists() else None
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    with os.fdopen(os.open(partial, flags, 0o600 if old else 0o666), "wb") as file:
        if old:
            # Anyone may choose among their own groups, but only root may give a file away.
            with contextlib.suppress(OSError):
                os.chown(partial, -1, old.st_gid)
                os.chown(partial, old.st_uid, -1)
            with contextlib.suppress(PermissionError):  # From a file system that has no modes.
                shutil.copystat(target, partial)  # With its access control list.
        file.write(contents)


def write_whole(path: File, contents: bytes) -> None:
    """Replaces the file, keeping its permissions. A failure or interruption leaves the old file."""
    target = Path(os.path.realpath(path))
    partial = target.parent / f".halyard-{secrets.token_hex(8)}"
    try:
        if Path(path).exists() and not Path(path).is_file():  # A pipe or a device is not replaced.
            Path(path).write_bytes(contents)
            return
        try:
            _create_like(target, partial, contents)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise _error_of(error, "write", path) from error
