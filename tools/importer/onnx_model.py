"""Makes an ONNX model static, and translates it to MLIR."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
from google.protobuf.message import DecodeError
from iree.compiler import ir
from iree.compiler.extras import onnx_importer

from .refusal import Refusal

OLDEST_OPSET = 17  # IREE's lowering of many operators starts here.
STANDARD_DOMAINS = ("", "ai.onnx")


@dataclass(frozen=True)
class Sizes:
    """What the user says of dynamic dimensions."""

    dimensions: Mapping[str, int] = field(default_factory=dict)
    shapes: Mapping[str, Sequence[int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Names:
    inputs: Sequence[str]
    outputs: Sequence[str]


def translate(path: Path, sizes: Sizes, narrow: bool, target: Path) -> Names:
    """Writes MLIR bytecode. With `narrow`, int64 inputs and outputs become int32."""
    model = load(path)
    fix_shapes(model.graph, sizes)
    model = fold(model, target.with_suffix(".onnx"))
    check_operators(model.graph)
    narrow_interface(model.graph, onnx.TensorProto.DOUBLE, onnx.TensorProto.FLOAT)
    if narrow:
        narrow_interface(model.graph, onnx.TensorProto.INT64, onnx.TensorProto.INT32)
    names = Names([v.name for v in model.graph.input], [v.name for v in model.graph.output])
    model.graph.name = "main"
    for node in model.graph.node:  # The compiler's messages go by these names.
        node.name = node.name or node.output[0]
    try:
        if model.opset_import[0].version < OLDEST_OPSET:
            model = onnx.version_converter.convert_version(model, OLDEST_OPSET)
        info = onnx_importer.ModelInfo(onnx.shape_inference.infer_shapes(model, data_prop=True))
        module = info.create_module(context=ir.Context()).operation
        onnx_importer.NodeImporter.define_function(info.main_graph, module).import_all()
    except (onnx_importer.OnnxImportError, onnx.version_converter.ConvertError, RuntimeError) as e:
        raise Refusal(f"cannot be translated to MLIR: {e}") from e
    with target.open("wb") as file:
        module.write_bytecode(file)
    return names


def load(path: Path) -> Any:
    try:
        model = onnx.load(path, format="protobuf")
    except (OSError, DecodeError, ValueError, onnx.checker.ValidationError) as error:
        raise Refusal(f"cannot be read as ONNX: {error}") from error
    graph = model.graph
    if not graph.output:
        raise Refusal("is not an ONNX model with outputs")
    if sum(len(tensor.raw_data) for tensor in graph.initializer) > onnx.checker.MAXIMUM_PROTOBUF:
        raise Refusal("has over 2 GiB of weights")
    # Old exporters list the weights as inputs too, which would keep them from being folded.
    weights = {tensor.name for tensor in graph.initializer}
    for value in [value for value in graph.input if value.name in weights]:
        graph.input.remove(value)
    model.ir_version = max(model.ir_version, 4)
    for value in [*graph.input, *graph.output]:
        if not value.type.HasField("tensor_type"):
            raise Refusal(f'"{value.name}" is not a tensor')
    return model


def fix_shapes(graph: Any, sizes: Sizes) -> None:
    inputs = {value.name: value.type.tensor_type for value in graph.input}
    named = {dim.dim_param for each in inputs.values() for dim in each.shape.dim} - {""}
    check_known("--dim", "dynamic dimension", sizes.dimensions, sorted(named))
    check_known("--shape", "input", sizes.shapes, list(inputs))

    for name, tensor in inputs.items():
        for dim in tensor.shape.dim:
            if dim.dim_param in sizes.dimensions:
                dim.dim_value = sizes.dimensions[dim.dim_param]
        if name in sizes.shapes:
            set_shape(name, tensor, sizes.shapes[name])
        unknown = [dim.dim_param for dim in tensor.shape.dim if not is_static(dim)]
        if unknown or not tensor.HasField("shape"):
            options = " ".join(f"--dim {each}=N" for each in dict.fromkeys(unknown))
            advice = options if unknown and all(unknown) else f"--shape {name}=N,N,..."
            raise Refusal(f'input "{name}" has the dynamic shape {text_of(tensor)}; give {advice}')
    for value in graph.output:
        if value.name in inputs:
            value.type.tensor_type.CopyFrom(inputs[value.name])


def check_known(option: str, what: str, given: Mapping[str, object], known: list[str]) -> None:
    for name in given:
        if name not in known:
            listed = ", ".join(known) or "none"
            raise Refusal(f'{option}: there is no {what} "{name}"; the model has {listed}')


def is_static(dim: Any) -> bool:
    return bool(dim.HasField("dim_value") and dim.dim_value >= 0)


def text_of(tensor: Any) -> str:
    dims = [str(d.dim_value) if is_static(d) else d.dim_param or "?" for d in tensor.shape.dim]
    return f"[{', '.join(dims)}]" if tensor.HasField("shape") else "[...]"


def set_shape(name: str, tensor: Any, shape: Sequence[int]) -> None:
    dims = tensor.shape.dim
    if tensor.HasField("shape") and (
        len(dims) != len(shape)
        or any(is_static(d) and d.dim_value != size for d, size in zip(dims, shape, strict=True))
    ):
        raise Refusal(f'--shape: {list(shape)} does not fit "{name}", which is {text_of(tensor)}')
    del dims[:]
    for size in shape:
        dims.add().dim_value = size


def fold(model: Any, scratch: Path) -> Any:
    """Evaluates what follows from the shapes, which IREE would leave for the host to compute.

    ONNX Runtime's basic level does that, and uses only standard operators.
    """
    del model.graph.value_info[:]
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(scratch)
    options.log_severity_level = 4
    try:
        onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    except Exception as error:  # Its errors have no closer base in common.
        raise Refusal(f"ONNX Runtime rejects it: {error}") from error
    folded = onnx.load(scratch)
    scratch.unlink()
    standard = max(each.version for each in folded.opset_import if each.domain in STANDARD_DOMAINS)
    del folded.opset_import[:]
    folded.opset_import.add(version=standard)
    return folded


def check_operators(graph: Any) -> None:
    for node in graph.node:
        where = f'{node.op_type} (node "{node.name or node.output[0]}")'
        if any(attribute.HasField("g") for attribute in node.attribute):
            raise Refusal(f"control flow cannot be carried over: {where}")
        if node.domain not in STANDARD_DOMAINS:
            raise Refusal(f"unknown operator {node.domain}.{where}")


def narrow_interface(graph: Any, wide: int, narrow: int) -> None:
    """IREE's own narrowing leaves 64 bits in the signature, and reads 32 all the same."""
    inner: dict[str, str] = {}
    for value in [*graph.input, *graph.output]:
        if value.type.tensor_type.elem_type == wide:
            value.type.tensor_type.elem_type = narrow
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
            graph.node.append(onnx.helper.make_node("Cast", [renamed], [name], to=narrow))
