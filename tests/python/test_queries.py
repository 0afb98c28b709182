"""Occlusion queries, timestamps, and indirect draws that read their count."""

import halyard
import numpy as np
from support import refused

# Instance i covers the left half of a target if it is 0, and otherwise all of it.
VERTEX = """#version 450
void main() {
  float right = gl_InstanceIndex == 0 ? 0 : 1;
  gl_Position = vec4((gl_VertexIndex & 1) == 0 ? -1 : right, gl_VertexIndex < 2 ? -1 : 1, 0, 1);
}
"""
FRAGMENT = """#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(1); }
"""


def test_an_occlusion_query_counts_the_draws_that_a_buffer_asks_for(device):
    pipeline = device.render_pipeline(
        VERTEX, FRAGMENT, targets="rgba8unorm", topology="triangle-strip"
    )
    records = device.buffer([[4, 1, 0, 0, 9], [4, 2, 0, 0, 9]], np.uint32)
    count, results = device.zeros(1, np.uint32), device.zeros(2, np.uint64)
    graph = halyard.Graph()
    with (
        graph.render_pass(device.texture(size=(4, 4))),
        graph.occlusion_query(results[1], precise=True),
    ):
        graph.draw(
            pipeline, indirect=records, indirect_count=2, indirect_stride=20, draw_count=count
        )
    program = device.compile(graph)
    for draws, samples in ((2, 8 + 8 + 16), (0, 0), (1, 8)):
        count.write(draws)
        device.submit(program)
        assert results.read().tolist() == [0, samples]


def test_timestamps_are_in_order_and_explained(device):
    stamps, graph = device.zeros(2, np.uint64), halyard.Graph()
    graph.write_timestamp(stamps[0], label="start")
    graph.fill(device.zeros(1024), 1)
    graph.write_timestamp(stamps[1])
    device.submit(graph)
    start, end = stamps.read()
    assert 0 < start <= end
    assert device.info.timestamp_ns > 0
    assert "#0 start or #1 fill is a timestamp" in str(device.explain(graph))
    with refused("binding_mismatch", "query's result"):
        graph.write_timestamp(device.zeros(1, np.float64))
