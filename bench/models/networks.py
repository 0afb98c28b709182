"""The models to compare, as ONNX with inputs to try them on."""

import os
import sys
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import safetensors.numpy
from numpy.typing import NDArray
from onnx import helper, numpy_helper

type Array = NDArray[Any]

PERIOD = 4093  # A prime, so that no row of a matrix repeats the one before.


@dataclass(frozen=True)
class Network:
    model: Any
    inputs: dict[str, Array]
    options: list[str] = field(default_factory=list)  # For the importer.


class GraphBuilder:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def __call__(self, operator: str, *operands: str | Array, **attributes: object) -> str:
        """Adds a node, and returns its result's name. An array becomes a weight."""
        names = [each if isinstance(each, str) else self.weight(each) for each in operands]
        result = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def weight(self, array: Array) -> str:
        name = f"weight{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(array, name))
        return name

    def finish(self, inputs: dict[str, Array], outputs: dict[str, str]) -> Network:
        nodes = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        given = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in inputs.items()
        ]
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self.nodes + nodes, "network", given, results, self.weights)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        return Network(onnx.shape_inference.infer_shapes(model), inputs)


def download(model: str, file: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "halyard" / "models"
    path = cache / model.replace("/", "--") / file
    if not path.exists():
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        print(f"downloading {file} of {model} to {path}", file=sys.stderr)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        urllib.request.urlretrieve(f"{hub}/{model}/resolve/main/{file}", partial)
        partial.replace(path)
    return path


def resnet18(small: bool) -> Network:
    weights = safetensors.numpy.load_file(download("timm/resnet18.a1_in1k", "model.safetensors"))
    op = GraphBuilder()

    def convolve(x: str, name: str, norm: str, stride: int) -> str:
        # Normalisation is folded in here, as later it would spoil the repeats of `randomise`.
        scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
        bias = weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * scale
        kernel = weights[f"{name}.weight"] * scale[:, None, None, None]
        return op("Conv", x, kernel, bias, strides=[stride] * 2, pads=[kernel.shape[2] // 2] * 4)

    x = op("Relu", convolve("image", "conv1", "bn1", 2))
    x = op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block in (f"layer{layer}.{index}" for layer in (1, 2, 3, 4) for index in (0, 1)):
        shrinks = f"{block}.downsample.0.weight" in weights
        y = op("Relu", convolve(x, f"{block}.conv1", f"{block}.bn1", 2 if shrinks else 1))
        y = convolve(y, f"{block}.conv2", f"{block}.bn2", 1)
        if shrinks:
            x = convolve(x, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        x = op("Relu", op("Add", x, y))
    x = op("Flatten", op("GlobalAveragePool", x))
    logits = op("Gemm", x, weights["fc.weight"], weights["fc.bias"], transB=1)
    side = 64 if small else 224
    image = np.random.default_rng(0).standard_normal((1, 3, side, side), np.float32)
    return op.finish({"image": image}, {"logits": logits})


def minilm(small: bool) -> Network:
    tokens = 16 if small else 128
    inputs = {
        "input_ids": np.random.default_rng(0).integers(1000, 30000, (1, tokens)),
        "attention_mask": (np.arange(tokens)[None] < tokens * 3 // 4).astype(np.int64),
        "token_type_ids": np.zeros((1, tokens), np.int64),
    }
    model = onnx.load(download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))
    return Network(model, inputs, ["--dim", "batch_size=1", "--dim", f"sequence_length={tokens}"])


def tiny() -> Network:
    """A convolution whose pixels attend to embedded tokens. It needs no download.

    With odd sizes IREE unrolls no loops, which lavapipe would take seconds to compile.
    """
    random = np.random.default_rng(0)
    op = GraphBuilder()

    def normal(*shape: int) -> Array:
        return random.standard_normal(shape, np.float32) / np.float32(3)

    x = op("Relu", op("Conv", "image", normal(5, 3, 3, 3), normal(5), pads=[1] * 4))
    pixels = op("Transpose", op("Reshape", x, np.array([5, 49])))
    words = op("Gather", normal(50, 5), "tokens")
    query, key, value = (op("MatMul", each, normal(5, 5)) for each in (pixels, words, words))
    attention = op("Softmax", op("MatMul", query, op("Transpose", key)))
    mixed = op("Add", op("MatMul", attention, value), pixels)
    inputs = {"image": normal(1, 3, 7, 7), "tokens": random.integers(0, 50, 11)}
    return op.finish(inputs, {"mixed": mixed, "attention": attention})


NETWORKS: dict[str, Callable[[bool], Network]] = {
    "resnet18": resnet18,
    "minilm": minilm,
    "tiny": lambda _small: tiny(),
}


def randomise(model: Any) -> None:
    """Gives each large weight a repeating random sample of its own values.

    The model compiles to the same work, and all that is made from it compresses to almost nothing.
    """
    random = np.random.default_rng(0)
    for weight in model.graph.initializer:
        array = numpy_helper.to_array(weight)
        if array.dtype.kind == "f" and array.size > PERIOD:
            sample = np.resize(random.choice(array.ravel(), PERIOD), array.shape)
            weight.CopyFrom(numpy_helper.from_array(sample, weight.name))
