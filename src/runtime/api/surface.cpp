#include <algorithm>
#include <array>
#include <utility>

#include "runtime/api/device_impl.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/resources/texture.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/rules/surface_choices.hpp"

namespace halyard {
namespace detail {
namespace {

/// With more, a swapchain could have more textures than a Program keeps recordings by default.
constexpr std::uint32_t kMaxFramesInFlight = 4;
/// A window that is being dragged to a new size can outgrow each swapchain as it is made.
constexpr int kAcquireAttempts = 3;

struct DescribeWindow {
  static HalyardSurfaceDesc of(const char* system, void* display, std::uint64_t window) {
    return {sizeof(HalyardSurfaceDesc), system, display, window};
  }
  static std::uint64_t number(void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

  auto operator()(std::monostate /*none*/) const { return of(nullptr, nullptr, 0); }
  auto operator()(XlibWindow it) const { return of("xlib", it.display, it.window); }
  auto operator()(XcbWindow it) const { return of("xcb", it.connection, it.window); }
  auto operator()(WaylandWindow it) const { return of("wayland", it.display, number(it.surface)); }
  auto operator()(AndroidWindow it) const { return of("android", nullptr, number(it.window)); }
  auto operator()(Win32Window it) const { return of("win32", it.instance, number(it.window)); }
  auto operator()(MetalLayer it) const { return of("metal", nullptr, number(it.layer)); }
};

Result<HalyardSurfaceDesc> describe_window(const NativeWindow& window) {
  const HalyardSurfaceDesc desc = std::visit(DescribeWindow{}, window);
  if (desc.system == nullptr) return fail(ErrorCode::invalid_argument, {"it is given no window"});
  const bool has_display =
      !std::holds_alternative<MetalLayer>(window) && !std::holds_alternative<AndroidWindow>(window);
  if (desc.window == 0 || (has_display && desc.display == nullptr)) {
    return fail(ErrorCode::invalid_argument, {"a handle of its ", desc.system, " window is null"});
  }
  return desc;
}

Result<> check_can_present(const DeviceState& device) {
  const HalyardGraphics& table = device.backend.graphics();
  if (device.info.has(capability::present) && table.create_surface != nullptr &&
      table.query_surface != nullptr && table.create_swapchain != nullptr &&
      table.acquire != nullptr && table.present != nullptr) {
    return {};
  }
  return fail(ErrorCode::unsupported,
              {Name{"device", device.info.name}, " lacks the capability \"", capability::present,
               "\" (a Vulkan device has it only if DISPLAY or WAYLAND_DISPLAY is set)"});
}

}  // namespace

/// A backend's surface, shared by a Surface and by its swapchains.
struct SharedSurface {
  explicit SharedSurface(std::shared_ptr<DeviceState> owner) : device(std::move(owner)) {}
  SharedSurface(const SharedSurface&) = delete;
  SharedSurface& operator=(const SharedSurface&) = delete;
  /// The user may close the window next, so nothing of it can be left to be destroyed later.
  ~SharedSurface() {
    if (!handle) return;
    handle.reset();
    device->queues.drain();
  }

  std::shared_ptr<DeviceState> device;
  Owned<HalyardSurface> handle;
};

/// Shared by its textures, which may outlive its turn and the Surface.
struct SharedSwapchain {
  std::shared_ptr<SharedSurface> surface;
  Owned<HalyardSwapchain> handle;
};

struct SurfaceState {
  SurfaceState(std::shared_ptr<DeviceState> device, const SurfaceDesc& desc)
      : label(desc.label),
        wanted_size{desc.size.width, desc.size.height},
        wanted_vsync(desc.vsync),
        frames_in_flight_(desc.frames_in_flight),
        surface_(std::make_shared<SharedSurface>(std::move(device))) {}

  Result<> open(const SurfaceDesc& desc);
  Result<> configure(const SurfaceConfig& wanted);
  Result<Texture> acquire(std::chrono::nanoseconds timeout);
  Result<> present();

  Name name() const { return {"surface", label}; }
  const std::shared_ptr<DeviceState>& device() const { return surface_->device; }

  const std::string label;
  SurfaceSupport support;
  std::vector<Format> srgb_formats;
  SurfaceConfig config;
  Vsync vsync = Vsync::on;
  Extent wanted_size;
  Vsync wanted_vsync;
  bool settings_changed = false;

 private:
  Result<HalyardSurfaceInfo> query() const;
  /// Makes the swapchain suit the window and the settings. False if the window is minimised.
  Result<bool> refresh();
  Result<> replace_swapchain(Extent size, Vsync mode, std::uint32_t length);

