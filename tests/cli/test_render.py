"""`render` commands, against pixels worked out here."""

import itertools

import numpy as np
from pictures import COVER, PUSH, draw, fragment, read_png

RED, GREEN, BLUE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]

PLACED = f"""#version 450
{PUSH}
layout(location = 0) in vec2 pixel;
layout(location = 2) in vec4 tint;
layout(location = 0) out vec4 passed;
void main() {{
  passed = tint;
  gl_Position = vec4((pixel.x + gl_InstanceIndex) / 2 - 1, 1 - pixel.y, z, 1);
}}"""
PASSED = """#version 450
layout(location = 0) in vec4 passed;
layout(location = 0) out vec4 color;
void main() { color = passed; }"""


def per_column(work, draws):
    """Gives each draw a column of one pixel."""
    work.textures["picture"]["size"] = [len(draws), 1]
    work.draws[:] = [each | {"scissor": [x, 0, 1, 1]} for x, each in enumerate(draws)]


def test_row_zero_is_on_top_in_both_files(canvas):
    canvas.draws[0]["scissor"] = [1, 0, 2, 1]
    canvas.draws.append(draw((0, 1, 0, 1), viewport=[3, 1, 1, 1]))
    expected = [[BLUE, RED, RED, BLUE], [BLUE, BLUE, BLUE, GREEN]]
    assert canvas.picture().tolist() == expected
    assert read_png(canvas.folder / "out/picture.png").tolist() == expected


def test_states_share_one_native_pipeline_unless_that_is_disabled(canvas):
    compares = {
        "never": lambda a, b: False,
        "less": np.less,
        "equal": np.equal,
        "less-equal": np.less_equal,
        "greater": np.greater,
        "not-equal": np.not_equal,
        "greater-equal": np.greater_equal,
        "always": lambda a, b: True,
    }
    faces = [
        ("none", "cw", True),
        ("back", "ccw", True),
        ("back", "cw", False),
        ("front", "ccw", False),
    ]
    cases = [(name, z, faces[0]) for name, z in itertools.product(compares, [0.25, 0.5, 0.75])]
    cases += [("always", 0.25, face) for face in faces[1:]]
    draws = [
        draw(
            z=z,
            state={
                "depth_compare": name,
                "depth_write": z != 0.75,
                "cull": cull,
                "front_face": face,
            },
        )
        for name, z, (cull, face, _) in cases
    ]
    per_column(canvas, draws)
    canvas.textures["depth"] = canvas.textures["picture"] | {"format": "depth32float"}
    canvas.targets["depth"] = {"texture": "depth", "clear": 0.5}
    drawn = [(shows and compares[name](z, 0.5), z) for name, z, (_, _, shows) in cases]

    native = []
    for options in [], ["--disable", "dynamic-state"]:
        stats = canvas.report("--validate", *options)["stats"]
        assert (stats["passes"], stats["draws"], stats["dispatches"]) == (1, len(cases), 0)
        native.append(stats["native_pipelines"])
        picture, depth = (np.load(canvas.folder / f"out/{n}.npy") for n in ["picture", "depth"])
        assert picture[0].tolist() == [RED if passed else BLUE for passed, _ in drawn]
        assert depth.ravel().tolist() == [min(z, 0.5) if passed else 0.5 for passed, z in drawn]
    assert native[0] == 1
    assert native[1] > len(compares)


def test_every_blend_factor_operation_and_mask(canvas):
    src, dst, constant = np.array(
        [[0.9, 0.5, 0.1, 0.75], [0.2, 0.4, 0.8, 0.6], [0.3, 0.6, 0.9, 0.1]]
    )
    factors = {
        "src": src,
        "src-alpha": src[3],
        "dst": dst,
        "dst-alpha": dst[3],
        "constant": constant,
    }
    factors |= {f"one-minus-{name}": 1 - value for name, value in factors.items()}
    factors |= {"zero": 0, "one": 1, "src-alpha-saturated": [0.4, 0.4, 0.4, 1]}
    cases = [({"blend": {"src": name}}, src * value) for name, value in factors.items()]
    operations = {"add": src + dst, "subtract": src - dst, "reverse-subtract": dst - src}
    operations |= {"min": np.minimum(src, dst), "max": np.maximum(src, dst)}
    cases += [({"blend": {"dst": "one", "op": op}}, value) for op, value in operations.items()]
    for mask in "", "r", "ga", "rgb":
        cases.append(({"write_mask": mask}, np.where([c in mask for c in "rgba"], src, dst)))

    canvas.targets["color"][0]["clear"] = list(dst)
    per_column(canvas, [draw(tuple(src), state=s, blend_constant=list(constant)) for s, _ in cases])
    expected = np.clip([value for _, value in cases], 0, 1) * 255
    np.testing.assert_allclose(canvas.picture()[0], expected, atol=2)


