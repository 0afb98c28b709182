"""Runs a language model's projection matrices through `halyard run`, and checks it against NumPy.

The matrices are quantised to int8 and chained on one token's embedding. Attention, normalisation
and activation functions are left out, so this is a real model's weights and shapes, but not
inference. All arithmetic is on integers, so every activation has to match exactly.
"""

import argparse
import contextlib
import http.client
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

DEFAULT_MODELS = ["HuggingFaceTB/SmolLM2-135M-Instruct", "openai-community/gpt2"]
WEIGHTS_FILE = "model.safetensors"
KERNEL = Path(__file__).resolve().parent / "shaders" / "matvec_int8.comp"
ROWS_PER_GROUP = 4
COLUMN_MULTIPLE = 16
MOST_SATURATED = 0.01  # The share of a step's results that may be clamped.


class ExampleError(Exception):
    """Ends the example with a message."""


@dataclass(frozen=True)
class Architecture:
    embedding: str
    projections: tuple[str, ...]  # Of one layer, each as wide as the one before is tall.
    stored_by_columns: bool


ARCHITECTURES = [
    Architecture(
        "embed_tokens.weight",
        tuple(
            f"layers.{{}}.{name}_proj.weight"
            for name in ("self_attn.q", "self_attn.o", "mlp.up", "mlp.down")
        ),
        stored_by_columns=False,
    ),
    Architecture(
        "wte.weight",
        tuple(f"h.{{}}.{name}.weight" for name in ("attn.c_proj", "mlp.c_fc", "mlp.c_proj")),
        stored_by_columns=True,
    ),
]


@dataclass(frozen=True)
class Step:
    name: str
    weights: NDArray[np.int8]
    shift: int
    result: NDArray[np.int8]


