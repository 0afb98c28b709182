"""The description of a bind group's bindings."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from ._arguments import instance
from ._texture import Dimension

BindingKind = Literal[
    "storage_buffer",
    "uniform_buffer",
    "sampled_texture",
    "sampler",
    "combined_texture",
    "storage_texture",
]
Numeric = Literal["floating", "signed_integer", "unsigned_integer"]


@dataclass(frozen=True)
class LayoutEntry:
    """One binding of a bind group. It matches the shader binding with the same number and kind."""

    binding: int
    kind: BindingKind = "storage_buffer"
    _: KW_ONLY
    dynamic_offset: bool = False
    """For a buffer: each command gives an offset in bytes, which moves the bound range."""
    array_size: int = 0
    """Zero unless it is an array. With this layout, a shader may declare it shorter or unsized."""
    table: bool = False
    """Makes the array a bindless table. See `BindGroup.update`. Needs the capability "bindless"."""
    dimension: Dimension = "2d"
    numeric: Numeric = "floating"
    """The type that a shader reads a texture's texels as."""
    multisampled: bool = False
    compares: bool = False
    """For a comparison sampler, or a texture that is sampled with one."""
    format: str | None = None
    """For a storage texture, the format that the shader declares."""


BindGroupLayout = Sequence[LayoutEntry]
"""The bindings of one descriptor set. Equal layouts are interchangeable."""


def layout_fields(layout: BindGroupLayout) -> list[dict[str, Any]]:
    if not isinstance(layout, list | tuple):
        raise TypeError(f"a layout is a list of LayoutEntry, not {type(layout).__name__}")
    return [vars(instance(entry, LayoutEntry, "an item of a layout")) for entry in layout]
