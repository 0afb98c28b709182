"""Converts NumPy arrays to the form that a device takes: C order and native byte order."""

import math
from collections.abc import Callable
from mmap import mmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arguments import Counts, instance, integers
from ._dlpack import from_tensor
from ._error import Error

Array = NDArray[Any]
Dtype = np.dtype[Any]
Shape = tuple[int, ...]
RawBytes = bytes | bytearray | memoryview | mmap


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


def _raw_bytes(values: object) -> Array | None:
    """The bytes of an object with no element type, or None. An array's memoryview has a type."""
    if not isinstance(values, RawBytes) or memoryview(values).format not in ("B", "c"):
        return None
    return np.asarray(memoryview(values), order="C").view(np.uint8)


def _from_bytes(raw: Array, dtype: Dtype) -> Array:
    if raw.size % dtype.itemsize:
        raise Error("invalid_argument", f"{raw.size} bytes do not hold whole elements of {dtype}")
    return raw if dtype == raw.dtype else raw.reshape(-1).view(dtype)


def _is_untyped(values: object) -> bool:
    return isinstance(values, list | tuple | range) or type(values) in (bool, int, float, complex)


def _as_array(values: ArrayLike, dtype: Dtype) -> Array:
    """Converts Python integers straight to `dtype`, as some fit only uint64. NumPy checks them."""
    if not _is_untyped(values):
        return np.asarray(from_tensor(values))
    if dtype.names:
        return np.asarray(values, dtype)
    array = np.asarray(values)
    inferred_wrongly = array.dtype.kind in "fO" and dtype.kind in "iu"
    if inferred_wrongly and all(type(it) is int for it in np.asarray(values, object).flat):
        return np.asarray(values, dtype)
    return np.asarray(values, dtype) if array.dtype.kind in "iu" and dtype.kind in "iu" else array


def _check_kept(given: Array, result: Array) -> None:
    if given.dtype.names and result.dtype.names:
        for old, new in zip(given.dtype.names, result.dtype.names, strict=True):
            _check_kept(given[old], result[new])
        return
    if given.dtype.kind not in "biufc" or np.can_cast(given.dtype, result.dtype):
        return
    lost = np.isinf(result) & ~np.isinf(given) if result.dtype.kind in "fc" else given != result
    if given.dtype.kind == "c" and result.dtype.kind == "f":
        lost |= given.imag != 0
    if lost.any():
        message = (
            f"the {given.dtype} value {given[lost].flat[0]} does not fit {result.dtype}; "
            f"scale or clip the values, or cast them yourself with .astype(np.{result.dtype})"
        )
        raise Error("invalid_argument", message)


def converted(array: Array, dtype: Dtype) -> Array:
    """Integers must keep their values. Floats are rounded, but must not overflow to infinity."""
    if array.dtype == dtype:
        return array
    discards_imaginary = array.dtype.kind == "c" and dtype.kind != "c"
    with np.errstate(invalid="ignore", over="ignore"):
        result = (array.real if discards_imaginary else array).astype(dtype)
    _check_kept(array, result)
    return result


def packed(values: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """Returns `values` in C order, converted to `dtype` if one is given. Copies only if needed."""
    if (raw := _raw_bytes(values)) is not None:
        values = _from_bytes(raw, np.dtype(np.uint8 if dtype is None else dtype))
    if dtype is None:
        if _is_untyped(values):
            # NumPy would choose 64 bits, which few shaders mean.
            raise TypeError("Python's numbers have no fixed size: pass a NumPy array, or a dtype")
        values = np.asarray(from_tensor(values))
        dtype = values.dtype
    dtype = device_dtype(dtype)
    return np.asarray(converted(_as_array(values, dtype), dtype), order="C")


def flattened(values: ArrayLike) -> Array:
    """Called by the core for a push constant that is not one Python number."""
    return np.asarray(from_tensor(values), object).ravel()


def _copied(array: Array, dtype: Dtype) -> Array:
    """As in `np.copyto`, floats do not become integers."""
    are_integers = array.dtype.kind in "iu" and dtype.kind in "iu"
    if array.size and not are_integers and not np.can_cast(array.dtype, dtype, "same_kind"):
        fix = f"; scale it as needed, and convert it with .astype(np.{dtype})"
        raise TypeError(f"cannot write {array.dtype} as {dtype}{'' if dtype.names else fix}")
    return converted(array, dtype)


def fitted(values: ArrayLike, shape: Shape, dtype: Dtype) -> Array:
    """`values`, converted and broadcast to `shape`."""
    if (raw := _raw_bytes(values)) is not None:
        if raw.size != (wanted := bytes_in(shape, dtype)):
            raise Error("invalid_argument", f"it takes {wanted} bytes, not {raw.size}")
        return _from_bytes(raw, dtype).reshape(shape)
    array = _copied(_as_array(values, dtype), dtype)
    if array.shape != shape:
        try:
            array = np.broadcast_to(array, shape)
        except ValueError:
            message = f"values of the shape {array.shape} do not fit the shape {shape}"
            raise Error("invalid_argument", message) from None
    return np.asarray(array, order="C")


def filled(out: Array | None, shape: Shape, dtype: Dtype, fill: Callable[[Array], None]) -> Array:
    """Returns `out`, or a new array, holding the bytes that `fill` writes."""
    if out is None:
        out = np.empty(shape, dtype)
    elif instance(out, np.ndarray, "out").shape != shape:
        raise Error("invalid_argument", f"out has the shape {out.shape}, not {shape}")
    if out.dtype == dtype and out.flags.c_contiguous:
        fill(out)
    else:
        np.copyto(out, _copied(filled(None, shape, dtype, fill), out.dtype))
    return out


def for_numpy(read: Callable[[], Array], dtype: DTypeLike | None, copy: bool | None) -> Array:
    """Implements `__array__` for an object on a device."""
    if copy is False:
        raise ValueError("a device's memory cannot become an array without a copy")
    return np.asarray(read(), dtype)
