#pragma once

#include <span>
#include <vector>

#include "runtime/device/owned.hpp"

namespace halyard::detail {

/// The memory for transients of one-shot submissions to one queue. Those run one after another, so
/// all of them can share it.
class TransientHeaps {
 public:
  explicit TransientHeaps(DeviceState& device) : device_(device) {}

  /// Appends a heap of at least each size to `resources`. A large heap that has long been mostly
  /// unused is given back. So is one that is too small, unless the caller has yet to submit work
  /// that uses it: then it gives `replaced`, which takes them.
  Result<> provide(std::span<const std::uint64_t> sizes, std::vector<HalyardResource>& resources,
                   std::vector<Allocation>* replaced);
  /// False if there was nothing to give back.
  bool release();

 private:
  struct Heap {
    Allocation memory;
    std::uint32_t underused = 0;  ///< For so many submissions in a row.
  };

  DeviceState& device_;
  std::vector<Heap> heaps_;
};

}  // namespace halyard::detail
