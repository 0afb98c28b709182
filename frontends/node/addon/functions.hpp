#pragma once

#include <webgpu.h>
#include <wgpu.h>

#include <string>

namespace halyard::node {

/// The functions of a webgpu.h library. Those that it lacks are null.
struct Functions {
  /// The library is never unloaded, as it may have threads. Throws if it cannot be loaded.
  explicit Functions(const std::string& path);

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name
#define HALYARD_FUNCTION(name) decltype(&::wgpu##name) name = nullptr;
#include "functions.inc"
  HALYARD_FUNCTION(DevicePoll)
#undef HALYARD_FUNCTION

  /// It has no futures, and ends the process in the functions that it does not implement.
  bool is_wgpu_native = false;
};

}  // namespace halyard::node
