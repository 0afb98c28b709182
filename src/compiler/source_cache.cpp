#include "compiler/source_cache.hpp"

#include <charconv>
#include <utility>

#include <fmt/format.h>
#include <spirv-tools/libspirv.h>
#include <xxhash.h>

#include "compiler/glsl.hpp"
#include "compiler/language.hpp"
#include "compiler/slang.hpp"
#include "os/libraries.hpp"

namespace halyard::compiler {
namespace {

std::string digest(std::string_view contents) {
  const XXH128_hash_t hash = XXH3_128bits(contents.data(), contents.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// What was at a path. An absence counts: a file that appears there would shadow an include.
std::string state_of(const Result<std::string>& contents) {
  if (contents) return digest(*contents);
  return contents.error().code == ErrorCode::not_found ? "absent" : "unreadable";
}

/// The digest of this library's own file. A version number would miss a rebuild with other code.
const std::optional<std::string>& own_digest() {
  static const auto found = []() -> std::optional<std::string> {
    const auto contents = read_file(os::own_library());
    return contents ? std::optional(digest(*contents)) : std::nullopt;
  }();
  return found;
}

/// Removes and returns what comes before the first zero.
std::string_view take_field(std::string_view& text) {
  const std::string_view field = text.substr(0, text.find('\0'));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

std::uint32_t number_in(std::string_view field) {
  std::uint32_t number = 0;
  std::from_chars(field.begin(), field.end(), number);
  return number;
}

}  // namespace

std::optional<SourceCacheEntry> SourceCacheEntry::find(const Source& source,
                                                       std::string_view contents,
                                                       const PackDesc& desc,
                                                       std::string_view toolchain) {
  if (desc.cache_directory.empty()) return std::nullopt;
  const std::optional<std::string>& compiler = own_digest();
  if (!compiler) return std::nullopt;

  const std::filesystem::path& path = source.path;
  SourceCacheEntry entry;
  entry.store_ = {.directory = desc.cache_directory, .max_size = desc.cache_size};
  const auto add = [&](std::string_view name, std::string_view value) {
    entry.key_ += fmt::format("{} {} {}\n", name, value.size(), value);
  };
  add("compiler", *compiler);
  add("spirv-tools", spvSoftwareVersionDetailsString());
  add("path", path.string());
  add("contents", digest(contents));
  add("toolchain", digest(toolchain));
  if (!holds_only_kernels(language_of(path))) add("timed", desc.timed_variants ? "yes" : "no");
  const auto add_overrides = [&](const std::vector<Override>& overrides) {
    for (const Override& each : overrides)
      add("override", fmt::format("{} {}", each.value, each.name));
  };
  if (is_glsl(path)) add("glslang", glslang_version());
  if (is_glsl(path) || !toolchain.empty()) {
    for (const Define& define : desc.defines) {
      add("define", define.name);
      add("as", define.value);
    }
    for (const auto& directory : desc.include_directories) add("include", directory.string());
  } else if (is_wgsl(path)) {
    const WgslOptions& it = desc.wgsl;
    add("options", fmt::format("{} {} {} {} {} {}", it.bounds_checks, it.zero_workgroup_memory,
                               it.driver_zeroes, it.lenient_overrides,
                               it.robust_buffer_range == true, it.robust_buffer_range == false));
    add_overrides(it.overrides);
  }
  if (language_of(path) == Language::hlsl || language_of(path) == Language::slang) {
    // slangc names includes by absolute paths, which would not follow a relative source.
    for (const auto& folder : search_folders(path, desc)) add("folder", folder.string());
  }
  for (const EntryRequest& request : source.entry_points) {
    add("entry", request.name);
    if (request.stage) add("stage", kStageEndings.at(std::to_underlying(*request.stage)));
    add_overrides(request.overrides);
  }
  return entry;
}

// An entry is a path and a state for each lookup, and an empty path. Then come a line, a column, a
// length, a file and a message for each warning, and an empty line. Each of those ends with a zero.
// The bundle follows.

std::optional<std::vector<std::byte>> SourceCacheEntry::load(Findings& findings) const {
  auto stored = store_.load(key_);
  if (!stored) return std::nullopt;
  std::string_view rest(reinterpret_cast<const char*>(stored->data()), stored->size());
  Findings loaded;
  for (std::string_view path = take_field(rest); !path.empty(); path = take_field(rest)) {
    if (state_of(loaded.includes.read(path)) != take_field(rest)) return std::nullopt;
  }
  for (std::string_view line = take_field(rest); !line.empty(); line = take_field(rest)) {
    Diagnostic& warning = loaded.diagnostics.emplace_back(Diagnostic::Level::warning);
    warning.line = number_in(line);
    warning.column = number_in(take_field(rest));
    warning.length = number_in(take_field(rest));
    warning.file = take_field(rest);
    warning.message = take_field(rest);
  }
  findings = std::move(loaded);
  stored->erase(stored->begin(), stored->end() - std::ssize(rest));
  return stored;
}

Result<> SourceCacheEntry::save(Bytes bundle, const Findings& findings) const {
  std::string stored;
  for (const auto& [path, contents] : findings.includes.lookups()) {
    stored += path.string() + '\0' + state_of(contents) + '\0';
  }
  stored += '\0';
  for (const Diagnostic& it : findings.diagnostics) {
    stored += fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}", '\0', it.line, it.column, it.length,
                          it.file.string(), it.message.c_str());
  }
  stored += '\0';
  stored.append(reinterpret_cast<const char*>(bundle.data()), bundle.size());
  return store_.save(key_, bytes_of(stored));
}

}  // namespace halyard::compiler
