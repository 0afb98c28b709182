#include "runtime/loader/plugins.hpp"

#include <algorithm>

#include "halyard/os/elf_file.hpp"
#include "halyard/os/shared_library.hpp"
#include "io/whole_file.hpp"
#include "os/libraries.hpp"
#include "os/platform.hpp"
#include "os/process.hpp"
#include "runtime/handles/failure.hpp"

namespace halyard::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* kVariable = "HALYARD_BACKEND_PATH";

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

}  // namespace

std::optional<std::string> plugin_name(const fs::path& file) {
  constexpr std::string_view kPrefix = kPluginPattern.substr(0, kPluginPattern.find("NAME"));
  const std::string stem = file.stem().string();
  if (file.extension() != os::kModuleExtension || !stem.starts_with(kPrefix) || stem == kPrefix)
    return {};
  return stem.substr(kPrefix.size());
}

std::vector<fs::path> find_plugins(std::vector<DeviceList::Unavailable>& ignored) {
  std::vector<fs::path> files;
  const std::string variable = os::trusted_environment(kVariable);
  for (std::string_view rest = variable; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(os::kPathSeparator));
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
    if (entry.empty()) continue;
    if (const Result<> added = add_entry(entry, files); !added) {
      ignored.push_back({std::string(entry), added.error()});
    }
  }
#ifndef HALYARD_STATIC  // A static library has no folder of its own.
  if (fs::path library = os::own_library(); !library.empty()) {
    (void)add_folder(library.replace_filename("halyard"), files);  // It need not exist.
  }
#endif
  return files;
}

Result<const HalyardBackend*> load_plugin(const fs::path& file, std::string_view name) {
  const auto refuse = [&](std::initializer_list<Piece> why) {
    return fail(ErrorCode::unavailable, {file.string(), " ", join(why)});
  };
  const auto bytes = io::read_whole_file<std::string>(file);
  if (!bytes) return refuse({"cannot be read: ", bytes.error().message()});
  // The system's loader gives its own reason for any other kind of file.
  if (os::ElfFile elf(*bytes); elf.is_elf() && elf.is_64_bit_little_endian() && !elf.is_whole()) {
    return refuse({"is cut short, at ", bytes->size(), " bytes"});
  }

  const auto library = os::open_library(file.string());
  if (!library) return refuse({"cannot be loaded: ", library.error()});
  auto* entry =
      reinterpret_cast<decltype(&halyard_backend)>(os::find_symbol(*library, "halyard_backend"));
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
