// dot_tile.comp for wgpu. The runner declares `rounds` and `seeds`.

@group(0) @binding(0) var<storage> operands: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> result: array<i32>;

var<private> a: vec4u;
var<private> b: vec4u;
var<private> row0: vec4i;
var<private> row1: vec4i;
var<private> row2: vec4i;
var<private> row3: vec4i;

fn dots(left: u32) -> vec4i {
  return vec4i(dot4I8Packed(left, b.x), dot4I8Packed(left, b.y), dot4I8Packed(left, b.z),
               dot4I8Packed(left, b.w));
}

fn advance() {
  row0 += dots(a.x);
  row1 += dots(a.y);
  row2 += dots(a.z);
  row3 += dots(a.w);
  a ^= bitcast<vec4u>(row0);
  b ^= bitcast<vec4u>(row3);
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let seed = id.x % seeds;
  a = operands[2 * seed];
  b = operands[2 * seed + 1];
  for (var i = 0u; i < rounds; i += 4) {
    advance();
    advance();
    advance();
    advance();
  }
  let mixed = row0 ^ row1 ^ row2 ^ row3;
  result[id.x] = mixed.x ^ mixed.y ^ mixed.z ^ mixed.w;
}
