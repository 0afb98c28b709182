"""Tracks what a buffer, slot or transient holds, for type checking."""

from collections import deque
from typing import NamedTuple

from ._arrays import Array, Dtype, Shape
from ._types import Expected

_LARGEST_PARAMETERS = 4096


class Origin(NamedTuple):
    """The source of some bytes in memory that has no dtype."""

    begin: int
    end: int
    typed: tuple[Dtype, Shape, str, bytes] | None = None
    """The arguments for `Expected.check`."""
    slot: "Contents | None" = None
    """Set instead of `typed` when the bytes come from the buffer bound to a slot."""
    by_shader: bool = False


class Contents:
    """Shared by all subranges of a buffer, slot or transient. Offsets count from its start."""

    def __init__(self, size: int, *, is_slot: bool = False) -> None:
        self._size = size
        self._is_slot = is_slot
        self._values = bytearray()
        # Only the latest are kept, so that recording stays linear.
        self._origins = deque([Origin(0, size, slot=self)] if is_slot else [], maxlen=16)
        self.expected: set[Expected] = set()
        """Of a slot without a dtype: what its buffer has to suit."""

    def values_from(self, offset: int) -> bytes:
        """The bytes that the host last wrote, which can show that a parameter block mixes types."""
        return bytes(self._values[offset:])

    def note_values(self, offset: int, array: Array) -> None:
        if self._size <= _LARGEST_PARAMETERS:
            self._values = self._values or bytearray(self._size)
            self._values[offset : offset + array.nbytes] = array.tobytes()

    def origins(self, begin: int, end: int) -> list[Origin]:
        return [it for it in self._origins if it.begin < end and begin < it.end]

    def read_as(self, begin: int, end: int, expected: Expected, *, by_shader: bool) -> None:
        """Shaders may pass bits to each other under different types."""
        for origin in self.origins(begin, end):
            if origin.slot is not None:
                origin.slot.expected.add(expected)
            elif origin.typed is not None and not (by_shader and origin.by_shader):
                expected.check(*origin.typed)

    def replace(
        self, begin: int, end: int, origins: list[Origin], written: Expected | None
    ) -> None:
        """Notes a write. `written` is the type that a slot's buffer holds afterwards."""
        for origin in self.origins(begin, end):
            if origin.slot is not self:
                self._origins.remove(origin)
        self._origins.extend(it._replace(begin=begin, end=end) for it in origins)
        if self._is_slot and written is not None:
            self.expected.add(written)
