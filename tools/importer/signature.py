"""Chooses the function to import, and reads the types of tensors."""

import re
from dataclasses import dataclass
from typing import Any

from .operations import children, symbol_of
from .program import ArrayType
from .refusal import Refusal

DTYPES = {
    "i1": "bool",
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"{sign}i{bits}": f"int{bits}" for sign in ("", "s") for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
}
# Each gives the dimensions and the element type. Python has no class for the second.
TENSOR_TYPES = (r"tensor<((?:[\d?*]+x)*)(.+)>", r"!torch\.vtensor<(\[[\d?,]*\]|\*),(.+)>")


@dataclass(frozen=True)
class Signature:
    """As the source has it. The compiler forgets the types of unused inputs, and signs."""

    function: str
    inputs: list[ArrayType]
    unsigned_outputs: list[bool]


def read_signature(source: Any, name: str | None) -> Signature:
    public = {
        symbol_of(op): op
        for op in children(source.operation, "func.func", "util.func")
        if "sym_visibility" not in op.attributes
        or op.attributes["sym_visibility"].value == "public"
    }
    if name is None and len(public) == 1:
        [name] = public
    if name is None or name not in public:
        listed = ", ".join(public) or "none"
        raise Refusal(f"--function has to name one of its functions; it has {listed}")
    function = public[name].attributes["function_type"].value
    inputs = [array_type(f"input {n}", kind) for n, kind in enumerate(function.inputs)]
    return Signature(name, inputs, [bool(re.search(r"ui\d+>$", str(t))) for t in function.results])


def array_type(what: str, kind: Any) -> ArrayType:
    parts = next(filter(None, (re.fullmatch(each, str(kind)) for each in TENSOR_TYPES)), None)
    if not parts:
        raise Refusal(f"{what} is {kind}, which is no tensor")
    dimensions, element = parts.groups()
    if "?" in dimensions or "*" in dimensions:
        raise Refusal(f"a dynamic shape cannot be carried over: {what} is {kind}")
    if element not in DTYPES:
        raise Refusal(f"{what} is {kind}, and a job has no type for {element}")
    shape = tuple(map(int, re.findall(r"\d+", dimensions)))
    if 0 in shape:
        raise Refusal(f"{what} is {kind}, and a job's buffers cannot be empty")
    return ArrayType(DTYPES[element], shape)
