"""Follows the host code of a module in IREE's stream dialect, and notes what it asks of the device.

For a static model that code is a straight line over constants. Anything else is refused.
"""

from collections.abc import Callable
from typing import Any

from iree.compiler import ir
from iree.compiler.dialects import cf, stream, util  # noqa: F401 (they name operations' operands)

from .operations import children, name_of, symbol_of
from .program import (
    ArrayType,
    Binding,
    Command,
    Copy,
    Dispatch,
    Fill,
    Memory,
    Program,
    Range,
    Tensor,
)
from .refusal import Refusal
from .signature import Signature, array_type

READ, WRITE = 1, 2  # The bits of a resource's access.

# These order work, check arguments or free memory, all of which Halyard does itself.
IGNORED = {
    "hal.buffer_view.assert",
    "hal.devices.get",
    "hal.element_type",
    "hal.encoding_type",
    "hal.fence.await",
    "hal.fence.create",
    "hal.fence.signal",
    "stream.cmd.discard",
    "stream.cmd.flush",
    "stream.cmd.invalidate",
    "stream.resource.dealloca",
    "stream.timepoint.chain_external",
    "stream.timepoint.export",
    "stream.timepoint.immediate",
    "stream.timepoint.import",
    "stream.timepoint.join",
    "stream.yield",
    "util.null",
}

# Why an operation is refused, by the start of its name.
CAUSES = {
    "cf.assert": "a check made on the host",
    "cf.": "control flow",
    "scf.": "control flow",
    "hal.buffer_view.dim": "a dynamic shape",
    "stream.resource.load": "host-side computation on a tensor's values",
    "stream.resource.store": "host-side computation on a tensor's values",
    "stream.cmd.parameter.": "weights in a parameter file",
    "arith.": "host-side computation",
    "math.": "host-side computation",
}


def read_program(module: Any, signature: Signature) -> Program:
    """Also names the module's constants, which makes the compiler store them as files."""
    return Reader(module).read(signature)


def refuse(op: Any, cause: str | None = None) -> Refusal:
    name = name_of(op)
    causes = (text for start, text in CAUSES.items() if name.startswith(start))
    cause = cause or next(causes, "an unknown operation")
    place = str(op.location)[4:-1][:200]
    where = "" if place in ("unknown", '""') else f" at {place}"
    return Refusal(f"{cause} cannot be carried over: {name}{where}")


def tensor_of(what: str, encoding: Any, place: Range) -> Tensor:
    kind = array_type(what, encoding.value)
    if kind.size != place.size:
        raise Refusal(f"{what} is {encoding.value}, but IREE keeps it in {place.size} bytes")
    return Tensor(place, kind)


def with_sign(tensor: Tensor, is_unsigned: bool) -> Tensor:
    dtype = "u" + tensor.type.dtype.removeprefix("u") if is_unsigned else tensor.type.dtype
    return Tensor(tensor.range, ArrayType(dtype, tensor.type.shape))


