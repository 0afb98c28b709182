"""Fork and exit. Each script runs in a process of its own, which has opened no device before."""

import subprocess
import sys

import pytest
from support import SCALE

PRELUDE = """import halyard, multiprocessing, os, signal, sys, threading, warnings
import numpy as np
warnings.simplefilter("ignore", DeprecationWarning)

def in_child(action):
    if (child := os.fork()) == 0:
        signal.alarm(60)
        action()
        sys.exit(7)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status == 7, status

def refused(action):
    try:
        action()
    except halyard.Error as error:
        assert "fork" in str(error), error
    else:
        raise AssertionError("it was not refused")
"""
OBJECTS = """
x, mapped = device.buffer(np.float32([1, 2])), device.zeros(2, intent="read_back")
graph, profiler = halyard.Graph(), device.profiler()
graph.copy(x, mapped)
program = device.compile(graph, profiler=profiler)
fence = device.submit(program)
"""
DEVICES = ['"vulkan"', '"vulkan", validate=True', '"cpu"']


def run(*parts):
    script = "\n".join([PRELUDE, *parts])
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=300
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr


@pytest.mark.parametrize("device", DEVICES)
def test_a_child_exits_cleanly_and_cannot_use_the_parents_objects(device):
    run(
        f"device = halyard.Device({device})",
        OBJECTS,
        """
uses = [x.read, mapped.read, fence.wait, fence.done, device.wait, profiler.collect,
        lambda: x.write(0), lambda: x.address, lambda: device.zeros(1),
        lambda: device.submit(program), lambda: device.submit(graph),
        lambda: device.compile(graph), lambda: halyard.Device("cpu").submit(program)]
in_child(lambda: None)
in_child(lambda: [refused(use) for use in uses])
worker = multiprocessing.get_context("fork").Process(target=refused, args=[x.read])
worker.start()
worker.join()
assert worker.exitcode == 0
device.submit(program)
assert mapped.read().tolist() == [1, 2]
""",
    )


@pytest.mark.parametrize("device", DEVICES)
def test_a_child_exits_whatever_another_thread_was_doing(device):
    run(
        f"device = halyard.Device({device})",
        OBJECTS,
        """
done = threading.Event()
def work():
    while not done.is_set():
        device.submit(program)
        device.zeros(4).read()
thread = threading.Thread(target=work)
thread.start()
try:
    for _ in range(10):
        in_child(lambda: (device.counters, program.counters))
finally:
    done.set()
""",
    )


def test_a_child_leaves_the_pipeline_cache_and_the_build_threads_alone(tmp_path):
    run(f"""
device = halyard.Device("vulkan", cache={str(tmp_path)!r})
kernels = [device.kernel({SCALE!r}, constants={{3: n}}, build="background") for n in range(8)]
device.kernel({SCALE!r}, constants={{3: 9}})
in_child(lambda: refused(kernels[0].statistics))
assert not os.path.exists({str(tmp_path / "pipelines")!r})
""")
    assert list((tmp_path / "pipelines").iterdir())


def test_a_child_opens_any_device_but_one_whose_driver_the_parent_has_used():
    run("""
def use(name):
    assert halyard.Device(name).buffer(np.int32(7)).read() == 7
halyard.devices()
parents = halyard.Device("cpu")
in_child(lambda: (use("vulkan"), use("cpu")))
use("vulkan")
in_child(lambda: (refused(lambda: use("vulkan")), refused(halyard.Device), use("cpu")))
""")


@pytest.mark.parametrize(
    "ending", ["", "import ctypes; ctypes.pythonapi.Py_IncRef(ctypes.py_object(program))"]
)
def test_exit_is_clean_with_a_validated_device_alive(ending):
    run('device = halyard.Device("vulkan", validate=True)', OBJECTS, ending)
