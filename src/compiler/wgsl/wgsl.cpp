#include "compiler/wgsl/wgsl.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/spirv/variants.hpp"
#include "compiler/wgsl/bounds.hpp"
#include "compiler/wgsl/min_sizes.hpp"
#include "compiler/wgsl/sample_mask.hpp"
#include "compiler/wgsl/semantics.hpp"
#include "compiler/wgsl/translate.hpp"
#include "compiler/wgsl/trim.hpp"
#include "compiler/wgsl/workgroup_types.hpp"
#include "halyard/capability.hpp"

namespace halyard::compiler::wgsl {
namespace {

using EntryPoints = Result<std::vector<EntryPoint>>;

spirv::Words repaired(const spirv::Binary& output) {
  const spirv::Module module(output);
  spirv::Editor editor(module);
  remove_workgroup_layouts(editor);
  remove_idle_capabilities(editor);
  remove_idle_samplers(editor);
  make_sample_masks_arrays(editor);
  keep_semantics(editor);
  return editor.words();
}

EntryPoints derive(spirv::Words words, std::deque<spirv::Binary>& storage) {
  const auto binary = spirv::validate(std::move(words));
  if (!binary) return std::unexpected(binary.error());
  return spirv::derive_entry_points(*binary, storage);
}

/// The variants for devices with robust access come first, and then those that check every index.
EntryPoints with_bounds_checks(const spirv::Module& module, std::optional<bool> device_is_robust,
                               std::deque<spirv::Binary>& storage) {
  const bool has_choice = can_use_robustness(module);
  std::vector<EntryPoint> entry_points;
  for (const bool robust : {true, false}) {
    if (has_choice ? device_is_robust == !robust : robust) continue;
    spirv::Editor editor(module);
    check_bounds(editor, robust);
    EntryPoints derived = derive(editor.words(), storage);
    if (!derived) return derived;
    for (std::size_t index = 0; index < derived->size(); ++index) {
      std::vector<Variant> variants = std::exchange((*derived)[index].variants, {});
      if (index == entry_points.size()) entry_points.push_back(std::move((*derived)[index]));
      for (Variant& variant : variants) {
        if (robust) variant.capabilities.emplace_back(capability::robust_buffer_range);
        if (!robust && has_choice) variant.name += "+bounds-checks";
        std::ranges::sort(variant.capabilities);
        entry_points[index].variants.push_back(std::move(variant));
      }
    }
  }
  require_one_element(module, entry_points);
  return entry_points;
}

}  // namespace

EntryPoints compile(const Source& source, std::string_view text, const WgslOptions& options,
                    std::deque<spirv::Binary>& storage, std::vector<Diagnostic>& diagnostics) {
  auto translations = translate(source, text, options, diagnostics);
  if (!translations) return std::unexpected(translations.error());
  const auto has_code = [](const Translation& it) { return !it.output.words.empty(); };
  // Unless it was asked for, an entry point that lacks a value may be one that nobody needs.
  const bool may_lack = source.entry_points.empty() && std::ranges::any_of(*translations, has_code);

  std::vector<EntryPoint> all;
  for (Translation& each : *translations) {
    if (!has_code(each)) {
      all.push_back(std::move(each.entry_points.front()));
      if (options.lenient_overrides) continue;
      Diagnostic& lack = diagnostics.emplace_back(std::move(each.lack));
      if (!may_lack) return std::unexpected(error_of(ErrorCode::invalid_shader, lack, text));
      lack.level = Diagnostic::Level::warning;
      lack.message += ", so it has no code";
      continue;
    }
    spirv::Binary binary{.words = repaired(each.output)};
    EntryPoints entry_points =
        options.bounds_checks
            ? with_bounds_checks(spirv::Module(binary), options.robust_buffer_range, storage)
            : derive(std::move(binary.words), storage);
    if (!entry_points) return in_file(source.path, entry_points.error());
    for (EntryPoint& entry : *entry_points) {
      entry.overrides = each.entry_points.front().overrides;
      all.push_back(std::move(entry));
    }
  }
  return all;
}

}  // namespace halyard::compiler::wgsl
