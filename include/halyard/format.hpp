#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

/// Texture and vertex formats.
namespace halyard {

/// A texture format: WebGPU's colour, depth and stencil formats, and BC, ETC2 and ASTC compression.
/// Values are stable, and new ones are added at the end. DeviceInfo::support reports a device's
/// support.
// clang-format off
enum class Format : std::uint8_t {
  none,
  r8unorm, r8snorm, r8uint, r8sint,
  r16unorm, r16snorm, r16uint, r16sint, r16float,
  rg8unorm, rg8snorm, rg8uint, rg8sint,
  r32uint, r32sint, r32float,
  rg16unorm, rg16snorm, rg16uint, rg16sint, rg16float,
  rgba8unorm, rgba8unorm_srgb, rgba8snorm, rgba8uint, rgba8sint, bgra8unorm, bgra8unorm_srgb,
  rgb9e5ufloat, rgb10a2uint, rgb10a2unorm, rg11b10ufloat,
  rg32uint, rg32sint, rg32float,
  rgba16unorm, rgba16snorm, rgba16uint, rgba16sint, rgba16float,
  rgba32uint, rgba32sint, rgba32float,
  stencil8, depth16unorm, depth24plus, depth24plus_stencil8, depth32float, depth32float_stencil8,
  bc1_rgba_unorm, bc1_rgba_unorm_srgb, bc2_rgba_unorm, bc2_rgba_unorm_srgb, bc3_rgba_unorm,
  bc3_rgba_unorm_srgb, bc4_r_unorm, bc4_r_snorm, bc5_rg_unorm, bc5_rg_snorm, bc6h_rgb_ufloat,
  bc6h_rgb_float, bc7_rgba_unorm, bc7_rgba_unorm_srgb,
  etc2_rgb8unorm, etc2_rgb8unorm_srgb, etc2_rgb8a1unorm, etc2_rgb8a1unorm_srgb, etc2_rgba8unorm,
  etc2_rgba8unorm_srgb, eac_r11unorm, eac_r11snorm, eac_rg11unorm, eac_rg11snorm,
  astc_4x4_unorm, astc_4x4_unorm_srgb, astc_5x4_unorm, astc_5x4_unorm_srgb, astc_5x5_unorm,
  astc_5x5_unorm_srgb, astc_6x5_unorm, astc_6x5_unorm_srgb, astc_6x6_unorm, astc_6x6_unorm_srgb,
  astc_8x5_unorm, astc_8x5_unorm_srgb, astc_8x6_unorm, astc_8x6_unorm_srgb, astc_8x8_unorm,
  astc_8x8_unorm_srgb, astc_10x5_unorm, astc_10x5_unorm_srgb, astc_10x6_unorm, astc_10x6_unorm_srgb,
  astc_10x8_unorm, astc_10x8_unorm_srgb, astc_10x10_unorm, astc_10x10_unorm_srgb, astc_12x10_unorm,
  astc_12x10_unorm_srgb, astc_12x12_unorm, astc_12x12_unorm_srgb,
};
// clang-format on

/// The type in which a shader reads the components of a texel or vertex attribute.
enum class Numeric : std::uint8_t { floating, signed_integer, unsigned_integer };

/// The properties of a texture format.
struct FormatInfo {
  std::string_view name{};  ///< The WebGPU name.
  /// Bytes per texel or compressed block. A depth format counts only its depth, and has zero if the
  /// layout is unspecified, which rules out buffer copies. Stencil takes one byte.
  std::uint8_t block_size = 0;
  std::uint8_t channels = 0;  ///< Colour channels.
  Numeric numeric = Numeric::floating;
  std::uint8_t block_width = 1;  ///< In texels. It is 1 unless the format is compressed.
  bool depth = false;
  bool stencil = false;
  std::uint8_t block_height = block_width;  ///< Only ASTC has blocks that are not square.
};

namespace detail {

inline constexpr Numeric kSint = Numeric::signed_integer;
inline constexpr Numeric kUint = Numeric::unsigned_integer;

constexpr FormatInfo astc(std::string_view name, std::uint8_t width, std::uint8_t height) {
  return {
      .name = name, .block_size = 16, .channels = 4, .block_width = width, .block_height = height};
}

// clang-format off
inline constexpr auto kFormats = std::to_array<FormatInfo>({
    {"none"},
    {"r8unorm", 1, 1}, {"r8snorm", 1, 1}, {"r8uint", 1, 1, kUint}, {"r8sint", 1, 1, kSint},
    {"r16unorm", 2, 1}, {"r16snorm", 2, 1}, {"r16uint", 2, 1, kUint}, {"r16sint", 2, 1, kSint},
    {"r16float", 2, 1},
    {"rg8unorm", 2, 2}, {"rg8snorm", 2, 2}, {"rg8uint", 2, 2, kUint}, {"rg8sint", 2, 2, kSint},
    {"r32uint", 4, 1, kUint}, {"r32sint", 4, 1, kSint}, {"r32float", 4, 1},
    {"rg16unorm", 4, 2}, {"rg16snorm", 4, 2}, {"rg16uint", 4, 2, kUint}, {"rg16sint", 4, 2, kSint},
    {"rg16float", 4, 2},
    {"rgba8unorm", 4, 4}, {"rgba8unorm-srgb", 4, 4}, {"rgba8snorm", 4, 4},
    {"rgba8uint", 4, 4, kUint}, {"rgba8sint", 4, 4, kSint},
    {"bgra8unorm", 4, 4}, {"bgra8unorm-srgb", 4, 4},
    {"rgb9e5ufloat", 4, 3}, {"rgb10a2uint", 4, 4, kUint}, {"rgb10a2unorm", 4, 4},
    {"rg11b10ufloat", 4, 3},
    {"rg32uint", 8, 2, kUint}, {"rg32sint", 8, 2, kSint}, {"rg32float", 8, 2},
    {"rgba16unorm", 8, 4}, {"rgba16snorm", 8, 4}, {"rgba16uint", 8, 4, kUint},
    {"rgba16sint", 8, 4, kSint}, {"rgba16float", 8, 4},
    {"rgba32uint", 16, 4, kUint}, {"rgba32sint", 16, 4, kSint}, {"rgba32float", 16, 4},
    {.name = "stencil8", .numeric = kUint, .stencil = true},
    {.name = "depth16unorm", .block_size = 2, .depth = true},
    {.name = "depth24plus", .depth = true},
    {.name = "depth24plus-stencil8", .depth = true, .stencil = true},
    {.name = "depth32float", .block_size = 4, .depth = true},
    {.name = "depth32float-stencil8", .block_size = 4, .depth = true, .stencil = true},
    {"bc1-rgba-unorm", 8, 4, {}, 4}, {"bc1-rgba-unorm-srgb", 8, 4, {}, 4},
    {"bc2-rgba-unorm", 16, 4, {}, 4}, {"bc2-rgba-unorm-srgb", 16, 4, {}, 4},
    {"bc3-rgba-unorm", 16, 4, {}, 4}, {"bc3-rgba-unorm-srgb", 16, 4, {}, 4},
    {"bc4-r-unorm", 8, 1, {}, 4}, {"bc4-r-snorm", 8, 1, {}, 4},
    {"bc5-rg-unorm", 16, 2, {}, 4}, {"bc5-rg-snorm", 16, 2, {}, 4},
    {"bc6h-rgb-ufloat", 16, 3, {}, 4}, {"bc6h-rgb-float", 16, 3, {}, 4},
    {"bc7-rgba-unorm", 16, 4, {}, 4}, {"bc7-rgba-unorm-srgb", 16, 4, {}, 4},
    {"etc2-rgb8unorm", 8, 3, {}, 4}, {"etc2-rgb8unorm-srgb", 8, 3, {}, 4},
    {"etc2-rgb8a1unorm", 8, 4, {}, 4}, {"etc2-rgb8a1unorm-srgb", 8, 4, {}, 4},
    {"etc2-rgba8unorm", 16, 4, {}, 4}, {"etc2-rgba8unorm-srgb", 16, 4, {}, 4},
    {"eac-r11unorm", 8, 1, {}, 4}, {"eac-r11snorm", 8, 1, {}, 4},
    {"eac-rg11unorm", 16, 2, {}, 4}, {"eac-rg11snorm", 16, 2, {}, 4},
    astc("astc-4x4-unorm", 4, 4), astc("astc-4x4-unorm-srgb", 4, 4),
    astc("astc-5x4-unorm", 5, 4), astc("astc-5x4-unorm-srgb", 5, 4),
    astc("astc-5x5-unorm", 5, 5), astc("astc-5x5-unorm-srgb", 5, 5),
    astc("astc-6x5-unorm", 6, 5), astc("astc-6x5-unorm-srgb", 6, 5),
    astc("astc-6x6-unorm", 6, 6), astc("astc-6x6-unorm-srgb", 6, 6),
    astc("astc-8x5-unorm", 8, 5), astc("astc-8x5-unorm-srgb", 8, 5),
    astc("astc-8x6-unorm", 8, 6), astc("astc-8x6-unorm-srgb", 8, 6),
    astc("astc-8x8-unorm", 8, 8), astc("astc-8x8-unorm-srgb", 8, 8),
    astc("astc-10x5-unorm", 10, 5), astc("astc-10x5-unorm-srgb", 10, 5),
    astc("astc-10x6-unorm", 10, 6), astc("astc-10x6-unorm-srgb", 10, 6),
    astc("astc-10x8-unorm", 10, 8), astc("astc-10x8-unorm-srgb", 10, 8),
    astc("astc-10x10-unorm", 10, 10), astc("astc-10x10-unorm-srgb", 10, 10),
    astc("astc-12x10-unorm", 12, 10), astc("astc-12x10-unorm-srgb", 12, 10),
    astc("astc-12x12-unorm", 12, 12), astc("astc-12x12-unorm-srgb", 12, 12),
});
// clang-format on
static_assert(kFormats.size() == static_cast<std::size_t>(Format::astc_12x12_unorm_srgb) + 1);

}  // namespace detail

/// One more than the last Format value. It grows when a release adds formats.
inline constexpr std::size_t kFormatCount = detail::kFormats.size();

/// The properties of a format, or those of Format::none if the value is invalid.
constexpr const FormatInfo& info_of(Format format) {
  const auto index = static_cast<std::size_t>(format);
  return detail::kFormats[index < kFormatCount ? index : 0];
}

/// The format that differs from this one only in whether it is sRGB, or Format::none.
constexpr Format srgb_counterpart(Format format) {
  // Each sRGB format follows its linear one.
  const auto index = static_cast<std::size_t>(format);
  if (info_of(format).name.ends_with("-srgb")) return static_cast<Format>(index - 1);
  const auto next = static_cast<Format>(index + 1);
  return info_of(next).name.ends_with("-srgb") ? next : Format::none;
}

/// What a device can do with a format. If `available`, textures can be created and copied.
struct FormatSupport {
  bool available = false;
  bool sampled = false;
  bool filterable = false;  ///< Filter::linear, without a comparison.
  bool storage = false;
  bool target = false;  ///< Usable as a render pass attachment.
  bool blendable = false;
  /// A bit mask of the sample counts that a render target may have, such as 1 + 4.
  std::uint8_t samples = 0;
  bool mipmaps = false;  ///< Graph::generate_mipmaps.

