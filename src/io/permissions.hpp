#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>
#include <tuple>
#include <vector>

#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

#include "io/whole_file.hpp"

namespace halyard::io {

/// Gives a file the mode and the access control list of one that it is about to replace, and its
/// group and owner as far as this process may. It does nothing if there is no such file.
inline std::error_code copy_permissions(const std::filesystem::path& from,
                                        const std::filesystem::path& to) {
  struct stat old{};
  if (stat(from.c_str(), &old) != 0) return errno == ENOENT ? std::error_code() : last_error();
  // Only root may give a file away, but anyone may choose among their own groups.
  if (chown(to.c_str(), old.st_uid, old.st_gid) != 0) {
    std::ignore = chown(to.c_str(), static_cast<uid_t>(-1), old.st_gid);
  }
#ifdef __linux__
  constexpr const char* kAcl = "system.posix_acl_access";
  std::vector<char> acl(XATTR_SIZE_MAX);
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

}  // namespace halyard::io
