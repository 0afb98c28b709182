"""Misuse is refused with a message that names the object and the rule, and never reaches Vulkan."""

import re

import numpy as np
import pytest
import wgpu
from gpu import COVER, INCREMENT, WHITE, attachment

CASES = []
SAMPLED = """
@group(0) @binding(0) var picture: texture_2d<f32>;
@fragment fn shade() -> @location(0) vec4f { return textureLoad(picture, vec2(0), 0); }"""
POSITIONED = "@vertex fn place(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }"
POSITIONS = {
    "array_stride": 16,
    "attributes": [{"format": "float32x4", "offset": 0, "shader_location": 0}],
}


def refused(message):
    """Declares a misuse. "..." in the message stands for any text."""

    def declare(misuse):
        CASES.append(pytest.param(misuse, message, id=re.sub(r"\W+", "_", message)[-60:]))
        return misuse

    return declare


def layout_of(gpu, **entry):
    entries = [{"binding": 0, "visibility": "COMPUTE", **entry}]
    return gpu.device.create_bind_group_layout(entries=entries)


def pipeline_layout_of(gpu, **entry):
    return gpu.device.create_pipeline_layout(bind_group_layouts=[layout_of(gpu, **entry)])


def encode(gpu, name, *arguments):
    with gpu.encoder() as encoder:
        getattr(encoder, name)(*arguments)


def draw(gpu, name, *arguments, pipeline=None):
    with gpu.drawing(pipeline or gpu.render(), gpu.texture()) as commands:
        getattr(commands, name)(*arguments)


for message, misuse in {
    "buffer 'cargo': the usage MapRead may only": lambda gpu: gpu.buffer(4, "MAP_READ"),
    "its size is ... exceeds the limit maxBufferSize": lambda gpu: gpu.buffer(1 << 50),
    "texture 'sail': its size is 0x4x1": lambda gpu: gpu.texture(size=(0, 4, 1)),
    "mipLevelCount is 4, and must be from 1 to 3": lambda gpu: gpu.texture(mip_level_count=4),
    "the sample count is 2": lambda gpu: gpu.texture(sample_count=2),
    "rendering to rgb9e5ufloat is not supported": lambda gpu: gpu.texture("rgb9e5ufloat"),
    "needs the feature 'texture-compression-etc2'": lambda gpu: gpu.texture("etc2-rgb8unorm"),
    "a cube view needs 6 layers": lambda gpu: gpu.texture().create_view(
        dimension="cube", array_layer_count=1
    ),
    "rgba8unorm has no depth aspect": lambda gpu: gpu.texture().create_view(aspect="depth-only"),
    "all three filters must be linear": lambda gpu: gpu.device.create_sampler(max_anisotropy=4),
    "binding 0: writable storage that is visible to the vertex stage": lambda gpu: layout_of(
        gpu, visibility="VERTEX", buffer={"type": "storage"}
    ),
    "bind group 'crew': binding 0: buffer 'cargo' lacks the usage Uniform": lambda gpu: gpu.group(
        layout_of(gpu, buffer={}), gpu.buffer(16)
    ),
    "an automatic layout has only the bindings that its shaders use": lambda gpu: gpu.group(
        gpu.compute(INCREMENT), gpu.buffer(4), gpu.buffer(4)
    ),
    "it has 0 entries": lambda gpu: gpu.group(layout_of(gpu, buffer={})),
    "the offset is 4, and must be a multiple of": lambda gpu: gpu.group(
        gpu.compute(INCREMENT), {"buffer": gpu.buffer(16), "offset": 4, "size": 4}
    ),
    "r32uint cannot be bound as a float texture": lambda gpu: gpu.group(
        layout_of(gpu, texture={}), gpu.texture("r32uint", usage="TEXTURE_BINDING").create_view()
    ),
    "main.wgsl:1:": lambda gpu: gpu.compute("fn main( {}"),
    "it needs the feature 'shader-f16'": lambda gpu: gpu.compute(
        "enable f16; var<private> half: f16;" + INCREMENT
    ),
    "compute pipeline 'winch': ... entry point called 'other'... [main]": lambda gpu: gpu.compute(
        INCREMENT, entry_point="other"
    ),
    "absent": lambda gpu: gpu.compute(INCREMENT, constants={"absent": 1}),
    "'words' of 'main', at group 0 and binding 0: ... the layout has a uniform": lambda gpu: (
        gpu.compute(INCREMENT, pipeline_layout_of(gpu, buffer={}))
    ),
    "the layout does not make it visible": lambda gpu: gpu.compute(
        INCREMENT, pipeline_layout_of(gpu, visibility="FRAGMENT", buffer={"type": "storage"})
    ),
    "render pipeline 'brush': no vertex attribute has the location 0": lambda gpu: gpu.render(
        POSITIONED + WHITE
    ),
    "the fragment output has another base type than r32uint": lambda gpu: gpu.render(
        targets=["r32uint"]
    ),
    "the vertex shader has no output for the fragment input 'tint'": lambda gpu: gpu.render(
        COVER + WHITE.replace("shade()", "shade(@location(1) tint: f32)")
    ),
    "it has no color attachment and no depth-stencil": lambda gpu: gpu.render(COVER),
    "the offset is 2, and must be a multiple of 4": lambda gpu: gpu.queue.write_buffer(
        gpu.buffer(16), 2, np.uint32([1, 2])
    ),
    "the copy takes 64 bytes from offset 0, and the data has 8": lambda gpu: (
        gpu.queue.write_texture(
            {"texture": gpu.texture()}, np.uint32([1, 2]), {"bytes_per_row": 16}, (4, 4, 1)
        )
    ),
    "CopyBufferToBuffer (command 0): 32 bytes at offset 0 are not within": lambda gpu: encode(
        gpu, "copy_buffer_to_buffer", gpu.buffer(32), 0, gpu.buffer(16), 0, 32
    ),
    "rgba8unorm cannot be copied to r32uint": lambda gpu: encode(
        gpu,
        "copy_texture_to_texture",
        {"texture": gpu.texture()},
        {"texture": gpu.texture("r32uint")},
        (1, 1, 1),
    ),
    "no debug group to pop": lambda gpu: encode(gpu, "pop_debug_group"),
    "a pass has not ended": lambda gpu: encode(gpu, "begin_compute_pass"),
    "in pass 'paint': 5x1 at (0, 0) is not within the attachments": lambda gpu: draw(
        gpu, "set_scissor_rect", 0, 0, 5, 1
    ),
    "no index buffer is set": lambda gpu: draw(gpu, "draw_indexed", 3),
    "render pipeline 'brush' needs a bind group at index 0": lambda gpu: draw(
        gpu, "draw", 3, pipeline=gpu.render(COVER + SAMPLED)
    ),
    "needs a vertex buffer in slot 0": lambda gpu: draw(
        gpu, "draw", 3, pipeline=gpu.render(POSITIONED + WHITE, buffers=[POSITIONS])
    ),
    "render pipeline 'brush' is for [bgra8unorm at 0": lambda gpu: draw(
        gpu, "draw", 3, pipeline=gpu.render(targets=["bgra8unorm"])
    ),
    "lacks the usage Indirect": lambda gpu: draw(gpu, "draw_indirect", gpu.buffer(16), 0),
    "the pass has no occlusionQuerySet": lambda gpu: draw(gpu, "begin_occlusion_query", 0),
}.items():
    refused(message)(misuse)


