"""The steps from a model to a job's folder."""

import shutil
import sys
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .compiler import BASELINE, DISPENSABLE, RANGES, CompileError, Stage, check_float16, flags_for
from .host_program import read_program
from .job import JobWriter
from .kernels import Kernel, read_kernels
from .onnx_model import Names, Sizes, translate
from .program import Program
from .refusal import Refusal
from .signature import Signature, read_signature
from .touched import narrow_bindings

MLIR_ENDINGS = (".mlir", ".mlirbc")
KEPT = "iree"


@dataclass(frozen=True)
class Options:
    sizes: Sizes
    target: str | None
    fused: bool
    function: str | None
    iree_flags: Sequence[str]
    keep: bool


@dataclass(frozen=True)
class Compiled:
    program: Program
    kernels: dict[str, Kernel]
    module: Path  # For IREE's runtime. It is also a zip file, with the constants in it.


def import_model(model: Path, options: Options, folder: Path, scratch: Path) -> JobWriter:
    """Fills `folder`. Both it and `scratch` exist and are empty."""
    target, is_mlir = options.target or BASELINE, model.suffix in MLIR_ENDINGS
    narrow = target == BASELINE and not is_mlir
    flags = flags_for(target, narrow, options.iree_flags) + ([] if options.fused else [RANGES])
    if is_mlir and options.sizes != Sizes():
        raise Refusal("--dim and --shape are for ONNX; give MLIR its shapes in its types")
    source = Stage(model if is_mlir else scratch / "model.mlirbc")
    names = None if is_mlir else translate(model, options.sizes, narrow, source.file)
    signature = read_signature(source.parse(), options.function)

    # Its fusions can outgrow the target's workgroup memory, for one.
    dispensable = [flag for flag in DISPENSABLE if flag in flags and flag not in options.iree_flags]
    dropped: list[str] = []
    while True:
        try:
            compiled = compile_model(source, signature, flags, scratch)
            break
        except CompileError:
            if not dispensable:
                raise
            dropped.append(dispensable.pop(0))
            flags.remove(dropped[-1])
    for flag in dropped:
        print(f"import: warning: IREE failed with {flag}, and went without", file=sys.stderr)

    program = compiled.program
    names = names or Names(
        [f"input{index}" for index in range(len(program.inputs))],
        [f"output{index}" for index in range(len(program.outputs))],
    )
    with zipfile.ZipFile(compiled.module) as archive:
        writer = JobWriter(folder, compiled.kernels, lambda key: archive.read(f"{key}.bin"))
        writer.write(program, names.inputs, names.outputs)

    if options.keep:
        (folder / KEPT).mkdir()
        shutil.copyfile(source.file, folder / KEPT / f"model{source.file.suffix}")
        shutil.move(compiled.module, folder / KEPT)
        (folder / KEPT / "flags").write_text("".join(f"{flag}\n" for flag in flags))
    return writer


def compile_model(source: Stage, signature: Signature, flags: list[str], scratch: Path) -> Compiled:
    flow = source.advance("flow", flags, scratch / "flow.mlirbc")
    # What is refused is refused here, before time goes into kernels.
    unfused = flow.advance("stream", [*flags, RANGES], scratch / "unfused.mlirbc").parse()
    exact = read_program(unfused, signature)
    check_float16(unfused)
    translated = flow.advance("executable-targets", flags, scratch / "translated.mlirbc")
    module = translated.parse()
    program = read_program(module, signature)
    if RANGES not in flags:
        narrow_bindings(program, exact)

    # Only IREE knows how it stores every type of constant, so they are read from its own module.
    with translated.file.open("wb") as file:
        module.operation.write_bytecode(file)
    binaries = scratch / "binaries"
    dumps = [f"--iree-hal-dump-executable-binaries-to={binaries}", "--iree-vm-emit-polyglot-zip"]
    end = translated.advance("end", [*flags, *dumps], scratch / "model.vmfb")
    return Compiled(program, read_kernels(module, binaries), end.file)
