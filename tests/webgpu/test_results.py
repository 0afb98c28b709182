"""What WebGPU promises about results, where Vulkan alone would give something else."""

import numpy as np
import pytest
from gpu import COVER, INCREMENT, WHITE, attachment
from wgpu.backends.wgpu_native.extras import write_timestamp

ONES = 0xFFFFFFFF


@pytest.fixture
def dirty(gpu):
    """Leaves ones in memory that the next resources are likely to get."""
    for buffer in [gpu.buffer([ONES] * 16384) for _ in range(8)]:
        gpu.words(buffer)
        buffer.destroy()


@pytest.mark.usefixtures("dirty")
def test_a_new_buffer_is_zero_around_a_write(gpu):
    buffer = gpu.buffer(4096)
    gpu.queue.write_buffer(buffer, 8, np.uint32([7]))
    assert gpu.words(buffer) == [0, 0, 7] + [0] * 1021


@pytest.mark.usefixtures("dirty")
def test_a_new_buffer_is_zero_beside_a_copy_and_before_one(gpu):
    sevens, partial, late, seen = gpu.buffer([7] * 1024), *(gpu.buffer(4096) for _ in "abc")
    code = (
        INCREMENT.replace("[id.x]++", "[1] = earlier[0] + 1")
        + "@group(0) @binding(1) var<storage> earlier: array<u32>;"
    )
    pipeline = gpu.compute(code)
    with gpu.encoder() as encoder:
        commands = encoder.begin_compute_pass()
        commands.set_pipeline(pipeline)
        commands.set_bind_group(0, gpu.group(pipeline, seen, late))
        commands.dispatch_workgroups(1)
        commands.end()
        encoder.copy_buffer_to_buffer(sevens, 0, late, 0, 4096)
        encoder.copy_buffer_to_buffer(sevens, 0, partial, 0, 4092)
    assert gpu.words(seen)[:3] == [0, 1, 0]
    assert gpu.words(late) == [7] * 1024
    assert gpu.words(partial) == [7] * 1023 + [0]


@pytest.mark.usefixtures("dirty")
def test_a_new_buffer_is_zero_when_it_is_mapped(gpu):
    buffer = gpu.device.create_buffer(size=4096, usage="MAP_READ")
    buffer.map_sync("READ")
    assert not any(buffer.read_mapped())


@pytest.mark.usefixtures("dirty")
@pytest.mark.parametrize(
    "format", ["rgba8unorm", "r32uint", "rgb9e5ufloat", "depth32float", "stencil8"]
)
def test_a_new_texture_is_zero(gpu, format):
    dimension = "3d" if format == "r32uint" else "2d"
    dtype = np.uint8 if format == "stencil8" else np.uint32
    texture = gpu.texture(
        format, (16, 16, 4), "TEXTURE_BINDING", dimension=dimension, mip_level_count=2
    )
    assert not any(gpu.texels(texture, dtype, mip).any() for mip in (1, 0))


def test_a_discarded_attachment_reads_as_zero_and_its_resolve_does_not(gpu):
    samples, resolved = gpu.texture(sample_count=4), gpu.texture()
    target = attachment(samples, store="discard", resolve_target=resolved.create_view())
    with gpu.drawing(gpu.render(multisample={"count": 4}), target) as commands:
        commands.draw(3)
    assert (gpu.texels(resolved) == ONES).all()
    with gpu.drawing(None, target | {"load_op": "load"}):
        pass
    assert not gpu.texels(resolved).any()


def test_an_indirect_dispatch_beyond_the_limit_does_nothing(gpu):
    words = gpu.buffer(8)
    most = gpu.device.limits["max-compute-workgroups-per-dimension"]
    counts = gpu.buffer([2, 1, 1, 1, most + 1, 1], "INDIRECT")
    with gpu.computing(gpu.compute(INCREMENT), words) as commands:
        commands.dispatch_workgroups_indirect(counts, 0)
        commands.dispatch_workgroups_indirect(counts, 12)
    assert gpu.words(words) == [1, 1]


