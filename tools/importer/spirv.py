"""The little that has to be read from IREE's SPIR-V."""

from collections.abc import Iterator

import numpy as np

from .refusal import Refusal

BOUND_WORD, HEADER_WORDS = 3, 5
OP_ENTRY_POINT, OP_CAPABILITY, OP_CONSTANT, OP_FUNCTION, OP_VARIABLE = 15, 17, 43, 54, 59
OP_LOAD, OP_STORE, OP_ACCESS_CHAIN, OP_DECORATE = 61, 62, 65, 71
OP_CONTROL_BARRIER, OP_LABEL, OP_RETURN = 224, 248, 253
PUSH_CONSTANT_CLASS, BUILT_IN_DECORATION, BINDING_DECORATION = 9, 11, 33
OP_EXECUTION_MODE, LOCAL_SIZE_MODE = 16, 17
WORKGROUP_BUILT_INS = {24, 26}  # NumWorkgroups and WorkgroupId.
SUBGROUP_CAPABILITIES = {*range(61, 69), 6022}  # GroupNonUniform and so on; CooperativeMatrixKHR.


def instruction(opcode: int, *operands: int) -> list[int]:
    return [(len(operands) + 1) << 16 | opcode, *operands]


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

    def new_id(self) -> int:
        self.words[BOUND_WORD] += 1
        return self.words[BOUND_WORD] - 1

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

    def workgroup_size(self) -> list[int]:
        [size] = [
            each[2:] for each in self.operands(OP_EXECUTION_MODE) if each[1] == LOCAL_SIZE_MODE
        ]
        return size

    def has_push_constants(self) -> bool:
        return any(each[2] == PUSH_CONSTANT_CLASS for each in self.operands(OP_VARIABLE))

    def uses_subgroups(self) -> bool:
        return any(each[0] in SUBGROUP_CAPABILITIES for each in self.operands(OP_CAPABILITY))
