"""Finds the values of each integer input for which a job gives the model's results.

A kernel cannot report an index that is outside its table, or a product that has outgrown 32 bits.
So the job states these bounds, and `halyard run` holds its inputs to them.
"""

import bisect
import itertools
import math
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import onnx

from .graphs import Index, attributes_of, label_of, results_of
from .narrowing import INTEGERS, WIDER_TARGET
from .refusal import Refusal

type Interval = tuple[int, int]  # The least value and the greatest.

# The results of these hold every value of their first input, or of any in the case of Concat.
KEEPS_ALL = (
    *("Cast", "Concat", "Expand", "Flatten", "Identity", "Reshape", "Squeeze", "Tile"),
    *("Transpose", "Unsqueeze"),
)
KEEPS_SOME = ("Gather", "GatherElements", "GatherND", "ReduceMax", "ReduceMin", "Slice", "Split")
PAIRWISE: dict[str, Callable[[int, int], int]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "Min": min,
    "Max": max,
}
SUMS = ("CumSum", "ReduceL1", "ReduceMean", "ReduceSum")
NARROWEST = 100  # A job that takes no number above this is of no use.


def input_bounds(graph: Any, is_narrow: bool) -> dict[str, Interval]:
    """`graph` has its shapes inferred. With `is_narrow`, the job has 32 bits for its 64."""
    index, bounds = Index(graph), {}
    for name in (value.name for value in graph.input):
        if whole := range_of_type(index.types[name], is_narrow):
            ranges = (index_range(*use, index, max) for use in uses_of(name, index, KEEPS_ALL))
            bounds[name] = intersection(whole, *filter(None, ranges))
    return without_overflow(graph, index, bounds) if is_narrow else bounds


def intersection(*intervals: Interval) -> Interval:
    return max(each[0] for each in intervals), min(each[1] for each in intervals)


def range_of_type(kind: int, is_narrow: bool) -> Interval | None:
    if not kind or (kind == onnx.TensorProto.UINT64 and not is_narrow):  # A job's bounds are int64.
        return None
    dtype = onnx.helper.tensor_dtype_to_np_dtype(INTEGERS.get(kind, kind) if is_narrow else kind)
    return (np.iinfo(dtype).min, np.iinfo(dtype).max) if dtype.kind in "iu" else None


def uses_of(name: str, index: Index, through: tuple[str, ...]) -> Iterator[tuple[Any, int]]:
    """The nodes that take a value, at once or by way of those operators, and at which input."""
    for node, position in index.uses.get(name, []):
        yield node, position
        if node.op_type in through and (position == 0 or node.op_type == "Concat"):
            for result in results_of(node):
                if index.types.get(result) != onnx.TensorProto.BOOL:
                    yield from uses_of(result, index, through)


def index_range(node: Any, position: int, index: Index, choose: Any) -> Interval | None:
    """The indices that a node takes. Where they go to several axes, `choose` picks a length."""
    shape, attributes = index.shapes.get(node.input[0]), attributes_of(node)
    if position != 1 or not shape:
        return None
    if node.op_type in ("Gather", "GatherElements", "ScatterElements"):
        size = shape[attributes.get("axis", 0)]
    elif node.op_type in ("GatherND", "ScatterND") and node.input[1] in index.shapes:
        size = choose(shape[attributes.get("batch_dims", 0) :][: index.shapes[node.input[1]][-1]])
    else:
        return None
    return -size, size - 1


def without_overflow(graph: Any, index: Index, bounds: dict[str, Interval]) -> dict[str, Interval]:
    """Limits the inputs that could make a value outgrow 32 bits, as little as will do."""
    if not (nodes := list(overflows(graph, index, bounds))):
        return bounds
    sources = {name for node in nodes for name in node.input}
    for node in reversed(graph.node):
        if any(
            name in sources and range_of_type(index.types.get(name, 0), True)
            for name in node.output
        ):
            sources.update(node.input)

    def within(limit: int) -> dict[str, Interval]:
        return {
            n: intersection(b, (-limit, limit)) if n in sources else b for n, b in bounds.items()
        }

    too_wide = bisect.bisect(
        range(2**32), False, key=lambda n: any(overflows(graph, index, within(n)))
    )
    if too_wide <= NARROWEST:
        node = next(overflows(graph, index, within(NARROWEST)))
        raise Refusal(
            f"{label_of(node)} can give an int64 that does not fit the job's int32. {WIDER_TARGET}"
        )
    return within(too_wide - 1)


def overflows(graph: Any, index: Index, bounds: Mapping[str, Interval]) -> Iterator[Any]:
    """The nodes with a 64-bit result that may not fit 32 bits, by interval arithmetic."""
    known = dict(bounds)
    for name, tensor in index.weights.items():
        if (whole := range_of_type(tensor.data_type, True)) and math.prod(tensor.dims):
            values = onnx.numpy_helper.to_array(tensor)
            known[name] = intersection(whole, (int(values.min()), int(values.max())))
    for node in graph.node:
        for name in results_of(node):
            if whole := range_of_type(index.types.get(name, 0), True):
                found = interval_of(node, index, known)
                known[name] = found if intersection(whole, found) == found else whole
                if known[name] != found and index.types[name] in INTEGERS:
                    yield node


def interval_of(node: Any, index: Index, known: Mapping[str, Interval]) -> Interval:
    """Holds a node's integer results, given those before it."""
    kind, operands = node.op_type, [known[name] for name in node.input if name in known]
    shape = index.shapes.get(node.input[0], ()) if node.input else ()
    if kind in ("ArgMax", "ArgMin", "MaxPool") or (kind == "TopK" and node.input[0] not in known):
        return 0, math.prod(shape)
    # A value that is made from truth values, or from floats, of which nothing is known.
    if not operands or (kind in KEEPS_ALL and node.input[0] not in known):
        return 0, 1
    size = max(map(abs, operands[0]))
    count = math.prod(shape) // max(1, math.prod(index.shapes.get(node.output[0], ())))
    if kind in PAIRWISE and len(operands) == 2:
        return hull(*itertools.starmap(PAIRWISE[kind], itertools.product(*operands)))
    if kind in SUMS:
        terms = max(shape, default=1) if kind == "CumSum" else count
        return -size * terms if operands[0][0] < 0 else 0, size * terms
    if kind == "Clip" and len(operands) == 3:
        return hull(*(min(max(x, low), high) for x, low, high in itertools.product(*operands)))
    if kind in ("MatMul", "Einsum"):
        terms = math.prod(shape if kind == "Einsum" else shape[-1:])
        size = terms * math.prod(max(map(abs, each)) for each in operands)
    elif kind in ("Pow", "ReduceProd"):
        exponent = index.constant(node.input[1]) if kind == "Pow" else np.array(count)
        size **= int(np.clip(operands[-1][1] if exponent is None else exponent.max(), 0, 64))
    elif kind == "BitShift" and attributes_of(node)["direction"] == b"LEFT":
        size <<= min(operands[-1][1], 64)
    elif kind == "Div":
        size //= max(1, operands[-1][0])
    elif kind == "Mod":
        size = max(map(abs, operands[-1])) - 1
    elif kind in (*KEEPS_ALL, *KEEPS_SOME) and kind != "Concat":
        return operands[0]
    elif kind not in ("Abs", "Neg"):
        return hull(*itertools.chain(*operands))
    return -size if min(each[0] for each in operands) < 0 or kind == "Neg" else 0, size


def hull(*values: int) -> Interval:
    return min(values), max(values)
