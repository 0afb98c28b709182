"""Push constants that each submission supplies."""

from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, Dtype, Shape, fitted


class PushSlot:
    """A placeholder for push constants that each submission supplies. See `Graph.push_slot`."""

    def __init__(self, native: _core.PushSlot, shape: Shape, dtype: Dtype, label: str) -> None:
        self._native = native
        self._shape, self._dtype, self._label = shape, dtype, label

    def _bytes_of(self, values: ArrayLike) -> Array:
        """Called by the core for each submission."""
        return fitted(values, self._shape, self._dtype)

    def __repr__(self) -> str:
        return f"<halyard.PushSlot {self._label!r} {self._dtype}{list(self._shape)}>"
