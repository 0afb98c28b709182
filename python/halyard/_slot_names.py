"""Finds a graph's slots by their labels."""

from ._error import Error


class SlotNames:
    """The core looks up each key of `slots` that is a `str`."""

    def __init__(self) -> None:
        self._slots: dict[str, object | None] = {}  # None for a label that several have.

    def add[T](self, label: str, slot: T) -> T:
        self._slots[label] = None if label in self._slots else slot
        return slot

    def copy(self) -> "SlotNames":
        names = SlotNames()
        names._slots = self._slots.copy()
        return names

    def __getitem__(self, label: str) -> object:
        if (slot := self._slots.get(label)) is not None:
            return slot
        if label in self._slots:
            raise Error("binding_mismatch", f"several slots are called {label!r}")
        raise Error("binding_mismatch", f"no slot is called {label!r}; there are {[*self._slots]}")
