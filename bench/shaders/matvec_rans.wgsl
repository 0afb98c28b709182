// matvec_rans.comp for wgpu. The runner declares `shift`, `rows_per_group` and `group_size`, which
// is at most 256. WGSL cannot ask for a loop to be unrolled, so that is done by hand.

@group(0) @binding(0) var<storage> x: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> y: array<u32>;
@group(0) @binding(2) var<storage> blocks: array<vec4u>;
@group(0) @binding(3) var<storage> starts: array<u32>;
@group(0) @binding(4) var<storage> table: array<vec4u>;

var<workgroup> slots: array<u32, 4096>;
var<workgroup> block: array<u32, 20 * group_size>;
var<workgroup> sums: array<atomic<i32>, rows_per_group>;

var<private> thread: u32;
var<private> state: u32;
var<private> taken = 2u;

fn copy_slots(at: u32) {
  let words = table[at];
  slots[at * 4] = words.x;
  slots[at * 4 + 1] = words.y;
  slots[at * 4 + 2] = words.z;
  slots[at * 4 + 3] = words.w;
}

fn copy_block(part: u32, start: u32, last: u32) {
  let at = part * group_size + thread;
  let words = blocks[min(start + at, last)];
  block[at * 4] = words.x;
  block[at * 4 + 1] = words.y;
  block[at * 4 + 2] = words.z;
  block[at * 4 + 3] = words.w;
}

fn decode_pair() -> u32 {
  let next = (block[(taken >> 1) * group_size + thread] >> ((taken & 1) * 16)) & 0xffff;
  let slot = slots[state & 4095];
  state = ((slot >> 16) & 0xff) * (state >> 12) + (slot >> 24);
  let low = state < 0x10000;
  state = select(state, (state << 16) | next, low);
  taken += u32(low);
  return slot;
}

fn dot4(inputs: u32) -> i32 {
  let first = decode_pair();
  let second = decode_pair();
  return dot4I8Packed((first & 0xffff) | (second << 16), inputs);
}

fn dot16(part: u32) -> i32 {
  let inputs = x[(part * group_size + thread) / rows_per_group];
  return dot4(inputs.x) + dot4(inputs.y) + dot4(inputs.z) + dot4(inputs.w);
}

@compute @workgroup_size(group_size)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  let start = starts[group.x];
  let last = starts[group.x + 1] - 1;
  for (var first = 0u; first < 256; first += group_size) {
    copy_slots(first + thread);
    copy_slots(first + thread + 256);
    copy_slots(first + thread + 512);
    copy_slots(first + thread + 768);
  }
  copy_block(0, start, last);
  copy_block(1, start, last);
  copy_block(2, start, last);
  copy_block(3, start, last);
  copy_block(4, start, last);
  if thread < rows_per_group {
    atomicStore(&sums[thread], 0);
  }
  workgroupBarrier();

  state = block[thread];
  let sum = dot16(0) + dot16(1) + dot16(2) + dot16(3) + dot16(4) + dot16(5) + dot16(6) + dot16(7);
  atomicAdd(&sums[thread % rows_per_group], sum);
  workgroupBarrier();

  let row = thread * 4;
  if row < rows_per_group {
    let total = vec4i(atomicLoad(&sums[row]), atomicLoad(&sums[row + 1]),
                      atomicLoad(&sums[row + 2]), atomicLoad(&sums[row + 3]));
    y[(group.x * rows_per_group + row) / 4] =
        pack4xI8(clamp(total >> vec4u(shift), vec4i(-127), vec4i(127)));
  }
}
