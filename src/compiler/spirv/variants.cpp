#include "compiler/spirv/variants.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/spirv/declarations.hpp"
#include "compiler/spirv/extensions.hpp"
#include "compiler/spirv/non_uniform.hpp"
#include "compiler/spirv/portable_demote.hpp"
#include "compiler/spirv/portable_dot.hpp"
#include "compiler/spirv/portable_packing.hpp"
#include "compiler/spirv/prints.hpp"
#include "compiler/spirv/reflect.hpp"
#include "compiler/spirv/usage.hpp"

namespace halyard::compiler::spirv {
namespace {

/// A way to do without a capability.
struct Rewrite {
  std::string_view name_before;
  std::string_view name_after;
  bool (*concerns)(const Module&, const Instruction&);
  bool (*apply)(Editor&);
};

/// What gains most from being native comes first.
constexpr auto kRewrites = std::to_array<Rewrite>({
    {"native-dot", "portable-dot", is_integer_dot, make_dots_portable},
    {"bitcast-pack", "shift-pack", yields_bytes, make_packing_portable},
    {"native-demote", "portable-demote", is_demotion, make_demotion_portable},
});

/// One form of the whole module.
struct Form {
  std::shared_ptr<const Module> module;
  /// The entry points that have it as a variant, by index, with that variant's name so far.
  std::map<std::size_t, std::string> names{};
};

std::string joined(const std::string& name, std::string_view part) {
  return fmt::format("{}{}{}", name, name.empty() ? "" : "+", part);
}

bool reaches(bool (*is_one)(const Module&, const Instruction&), const Module& module,
             const Usage& usage) {
  return std::ranges::any_of(usage.functions, [&](Id function) {
    return std::ranges::any_of(module.body(function), [&](const Instruction& instruction) {
      return is_one(module, instruction);
    });
  });
}

/// Follows each form with its rewritten one, where it has one.
Result<std::vector<Form>> branch(const std::vector<Form>& forms, const Rewrite& rewrite,
                                 std::deque<Binary>& storage) {
  std::vector<Form> branched;
  for (const Form& form : forms) {
    const Module& module = *form.module;
    Editor editor(module);
    if (!rewrite.apply(editor)) {
      branched.push_back(form);
      continue;
    }
    auto binary = editor.finish();
    if (!binary) {
      return failure(ErrorCode::invalid_shader, "its {} variant could not be derived: {}",
                     rewrite.name_after, binary.error().message);
    }
    Form before{form.module};
    Form after{std::make_shared<Module>(storage.emplace_back(std::move(*binary))), form.names};
    const std::vector<Usage> usages = find_usage(module);
    for (auto& [index, name] : after.names) {
      // An entry point that the rewrite leaves alone loses nothing by it, and needs less.
      if (!reaches(rewrite.concerns, module, usages[index])) continue;
      before.names[index] = joined(name, rewrite.name_before);
      name = joined(name, rewrite.name_after);
    }
    if (!before.names.empty()) branched.push_back(std::move(before));
    branched.push_back(std::move(after));
  }
  return branched;
}

/// What every variant gets, the native ones too, so that all give the same results.
Edited settle_results(const Module& module) {
  Editor editor(module);
  if (write_out_unreliable_dots(editor)) return editor.finish();
  return std::nullopt;
}

Result<std::vector<Form>> derive_forms(const std::shared_ptr<const Module>& module,
                                       std::deque<Binary>& storage) {
  Form original{module};
  const auto entry_points = std::ranges::distance(module->all(spv::Op::OpEntryPoint));
  for (std::ptrdiff_t index = 0; index < entry_points; ++index) original.names[index] = "";
  Result<std::vector<Form>> forms = std::vector{original};
  for (const Rewrite& rewrite : kRewrites) {
    if (forms) forms = branch(*forms, rewrite, storage);
  }
  return forms;
}

/// It leaves out any prints.
Result<std::vector<EntryPoint>> derive_silently(std::shared_ptr<const Module> module,
                                                std::deque<Binary>& storage) {
  for (const auto edit : {shed_extensions, complete_non_uniform, settle_results}) {
    Edited edited = edit(*module);
    if (!edited) return std::unexpected(edited.error());
    if (std::optional<Binary>& binary = *edited)
      module = std::make_shared<Module>(storage.emplace_back(*std::move(binary)));
  }
  const auto forms = derive_forms(module, storage);
  if (!forms) return std::unexpected(forms.error());
  if (forms->size() == 1 && forms->front().module == module)
    return reflect_and_tighten(*module, storage);

  auto entry_points = reflect(*module);
  if (!entry_points) return entry_points;
  for (EntryPoint& entry : *entry_points) entry.variants.clear();
  for (const Form& form : *forms) {
    // The interface is the same in every form, but capabilities and binding sites are not.
    auto reflected = reflect_and_tighten(*form.module, storage);
    if (!reflected) return reflected;
    for (const auto& [index, name] : form.names) {
      Variant& variant = (*reflected)[index].variants.front();
      if (!name.empty()) variant.name = name;
      (*entry_points)[index].variants.push_back(std::move(variant));
    }
  }
  return entry_points;
}

}  // namespace

Result<std::vector<EntryPoint>> derive_entry_points(Binary binary, std::deque<Binary>& storage) {
  const auto given = std::make_shared<const Module>(storage.emplace_back(std::move(binary)));
  const Module& module = *given;
  auto entry_points = derive_silently(given, storage);
  if (!entry_points || std::ranges::none_of(module.instructions(), [&](const Instruction& it) {
        return is_print(module, it);
      })) {
    return entry_points;
  }
  auto logged = with_prints_logged(module);
  if (!logged) return std::unexpected(logged.error());
  // The interface stays the silent one: no command is ordered against the log.
  auto printing =
      derive_silently(std::make_shared<Module>(storage.emplace_back(*std::move(logged))), storage);
  if (!printing) return printing;
  const std::vector<Usage> usages = find_usage(module);
  for (std::size_t index = 0; index < usages.size(); ++index) {
    if (!reaches(is_print, module, usages[index])) continue;
    std::vector<Variant>& added = (*printing)[index].variants;
    for (Variant& variant : added) {
      variant.name += "+printf";
      variant.prints = true;
    }
    std::vector<Variant>& variants = (*entry_points)[index].variants;
    variants.insert(variants.begin(), added.begin(), added.end());
  }
  return entry_points;
}

}  // namespace halyard::compiler::spirv
