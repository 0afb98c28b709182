"""Imports many small architectures, and counts those whose jobs agree with ONNX Runtime."""

import argparse
import collections
import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.parser
from prepare import IMPORTER

ARCHITECTURES = Path(__file__).with_name("architectures.txt")


def parse(text: str) -> Any:
    """A model in the form of architectures.txt."""
    text = text if text.startswith("<") else '<opset_import: ["": 17]>' + text
    model = onnx.parser.parse_model(text.replace("<", "<ir_version: 10, ", 1))
    graph, random = model.graph, np.random.default_rng(0)
    for value in [value for value in graph.input if value.name.startswith("w")]:
        tensor = value.type.tensor_type
        shape = [dim.dim_value for dim in tensor.shape.dim]
        weight = random.standard_normal(shape) / math.sqrt(math.prod(shape[1:]))
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        graph.initializer.append(onnx.numpy_helper.from_array(weight.astype(dtype), value.name))
        graph.input.remove(value)
    return onnx.shape_inference.infer_shapes(model)


def architectures() -> dict[str, Any]:
    texts = re.sub(r"(?m)^#.*\n", "", ARCHITECTURES.read_text("utf-8")).strip().split("\n\n")
    return {model.graph.name: model for model in map(parse, texts)}


def outcome_of(model: Any, options: list[str]) -> tuple[str, str]:
    """What became of it, and the importer's own words."""
    if any(each.data_type == onnx.TensorProto.FLOAT16 for each in model.graph.initializer) or any(
        each.type.tensor_type.elem_type == onnx.TensorProto.FLOAT16 for each in model.graph.input
    ):
        options = ["--target=llvmpipe", *options]  # The baseline has no float16.
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, f"{folder}/model.onnx")
        command = [sys.executable, str(IMPORTER), "model.onnx", "-o", "job", *options]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        return "refused" if done.returncode == 2 else "failed", done.stderr
    if "not checked" in done.stdout:
        return "not checked", done.stdout[done.stdout.index("not checked") :]
    return "right with safer settings" if done.stderr else "right", done.stderr


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to the importer."
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="by default, all")
    arguments, options = parser.parse_known_args()
    models = architectures()
    if unknown := set(arguments.names) - set(models):
        parser.error(f"{ARCHITECTURES} has no {min(unknown)}")
    tally: collections.Counter[str] = collections.Counter()
    for name in arguments.names or models:
        outcome, words = outcome_of(models[name], options)
        tally[outcome] += 1
        print(f"{name}: {outcome}", *words.splitlines(), sep="\n    ", flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in tally.most_common()))
    return int("failed" in tally)


if __name__ == "__main__":
    sys.exit(main())
