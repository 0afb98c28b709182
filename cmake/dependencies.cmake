# Every outside library, declared once. An installed copy is used if there is one, and the pinned
# tag is fetched otherwise. Keep the tags in step with environment.yml.
include(FetchContent)

# `target` is one of the library's. If a parent project has it already, that one is used.
function(halyard_dependency package target repository tag)
  if(TARGET ${target})
    return()
  endif()
  # Declaring it only when it is missing leaves a parent free to fetch its own later.
  find_package(${package} CONFIG QUIET)
  if(${package}_FOUND)
    return()
  endif()
  FetchContent_Declare(${package}
    GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW TRUE SYSTEM)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  FetchContent_MakeAvailable(${package})
endfunction()

# For a library of which only the headers are used. Defines halyard_<name>.
function(halyard_header_dependency name header repository tag)
  find_path(HALYARD_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES vma)
  set(folder ${HALYARD_${name}_INCLUDE_DIR})
  if(NOT folder)
    # SOURCE_SUBDIR names no real folder, which keeps the library's own build out of ours.
    FetchContent_Declare(halyard_${name}
      GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW TRUE
      SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(halyard_${name})
    set(folder ${halyard_${name}_SOURCE_DIR} ${halyard_${name}_SOURCE_DIR}/include)
  endif()
  add_library(halyard_${name} INTERFACE)
  target_include_directories(halyard_${name} SYSTEM INTERFACE ${folder})
endfunction()

# GoogleTest and glslang ask for this later. Without it here, the second configuring of a build
# folder would add -pthread, and compile everything again.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

if(HALYARD_BACKEND_VULKAN)
  halyard_dependency(VulkanHeaders Vulkan::Headers KhronosGroup/Vulkan-Headers v1.4.341)
  halyard_header_dependency(vma vk_mem_alloc.h GPUOpen-LibrariesAndSDKs/VulkanMemoryAllocator v3.3.0)
endif()
halyard_header_dependency(xxhash xxhash.h Cyan4973/xxHash v0.8.3)
target_compile_definitions(halyard_xxhash INTERFACE XXH_INLINE_ALL)
set(FLATBUFFERS_BUILD_TESTS OFF)
halyard_dependency(flatbuffers flatc google/flatbuffers v25.12.19)

if(HALYARD_BUILD_TOOLS)
  set(SPIRV_SKIP_TESTS ON)
  set(SPIRV_SKIP_EXECUTABLES ON)
  halyard_dependency(SPIRV-Headers SPIRV-Headers::SPIRV-Headers
                     KhronosGroup/SPIRV-Headers vulkan-sdk-1.4.350.0)
  halyard_dependency(SPIRV-Tools SPIRV-Tools-opt KhronosGroup/SPIRV-Tools v2026.2)
  halyard_dependency(glslang glslang::glslang KhronosGroup/glslang 16.6.0)
  set(SIMDUTF_TESTS OFF)
  set(SIMDUTF_TOOLS OFF)
  set(build_type "$CACHE{CMAKE_BUILD_TYPE}")  # simdutf's build would overwrite an empty one.
  halyard_dependency(simdutf simdutf::simdutf simdutf/simdutf v8.2.0)
  set(CMAKE_BUILD_TYPE "${build_type}" CACHE STRING "The type of build" FORCE)
  halyard_dependency(CLI11 CLI11::CLI11 CLIUtils/CLI11 v2.7.2)
  halyard_dependency(fmt fmt::fmt fmtlib/fmt 12.2.0)
  halyard_dependency(nlohmann_json nlohmann_json::nlohmann_json nlohmann/json v3.12.0)
  find_package(PNG 1.6 REQUIRED)  # Never fetched: its own build needs an installed zlib.
endif()
if(HALYARD_BUILD_TOOLS OR HALYARD_BUILD_TESTS)
  halyard_header_dependency(highway hwy/highway.h google/highway 1.4.0)
endif()
if(HALYARD_BUILD_TESTS)
  halyard_dependency(GTest GTest::gmock google/googletest v1.18.0)
endif()
