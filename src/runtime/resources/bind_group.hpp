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

struct BindGroupState {
  /// It repeats what a dispatch needs to know of its buffer, which saves a cache miss on each.
  struct Entry {
    std::uint64_t buffer_id = 0;  ///< Zero for a binding that is unused, or no buffer.
    HalyardBuffer* buffer = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Touched touched;
  };

  std::shared_ptr<const Bindable> pipeline;
  std::vector<Entry> entries;
  std::vector<std::shared_ptr<BufferState>> buffers;
  BoundImages images;
  std::vector<std::shared_ptr<TextureState>> textures;
  std::vector<std::shared_ptr<SamplerState>> samplers;
  /// One for each of the pipeline's sets, if the device has sets.
  std::vector<Owned<HalyardGroup>> handles;
  std::string label;

  Name name() const { return {"bind group", label}; }
  Result<> check_serves(const Bindable& other) const;
};

Result<> set_up(BindGroupState& group, const BindGroupDesc& desc, DeviceState& device);

}  // namespace halyard::detail
