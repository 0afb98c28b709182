#include "commands/usage_scope.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace halyard::webgpu {
namespace {

UsageScope::Usage usage_of(BindingType type) {
  using enum UsageScope::Usage;
  if (type == BindingType::write_only_texture) return write_only_storage;
  return is_writable(type) ? storage : read;
}

}  // namespace

void UsageScope::add(const BindGroup& group) {
  const std::vector<BindingSlot>& slots = group.layout().slots;
  for (std::size_t index = 0; index < slots.size(); ++index) {
    const Bound& it = group.bound[index];
    if (it.resource) add(*it.resource, usage_of(slots[index].type), it.part);
  }
}

void UsageScope::check() {
  constexpr std::array kHow{"as a writable attachment", "as writable storage",
                            "as write-only storage", "read-only"};
  // After this, a resource's writes come before its reads.
  std::ranges::sort(uses_);
  const auto repeats = std::ranges::unique(uses_);
  uses_.erase(repeats.begin(), repeats.end());
  for (auto first = uses_.begin(); first != uses_.end(); ++first) {
    if (first->usage == Usage::read) continue;
    for (auto second = first + 1; second != uses_.end() && second->resource == first->resource;
         ++second) {
      require(second->usage == first->usage || !second->part.overlaps(first->part),
              "{} is used both {} and {}", *first->resource,
              kHow.at(std::to_underlying(first->usage)),
              kHow.at(std::to_underlying(second->usage)));
    }
  }
}

}  // namespace halyard::webgpu
