"""Payloads, derived and raw, through the command."""

import json
import os
from pathlib import Path

import numpy as np
import pictures
import pytest

EXAMPLES = Path(pictures.__file__).parents[2] / "examples"

RAW_ADD = """#version 310 es
layout(local_size_x = HALYARD_GROUP_SIZE_X) in;
layout(binding = HALYARD_BINDING_0, std430) readonly buffer Source { int source[]; };
layout(binding = HALYARD_BINDING_1, std430) buffer Target { int target[]; };
uniform uvec4 halyard_push[HALYARD_PUSH_VECTORS];
void main() {
  uint i = gl_WorkGroupID.x;
  target[i] = source[i] * int(HALYARD_CONSTANT_7) - int(halyard_push[0].x);
}
"""


@pytest.fixture(autouse=True)
def on_gles(work):
    plugin = os.environ["HALYARD_BACKEND_PATH"]
    work.environment.update(HALYARD_BACKEND_PATH=plugin, HALYARD_DEVICE="gles")


def use_raw(work, code):
    work.write("add.essl", code)
    work.call("pack", "add.comp", "--payload", "add.essl", "format=glsl-es", "-o", "add.hyb")
    work.shaders["add"] = "add.hyb"


def test_the_demo_job_gives_the_reference_s_bytes(work):
    work.call("demo", "--write-job", "demo")
    work.call("run", "demo/job.json", "--validate", "--out", "out", "--report", "report.json")
    found, expected = (work.folder / name for name in ("out/y.npy", "demo/expected.npy"))
    assert found.read_bytes() == expected.read_bytes()
    report = json.loads((work.folder / "report.json").read_text())
    assert report["device"]["backend"] == "gles"
    assert [shader["packed_dot"] for shader in report["shaders"].values()] == ["polyfill"]
    assert "equal to the CPU's results" in work.call("demo").stdout


def test_the_cube_looks_as_it_does_on_vulkan(work):
    for device in ("vulkan", "gles"):
        work.call("run", EXAMPLES / "cube/job.json", "--device", device, "--out", device)
    vulkan, gles = (np.load(work.folder / name / "picture.npy") for name in ("vulkan", "gles"))
    assert vulkan.std() > 20
    assert abs(vulkan.astype(int) - gles).mean() < 0.5


def test_push_constants_of_every_shape_arrive(work):
    work.shader(
        "add",
        """#version 450
        struct Pair { int whole; vec2 part; };
        layout(push_constant) uniform Push {
          layout(offset = 8) uint lone; layout(row_major) mat2x3 grid; Pair pairs[2];
        };
        layout(binding = 0) readonly buffer X { int x[]; };
        layout(binding = 1) buffer Y { int y[]; };
        void main() {
          y[0] = int(lone); y[1] = int(grid[1][0]);
          y[2] = pairs[x[0]].whole; y[3] = int(pairs[0].part.y);
        }""",
    )
    work.dispatch["push"] = [7, [1, 2, 3, 4, 5, 6], 8, [9, 10], -11, [12, 13]]
    assert work.result().tolist() == [7, 4, -11, 10]


@pytest.mark.parametrize("qualifier", ["", "precise"])
def test_fma_may_write_one_of_its_operands(work, qualifier):
    work.shader(
        "add",
        f"""#version 450
        layout(binding = 0) readonly buffer X {{ int x[]; }};
        layout(binding = 1) buffer Y {{ int y[]; }};
        void main() {{
          {qualifier} float sum = 1;
          for (int i = 0; i < x.length(); ++i) sum = fma(sum, 10, x[i]);
          y[gl_WorkGroupID.x] = int(sum);
        }}""",
    )
    work.dispatch["push"] = []
    assert work.result().tolist() == [11234] * 4


def test_a_specialised_group_size_may_size_an_array(work):
    work.shader(
        "add",
        """#version 450
        layout(local_size_x_id = 0) in;
        layout(binding = 0) readonly buffer X { int x[]; };
        layout(binding = 1) buffer Y { int y[]; };
        shared int items[gl_WorkGroupSize.x];
        void main() {
          items[gl_LocalInvocationIndex] = x[gl_LocalInvocationIndex];
          barrier();
          y[gl_LocalInvocationIndex] = items[3 - gl_LocalInvocationIndex];
        }""",
    )
    work.dispatch.update(push=[], groups=[1], constants={"0": 4})
    assert work.result().tolist() == [4, 3, 2, 1]


