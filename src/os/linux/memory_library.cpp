#include "os/memory_library.hpp"

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <array>
#include <cerrno>
#include <system_error>

#include "halyard/os/shared_library.hpp"

namespace halyard::os {

namespace {

constexpr unsigned kCloseOnExec = 1;  ///< MFD_CLOEXEC

template <class Result>
Result checked(Result result, const char* call) {
  if (result >= 0) return result;
  throw std::system_error(errno, std::generic_category(), std::string(call) + " failed");
}

class MemoryFile {
 public:
  /// Android has no wrapper for this system call before version 11.
  MemoryFile()
      : descriptor_(static_cast<int>(
            checked(syscall(SYS_memfd_create, "halyard", kCloseOnExec), "memfd_create"))) {}
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  void append(std::string_view bytes) const {
    while (!bytes.empty()) {
      bytes.remove_prefix(checked(write(descriptor_, bytes.data(), bytes.size()), "write"));
    }
  }

  /// The loader answers a path that it knows with the object that it has, and descriptors' numbers
  /// come round again. So the path spells out the file's inode, in steps that lead nowhere. It
  /// names the process by number, as "self" would mislead a debugger.
  std::string unique_path() const {
    std::array<char, 32> process{};
    checked(readlink("/proc/self", process.data(), process.size() - 1), "reading /proc/self");
    struct stat status{};
    checked(fstat(descriptor_, &status), "fstat");
    std::string path = std::string("/proc/") + process.data() + "/fd/";
    for (auto bits = status.st_ino; bits != 0; bits /= 2) path += bits % 2 == 1 ? "./" : "/";
    return path + std::to_string(descriptor_);
  }

 private:
  int descriptor_;
};

}  // namespace

std::expected<std::shared_ptr<void>, std::string> open_library_in_memory(std::string_view code) {
  const MemoryFile file;
  file.append(code);
  const std::string path = file.unique_path();
  auto library = open_library(path);
  if (library) return std::shared_ptr<void>(*library, dlclose);
  if (library.error().starts_with(path + ": ")) library.error().erase(0, path.size() + 2);
  return std::unexpected(library.error());
}

}  // namespace halyard::os
