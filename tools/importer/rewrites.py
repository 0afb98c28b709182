"""Spells out, in simpler ONNX, the operators that IREE lacks or gets wrong."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
import onnx.inliner

from .builder import Builder, Unsuited
from .graphs import Index
from .recurrent import unroll

# For these, ONNX's own definition in terms of other operators will do.
BY_DEFINITION = (
    *("AffineGrid", "Attention", "DynamicQuantizeLinear", "RMSNormalization", "RotaryEmbedding"),
    "Swish",
)
# Their results depend on whether integers have signs.
ORDERING = ("ArgMax", "ArgMin", "Clip", "Div", "Max", "Min", "Mod", "ReduceMax", "ReduceMin")


def expand_definitions(model: Any) -> Any:
    """`model` has its types inferred, on which a definition may depend."""
    wanted = {("", node.op_type) for node in model.graph.node if node.op_type in BY_DEFINITION}
    if not wanted:
        return None
    model.graph.value_info.extend(
        onnx.helper.make_tensor_value_info(each.name, each.data_type, each.dims)
        for each in model.graph.initializer
    )
    return onnx.inliner.inline_selected_functions(model, list(wanted), inline_schema_functions=True)


def rewrite(model: Any) -> Any:
    """Changes `model`, whose shapes are inferred, and returns it. None if nothing changes."""
    graph, index = model.graph, Index(model.graph)
    nodes, changed = [], False
    for node in graph.node:
        op = Builder(node, index, model.opset_import[0].version)
        try:
            op.finish(REWRITES.get(node.op_type, leave)(op))
        except Unsuited:
            nodes.append(node)
            continue
        changed = True
        graph.initializer.extend(op.weights)
        nodes += op.nodes
    del graph.node[:]
    graph.node.extend(nodes)
    return model if changed else None


def leave(_op: Builder) -> list[str]:
    raise Unsuited


def spread(op: Builder, parameter: str, x: str) -> str:
    """A scale or zero point as float32, in a shape that broadcasts against `x`."""
    shape, axis = op.shape(x), op.attributes.get("axis", 1)
    if op.attributes.get("block_size") or op.dtype(parameter).kind not in "iuf":
        raise Unsuited
    parameter, is_one = op.cast(parameter, np.float32), np.prod(op.shape(parameter)) == 1
    return op(
        "Reshape", parameter, [] if is_one else [-1] + [1] * (len(shape) - axis % len(shape) - 1)
    )


def quantise(op: Builder) -> list[str]:
    """IREE saturates to the wrong range, and reads a computed scale on the host."""
    x, scale, zero = op.inputs(3)
    if (dtype := op.dtype(op.node.output[0])).kind not in "iu":
        raise Unsuited
    steps = op("Round", op("Div", op.cast(x, np.float32), spread(op, scale, x)))
    steps = op("Add", steps, spread(op, zero, x)) if zero else steps
    bounds = (op.constant(each, np.float32) for each in (np.iinfo(dtype).min, np.iinfo(dtype).max))
    return [op.cast(op.cast(op("Clip", steps, *bounds), np.int32), dtype)]


def dequantise(op: Builder) -> list[str]:
    x, scale, zero = op.inputs(3)
    if op.dtype(x).kind not in "iu":
        raise Unsuited
    steps = op.cast(x, np.float32)
    steps = op("Sub", steps, spread(op, zero, x)) if zero else steps
    return [op.cast(op("Mul", steps, spread(op, scale, x)), op.dtype(op.node.output[0]))]


def multiply_integers(op: Builder) -> list[str]:
    """IREE reads a computed zero point on the host."""
    a, b, *zeros = op.inputs(4)
    if all(not zero or zero in op.index.weights for zero in zeros):
        raise Unsuited
    if zeros[0] and np.prod(op.shape(zeros[0])) > 1:
        raise Unsuited
    factors = [
        op("Sub", op.cast(x, np.int32), op.cast(zero, np.int32)) if zero else op.cast(x, np.int32)
        for x, zero in zip((a, b), zeros, strict=True)
    ]
    return [op("MatMul", *factors)]


def integer_power(op: Builder) -> list[str]:
    """By squaring. IREE has no such power, and one by way of float32 would lose digits."""
    x, exponent = op.inputs(2)
    given = op.index.constant(exponent)
    if op.dtype(x).kind not in "iu" or given is None or given.ndim > len(op.shape(x)):
        raise Unsuited
    if given.size != 1 or given.item() < 1 or given.item() % 1:
        raise Unsuited
    result = x
    for bit in f"{int(given.item()):b}"[1:]:
        result = op("Mul", result, result)
        result = op("Mul", result, x) if bit == "1" else result
    return [result]


def log_sum_exp(op: Builder) -> list[str]:
    """IREE's overflows for numbers above 88."""
    x, listed = op.inputs(2)
    given = op.index.constant(listed) if listed else np.array(op.attributes.get("axes", []))
    if given is None or (not given.size and op.attributes.get("noop_with_empty_axes")):
        raise Unsuited
    axes, dtype = given.tolist() or list(range(len(op.shape(x)))), op.dtype(x)
    if dtype.kind != "f" or not axes:
        raise Unsuited
    # An infinite maximum would make NaN of the differences.
    limit = np.finfo(np.float32 if dtype == np.float64 else dtype).max
    top = op(
        "Clip", op.reduce("ReduceMax", x, axes), *(op.constant(v, dtype) for v in (-limit, limit))
    )
    result = op("Add", op("Log", op.reduce("ReduceSum", op("Exp", op("Sub", x, top)), axes)), top)
    return [result if op.attributes.get("keepdims", 1) else op("Squeeze", result, axes)]


