"""Bind groups, and the resources that can be bound to a shader."""

from collections.abc import Callable, Sequence

import numpy as np

from . import _core
from ._arguments import instance, listed
from ._buffer import Narrowed, Range
from ._layout import BindGroupLayout
from ._shader import Shader
from ._texture import Sampler, TextureView

Image = TextureView | Sampler | tuple[TextureView, Sampler]
Element = Range | Image | None
"""An element of an array or a bindless table. None leaves a table's element empty."""


def native_binding(item: object, native_range: Callable[[object], _core.Range]) -> object:
    """Converts one binding for the core. `native_range` gets all that is no texture or sampler."""
    match item:
        case None:
            return None
        case Range() | np.ndarray() | np.generic():
            pass  # An array would match the patterns for sequences.
        case TextureView() | Sampler():
            return item._native
        case Narrowed():
            return native_range(item.range), item.offset, item.size
        case (TextureView() as view, Sampler() as sampler):
            return view._native, sampler._native
        case [] | [Range() | TextureView() | Sampler() | (TextureView(), Sampler()) | None, *_]:
            return [native_binding(element, native_range) for element in item]
    return native_range(item)


def native_bindings(items: Sequence[object]) -> list[object]:
    """For a bind group, which has no graph to hold the data of an array."""

    def native_range(item: object) -> _core.Range:
        if isinstance(item, Range):
            return item._native
        kind = type(item).__name__
        raise TypeError(f"a bind group holds buffers, textures and samplers, not {kind}")

    return [native_binding(item, native_range) for item in items]


class BindGroup:
    """The resources for one descriptor set, validated once. See `Device.bind_group`."""

    def __init__(
        self, native: _core.BindGroup, layout: BindGroupLayout, bind: Sequence[object]
    ) -> None:
        self._native = native
        # A table's buffers may each have another type, so they are not among these.
        self._ranges = {
            (entry.binding, entry.kind): item.range if isinstance(item, Narrowed) else item
            for entry, item in zip(layout, bind, strict=True)
            if isinstance(item, Range | Narrowed)
        }

    def update(self, binding: int, first: int, elements: Element | Sequence[Element]) -> None:
        """Replaces elements of the bindless table at `binding`, from the index `first` on.

        Earlier submissions keep the old elements, and later ones see the new, also in Programs
        that are already compiled. An empty element reads as zero. It does not wait for the device.
        """
        is_pair = isinstance(elements, tuple) and any(isinstance(it, Sampler) for it in elements)
        items = native_bindings([elements] if is_pair else listed(elements))
        self._native.update(binding=binding, first=first, elements=items)

    def _check(self, shader: Shader, set: int) -> None:
        for index, key in shader._buffers.get(set, ()):
            if (range := self._ranges.get(key)) is not None:
                shader._check_binding(index, range)


BoundGroup = BindGroup | tuple[BindGroup, *tuple[int, ...]] | None
"""A bind group, a tuple of one and its dynamic offsets, or None for a set without a group."""


def native_groups(
    groups: Sequence[BoundGroup], shader: Shader
) -> list[tuple[_core.BindGroup, Sequence[int]] | None]:
    if not isinstance(groups, list | tuple):
        raise TypeError(f"bind_groups is a list, by set number, not {type(groups).__name__}")

    def native(set: int, item: BoundGroup) -> tuple[_core.BindGroup, Sequence[int]]:
        first, *offsets = listed(item)
        group = instance(first, BindGroup, "an item of bind_groups")
        group._check(shader, set)
        return group._native, offsets

    return [None if item is None else native(set, item) for set, item in enumerate(groups)]
