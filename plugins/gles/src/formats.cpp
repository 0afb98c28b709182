#include "formats.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>
#include <utility>

namespace halyard::gles {
namespace {

/// What makes a use of a format possible: an extension's name, or one of these two.
using Need = std::string_view;
constexpr Need kYes = "always";
constexpr Need kNo = "never";

constexpr Need kNorm16 = "texture_norm16";
constexpr Need kSnorm = "render_snorm";
constexpr Need kFloat = "color_buffer_float";
constexpr Need kStencil = "texture_stencil8";
constexpr Need kLinear = "texture_float_linear";
constexpr Need kS3tc = "texture_compression_s3tc";
constexpr Need kS3tcSrgb = "texture_compression_s3tc_srgb";
constexpr Need kRgtc = "texture_compression_rgtc";
constexpr Need kBptc = "texture_compression_bptc";
constexpr Need kAstc = "texture_compression_astc_ldr";

struct FormatRow {
  Format format;
  TexelFormat texel;
  Need exists;
  Need target;
  Need filter;
  bool storage = false;
};

// BGRA is left out: its extension allows neither immutable storage nor copies on every driver.
// clang-format off
constexpr auto kFormatRows = [] { using enum Format; return std::to_array<FormatRow>({
    {r8unorm,         {GL_R8, GL_RED, GL_UNSIGNED_BYTE},                  kYes, kYes, kYes},
    {r8snorm,         {GL_R8_SNORM, GL_RED, GL_BYTE},                     kYes, kSnorm, kYes},
    {r8uint,          {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE},        kYes, kYes, kNo},
    {r8sint,          {GL_R8I, GL_RED_INTEGER, GL_BYTE},                  kYes, kYes, kNo},
    {r16unorm,        {GL_R16_EXT, GL_RED, GL_UNSIGNED_SHORT},            kNorm16, kYes, kYes},
    {r16snorm,        {GL_R16_SNORM_EXT, GL_RED, GL_SHORT},               kNorm16, kSnorm, kYes},
    {r16uint,         {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT},      kYes, kYes, kNo},
    {r16sint,         {GL_R16I, GL_RED_INTEGER, GL_SHORT},                kYes, kYes, kNo},
    {r16float,        {GL_R16F, GL_RED, GL_HALF_FLOAT},                   kYes, kFloat, kYes},
    {rg8unorm,        {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},                  kYes, kYes, kYes},
    {rg8snorm,        {GL_RG8_SNORM, GL_RG, GL_BYTE},                     kYes, kSnorm, kYes},
    {rg8uint,         {GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE},        kYes, kYes, kNo},
    {rg8sint,         {GL_RG8I, GL_RG_INTEGER, GL_BYTE},                  kYes, kYes, kNo},
    {r32uint,         {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},        kYes, kYes, kNo, true},
    {r32sint,         {GL_R32I, GL_RED_INTEGER, GL_INT},                  kYes, kYes, kNo, true},
    {r32float,        {GL_R32F, GL_RED, GL_FLOAT},                        kYes, kFloat, kLinear, true},
    {rg16unorm,       {GL_RG16_EXT, GL_RG, GL_UNSIGNED_SHORT},            kNorm16, kYes, kYes},
    {rg16snorm,       {GL_RG16_SNORM_EXT, GL_RG, GL_SHORT},               kNorm16, kSnorm, kYes},
    {rg16uint,        {GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT},      kYes, kYes, kNo},
    {rg16sint,        {GL_RG16I, GL_RG_INTEGER, GL_SHORT},                kYes, kYes, kNo},
    {rg16float,       {GL_RG16F, GL_RG, GL_HALF_FLOAT},                   kYes, kFloat, kYes},
    {rgba8unorm,      {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},              kYes, kYes, kYes, true},
    {rgba8unorm_srgb, {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},       kYes, kYes, kYes},
    {rgba8snorm,      {GL_RGBA8_SNORM, GL_RGBA, GL_BYTE},                 kYes, kSnorm, kYes, true},
    {rgba8uint,       {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},    kYes, kYes, kNo, true},
    {rgba8sint,       {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE},              kYes, kYes, kNo, true},
    {rgb9e5ufloat,    {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV},  kYes, kNo, kYes},
    {rgb10a2uint,     {GL_RGB10_A2UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV}, kYes, kYes, kNo},
    {rgb10a2unorm,    {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},           kYes, kYes, kYes},
    {rg11b10ufloat,   {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV},     kYes, kFloat, kYes},
    {rg32uint,        {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},        kYes, kYes, kNo},
    {rg32sint,        {GL_RG32I, GL_RG_INTEGER, GL_INT},                  kYes, kYes, kNo},
    {rg32float,       {GL_RG32F, GL_RG, GL_FLOAT},                        kYes, kFloat, kLinear},
    {rgba16unorm,     {GL_RGBA16_EXT, GL_RGBA, GL_UNSIGNED_SHORT},        kNorm16, kYes, kYes},
    {rgba16snorm,     {GL_RGBA16_SNORM_EXT, GL_RGBA, GL_SHORT},           kNorm16, kSnorm, kYes},
    {rgba16uint,      {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT},  kYes, kYes, kNo, true},
    {rgba16sint,      {GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT},            kYes, kYes, kNo, true},
    {rgba16float,     {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},               kYes, kFloat, kYes, true},
    {rgba32uint,      {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},    kYes, kYes, kNo, true},
    {rgba32sint,      {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},              kYes, kYes, kNo, true},
    {rgba32float,     {GL_RGBA32F, GL_RGBA, GL_FLOAT},                    kYes, kFloat, kLinear, true},

    {stencil8,              {GL_STENCIL_INDEX8},     kStencil, kYes, kNo},
    {depth16unorm,          {GL_DEPTH_COMPONENT16},  kYes, kYes, kNo},
    {depth24plus,           {GL_DEPTH_COMPONENT24},  kYes, kYes, kNo},
    {depth24plus_stencil8,  {GL_DEPTH24_STENCIL8},   kYes, kYes, kNo},
    {depth32float,          {GL_DEPTH_COMPONENT32F}, kYes, kYes, kNo},
    {depth32float_stencil8, {GL_DEPTH32F_STENCIL8},  kYes, kYes, kNo},

    {bc1_rgba_unorm,      {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT},           kS3tc, kNo, kYes},
    {bc1_rgba_unorm_srgb, {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT},     kS3tcSrgb, kNo, kYes},
    {bc2_rgba_unorm,      {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT},           kS3tc, kNo, kYes},
    {bc2_rgba_unorm_srgb, {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT},     kS3tcSrgb, kNo, kYes},
    {bc3_rgba_unorm,      {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT},           kS3tc, kNo, kYes},
    {bc3_rgba_unorm_srgb, {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT},     kS3tcSrgb, kNo, kYes},
    {bc4_r_unorm,         {GL_COMPRESSED_RED_RGTC1_EXT},                kRgtc, kNo, kYes},
    {bc4_r_snorm,         {GL_COMPRESSED_SIGNED_RED_RGTC1_EXT},         kRgtc, kNo, kYes},
    {bc5_rg_unorm,        {GL_COMPRESSED_RED_GREEN_RGTC2_EXT},          kRgtc, kNo, kYes},
    {bc5_rg_snorm,        {GL_COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT},   kRgtc, kNo, kYes},
    {bc6h_rgb_ufloat,     {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT},  kBptc, kNo, kYes},
    {bc6h_rgb_float,      {GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT_EXT},    kBptc, kNo, kYes},
    {bc7_rgba_unorm,      {GL_COMPRESSED_RGBA_BPTC_UNORM_EXT},          kBptc, kNo, kYes},
    {bc7_rgba_unorm_srgb, {GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM_EXT},    kBptc, kNo, kYes},

    {etc2_rgb8unorm,        {GL_COMPRESSED_RGB8_ETC2},                      kYes, kNo, kYes},
    {etc2_rgb8unorm_srgb,   {GL_COMPRESSED_SRGB8_ETC2},                     kYes, kNo, kYes},
    {etc2_rgb8a1unorm,      {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2},  kYes, kNo, kYes},
    {etc2_rgb8a1unorm_srgb, {GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2}, kYes, kNo, kYes},
    {etc2_rgba8unorm,       {GL_COMPRESSED_RGBA8_ETC2_EAC},                 kYes, kNo, kYes},
    {etc2_rgba8unorm_srgb,  {GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC},          kYes, kNo, kYes},
    {eac_r11unorm,          {GL_COMPRESSED_R11_EAC},                        kYes, kNo, kYes},
    {eac_r11snorm,          {GL_COMPRESSED_SIGNED_R11_EAC},                 kYes, kNo, kYes},
    {eac_rg11unorm,         {GL_COMPRESSED_RG11_EAC},                       kYes, kNo, kYes},
    {eac_rg11snorm,         {GL_COMPRESSED_SIGNED_RG11_EAC},                kYes, kNo, kYes},

    {astc_4x4_unorm,        {GL_COMPRESSED_RGBA_ASTC_4x4},           kAstc, kNo, kYes},
    {astc_4x4_unorm_srgb,   {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4},   kAstc, kNo, kYes},
    {astc_5x4_unorm,        {GL_COMPRESSED_RGBA_ASTC_5x4},           kAstc, kNo, kYes},
    {astc_5x4_unorm_srgb,   {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_5x4},   kAstc, kNo, kYes},
    {astc_5x5_unorm,        {GL_COMPRESSED_RGBA_ASTC_5x5},           kAstc, kNo, kYes},
    {astc_5x5_unorm_srgb,   {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_5x5},   kAstc, kNo, kYes},
    {astc_6x5_unorm,        {GL_COMPRESSED_RGBA_ASTC_6x5},           kAstc, kNo, kYes},
    {astc_6x5_unorm_srgb,   {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_6x5},   kAstc, kNo, kYes},
    {astc_6x6_unorm,        {GL_COMPRESSED_RGBA_ASTC_6x6},           kAstc, kNo, kYes},
    {astc_6x6_unorm_srgb,   {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_6x6},   kAstc, kNo, kYes},
    {astc_8x5_unorm,        {GL_COMPRESSED_RGBA_ASTC_8x5},           kAstc, kNo, kYes},
    {astc_8x5_unorm_srgb,   {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_8x5},   kAstc, kNo, kYes},
    {astc_8x6_unorm,        {GL_COMPRESSED_RGBA_ASTC_8x6},           kAstc, kNo, kYes},
    {astc_8x6_unorm_srgb,   {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_8x6},   kAstc, kNo, kYes},
    {astc_8x8_unorm,        {GL_COMPRESSED_RGBA_ASTC_8x8},           kAstc, kNo, kYes},
    {astc_8x8_unorm_srgb,   {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_8x8},   kAstc, kNo, kYes},
    {astc_10x5_unorm,       {GL_COMPRESSED_RGBA_ASTC_10x5},          kAstc, kNo, kYes},
    {astc_10x5_unorm_srgb,  {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x5},  kAstc, kNo, kYes},
    {astc_10x6_unorm,       {GL_COMPRESSED_RGBA_ASTC_10x6},          kAstc, kNo, kYes},
    {astc_10x6_unorm_srgb,  {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x6},  kAstc, kNo, kYes},
    {astc_10x8_unorm,       {GL_COMPRESSED_RGBA_ASTC_10x8},          kAstc, kNo, kYes},
    {astc_10x8_unorm_srgb,  {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x8},  kAstc, kNo, kYes},
    {astc_10x10_unorm,      {GL_COMPRESSED_RGBA_ASTC_10x10},         kAstc, kNo, kYes},
    {astc_10x10_unorm_srgb, {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x10}, kAstc, kNo, kYes},
    {astc_12x10_unorm,      {GL_COMPRESSED_RGBA_ASTC_12x10},         kAstc, kNo, kYes},
    {astc_12x10_unorm_srgb, {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x10}, kAstc, kNo, kYes},
    {astc_12x12_unorm,      {GL_COMPRESSED_RGBA_ASTC_12x12},         kAstc, kNo, kYes},
    {astc_12x12_unorm_srgb, {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x12}, kAstc, kNo, kYes},
}); }();

/// Each row holds from its format up to the next row's.
constexpr auto kAttributeRows = std::to_array<std::pair<VertexFormat, AttributeFormat>>({
    {VertexFormat::uint8,           {GL_UNSIGNED_BYTE}},
    {VertexFormat::sint8,           {GL_BYTE}},
    {VertexFormat::unorm8,          {GL_UNSIGNED_BYTE, true}},
    {VertexFormat::snorm8,          {GL_BYTE, true}},
    {VertexFormat::uint16,          {GL_UNSIGNED_SHORT}},
    {VertexFormat::sint16,          {GL_SHORT}},
    {VertexFormat::unorm16,         {GL_UNSIGNED_SHORT, true}},
    {VertexFormat::snorm16,         {GL_SHORT, true}},
    {VertexFormat::float16,         {GL_HALF_FLOAT}},
    {VertexFormat::float32,         {GL_FLOAT}},
    {VertexFormat::uint32,          {GL_UNSIGNED_INT}},
    {VertexFormat::sint32,          {GL_INT}},
    {VertexFormat::unorm10_10_10_2, {GL_UNSIGNED_INT_2_10_10_10_REV, true}},
});
// clang-format on

bool is_met(const Gl& gl, Need need) {
  if (need == kYes || need == kNo) return need == kYes;
  return need == kFloat || need == kStencil || need == kAstc ? gl.has_32(need) : gl.has(need);
}

/// Zero if the driver says that it cannot draw to the format after all.
std::uint32_t sample_counts(const Gl& gl, GLenum format) {
  constexpr GLint kMostSamples = 8;  // Larger counts may be supersampled in part.
  std::array<GLint, 16> counts{};
  gl.GetInternalformativ(GL_TEXTURE_2D_MULTISAMPLE, format, GL_SAMPLES, counts.size(),
                         counts.data());
  if (gl.GetError() != GL_NO_ERROR) return 0;
  std::uint32_t sum = 1;
  for (const std::uint32_t count : counts) {
    if (std::has_single_bit(count) && count <= kMostSamples) sum |= count;
  }
  return sum;
}

}  // namespace

TexelFormat texel_format(Format format) {
  return std::ranges::find(kFormatRows, format, &FormatRow::format)->texel;
}

std::vector<HalyardFormatSupport> supported_formats(const Gl& gl) {
  std::vector<HalyardFormatSupport> all;
  for (const FormatRow& row : kFormatRows) {
    if (!is_met(gl, row.exists)) continue;
    HalyardFormatSupport& support =
        all.emplace_back(std::to_underlying(row.format), HALYARD_FORMAT_SAMPLED, 0);
    if (is_met(gl, row.filter)) support.features |= HALYARD_FORMAT_FILTERABLE;
    if (row.storage) support.features |= HALYARD_FORMAT_STORAGE;
    if (is_met(gl, row.target)) support.samples = sample_counts(gl, row.texel.internal);
    if (support.samples == 0) continue;
    support.features |= HALYARD_FORMAT_TARGET;
    if (is_met(gl, row.filter)) support.features |= HALYARD_FORMAT_RESIZABLE;
    if (row.filter == kYes || (row.filter == kLinear && gl.has("float_blend"))) {
      support.features |= HALYARD_FORMAT_BLENDABLE;
    }
  }
  return all;
}

AttributeFormat attribute_format(VertexFormat format) {
  const auto* next = std::ranges::upper_bound(kAttributeRows, format, {},
                                              [](const auto& row) { return row.first; });
  return (next - 1)->second;
}

}  // namespace halyard::gles
