// A nine-tap binomial filter over a ring of 1,024 values.
// workloads/startup_kernels.cpp declares the group size, `load` and `result`.

const uint taps[9] = {1, 8, 28, 56, 70, 56, 28, 8, 1};

shared uint tile[256 + 8];

void main() {
  const uint thread = gl_LocalInvocationIndex;
  const uint i = gl_GlobalInvocationID.x;
  tile[thread] = load(i);
  if (thread < 8) tile[256 + thread] = load((i + 256) % 1024);
  barrier();
  uint sum = 0;
  for (uint k = 0; k < 9; ++k) sum += taps[k] * tile[thread + k];
  result[i] = sum;
}
