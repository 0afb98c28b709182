"""Measures what Python adds to the host time of replaying a Program.

Python and a C++ program take turns at the same work. Each submission is timed, and waited for.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import halyard

TARGET_US = 5
SHADER = """#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };
void main() { y[gl_LocalInvocationID.x] = x[gl_LocalInvocationID.x] + 1; }
"""


def time_python(
    device: halyard.Device, kernel: halyard.Kernel, with_slots: bool, count: int
) -> list[int]:
    graph, buffers = halyard.Graph(), [device.zeros(64), device.zeros(64)]
    slots = {graph.slot("x", 64): buffers[0], graph.slot("y", 64): buffers[1]} if with_slots else {}
    graph.dispatch(kernel, list(slots) or buffers, groups=1)
    program = device.compile(graph)
    times = []
    for _ in range(count):
        start = time.perf_counter_ns()
        fence = device.submit(program, slots)
        times.append(time.perf_counter_ns() - start)
        fence.wait()
    return times


def time_cpp(peer: "subprocess.Popen[str]", with_slots: bool, count: int) -> list[int]:
    assert peer.stdin and peer.stdout
    print(int(with_slots), count, file=peer.stdin, flush=True)
    times = [int(word) for word in peer.stdout.readline().split()]
    if len(times) != count:
        raise SystemExit("the C++ program failed")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", default="halyard-replay", help="the program of replay.cpp")
    parser.add_argument("--device", default="")
    parser.add_argument("--turns", type=int, default=20)
    parser.add_argument("--count", type=int, default=500, help="submissions in a turn")
    arguments = parser.parse_args()

    device, bundle = halyard.Device(arguments.device), halyard.pack({"step.comp": SHADER})
    kernel = device.kernel(bundle)
    print(f"{device.info.name}; medians of {arguments.turns * arguments.count} submissions, in us")
    print(f"{'':10} {'C++':>7} {'Python':>7} {'added':>7}   at most {TARGET_US}")
    with tempfile.TemporaryDirectory() as folder:
        bundle.save(file := Path(folder, "step.hyb"))
        command = [arguments.peer, device.info.id, file]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as peer:
            for name, with_slots in ("no slots", False), ("two slots", True):
                cpp_times, python_times = [], []
                for _ in range(arguments.turns):
                    cpp_times += time_cpp(peer, with_slots, arguments.count)
                    python_times += time_python(device, kernel, with_slots, arguments.count)
                cpp, python = (statistics.median(it) / 1000 for it in (cpp_times, python_times))
                verdict = "met" if python - cpp <= TARGET_US else "MISSED"
                print(f"{name:10} {cpp:7.2f} {python:7.2f} {python - cpp:7.2f}   {verdict}")


if __name__ == "__main__":
    main()
