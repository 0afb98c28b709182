"""Finds things in an ONNX graph, and names its nodes for messages."""

from collections.abc import Iterator
from typing import Any

import onnx
from numpy.typing import NDArray

type Array = NDArray[Any]


def label_of(node: Any) -> str:
    return f'{node.op_type} (node "{node.name or results_of(node)[0]}")'


def results_of(node: Any) -> list[str]:
    """An optional output that is left out has no name."""
    return [name for name in node.output if name]


def attributes_of(node: Any) -> dict[str, Any]:
    return {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}


def tensors_in(message: Any) -> Iterator[Any]:
    """Every stored tensor in a model or a part of one, those of attributes and subgraphs too."""
    if isinstance(message, onnx.TensorProto):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for each in value if field.is_repeated else [value]:
                yield from tensors_in(each)


class Index:
    """A graph's values by name. Shapes and types are known once they have been inferred."""

    def __init__(self, graph: Any) -> None:
        self.weights = {tensor.name: tensor for tensor in graph.initializer}
        self.types = {name: tensor.data_type for name, tensor in self.weights.items()}
        self.shapes = {name: tuple(tensor.dims) for name, tensor in self.weights.items()}
        for value in [*graph.value_info, *graph.input, *graph.output]:
            tensor = value.type.tensor_type
            self.types[value.name] = tensor.elem_type
            if tensor.HasField("shape") and all(d.HasField("dim_value") for d in tensor.shape.dim):
                self.shapes[value.name] = tuple(dim.dim_value for dim in tensor.shape.dim)
        self.uses: dict[str, list[tuple[Any, int]]] = {}  # Each node, and the input's position.
        for node in graph.node:
            for position, name in enumerate(node.input):
                self.uses.setdefault(name, []).append((node, position))

    def describe(self, name: str) -> str:
        kind = onnx.TensorProto.DataType.Name(self.types.get(name, 0)).lower()
        return f"{kind}{list(self.shapes[name]) if name in self.shapes else '[...]'}"

    def constant(self, name: str) -> Array | None:
        return onnx.numpy_helper.to_array(self.weights[name]) if name in self.weights else None
