# Puts `module`, `command` and `webgpu` into the wheel, stripped, with all libraries that they need but the
# system's C and C++ runtimes. A Vulkan driver or layer in the same process may need another version
# of SPIRV-Tools under the same name, so the copies get names of their own.
cmake_policy(VERSION 3.25)
set(package ${CMAKE_INSTALL_PREFIX}/halyard)

file(GET_RUNTIME_DEPENDENCIES MODULES ${module} ${webgpu} EXECUTABLES ${command}
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|c\\.musl-.*|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

set(renames)
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  list(APPEND renames --replace-needed ${name} halyard-${name})
endforeach()

# carry(FILE TO RUN_PATH [PATCHELF_OPTION...]). With an RPATH, unlike a RUNPATH, the interpreter's own
# is searched too, and so a conda environment keeps its newer C++ runtime.
function(carry file to run_path)
  cmake_path(GET to PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  execute_process(COMMAND ${strip} --strip-unneeded -o ${to} ${file} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${patchelf} --remove-rpath ${to} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${patchelf} ${renames} ${ARGN} ${to} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${patchelf} --force-rpath --set-rpath ${run_path} ${to}
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

cmake_path(GET module FILENAME name)
carry(${module} ${package}/${name} "$ORIGIN/lib")
carry(${webgpu} ${package}/lib/libhalyard_webgpu.so "$ORIGIN")
carry(${command} ${package}/bin/halyard "$ORIGIN/../lib")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  carry(${library} ${package}/lib/halyard-${name} "$ORIGIN" --set-soname halyard-${name})
endforeach()
