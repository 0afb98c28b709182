"""Tunes parameters by timing each combination."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from . import _core
from ._arguments import instance, listed
from ._buffer import Buffer
from ._error import Error
from ._profile import Profiler, native_profiler
from ._program import Program, Slots

Verdict = Literal["measured", "refused", "differs"]


@dataclass(frozen=True)
class Trial:
    """The Program for one candidate of `Device.tune`, with its slot bindings and outputs."""

    program: Program
    slots: Slots | None = None
    _: KW_ONLY
    outputs: Buffer | Sequence[Buffer]
    """The buffers to compare with the baseline's after the first run."""

    def _fields(self) -> dict[str, Any]:
        outputs = [instance(output, Buffer, "an output") for output in listed(self.outputs)]
        # Outputs that are not of float16, float32 or float64 are compared byte by byte.
        return {
            "program": instance(self.program, Program, "program")._native,
            "slots": self.slots,
            "names": self.program._slots,
            "outputs": [
                {
                    "label": output.label or str(index),
                    "type": output.dtype.name if output.dtype.char in "efd" else "uint8",
                    "range": output._native,
                }
                for index, output in enumerate(outputs)
            ],
        }


@dataclass(frozen=True)
class Candidate:
    """The result for one combination of values. Times are in nanoseconds, or 0 if not measured."""

    constants: dict[str, Any]
    verdict: Verdict
    reason: str
    """Why the candidate was not measured."""
    least: int
    median: int
    p95: int


@dataclass(frozen=True)
class Tuning:
    """The result of `Device.tune`. Prints as a table, fastest first."""

    baseline: Candidate
    """The result for `prepare({})`."""
    candidates: tuple[Candidate, ...]

    @property
    def best(self) -> Candidate | None:
        """The candidate with the lowest median time, or None if none was measured."""
        measured = [it for it in self.candidates if it.verdict == "measured"]
        return min(measured, key=lambda it: it.median, default=None)

    def __str__(self) -> str:
        rows = []
        everyone = [self.baseline, *self.candidates]
        for it in sorted(everyone, key=lambda it: (it.verdict != "measured", it.median)):
            name = " ".join(f"{key}={value}" for key, value in it.constants.items()) or "baseline"
            time = f"{it.median / 1000:10.1f} us"
            rows.append((name, time if it.verdict == "measured" else f"{it.verdict}: {it.reason}"))
        width = max(len(name) for name, _ in rows)
        return "\n".join(f"{name:{width}}  {result}" for name, result in rows)


def search(
    device: _core.Device,
    prepare: Callable[[dict[str, Any]], Trial],
    constants: Mapping[str, Sequence[Any]],
    tolerance: float,
    turns: int,
    profiler: Profiler | None,
) -> Tuning:
    def chosen(indices: list[int]) -> dict[str, Any]:
        """The baseline has no indices."""
        return {name: constants[name][at] for name, at in zip(constants, indices, strict=False)}

    def attempt(indices: list[int]) -> dict[str, Any] | Error:
        try:
            return instance(prepare(chosen(indices)), Trial, "the result of prepare")._fields()
        except Error as error:
            return error

    found = device.tune(
        attempt,
        counts=[len(values) for values in constants.values()],
        tolerance=tolerance,
        turns=turns,
        profiler=native_profiler(profiler),
    )
    baseline, *candidates = (Candidate(chosen(indices), *rest) for indices, *rest in found)
    return Tuning(baseline, tuple(candidates))
