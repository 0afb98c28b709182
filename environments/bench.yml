# oneTBB, which `./dev bench` measures the CPU backend against.
name: halyard-bench
channels:
  - conda-forge
dependencies:
  - tbb-devel=2023.1.0
