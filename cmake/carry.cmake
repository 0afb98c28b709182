# For the scripts that make a package which stands alone. They set `patchelf` and `strip`.
#
# Binaries are copied stripped, with all libraries that they need but the system's C and C++
# runtimes. A Vulkan driver or layer in the same process may need another version of SPIRV-Tools
# under the same name, so the copies of libraries get names of their own.

# carry(FILE TO RUN_PATH [PATCHELF_OPTION...]), after carry_libraries. With an RPATH, unlike a RUNPATH,
# the interpreter's own is searched too, and so a conda environment keeps its newer C++ runtime.
function(carry file to run_path)
  cmake_path(GET to PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  file(REMOVE ${to})  # A running program may have it mapped.
  execute_process(COMMAND ${strip} --strip-unneeded -o ${to} ${file} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${patchelf} --remove-rpath ${to} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${patchelf} ${renames} ${ARGN} ${to} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${patchelf} --force-rpath --set-rpath ${run_path} ${to}
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# carry_libraries(FOLDER [MODULES FILE...] [EXECUTABLES FILE...]): copies what those files need.
function(carry_libraries folder)
  file(GET_RUNTIME_DEPENDENCIES ${ARGN} RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|c\\.musl-.*|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
  set(renames)
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    list(APPEND renames --replace-needed ${name} halyard-${name})
  endforeach()
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    carry(${library} ${folder}/halyard-${name} "$ORIGIN" --set-soname halyard-${name})
  endforeach()
  set(renames ${renames} PARENT_SCOPE)
endfunction()
