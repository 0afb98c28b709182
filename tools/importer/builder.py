"""Writes the ONNX nodes that take the place of one node."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike

from .graphs import Index, attributes_of

PART = ", part "
FIRST_WITH_AXES_AS_INPUT = 18  # Of the opsets, for reductions other than ReduceSum.


class Unsuited(Exception):
    """The node is left to IREE as it is."""


class Builder:
    """New nodes are named as parts of the old one, so that messages can name that."""

    def __init__(self, node: Any, index: Index, opset: int) -> None:
        self.node, self.index, self.opset = node, index, opset
        self.attributes: dict[str, Any] = {
            name: value.decode() if isinstance(value, bytes) else value
            for name, value in attributes_of(node).items()
        }
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def inputs(self, count: int) -> list[str]:
        """One that is left out is empty."""
        return [*self.node.input, *[""] * count][:count]

    def shape(self, name: str) -> tuple[int, ...]:
        if name not in self.index.shapes:
            raise Unsuited
        return self.index.shapes[name]

    def dtype(self, name: str) -> np.dtype[Any]:
        if not self.index.types.get(name):
            raise Unsuited
        dtype: np.dtype[Any] = onnx.helper.tensor_dtype_to_np_dtype(self.index.types[name])
        return dtype

    def new_name(self) -> str:
        return f"{self.node.name}{PART}{len(self.nodes) + len(self.weights)}"

    def __call__(self, operator: str, *operands: str | list[int], **attributes: object) -> str:
        """Adds a node, and returns its result's name. A list becomes a constant of int64."""
        names = [x if isinstance(x, str) else self.constant(x, np.int64) for x in operands]
        result = self.new_name()
        self.nodes.append(onnx.helper.make_node(operator, names, [result], result, **attributes))
        return result

    def finish(self, results: list[str]) -> None:
        """Gives them the names of the old node's outputs."""
        for result, name in zip(results, self.node.output, strict=False):
            if name:
                self.nodes.append(
                    onnx.helper.make_node("Identity", [result], [name], self.new_name())
                )

    def constant(self, value: ArrayLike, dtype: DTypeLike) -> str:
        name = self.new_name()
        self.weights.append(onnx.numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def cast(self, value: str, dtype: DTypeLike) -> str:
        return self("Cast", value, to=onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def part(self, value: str, axis: int, start: int, count: int = 1) -> str:
        return self("Slice", value, [start], [start + count], [axis])

    def reduce(self, operator: str, value: str, axes: list[int], keep: int = 1) -> str:
        if operator == "ReduceSum" or self.opset >= FIRST_WITH_AXES_AS_INPUT:
            return self(operator, value, axes, keepdims=keep)
        return self(operator, value, axes=axes, keepdims=keep)
