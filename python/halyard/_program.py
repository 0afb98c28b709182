"""Graphs that are planned once and replayed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

from . import _core
from ._arguments import pairs
from ._buffer import Buffer, Slot
from ._error import Error
from ._texture import Texture, TextureSlot

Layouts = Literal["planned", "canonical", "per_signature"]
Slots = (
    Mapping[Slot, Buffer]
    | Mapping[TextureSlot, Texture]
    | Mapping[Slot | TextureSlot, Buffer | Texture]
)

# In the order of Explanation::Hazard.
_HAZARDS = (
    "{later} reads {memory}, which {earlier} wrote",
    "{later} overwrites {memory}, which {earlier} read",
    "{later} overwrites {memory}, which {earlier} wrote",
    "{memory} of {later} takes over memory that {earlier} used",
    "{earlier} or {later} uses addresses without saying what it touches",
    "{later} uses {memory}, which must be zeroed first",
)


class Program:
    """A `Graph` that is planned once, for `Device.submit` to replay. `Device.compile` makes one."""

    def __init__(self, native: _core.Program) -> None:
        self._native = native

    @property
    def counters(self) -> dict[str, int]:
        """What it asks of the driver, such as "barriers". With slots, submit it once first."""
        return self._native.counters()


@dataclass(frozen=True)
class Level:
    """Commands that run together."""

    commands: tuple[str, ...]
    """The index and label of each, such as "#3 matvec"."""
    barrier: str
    """One reason for the barrier before them. It is empty for the first level."""
    zeroed: tuple[str, ...] = ()
    """The transients that are zeroed beside them, as nothing writes them before they are read."""


@dataclass(frozen=True)
class Explanation:
    """What `Device.compile` makes of a graph, and why. Print it to see the levels."""

    levels: tuple[Level, ...]
    counters: dict[str, int]

    def __str__(self) -> str:
        lines = []
        for index, level in enumerate(self.levels):
            lines += [f"      barrier: {level.barrier}"] if level.barrier else []
            names = [*(f"zero {memory}" for memory in level.zeroed), *level.commands]
            lines.append(f"{index:>4}  {', '.join(names)}")
        return "\n".join(lines)


def explanation_of(described: dict[str, Any], labels: list[str]) -> Explanation:
    def title(command: int) -> str:
        return f"#{command} {labels[command]}"

    def reason(earlier: int, later: int, hazard: int, memory: str) -> str:
        return _HAZARDS[hazard].format(earlier=title(earlier), later=title(later), memory=memory)

    levels = tuple(
        Level(tuple(map(title, commands)), reason(*barrier) if barrier else "", tuple(zeroed))
        for commands, barrier, zeroed in described["levels"]
    )
    return Explanation(levels, described["counters"])


def as_dict(slots: Mapping[object, object]) -> dict[object, object]:
    """For the core, when `slots` is no dict."""
    return dict(pairs(slots, "slots"))


def refuse_slot(slot: object, given: object) -> NoReturn:
    """For the core, when it cannot bind the two."""
    if (type(slot), type(given)) in ((Slot, Buffer), (TextureSlot, Texture)):
        message = f"{slot!r} is given {given!r}, but slots and textures are bound only whole"
        raise Error("binding_mismatch", message)
    kinds = f"not {type(slot).__name__} to {type(given).__name__}"
    raise TypeError(f"slots map a Slot to a Buffer or a TextureSlot to a Texture, {kinds}")
