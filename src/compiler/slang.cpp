#include "compiler/slang.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>
#include <sstream>
#include <utility>

#include "compiler/defines.hpp"
#include "compiler/language.hpp"
#include "compiler/process.hpp"
#include "compiler/scratch_folder.hpp"
#include "os/process.hpp"

namespace halyard::compiler {
namespace {

namespace fs = std::filesystem;

/// In the order of Stage.
constexpr std::array kStageNames{"compute", "vertex", "fragment", "amplification", "mesh"};

fs::path find_slangc() {
  const std::string named = os::trusted_environment("HALYARD_SLANGC");
  return named.empty() ? os::find_program("slangc") : fs::path(named);
}

std::string without_comments(std::string_view text) {
  std::string code;
  while (!text.empty()) {
    const std::string_view end = text.starts_with("//") ? "\n" : text.starts_with("/*") ? "*/" : "";
    code += end.empty() ? text.front() : ' ';
    text.remove_prefix(
        end.empty() ? 1 : std::min(text.find(end, 2), text.size() - end.size()) + end.size());
  }
  return code;
}

/// Whether a function of that name is declared or called.
bool mentions_function(std::string_view text, std::string_view name) {
  constexpr std::string_view kBlanks = " \t\r\n";
  for (auto at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const std::size_t next = text.find_first_not_of(kBlanks, at + name.size());
    if (at > 0 && kBlanks.contains(text[at - 1]) && next < text.size() && text[next] == '(')
      return true;
  }
  return false;
}

/// With none of these, slangc takes the functions that have `[shader]` or `[numthreads]`.
void add_entry_points(const Source& source, std::string_view text,
                      std::vector<std::string>& command) {
  const std::optional<Stage> of_file = stage_of(source.path.stem());  // As in lit.vert.hlsl.
  std::vector<EntryRequest> requests = source.entry_points;
  if (requests.empty() && of_file && mentions_function(text, "main")) requests.push_back({"main"});
  // slangc takes [numthreads] for a stage only where it finds the entry points itself.
  const std::optional<Stage> implied =
      !of_file && text.contains("numthreads") && !text.contains("[shader") ? Stage::compute
                                                                           : of_file;
  for (const EntryRequest& request : requests) {
    const bool is_main = request.name == base_name(source.path) && mentions_function(text, "main");
    command.insert(command.end(), {"-entry", is_main ? "main" : request.name});
    if (const auto stage = request.stage ? request.stage : implied) {
      command.insert(command.end(), {"-stage", kStageNames.at(std::to_underlying(*stage))});
    }
  }
}

std::vector<std::string> command_for(const fs::path& slangc, const fs::path& copy,
                                     std::span<const fs::path> folders) {
  // Not every distribution of slangc has the optimiser, and drivers have their own. The two
  // warnings are of registers that become bindings as they are, which Halyard allows. Shifting them
  // by zero would silence those too, but slangc then ignores [[vk::binding]].
  std::vector<std::string> command{
      slangc.string(),
      copy.string(),
      "-target",
      "spirv",
      "-O0",
      "-fvk-use-entrypoint-name",
      "-preserve-params",
      "-enable-machine-readable-diagnostics",
      "-output-includes",
      "-warnings-disable",
      "39001,39029",
      "-capability",
      "spirv_1_5+SPV_EXT_demote_to_helper_invocation+SPV_KHR_non_semantic_info"};
  for (const fs::path& folder : folders) command.insert(command.end(), {"-I", folder.string()});
  return command;
}

/// Each line has a code, a kind, a file, two lines and columns, and a text, with tabs between them.
/// A line of the kind "span" has the details of the one before.
/// Notes list the included files by the paths that were written, which may be symbolic links.
void read_output(const std::string& output, const fs::path& source, const fs::path& copy,
                 Findings& findings) {
  std::vector<Diagnostic>& diagnostics = findings.diagnostics;
  std::vector<Diagnostic> found;
  bool lacks_details = false;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    std::vector<std::string_view> fields;
    for (const auto field : std::views::split(line, '\t')) fields.emplace_back(field);
    if (fields.size() < 8) continue;
    const auto number = [&](std::size_t index) {
      std::uint32_t value = 0;
      std::from_chars(fields[index].begin(), fields[index].end(), value);
      return value;
    };
    const std::string message(fields[7].begin(), fields.back().end());
    if (std::exchange(lacks_details, false) && fields[1] == "span" && !message.empty()) {
      found.back().message = message;
    }
    if (fields[1] == "note" && message.starts_with("include  ") && message.ends_with('\'')) {
      const std::size_t start = message.find('\'') + 1;
      const fs::path included = message.substr(start, message.size() - 1 - start);
      if (std::error_code ignored; is_symlink(included, ignored))
        std::ignore = findings.includes.read(included);
    }
    if (fields[1] != "warning" && !fields[1].ends_with("error")) continue;
    found.push_back({fields[1] == "warning" ? Diagnostic::Level::warning : Diagnostic::Level::error,
                     fields[2].empty() || fields[2] == copy ? source : fs::path(fields[2]),
                     number(3), number(4),
                     number(3) == number(5) ? std::max(number(6), number(4)) - number(4) : 0,
                     message});
    lacks_details = true;
    if (fields[0] == "E57004") {
      found.back().message =
          R"(it has no entry point; mark each with its stage, as in [shader("vertex")])";
      lacks_details = false;
    }
  }
  for (Diagnostic& each : found) {
    if (std::ranges::count(diagnostics, each) == 0) diagnostics.push_back(std::move(each));
  }
}

/// Reads the files that slangc did, and looks where a new file would shadow one of them.
void note_includes(std::string_view rule, const fs::path& scratch,
                   const std::vector<fs::path>& folders, SourceFiles& includes) {
  std::vector<fs::path> paths;
  std::error_code ignored;
  for (const std::string& word : words_of_rule(rule)) {
    const fs::path path = fs::weakly_canonical(word, ignored);
    if (!word.ends_with(':') && path.parent_path() != scratch) paths.push_back(path);
  }
  std::vector<fs::path> searched = folders;
  for (const fs::path& path : paths) {
    if (std::ranges::count(searched, path.parent_path()) == 0)
      searched.push_back(path.parent_path());
    std::ignore = includes.read(path);
  }
  for (const fs::path& path : paths) {
    for (const fs::path& folder : folders) {
      const fs::path name = path.lexically_relative(folder);
      if (name.empty() || *name.begin() == "..") continue;
      for (const fs::path& other : searched) {
        if (!exists(other / name, ignored)) std::ignore = includes.read(other / name);
      }
    }
  }
}

}  // namespace

