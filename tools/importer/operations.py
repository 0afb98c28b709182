"""Finds things in MLIR."""

from collections.abc import Iterator
from typing import Any


def name_of(op: Any) -> str:
    return str(op.operation.name)


def symbol_of(op: Any) -> str:
    return str(op.attributes["sym_name"].value)


def children(op: Any, *names: str) -> Iterator[Any]:
    for region in op.regions:
        for block in region:
            yield from (child for child in block if name_of(child) in names)
