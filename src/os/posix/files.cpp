#include "os/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cerrno>
#include <tuple>
#include <vector>

#ifdef __linux__
#include <sys/xattr.h>
#endif

namespace halyard::os {

namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

std::optional<FileId> id_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileId(status.st_dev, status.st_ino);
}

std::FILE* standard_stream_to(const fs::path& destination) {
  struct stat named{};
  if (stat(destination.c_str(), &named) != 0) return nullptr;
  for (std::FILE* stream : {stdout, stderr}) {
    struct stat open{};
    const bool known = fstat(fileno(stream), &open) == 0;
    if (known && open.st_dev == named.st_dev && open.st_ino == named.st_ino) return stream;
  }
  return nullptr;
}

std::error_code create_file(const fs::path& path, bool is_private) {
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
  if (file < 0) return last_error();
  close(file);
  return {};
}

std::error_code copy_permissions(const fs::path& from, const fs::path& to) {
  struct stat old{};
  if (stat(from.c_str(), &old) != 0) return errno == ENOENT ? std::error_code() : last_error();
  // Only root may give a file away, but anyone may choose among their own groups.
  if (chown(to.c_str(), old.st_uid, old.st_gid) != 0) {
    std::ignore = chown(to.c_str(), static_cast<uid_t>(-1), old.st_gid);
  }
#ifdef __linux__
  constexpr const char* kAcl = "system.posix_acl_access";
  std::vector<char> acl(1 << 16);  // The most that Linux stores in an attribute.
  const ssize_t size = getxattr(from.c_str(), kAcl, acl.data(), acl.size());
  if (size < 0) {
    removexattr(to.c_str(), kAcl);  // The new file may have inherited one from its folder.
  } else if (setxattr(to.c_str(), kAcl, acl.data(), size, 0) != 0) {
    return last_error();
  }
#endif
  // File systems that have no modes, such as FAT, refuse with one of these.
  if (chmod(to.c_str(), old.st_mode & ~S_IFMT) == 0 || errno == EPERM || errno == ENOTSUP)
    return {};
  return last_error();
}

std::optional<std::uint64_t> append_to_file(const fs::path& path, std::string_view bytes) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return std::nullopt;
  const bool whole = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  const off_t end = whole ? lseek(file, 0, SEEK_CUR) : -1;
  close(file);
  return end >= 0 ? std::optional<std::uint64_t>(end) : std::nullopt;
}

}  // namespace halyard::os
