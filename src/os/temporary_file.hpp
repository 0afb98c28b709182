#pragma once

#include <filesystem>
#include <list>

namespace halyard::os {

/// Has a signal that ends the command remove every TemporaryFile first. The signal is handled on
/// the calling thread, so it also waits for any HeldSignals there.
void clean_up_when_interrupted();

/// A new name in a folder. Whatever is still under it is removed on destruction, or when the
/// command is interrupted. Only for the thread that called `clean_up_when_interrupted`.
class TemporaryFile {
 public:
  explicit TemporaryFile(const std::filesystem::path& folder);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  const std::filesystem::path& path() const { return *listed_; }

 private:
  std::list<std::filesystem::path>::iterator listed_;
};

}  // namespace halyard::os
