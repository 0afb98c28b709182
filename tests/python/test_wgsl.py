"""WGSL that naga alone would get wrong."""

import halyard
import numpy as np
import pytest
from support import refused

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


def computed(device, body, count, head="", **options):
    """Runs one invocation. `n[k]` is k, which the compiler cannot know."""
    text = f"""{CELLS} array<i32>;
        @group(0) @binding(1) var<storage> n: array<i32>;
        {head}
        @compute @workgroup_size(1) fn main() {{ _ = n[0]; {body} }}"""
    cells = device.zeros(count, np.int32)
    kernel = device.kernel(text, **options)
    device.dispatch(kernel, [cells, np.arange(64, dtype=np.int32)], groups=1)
    return cells.read().tolist()


@pytest.mark.parametrize(
    ("head", "lines", "value", "expected"),
    [
        ("", "", "vec4(vec2i(), 7, 8).yz", [0, 7]),
        ("", "let v = vec4(vec3i(), 5);", "v.zw + n[0]", [0, 5]),
        ("const C = vec2i(1, 2);", "let a = C; let v = vec4(a, 3, 4);", "v.yz + n[0]", [2, 3]),
        ("", "", "select(vec3(1, 2, 3), vec3(vec2(4, 5), 6), vec3(true, false, false)).xy", [4, 2]),
        ("", "", "vec2(-1 >> 64, 1 >> 64)", [-1, 0]),
        ("", "const c = 2i; let a = c; const d = c + 1;", "vec2(a, d)", [2, 3]),
        ("override k = 3;", "let v = vec2(k, 2) * 2;", "v.yx + n[0]", [4, 6]),
        ("", "", "vec2(n[1] << u32(n[33]), -8 >> u32(n[34]))", [2, -2]),
        ("", "", "vec2i(vec2f(clamp(5, f32(n[3]), f32(n[1])), 0))", [1, 0]),
        ("", "", "vec2i(32 * smoothstep(vec2f(f32(n[4])), vec2f(), vec2f(1, 5)))", [27, 0]),
        ("fn f(x: i32) -> i32 { loop { if x > 0 { return 4; } } }", "", "vec2(f(n[1]))", [4, 4]),
        ("", "let far = 33u; let none = 0;", "vec2(n[1] << far, n[7] / none)", [2, 7]),
        ("", "var a = vec2(1, 2); let past = 2; a[past] = 9;", "a", [1, 2]),
        ("", "let a = array(modf(1.5), modf(2.5));", "vec2(i32(a[n[1]].whole), 0)", [2, 0]),
        ("", "", "vec2(0 << 64, 0)", [0, 0]),
        ("", "var a = frexp(12.0); a = frexp(20.0);", "vec2(i32(8 * a.fract), a.exp)", [5, 5]),
    ],
)
def test_an_expression_has_the_specified_value(device, head, lines, value, expected):
    body = f"{lines} let r = {value}; cells[0] = r.x; cells[1] = r.y;"
    assert computed(device, body, 2, head) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("mix(vec2(0, 8), vec2(4, 0), 0.25)", [1, 6]),
        ("32 * smoothstep(vec2(0), vec2(4), vec2(1, 5))", [5, 32]),
        ("ldexp(vec2(3.0, 0x1p1000), vec2(2, -999))", [12, 2]),
        ("frexp(vec2(1e300, 0.25)).exp", [997, -1]),
        ("4 * modf(vec2f(2.25, -1.5)).fract + modf(vec2(10.5)).whole", [11, 8]),
        ("transpose(mat2x3(1, 2, 3, 4, 5, 6))[2]", [3, 6]),
        (
            "vec2(determinant(mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4)), distance(0x1p200, 0x1p200))",
            [18, 0],
        ),
        ("quantizeToF16(vec2f(2049, 2051))", [2048, 2052]),
        ("vec2(pack4x8unorm(vec4f(1, 0.5, -1, 0)), pack2x16float(vec2f(-2, 0)))", [0x80FF, 0xC000]),
        (
            "vec2(pack4xI8Clamp(vec4(-300, 300, 0, 0)), pack4xU8(vec4u(257, 2, 0, 0)))",
            [0x7F80, 0x201],
        ),
        ("unpack4xI8(0x0180u).xy", [-128, 1]),
        ("unpack2x16snorm(0x7FFF8000u)", [-1, 1]),
        ("bitcast<vec2i>(vec2f(1, -0f))", [0x3F800000, -(2**31)]),
    ],
)
def test_a_built_in_function_is_evaluated_in_a_constant(device, value, expected):
    body = "cells[0] = i32(C.x); cells[1] = i32(C.y);"
    assert computed(device, body, 2, f"const C = {value};") == expected


