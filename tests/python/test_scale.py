"""As many commands as a job may have, each with a range of its own, and the limits beyond."""

import halyard
import numpy as np
import pytest
from support import refused

COUNT = 262_144
BUMP = """#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { uint x[]; };
void main() { x[0] += 1; }"""
PLACE = """#version 460
layout(binding = 0) uniform Place { vec2 at; };
void main() { gl_Position = vec4(at, 0, 1); gl_PointSize = 1; }"""
ONE = "#version 460\nlayout(location = 0) out vec4 c; void main() { c = vec4(1.0 / 255); }"


@pytest.fixture(scope="module")
def unvalidated():
    """The validation layer would take minutes."""
    return halyard.Device("vulkan")


def test_dispatches(unvalidated):
    device, graph = unvalidated, halyard.Graph()
    words = device.info.limits["storage_alignment"] // 4
    kernel, rows = device.kernel(BUMP), device.zeros((COUNT, words), np.uint32)
    for row in range(COUNT):
        graph.dispatch(kernel, [rows[row]], groups=1)
    device.submit(graph)
    device.submit(device.compile(graph))
    assert (rows.read()[:, 0] == 2).all()


def test_draws(unvalidated):
    device, graph, side = unvalidated, halyard.Graph(), 280
    places = np.zeros((side * side, device.info.limits["uniform_alignment"] // 4), np.float32)
    places[:, :2] = (np.indices((side, side)).reshape(2, -1).T + 0.5) / side * 2 - 1
    target = halyard.ColorTarget("r8unorm", blend=halyard.Blend("one", "one"))
    pipeline = device.render_pipeline(PLACE, ONE, targets=target, topology="point-list")
    picture, buffer = device.texture(size=(side, side), format="r8unorm"), device.buffer(places)
    with graph.render_pass(halyard.ColorAttachment(picture, clear=(0, 0, 0, 0))):
        for index in range(len(places)):
            graph.draw(pipeline, [buffer[index]], count=1)
    for work in graph, device.compile(graph):
        device.submit(work)
        assert (picture.read() == 1).all()


def test_what_cannot_be_pushed_is_an_error_and_the_device_goes_on():
    device = halyard.Device("vulkan", options={"vulkan.max_map_count": 256})
    declarations = "".join(
        f"layout(binding = {n}) buffer B{n} {{ uint b{n}; }};" for n in range(33)
    )
    body = "".join(f"b{n} += 1;" for n in range(33))
    wide = device.kernel(f"#version 460\n{declarations} void main() {{ {body} }}")
    rows, graph = device.zeros((300, 64), np.uint32), halyard.Graph()
    for row in range(300):
        graph.dispatch(wide, [rows[row]] * 33, groups=1)
    with refused("limit_exceeded", "vm.max_map_count"):
        device.submit(graph)
    device.dispatch(device.kernel(BUMP), [rows], groups=1)
    assert rows.read().sum() == 1


def test_too_many_sampled_sizes_are_an_error_and_the_device_goes_on():
    device = halyard.Device("vulkan", options={"vulkan.max_map_count": 256})
    kernel = device.kernel("""#version 460
layout(binding = 0) uniform sampler2D t;
layout(binding = 1) buffer Y { int y; };
void main() { y += textureSize(t, 0).x; }""")
    total, sampler = device.zeros(1, np.int32), device.sampler()

    def sample(sizes):
        graph = halyard.Graph()
        for size in sizes:
            graph.dispatch(kernel, [(device.texture(size=size), sampler), total], groups=1)
        device.submit(graph)

    with refused("limit_exceeded", "each size of texture"):
        sample((width, 1) for width in range(1, 100))
    sample([(3, 1)])
    assert total.read()[0] == 3
