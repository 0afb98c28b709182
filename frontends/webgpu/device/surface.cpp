#include "device/surface.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/chain.hpp"
#include "base/log.hpp"
#include "rules/enums.hpp"
#include "rules/formats.hpp"

namespace halyard::webgpu {
namespace {

constexpr WGPUTextureUsage kBindable =
    WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding;
constexpr WGPUTextureUsage kSurfaceUsages = kBindable | WGPUTextureUsage_RenderAttachment |
                                            WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst;
/// In the order of Vsync.
constexpr std::array kPresentModes{WGPUPresentMode_Fifo, WGPUPresentMode_Mailbox,
                                   WGPUPresentMode_Immediate};

NativeWindow window_in(const WGPUChainedStruct& source) {
  const auto as = [&]<class T>(std::type_identity<T>) -> const T& {
    return reinterpret_cast<const T&>(source);
  };
  switch (source.sType) {
    case WGPUSType_SurfaceSourceXlibWindow: {
      const auto& it = as(std::type_identity<WGPUSurfaceSourceXlibWindow>());
      return XlibWindow{it.display, it.window};
    }
    case WGPUSType_SurfaceSourceXCBWindow: {
      const auto& it = as(std::type_identity<WGPUSurfaceSourceXCBWindow>());
      return XcbWindow{it.connection, it.window};
    }
    case WGPUSType_SurfaceSourceWaylandSurface: {
      const auto& it = as(std::type_identity<WGPUSurfaceSourceWaylandSurface>());
      return WaylandWindow{it.display, it.surface};
    }
    case WGPUSType_SurfaceSourceWindowsHWND: {
      const auto& it = as(std::type_identity<WGPUSurfaceSourceWindowsHWND>());
      return Win32Window{it.hinstance, it.hwnd};
    }
    case WGPUSType_SurfaceSourceMetalLayer:
      return MetalLayer{as(std::type_identity<WGPUSurfaceSourceMetalLayer>()).layer};
    case WGPUSType_SurfaceSourceAndroidNativeWindow:
      return AndroidWindow{as(std::type_identity<WGPUSurfaceSourceAndroidNativeWindow>()).window};
    default: fail("the sType {:#010x} is no kind of window", std::to_underlying(source.sType));
  }
}

ColorSpace color_space_in(const WGPUChainedStruct* chain) {
  const auto* it =
      find_in_chain<WGPUSurfaceColorManagement>(chain, WGPUSType_SurfaceColorManagement);
  if (it == nullptr) return ColorSpace::srgb;
  if (it->colorSpace == WGPUPredefinedColorSpace_DisplayP3) return ColorSpace::display_p3;
  return it->toneMappingMode == WGPUToneMappingMode_Extended ? ColorSpace::extended_srgb
                                                             : ColorSpace::srgb;
}

Vsync vsync_of(WGPUPresentMode mode, const SurfaceSupport& support) {
  if (mode == WGPUPresentMode_Undefined) return Vsync::on;
  const auto vsync =
      static_cast<Vsync>(std::ranges::find(kPresentModes, mode) - kPresentModes.begin());
  require(std::ranges::count(support.vsyncs, vsync) != 0,
          "the present mode {} is not among its capabilities", std::to_underlying(mode));
  return vsync;
}

}  // namespace

Surface::Surface(const WGPUSurfaceDescriptor& descriptor)
    : Object(Kind::surface, label_of(&descriptor)),
      window_(window_in(required(descriptor.nextInChain, "the chained window"))) {}

Surface::~Surface() { unconfigure(); }

SurfaceCapabilities Surface::capabilities(Adapter& adapter) {
  const std::scoped_lock lock(mutex_);
  if (!device_ && native_device_ != adapter.probe()) {
    native_device_ = {};
    native_ = {};
    native_ = must(adapter.probe().create_surface({.label = label(), .window = window_}));
    native_device_ = adapter.probe();
  }
  const SurfaceSupport& support = native_.support();
  SurfaceCapabilities it{kSurfaceUsages};
  for (const Format format : native_.formats()) {
    if (webgpu_format(format) != WGPUTextureFormat_Undefined)
      it.formats.push_back(webgpu_format(format));
  }
  for (const Vsync vsync : support.vsyncs)
    it.present_modes.push_back(kPresentModes.at(std::to_underlying(vsync)));
  for (const AlphaMode mode : support.alpha_modes)
    it.alpha_modes.push_back(static_cast<WGPUCompositeAlphaMode>(mode));
  return it;
}

void Surface::configure(const WGPUSurfaceConfiguration& config) {
  const std::scoped_lock lock(mutex_);
  Device& device = required(from(config.device), "the device");
  end_frame();
  device_ = {};
  free_offscreen();
  if (device.guard("configuring", *this, [&] { apply(device, config); })) device_ = &device;
}

void Surface::apply(Device& device, const WGPUSurfaceConfiguration& config) {
  check_chain(config.nextInChain, WGPUSType_SurfaceColorManagement,
              WGPUSType_SurfaceConfigurationExtras);
  require_flags("its usage", config.usage, kSurfaceUsages);
  const auto views = items_of(config.viewFormats, config.viewFormatCount, "viewFormats");
  view_formats_.assign(views.begin(), views.end());
  descriptor_ = {.usage = config.usage,
                 .size = {config.width, config.height, 1},
                 .format = config.format,
                 .mipLevelCount = 1,
                 .sampleCount = 1,
                 .viewFormatCount = view_formats_.size(),
                 .viewFormats = view_formats_.data()};
  const TextureShape shape = check_texture(descriptor_, device.caps).shape;
  device.require_alive();
  const auto* extras = find_in_chain<WGPUSurfaceConfigurationExtras>(
      config.nextInChain, WGPUSType_SurfaceConfigurationExtras);
  if (native_device_ != device.native || extras != nullptr) {
    SurfaceDesc desc{.window = window_, .size = shape.size};
    if (extras != nullptr) desc.frames_in_flight = std::max(extras->desiredMaximumFrameLatency, 1U);
    native_device_ = {};
    native_ = {};
    native_ = must(device.native.create_surface(desc));
    native_device_ = device.native;
  }
  require(config.alphaMode <= WGPUCompositeAlphaMode_Inherit, "the alpha mode is unknown");
  native_.set_vsync(vsync_of(config.presentMode, native_.support()));
  must(native_.configure({.format = shape.format,
                          .color_space = color_space_in(config.nextInChain),
                          .alpha = static_cast<AlphaMode>(config.alphaMode)}));
  native_.resize(shape.size);
  direct_id_ = unique_id();
  offscreen_id_ = unique_id();
}

// The program may destroy the window next, so nothing may be left of the swapchain.
void Surface::unconfigure() {
  const std::scoped_lock lock(mutex_);
  end_frame();
  if (device_) device_->queue.cache.clear();
  native_ = {};
  free_offscreen();
  if (native_device_) std::ignore = std::exchange(native_device_, {}).wait_idle();
  device_ = {};
}

WGPUSurfaceGetCurrentTextureStatus Surface::acquire() {
  device_->require_alive();
  Result<halyard::Texture> acquired = native_.acquire();
  if (!acquired && acquired.error().code == ErrorCode::unavailable)
    return WGPUSurfaceGetCurrentTextureStatus_Lost;
  acquired_ = must(std::move(acquired));
  if (!acquired_) return WGPUSurfaceGetCurrentTextureStatus_Timeout;

  auto frame = Ref<Texture>::make(*device_, label());
  frame->describe_as(descriptor_);
  const bool fits_window = acquired_.shape().size == frame->info.shape.size;
  if (fits_window && (descriptor_.usage & kBindable) == 0 &&
      frame->info.shape.view_format == Format::none) {
    frame->owner = Texture::Owner::swapchain;
    frame->native = acquired_;
    frame->name.id = direct_id_;
  } else {
    if (!offscreen_) offscreen_ = frame->allocate();
    frame->owner = Texture::Owner::surface;
    frame->native = offscreen_;
    frame->name.id = offscreen_id_;
  }
  frame->valid = frame->needs_zeros = true;
  frame_ = std::move(frame);
  return fits_window ? WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal
                     : WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal;
}

WGPUSurfaceTexture Surface::current_texture() {
  const std::scoped_lock lock(mutex_);
  if (!frame_) {
    status_ = WGPUSurfaceGetCurrentTextureStatus_Error;
    if (const Ref<Device> device = device_) {
      device->guard("getting a texture from", *this, [&] { status_ = acquire(); });
    } else {
      write_log(WGPULogLevel_Error,
                fmt::format("{} is not configured, so it has no texture", *this));
    }
  }
  return {.texture = handle_of(Ref(frame_).leak()), .status = status_};
}

// Cached Programs and bind groups may still have its handle.
void Surface::free_offscreen() {
  if (offscreen_) std::ignore = std::exchange(offscreen_, {}).destroy();
}

void Surface::end_frame() {
  const Ref<Texture> frame = std::exchange(frame_, {});
  acquired_ = {};
  if (!frame) return;
  Device& device = Device::of(*frame);
  device.guard("ending a frame of", *this, [&] { device.queue.destroy(*frame); });
  if (frame->owner != Texture::Owner::swapchain) return;
  // The program may keep the texture for longer than the window. No bind group reads this handle.
  device.queue.locked([&](Timeline&) { frame->native = {}; });
}

bool Surface::present() {
  const std::scoped_lock lock(mutex_);
  if (!frame_) {
    write_log(WGPULogLevel_Error, fmt::format("{} has no current texture to present", *this));
    return false;
  }
  const Ref<Device> device = device_;
  const bool presented = device->guard("presenting", *this, [&] {
    device->queue.locked([&](Timeline& timeline) {
      timeline.initialise(*frame_);
      if (frame_->owner == Texture::Owner::swapchain) return timeline.flush();
      const Extent own = offscreen_.shape().size;
      const Extent window = acquired_.shape().size;
      Graph copy;
      if (own != window)
        zero_texture(copy, acquired_, {acquired_.shape(), WGPUTextureUsage_RenderAttachment},
                     {.mips = 1, .layers = 1});
      copy.copy(
          offscreen_, acquired_,
          {.size = {std::min(own.width, window.width), std::min(own.height, window.height), 1}});
      timeline.submit(copy, {});
    });
    must(native_.present());
  });
  end_frame();
  return presented;
}

}  // namespace halyard::webgpu
