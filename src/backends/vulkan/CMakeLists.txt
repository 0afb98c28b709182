add_library(halyard_vulkan STATIC
  barriers.cpp
  descriptor_sets.cpp
  dynamic_state.cpp
  layout.cpp
  passes.cpp
  recording.cpp
  transfers.cpp)
target_compile_definitions(halyard_vulkan PRIVATE VK_NO_PROTOTYPES VMA_STATS_STRING_ENABLED=0
  VMA_STATIC_VULKAN_FUNCTIONS=0 VMA_DYNAMIC_VULKAN_FUNCTIONS=1 VMA_VULKAN_VERSION=1002000)
target_link_libraries(halyard_vulkan
  PRIVATE halyard_compact halyard_vma Vulkan::Headers ${CMAKE_DL_LIBS})

halyard_cold_sources(halyard_vulkan
  adapter.cpp
  backend.cpp
  buffer.cpp
  clocks.cpp
  code_statistics.cpp
  device.cpp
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
  limits.cpp
  matrix_shapes.cpp
  measures.cpp
  pinning.cpp
  queries.cpp
  queue.cpp
  render_pipeline.cpp
  sampled_shapes.cpp
  sampler.cpp
  set_limits.cpp
  shader_stage.cpp
  surface.cpp
  swapchain.cpp
  texture.cpp
  vma.cpp
  window_systems.cpp)
