#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "runtime/pipelines/pipeline.hpp"

namespace halyard::detail {

/// Tells apart the kernels that have no label, and whose entry points have the same name.
class KernelNames {
 public:
  /// `name` for the first kernel, and then "name 2" and so on. Kernels with the same code and
  /// constants count as one, even if they are made again. Any thread may call it.
  std::string of(std::string_view name, const Recipe& recipe);

 private:
  std::mutex mutex_;
  /// By name, and then by the hash of a kernel.
  std::map<std::string, std::map<std::uint64_t, std::size_t>, std::less<>> numbers_;
};

}  // namespace halyard::detail
