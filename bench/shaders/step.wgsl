// step.comp for wgpu. The runner declares `salt` and `rounds`.

@group(0) @binding(0) var<storage> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> result: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var value = source[id.x];
  for (var i = 0u; i < rounds; i++) {
    value = (value ^ (value >> 15)) * 0x2c1b3c6du + salt;
  }
  result[id.x] = value;
}
