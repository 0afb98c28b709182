#include "compiler/glsl_es/derive.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/ranges.h>

#include "compiler/failure.hpp"
#include "compiler/glsl_es/arithmetic.hpp"
#include "compiler/glsl_es/naming.hpp"
#include "compiler/glsl_es/rewriting.hpp"
#include "compiler/glsl_es/textures.hpp"
#include "compiler/language.hpp"
#include "compiler/process.hpp"
#include "compiler/scratch_folder.hpp"
#include "compiler/source_files.hpp"
#include "halyard/capability.hpp"

namespace halyard::compiler::glsl_es {
namespace {

constexpr std::string_view kFormat = "glsl-es";
/// Capabilities that only GLSL ES variants need. No device has the second.
constexpr std::string_view kVersion32 = "glsl-es-3.2";
constexpr std::string_view kReadWriteFormats = "storage-read-write-formats";

/// Needs of SPIR-V that its translation does not have.
constexpr std::array kTranslatedAway{capability::spirv_1_4,
                                     capability::spirv_1_5,
                                     capability::spirv_1_6,
                                     capability::local_size_id,
                                     capability::texture_array_indexing,
                                     capability::interpolation_functions};
/// Needs that stay, and that a device may meet.
constexpr std::array kExpressible{capability::vertex_stores, capability::fragment_stores,
                                  capability::cube_arrays, capability::sample_shading,
                                  capability::dual_source_blending};

std::vector<std::string> without(std::vector<std::string> needs,
                                 std::span<const std::string_view> some) {
  std::erase_if(needs, [&](const std::string& it) { return std::ranges::count(some, it) != 0; });
  return needs;
}

std::vector<std::string> beyond_glsl_es(const Variant& variant) {
  return without(without(variant.capabilities, kTranslatedAway), kExpressible);
}

/// GLSL ES both reads and writes only a storage texture with one channel of 32 bits.
bool needs_read_write_formats(const BindingInfo& binding) {
  if (binding.kind != BindingKind::storage_texture || binding.access != Access::read_write) {
    return false;
  }
  return info_of(binding.format).channels != 1 || info_of(binding.format).block_size != 4;
}

Result<std::string> run_spirv_cross(const spirv::Words& words, const std::string& symbol,
                                    Stage stage, const char* version) {
  const std::string stage_name(kStageEndings[std::to_underlying(stage)].substr(1));
  ScratchFolder folder;
  const auto input = folder.write(
      "input.spv", {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(words[0])});
  if (!input) return std::unexpected(input.error());
  const std::filesystem::path output = folder.path() / "output.glsl";
  const auto finished =
      run_process({"spirv-cross", input->string(), "--output", output.string(), "--es", "--version",
                   version, "--entry", symbol, "--stage", stage_name, "--remove-unused-variables",
                   "--no-support-nonzero-baseinstance", "--glsl-force-flattened-io-blocks"});
  if (!finished) {
    return failure(finished.error().code,
                   "GLSL ES needs spirv-cross on PATH; install the package of that name ({})",
                   finished.error().message);
  }
  if (finished->succeeded) return read_file(output);
  const std::string& said = finished->output;
  return failure(ErrorCode::unsupported, "{}",
                 said.empty() ? "spirv-cross failed" : said.substr(0, said.find('\n')));
}

/// Adds to `needs` what the translation has and its source has not.
Result<std::string> translate(const EntryPoint& entry, const Variant& variant,
                              std::vector<std::string>& needs) {
  const auto named = name_interface(entry, variant);
  if (!named) return std::unexpected(named.error());
  const bool is_32 = has_precise(named->words);
  if (is_32) needs.emplace_back(kVersion32);
  const auto words =
      with_plain_textures(is_32 ? named->words : without_fma(named->words), variant.symbol);
  if (!words) return std::unexpected(words.error());
  const auto text = run_spirv_cross(*words, variant.symbol, entry.stage, is_32 ? "320" : "310");
  if (!text) return text;
  return rewrite(*text, entry, *named);
}

}  // namespace

Result<> add_variant(EntryPoint& entry, std::deque<std::vector<std::byte>>& storage) {
  const Variant* source = nullptr;
  for (const Variant& variant : entry.variants) {
    if (variant.format == kFormat) return {};
    if (variant.format != "spirv") continue;
    if (!source || beyond_glsl_es(variant).size() < beyond_glsl_es(*source).size()) {
      source = &variant;
    }
  }
  if (source == nullptr) return {};

  std::vector<std::string> needs = without(source->capabilities, kTranslatedAway);
  if (std::ranges::any_of(entry.bindings, needs_read_write_formats)) {
    needs.emplace_back(kReadWriteFormats);
  }
  if (needs_table(entry) && std::ranges::count(needs, capability::bindless) == 0) {
    needs.emplace_back(capability::bindless);
  }
  const std::vector<std::string> beyond = without(needs, kExpressible);
  const Result<std::string> text =
      beyond.empty()
          ? translate(entry, *source, needs)
          : fmt::format("#version 310 es\n#error GLSL ES lacks {}\n", fmt::join(beyond, ", "));
  if (!text) {
    return failure(text.error().code, "entry point '{}' could not be translated to GLSL ES: {}",
                   entry.name, text.error().message);
  }
  const Bytes code = bytes_of(std::string_view(*text));
  entry.variants.push_back({.name = std::string(kFormat),
                            .format = std::string(kFormat),
                            .code = storage.emplace_back(code.begin(), code.end()),
                            .symbol = "main",
                            .capabilities = std::move(needs)});
  return {};
}

}  // namespace halyard::compiler::glsl_es
