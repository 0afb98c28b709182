// As tile.vert and tile.frag.

struct Tile {
  rectangle: vec4f,
  color: vec4f,
  depth: f32,
}

struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat) color: vec4f,
}

@group(0) @binding(0) var<uniform> tile: Tile;

@vertex
fn place(@location(0) corner: vec2f) -> Varyings {
  let depth = tile.depth + f32(SALT) / 16777216.0;
  return Varyings(vec4f(tile.rectangle.xy + corner * tile.rectangle.zw, depth, 1.0), tile.color);
}

@fragment
fn shade(@location(0) @interpolate(flat) color: vec4f) -> @location(0) vec4f {
  return color + vec4f(f32(SALT) / 255.0);
}
