// stream.comp for wgpu. The runner declares `loads`.

@group(0) @binding(0) var<storage> source: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;

var<workgroup> total: atomic<u32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32,
        @builtin(subgroup_invocation_id) lane: u32) {
  // wgpu-native does not zero workgroup memory.
  if thread == 0 {
    atomicStore(&total, 0);
  }
  workgroupBarrier();

  var lanes = vec4u();
  for (var i = 0u; i < loads; i++) {
    lanes += source[(group.x * loads + i) * 256 + thread];
  }
  let sum = subgroupAdd(lanes.x + lanes.y + lanes.z + lanes.w);
  if lane == 0 {
    atomicAdd(&total, sum);
  }
  workgroupBarrier();
  if thread == 0 {
    sums[group.x] = atomicLoad(&total);
  }
}
