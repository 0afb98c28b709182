"""Gathers each kernel's SPIR-V, and what IREE keeps outside it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .operations import children, name_of, symbol_of
from .refusal import Refusal
from .spirv import Spirv


@dataclass(frozen=True)
class Kernel:
    spirv: Spirv
    groups: tuple[int, ...]
    subgroup_size: int | None


def read_kernels(module: Any, binaries: Path) -> dict[str, Kernel]:
    """`module` has its executables translated, and `binaries` is where they were dumped."""
    modules = [Spirv(file.read_bytes()) for file in binaries.glob("*.spv")]
    code = {spirv.entry_point: spirv for spirv in modules}
    return {
        symbol_of(export): read_kernel(variant, export, code)
        for executable in children(module.operation, "hal.executable")
        for variant in children(executable, "hal.executable.variant")
        for export in children(variant, "hal.executable.export")
    }


def read_kernel(variant: Any, export: Any, code: dict[str, Spirv]) -> Kernel:
    name = symbol_of(export)
    if name not in code:
        raise Refusal(f"IREE made no SPIR-V of its own for the kernel {name}")
    spirv = code[name]
    return Kernel(
        spirv, groups_of(export), subgroup_size_of(variant, export, spirv.uses_subgroups())
    )


def groups_of(export: Any) -> tuple[int, ...]:
    *body, result = export.regions[0].blocks[0].operations
    known = {
        op.result: op.attributes["value"].value for op in body if name_of(op) == "arith.constant"
    }
    if not all(count in known for count in result.operands):
        kernel = symbol_of(export)
        raise Refusal(f"a workgroup count computed at run time cannot be carried over: {kernel}")
    return tuple(known[count] for count in result.operands)


def subgroup_size_of(variant: Any, export: Any, uses_subgroups: bool) -> int | None:
    """Where IREE asks for no size, its code still counts on the target's.

    Requiring that size makes another device refuse the job, and not compute nonsense.
    """
    if "subgroup_size" in export.attributes:
        return int(export.attributes["subgroup_size"].value)
    if not uses_subgroups:
        return None
    target = str(variant.attributes["target"])
    choices = re.search(r"subgroup_size_choices = \[(\d+)", target)
    if not choices:
        raise Refusal(f"the kernel {symbol_of(export)} uses subgroups of an unknown size")
    return int(choices[1])