def test_without_a_clear_the_contents_carry_over(canvas):
    np.save(canvas.folder / "start.npy", np.full((2, 4, 4), 10, np.uint8))
    canvas.textures["picture"]["file"] = "start.npy"
    del canvas.targets["color"][0]["clear"]
    canvas.draws[0] = draw((0.2, 0, 0, 0), state={"blend": {"src": "one", "dst": "one"}})
    assert canvas.picture("--repeat", "3").reshape(-1, 4).tolist() == 8 * [[163, 10, 10, 10]]


def test_several_targets_and_a_pass_with_only_depth(canvas):
    second = "layout(location = 1) out uint id;"
    canvas.shader("paint", fragment("rgba; id = 4000000000u", second), "frag")
    canvas.textures["ids"] = {"format": "r32uint", "size": [4, 2], "role": "output"}
    canvas.textures["depth"] = {"format": "depth24plus", "size": [4, 2], "role": "transient"}
    canvas.targets["color"].append({"texture": "ids", "clear": [2**32 - 1, 0, 0, 0]})
    canvas.targets["depth"] = {"texture": "depth"}
    canvas.draws[0]["state"] = {"depth_compare": "less"}
    wall = draw(z=0.25, scissor=[0, 0, 1, 2], state={"depth_write": True})
    del wall["fragment"]
    canvas.commands.insert(
        0, {"render": {"depth": {"texture": "depth", "clear": 1}}, "draws": [wall]}
    )
    assert canvas.picture()[0].tolist() == [BLUE, RED, RED, RED]
    assert np.load(canvas.folder / "out/ids.npy")[0, :, 0].tolist() == [2**32 - 1] + 3 * [4 * 10**9]


def test_textures_and_samplers_are_bound_apart_or_combined(canvas):
    np.save(canvas.folder / "ramp.npy", np.array([[0, 200]], np.uint8))
    canvas.textures["ramp"] = {"format": "r8unorm", "file": "ramp.npy"}
    canvas.textures["black"] = {"format": "r8unorm", "size": [1, 1]}
    declarations = """
    layout(binding = 0) uniform texture2D apart;
    layout(binding = 1) uniform sampler how;
    layout(binding = 2) uniform sampler2D plain;
    layout(binding = 3) uniform sampler2D pair[2];"""
    reads = ["sampler2D(apart, how)", "plain", "pair[0]", "pair[1]"]
    color = ", ".join(f"texture({read}, uv).r" for read in reads)
    canvas.shader("paint", fragment(f"vec4({color})", declarations), "frag")
    wrapped = {"texture": "ramp", "sampler": "linear", "address": "repeat"}
    bind = {
        "apart": "ramp",
        "how": {"sampler": "linear"},
        "plain": "ramp",
        "pair": ["black", wrapped],
    }
    expected = [[0, 50, 150, 200], [0, 0, 200, 200], [0, 0, 0, 0], [50, 50, 150, 150]]
    for form in bind, list(bind.values()):
        canvas.draws[0]["bind"] = form
        np.testing.assert_allclose(canvas.picture()[0].T, expected, atol=1)


def test_a_comparison_sampler_reads_an_earlier_passs_depth(canvas):
    canvas.textures["shadow"] = {"format": "depth32float", "size": [1, 1], "role": "transient"}
    canvas.commands.insert(0, {"render": {"depth": {"texture": "shadow", "clear": 0.3}}})
    declaration = "layout(binding = 0) uniform sampler2DShadow shadow;"
    canvas.shader("paint", fragment("vec4(texture(shadow, uv.xyx))", declaration), "frag")
    canvas.draws[0]["bind"] = [{"texture": "shadow", "sampler": "nearest", "compare": "less"}]
    assert canvas.picture()[0, :, 0].tolist() == [255, 0, 0, 0]


