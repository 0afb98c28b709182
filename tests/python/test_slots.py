"""Push constants and buffer sizes that each submission supplies."""

import halyard
import numpy as np
import pytest

AFFINE = """#version 460
layout(local_size_x = 256) in;
layout(push_constant) uniform Push { int bias; float factor; vec2 extra; mat3 unused; };
layout(binding = 0) buffer X { float x[]; };
void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < x.length()) x[i] = factor * x[i] + bias + extra.y + unused[0][0];
}
"""
FIXED = {"bias": 1, "factor": 2, "extra": (0, 0), "unused": [0] * 9}


@pytest.fixture
def affine(device):
    return device.kernel(AFFINE)


def test_a_member_changes_with_each_submission(device, affine):
    x, graph = device.buffer(np.ones(4, np.float32)), halyard.Graph()
    factor, extra = graph.push_slot("factor"), graph.push_slot("extra", 2)
    graph.dispatch(affine, [x], groups=1, push=FIXED | {"factor": factor})
    graph.dispatch(affine, [x], groups=1, push=FIXED | {"extra": extra})
    program, expected = device.compile(graph), 1
    for step in range(12):
        device.submit(program, {factor: step % 2, extra: (9, step)})
        expected = 2 * (step % 2 * expected + 1) + 1 + step
    assert x.read().tolist() == [expected] * 4


def test_a_slot_may_be_the_whole_block(device, affine):
    block = np.dtype([("bias", "i4"), ("factor", "f4"), ("extra", "f4", 2), ("m", "f4", (3, 4))])
    x, graph = device.buffer(np.ones(4, np.float32)), halyard.Graph()
    push = graph.push_slot("push", dtype=block)
    graph.dispatch(affine, [x], groups=1, push=push)
    values = np.zeros((), block)
    values["bias"], values["factor"] = -3, 10
    device.submit(graph, {push: values})
    assert x.read().tolist() == [7] * 4


def test_push_slots_are_checked(device, affine):
    x, graph = device.zeros(4), halyard.Graph()
    one, nine = graph.push_slot("one"), graph.push_slot("nine", 9)
    for push, complaint in [
        ({"bias": one}, "'bias' of 1 int32"),
        ({"extra": one}, "'extra' of 2 float32"),
        ({"unused": nine}, "with gaps"),
        ({"fact": one}, "no push constant 'fact'"),
        ({"factor": one, "extra": one}, "several push slots"),
    ]:
        with pytest.raises(halyard.Error, match=complaint):
            graph.dispatch(affine, [x], groups=1, push=FIXED | push)
    count = graph.push_slot("count", dtype=np.int32)
    graph.dispatch(affine, [x], groups=1, push=FIXED | {"bias": count})
    with pytest.raises(halyard.Error, match='"count" is missing'):
        device.submit(graph)
    with pytest.raises(TypeError):
        device.submit(graph, {count: 0.5})


def test_a_resizable_slot_reaches_to_the_end_of_its_buffer(device, affine):
    graph = halyard.Graph()
    x = graph.slot("x", 65, np.float32, resizable=True)
    graph.fill(x[:64], 5)
    graph.dispatch(affine, [x[64:]], groups=1, push=FIXED)
    program = device.compile(graph)
    for size in [65, 300, 100]:
        buffer = device.buffer(np.ones(size, np.float32))
        device.submit(program, {x: buffer})
        assert buffer.read().tolist() == [5] * 64 + [3] * (size - 64)
    with pytest.raises(halyard.Error, match="at least 260 bytes"):
        device.submit(program, {x: device.zeros(64)})
    with pytest.raises(IndexError, match="no fixed end"):
        x[-1:]


def test_slots_are_found_by_their_labels(device, affine):
    graph, x = halyard.Graph(), device.buffer(np.ones(4, np.float32))
    push = FIXED | {"factor": graph.push_slot("factor")}
    graph.dispatch(affine, [graph.slot("x", 4)], groups=1, push=push)
    graph.copy(np.uint8([1, 2, 3, 4]), graph.texture_slot("image", (1, 1)))
    given = {"x": x, "factor": 2, "image": device.texture(size=(1, 1))}
    program = device.compile(graph)
    device.submit(graph, given)
    device.submit_all([(graph, given)])
    graph.slot("x", 4)
    with pytest.raises(halyard.Error, match="several slots are called 'x'"):
        device.submit(graph, given)
    graph.clear()
    device.submit(program, given)
    assert x.read().tolist() == [15] * 4
    assert given["image"].read().ravel().tolist() == [1, 2, 3, 4]
    with pytest.raises(halyard.Error, match=r"no slot is called 'y'.*'factor', 'x', 'image'"):
        device.submit(program, {"y": x})