def test_infinity_can_still_be_made_from_its_bits(device):
    assert computed(device, "cells[0] = i32(f32(n[1]) < bitcast<f32>(0x7F800000u));", 1) == [1]


def test_a_function_takes_a_pointer_to_any_part_of_any_variable(device):
    head = """struct Pair { first: i32, rest: array<vec2i, 2> }
        var<workgroup> shared_pair: Pair;
        fn add(to: ptr<function, vec2i>, value: i32) -> i32 { *to += value; return to.y; }
        fn add_to_rest(it: ptr<function, Pair>, at: i32) -> i32 { return add(&it.rest[at], 3); }
        fn bump(it: ptr<workgroup, i32>) -> i32 { *it += 4; return *it; }
        fn put(to: ptr<storage, i32, read_write>, value: i32) { *to = value; }
        fn count(all: ptr<storage, array<i32>>) -> i32 { return i32(arrayLength(all)) + all[2]; }"""
    body = """var pairs: array<Pair, 2>;
        put(&cells[0], add_to_rest(&pairs[n[1]], n[1]) + add_to_rest(&pairs[1], 1));
        put(&cells[n[1]], pairs[1].rest[1].x + pairs[0].rest[1].x + pairs[1].rest[0].x);
        put(&cells[2], bump(&shared_pair.first) + bump(&shared_pair.first));
        put(&cells[3], count(&n));
        put(&cells[n[9]], 99);"""
    assert computed(device, body, 4, head) == [9, 6, 12, 66]


def test_subgroups_elect_and_take_signed_indices_in_any_shape_of_workgroup(device):
    kernel = device.kernel(f"""enable subgroups; {CELLS} array<vec2u>;
        @compute @workgroup_size(2, 2)
        fn main(@builtin(subgroup_invocation_id) lane: u32) {{
          let second = subgroupBroadcast(lane + 10, 1);
          if lane > 0 {{ cells[lane] = vec2(second, u32(subgroupElect())); }}
        }}""")
    cells = device.zeros(8, np.uint32)
    device.dispatch(kernel, [cells], groups=1)
    assert cells.read().tolist() == [0, 0, 11, 1, 11, 0, 11, 0]


@pytest.mark.parametrize("disable", [[], ["demote-to-helper"]])
@pytest.mark.parametrize(("at", "expected"), [(1, 0), (5, 7)])
def test_a_loops_continuing_block_can_discard(disable, at, expected):
    text = f"""{CORNER}
        @fragment fn paint() -> @location(0) u32 {{
          var i = 0;
          loop {{ continuing {{ if i == {at} {{ discard; }} i++; break if i == 3; }} }}
          return 7;
        }}"""
    assert painted(halyard.Device("vulkan", disable=disable), text, "r32uint") == [expected]


def test_a_samples_bias_is_clamped(device):
    text = f"""{CORNER}
        @group(0) @binding(0) var levels: texture_2d<f32>;
        @group(0) @binding(1) var nearest: sampler;
        @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) f32 {{
          return textureSampleBias(levels, nearest, vec2(at.x * 0x1p16, 0), -25).r;
        }}"""
    levels = device.texture(size=(2, 2), format="r32float", mips=2)
    levels.mip(1).write(7)
    target, graph = device.texture(size=(1, 1), format="r32float"), halyard.Graph()
    sampler = device.sampler(filter="nearest")
    with graph.render_pass(target):
        graph.draw(
            device.render_pipeline(text, text, targets="r32float"), [levels, sampler], count=3
        )
    device.submit(graph)
    assert target.read().item() == 7


def test_a_statement_may_have_a_diagnostic_filter(device):
    off = "@diagnostic(off, derivative_uniformity)"
    assert computed(device, f"{off} if n[1] > 0 {off} {{ cells[0] = 3; }}", 1) == [3]


