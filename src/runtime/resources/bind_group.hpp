#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/pipelines/bindable.hpp"
#include "runtime/resources/buffer.hpp"
#include "runtime/resources/texture.hpp"
#include "runtime/resources/texture_bindings.hpp"
#include "runtime/rules/range_rules.hpp"

namespace halyard::detail {

class Tables;

/// Checked bindings and their descriptor sets: either all of a pipeline's, or those of a layout.
struct BindGroupState {
  /// It repeats what a command needs to know of its buffer, which saves a cache miss on each.
  struct Entry {
    std::uint64_t buffer_id = 0;  ///< Zero for a binding that is unused, or no buffer.
    HalyardBuffer* buffer = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Touched touched{};
    std::uint32_t max_offset = 0;  ///< The largest dynamic offset that stays within the buffer.
    std::uint32_t alignment = 1;   ///< Of a dynamic offset.
    HalyardSpan images{};
    Filtering filtering{};
  };

  std::shared_ptr<DeviceState> device;
  std::shared_ptr<const Bindable> pipeline;  ///< Null if it was made for a layout.
  BindGroupLayout layout;                    ///< In the order of `dynamic_first`.
  std::uint32_t dynamic_count = 0;
  bool has_unfilterable = false;
  std::vector<Entry> entries;  ///< For each of the pipeline's bindings, or the layout's.
  std::vector<std::shared_ptr<BufferState>> buffers;
  std::vector<Image> images;
  std::vector<std::shared_ptr<TextureState>> textures;
  std::vector<std::shared_ptr<SamplerState>> samplers;
  /// If the device has sets: the layout's one, or each of the pipeline's. With tables it is null,
  /// as each version has its own.
  std::vector<Owned<HalyardGroup>> handles;
  std::shared_ptr<Tables> tables;  ///< Null if its layout has none.
  std::string label;

  Name name() const { return {"bind group", label}; }
  /// For a group that was made for a pipeline.
  Result<> check_serves(const Bindable& other) const;
};

/// Checks a binding that is given a range.
Result<BindGroupState::Entry> buffer_entry(const Binding& binding, const BindingInfo& declared,
                                           DeviceState& device);

/// A descriptor set for a group that has a layout, with all but its tables written.
Result<Owned<HalyardGroup>> write_layout_set(const BindGroupState& group);

Result<> set_up(BindGroupState& group, const BindGroupDesc& desc,
                const std::shared_ptr<DeviceState>& device);

}  // namespace halyard::detail