  const std::uint32_t frames_in_flight_;
  std::shared_ptr<SharedSurface> surface_;
  std::shared_ptr<SharedSwapchain> swapchain_;
  std::vector<std::shared_ptr<TextureState>> textures_;
  std::shared_ptr<TextureState> acquired_;
  // Of the swapchain.
  Extent size_{};
  SurfaceConfig config_in_use_;
  std::uint32_t fit_ = HALYARD_FIT_OUT_OF_DATE;  ///< The worst that the swapchain has reported.
  /// A poor fit at the right size earns one new swapchain. If that fits no better, none would.
  bool remade_for_fit_ = false;
  /// The last submission of each recent frame, in a circle, with the oldest at `oldest_`.
  std::array<HalyardPoint, kMaxFramesInFlight> frame_ends_{};
  std::uint32_t oldest_ = 0;
};

Result<> SurfaceState::open(const SurfaceDesc& desc) {
  const auto window = describe_window(desc.window);
  HALYARD_TRY(window);
  if (frames_in_flight_ == 0 || frames_in_flight_ > kMaxFramesInFlight) {
    return fail(ErrorCode::invalid_argument, {"frames_in_flight must be from 1 to ",
                                              kMaxFramesInFlight, ", not ", frames_in_flight_});
  }
  HALYARD_TRY(check_known("its vsync", desc.vsync, Vsync::off));
  HALYARD_TRY(check_can_present(*device()));
  HalyardSurface* made = nullptr;
  HALYARD_TRY(device()->call(&HalyardGraphics::create_surface, &*window, &made));
  surface_->handle = {made, Retire(device()->queues)};

  const auto info = query();
  HALYARD_TRY(info);
  support = surface_support(*info, device()->info);
  for (const SurfaceSupport::Choice& it : support.formats) {
    if (it.color_space == ColorSpace::srgb) srgb_formats.push_back(it.format);
  }
  vsync = nearest_vsync(*info, wanted_vsync);
  return configure({desc.format, desc.color_space, desc.usage, desc.alpha});
}

Result<> SurfaceState::configure(const SurfaceConfig& wanted) {
  const auto resolved = resolve_config(wanted, support);
  HALYARD_TRY(resolved);
  if (std::exchange(config, *resolved) != *resolved) settings_changed = true;
  return {};
}

Result<Texture> SurfaceState::acquire(std::chrono::nanoseconds timeout) {
  if (acquired_) return Internals::wrap<Texture>(acquired_);
  if (!has_area(wanted_size)) return Texture{};

  const auto start = std::chrono::steady_clock::now();
  const auto time_left = [&]() -> std::uint64_t {
    if (timeout == kForever) return UINT64_MAX;
    const std::chrono::nanoseconds spent = std::chrono::steady_clock::now() - start;
    return timeout > spent ? (timeout - spent).count() : 0;
  };
  HALYARD_TRY(device()->queues.wait(frame_ends_[oldest_], timeout));

  for (int attempt = 0; attempt < kAcquireAttempts; ++attempt) {
    const auto visible = refresh();
    HALYARD_TRY(visible);
    if (!*visible) break;
    std::uint32_t index = 0;
    std::uint32_t fit = HALYARD_FIT_GOOD;
    HALYARD_TRY(device()->call(&HalyardGraphics::acquire, swapchain_->handle.get(), time_left(),
                               &index, &fit));
    fit_ = std::max(fit_, fit);
    if (fit_ == HALYARD_FIT_OUT_OF_DATE) continue;
    acquired_ = textures_[index];
    acquired_->presented = false;
    break;
  }
  return Internals::wrap<Texture>(acquired_);
}

Result<> SurfaceState::present() {
  if (!acquired_) return fail(ErrorCode::invalid_argument, {"it has no acquired texture"});
  std::exchange(acquired_, nullptr)->presented = true;
  frame_ends_[oldest_] = device()->queues.last_submitted(HALYARD_QUEUE_MAIN);
  oldest_ = (oldest_ + 1) % frames_in_flight_;

  std::uint32_t fit = HALYARD_FIT_GOOD;
  const std::uint32_t before = std::exchange(fit_, HALYARD_FIT_OUT_OF_DATE);  // In case it fails.
  const std::unique_lock turn = device()->queues.take_turn(HALYARD_QUEUE_MAIN);
  HALYARD_TRY(device()->call(&HalyardGraphics::present, swapchain_->handle.get(), &fit));
  fit_ = std::max(before, fit);
  return {};
}

Result<HalyardSurfaceInfo> SurfaceState::query() const {
  HalyardSurfaceInfo info{.struct_size = sizeof(HalyardSurfaceInfo)};
  HALYARD_TRY(device()->call(&HalyardGraphics::query_surface, surface_->handle.get(), &info));
  return info;
}

Result<bool> SurfaceState::refresh() {
  if (fit_ == HALYARD_FIT_GOOD && !settings_changed) return true;
  const auto window = query();
  HALYARD_TRY(window);
  const Extent size = swapchain_size(*window, wanted_size);
  if (!has_area(size)) return false;

  const Vsync mode = nearest_vsync(*window, wanted_vsync);
  const bool required =
      fit_ == HALYARD_FIT_OUT_OF_DATE || size != size_ || mode != vsync || config != config_in_use_;
  if (required || (fit_ == HALYARD_FIT_POOR && !remade_for_fit_)) {
    HALYARD_TRY(replace_swapchain(size, mode, swapchain_length(*window, mode, frames_in_flight_)));
    remade_for_fit_ = !required;
  }
  fit_ = HALYARD_FIT_GOOD;
  settings_changed = false;
  return true;
}

Result<> SurfaceState::replace_swapchain(Extent size, Vsync mode, std::uint32_t length) {
  auto fresh = std::make_shared<SharedSwapchain>(surface_);
  // The old one is spent even if this fails.
  const std::shared_ptr<SharedSwapchain> old = std::exchange(swapchain_, nullptr);
  textures_.clear();
  fit_ = HALYARD_FIT_OUT_OF_DATE;

  const HalyardSwapchainDesc desc{.struct_size = sizeof(HalyardSwapchainDesc),
                                  .format = std::to_underlying(config.format),
                                  .surface = surface_->handle.get(),
                                  .old = old ? old->handle.get() : nullptr,
                                  .size = {size.width, size.height},
                                  .vsync = std::to_underlying(mode),
                                  .textures = length,
                                  .label = label.c_str(),
                                  .color_space = std::to_underlying(config.color_space),
                                  .usage = std::to_underlying(config.usage),
                                  .alpha_mode = std::to_underlying(config.alpha)};
  HalyardSwapchainInfo info{.struct_size = sizeof(HalyardSwapchainInfo)};
  HALYARD_TRY(device()->call(&HalyardGraphics::create_swapchain, &desc, &info));
  fresh->handle = {info.swapchain, Retire(device()->queues)};
  swapchain_ = std::move(fresh);

  for (HalyardTexture* handle : abi::Items<HalyardTexture*>(info.textures)) {
    auto native = std::make_unique<NativeTexture>(*device(), TextureShape{config.format, size},
                                                  config.usage, handle, swapchain_);
    TextureState& texture =
        *textures_.emplace_back(std::make_shared<TextureState>(device(), label, std::move(native)));
    texture.of_surface = true;
  }
  size_ = size;
  config_in_use_ = config;
  vsync = mode;
  return {};
}

namespace {

/// Runs the body of a Surface's method, and puts the surface's name in front of an error.
template <class Call>
auto with_surface(const std::shared_ptr<SurfaceState>& surface, const char* doing, Call call) {
  return guarded([&]() -> decltype(call()) {
    if (!surface) return empty_handle("Surface");
    HALYARD_TRY(surface->device()->queues.check_alive());
    auto result = call();
    if (!result) return fail({doing, surface->name()}, result.error());
    return result;
  });
}

}  // namespace
}  // namespace detail

using namespace detail;

Result<Surface> Device::create_surface(const SurfaceDesc& desc) const {
  return with_device(state_, [&]() -> Result<Surface> {
    auto surface = std::make_shared<SurfaceState>(state_, desc);
    const Result<> opened = surface->open(desc);
    if (!opened) return fail({surface->name()}, opened.error());
    return Internals::wrap<Surface>(std::move(surface));
  });
}

Format Surface::format() const { return config().format; }

SurfaceConfig Surface::config() const { return state_ ? state_->config : SurfaceConfig{}; }

const SurfaceSupport& Surface::support() const {
  static const SurfaceSupport kNothing;
  return state_ ? state_->support : kNothing;
}

Result<> Surface::configure(const SurfaceConfig& config) const {
  return with_surface(state_, "configuring ", [&] { return state_->configure(config); });
}

std::span<const Format> Surface::formats() const {
  if (!state_) return {};
  return state_->srgb_formats;
}

Vsync Surface::vsync() const { return state_ ? state_->vsync : Vsync::on; }

void Surface::resize(Extent size) const {
  size.depth = 1;
  if (state_ && std::exchange(state_->wanted_size, size) != size) state_->settings_changed = true;
}

void Surface::set_vsync(Vsync vsync) const {
  if (state_ && std::exchange(state_->wanted_vsync, vsync) != vsync) {
    state_->settings_changed = true;
  }
}

Result<Texture> Surface::acquire(std::chrono::nanoseconds timeout) const {
  return with_surface(state_, "acquiring from ", [&] { return state_->acquire(timeout); });
}

Result<> Surface::present() const {
  return with_surface(state_, "presenting ", [&] { return state_->present(); });
}

}  // namespace halyard
