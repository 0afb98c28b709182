"""The little that has to be read from IREE's SPIR-V, and two repairs."""

from collections.abc import Iterator

import numpy as np

from .refusal import Refusal

HEADER_WORDS, VERSION_WORD, VERSION_1_4 = 5, 1, 0x10400
OP_ENTRY_POINT, OP_CAPABILITY, OP_VARIABLE, OP_DECORATE = 15, 17, 59, 71
OP_LOAD, OP_STORE, OP_ACCESS_CHAIN = 61, 62, 65
INPUT_CLASS, FUNCTION_CLASS, PUSH_CONSTANT_CLASS = 1, 7, 9
COHERENT_DECORATION, BINDING_DECORATION, NO_WRAP_DECORATIONS = 23, 33, {4469, 4470}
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

    def find(self, opcode: int) -> Iterator[slice]:
        at = HEADER_WORDS
        while at < len(self.words):
            length, found = divmod(self.words[at], 2**16)
            if found == opcode:
                yield slice(at, at + length)
            at += length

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

    def repaired_code(self) -> bytes:
        words = self.with_true_version()
        # Decorations follow the entry point, which is all that may have grown.
        at = next(self.find(OP_DECORATE)).start + len(words) - len(self.words)
        for variable in self.accumulators():
            words[at:at] = [3 << 16 | OP_DECORATE, variable, COHERENT_DECORATION]
        return np.array(words, "<u4").tobytes()

    def accumulators(self) -> list[int]:
        """The bindings' variables that it both loads and stores.

        Some of IREE's loops keep their sum in the output. NVIDIA's driver 580 gets such a sum
        wrong, unless the variable is coherent.
        """
        base = {each[1]: each[2] for each in self.operands(OP_ACCESS_CHAIN)}
        loaded = {base.get(each[2]) for each in self.operands(OP_LOAD)}
        stored = {base.get(each[0]) for each in self.operands(OP_STORE)}
        bound = [each[0] for each in self.operands(OP_DECORATE) if each[1] == BINDING_DECORATION]
        return [variable for variable in bound if variable in loaded & stored]

    def with_true_version(self) -> list[int]:
        """For a recent target, IREE writes version 1.4 and claims less, which is invalid.

        Such a module gets that version, whose entry points list every global variable.
        """
        words = self.words.copy()
        [place] = self.find(OP_ENTRY_POINT)
        entry, interface = words[place][1 : self.entry_words], words[place][self.entry_words :]
        classes = {each[1]: each[2] for each in self.operands(OP_VARIABLE)}
        is_recent = any(classes[each] != INPUT_CLASS for each in interface) or any(
            each[1] in NO_WRAP_DECORATIONS for each in self.operands(OP_DECORATE)
        )
        if is_recent and words[VERSION_WORD] < VERSION_1_4:
            words[VERSION_WORD] = VERSION_1_4
            entry += [variable for variable, kind in classes.items() if kind != FUNCTION_CLASS]
            words[place] = [(len(entry) + 1) << 16 | OP_ENTRY_POINT, *entry]
        return words
