"""usage: sequence.py SEED FRAMES

Runs frames of which each is a repeat, or differs from the last in one thing, and prints a digest of
all results every few frames. The results do not depend on the order in which a device runs
independent work, so every library has to print the same.
"""

import hashlib
import random
import sys

import numpy as np
from gpu import Gpu, attachment

SIZE = 16
MIX = """
@group(0) @binding(0) var<storage> source: array<u32, 64>;
@group(0) @binding(1) var<storage, read_write> result: array<u32, 64>;
@group(0) @binding(2) var picture: texture_2d<u32>;
override factor: u32;
@compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
  let texel = textureLoad(picture, vec2(id.x % 16, id.x / 4), 0).x;
  result[id.x] = result[id.x] * factor + source[63 - id.x] + texel + 1;
}"""
PAINT = """
@group(0) @binding(0) var<storage> source: array<u32, 64>;
@group(0) @binding(1) var picture: texture_2d<u32>;
struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat) word: u32 }
@vertex fn place(@builtin(vertex_index) i: u32, @builtin(instance_index) n: u32,
                 @location(0) word: u32) -> Corner {
  return Corner(vec4f(f32(i % 3 / 2) * 4 - 1, f32(i % 3 % 2) * 4 - 1, f32(n) / 8, 1), word);
}
@fragment fn shade(it: Corner) -> @location(0) u32 {
  return it.word + source[u32(it.at.x + it.at.y)] + textureLoad(picture, vec2u(it.at.yx), 0).x * 3;
}"""
# Each field of a step is a number below its limit.
FIELDS = {"a": 4, "b": 3, "at": 4, "to": 4, "image": 3, "count": 8, "way": 4, "value": 5, "keep": 4}


