"""Short ways to do what many tests do with wgpu-py."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import wgpu

INCREMENT = """
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { words[id.x]++; }"""
# A triangle that covers the target.
COVER = """
@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i % 3 / 2) * 4 - 1, f32(i % 3 % 2) * 4 - 1, 0.5, 1);
}"""
WHITE = "@fragment fn shade() -> @location(0) vec4f { return vec4f(1); }"
FEATURES = [
    "timestamp-query",
    "timestamp-query-inside-passes",
    "immediates",
    "texture-compression-bc",
    "texture-compression-bc-sliced-3d",
    "depth32float-stencil8",
]


class Gpu:
    def __init__(self, features=FEATURES):
        self.adapter = wgpu.gpu.request_adapter_sync()
        self.device = self.adapter.request_device_sync(required_features=features)
        self.queue = self.device.queue

    def buffer(self, contents, usage="STORAGE", label="cargo"):
        """`contents` is a size, an array or a list of words."""
        usage = f"{usage}|COPY_SRC|COPY_DST"
        if isinstance(contents, int):
            return self.device.create_buffer(size=contents, usage=usage, label=label)
        data = np.uint32(contents) if isinstance(contents, list) else contents
        return self.device.create_buffer_with_data(data=data, usage=usage, label=label)

    def texture(self, format="rgba8unorm", size=(4, 4, 1), usage="RENDER_ATTACHMENT", **more):
        usage = f"{usage}|COPY_SRC|COPY_DST"
        return self.device.create_texture(
            label="sail", format=format, size=size, usage=usage, **more
        )

    def compute(self, code, layout="auto", **stage):
        stage["module"] = self.device.create_shader_module(code=code)
        return self.device.create_compute_pipeline(label="winch", layout=layout, compute=stage)

    def render(
        self, code=COVER + WHITE, targets=("rgba8unorm",), buffers=(), layout="auto", **more
    ):
        module = self.device.create_shader_module(code=code)
        targets = [{"format": it} if isinstance(it, str) else it for it in targets]
        return self.device.create_render_pipeline(
            label="brush",
            layout=layout,
            vertex={"module": module, "buffers": list(buffers)},
            fragment={"module": module, "targets": targets} if "@fragment" in code else None,
            **more,
        )

    def group(self, layout, *resources, index=0):
        """`layout` may be a pipeline. Resources are numbered from 0."""
        if not isinstance(layout, wgpu.GPUBindGroupLayout):
            layout = layout.get_bind_group_layout(index)
        entries = [{"binding": i, "resource": it} for i, it in enumerate(resources)]
        return self.device.create_bind_group(label="crew", layout=layout, entries=entries)

    @contextlib.contextmanager
    def encoder(self):
        encoder = self.device.create_command_encoder()
        yield encoder
        self.queue.submit([encoder.finish()])

    @contextlib.contextmanager
    def computing(self, pipeline, *resources):
        with self.encoder() as encoder:
            commands = encoder.begin_compute_pass(label="haul")
            commands.set_pipeline(pipeline)
            if resources:
                commands.set_bind_group(0, self.group(pipeline, *resources))
            yield commands
            commands.end()

    @contextlib.contextmanager
    def drawing(self, pipeline, *colors, **more):
        """Each of `colors` is a texture to clear, or an attachment."""
        colors = [it if isinstance(it, dict) else attachment(it) for it in colors]
        with self.encoder() as encoder:
            commands = encoder.begin_render_pass(label="paint", color_attachments=colors, **more)
            if pipeline:
                commands.set_pipeline(pipeline)
            yield commands
            commands.end()

    def words(self, buffer, dtype=np.uint32):
        return np.frombuffer(self.queue.read_buffer(buffer), dtype).tolist()

    def texels(self, texture, dtype=np.uint32, mip=0):
        """One number for each texel, by layer, row and column."""
        width, height = (max(side >> mip, 1) for side in texture.size[:2])
        depth = max(texture.size[2] >> mip, 1) if texture.dimension == "3d" else texture.size[2]
        staging = self.buffer(256 * height * depth)
        with self.encoder() as encoder:
            encoder.copy_texture_to_buffer(
                {"texture": texture, "mip_level": mip},
                {"buffer": staging, "bytes_per_row": 256, "rows_per_image": height},
                (width, height, depth),
            )
        rows = np.frombuffer(self.queue.read_buffer(staging), dtype)
        return rows.reshape(depth, height, -1)[..., :width]


def attachment(texture, load="clear", store="store", clear=(0, 0, 0, 0), **more):
    view = texture.create_view() if isinstance(texture, wgpu.GPUTexture) else texture
    return {"view": view, "load_op": load, "store_op": store, "clear_value": clear, **more}


def run_client(script, *arguments, on_halyard=True, **variables):
    """Runs one of this folder's programs on Halyard or on wgpu-native."""
    environment = os.environ | variables
    if not on_halyard:
        del environment["WGPU_LIB_PATH"]
    command = [sys.executable, "-B", Path(__file__).with_name(script), *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stderr
    assert "Validation" not in done.stderr, done.stderr
    return done
