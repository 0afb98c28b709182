"""Where the time went. Times are in nanoseconds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, cast

from . import _core
from ._arguments import instance
from ._error import Error
from ._files import File, write_whole

ProfileMode = Literal["overlap", "levels", "isolated"]


@dataclass(frozen=True, slots=True)
class Zone:
    """One stretch of work, on the device or on the host."""

    label: str
    kind: str
    """Such as "dispatch", "copy", "pass", "level", "scope", "submit" or "wait"."""
    start: int
    """On the host's monotonic clock."""
    end: int
    scope: str
    """The graph's scopes that it is in, as "outer/inner"."""
    lane: str
    """Its row in the timeline, such as "main queue #2"."""
    submission: int
    """Counted from 1. It is 0 on the host."""

    @property
    def duration(self) -> int:
        """From its start to its end."""
        return self.end - self.start


@dataclass(frozen=True)
class LabelSummary:
    """The zones of one kind with one label."""

    label: str
    kind: str
    on_host: bool
    count: int
    total: int
    median: int
    p95: int
    share: float
    """Of the busy time. Commands that run together split each moment, so shares add up to 1."""


@dataclass(frozen=True)
class Summary:
    """A `Profile` by label."""

    labels: tuple[LabelSummary, ...]
    """The greatest share first."""
    span: int
    """From the first start to the last end on the device."""
    busy: int
    """The part of that in which anything ran."""
    concurrency: int
    """The most commands that ran at one moment."""


_Parts = _core.Profile | tuple["_Parts", "_Parts"]
"""A profile, or an earlier and a later one that are yet to be merged."""


def _merged(parts: _Parts) -> _core.Profile:
    in_order, pending = [], [parts]
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            pending += reversed(part)
        else:
            in_order.append(part)
    return _core.merge_profiles(in_order)


class Profile:
    """What a `Profiler` collected. It prints as a table, and a notebook shows its timeline."""

    def __init__(self, parts: _Parts, dropped: int, device_name: str) -> None:
        self._parts = parts
        self._dropped = dropped
        self._device_name = device_name

    @property
    def _native(self) -> _core.Profile:
        """A sum is merged only when it is looked at, so that `+=` in a loop copies nothing."""
        parts = self._parts
        if isinstance(parts, tuple):
            parts = self._parts = _merged(parts)
        return parts

    @property
    def mode(self) -> ProfileMode:
        """How it was timed."""
        return cast(ProfileMode, self._native.mode())

    @property
    def notes(self) -> list[str]:
        """Why anything was not timed as asked."""
        return self._native.notes()

    @property
    def dropped(self) -> int:
        """The number of zones that were over `max_zones`, or that the device did not time."""
        return self._dropped

    @cached_property
    def zones(self) -> tuple[Zone, ...]:
        """All zones, by their starts."""
        return tuple(Zone(*zone) for zone in self._native.zones())

    def summary(self) -> Summary:
        """Each label's count, median, p95 and share of the time."""
        found = self._native.summary()
        return Summary(tuple(LabelSummary(*row) for row in found.pop("labels")), **found)

    def trace(self) -> str:
        """Chrome trace JSON, which Perfetto opens."""
        return self._native.trace(self._device_name)

    def timeline(self) -> str:
        """An SVG picture of what ran when."""
        return self._native.timeline(self._device_name)

    def save(self, path: File) -> None:
        """Writes the trace to a `.json` file, or the timeline to an `.svg` file."""
        path = Path(path)
        write = {".json": self.trace, ".svg": self.timeline}.get(path.suffix.lower())
        if write is None:
            raise Error("invalid_argument", f"a profile is saved as .json or .svg, not as {path}")
        write_whole(path, write().encode())

    def __add__(self, later: "Profile") -> "Profile":
        """Joins two that one profiler collected."""
        more = instance(later, Profile, "what is added to a profile")
        return Profile((self._parts, more._parts), self._dropped + more._dropped, self._device_name)

    def __str__(self) -> str:
        return self._native.table().rstrip("\n")

    def __repr__(self) -> str:
        return str(self)

    def _repr_svg_(self) -> str:
        return self.timeline()


class Profiler:
    """Times the Programs and submissions that are given it. `Device.profiler` makes one."""

    def __init__(self, device: _core.Device, native: _core.Profiler) -> None:
        self._device = device
        self._native = native
        self._device_name: str = device.info()["name"]

    def collect(self, *, wait: bool = True) -> Profile:
        """Takes all that has finished since the last call, after waiting for the device."""
        if wait:
            self._device.wait()
        collected = self._native.collect()
        return Profile(collected, collected.dropped, self._device_name)

    @contextmanager
    def scope(self, label: str) -> Iterator[None]:
        """A `with` block that is timed on the host."""
        scope = self._native.scope(label)
        try:
            yield
        finally:
            scope.end()


def native_profiler(profiler: Profiler | None) -> _core.Profiler | None:
    return None if profiler is None else instance(profiler, Profiler, "profiler")._native