@pytest.mark.parametrize(
    ("record", "drawn"),
    [
        ([3, 1, 1, 0, 0], True),
        ([3, 1, 2, 0, 0], False),
        ([3, 1, ONES, 0, 0], False),
        ([3, 1, 0, 0, 1], False),
    ],
)
def test_an_indirect_draw_that_breaks_a_rule_does_nothing(gpu, record, drawn):
    target = gpu.texture()
    with gpu.drawing(gpu.render(), target) as commands:
        commands.set_index_buffer(gpu.buffer([2, 0, 1, 2], "INDEX"), "uint32")
        commands.draw_indexed_indirect(gpu.buffer([9, *record], "INDIRECT"), 4)
    assert (gpu.texels(target) == ONES * drawn).all()


def test_occlusion_queries_tell_what_was_drawn(gpu):
    queries = gpu.device.create_query_set(type="occlusion", count=3)
    with gpu.drawing(gpu.render(), gpu.texture(), occlusion_query_set=queries) as commands:
        for index, count in (2, 3), (1, 0):
            commands.begin_occlusion_query(index)
            commands.draw(count)
            commands.end_occlusion_query()
    results = gpu.buffer([ONES] * 6, "QUERY_RESOLVE")
    with gpu.encoder() as encoder:
        encoder.resolve_query_set(queries, 0, 3, results, 0)
    assert [it > 0 for it in gpu.words(results, np.uint64)] == [False, False, True]


def test_timestamps_enclose_a_pass(gpu):
    queries = gpu.device.create_query_set(type="timestamp", count=2)
    writes = {
        "query_set": queries,
        "beginning_of_pass_write_index": 0,
        "end_of_pass_write_index": 1,
    }
    with gpu.drawing(gpu.render(), gpu.texture(), timestamp_writes=writes) as commands:
        commands.draw(3)
    results = gpu.buffer(16, "QUERY_RESOLVE")
    with gpu.encoder() as encoder:
        encoder.resolve_query_set(queries, 0, 2, results, 0)
    began, ended = gpu.words(results, np.uint64)
    assert 0 < began < ended


def test_timestamps_inside_a_pass_change_nothing_that_it_draws(gpu):
    times = gpu.device.create_query_set(type="timestamp", count=2)
    seen = gpu.device.create_query_set(type="occlusion", count=1)
    samples, resolved = gpu.texture(sample_count=4), gpu.texture()
    target = attachment(samples, store="discard", resolve_target=resolved.create_view())
    pipeline = gpu.render(multisample={"count": 4})
    with gpu.drawing(pipeline, target, occlusion_query_set=seen) as commands:
        commands.set_scissor_rect(0, 0, 4, 1)
        commands.draw(3)
        write_timestamp(commands, times, 0)
        commands.begin_occlusion_query(0)
        write_timestamp(commands, times, 1)
        commands.end_occlusion_query()
        commands.set_scissor_rect(0, 2, 4, 1)
        commands.draw(3)
    results = gpu.buffer(16, "QUERY_RESOLVE")
    with gpu.encoder() as encoder:
        encoder.resolve_query_set(times, 0, 2, results, 0)
    first, second = gpu.words(results, np.uint64)
    assert 0 < first <= second
    assert gpu.texels(resolved)[0, :, 0].tolist() == [ONES, 0, ONES, 0]


def test_a_pipeline_may_skip_bind_groups_and_vertex_slots(gpu):
    code = """
    @group(2) @binding(0) var<uniform> added: vec4u;
    struct Out { @builtin(position) at: vec4f, @location(0) word: u32 }
    @vertex fn place(@builtin(vertex_index) i: u32, @location(5) word: u32) -> Out {
      return Out(vec4f(f32(i / 2) * 4 - 1, f32(i % 2) * 4 - 1, 0, 1), word);
    }
    @fragment fn shade(it: Out) -> @location(0) u32 { return it.word + added.y; }"""
    word = {"format": "uint32", "offset": 4, "shader_location": 5}
    buffers = [{"array_stride": 0, "attributes": []}, {"array_stride": 0, "attributes": [word]}]
    pipeline, target = gpu.render(code, ["r32uint"], buffers), gpu.texture("r32uint")
    with gpu.drawing(pipeline, target) as commands:
        commands.set_bind_group(0, gpu.group(pipeline))
        commands.set_bind_group(
            2, gpu.group(pipeline, gpu.buffer([0, 30, 0, 0], "UNIFORM"), index=2)
        )
        commands.set_vertex_buffer(1, gpu.buffer([0, 12], "VERTEX"))
        commands.draw(3)
    assert (gpu.texels(target) == 42).all()


