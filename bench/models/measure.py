"""Checks and times a Case, and prints the tables: the half of a comparison that needs a device."""

import itertools
from collections.abc import Sequence

import numpy as np
from case import ABIS, BINDINGS, SETTINGS, Arrays, Case
from runners import Run, run_halyard, run_iree

LAYOUTS = ("per-signature", "canonical", "planned")
COUNTERS = {
    "dispatches": "dispatches",
    "pipeline_layouts": "layouts",
    "descriptor_sets": "descriptor sets",
    "descriptor_writes": "descriptor writes",
    "set_binds": "set binds",
    "barriers": "barriers",
}
TOLERANCE = 1e-4  # Of the largest expected value.


def print_table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    cells = [[str(cell) for cell in row] for row in (heads, ["---"] * len(heads), *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("|", " | ".join(map(str.ljust, row, widths)), "|")
    print(flush=True)


def microseconds(nanoseconds: float) -> str:
    return f"{nanoseconds / 1000:,.1f}"


def error_of(outputs: Arrays, expected: Arrays) -> float:
    """NaN if any output is."""
    errors = [np.abs(outputs[name] - x).max() / np.abs(x).max() for name, x in expected.items()]
    return float(np.max(errors))


def identical(a: Arrays, b: Arrays) -> bool:
    return all(a[name].tobytes() == b[name].tobytes() for name in a)


class Comparison:
    def __init__(self, case: Case, repeat: int, device: str) -> None:
        self.case = case
        self.repeat = repeat
        self.device = device
        self.device_name = ""
        self.halyard: dict[tuple[str, str], Run] = {}  # By bindings and layouts.
        self.iree: dict[tuple[str, str], Run] = {}  # By ABI and setting.

    def run(self) -> bool:
        """Returns whether all of Halyard's outputs are right. A missed target is only printed."""
        self.count()
        self.time()
        return self.check()

    def count(self) -> None:
        rows = []
        for bindings, layouts in itertools.product(BINDINGS, LAYOUTS):
            options = ["--device", self.device, "--layouts", layouts]
            repeat = self.repeat if layouts == "planned" else 1
            run, report = run_halyard(self.case, bindings, repeat, options)
            self.halyard[bindings, layouts] = run
            self.device_name = report["device"]["name"]
            stats = report["stats"]
            recording = microseconds(stats["recording_nanoseconds"] / stats["recordings"])
            rows.append([bindings, layouts, *(stats[key] for key in COUNTERS), recording])
        print(f"## {self.case.folder.name} on {self.device_name}\n")
        print_table(["bindings", "plan", *COUNTERS.values(), "recording, us"], rows)

    def time(self) -> None:
        for abi, setting in itertools.product(ABIS, SETTINGS):
            module = self.case.module(setting, abi)
            self.iree[abi, setting] = run_iree(self.case, module, self.device_name, self.repeat)

        runs = {("Halyard", each): self.halyard[each, "planned"] for each in BINDINGS}
        for (abi, setting), run in self.iree.items():
            runs[f"IREE, {ABIS[abi]}", SETTINGS[setting]] = run
        print_table(
            ["runtime", "bindings", "host, us", "own threads, us", "wall, us"],
            [
                [*key, *map(microseconds, (run.host, run.background, run.wall))]
                for key, run in runs.items()
            ],
        )

        rows = []
        ours = self.halyard["fused", "planned"]  # What an import gives by default.
        for abi, what in itertools.product(ABIS, ("host", "wall")):
            best = min(getattr(run, what) for key, run in self.iree.items() if key[0] == abi)
            ratio = getattr(ours, what) / best
            target = 0.1 if (abi, what) == ("descriptors", "host") else 1
            verdict = "met" if ratio <= target else "missed"
            rows.append([f"{ABIS[abi]}, {what}", f"{ratio:.3f}", f"at most {target}: {verdict}"])
        print_table(["Halyard over IREE's best", "ratio", "target"], rows)

    def check(self) -> bool:
        expected = self.case.load("expected")
        rows, right = [], True
        for (bindings, layouts), run in self.halyard.items():
            theirs = self.iree["descriptors", bindings].outputs
            same = identical(run.outputs, theirs)
            error = error_of(run.outputs, expected)
            rows.append([bindings, layouts, "identical" if same else "DIFFERENT", f"{error:.1e}"])
            right &= error <= TOLERANCE and (same or not error_of(theirs, expected) <= TOLERANCE)
        print_table(["bindings", "plan", "bits beside IREE's", "error beside ONNX Runtime"], rows)
        for (abi, setting), run in self.iree.items():
            if not (error := error_of(run.outputs, expected)) <= TOLERANCE:
                way = f"{ABIS[abi]}, {SETTINGS[setting]}"
                print(f"IREE's own outputs are off by {error:.1e} with {way}")
        return right
