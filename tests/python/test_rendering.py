"""Passes, draws and render state."""

import halyard
import numpy as np
import pytest
from halyard import ColorAttachment, DepthAttachment, VertexAttribute, VertexLayout
from support import refused

VERTEX = """#version 460
layout(location = 0) in vec2 corner;
layout(push_constant) uniform Push { float depth; };
void main() { gl_Position = vec4(corner, depth, 1); }
"""
FRAGMENT = """#version 460
layout(binding = 0) uniform Paint { vec4 paint; };
layout(location = 0) out vec4 color;
void main() { color = paint; }
"""
COVER = np.array([[-1, -1], [3, -1], [-1, 3]], np.float32)


@pytest.fixture
def scene(device):
    class Scene:
        graph = halyard.Graph()
        target = device.texture(size=(4, 2), format="rgba16float")

        def draw(self, paint, state=None, z=0, **draw):
            state = {"targets": "rgba16float", "vertex_buffers": VertexLayout("float32x2")} | (
                state or {}
            )
            pipeline = device.render_pipeline(VERTEX, FRAGMENT, **state)
            draw = {"vertices": COVER} | draw
            if not draw.keys() & {"indices", "indirect"}:
                draw["count"] = 3
            self.graph.draw(pipeline, [np.full(4, paint, "f4")], push={"depth": z}, **draw)

        def cleared(self, **depth):
            return self.graph.render_pass(ColorAttachment(self.target, clear=(1, 2, 3, 4)), **depth)

        def result(self):
            device.submit(self.graph)
            return self.target.read()

    return Scene()


def test_none_is_a_gap_among_the_targets(device):
    second, graph = device.texture(size=(1, 1), format="r32float"), halyard.Graph()
    pipeline = device.render_pipeline(
        VERTEX,
        FRAGMENT.replace("location = 0", "location = 1"),
        targets=[None, "r32float"],
        vertex_buffers=VertexLayout("float32x2"),
    )
    with graph.render_pass(None, second):
        graph.draw(pipeline, [np.full(4, 5, "f4")], count=3, vertices=COVER, push={"depth": 0})
    device.submit(graph)
    assert second.read().item() == 5


def test_depth_is_resolved_and_stencil_is_kept_apart(device):
    shape = {"size": (1, 1), "format": "depth32float-stencil8"}
    samples, resolved, graph = (
        device.texture(samples=4, **shape),
        device.texture(**shape),
        halyard.Graph(),
    )
    first = DepthAttachment(samples, clear=0, clear_stencil=9, discard=True, discard_stencil=False)
    for depth in first, DepthAttachment(samples, clear=0.25, resolve=resolved):
        with graph.render_pass(depth=depth):
            pass
    device.submit(graph)
    assert (resolved.read().item(), resolved.aspect("stencil").read().item()) == (0.25, 9)


@pytest.mark.parametrize(
    ("extension", "statement", "count"),
    [
        ("GL_ARB_shader_viewport_layer_array", "number = gl_Layer = gl_InstanceIndex", "layers"),
        ("GL_EXT_multiview", "number = gl_ViewIndex", "views"),
    ],
)
def test_a_pass_draws_to_several_layers(device, extension, statement, count):
    vertex = f"""#version 460
        #extension {extension} : require
        layout(location = 0) in vec2 corner;
        layout(location = 0) out float number;
        void main() {{ gl_Position = vec4(corner, 0, 1); {statement}; }}
    """
    fragment = """#version 460
        layout(location = 0) in float number;
        layout(location = 0) out float color;
        void main() { color = number + 5; }
    """
    target, graph = (
        device.texture(size=(1, 1, 2), format="r16float", dimension="2d-array"),
        halyard.Graph(),
    )
    state = {"vertex_buffers": VertexLayout("float32x2"), "views": 2 if count == "views" else 0}
    pipeline = device.render_pipeline(vertex, fragment, targets="r16float", **state)
    with graph.render_pass(target, **{count: 2}):
        graph.draw(pipeline, count=3, instances=2, vertices=COVER)
    device.submit(graph)
    assert target.read().ravel().tolist() == [5, 6]


