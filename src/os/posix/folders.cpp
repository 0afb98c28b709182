#include "os/folders.hpp"

#include <unistd.h>
#include <cerrno>
#include <cstdlib>
#include <string>

#include "os/process.hpp"

namespace halyard::os {

std::filesystem::path user_cache_folder() {
  // The XDG specification has a relative path ignored.
  std::filesystem::path cache = environment("XDG_CACHE_HOME"), home = environment("HOME");
  if (cache.is_absolute()) return cache;
  return home.is_absolute() ? home / ".cache" : "";
}

std::expected<std::filesystem::path, std::error_code> make_scratch_folder() {
  std::error_code error;
  std::string path = absolute(std::filesystem::temp_directory_path(error) / "halyard-XXXXXX");
  if (!error && mkdtemp(path.data()) == nullptr) error.assign(errno, std::generic_category());
  if (error) return std::unexpected(error);
  return path;
}

}  // namespace halyard::os
