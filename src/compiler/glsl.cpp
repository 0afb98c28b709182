#include "compiler/glsl.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <deque>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <utility>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "compiler/defines.hpp"
#include "compiler/failure.hpp"
#include "compiler/language.hpp"
#include "io/text.hpp"

namespace halyard::compiler {
namespace {

namespace fs = std::filesystem;

constexpr int kDefaultVersion = 450;
constexpr std::size_t kMaxIncludeDepth = 64;
/// Files that each include the next twice multiply, well inside that depth.
constexpr std::size_t kMaxIncludes = 1 << 14;

constexpr std::string_view kShippedName = "halyard/packed.glsl";
constexpr std::pair<const char*, const char*> kShipped
#include "packed_glsl.inc"
    ;

/// In the order of Stage.
constexpr std::array kGlslangStages{EShLangCompute, EShLangVertex, EShLangFragment, EShLangTask,
                                    EShLangMesh};

/// Finds `"file"` beside the including file and then in the directories; `<file>` only in those.
/// The include that Halyard ships comes before the directories.
class Includer final : public glslang::TShader::Includer {
 public:
  Includer(std::span<const fs::path> directories, SourceFiles& files)
      : directories_(directories), files_(files) {}

  // When this returns null, glslang goes on to includeSystem, which reports for both.
  IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override {
    return open(fs::path(includer).parent_path() / io::path_in_text(name), depth);
  }

  IncludeResult* includeSystem(const char* name, const char*, std::size_t depth) override {
    // glslang reads on after a failed include. The rest are given as empty, or a file that includes
    // itself twice would fail 2^depth times.
    if (reported_) return keep(name, "");
    const fs::path path = io::path_in_text(name);
    if (path == kShippedName && may_include_more()) return keep(name, kShipped.second);
    for (const fs::path& directory : directories_) {
      if (IncludeResult* result = open(directory / path, depth)) return result;
    }
    reported_ = true;
    // A result with no name is a failure, and its text is the reason.
    return keep("", problem_.value_or("no such file"));
  }

  // Results live as long as the includer does.
  void releaseInclude(IncludeResult*) override {}

 private:
  bool may_include_more() {
    if (texts_.size() >= kMaxIncludes || total_size_ > kMaxTextSize) {
      problem_ = fmt::format("the includes are over the limit of {} files or {} MiB in all",
                             kMaxIncludes, kMaxTextSize >> 20);
    }
    return !problem_ && !reported_;
  }

  IncludeResult* open(const fs::path& path, std::size_t depth) {
    if (depth > kMaxIncludeDepth) problem_ = "includes nest too deeply; is a guard missing?";
    if (!may_include_more()) return nullptr;
    auto contents = files_.text_of({path});
    if (contents) return keep(path.string(), std::move(*contents));
    if (contents.error().code != ErrorCode::not_found) problem_ = contents.error().message;
    return nullptr;
  }

  IncludeResult* keep(const std::string& name, std::string contents) {
    const std::string& text = texts_.emplace_back(std::move(contents));
    total_size_ += text.size();
    return &results_.emplace_back(name, text.data(), text.size(), nullptr);
  }

  std::span<const fs::path> directories_;
  SourceFiles& files_;
  std::deque<std::string> texts_;
  std::uint64_t total_size_ = 0;
  std::deque<IncludeResult> results_;
  std::optional<std::string> problem_;  ///< What ended a search early.
  bool reported_ = false;
};

/// What glslang reads between `#version` and the rest of the source.
Result<std::string> make_preamble(std::span<const Define> defines) {
  const auto lines = define_lines(defines);
  if (!lines) return std::unexpected(lines.error());
  return "#extension GL_GOOGLE_include_directive : enable\n" + *lines;
}

/// Adds the lines of a glslang log, such as "ERROR: file:3: cause", without its summary.
void read_log(const char* log, const fs::path& source, std::vector<Diagnostic>& diagnostics) {
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    const bool is_error = line.starts_with("ERROR: ");
    if ((!is_error && !line.starts_with("WARNING: ")) || line.contains("compilation terminated") ||
        line.contains("No code generated")) {
      continue;
    }
    line.erase(line.find_last_not_of(' ') + 1).erase(0, line.find(' ') + 1);
    // glslang shows each character outside ASCII as this one byte.
    if (line.contains("'\x80' : unexpected token")) {
      line += "; outside comments GLSL is ASCII, with no accents or no-break spaces";
    }
    Diagnostic& added = diagnostics.emplace_back(
        is_error ? Diagnostic::Level::error : Diagnostic::Level::warning, source, 0, 0, 0, line);
    for (std::size_t at = line.find(':'); at != std::string::npos; at = line.find(':', at + 1)) {
      std::uint32_t number = 0;
      const char* end = std::from_chars(&line[at + 1], line.data() + line.size(), number).ptr;
      if (end == &line[at + 1] || !std::string_view(end).starts_with(": ")) continue;
      added = {added.level, line.substr(0, at), number, 0, 0, end + 2};
      break;
    }
  }
}

/// glslang's tables of built-ins belong to the process. They are slow to make, so they are kept.
void initialise_glslang() {
  [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
}

}  // namespace

std::string glslang_version() {
  const glslang::Version version = glslang::GetVersion();
  return fmt::format("{}.{}.{}{}", version.major, version.minor, version.patch, version.flavor);
}

Result<std::vector<std::uint32_t>> compile_glsl(const fs::path& path, std::string_view text,
                                                const PackDesc& desc, Findings& findings) {
  const auto preamble = make_preamble(desc.defines);
  if (!preamble) return std::unexpected(preamble.error());
  const std::string file = path.string();

  initialise_glslang();
  const EShLanguage stage =
      kGlslangStages[std::to_underlying(stage_of(path).value_or(Stage::compute))];
  const char* const name = file.c_str();
  const char* const characters = text.data();
  const int length = static_cast<int>(text.size());
  glslang::TShader shader(stage);
  shader.setStringsWithLengthsAndNames(&characters, &length, &name, 1);
  shader.setPreamble(preamble->c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);

  Includer includer(desc.include_directories, findings.includes);
  const bool parsed =
      shader.parse(GetDefaultResources(), kDefaultVersion, false, EShMsgDefault, includer);
  read_log(shader.getInfoLog(), path, findings.diagnostics);
  if (!parsed) return failure_of(path, findings.diagnostics, shader.getInfoLog());
  glslang::TProgram program;
  program.addShader(&shader);
  const bool linked = program.link(EShMsgDefault);
  read_log(program.getInfoLog(), path, findings.diagnostics);
  if (!linked) return failure_of(path, findings.diagnostics, program.getInfoLog());

  std::vector<std::uint32_t> words;
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words, &logger);
  if (const std::string log = logger.getAllMessages();
      log.contains("error: ") || log.contains("Missing functionality: ")) {
    return failure(ErrorCode::invalid_shader, "{}: {}", file, log);
  }
  return words;
}

}  // namespace halyard::compiler
