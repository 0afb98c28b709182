# Cross-compiles with zig. Set ZIG to its program, and ZIG_TARGET to such as aarch64-macos.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
if(ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL false)  # It never runs: libraries are linked as they are installed.
  set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()
set(CMAKE_CXX_COMPILER ${ZIG} c++ -target ${ZIG_TARGET})
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)  # Its linker lacks --dependency-file.
# The host's archiver cannot index another system's objects.
set(CMAKE_CXX_ARCHIVE_CREATE "\"${ZIG}\" ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
