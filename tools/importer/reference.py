"""What ONNX Runtime makes of seeded inputs, and how far from that a job's results may be."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import onnxruntime

from .graphs import Array, Index

type Arrays = dict[str, Array]

TRIALS = 2
# These make NaN of some numbers. What later operators make of NaN differs between runtimes.
PARTIAL = {
    *("Acos", "Acosh", "Asin", "Atanh", "BatchNormalization", "Div", "Log", "Pow", "ReduceLogSum"),
    "Sqrt",
}
# A job's element may be off by this part of its own size and of a small element's.
TOLERANCE, HALF_TOLERANCE = 2e-4, 1e-2
# The part by which inputs and weights are moved, to see what rounding can do to the results.
JITTER, HALF_JITTER, JITTERED_RUNS = 2**-17, 2**-8, 4


class NoReference(Exception):
    """ONNX Runtime took none of the inputs. The message is its reason."""


@dataclass(frozen=True)
class Trial:
    inputs: Arrays
    expected: Arrays


@dataclass(frozen=True)
class Deviation:
    """Of the elements that are out of tolerance."""

    count: int
    greatest: float
    example: str


def open_session(model: Any, folded: str | None = None) -> Any:
    """Runs each operator as it is written, or else folds constants and saves that as `folded`."""
    options, levels = onnxruntime.SessionOptions(), onnxruntime.GraphOptimizationLevel
    options.graph_optimization_level = levels.ORT_ENABLE_BASIC if folded else levels.ORT_DISABLE_ALL
    options.optimized_model_filepath = folded or ""
    # Otherwise folding quantises the weights between quantised values, which changes the results.
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, ["CPUExecutionProvider"]
    )


def with_outputs(model: Any, names: Sequence[str]) -> Any:
    """A copy that also gives those values."""
    copy = onnx.ModelProto()
    copy.CopyFrom(model)
    present = {value.name for value in model.graph.output}
    known = {value.name: value for value in model.graph.value_info}
    copy.graph.output.extend(
        known.get(name) or onnx.ValueInfoProto(name=name) for name in names if name not in present
    )
    return copy


def run(session: Any, inputs: Arrays) -> Arrays:
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(names, inputs), strict=True))


class Reference:
    def __init__(self, model: Any, static: Any, samples: Iterator[Arrays]) -> None:
        """`model` is as the user gave it. `static` is the same with every type known."""
        self.model = model
        self.is_half = onnx.TensorProto.FLOAT16 in Index(static.graph).types.values()
        self.trials = self.choose_trials(samples)
        self.jittered: list[list[Arrays]] = []  # Runs of each trial, made when first needed.

    def choose_trials(self, samples: Iterator[Arrays]) -> list[Trial]:
        """The first in which no NaN arises, or failing that the first that runs."""
        watched = [node.output[0] for node in self.model.graph.node if node.op_type in PARTIAL]
        session = open_session(with_outputs(self.model, watched))
        clean: list[Trial] = []
        others: list[Trial] = []
        reason = ""
        for inputs in itertools.takewhile(lambda _: len(clean) < TRIALS, samples):
            try:
                results = run(session, inputs)
            except Exception as error:  # Its errors have no closer base in common.
                reason = str(error)
                continue
            trial = Trial(
                inputs, {each.name: results[each.name] for each in self.model.graph.output}
            )
            (others if any(np.isnan(each).any() for each in results.values()) else clean).append(
                trial
            )
        if not clean and not others:
            raise NoReference(reason)
        return clean or others[:1]

    def deviation(self, got: Array, expected: Array) -> Deviation:
        """An element that is NaN in `expected` may be anything, as Vulkan promises no NaN."""
        is_real = expected.dtype.kind == "f"
        with np.errstate(all="ignore"):
            distance = np.nan_to_num(np.abs(got.astype(float) - expected.astype(float)), nan=np.inf)
            wrong = (got != expected) & ~np.isnan(expected)
            if is_real:
                wrong &= np.isinf(expected) | (distance > self.tolerance(expected))
        if not wrong.any():
            return Deviation(0, 0, "")
        at = np.unravel_index(np.argmax(np.where(wrong, distance, -1)), wrong.shape)
        example = f"{got[at]!s} for {expected[at]!s} at {[int(each) for each in at]}"
        return Deviation(int(wrong.sum()), float(distance[at]), example)

    def tolerance(self, expected: Array) -> Array:
        sizes = np.abs(expected.astype(float))
        ordinary = np.unique(sizes[np.isfinite(sizes) & (sizes > 0)])
        # Their lower quartile is not swayed by the vast number that stands for masked elements.
        small, greatest = np.quantile(ordinary, [0.25, 1]) if ordinary.size else (0, 1)
        # A saturated sigmoid is only exact to some digits of 1, in any runtime.
        floor = min(greatest, 1) / 100
        return np.asarray((HALF_TOLERANCE if self.is_half else TOLERANCE) * (sizes + small + floor))

    def rounding(self, number: int, name: str) -> Deviation:
        """How far ONNX Runtime strays from itself in a trial, when all is rounded differently.

        That is more than the tolerance where sums cancel, and at steps such as ArgMax's.
        """
        if not self.jittered:
            random = np.random.default_rng(0)
            self.jittered = [self.run_jittered(random) for _ in range(JITTERED_RUNS)]
        expected = self.trials[number].expected[name]
        found = [self.deviation(each[number][name], expected) for each in self.jittered]
        return Deviation(max(d.count for d in found), max(d.greatest for d in found), "")

    def run_jittered(self, random: np.random.Generator) -> list[Arrays]:
        def jitter(array: Array) -> Array:
            if array.dtype.kind != "f":
                return array
            noise = random.uniform(-1, 1, array.shape) * (HALF_JITTER if self.is_half else JITTER)
            # A whole number is exact, and may be a mask, an index or an exponent.
            return np.where(array == np.round(array), array, array * (1 + noise)).astype(
                array.dtype
            )

        model = with_outputs(self.model, [])
        for weight in model.graph.initializer:
            if len(weight.dims) > 1:  # The others include scales that decide shapes.
                moved = jitter(onnx.numpy_helper.to_array(weight))
                weight.CopyFrom(onnx.numpy_helper.from_array(moved, weight.name))
        session = open_session(model)
        return [
            run(session, {n: jitter(x) for n, x in each.inputs.items()}) for each in self.trials
        ]
