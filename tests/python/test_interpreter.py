"""The GIL, signals and exit. A CPU kernel that waits on a pipe stands for long work."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import halyard
import numpy as np
import pytest
from support import SCALE, refused

INTERFACE = """#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Pipe { int pipe; };
void main() { pipe = pipe + 1; }
"""
BLOCK = """
#include <halyard/cpu_kernel.h>
#include <unistd.h>
HALYARD_CPU_KERNEL void block(const HalyardCpuDispatch* dispatch, uint64_t, uint64_t, void*) {
  char byte;
  int* pipe = static_cast<int*>(dispatch->bindings[0].data);
  *pipe = read(*pipe, &byte, 1) == 1 ? byte : -1;
}
"""


@pytest.fixture(scope="module")
def blocking():
    return halyard.pack({"block.comp": INTERFACE, "block.cpp": BLOCK})


@pytest.fixture
def stuck(blocking):
    """Work that ends when `release` is called, and then leaves 7 in its buffers."""

    class Stuck:
        device = halyard.Device("cpu")
        reader, writer = os.pipe()
        buffer = device.buffer(np.int32(reader))
        mapped = device.zeros((), np.int32, intent="read_back")
        spare = device.zeros(1 << 20)
        graph = halyard.Graph()
        graph.dispatch(device.kernel(blocking), [buffer], groups=1)
        graph.copy(buffer, mapped)
        fence = device.submit(graph)

        def release(self):
            os.write(self.writer, b"\7")

    work = Stuck()
    yield work
    work.release()
    assert work.buffer.read() == work.mapped.read() == 7
    os.close(work.reader)
    os.close(work.writer)


WAITS = {
    "fence": lambda stuck: stuck.fence.wait(),
    "device": lambda stuck: stuck.device.wait(),
    "read": lambda stuck: stuck.buffer.read(),
    "mapped read": lambda stuck: stuck.mapped.read(),
}


def submit_for_ever(stuck, *, compiled=False, profiled=False):
    graph = halyard.Graph()
    graph.fill(stuck.spare)
    profiler = stuck.device.profiler() if profiled else None
    work = stuck.device.compile(graph, profiler=profiler) if compiled else graph
    while True:
        stuck.device.submit(work)


def write_for_ever(stuck):
    while True:
        stuck.spare.write(1)


WAITS_FOR_ROOM = {
    "one-shot": submit_for_ever,
    "replay": lambda stuck: submit_for_ever(stuck, compiled=True),
    "profiled replay": lambda stuck: submit_for_ever(stuck, compiled=True, profiled=True),
    "write": write_for_ever,
    "new buffer": lambda stuck: stuck.device.buffer(np.ones(64 << 20, np.uint8)),
}


@pytest.mark.parametrize("wait", WAITS)
def test_other_threads_run_during_a_wait(stuck, wait):
    threading.Timer(0.05, stuck.release).start()
    WAITS[wait](stuck)
    assert stuck.fence.done()


@pytest.mark.parametrize("wait", WAITS | WAITS_FOR_ROOM)
def test_ctrl_c_ends_a_wait(stuck, wait):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        (WAITS | WAITS_FOR_ROOM)[wait](stuck)
    signal.signal(signal.SIGINT, earlier)
    assert not stuck.fence.done()


def test_ctrl_c_ends_a_search(device):
    buffer, graph = device.zeros(4), halyard.Graph()
    graph.fill(buffer)
    trial = halyard.Trial(device.compile(graph), outputs=buffer)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        device.tune(lambda _: trial, {"any": [1]}, turns=1 << 31)
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.parametrize("timeout", [0, 0.15])
def test_a_wait_times_out(stuck, timeout):
    with refused("timeout"):
        stuck.fence.wait(timeout)


def test_other_threads_run_while_compiling(tmp_path, monkeypatch):
    """The compiler is a script that waits for this thread."""
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "c++").write_text(f"#!/bin/sh\nread line < '{tmp_path}/pipe'; exit 1\n")
    (tmp_path / "c++").chmod(0o755)
    monkeypatch.setenv("CXX", str(tmp_path / "c++"))
    answer = threading.Thread(target=(tmp_path / "pipe").write_text, args=["\n"])
    answer.start()
    with pytest.raises(halyard.Error):
        halyard.pack({"block.comp": INTERFACE, "block.cpp": BLOCK}, cache=False)
    answer.join()


@pytest.mark.parametrize("intent", ["read_back", "upload", "device"])
def test_transfers_make_no_other_threads_submission_fail(device, intent):
    buffer, graph, done = device.zeros(1 << 16, np.uint32, intent=intent), halyard.Graph(), False
    graph.fill(buffer, 1)

    def transfer():
        while not done:
            buffer.write(buffer.read())

    with ThreadPoolExecutor() as pool:
        transfers = pool.submit(transfer)
        try:
            for _ in range(200):
                device.submit(graph).wait()
        finally:
            done = True
        transfers.result()
    device.submit(graph)
    assert (buffer.read() == 1).all()


def test_threads_share_a_device(device):
    kernel, results = device.kernel(SCALE), {}

    def work(seed):
        buffer = device.buffer(np.float32(seed))
        for _ in range(10):
            target = device.zeros(())
            device.dispatch(kernel, [buffer, target], groups=1)
            buffer = target
        results[seed] = buffer.read()

    threads = [threading.Thread(target=work, args=[seed]) for seed in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == {seed: seed * 1024 for seed in range(4)}


@pytest.mark.parametrize(
    "ending",
    [
        "cycle = [device, program, buffer]; cycle.append(cycle)",
        "import ctypes; ctypes.pythonapi.Py_IncRef(ctypes.py_object(program))",
        "import threading\n"
        "def replay():\n"
        "    while True: device.submit(program).wait()\n"
        "threading.Thread(target=replay, daemon=True).start()",
    ],
)
def test_exit_is_clean_with_objects_alive(ending):
    script = f"""import halyard
device, graph = halyard.Device(), halyard.Graph()
buffer = device.zeros((2, 64))
graph.dispatch(device.kernel({SCALE!r}), [buffer[0], buffer[1]], threads=64)
program = device.compile(graph, profiler=device.profiler())
device.submit(program).wait()
device.submit(program)
{ending}
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
