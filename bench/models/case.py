"""A folder with all that is needed to measure one model, and nothing that needs a compiler."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Arrays = dict[str, NDArray[Any]]

BINDINGS = ("fused", "ranges")
# The ways that IREE is run: with either job's flags, and with its transients allocated only once.
SETTINGS = {"fused": "fused", "ranges": "ranges", "reused": "fused, transients reused"}
ABIS = {"descriptors": "descriptors", "bda": "buffer addresses"}


@dataclass(frozen=True)
class Case:
    folder: Path

    def job(self, bindings: str) -> Path:
        return self.folder / bindings / "job.json"

    def module(self, setting: str, abi: str) -> Path:
        return self.folder / f"{setting}-{abi}.vmfb"

    @property
    def empty_module(self) -> Path:
        return self.folder / "empty.vmfb"

    def save(self, kind: str, arrays: Arrays) -> None:
        with (self.folder / f"{kind}.npz").open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    def load(self, kind: str) -> Arrays:
        """The "inputs", or the outputs "expected" by ONNX Runtime, in the model's order."""
        with np.load(self.folder / f"{kind}.npz") as file:
            return dict(file)
