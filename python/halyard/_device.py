"""The device, which creates all other objects and runs commands."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arguments import Counts, exactly, index_in, instance, listed, pairs
from ._arrays import Array, bytes_in, checked_shape, device_dtype, packed
from ._bind_group import BindGroup, BoundGroup, Element, native_bindings
from ._buffer import Buffer, Intent, Narrowed, Range
from ._bundle import (
    Constants,
    Defines,
    Options,
    Source,
    Stage,
    cache_root,
    native_constants,
    shader_of,
)
from ._callbacks import Callbacks, OnDone, OnLost
from ._device_info import DeviceInfo, info_of
from ._error import Diagnostic
from ._fence import Fence
from ._files import File
from ._graph import Bindings, Graph
from ._job import Job
from ._layout import BindGroupLayout, layout_fields
from ._profile import ProfileMode, Profiler, native_profiler
from ._program import Explanation, Layouts, Program, Slots, explanation_of
from ._render_state import (
    ColorTarget,
    Compare,
    Cull,
    DepthTarget,
    FrontFace,
    PolygonMode,
    Topology,
    VertexLayout,
    depth_fields,
    target_fields,
    vertex_fields,
)
from ._shader import Access, Build, Kernel, Push, RenderPipeline
from ._texture import (
    AddressMode,
    BorderColor,
    Dimension,
    Filter,
    Layout,
    Sampler,
    Texture,
    Usage,
    contents_of,
    usage_bits,
)
from ._tuning import Trial, Tuning, search

StageSource = Source | tuple[Source, str] | None
"""A shader source, or a pair of a source and the name of one of its entry points."""


class Device:
    """An open GPU or other device. Any thread may use it and the objects that it creates.

    Each object keeps its dependencies alive, so you can release objects in any order, even while
    the device is using them.
    """

    def __init__(
        self,
        name: str = "",
        *,
        robust: bool = True,
        validate: bool = False,
        disable: str | Sequence[str] = (),
        options: Mapping[str, str | int] | None = None,
        cache: bool | File = True,
        transient_budget: int = 256 << 20,
        on_lost: OnLost | None = None,
    ) -> None:
        """Opens a device.

        - `name` is a backend ("vulkan") or a device id ("vulkan:1"). Where it leaves a choice, the
          best device is opened.
        - `robust` turns on robust access, which contains shaders' out-of-bounds reads and writes.
        - `validate` turns on the backend's validation, which reports to standard error.
        - `disable` lists capabilities and optimisations to turn off.
        - `options` holds backend settings, such as "vulkan.loader".
        - `cache` is a folder for compiled shaders and pipelines, True for the user's cache folder,
          or False for none.
        - `transient_budget` is the extra transient memory, in bytes, that Halyard may use to run
          commands concurrently rather than one at a time.
        - `on_lost` is called once, by the first `poll` or `wait` that finds the device lost.
        """
        self._native = _core.open_device(
            name=name,
            robust=robust,
            validate=validate,
            disable=listed(disable),
            options=[(key, str(value)) for key, value in pairs(options, "options")],
            cache=cache_root(cache),
            transient_budget=transient_budget,
        )
        self._callbacks = Callbacks(self._native, on_lost)
        self._cache = cache_root(cache)
        self._info = info_of(self._native.info())
        self._is_robust = "robust-buffer-range" in self._info.capabilities

    @property
    def info(self) -> DeviceInfo:
        """The device's name and limits, and the capabilities that it was opened with."""
        return self._info

    @property
    def counters(self) -> dict[str, int]:
        """Counts of driver work since the device was opened, such as "submissions"."""
        return self._native.counters()

    def buffer(
        self,
        values: ArrayLike,
        dtype: DTypeLike | None = None,
        *,
        label: str = "",
        intent: Intent = "device",
    ) -> Buffer:
        """Creates a buffer holding a copy of `values`, in C order.

        Python lists and numbers need a `dtype`. Conversion to an integer dtype must be exact, and
        conversion to a float dtype rounds to nearest. `bytes`, a `bytearray` or a `memoryview` of
        bytes is copied unchanged, as elements of `dtype` (uint8 by default).

        The intents "upload" and "read_back" choose host-visible memory, which `Buffer.write` and
        `Buffer.read` respectively access without a submission.
        """
        array = packed(values, dtype)
        return self._buffer(array, array.shape, array.dtype, label, intent)._holding(array)

    def zeros(
        self,
        shape: Counts,
        dtype: DTypeLike = np.float32,
        *,
        label: str = "",
        intent: Intent = "device",
    ) -> Buffer:
        """Creates a buffer filled with zeros. See `buffer` for `intent`."""
        return self._buffer(b"", shape, dtype, label, intent)

    def empty(
        self,
        shape: Counts,
        dtype: DTypeLike = np.float32,
        *,
        label: str = "",
        intent: Intent = "device",
    ) -> Buffer:
        """Creates a buffer with undefined contents, which is faster than `zeros`."""
        return self._buffer(None, shape, dtype, label, intent)

    def _buffer(
        self,
        data: Array | bytes | None,
        shape: Counts,
        dtype: DTypeLike,
        label: str,
        intent: Intent,
    ) -> Buffer:
        shape, dtype = checked_shape(shape), device_dtype(dtype)
        native = self._native.create_buffer(
            label=label,
            size=bytes_in(shape, dtype),
            data=b"" if data is None else data,
            intent=intent,
            uninitialized=data is None,
        )
        return Buffer(self._native, native, shape, dtype, label)

    def texture(
        self,
        data: ArrayLike | None = None,
        *,
        size: Counts | None = None,
        format: str | None = None,
        dimension: Dimension = "2d",
        mips: int | None = 1,
        samples: int = 1,
        usage: Usage | Sequence[Usage] = (),
        view_format: str | None = None,
        label: str = "",
    ) -> Texture:
        """Creates a texture whose first mip level holds `data`, or zeros.

        `size` is (width, height), optionally followed by the depth or the number of array layers.
        By default `size` and `format` are inferred from `data`, which is laid out as `Texture`
        describes. Four channels of uint8 give "rgba8unorm", also the default without `data`.

        `mips=None` allocates a full mip chain. By default the texture can be sampled and rendered
        to. A storage texture needs "storage" in `usage`. `view_format` is the sRGB or linear
        counterpart of `format`, which `TextureView.as_format` may then ask for.
        """
        contents, size, format = contents_of(data, size, format, dimension)
        layout = Layout.of(size, format, dimension, mips, samples, view_format)
        native = self._native.create_texture(
            label=label, data=contents, usage=usage_bits(usage), **layout.fields()
        )
        return Texture(self._native, native, layout, label)

    def sampler(
        self,
        filter: Filter = "nearest",
        *,
        min_filter: Filter | None = None,
        mip_filter: Filter | None = None,
        address: AddressMode | Sequence[AddressMode] = "clamp-to-edge",
        min_lod: float = 0,
        max_lod: float = 32,
        anisotropy: int = 1,
        compare: Compare | None = None,
        border_color: BorderColor = "transparent-black",
        lod_bias: float = 0,
        label: str = "",
    ) -> Sampler:
        """Creates a sampler.

        `filter` is the magnification filter, and the default for `min_filter` and `mip_filter`.
        `address` is one mode, or one each for U, V and W. `compare` makes a comparison sampler.
        `border_color` is what "clamp-to-border" reads outside a texture.
        """
        modes = [address] * 3 if isinstance(address, str) else exactly(3, address, "address")
        native = self._native.create_sampler(
            label=label,
            filter=filter,
            min_filter=min_filter or filter,
            mip_filter=mip_filter or filter,
            address=modes,
            min_lod=min_lod,
            max_lod=max_lod,
            anisotropy=anisotropy,
            compare=compare,
            border_color=border_color,
            lod_bias=lod_bias,
        )
        return Sampler(native)

    def kernel(
        self,
        source: Source,
        entry: str = "",
        *,
        constants: Constants | None = None,
        defines: Defines | None = None,
        include_dirs: File | Sequence[File] = (),
        subgroup_size: int = 0,
        layouts: Sequence[BindGroupLayout] = (),
        build: Build = "now",
        label: str = "",
    ) -> Kernel:
        """Creates a compute kernel from GLSL, WGSL, HLSL or Slang text, a file or a `Bundle`.

        A `str` is text if it has a line break. Without a `label`, a kernel is named after its entry
        point or file.

        `entry` selects the entry point if there are several. `constants` sets specialisation
        constants and WGSL overrides, by name or id. `defines` and `include_dirs` are as in `pack`.
        A nonzero `subgroup_size` requires that subgroup size. `layouts` gives a layout for each set
        number, which a shader with a bindless table needs, and which lets bind groups be bound as
        they are.

        `build` says when the driver compiles the pipeline: "now", in the "background", or
        "deferred" until it is first needed, when it is compiled in parallel with others.
        """
        options = Options(defines, include_dirs, constants, self._cache, self._is_robust)
        bundle, entry = shader_of(source, entry, "compute", options)
        native = self._native.create_kernel(
            bundle._native,
            label=label,
            entry=entry,
            constants=native_constants(constants),
            subgroup_size=subgroup_size,
            layouts=[layout_fields(layout) for layout in layouts],
            build=build,
        )
        return Kernel(native, bundle.warnings, self._info.limits["max_groups"])

    def render_pipeline(
        self,
        vertex: StageSource = None,
        fragment: StageSource = None,
        *,
        mesh: StageSource = None,
        task: StageSource = None,
        targets: str | ColorTarget | Sequence[str | ColorTarget | None] = (),
        depth: str | DepthTarget | None = None,
        vertex_buffers: VertexLayout | Sequence[VertexLayout] = (),
        topology: Topology = "triangle-list",
        cull: Cull = "none",
        front_face: FrontFace = "ccw",
        restart: bool = False,
        polygon_mode: PolygonMode = "fill",
        depth_clamp: bool = False,
        samples: int = 1,
        alpha_to_coverage: bool = False,
        views: int = 0,
        constants: Constants | None = None,
        defines: Defines | None = None,
        include_dirs: File | Sequence[File] = (),
        layouts: Sequence[BindGroupLayout] = (),
        build: Build = "now",
        label: str = "",
    ) -> RenderPipeline:
        """Creates a render pipeline. Each stage is a source as in `kernel`, or `(source, entry)`.

        `targets` and `depth` describe the attachments of the render passes that the pipeline is
        used in. A format string alone selects the default state, and None among `targets` is a
        gap. `restart` enables primitive restart. In clip space, Y points up and depth runs from
        0 to 1. `views` is that of `Graph.render_pass`, and `layouts` is as in `kernel`.
        """
        options = Options(defines, include_dirs, constants, self._cache, self._is_robust)
        warnings: dict[Diagnostic, None] = {}

        def shader(given: StageSource, stage: Stage) -> tuple[_core.Bundle, str] | None:
            if given is None:
                return None
            source, entry = given if isinstance(given, tuple) else (given, "")
            bundle, entry = shader_of(source, entry, stage, options)
            warnings.update(dict.fromkeys(bundle.warnings))
            return bundle._native, entry

        vertex_layouts = vertex_fields(listed(vertex_buffers))
        native = self._native.create_render_pipeline(
            label=label,
            vertex=shader(vertex, "vertex"),
            task=shader(task, "task"),
            mesh=shader(mesh, "mesh"),
            fragment=shader(fragment, "fragment"),
            constants=native_constants(constants),
            vertex_buffers=vertex_layouts,
            targets=[target_fields(target) for target in listed(targets)],
            depth=depth_fields(depth),
            topology=topology,
            cull=cull,
            front_face=front_face,
            restart=restart,
            polygon_mode=polygon_mode,
            depth_clamp=depth_clamp,
            samples=samples,
            alpha_to_coverage=alpha_to_coverage,
            views=views,
            layouts=[layout_fields(layout) for layout in layouts],
            build=build,
        )
        return RenderPipeline(
            native, tuple(warnings), [layout["expected"] for layout in vertex_layouts]
        )

    def load_job(self, path: File, *, profiler: Profiler | None = None) -> Job:
        """Loads a job file, or an imported model's folder, and uploads its data.

        `profiler` times every call of the Job.
        """
        native = self._native.load_job(path=os.fsencode(path), cache=self._cache)
        return Job(self, native, os.fsdecode(path), profiler)

    def bind_group(
        self,
        layout: BindGroupLayout,
        bind: Sequence[Element | Narrowed | Sequence[Element]],
        *,
        label: str = "",
    ) -> BindGroup:
        """Creates a bind group, for any shader that uses a subset of `layout` in one set.

        `bind` has a resource for each entry of `layout`, as in `Graph.dispatch`. A bindless table
        takes a list of its first elements, or None. `Kernel.layout` gives a shader's own layout.
        """
        if not isinstance(bind, list | tuple):
            raise TypeError(f"bind is a list, in the layout's order, not {type(bind).__name__}")
        native = self._native.create_bind_group(
            label=label, layout=layout_fields(layout), bind=native_bindings(bind)
        )
        return BindGroup(native, layout, bind)

    def profiler(
        self, mode: ProfileMode = "overlap", *, host_zones: bool = True, max_zones: int = 1 << 20
    ) -> Profiler:
        """Creates a profiler, to pass to `compile` or `submit`.

        The mode "overlap" times each dispatch while it runs concurrently with others, "levels"
        times the commands between two barriers together, and "isolated" runs and times each command
        alone. `host_zones` also times compiles, submissions and waits on the host. When more than
        `max_zones` zones are waiting to be collected, the oldest are dropped.
        """
        native = self._native.create_profiler(mode=mode, host_zones=host_zones, max_zones=max_zones)
        return Profiler(self._native, native)

    def compile(
        self,
        graph: Graph,
        *,
        profiler: Profiler | None = None,
        layouts: Layouts = "planned",
        max_recordings: int = 8,
        label: str = "",
    ) -> Program:
        """Compiles a graph for replay, planning its order, barriers, memory and descriptor sets.

        `profiler` times every submission of the Program. `layouts="canonical"` keeps the kernels'
        default pipeline layout, so that no pipeline is compiled a second time. The Program keeps a
        command buffer for each of the last `max_recordings` sets of slot bindings.
        """
        native = self._native.compile(
            instance(graph, Graph, "graph")._native,
            label=label,
            profiler=native_profiler(profiler),
            layouts=index_in(get_args(Layouts), layouts, "layouts"),
            max_recordings=max_recordings,
        )
        return Program(native, graph._slots.copy())

    def explain(self, graph: Graph) -> Explanation:
        """Returns the plan that `compile` would choose, with a reason for each barrier."""
        described = self._native.explain(instance(graph, Graph, "graph")._native)
        return explanation_of(described, graph._labels)

    def submit(
        self, work: Program | Graph, slots: Slots | None = None, *, profiler: Profiler | None = None
    ) -> Fence:
        """Replays a Program or runs a Graph once, after all earlier submissions. Does not wait.

        `slots` maps the graph's slots, or their labels, to buffers, textures and push values.
        `profiler` is only for a Graph: a Program gets its profiler from `compile`.
        """
        if isinstance(work, Program):
            if profiler is not None:
                raise TypeError("a Program is given its profiler by compile")
            return Fence(self._native.replay(work._native, slots, work._slots))
        graph = instance(work, Graph, "work that is not a Program")
        timing = native_profiler(profiler)
        return Fence(
            self._native.run_once(graph._native, slots=slots, names=graph._slots, profiler=timing)
        )

    def submit_all(
        self, graphs: Sequence[Graph | tuple[Graph, Slots]], *, profiler: Profiler | None = None
    ) -> Fence:
        """Runs graphs once each, in order, as one submission. If one is refused, none runs.

        A graph that has slots is given as a pair `(graph, slots)`.
        """
        bound = [it if isinstance(it, tuple) else (it, None) for it in graphs]
        natives = [(instance(it, Graph, "graph")._native, slots, it._slots) for it, slots in bound]
        return Fence(self._native.run_all(graphs=natives, profiler=native_profiler(profiler)))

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
        profiler: Profiler | None = None,
    ) -> Fence:
        """Submits a single dispatch. The arguments are those of `Graph.dispatch` and `submit`."""
        graph = Graph()
        graph.dispatch(
            kernel,
            bind,
            groups=groups,
            threads=threads,
            indirect=indirect,
            bind_groups=bind_groups,
            push=push,
            touches=touches,
            label=label,
        )
        return self.submit(graph, profiler=profiler)

    def on_done(self, fence: Fence, callback: OnDone) -> None:
        """Calls `callback` once: with None after `fence` signals, or with the device's loss.

        Callbacks run only inside `poll` and `wait`, and when this object is released, which then
        waits for them. If one raises, so does that call, and the rest run in the next.
        """
        if not callable(callback):
            raise TypeError(f"callback must be callable, not {type(callback).__name__}")
        self._callbacks.add(instance(fence, Fence, "fence")._native, callback)

    def poll(self) -> int:
        """Runs the callbacks that are due, without blocking. Returns how many are still pending."""
        return self._callbacks.deliver_after(self._native.poll)

    def wait(self) -> None:
        """Blocks until all submitted work has finished, and then runs callbacks as `poll` does."""
        self._callbacks.deliver_after(self._native.wait)

    def tune(
        self,
        prepare: Callable[[dict[str, Any]], Trial],
        constants: Mapping[str, Sequence[Any]],
        *,
        tolerance: float = 0,
        turns: int = 21,
        profiler: Profiler | None = None,
    ) -> Tuning:
        """Times every combination of the values in `constants`, running each `turns` times.

        `prepare` takes one combination as a dict and returns a `Trial`. It is first called with
        `{}`, to build the baseline. Every run starts from the same contents, and buffers and
        textures are restored afterwards.

        A candidate is skipped if it raises `Error`, or if an output differs from the baseline's by
        more than `tolerance` times the largest magnitude in the baseline's output. If the Programs
        were compiled with a `profiler`, pass it here to measure with the device's clock.
        """
        return search(self._native, prepare, constants, tolerance, turns, profiler)

    def __repr__(self) -> str:
        return f"<halyard.Device {self._info.id} {self._info.name!r}>"
