"""What a compiled model does on the device, as plain data."""

import math
from dataclasses import dataclass, field

import numpy as np

# Kernels reach narrower elements through whole 32-bit words.
WORD = 4


@dataclass(eq=False)
class Memory:
    """One allocation. Ranges of the same object alias, and no others do."""

    size: int
    constant: str | None = None  # The key of its first contents in the compiled module.
    persistent: bool = False  # Made when the model is loaded, not for each inference.


@dataclass(frozen=True)
class Range:
    memory: Memory
    offset: int
    size: int

    @property
    def end(self) -> int:
        return self.offset + self.size

    def part(self, offset: int, size: int) -> "Range":
        return Range(self.memory, self.offset + offset, size)

    def whole_words(self) -> "Range":
        begin = self.offset - self.offset % WORD
        return Range(self.memory, begin, round_up(self.end) - begin)


@dataclass
class Binding:
    range: Range
    reads: bool
    writes: bool
    touched: Range | None = None  # Less than all of `range`, where that is known.


@dataclass
class Dispatch:
    kernel: str
    bindings: list[Binding]  # By binding number.
    push: list[int]


@dataclass
class Copy:
    source: Range
    target: Range


@dataclass
class Fill:
    target: Range
    pattern: int  # Four bytes, the first lowest.


type Command = Dispatch | Copy | Fill


@dataclass(frozen=True)
class ArrayType:
    dtype: str
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape) * np.dtype(self.dtype).itemsize


@dataclass(frozen=True)
class Tensor:
    """An input or an output."""

    range: Range
    type: ArrayType


@dataclass
class Program:
    """Its results are those of running `setup` and then `commands`, one by one."""

    inputs: list[Tensor] = field(default_factory=list)
    outputs: list[Tensor] = field(default_factory=list)
    setup: list[Command] = field(default_factory=list)  # These do not depend on the inputs.
    commands: list[Command] = field(default_factory=list)


def round_up(size: int) -> int:
    return size + -size % WORD


def ranges_of(command: Command) -> list[Range]:
    match command:
        case Dispatch():
            return [binding.range for binding in command.bindings]
        case Copy():
            return [command.source, command.target]
        case Fill():
            return [command.target]
