#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "runtime/device/destruction.hpp"
#include "runtime/resources/native_texture.hpp"
#include "runtime/rules/texture_rules.hpp"

namespace halyard::detail {

struct TextureState final : Destroyable {
  TextureState(std::shared_ptr<DeviceState> owner, std::string_view its_label,
               std::unique_ptr<NativeTexture> its_native);

  const std::shared_ptr<DeviceState> device;
  const std::uint64_t id;  ///< From the same series as buffers'.
  const std::string label;
  const std::unique_ptr<NativeTexture> native;
  /// Until its first submission, which is made before any other thread can see it.
  bool is_new = false;
  bool of_surface = false;
  std::atomic<bool> presented = false;  ///< And not acquired again since.
  /// While the application has it: what keeps work off it.
  std::shared_ptr<void> absence;

  Name name() const override { return {"texture", label}; }
  Result<> check_not_presented() const;
  /// For what outlives a frame, such as `a bind group`.
  Result<> check_lasts(std::string_view holder) const;

 private:
  void free_memory() noexcept override { native->free(); }
};

/// Checks `desc` and allocates the texture, but leaves its contents undefined. With `native`, it
/// wraps an application's texture instead, whose contents stay and whose usage is as given.
Result<Texture> allocate_texture(const std::shared_ptr<DeviceState>& device,
                                 const TextureDesc& desc, const void* native = nullptr);

/// A view that passes check_view and is not a graph's, nor another device's, nor destroyed.
Result<Viewed> view_of_texture(const TextureView& view, const DeviceState& device);

}  // namespace halyard::detail
