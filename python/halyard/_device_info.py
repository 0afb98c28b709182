"""Lists the devices and their capabilities."""

from dataclasses import dataclass, field
from typing import Any, Literal

from . import _core

DeviceKind = Literal["discrete_gpu", "integrated_gpu", "virtual_gpu", "other", "cpu"]


@dataclass(frozen=True)
class MatrixShape:
    """A cooperative matrix multiply-add that a device supports: `result = a @ b + c`.

    Matrix `a` is `m` by `k`, and matrix `b` is `k` by `n`. The fields `a`, `b`, `c` and `result`
    hold dtype names, such as "float16".
    """

    m: int
    n: int
    k: int
    a: str
    b: str
    c: str
    result: str
    saturates: bool
    """Whether the addition of `c` saturates."""


@dataclass(frozen=True)
class DeviceInfo:
    """A device's identity, capabilities and limits."""

    id: str
    """The name to pass to `Device`, such as "vulkan:0"."""
    name: str
    kind: DeviceKind
    vendor: str
    driver: str
    memory_size: int
    """The size of the largest device-local heap, in bytes."""
    capabilities: frozenset[str] = field(repr=False)
    """The optional features, such as "packed-dot", "float16" and "graphics"."""
    limits: dict[str, Any] = field(repr=False, hash=False)
    """The fields of the C++ `Limits`, such as "max_storage_range" and "storage_alignment"."""
    matrix_shapes: tuple[MatrixShape, ...] = field(default=(), repr=False)
    """The supported cooperative matrices. Empty without the capability "cooperative-matrix"."""
    timestamp_ns: float = field(default=0, repr=False)
    """The nanoseconds in a tick of `Graph.write_timestamp`. Zero without "timestamp-queries"."""
    timestamp_bits: int = field(default=0, repr=False)
    """The number of bits at which timestamps wrap."""


def info_of(described: dict[str, Any]) -> DeviceInfo:
    described["capabilities"] = frozenset(described["capabilities"])
    described["matrix_shapes"] = tuple(MatrixShape(*each) for each in described["matrix_shapes"])
    return DeviceInfo(**described)


def devices() -> list[DeviceInfo]:
    """Lists the devices of all backends, best first."""
    return [info_of(described) for described in _core.list_devices()]
