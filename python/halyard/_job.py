"""Jobs and imported models, as objects to call."""

import math
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import instance, pairs
from ._arrays import Array, Dtype, Shape, fitted
from ._buffer import Buffer, Range, Slot
from ._dlpack import from_tensor
from ._error import Diagnostic, Error
from ._graph import Graph
from ._profile import Profiler
from ._program import Program
from ._texture import Texture, TextureSlot, TextureView, Usage
from ._types import same_as

if TYPE_CHECKING:
    from ._device import Device


@dataclass(frozen=True)
class JobPort:
    """An input or an output of a `Job`."""

    name: str
    dtype: Dtype
    shape: Shape
    has_default: bool
    """Whether the job gives it contents, so that an input may be left out."""
    bounds: tuple[int, int] | None = None
    """The least and greatest value of an input of integers. They are checked only in arrays."""
    _texture: Any = field(default=None, repr=False)


def _ports(described: list[dict[str, Any]]) -> dict[str, JobPort]:
    return {
        it["name"]: JobPort(
            it["name"],
            np.dtype(it["dtype"]),
            tuple(it["shape"]),
            it["has_default"],
            it.get("bounds"),
            it.get("texture"),
        )
        for it in described
    }


def _check_shape(port: JobPort, shape: Shape) -> None:
    """Axes of length 1 do not count, and either side may be flat."""
    given, wanted = ([it for it in each if it != 1] for each in (shape, port.shape))
    if given != wanted and (
        math.prod(given) != math.prod(wanted) or min(len(given), len(wanted)) > 1
    ):
        raise Error("binding_mismatch", f"{port.name!r} has the shape {port.shape}, not {shape}")


def _checked(port: JobPort, values: ArrayLike) -> Array:
    array = np.asarray(from_tensor(values))
    if array.shape != port.shape:
        _check_shape(port, array.shape)
        array = array.reshape(port.shape)
    if port.bounds and array.size and array.dtype.kind in "iu":
        for value in array.min(), array.max():
            if not port.bounds[0] <= value <= port.bounds[1]:
                limits = f"the job takes only {port.bounds[0]} to {port.bounds[1]}"
                raise Error("invalid_argument", f"{port.name!r} holds {value}, and {limits}")
    try:
        return fitted(array, port.shape, port.dtype)
    except TypeError as error:
        raise TypeError(f"{port.name!r}: {error}") from None
    except Error as error:
        raise Error(error.code, f"{port.name!r}: {error.message}") from None


def _swapped(port: JobPort, array: Array) -> Array:
    """A job's arrays have red first, whatever the order of its texture's channels."""
    is_bgra = port._texture is not None and port._texture[1].startswith("bgra")
    return array[..., [2, 1, 0, 3]] if is_bgra else array