@refused("the draw reads 48 bytes of vertex buffer slot 0, which has 32")
def too_few_vertices(gpu):
    with gpu.drawing(
        gpu.render(POSITIONED + WHITE, buffers=[POSITIONS]), gpu.texture()
    ) as commands:
        commands.set_vertex_buffer(0, gpu.buffer(32, "VERTEX"))
        commands.draw(3)


@refused("texture 'sail' is used both as a writable attachment and read-only")
def feedback(gpu):
    texture, pipeline = (
        gpu.texture(usage="RENDER_ATTACHMENT|TEXTURE_BINDING"),
        gpu.render(COVER + SAMPLED),
    )
    with gpu.drawing(None, texture) as commands:
        commands.set_bind_group(0, gpu.group(pipeline, texture.create_view()))


@refused("color attachment 1: the view of texture 'sail' is 8x4, and the first attachment is 4x4")
def unequal_attachments(gpu):
    with gpu.drawing(None, gpu.texture(), gpu.texture(size=(8, 4, 1))):
        pass


@refused("it has a resolve target, and is not multisampled")
def needless_resolve(gpu):
    with gpu.drawing(None, attachment(gpu.texture(), resolve_target=gpu.texture().create_view())):
        pass


@refused("buffer 'cargo' is used both as writable storage and read-only")
def writing_its_own_counts(gpu):
    counts = gpu.buffer([1, 1, 1], "STORAGE|INDIRECT")
    with gpu.computing(gpu.compute(INCREMENT), counts) as commands:
        commands.dispatch_workgroups_indirect(counts, 0)


@refused("binding 0 of bind group 'crew' has 16 bytes, and compute pipeline 'winch' needs 32")
def short_binding(gpu):
    layout = pipeline_layout_of(gpu, buffer={"type": "storage"})
    pipeline = gpu.compute(INCREMENT.replace("array<u32>", "array<u32, 8>"), layout)
    with gpu.computing(pipeline, gpu.buffer(16)) as commands:
        commands.dispatch_workgroups(1)


@refused("16 bytes at offset 256 are not within buffer 'cargo'")
def dynamic_offset_past_the_end(gpu):
    layout = layout_of(gpu, buffer={"type": "storage", "has_dynamic_offset": True})
    with gpu.computing(gpu.compute(INCREMENT)) as commands:
        commands.set_bind_group(0, gpu.group(layout, gpu.buffer(16)), [256])


@refused("texture 'sail' is destroyed")
def destroyed_before_submitting(gpu):
    texture = gpu.texture()
    with gpu.drawing(None, texture):
        texture.destroy()


@refused("buffer 'staging' is mapped")
def mapped_while_submitting(gpu):
    staging = gpu.device.create_buffer(
        label="staging", size=4, usage="COPY_DST", mapped_at_creation=True
    )
    encode(gpu, "clear_buffer", staging)


@refused("buffer 'cargo' belongs to another device")
def other_device(gpu):
    encode(gpu, "clear_buffer", type(gpu)().buffer(4))


@pytest.mark.parametrize(("misuse", "message"), CASES)
def test_it_is_refused_and_the_device_works_on(gpu, misuse, message):
    with pytest.raises(
        wgpu.GPUValidationError, match=".*".join(map(re.escape, message.split("...")))
    ):
        misuse(gpu)
    assert gpu.words(gpu.buffer([7])) == [7]
