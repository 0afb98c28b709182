#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/kernel.hpp"
#include "runtime/range_rules.hpp"

namespace halyard::detail {

struct BindGroupState {
  struct Entry {
    std::shared_ptr<BufferState> buffer;  ///< Null for a binding that the kernel never uses.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Touched touched;
  };

  std::shared_ptr<KernelState> kernel;
  std::vector<Entry> entries;
  Owned<HalyardGroup> handle;  ///< Null if it has no descriptors, or the device has no sets.
  std::string label;

  Name name() const { return {"bind group", label}; }
  Result<> check_serves(const KernelState& other) const;
};

}  // namespace halyard::detail