class Reader:
    def __init__(self, module: Any) -> None:
        self.module = module.operation
        self.functions = {symbol_of(op): op for op in children(self.module, "util.func")}
        self.program = Program()
        self.loading = True
        self.values: dict[Any, Any] = {}  # Integers, Ranges, Tensors and the inputs' numbers.
        self.globals: dict[str, Any] = {}
        self.constants: dict[Any, str] = {}
        self.steps: dict[str, Callable[[Any], list[Any] | None]] = {
            "arith.constant": self.scalar,
            "stream.cmd.concurrent": lambda op: self.run(op.body, []),
            "stream.cmd.copy": self.copy,
            "stream.cmd.dispatch": self.dispatch,
            "stream.cmd.execute": lambda op: self.run(op.body, self.all(op.resource_operands)),
            "stream.cmd.fill": self.fill,
            "stream.cmd.serial": lambda op: self.run(op.body, []),
            "stream.resource.alloc": self.allocate,
            "stream.resource.alloca": self.allocate,
            "stream.resource.subview": self.subview,
            "stream.resource.try_map": self.map_constant,
            "stream.tensor.export": self.export_tensor,
            "stream.tensor.import": self.import_tensor,
            "stream.timepoint.await": lambda op: self.all(op.resource_operands),
            "util.buffer.constant": self.constant,
            "util.call": self.call,
            "util.global.load": self.load,
            "util.global.store": self.store,
            "util.optimization_barrier": lambda op: self.all(op.operands),
        }

    def read(self, signature: Signature) -> Program:
        function = self.functions[signature.function]
        for kind in function.function_type.value.results:
            if str(kind) != "!hal.buffer_view":
                raise Refusal(f"an output is {kind}, which is no tensor")
        for initializer in children(self.module, "util.initializer"):
            self.run(initializer.regions[0], [])
        self.loading = False
        inputs = self.program.inputs
        inputs += [Tensor(Range(Memory(t.size), 0, t.size), t) for t in signature.inputs]
        results = self.run(function.body, list(range(len(inputs))))
        # An input may be returned as it came.
        outputs = [inputs[each] if isinstance(each, int) else each for each in results]
        self.program.outputs = list(map(with_sign, outputs, signature.unsigned_outputs))
        inputs[:] = map(with_sign, inputs, [t.dtype.startswith("u") for t in signature.inputs])
        return self.program

    def run(self, region: Any, arguments: list[Any]) -> list[Any]:
        """Returns what the region returns."""
        block = region.blocks[0]
        while True:
            self.values.update(zip(block.arguments, arguments, strict=True))
            *body, last = block.operations
            for op in body:
                self.step(op)
            if name_of(last) in ("util.return", "stream.yield"):
                return self.all(last.operands)
            # The one branch that is followed asks whether constants could be mapped.
            if name_of(last) != "cf.cond_br" or self.values.get(last.condition) is not True:
                raise refuse(last)
            block, arguments = last.successors[0], self.all(last.trueDestOperands)

    def step(self, op: Any) -> None:
        if name_of(op) in IGNORED:
            return
        if name_of(op) not in self.steps:
            raise refuse(op)
        results = self.steps[name_of(op)](op) or []
        self.values.update(zip(op.results, results, strict=False))

    def all(self, operands: Any) -> list[Any]:
        return [self.values.get(operand) for operand in operands]

    def range(self, resource: Any, offset: Any, size: Any) -> Range:
        whole: Range = self.values[resource]
        return whole.part(self.values[offset], self.values[size])

    def add(self, command: Command) -> None:
        (self.program.setup if self.loading else self.program.commands).append(command)

    def scalar(self, op: Any) -> list[Any]:
        value = op.attributes["value"]
        if not isinstance(value, ir.IntegerAttr | ir.BoolAttr):
            raise refuse(op)
        return [int(value.value)]

    def constant(self, op: Any) -> list[Any]:
        # The compiler merges equal constants, so those need equal names.
        value = op.attributes["value"]
        key = self.constants.setdefault(value, f"constants{len(self.constants)}")
        op.attributes["name"] = ir.StringAttr.get(key, op.context)
        op.attributes["mime_type"] = ir.StringAttr.get("application/octet-stream", op.context)
        return [key]

    def map_constant(self, op: Any) -> list[Any]:
        offset, size = self.values[op.source_offset], self.values[op.result_size]
        memory = Memory(offset + size, self.values[op.source], persistent=True)
        return [True, Range(memory, offset, size)]

    def allocate(self, op: Any) -> list[Any]:
        size = self.values[op.storage_size]
        return [Range(Memory(size, persistent=self.loading), 0, size)]

    def subview(self, op: Any) -> list[Any]:
        return [self.range(op.source, op.source_offset, op.result_size)]

    def call(self, op: Any) -> list[Any]:
        callee = self.functions.get(op.callee.value)
        if callee is None or not callee.body.blocks:
            raise refuse(op, f"a call to the host function {op.callee.value}")
        return self.run(callee.body, self.all(op.operands))

    def load(self, op: Any) -> list[Any]:
        name = op.global_.value
        if name not in self.globals:
            raise refuse(op, f"the state in {name}")
        return [self.globals[name]]

    def store(self, op: Any) -> None:
        if not self.loading:
            raise refuse(op, f"the state in {op.global_.value}")
        self.globals[op.global_.value] = self.values.get(op.value)

    def import_tensor(self, op: Any) -> list[Any]:
        source = self.values[op.source]
        if isinstance(source, Tensor):
            return [source.range]
        # The compiler may have changed the type, as it makes float32 of float64.
        place, size = self.program.inputs[source].range, self.values[op.result_size]
        place.memory.size = size
        place = place.part(0, size)
        self.program.inputs[source] = tensor_of(f"input {source}", op.result_encoding, place)
        return [place]

    def export_tensor(self, op: Any) -> list[Any]:
        return [tensor_of("an output", op.source_encoding, self.values[op.source])]

    def copy(self, op: Any) -> None:
        source = self.range(op.source, op.source_offset, op.length)
        self.add(Copy(source, self.range(op.target, op.target_offset, op.length)))

    def fill(self, op: Any) -> None:
        bits = op.value.type.width
        if bits not in (8, 16, 32):
            raise refuse(op, f"a fill of {bits}-bit values")
        element = self.values[op.value] % 2**bits
        pattern = sum(element << shift for shift in range(0, 32, bits))
        self.add(Fill(self.range(op.target, op.target_offset, op.target_length), pattern))

    def dispatch(self, op: Any) -> None:
        if len(op.entry_points) != 1:
            raise refuse(op, "a choice of kernels at run time")
        places = zip(op.resources, op.resource_offsets, op.resource_lengths, strict=True)
        bindings = [
            Binding(self.range(*place), bool(access.value & READ), bool(access.value & WRITE))
            for place, access in zip(places, op.resource_accesses, strict=True)
        ]
        push = [value % 2**32 for value in self.all(op.uniform_operands)]
        self.add(Dispatch(op.entry_points[0].value[-1], bindings, push))
