#include "compiler/scratch_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "compiler/failure.hpp"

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
      return failure(ErrorCode::io, "no temporary folder can be made (see TMPDIR): {}",
                     error.message());
    }
    path_ = pattern;
  }
  fs::path written = path_ / name;
  fs::create_directories(written.parent_path(), error);
  std::ofstream file(written, std::ios::binary);
  if (!(file << contents).flush()) {
    return failure(ErrorCode::io, "{} is not writable", path_.string());
  }
  return written;
}

}  // namespace halyard::compiler
