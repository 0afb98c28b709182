#pragma once

#include <memory>
#include <vector>

#include "objects/context.hpp"
#include "rules/binding_rules.hpp"

namespace halyard::webgpu {

struct LayoutContent {
  std::uint64_t id = unique_id();
  std::vector<BindingSlot> slots{};
  std::vector<std::uint32_t> dynamic{};  ///< The indices of the slots that take an offset.
  halyard::BindGroupLayout native{};

  /// Two of these may be equal though they are not the same, if one has left the cache.
  bool equals(const LayoutContent& other) const { return this == &other || slots == other.slots; }
};

using LayoutList = std::vector<std::shared_ptr<const LayoutContent>>;

/// Checks the slots, unless they were seen before.
std::shared_ptr<const LayoutContent> intern_layout(Context& device, std::vector<BindingSlot> slots);

/// Checks the layouts of one pipeline together.
void check_layouts(const LayoutList& groups, const Caps& caps);

class BindGroupLayout : public Child {
 public:
  BindGroupLayout(Context& its_device, std::string_view label)
      : Child(Kind::bind_group_layout, its_device, label) {}

  void create(const WGPUBindGroupLayoutDescriptor& descriptor);

  std::shared_ptr<const LayoutContent> content;
  /// If it is part of an automatic layout, Pipeline::exclusive of the only pipeline that it serves.
  std::uint64_t exclusive = 0;
  bool is_automatic = false;
};

struct PipelineLayoutContent {
  LayoutList groups{};
  std::uint32_t immediate_size = 0;
};

class PipelineLayout : public Child {
 public:
  PipelineLayout(Context& its_device, std::string_view label)
      : Child(Kind::pipeline_layout, its_device, label) {}

  void create(const WGPUPipelineLayoutDescriptor& descriptor);

  PipelineLayoutContent content;
};

}  // namespace halyard::webgpu