def test_a_members_alignment_is_also_its_structs(device):
    kernel = device.kernel(f"""struct Inner {{ @align(16) x: u32 }}
        struct Outer {{ first: u32, inner: Inner, last: u32 }}
        {CELLS} array<Outer>;
        {MAIN} {{ if i == 0 {{ cells[1] = Outer(1, Inner(2), 3); }} }}""")
    cells = device.zeros(24, np.uint32)
    device.dispatch(kernel, [cells], groups=1)
    assert cells.read().nonzero()[0].tolist() == [12, 16, 20]


def test_a_storage_texture_tells_its_layers(device):
    kernel = device.kernel(f"""{CELLS} u32;
        @group(0) @binding(1) var image: texture_storage_2d_array<r32uint, write>;
        {MAIN} {{ cells = textureNumLayers(image); }}""")
    cells = device.zeros(1, np.uint32)
    image = device.texture(size=(1, 1, 3), format="r32uint", dimension="2d-array", usage="storage")
    device.dispatch(kernel, [cells, image], groups=1)
    assert cells.read().item() == 3


@pytest.mark.parametrize(
    ("options", "variant"),
    [({}, "default"), ({"robust": False}, "default+bounds-checks")],
)
@pytest.mark.parametrize("packed_ahead", [False, True])
def test_wild_indices_do_the_same_with_and_without_robustness(options, variant, packed_ahead):
    text = f"""struct Counted {{ count: u32, items: array<u32> }}
        {CELLS} Counted;
        @group(0) @binding(1) var<storage, read_write> indices: array<u32>;
        {MAIN} {{ let at = indices[i]; indices[i] = cells.items[at]; cells.items[at] = 99; }}"""
    device = halyard.Device("vulkan", **options)
    kernel = device.kernel(halyard.pack({"wild.wgsl": text}) if packed_ahead else text)
    cells = device.buffer([1, 2, 3, 4], np.uint32)
    indices = device.buffer([1, 3, 2**29, 2**30 - 1, 2**30, 2**30 + 1, 2**31, 2**32 - 1], np.uint32)
    device.dispatch(kernel, [cells, indices], groups=1)
    assert kernel.variant == variant
    assert cells.read().tolist() == [1, 2, 99, 4]
    assert indices.read().tolist() == [3] + [0] * 7


@pytest.mark.parametrize("disable", [[], ["demote-to-helper"]])
def test_a_discarded_invocation_helps_its_neighbours_and_writes_nothing(disable, capfd):
    text = f"""{CORNER}{CELLS} array<atomic<u32>>;
        fn drop_left(x: f32) {{ if x < 1 {{ discard; }} }}
        @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) f32 {{
          drop_left(at.x);
          let value = 3 * at.x + f32(atomicLoad(&cells[2]));
          atomicAdd(&cells[u32(at.x)], 1);
          return dpdxFine(value);
        }}"""
    device = halyard.Device("vulkan", validate=True, disable=disable)
    target, cells = device.texture(size=(2, 2), format="r32float"), device.zeros(3, np.uint32)
    graph = halyard.Graph()
    with graph.render_pass(target):
        graph.draw(device.render_pipeline(text, text, targets="r32float"), [cells], count=3)
    device.submit(graph)
    assert target.read().tolist() == [[0, 3], [0, 3]]
    assert cells.read().tolist() == [0, 2, 0]
    assert "halyard: error" not in capfd.readouterr().err


def written_depths(device):
    text = f"""{CORNER}@fragment
        fn paint(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {{
        return array(-1, 0.125, 0.375, 0.75, 2)[u32(at.x)]; }}"""
    state = halyard.DepthTarget("depth32float", compare="always", write=True)
    target, graph = device.texture(size=(5, 1), format="depth32float"), halyard.Graph()
    with graph.render_pass(depth=halyard.DepthAttachment(target, clear=1)):
        pipeline = device.render_pipeline(text, text, depth=state)
        graph.draw(pipeline, count=3, viewport=(0, 0, 5, 1, 0.25, 0.5))
    device.submit(graph)
    return target.read().ravel().tolist()


def test_a_written_depth_is_clamped_to_the_viewports_range(device):
    assert written_depths(device) == [0.25, 0.25, 0.375, 0.5, 0.5]
    with refused("unsupported", "viewport-depth-clamp"):
        written_depths(halyard.Device("vulkan", disable="viewport-depth-clamp"))


