// matmul.comp for wgpu.

var<workgroup> left: array<u32, 256>;
var<workgroup> right: array<u32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let x = thread % 16;
  let y = thread / 16;
  let column = group.x % 2 * 16 + x;
  let row = group.x / 2 * 16 + y;
  var sum = 0u;
  for (var first = 0u; first < 32; first += 16) {
    left[thread] = load(row * 32 + first + x);
    right[thread] = load((first + y) * 32 + column);
    workgroupBarrier();
    for (var k = 0u; k < 16; k++) {
      sum += left[y * 16 + k] * right[k * 16 + x];
    }
    workgroupBarrier();
  }
  result[row * 32 + column] = sum;
}