  bool operator==(const FormatSupport&) const = default;
};

/// A vertex attribute format, as in WebGPU. Values are stable.
// clang-format off
enum class VertexFormat : std::uint8_t {
  none,
  uint8, uint8x2, uint8x4, sint8, sint8x2, sint8x4,
  unorm8, unorm8x2, unorm8x4, snorm8, snorm8x2, snorm8x4,
  uint16, uint16x2, uint16x4, sint16, sint16x2, sint16x4,
  unorm16, unorm16x2, unorm16x4, snorm16, snorm16x2, snorm16x4,
  float16, float16x2, float16x4, float32, float32x2, float32x3, float32x4,
  uint32, uint32x2, uint32x3, uint32x4, sint32, sint32x2, sint32x3, sint32x4,
  unorm10_10_10_2, unorm8x4_bgra,
};
// clang-format on

/// The properties of a vertex format.
struct VertexFormatInfo {
  std::string_view name{};  ///< The WebGPU name.
  std::uint8_t size = 0;
  std::uint8_t components = 0;
  Numeric numeric = Numeric::floating;
};

namespace detail {

// clang-format off
inline constexpr auto kVertexFormats = std::to_array<VertexFormatInfo>({
    {"none"},
    {"uint8", 1, 1, kUint}, {"uint8x2", 2, 2, kUint}, {"uint8x4", 4, 4, kUint},
    {"sint8", 1, 1, kSint}, {"sint8x2", 2, 2, kSint}, {"sint8x4", 4, 4, kSint},
    {"unorm8", 1, 1}, {"unorm8x2", 2, 2}, {"unorm8x4", 4, 4},
    {"snorm8", 1, 1}, {"snorm8x2", 2, 2}, {"snorm8x4", 4, 4},
    {"uint16", 2, 1, kUint}, {"uint16x2", 4, 2, kUint}, {"uint16x4", 8, 4, kUint},
    {"sint16", 2, 1, kSint}, {"sint16x2", 4, 2, kSint}, {"sint16x4", 8, 4, kSint},
    {"unorm16", 2, 1}, {"unorm16x2", 4, 2}, {"unorm16x4", 8, 4},
    {"snorm16", 2, 1}, {"snorm16x2", 4, 2}, {"snorm16x4", 8, 4},
    {"float16", 2, 1}, {"float16x2", 4, 2}, {"float16x4", 8, 4},
    {"float32", 4, 1}, {"float32x2", 8, 2}, {"float32x3", 12, 3}, {"float32x4", 16, 4},
    {"uint32", 4, 1, kUint}, {"uint32x2", 8, 2, kUint}, {"uint32x3", 12, 3, kUint},
    {"uint32x4", 16, 4, kUint},
    {"sint32", 4, 1, kSint}, {"sint32x2", 8, 2, kSint}, {"sint32x3", 12, 3, kSint},
    {"sint32x4", 16, 4, kSint},
    {"unorm10-10-10-2", 4, 4}, {"unorm8x4-bgra", 4, 4},
});
// clang-format on
static_assert(kVertexFormats.size() == static_cast<std::size_t>(VertexFormat::unorm8x4_bgra) + 1);

}  // namespace detail

inline constexpr std::size_t kVertexFormatCount = detail::kVertexFormats.size();

/// The properties of a vertex format, or those of VertexFormat::none if the value is invalid.
constexpr const VertexFormatInfo& info_of(VertexFormat format) {
  const auto index = static_cast<std::size_t>(format);
  return detail::kVertexFormats[index < kVertexFormatCount ? index : 0];
}

/// The dimensionality of a texture, or of a shader's view of it.
enum class Dimension : std::uint8_t { d2, d2_array, cube, cube_array, d3, d1 };

/// The WebGPU name, such as "2d-array".
constexpr std::string_view to_string(Dimension dimension) {
  constexpr std::array<std::string_view, 6> kNames{"2d",         "2d-array", "cube",
                                                   "cube-array", "3d",       "1d"};
  const auto index = static_cast<std::size_t>(dimension);
  return index < kNames.size() ? kNames[index] : "unknown";
}

}  // namespace halyard
