#include "compiler/wgsl/naga.hpp"

#include <sstream>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/process.hpp"
#include "compiler/scratch_folder.hpp"
#include "compiler/source_files.hpp"
#include "io/text.hpp"

namespace halyard::compiler::wgsl {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPinnedVersion = HALYARD_NAGA_VERSION;
constexpr std::string_view kHowToInstall =
    "install it with `cargo install naga-cli --locked --version " HALYARD_NAGA_VERSION "`";
/// naga is given a copy of the source under this name, whatever the real one is.
constexpr std::string_view kInputName = "halyard-input.wgsl";

/// naga colours some errors even when they go to a pipe.
std::string without_colours(std::string text) {
  for (std::size_t start = text.find("\x1B["); start != std::string::npos;
       start = text.find("\x1B[", start)) {
    const std::size_t end = text.find('m', start);
    text.erase(start, end == std::string::npos ? end : end + 1 - start);
  }
  return text;
}

/// Moves the place to the front, where editors look for it, and keeps naga's excerpt below.
std::string to_message(const std::string& output, const fs::path& path) {
  constexpr std::string_view kPrefix = "error: ";
  std::string place, text;
  std::istringstream lines(without_colours(output));
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with("Could not parse WGSL") || line.starts_with("[ERROR") ||
        line.starts_with("[WARN") || line.starts_with("Generating SPIR-V output requires")) {
      continue;
    }
    if (const std::size_t name = line.find(kInputName); name != std::string::npos) {
      if (place.empty()) place = line.substr(name + kInputName.size());
    } else if (text.empty()) {
      text = line.substr(line.starts_with(kPrefix) ? kPrefix.size() : 0);
    } else {
      text += '\n' + line;
    }
  }
  return fmt::format("{}{}: {}", path.string(), place, text.empty() ? "naga failed" : text);
}

Result<os::Finished> start(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "naga");
  auto finished = run_process(arguments);
  if (finished) return finished;
  return failure(finished.error().code, "WGSL needs naga on PATH; {} ({})", kHowToInstall,
                 finished.error().message);
}

}  // namespace

Result<std::string> naga_version() {
  const auto finished = start({"--version"});
  if (!finished) return std::unexpected(finished.error());
  return finished->output.substr(0, finished->output.find('\n'));
}

Result<std::string> run_naga(const fs::path& path, std::string_view text, std::string_view ending,
                             std::vector<std::string> options) {
  if (!io::is_utf8(text)) {
    return failure(ErrorCode::invalid_shader,
                   "{}: is in a legacy encoding, and WGSL has to be UTF-8", path.string());
  }
  ScratchFolder folder;
  const auto input = folder.write(kInputName, text);
  if (!input) return in_file(path, input.error());
  const fs::path output = fs::path(*input).replace_extension(ending);
  options.insert(options.end(), {"--", input->string(), output.string()});

  const auto finished = start(std::move(options));
  if (!finished) return in_file(path, finished.error());
  if (finished->succeeded) {
    if (auto translated = read_file(output)) return translated;
  }
  std::string message = to_message(finished->output, path);
  if (const auto version = naga_version(); version && *version != kPinnedVersion) {
    message += fmt::format("\nThe naga on PATH is version {}, and Halyard is made for {}; {}",
                           *version, kPinnedVersion, kHowToInstall);
  }
  return std::unexpected(Error{ErrorCode::invalid_shader, std::move(message)});
}

}  // namespace halyard::compiler::wgsl
