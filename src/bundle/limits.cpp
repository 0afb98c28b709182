#include "bundle/limits.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <initializer_list>

namespace halyard::bundle {
namespace {

constexpr std::size_t kMaxEntryPoints = 16384;

struct Count {
  const char* of;
  std::size_t found;
  std::size_t most;
};

std::optional<std::string> first_over(std::initializer_list<Count> counts) {
  for (const auto& [of, found, most] : counts) {
    if (found <= most) continue;
    std::array<char, 96> text{};
    std::snprintf(text.data(), text.size(), "it has %zu %s, and the limit is %zu", found, of, most);
    return text.data();
  }
  return std::nullopt;
}

/// A fixed size counts as one.
std::size_t steps_in(std::span<const Size> sizes) {
  std::size_t steps = 0;
  for (const Size& size : sizes) steps += std::max<std::size_t>(size.steps.size(), 1);
  return steps;
}

std::optional<std::string> excess_in(const EntryPoint& entry) {
  std::size_t names = 0;
  for (const BindingInfo& binding : entry.bindings) names += binding.names.size();
  std::size_t steps = steps_in(entry.group_size) + steps_in(entry.array_lengths);
  for (const BindingInfo& binding : entry.bindings) steps += binding.array_length.steps.size();
  for (const auto* terms : {&entry.workgroup_memory, &entry.private_memory, &entry.task_payload}) {
    for (const MemoryTerm& term : *terms) steps += steps_in(term.lengths);
  }
  for (const Variant& variant : entry.variants) {
    for (const MatrixUse& use : variant.matrices) {
      for (const MatrixType& it : use.types) steps += steps_in({{it.rows, it.columns, it.scope}});
    }
  }
  return first_over({{"bindings", entry.bindings.size(), 4096},
                     {"names for bindings", names, 16384},
                     {"bytes of push constants", entry.push_size, kMaxPushSize},
                     {"push members", entry.push_members.size(), kMaxPushSize},
                     {"constants", entry.constants.size(), 4096},
                     {"steps in its sizes", steps, 65536},
                     {"inputs", entry.inputs.size(), kMaxVaryings},
                     {"outputs", entry.outputs.size(), kMaxVaryings},
                     {"variants", entry.variants.size(), 1024},
                     {"timed variants", entry.timed_variants.size(), 1024}});
}

}  // namespace

std::optional<std::string> find_excess(std::span<const EntryPoint> entry_points) {
  for (const EntryPoint& entry : entry_points) {
    if (const auto excess = excess_in(entry)) return "entry point '" + entry.name + "': " + *excess;
  }
  return first_over({{"entry points", entry_points.size(), kMaxEntryPoints}});
}

}  // namespace halyard::bundle
