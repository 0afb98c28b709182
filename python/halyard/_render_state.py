"""The fixed-function state of a render pipeline, with WebGPU's names and meanings."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from ._arguments import index_in, instance, listed
from ._formats import format_named, vertex_format
from ._types import Expected

Topology = Literal["triangle-list", "triangle-strip", "line-list", "line-strip", "point-list"]
Cull = Literal["none", "front", "back"]
FrontFace = Literal["ccw", "cw"]
PolygonMode = Literal["fill", "line"]
Compare = Literal[
    "never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"
]
StencilOp = Literal[
    "keep",
    "zero",
    "replace",
    "increment-clamp",
    "decrement-clamp",
    "invert",
    "increment-wrap",
    "decrement-wrap",
]
BlendFactor = Literal[
    "zero",
    "one",
    "src",
    "one-minus-src",
    "src-alpha",
    "one-minus-src-alpha",
    "dst",
    "one-minus-dst",
    "dst-alpha",
    "one-minus-dst-alpha",
    "src-alpha-saturated",
    "constant",
    "one-minus-constant",
    "src1",
    "one-minus-src1",
    "src1-alpha",
    "one-minus-src1-alpha",
]
BlendOp = Literal["add", "subtract", "reverse-subtract", "min", "max"]
DepthResolve = Literal["sample-zero", "min", "max"]


@dataclass(frozen=True)
class Blend:
    """A blend equation: `src * shader_output OP dst * target`. The default disables blending."""

    src: BlendFactor = "one"
    dst: BlendFactor = "zero"
    op: BlendOp = "add"


@dataclass(frozen=True)
class ColorTarget:
    """The format, blending and write mask of one of a pipeline's colour attachments."""

    format: str
    _: KW_ONLY
    blend: Blend | None = None
    alpha_blend: Blend | None = None
    """The equation for the alpha channel. Defaults to `blend`."""
    channels: str = "rgba"
    """The write mask: the letters of the channels to write."""

    def _fields(self) -> dict[str, Any]:
        color = instance(self.blend or Blend(), Blend, "blend")
        return {
            "format": format_named(self.format).name,
            "color": vars(color),
            "alpha": vars(instance(self.alpha_blend or color, Blend, "alpha_blend")),
            "write_mask": sum({1 << index_in("rgba", name, "a channel") for name in self.channels}),
        }


@dataclass(frozen=True)
class Stencil:
    """The stencil state of one face. The test passes where `reference COMPARE stored` holds.

    `fail` applies where the stencil test fails. Elsewhere `depth_fail` or `depth_pass` applies,
    according to the depth test.
    """

    compare: Compare = "always"
    _: KW_ONLY
    fail: StencilOp = "keep"
    depth_fail: StencilOp = "keep"
    depth_pass: StencilOp = "keep"


@dataclass(frozen=True)
class DepthTarget:
    """The format and the depth and stencil state of a pipeline's depth attachment."""

    format: str
    _: KW_ONLY
    compare: Compare = "less"
    write: bool = True
    bias: float = 0
    """The constant depth bias, in units of the format's smallest step."""
    bias_slope: float = 0
    bias_clamp: float = 0
    stencil: Stencil | None = None
    stencil_back: Stencil | None = None
    """The state for back faces. Defaults to `stencil`."""
    stencil_read_mask: int = 0xFF
    stencil_write_mask: int = 0xFF

    def _fields(self) -> dict[str, Any]:
        front = instance(self.stencil or Stencil(), Stencil, "stencil")
        return vars(self) | {
            "format": format_named(self.format).name,
            "stencil_front": vars(front),
            "stencil_back": vars(instance(self.stencil_back or front, Stencil, "stencil_back")),
        }


@dataclass(frozen=True)
class VertexAttribute:
    """One vertex shader input. By default its location and offset follow the previous input's."""

    format: str
    """A WebGPU vertex format, such as "float32x3"."""
    _: KW_ONLY
    location: int | None = None
    offset: int | None = None


@dataclass(frozen=True)
class VertexLayout:
    """The layout of one vertex buffer, such as `VertexLayout(["float32x3", "unorm8x4"])`."""

    attributes: str | Sequence[str | VertexAttribute]
    _: KW_ONLY
    stride: int | None = None
    """The stride in bytes. Defaults to the offset at which the attributes end."""
    per_instance: bool = False


def vertex_fields(layouts: Sequence[VertexLayout]) -> list[dict[str, Any]]:
    """Default locations continue from one buffer to the next."""
    buffers: list[dict[str, Any]] = []
    location = 0
    for layout in layouts:
        attributes, scalars, offset, end = [], [], 0, 0
        for item in listed(instance(layout, VertexLayout, "a vertex buffer's layout").attributes):
            attribute = item if isinstance(item, VertexAttribute) else VertexAttribute(item)
            format, size, scalar, scalar_size = vertex_format(attribute.format)
            location = location if attribute.location is None else attribute.location
            offset = offset if attribute.offset is None else attribute.offset
            attributes.append({"location": location, "format": format, "offset": offset})
            scalars.append((scalar, offset, (scalar_size, size // scalar_size)))
            location, offset, end = location + 1, offset + size, max(end, offset + size)
        stride = end if layout.stride is None else layout.stride
        rows = [(stride, 0)] if stride else []
        fields = [(scalar, start, [*rows, axis]) for scalar, start, axis in scalars]
        expected = Expected(f"vertex buffer {len(buffers)}", fields, rows=True)
        buffers.append(
            vars(layout) | {"attributes": attributes, "stride": stride, "expected": expected}
        )
    return buffers


def target_fields(target: str | ColorTarget | None) -> dict[str, Any] | None:
    if target is None:
        return None
    return (target if isinstance(target, ColorTarget) else ColorTarget(target))._fields()


def depth_fields(depth: str | DepthTarget | None) -> dict[str, Any] | None:
    if depth is None:
        return None
    return (depth if isinstance(depth, DepthTarget) else DepthTarget(depth))._fields()
