#include "runtime/loader/plugins.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "io/whole_file.hpp"
#include "runtime/handles/failure.hpp"

namespace halyard::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* kVariable = "HALYARD_BACKEND_PATH";

/// This library's file, or "". The loader may know it by a relative path, so that is resolved
/// while it is being loaded, before the program can change directory.
const std::array<char, PATH_MAX> kOwnFile = []() noexcept {
  std::array<char, PATH_MAX> path{};
  Dl_info info{};
  if (dladdr(kVariable, &info) == 0 || realpath(info.dli_fname, path.data()) == nullptr) {
    path.front() = '\0';
  }
  return path;
}();

std::error_code add_folder(const fs::path& folder, std::vector<fs::path>& files) {
  const auto before = std::ssize(files);
  std::error_code error;
  for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
    if (plugin_name(it->path())) files.push_back(it->path());
  }
  std::sort(files.begin() + before, files.end());
  return error;
}

Result<> add_entry(const fs::path& entry, std::vector<fs::path>& files) {
  if (!entry.is_absolute()) {
    return fail(ErrorCode::invalid_argument,
                {kVariable, " takes absolute paths only, so that no code comes from the working ",
                 "directory"});
  }
  if (plugin_name(entry)) {
    files.push_back(entry);
  } else if (const std::error_code error = add_folder(entry, files)) {
    return fail(ErrorCode::not_found, {kVariable, " names it, but it is neither a ", kPluginPattern,
                                       " nor a folder that can be read: ", error.message()});
  }
  return {};
}

/// The dynamic loader maps segments without looking at the file's size, and then dies of SIGBUS.
/// It does refuse headers that are cut short or not for this machine, with a reason.
bool ends_inside_a_segment(const fs::path& path, std::uint64_t size) {
  const io::File file(std::fopen(path.c_str(), "rbe"));
  const auto read = [&](auto& into) { return std::fread(&into, sizeof(into), 1, file.get()) == 1; };
  ElfW(Ehdr) header{};
  ElfW(Phdr) segment{};
  if (!file || !read(header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_phentsize != sizeof(segment) ||
      std::fseek(file.get(), static_cast<long>(header.e_phoff), SEEK_SET) != 0) {
    return false;
  }
  for (unsigned index = 0; index < header.e_phnum && read(segment); ++index) {
    if (segment.p_offset > size || segment.p_filesz > size - segment.p_offset) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> plugin_name(const fs::path& file) {
  constexpr std::string_view kPrefix = kPluginPattern.substr(0, kPluginPattern.find("NAME"));
  const std::string stem = file.stem().native();
  if (file.extension() != ".so" || !stem.starts_with(kPrefix) || stem == kPrefix) return {};
  return stem.substr(kPrefix.size());
}

std::vector<fs::path> find_plugins(std::vector<DeviceList::Unavailable>& ignored) {
  std::vector<fs::path> files;
  // A set-user-ID program does not take code from whoever starts it.
  const char* variable = secure_getenv(kVariable);
  for (std::string_view rest = variable != nullptr ? variable : ""; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(':'));
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
    if (entry.empty()) continue;
    if (const Result<> added = add_entry(entry, files); !added) {
      ignored.push_back({std::string(entry), added.error()});
    }
  }
  // An install without plugins has no such folder.
  if (kOwnFile.front() != '\0') {
    (void)add_folder(fs::path(kOwnFile.data()).replace_filename("halyard"), files);
  }
  return files;
}

Result<const HalyardBackend*> load_plugin(const fs::path& file, std::string_view name) {
  const auto refuse = [&](std::initializer_list<Piece> why) {
    return fail(ErrorCode::unavailable, {file.native(), " ", join(why)});
  };
  std::error_code error;
  const std::uint64_t size = fs::file_size(file, error);
  if (error) return refuse({"cannot be read: ", error.message()});
  if (ends_inside_a_segment(file, size)) return refuse({"is cut short, at ", size, " bytes"});

  // Binding every symbol now makes a missing one a reason, where it would be an abort later.
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): each thread has its own message
  if (library == nullptr) return refuse({"cannot be loaded: ", dlerror()});
  auto* entry = reinterpret_cast<decltype(&halyard_backend)>(dlsym(library, "halyard_backend"));
  if (entry == nullptr) return refuse({"does not export halyard_backend"});

  const HalyardBackend* table = entry(HALYARD_BACKEND_ABI_VERSION);
  if (table == nullptr) {
    return refuse({"has no table for version ", unsigned{HALYARD_BACKEND_ABI_VERSION},
                   " of the backend ABI"});
  }
  if (table->name == nullptr) return refuse({"gives a table that has no name"});
  if (table->name != name) {
    return refuse({"holds ", Name{"the backend", table->name}, ", and has to be named after it"});
  }
  return table;
}

}  // namespace halyard::detail
