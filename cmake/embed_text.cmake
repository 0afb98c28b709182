# halyard_embed_text(TARGET NAME FILE...)
#
# Lets TARGET's code include "NAME.inc", which holds `{"file name", "contents"}` for each text file,
# with commas between. It is written when CMake runs, so tools can read that code before any build.
function(halyard_embed_text target name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(rows "")
  set(separator "")
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME file)
    file(READ ${path} text)
    string(APPEND rows "${separator}{\"${file}\", R\"embedded(${text})embedded\"}")
    set(separator ",\n")
  endforeach()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.text)
  file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "@rows@\n" @ONLY)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
