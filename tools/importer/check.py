"""Runs a job with the `halyard` command, and compares its results with ONNX Runtime's."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .graphs import Array
from .job import JOB_FILE, JobWriter
from .reference import Arrays, Deviation, Reference
from .refusal import Refusal

LACKS_CAPABILITY = "can run none of its variants"  # In the command's message.
# Rounding that moves results by this part of their size leaves nothing to compare.
HOPELESS = 0.25


class CannotRun(Exception):
    """Nothing on this machine can run the job. The message says why."""


class WrongResults(Refusal):
    """The job is not the model."""


@dataclass(frozen=True)
class Device:
    key: str  # As `halyard run --device` takes it.
    name: str
    limits: list[str]

    def __str__(self) -> str:
        return f"{self.key} ({self.name})"


def halyard(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    if not (command := shutil.which("halyard")):
        raise CannotRun("there is no halyard command on PATH")
    return subprocess.run([command, *arguments], capture_output=True, errors="replace", check=False)


def vulkan_devices(wanted: str | None) -> list[Device]:
    """The best first."""
    done = halyard("devices", "--json")
    if done.returncode:
        raise CannotRun(done.stderr.strip())
    listed = [each for each in json.loads(done.stdout)["devices"] if "error" not in each]
    devices = [Device(f"{d['backend']}:{d['index']}", d["name"], [*d["limits"]]) for d in listed]
    found = {device.key: device for device in devices if device.key.startswith("vulkan:")}
    if wanted not in (None, "vulkan", *found):
        raise Refusal(f"--device: there is no {wanted}; there is {', '.join(found) or 'none'}")
    if not found:
        raise CannotRun("there is no Vulkan device")
    return [found[wanted]] if wanted in found else list(found.values())


def run_job(job: JobWriter, device: Device, inputs: Arrays) -> Arrays:
    """Gives the results of a second submission, which finds what the first has left behind."""
    file = job.folder / JOB_FILE
    with tempfile.TemporaryDirectory() as scratch:
        options = [f"--device={device.key}", "--repeat=2", f"--out={scratch}/out"]
        for number, (name, buffer) in enumerate(job.inputs.items()):
            np.save(
                f"{scratch}/{number}.npy", inputs[name].astype(str(job.buffers[buffer]["dtype"]))
            )
            options.append(f"--input={buffer}={scratch}/{number}.npy")
        done = halyard("run", file, *options)
        if not done.returncode:
            return {
                name: np.load(f"{scratch}/out/{each}.npy") for name, each in job.outputs.items()
            }
    cause = done.stderr.strip().rpartition(f"{file}: ")[2] or f"status {done.returncode}"
    # A job that is refused for any other reason is at fault itself.
    if any(words in cause for words in (LACKS_CAPABILITY, "subgroup size", *device.limits)):
        raise CannotRun(cause)
    raise WrongResults(f"the job fails on {device}: {cause}")


class Check:
    """Of one job, on the best device that can run it."""

    def __init__(self, job: JobWriter, reference: Reference, devices: list[Device]) -> None:
        self.reference = reference
        reasons = []
        for device in devices:
            self.device = device
            try:
                self.results = [run_job(job, device, each.inputs) for each in reference.trials]
                return
            except CannotRun as reason:
                reasons.append(f"{self.device} cannot run the job: {reason}")
        raise CannotRun("; ".join(reasons))

    def faults(self) -> Iterator[tuple[str, str]]:
        """Each output that is wrong in some trial, in the model's order, and how."""
        for name in self.results[0]:
            for number, trial in enumerate(self.reference.trials):
                got, expected = self.results[number][name], trial.expected[name]
                if got.shape != expected.shape:
                    yield name, f"has the shape {list(got.shape)} for {list(expected.shape)}"
                    break
                ours = self.reference.deviation(got, expected)
                if ours.count and not is_within(ours, self.reference.rounding(number, name)):
                    share = f"{ours.count} of its {expected.size} elements"
                    yield name, f"is wrong in {share}, with {ours.example}"
                    break

    def conclusion(self) -> str:
        """What was checked. Raises WrongResults if anything is wrong."""
        for name, how in self.faults():
            raise WrongResults(f'on {self.device}, "{name}" {how}')
        count = len(self.results)
        text = f"checked on {self.device}: the outputs agree with ONNX Runtime's on {count} "
        text += "set of inputs" if count == 1 else "sets of inputs"
        for name in self.results[0]:
            if not any(self.is_telling(number, name) for number in range(count)):
                text += f'\nnot checked: "{name}", which on those inputs is NaN or rounding noise'
        return text

    def is_telling(self, number: int, name: str) -> bool:
        expected = self.reference.trials[number].expected[name]
        ours = self.reference.deviation(self.results[number][name], expected)
        is_noise = ours.count > expected.size / 2 and ours.greatest > HOPELESS * size_of(expected)
        return not (is_noise or np.isnan(expected).all())


def is_within(ours: Deviation, rounding: Deviation) -> bool:
    """A kernel that sums in order loses more digits than ONNX Runtime, which sums in parts."""
    return ours.count <= 2 * rounding.count and ours.greatest <= 16 * rounding.greatest


def size_of(array: Array) -> float:
    return float(np.abs(array[np.isfinite(array)].astype(float)).max(initial=0))
