add_library(halyard_vulkan STATIC
  adapter.cpp
  backend.cpp
  barriers.cpp
  buffer.cpp
  clocks.cpp
  code_statistics.cpp
  descriptor_sets.cpp
  device.cpp
  dynamic_state.cpp
  failure.cpp
  feature_chain.cpp
  features.cpp
  filler.cpp
  formats.cpp
  functions.cpp
  handover.cpp
  instance.cpp
  interop.cpp
  kernel.cpp
  labels.cpp
  layout.cpp
  limits.cpp
  matrix_shapes.cpp
  measures.cpp
  part.cpp
  passes.cpp
  pinning.cpp
  queries.cpp
  query_commands.cpp
  queue.cpp
  recording.cpp
  render_pipeline.cpp
  sampled_shapes.cpp
  sampler.cpp
  set_limits.cpp
  shader_stage.cpp
  surface.cpp
  swapchain.cpp
  texture.cpp
  transfers.cpp
  vma.cpp
  window_systems.cpp)
target_compile_definitions(halyard_vulkan PRIVATE VK_NO_PROTOTYPES VMA_STATS_STRING_ENABLED=0
  VMA_STATIC_VULKAN_FUNCTIONS=0 VMA_DYNAMIC_VULKAN_FUNCTIONS=1 VMA_VULKAN_VERSION=1002000)
target_link_libraries(halyard_vulkan
  PRIVATE halyard_os halyard_vma Vulkan::Headers)
