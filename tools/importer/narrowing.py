"""Readies an ONNX model for IREE's making 32 bits of 64, which it does by dropping the rest."""

from typing import Any

import numpy as np
import onnx

from .graphs import Array, Index, label_of
from .refusal import Refusal

Types = onnx.TensorProto
REALS = {Types.DOUBLE: Types.FLOAT}
INTEGERS = {Types.INT64: Types.INT32, Types.UINT64: Types.UINT32}
WIDER_TARGET = "Name a --target that has 64-bit integers, such as ampere, rdna3 or llvmpipe"


def narrowed_types(integers: bool) -> dict[int, int]:
    """Floating-point numbers are always narrowed."""
    return REALS | INTEGERS if integers else REALS


def narrow(graph: Any, integers: bool) -> None:
    for value in [*graph.input, *graph.output]:
        if integers and value.type.tensor_type.elem_type == Types.UINT64:  # IREE cannot cast it.
            raise Refusal(f'"{value.name}" is uint64. {WIDER_TARGET}, or make it int64')
    for wide, small in narrowed_types(integers).items():
        narrow_interface(graph, wide, small)


def fit_constants(graph: Any, integers: bool) -> None:
    """A constant that is too large gets the nearest value that fits, where that changes nothing."""
    types = narrowed_types(integers)
    index = Index(graph)
    for name, tensor in index.weights.items():
        if tensor.data_type not in types:
            continue
        values = onnx.numpy_helper.to_array(tensor)
        dtype = onnx.helper.tensor_dtype_to_np_dtype(types[tensor.data_type])
        limits = np.finfo(dtype) if dtype.kind == "f" else np.iinfo(dtype)
        finite = np.isfinite(values)
        above, below = finite & (values > limits.max), finite & (values < limits.min)
        if not (above | below).any():
            continue
        users = [
            label_of(use[0]) for use in index.uses.get(name, []) if not is_bound(*use, above, below)
        ]
        users += [f'output "{name}"' for value in graph.output if value.name == name]
        if users:
            advice = "Use one that fits" if dtype.kind == "f" else WIDER_TARGET
            raise Refusal(
                f'{users[0]} has the {values.dtype} constant "{name}", whose value '
                f"{values[above | below].flat[0]} does not fit the job's {dtype}. {advice}"
            )
        fitted = np.where(finite, np.clip(values, limits.min, limits.max), values)
        tensor.CopyFrom(onnx.numpy_helper.from_array(fitted.astype(values.dtype), name))


def is_bound(node: Any, position: int, above: Array, below: Array) -> bool:
    """Whether the node gives the same for any constant that is past all of its other values."""
    kind, is_first = node.op_type, position == 0
    if kind == "Slice":
        return not is_first
    if kind in ("Greater", "LessOrEqual", "Less", "GreaterOrEqual"):
        is_upper = (kind in ("Greater", "LessOrEqual")) != is_first
    elif kind in ("Min", "Max") or (kind == "Clip" and not is_first):
        is_upper = kind == "Min" or (kind, position) == ("Clip", 2)
    else:
        return False
    return not (below if is_upper else above).any()


def narrow_interface(graph: Any, wide: int, small: int) -> None:
    """IREE's own narrowing leaves 64 bits in the signature, and reads 32 all the same."""
    inner: dict[str, str] = {}
    for value in [*graph.input, *graph.output]:
        if value.type.tensor_type.elem_type == wide:
            value.type.tensor_type.elem_type = small
            inner[value.name] = f"{value.name} (64 bits)"
    for node in graph.node:
        node.input[:] = [inner.get(name, name) for name in node.input]
        node.output[:] = [inner.get(name, name) for name in node.output]
    for each in [*graph.initializer, *graph.value_info]:
        each.name = inner.get(each.name, each.name)
    inputs = {value.name for value in graph.input}
    for name, renamed in inner.items():
        if name in inputs:
            graph.node.insert(0, onnx.helper.make_node("Cast", [name], [renamed], to=wide))
        else:
            graph.node.append(onnx.helper.make_node("Cast", [renamed], [name], to=small))
