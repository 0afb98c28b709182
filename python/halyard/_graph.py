"""Records commands into a Graph."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arguments import Counts, exactly, instance, listed, pairs, xyz
from ._arrays import (
    Array,
    Dtype,
    RawBytes,
    Shape,
    bytes_in,
    checked_shape,
    device_dtype,
    fitted,
    packed,
)
from ._attachment import (
    ColorAttachment,
    DepthAttachment,
    color_attachment_fields,
    depth_attachment_fields,
)
from ._bind_group import BoundGroup, Image, native_binding, native_groups
from ._buffer import Narrowed, Range, Slot
from ._dlpack import Tensor, from_tensor
from ._error import Error
from ._push_slot import PushSlot
from ._shader import Access, Kernel, Members, Push, RenderPipeline, Shader
from ._slot_names import SlotNames
from ._texture import Dimension, Layout, TextureSlot, TextureView
from ._types import elements_of

Memory = Range | Array | np.generic | RawBytes | Tensor
"""A range, or an array, tensor or bytes, which are passed to `Graph.data`."""
Bindable = Memory | Members | float | Narrowed | Image | Sequence[Image] | None
Bindings = Sequence[Bindable] | Mapping[str, Bindable]


_COUNTS = elements_of(np.dtype(np.uint32), "indirect counts")
_QUERY_RESULT = elements_of(np.dtype(np.uint64), "a query's result")


def _declared(shape: Counts, dtype: DTypeLike | None) -> tuple[Shape, Dtype]:
    return checked_shape(shape), device_dtype(np.float32 if dtype is None else dtype)


def _query_result(result: Range) -> _core.Range:
    instance(result, Range, "result")._use_as(_QUERY_RESULT, access="write")
    return result._native


def _check_copy(source: Range | TextureView, to: Range | TextureView) -> None:
    match source, to:
        case Range(), Range():
            to._receive(source)
        case (Range() as memory, TextureView() as view) | (
            TextureView() as view,
            Range() as memory,
        ):
            layout = view._layout
            texels = elements_of(layout.array()[1], f"the texels of {layout.format}")
            memory._use_as(texels, access="write" if memory is to else "read")


class Graph:
    """A list of commands, to pass to `Device.compile` or `Device.submit`.

    The results are the same as if the commands ran one at a time, in the order written. Halyard
    inserts the barriers, and runs independent commands concurrently. Validation errors that depend
    on the device are raised by `compile` or `submit`, with the command's index and label. Only one
    thread may use a Graph at a time.
    """

    def __init__(self) -> None:
        self._native = _core.Graph()
        self._labels: list[str] = []  # Of each command, as the library counts them.
        self._slots = SlotNames()

    def slot(
        self, label: str, shape: Counts, dtype: DTypeLike | None = None, *, resizable: bool = False
    ) -> Slot:
        """Declares a placeholder for a buffer of this dtype, which each submission supplies.

        Without a `dtype`, each element has four bytes, and the supplied buffer's dtype is checked
        against the commands that use the slot.

        A `resizable` slot also takes a larger buffer. The slot, and a slice such as `slot[64:]`,
        then reach to that buffer's end. Commands are checked against `shape`, the least size.
        """
        shape, element = _declared(shape, dtype)
        native = self._native.slot(label=label, size=bytes_in(shape, element), resizable=resizable)
        slot = Slot(native, shape, element, label, has_dtype=dtype is not None)
        slot._resizable = bool(resizable)
        return self._slots.add(label, slot)

    def push_slot(self, label: str, shape: Counts = (), dtype: DTypeLike = np.float32) -> PushSlot:
        """Declares push constants that each submission supplies, as a number or an array.

        Pass the slot as a command's whole `push`, or as the value of one member in its dict.
        """
        shape, element = _declared(shape, dtype)
        native = self._native.push_slot(label=label, size=bytes_in(shape, element))
        return self._slots.add(label, PushSlot(native, shape, element, label))

    def transient(
        self,
        label: str,
        shape: Counts,
        dtype: DTypeLike | None = None,
        *,
        uninitialized: bool = False,
    ) -> Range:
        """Declares a temporary buffer, which lives from its first use in a submission to its last.

        Bytes that no earlier command could have written read as zero, unless `uninitialized` is
        set. Halyard assumes that a shader writes all of a write-only binding, so `fill` the
        transient first if the shader skips elements. Without a `dtype`, the transient is sized as
        float32, but can be bound as any type.
        """
        shape, element = _declared(shape, dtype)
        size = bytes_in(shape, element)
        native = self._native.transient(label=label, size=size, uninitialized=uninitialized)
        return Range(native, shape, element, label, has_dtype=dtype is not None)

    def data(self, values: ArrayLike, dtype: DTypeLike | None = None) -> Range:
        """Stores a read-only copy of `values` in the graph, and returns its range."""
        array = packed(values, dtype)
        return Range(self._native.data(array), array.shape, array.dtype, "")._holding(array)

    def texture_slot(
        self,
        label: str,
        size: Counts,
        format: str = "rgba8unorm",
        *,
        dimension: Dimension = "2d",
        mips: int | None = 1,
        samples: int = 1,
        view_format: str | None = None,
    ) -> TextureSlot:
        """Declares a texture that each submission supplies. See `Device.texture` for arguments."""
        layout = Layout.of(size, format, dimension, mips, samples, view_format)
        native = self._native.texture_slot(label=label, **layout.fields())
        return self._slots.add(label, TextureSlot(native, layout, label))

    def transient_texture(
        self,
        label: str,
        size: Counts,
        format: str = "rgba8unorm",
        *,
        dimension: Dimension = "2d",
        mips: int | None = 1,
        samples: int = 1,
        view_format: str | None = None,
        uninitialized: bool = False,
    ) -> TextureView:
        """Declares a temporary texture. See `transient`, and `Device.texture` for arguments."""
        layout = Layout.of(size, format, dimension, mips, samples, view_format)
        native = self._native.transient_texture(
            label=label, uninitialized=uninitialized, **layout.fields()
        )
        return TextureView(native, layout, label)

    def dispatch(
        self,
        kernel: Kernel,
        bind: Bindings = (),
        *,
        groups: Counts | None = None,
        threads: Counts | None = None,
        indirect: Range | None = None,
        bind_groups: Sequence[BoundGroup] = (),
        push: Push | None = None,
        touches: Mapping[Range, Access] | None = None,
        label: str = "",
    ) -> None:
        """Records a compute dispatch.

        Give the size as exactly one of `groups` (workgroups), `threads` (invocations, rounded up to
        whole workgroups) and `indirect` (three uint32 workgroup counts on the device).

        - `bind` is a list in the order of `kernel.bindings`, or a dict by name. A NumPy array is
          bound as read-only data, and so is a dict for a uniform block; see `Kernel.uniforms`. A
          `sampler2D` takes `(texture, sampler)`, and an array of textures takes a list.
        - `bind_groups` is a list by set number. Each item is a `BindGroup`, a tuple of one and its
          dynamic offsets, or None. `bind` then has only the bindings of the sets without a group.
        - `push` holds the push constants, as a dict by member name or as the block's bytes. Give a
          matrix column by column. For values that each submission supplies, see `push_slot`.
        - `touches` maps every range that the kernel reaches through buffer addresses to its access.
        """
        instance(kernel, Kernel, "kernel")
        if (groups is not None) + (threads is not None) + (indirect is not None) != 1:
            raise TypeError("a dispatch takes exactly one of groups, threads and indirect")
        self._native.dispatch(
            kernel._native,
            label,
            xyz(1 if groups is None else groups, "groups")
            if threads is None
            else kernel._groups_for(xyz(threads, "threads")),
            None if indirect is None else self._counts(indirect),
            self._shader_arguments(kernel, bind, bind_groups, push, touches),
        )
        self._labels.append(label or kernel._label)

    def copy(
        self,
        source: Memory | TextureView,
        to: Range | TextureView,
        *,
        source_origin: Counts | None = None,
        to_origin: Counts | None = None,
        size: Counts | None = None,
        label: str = "",
    ) -> None:
        """Records a copy between ranges of equal size, or to or from a texture's first mip level.

        The origins and `size` select a region of a texture. In a range, rows are tightly packed.
        """
        source = source if isinstance(source, TextureView) else self._range(source, "source")
        to = to if isinstance(to, TextureView) else instance(to, Range, "to")
        for end, origin in ((source, source_origin), (to, to_origin)):
            if isinstance(end, Range) and origin is not None:
                raise TypeError("only a texture has an origin; slice a range")
        if isinstance(source, Range) and isinstance(to, Range) and size is not None:
            raise TypeError("only a copy of texels has a size; slice the ranges")
        _check_copy(source, to)
        self._native.copy(
            source=source._native,
            to=to._native,
            source_origin=xyz(0 if source_origin is None else source_origin, "source_origin", 0),
            to_origin=xyz(0 if to_origin is None else to_origin, "to_origin", 0),
            size=None if size is None else xyz(size, "size"),
            label=label,
        )
        self._labels.append(label or "copy")

    def fill(self, range: Range, value: float = 0, *, label: str = "") -> None:
        """Records a fill of every element with `value`, whose bytes must repeat every four."""
        element = b"\0"
        if instance(range, Range, "range").dtype.names is None or value != 0:
            element = fitted(value, (), range.dtype).tobytes()
        word = (element * 4)[:4]
        if element * 4 != word * len(element):
            message = f"a fill repeats four bytes, and so cannot write {value} as {range.dtype}"
            raise Error("invalid_argument", message)
        if not range._has_dtype:
            range._receive(range.view(range.dtype if any(word) else np.uint8))
        self._native.fill(range._native, int.from_bytes(word, "little"), label)
        self._labels.append(label or "fill")

    def generate_mipmaps(self, texture: TextureView, *, label: str = "") -> None:
        """Records filling each mip level but the first with averages of the level above."""
        self._native.generate_mipmaps(instance(texture, TextureView, "texture")._native, label)
        self._labels.append(label or "generate_mipmaps")

    @contextmanager
    def render_pass(
        self,
        *color: TextureView | ColorAttachment | None,
        depth: TextureView | DepthAttachment | None = None,
        layers: int = 1,
        views: int = 0,
        label: str = "",
    ) -> Iterator[None]:
        """Records a render pass around the draws of a `with` block.

        A texture passed directly is an attachment whose contents are loaded and stored. None leaves
        a gap among the colour attachments.

        Each attachment has `layers` layers, among which shaders choose with `gl_Layer`. With
        `views`, it has that many, and each draw runs once for each `gl_ViewIndex`.
        """
        self._native.begin_pass(
            color=[None if item is None else color_attachment_fields(item) for item in color],
            depth=None if depth is None else depth_attachment_fields(depth),
            layers=layers,
            views=views,
            label=label,
        )
        self._labels.append(label or "pass")
        try:
            yield
        finally:
            self._native.end_pass()
            self._labels.append("")

    def draw(
        self,
        pipeline: RenderPipeline,
        bind: Bindings = (),
        *,
        count: int | None = None,
        vertices: Memory | Sequence[Memory] = (),
        indices: Memory | None = None,
        instances: int = 1,
        first: int = 0,
        first_instance: int = 0,
        base_vertex: int = 0,
        groups: Counts | None = None,
        indirect: Range | None = None,
        indirect_count: int | None = None,
        indirect_stride: int = 0,
        draw_count: Range | None = None,
        bind_groups: Sequence[BoundGroup] = (),
        push: Push | None = None,
        touches: Mapping[Range, Access] | None = None,
        viewport: Sequence[float] | None = None,
        scissor: Sequence[int] | None = None,
        stencil_reference: int = 0,
        blend_constant: Sequence[float] = (0, 0, 0, 0),
        label: str = "",
    ) -> None:
        """Records a draw, inside `render_pass`. No state carries over from the previous draw.

        - `count` is the number of vertices, or of `indices` (uint16 or uint32). In an indexed draw
          it defaults to all of the indices from `first` on.
        - A mesh shader takes `groups` instead. `indirect` replaces `count` or `groups` with the
          arguments of `indirect_count` draws (one by default), read on the device. They start every
          `indirect_stride` bytes, or have no gaps by default. `draw_count` holds a uint32 that says
          how many of them to draw. It needs `indirect_count` and the capability
          "indirect-draw-count".
        - `vertices` holds one buffer for each of the pipeline's vertex layouts.
        - `viewport` and `scissor` are (x, y, width, height), from the top left. A viewport may add
          its minimum and maximum depth.
        - `bind`, `bind_groups`, `push` and `touches` are as in `dispatch`.
        """
        instance(pipeline, RenderPipeline, "pipeline")
        if indices is not None:
            indices = self._range(indices, "indices")
            if indices.dtype not in (np.uint16, np.uint32):
                fix = "convert them with .astype(np.uint32)"
                raise TypeError(f"indices are uint16 or uint32, not {indices.dtype}; {fix}")
            if count is None and indirect is None:
                if indices._resizable:
                    raise TypeError("a draw needs a count if its indices are a resizable slot")
                count = indices.size - first
        if (count is not None) + (groups is not None) + (indirect is not None) != 1:
            raise TypeError("a draw takes exactly one of count, groups and indirect")
        if draw_count is not None and indirect_count is None:
            raise TypeError("draw_count needs indirect_count, the most records to draw")
        if viewport is not None and len(viewport) != 6:
            viewport = (*exactly(4, viewport, "viewport"), 0, 1)
        buffers = [self._range(item, "vertices") for item in listed(vertices)]
        for buffer, expected in zip(buffers, pipeline._expected_vertices, strict=False):
            buffer._use_as(expected)
        self._native.draw(
            pipeline._native,
            label=label,
            count=count or 0,
            instances=instances,
            first=first,
            first_instance=first_instance,
            base_vertex=base_vertex,
            groups=xyz(1 if groups is None else groups, "groups"),
            indirect=self._counts(indirect),
            indirect_count=1 if indirect_count is None else indirect_count,
            indirect_stride=indirect_stride,
            draw_count=self._counts(draw_count, "draw_count"),
            vertices=[buffer._native for buffer in buffers],
            indices=None if indices is None else indices._native,
            index_format=int(indices is not None and indices.dtype == np.uint16),
            viewport=viewport,
            scissor=None if scissor is None else exactly(4, scissor, "scissor"),
            stencil_reference=stencil_reference,
            blend_constant=exactly(4, blend_constant, "blend_constant"),
            arguments=self._shader_arguments(pipeline, bind, bind_groups, push, touches),
        )
        self._labels.append(label or pipeline.label)

    @contextmanager
    def occlusion_query(
        self, result: Range, *, precise: bool = False, label: str = ""
    ) -> Iterator[None]:
        """Records an occlusion query around the draws of a `with` block, inside `render_pass`.

        When the pass ends, `result`, one uint64, is zero exactly if no sample passed the fragment
        tests. With `precise`, it is the number of samples that passed.
        """
        self._native.begin_occlusion_query(_query_result(result), bool(precise), label)
        self._labels.append(label or "occlusion query")
        try:
            yield
        finally:
            self._native.end_occlusion_query()
            self._labels.append("")

    def write_timestamp(self, result: Range, *, label: str = "") -> None:
        """Records a write of the device's clock to one uint64, in units of `info.timestamp_ns`.

        It follows all earlier commands and precedes all later ones. It cannot be in a render pass.
        """
        self._native.write_timestamp(_query_result(result), label)
        self._labels.append(label or "timestamp")

    @contextmanager
    def scope(self, label: str) -> Iterator[None]:
        """Labels the commands of a `with` block in profiles, without affecting their order."""
        self._native.begin_scope(label)
        try:
            yield
        finally:
            self._native.end_scope()

    def clear(self) -> None:
        """Removes all commands, slots, transients, data and pending validation errors."""
        self._native.clear()
        self._labels.clear()
        self._slots = SlotNames()

    def _range(self, memory: object, what: str) -> Range:
        if isinstance(memory, Range):
            return memory
        if isinstance(memory, np.ndarray | np.generic | RawBytes):
            return self.data(memory)
        if not isinstance(memory, TextureView) and isinstance(memory, Tensor):
            return self.data(np.asarray(from_tensor(memory)))
        raise TypeError(f"{what} cannot be a {type(memory).__name__}; pass a buffer or an array")

    def _counts(self, indirect: Range | None, what: str = "indirect") -> _core.Range | None:
        if indirect is None:
            return None
        counts = self._range(indirect, what)
        counts._use_as(_COUNTS)
        return counts._native

    def _binding(self, item: object, shader: Shader, index: int) -> object:
        if isinstance(item, Mapping):
            return self._native.data(shader._block(index, item))
        if type(item) is int or type(item) is float:
            item = shader._scalar(index, item)

        def native_range(memory: object) -> _core.Range:
            range = self._range(memory, "a binding")
            shader._check_binding(index, range)
            return range._native

        return native_binding(item, native_range)

    def _shader_arguments(
        self,
        shader: Shader,
        bind: Bindings,
        groups: Sequence[BoundGroup],
        push: Push | None,
        touches: Mapping[Range, Access] | None,
    ) -> tuple[object, ...]:
        """As the core's ShaderArguments takes them."""
        bound_groups = native_groups(groups, shader) if groups else ()
        listed = shader._listed(groups) if groups else shader._indices
        if isinstance(bind, (dict, Mapping)):
            bind = shader._in_order(bind, listed)
        elif not isinstance(bind, list | tuple):
            raise TypeError(f"bind is a list or a dict, not {type(bind).__name__}")
        expected = shader._expected
        natives = [
            item._native
            if isinstance(item, Range) and expected[index] in item._suits
            else self._binding(item, shader, index)
            for item, index in zip(bind, listed, strict=False)
        ]
        if len(bind) > len(natives):  # The library reports a list that is too long.
            natives += [None] * (len(bind) - len(natives))
        touched: Sequence[object] = ()
        if touches is not None:
            touched = [
                (instance(range, Range, "what is touched")._native, how)
                for range, how in pairs(touches, "touches")
            ]
        return *shader._push_fields(push), natives, bound_groups, touched
