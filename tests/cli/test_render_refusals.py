"""A mistake in a texture, a pass or a draw is refused with the file, the place and the cause."""

import pytest
from pictures import COVER, draw, fragment

SHOW = fragment(
    "texture(sampler2D(image, how), uv) * gain",
    """layout(binding = 0) uniform texture2D image;
    layout(binding = 1) uniform sampler how;
    layout(binding = 2) readonly buffer Gain { int gain; };""",
)
POSITIONED = """#version 450
layout(location = 0) in vec2 position;
layout(location = 0) out vec2 uv;
void main() { gl_Position = vec4(uv = position, 0, 1); }"""


def without_none(keys):
    return {key: value for key, value in keys.items() if value is not None}


def bound(**changes):
    bind = {"image": "photo", "how": {"sampler": "linear"}, "gain": "x"} | changes
    return {"fragment": "show", "bind": without_none(bind)}


def positioned(source):
    return {"vertex": "positioned", "vertices": {"position": source}}


def assert_refused(work, place, cause):
    message = work.refusal()
    assert f"job.json: {place}" in message
    assert cause in message


@pytest.fixture
def scene(canvas):
    canvas.textures["photo"] = {"format": "rgba8unorm", "size": [2, 2]}
    canvas.textures["ids"] = {"format": "r32uint", "size": [4, 2]}
    canvas.textures["depth"] = {"format": "depth32float", "size": [4, 2]}
    canvas.buffers["points"] = {"dtype": "float32", "shape": [6]}
    canvas.buffers["doubles"] = {"dtype": "float64", "shape": [6]}
    canvas.shader("show", SHOW, "frag")
    canvas.shader("positioned", POSITIONED, "vert")
    return canvas


@pytest.mark.parametrize(
    ("changes", "place", "cause"),
    [
        ({"fromat": "r8unorm"}, ": ", 'did you mean "format"?'),
        ({"format": "rgba8unorm_srgb"}, ".format: ", 'did you mean "rgba8unorm-srgb"?'),
        ({"format": "none"}, ".format: ", "unknown format"),
        ({"size": None}, ": ", 'the key "size" is missing'),
        ({"size": [4, 2, 4]}, ".size: ", "expected [width, height]"),
        ({"size": [4, 0]}, ".size[1]: ", "cannot be empty"),
        ({"size": [2**20, 2**20]}, ": ", "1048576"),
        ({"size": [2**20, 2], "role": "transient"}, ": ", "1048576"),
        ({"dimension": "cube", "size": [4, 2, 6]}, ": ", "cube"),
        ({"format": "depth24plus"}, ": ", "has no fixed layout"),
        ({"samples": 4}, ": ", '"resolve" it'),
        ({"samples": 3, "role": "fixed"}, ": ", "3"),
        ({"role": "ouput"}, ".role: ", 'did you mean "output"?'),
    ],
)
def test_mistake_in_a_texture(canvas, changes, place, cause):
    canvas.textures["other"] = without_none(canvas.textures["picture"] | changes)
    assert_refused(canvas, f"textures.other{place}", cause)


def test_a_format_that_is_no_target_is_blamed_on_the_texture(canvas):
    canvas.textures["picture"] |= {"format": "bc1-rgba-unorm", "size": [4, 4]}
    assert_refused(canvas, "textures.picture: ", "bc1-rgba-unorm")


def test_names_of_textures(canvas):
    canvas.textures["../up"] = canvas.textures["picture"]
    assert_refused(canvas, 'textures["../up"]: ', "cannot be empty or hold /")
    canvas.textures["x"] = canvas.textures.pop("../up")
    assert_refused(canvas, "textures.x: ", "a buffer has this name too")


@pytest.mark.parametrize(
    ("targets", "place", "cause"),
    [
        ({}, ".render: ", 'needs a "color" or "depth"'),
        ({"colour": []}, ".render: ", 'did you mean "color"?'),
        ({"color": {"texture": "picture"}}, ".render.color: ", "expected a list"),
        ({"color": [{"texture": "pictur"}]}, ".render.color[0].texture: ", '"picture"?'),
        ({"color": [{"texture": "x"}]}, ".render.color[0].texture: ", '"x" is a buffer'),
        ({"color": [{"texture": "depth"}]}, ".render.color[0].texture: ", "not a colour format"),
        ({"depth": {"texture": "picture"}}, ".render.depth.texture: ", "not a depth format"),
        ({"depth": {"texture": "depth", "clear": 2}}, ".render.depth.clear: ", "from 0 to 1"),
        ({"color": [{"texture": "ids", "clear": [1]}]}, ".render.color[0].clear: ", "[r, g, b, a]"),
        ({"color": [{"texture": "picture"}, {"texture": "photo"}]}, "", '"photo"'),
        ({"color": 2 * [{"texture": "picture"}]}, "", '"picture"'),
    ],
)
def test_mistake_in_a_pass(scene, targets, place, cause):
    scene.commands.append({"render": targets})
    assert_refused(scene, f"commands[1]{place}", cause)


