#include "runtime/submit/transient_heaps.hpp"

#include <algorithm>
#include <bit>

#include "runtime/device/device.hpp"

namespace halyard::detail {
namespace {

/// Up to this size a heap grows by doubling and is always kept. Past it, that would waste too much.
constexpr std::uint64_t kLarge = std::uint64_t{64} << 20;
constexpr std::uint32_t kHeapPatience = 256;

}  // namespace

Result<> TransientHeaps::provide(std::span<const std::uint64_t> sizes,
                                 std::vector<HalyardResource>& resources,
                                 std::vector<Allocation>* replaced) {
  if (heaps_.size() < sizes.size()) heaps_.resize(sizes.size());
  for (std::size_t index = 0; index < heaps_.size(); ++index) {
    auto& [memory, underused] = heaps_[index];
    const std::uint64_t needed = index < sizes.size() ? sizes[index] : 0;
    underused = memory.size > kLarge && needed < memory.size / 2 ? underused + 1 : 0;
    if (memory.size < needed || underused > kHeapPatience) {
      if (replaced != nullptr) replaced->push_back(std::move(memory));
      memory = {};
    }
    if (needed == 0) continue;

    if (!memory.buffer) {
      const std::uint64_t size = std::min(
          {std::bit_ceil(needed), plan::align_up(needed, kLarge), device_.planning.heaps.max_size});
      auto made = device_.allocate("one-shot transients", size, Intent::device);
      HALYARD_TRY(made);
      memory = std::move(*made);
      device_.count({.transient_bytes = size});
    }
    resources.push_back({.buffer = memory.buffer.get()});
  }
  return {};
}

bool TransientHeaps::release() {
  const bool had_any =
      std::ranges::any_of(heaps_, [](const Heap& it) { return it.memory.size > 0; });
  heaps_.clear();
  return had_any;
}

}  // namespace halyard::detail
