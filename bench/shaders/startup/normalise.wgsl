// normalise.comp for wgpu.

var<workgroup> largest: array<u32, 256>;
var<workgroup> sums: array<u32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let value = load(id.x);
  largest[thread] = value;
  sums[thread] = value;
  workgroupBarrier();
  for (var stride = 128u; stride > 0; stride /= 2) {
    if thread < stride {
      largest[thread] = max(largest[thread], largest[thread + stride]);
      sums[thread] += sums[thread + stride];
    }
    workgroupBarrier();
  }
  result[id.x] = (largest[0] - value) * 256 + sums[0];
}
