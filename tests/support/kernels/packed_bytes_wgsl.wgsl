// The same as packed_bytes.comp.
struct Results {
  unpacked_signed: vec4i,
  unpacked_unsigned: vec4u,
  packs: vec4u,
  dots: vec4u,
}
@group(0) @binding(0) var<storage, read_write> inputs: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> outputs: array<Results>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let v = inputs[id.x];
  outputs[id.x] = Results(
      unpack4xI8(v.x), unpack4xU8(v.x),
      vec4u(pack4xI8(vec4i(v)), pack4xU8(v), pack4xI8Clamp(vec4i(v)), pack4xU8Clamp(v)),
      vec4u(u32(dot4I8Packed(v.x, v.y)), dot4U8Packed(v.x, v.y), 0, 0));
}
