// A bitonic sort of each group's values.
// workloads/startup_kernels.cpp declares the group size, `load` and `result`.

shared uint keys[256];

void main() {
  const uint thread = gl_LocalInvocationIndex;
  uint key = load(gl_GlobalInvocationID.x);
  for (uint run = 2; run <= 256; run *= 2) {
    for (uint stride = run / 2; stride > 0; stride /= 2) {
      keys[thread] = key;
      barrier();
      const uint other = keys[thread ^ stride];
      const bool lower = ((thread & run) == 0) == ((thread & stride) == 0);
      key = lower ? min(key, other) : max(key, other);
      barrier();
    }
  }
  result[gl_GlobalInvocationID.x] = key;
}
