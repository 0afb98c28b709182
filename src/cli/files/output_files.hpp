#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <iosfwd>
#include <map>
#include <memory>
#include <string>

#include "cli/console/jobs.hpp"
#include "halyard/bytes.hpp"
#include "os/files.hpp"
#include "os/temporary_file.hpp"

namespace halyard::cli {

/// Files that appear together or not at all. Each is written beside its destination under a
/// temporary name, and `commit` renames them. None may be an input, or the same file as another.
class OutputFiles {
 public:
  /// Announces a destination, so that an impossible one is refused before the work is done.
  /// Changes nothing on disk.
  void reserve(const std::filesystem::path& path);
  /// Announces an input, before or after the destinations. A path that leads to no file is ignored.
  void protect(const std::filesystem::path& input);
  void protect_all(const auto& inputs) {
    for (const auto& input : inputs) protect(input);
  }
  /// Stages the contents of a reserved destination, and makes its folder.
  void write(const std::filesystem::path& path, std::initializer_list<Bytes> parts);
  /// The same, for contents that need not be in memory all at once.
  void write(const std::filesystem::path& path, const std::function<void(std::ostream&)>& produce);
  void commit();

 private:
  struct Entry {
    std::filesystem::path name;  ///< As the user gave it.
    std::unique_ptr<os::TemporaryFile> temporary;
    /// A pipe, device or standard stream cannot be replaced, so its contents wait in memory.
    bool is_stream = false;
    std::string held;
  };

  /// Whether it would have to be another destination's folder, or the other way round.
  bool collides(const std::filesystem::path& destination) const;

  std::map<std::filesystem::path, Entry> entries_;  ///< By destination, with links followed.
  // The files that exist, with the names that they were given by.
  std::map<os::FileId, std::filesystem::path> replaced_;
  std::map<os::FileId, std::filesystem::path> inputs_;
};

}  // namespace halyard::cli
