# What builds the CUDA plugin and its kernels, in .env/cuda. It has no driver, and needs none.
name: halyard-cuda
channels:
  - conda-forge
dependencies:
  - cuda-nvcc-tools=12.9.86
  - cuda-nvcc-dev_linux-64=12.9.86
  - cuda-nvvm-tools=12.9.86
  - cuda-nvvm-impl=12.9.86
  - cuda-cudart-dev_linux-64=12.9.79