TWO = f"""override bias: u32;
    @id(5) override gain = 1u;
    {CELLS} array<u32>;
    @compute @workgroup_size(1) fn plain() {{ cells[0] = 11 * gain; }}
    @compute @workgroup_size(1) fn biased() {{ cells[0] = 11 * gain + bias; }}"""


def result_of(device, kernel):
    cells = device.zeros(1, np.uint32)
    device.dispatch(kernel, [cells], groups=1)
    return cells.read().item()


def test_overrides_are_constants_and_are_missed_only_where_they_are_used(device):
    assert result_of(device, device.kernel(TWO, "plain")) == 11
    assert result_of(device, device.kernel(TWO, "plain", constants={5: 2})) == 22
    assert result_of(device, device.kernel(TWO, "biased", constants={"bias": 4, "gain": 3})) == 37
    with refused("invalid_argument", '"bias", which has no default'):
        device.kernel(TWO, "biased")
    with refused("not_found", 'its constants are: "bias", "gain"'):
        device.kernel(TWO, "plain", constants={"gian": 2})
    for value in 1.5, -1, 2**32:
        with refused("invalid_argument", "gain"):
            device.kernel(TWO, "plain", constants={"gain": value})


def test_a_bundle_keeps_the_overrides_that_it_was_packed_with(device):
    bundle = halyard.pack({"two.wgsl": TWO}, constants={"gain": 2})
    assert [(it.file, it.line, it.column) for it in bundle.warnings] == [("two.wgsl", 1, 1)]
    assert result_of(device, device.kernel(bundle, "plain", constants={"gain": 2})) == 22
    with refused("invalid_argument", "was fixed when the bundle was packed"):
        device.kernel(bundle, "plain", constants={"gain": 3})


def test_an_error_comes_with_its_position(device):
    with pytest.raises(halyard.Error) as caught:
        device.kernel("@compute @workgroup_size(1)\nfn main() { let a = nowhere; }")
    (error,) = caught.value.diagnostics
    assert (error.level, error.line, error.column, error.length) == ("error", 2, 21, 7)
    assert "nowhere" in error.message and "kernel.wgsl" not in error.message


def test_a_kernel_is_given_as_in_webgpu(device):
    text = f"@id(7) override n = 1u; {CELLS}array<u32>; {MAIN} {{ cells[i] = n; }}"
    cells = device.zeros(8, np.uint32)
    device.dispatch(device.kernel(text, "main", constants={"7": 3}), [cells], groups=1)
    assert cells.read().tolist() == [3] * 8


def test_a_users_own_clamp_picks_from_an_array_of_textures(device):
    kernel = device.kernel(f"""enable wgpu_binding_array;
        {CELLS}array<u32>;
        @group(0) @binding(1) var images: binding_array<texture_2d<u32>, 2>;
        {MAIN} {{ cells[i] = textureLoad(images[min(cells[8], cells[9] - 1)], vec2(0), 0).x; }}""")
    cells = device.buffer([0] * 8 + [5, 2], np.uint32)
    images = [device.texture(np.full((1, 1), it, np.uint32)) for it in (10, 20)]
    device.dispatch(kernel, [cells, images], groups=1)
    assert cells[:8].read().tolist() == [20] * 8


def test_an_external_texture_is_a_plain_one(device):
    kernel = device.kernel(f"""enable subgroups; {CELLS}array<f32>;
        @group(0) @binding(1) var video: texture_external;
        @group(0) @binding(2) var nearest: sampler;
        {MAIN} {{
          subgroupBarrier();
          cells[0] = textureLoad(video, vec2u(1, 0)).r;
          cells[1] = textureLoad(video, vec2u(2, 0)).r;
          cells[2] = textureSampleBaseClampToEdge(video, nearest, vec2f(0)).g;
          cells[3] = f32(textureDimensions(video).x);
        }}""")
    cells, video = device.zeros(4), device.texture(np.uint8([[[0, 255, 0, 0], [255, 0, 0, 0]]]))
    device.dispatch(kernel, [cells, video, device.sampler()], groups=1)
    assert cells.read().tolist() == [1, 0, 1, 2]