def test_wgsl_blends_by_a_second_source(device):
    fragment = """enable dual_source_blending;
        struct Out { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }
        @fragment fn main() -> Out { return Out(vec4f(8), vec4f(0.25)); }
    """
    target, graph = device.texture(size=(1, 1), format="rgba16float"), halyard.Graph()
    blended = halyard.ColorTarget("rgba16float", blend=halyard.Blend("src1"))
    source = halyard.pack({"dual.wgsl": fragment})
    pipeline = device.render_pipeline(
        VERTEX, source, targets=blended, vertex_buffers=VertexLayout("float32x2")
    )
    with graph.render_pass(target):
        graph.draw(pipeline, count=3, vertices=COVER, push={"depth": 0})
    device.submit(graph)
    assert target.read().ravel().tolist() == [2] * 4


def test_stencil_is_read_only_apart_from_depth(scene, device):
    both = device.texture(size=(4, 2), format="depth32float-stencil8")
    with scene.cleared(depth=DepthAttachment(both, clear=1, stencil_read_only=True)):
        scene.draw(5, {"depth": both.format}, z=0.5)
    scene.result()
    assert (both.read() == 0.5).all()
    with scene.cleared(depth=DepthAttachment(both, clear_stencil=1, stencil_read_only=True)):
        pass
    with refused("invalid_argument", "read-only"):
        scene.result()


def test_viewports_scissors_and_culling(scene):
    with scene.cleared():
        scene.draw(5, scissor=(1, 0, 1, 2))
        scene.draw(6, viewport=(2, 1, 2, 1), scissor=(2, 1, 2, 1))
    with scene.graph.render_pass(scene.target):
        scene.draw(7, {"cull": "front"})
        scene.draw(8, {"cull": "back", "front_face": "cw"})
    assert scene.result()[..., 0].tolist() == [[1, 5, 1, 1], [1, 5, 6, 6]]


def test_blending_and_channels(scene):
    target = halyard.ColorTarget(
        "rgba16float",
        blend=halyard.Blend("constant", "one"),
        alpha_blend=halyard.Blend("one", "one", "reverse-subtract"),
        channels="rba",
    )
    with scene.cleared():
        scene.draw(8, {"targets": [target]}, blend_constant=(0.5, 1, 0.25, 1))
    assert scene.result()[0, 0].tolist() == [5, 2, 5, -4]


def test_depth_and_stencil(scene, device):
    format = "depth32float-stencil8"
    depth = device.texture(size=(4, 2), format=format)
    marking = halyard.DepthTarget(format, stencil=halyard.Stencil(depth_pass="replace"))
    with scene.cleared(depth=DepthAttachment(depth, clear=1, clear_stencil=2)):
        scene.draw(5, {"depth": marking}, z=0.25, scissor=(0, 0, 2, 2), stencil_reference=7)
        scene.draw(6, {"depth": format}, z=0.5)
    assert scene.result()[0, :, 0].tolist() == [5, 5, 6, 6]
    assert depth.read()[0].tolist() == [0.25, 0.25, 0.5, 0.5]
    assert depth.aspect("stencil").read()[0].tolist() == [7, 7, 2, 2]


@pytest.mark.parametrize("dtype", [np.uint16, np.uint32])
def test_indices_and_vertex_layouts(scene, device, dtype):
    vertices = device.buffer([[9, -1, -1], [9, 0, -1], [9, -1, 1], [9, 0, 1]], np.float32)
    layout = VertexLayout([VertexAttribute("float32x2", offset=4)])
    state = {"vertex_buffers": [layout], "topology": "triangle-strip"}
    with scene.cleared():
        scene.draw(5, state, vertices=[vertices], indices=np.array([3, 0, 1, 2, 3], dtype), first=1)
    assert scene.result()[..., 0].tolist() == [[5, 5, 1, 1]] * 2


