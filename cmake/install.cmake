# A prefix that can be moved: programs find the libraries, and the library its plugins, from where
# they themselves are. The conformance suite is a component of its own.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/halyard)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

# Installs a target as halyard::NAME. Libraries of others' are found where they were linked from.
function(halyard_install target name component)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL INTERFACE_LIBRARY)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
      INSTALL_RPATH "$ORIGIN$<$<STREQUAL:${type},EXECUTABLE>:/${bin_to_lib}>")
  endif()
  install(TARGETS ${target} EXPORT ${component}-targets COMPONENT ${component}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

halyard_install(halyard_backend backend halyard)
halyard_install(halyard halyard halyard)
halyard_install(halyard_profile profile halyard)
if(HALYARD_BUILD_TOOLS)
  halyard_install(halyard_compiler compiler halyard)
  halyard_install(halyard_cli cli halyard)
endif()
install(DIRECTORY include/halyard TYPE INCLUDE COMPONENT halyard)
install(FILES LICENSE TYPE DOC COMPONENT halyard)
install(EXPORT halyard-targets NAMESPACE halyard:: DESTINATION ${package_folder} COMPONENT halyard)

set(plugin_folder ${CMAKE_INSTALL_LIBDIR}/halyard)
set(conformance_folder ${CMAKE_INSTALL_DATADIR}/halyard/conformance)
configure_package_config_file(cmake/halyard-config.cmake.in halyard-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS plugin_folder conformance_folder
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(halyard-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/halyard-config.cmake
              ${PROJECT_BINARY_DIR}/halyard-config-version.cmake cmake/shaders.cmake
        DESTINATION ${package_folder} COMPONENT halyard)

if(TARGET halyard_conformance)
  halyard_install(halyard_conformance conformance conformance)
  install(DIRECTORY tests/conformance/kernels/ DESTINATION ${conformance_folder}
          COMPONENT conformance)
  install(DIRECTORY tests/conformance/shaders/ DESTINATION ${conformance_folder}/graphics
          COMPONENT conformance)
  install(EXPORT conformance-targets NAMESPACE halyard:: DESTINATION ${package_folder}
          COMPONENT conformance)
endif()
