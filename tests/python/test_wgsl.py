"""WGSL that naga alone would get wrong."""

import halyard
import numpy as np
import pytest

CELLS = "@group(0) @binding(0) var<storage, read_write> cells: "
MAIN = "@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32)"
CORNER = """@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(select(-1., 3., i == 1), select(-1., 3., i == 2), 0, 1);
}
"""


@pytest.mark.parametrize(
    ("declaration", "body", "expected"),
    [
        ("array<u32>;", "cells[i] = i + 1;", [1, 2, 3, 4]),
        ("array<u32>;", "cells[i32(i) - 4] = i;", [4, 5, 6, 7]),
        ("array<u32>;", "cells[min(i, 1u)] = 9; cells[6] = 5;", [9, 9, 0, 0]),
        ("array<vec2u, 2>;", "cells[i / 3][i % 3] = i + 1;", [1, 2, 4, 5]),
        ("array<atomic<u32>>;", "atomicAdd(&cells[i], 1);", [1, 1, 1, 1]),
        (
            "array<atomic<u32>>;",
            """loop {
              let old = atomicLoad(&cells[i]);
              if atomicCompareExchangeWeak(&cells[i], old, old + 2).exchanged { break; }
            }""",
            [2, 2, 2, 2],
        ),
        (
            "array<u32>; var<workgroup> tile: array<atomic<u32>, 4>;",
            """atomicAdd(&tile[i], i);
            workgroupBarrier();
            if i < 4 { cells[i] = atomicLoad(&tile[i]); }""",
            [0, 1, 2, 3],
        ),
        (
            "array<u32>;",
            """var own = array(1u, 2u);
            for (var n = 0u; n < 3; n++) { own[n] += 10; cells[i + 8] = 1; }
            if i < 4 && own[0] > 0 { cells[i] = own[1]; }""",
            [12] * 4,
        ),
    ],
)
def test_stray_writes_are_dropped(device, declaration, body, expected):
    cells = device.zeros(4, np.uint32)
    device.dispatch(device.kernel(f"{CELLS}{declaration}\n{MAIN} {{ {body} }}"), [cells], groups=1)
    assert cells.read().tolist() == expected


@pytest.mark.parametrize("vector", ["vec2u", "vec2i"])
def test_texels_load_at_either_kind_of_coordinates(device, vector):
    kernel = device.kernel(f"""{CELLS} array<f32>;
        @group(0) @binding(1) var image: texture_2d<f32>;
        {MAIN} {{ cells[i] = textureLoad(image, {vector}(vec2u(i, 0)), 0).r; }}""")
    cells = device.buffer(np.ones(3, np.float32))
    device.dispatch(kernel, [cells, device.texture(np.float32([[2, 5]]))], groups=1)
    assert cells.read().tolist() == [2, 5, 0]


def painted(device, text, format):
    target, graph = device.texture(size=(1, 1), format=format), halyard.Graph()
    with graph.render_pass(target):
        graph.draw(device.render_pipeline(text, text, targets=format), count=3)
    device.submit(graph)
    return target.read().ravel().tolist()


@pytest.mark.parametrize(("kept", "expected"), [(1, 8), (2, 0)])
def test_the_sample_mask_is_read_and_written(device, kept, expected):
    text = f"""{CORNER}
        struct Painted {{ @location(0) value: u32, @builtin(sample_mask) mask: u32 }}
        @fragment fn paint(@builtin(sample_mask) mask: u32) -> Painted {{
          return Painted(mask + 7, {kept});
        }}"""
    assert painted(device, text, "r32uint") == [expected]


def test_a_stage_outputs_halves_without_the_devices_help(device):
    paint = "@fragment fn paint() -> @location(0) vec4h { return vec4h(1.5); }"
    assert painted(device, f"enable f16;\n{CORNER}{paint}", "rgba16float") == [1.5] * 4


def test_a_word_is_cast_to_two_halves_and_back(device):
    kernel = device.kernel(f"""enable f16;
        {CELLS} array<u32>;
        {MAIN} {{ cells[i] = bitcast<u32>(bitcast<vec2h>(cells[i]).yx * 2); }}""")
    cells = device.buffer(np.float16([1.5, -4]).view(np.uint32))
    device.dispatch(kernel, [cells], groups=1)
    assert cells.read().view(np.float16).tolist() == [-8, 3]


def test_a_stray_write_to_an_array_of_buffers_is_dropped(device):
    table = [halyard.LayoutEntry(0, array_size=2, table=True)]
    text = f"""enable wgpu_binding_array;
        struct Cell {{ word: u32 }}
        {CELLS} binding_array<Cell, 2>;
        {MAIN} {{ cells[i].word = i + 1; }}"""
    cells = [device.zeros(1, np.uint32), device.zeros(1, np.uint32)]
    group = device.bind_group(table, [cells])
    device.dispatch(device.kernel(text, layouts=[table]), groups=1, bind_groups=[group])
    assert [cell.read().item() for cell in cells] == [1, 2]


def test_a_variables_name_beats_the_name_of_anothers_member(device):
    kernel = device.kernel(f"""struct Data {{ data: array<u32> }}
        {CELLS} Data;
        @group(0) @binding(1) var<storage> data: Data;
        {MAIN} {{ cells.data[i] = data.data[i]; }}""")
    cells = device.zeros(2, np.uint32)
    device.dispatch(kernel, {"data": np.uint32([3, 4]), "cells": cells}, groups=1)
    assert cells.read().tolist() == [3, 4]
