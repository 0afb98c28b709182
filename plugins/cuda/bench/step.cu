// bench/shaders/step.comp for CUDA.
extern "C" __global__ void step(const unsigned* source, unsigned* result, unsigned salt,
                                unsigned rounds) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned value = source[i];
  for (unsigned round = 0; round < rounds; ++round) {
    value = (value ^ value >> 15) * 0x2c1b3c6dU + salt;
  }
  result[i] = value;
}
