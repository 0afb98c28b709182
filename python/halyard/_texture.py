"""Textures, texture views and samplers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arguments import Counts, index_in, listed, xyz
from ._arrays import Array, Dtype, Shape, filled, fitted, for_numpy, packed
from ._dlpack import HOST, from_tensor, to_capsule
from ._error import Error
from ._fence import Fence
from ._formats import format_named, texel_of, usual_format

Dimension = Literal["2d", "2d-array", "cube", "cube-array", "3d", "1d"]
Aspect = Literal["all", "depth", "stencil"]
Usage = Literal["sampled", "target", "storage"]
Filter = Literal["nearest", "linear"]
AddressMode = Literal["clamp-to-edge", "repeat", "mirror-repeat", "clamp-to-border"]
BorderColor = Literal["transparent-black", "opaque-black", "opaque-white"]


def _axes_of(dimension: Dimension) -> int:
    index_in(get_args(Dimension), dimension, "dimension")
    return {"1d": 1, "2d": 2}.get(dimension, 3)


@dataclass(frozen=True)
class Layout:
    """The format and shape of a texture or view. `size` is that of the first mip level."""

    format: str
    size: tuple[int, ...]
    dimension: Dimension
    mips: int
    samples: int
    view_format: str | None = None
    aspect: Aspect = "all"

    @staticmethod
    def of(
        size: Counts,
        format: str,
        dimension: Dimension,
        mips: int | None,
        samples: int,
        view_format: str | None = None,
    ) -> "Layout":
        extent = xyz(size, "size")
        if mips is None:
            mips = max(extent if dimension == "3d" else extent[:2]).bit_length()
        return Layout(format, extent, dimension, mips, samples, view_format)

    def fields(self) -> dict[str, Any]:
        second = "none" if self.view_format is None else format_named(self.view_format).name
        return vars(self) | {"format": format_named(self.format).name, "view_format": second}

    def array(self) -> tuple[Shape, Dtype]:
        format = format_named(self.format)
        texel, dtype = texel_of(format, self.aspect)
        columns, rows = (
            -(-self.size[0] // format.block_width),
            -(-self.size[1] // format.block_height),
        )
        return (self.size[2], rows, columns)[-_axes_of(self.dimension) :] + texel, dtype

    def holding(self, values: ArrayLike) -> "Layout":
        """Returns a copy that has the size of `values`."""
        array = np.asarray(values)
        axes = _axes_of(self.dimension)
        if array.ndim < axes:
            message = f"a {self.dimension} texture needs {axes} axes, not the shape {array.shape}"
            raise Error("invalid_argument", message)
        width, height, depth = xyz(array.shape[:axes][::-1], "size")
        format = format_named(self.format)
        return replace(self, size=(width * format.block_width, height * format.block_height, depth))

    def fit(self, values: ArrayLike) -> Array:
        shape, dtype = self.array()
        if getattr(values, "shape", None) == (*shape, 1):
            values = packed(values).reshape(shape)
        return fitted(values, shape, dtype)


def _span(index: int | slice, count: int, what: str) -> range:
    try:
        chosen = range(count)[index]
    except IndexError:
        raise IndexError(f"there is no {what} {index} among {count}") from None
    chosen = chosen if isinstance(chosen, range) else range(chosen, chosen + 1)
    if not chosen or chosen.step != 1:
        raise IndexError(f"a view takes one {what} or more, without a step")
    return chosen


class TextureView:
    """Mip levels and array layers of a `Texture`, or of a `Graph`'s slot or transient texture."""

    def __init__(self, native: _core.TextureView, layout: Layout, label: str) -> None:
        self._native = native
        self._layout = layout
        self._label = label
        self._whole_texture: _core.Texture | None = None  # What a slot can be given.

    @property
    def format(self) -> str:
        """The WebGPU name of the format, such as "rgba8unorm"."""
        return self._layout.format

    @property
    def size(self) -> tuple[int, ...]:
        """The width, height, and depth or number of array layers, of the first mip level."""
        return self._layout.size

    @property
    def mips(self) -> int:
        """The number of mip levels."""
        return self._layout.mips

    @property
    def label(self) -> str:
        """The name shown in error messages and graphics debuggers."""
        return self._label

    def mip(self, index: int | slice) -> Self:
        """Returns a view of one mip level, or of a slice of the levels."""
        chosen = _span(index, self.mips, "mip")
        width, height, depth = (max(1, side >> chosen.start) for side in self.size)
        size = (width, height, depth if self._layout.dimension == "3d" else self.size[2])
        layout = replace(self._layout, size=size, mips=len(chosen))
        return self._part(layout, first_mip=chosen.start)

    def layer(self, index: int | slice) -> Self:
        """Returns a view of one or more layers. Cube faces are ordered +X, -X, +Y, -Y, +Z, -Z."""
        if _axes_of(self._layout.dimension) < 3 or self._layout.dimension == "3d":
            raise IndexError(f"a {self._layout.dimension} texture has no layers to choose from")
        chosen = _span(index, self.size[2], "layer")
        dimension: Dimension = "2d-array" if isinstance(index, slice) else "2d"
        layout = replace(self._layout, size=(*self.size[:2], len(chosen)), dimension=dimension)
        return self._part(layout, first_layer=chosen.start)

    def aspect(self, aspect: Literal["depth", "stencil"]) -> Self:
        """Returns a view of only the depth aspect or only the stencil aspect."""
        return self._part(replace(self._layout, aspect=aspect))

    def as_format(self, format: str) -> Self:
        """Returns a view that shaders and passes see in `format`.

        That is the texture's own format or its `view_format`. The stored bytes are the same.
        """
        return self._part(replace(self._layout, format=format_named(format).name))

    def _part(self, layout: Layout, first_mip: int = 0, first_layer: int = 0) -> Self:
        part = object.__new__(type(self))
        part.__dict__.update(self.__dict__)
        part._layout, part._whole_texture = layout, None
        part._native = self._native.view(
            first_mip=first_mip,
            mips=layout.mips,
            first_layer=first_layer,
            layers=1 if layout.dimension == "3d" else layout.size[2],
            aspect=layout.aspect,
            format=layout.format,
        )
        return part

    def __repr__(self) -> str:
        label = f" {self._label!r}" if self._label else ""
        size = "x".join(map(str, self.size[: _axes_of(self._layout.dimension)]))
        return f"<halyard.{type(self).__name__}{label} {self.format} {size}>"


