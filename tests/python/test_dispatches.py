"""Kernels from text, and single dispatches."""

import asyncio
import re

import halyard
import numpy as np
import pytest
from support import SCALE

COUNT = """#version 460
// fn main() is how WGSL would say it.
layout(local_size_x = 2) in;
layout(binding = 0) buffer Total { uint total; };
layout(push_constant) uniform Push { uint width, size; };
void main() {
  if (gl_GlobalInvocationID.x + width * gl_GlobalInvocationID.y < size) atomicAdd(total, STEP);
}
"""
RAMP = """// #version 460
@group(0) @binding(0) var<storage, read_write> y: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) { y[id.x] = id.x; }
"""


def test_wgsl_text_is_recognised(device):
    y = device.zeros(4, np.uint32)
    device.dispatch(device.kernel(RAMP), {"y": y}, threads=4)
    assert y.read().tolist() == [0, 1, 2, 3]
    with pytest.raises(halyard.Error, match=r"kernel\.wgsl:3"):
        device.kernel(RAMP.replace("= id.x", "= nothing"))
    with pytest.raises(halyard.Error, match="no preprocessor for the defines 'gain'"):
        device.kernel(RAMP, defines={"gain": 2})


def test_glsl_without_a_version_may_mention_fn(device):
    text = "// Ported from fn main().\nlayout(local_size_x = 3) in;\nvoid main() {}"
    assert device.kernel(text).group_size == (3, 1, 1)


def test_one_wgsl_text_serves_both_stages(device):
    text = """@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
          return vec4f(select(-1., 3., i == 1), select(-1., 3., i == 2), 0, 1);
        }
        @fragment fn paint() -> @location(0) u32 { return 7; }"""
    target, graph = device.texture(size=(1, 1), format="r32uint"), halyard.Graph()
    with graph.render_pass(target):
        graph.draw(device.render_pipeline(text, text, targets="r32uint"), count=3)
    device.submit(graph)
    assert target.read().item() == 7


def test_unlabelled_kernels_have_rows_of_their_own_in_a_profile():
    device = halyard.Device("vulkan")
    profiler, total = device.profiler(host_zones=False), device.zeros(1, np.uint32)
    for step, label in [(1, ""), (2, ""), (1, ""), (2, "last")]:
        kernel = device.kernel(COUNT, defines={"STEP": step})
        push = {"width": 0, "size": 1}
        device.dispatch(kernel, [total], threads=1, push=push, label=label, profiler=profiler)
    device.wait()
    rows = {row.label: row.count for row in profiler.collect().summary().labels}
    assert rows == {"kernel": 2, "kernel 2": 1, "last": 1}


def test_too_many_threads_get_a_split_that_works(device):
    kernel, total = device.kernel(COUNT, defines={"STEP": 1}), device.zeros(1, np.uint32)
    size = 2 * device.info.limits["max_groups"][0] + 3
    with pytest.raises(halyard.Error, match="max_groups") as refusal:
        device.dispatch(kernel, [total], threads=size, push={"width": 0, "size": size})
    width, rows = map(int, re.search(r"threads=\((\d+), (\d+)\)", str(refusal.value)).groups())
    device.dispatch(kernel, [total], threads=(width, rows), push={"width": width, "size": size})
    assert total.read().item() == size


def test_a_fence_can_be_awaited(device):
    kernel, total = device.kernel(COUNT, defines={"STEP": 1}), device.zeros(1, np.uint32)

    async def count(size):
        fence = device.dispatch(kernel, [total], threads=size, push={"width": 0, "size": size})
        await fence
        return fence.done()

    async def both():
        return await asyncio.gather(count(100_000), count(2))

    assert asyncio.run(both()) == [True, True]
    assert total.read().item() == 100_002


def test_a_profile_has_each_dispatchs_workgroups_and_bytes(device):
    profiler, kernel = device.profiler(host_zones=False), device.kernel(SCALE)
    for source in device.zeros(48), np.zeros(48, np.float32):
        device.dispatch(kernel, [source, device.zeros(16)], groups=(2, 3), profiler=profiler).wait()
    profile = profiler.collect()
    assert [(zone.groups, zone.bytes) for zone in profile.zones] == [(6, 256)] * 2
    summary = profile.summary()
    assert summary.labels[0].gigabytes_per_second == 512 / summary.labels[0].total
    assert summary.idle.waiting_for_host > 0
    assert sum(vars(summary.idle).values()) == summary.span - summary.busy
    assert "GB/s" in str(profile) and "waiting for the host" in str(profile)
