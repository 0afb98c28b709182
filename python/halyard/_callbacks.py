"""Callbacks that wait for work to finish, or for the device to be lost.

They are kept here and not in the core, so that the garbage collector can see what they refer to.
"""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from . import _core
from ._error import Error

OnDone = Callable[[Error | None], object]
OnLost = Callable[[Error], object]


class Callbacks:
    """One device's callbacks. Any thread may use it."""

    def __init__(self, device: _core.Device, on_lost: OnLost | None) -> None:
        self._device = device
        self._on_lost = on_lost
        self._lock = threading.Lock()
        self._pending: list[tuple[_core.Fence, OnDone]] = []
        self._due: deque[Callable[[], object]] = deque()

    def add(self, fence: _core.Fence, callback: OnDone) -> None:
        with self._lock:
            self._pending.append((fence, callback))

    def deliver_after(self, advance: Callable[[], None]) -> int:
        """Runs those that are due after `advance`, and returns how many are left."""
        try:
            advance()
            with self._lock:
                # From the last, so that work which finishes meanwhile cannot put a later one ahead.
                done = [fence.poll() for fence, _ in reversed(self._pending)][::-1]
                pending = list(zip(self._pending, done, strict=True))
                self._due.extend(partial(it[1], None) for it, is_done in pending if is_done)
                self._pending = [it for it, is_done in pending if not is_done]
        except Error as error:
            if error.code == "device_lost":
                self._fail_all(error)
            raise
        finally:
            self._run_due()
        return len(self._pending)

    def _fail_all(self, error: Error) -> None:
        with self._lock:
            if self._on_lost is not None:
                self._due.append(partial(self._on_lost, error))
            self._due.extend(partial(callback, error) for _, callback in self._pending)
            self._on_lost, self._pending = None, []

    def _run_due(self) -> None:
        while True:
            with self._lock:
                if not self._due:
                    return
                callback = self._due.popleft()
            callback()

    def __del__(self) -> None:
        if self._pending or self._due:
            with suppress(Error):
                self.deliver_after(self._device.wait)