def test_any_array_has_its_length_even_if_it_is_never_read(work):
    work.shader(
        "add",
        """#version 450
        struct Item { mat2 grid[1]; };
        layout(binding = 0) writeonly buffer X { Item items[]; };
        layout(binding = 1) buffer Y { int first; int y[]; };
        void main() { first = items.length(); y[0] = y.length(); }""",
    )
    work.buffers["x"]["dtype"] = "float32"
    work.dispatch.update(push=[], groups=[1])
    assert work.result().tolist() == [1, 3, 0, 0]


def test_one_entry_point_of_a_wgsl_module_runs(work, naga):
    work.shader(
        "add",
        """@group(0) @binding(0) var<storage> x: array<i32>;
        @group(1) @binding(0) var<storage, read_write> y: array<i32>;
        var<workgroup> zero: i32;
        @compute @workgroup_size(1) fn clear() { y[0] = 0; }
        @compute @workgroup_size(1) fn dot(@builtin(workgroup_id) at: vec3u) {
          y[at.x] = dot4I8Packed(u32(x[at.x]), 0xFEu) + zero;
        }""",
        "wgsl",
    )
    work.dispatch.update(entry="dot", push=[])
    assert work.result().tolist() == [-2, -4, -6, -8]


def test_the_largest_dot_products_do_not_wrap(work):
    work.shader(
        "add",
        """#version 460
        #include <halyard/packed.glsl>
        layout(binding = 0) readonly buffer X { uint x[]; };
        layout(binding = 1) writeonly buffer Y { int y[]; };
        void main() {
          const uint i = gl_WorkGroupID.x;
          const uint word = uvec4(0x7F7F7F7Fu, 0x80808080u, 0xFFFFFFFFu, 0u)[x[i] - 1];
          y[i] = i == 2 ? int(dot4U8Packed(word, word)) : dot4I8Packed(word, word);
        }""",
    )
    work.dispatch.update(push=[])
    assert work.result().tolist() == [64516, 65536, 260100, 0]


def test_stages_meet_by_location_whatever_their_names_and_qualifiers(canvas):
    canvas.shader(
        "cover",
        """#version 450
        layout(location = 0) out float green;
        layout(location = 1) out int red;
        layout(location = 2) flat out float blue;
        void main() {
          gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
          green = 0.2; red = 102; blue = 0.6;
        }""",
        "vert",
    )
    canvas.shader(
        "paint",
        """#version 450
        layout(location = 0) flat in float red;
        layout(location = 1) flat in int green;
        layout(location = 2) in float blue;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(red, green / 255.0, blue, 1); }""",
        "frag",
    )
    del canvas.draws[0]["push"]
    assert canvas.picture().tolist() == [[[51, 102, 153, 255]] * 4] * 2


def test_a_point_s_coordinates_start_at_its_top_left(canvas):
    canvas.shader(
        "cover",
        "#version 450\nvoid main() { gl_Position = vec4(-0.5, 0, 0, 1); gl_PointSize = 2; }",
        "vert",
    )
    canvas.shader(
        "paint",
        """#version 450
        layout(location = 0) out vec4 color;
        void main() { color = vec4(step(0.5, gl_PointCoord), 0, 1); }""",
        "frag",
    )
    del canvas.draws[0]["push"]
    canvas.draws[0].update(count=1, state={"topology": "point-list"})
    assert canvas.picture()[:, :2, :2].tolist() == [[[0, 0], [255, 0]], [[0, 255], [255, 255]]]


def test_a_raw_payload_gets_its_bindings_and_constants(work):
    use_raw(work, RAW_ADD)
    work.dispatch["constants"] = {"times": -3}
    assert work.result().tolist() == [-13, -16, -19, -22]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("source[i] *", "sauce[i] *", ["sauce", "8"]),
        ("BINDING_1", "BINDING_2", ["HALYARD_BINDING_2", "a binding that the interface lacks"]),
        ("BINDING_1", "BINDING_1_0", ["HALYARD_BINDING_1_0", "an element"]),
        ("BINDING_1", "BINDING_1_WITH_0", ["HALYARD_BINDING_1_WITH_0", "not a separate texture"]),
        ("#version 310 es\n", "", ["#version"]),
    ],
)
def test_a_mistake_in_a_raw_payload_is_named(work, old, new, words):
    use_raw(work, RAW_ADD.replace(old, new))
    message = work.refusal()
    assert all(word in message for word in words), message


def test_only_deriving_needs_spirv_cross(work):
    work.call("pack", "add.comp", "--glsl-es", "-o", "add.hyb")
    work.environment["PATH"] = ""
    assert "needs spirv-cross on PATH" in work.run(status=1).stderr
    work.shaders["add"] = "add.hyb"
    assert work.result().tolist() == [11, 12, 13, 14]


