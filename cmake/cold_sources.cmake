# halyard_optimise_for_size(TARGET): for code that does not run once for each command.
function(halyard_optimise_for_size target)
  if(HALYARD_SANITIZE)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    $<$<AND:$<CXX_COMPILER_ID:GNU,Clang,AppleClang>,$<CONFIG:Release,RelWithDebInfo>>:-Oz>
    # GCC's guess at what a function costs leaves out its unwind table, and so it inlines too little.
    # Nor does it foresee how much of a short function folds away.
    $<$<CXX_COMPILER_ID:GNU>:--param=uninlined-function-insns=10 --param=max-inline-insns-size=3>
    # A clone of an inline function cannot be shared with other files.
    $<$<CXX_COMPILER_ID:GNU>:-fno-ipa-sra>)
endfunction()

# halyard_cold_sources(TARGET SOURCE...): adds sources that are compiled as the target's own are,
# but for size. They are a target of their own so that unity builds still batch them.
function(halyard_cold_sources target)
  add_library(${target}_cold OBJECT ${ARGN})
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS)
    set_property(TARGET ${target}_cold PROPERTY ${property} $<TARGET_PROPERTY:${target},${property}>)
  endforeach()
  get_target_property(libraries ${target} LINK_LIBRARIES)
  target_link_libraries(${target}_cold PRIVATE ${libraries})
  halyard_optimise_for_size(${target}_cold)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL SHARED_LIBRARY)
    # After its own objects, so that where both have an inline function, the fast copy is kept.
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:$<TARGET_OBJECTS:${target}_cold>>)
    add_dependencies(${target} ${target}_cold)
  else()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_cold>)
  endif()
endfunction()
