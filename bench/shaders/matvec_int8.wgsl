// matvec_int8.comp for wgpu. The runner declares `columns`, `shift` and `rows_per_group`.

@group(0) @binding(0) var<storage> x: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> y: array<u32>;
@group(0) @binding(2) var<storage> w: array<vec4u>;

const group_size = 128u;
const vectors_per_row = columns / 16;

var<workgroup> sums: array<atomic<i32>, 4>;

fn dot16(a: vec4u, b: vec4u) -> i32 {
  return dot4I8Packed(a.x, b.x) + dot4I8Packed(a.y, b.y) + dot4I8Packed(a.z, b.z) +
         dot4I8Packed(a.w, b.w);
}

@compute @workgroup_size(group_size)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32,
        @builtin(subgroup_invocation_id) lane: u32) {
  // wgpu-native does not zero workgroup memory.
  if thread < 4 {
    atomicStore(&sums[thread], 0);
  }
  workgroupBarrier();

  var sum = vec4i();
  for (var column = thread; column < vectors_per_row; column += group_size) {
    let inputs = x[column];
    let at = group.x * 4 * vectors_per_row + column;
    sum += vec4i(dot16(w[at], inputs), dot16(w[at + vectors_per_row], inputs),
                 dot16(w[at + 2 * vectors_per_row], inputs),
                 dot16(w[at + 3 * vectors_per_row], inputs));
  }
  sum = subgroupAdd(sum);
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
    y[group.x] = pack4xI8(clamp(total >> vec4u(shift), vec4i(-127), vec4i(127)));
  }
}