def test_a_multisampled_texture_that_no_pass_draws_to_reads_as_zero(canvas):
    canvas.textures["many"] = {"format": "rgba8unorm", "size": [1, 1], "samples": 4}
    declaration = "layout(binding = 0) uniform sampler2DMS many;"
    canvas.shader("paint", fragment("rgba + texelFetch(many, ivec2(0), 3)", declaration), "frag")
    canvas.draws[0]["bind"] = ["many"]
    assert canvas.picture().tolist() == 2 * [4 * [RED]]


def test_a_kernel_reads_what_was_drawn_and_stores_to_a_texture(canvas):
    canvas.shader(
        "swap",
        """#version 450
        layout(local_size_x = 4, local_size_y = 2) in;
        layout(binding = 0) uniform sampler2D drawn;
        layout(binding = 1, rgba8) writeonly uniform image2D result;
        void main() {
          ivec2 at = ivec2(gl_LocalInvocationID);
          imageStore(result, at, texelFetch(drawn, at, 0).grba);
        }""",
    )
    canvas.textures["drawn"] = canvas.textures["picture"] | {"role": "transient"}
    canvas.targets["color"][0]["texture"] = "drawn"
    canvas.draws[0]["scissor"] = [0, 1, 4, 1]
    canvas.commands.append({"dispatch": "swap", "groups": [1], "bind": ["drawn", "picture"]})
    assert canvas.picture().tolist() == [4 * [BLUE], 4 * [GREEN]]


def test_stages_share_bindings_push_constants_and_constants(canvas):
    canvas.shader(
        "cover",
        """#version 450
        layout(push_constant) uniform Late { layout(offset = 4) float reach; };
        layout(constant_id = 0) const float low = 0;
        layout(binding = 1) uniform Both { float depth; float red; } of_vertex;
        void main() {
          gl_Position = vec4(gl_VertexIndex == 1 ? reach : low, gl_VertexIndex == 2 ? reach : low,
                             of_vertex.depth, 1);
        }""",
        "vert",
    )
    canvas.shader(
        "paint",
        """#version 450
        layout(push_constant) uniform Early { float green; };
        layout(constant_id = 0) const float alpha = 1;
        layout(binding = 0) readonly buffer Own { float blue; };
        layout(binding = 1) uniform Both { float depth; float red; } of_fragment;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(of_fragment.red, green, blue, alpha); }""",
        "frag",
    )
    canvas.buffers["both"] = {"dtype": "float32", "data": [0.5, 0.2]}
    canvas.buffers["own"] = {"dtype": "float32", "data": [0.6]}
    listed = {"bind": ["own", "both"], "push": [0.4, 3], "constants": {"low": -1, "alpha": 0.8}}
    named = {"bind": {"of_fragment": "both", "blue": "own"}, "push": {"reach": 3, "green": 0.4}}
    per_column(canvas, [draw(**listed), draw(**named, constants={"0": -1})])
    assert canvas.picture()[0].tolist() == [[51, 102, 153, 204], [51, 102, 153, 0]]


