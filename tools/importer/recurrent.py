"""Unrolls RNN, GRU and LSTM. IREE makes a loop on the host of each, which a job cannot hold."""

from collections.abc import Callable

import numpy as np

from .builder import Builder, Unsuited
from .graphs import label_of
from .refusal import Refusal

ACTIVATIONS = {"RNN": ["Tanh"], "GRU": ["Sigmoid", "Tanh"], "LSTM": ["Sigmoid", "Tanh", "Tanh"]}
PLAIN_ACTIVATIONS = {name.lower(): name for name in ("Relu", "Sigmoid", "Tanh")}
MOST_STEPS = 1024  # Each takes the compiler time, and the job several dispatches.

type State = list[str]  # The hidden state, and for an LSTM the cell's. Each is [batch, hidden].


def unroll(op: Builder) -> list[str]:
    x, _, _, _, lengths, *initial = op.inputs(7 if op.node.op_type == "LSTM" else 6)
    if op.attributes.get("layout") or op.attributes.get("input_forget"):
        raise Unsuited
    (steps, batch, _), size = op.shape(x), op.shape(op.node.input[2])[2]
    if steps > MOST_STEPS:
        raise Refusal(
            f"{label_of(op.node)} has {steps} steps, and at most {MOST_STEPS} are unrolled. "
            "Import a shorter sequence, with its initial and final states as inputs and outputs"
        )
    zeros = op.constant(np.zeros((batch, size)), op.dtype(x))
    direction = op.attributes.get("direction", "forward")
    sequences, finals = [], []
    for number, way in enumerate(
        ["forward", "reverse"] if direction == "bidirectional" else [direction]
    ):
        cell = Cell(op, number, size)
        state = [cell.own(each) if each else zeros for each in initial]
        hidden = [""] * steps
        for step in range(steps) if way == "forward" else reversed(range(steps)):
            new = cell.advance(step, state)
            hidden[step] = new[0]
            if lengths:  # Past a sequence's end the state stays, and the output is zero.
                is_within = op(
                    "Unsqueeze", op("Greater", lengths, op.constant(step, np.int32)), [1]
                )
                hidden[step] = op("Where", is_within, new[0], zeros)
                new = [op("Where", is_within, *pair) for pair in zip(new, state, strict=True)]
            state = new
        sequences.append(op("Reshape", op("Concat", *hidden, axis=0), [steps, 1, batch, size]))
        finals.append([op("Unsqueeze", each, [0]) for each in state])
    states = [op("Concat", *each, axis=0) for each in zip(*finals, strict=True)]
    return [op("Concat", *sequences, axis=1), *states]


class Cell:
    """One direction's weights, and a step with them. Gates are in ONNX's order."""

    def __init__(self, op: Builder, direction: int, size: int) -> None:
        self.op, self.direction, self.size = op, direction, size
        x, w, r, biases, *_, peepholes = op.inputs(8)
        self.dtype, width = op.dtype(x), op.shape(w)[1]
        biases = self.own(biases) if biases else op.constant(np.zeros(2 * width), self.dtype)
        # The inputs' share of all the steps is one product.
        product = op("MatMul", x, op("Transpose", self.own(w)))
        self.from_inputs = op("Add", product, op.part(biases, 0, 0, width))
        self.weights, self.bias = op("Transpose", self.own(r)), op.part(biases, 0, width, width)
        self.peepholes = peepholes and self.own(peepholes)
        defaults = ACTIVATIONS[op.node.op_type]
        given = [each.decode() for each in op.attributes.get("activations", [])]
        self.activations = given[direction * len(defaults) :][: len(defaults)] or defaults
        if any(each.lower() not in PLAIN_ACTIVATIONS for each in self.activations):
            raise Unsuited

    def own(self, value: str) -> str:
        return self.op("Squeeze", self.op.part(value, 0, self.direction), [0])

    def gates(self, value: str, first: int, count: int = 1) -> str:
        return self.op.part(value, -1, first * self.size, count * self.size)

    def from_state(self, hidden: str, first: int, count: int) -> str:
        product = self.op("MatMul", hidden, self.gates(self.weights, first, count))
        return self.op("Add", product, self.gates(self.bias, first, count))

    def activate(self, number: int, value: str, clip: bool = True) -> str:
        if clip and (limit := self.op.attributes.get("clip")):
            bounds = (self.op.constant(each, self.dtype) for each in (-limit, limit))
            value = self.op("Clip", value, *bounds)
        return self.op(PLAIN_ACTIVATIONS[self.activations[number].lower()], value)

    def advance(self, step: int, state: State) -> State:
        kinds: dict[str, Callable[..., State]] = {
            "RNN": self.rnn,
            "GRU": self.gru,
            "LSTM": self.lstm,
        }
        x = self.op("Squeeze", self.op.part(self.from_inputs, 0, step), [0])
        return kinds[self.op.node.op_type](x, *state)

    def rnn(self, x: str, hidden: str) -> State:
        return [self.activate(0, self.op("Add", x, self.from_state(hidden, 0, 1)))]

    def gru(self, x: str, hidden: str) -> State:
        op = self.op
        both = self.activate(0, op("Add", self.gates(x, 0, 2), self.from_state(hidden, 0, 2)))
        update, reset = self.gates(both, 0), self.gates(both, 1)
        if op.attributes.get("linear_before_reset"):
            recalled = op("Mul", reset, self.from_state(hidden, 2, 1))
        else:
            recalled = self.from_state(op("Mul", reset, hidden), 2, 1)
        candidate = self.activate(1, op("Add", self.gates(x, 2), recalled))
        return [op("Add", candidate, op("Mul", update, op("Sub", hidden, candidate)))]

    def lstm(self, x: str, hidden: str, cell: str) -> State:
        op = self.op
        sums = op("Add", x, self.from_state(hidden, 0, 4))

        def gate(number: int, seen: str) -> str:
            value = self.gates(sums, number)
            if self.peepholes:
                value = op("Add", value, op("Mul", self.gates(self.peepholes, number), seen))
            return self.activate(0, value)

        admitted = op("Mul", gate(0, cell), self.activate(1, self.gates(sums, 3)))
        cell = op("Add", op("Mul", gate(2, cell), cell), admitted)
        return [op("Mul", gate(1, cell), self.activate(2, cell, clip=False)), cell]
