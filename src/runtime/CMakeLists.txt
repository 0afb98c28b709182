add_library(halyard SHARED
  backend.cpp
  bind_group.cpp
  buffer.cpp
  builder.cpp
  bundle.cpp
  commands.cpp
  device.cpp
  device_info.cpp
  discovery.cpp
  explanation.cpp
  failure.cpp
  graph.cpp
  heaps.cpp
  kernel.cpp
  one_shot.cpp
  pipeline.cpp
  pipeline_cache.cpp
  pipeline_table.cpp
  plugins.cpp
  program.cpp
  range_rules.cpp
  recordings.cpp
  ring.cpp
  scalar.cpp
  slots.cpp
  specialisation.cpp
  timeline.cpp
  transfer.cpp
  variant_choice.cpp
  workspace.cpp)
add_library(halyard::halyard ALIAS halyard)
target_compile_features(halyard PUBLIC cxx_std_23)
target_link_libraries(halyard
  PUBLIC halyard_backend
  PRIVATE halyard_internal halyard_bundle halyard_cache halyard_cpu halyard_plan halyard_vulkan
          halyard_xxhash Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(halyard PRIVATE
  $<$<PLATFORM_ID:Linux>:LINKER:--gc-sections,--exclude-libs=ALL,--no-undefined,-Bsymbolic-functions>)
