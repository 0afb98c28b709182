# What `./dev run` and `./dev test` need. `./dev` installs it into .env/main.
name: halyard
channels:
  - conda-forge
dependencies:
  # The oldest compiler and C library that Halyard supports, so that nothing newer creeps in.
  - gxx=12.4.0
  - binutils=2.46.1
  - sysroot_linux-64=2.28
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  # Runtime
  - libvulkan-headers=1.4.341.0
  - vulkan-memory-allocator=3.3.0
  - flatbuffers=25.12.19
  - xxhash=0.8.3
  # Shader compiler
  - glslang=16.6.0
  - spirv-tools=2026.2
  - spirv-headers=1.4.350.0
  - simdutf=8.2.0
  # CPU kernels
  - libhwy=1.4.0
  # Command
  - cli11=2.7.2
  - fmt=12.2.0
  - libpng=1.6.59
  - nlohmann_json=3.12.0
  - zlib=1.3.2
  # A Vulkan device on any machine, and its validation
  - libvulkan-loader=1.4.341.0
  - mesa-lavapipe=26.2.3
  - vulkan-validation-layers=1.4.341.0
  # Tests
  - gtest=1.18.0
  - python=3.12.15
  - numpy=2.5.4
  - pytest=8.4.2
