"""Callbacks, several graphs in one submission, and destroyed resources."""

import gc

import halyard
import numpy as np
import pytest
from support import SCALE, refused

VALUES = np.arange(64, dtype=np.float32)
THROWING = """#include <halyard/cpu_kernel.hpp>
#include <stdexcept>
HALYARD_CPU_KERNEL void broken(const HalyardCpuDispatch*, uint64_t, uint64_t, void*) {
  throw std::runtime_error("on purpose");
}
"""


def test_callbacks_run_in_order_inside_poll(device):
    buffer, heard = device.zeros(64), []
    fence = buffer.write(VALUES)
    device.on_done(fence, lambda error: heard.append((error, buffer.read()[5])))
    device.on_done(fence, lambda _: device.on_done(fence, heard.append))
    fence.wait()
    assert heard == []
    assert device.poll() == 1
    assert heard == [(None, 5)]
    assert device.poll() == 0
    assert heard == [(None, 5), None]
    with pytest.raises(TypeError, match="callable"):
        device.on_done(fence, None)


def test_a_callback_that_raises_does_not_lose_the_rest(device):
    fence, heard = device.submit_all([]), []
    device.on_done(fence, lambda _: 1 / 0)
    device.on_done(fence, heard.append)
    with pytest.raises(ZeroDivisionError):
        device.wait()
    device.wait()
    assert heard == [None]


def test_releasing_a_device_runs_a_callback_that_refers_to_it():
    heard = []

    def use():
        device = halyard.Device("cpu")
        device.on_done(device.zeros(4).write(1), lambda _: heard.append(device.info.id))

    use()
    gc.collect()
    assert heard == ["cpu:0"]


def test_a_loss_reaches_each_callback_once():
    heard = []
    device = halyard.Device("cpu", on_lost=lambda error: heard.append(f"lost: {error.code}"))
    interface = "#version 450\nvoid main() {}\n"
    bundle = halyard.pack({"broken.comp": interface, "broken.cpp": THROWING})
    fence = device.dispatch(device.kernel(bundle), groups=1)
    device.on_done(fence, lambda error: heard.append(error.code))
    for _ in range(2):
        with refused("device_lost", "on purpose"):
            device.wait()
    assert heard == ["lost: device_lost", "device_lost"]


def test_graphs_run_in_order_as_one_submission(device):
    graph, rows = halyard.Graph(), device.zeros((3, 64))
    x, y = graph.slot("x", 64), graph.slot("y", 64)
    graph.dispatch(device.kernel(SCALE), [x, y], threads=64)
    first = halyard.Graph()
    first.copy(first.data(VALUES), rows[0])
    with refused("binding_mismatch", "graph 1"):
        device.submit_all([first, graph])
    assert not rows.read().any()

    before = device.counters["submissions"]
    device.submit_all([first, *((graph, {x: rows[i], y: rows[i + 1]}) for i in range(2))])
    assert device.counters["submissions"] == before + 1
    assert np.array_equal(rows.read(), [VALUES, 2 * VALUES, 4 * VALUES])


def test_a_destroyed_buffer_finishes_its_work_and_is_then_refused(device):
    source, target = device.buffer(VALUES, label="source"), device.zeros(64)
    graph = halyard.Graph()
    graph.copy(source, target)
    program = device.compile(graph)
    device.submit(program)
    source.destroy()
    assert np.array_equal(target.read(), VALUES)
    for use in (source.read, lambda: device.submit(program)):
        with refused("invalid_argument", '"source" has been destroyed'):
            use()


def test_a_destroyed_texture_is_refused_through_any_view(device):
    texture = device.texture(size=(4, 4), mips=2, label="picture")
    smaller = texture.mip(1)
    texture.destroy()
    with refused("invalid_argument", '"picture" has been destroyed'):
        smaller.read()
