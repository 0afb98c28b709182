// Each group's running sums.
// workloads/startup_kernels.cpp declares the group size, `load` and `result`.

shared uint sums[256];

void main() {
  const uint thread = gl_LocalInvocationIndex;
  uint sum = load(gl_GlobalInvocationID.x);
  for (uint stride = 1; stride < 256; stride *= 2) {
    sums[thread] = sum;
    barrier();
    if (thread >= stride) sum += sums[thread - stride];
    barrier();
  }
  result[gl_GlobalInvocationID.x] = sum;
}
