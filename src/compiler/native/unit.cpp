#include "compiler/native/unit.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <sstream>
#include <system_error>
#include <utility>

#include "compiler/defines.hpp"
#include "compiler/failure.hpp"
#include "compiler/language.hpp"
#include "compiler/process.hpp"
#include "compiler/source_files.hpp"
#include "io/text.hpp"

namespace halyard::compiler::native {
namespace {

namespace fs = std::filesystem;

constexpr auto kShippedHeaders = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "kernel_headers.inc"
});

/// The copy keeps the source's name where that is harmless, since Highway has a file include
/// itself.
std::string name_for_copy(const fs::path& path) {
  const std::string stem = path.stem().string();
  const auto is_plain = [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           c == '-' || c == '.';
  };
  return (std::ranges::all_of(stem, is_plain) ? stem : "halyard-source") + ending_of(path);
}

/// nvcc names what has internal linkage after a hash of the copy's path, which is new each time.
void erase_path_hashes(std::string& code) {
  constexpr std::size_t kDigits = 8;
  for (const std::string_view mark : {"_INTERNAL_", "_GLOBAL__N__"}) {
    for (std::size_t at = code.find(mark); at != std::string::npos; at = code.find(mark, at)) {
      const bool is_mangled = at > 0 && code[at - 1] >= '0' && code[at - 1] <= '9';
      at += mark.size();
      if (is_mangled && code.find_first_not_of("0123456789abcdef", at) == at + kDigits) {
        code.replace(at, kDigits, kDigits, '0');
      }
    }
  }
}

/// The first of the files that a compiler's messages are about that is UTF-16, or nothing. It reads
/// includes itself, and of such a one says only that each character is wrong.
std::string utf16_file_in(const std::string& messages) {
  std::set<std::string> seen;
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    line.erase(std::min(line.find_first_of(":("), line.size()));
    if (!line.starts_with('/') || !seen.insert(line).second) continue;
    if (const auto bytes = read_file(line, kMaxTextSize); bytes && io::has_utf16_mark(*bytes))
      return line;
  }
  return {};
}

}  // namespace

Result<> Unit::prepare(const fs::path& path, std::string_view contents, const PackDesc& desc) {
  path_ = path;
  const auto defines = define_lines(desc.defines);
  if (!defines) return in_file(path, defines.error());
  auto written = scratch_.write("halyard-defines.h", *defines);
  for (const auto& [name, text] : kShippedHeaders) {
    if (written) written = scratch_.write(fs::path("halyard-include/halyard") / name, text);
  }
  if (written) {
    written = scratch_.write(fs::path("halyard-source") / name_for_copy(path),
                             line_directive(path).append(contents));
  }
  if (!written) return in_file(path, written.error());
  copy_ = *written;

  folders_ = desc.include_directories;
  folders_.insert(folders_.begin(), path.parent_path());
  for (std::size_t i = 0; i < folders_.size(); ++i) {
    std::error_code error;
    fs::create_directory_symlink(fs::absolute(folders_[i] / "."), link(i), error);
    if (error) {
      return failure(ErrorCode::unavailable, "{}: {} cannot be made: {}", path.string(), link(i),
                     error.message());
    }
  }
  return {};
}

Result<std::vector<fs::path>> Unit::includes(const Toolchain& toolchain) const {
  const auto rule = run(toolchain, {"-M", "-MT", "code"});
  if (!rule) return std::unexpected(rule.error());
  std::vector<fs::path> paths;
  for (std::string& word : words_of_rule(*rule)) {
    if (word == "code" || word == "code:" || word == ":") continue;
    word = with_real_folders(std::move(word));
    if (!word.starts_with(scratch_.path().string())) paths.emplace_back(std::move(word));
  }
  return paths;
}

Result<std::vector<std::byte>> Unit::compile(const Toolchain& toolchain) const {
  auto code = run(toolchain, toolchain.output_flags);
  if (!code) return std::unexpected(code.error());
  if (language_of(path_) == Language::cuda) erase_path_hashes(*code);
  const Bytes bytes = bytes_of(*code);
  return std::vector(bytes.begin(), bytes.end());
}

Result<std::string> Unit::run(const Toolchain& toolchain,
                              const std::vector<std::string>& flags) const {
  const std::string root = scratch_.path().string();
  const std::string output = root + "/halyard-output";
  std::vector<std::string> command = toolchain.command;
  command.insert(command.end(),
                 {toolchain.rename_option + root + "=.", "-include", root + "/halyard-defines.h",
                  toolchain.quote_option + link(0), "-I" + root + "/halyard-include"});
  for (std::size_t i = 1; i < folders_.size(); ++i) command.push_back("-I" + link(i));
  command.insert(command.end(), {"-o", output, copy_.string()});
  command.insert(command.end(), flags.begin(), flags.end());

  std::error_code ignored;
  fs::remove(output, ignored);
  const auto finished = run_process(command, scratch_.path());
  if (!finished) return in_file(path_, finished.error());
  if (finished->succeeded) {
    if (auto written = read_file(output)) return written;
  }
  if (const std::string unreadable = utf16_file_in(finished->output); !unreadable.empty()) {
    return failure(ErrorCode::invalid_shader,
                   "{}: {} is UTF-16, which the compiler cannot include; save it as UTF-8",
                   path_.string(), with_real_folders(unreadable));
  }
  std::string messages = with_real_folders(finished->output);
  messages.erase(messages.find_last_not_of('\n') + 1);
  return failure(ErrorCode::invalid_shader, "{}: {} failed\n{}", path_.string(),
                 fs::path(toolchain.command.front()).filename().string(), messages);
}

std::string Unit::link(std::size_t index) const {
  return fmt::format("{}/halyard-folder-{}", scratch_.path().string(), index);
}

std::string Unit::with_real_folders(std::string text) const {
  for (std::size_t i = 0; i < folders_.size(); ++i) {
    const std::string from = link(i) + '/', to = (folders_[i] / "").string();
    for (std::size_t at = text.find(from); at != std::string::npos;
         at = text.find(from, at + to.size())) {
      text.replace(at, from.size(), to);
    }
  }
  return text;
}

}  // namespace halyard::compiler::native
