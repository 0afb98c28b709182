"""Kernels and render pipelines, and the arguments that their shaders take."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, fitted, packed
from ._buffer import Range
from ._error import Diagnostic, Error
from ._layout import BindingKind, LayoutEntry
from ._push_slot import PushSlot
from ._types import Expected

Access = Literal["none", "read", "write", "read_write"]
Build = Literal["now", "background", "deferred"]
Push = Mapping[str, ArrayLike | PushSlot] | ArrayLike | PushSlot
Members = Mapping[str, Any]
"""A block's values by member name. A struct is a dict, and an array of structs a list of dicts."""


def _flattened(values: object, name: str) -> Iterator[tuple[str, object]]:
    if isinstance(values, Mapping):
        for key, value in values.items():
            yield from _flattened(value, f"{name}.{key}" if name else key)
    elif isinstance(values, list | tuple) and values and isinstance(values[0], Mapping):
        for index, value in enumerate(values):
            yield from _flattened(value, f"{name}[{index}]")
    else:
        yield name, values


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

    def __init__(
        self, native: _core.Kernel | _core.RenderPipeline, warnings: tuple[Diagnostic, ...]
    ) -> None:
        self._warnings = warnings
        self._uniform_bytes = native.uniform_bytes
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
            for index, (names, _, access, _, fields, *bits) in enumerate(described["bindings"])
        ]
        self._sets: list[int] = []  # Of each binding.
        self._buffers: dict[int, list[tuple[int, tuple[int, BindingKind]]]] = {}  # By set.
        for index, (_, kind, _, (set, number), fields, *_) in enumerate(described["bindings"]):
            self._sets.append(set)
            if fields:
                self._buffers.setdefault(set, []).append((index, (number, kind)))
        self._layout_of = native.layout
        self._indices = range(len(self._bindings))
        self._named: dict[str, int | None] = {}  # None for a name that several bindings have.
        for rank in slice(1, None), slice(1):  # A binding's first name beats another's alias.
            found: dict[str, int | None] = {}
            for index, binding in enumerate(self._bindings):
                for name in binding.names[rank]:
                    found[name] = None if name in found else index
            self._named |= found
        self._push_by_name = native.push_bytes
        stages = described.get("stages", [described])
        members = [member for stage in stages for member in stage["push_members"]]
        self._push_members = {name: (type, offsets) for name, type, offsets in members}
        self._expected_push = Expected(
            f'the push constants of "{self._label}", which a dict can give by name',
            [(type, at, ()) for _, type, offsets in members for at in offsets],
        )

    @property
    def label(self) -> str:
        """The name shown in error messages and profiles."""
        return self._label

    @property
    def bindings(self) -> tuple[Binding, ...]:
        """The shader's bindings, in the order of a command's `bind` list."""
        return self._bindings

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What the compiler warned of in the shader's source."""
        return self._warnings

    def uniforms(self, binding: str, values: Members) -> bytes:
        """Lays out a uniform block as the shader has it, for `Device.buffer` or `Buffer.write`.

        Every member needs a value. Give a matrix column by column, or in HLSL and Slang row by row.
        """
        return self._block(self._in_order({binding: True}, self._indices).index(True), values)

    def _block(self, index: int, values: Members) -> bytes:
        return self._uniform_bytes(index, dict(_flattened(values, "")))

    def _scalar(self, index: int, number: float) -> Array | float:
        """Converts a number for a binding that holds only one type."""
        fields = self._described["bindings"][index][4]
        return fitted(number, (), np.dtype(fields[0][0])) if len(fields) == 1 else number

    def layout(self, set: int = 0) -> list[LayoutEntry]:
        """Returns a layout of the bindings that the shader uses in one set, for `bind_group`."""
        return [LayoutEntry(**fields) for fields in self._layout_of(set)]

    def _listed(self, groups: Sequence[object]) -> Sequence[int]:
        """The indices of the bindings that `bind` lists: those of the sets without a group."""
        return [at for at, it in enumerate(self._sets) if it >= len(groups) or groups[it] is None]

    def _in_order[T](self, named: Mapping[str, T], listed: Sequence[int]) -> Sequence[T | None]:
        """Converts bindings given by name to a list."""
        ordered: list[T | None] = [None] * len(self._bindings)
        for name, value in named.items():
            index = self._named.get(name)
            if index is None:
                known = [binding.names[0] for binding in self._bindings if binding.names]
                count = "several bindings" if name in self._named else "no binding"
                raise self._mismatch(f"has {count} called {name!r}; it has {known}")
            if index not in listed:
                raise self._mismatch(f"is given the binding {name!r}, and a bind group for its set")
            if ordered[index] is not None:
                raise self._mismatch(f"is given the binding {name!r} under two names")
            ordered[index] = value
        return ordered if listed is self._indices else [ordered[index] for index in listed]

    def _check_binding(self, index: int, range: Range) -> None:
        range._use_as(self._expected[index], access=self._bindings[index].access, by_shader=True)

    def _push_fields(self, push: Push | None) -> tuple[Array | bytes, _core.PushSlot | None]:
        if push is None:
            push = {}
        if type(push) is dict and PushSlot not in map(type, push.values()):
            return self._push_by_name(push), None
        if isinstance(push, bytes):
            return push, None
        if isinstance(push, Mapping):
            return self._push_with_slot(dict(push))
        if isinstance(push, PushSlot):
            self._expected_push.check(push._dtype, push._shape, push._label)
            return b"", push._native
        if isinstance(push, list | tuple | int | float):
            raise TypeError("push is a dict by member name, or the block's bytes")
        array = packed(push)
        self._expected_push.check(array.dtype, array.shape, contents=array.tobytes())
        return array, None

    def _push_with_slot(self, push: dict[str, Any]) -> tuple[bytes, _core.PushSlot | None]:
        slot = None
        for name, value in push.items():
            if isinstance(value, PushSlot):
                if slot is not None:
                    fix = "pass one slot with a structured dtype as the whole of push"
                    raise self._mismatch(f"is given several push slots; {fix}")
                slot = self._as_member(name, value)
                push[name] = np.zeros(value._shape, int)
        return self._push_by_name(push), slot

    def _as_member(self, name: str, slot: PushSlot) -> _core.PushSlot:
        if name not in self._push_members:
            raise self._mismatch(f"has no push constant {name!r}; it has {[*self._push_members]}")
        type, offsets = self._push_members[name]
        member = f"has the push constant {name!r}"
        if np.dtype(type) != slot._dtype or len(offsets) != math.prod(slot._shape):
            raise self._mismatch(f"{member} of {len(offsets)} {type}, and is given {slot!r}")
        step = slot._dtype.itemsize
        if offsets != [offsets[0] + step * index for index in range(len(offsets))]:
            raise self._mismatch(f"{member} with gaps or by rows; pass a slot as the whole of push")
        return slot._native.at(offsets[0])

    def _mismatch(self, complaint: str) -> Error:
        return Error("binding_mismatch", f'"{self._label}" {complaint}')

    def __repr__(self) -> str:
        return f"<halyard.{type(self).__name__} {self._label!r}>"


