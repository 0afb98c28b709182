"""Compiled graphs, and explanations of their plans."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

from numpy.typing import ArrayLike

from . import _core
from ._arguments import pairs
from ._buffer import Buffer, Slot
from ._error import Error
from ._push_slot import PushSlot
from ._slot_names import SlotNames
from ._texture import Texture, TextureSlot

Layouts = Literal["planned", "canonical", "per_signature"]
Slots = (
    Mapping[Slot, Buffer]
    | Mapping[TextureSlot, Texture]
    | Mapping[PushSlot, ArrayLike]
    | Mapping[str, Buffer | Texture | ArrayLike]
    | Mapping[Slot | TextureSlot, Buffer | Texture]
    | Mapping[Slot | PushSlot, Buffer | ArrayLike]
    | Mapping[Slot | TextureSlot | PushSlot, Buffer | Texture | ArrayLike]
)

# In the order of Explanation::Hazard.
_HAZARDS = (
    "{later} reads {memory}, which {earlier} wrote",
    "{later} overwrites {memory}, which {earlier} read",
    "{later} overwrites {memory}, which {earlier} wrote",
    "{memory} of {later} takes over memory that {earlier} used",
    "{earlier} or {later} uses addresses without saying what it touches",
    "{later} uses {memory}, which must be zeroed first",
    "{earlier} or {later} is a timestamp, which nothing overlaps",
)


class Program:
    """A compiled `Graph`, which `Device.submit` can replay many times. See `Device.compile`."""

    def __init__(self, native: _core.Program, slots: SlotNames) -> None:
        self._native = native
        self._slots = slots

    @property
    def counters(self) -> dict[str, int]:
        """Counts of driver work, such as "barriers". If there are slots, submit once first."""
        return self._native.counters()


@dataclass(frozen=True)
class Level:
    """Commands with no barrier between them, which may run concurrently."""

    commands: tuple[str, ...]
    """The index and label of each command, such as "#3 matvec"."""
    barrier: str
    """One reason for the barrier before this level. Empty for the first level."""
    zeroed: tuple[str, ...] = ()
    """The transients that are zeroed in this level, because they are read before any write."""


@dataclass(frozen=True)
class Explanation:
    """The plan that `Device.compile` chooses for a graph. Print it to see levels and barriers."""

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
    """Called by the core when `slots` is not a dict."""
    return dict(pairs(slots, "slots"))


def refuse_slot(slot: object, given: object) -> NoReturn:
    """Called by the core when it cannot bind `given` to `slot`."""
    if (type(slot), type(given)) in ((Slot, Buffer), (TextureSlot, Texture)):
        message = f"{slot!r} is given {given!r}, but slots and textures are bound only whole"
        raise Error("binding_mismatch", message)
    kinds = f"not {type(slot).__name__} to {type(given).__name__}"
    raise TypeError(f"slots map a Slot to a Buffer or a TextureSlot to a Texture, {kinds}")
