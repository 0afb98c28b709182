"""What a render pass draws to."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ._arguments import exactly, instance
from ._texture import TextureView


@dataclass(frozen=True)
class ColorAttachment:
    """A colour target of a pass: the first mip of a view with one layer."""

    texture: TextureView
    _: KW_ONLY
    clear: Sequence[float] | None = None
    """Red, green, blue and alpha. Without it the pass starts from the texture's contents."""
    resolve: TextureView | None = None
    """Receives the average of the samples when the pass ends."""
    discard: bool = False
    """Leaves the contents undefined after the pass, which saves tiled GPUs from storing them."""
    slice: int = 0
    """Of a 3D texture."""


@dataclass(frozen=True)
class DepthAttachment:
    """The depth and stencil target of a pass."""

    texture: TextureView
    _: KW_ONLY
    clear: float | None = None
    """From 0, the nearest, to 1."""
    clear_stencil: int | None = None
    discard: bool = False
    read_only: bool = False
    """Draws only test against it, and so may sample it too."""


def _target_fields(attachment: ColorAttachment | DepthAttachment) -> dict[str, Any]:
    view = instance(attachment.texture, TextureView, "an attachment")._native
    return vars(attachment) | {"view": view, "store": int(bool(attachment.discard))}


def color_attachment_fields(color: TextureView | ColorAttachment) -> dict[str, Any]:
    color = color if isinstance(color, ColorAttachment) else ColorAttachment(color)
    fields = _target_fields(color)
    if color.clear is not None:
        exactly(4, color.clear, "clear")
    if color.resolve is not None:
        fields["resolve"] = instance(color.resolve, TextureView, "resolve")._native
    return fields


def depth_attachment_fields(depth: TextureView | DepthAttachment) -> dict[str, Any]:
    return _target_fields(depth if isinstance(depth, DepthAttachment) else DepthAttachment(depth))