class Kernel(Shader):
    """A compute shader, specialised and compiled for a device. See `Device.kernel`."""

    def __init__(
        self, native: _core.Kernel, warnings: tuple[Diagnostic, ...], max_groups: Sequence[int]
    ) -> None:
        super().__init__(native, warnings)
        self._max_groups = max_groups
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

    def _groups_for(self, threads: tuple[int, ...]) -> list[int]:
        x, y, z = self._group_size
        groups = [-(-threads[0] // x), -(-threads[1] // y), -(-threads[2] // z)]
        if groups[0] <= self._max_groups[0] or threads[1:] != (1, 1):
            return groups  # The library reports any other excess.
        rows = -(-groups[0] // self._max_groups[0])
        width = -(-groups[0] // rows) * x
        message = (
            f"{threads[0]} threads are {groups[0]} workgroups, and the device's max_groups allows "
            f"{self._max_groups[0]} in x; pass threads=({width}, {rows}), index by "
            f"id.x + {width} * id.y of the global invocation id, and stop at {threads[0]}"
        )
        raise Error("limit_exceeded", message)

    def statistics(self) -> dict[str, float]:
        """Returns driver statistics, such as registers. Needs the capability "code-statistics"."""
        return dict(self._native.statistics())


class RenderPipeline(Shader):
    """Graphics shaders together with their fixed-function state. See `Device.render_pipeline`."""

    def __init__(
        self,
        native: _core.RenderPipeline,
        warnings: tuple[Diagnostic, ...],
        vertices: Sequence[Expected],
    ) -> None:
        super().__init__(native, warnings)
        self._expected_vertices = vertices
        self._native = native
