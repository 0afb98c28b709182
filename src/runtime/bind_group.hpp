#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/kernel.hpp"
#include "runtime/range_rules.hpp"

namespace halyard::detail {

struct BindGroupState {
  /// It repeats what a dispatch needs to know of its buffer, which saves a cache miss on each.
  struct Entry {
    std::uint64_t buffer_id = 0;  ///< Zero for a binding that the kernel never uses.
    HalyardBuffer* buffer = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Touched touched;
  };

  std::shared_ptr<KernelState> kernel;
  std::vector<Entry> entries;
  std::vector<std::shared_ptr<BufferState>> buffers;
  /// One for each of the kernel's sets, if the device has sets.
  std::vector<Owned<HalyardGroup>> handles;
  std::string label;

  Name name() const { return {"bind group", label}; }
  Result<> check_serves(const KernelState& other) const;
};

}  // namespace halyard::detail
