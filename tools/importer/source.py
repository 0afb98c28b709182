"""Makes a job of MLIR, with safer and safer settings until it compiles and is right."""

import shutil
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .arithmetic import prevent_fusion, repair_powers
from .check import WrongResults
from .compiler import (
    BASELINE,
    CHANNELS_LAST,
    OPTIMISED,
    RANGES,
    CompileError,
    Stage,
    check_float16,
    flags_for,
)
from .host_program import read_program
from .job import Interface, JobWriter
from .kernels import Kernel, basic_functions, read_kernels, serialise
from .onnx_model import Sizes
from .program import Program
from .races import has_races
from .refusal import Refusal
from .signature import Signature, read_signature
from .touched import narrow_bindings

KEPT = "iree"
FUSION = "fusing operators"
# What the compiler may go without, in the order in which they are given up.
DISPENSABLE = (OPTIMISED, CHANNELS_LAST, FUSION)


@dataclass(frozen=True)
class Options:
    sizes: Sizes
    target: str | None
    fused: bool
    function: str | None
    iree_flags: Sequence[str]
    keep: bool
    check: bool
    device: str | None
    samples: Mapping[str, Path]

    @property
    def is_narrow(self) -> bool:
        """Whether an ONNX model's 64-bit integers get 32 bits."""
        return self.target in (None, BASELINE)


@dataclass(frozen=True)
class Imported:
    job: JobWriter
    verdict: str  # What was checked, or why nothing was.
    given_up: Sequence[str]  # Of DISPENSABLE.
    cause: Refusal | None  # Why they were.


@dataclass(frozen=True)
class Compiled:
    program: Program
    kernels: dict[str, Kernel]
    module: Path  # For IREE's runtime. It is also a zip file, with the constants in it.


class Source:
    """A model in MLIR, of which jobs can be made with one setting after another."""

    def __init__(
        self, stage: Stage, options: Options, scratch: Path, interface: Interface | None = None
    ) -> None:
        """Only what was translated from ONNX has an `interface`."""
        self.stage, self.options, self.scratch, self.interface = stage, options, scratch, interface
        narrow = interface is not None and options.is_narrow
        self.flags = flags_for(options.target or BASELINE, narrow, options.iree_flags)
        self.flags += [] if options.fused else [RANGES]
        self.signature = read_signature(stage.parse(), options.function)
        self.lowered = stage.advance("input", self.flags, scratch / "lowered.mlirbc")
        self.change(repair_powers)

    def change(self, step: Callable[[Any], None]) -> None:
        module = self.lowered.parse()
        step(module)
        self.lowered.save(module)

    def settings(self) -> Iterator[list[str]]:
        """Makes them safer at each step, and gives what they then go without."""
        given_up: list[str] = []
        yield given_up
        for each in DISPENSABLE:
            if each == FUSION:
                self.change(prevent_fusion)
            elif each in self.flags and each not in self.options.iree_flags:
                self.flags.remove(each)
            else:
                continue
            given_up = [*given_up, each]
            yield given_up

    def first_right(self, folder: Path, check: Callable[[JobWriter], str]) -> Imported:
        """Leaves in `folder` the first job that compiles and for which `check` does not raise."""
        failures: list[Refusal] = []
        for given_up in self.settings():
            try:
                job = self.write_job(folder)
                return Imported(job, check(job), given_up, failures[0] if failures else None)
            except (CompileError, WrongResults) as failure:
                failures.append(failure)
        raise next((each for each in failures if isinstance(each, WrongResults)), failures[-1])

    def write_job(self, folder: Path) -> JobWriter:
        compiled = compile_model(self.lowered, self.signature, self.flags, self.scratch)
        program = compiled.program
        interface = self.interface or Interface(
            [f"input{index}" for index in range(len(program.inputs))],
            [f"output{index}" for index in range(len(program.outputs))],
            {},
        )
        shutil.rmtree(folder)
        folder.mkdir()
        with zipfile.ZipFile(compiled.module) as archive:
            writer = JobWriter(folder, compiled.kernels, lambda key: archive.read(f"{key}.bin"))
            writer.write(program, interface)

        if self.options.keep:
            (folder / KEPT).mkdir()
            shutil.copyfile(self.stage.file, folder / KEPT / f"model{self.stage.file.suffix}")
            shutil.move(compiled.module, folder / KEPT)
            (folder / KEPT / "flags").write_text("".join(f"{flag}\n" for flag in self.flags))
        return writer


def compile_model(source: Stage, signature: Signature, flags: list[str], scratch: Path) -> Compiled:
    flow = source.advance("flow", flags, scratch / "flow.mlirbc")
    # What is refused is refused here, before time goes into kernels.
    unfused = flow.advance("stream", [*flags, RANGES], scratch / "unfused.mlirbc").parse()
    exact = read_program(unfused, signature)
    check_float16(unfused)
    configured = flow.advance("executable-configurations", flags, scratch / "configured.mlirbc")
    basic = basic_functions(module := configured.parse())
    compiled = compile_kernels(configured, signature, basic, flags, scratch)
    if racing := [
        name for name, k in compiled.kernels.items() if k.is_basic and has_races(k.spirv)
    ]:
        for name in racing:
            serialise(basic[name])
        configured.save(module)
        compiled = compile_kernels(configured, signature, basic, flags, scratch)
    if RANGES not in flags:
        narrow_bindings(compiled.program, exact)
    return compiled


def compile_kernels(
    source: Stage, signature: Signature, basic: Collection[str], flags: list[str], scratch: Path
) -> Compiled:
    translated = source.advance("executable-targets", flags, scratch / "translated.mlirbc")
    module = translated.parse()
    program = read_program(module, signature)

    # Only IREE knows how it stores every type of constant, so they are read from its own module.
    translated.save(module)
    binaries = scratch / "binaries"
    shutil.rmtree(binaries, ignore_errors=True)  # Those of other settings.
    dumps = [f"--iree-hal-dump-executable-binaries-to={binaries}", "--iree-vm-emit-polyglot-zip"]
    end = translated.advance("end", [*flags, *dumps], scratch / "model.vmfb")
    return Compiled(program, read_kernels(module, binaries, basic), end.file)
