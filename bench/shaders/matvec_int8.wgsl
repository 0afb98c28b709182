// matvec_int8.comp for wgpu. A group takes four rows. The runner declares `columns`, `shift` and
// `group_size`, which is at least 4 and at most columns / 16.

@group(0) @binding(0) var<storage> x: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> y: array<u32>;
@group(0) @binding(2) var<storage> w: array<vec4u>;

const vectors_per_row = columns / 16;

var<workgroup> sums: array<atomic<i32>, 4>;

fn dot16(a: vec4u, b: vec4u) -> i32 {
  return dot4I8Packed(a.x, b.x) + dot4I8Packed(a.y, b.y) + dot4I8Packed(a.z, b.z) +
         dot4I8Packed(a.w, b.w);
}

fn four_rows(first_row: u32, column: u32) -> vec4i {
  let inputs = x[column];
  let at = first_row * vectors_per_row + column;
  return vec4i(dot16(w[at], inputs), dot16(w[at + vectors_per_row], inputs),
               dot16(w[at + 2 * vectors_per_row], inputs),
               dot16(w[at + 3 * vectors_per_row], inputs));
}

@compute @workgroup_size(group_size)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32,
        @builtin(subgroup_invocation_id) lane: u32) {
  // wgpu-native does not zero workgroup memory.
  if thread < 4 {
    atomicStore(&sums[thread], 0);
  }
  workgroupBarrier();

  // wgpu adds a guard to every loop, so the usual case of one load from each row has none.
  var sum = four_rows(group.x * 4, thread);
  if group_size < vectors_per_row {
    for (var column = thread + group_size; column < vectors_per_row; column += group_size) {
      sum += four_rows(group.x * 4, column);
    }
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
