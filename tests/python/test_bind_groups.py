"""Bind groups, dynamic offsets and bindless tables."""

import halyard
import numpy as np
import pytest
from halyard import LayoutEntry

SCALE = """#version 460
layout(local_size_x = 8) in;
layout(set = 0, binding = 1) uniform Factor { float factor; };
layout(set = 1, binding = 0) readonly buffer X { float x[]; };
layout(set = 1, binding = 3) writeonly buffer Y { float y[]; };
void main() { y[gl_LocalInvocationIndex] = factor * x[gl_LocalInvocationIndex]; }
"""
GATHER = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) uniform sampler2D textures[];
layout(set = 0, binding = 1) readonly buffer Values { float value; } buffers[];
layout(set = 1, binding = 0) writeonly buffer Found { vec2 found[]; };
void main() {
  const uint i = gl_LocalInvocationIndex;
  found[i] = vec2(texelFetch(textures[nonuniformEXT(i)], ivec2(0), 0).r,
                  buffers[nonuniformEXT(i)].value);
}
"""
COVER = """#version 460
void main() { gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }
"""
FACTOR = [LayoutEntry(1, "uniform_buffer", dynamic_offset=True)]
X = np.arange(8, dtype=np.float32)


@pytest.fixture
def factors(device):
    """A group whose uniform is 2 at the offset 0, and 3 at the offset 256."""
    rows = device.buffer(np.repeat(np.float32([[2], [3]]), 64, axis=1))
    return device.bind_group(FACTOR, [rows[0]])


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("explicit", [False, True])
def test_groups_are_bound_by_set_with_offsets(device, factors, explicit, compiled):
    data = device.kernel(SCALE).layout(1)
    assert data == [LayoutEntry(0), LayoutEntry(3)]
    kernel = device.kernel(SCALE, layouts=[FACTOR, data] if explicit else ())
    x, y, z = device.buffer(X), device.zeros(8), device.zeros(8)
    graph = halyard.Graph()
    graph.dispatch(kernel, groups=1, bind_groups=[(factors, 0), device.bind_group(data, [x, y])])
    graph.dispatch(kernel, groups=1, bind_groups=[(factors, 256), device.bind_group(data, [y, z])])
    device.submit(device.compile(graph) if compiled else graph)
    assert z.read().tolist() == (6 * X).tolist()


def test_bind_has_the_sets_without_a_group(device, factors):
    kernel, y = device.kernel(SCALE), device.zeros(8)
    device.dispatch(kernel, [X, y], groups=1, bind_groups=[(factors, 256)])
    assert y.read().tolist() == (3 * X).tolist()
    device.dispatch(kernel, {"y": y, "x": X}, groups=1, bind_groups=[(factors, 0), None])
    assert y.read().tolist() == (2 * X).tolist()
    with pytest.raises(halyard.Error, match="'factor', and a bind group for its set"):
        device.dispatch(kernel, {"factor": X}, groups=1, bind_groups=[(factors, 0)])
    with pytest.raises(halyard.Error, match="float64"):
        device.dispatch(kernel, [np.zeros(8), y], groups=1, bind_groups=[(factors, 0)])


def test_a_draw_takes_groups(device):
    pipeline = device.render_pipeline(
        vertex=COVER,
        fragment="""#version 460
            layout(set = 1, binding = 2) uniform sampler2D image;
            layout(location = 0) out vec4 color;
            void main() { color = texture(image, vec2(0.5)); }""",
        targets="rgba8unorm",
    )
    image = device.texture(np.uint8([[[10, 20, 30, 40]]]))
    material = device.bind_group(pipeline.layout(1), [(image, device.sampler())])
    target, graph = device.texture(size=(2, 2)), halyard.Graph()
    with graph.render_pass(target):
        graph.draw(pipeline, count=3, bind_groups=[None, material])
    device.submit(graph)
    assert target.read()[1, 1].tolist() == [10, 20, 30, 40]


def test_a_table_is_updated_under_a_compiled_program(device):
    tables = [
        LayoutEntry(0, "combined_texture", array_size=100, table=True),
        LayoutEntry(1, array_size=4, table=True),
    ]
    kernel = device.kernel(GATHER, layouts=[tables, [LayoutEntry(0)]])
    sampler = device.sampler()

    def image(value):
        return device.texture(np.float32([[value]])), sampler

    def number(value):
        return device.buffer(np.float32([value]))

    group = device.bind_group(tables, [[image(1), None, image(3)], None])
    found, graph = device.zeros((4, 2)), halyard.Graph()
    graph.dispatch(kernel, [found], groups=1, bind_groups=[group])
    program = device.compile(graph)
    device.submit(program)
    assert found.read().tolist() == [[1, 0], [0, 0], [3, 0], [0, 0]]

    group.update(0, 3, image(4))
    group.update(0, 0, [None, image(2)])
    group.update(1, 2, number(7))
    group.update(1, 0, ())
    device.submit(program)
    assert found.read().tolist() == [[0, 0], [2, 0], [3, 7], [4, 0]]
    with pytest.raises(halyard.Error, match="4"):
        group.update(1, 3, [number(1), number(2)])


def test_the_dtype_of_a_groups_buffer_is_checked(device, factors):
    kernel = device.kernel(SCALE)
    doubles = device.bind_group(kernel.layout(1), [device.zeros(8, np.float64), device.zeros(8)])
    with pytest.raises(halyard.Error, match=r"float64.*binding 'x'"):
        device.dispatch(kernel, groups=1, bind_groups=[(factors, 0), doubles])


def test_wrong_arguments_are_named(device, factors):
    kernel, y = device.kernel(SCALE), device.zeros(8)
    with pytest.raises(TypeError, match="not ndarray"):
        device.bind_group(FACTOR, [X])
    with pytest.raises(halyard.Error, match="layout is empty"):
        device.bind_group(kernel.layout(5), [])
    with pytest.raises(TypeError, match="list of LayoutEntry"):
        device.kernel(SCALE, layouts=FACTOR)
    with pytest.raises(TypeError, match="bind_groups is a list"):
        device.dispatch(kernel, [X, y], groups=1, bind_groups=factors)
    with pytest.raises(halyard.Error, match="'buffer'"):
        device.bind_group([LayoutEntry(0, "buffer")], [y])
    for bound in [factors, (factors, 0, 0), (factors, 4), (factors, 512), (factors, -256)]:
        with pytest.raises(halyard.Error, match="offset"):
            device.dispatch(kernel, [X, y], groups=1, bind_groups=[bound])


def test_a_pass_may_write_through_a_table_between_the_ranges_that_it_reads(device):
    table = [LayoutEntry(0, array_size=1, table=True)]
    pipeline = device.render_pipeline(
        vertex=COVER,
        fragment="""#version 460
            layout(binding = 0) buffer Sum { uint sum; } sums[1];
            layout(set = 1, binding = 0) uniform Term { uint term; };
            void main() { atomicAdd(sums[0].sum, term); }""",
        targets="r8unorm",
        layouts=[table, [LayoutEntry(0, "uniform_buffer")]],
    )
    rows = device.buffer(np.repeat(np.uint32([[3], [0], [4]]), 64, axis=1))
    group, graph = device.bind_group(table, [[rows[1]]]), halyard.Graph()
    with graph.render_pass(device.texture(size=(1, 1), format="r8unorm")):
        for row in (0, 2):
            graph.draw(pipeline, [rows[row]], count=3, bind_groups=[group])
    device.submit(graph)
    assert rows[1, 0].read() == 7
