"""Exchanges arrays with other libraries, such as PyTorch and JAX, through host memory."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

HOST = (1, 0)
"""DLPack's name for host memory."""


@runtime_checkable
class Tensor(Protocol):
    """An array of any library that supports DLPack, such as a `torch.Tensor` or a `jax.Array`."""

    def __dlpack__(self, *arguments: Any, **options: Any) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


def from_tensor[T](values: T) -> T | NDArray[Any]:
    """A tensor as a NumPy array, which shares its memory if that is the host's."""
    if isinstance(values, np.ndarray) or not hasattr(values, "__dlpack__"):
        return values
    tensor: Any = values
    # A library's own conversion knows more dtypes, but PyTorch's and CuPy's refuse GPU memory.
    if hasattr(tensor, "__array__"):
        with suppress(TypeError):
            return np.asarray(tensor)
    try:
        if tensor.__dlpack_device__()[0] == HOST[0]:
            return np.from_dlpack(tensor)
        return np.from_dlpack(tensor, device="cpu")
    except (BufferError, RuntimeError, TypeError) as error:
        given = f"a {type(tensor).__name__} of {getattr(tensor, 'dtype', 'this type')}"
        raise TypeError(
            f"cannot take {given} ({error}); convert it to a NumPy array first"
        ) from error


def to_capsule(read: Callable[[], NDArray[Any]], options: dict[str, Any]) -> Any:
    """Implements `__dlpack__` for an object on a device."""
    if options.pop("copy", None) is False:
        raise BufferError("a device's memory cannot be shared without a copy")
    return read().__dlpack__(**options)
