"""The little that has to be read from IREE's SPIR-V."""

from collections.abc import Iterator

import numpy as np

from .refusal import Refusal

HEADER_WORDS = 5
OP_ENTRY_POINT, OP_CAPABILITY, OP_VARIABLE, OP_DECORATE = 15, 17, 59, 71
PUSH_CONSTANT_CLASS, BINDING_DECORATION = 9, 33
SUBGROUP_CAPABILITIES = {*range(61, 69), 6022}  # GroupNonUniform and so on; CooperativeMatrixKHR.


class Spirv:
    """A module with one entry point."""

    def __init__(self, code: bytes) -> None:
        self.words: list[int] = np.frombuffer(code, "<u4").tolist()
        entries = [np.array(each[2:], "<u4").tobytes() for each in self.operands(OP_ENTRY_POINT)]
        names = [entry.partition(b"\0")[0] for entry in entries]
        if len(names) != 1:
            listed = b", ".join(names).decode()
            raise Refusal(f"kernels that share a module cannot be carried over: {listed}")
        self.entry_point = names[0].decode()
        self.entry_words = 4 + len(names[0]) // 4  # Of OpEntryPoint, up to its interface.

    def code(self) -> bytes:
        return np.array(self.words, "<u4").tobytes()

    def instructions(self) -> Iterator[tuple[int, slice]]:
        """Each one's opcode, and its place among the words."""
        at = HEADER_WORDS
        while at < len(self.words):
            length, opcode = divmod(self.words[at], 2**16)
            yield opcode, slice(at, at + length)
            at += length

    def find(self, opcode: int) -> Iterator[slice]:
        return (place for found, place in self.instructions() if found == opcode)

    def operands(self, opcode: int) -> list[list[int]]:
        return [self.words[place][1:] for place in self.find(opcode)]

    def bindings(self) -> list[int]:
        """The numbers that it declares. IREE leaves out those that it never uses."""
        decorations = self.operands(OP_DECORATE)
        return sorted({each[2] for each in decorations if each[1] == BINDING_DECORATION})

    def has_push_constants(self) -> bool:
        return any(each[2] == PUSH_CONSTANT_CLASS for each in self.operands(OP_VARIABLE))

    def uses_subgroups(self) -> bool:
        return any(each[0] in SUBGROUP_CAPABILITIES for each in self.operands(OP_CAPABILITY))
