"""The end of a submission."""

import math

from . import _core
from ._error import Error


class Fence:
    """The end of submitted work. Dropping it does not wait."""

    __slots__ = ("_native",)

    def __init__(self, native: _core.Fence) -> None:
        self._native = native

    def done(self) -> bool:
        """Whether the work has finished. It never waits."""
        return self._native.poll()

    def wait(self, timeout: float | None = None) -> None:
        """Blocks until the work has finished, or raises "timeout" after that many seconds."""
        if timeout is not None and not timeout >= 0:
            raise Error("invalid_argument", f"timeout cannot be {timeout}")
        self._native.wait(math.inf if timeout is None else float(timeout))
