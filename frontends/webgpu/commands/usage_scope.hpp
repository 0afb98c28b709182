#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "objects/bind_group.hpp"

namespace halyard::webgpu {

/// The uses of resources in one render pass or one dispatch. A subresource may be read in any
/// number of ways, or be one kind of writable storage any number of times, or be one attachment.
class UsageScope {
 public:
  enum class Usage : std::uint8_t { attachment, storage, write_only_storage, read };

  void add(const Resource& resource, Usage usage, const Part& part = {}) {
    uses_.push_back({&resource, usage, part});
  }
  void add(const BindGroup& group);
  void add(const UsageScope& other) {
    uses_.insert(uses_.end(), other.uses_.begin(), other.uses_.end());
  }

  void check();
  void clear() { uses_.clear(); }

 private:
  struct Use {
    const Resource* resource;
    Usage usage;
    Part part;

    auto operator<=>(const Use&) const = default;
  };

  std::vector<Use> uses_;
};

}  // namespace halyard::webgpu
