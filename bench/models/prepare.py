"""Makes a Case: the half of a comparison that needs the compiler, and no device."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import onnx
import onnxruntime
from case import ABIS, BINDINGS, Case
from iree.compiler.tools.binaries import find_tool
from networks import Network

IMPORTER = Path(__file__).resolve().parents[2] / "tools" / "import_model.py"
REUSE = "--iree-torch-externalize-transients"
EMPTY = "func.func @nothing() { return }"


def compile_again(kept: Path, abi: str, extra: list[str], module: Path) -> None:
    option = "--iree-vulkan-dispatch-abi="
    flags = [flag for flag in (kept / "flags").read_text().split() if not flag.startswith(option)]
    command = [find_tool("iree-compile"), kept / "model.mlirbc", *flags, option + abi, *extra]
    subprocess.run([*command, "-o", module], check=True)


def prepare(network: Network, target: str | None, case: Case) -> None:
    case.folder.mkdir(parents=True)
    model = case.folder / "model.onnx"
    onnx.save(network.model, model)
    for bindings in BINDINGS:
        folder = case.job(bindings).parent
        options = [
            *network.options,
            "--bindings",
            bindings,
            *(["--target", target] if target else []),
        ]
        command: list[str | Path] = [
            sys.executable,
            IMPORTER,
            model,
            "-o",
            folder,
            "--keep",
            "--no-check",  # The comparison is one.
            *options,
        ]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        kept = folder / "iree"
        # This is the very module that the job's kernels were taken from.
        (kept / "model.vmfb").rename(case.module(bindings, "descriptors"))
        compile_again(kept, "bda", [], case.module(bindings, "bda"))
        if bindings == "fused":
            for abi in ABIS:
                compile_again(kept, abi, [REUSE], case.module("reused", abi))
        shutil.rmtree(kept)
    command = [
        find_tool("iree-compile"),
        "-",
        "--iree-hal-target-device=vulkan",
        "-o",
        case.empty_module,
    ]
    subprocess.run(command, input=EMPTY, text=True, check=True)

    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    names = [output.name for output in session.get_outputs()]
    case.save("expected", dict(zip(names, session.run(names, network.inputs), strict=True)))
    model.unlink()

    # The importer may have narrowed an input's type.
    _comment, _, text = case.job("fused").read_text().partition("\n")
    buffers = json.loads(text)["buffers"]
    case.save(
        "inputs", {name: x.astype(buffers[name]["dtype"]) for name, x in network.inputs.items()}
    )
