// scan.comp for wgpu.

var<workgroup> sums: array<u32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  var sum = load(id.x);
  for (var stride = 1u; stride < 256; stride *= 2) {
    sums[thread] = sum;
    workgroupBarrier();
    if thread >= stride {
      sum += sums[thread - stride];
    }
    workgroupBarrier();
  }
  result[id.x] = sum;
}