def widen_unsigned(op: Builder) -> list[str]:
    """IREE takes the high bit for a sign."""
    if (dtype := op.dtype(op.node.input[0])) not in (np.uint8, np.uint16) or len(
        op.node.output
    ) > 1:
        raise Unsuited
    operands = (op.cast(x, np.int32) if x and op.dtype(x) == dtype else x for x in op.node.input)
    result = op(op.node.op_type, *operands, **op.attributes)
    return [op.cast(result, op.dtype(op.node.output[0]))]


def crop_transposed(op: Builder) -> list[str]:
    """IREE's ConvTranspose takes only padding that is given in numbers, and equal at both ends."""
    attributes, (x, w) = dict(op.attributes), op.inputs(2)
    mode, pads = attributes.pop("auto_pad", "NOTSET"), attributes.pop("pads", [])
    is_implied = attributes.pop("output_shape", None) or mode.startswith("SAME")
    sizes, kernel, wanted = (np.array(op.shape(each)[2:]) for each in (x, w, op.node.output[0]))
    if not is_implied and pads[: sizes.size] == pads[sizes.size :]:
        raise Unsuited
    reach = (kernel - 1) * attributes.get("dilations", 1) + attributes.get("output_padding", 0)
    cut = (sizes - 1) * attributes.get("strides", 1) + reach + 1 - wanted
    if (cut < 0).any():
        raise Unsuited
    implied = cut // 2 if mode == "SAME_UPPER" else cut - cut // 2
    starts = implied if is_implied else np.array(pads[: sizes.size])
    whole, axes = op("ConvTranspose", *op.node.input, **attributes), [*range(2, 2 + sizes.size)]
    return [op("Slice", whole, starts.tolist(), (starts + wanted).tolist(), axes)]


def pad_by_index(op: Builder) -> list[str]:
    """IREE never finishes lowering some of these, and takes no negative padding."""
    x, pads, _, axes = op.inputs(4)
    mode, shape = op.attributes.get("mode", "constant"), op.shape(x)
    amounts = op.index.constant(pads)
    chosen = op.index.constant(axes) if axes else np.arange(len(shape))
    if amounts is None or chosen is None or (mode != "wrap" and amounts.min(initial=0) >= 0):
        raise Unsuited
    for axis, (before, after) in zip(chosen.tolist(), amounts.reshape(2, -1).T, strict=True):
        places = np.arange(max(-before, 0), shape[axis] - max(-after, 0))
        if mode != "constant":
            places = np.pad(places, (max(before, 0), max(after, 0)), mode)
        if before or after:
            x = op("Gather", x, places.tolist(), axis=axis)
    if mode == "constant":
        x = op("Pad", x, amounts.clip(0).tolist(), *op.node.input[2:])
    return [x]


def multiply_vector(op: Builder) -> list[str]:
    """IREE cannot broadcast a vector over a batch of matrices."""
    a, b = op.inputs(2)
    if len(op.shape(a)) != 1 or len(op.shape(b)) < 3:
        raise Unsuited
    return [op("Squeeze", op("MatMul", op("Unsqueeze", a, [0]), b), [-2])]


def one_hot(op: Builder) -> list[str]:
    """IREE's is wrong for some indices below zero."""
    indices, _, values = op.inputs(3)
    shape = op.shape(op.node.output[0])
    axis = op.attributes.get("axis", -1) % len(shape)
    given = op("Unsqueeze", op.cast(indices, np.int64), [axis])
    places = np.arange(shape[axis]).reshape(-1, *[1] * (len(shape) - axis - 1))
    hits = (
        op("Equal", given, op.constant(each, np.int64)) for each in (places, places - shape[axis])
    )
    return [op("Where", op("Or", *hits), op.part(values, 0, 1), op.part(values, 0, 0))]


