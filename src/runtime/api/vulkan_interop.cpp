// halyard/vulkan.hpp: checks what is in Vulkan's terms, and passes it on as the ABI's `native`.
#include <algorithm>
#include <array>
#include <mutex>

#include "backends/vulkan/formats.hpp"
#include "halyard/vulkan.hpp"
#include "runtime/api/device_impl.hpp"
#include "runtime/api/handover.hpp"
#include "runtime/api/opening.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/resources/buffer.hpp"

namespace halyard::vulkan {
namespace {

using detail::DeviceState;
using detail::fail;
using detail::Internals;
using detail::Name;

constexpr std::string_view kBackendName = "vulkan";

Result<> check_given(bool given, std::string_view what) {
  if (given) return {};
  return fail(ErrorCode::invalid_argument, {what, " is null"});
}

Result<> check_external(const ExternalDevice& external, bool made) {
  const Handles& it = external.handles;
  const std::initializer_list<std::pair<bool, const char*>> rules{
      {it.get_instance_proc_addr != nullptr, "get_instance_proc_addr"},
      {it.instance != VK_NULL_HANDLE, "the instance"},
      {it.physical_device != VK_NULL_HANDLE, "the physical device"},
      {!made || it.device != VK_NULL_HANDLE, "the device"},
      {!made || it.queue != VK_NULL_HANDLE, "the queue"},
      {!external.lock_queue == !external.unlock_queue, "just one of lock_queue and unlock_queue"},
      {std::ranges::count(external.instance_extensions, nullptr) == 0 &&
           std::ranges::count(external.extensions, nullptr) == 0,
       "an extension's name"}};
  for (const auto& [given, what] : rules) HALYARD_TRY(check_given(given, what));
  if (external.features.sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
    return fail(ErrorCode::invalid_argument, {"`features` has the wrong sType"});
  }
  if (made || it.device == VK_NULL_HANDLE) return {};
  return fail(ErrorCode::invalid_argument, {"features are requested before the device is created"});
}

Result<> check_vulkan(const std::shared_ptr<DeviceState>& device) {
  if (!device) return detail::empty_handle("Device");
  HALYARD_TRY(device->queues.check_not_inherited());
  if (device->info.backend == kBackendName && device->backend.table().interop != nullptr) return {};
  return fail(ErrorCode::unsupported, {Name{"device", device->info.name}, " of the backend ",
                                       device->info.backend, " has no Vulkan objects"});
}

Result<> describe_into(void* native, const std::shared_ptr<DeviceState>& device,
                       std::uint32_t type = 0, void* object = nullptr) {
  HALYARD_TRY(check_vulkan(device));
  device->backend.instance().interop().describe(device->backend.handle(), type, object, native);
  return {};
}

/// For a buffer or a texture.
Result<> describe_resource(void* native, const auto& state, std::uint32_t type, void* object) {
  HALYARD_TRY(check_vulkan(state.device));
  const detail::Destruction::Pin pin(state.device->destruction);
  HALYARD_TRY(state.check_not_destroyed());
  return describe_into(native, state.device, type, object);
}

Result<> describe_image(const halyard::Texture& texture, ExternalImage& image) {
  const auto& state = Internals::state(texture);
  if (!state) return detail::empty_handle("Texture");
  return describe_resource(&image, *state, HALYARD_OBJECT_TEXTURE, state->native->handle);
}

TextureUsage usage_from(VkImageUsageFlags flags) {
  constexpr auto kUses = std::to_array<std::pair<VkImageUsageFlags, TextureUsage>>({
      {VK_IMAGE_USAGE_SAMPLED_BIT, TextureUsage::sampled},
      {VK_IMAGE_USAGE_STORAGE_BIT, TextureUsage::storage},
      {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, TextureUsage::target},
      {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, TextureUsage::target},
  });
  TextureUsage usage{};
  for (const auto& [flag, use] : kUses) {
    if ((flags & flag) != 0) usage = usage | use;
  }
  return usage;
}

Result<halyard::Texture> texture_for(const std::shared_ptr<DeviceState>& device,
                                     const ExternalImage& external) {
  HALYARD_TRY(check_vulkan(device));
  HALYARD_TRY(check_given(external.image != VK_NULL_HANDLE, "its VkImage"));
  const TextureDesc desc{.label = external.label,
                         .format = format_of(external.format),
                         .size = external.size,
                         .dimension = external.dimension,
                         .mips = external.mips,
                         .samples = external.samples,
                         .usage = usage_from(external.usage)};
  if (desc.format == Format::none) {
    return fail(ErrorCode::unsupported, {"no Format stands for the VkFormat ",
                                         static_cast<std::uint32_t>(external.format)});
  }
  if (desc.usage == TextureUsage{} && (external.usage & kCopyUsage) == 0) {
    return fail(ErrorCode::invalid_argument, {"its usage allows nothing that a command does"});
  }
  auto texture = detail::allocate_texture(device, desc, &external);
  HALYARD_TRY(texture);
  Internals::state(*texture)->absence = detail::absence_of(*Internals::state(*texture));
  return texture;
}

Result<Fence> take_turn(const halyard::Device& handle, std::uint32_t direction,
                        const List<Semaphore>& semaphores, const List<TextureLayout>& textures) {
  const auto& device = Internals::state(handle);
  return detail::with_device(device, [&]() -> Result<Fence> {
    HALYARD_TRY(check_vulkan(device));
    std::vector<HalyardSemaphore> native;
    for (const auto& [semaphore, value] : semaphores) {
      HALYARD_TRY(check_given(semaphore != VK_NULL_HANDLE, "a VkSemaphore"));
      native.push_back({semaphore, value});
    }
    std::vector<detail::SharedTexture> shared;
    for (const auto& [texture, layout] : textures) {
      detail::TextureState* state = Internals::state(texture).get();
      if (state == nullptr) return detail::empty_handle("Texture");
      if (state->device != device) return detail::other_device(state->name());
      if (direction == HALYARD_HANDOVER_LEAVE &&
          (layout == VK_IMAGE_LAYOUT_UNDEFINED || layout == VK_IMAGE_LAYOUT_PREINITIALIZED)) {
        return fail(ErrorCode::invalid_argument,
                    {state->name(), " cannot leave in an undefined or preinitialized layout"});
      }
      shared.push_back({state, static_cast<std::uint64_t>(layout)});
    }
    const auto point = detail::hand_over(detail::impl_of(device), direction, native, shared);
    HALYARD_TRY(point);
    return Internals::fence(device, *point);
  });
}

/// For std::scoped_lock.
struct MainQueue {
  const detail::BackendDevice& backend;

