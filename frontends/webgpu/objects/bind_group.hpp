#pragma once

#include <memory>
#include <vector>

#include "objects/layouts.hpp"

namespace halyard::webgpu {

struct GroupContent {
  std::uint64_t id = unique_id();
  std::shared_ptr<const LayoutContent> layout{};
  std::vector<Binding> bindings{};
  halyard::BindGroup native{};  ///< Made when it is first submitted, under the queue's lock.
};

/// What is in one slot of a bind group.
struct Bound {
  Ref<Resource> resource{};  ///< Null for a sampler.
  Part part{};
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

class BindGroup : public Child {
 public:
  BindGroup(Context& its_device, std::string_view label)
      : Child(Kind::bind_group, its_device, label) {}

  void create(const WGPUBindGroupDescriptor& descriptor);

  const LayoutContent& layout() const { return *content->layout; }
  /// That of its layout.
  std::uint64_t exclusive() const { return name.part; }
  /// The queue's lock must be held, and no resource may be destroyed.
  const halyard::BindGroup& native() const {
    if (!content->native) make_native();
    return content->native;
  }

  std::shared_ptr<GroupContent> content;
  std::vector<Bound> bound;  ///< One for each of the layout's slots.

 private:
  void make_native() const;
};

}  // namespace halyard::webgpu