def softsign(op: Builder) -> list[str]:
    [x] = op.inputs(1)
    return [op("Div", x, op("Add", op("Abs", x), op.constant(1, op.dtype(x))))]


def resize_line(op: Builder) -> list[str]:
    """IREE resizes only pictures, so a signal becomes one that is one pixel high."""
    x, _, scales, sizes = op.inputs(4)
    if (
        len(op.shape(x)) != 3
        or "axes" in op.attributes
        or "keep_aspect_ratio_policy" in op.attributes
    ):
        raise Unsuited

    def with_height(name: str) -> str:
        if not name or op.shape(name) == (0,):
            return ""
        one = op.constant([1], op.dtype(name))
        return op("Concat", op.part(name, 0, 0, 2), one, op.part(name, 0, 2), axis=0)

    operands = [
        op("Unsqueeze", x, [2]),
        "",
        with_height(scales),
        *filter(None, [with_height(sizes)]),
    ]
    return [op("Squeeze", op("Resize", *operands, **op.attributes), [2])]


def lp_pool(op: Builder) -> list[str]:
    """As a convolution of each channel with ones."""
    [x], attributes = op.inputs(1), dict(op.attributes)
    channels, dtype, p = op.shape(x)[1], op.dtype(x), attributes.pop("p", 2)
    if attributes.pop("ceil_mode", 0):
        raise Unsuited
    ones = op.constant(np.ones((channels, 1, *attributes["kernel_shape"])), dtype)
    powers = op("Pow", op("Abs", x), op.constant(p, dtype))
    sums = op("Conv", powers, ones, group=channels, **attributes)
    return [op("Pow", sums, op.constant(1 / p, dtype))]


def sample_grid(op: Builder) -> list[str]:
    """IREE's gives an edge's value, and not zero, for a point that is far outside the picture."""
    x, grid = op.inputs(2)
    mode, padding = op.attributes.get("mode", "linear"), op.attributes.get("padding_mode", "zeros")
    if len(op.shape(x)) != 4 or "cubic" in mode or padding == "reflection":
        raise Unsuited
    (batch, channels, height, width), (_, rows, columns, _) = op.shape(x), op.shape(grid)
    points = op.cast(op("Reshape", grid, [batch, 1, rows * columns, 2]), np.float32)

    def number(value: float) -> str:
        return op.constant(value, np.float32)

    def taps(axis: int, size: int) -> list[tuple[str, str]]:
        """The index and the weight of each pixel along one axis that a point takes from."""
        reach = (size - 1 if op.attributes.get("align_corners") else size) / 2
        at = op("Add", op("Mul", op.part(points, 3, axis), number(reach)), number((size - 1) / 2))
        if mode == "nearest":
            pairs = [(op("Round", at), number(1))]
        else:
            low = op("Floor", at)
            high = op("Add", low, number(1))
            pairs = [(low, op("Sub", high, at)), (high, op("Sub", at, low))]
        found = []
        for pixel, weight in pairs:
            inside = op("Clip", pixel, number(0), number(size - 1))
            if padding == "zeros":
                weight = op("Where", op("Equal", inside, pixel), weight, number(0))
            found.append((op.cast(inside, np.int64), weight))
        return found

    pixels, shape = op("Reshape", x, [batch, channels, -1, 1]), [batch, channels, rows * columns, 1]
    terms = []
    for (row, down), (column, across) in itertools.product(taps(1, height), taps(0, width)):
        places = op("Expand", op("Add", op("Mul", row, [width]), column), shape)
        weight = op.cast(op("Mul", down, across), op.dtype(x))
        terms.append(op("Mul", op("GatherElements", pixels, places, axis=2), weight))
    return [op("Reshape", op("Sum", *terms), [batch, channels, rows, columns])]


REWRITES: dict[str, Callable[[Builder], list[str]]] = {
    **dict.fromkeys(ORDERING, widen_unsigned),
    "ConvTranspose": crop_transposed,
    "DequantizeLinear": dequantise,
    "GRU": unroll,
    "GridSample": sample_grid,
    "LSTM": unroll,
    "LpPool": lp_pool,
    "MatMul": multiply_vector,
    "MatMulInteger": multiply_integers,
    "OneHot": one_hot,
    "Pad": pad_by_index,
    "Pow": integer_power,
    "QuantizeLinear": quantise,
    "RNN": unroll,
    "ReduceLogSumExp": log_sum_exp,
    "Resize": resize_line,
    "Softsign": softsign,
}