class World:
    def __init__(self):
        self.gpu = gpu = Gpu(features=[])
        self.buffers = [self.new_buffer() for _ in range(4)]
        self.images = [self.new_image() for _ in range(3)]
        self.depth = gpu.texture("depth32float", (SIZE, SIZE, 1))
        self.indices = gpu.buffer(np.uint16([0, 1, 2, 2, 1, 0]), "INDEX")
        self.counts = gpu.buffer([3, 1, 1, 0, 3, 2, 0, 0], "INDIRECT")
        self.mix_layout, layout = self.layout("COMPUTE", "read-only-storage", "storage")
        self.mixes = [gpu.compute(MIX, layout, constants={"factor": it}) for it in (3, 5)]
        self.paint_layout, layout = self.layout("FRAGMENT", "read-only-storage")
        word = {"format": "uint32", "offset": 0, "shader_location": 0}
        self.paints = [
            gpu.render(
                PAINT,
                ["r32uint"],
                [{"array_stride": 4, "step_mode": "instance", "attributes": [word]}],
                layout,
                depth_stencil={
                    "format": "depth32float",
                    "depth_write_enabled": True,
                    "depth_compare": it,
                },
            )
            for it in ("less", "greater-equal")
        ]
        self.bundles = {}

    def new_buffer(self):
        # With no contents, wgpu-native may zero what a shader wrote at a dynamic offset.
        return self.gpu.buffer(list(range(256)), "STORAGE|VERTEX")

    def new_image(self):
        return self.gpu.texture("r32uint", (SIZE, SIZE, 1), "RENDER_ATTACHMENT|TEXTURE_BINDING")

    def layout(self, stage, *buffers):
        kinds = [{"buffer": {"type": it, "has_dynamic_offset": True}} for it in buffers]
        kinds.append({"texture": {"sample_type": "uint"}})
        entries = [{"binding": i, "visibility": stage, **it} for i, it in enumerate(kinds)]
        group = self.gpu.device.create_bind_group_layout(entries=entries)
        return group, self.gpu.device.create_pipeline_layout(bind_group_layouts=[group])

    def pair(self, step):
        return self.buffers[step["a"]], self.buffers[(step["a"] + 1 + step["b"]) % 4]

    def dispatch(self, encoder, step):
        ranges = [{"buffer": it, "offset": 0, "size": 256} for it in self.pair(step)]
        group = self.gpu.group(self.mix_layout, *ranges, self.images[step["image"]].create_view())
        commands = encoder.begin_compute_pass(label="mixing")
        commands.set_pipeline(self.mixes[step["value"] % 2])
        commands.set_bind_group(0, group, [256 * step["at"], 256 * step["to"]])
        if step["way"] == 0:
            commands.dispatch_workgroups_indirect(self.counts, 0)
        else:
            commands.dispatch_workgroups(step["count"] + 1)
        commands.end()

    def draws(self, commands, step):
        source, vertices = self.pair(step)
        other = self.images[(step["image"] + 1) % 3].create_view()
        group = self.gpu.group(
            self.paint_layout, {"buffer": source, "offset": 0, "size": 256}, other
        )
        commands.set_pipeline(self.paints[step["value"] % 2])
        commands.set_bind_group(0, group, [256 * step["at"]])
        commands.set_vertex_buffer(0, vertices, 256 * step["to"])
        commands.set_index_buffer(self.indices, "uint16")
        commands.draw_indexed(3, 1, 3 * (step["way"] % 2), 0, step["count"])
        if step["way"] == 1:
            commands.draw_indirect(self.counts, 16)

    def draw(self, encoder, step):
        load = "clear" if step["keep"] == 0 else "load"
        store = "discard" if step["keep"] == step["way"] == 1 else "store"
        commands = encoder.begin_render_pass(
            color_attachments=[
                attachment(self.images[step["image"]], load, store, (step["value"], 0, 0, 0))
            ],
            depth_stencil_attachment={
                "view": self.depth.create_view(),
                "depth_load_op": "clear" if step["keep"] < 2 else "load",
                "depth_store_op": "store",
                "depth_clear_value": step["value"] / 4,
            },
        )
        commands.set_scissor_rect(step["at"], step["to"], 4 + step["count"], 9)
        if step["way"] == 3:
            key = tuple(step.items())
            if key not in self.bundles:
                bundle = self.gpu.device.create_render_bundle_encoder(
                    color_formats=["r32uint"], depth_stencil_format="depth32float"
                )
                self.draws(bundle, step)
                self.bundles[key] = bundle.finish()
            commands.execute_bundles([self.bundles[key]])
        else:
            self.draws(commands, step)
        commands.end()

    def copy(self, encoder, step):
        source, result = self.pair(step)
        size = 16 * (step["count"] + 1)
        image = {"texture": self.images[step["image"]], "origin": (step["at"], step["to"], 0)}
        rows = {"buffer": source, "offset": 16 * step["value"], "bytes_per_row": 256}
        extent = (step["count"] + 1, 3, 1)
        if step["way"] == 0:
            encoder.copy_buffer_to_buffer(source, 200 * step["at"], result, 200 * step["to"], size)
        elif step["way"] == 1:
            encoder.copy_buffer_to_texture(rows, image, extent)
        elif step["way"] == 2:
            encoder.copy_texture_to_buffer(image, rows, extent)
        else:
            encoder.clear_buffer(result, 200 * step["to"], size)

    def disturb(self, choose):
        """Something that a program does between submissions."""
        words = np.uint32([choose.getrandbits(32) for _ in range(4)])
        what = choose.random()
        if what < 0.6:
            self.gpu.queue.write_buffer(
                choose.choice(self.buffers), 4 * choose.randrange(252), words
            )
        elif what < 0.8:
            to = {"texture": choose.choice(self.images), "origin": (choose.randrange(14), 3, 0)}
            self.gpu.queue.write_texture(to, words, {"bytes_per_row": 8}, (2, 2, 1))
        elif what < 0.95:
            self.gpu.queue.write_buffer(self.counts, 0, np.uint32([choose.randrange(9)]))
        else:
            pool, make = choose.choice(
                [(self.buffers, self.new_buffer), (self.images, self.new_image)]
            )
            index = choose.randrange(len(pool))
            if choose.random() < 0.5:
                pool[index].destroy()
            self.bundles.clear()
            pool[index] = make()

    def digest(self):
        results = [self.gpu.words(it) for it in self.buffers]
        results += [self.gpu.texels(it).tolist() for it in [*self.images, self.depth]]
        return hashlib.sha1(repr(results).encode()).hexdigest()[:12]


def main(seed, frames):
    choose = random.Random(seed)
    world = World()
    kinds = [world.dispatch, world.dispatch, world.draw, world.copy]

    def new_step():
        return choose.choice(kinds), {name: choose.randrange(it) for name, it in FIELDS.items()}

    lists = [[new_step() for _ in range(choose.randrange(2, 9))] for _ in range(3)]
    undo = None
    for frame in range(frames):
        if (what := choose.random()) < 0.2:
            step, name = choose.choice(choose.choice(lists))[1], choose.choice(list(FIELDS))
            undo = step, name, step[name]
            step[name] = choose.randrange(FIELDS[name])
        elif what < 0.3 and undo:
            undo[0][undo[1]] = undo[2]
        finished = []
        for steps in lists:
            while not finished and choose.random() < 0.4:
                world.disturb(choose)
            encoder = world.gpu.device.create_command_encoder()
            for encode, step in steps:
                encoder.push_debug_group("a step")
                encode(encoder, step)
                encoder.pop_debug_group()
            finished.append(encoder.finish())
            if steps is lists[-1] or choose.random() < 0.5:
                world.gpu.queue.submit(finished)
                finished = []
        if frame % 5 == 4:
            print(frame, world.digest())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
