#include "rules/formats.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/errors.hpp"

namespace halyard::webgpu {
namespace {

struct FormatRow {
  Format format;
  std::uint8_t core = 0;
  std::uint8_t tier1 = 0;
  std::uint8_t tier2 = 0;
};

constexpr std::uint8_t kTarget = kRender | kMultisample;
constexpr std::uint8_t kColor = kFilter | kTarget | kBlend | kResolve;
constexpr std::uint8_t kNorm16 = kTarget | kBlend | kStorage;

/// In the order of WGPUTextureFormat. The compressed formats follow, in the same order in both.
// clang-format off
constexpr auto kFormatRows = [] {
  using enum Format;
  return std::to_array<FormatRow>({
      {none},
      {r8unorm, kColor, kStorage, kReadWrite}, {r8snorm, kFilter, kColor | kStorage},
      {r8uint, kTarget, kStorage, kReadWrite}, {r8sint, kTarget, kStorage, kReadWrite},
      {r16unorm, 0, kNorm16}, {r16snorm, 0, kNorm16},
      {r16uint, kTarget, kStorage, kReadWrite}, {r16sint, kTarget, kStorage, kReadWrite},
      {r16float, kColor, kStorage, kReadWrite},
      {rg8unorm, kColor, kStorage}, {rg8snorm, kFilter, kColor | kStorage},
      {rg8uint, kTarget, kStorage}, {rg8sint, kTarget, kStorage},
      {r32float, kTarget | kStorage | kReadWrite},
      {r32uint, kRender | kStorage | kReadWrite}, {r32sint, kRender | kStorage | kReadWrite},
      {rg16unorm, 0, kNorm16}, {rg16snorm, 0, kNorm16},
      {rg16uint, kTarget, kStorage}, {rg16sint, kTarget, kStorage}, {rg16float, kColor, kStorage},
      {rgba8unorm, kColor | kStorage, 0, kReadWrite}, {rgba8unorm_srgb, kColor},
      {rgba8snorm, kFilter | kStorage, kColor},
      {rgba8uint, kTarget | kStorage, 0, kReadWrite}, {rgba8sint, kTarget | kStorage, 0, kReadWrite},
      {bgra8unorm, kColor}, {bgra8unorm_srgb, kColor},
      {rgb10a2uint, kTarget, kStorage}, {rgb10a2unorm, kColor, kStorage},
      {rg11b10ufloat, kFilter, kStorage}, {rgb9e5ufloat, kFilter},
      {rg32float, kRender | kStorage}, {rg32uint, kRender | kStorage}, {rg32sint, kRender | kStorage},
      {rgba16unorm, 0, kNorm16}, {rgba16snorm, 0, kNorm16},
      {rgba16uint, kTarget | kStorage, 0, kReadWrite}, {rgba16sint, kTarget | kStorage, 0, kReadWrite},
      {rgba16float, kColor | kStorage, 0, kReadWrite},
      {rgba32float, kRender | kStorage, 0, kReadWrite},
      {rgba32uint, kRender | kStorage, 0, kReadWrite}, {rgba32sint, kRender | kStorage, 0, kReadWrite},
      {stencil8, kTarget}, {depth16unorm, kTarget}, {depth24plus, kTarget},
      {depth24plus_stencil8, kTarget}, {depth32float, kTarget}, {depth32float_stencil8, kTarget}});
}();
// clang-format on
static_assert(kFormatRows.size() == WGPUTextureFormat_BC1RGBAUnorm &&
              kFormatRows.size() == std::to_underlying(Format::bc1_rgba_unorm) &&
              kFormatCount > WGPUTextureFormat_ASTC12x12UnormSrgb);

constexpr auto kWebGpuFormats = [] {
  std::array<std::uint8_t, kFormatCount> numbers{};
  for (std::uint8_t number = 0; number <= WGPUTextureFormat_ASTC12x12UnormSrgb; ++number) {
    numbers[number < kFormatRows.size() ? std::to_underlying(kFormatRows[number].format) : number] =
        number;
  }
  return numbers;
}();

FormatRow row_of(Format format) {
  const std::size_t number = webgpu_format(format);
  return number < kFormatRows.size() ? kFormatRows[number] : FormatRow{format, kFilter};
}

bool is_norm16(Format format) { return row_of(format).tier1 == kNorm16; }

/// The feature without which the format does not exist, or zero.
std::uint32_t feature_for(Format format) {
  if (format >= Format::astc_4x4_unorm) return WGPUFeatureName_TextureCompressionASTC;
  if (format >= Format::etc2_rgb8unorm) return WGPUFeatureName_TextureCompressionETC2;
  if (format >= Format::bc1_rgba_unorm) return WGPUFeatureName_TextureCompressionBC;
  if (format == Format::depth32float_stencil8) return WGPUFeatureName_Depth32FloatStencil8;
  if (is_norm16(format)) return WGPUFeatureName_TextureFormatsTier1;
  return 0;
}

constexpr auto kFormatFeatures = std::to_array<std::uint32_t>(
    {WGPUFeatureName_TextureFormatsTier1, WGPUFeatureName_TextureFormatsTier2,
     WGPUFeatureName_RG11B10UfloatRenderable, WGPUFeatureName_BGRA8UnormStorage,
     WGPUFeatureName_Float32Filterable, WGPUFeatureName_Float32Blendable,
     WGPUNativeFeature_TextureFormat16bitNorm});

unsigned added_by(std::uint32_t feature, Format format) {
  const bool is_float32 =
      format == Format::r32float || format == Format::rg32float || format == Format::rgba32float;
  switch (feature) {
    case WGPUFeatureName_TextureFormatsTier1: return row_of(format).tier1;
    case WGPUFeatureName_TextureFormatsTier2: return row_of(format).tier2;
    case WGPUFeatureName_RG11B10UfloatRenderable:
      return format == Format::rg11b10ufloat ? kColor : 0;
    case WGPUFeatureName_BGRA8UnormStorage: return format == Format::bgra8unorm ? kStorage : 0;
    case WGPUFeatureName_Float32Filterable: return is_float32 ? kFilter : 0;
    case WGPUFeatureName_Float32Blendable: return is_float32 ? kBlend : 0;
    case WGPUNativeFeature_TextureFormat16bitNorm:
      return is_norm16(format) ? kFilter | kStorage : 0;
    default: return 0;
  }
}

unsigned native_abilities(Format format, const DeviceInfo& device) {
  const FormatSupport it = device.support(format);
  const bool multisamples = it.target && it.samples > 1;
  const bool averages = is_color(format) && info_of(format).numeric == Numeric::floating;
  return (it.filterable && is_color(format) ? kFilter : 0) | (it.target ? kRender : 0) |
         (it.blendable ? kBlend : 0) | (multisamples ? kMultisample : 0) |
         (multisamples && averages ? kResolve : 0) | (it.storage ? kStorage | kReadWrite : 0);
}

}  // namespace

Format format_of(WGPUTextureFormat format, const Caps& caps) {
  const std::uint32_t number = format;
  require(number != 0, "the format is undefined");
  require(number <= WGPUTextureFormat_ASTC12x12UnormSrgb, "the format {:#x} is unknown", number);
  const Format found =
      number < kFormatRows.size() ? kFormatRows[number].format : static_cast<Format>(number);
  if (is_norm16(found) && caps.features.has(WGPUNativeFeature_TextureFormat16bitNorm)) return found;
  if (const std::uint32_t feature = feature_for(found)) {
    caps.features.require(feature, name_of(found));
  }
  return found;
}

WGPUTextureFormat webgpu_format(Format format) {
  return static_cast<WGPUTextureFormat>(kWebGpuFormats[std::to_underlying(format)]);
}

bool has_ability(Format format, FormatAbility ability, const Caps& caps) {
  if ((native_abilities(format, caps.info) & ability) == 0) return false;
  return (row_of(format).core & ability) != 0 ||
         caps.features.has(WGPUNativeFeature_TextureAdapterSpecificFormatFeatures) ||
         std::ranges::any_of(kFormatFeatures, [&](std::uint32_t feature) {
           return (added_by(feature, format) & ability) != 0 && caps.features.has(feature);
         });
}

void require_ability(Format format, FormatAbility ability, const Caps& caps) {
  if (has_ability(format, ability, caps)) return;
  constexpr std::array kVerbs{"filtering",
                              "rendering to",
                              "blending",
                              "multisampling",
                              "resolving",
                              "storage binding of",
                              "read-write storage binding of"};
  const std::string what =
      fmt::format("{} {}", kVerbs[std::countr_zero<unsigned>(ability)], name_of(format));
  for (const std::uint32_t feature : kFormatFeatures) {
    if ((added_by(feature, format) & ability) != 0) caps.features.require(feature, what);
  }
  fail("{} is not supported", what);
}

void require_sample_count(std::uint32_t samples, const Caps& caps) {
  require(samples == 1 || samples == 4 ||
              (std::has_single_bit(samples) &&
               caps.features.has(WGPUNativeFeature_TextureAdapterSpecificFormatFeatures)),
          "the sample count is {}, and must be 1 or 4", samples);
}

bool can_have_samples(Format format, std::uint32_t samples, const Caps& caps) {
  return samples == 1 || (has_ability(format, kMultisample, caps) &&
                          (caps.info.support(format).samples & samples) != 0);
}

void check_bytes_per_sample(std::span<const Format> formats, const Caps& caps) {
  std::uint32_t total = 0;
  for (const Format format : formats) {
    if (format == Format::none) continue;
    const FormatInfo& it = info_of(format);
    const bool is_packed = format >= Format::rgb10a2uint && format <= Format::rg11b10ufloat;
    const bool is_widened =
        is_packed || (it.block_size == 4 && it.channels == 4 && it.numeric == Numeric::floating);
    const std::uint32_t alignment = is_packed ? 4 : it.block_size / it.channels;
    total = ((total + alignment - 1) / alignment * alignment) + (is_widened ? 8 : it.block_size);
  }
  require_limit("the size of a sample of the color attachments", total,
                "maxColorAttachmentBytesPerSample", caps.limits.maxColorAttachmentBytesPerSample);
}

bool has_formats_of(std::uint32_t feature, const DeviceInfo& device) {
  for (std::size_t number = 1; number <= WGPUTextureFormat_ASTC12x12UnormSrgb; ++number) {
    const auto format = static_cast<Format>(number);
    if (feature_for(format) == feature && !device.support(format).sampled) return false;
    if ((added_by(feature, format) & ~native_abilities(format, device)) != 0) return false;
  }
  return true;
}

}  // namespace halyard::webgpu
