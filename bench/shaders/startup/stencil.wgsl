// stencil.comp for wgpu.

const taps = array<u32, 9>(1, 8, 28, 56, 70, 56, 28, 8, 1);

var<workgroup> tile: array<u32, 256 + 8>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  tile[thread] = load(id.x);
  if thread < 8 {
    tile[256 + thread] = load((id.x + 256) % 1024);
  }
  workgroupBarrier();
  var sum = 0u;
  for (var k = 0u; k < 9; k++) {
    sum += taps[k] * tile[thread + k];
  }
  result[id.x] = sum;
}
