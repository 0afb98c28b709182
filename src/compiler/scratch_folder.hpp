#pragma once

#include <filesystem>
#include <string_view>

#include "halyard/error.hpp"
#include "os/signals.hpp"

namespace halyard::compiler {

/// A private folder for another program's input and output, removed with all that it holds.
/// An interruption of its thread waits for that.
class ScratchFolder {
 public:
  ScratchFolder() = default;
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  /// Writes a file, making the folder and any inside it as needed. Returns its absolute path.
  Result<std::filesystem::path> write(const std::filesystem::path& name, std::string_view contents);
  /// Absolute. Empty until something is written.
  const std::filesystem::path& path() const { return path_; }

 private:
  os::HeldSignals held_;
  std::filesystem::path path_;
};

}  // namespace halyard::compiler