def test_an_empty_viewport_draws_nothing_until_the_next(gpu):
    target = gpu.texture()
    with gpu.drawing(gpu.render(), target) as commands:
        commands.set_viewport(0, 0, 0, 4, 0, 1)
        commands.draw(3)
        commands.set_viewport(0, 0, 4, 1, 0, 1)
        commands.draw(3)
    assert gpu.texels(target)[0, :, 0].tolist() == [ONES, 0, 0, 0]


def test_read_only_depth_is_tested_and_sampled_in_one_pass(gpu):
    depth = gpu.texture("depth32float", usage="RENDER_ATTACHMENT|TEXTURE_BINDING")
    clear = {"depth_load_op": "clear", "depth_store_op": "store", "depth_clear_value": 0.75}
    with gpu.drawing(None, depth_stencil_attachment={"view": depth.create_view(), **clear}):
        pass
    code = """
    @group(0) @binding(0) var depths: texture_depth_2d;
    @group(0) @binding(1) var nearer: sampler_comparison;
    @fragment fn shade() -> @location(0) f32 {
      return textureLoad(depths, vec2(1), 0) + textureSampleCompare(depths, nearer, vec2(0.5), 0.1);
    }"""
    state = {"format": "depth32float", "depth_write_enabled": False, "depth_compare": "less"}
    pipeline, target = (
        gpu.render(COVER + code, ["r32float"], depth_stencil=state),
        gpu.texture("r32float"),
    )
    read_only = {"view": depth.create_view(), "depth_read_only": True}
    with gpu.drawing(pipeline, target, depth_stencil_attachment=read_only) as commands:
        sampler = gpu.device.create_sampler(compare="less")
        commands.set_bind_group(0, gpu.group(pipeline, depth.create_view(), sampler))
        commands.draw(3)
    assert (gpu.texels(target, np.float32) == 1.75).all()


def test_stencil_limits_a_draw(gpu):
    stencil, target = gpu.texture("stencil8"), gpu.texture()
    gpu.queue.write_texture(
        {"texture": stencil}, np.eye(4, dtype=np.uint8) * 5, {"bytes_per_row": 4}, (4, 4, 1)
    )
    face = {"compare": "equal"}
    state = {"format": "stencil8", "stencil_front": face, "stencil_back": face}
    load = {"view": stencil.create_view(), "stencil_load_op": "load", "stencil_store_op": "store"}
    with gpu.drawing(
        gpu.render(depth_stencil=state), target, depth_stencil_attachment=load
    ) as commands:
        commands.set_stencil_reference(0x105)
        commands.draw(3)
    assert (gpu.texels(target)[0] == np.eye(4, dtype=np.uint32) * ONES).all()


def test_a_view_may_be_srgb(gpu):
    target = gpu.texture(view_formats=["rgba8unorm-srgb"])
    pipeline = gpu.render(COVER + WHITE.replace("(1)", "(0.5)"), ["rgba8unorm-srgb"])
    with gpu.drawing(
        pipeline, attachment(target.create_view(format="rgba8unorm-srgb"))
    ) as commands:
        commands.draw(3)
    assert gpu.texels(target, np.uint8)[0, 0, 0] in (187, 188)


def test_compressed_blocks_are_copied_to_a_mip_level_that_they_overhang(gpu):
    source, small = (
        gpu.texture("bc1-rgba-unorm", (8, 8, 1), "TEXTURE_BINDING", mip_level_count=4) for _ in "ab"
    )
    gpu.queue.write_texture(
        {"texture": source}, np.uint32([11, 22]), {"bytes_per_row": 8}, (4, 4, 1)
    )
    block = gpu.buffer(8)
    with gpu.encoder() as encoder:
        encoder.copy_texture_to_texture(
            {"texture": source}, {"texture": small, "mip_level": 2}, (4, 4, 1)
        )
        to = {"buffer": block, "bytes_per_row": 256}
        encoder.copy_texture_to_buffer({"texture": small, "mip_level": 2}, to, (4, 4, 1))
    assert gpu.words(block) == [11, 22]


def test_small_and_large_writes_keep_their_order(gpu):
    buffer, expected = gpu.buffer(1 << 20), np.zeros(1 << 18, np.uint32)
    for value, (first, count) in enumerate(
        [(5, 9), (0, 1 << 17), (7, 2), (8, 3), (100, 200_000), (99, 4)], 1
    ):
        expected[first : first + count] = value
        gpu.queue.write_buffer(buffer, 4 * first, expected[first : first + count])
    assert gpu.words(buffer) == expected.tolist()


