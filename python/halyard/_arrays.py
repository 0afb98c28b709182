"""NumPy arrays in the form that a device takes: in C order, and in the host's byte order."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arguments import Counts, instance, integers
from ._error import Error

Array = NDArray[Any]
Dtype = np.dtype[Any]
Shape = tuple[int, ...]


def device_dtype(dtype: DTypeLike) -> Dtype:
    found = np.dtype(dtype)
    if found.hasobject or found.kind in "SUT" or found.itemsize == 0:
        raise TypeError(f"a device cannot hold elements of the type {found}")
    if found.subdtype:
        raise TypeError(f"the dimensions of the type {found} belong in the shape")
    return found if found.isnative else found.newbyteorder("=")


def checked_shape(shape: Counts) -> Shape:
    found = integers(shape, "shape")
    if any(length < 0 for length in found):
        raise Error("invalid_argument", f"the shape {found} has a negative length")
    return found


def bytes_in(shape: Shape, dtype: Dtype) -> int:
    return math.prod(shape) * dtype.itemsize


def _from_bytes(raw: bytes | bytearray, dtype: Dtype) -> Array:
    if len(raw) % dtype.itemsize:
        raise Error("invalid_argument", f"{len(raw)} bytes do not hold whole elements of {dtype}")
    return np.frombuffer(raw, dtype)


def _is_untyped(values: object) -> bool:
    return isinstance(values, list | tuple | range) or type(values) in (bool, int, float, complex)


def packed(values: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """`values` as they are, or converted to `dtype`. It copies only if it has to."""
    if isinstance(values, bytes | bytearray):
        values = _from_bytes(values, np.dtype(np.uint8 if dtype is None else dtype))
    if not _is_untyped(values):
        values = np.asarray(values)
        dtype = values.dtype if dtype is None else dtype
    elif dtype is None:
        # NumPy would choose 64 bits, which few shaders mean.
        raise TypeError("Python's numbers have no fixed size: pass a NumPy array, or a dtype")
    return np.asarray(values, device_dtype(dtype), order="C")


def fitted(values: ArrayLike, shape: Shape, dtype: Dtype) -> Array:
    """`values`, broadcast to `shape`. As in `np.copyto`, floats do not become integers."""
    if isinstance(values, bytes | bytearray):
        if len(values) != (wanted := bytes_in(shape, dtype)):
            raise Error("invalid_argument", f"it takes {wanted} bytes, not {len(values)}")
        return _from_bytes(values, dtype).reshape(shape)
    array = np.asarray(values, dtype if dtype.names and _is_untyped(values) else None)
    if _is_untyped(values) and array.dtype.kind in "iu" and dtype.kind in "iu":
        array = np.asarray(values, dtype)  # It refuses what does not fit.
    array = array.astype(dtype, casting="same_kind", copy=False)
    if array.shape != shape:
        try:
            array = np.broadcast_to(array, shape)
        except ValueError:
            message = f"values of the shape {array.shape} do not fit the shape {shape}"
            raise Error("invalid_argument", message) from None
    return np.asarray(array, order="C")


def filled(out: Array | None, shape: Shape, dtype: Dtype, fill: Callable[[Array], None]) -> Array:
    """A new array, or `out`, with the bytes that `fill` writes."""
    if out is None:
        out = np.empty(shape, dtype)
    elif instance(out, np.ndarray, "out").shape != shape:
        raise Error("invalid_argument", f"out has the shape {out.shape}, not {shape}")
    if out.dtype == dtype and out.flags.c_contiguous:
        fill(out)
    else:
        np.copyto(out, filled(None, shape, dtype, fill))
    return out


def for_numpy(read: Callable[[], Array], dtype: DTypeLike | None, copy: bool | None) -> Array:
    """What `__array__` returns."""
    if copy is False:
        raise ValueError("a device's memory cannot become an array without a copy")
    return np.asarray(read(), dtype)
