#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "halyard/error.hpp"

namespace halyard::compiler {

/// Reads files, and remembers which.
class SourceFiles {
 public:
  /// The error is `not_found` if there is no such file, and `io` if it cannot be read.
  Result<std::string> read(const std::filesystem::path& path);

  /// Each file once, in the order of first reading.
  const std::vector<std::filesystem::path>& paths() const { return paths_; }

 private:
  std::vector<std::filesystem::path> paths_;
};

}  // namespace halyard::compiler