def test_each_invocation_indexes_immediate_data_for_itself(gpu):
    code = """
    var<immediate> table: array<u32, 4>;
    @group(0) @binding(0) var<storage, read_write> words: array<u32>;
    fn look_up(index: u32) -> u32 { return table[index]; }
    @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
      words[i] = look_up(words[i]);
    }"""
    words = gpu.buffer([3, 1, 0, 2])
    with gpu.computing(gpu.compute(code), words) as commands:
        commands.set_immediates(0, np.uint32([10, 11, 12, 13]), 0, 16)
        commands.dispatch_workgroups(1)
    assert gpu.words(words) == [13, 11, 10, 12]


@pytest.mark.parametrize("seed", range(3))
def test_many_small_writes_leave_the_gaps_between_them(gpu, seed):
    random = np.random.default_rng(seed)
    expected = random.integers(1, ONES, (20, 8192), np.uint32)
    buffers = [gpu.buffer(it, "UNIFORM") for it in expected]
    for _ in range(30):
        chosen, at = random.choice(20, random.integers(1, 4)), random.integers(2000)
        for _ in range(random.integers(1, 80)):
            count = 400 if random.random() < 0.02 else random.integers(1, 20)
            for index in chosen:
                expected[index, at : at + count] = random.integers(1, ONES, count)
                gpu.queue.write_buffer(buffers[index], 4 * at, expected[index, at : at + count])
            at += count + (-1 if random.random() < 0.02 else random.integers(12))
    assert [gpu.words(it) for it in buffers] == expected.tolist()


def test_a_packed_integer_format_is_cleared_with_all_its_bits(gpu):
    target = gpu.texture("rgb10a2uint")
    with gpu.drawing(None, attachment(target, clear=(1023, 600, 256, 3))):
        pass
    assert (gpu.texels(target) == 1023 | 600 << 10 | 256 << 20 | 3 << 30).all()


def test_a_1d_texture_is_copied_to_a_2d_one(gpu):
    line, image = (
        gpu.texture("r32uint", (4, 1, 1), "TEXTURE_BINDING", dimension="1d"),
        gpu.texture("r32uint"),
    )
    gpu.queue.write_texture(
        {"texture": line}, np.uint32([1, 2, 3, 4]), {"bytes_per_row": 16}, (4, 1, 1)
    )
    with gpu.encoder() as encoder:
        encoder.copy_texture_to_texture(
            {"texture": line}, {"texture": image, "origin": (1, 2, 0)}, (3, 1, 1)
        )
    assert gpu.texels(image)[0, 2].tolist() == [0, 1, 2, 3]


def test_workgroup_memory_starts_as_zeros(gpu):
    code = """
    struct Tally { seen: atomic<u32>, rest: array<u32, 300> }
    var<workgroup> tally: Tally;
    @group(0) @binding(0) var<storage, read_write> words: array<u32>;
    @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
      words[id.x] = atomicAdd(&tally.seen, 5) + tally.rest[words[id.x]];
      tally.rest[299] = 9;
    }"""
    words = gpu.buffer([299] * 64)
    with gpu.computing(gpu.compute(code), words) as commands:
        commands.dispatch_workgroups(64)
    assert gpu.words(words) == [0] * 64


def test_a_compressed_volume_is_written_by_slices_and_sampled(gpu):
    volume = gpu.texture("bc4-r-unorm", (4, 4, 3), "TEXTURE_BINDING", dimension="3d")
    blocks = np.uint32([51, 0, 255, 0])  # Every texel is its block's first byte.
    gpu.queue.write_texture(
        {"texture": volume, "origin": (0, 0, 1)},
        blocks,
        {"bytes_per_row": 8, "rows_per_image": 1},
        (4, 4, 2),
    )
    code = """
    @group(0) @binding(0) var<storage, read_write> words: array<u32>;
    @group(0) @binding(1) var volume: texture_3d<f32>;
    @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) z: u32) {
      words[z] = u32(round(textureLoad(volume, vec3(2, 3, z), 0).x * 255));
    }"""
    words = gpu.buffer([7, 7, 7])
    with gpu.computing(gpu.compute(code), words, volume.create_view()) as commands:
        commands.dispatch_workgroups(1)
    assert gpu.words(words) == [0, 51, 255]
