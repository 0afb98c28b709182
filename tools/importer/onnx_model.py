"""Makes an ONNX model static, and translates it to MLIR."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import onnx
from google.protobuf.message import DecodeError
from iree.compiler import ir
from iree.compiler.extras import onnx_importer

from .advice import STANDARD_DOMAINS, check_interface, check_operators, unknown_size
from .graphs import Index, results_of, tensors_in
from .narrowing import narrow
from .reference import open_session
from .refusal import Refusal
from .rewrites import expand_definitions, rewrite

OLDEST_OPSET = 17  # IREE's lowering of many operators starts here.


@dataclass(frozen=True)
class Sizes:
    """What the user says of dynamic dimensions."""

    dimensions: Mapping[str, int] = field(default_factory=dict)
    shapes: Mapping[str, Sequence[int]] = field(default_factory=dict)


def make_static(model: Any, scratch: Path) -> Any:
    """The same for its fixed inputs' shapes, in a recent opset and with all shapes inferred."""
    model = fold(model, scratch)
    check_interface(model.graph)
    index = Index(model.graph)
    if any(unknown_size(node, index) for node in model.graph.node):
        model = fold(model, scratch)  # Functions are inlined only after the first folding.
    if model.opset_import[0].version < OLDEST_OPSET:
        try:
            model = fold(onnx.version_converter.convert_version(model, OLDEST_OPSET), scratch)
        except (onnx.version_converter.ConvertError, RuntimeError) as error:
            raise Refusal(f"export it with opset {OLDEST_OPSET} or later: {error}") from error
    return model


def translate(static: Any, narrow_integers: bool, target: Path) -> None:
    """Writes MLIR bytecode."""
    model = onnx.ModelProto()
    model.CopyFrom(static)
    for step in expand_definitions, rewrite:
        if changed := step(model):
            model = fold(changed, target.parent)
    narrow(model.graph, narrow_integers)
    model.graph.name = "main"
    try:
        info = onnx_importer.ModelInfo(onnx.shape_inference.infer_shapes(model, data_prop=True))
        module = info.create_module(context=ir.Context()).operation
        onnx_importer.NodeImporter.define_function(info.main_graph, module).import_all()
    except (onnx_importer.OnnxImportError, RuntimeError) as error:
        raise Refusal(f"cannot be translated to MLIR: {error}") from error
    with target.open("wb") as file:
        module.write_bytecode(file)


def external_files(path: Path) -> set[Path]:
    """Those that hold the model's weights."""
    entries = (entry for each in tensors_in(read(path, False)) for entry in each.external_data)
    return {path.parent / entry.value for entry in entries if entry.key == "location"}


def read(path: Path, with_weights: bool) -> Any:
    try:
        return onnx.load(path, format="protobuf", load_external_data=with_weights)
    except (OSError, DecodeError, ValueError, onnx.checker.ValidationError) as error:
        raise Refusal(f"cannot be read as ONNX: {error}") from error


def load(path: Path, sizes: Sizes) -> Any:
    """The model, with the shapes of its inputs fixed."""
    model = read(path, True)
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
    fix_shapes(graph, sizes)
    del graph.value_info[:]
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
    file = scratch / "folded.onnx"
    try:
        open_session(model, folded=str(file))
    except Exception as error:  # Its errors have no closer base in common.
        raise Refusal(f"ONNX Runtime rejects it: {error}") from error
    folded = onnx.load(file)
    file.unlink()
    check_operators(folded.graph)
    standard = max(each.version for each in folded.opset_import if each.domain in STANDARD_DOMAINS)
    del folded.opset_import[:]
    folded.opset_import.add(version=standard)
    taken = {node.name for node in folded.graph.node}
    for node in folded.graph.node:  # The compiler's messages go by these names.
        if not node.name:
            node.name = results_of(node)[0]
            while node.name in taken:
                node.name += "_"
            taken.add(node.name)
    return onnx.shape_inference.infer_shapes(folded, data_prop=True)
