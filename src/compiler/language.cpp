#include "compiler/language.hpp"

#include <algorithm>
#include <utility>

namespace halyard::compiler {

namespace fs = std::filesystem;

std::string ending_of(const fs::path& path) {
  std::string ending = path.extension().string();
  for (char& c : ending) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return ending;
}

std::optional<Stage> stage_of(const fs::path& path) {
  const auto* found = std::ranges::find(kStageEndings, ending_of(path));
  if (found == kStageEndings.end()) return std::nullopt;
  return static_cast<Stage>(found - kStageEndings.begin());
}

std::string_view unsupported_stage_of(const fs::path& path) {
  const auto ends_in = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::count(endings, ending_of(path)) != 0;
  };
  if (ends_in({".geom"})) return "geometry";
  if (ends_in({".tesc", ".tese"})) return "tessellation";
  return ends_in({".rgen", ".rint", ".rahit", ".rchit", ".rmiss", ".rcall"}) ? "ray tracing" : "";
}

Language language_of(const fs::path& path) {
  using enum Language;
  constexpr auto kEndings =
      std::to_array<std::pair<std::string_view, Language>>({{".wgsl", wgsl},
                                                            {".hlsl", hlsl},
                                                            {".slang", slang},
                                                            {".spv", spirv},
                                                            {".hyb", bundle},
                                                            {".cpp", cpp},
                                                            {".cc", cpp},
                                                            {".cxx", cpp},
                                                            {".so", shared_object},
                                                            {".cu", cuda},
                                                            {".ptx", ptx},
                                                            {".cubin", cubin}});
  const std::string ending = ending_of(path);
  for (const auto& [known, language] : kEndings) {
    if (ending == known) return language;
  }
  return stage_of(path) ? glsl : unknown;
}

std::string base_name(const fs::path& path) {
  const std::string file = path.filename().string();
  return file.substr(0, file.find('.'));
}

}  // namespace halyard::compiler
