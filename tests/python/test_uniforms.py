"""Uniform blocks given as dicts."""

import numpy as np
import pytest
from support import refused

VALUES = {
    "count": 3,
    "turn": [[1, 2], [3, 4]],
    "lights": [{"color": (5, 6, 7), "power": 8}, {"color": (9, 10, 11), "power": 12}],
}
SOURCES = {
    "glsl": """#version 460
        struct Light { vec3 color; float power; };
        layout(binding = 0) uniform Scene { uint count; mat2 turn; Light lights[2]; } scene;
        layout(binding = 1) buffer Seen { vec4 seen; };
        void main() {
          seen = vec4(scene.count, scene.turn[1][0],
                      scene.lights[1].color.y, scene.lights[0].power);
        }""",
    "wgsl": """struct Light { color: vec3f, power: f32 }
        struct Scene { count: u32, turn: mat2x2f, lights: array<Light, 2> }
        @group(0) @binding(0) var<uniform> scene: Scene;
        @group(0) @binding(1) var<storage, read_write> seen: vec4f;
        @compute @workgroup_size(1) fn main() {
          seen = vec4(f32(scene.count), scene.turn[1][0],
                      scene.lights[1].color.y, scene.lights[0].power);
        }""",
    "hlsl": """struct Light { float3 color; float power; };
        cbuffer scene { uint count; float2x2 turn; Light lights[2]; };
        RWStructuredBuffer<float4> seen;
        [numthreads(1, 1, 1)] void main() {
          seen[0] = float4(count, turn[1][0], lights[1].color.y, lights[0].power);
        }""",
}
SOURCES["wgsl storage"] = SOURCES["wgsl"].replace("<uniform>", "<storage>")


@pytest.mark.parametrize("language", SOURCES)
def test_a_dict_is_laid_out_as_the_shader_declares(device, language):
    kernel, seen = device.kernel(SOURCES[language]), device.zeros(4)
    device.dispatch(kernel, {"scene": VALUES, "seen": seen}, groups=1)
    assert seen.read().tolist() == [3, 3, 10, 8]

    scene = device.buffer(kernel.uniforms("scene", VALUES))
    scene.write(kernel.uniforms("scene", VALUES | {"count": np.uint8(7)}))
    device.dispatch(kernel, {"scene": scene, "seen": seen}, groups=1)
    assert seen.read().tolist() == [7, 3, 10, 8]


def test_a_wrong_dict_is_refused(device):
    kernel = device.kernel(SOURCES["wgsl"])
    with refused("binding_mismatch", "takes the members: count, turn, lights[0].color"):
        kernel.uniforms("scene", {"count": 3})
    with refused("binding_mismatch", '"turn": expected 4 values, found 2'):
        kernel.uniforms("scene", VALUES | {"turn": [1, 2]})
    with refused("invalid_argument", '"count"'):
        kernel.uniforms("scene", VALUES | {"count": -1})
    with refused("binding_mismatch", "has no members to give by name"):
        kernel.uniforms("seen", {"x": 1})


def test_only_the_columns_of_a_matrix_are_one_member(device):
    kernel = device.kernel("""struct U { m: mat2x2f, bg_col0: vec2f, bg_col1: vec2f,
                                         @align(16) turns: array<mat2x2f, 2> }
        @group(0) @binding(0) var<uniform> u: U;
        @group(0) @binding(1) var<uniform> gain: f32;
        @group(0) @binding(2) var<storage, read_write> seen: vec4f;
        @compute @workgroup_size(1) fn main() {
          seen = gain * vec4(u.m[1][0], u.bg_col0.y, u.bg_col1.x, u.turns[1][1][0]);
        }""")
    values = {"m": [1, 2, 3, 4], "bg_col0": (5, 6), "bg_col1": (7, 8), "turns": np.arange(8)}
    seen = device.zeros(4)
    device.dispatch(kernel, [values, 2, seen], groups=1)
    assert seen.read().tolist() == [6, 12, 14, 12]
