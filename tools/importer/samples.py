"""Seeded inputs that a model can take: indices within their tables, and masks of 0 and 1."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from .bounds import KEEPS_ALL, KEEPS_SOME, Interval, index_range, intersection, uses_of
from .graphs import Array, Index, attributes_of
from .refusal import Refusal

RECURRENT = ("RNN", "GRU", "LSTM")
# The bounds of floating-point values, where None is normal noise, and those of integers. The later
# ones are for models that take no negative number, or none below 1.
SPREADS = [(None, (-100, 100)), ((0.05, 0.95), (1, 9)), ((1.0, 2.0), (1, 2)), (None, (0, 1))]


def read_samples(
    files: Mapping[str, Path], graph: Any, bounds: Mapping[str, Interval]
) -> dict[str, Array]:
    """The user's own values for some inputs, in the model's types."""
    index, samples = Index(graph), {}
    for name, file in files.items():
        if name not in (names := [value.name for value in graph.input]):
            raise Refusal(f'--sample: there is no input "{name}"; the model has {", ".join(names)}')
        dtype, shape = onnx.helper.tensor_dtype_to_np_dtype(index.types[name]), index.shapes[name]
        try:
            with file.open("rb") as opened:
                array = np.lib.format.read_array(opened)
            samples[name] = array.astype(dtype, casting="same_kind").reshape(shape)
        except (OSError, TypeError, ValueError) as error:
            raise Refusal(
                f'--sample: "{name}" is {dtype} {list(shape)}; {file}: {error}'
            ) from error
        if name in bounds and not bounds[name][0] <= array.min() <= array.max() <= bounds[name][1]:
            raise Refusal(f'--sample: the job takes only {list(bounds[name])} for "{name}"')
    return samples


def samples_for(
    graph: Any, given: Mapping[str, Array], bounds: Mapping[str, Interval]
) -> Iterator[dict[str, Array]]:
    """Sets of inputs, the widest first. `given` takes the place of seeded values in each."""
    index, random = Index(graph), np.random.default_rng(0)
    for reals, integers in SPREADS:
        inputs = {v.name: seeded(v.name, index, random, reals, integers) for v in graph.input}
        inputs |= {name: np.asarray(inputs[name].clip(*each)) for name, each in bounds.items()}
        yield inputs | dict(given)


def seeded(
    name: str,
    index: Index,
    random: np.random.Generator,
    reals: tuple[float, float] | None,
    integers: tuple[int, int],
) -> Array:
    shape, dtype = index.shapes[name], onnx.helper.tensor_dtype_to_np_dtype(index.types[name])
    uses = list(uses_of(name, index, KEEPS_ALL + KEEPS_SOME))
    ranges = [each for use in uses if (each := valid_range(*use, index))]
    if ranges:
        low, high = intersection(*ranges)
        low = max(low, 0) if integers[0] >= 0 or dtype.kind == "u" else low
        high = min(high, np.iinfo(dtype).max) if dtype.kind in "iu" else high
        # Scattering to one element twice is undefined, so no element comes up before it has to.
        count = high + 1 - max(low, 0)
        values = np.resize(random.choice(count, min(count, math.prod(shape)), False), shape)
        values = values + max(low, 0) - (low < 0) * count * random.integers(2, size=shape)
    elif dtype.kind == "b" or "mask" in name.lower() or any(is_masking(*u, index) for u in uses):
        values = np.asarray(random.random(shape) < 0.7)
        if values.size > 1:  # A row with nothing left in it has no softmax.
            values[..., 0] = True
    elif dtype.kind in "iu":
        limits = np.iinfo(dtype)
        low, high = (limits.min, limits.max) if limits.bits == 8 and integers[0] < 0 else integers
        values = random.integers(max(low, limits.min), high, shape, endpoint=True)
        if any(node.op_type in ("Div", "Mod") and position == 1 for node, position in uses):
            values = np.where(values == 0, 1, values)
    else:
        values = random.uniform(*reals, shape) if reals else random.standard_normal(shape)
        values = values.astype(np.float32)  # A job has no more digits.
    return np.asarray(values).astype(dtype)


def valid_range(node: Any, position: int, index: Index) -> Interval | None:
    """The least and greatest index or length that a node is sure to take at that input."""
    kind, shape, attributes = node.op_type, index.shapes.get(node.input[0]), attributes_of(node)
    if not shape:
        return None
    if position == 4 and kind in RECURRENT:
        return 1, shape[attributes.get("layout", 0)]
    if position == 1 and kind == "ReverseSequence":
        return 1, shape[attributes.get("time_axis", 0)]
    if position == 2 and kind == "RoiAlign":
        return 0, shape[0] - 1
    return index_range(node, position, index, min)


def is_masking(node: Any, position: int, index: Index) -> bool:
    """Whether it is the `1 - mask` that attention then multiplies by a vast number."""
    if node.op_type != "Sub" or position != 1:
        return False
    first = index.constant(node.input[0])
    return first is not None and bool(np.all(first == 1))
