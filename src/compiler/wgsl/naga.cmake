# The option HALYARD_WGSL, and with it the target halyard_naga: the Rust library in naga/.
set(crate ${CMAKE_CURRENT_LIST_DIR}/naga)
file(STRINGS ${crate}/Cargo.toml least_rust REGEX "^rust-version")
string(REGEX MATCH "[0-9.]+" least_rust "${least_rust}")

find_program(HALYARD_CARGO cargo)
set(has_rust OFF)
if(HALYARD_CARGO AND NOT CMAKE_CROSSCOMPILING)
  execute_process(COMMAND ${HALYARD_CARGO} --version OUTPUT_VARIABLE rust ERROR_QUIET)
  string(REGEX MATCH "[0-9.]+" rust "${rust}")
  if(rust VERSION_GREATER_EQUAL least_rust)
    set(has_rust ON)
  endif()
endif()
option(HALYARD_WGSL "Link the WGSL compiler, which is built with Rust" ${has_rust})
set(HALYARD_CARGO_TARGET_DIR ${CMAKE_CURRENT_BINARY_DIR}/cargo CACHE PATH "Where cargo builds")
if(NOT HALYARD_WGSL)
  message(STATUS "Halyard: no WGSL compiler; HALYARD_WGSL needs Rust ${least_rust} or later")
  return()
elseif(NOT has_rust)
  message(FATAL_ERROR "HALYARD_WGSL needs the cargo of Rust ${least_rust} or later, and a native build")
endif()

set(archive ${HALYARD_CARGO_TARGET_DIR}/release/libhalyard_naga.a)
file(GLOB rust_sources CONFIGURE_DEPENDS ${crate}/src/*.rs)
cmake_path(GET HALYARD_CARGO PARENT_PATH rust_tools)
set(with_rust ${CMAKE_COMMAND} -E env --modify PATH=path_list_prepend:${rust_tools})
# The patched copy of naga is named after all that it is made from.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${crate}/patch.cmake ${crate}/Cargo.lock)
file(MD5 ${crate}/patch.cmake patch_hash)
file(MD5 ${crate}/Cargo.lock lock_hash)
string(MD5 hash ${patch_hash}${lock_hash})
set(patched ${HALYARD_CARGO_TARGET_DIR}/naga-${hash})
add_custom_command(OUTPUT ${archive}
  COMMAND ${with_rust} ${CMAKE_COMMAND} -DCARGO=${HALYARD_CARGO} -DCOPY=${patched}
          -P ${crate}/patch.cmake
  COMMAND ${with_rust} ${HALYARD_CARGO} build --quiet --release --locked
          --manifest-path ${crate}/Cargo.toml --target-dir ${HALYARD_CARGO_TARGET_DIR}
          --config "paths=[\"${patched}\"]"
  DEPENDS ${rust_sources} ${crate}/Cargo.toml ${crate}/Cargo.lock ${crate}/patch.cmake
  COMMENT "Building naga"
  VERBATIM)
add_custom_target(halyard_naga_archive DEPENDS ${archive})

find_package(Threads REQUIRED)
add_library(halyard_naga STATIC IMPORTED)
set_target_properties(halyard_naga PROPERTIES IMPORTED_LOCATION ${archive})
target_link_libraries(halyard_naga INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
# The assembly of the crate psm would make the stack executable, and glibc refuses to load such a library.
target_link_options(halyard_naga INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:-z,noexecstack>)
add_dependencies(halyard_naga halyard_naga_archive)
