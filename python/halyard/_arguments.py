"""Argument checks whose errors name the argument."""

import difflib
import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, SupportsIndex

import numpy as np

from ._error import Error

Counts = int | Sequence[int]
"""One number, or one for each dimension."""


def index_in(names: Sequence[str], name: str, what: str) -> int:
    if name in names:
        return names.index(name)
    close = difflib.get_close_matches(str(name), names) if len(names) > 16 else []
    choices = ", ".join(map(repr, close or names))
    raise Error("invalid_argument", f"{what} cannot be {name!r}; try one of {choices}")


def instance[T](value: object, kind: type[T], what: str) -> T:
    if isinstance(value, kind):
        return value
    raise TypeError(f"{what} has to be a {kind.__name__}, not {type(value).__name__}")


def integers(counts: Counts, what: str) -> tuple[int, ...]:
    if isinstance(counts, int):
        return (counts,)
    items: Any = counts if isinstance(counts, Sequence) or np.ndim(counts) else [counts]
    if not all(isinstance(item, SupportsIndex) for item in items):
        raise TypeError(f"{what} has to be an integer or a tuple of them, not {counts!r}")
    return tuple(map(operator.index, items))


def xyz(counts: Counts, what: str, missing: int = 1) -> tuple[int, ...]:
    if type(counts) is int and counts >= 0:
        return counts, missing, missing
    items = integers(counts, what)
    if not 1 <= len(items) <= 3 or min(items) < 0:
        raise Error("invalid_argument", f"{what} takes 1 to 3 numbers from 0 up, not {counts!r}")
    return items + (missing,) * (3 - len(items))


def exactly[T](count: int, items: Sequence[T], what: str) -> Sequence[T]:
    if len(items) != count:
        raise Error("invalid_argument", f"{what} takes {count} values, not {len(items)}")
    return items


def pairs[K, V](mapping: Mapping[K, V] | None, what: str) -> Iterable[tuple[K, V]]:
    if mapping is not None and not isinstance(mapping, Mapping):
        raise TypeError(f"{what} has to be a dict, not {type(mapping).__name__}")
    return () if mapping is None else mapping.items()


def listed(items: object) -> Sequence[Any]:
    """Wraps a single item in a list. A string or a bytes object counts as a single item."""
    is_one = isinstance(items, str | bytes | bytearray | memoryview)
    return items if isinstance(items, Sequence) and not is_one else [items]
