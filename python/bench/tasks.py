"""Times everyday tasks through Python and the command, beside wgpu-py where it has the same thing.

Each task runs at a small size and at ten times that. The contenders take turns, and each figure is
a median. Results are compared wherever both compute one.
"""

import argparse
import asyncio
import contextlib
import io
import itertools
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import halyard
import numpy as np
import wgpu

Run = Callable[[], object]
Task = tuple[str, Run, Run | None]

BINDINGS = """@group(0) @binding(0) var<storage> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
"""
MAIN = "@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u)"
DOUBLE = f"{BINDINGS}{MAIN} {{ y[id.x] = 2 * x[id.x]; }}"
SCALED = f"struct P {{ gain: f32 }} {{}} p: P;\n{BINDINGS}{MAIN} {{ y[id.x] = p.gain * x[id.x]; }}"
PRINTING = """#version 460
#extension GL_EXT_debug_printf : require
layout(local_size_x = 100) in;
void main() { debugPrintfEXT("%u is %f", gl_GlobalInvocationID.x, 0.5); }"""

# No driver's cache can have seen these numbers.
salts = itertools.count(time.time_ns() // 1000 % 10**6 * 10)


def statements(count: int, salt: int) -> str:
    return "".join(f"y[id.x] += x[id.x] * {salt}.0 + {line}.0;\n" for line in range(count))


def new_wgsl(lines: int) -> str:
    return f"{BINDINGS}{MAIN} {{\n{statements(lines, next(salts))}}}"


def new_hlsl(lines: int) -> str:
    head = "StructuredBuffer<float> x; RWStructuredBuffer<float> y;\n[numthreads(64, 1, 1)]"
    return (
        f"{head} void main(uint3 id : SV_DispatchThreadID) {{\n{statements(lines, next(salts))}}}"
    )


class Peer:
    """wgpu-py on the same hardware."""

    def __init__(self, name: str) -> None:
        adapters = wgpu.gpu.enumerate_adapters_sync()
        same = (it for it in adapters if it.info["backend_type"] == "Vulkan")
        self.device = next(it for it in same if it.info["device"] == name).request_device_sync()
        self.queue = self.device.queue

    def kernel(self, text: str) -> Any:
        module = self.device.create_shader_module(code=text)
        return self.device.create_compute_pipeline(layout="auto", compute={"module": module})

    def buffer(self, count: int, use: str = "STORAGE") -> Any:
        return self.device.create_buffer(size=4 * count, usage=f"{use}|COPY_SRC|COPY_DST")

    def group(self, kernel: Any, *buffers: Any) -> Any:
        entries = [{"binding": at, "resource": {"buffer": it}} for at, it in enumerate(buffers)]
        return self.device.create_bind_group(
            layout=kernel.get_bind_group_layout(0), entries=entries
        )

    def record(self, kernel: Any, group: Any, workgroups: int, times: int = 1) -> Any:
        encoder = self.device.create_command_encoder()
        commands = encoder.begin_compute_pass()
        commands.set_pipeline(kernel)
        for _ in range(times):
            commands.set_bind_group(0, group)
            commands.dispatch_workgroups(workgroups)
        commands.end()
        return encoder

    def run(self, kernel: Any, group: Any, workgroups: int, result: Any) -> Any:
        self.queue.submit([self.record(kernel, group, workgroups).finish()])
        return np.frombuffer(self.queue.read_buffer(result), np.float32)


def command(folder: Path, *arguments: str) -> None:
    subprocess.run(["halyard", *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def kernel_tasks(device: halyard.Device, peer: Peer, folder: Path, scale: int) -> Iterator[Task]:
    lines = 2 * scale
    x, y, peer_x, peer_y = device.zeros(64), device.zeros(64), peer.buffer(64), peer.buffer(64)

    def first_result() -> None:
        device.dispatch(device.kernel(new_wgsl(lines)), [x, y], groups=1)
        y.read()

    def peer_first_result() -> None:
        kernel = peer.kernel(new_wgsl(lines))
        peer.run(kernel, peer.group(kernel, peer_x, peer_y), 1, peer_y)

    def pack(name: str, text: str) -> None:
        (folder / name).write_text(text)
        command(folder, "pack", name, "-o", "out.hyb")

    wgsl, hlsl, of = new_wgsl(lines), new_hlsl(lines), f"of {lines} statements"
    yield (
        f"new WGSL kernel {of}",
        lambda: device.kernel(new_wgsl(lines)),
        lambda: peer.kernel(new_wgsl(lines)),
    )
    yield "  to its first result", first_result, peer_first_result
    yield "  made again", lambda: device.kernel(wgsl), lambda: peer.kernel(wgsl)
    yield "  by `halyard pack`", lambda: pack("new.wgsl", new_wgsl(lines)), None
    if shutil.which("slangc"):
        yield f"new HLSL kernel {of}", lambda: device.kernel(new_hlsl(lines)), None
        yield "  made again", lambda: device.kernel(hlsl), None
        yield "  again by `halyard pack`", lambda: pack("old.hlsl", hlsl), None
    else:
        print("HLSL is not timed, as slangc is not on PATH")


def dispatch_tasks(device: halyard.Device, peer: Peer, scale: int) -> Iterator[Task]:
    count = 100 * scale
    x, y, peer_x, peer_y = device.zeros(64), device.zeros(64), peer.buffer(64), peer.buffer(64)
    with_uniform = SCALED.replace("{}", "@group(0) @binding(2) var<uniform>")
    pushed = device.kernel(SCALED.replace("{}", "var<immediate>"))
    uniform, printing = device.kernel(with_uniform), device.kernel(PRINTING)
    peer_plain, peer_uniform, block = (
        peer.kernel(DOUBLE),
        peer.kernel(with_uniform),
        peer.buffer(4, "UNIFORM"),
    )
    plain_group = peer.group(peer_plain, peer_x, peer_y)
    uniform_group = peer.group(peer_uniform, peer_x, peer_y, block)

    def record() -> None:
        graph = halyard.Graph()
        for _ in range(count):
            graph.dispatch(pushed, {"x": x, "y": y}, groups=1, push={"gain": 2.0})

    def sweep() -> None:
        for gain in range(count):
            device.dispatch(uniform, {"x": x, "y": y, "p": {"gain": gain}}, groups=1)
        device.wait()

    def peer_sweep() -> None:
        for gain in range(count):
            peer.queue.write_buffer(block, 0, np.array([gain], np.float32))
            peer.queue.submit([peer.record(peer_uniform, uniform_group, 1).finish()])
        peer.queue.read_buffer(peer_y)

    async def awaited() -> None:
        for _ in range(count // 10):
            await device.dispatch(pushed, [x, y], groups=1, push={"gain": 2.0})

    def prints() -> None:
        with contextlib.redirect_stdout(io.StringIO()) as text:
            device.dispatch(printing, groups=count // 10).wait()
        assert text.getvalue().count("\n") == 10 * count

    yield (
        f"record {count} dispatches",
        record,
        lambda: peer.record(peer_plain, plain_group, 1, count),
    )
    yield f"submit {count}, each with new uniforms", sweep, peer_sweep
    yield f"await {count // 10} dispatches in turn", lambda: asyncio.run(awaited()), None
    yield f"print {10 * count} lines", prints, None


def job_tasks(device: halyard.Device, peer: Peer, folder: Path, scale: int) -> Iterator[Task]:
    count = 65536 * scale
    values = np.arange(count, dtype=np.float32)
    np.save(folder / "x.npy", values)
    (folder / "double.wgsl").write_text(DOUBLE)
    array = {"dtype": "float32", "shape": [count]}
    described = {
        "shaders": {"double": "double.wgsl"},
        "buffers": {"x": array | {"role": "input"}, "y": array | {"role": "output"}},
        "commands": [{"dispatch": "double", "groups": [count // 64], "bind": ["x", "y"]}],
    }
    (folder / "job.json").write_text(json.dumps(described))
    job, kernel, x, y = (
        device.load_job(folder),
        peer.kernel(DOUBLE),
        peer.buffer(count),
        peer.buffer(count),
    )
    group = peer.group(kernel, x, y)

    def by_hand(given: Any = values) -> Any:
        peer.queue.write_buffer(x, 0, given)
        return peer.run(kernel, group, count // 64, y)

    if not np.array_equal(job(x=values)["y"], by_hand()):
        raise SystemExit("Halyard and wgpu-py disagree")
    run = "run", "job.json", "--device", device.info.id, "--input", "x=x.npy", "--out", "out"
    yield f"call a job with {count // 256} KiB in and out", lambda: job(x=values), by_hand
    yield "  by `halyard run`", lambda: command(folder, *run), None
    try:
        import torch
    except ImportError:
        print("Tensors are not timed, as PyTorch is not installed")
        return
    tensor = torch.from_numpy(values)
    yield (
        "  with PyTorch's tensors",
        lambda: torch.from_dlpack(job(x=tensor)["y"]),
        lambda: torch.from_numpy(by_hand(tensor.numpy())),
    )


def medians(runs: list[Run], turns: int, seconds: float) -> list[float]:
    """In milliseconds. It stops early, after three turns or more, once `seconds` have passed."""
    times: list[list[float]] = [[] for _ in runs]
    deadline = time.perf_counter() + seconds
    for turn in range(turns + 1):
        for run, own in zip(runs, times, strict=True):
            start = time.perf_counter()
            run()
            own.append(time.perf_counter() - start)
        if turn >= 3 and time.perf_counter() > deadline:
            break
    return [1000 * statistics.median(own[1:]) for own in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="vulkan")
    parser.add_argument("--turns", type=int, default=100)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        device = halyard.Device(arguments.device)
        peer = Peer(device.info.name)
        print(f"{device.info.name}; milliseconds\n{'':42}{'Halyard':>10}{'wgpu-py':>10}")
        for scale in 1, 10:
            for title, own, others in itertools.chain(
                kernel_tasks(device, peer, folder, scale),
                dispatch_tasks(device, peer, scale),
                job_tasks(device, peer, folder, scale),
            ):
                found = medians([own, others] if others else [own], arguments.turns, 1)
                print(f"{title:42}" + "".join(f"{it:10.3f}" for it in found), flush=True)


if __name__ == "__main__":
    main()
