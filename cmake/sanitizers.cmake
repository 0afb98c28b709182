# With HALYARD_SANITIZE, every program is linked with the sanitizer, and only the targets given to
# halyard_sanitize are instrumented. The others compile as in any build, so ccache has them.
set(HALYARD_SANITIZE "" CACHE STRING "address (with UBSan) or thread; needs GCC")
if(HALYARD_SANITIZE STREQUAL address)
  # The check of vptrs needs type information, which glslang is built without.
  set(halyard_sanitizer -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
elseif(HALYARD_SANITIZE STREQUAL thread)
  set(halyard_sanitizer -fsanitize=thread)
elseif(HALYARD_SANITIZE)
  message(FATAL_ERROR "HALYARD_SANITIZE is \"${HALYARD_SANITIZE}\", not address or thread")
else()
  return()
endif()
add_link_options(${halyard_sanitizer})

# halyard_sanitize(TARGET...). Warnings are off: sanitizers cause false ones, and other builds have them.
function(halyard_sanitize)
  foreach(target IN LISTS ARGN)
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
      ${halyard_sanitizer} -g1 -w -D_GLIBCXX_ASSERTIONS)
  endforeach()
endfunction()

# halyard_sanitize_folders(FOLDER...): the same for their targets. -Og and large batches are what
# compiles soonest, and still runs quickly.
function(halyard_sanitize_folders)
  foreach(folder IN LISTS ARGN)
    get_property(targets DIRECTORY ${PROJECT_SOURCE_DIR}/${folder} PROPERTY BUILDSYSTEM_TARGETS)
    halyard_sanitize(${targets})
    set_property(TARGET ${targets} APPEND PROPERTY COMPILE_OPTIONS -Og)
    set_property(TARGET ${targets} PROPERTY UNITY_BUILD_BATCH_SIZE 32)
  endforeach()
endfunction()
