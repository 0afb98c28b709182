"""Gathers each kernel's SPIR-V, and what IREE keeps outside it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from iree.compiler import ir

from .operations import children, descendants, name_of, symbol_of
from .refusal import Refusal
from .spirv import Spirv

PIPELINE = "translation_info"


@dataclass(frozen=True)
class Kernel:
    spirv: Spirv
    groups: tuple[int, ...]
    subgroup_size: int | None
    is_basic: bool  # One of `basic_functions`.


def read_kernels(module: Any, binaries: Path, basic: Collection[str]) -> dict[str, Kernel]:
    """`module` has its executables translated, and `binaries` is where they were dumped."""
    modules = [Spirv(file.read_bytes()) for file in binaries.glob("*.spv")]
    code = {spirv.entry_point: spirv for spirv in modules}
    return {
        symbol_of(export): read_kernel(variant, export, code, symbol_of(export) in basic)
        for executable in children(module.operation, "hal.executable")
        for variant in children(executable, "hal.executable.variant")
        for export in children(variant, "hal.executable.export")
    }


def read_kernel(variant: Any, export: Any, code: dict[str, Spirv], is_basic: bool) -> Kernel:
    name = symbol_of(export)
    if name not in code:
        raise Refusal(f"IREE made no SPIR-V of its own for the kernel {name}")
    spirv = code[name]
    subgroup_size = subgroup_size_of(variant, export, spirv.uses_subgroups())
    return Kernel(spirv, groups_of(export), subgroup_size, is_basic)


def basic_functions(configured: Any) -> dict[str, Any]:
    """The kernels that IREE's basic pipelines will translate, in a module that is only configured.

    Its other pipelines, for matrix products and subgroup reductions, place their own barriers.
    """
    return {
        symbol_of(function): function
        for function in descendants(configured.operation, "func.func")
        if PIPELINE in function.attributes
        and re.search(r"<Base(Distribute|Vectorize)>", str(function.attributes[PIPELINE]))
    }


def serialise(function: Any) -> None:
    """Has IREE translate one of those for a workgroup of one invocation."""
    text = str(function.attributes[PIPELINE])
    text = re.sub(r"workgroup_size = \[.*?\]", "workgroup_size = [1, 1, 1]", text)
    function.attributes[PIPELINE] = ir.Attribute.parse(text, function.context)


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
