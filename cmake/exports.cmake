# Hidden visibility leaves the standard library's templates exported, as its headers ask for that.
# A version script hides them too.
function(halyard_export_by_script target script)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${script})
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}" ${ARGN})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  endif()
endfunction()

# halyard_export_plugin(TARGET): the plugin exports halyard_backend, and nothing else.
function(halyard_export_plugin target)
  halyard_export_by_script(${target} plugin.map)
endfunction()

# For Halyard's own libraries.
function(halyard_export_only_the_api target)
  set_target_properties(${target} PROPERTIES DEFINE_SYMBOL HALYARD_BUILDING)
  halyard_export_by_script(${target} exports.map
    LINKER:--gc-sections,--exclude-libs=ALL,--no-undefined,-Bsymbolic-functions)
  set_target_properties(${target} PROPERTIES
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()
