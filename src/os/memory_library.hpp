#pragma once

#include <expected>
#include <memory>
#include <string>
#include <string_view>

namespace halyard::os {

/// A shared library that is loaded from memory, with no file on disk. Only Linux can do that.
class MemoryLibrary {
 public:
  /// Returns the loader's reason if it refuses the code. Throws std::system_error if the code
  /// cannot be handed to the loader.
  static std::expected<MemoryLibrary, std::string> load(std::string_view code);

  /// A symbol that the library itself defines, and not one of its dependencies. Null if none.
  void* find(const char* symbol) const;

 private:
  std::shared_ptr<void> handle_;
  std::string path_;
};

}  // namespace halyard::os
