"""What devices there are, and what they can do."""

from dataclasses import dataclass, field
from typing import Any, Literal

from . import _core

DeviceKind = Literal["discrete_gpu", "integrated_gpu", "virtual_gpu", "other", "cpu"]


@dataclass(frozen=True)
class MatrixShape:
    """A multiply-add of cooperative matrices that a device can do: `result = a @ b + c`.

    `a` is `m` by `k` and `b` is `k` by `n`. The types are names of dtypes, such as "float16".
    """

    m: int
    n: int
    k: int
    a: str
    b: str
    c: str
    result: str
    saturates: bool
    """Whether adding `c` does."""


@dataclass(frozen=True)
class DeviceInfo:
    """What a device is, and what it can do."""

    id: str
    """What `Device` takes to open it, such as "vulkan:0"."""
    name: str
    kind: DeviceKind
    vendor: str
    driver: str
    memory_size: int
    """In bytes, of the largest heap that is local to it."""
    capabilities: frozenset[str] = field(repr=False)
    """Such as "packed-dot", "float16" and "graphics"."""
    limits: dict[str, Any] = field(repr=False, hash=False)
    """Such as "max_storage_range" and "storage_alignment", by the names of the C++ `Limits`."""
    matrix_shapes: tuple[MatrixShape, ...] = field(default=(), repr=False)
    """Empty without the capability "cooperative-matrix"."""


def info_of(described: dict[str, Any]) -> DeviceInfo:
    described["capabilities"] = frozenset(described["capabilities"])
    described["matrix_shapes"] = tuple(MatrixShape(*each) for each in described["matrix_shapes"])
    return DeviceInfo(**described)


def devices() -> list[DeviceInfo]:
    """Every device of every backend, the best first."""
    return [info_of(described) for described in _core.list_devices()]
