#include "compiler/wgsl/wgsl.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/wgsl/declarations.hpp"
#include "compiler/wgsl/naga.hpp"
#include "compiler/wgsl/point_size.hpp"
#include "compiler/wgsl/trim.hpp"
#include "compiler/wgsl/workgroup_types.hpp"

namespace halyard::compiler::wgsl {
namespace {

using Options = std::vector<std::string>;

constexpr std::string_view kKeeperName = "halyard_keep_declarations";

/// In fixing overrides, naga drops whatever no entry point uses, which would shift the bindings
/// that follow. So it is given an entry point that uses all, and that is removed afterwards.
std::string keeper_of(const Declarations& declarations) {
  std::string text = fmt::format("\n@compute @workgroup_size(1) fn {}() {{", kKeeperName);
  for (const std::string& name : declarations.storage) text += fmt::format(" _ = &{};", name);
  for (const std::string& name : declarations.values) text += fmt::format(" _ = {};", name);
  return text + " }\n";
}

/// naga knows an override that has an id only by that.
Result<> add_overrides(std::span<const Override> given, const Declarations& declarations,
                       Options& options) {
  std::set<std::string> seen;
  for (const Override& each : given) {
    const auto found = std::ranges::find_if(declarations.overrides, [&](const auto& declared) {
      return each.name == declared.name || (each.name == declared.id && !declared.id.empty());
    });
    if (found == declarations.overrides.end()) {
      return failure(ErrorCode::not_found, "it declares no override '{}'", each.name);
    }
    if (!seen.insert(found->name).second) {
      return failure(ErrorCode::invalid_argument, "the override '{}' is given twice", found->name);
    }
    const std::string& key = found->id.empty() ? found->name : found->id;
    options.insert(options.end(), {"--override", fmt::format("{}={}", key, each.value)});
  }
  return {};
}

/// naga's output is well formed, but is not valid for Vulkan until this is done.
Result<spirv::Binary> finish(const spirv::Binary& output, const WgslOptions& options) {
  const spirv::Module module(output);
  spirv::Editor editor(module);
  remove_workgroup_layouts(editor);
  remove_source_text(editor);
  remove_idle_capabilities(editor);
  write_point_size(editor);
  bool has_entry_point = false;
  for (const spirv::Instruction& entry : module.all(spv::Op::OpEntryPoint)) {
    if (entry.text(2) == kKeeperName) {
      remove_entry_point(editor, entry);
      continue;
    }
    has_entry_point = true;
    if (!options.zero_workgroup_memory) remove_zeroing(editor, entry);
  }
  if (!has_entry_point) return failure(ErrorCode::invalid_shader, "it has no entry point");
  return editor.finish();
}

}  // namespace

Result<spirv::Words> compile(const std::filesystem::path& path, std::string_view text,
                             const WgslOptions& options) {
  std::string source(text);
  // Names come only with debug symbols. The policy that skips stray writes cannot do atomics.
  Options naga_options{"--generate-debug-symbols", "--keep-coordinate-space"};
  naga_options.insert(naga_options.end(), {"--spirv-version", "1.4", "--index-bounds-check-policy",
                                           options.bounds_checks ? "Restrict" : "Unchecked"});

  Declarations declarations;
  if (source.contains("override")) {
    const auto dump = run_naga(path, source, ".txt", {});
    if (!dump) return std::unexpected(dump.error());
    declarations = read_declarations(*dump);
  }
  if (!declarations.overrides.empty()) source += keeper_of(declarations);
  if (const auto added = add_overrides(options.overrides, declarations, naga_options); !added) {
    return in_file(path, added.error());
  }

  const auto output = run_naga(path, source, ".spv", std::move(naga_options));
  if (!output) return std::unexpected(output.error());
  auto words = spirv::decode(bytes_of(*output));
  if (!words) return in_file(path, words.error());
  auto binary = finish({.words = std::move(*words)}, options);
  if (!binary) return in_file(path, binary.error());
  return std::move(binary->words);
}

}  // namespace halyard::compiler::wgsl
