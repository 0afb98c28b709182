"""Buffers and buffer ranges, each with a shape and a dtype."""

import math
import operator
from dataclasses import dataclass
from types import EllipsisType
from typing import Any, Literal, Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arguments import Counts, instance, integers
from ._arrays import Array, Dtype, Shape, bytes_in, device_dtype, filled, fitted, for_numpy
from ._contents import Contents, Origin
from ._dlpack import HOST, to_capsule
from ._error import Error
from ._fence import Fence
from ._types import Expected, same_as

Intent = Literal["device", "upload", "read_back"]
Index = SupportsIndex | slice | EllipsisType | tuple[SupportsIndex | slice | EllipsisType, ...]


def _reaches_end(index: SupportsIndex | slice) -> bool:
    """For the first axis of a resizable slot, whose length only a submission settles."""
    ends = (index.start, index.stop) if isinstance(index, slice) else (index,)
    if any(end is not None and operator.index(end) < 0 for end in ends):
        raise IndexError("a resizable slot has no fixed end for a negative index to count from")
    return isinstance(index, slice) and index.stop is None


class Range:
    """A contiguous range of a `Buffer`, or of a `Graph`'s slot, transient or constant data.

    Shaders see only the bytes. A command raises `Error` if the dtype is evidently not the type that
    the command reads or writes. Use `view` to reinterpret the bytes as another dtype.
    """

    _resizable = False  # It reaches to the end of a resizable slot.

    def __init__(
        self,
        native: _core.Range,
        shape: Shape,
        dtype: Dtype,
        label: str,
        *,
        has_dtype: bool = True,
    ) -> None:
        self._native = native
        self._has_dtype = has_dtype  # If not, float32 only gives it a size.
        self._contents = Contents(bytes_in(shape, dtype), is_slot=isinstance(self, Slot))
        self._shape = shape
        self._dtype = dtype
        self._label = label
        self._origin = native  # Parts share it.
        self._suits: set[Expected] = set()  # Some that it is known to pass, whatever it holds.

    @property
    def shape(self) -> Shape:
        """The length of each axis."""
        return self._shape

    @property
    def dtype(self) -> Dtype:
        """The element type."""
        return self._dtype

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self._shape)

    @property
    def nbytes(self) -> int:
        """The size in bytes."""
        return bytes_in(self._shape, self._dtype)

    @property
    def label(self) -> str:
        """The name shown in error messages and graphics debuggers."""
        return self._label

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("a range without axes has no length")
        return self._shape[0]

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, index: Index) -> Self:
        """Returns a contiguous subrange. The indices are integers, then at most one slice."""
        indices: tuple[Any, ...] = index if isinstance(index, tuple) else (index,)
        if indices and indices[-1] is ...:
            indices = indices[:-1]
        if len(indices) > len(self._shape):
            raise IndexError(f"too many indices for the shape {self._shape}")
        to_end = self._resizable and _reaches_end(indices[0] if indices else slice(None))
        shape, offset = self._shape, 0
        for axis, item in enumerate(indices):
            length, shape = shape[0], shape[1:]
            stride = bytes_in(shape, self._dtype)
            if isinstance(item, slice):
                chosen = range(length)[item]
                if chosen.step != 1 or axis != len(indices) - 1:
                    raise IndexError("a part is contiguous, so a slice comes last and has no step")
                offset += chosen.start * stride
                shape = (len(chosen), *shape)
            elif -length <= (position := operator.index(item)) < length:
                offset += position % length * stride
            else:
                raise IndexError(f"index {item} is outside axis {axis}, of length {length}")
        return self._part(offset, shape, self._dtype, to_end)

    def reshape(self, shape: Counts, *more: int) -> Self:
        """Returns a view of the same memory with another shape. One length may be -1."""
        lengths = integers(shape, "shape") + more
        try:
            found = np.broadcast_to(np.uint8(0), self.size).reshape(lengths).shape
        except ValueError:
            message = f"{self.size} elements do not make the shape {lengths}"
            raise Error("invalid_argument", message) from None
        return self._part(0, found, self._dtype, self._resizable)

    def view(self, dtype: DTypeLike) -> Self:
        """Reinterprets the bytes as another dtype, changing the length of the last axis to fit."""
        found = device_dtype(dtype)
        shape = self._shape
        if found.itemsize != self._dtype.itemsize:
            row = bytes_in(shape[-1:], self._dtype)
            if row % found.itemsize:
                raise Error("invalid_argument", f"rows of {row} bytes do not hold whole {found}s")
            shape = (*shape[:-1], row // found.itemsize)
        view = self._part(0, shape, found, self._resizable)
        view._has_dtype = True
        return view

    def touching(self, part: "Range") -> "Narrowed":
        """Returns a binding of the whole range that promises that the shader accesses only `part`.

        The command can then run concurrently with commands that access the rest of the range.
        Halyard does not check the promise.
        """
        offset = instance(part, Range, "part")._native.offset() - self._native.offset()
        if part._origin is not self._origin or not 0 <= offset <= self.nbytes - part.nbytes:
            raise Error("out_of_range", f"{part!r} is not a part of {self!r}")
        return Narrowed(self, offset, part.nbytes)

    def _span(self) -> tuple[int, int]:
        begin = self._native.offset()
        return begin, begin + self.nbytes

    def _holding(self, array: Array) -> Self:
        self._contents.note_values(self._native.offset(), array)
        return self

    def _typed(self) -> tuple[Dtype, Shape, str, bytes]:
        values = self._contents.values_from(self._native.offset())
        return self._dtype, self._shape, self._label, values

    def _use_as(self, expected: Expected, *, access: str = "read", by_shader: bool = False) -> None:
        if self._has_dtype:
            if not expected.has_passed(self._dtype, self._shape):
                expected.check(*self._typed())
            elif len(self._suits) < 64:
                self._suits.add(expected)
            return
        begin, end = self._span()
        if "read" in access:
            self._contents.read_as(begin, end, expected, by_shader=by_shader)
        if "write" in access:
            typed = None if expected.dtype is None else (expected.dtype, (1,), self._label, b"")
            self._contents.replace(begin, end, [Origin(0, 0, typed, None, by_shader)], expected)

    def _receive(self, source: "Range") -> None:
        """Checks and notes the type that a copy from `source` puts here."""
        if self._has_dtype:
            source._use_as(same_as(self._dtype, "the copy's destination"))
            return
        origins = [Origin(0, 0, source._typed())]
        if not source._has_dtype:
            origins = source._contents.origins(*source._span())
        dtypes = [it.typed[0] for it in origins if it.typed]
        written = same_as(dtypes[0], f"what is copied to {self._label!r}") if dtypes else None
        self._contents.replace(*self._span(), origins, written)

    def _part(self, offset: int, shape: Shape, dtype: Dtype, to_end: bool) -> Self:
        part = object.__new__(type(self))
        part.__dict__.update(self.__dict__)
        native, size = self._native, bytes_in(shape, dtype)
        part._native = native.rest(offset) if to_end else native.slice(offset, size)
        part._shape, part._dtype, part._resizable = shape, dtype, to_end
        part._suits = set()
        return part

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        raise TypeError(f"{self!r} belongs to a graph; copy it to a buffer, and read that")

    def __repr__(self) -> str:
        label = f" {self._label!r}" if self._label else ""
        return f"<halyard.{type(self).__name__}{label} {self._dtype}{list(self._shape)}>"


@dataclass(frozen=True)
class Narrowed:
    """A bound range of which the shader accesses only a part. See `Range.touching`."""

    range: Range
    offset: int
    size: int


class Slot(Range):
    """A placeholder in a `Graph` for a buffer that you supply with each submission."""

    _accepted: Dtype | None = None
    """The core calls `_accept` for a buffer of any other dtype."""

    def _accept(self, buffer: Range) -> None:
        if self._has_dtype:
            buffer._use_as(same_as(self._dtype, f"the slot {self._label!r}"))
        else:
            for expected in self._contents.expected:
                buffer._use_as(expected)
        self._accepted = buffer._dtype


class Buffer(Range):
    """A buffer on a device, or a subrange of one. See `Device.buffer`, `zeros` and `empty`."""

    def __init__(
        self, device: _core.Device, native: _core.Buffer, shape: Shape, dtype: Dtype, label: str
    ) -> None:
        super().__init__(native.range(), shape, dtype, label)
        self._device = device
        self._buffer = native

    @property
    def address(self) -> int:
        """The buffer device address, for shaders. Needs the capability "buffer-address"."""
        return self._buffer.address() + self._native.offset()

    def read(self, out: Array | None = None) -> Array:
        """Waits for all submitted work, and returns the contents in a new array or in `out`.

        A buffer with the intent "read_back" waits only for the work that writes these bytes.
        """

        def fill(array: Array) -> None:
            self._device.read_buffer(self._buffer, self._native.offset(), array)

        return filled(out, self._shape, self._dtype, fill)

    def write(self, values: ArrayLike) -> Fence:
        """Uploads `values`, in order with other submissions. You may modify `values` afterwards.

        The values are broadcast and converted as by `np.copyto`, but a value that does not fit is
        an error. `bytes` are copied unchanged. For a buffer with the intent "upload", the call
        waits for the work that uses the memory, and then writes the memory directly.
        """
        array = fitted(values, self._shape, self._dtype)
        self._holding(array)
        return Fence(self._device.write_buffer(self._buffer, self._native.offset(), array))

    def destroy(self) -> None:
        """Frees the whole buffer's memory once submitted work has finished. Does not wait.

        Any later use raises `Error`, including through a graph or Program that has the buffer.
        """
        self._buffer.destroy()

    def __setitem__(self, index: Index, values: ArrayLike) -> None:
        """The same as `self[index].write(values)`."""
        self[index].write(values)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return for_numpy(self.read, dtype, copy)

    def __dlpack__(self, **options: Any) -> Any:
        """Reads the contents into host memory, for `torch.from_dlpack` and its like."""
        return to_capsule(self.read, options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return HOST