  void lock() const { backend.instance().interop().lock_queue(backend.handle()); }
  void unlock() const { backend.instance().interop().unlock_queue(backend.handle()); }
};

}  // namespace

Result<> request_features(ExternalDevice& external, const DeviceDesc& desc) {
  return detail::guarded([&]() -> Result<> {
    HALYARD_TRY(check_external(external, false));
    return detail::request_for_device(kBackendName, &external, desc);
  });
}

Result<halyard::Device> adopt_device(const ExternalDevice& external, const DeviceDesc& desc) {
  return detail::guarded([&]() -> Result<halyard::Device> {
    HALYARD_TRY(check_external(external, true));
    return detail::adopt_device(kBackendName, &external, desc);
  });
}

Result<Handles> handles(const halyard::Device& device) {
  return detail::guarded([&]() -> Result<Handles> {
    Handles all;
    HALYARD_TRY(describe_into(&all, Internals::state(device)));
    return all;
  });
}

Result<> with_queue(const halyard::Device& device, const std::function<void(VkQueue)>& use) {
  Handles all;
  Result<> ready = detail::guarded([&]() -> Result<> {
    HALYARD_TRY(check_given(static_cast<bool>(use), "the function"));
    return describe_into(&all, Internals::state(device));
  });
  if (!ready) return ready;
  const MainQueue queue{Internals::state(device)->backend};
  const std::scoped_lock lock(queue);
  use(all.queue);
  return {};
}

Result<halyard::Buffer> adopt_buffer(const halyard::Device& device,
                                     const ExternalBuffer& external) {
  const auto& state = Internals::state(device);
  return detail::with_device(state, [&]() -> Result<halyard::Buffer> {
    HALYARD_TRY(check_vulkan(state));
    if (external.buffer == VK_NULL_HANDLE) {
      return fail(ErrorCode::invalid_argument,
                  {Name{"buffer", external.label}, ": its VkBuffer is null"});
    }
    return detail::adopt_buffer(state, external.label, external.size, &external);
  });
}

Result<halyard::Texture> adopt_image(const halyard::Device& device, const ExternalImage& external) {
  const auto& state = Internals::state(device);
  return detail::with_device(state, [&]() -> Result<halyard::Texture> {
    auto texture = texture_for(state, external);
    if (!texture) return fail({Name{"texture", external.label}}, texture.error());
    return texture;
  });
}

Result<VkBuffer> handle(const halyard::Buffer& buffer) {
  return detail::guarded([&]() -> Result<VkBuffer> {
    const auto& state = Internals::state(buffer);
    if (!state) return detail::empty_handle("Buffer");
    ExternalBuffer it;
    HALYARD_TRY(describe_resource(&it, *state, HALYARD_OBJECT_BUFFER, state->memory.buffer.get()));
    return it.buffer;
  });
}

Result<VkImage> handle(const halyard::Texture& texture) {
  return detail::guarded([&]() -> Result<VkImage> {
    ExternalImage it;
    HALYARD_TRY(describe_image(texture, it));
    return it.image;
  });
}

Result<VkFormat> image_format(const halyard::Texture& texture) {
  return detail::guarded([&]() -> Result<VkFormat> {
    ExternalImage it;
    HALYARD_TRY(describe_image(texture, it));
    return it.format;
  });
}

Result<Fence> enter(const halyard::Device& device, const EnterDesc& desc) {
  return take_turn(device, HALYARD_HANDOVER_ENTER, desc.wait, desc.textures);
}

Result<Fence> leave(const halyard::Device& device, const LeaveDesc& desc) {
  return take_turn(device, HALYARD_HANDOVER_LEAVE, desc.signal, desc.textures);
}

}  // namespace halyard::vulkan
