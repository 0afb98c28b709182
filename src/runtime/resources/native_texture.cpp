#include "runtime/resources/native_texture.hpp"

#include "runtime/device/device.hpp"
#include "runtime/rules/texture_rules.hpp"

namespace halyard::detail {

static_assert(std::to_underlying(TextureUsage::storage) == HALYARD_FORMAT_STORAGE);

Result<std::unique_ptr<NativeTexture>> NativeTexture::create(DeviceState& device, const char* label,
                                                             const TextureShape& shape,
                                                             TextureUsage usage,
                                                             const void* native) {
  const HalyardTextureDesc desc{.struct_size = sizeof(HalyardTextureDesc),
                                .format = std::to_underlying(shape.format),
                                .dimension = std::to_underlying(shape.dimension),
                                .size = {shape.size.width, shape.size.height, shape.size.depth},
                                .mips = shape.mips,
                                .samples = shape.samples,
                                .usage = std::to_underlying(usage),
                                .label = label,
                                .native = native,
                                .view_format = std::to_underlying(shape.view_format)};
  HalyardTextureInfo made{.struct_size = sizeof(HalyardTextureInfo)};
  const auto create = [&] { return device.call(&HalyardGraphics::create_texture, &desc, &made); };
  const Result<> created = native != nullptr ? create() : device.finding_memory(create);
  if (!created)
    return fail({native != nullptr ? "adopting " : "allocating ", describe(shape)},
                created.error());
  Owned<HalyardTexture> owner(made.texture, Retire(device.queues));
  return std::make_unique<NativeTexture>(
      device, shape, usage, made.texture, std::move(owner),
      native != nullptr ? nullptr : device.ledger.add(made.heap, label, made.memory_size));
}

void NativeTexture::free() noexcept {
  views_.clear();
  owner_.reset();
  memory.reset();
}

Result<HalyardView*> NativeTexture::view(const ViewKey& key) {
  const std::scoped_lock lock(mutex_);
  Owned<HalyardView>& view = views_[key];
  if (view) return view.get();
  const auto channel = [&](std::size_t index) { return std::to_underlying(key.swizzle[index]); };
  const HalyardViewDesc desc{.struct_size = sizeof(HalyardViewDesc),
                             .usage = std::to_underlying(key.usage),
                             .texture = handle,
                             .part = {key.first_mip, key.mips, key.first_layer, key.layers},
                             .dimension = std::to_underlying(key.dimension),
                             .aspect = std::to_underlying(key.aspect),
                             .format = std::to_underlying(key.format),
                             .swizzle = {channel(0), channel(1), channel(2), channel(3)}};
  auto made = device_.create<HalyardView>(&HalyardGraphics::create_view, &desc);
  HALYARD_TRY(made);
  view = std::move(*made);
  return view.get();
}

}  // namespace halyard::detail
