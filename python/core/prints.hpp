#pragma once

#include <string_view>

/// What shaders print goes to `sys.stdout`. It arrives on threads that may hold the library's locks
/// and not the GIL, so it is kept until a call returns to Python.
namespace halyard::python {

/// For DeviceDesc::on_print.
void keep_print(std::string_view text);
/// Needs the GIL.
void write_prints();

}  // namespace halyard::python
