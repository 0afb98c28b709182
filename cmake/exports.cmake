# halyard_export_only_the_api(TARGET): hidden visibility leaves the standard library's templates
# exported, as its headers ask for that. A version script hides them too.
function(halyard_export_only_the_api target)
  if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    return()
  endif()
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${script}"
    LINKER:--gc-sections,--exclude-libs=ALL,--no-undefined,-Bsymbolic-functions)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()
