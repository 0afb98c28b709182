"""Texture and vertex formats, and the NumPy types of texels."""

import re
from typing import NamedTuple

import numpy as np

from . import _core
from ._arguments import index_in
from ._arrays import Dtype, Shape
from ._error import Error


class Format(NamedTuple):
    name: str
    block_size: int
    channels: int
    block_width: int
    block_height: int
    depth: bool
    stencil: bool


class VertexFormat(NamedTuple):
    name: str
    size: int
    scalar: str
    scalar_size: int


_FORMATS = [Format(*row) for row in _core.formats()]
_NAMES = [row.name for row in _FORMATS]
_VERTEX_FORMATS = [VertexFormat(*row) for row in _core.vertex_formats()]
_KINDS = {"unorm": "u", "uint": "u", "snorm": "i", "sint": "i", "float": "f"}
_USUAL_TYPES = {
    "uint8": "8unorm",
    "int8": "8snorm",
    "uint16": "16uint",
    "int16": "16sint",
    "float16": "16float",
    "uint32": "32uint",
    "int32": "32sint",
    "float32": "32float",
}


def format_named(name: str) -> Format:
    return _FORMATS[index_in(_NAMES, name, "format")]


def vertex_format(name: str) -> VertexFormat:
    return _VERTEX_FORMATS[index_in([row.name for row in _VERTEX_FORMATS], name, "a vertex format")]


def texel_of(format: Format, aspect: str) -> tuple[Shape, Dtype]:
    """The shape and dtype of one texel, or of one compressed block."""
    if format.stencil and (aspect == "stencil" or not format.depth):
        return (), np.dtype(np.uint8)
    if format.block_width > 1:
        return (format.block_size,), np.dtype(np.uint8)
    if plain := re.match(r"(?:r|rg|rgba|bgra|depth)(8|16|32)([a-z]+)", format.name):
        dtype = np.dtype(f"{_KINDS[plain[2]]}{int(plain[1]) // 8}")
        return ((format.channels,) if format.channels > 1 else ()), dtype
    if format.block_size == 0:
        raise Error("unsupported", f"the depth of {format.name} has no fixed layout to copy")
    return (), np.dtype(np.uint32)


def usual_format(dtype: Dtype, channels: Shape) -> str:
    """The default format for an array. `channels` is its shape after the texture's own axes."""
    prefix = {(): "r", (1,): "r", (2,): "rg", (4,): "rgba"}.get(channels)
    if prefix is None:
        raise Error("invalid_argument", f"a texel has 1, 2 or 4 channels, not the shape {channels}")
    if dtype.name not in _USUAL_TYPES:
        raise Error("invalid_argument", f"no format holds {dtype}; name one, or convert the array")
    return prefix + _USUAL_TYPES[dtype.name]