def test_what_glsl_es_cannot_say_is_named(work):
    source = (work.folder / "add.comp").read_text()
    extension = "\n#extension GL_KHR_shader_subgroup_arithmetic : require\n"
    work.shader("add", source.replace("\n", extension, 1).replace("+ amount", "+ subgroupAdd(1)"))
    assert "subgroup-arithmetic" in work.refusal()

    work.shader("add", source.replace("{ int items", "{ int a; layout(offset = 64) int items"))
    message = work.call("pack", "add.comp", "--glsl-es", "-o", "add.hyb", status=2).stderr
    assert "add.comp: entry point 'add' could not be translated to GLSL ES" in message


def test_reading_and_writing_a_texture_of_several_channels_is_refused_by_name(work):
    work.shader(
        "add",
        """#version 450
        layout(binding = 0, rgba8) uniform image2D image;
        void main() { imageStore(image, ivec2(0), 1 - imageLoad(image, ivec2(0))); }""",
    )
    work.job["textures"] = {"image": {"format": "rgba8unorm", "size": [1, 1]}}
    work.dispatch.update(push=[], bind=["image"])
    assert "storage-read-write-formats" in work.refusal()


def test_without_a_driver_the_backend_says_why(work):
    work.environment["__EGL_VENDOR_LIBRARY_FILENAMES"] = "absent.json"
    assert "EGL has no usable device" in work.call("devices").stdout
    assert "EGL has no usable device" in work.run(status=1).stderr


CORNER = """@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(select(-1., 3., i == 1), select(-1., 3., i == 2), 0, 1);
}"""


def test_wgsl_loads_texels_and_samples_depth_without_comparing(work):
    work.shader(
        "add",
        """@group(0) @binding(0) var depth: texture_depth_2d;
        @group(0) @binding(1) var color: texture_2d<f32>;
        @group(0) @binding(2) var nearest: sampler;
        @group(0) @binding(3) var<storage, read_write> y: array<i32>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
          y[0] = i32(8 * textureLoad(depth, id.xy, 0));
          y[1] = i32(8 * textureSampleLevel(depth, nearest, vec2f(0.5), 0));
          y[2] = i32(textureLoad(color, id.xy, 0).b);
          y[3] = i32(textureLoad(color, id.xy + 9, 0).b);
        }""",
        "wgsl",
    )
    work.job["textures"] = {
        "depth": {"format": "depth32float", "size": [2, 2]},
        "color": {"format": "rgba8unorm", "size": [2, 2]},
    }
    targets = {
        "color": [{"texture": "color", "clear": [0, 0, 1, 1]}],
        "depth": {"texture": "depth", "clear": 0.25},
    }
    bind = ["depth", "color", {"sampler": "nearest"}, "y"]
    work.dispatch.update(groups=[1], bind=bind, push=[])
    work.commands.insert(0, {"render": targets, "draws": []})
    assert work.result().tolist() == [2, 2, 1, 0]


def test_wgsl_takes_derivatives_after_discarding(canvas):
    paint = """@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
      if at.x < 1 { discard; }
      return vec4f(dpdx(at.x * at.x) / 2, 0, 0, 1);
    }"""
    canvas.shader("cover", CORNER, "wgsl")
    canvas.shader("paint", paint, "wgsl")
    canvas.draws[:] = [{"vertex": "cover", "fragment": "paint", "count": 3}]
    assert canvas.picture()[0, :2].tolist() == [[0, 0, 255, 255], [255, 0, 0, 255]]


def test_a_shadow_sampler_stays_one_where_it_is_only_measured(work):
    work.shader(
        "add",
        """#version 460
        layout(binding = 0) uniform sampler2DShadow compared;
        layout(binding = 1) uniform sampler2DShadow measured;
        layout(binding = 2) buffer Y { int y[]; };
        int width(sampler2DShadow of) { return textureSize(of, 0).x; }
        void main() {
          y[0] = width(compared);
          y[1] = width(measured);
          y[2] = int(textureLod(compared, vec3(0.5), 0.0));
        }""",
    )
    work.job["textures"] = {"depth": {"format": "depth32float", "size": [2, 2]}}
    shadow = {"texture": "depth", "sampler": "nearest", "compare": "always"}
    work.dispatch.update(groups=[1], bind=[shadow, "depth", "y"], push=[])
    assert work.result().tolist()[:3] == [2, 2, 1]
