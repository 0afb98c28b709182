"""Runs IREE's compiler, a few phases at a time."""

import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from iree.compiler import ir
from iree.compiler.tools.binaries import find_tool

from .operations import children
from .refusal import Refusal

# Every Vulkan device meets this profile of IREE's. It has no 64-bit integers.
BASELINE = "vp_android_baseline_2022"
OPTIMISED = "--iree-opt-level=O3"
# With channels first, IREE fails to divide some convolutions among a group's invocations.
CHANNELS_LAST = (
    "--iree-preprocessing-pass-pipeline="
    "builtin.module(iree-preprocessing-transpose-convolution-pipeline)"
)
RANGES = "--iree-scheduling-optimize-bindings=false"
# What the importer reads depends on these, so users cannot set them.
RESERVED = (
    "--iree-execution-model",
    "--iree-hal-target-",
    "--iree-scheduling-optimize-bindings",
    "--iree-stream-resource-alias-mutable-bindings",
    "--iree-vulkan-dispatch-abi",
)
# Lowering takes seconds, unless two of its patterns undo each other for ever.
LOWERING_SECONDS = 600
MOST_LINES, LONGEST_LINE = 6, 300  # Of a diagnostic, which may quote a whole kernel.


class CompileError(Refusal):
    """The compiler itself gave up."""


def flags_for(target: str, narrow: bool, extra: Sequence[str]) -> list[str]:
    for flag in extra:
        if flag.startswith(RESERVED):
            raise Refusal(f"{flag}: the importer has to choose that itself")
    flags = [
        "--iree-hal-target-device=vulkan",
        f"--iree-vulkan-target={target}",
        "--iree-vulkan-dispatch-abi=descriptors",
        OPTIMISED,
        CHANNELS_LAST,
        # The strictest alignment and the shortest range that Vulkan lets a device have.
        "--iree-stream-resource-min-offset-alignment=256",
        f"--iree-stream-resource-max-allocation-size={2**27}",
        *(["--iree-input-demote-i64-to-i32"] if narrow else []),
    ]
    replaced = {flag.partition("=")[0] for flag in extra}
    return [*(flag for flag in flags if flag.partition("=")[0] not in replaced), *extra]


def check_float16(module: Any) -> None:
    """For a target without float16, IREE reads such buffers as float32, and says nothing."""
    devices = map(str, children(module.operation, "util.global"))
    if any(re.search(r"compute = [\w|]*fp16", each) for each in devices):
        return
    for executable in children(module.operation, "stream.executable"):
        if re.search(r"dispatch\.tensor<[^>]*[x<]f16>", str(executable)):
            raise Refusal("it keeps tensors in float16, which needs a --target that has float16")


@dataclass(frozen=True)
class Stage:
    """A file that has been through the compiler as far as `phase`."""

    file: Path
    phase: str = "start"

    def advance(self, phase: str, flags: Sequence[str], file: Path) -> "Stage":
        command = [find_tool("iree-compile"), str(self.file), "-o", str(file), *flags]
        command += [f"--compile-from={self.phase}", f"--compile-to={phase}", "--emit-mlir-bytecode"]
        limit = LOWERING_SECONDS if phase == "input" else None
        try:
            done = subprocess.run(
                command, capture_output=True, errors="replace", check=False, timeout=limit
            )
        except subprocess.TimeoutExpired as error:
            raise CompileError(f"IREE cannot compile it:\n  it hung for {limit} s") from error
        if done.returncode:
            said = re.split(r"Please report issues|Stack dump", done.stderr)[0]
            cause = shortened(said.replace("<unknown>:0: ", ""))
            cause = cause or f"it crashed with status {done.returncode}"
            raise CompileError(f"IREE cannot compile it:\n  {cause}")
        return Stage(file, phase)

    def parse(self) -> Any:
        try:
            return ir.Module.parseFile(str(self.file), ir.Context())
        except ir.MLIRError as error:
            raise Refusal(shortened(str(error))) from error

    def save(self, module: Any) -> None:
        with self.file.open("wb") as file:
            module.operation.write_bytecode(file)


def shortened(diagnostic: str) -> str:
    return "\n  ".join(line[:LONGEST_LINE] for line in diagnostic.splitlines()[:MOST_LINES])