class Checkpoint:
    """The tensors of a safetensors file, named without their "model." or "transformer." prefix."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            raw = np.memmap(path, np.uint8, "r")
            data_start = 8 + int(raw[:8].view("<u8")[0])
            if data_start > raw.size:
                raise ValueError("its header is longer than the file")
            header: dict[str, Any] = dict(json.loads(raw[8:data_start].tobytes()))
        except (OSError, TypeError, ValueError) as error:
            raise ExampleError(f"{path}: cannot be read as safetensors: {error}") from error
        self.data = raw[data_start:]
        self.entries = {
            name.removeprefix("model.").removeprefix("transformer."): entry
            for name, entry in header.items()
        }

    def matrix(self, name: str) -> NDArray[np.float32]:
        try:
            entry = self.entries[name]
            begin, end = entry["data_offsets"]
            rows, columns = entry["shape"]
            stored_as = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}[entry["dtype"]]
            stored = self.data[begin:end].view(stored_as).reshape(rows, columns)
        except (KeyError, TypeError, ValueError) as error:
            cause = f"{name} is not a whole BF16, F16 or F32 matrix ({error!r})"
            raise ExampleError(f"{self.path}: {cause}") from error
        if entry["dtype"] == "BF16":  # The upper half of a float32.
            stored = (stored.astype(np.uint32) << 16).view(np.float32)
        return np.asarray(stored, np.float32)

    def architecture(self) -> Architecture:
        for known in ARCHITECTURES:
            if {known.embedding, known.projections[0].format(0)} <= self.entries.keys():
                return known
        raise ExampleError(f"{self.path}: the tensors are named like neither Llama's nor GPT-2's")

    def projections(self) -> Iterator[tuple[str, NDArray[np.float32]]]:
        architecture = self.architecture()
        for layer in itertools.count():
            names = [pattern.format(layer) for pattern in architecture.projections]
            if names[0] not in self.entries:
                return
            for name in names:
                matrix = self.matrix(name)
                yield name, matrix.T if architecture.stored_by_columns else matrix


def download(model: str, cache: Path) -> Path:
    path = cache / model.replace("/", "--") / WEIGHTS_FILE
    if path.exists():
        return path
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    url = f"{hub}/{model}/resolve/main/{WEIGHTS_FILE}"
    print(f"downloading {url} to {path}", file=sys.stderr)
    with urllib.request.urlopen(url, timeout=300) as response:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            partial = Path(scratch) / WEIGHTS_FILE
            with partial.open("wb") as file:
                shutil.copyfileobj(response, file)
            size = partial.stat().st_size
            if size != int(response.headers.get("Content-Length", size)):
                raise OSError(f"the download stopped after {size} bytes")
            partial.replace(path)
    return path


def find_weights(model: str | None, cache: Path) -> Path:
    if model and Path(model).is_dir():
        return Path(model) / WEIGHTS_FILE
    if model and (model.count("/") != 1 or not model[0].isalnum()):
        raise ExampleError(f"{model} is neither a folder nor a model's OWNER/NAME")
    for name in [model] if model else DEFAULT_MODELS:
        try:
            return download(name, cache)
        except (OSError, ValueError, http.client.HTTPException) as error:
            print(f"cannot download {name}: {error}", file=sys.stderr)
    raise ExampleError(f"no model could be downloaded; name a folder that holds {WEIGHTS_FILE}")


def quantise(name: str, values: NDArray[np.float32]) -> NDArray[np.int8]:
    """Uses one scale for all, and clamps rare outliers so that they do not crush the rest."""
    largest = np.quantile(np.abs(values), 0.9999)
    if not np.isfinite(values).all() or largest == 0:
        raise ExampleError(f"{name} is zero or not finite")
    scaled = np.clip(np.rint(values * (127 / largest)), -127, 127)
    return np.ascontiguousarray(scaled, np.int8)


def calibrate(sums: NDArray[np.int32]) -> int:
    """The smallest shift that saturates few results, and so keeps the most of their bits."""
    return next(s for s in range(32) if np.mean(np.abs(sums >> s) > 127) <= MOST_SATURATED)


def chain(checkpoint: Checkpoint, x: NDArray[np.int8]) -> Iterator[Step]:
    for name, matrix in checkpoint.projections():
        rows, columns = matrix.shape
        if columns != x.size or columns % COLUMN_MULTIPLE or rows % ROWS_PER_GROUP:
            raise ExampleError(
                f"{name} is {rows}x{columns}, but the chain needs {x.size} columns, and the kernel "
                f"multiples of {ROWS_PER_GROUP} rows and {COLUMN_MULTIPLE} columns"
            )
        weights = quantise(name, matrix)
        sums = weights.astype(np.int32) @ x.astype(np.int32)
        shift = calibrate(sums)
        x = np.clip(sums >> shift, -127, 127).astype(np.int8)
        if np.count_nonzero(x) < x.size / 2:
            raise ExampleError(f"most activations are zero after {name}; try another --token")
        yield Step(name, weights, shift, x)


def write_job(folder: Path, x: NDArray[np.int8], steps: list[Step]) -> Path:
    """Each step's result is a transient, and is also copied to one output that holds them all."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(KERNEL, folder / KERNEL.name)
    np.save(folder / "x.npy", x)
    total = sum(step.result.size for step in steps)
    buffers: dict[str, object] = {
        "x": {"file": "x.npy", "role": "input"},
        "activations": {"dtype": "int8", "shape": [total], "role": "output"},
    }
    commands: list[object] = []
    source, offset = "x", 0
    for index, step in enumerate(steps):
        rows, columns = step.weights.shape
        target = f"hidden{index}"
        np.save(folder / f"{step.name}.npy", step.weights)
        buffers[step.name] = {"file": f"{step.name}.npy"}
        buffers[target] = {"dtype": "int8", "shape": [rows], "role": "transient"}
        constants = {"columns": columns, "shift": step.shift, "rows_per_group": ROWS_PER_GROUP}
        commands += [
            {
                "dispatch": "matvec",
                "label": step.name,
                "groups": [rows // ROWS_PER_GROUP],
                "bind": {"x": source, "y": target, "w": step.name},
                "constants": constants,
            },
            {"copy": target, "to": {"buffer": "activations", "offset": offset, "size": rows}},
        ]
        source, offset = target, offset + rows
    job = {"shaders": {"matvec": KERNEL.name}, "buffers": buffers, "commands": commands}
    path = folder / "job.json"
    path.write_text(json.dumps(job, indent=2) + "\n")
    return path


def run_job(job: Path, options: list[str]) -> NDArray[np.int8]:
    halyard = shutil.which("halyard")
    if halyard is None:
        raise ExampleError("halyard is not on PATH; run `./dev build`, then this with `./dev exec`")
    out = job.parent / "out"
    sys.stdout.flush()
    if subprocess.run([halyard, "run", job, "--out", out, *options], check=False).returncode:
        raise ExampleError("`halyard run` failed")
    return np.asarray(np.load(out / "activations.npy"))


def compare(found: NDArray[np.int8], steps: list[Step]) -> None:
    ends = np.cumsum([step.result.size for step in steps])
    for step, part in zip(steps, np.split(found, ends[:-1]), strict=True):
        if wrong := np.count_nonzero(part != step.result):
            raise ExampleError(f"{wrong} results of {step.name} differ from NumPy's")
    print(f"all {found.size} activations match NumPy exactly")


def describe(steps: list[Step]) -> str:
    shifts = [step.shift for step in steps]
    zero = max(np.mean(step.result == 0) for step in steps)
    saturated = max(np.mean(np.abs(step.result) == 127) for step in steps)
    return (
        f"{len(steps)} matrices of {sum(step.weights.size for step in steps):,} weights in all, "
        f"shifts {min(shifts)} to {max(shifts)}; "
        f"a step's results are at most {zero:.1%} zero and {saturated:.1%} saturated"
    )


def parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "halyard" / "models"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "model",
        nargs="?",
        help=f"a Llama or GPT-2 model: a folder that holds {WEIGHTS_FILE}, or a name on Hugging "
        f"Face (default: {', else '.join(DEFAULT_MODELS)})",
    )
    parser.add_argument("--token", type=int, default=1000, help="its id (default: %(default)s)")
    parser.add_argument("--cache", type=Path, default=cache, help="where downloads are kept")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the job there, and keep it")
    parser.add_argument("--validate", action="store_true", help="passed to `halyard run`")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    checkpoint = Checkpoint(find_weights(arguments.model, arguments.cache))
    embeddings = checkpoint.matrix(checkpoint.architecture().embedding)
    if not 0 <= arguments.token < len(embeddings):
        raise ExampleError(f"--token {arguments.token}: the model has {len(embeddings)} tokens")
    x = quantise(f"the embedding of token {arguments.token}", embeddings[arguments.token])
    steps = list(chain(checkpoint, x))
    print(checkpoint.path, describe(steps), sep="\n")

    with contextlib.ExitStack() as stack:
        folder = arguments.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        found = run_job(write_job(folder, x, steps), ["--validate"] if arguments.validate else [])
    compare(found, steps)


if __name__ == "__main__":
    try:
        main()
    except (ExampleError, OSError) as failure:
        sys.exit(f"error: {failure}")
