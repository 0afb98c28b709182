"""Waiting for a submission."""

import math

from . import _core
from ._error import Error


class Fence:
    """Signals that a submission has finished. Releasing a fence does not wait for it."""

    __slots__ = ("_native",)

    def __init__(self, native: _core.Fence) -> None:
        self._native = native

    def done(self) -> bool:
        """Returns whether the work has finished, without blocking."""
        return self._native.poll()

    def wait(self, timeout: float | None = None) -> None:
        """Blocks until the work finishes. Raises a "timeout" `Error` after `timeout` seconds."""
        if timeout is not None and not timeout >= 0:
            raise Error("invalid_argument", f"timeout cannot be {timeout}")
        self._native.wait(math.inf if timeout is None else float(timeout))