@pytest.mark.parametrize(
    ("changes", "place", "cause"),
    [
        ({"cull": "back"}, ": ", 'unknown key "cull"'),
        ({"count": None}, ": ", 'the key "count" is missing'),
        ({"indirect": "x"}, ": ", '"indirect" replaces "count"'),
        ({"vertex": "paint"}, ".vertex: ", '"paint" is not a vertex shader'),
        ({"entry": "other"}, ".entry: ", 'unknown entry point "other"'),
        ({"scissor": [0, 0, -1, 1]}, ".scissor[2]: ", "found -1"),
        ({"push": {"z": 0}}, ".push: ", 'no value for push constant 0 ("rgba")'),
        ({"constants": {"gain": 1}}, ".constants.gain: ", "unknown constant"),
        ({"state": {"cul": "back"}}, ".state: ", 'did you mean "cull"?'),
        ({"state": {"depth_compare": "less_equal"}}, ".state.depth_compare: ", '"less-equal"?'),
        ({"state": {"depth_write": True}}, ".state: ", '"render" has no "depth"'),
        ({"state": {"write_mask": "rgbx"}}, ".state.write_mask: ", 'the letters "rgba"'),
        ({"state": {"blend": {"src": "src_alpha"}}}, ".state.blend.src: ", '"src-alpha"?'),
        ({"state": {"topology": "point-list"}}, ": ", "size"),
        (bound(how=None), ".bind: ", 'the shader uses "how"'),
        (bound(how="linear"), ".bind.how: ", 'expected {"sampler"'),
        (bound(how={"sampler": "bilinear"}), ".bind.how.sampler: ", 'did you mean "linear"?'),
        (bound(image="x"), ".bind.image: ", '"x" is a buffer, and a texture is needed'),
        (bound(image={"sampler": "linear"}), ".bind.image: ", "expected a texture's name"),
        (bound(gain="photo"), ".bind.gain: ", '"photo" is a texture, and a buffer is needed'),
        (bound(gain={"sampler": "linear"}), ".bind.gain: ", "takes a range"),
        (bound(image="ids"), "", '"ids"'),
        (bound(gain={"buffer": "x", "offset": 2}), "", "align"),
        ({"fragment": "show", "bind": ["photo"]}, ".bind: ", "the shaders have 3 bindings"),
        ({"vertex": "positioned"}, ": ", 'takes "position" (location 0)'),
        (positioned("doubles"), ".vertices.position: ", 'buffer "doubles" holds float64'),
        (positioned({"buffer": "x", "format": "uint32x2"}), ": ", '"position"'),
        (positioned({"buffer": "doubles", "format": "float32x2"}), ".vertices", "holds float64"),
        (positioned("points") | {"count": 4}, "", '"points"'),
        ({"indices": "points"}, ".indices: ", "indices are uint16 or uint32"),
        ({"indices": "x", "count": 5}, "", '"x"'),
    ],
)
def test_mistake_in_a_draw(scene, changes, place, cause):
    scene.commands.insert(0, {"render": scene.targets, "draws": [draw(), draw()]})
    scene.draws += [draw(count=0), without_none(draw() | changes)]
    assert_refused(scene, f"commands[1].draws[2]{place}", cause)


def test_a_target_cannot_be_sampled_in_its_own_pass(scene):
    scene.draws[0] |= bound(image="picture")
    assert_refused(scene, "commands[0]", '"picture"')


def test_a_command_after_a_pass_keeps_its_number(canvas):
    canvas.draws += [draw(), draw()]
    canvas.commands.append({"copy": "x", "to": {"buffer": "y", "size": 4}})
    assert_refused(canvas, "commands[1] (", "16")


def test_stages_that_disagree(canvas):
    canvas.shader("cover", COVER.replace("vec4 rgba; float z;", "float z;"), "vert")
    assert_refused(
        canvas, "commands[0].draws[0]: ", """"z" and the fragment shader's "rgba" overlap"""
    )
    cube = "layout(binding = 0) uniform textureCube sky; layout(binding = 1) uniform sampler how;"
    measuring = cube + "\nvoid main() { textureSize(samplerCube(sky, how), 0);"
    canvas.shader("cover", COVER.replace("void main() {", measuring), "vert")
    canvas.shader("paint", SHOW, "frag")
    assert_refused(canvas, "commands[0].draws[0]: ", 'different types: sampled texture "sky" and')


@pytest.mark.parametrize(
    ("command", "place", "cause"),
    [
        ({"copy": "picture", "to": "x"}, ": ", "32 bytes cannot be copied to 16 bytes"),
        ({"copy": "photo", "to": "picture"}, ": ", "2 x 2 x 1 texels cannot be copied to 4 x 2"),
        ({"copy": "ids", "to": "picture"}, "", "r32uint"),
        ({"copy": "foto", "to": "x"}, ".copy: ", 'unknown buffer or texture "foto"'),
        ({"fill": "photo", "value": 0}, ".fill: ", '"photo" is a texture'),
    ],
)
def test_mistake_in_a_transfer(scene, command, place, cause):
    scene.commands.append(command)
    assert_refused(scene, f"commands[1]{place}", cause)


def test_a_device_that_cannot_draw_says_so(canvas):
    assert "graphics" in canvas.refusal("--device", "cpu")
