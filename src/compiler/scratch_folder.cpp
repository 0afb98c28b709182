#include "compiler/scratch_folder.hpp"

#include <system_error>

#include "compiler/failure.hpp"
#include "io/whole_file.hpp"
#include "os/folders.hpp"

namespace halyard::compiler {

namespace fs = std::filesystem;

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

Result<fs::path> ScratchFolder::write(const fs::path& name, std::string_view contents) {
  if (path_.empty()) {
    const auto made = os::make_scratch_folder();
    if (!made) {
      return failure(ErrorCode::unavailable, "no temporary folder can be made (see TMPDIR): {}",
                     made.error().message());
    }
    path_ = *made;
  }
  std::error_code error;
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
