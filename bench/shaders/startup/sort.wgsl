// sort.comp for wgpu.

var<workgroup> keys: array<u32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  var key = load(id.x);
  for (var run = 2u; run <= 256; run *= 2) {
    for (var stride = run / 2; stride > 0; stride /= 2) {
      keys[thread] = key;
      workgroupBarrier();
      let other = keys[thread ^ stride];
      let lower = ((thread & run) == 0) == ((thread & stride) == 0);
      key = select(max(key, other), min(key, other), lower);
      workgroupBarrier();
    }
  }
  result[id.x] = key;
}
