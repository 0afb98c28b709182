// Takes a module through all that packing does to it: validation, reflection, the portable and
// timed variants, and the preparation for GLSL ES.
#include <deque>
#include <tuple>
#include <utility>

#include <spirv/unified1/spirv.hpp11>

#include "bundle/check.hpp"
#include "bundle/limits.hpp"
#include "bundle/read.hpp"
#include "bundle/write.hpp"
#include "compiler/glsl_es/arithmetic.hpp"
#include "compiler/glsl_es/naming.hpp"
#include "compiler/spirv/binary.hpp"
#include "compiler/spirv/timed_variants.hpp"
#include "compiler/spirv/variants.hpp"
#include "target.hpp"

namespace halyard::fuzz {
namespace {

namespace spirv = compiler::spirv;

/// The runtime overwrites these words unseen, so each has to be the value of its decoration.
void check_sites(const EntryPoint& entry, const Variant& variant) {
  const spirv::Words words = spirv::decode(variant.code).value();
  const auto holds = [&](std::uint32_t at, spv::Decoration decoration, std::uint32_t value) {
    return at >= spirv::kHeaderWords + 3 && words[at] == value &&
           words[at - 1] == std::to_underlying(decoration) &&
           words[at - 3] == (4 << spv::WordCountShift | std::to_underlying(spv::Op::OpDecorate));
  };
  for (const BindingSite& site : variant.binding_sites) {
    const BindingInfo& binding = entry.bindings[site.index];
    require(holds(site.set_word, spv::Decoration::DescriptorSet, binding.set) &&
                holds(site.binding_word, spv::Decoration::Binding, binding.binding),
            "a binding site is not at its binding's numbers");
  }
}

void pack(Bytes input) {
  auto words = spirv::decode(input);
  if (!words) return;
  const auto binary = spirv::validate(std::move(*words));
  if (!binary) return;
  std::deque<spirv::Binary> storage;
  auto entry_points = spirv::derive_entry_points(*binary, storage);
  if (!entry_points) return;
  spirv::add_timed_variants(*entry_points, storage);
  if (bundle::find_excess(*entry_points) || bundle::find_inconsistency(*entry_points)) return;
  require(bundle::read(bundle::write(*entry_points)).has_value(), "its bundle is refused");

  for (const EntryPoint& entry : *entry_points) {
    for (const Variant& variant : entry.variants) check_sites(entry, variant);
    for (const Variant& variant : entry.timed_variants) check_sites(entry, variant);
    if (compiler::glsl_es::needs_table(entry)) continue;
    if (const auto named = compiler::glsl_es::name_interface(entry, entry.variants.back())) {
      std::ignore = compiler::glsl_es::has_precise(named->words);
      std::ignore = compiler::glsl_es::without_fma(named->words);
    }
  }
}

}  // namespace
}  // namespace halyard::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  halyard::fuzz::pack(std::as_bytes(std::span(data, size)));
  return 0;
}
