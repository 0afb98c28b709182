# The peers that `./dev bench` measures against, in .env/bench.
name: halyard-bench
channels:
  - conda-forge
dependencies:
  - wgpu-native=27.0.4.0
  - tbb-devel=2023.1.0
  - webgpu-headers=0.0.0.2024.11.12.bac5208
