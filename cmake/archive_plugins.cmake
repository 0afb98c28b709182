# Read by cpack before it installs anything.
foreach(folder IN LISTS HALYARD_PLUGIN_BUILDS)
  get_filename_component(folder ${folder} ABSOLUTE)
  if(NOT EXISTS ${folder}/cmake_install.cmake)
    message(FATAL_ERROR "HALYARD_PLUGIN_BUILDS names ${folder}, which is no build folder")
  endif()
  get_filename_component(name ${folder} NAME)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${folder} ${name} ALL /)
endforeach()
