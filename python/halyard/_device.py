"""The device, which makes all other objects and runs the work."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arguments import Counts, exactly, index_in, instance, listed, pairs
from ._arrays import Array, bytes_in, checked_shape, device_dtype, packed
from ._buffer import Buffer, Intent, Range
from ._bundle import Defines, Source, Stage, bundle_of, cache_root
from ._device_info import DeviceInfo, info_of
from ._fence import Fence
from ._files import File
from ._graph import Bindings, Graph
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
from ._shader import Access, Build, Constants, Kernel, Push, RenderPipeline
from ._texture import (
    AddressMode,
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
"""A source, or a source and the name of an entry point in it."""


class Device:
    """A GPU, or something that stands in for one. Any thread may use it and what it makes.

    Objects keep alive what they need, and so can be dropped in any order, even while work runs.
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
    ) -> None:
        """Opens the best device, the best of a backend ("vulkan"), or one by its id ("vulkan:1").

        `robust` contains shaders' out-of-range access. `validate` turns on the backend's own
        checks, which report to standard error. `disable` lists capabilities and optimisations to go
        without, and `options` are backends' settings, such as "vulkan.loader". Compiled shaders
        persist in the user's cache folder, or in `cache`. Running commands side by side may keep
        `transient_budget` more bytes of transients alive than running them one by one would.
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
        self._cache = cache
        self._info = info_of(self._native.info())

    @property
    def info(self) -> DeviceInfo:
        """Its name, capabilities and limits, as it was opened."""
        return self._info

    @property
    def counters(self) -> dict[str, int]:
        """What has been asked of the driver since it was opened, such as "submissions"."""
        return self._native.counters()

    def buffer(
        self,
        values: ArrayLike,
        dtype: DTypeLike | None = None,
        *,
        label: str = "",
        intent: Intent = "device",
    ) -> Buffer:
        """A buffer with a copy of `values`, in C order. Python's lists and numbers need a `dtype`.

        Values are converted to `dtype`: exactly if it is of integers, and to the nearest if it is
        of floats. `bytes`, a `bytearray` and a `memoryview` of bytes are taken as they are, as
        elements of `dtype` or of uint8.

        The intents "upload" and "read_back" put it in the host's memory, where `Buffer.write` or
        `Buffer.read` reaches it without a submission.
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
        """A buffer of zeros."""
        return self._buffer(b"", shape, dtype, label, intent)

    def empty(
        self,
        shape: Counts,
        dtype: DTypeLike = np.float32,
        *,
        label: str = "",
        intent: Intent = "device",
    ) -> Buffer:
        """A buffer whose contents are undefined, which is faster to make."""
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
        label: str = "",
    ) -> Texture:
        """A texture whose first mip is `data`, or zeros. `Texture` says how an array is laid out.

        `size` is (width, height), and then the depth or the number of layers. It and `format`
        follow from `data`: uint8 with four channels is "rgba8unorm", which is also the format
        without data. With `mips=None` there are mips down to one texel. By default it can be
        sampled and drawn to; a storage texture has to say so in `usage`.
        """
        contents, size, format = contents_of(data, size, format, dimension)
        layout = Layout.of(size, format, dimension, mips, samples)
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
        label: str = "",
    ) -> Sampler:
        """A sampler. `filter` is the other two's default, and `address` is one mode or three."""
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
        build: Build = "now",
        label: str = "",
    ) -> Kernel:
        """A kernel from GLSL text (any `str` with a line break), a file, or a `Bundle`.

        `entry` chooses among several. `constants` are specialisation constants, by name or id. With
        `build="deferred"` the driver compiles it when it is first needed, in parallel with others.
        """
        native = self._native.create_kernel(
            bundle_of(source, "compute", defines, include_dirs, self._cache),
            label=label,
            entry=entry,
            constants=pairs(constants, "constants"),
            subgroup_size=subgroup_size,
            build=build,
        )
        return Kernel(native)

    def render_pipeline(
        self,
        vertex: StageSource = None,
        fragment: StageSource = None,
        *,
        mesh: StageSource = None,
        task: StageSource = None,
        targets: str | ColorTarget | Sequence[str | ColorTarget] = (),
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
        constants: Constants | None = None,
        defines: Defines | None = None,
        include_dirs: File | Sequence[File] = (),
        build: Build = "now",
        label: str = "",
    ) -> RenderPipeline:
        """A render pipeline. Each stage is a source as in `kernel`, or `(source, entry)`.

        `targets` and `depth` describe the attachments of the passes that it is drawn in, and a
        format alone stands for the defaults. Y is up and depth runs from 0 to 1 in clip space.
        """

        def shader(given: StageSource, stage: Stage) -> tuple[_core.Bundle, str] | None:
            if given is None:
                return None
            source, entry = given if isinstance(given, tuple) else (given, "")
            return bundle_of(source, stage, defines, include_dirs, self._cache), entry

        layouts = vertex_fields(listed(vertex_buffers))
        native = self._native.create_render_pipeline(
            label=label,
            vertex=shader(vertex, "vertex"),
            task=shader(task, "task"),
            mesh=shader(mesh, "mesh"),
            fragment=shader(fragment, "fragment"),
            constants=pairs(constants, "constants"),
            vertex_buffers=layouts,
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
            build=build,
        )
        return RenderPipeline(native, [layout["expected"] for layout in layouts])

    def profiler(
        self, mode: ProfileMode = "overlap", *, host_zones: bool = True, max_zones: int = 1 << 20
    ) -> Profiler:
        """A profiler, to give to `compile` or `submit`.

        "overlap" times each dispatch as it really runs, "levels" the stretches between barriers,
        and "isolated" each command alone. `host_zones` adds compiles, submissions and waits. Past
        `max_zones` that wait to be collected, the oldest are dropped.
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
        """Chooses a graph's order, barriers, transient memory and bindings, once.

        `profiler` times every submission. "canonical" `layouts` build no kernel a second time. The
        Program keeps recordings for the last `max_recordings` sets of slots.
        """
        native = self._native.compile(
            instance(graph, Graph, "graph")._native,
            label=label,
            profiler=native_profiler(profiler),
            layouts=index_in(get_args(Layouts), layouts, "layouts"),
            max_recordings=max_recordings,
        )
        return Program(native)

    def explain(self, graph: Graph) -> Explanation:
        """What `compile` would choose, with a reason for each barrier."""
        described = self._native.explain(instance(graph, Graph, "graph")._native)
        return explanation_of(described, graph._labels)

    def submit(
        self, work: Program | Graph, slots: Slots | None = None, *, profiler: Profiler | None = None
    ) -> Fence:
        """Replays a Program, or runs a Graph once, after all that was submitted before.

        `slots` maps the graph's slots to buffers and textures. It returns without waiting.
        """
        if isinstance(work, Program):
            if profiler is not None:
                raise TypeError("a Program is given its profiler by compile")
            return Fence(self._native.replay(work._native, slots))
        graph = instance(work, Graph, "work that is not a Program")._native
        return Fence(self._native.run_once(graph, slots=slots, profiler=native_profiler(profiler)))

    def dispatch(
        self,
        kernel: Kernel,
        bind: Bindings = (),
        *,
        groups: Counts | None = None,
        threads: Counts | None = None,
        indirect: Range | None = None,
        push: Push | None = None,
        touches: Mapping[Range, Access] | None = None,
    ) -> Fence:
        """Submits one `Graph.dispatch`."""
        graph = Graph()
        graph.dispatch(
            kernel,
            bind,
            groups=groups,
            threads=threads,
            indirect=indirect,
            push=push,
            touches=touches,
        )
        return self.submit(graph)

    def wait(self) -> None:
        """Blocks until all that has been submitted is done."""
        self._native.wait()

    def tune(
        self,
        prepare: Callable[[dict[str, Any]], Trial],
        constants: Mapping[str, Sequence[Any]],
        *,
        tolerance: float = 0,
        turns: int = 21,
        profiler: Profiler | None = None,
    ) -> Tuning:
        """Times every combination of the values in `constants`, in turns.

        `prepare` builds the work for a combination. It is first given `{}`, for the baseline. Every
        run starts from the same contents, and buffers and textures are left as they were found. A
        candidate is passed over if it raises an `Error`, or if an output differs from the
        baseline's by more than `tolerance` times its greatest magnitude. If the Programs have a
        `profiler`, pass it, and the device's clock is used.
        """
        return search(self._native, prepare, constants, tolerance, turns, profiler)

    def __repr__(self) -> str:
        return f"<halyard.Device {self._info.id} {self._info.name!r}>"
