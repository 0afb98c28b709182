"""Runs a Case on Halyard and on IREE's Vulkan runtime, one inference at a time."""

import functools
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import iree.runtime as iree
import numpy as np
from case import Arrays, Case

TRANSIENT_BYTES = 2**25  # Ample for these models, and IREE checks.


@dataclass(frozen=True)
class Run:
    """Times are for one inference, in nanoseconds."""

    outputs: Arrays
    host: float  # The median in the call that submits.
    wall: float  # The median from the start of that call until the outputs are ready on the device.
    background: float = 0  # The mean processor time of the runtime's own threads.


def run_halyard(case: Case, bindings: str, repeat: int, options: Sequence[str]) -> tuple[Run, Any]:
    """Also returns the report."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        command = ["halyard", "run", str(case.job(bindings)), "--time", f"--repeat={repeat}"]
        command += ["--out", scratch, "--report", str(out / "report.json"), *options]
        for index, (name, array) in enumerate(case.load("inputs").items()):
            np.save(out / f"input {index}.npy", array)
            command += ["--input", f"{name}={out}/input {index}.npy"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        report = json.loads((out / "report.json").read_text())
        outputs = {name: np.load(out / f"{name}.npy") for name in case.load("expected")}
    times = report["times"]
    return Run(outputs, times["host_nanoseconds"], times["wall_nanoseconds"]), report


@functools.cache
def find_iree_device(name: str) -> tuple[Any, Any, Any]:
    """The driver, the device's description, and one device that stays open.

    IREE makes a Vulkan instance for each query and device, and NVIDIA's driver can be unloaded and
    loaded again only a few times in one process.
    """
    driver = iree.get_driver("vulkan")
    found = [each for each in driver.query_available_devices() if each["name"].startswith(name)]
    if not found:
        raise LookupError(f'IREE does not find the Vulkan device "{name}"')
    return driver, found[0], driver.create_device(found[0])


class IreeModule:
    """A module on the Vulkan device of the given name, with its weights uploaded."""

    def __init__(self, file: Path, device_name: str) -> None:
        driver, description, _ = find_iree_device(device_name)
        self.device = driver.create_device(description)
        instance = iree.VmInstance()
        self.module = iree.VmModule.mmap(instance, str(file))
        hal = iree.create_hal_module(instance, self.device)
        self.context = iree.VmContext(instance, modules=[hal, self.module])

    def upload(self, array: Any) -> Any:
        return self.device.allocator.allocate_buffer_copy(
            iree.MemoryType.DEVICE_LOCAL,
            iree.BufferUsage.DEFAULT,
            self.device,
            array,
            iree.dtypes.map_dtype_to_hal_element_type(array.dtype),
        )

    def read(self, view: Any) -> Any:
        """IREE's own DeviceArray.to_host fails where the driver can import host memory."""
        staging = self.device.allocator.allocate_buffer(
            iree.MemoryType.HOST_LOCAL | iree.MemoryType.DEVICE_VISIBLE,
            iree.BufferUsage.TRANSFER_TARGET | iree.BufferUsage.MAPPING_SCOPED,
            view.byte_length,
        )
        done = iree.HalFence.create_at(self.device.create_semaphore(0), 1)
        self.device.queue_copy(view.get_buffer(), staging, iree.HalFence(0), done)
        done.wait()
        dtype = iree.HalElementType.map_to_dtype(view.element_type)
        return np.array(staging.map().asarray(view.shape, dtype))


def call_overhead(case: Case, device_name: str) -> float:
    """What it costs Python to call a function that does nothing."""
    empty = IreeModule(case.empty_module, device_name)
    function, nothing = empty.module.lookup_function("nothing"), iree.VmVariantList(0)
    times = []
    for _ in range(1000):
        start = time.perf_counter_ns()
        empty.context.invoke(function, nothing, nothing)
        times.append(time.perf_counter_ns() - start)
    return statistics.median(times)


def time_in_iree_threads() -> int:
    """The one that submits deferred work has no name of its own. A driver's threads do."""
    names = ("iree", Path("/proc/self/comm").read_text())
    tasks = [task for task in Path("/proc/self/task").iterdir() if task.name != str(os.getpid())]
    own = [task for task in tasks if (task / "comm").read_text().startswith(names)]
    # Linux's id for the processor-time clock of a thread.
    return sum(time.clock_gettime_ns(~int(task.name) << 3 | 6) for task in own)


def run_iree(case: Case, file: Path, device_name: str, repeat: int) -> Run:
    overhead = call_overhead(case, device_name)
    module = IreeModule(file, device_name)  # Its buffers crash if they outlive it.
    return infer(case, module, repeat, overhead)


def infer(case: Case, module: IreeModule, repeat: int, overhead: float) -> Run:
    """Calls the entry point that returns before the device is done, which keeps waiting apart.

    Making the arguments and fences and freeing the results are left out of the times.
    """
    function = module.module.lookup_function("main$async")
    inputs = [module.upload(array) for array in case.load("inputs").values()]
    if "main$async_transients_size" in module.module.function_names:
        inputs.append(module.upload(np.zeros(TRANSIENT_BYTES, np.uint8)).get_buffer())
    names = list(case.load("expected"))
    semaphore = module.device.create_semaphore(0)
    invoke, clock = module.context.invoke, time.perf_counter_ns
    host, wall = [], []
    before = time_in_iree_threads()
    for count in range(repeat):
        done = iree.HalFence.create_at(semaphore, count + 1)
        arguments, results = iree.VmVariantList(len(inputs) + 2), iree.VmVariantList(len(names))
        for each in (*inputs, iree.HalFence(0), done):
            arguments.push_ref(each)
        start = clock()
        invoke(function, arguments, results)
        submitted = clock()
        done.wait()
        wall.append(clock() - start - 2 * overhead)
        host.append(submitted - start - overhead)
    background = (time_in_iree_threads() - before) / repeat
    views = [results.get_as_object(index, iree.HalBufferView) for index in range(len(names))]
    outputs = dict(zip(names, map(module.read, views), strict=True))
    return Run(outputs, statistics.median(host), statistics.median(wall), background)