class TextureSlot(TextureView):
    """A placeholder in a `Graph` for a texture that you supply with each submission."""


class Texture(TextureView):
    """A texture on a device, or a view of one. See `Device.texture`.

    As an array, a mip level has the shape `(layers, height, width, channels)`, with row 0 at the
    top. Axes that the texture's dimension lacks are omitted, and so is `channels` if there is only
    one. A texel of a packed format is one uint32. A block of a compressed format is a row of bytes.
    """

    def __init__(
        self, device: _core.Device, native: _core.Texture, layout: Layout, label: str
    ) -> None:
        super().__init__(native.view(), layout, label)
        self._device = device
        self._whole_texture = self._texture = native

    def read(self, out: Array | None = None) -> Array:
        """Waits for all submitted work. Returns the first mip level in a new array or in `out`."""
        shape, dtype = self._layout.array()
        return filled(out, shape, dtype, lambda to: self._device.read_texture(self._native, to))

    def write(self, values: ArrayLike, origin: Counts | None = None) -> Fence:
        """Uploads the first mip level, or a region the size of `values` at `origin` (x, y, z).

        Give the values as the format stores them, such as uint8 for "rgba8unorm". They are
        converted as in `Buffer.write`, and are never scaled.
        """
        box = self._layout
        if origin is not None:
            box = box.holding(values)
        corner = xyz(0 if origin is None else origin, "origin", missing=0)
        data = box.fit(values)
        return Fence(
            self._device.write_texture(self._native, data=data, origin=corner, size=box.size)
        )

    def destroy(self) -> None:
        """Frees the whole texture's memory, as `Buffer.destroy` does."""
        self._texture.destroy()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return for_numpy(self.read, dtype, copy)

    def __dlpack__(self, **options: Any) -> Any:
        """Reads the contents into host memory, for `torch.from_dlpack` and its like."""
        return to_capsule(self.read, options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return HOST


class Sampler:
    """The filtering and addressing that a shader samples textures with. See `Device.sampler`."""

    def __init__(self, native: _core.Sampler) -> None:
        self._native = native


def contents_of(
    data: ArrayLike | None, size: Counts | None, format: str | None, dimension: Dimension
) -> tuple[Array | bytes, Counts, str]:
    """A new texture's bytes, size and format. The size and format may be inferred from `data`."""
    if data is None:
        if size is None:
            raise TypeError("a texture needs data or a size")
        return b"", size, format or "rgba8unorm"
    data = from_tensor(data)
    if format is None:
        data = packed(data)
        format = usual_format(data.dtype, data.shape[_axes_of(dimension) :])
    layout = Layout.of(1 if size is None else size, format, dimension, 1, 1)
    if size is None:
        layout = layout.holding(data)
    return layout.fit(data), layout.size, format


def usage_bits(usage: Usage | Sequence[Usage]) -> int:
    return sum({1 << index_in(get_args(Usage), name, "usage") for name in listed(usage)})
