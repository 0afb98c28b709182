#include "compiler/spirv/timed_variants.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "compiler/spirv/capabilities.hpp"
#include "compiler/spirv/clock_probes.hpp"
#include "compiler/spirv/declarations.hpp"

namespace halyard::compiler::spirv {
namespace {

/// The variants that have one module as their code.
using Sharers = std::vector<std::pair<EntryPoint*, const Variant*>>;

void time_module(const Sharers& sharers, std::deque<Binary>& storage) {
  auto words = decode(sharers.front().second->code);
  if (!words) return;
  const Binary original{std::move(*words)};
  PushOffsets offsets;
  for (const auto& [entry, variant] : sharers) {
    offsets[variant->symbol] = (entry->push_size + 7) / 8 * 8;
  }
  auto probed = add_clock_probes(Module(original), offsets);
  if (!probed) return;

  const Module module(storage.emplace_back(std::move(*probed)));
  const std::vector<std::string> capabilities = required_capabilities(module);
  for (const auto& [entry, variant] : sharers) {
    Variant& timed = entry->timed_variants.emplace_back(*variant);
    timed.capabilities = capabilities;
    replace_code(timed, original.words, module);
  }
}

}  // namespace

void add_timed_variants(std::span<EntryPoint> entry_points, std::deque<Binary>& storage) {
  std::map<const std::byte*, Sharers> modules;
  for (EntryPoint& entry : entry_points) {
    if (entry.stage != Stage::compute) continue;
    for (const Variant& variant : entry.variants) {
      modules[variant.code.data()].emplace_back(&entry, &variant);
    }
  }
  for (const auto& [code, sharers] : modules) time_module(sharers, storage);
  // The map's order is that of addresses, and equal input has to give equal bytes.
  for (EntryPoint& entry : entry_points) {
    std::ranges::sort(entry.timed_variants, {}, [&](const Variant& timed) {
      return std::ranges::find(entry.variants, timed.name, &Variant::name);
    });
  }
}

}  // namespace halyard::compiler::spirv
