#pragma once

#include <compare>
#include <map>
#include <memory>
#include <mutex>

#include "halyard/texture.hpp"
#include "runtime/device/owned.hpp"

namespace halyard::detail {

/// As HalyardViewDesc.
struct ViewKey {
  std::uint32_t first_mip = 0;
  std::uint32_t mips = 0;
  std::uint32_t first_layer = 0;
  std::uint32_t layers = 0;
  TextureUsage usage{};
  Dimension dimension{};
  Aspect aspect{};
  Format format{};
  Swizzle swizzle{};

  auto operator<=>(const ViewKey&) const = default;
};

/// A backend's texture and its views. It does not keep the device alive.
class NativeTexture {
 public:
  /// The shape has passed check_shape. `native` is as in HalyardTextureDesc.
  static Result<std::unique_ptr<NativeTexture>> create(DeviceState& device, const char* label,
                                                       const TextureShape& shape,
                                                       TextureUsage usage,
                                                       const void* native = nullptr);
  /// `owner` keeps the handle valid, and is dropped after the views.
  NativeTexture(DeviceState& device, const TextureShape& its_shape, TextureUsage its_usage,
                HalyardTexture* its_handle, std::shared_ptr<void> owner,
                MemoryLedger::Entry entry = {})
      : shape(its_shape),
        usage(its_usage),
        handle(its_handle),
        memory(std::move(entry)),
        device_(device),
        owner_(std::move(owner)) {}

  /// Made on first use, and kept for the texture's life. Any thread may ask.
  Result<HalyardView*> view(const ViewKey& key);
  /// Retires the texture and its views. Only the shape and usage may be used afterwards.
  void free() noexcept;

  const TextureShape shape;
  const TextureUsage usage;
  HalyardTexture* const handle;
  MemoryLedger::Entry memory;  ///< Null for a Surface's or an application's.

 private:
  DeviceState& device_;
  std::shared_ptr<void> owner_;
  std::mutex mutex_;
  std::map<ViewKey, Owned<HalyardView>> views_;
};

}  // namespace halyard::detail
