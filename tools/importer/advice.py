"""Says in ONNX's terms why a model was refused, and what can be done about it."""

import re
from typing import Any

import onnx

from .builder import PART
from .compiler import CompileError
from .graphs import Index, attributes_of, label_of, results_of
from .narrowing import INTEGERS, WIDER_TARGET
from .refusal import Refusal
from .signature import DTYPES

STANDARD_DOMAINS = ("", "ai.onnx")
VALUE_SHAPED = ("Compress", "NonMaxSuppression", "NonZero", "Unique")
RANDOM = ("Bernoulli", "Multinomial", "Random")
# The inputs that decide the shape of each one's result.
SHAPING = {
    "ConstantOfShape": (0,),
    "Expand": (1,),
    "OneHot": (1,),
    "Pad": (1, 3),
    "Range": (0, 1, 2),
    "Reshape": (1,),
    "Resize": (2, 3),
    "Slice": (1, 2, 3, 4),
    "Split": (1,),
    "Tile": (1,),
    "TopK": (1,),
}
CUT = "end the model before that node (onnx.utils.extract_model does) and do the rest on the host"
REPLACE = f"Write it with other operators, or {CUT}"


def check_operators(graph: Any) -> None:
    """Refuses what no job can hold, whatever the compiler does."""
    for node in graph.node:
        where = label_of(node)
        if any(attribute.HasField("g") for attribute in node.attribute):
            raise Refusal(
                f"control flow cannot be carried over: {where}. Export the model with its loops "
                "unrolled, and with Where in place of If"
            )
        if node.domain not in STANDARD_DOMAINS:
            raise Refusal(
                f"unknown operator {node.domain}.{where}. Export the model with standard operators "
                "only, and without a runtime's optimisations"
            )
        if node.op_type in VALUE_SHAPED:
            raise Refusal(
                f"the shape that {where} gives depends on the values, and a job's shapes are "
                f"fixed. Use Where or TopK in its place, or {CUT}"
            )
        if node.op_type.startswith(RANDOM):
            raise Refusal(f"a job has no random numbers for {where}. Make the noise an input")


def check_interface(graph: Any) -> None:
    index = Index(graph)
    for name in (value.name for value in [*graph.input, *graph.output]):
        what = f'"{name}" is {index.describe(name)}'
        if onnx.helper.tensor_dtype_to_np_dtype(index.types[name]).name not in DTYPES.values():
            raise Refusal(f"{what}, for which a job has no type. Export it as float or an integer")
        if 0 in index.shapes.get(name, ()):
            raise Refusal(f"{what}, which is empty. Export the model without it")


def explain(refusal: Refusal, graph: Any) -> Refusal:
    """Restates what the compiler or its host code failed at, which both name by a node's name."""
    message, index = str(refusal), Index(graph)
    is_of_an_operator = isinstance(refusal, CompileError) or "carried over" in message
    if not is_of_an_operator or "Unknown Vulkan target" in message:
        return refusal
    if "shared memory" in message:
        return Refusal(
            f"{place_of(message, graph)} needs more workgroup memory than the target has. Name a "
            "--target with more, or make its tensors smaller"
        )
    if not (node := node_named(message, graph)):
        kinds = ", ".join(sorted({node.op_type for node in graph.node}))
        return Refusal(
            f"{message}\n  It does not say at which of the operators ({kinds}). Import parts of "
            "the model (onnx.utils.extract_model makes them) to find it, and write it with others"
        )
    if advice := unknown_size(node, index):
        return Refusal(advice)
    if isinstance(refusal, CompileError):
        detail = re.sub(r"loc\(.*?\): |:? %.*", "", message.splitlines()[1].strip())
        return Refusal(f"the compiler cannot do {described(node, index)}. {REPLACE}.\n  ({detail})")
    return Refusal(f"{described(node, index)} would need the host's help as it runs. {REPLACE}")


def unknown_size(node: Any, index: Index) -> str | None:
    """Advice on a node whose result's shape follows from more than constants."""
    for position in SHAPING.get(node.op_type, ()):
        for name in node.input[position : position + 1]:
            if name and name not in index.weights:
                return (
                    f'{label_of(node)} takes a size or a position from "{name}", whose values are '
                    f"not known until the model runs. Make that a constant, or {CUT}"
                )
    return None


def node_named(message: str, graph: Any) -> Any:
    nodes = {node.name: node for node in graph.node}
    names = (quoted.partition(PART)[0] for quoted in re.findall(r'"([^"]+)"', message))
    return next((nodes[name] for name in names if name in nodes), None)


def place_of(message: str, graph: Any) -> str:
    node = node_named(message, graph)
    return label_of(node) if node else "an operator"


def blame(value: str, graph: Any, is_narrow: bool) -> str:
    """For a value that is the first to come out wrong."""
    [node] = [node for node in graph.node if value in results_of(node)]
    index, advice = Index(graph), REPLACE
    if is_narrow and any(index.types.get(name) in INTEGERS for name in (*node.input[:1], value)):
        advice = f"The job has 32 bits for its integers. {WIDER_TARGET}"
    return (
        unknown_size(node, index)
        or f"The first node to go wrong is {described(node, index)}. {advice}"
    )


def described(node: Any, index: Index) -> str:
    operands = ", ".join(index.describe(name) for name in node.input if name)
    settings = [
        f"{name}={value.decode() if isinstance(value, bytes) else value}"
        for name, value in attributes_of(node).items()
        if isinstance(value, int | float | bytes | list)
    ]
    return f"{label_of(node)} on {operands}" + (f" with {', '.join(settings)}" if settings else "")
