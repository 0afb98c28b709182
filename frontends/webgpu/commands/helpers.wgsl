// The kernels that the library adds to a program's commands.

struct Arguments {
  first: u32,  // In words, from the start of `source`.
  count: u32,
  a: u32,
  b: u32,
}

var<immediate> given: Arguments;
@group(0) @binding(0) var<storage> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> result: array<u32>;

fn item_of(id: vec3u, groups: vec3u) -> u32 {
  return id.y * groups.x * 64 + id.x;
}

// Copies a dispatch's counts, or zeros if one is above `a`.
@compute @workgroup_size(1)
fn check_dispatch() {
  let counts = vec3(source[given.first], source[given.first + 1], source[given.first + 2]);
  let checked = select(counts, vec3u(), any(counts > vec3(given.a)));
  for (var i = 0; i < 3; i++) { result[i] = checked[i]; }
}

// Copies draws of `b & 7` words each. One becomes zeros if it is indexed and reads more than `a`
// indices, or if it has a first instance and bit 3 of `b` does not allow that.
@compute @workgroup_size(64)
fn check_draws(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let item = item_of(id, groups);
  if item >= given.count { return; }
  let words = given.b & 7;
  let at = given.first + item * words;
  let first_index = source[at + 2];
  let fits = words == 4 || (first_index <= given.a && source[at] <= given.a - first_index);
  let is_valid = fits && ((given.b & 8) != 0 || source[at + words - 1] == 0);
  for (var i = 0u; i < words; i++) {
    result[item * words + i] = select(0, source[at + i], is_valid);
  }
}

// The low and the high word of the product.
fn multiply(x: u32, y: u32) -> vec2u {
  let middle = (x >> 16) * (y & 0xFFFF) + (((x & 0xFFFF) * (y & 0xFFFF)) >> 16);
  let other = (x & 0xFFFF) * (y >> 16) + (middle & 0xFFFF);
  return vec2(x * y, (x >> 16) * (y >> 16) + (middle >> 16) + (other >> 16));
}

fn add(x: vec2u, y: vec2u) -> vec2u {
  let low = x.x + y.x;
  return vec2(low, x.y + y.y + u32(low < x.x));
}

// Turns 64-bit ticks into nanoseconds. A tick is `a + b / 2^32` of them.
@compute @workgroup_size(64)
fn scale_timestamps(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= given.count { return; }
  let low = source[given.first + 2 * id.x];
  let high = source[given.first + 2 * id.x + 1];
  let whole = add(multiply(low, given.a), vec2(0, high * given.a));
  let time = add(whole, add(multiply(high, given.b), vec2(multiply(low, given.b).y, 0)));
  result[2 * id.x] = time.x;
  result[2 * id.x + 1] = time.y;
}

// `source` is pairs of an index into `result` and the word to put there. No index comes twice.
@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
  if id.x < given.count {
    result[source[2 * id.x]] = source[2 * id.x + 1];
  }
}