def test_a_program_resolves_into_a_slot(scene, device):
    graph = scene.graph
    slot = graph.texture_slot("frame", (4, 2), "rgba16float")
    samples = graph.transient_texture("samples", (4, 2), "rgba16float", samples=4)
    with graph.render_pass(ColorAttachment(samples, clear=(0,) * 4, resolve=slot, discard=True)):
        scene.draw(5, {"samples": 4}, indirect=device.buffer([3, 1, 0, 0], np.uint32))
    device.submit(device.compile(graph), {slot: scene.target})
    assert (scene.target.read() == 5).all()
    with refused("binding_mismatch", "only whole"):
        device.submit(graph, {slot: scene.target.mip(0)})


def test_mesh_shaders_from_a_bundle(scene, device):
    mesh = """#version 460
        #extension GL_EXT_mesh_shader : require
        layout(local_size_x = 1) in;
        layout(triangles, max_vertices = 3, max_primitives = 1) out;
        void main() {
          SetMeshOutputsEXT(3, 1);
          for (int i = 0; i < 3; ++i)
            gl_MeshVerticesEXT[i].gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
          gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
        }
    """
    bundle = halyard.pack({"a.mesh": mesh, "a.frag": FRAGMENT, "b.frag": FRAGMENT})
    pipeline = device.render_pipeline(mesh=bundle, fragment=(bundle, "b"), targets="rgba16float")
    with scene.cleared():
        scene.graph.draw(pipeline, {"paint": np.full(4, 5, "f4")}, groups=1)
    assert (scene.result() == 5).all()


def test_mistakes_name_their_cause(scene):
    with refused("invalid_argument", "cull cannot be 'both'"):
        scene.draw(1, {"cull": "both"})
    with pytest.raises(TypeError, match="not int64"):
        scene.draw(1, indices=np.arange(3))
    with refused("invalid_argument", "instances has to be from 0"):
        scene.draw(1, instances=-1)
    scene.draw(1, label="stray")
    with refused("invalid_argument", "stray"):
        scene.result()


def test_bindings_of_different_kinds_share_a_number(device):
    """As HLSL's b0, t0 and s0 do. Each stage declares all three, and uses its own."""
    head = """#version 460
    layout(binding = 0) uniform texture2D image; layout(binding = 0) uniform sampler how;
    layout(binding = 0) uniform Where { vec2 at; };
    """
    vertex = """layout(location = 0) in vec2 corner; layout(location = 0) out vec2 uv;
    void main() { uv = at; gl_Position = vec4(corner, 0, 1); }"""
    fragment = """layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
    void main() { color = texture(sampler2D(image, how), uv); }"""
    pipeline = device.render_pipeline(
        head + vertex, head + fragment, vertex_buffers=VertexLayout("float32x2"), targets="r32float"
    )
    bind = {
        "image": device.texture(np.float32([[2, 5]])),
        "how": device.sampler(),
        "at": np.float32([0.75, 0.5]),
    }
    graph, target = halyard.Graph(), device.texture(size=(1, 1), format="r32float")
    with graph.render_pass(target):
        graph.draw(pipeline, bind, vertices=COVER, count=3)
    device.submit(device.compile(graph))
    assert target.read().item() == 5


def test_push_constants_that_overlap_between_stages_cannot_differ(device):
    fragment = FRAGMENT.replace("binding = 0", "push_constant")
    pipeline = device.render_pipeline(
        VERTEX, fragment, vertex_buffers=VertexLayout("float32x2"), targets="rgba8unorm"
    )
    graph, target = halyard.Graph(), device.texture(size=(1, 1))
    with graph.render_pass(target):
        with refused("binding_mismatch", '"depth" and "paint" overlap'):
            graph.draw(pipeline, vertices=COVER, count=3, push={"depth": 0, "paint": [1, 0, 0, 1]})
        graph.draw(pipeline, vertices=COVER, count=3, push={"depth": 0, "paint": [0, 1, 0, 1]})
    device.submit(graph)
    assert target.read().ravel().tolist() == [0, 255, 0, 255]
