"""Waiting for a submission."""

import math
from collections.abc import Generator
from typing import Any

from . import _core
from ._error import Error


class Fence:
    """Signals that a submission has finished. Releasing a fence does not wait for it.

    In an asyncio task, `await fence` waits without blocking the event loop.
    """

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

    def __await__(self) -> Generator[Any, None, None]:
        import asyncio  # It is slow to import, and whoever awaits has already done so.

        if not self.done():
            yield from asyncio.to_thread(self.wait).__await__()
