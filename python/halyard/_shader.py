"""Kernels and render pipelines, and the arguments that their shaders take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, packed
from ._buffer import Range
from ._error import Error
from ._types import Expected

Access = Literal["none", "read", "write", "read_write"]
BindingKind = Literal[
    "storage_buffer",
    "uniform_buffer",
    "sampled_texture",
    "sampler",
    "combined_texture",
    "storage_texture",
]
Build = Literal["now", "background", "deferred"]
Constants = Mapping[Any, float]
"""Values of specialisation constants, by name or id."""
Push = Mapping[str, ArrayLike] | ArrayLike


@dataclass(frozen=True)
class Binding:
    """A buffer, texture or sampler that a shader declares."""

    names: tuple[str, ...]
    """The names that `bind` accepts: a block's instance name, its only member and its type name."""
    kind: BindingKind
    access: Access
    """How the shader accesses it. "none" means that the binding is unused, and may be omitted."""


class Shader:
    """The base class of `Kernel` and `RenderPipeline`."""

    def __init__(self, native: _core.Kernel | _core.RenderPipeline) -> None:
        described = self._described = native.describe()
        self._label: str = described["label"]
        self._bindings = tuple(
            Binding(tuple(names), kind, access) for names, kind, access, *_ in described["bindings"]
        )
        self._expected = [
            Expected(
                f'binding {repr(names[0]) if names else index} of "{self._label}"',
                fields if access else (),
                reinterpreted=bits[0],
                packed=bits[1],
            )
            for index, (names, _, access, fields, *bits) in enumerate(described["bindings"])
        ]
        self._push_by_name = native.push_bytes
        stages = described.get("stages", [described])
        members = [member for stage in stages for member in stage["push_members"]]
        self._expected_push = Expected(
            f'the push constants of "{self._label}", which a dict can give by name',
            [(type, at, ()) for type, offsets in members for at in offsets],
        )

    @property
    def label(self) -> str:
        """The name shown in error messages and profiles."""
        return self._label

    @property
    def bindings(self) -> tuple[Binding, ...]:
        """The shader's bindings, in the order of a command's `bind` list."""
        return self._bindings

    def _in_order[T](self, named: Mapping[str, T]) -> Sequence[T | None]:
        """Converts bindings given by name to a list."""
        ordered: list[T | None] = [None] * len(self._bindings)
        for name, value in named.items():
            places = [at for at, binding in enumerate(self._bindings) if name in binding.names]
            if len(places) != 1:
                known = [binding.names[0] for binding in self._bindings if binding.names]
                count = "several bindings" if places else "no binding"
                raise self._mismatch(f"has {count} called {name!r}; it has {known}")
            if ordered[places[0]] is not None:
                raise self._mismatch(f"is given the binding {name!r} under two names")
            ordered[places[0]] = value
        return ordered

    def _check_binding(self, index: int, range: Range) -> None:
        if index < len(self._bindings):  # The library reports a list that is too long.
            access = self._bindings[index].access
            range._use_as(self._expected[index], access=access, by_shader=True)

    def _push_bytes(self, push: Push | None) -> Array | bytes:
        if push is not None and not isinstance(push, Mapping):
            if isinstance(push, list | tuple | int | float):
                raise TypeError("push is a dict by member name, or the block's bytes")
            array = packed(push)
            self._expected_push.check(array.dtype, array.shape, contents=array.tobytes())
            return array
        return self._push_by_name(
            [(str(name), np.asarray(it, object).ravel()) for name, it in (push or {}).items()]
        )

    def _mismatch(self, complaint: str) -> Error:
        return Error("binding_mismatch", f'"{self._label}" {complaint}')

    def __repr__(self) -> str:
        return f"<halyard.{type(self).__name__} {self._label!r}>"


class Kernel(Shader):
    """A compute shader, specialised and compiled for a device. See `Device.kernel`."""

    def __init__(self, native: _core.Kernel) -> None:
        super().__init__(native)
        self._native = native
        self._group_size: tuple[int, int, int] = self._described["group_size"]
        self._variant: str = self._described["variant"]

    @property
    def group_size(self) -> tuple[int, int, int]:
        """The workgroup size in x, y and z."""
        return self._group_size

    @property
    def variant(self) -> str:
        """The name of the variant of the code that the device runs, such as "native-dot"."""
        return self._variant

    def statistics(self) -> dict[str, float]:
        """Returns driver statistics, such as registers. Needs the capability "code-statistics"."""
        return dict(self._native.statistics())


class RenderPipeline(Shader):
    """Graphics shaders together with their fixed-function state. See `Device.render_pipeline`."""

    def __init__(self, native: _core.RenderPipeline, vertices: Sequence[Expected]) -> None:
        super().__init__(native)
        self._expected_vertices = vertices
        self._native = native