def test_vertices_indices_instances_and_indirect_counts(canvas):
    canvas.shader("cover", PLACED, "vert")
    canvas.shader("paint", PASSED, "frag")
    # The corners of the top left pixel and of the one below, each after a number to skip.
    corners = [[9, x, y] for y in range(3) for x in range(2)]
    canvas.buffers["corners"] = {"dtype": "float32", "data": np.ravel(corners).tolist()}
    canvas.buffers["tints"] = {"dtype": "uint8", "data": RED + GREEN + RED}
    canvas.buffers["short"] = {"dtype": "uint16", "data": [0, 1, 2, 3, 2, 1]}
    canvas.buffers["long"] = {"dtype": "int32", "data": [2, 3, 4, -1, 3, 4, 5]}
    canvas.buffers["counts"] = {"dtype": "uint32", "data": [4, 1, 2, 0]}
    vertices = {
        "pixel": {"buffer": "corners", "offset": 4, "stride": 12},
        "tint": {"buffer": "tints", "format": "unorm8x4", "per_instance": True},
    }
    strip = {"vertices": list(vertices.values()), "state": {"topology": "triangle-strip"}}
    canvas.draws[:] = [
        draw(vertices=vertices, indices="short", count=6, instances=3),
        draw(**strip, count=4, first=2, instances=2),
    ]
    assert canvas.picture().tolist() == [[RED, GREEN, RED, BLUE], [RED, GREEN, BLUE, BLUE]]

    canvas.draws[:] = [draw(**strip, indices="long", count=7, instances=2, scissor=[1, 0, 3, 2])]
    canvas.draws.append(draw(**strip, indirect="counts"))
    del canvas.draws[1]["count"]
    assert canvas.picture().tolist() == [4 * [BLUE], [RED, GREEN, BLUE, BLUE]]


def test_stages_come_from_one_bundle_by_stage_and_entry(canvas):
    canvas.write("lit.vert", COVER)
    canvas.write("lit.frag", fragment("rgba"))
    canvas.write("dim.frag", fragment("rgba.grba"))
    canvas.call("pack", "lit.vert", "lit.frag", "dim.frag", "-o", "all.hyb")
    canvas.shaders["all"] = "all.hyb"
    both = {"vertex": "all", "fragment": "all"}
    entries = ["lit", "dim", {"fragment": "dim"}]
    per_column(canvas, [draw(**both, entry=entry) for entry in entries])
    assert canvas.picture()[0].tolist() == [RED, GREEN, GREEN]
    used = canvas.report()["shaders"]["all"]["entry_points"]
    assert set(used) == {"lit:vertex", "lit:fragment", "dim:fragment"}
    canvas.draws[0] = draw(**both)
    assert 'has 2 fragment entry points; choose one with "entry"' in canvas.refusal()


def test_wgsl_draws_the_same_way_up(canvas, naga):
    canvas.shader(
        "both",
        """@group(0) @binding(0) var image: texture_2d<f32>;
        @group(0) @binding(1) var how: sampler;
        @vertex fn upper(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
          return vec4f(select(-1., 9., i == 1), select(0., 9., i == 2), 0, 1);
        }
        @fragment fn shade() -> @location(0) vec4f {
          return textureSample(image, how, vec2f(0.5));
        }""",
        "wgsl",
    )
    np.save(canvas.folder / "image.npy", np.array([[GREEN]], np.uint8))
    canvas.textures["image"] = {"format": "rgba8unorm", "file": "image.npy"}
    bind = {"image": "image", "how": {"sampler": "nearest"}}
    canvas.draws[0] = draw(
        vertex="both", fragment="both", push=[], bind=bind, state={"cull": "back"}
    )
    assert canvas.picture().tolist() == [4 * [GREEN], 4 * [BLUE]]


def test_bindings_of_different_kinds_share_a_number(canvas):
    """As HLSL's b0, t0 and s0 do. Each stage declares all three, and uses its own."""
    registers = """layout(binding = 0) uniform texture2D image;
    layout(binding = 0) uniform sampler how;
    layout(binding = 0) uniform Where { vec2 shift; };
    """
    shifted = COVER.replace("void main", registers + "void main").replace(
        "+ 0.5;", "+ 0.5 + shift;"
    )
    canvas.shader("cover", shifted, "vert")
    canvas.shader("paint", fragment("texture(sampler2D(image, how), uv)", registers), "frag")
    np.save(canvas.folder / "stripes.npy", np.uint8([[RED, GREEN]]))
    canvas.textures["stripes"] = {"format": "rgba8unorm", "file": "stripes.npy"}
    canvas.buffers["half"] = {"dtype": "float32", "data": [0.5, 0]}
    how = {"sampler": "nearest", "address": "repeat"}
    for bind in ["half", "stripes", how], {"how": how, "image": "stripes", "shift": "half"}:
        canvas.draws[0]["bind"] = bind
        assert canvas.picture().tolist() == [[GREEN, GREEN, RED, RED]] * 2
