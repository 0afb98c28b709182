"""Finds things in MLIR."""

from collections.abc import Iterator
from typing import Any

from iree.compiler import ir


def name_of(op: Any) -> str:
    return str(op.operation.name)


def symbol_of(op: Any) -> str:
    return str(op.attributes["sym_name"].value)


def children(op: Any, *names: str) -> Iterator[Any]:
    for region in op.regions:
        for block in region:
            yield from (child for child in block if name_of(child) in names)


def descendants(op: Any, prefix: str) -> list[Any]:
    """The operations at any depth whose names start so."""
    found = []

    def visit(each: Any) -> Any:
        if name_of(each).startswith(prefix):
            found.append(each)
        return ir.WalkResult.ADVANCE

    op.walk(visit)
    return found
