// matvec_int4.comp for wgpu. The runner declares `shift` and `group_size`.

@group(0) @binding(0) var<storage> x: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> y: array<u32>;
@group(0) @binding(2) var<storage> w: array<vec4u>;

var<workgroup> sums: array<atomic<i32>, 4>;

fn dot_high_nibbles(weights: vec4u, b: vec4u) -> i32 {
  let a = weights & vec4u(0xf0f0f0f0);
  return dot4I8Packed(a.x, b.x) + dot4I8Packed(a.y, b.y) + dot4I8Packed(a.z, b.z) +
         dot4I8Packed(a.w, b.w);
}

fn dot32(at: u32, first: vec4u, second: vec4u) -> i32 {
  let weights = w[at];
  return dot_high_nibbles(weights << vec4u(4), first) + dot_high_nibbles(weights, second);
}

@compute @workgroup_size(group_size)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32,
        @builtin(subgroup_invocation_id) lane: u32) {
  // wgpu-native does not zero workgroup memory.
  if thread < 4 {
    atomicStore(&sums[thread], 0);
  }
  workgroupBarrier();

  let first = x[2 * thread];
  let second = x[2 * thread + 1];
  let at = group.x * 4 * group_size + thread;
  let sum = subgroupAdd(vec4i(dot32(at, first, second), dot32(at + group_size, first, second),
                              dot32(at + 2 * group_size, first, second),
                              dot32(at + 3 * group_size, first, second)));
  if lane == 0 {
    atomicAdd(&sums[0], sum.x);
    atomicAdd(&sums[1], sum.y);
    atomicAdd(&sums[2], sum.z);
    atomicAdd(&sums[3], sum.w);
  }
  workgroupBarrier();
  if thread == 0 {
    let total = vec4i(atomicLoad(&sums[0]), atomicLoad(&sums[1]), atomicLoad(&sums[2]),
                      atomicLoad(&sums[3]));
    y[group.x] = pack4xI8(clamp(total >> vec4u(4 + shift), vec4i(-127), vec4i(127)));
  }
}
