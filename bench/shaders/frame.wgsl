// As frame.vert and frame.frag.

struct Object {
  rectangle: vec4f,
  scale: vec4f,
  color: vec4f,
  depth: f32,
}

struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
  @location(1) @interpolate(flat) scale: vec4f,
  @location(2) @interpolate(flat) color: vec4f,
}

@group(0) @binding(0) var<uniform> ambient: vec4f;
@group(1) @binding(0) var material: texture_2d<f32>;
@group(1) @binding(1) var nearest: sampler;
@group(2) @binding(0) var<uniform> object: Object;

@vertex
fn place(@location(0) corner: vec2f) -> Varyings {
  let position = vec4f(object.rectangle.xy + corner * object.rectangle.zw, object.depth, 1.0);
  return Varyings(position, corner, object.scale, object.color + ambient);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
  return textureSample(material, nearest, in.uv) * in.scale + in.color;
}
