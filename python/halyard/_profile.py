"""Profilers and their results. Times are in nanoseconds."""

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
    """One timed span of work, on the device or the host. Times are in nanoseconds."""

    label: str
    kind: str
    """Such as "dispatch", "copy", "pass", "level", "scope", "submit" or "wait"."""
    start: int
    """The start time, on the host's monotonic clock."""
    end: int
    scope: str
    """The Graph scopes that enclose the zone, as "outer/inner"."""
    lane: str
    """The zone's row in the timeline, such as "main queue #2"."""
    submission: int
    """The number of the submission, counted from 1, or 0 for a zone on the host."""
    groups: int
    """A dispatch's workgroups, or 0 if it is indirect."""
    bytes: int
    """The size of the buffer ranges that a command reads, plus that of those that it writes."""

    @property
    def duration(self) -> int:
        """The time from `start` to `end`."""
        return self.end - self.start


@dataclass(frozen=True)
class LabelSummary:
    """Statistics for all zones with the same kind and label. Times are in nanoseconds."""

    label: str
    kind: str
    on_host: bool
    count: int
    total: int
    median: int
    p95: int
    share: float
    """The fraction of the busy time. Concurrent commands split their time, so shares sum to 1."""
    groups: int
    """The total of the zones' `groups`."""
    bytes: int
    """The total of the zones' `bytes`."""

    @property
    def gigabytes_per_second(self) -> float:
        """`bytes` over `total`."""
        return self.bytes / self.total if self.total else 0.0


@dataclass(frozen=True)
class IdleTime:
    """Why a device ran nothing, in nanoseconds. The parts add up to a summary's `span - busy`."""

    within_submissions: int
    """Barriers, and starting the next command."""
    waiting_for_host: int
    """The next submission had not been made."""
    between_submissions: int
    """It had, and the driver had yet to start it."""


@dataclass(frozen=True)
class Summary:
    """The statistics of a `Profile`, grouped by label. Times are in nanoseconds."""

    labels: tuple[LabelSummary, ...]
    """One row per kind and label, largest share first."""
    span: int
    """The time from the first start to the last end on the device."""
    busy: int
    """The part of `span` during which any command was running."""
    concurrency: int
    """The largest number of commands that ran at once."""
    idle: IdleTime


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
    """The zones that a `Profiler` collected. Prints as a table, or as a timeline in a notebook."""

    def __init__(self, parts: _Parts, dropped: int, device_name: str) -> None:
        self._parts = parts
        self._dropped = dropped
        self._device_name = device_name

    @property
    def _native(self) -> _core.Profile:
        """Merges a sum only when it is first used, so that `+=` in a loop copies nothing."""
        parts = self._parts
        if isinstance(parts, tuple):
            parts = self._parts = _merged(parts)
        return parts

    @property
    def mode(self) -> ProfileMode:
        """The mode that the work was timed in."""
        return cast(ProfileMode, self._native.mode())

    @property
    def notes(self) -> list[str]:
        """The reasons why any work was not timed in the requested mode."""
        return self._native.notes()

    @property
    def dropped(self) -> int:
        """The number of zones lost because they exceeded `max_zones` or the device gave no time."""
        return self._dropped

    @cached_property
    def zones(self) -> tuple[Zone, ...]:
        """All zones, sorted by start time."""
        return tuple(Zone(*zone) for zone in self._native.zones())

    def summary(self) -> Summary:
        """Computes each label's count, median, 95th percentile and share of the time."""
        found = self._native.summary()
        found["idle"] = IdleTime(*found["idle"])
        return Summary(tuple(LabelSummary(*row) for row in found.pop("labels")), **found)

    def trace(self) -> str:
        """Returns the profile as Chrome trace JSON, which Perfetto opens."""
        return self._native.trace(self._device_name)

    def timeline(self) -> str:
        """Returns the timeline as an SVG image."""
        return self._native.timeline(self._device_name)

    def save(self, path: File) -> None:
        """Writes the trace to a `.json` file, or the timeline to an `.svg` file."""
        path = Path(path)
        write = {".json": self.trace, ".svg": self.timeline}.get(path.suffix.lower())
        if write is None:
            raise Error("invalid_argument", f"a profile is saved as .json or .svg, not as {path}")
        write_whole(path, write().encode())

    def __add__(self, later: "Profile") -> "Profile":
        """Joins two profiles that the same profiler collected."""
        more = instance(later, Profile, "what is added to a profile")
        return Profile((self._parts, more._parts), self._dropped + more._dropped, self._device_name)

    def __str__(self) -> str:
        return self._native.table().rstrip("\n")

    def __repr__(self) -> str:
        return str(self)

    def _repr_svg_(self) -> str:
        return self.timeline()


class Profiler:
    """Times the Programs and submissions that it is passed to. See `Device.profiler`."""

    def __init__(self, device: _core.Device, native: _core.Profiler) -> None:
        self._device = device
        self._native = native
        self._device_name: str = device.info()["name"]

    def collect(self, *, wait: bool = True) -> Profile:
        """Returns the zones finished since the last call. `wait` waits for the device first."""
        if wait:
            self._device.wait()
        collected = self._native.collect()
        return Profile(collected, collected.dropped, self._device_name)

    @contextmanager
    def scope(self, label: str) -> Iterator[None]:
        """Times a `with` block on the host."""
        scope = self._native.scope(label)
        try:
            yield
        finally:
            scope.end()


def native_profiler(profiler: Profiler | None) -> _core.Profiler | None:
    return None if profiler is None else instance(profiler, Profiler, "profiler")._native