std::string slangc_identity() {
  std::error_code error;
  const fs::path path = fs::canonical(find_slangc(), error);
  const auto changed = fs::last_write_time(path, error).time_since_epoch().count();
  const std::uintmax_t size = fs::file_size(path, error);
  return error ? "" : fmt::format("{} {} {}", path.string(), changed, size);
}

Result<spirv::Words> compile_slang(const Source& source, std::string_view text,
                                   const PackDesc& desc, Findings& findings) {
  const fs::path& path = source.path;
  const fs::path slangc = find_slangc();
  if (slangc.empty()) {
    return failure(ErrorCode::unavailable,
                   "{}: HLSL and Slang need Slang's compiler; put slangc on PATH, or its path in "
                   "HALYARD_SLANGC. It comes with the Vulkan SDK, with the releases at "
                   "https://github.com/shader-slang/slang, and with PyPI's slangtorch",
                   path.string());
  }
  if (const auto lines = define_lines(desc.defines); !lines) return in_file(path, lines.error());
  ScratchFolder scratch;
  const auto copy = scratch.write(path.filename(), line_directive(path).append(text));
  if (!copy) return in_file(path, copy.error());

  const std::vector<fs::path> folders = search_folders(path, desc);
  std::vector<std::string> command = command_for(slangc, *copy, folders);
  for (const auto& [name, value] : desc.defines)
    command.push_back(fmt::format("-D{}={}", name, value));
  add_entry_points(source, without_comments(text), command);
  const fs::path output = scratch.path() / "output.spv";
  const fs::path rule = scratch.path() / "output.d";
  command.insert(command.end(), {"-o", output.string(), "-depfile", rule.string()});

  const auto finished = run_process(command, scratch.path());
  if (!finished) return in_file(path, finished.error());
  read_output(finished->output, path, *copy, findings);
  if (!finished->succeeded) {
    return failure_of(path, findings.diagnostics, "slangc failed: " + finished->output);
  }
  const auto dependencies = read_file(rule);
  const auto code = read_file(output);
  if (!dependencies || !code) return in_file(path, (code ? dependencies : code).error());
  note_includes(*dependencies, fs::canonical(scratch.path()), folders, findings.includes);
  auto words = spirv::decode(bytes_of(*code));
  if (!words) return in_file(path, words.error());
  return words;
}

}  // namespace halyard::compiler