class Job:
    """A job file or an imported model, on a device. See `Device.load_job`."""

    def __init__(
        self, device: "Device", native: _core.Job, path: str, profiler: Profiler | None
    ) -> None:
        self._device, self._native, self._path, self._profiler = device, native, path, profiler
        self._inputs, self._outputs = _ports(native.inputs()), _ports(native.outputs())
        self._ports = self._inputs | self._outputs
        self._lock = threading.Lock()  # For the next two, and for what the second holds.
        self._programs: dict[tuple[frozenset[str], frozenset[str]], Program] = {}
        self._staged: dict[str, Buffer | Texture] = {}

    @property
    def inputs(self) -> Mapping[str, JobPort]:
        """The buffers and textures whose role is "input", by name."""
        return self._inputs

    @property
    def outputs(self) -> Mapping[str, JobPort]:
        """Likewise for "output"."""
        return self._outputs

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What the compilers warned of in the job's shaders."""
        return tuple(Diagnostic(*it) for it in self._native.warnings())

    def __call__(
        self,
        arguments: Mapping[str, ArrayLike | Texture] | None = None,
        /,
        **named: ArrayLike | Texture,
    ) -> dict[str, Any]:
        """Runs the job, and returns its outputs by name.

        An input is an array, a tensor, a `Buffer` or a `Texture`. An output is returned as a new
        array, unless you give a buffer or texture for it. The call waits only for such arrays.
        Outputs start anew in each call, and the job's fixed buffers keep what was written to them.
        """
        given = dict(pairs(arguments, "arguments")) | named
        slots: dict[str, Any] = {}
        arrays: dict[str, Array] = {}
        for name, value in given.items():
            if isinstance(value, Range | TextureView):
                self._check(name, value)
                slots[name] = value
            elif self._port(name).name in self._outputs:
                raise TypeError(f"the output {name!r} takes a buffer or a texture, or is left out")
            else:
                arrays[name] = _checked(self._ports[name], value)

        with self._lock:
            key = frozenset(arrays), frozenset(slots)
            program = self._programs.get(key) or self._programs.setdefault(key, self._compile(*key))
            for name, array in arrays.items():
                self._staged[name].write(_swapped(self._ports[name], array))
            self._device.submit(program, slots)
            return {
                name: slots[name] if name in slots else _swapped(port, self._staged[name].read())
                for name, port in self._outputs.items()
            }

    def record(
        self,
        graph: Graph,
        arguments: Mapping[str, Range | TextureView] | None = None,
        /,
        **named: Range | TextureView,
    ) -> None:
        """Adds the job's commands to a graph, among your own.

        Inputs and outputs are buffers and textures, or the graph's slots and transients. An input
        may be left out if it has a default, and any output may be.
        """
        given = dict(pairs(arguments, "arguments")) | named
        for name, memory in given.items():
            self._check(name, memory)
        for name in given.keys() & self._outputs.keys():
            for other in given.keys() - {name}:
                if _overlap(given[name], given[other]):
                    raise Error("overlap", f"the output {name!r} shares memory with {other!r}")
        natives = [(name, memory._native) for name, memory in given.items()]
        count = self._native.record(instance(graph, Graph, "graph")._native, natives)
        graph._labels += [self._path] * count

    def _port(self, name: str) -> JobPort:
        if name not in self._ports:
            message = f"{self._path} has no {name!r}; its inputs are {[*self._inputs]}"
            raise Error("not_found", f"{message}, and its outputs {[*self._outputs]}")
        return self._ports[name]

    def _check(self, name: str, memory: object) -> None:
        port = self._port(name)
        if port._texture is not None:
            instance(memory, TextureView, repr(name))
            return
        range = instance(memory, Range, repr(name))
        access = "write" if name in self._outputs else "read"
        range._use_as(same_as(port.dtype, f"the job's {name!r}"), access=access)
        if range._has_dtype and range.dtype == port.dtype:
            _check_shape(port, range.shape)

    def _staging(self, port: JobPort) -> Buffer | Texture:
        """Where the host writes an input, or reads an output."""
        if port.name not in self._staged:
            if port._texture is None:
                self._staged[port.name] = self._device.empty(
                    port.shape,
                    port.dtype,
                    label=port.name,
                    intent="device" if port.name in self._inputs else "read_back",
                )
            else:
                size, format, dimension, bits = port._texture
                usage = [it for at, it in enumerate(get_args(Usage)) if bits >> at & 1]
                self._staged[port.name] = self._device.texture(
                    size=size, format=format, dimension=dimension, usage=usage, label=port.name
                )
        return self._staged[port.name]

    def _compile(self, arrays: frozenset[str], slots: frozenset[str]) -> Program:
        graph = Graph()
        memory: dict[str, Range | TextureView] = {}
        read_back: list[tuple[Range, Buffer]] = []
        for name, port in self._ports.items():
            if name in slots:
                memory[name] = _slot_for(port, graph)
            elif name in arrays or name in self._outputs:
                memory[name] = staged = self._staging(port)
                # Shaders are slow on the host's memory.
                if isinstance(staged, Buffer) and name not in arrays:
                    near = graph.transient(name, port.shape, port.dtype, uninitialized=True)
                    memory[name] = near
                    read_back.append((near, staged))
        self.record(graph, memory)
        for source, to in read_back:
            graph.copy(source, to, label=to.label)
        return self._device.compile(graph, profiler=self._profiler, label=self._path)

    def __repr__(self) -> str:
        return f"<halyard.Job {self._path!r} of {[*self._inputs]} to {[*self._outputs]}>"


def _slot_for(port: JobPort, graph: Graph) -> Slot | TextureSlot:
    if port._texture is None:
        return graph.slot(port.name, port.shape, port.dtype)
    size, format, dimension, _ = port._texture
    return graph.texture_slot(port.name, size, format, dimension=dimension)


def _overlap(a: Range | TextureView, b: Range | TextureView) -> bool:
    if not isinstance(a, Range) or not isinstance(b, Range):
        return a is b
    (a_begin, a_end), (b_begin, b_end) = a._span(), b._span()
    return a._origin is b._origin and a_begin < b_end and b_begin < a_end
