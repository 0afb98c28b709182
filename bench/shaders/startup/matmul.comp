// Squares a 32x32 matrix, in tiles of 16x16.
// workloads/startup_kernels.cpp declares the group size, `load` and `result`.

shared uint left[256];
shared uint right[256];

void main() {
  const uint thread = gl_LocalInvocationIndex;
  const uint x = thread % 16, y = thread / 16;
  const uint column = gl_WorkGroupID.x % 2 * 16 + x, row = gl_WorkGroupID.x / 2 * 16 + y;
  uint sum = 0;
  for (uint first = 0; first < 32; first += 16) {
    left[thread] = load(row * 32 + first + x);
    right[thread] = load((first + y) * 32 + column);
    barrier();
    for (uint k = 0; k < 16; ++k) sum += left[y * 16 + k] * right[k * 16 + x];
    barrier();
  }
  result[row * 32 + column] = sum;
}
