"""Writes a Program as a job: job.json, with its kernels and constants in folders beside it."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .kernels import Kernel
from .program import (
    Binding,
    Command,
    Copy,
    Dispatch,
    Fill,
    Memory,
    Program,
    Range,
    Tensor,
    ranges_of,
    round_up,
)
from .repairs import repaired_code

JOB_FILE, KERNELS, CONSTANTS = "job.json", "kernels", "constants"
FIRST_LINE = "// Imported from a model. Importing into this folder again replaces it.\n"

type Json = dict[str, object]


@dataclass(frozen=True)
class Interface:
    """All by the model's own names."""

    inputs: Sequence[str]
    outputs: Sequence[str]
    bounds: Mapping[str, tuple[int, int]]  # The least and greatest values of inputs of integers.


class JobWriter:
    def __init__(
        self, folder: Path, kernels: Mapping[str, Kernel], read_constant: Callable[[str], bytes]
    ) -> None:
        self.folder = folder
        self.kernels = kernels
        self.read_constant = read_constant
        self.shaders: dict[str, str] = {}
        self.buffers: dict[str, Json] = {}
        self.inputs: dict[str, str] = {}  # The buffer of each, by its name in the model.
        self.outputs: dict[str, str] = {}
        self.bounds: dict[str, tuple[int, int]] = {}  # By buffer.
        self.names: dict[Memory, str] = {}
        self.sizes: dict[str, int] = {}
        self.contents: dict[Memory, NDArray[np.uint8]] = {}

    def write(self, program: Program, interface: Interface) -> None:
        (self.folder / KERNELS).mkdir()
        (self.folder / CONSTANTS).mkdir()
        setup = self.evaluate(program.setup)
        commands: list[Command] = []
        for name, tensor in zip(interface.inputs, program.inputs, strict=True):
            if slot := self.declare(name, "input", tensor):
                commands.append(Copy(slot, tensor.range))
        commands += setup + program.commands
        for name, tensor in zip(interface.outputs, program.outputs, strict=True):
            if slot := self.declare(name, "output", tensor):
                commands.append(Copy(tensor.range, slot))
        listed = [self.command(each) for each in commands if not is_empty(each)]
        self.bounds = {self.inputs[name]: each for name, each in interface.bounds.items()}
        parts: dict[str, Mapping[str, object]] = {"shaders": self.shaders, "buffers": self.buffers}
        text = text_of(parts | ({"bounds": self.bounds} if self.bounds else {}), listed)
        (self.folder / JOB_FILE).write_text(text, "utf-8")

    def evaluate(self, setup: list[Command]) -> list[Command]:
        """Does fills and copies of constants now. Returns what has to be left to the device.

        That is all or nothing, as the job repeats it and a kernel may work in place.
        """
        if any(isinstance(command, Dispatch) for command in setup):
            return setup
        for command in setup:
            if isinstance(command, Copy):
                self.bytes_of(command.target)[:] = self.bytes_of(command.source)
            elif isinstance(command, Fill):
                pattern = np.array([command.pattern], "<u4").view(np.uint8)
                self.bytes_of(command.target)[:] = np.resize(pattern, command.target.size)
        return []

    def bytes_of(self, place: Range) -> NDArray[np.uint8]:
        memory = place.memory
        if memory not in self.contents:
            self.contents[memory] = np.zeros(round_up(memory.size), np.uint8)
            if memory.constant:
                stored = np.frombuffer(self.read_constant(memory.constant), np.uint8, memory.size)
                self.contents[memory][: memory.size] = stored
        return self.contents[memory][place.offset : place.end]

    def add_buffer(self, wanted: str, memory: Memory, size: int) -> str:
        name = wanted
        while name in self.sizes:
            name += "_"
        self.names[memory], self.sizes[name] = name, size
        return name

    def declare(self, name: str, role: str, tensor: Tensor) -> Range | None:
        """Returns the new slot if kernels cannot use it directly, so that a copy is needed."""
        memory = tensor.range.memory
        direct = (
            tensor.range == Range(memory, 0, round_up(memory.size))
            and not memory.persistent
            and memory not in self.names
        )
        slot = memory if direct else Memory(tensor.range.size)
        # An output's name becomes a file's, and --input splits its argument at the first "=".
        buffer = self.add_buffer(re.sub(r"[/\\=]", "_", name), slot, tensor.range.size)
        (self.inputs if role == "input" else self.outputs)[name] = buffer
        self.buffers[buffer] = {
            "dtype": tensor.type.dtype,
            "shape": list(tensor.type.shape),
            "role": role,
        }
        return None if direct else Range(slot, 0, tensor.range.size)

    def buffer(self, memory: Memory) -> str:
        if memory in self.names:
            return self.names[memory]
        size = round_up(memory.size)
        kind = CONSTANTS if memory.persistent else "scratch"
        number = sum(name.startswith(kind) for name in self.buffers)
        name = self.add_buffer(f"{kind}{number}", memory, size)
        if memory.persistent:
            file = f"{CONSTANTS}/{name}.npy"
            np.save(self.folder / file, self.bytes_of(Range(memory, 0, size)))
            del self.contents[memory]
            self.buffers[name] = {"file": file}
        else:
            self.buffers[name] = {"dtype": "uint8", "shape": [size], "role": "transient"}
        return name

    def range(self, place: Range) -> Json | str:
        name = self.buffer(place.memory)
        if place.size == self.sizes[name]:
            return name
        return {"buffer": name, "offset": place.offset, "size": place.size}

    def binding(self, binding: Binding) -> Json | str:
        place = binding.range
        bound = place.part(0, min(round_up(place.size), round_up(place.memory.size) - place.offset))
        touched = binding.touched.whole_words() if binding.touched else bound
        if touched == bound or touched.size == 0:
            return self.range(bound)
        whole = self.range(bound)
        part = {"offset": touched.offset - bound.offset, "size": touched.size}
        return ({"buffer": whole} if isinstance(whole, str) else whole) | {"touched": part}

    def command(self, command: Command) -> Json:
        match command:
            case Copy():
                return {"copy": self.range(command.source), "to": self.range(command.target)}
            case Fill():
                return {"fill": self.range(command.target), "value": command.pattern}
            case Dispatch():
                return self.dispatch(command)

    def dispatch(self, dispatch: Dispatch) -> Json:
        kernel = self.kernels[dispatch.kernel]
        name = re.sub(r"[^\w]", "_", dispatch.kernel.replace("$async", ""), flags=re.ASCII)[:200]
        if name not in self.shaders:
            self.shaders[name] = f"{KERNELS}/{name}.spv"
            (self.folder / self.shaders[name]).write_bytes(repaired_code(kernel))
        bind = [self.binding(dispatch.bindings[number]) for number in kernel.spirv.bindings()]
        listed: Json = {"dispatch": name, "groups": kernel.groups, "bind": bind}
        if kernel.spirv.has_push_constants():
            listed["push"] = [dispatch.push]  # One array.
        if kernel.subgroup_size:
            listed["subgroup_size"] = kernel.subgroup_size
        return listed


def is_empty(command: Command) -> bool:
    return all(place.size == 0 for place in ranges_of(command))


def text_of(parts: Mapping[str, Mapping[str, object]], commands: list[Json]) -> str:
    """One line for each shader, buffer and command."""

    def lines(items: list[str]) -> str:
        return ",\n".join(f"    {item}" for item in items)

    def members(items: Mapping[str, object]) -> str:
        return lines([f"{json.dumps(key)}: {json.dumps(value)}" for key, value in items.items()])

    text = "".join(f'  "{key}": {{\n{members(part)}\n  }},\n' for key, part in parts.items())
    listed = lines([json.dumps(each) for each in commands])
    return f'{FIRST_LINE}{{\n{text}  "commands": [\n{listed}\n  ]\n}}\n'
