#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/native/toolchain.hpp"
#include "compiler/scratch_folder.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler::native {

/// A C++ or CUDA source, laid out for a compiler in a folder of its own.
///
/// The compiler sees a copy of the source, a file of the defines, Halyard's headers, and links to
/// the include folders. So no name of the caller's is on its command line, where it could be taken
/// for an option, or expanded by the shell that nvcc uses.
class Unit {
 public:
  /// Has to succeed before the others are called.
  Result<> prepare(const std::filesystem::path& path, std::string_view contents,
                   const PackDesc& desc);

  /// The files that compiling would read, by the caller's names for them.
  Result<std::vector<std::filesystem::path>> includes(const Toolchain& toolchain) const;
  Result<std::vector<std::byte>> compile(const Toolchain& toolchain) const;

 private:
  /// Returns the contents of the file that the compiler writes.
  Result<std::string> run(const Toolchain& toolchain, const std::vector<std::string>& flags) const;
  /// The link to `folders_[index]`.
  std::string link(std::size_t index) const;
  /// Puts the caller's folders in the place of the links to them.
  std::string with_real_folders(std::string text) const;

  ScratchFolder scratch_;
  std::filesystem::path path_;
  std::filesystem::path copy_;
  std::vector<std::filesystem::path> folders_;  ///< The source's own, and then those to search.
};

}  // namespace halyard::compiler::native
