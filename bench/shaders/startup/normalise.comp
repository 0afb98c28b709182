// Sets each value against its group's maximum and sum, as a softmax does.
// workloads/startup_kernels.cpp declares the group size, `load` and `result`.

shared uint largest[256];
shared uint sums[256];

void main() {
  const uint thread = gl_LocalInvocationIndex;
  const uint value = load(gl_GlobalInvocationID.x);
  largest[thread] = value;
  sums[thread] = value;
  barrier();
  for (uint stride = 128; stride > 0; stride /= 2) {
    if (thread < stride) {
      largest[thread] = max(largest[thread], largest[thread + stride]);
      sums[thread] += sums[thread + stride];
    }
    barrier();
  }
  result[gl_GlobalInvocationID.x] = (largest[0] - value) * 256 + sums[0];
}
