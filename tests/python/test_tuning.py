"""Every run of a search starts from the same contents."""

import halyard
import numpy as np
import pytest
from support import SCALE

ACCUMULATE = """#version 460
layout(local_size_x = 4) in;
layout(constant_id = 0) const float step = 1;
layout(binding = 0) buffer X { float x[]; };
void main() { x[gl_GlobalInvocationID.x] += step; }
"""
BY_ADDRESS = """#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 4) in;
layout(constant_id = 0) const float step = 1;
layout(buffer_reference) buffer X { float x[]; };
layout(push_constant) uniform Push { X at; };
void main() { at.x[gl_GlobalInvocationID.x] += step; }
"""
IN_A_TEXTURE = """#version 460
layout(local_size_x = 1) in;
layout(constant_id = 0) const float step = 1;
layout(binding = 0, r32f) uniform image2D sums;
layout(binding = 1) buffer Y { float y; };
void main() {
  y = imageLoad(sums, ivec2(0)).x + step;
  imageStore(sums, ivec2(0), vec4(y));
}
"""


def verdicts(device, prepare, constants):
    return [it.verdict for it in device.tune(prepare, constants, turns=2).candidates]


@pytest.mark.parametrize("first", [0, 2], ids=["zeros", "the right results"])
def test_a_candidate_that_writes_too_little_differs(device, first):
    x, y = device.buffer(np.ones(64, np.float32)), device.buffer(np.full(64, first, np.float32))

    def prepare(values):
        graph = halyard.Graph()
        graph.dispatch(device.kernel(SCALE), [x, y], groups=values.get("groups", 8))
        return halyard.Trial(device.compile(graph), outputs=y)

    assert verdicts(device, prepare, {"groups": [1, 8, 9]}) == ["differs", "measured", "measured"]
    assert (y.read() == first).all()


@pytest.mark.parametrize("reach", ["fixed", "slot", "address"])
def test_state_that_is_no_output_is_put_back_too(device, reach):
    state, y = device.buffer(np.float32([1, 2, 3, 4])), device.zeros(4)

    def prepare(constants):
        graph = halyard.Graph()
        memory = graph.slot("state", 4) if reach == "slot" else state
        if reach == "address":
            kernel = device.kernel(BY_ADDRESS, constants=constants)
            graph.dispatch(kernel, groups=1, push=np.uint64([state.address]).tobytes())
        else:
            graph.dispatch(device.kernel(ACCUMULATE, constants=constants), [memory], groups=1)
        graph.copy(memory, y)
        slots = {memory: state} if reach == "slot" else None
        return halyard.Trial(device.compile(graph), slots, outputs=y)

    assert verdicts(device, prepare, {"step": [0, 1, 2]}) == ["differs", "measured", "differs"]
    assert state.read().tolist() == [1, 2, 3, 4]


def test_a_texture_is_put_back(device):
    sums, y = device.texture(np.float32([[5]]), usage="storage"), device.zeros(1)

    def prepare(constants):
        graph = halyard.Graph()
        graph.dispatch(device.kernel(IN_A_TEXTURE, constants=constants), [sums, y], groups=1)
        return halyard.Trial(device.compile(graph), outputs=y)

    assert verdicts(device, prepare, {"step": [0, 1]}) == ["differs", "measured"]
    assert sums.read().item() == 5


def test_candidates_may_have_buffers_of_their_own(device):
    def prepare(constants):
        x, graph = device.zeros(8), halyard.Graph()
        graph.dispatch(device.kernel(ACCUMULATE, constants=constants), [x], groups=1)
        return halyard.Trial(device.compile(graph), outputs=x)

    assert verdicts(device, prepare, {"step": [1, 2]}) == ["measured", "differs"]
