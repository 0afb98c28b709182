"""Checks that an array has the type that a shader, a format or a copy's destination expects."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from . import _core
from ._arrays import Dtype, Shape
from ._error import Error

Repeats = Sequence[tuple[int, int]]
Field = tuple[str, int, Repeats]
"""As C++'s BlockField: a type, an offset, and a stride and a count for each axis."""


def _scalar_of(dtype: Dtype) -> str:
    """No shader has a type as wide as a long double, so the widest that there is stands for it."""
    if dtype.kind == "c":
        dtype = np.finfo(dtype).dtype
    if dtype.kind in "biuf" and dtype.itemsize <= 8:
        return dtype.name
    return {"m": "int64", "M": "int64", "V": "uint8"}.get(dtype.kind, "float64")


def _fields_of(dtype: Dtype, offset: int = 0, repeats: Repeats = ()) -> Iterator[Field]:
    if dtype.subdtype:
        element = dtype.subdtype[0]
        count = dtype.itemsize // element.itemsize
        if count:
            yield from _fields_of(element, offset, (*repeats, (element.itemsize, count)))
    elif dtype.fields:
        for name in dtype.names or ():
            member, start, *_ = dtype.fields[name]
            yield from _fields_of(member, offset + start, repeats)
    elif dtype.kind == "c":
        yield _scalar_of(dtype), offset, (*repeats, (dtype.itemsize // 2, 2))
    elif dtype.itemsize:
        # A void type may be padding of any size.
        size = ((1, dtype.itemsize),) if dtype.kind == "V" else ()
        yield _scalar_of(dtype), offset, (*repeats, *size)


def _key_of(dtype: Dtype, shape: Shape) -> tuple[Dtype, Shape]:
    """The length of the first axis does not count."""
    return dtype, shape and (1, *shape[1:])


class Expected:
    """The types that a shader, format or destination expects in the bytes of a range."""

    def __init__(
        self,
        what: str,
        fields: Sequence[Field],
        *,
        reinterpreted: bool = False,
        packed: bool = False,
        rows: bool = False,
    ) -> None:
        """With `rows`, each row of an array with two axes has to be a whole element, or several."""
        self._what, self._fields, self._rows = what, fields, rows
        self._flags = {"reinterpreted": reinterpreted, "packed": packed}
        self._types = {np.dtype(field[0]) for field in fields}
        self._passed: set[tuple[Dtype, Shape]] = set()
        is_plain = len(self._types) == 1 and not reinterpreted and not packed
        self.dtype = next(iter(self._types)) if is_plain else None
        """The expected dtype, if there is exactly one."""

    def has_passed(self, dtype: Dtype, shape: Shape) -> bool:
        """Whether `check` is known to pass, whatever the contents."""
        return not self._fields or _key_of(dtype, shape) in self._passed

    def check(self, dtype: Dtype, shape: Shape, label: str = "", contents: bytes = b"") -> None:
        """`contents` are the first bytes, if the host has them."""
        if self.has_passed(dtype, shape) or 0 in shape:
            return
        key = _key_of(dtype, shape)
        element, axes = key
        if self._rows and len(axes) == 2:
            element, axes = np.dtype((dtype, axes[1])), (1,)
        try:
            _core.check_array(
                fields=list(_fields_of(element)),
                element_size=element.itemsize,
                shape=axes,
                contents=contents,
                block=self._fields,
                **self._flags,
            )
        except Error as error:
            given = f"{label!r}, which is {dtype}," if label else f"an array of {dtype}"
            message = f"{given} does not suit {self._what}: {error.message}"
            raise Error("binding_mismatch", f"{message}; {self._fix(dtype, error)}") from None
        goes_by_contents = len(self._types) > 1 and dtype.names is None
        if not goes_by_contents and len(self._passed) < 64:
            self._passed.add(key)

    def _fix(self, given: Dtype, error: Error) -> str:
        as_bytes = "or pass its bytes as they are with .view(np.uint8)"
        if error.code == "misaligned":
            return f"pad it or change the declared layout, {as_bytes}"
        if len(self._types) > 1 or given.names:
            return f"use a structured dtype with the same members, {as_bytes}"
        (wanted,) = self._types
        scaled = ", after any scaling" if given.kind == "f" and wanted.kind != "f" else ""
        return (
            f"convert its values with .astype(np.{wanted}){scaled}, "
            f"or keep its bytes with .view(np.{wanted})"
        )


@lru_cache(maxsize=64)
def elements_of(dtype: Dtype, what: str) -> Expected:
    """Any number of elements of one type."""
    fields = _fields_of(np.dtype(np.uint8) if dtype == np.bool else dtype, 0, [(dtype.itemsize, 0)])
    return Expected(what, list(fields))


def same_as(dtype: Dtype, what: str) -> Expected:
    """The types that may be copied into a range of this dtype. Raw bytes accept any type."""
    is_raw = dtype.names is None and (dtype == np.uint8 or dtype.kind == "V")
    return _ANYTHING if is_raw else elements_of(dtype, what)


_ANYTHING = Expected("", ())
