#include "compiler/scratch_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "compiler/failure.hpp"
#include "io/whole_file.hpp"

namespace halyard::compiler {

namespace fs = std::filesystem;

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

Result<fs::path> ScratchFolder::write(const fs::path& name, std::string_view contents) {
  std::error_code error;
  if (path_.empty()) {
    std::string pattern = fs::absolute(fs::temp_directory_path(error) / "halyard-XXXXXX").string();
    if (!error && !mkdtemp(pattern.data())) error.assign(errno, std::generic_category());
    if (error) {
      return failure(ErrorCode::unavailable, "no temporary folder can be made (see TMPDIR): {}",
                     error.message());
    }
    path_ = pattern;
  }
  fs::path written = path_ / name;
  fs::create_directories(written.parent_path(), error);
  if (!error) error = io::write_whole_file(written, "wb", {std::as_bytes(std::span(contents))});
  if (error) {
    return failure(ErrorCode::unavailable, "{} cannot be written (see TMPDIR): {}", path_.string(),
                   error.message());
  }
  return written;
}

}  // namespace halyard::compiler
