"""The attachments of a render pass."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ._arguments import exactly, instance
from ._render_state import DepthResolve
from ._texture import TextureView


@dataclass(frozen=True)
class ColorAttachment:
    """A colour attachment of a render pass."""

    texture: TextureView
    """A view with as many array layers as the pass. The pass draws to its first mip level."""
    _: KW_ONLY
    clear: Sequence[float] | None = None
    """The clear colour, as red, green, blue and alpha. With None the contents are loaded."""
    resolve: TextureView | None = None
    """The multisample resolve target, which receives the average when the pass ends."""
    discard: bool = False
    """Leaves the contents undefined after the pass, so that a tiled GPU need not store them."""
    slice: int = 0
    """The depth slice to draw to, for a 3D texture."""


@dataclass(frozen=True)
class DepthAttachment:
    """The depth and stencil attachment of a render pass."""

    texture: TextureView
    _: KW_ONLY
    clear: float | None = None
    """The clear depth, from 0 (nearest) to 1. With None the contents are loaded."""
    clear_stencil: int | None = None
    discard: bool = False
    read_only: bool = False
    """Draws only test against the attachment, so their shaders may also sample it."""
    discard_stencil: bool | None = None
    """Replaces `discard` for stencil."""
    resolve: TextureView | None = None
    """Receives one depth, and the stencil of sample 0, for each pixel when the pass ends."""
    depth_resolve: DepthResolve = "sample-zero"
    stencil_read_only: bool | None = None
    """Replaces `read_only` for stencil."""


def _target_fields(attachment: ColorAttachment | DepthAttachment) -> dict[str, Any]:
    view = instance(attachment.texture, TextureView, "an attachment")._native
    fields = vars(attachment) | {"view": view, "store": int(bool(attachment.discard))}
    if attachment.resolve is not None:
        fields["resolve"] = instance(attachment.resolve, TextureView, "resolve")._native
    return fields


def color_attachment_fields(color: TextureView | ColorAttachment) -> dict[str, Any]:
    color = color if isinstance(color, ColorAttachment) else ColorAttachment(color)
    fields = _target_fields(color)
    if color.clear is not None:
        exactly(4, color.clear, "clear")
    return fields


def depth_attachment_fields(depth: TextureView | DepthAttachment) -> dict[str, Any]:
    depth = depth if isinstance(depth, DepthAttachment) else DepthAttachment(depth)
    store = None if depth.discard_stencil is None else int(bool(depth.discard_stencil))
    return _target_fields(depth) | {"stencil_store": store}
