#include "runtime/rules/surface_choices.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "halyard/backend_array.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {
namespace {

constexpr std::array kColorSpaceNames{"srgb", "display_p3", "extended_srgb", "extended_linear_srgb",
                                      "hdr10"};
constexpr std::array kAlphaModeNames{"automatic", "opaque", "premultiplied", "unpremultiplied",
                                     "inherit"};

using SurfaceChoice = SurfaceSupport::Choice;

std::string list_formats(std::span<const SurfaceChoice> choices) {
  return listed(choices, [](const SurfaceChoice& it) { return info_of(it.format).name; });
}

Result<Format> choose_surface_format(const SurfaceConfig& wanted,
                                     std::vector<SurfaceChoice> choices) {
  const char* space = kColorSpaceNames[std::to_underlying(wanted.color_space)];
  std::erase_if(choices, [&](const auto& it) { return it.color_space != wanted.color_space; });
  if (choices.empty()) {
    return fail(ErrorCode::unsupported, {"the window takes no format that the device can draw to ",
                                         "in the colour space ", space});
  }
  if (wanted.format != Format::none) {
    const auto found = std::ranges::find(choices, wanted.format, &SurfaceChoice::format);
    if (found == choices.end()) {
      return fail(ErrorCode::unsupported,
                  {"in the colour space ", space, " the window does not take ",
                   info_of(wanted.format).name, ", only ", list_formats(choices)});
    }
    choices = {SurfaceChoice(*found)};
  }
  for (const auto& [usage, name] :
       {std::pair(TextureUsage::sampled, "sampled"), {TextureUsage::storage, "storage"}}) {
    if (!includes(wanted.usage, usage)) continue;
    const auto lacks_it = [&](const SurfaceChoice& it) { return !includes(it.usage, usage); };
    if (std::ranges::all_of(choices, lacks_it)) {
      return fail(ErrorCode::unsupported, {"the window's textures cannot have the usage ", name,
                                           " in ", list_formats(choices)});
    }
    std::erase_if(choices, lacks_it);
  }
  const auto srgb = std::ranges::find_if(choices, [](const SurfaceChoice& it) {
    return it.format == Format::bgra8unorm_srgb || it.format == Format::rgba8unorm_srgb;
  });
  // Those formats encode with sRGB's transfer function, and stop at 1.
  const bool suits = wanted.color_space <= ColorSpace::display_p3;
  return (suits && srgb != choices.end() ? *srgb : choices.front()).format;
}

}  // namespace

SurfaceSupport surface_support(const HalyardSurfaceInfo& window, const DeviceInfo& device) {
  SurfaceSupport support;
  const auto offer = [&](std::uint32_t format, std::uint32_t color_space) {
    const FormatSupport can = device.support(static_cast<Format>(format));
    if (!can.target || color_space >= kColorSpaceNames.size()) return;
    TextureUsage usage = TextureUsage::target;
    if (can.sampled && (window.usage & HALYARD_FORMAT_SAMPLED) != 0)
      usage = usage | TextureUsage::sampled;
    if (can.storage && (window.usage & HALYARD_FORMAT_STORAGE) != 0)
      usage = usage | TextureUsage::storage;
    support.formats.push_back(
        {static_cast<Format>(format), static_cast<ColorSpace>(color_space), usage});
  };
  for (const std::uint32_t format : abi::Items<std::uint32_t>(window.formats)) {
    offer(format, std::to_underlying(ColorSpace::srgb));
  }
  for (const auto& it : abi::Items<HalyardSurfaceFormat>(window.other_formats)) {
    offer(it.format, it.color_space);
  }
  for (std::uint32_t mode = 1; mode < kAlphaModeNames.size(); ++mode) {
    if ((window.alpha_modes >> mode & 1) != 0) {
      support.alpha_modes.push_back(static_cast<AlphaMode>(mode));
    }
  }
  if (support.alpha_modes.empty()) support.alpha_modes.push_back(AlphaMode::opaque);
  for (const std::uint32_t vsync : abi::Items<std::uint32_t>(window.vsyncs)) {
    support.vsyncs.push_back(static_cast<Vsync>(vsync));
  }
  return support;
}

Result<SurfaceConfig> resolve_config(SurfaceConfig wanted, const SurfaceSupport& support) {
  HALYARD_TRY(check_known("its format", wanted.format, static_cast<Format>(kFormatCount - 1)));
  HALYARD_TRY(check_known("its color_space", wanted.color_space, ColorSpace::hdr10));
  HALYARD_TRY(check_known("its usage", wanted.usage,
                          TextureUsage::sampled | TextureUsage::target | TextureUsage::storage));
  HALYARD_TRY(check_known("its alpha", wanted.alpha, AlphaMode::inherit));
  const auto format = choose_surface_format(wanted, support.formats);
  HALYARD_TRY(format);
  wanted.format = *format;
  wanted.usage = wanted.usage | TextureUsage::target;
  if (wanted.alpha == AlphaMode::automatic) wanted.alpha = support.alpha_modes.front();
  if (std::ranges::count(support.alpha_modes, wanted.alpha) != 0) return wanted;
  const auto name = [](AlphaMode mode) { return kAlphaModeNames[std::to_underlying(mode)]; };
  return fail(ErrorCode::unsupported,
              {"the window does not take the alpha mode ", name(wanted.alpha), ", only ",
               listed(support.alpha_modes, name)});
}

Vsync nearest_vsync(const HalyardSurfaceInfo& window, Vsync wanted) {
  Vsync nearest = Vsync::on;
  for (const std::uint32_t value : abi::Items<std::uint32_t>(window.vsyncs)) {
    const auto offered = static_cast<Vsync>(value);
    if (offered <= wanted) nearest = std::max(nearest, offered);
  }
  return nearest;
}

Extent swapchain_size(const HalyardSurfaceInfo& window, Extent wanted) {
  if (window.size[0] != HALYARD_NO_INDEX) return {window.size[0], window.size[1]};
  return {std::min(std::max(wanted.width, window.min_size[0]), window.max_size[0]),
          std::min(std::max(wanted.height, window.min_size[1]), window.max_size[1])};
}

std::uint32_t swapchain_length(const HalyardSurfaceInfo& window, Vsync vsync,
                               std::uint32_t frames_in_flight) {
  // One is on show beside those in flight. A mailbox holds another, or acquiring would wait for it.
  const std::uint32_t wanted =
      std::max(frames_in_flight + 1, window.min_textures) + (vsync == Vsync::mailbox ? 1 : 0);
  return std::min(wanted, window.max_textures);
}

}  // namespace halyard::detail
