# A prefix that can be moved: programs find the libraries, and the library its plugins, from where
# they themselves are. The conformance suite is a component of its own.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(HALYARD_INSTALL_DEPENDENCIES
  "Copy the shared libraries that the tools need and the system lacks into the prefix" ON)
set(carries FALSE)
if(HALYARD_INSTALL_DEPENDENCIES AND HALYARD_BUILD_TOOLS AND CMAKE_SYSTEM_NAME STREQUAL Linux
   AND NOT CMAKE_CROSSCOMPILING)
  set(carries TRUE)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/halyard)
set(plugin_folder ${CMAKE_INSTALL_LIBDIR}/halyard)
set(conformance_folder ${CMAKE_INSTALL_DATADIR}/halyard/conformance)
set(carried halyard/third-party)  # In the library folder.
set(system_folders "^/(usr/)?lib")
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

add_custom_target(halyard_installed)  # All that has to be built before installing.

# halyard_install(TARGET NAME COMPONENT [NEEDS_OTHERS]): installs a target as halyard::NAME.
# Libraries of others' that are not copied are found where they were linked from.
function(halyard_install target name component)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  add_dependencies(halyard_installed ${target})
  get_target_property(type ${target} TYPE)
  set(libraries $ORIGIN)
  if(APPLE)
    set(libraries @loader_path)
  endif()
  if(type STREQUAL EXECUTABLE)
    string(APPEND libraries /${bin_to_lib})
  endif()
  set(dependencies "")
  if(carries AND "NEEDS_OTHERS" IN_LIST ARGN)
    set(dependencies RUNTIME_DEPENDENCY_SET halyard_${component}_needs)
    set_property(TARGET ${target} PROPERTY INSTALL_RPATH ${libraries} ${libraries}/${carried})
    # CMake leaves out of a run path the folders that the compiler adds to it, as conda-forge's does,
    # and then does not find them behind its own padding. The compiler adds none that is named
    # already, and so both paths name it: the drivers beside that compiler need its C++ library.
    if(glslang_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES
       AND NOT glslang_folder MATCHES ${system_folders})
      set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH ${glslang_folder})
      set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${glslang_folder})
    endif()
  elseif(NOT type STREQUAL INTERFACE_LIBRARY)
    set_target_properties(${target} PROPERTIES
      INSTALL_RPATH ${libraries} INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
  install(TARGETS ${target} EXPORT ${component}-targets ${dependencies} COMPONENT ${component}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

# What every component has beside its targets. The C and C++ runtimes are never copied, as drivers
# that are loaded into the same process need the system's.
function(halyard_install_component component)
  install(EXPORT ${component}-targets NAMESPACE halyard:: DESTINATION ${package_folder}
          COMPONENT ${component})
  if(carries)
    install(RUNTIME_DEPENDENCY_SET halyard_${component}_needs
      PRE_EXCLUDE_REGEXES "^ld-" "^libhalyard"
        "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|c\\+\\+|c\\+\\+abi|[a-z]*san)\\.so"
      POST_EXCLUDE_REGEXES ${system_folders}
      LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/${carried} COMPONENT ${component})
  endif()
endfunction()

# halyard_install_pkg_config(TARGET DESCRIPTION [REQUIRES]): the target's name, with hyphens.
function(halyard_install_pkg_config target description)
  string(REPLACE _ - name ${target})
  set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH to_include ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  file(RELATIVE_PATH to_bin ${folder} ${CMAKE_INSTALL_FULL_BINDIR})
  if(HALYARD_STATIC AND target STREQUAL halyard)
    set(more_cflags " -DHALYARD_STATIC")
    list(TRANSFORM CMAKE_DL_LIBS PREPEND " -l" OUTPUT_VARIABLE static_libs)
    string(APPEND static_libs " -pthread")
  endif()
  if(target STREQUAL halyard_webgpu)
    set(more_cflags " -I\${includedir}/webgpu")
  endif()
  configure_file(cmake/halyard.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
          COMPONENT halyard)
endfunction()

halyard_install(halyard_backend backend halyard)
halyard_install(halyard halyard halyard)
halyard_install(halyard_profile profile halyard)
halyard_install_pkg_config(halyard "${PROJECT_DESCRIPTION}")
halyard_install_pkg_config(halyard_profile "Summaries and traces of Halyard's profiles" halyard)
if(HALYARD_BUILD_TOOLS)
  get_target_property(glslang_folder halyard_compiler HALYARD_GLSLANG_FOLDER)
  halyard_install(halyard_compiler compiler halyard NEEDS_OTHERS)
  halyard_install(halyard_job job halyard NEEDS_OTHERS)
  halyard_install(halyard_cli cli halyard NEEDS_OTHERS)
  halyard_install_pkg_config(halyard_compiler "Halyard's shader compiler")
  halyard_install_pkg_config(halyard_job "Loads Halyard's job files" "halyard halyard-compiler")
  if(glslang_folder)
    set(linked_from ${glslang_folder})
    if(carries)
      set(linked_from $<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/${carried})
    endif()
    target_link_options(halyard_compiler INTERFACE
      "$<INSTALL_INTERFACE:LINKER:-rpath-link,${linked_from}>")
  endif()
endif()
if(TARGET halyard_webgpu)
  halyard_install(halyard_webgpu webgpu halyard NEEDS_OTHERS)
  halyard_install_pkg_config(halyard_webgpu "webgpu.h on Halyard")
  # Programs include either <webgpu/webgpu.h> or <webgpu.h>.
  install(FILES ${HALYARD_WEBGPU_HEADERS}/webgpu.h ${HALYARD_WEBGPU_HEADERS}/wgpu.h
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/webgpu COMPONENT halyard)
  install(DIRECTORY frontends/webgpu/include/halyard TYPE INCLUDE COMPONENT halyard)
  target_include_directories(halyard_webgpu INTERFACE
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/webgpu>)
  if(glslang_folder)
    target_link_options(halyard_webgpu INTERFACE
      "$<INSTALL_INTERFACE:LINKER:-rpath-link,${linked_from}>")
  endif()
endif()
halyard_install_component(halyard)
install(DIRECTORY include/halyard TYPE INCLUDE COMPONENT halyard)
install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/halyard COMPONENT halyard)

configure_package_config_file(cmake/halyard-config.cmake.in halyard-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS plugin_folder conformance_folder
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(halyard-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/halyard-config.cmake
              ${PROJECT_BINARY_DIR}/halyard-config-version.cmake
              cmake/exports.cmake cmake/plugin.map cmake/shaders.cmake
        DESTINATION ${package_folder} COMPONENT halyard)

if(TARGET halyard_conformance)
  halyard_install(halyard_conformance conformance conformance NEEDS_OTHERS)
  halyard_install_component(conformance)
  install(DIRECTORY tests/conformance/kernels/ DESTINATION ${conformance_folder}
          COMPONENT conformance)
  install(DIRECTORY tests/conformance/shaders/ DESTINATION ${conformance_folder}/graphics
          COMPONENT conformance)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/archive.cmake)
endif()
