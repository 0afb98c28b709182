#include "compiler/spirv/handle_types.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

using Stated = spv::ImageFormat;
using StorageFormat = std::pair<Stated, Format>;

// clang-format off
constexpr auto kStorageFormats = std::to_array<StorageFormat>({
    {Stated::Unknown, Format::none},
    {Stated::R8, Format::r8unorm}, {Stated::R8Snorm, Format::r8snorm},
    {Stated::R8ui, Format::r8uint}, {Stated::R8i, Format::r8sint},
    {Stated::Rg8, Format::rg8unorm}, {Stated::Rg8Snorm, Format::rg8snorm},
    {Stated::Rg8ui, Format::rg8uint}, {Stated::Rg8i, Format::rg8sint},
    {Stated::Rgba8, Format::rgba8unorm}, {Stated::Rgba8Snorm, Format::rgba8snorm},
    {Stated::Rgba8ui, Format::rgba8uint}, {Stated::Rgba8i, Format::rgba8sint},
    {Stated::R16, Format::r16unorm}, {Stated::R16Snorm, Format::r16snorm},
    {Stated::R16ui, Format::r16uint}, {Stated::R16i, Format::r16sint},
    {Stated::R16f, Format::r16float},
    {Stated::Rg16, Format::rg16unorm}, {Stated::Rg16Snorm, Format::rg16snorm},
    {Stated::Rg16ui, Format::rg16uint}, {Stated::Rg16i, Format::rg16sint},
    {Stated::Rg16f, Format::rg16float},
    {Stated::Rgba16, Format::rgba16unorm}, {Stated::Rgba16Snorm, Format::rgba16snorm},
    {Stated::Rgba16ui, Format::rgba16uint}, {Stated::Rgba16i, Format::rgba16sint},
    {Stated::Rgba16f, Format::rgba16float},
    {Stated::R32ui, Format::r32uint}, {Stated::R32i, Format::r32sint},
    {Stated::R32f, Format::r32float},
    {Stated::Rg32ui, Format::rg32uint}, {Stated::Rg32i, Format::rg32sint},
    {Stated::Rg32f, Format::rg32float},
    {Stated::Rgba32ui, Format::rgba32uint}, {Stated::Rgba32i, Format::rgba32sint},
    {Stated::Rgba32f, Format::rgba32float},
    {Stated::Rgb10A2, Format::rgb10a2unorm}, {Stated::Rgb10a2ui, Format::rgb10a2uint},
    {Stated::R11fG11fB10f, Format::rg11b10ufloat},
});
// clang-format on

/// The operands of OpTypeImage.
enum ImageOperand : std::uint8_t { kTexel, kDim, kDepth, kArrayed, kMultisampled, kUse, kFormat };
constexpr std::uint32_t kUsedForStorage = 2;

std::unexpected<Error> unsupported_handle(std::string_view what) {
  return failure(ErrorCode::unsupported, "{}, which is not supported", what);
}

Result<Dimension> dimension_of(const Instruction& image) {
  const bool is_array = image.operands[kArrayed] != 0;
  switch (image.as<spv::Dim>(kDim)) {
    case spv::Dim::Dim1D:
      if (is_array) return unsupported_handle("a 1D array texture");
      return Dimension::d1;
    case spv::Dim::Dim2D: return is_array ? Dimension::d2_array : Dimension::d2;
    case spv::Dim::Dim3D:
      if (is_array) return unsupported_handle("a 3D array texture");
      return Dimension::d3;
    case spv::Dim::Cube: return is_array ? Dimension::cube_array : Dimension::cube;
    case spv::Dim::Buffer: return unsupported_handle("a texel buffer");
    case spv::Dim::SubpassData: return unsupported_handle("a subpass input");
    default:
      return unsupported_handle(
          fmt::format("a {} texture", spv::DimToString(image.as<spv::Dim>(kDim))));
  }
}

Result<> reflect_image(const Module& module, const Instruction& image, BindingInfo& binding) {
  const auto dimension = dimension_of(image);
  if (!dimension) return std::unexpected(dimension.error());
  binding.dimension = *dimension;
  binding.multisampled = image.operands[kMultisampled] != 0;

  const Instruction& texel = module.definition(image.operands[kTexel]);
  if (scalar_size(texel) != 4) return unsupported_handle("a texture of other than 32-bit values");
  if (texel.op == spv::Op::OpTypeInt) {
    binding.numeric = texel.operands[1] != 0 ? Numeric::signed_integer : Numeric::unsigned_integer;
  }
  if (binding.kind != BindingKind::storage_texture) return {};

  if (binding.multisampled) return unsupported_handle("a multisampled storage texture");
  const auto* format =
      std::ranges::find(kStorageFormats, image.as<Stated>(kFormat), &StorageFormat::first);
  if (format == kStorageFormats.end()) return unsupported_handle("a texture of a 64-bit format");
  binding.format = format->second;
  return {};
}

}  // namespace

Result<> reflect_handle_type(const Module& module, const Instruction& type, BindingInfo& binding) {
  switch (type.op) {
    case spv::Op::OpTypeSampler: binding.kind = BindingKind::sampler; return {};
    case spv::Op::OpTypeImage:
      binding.kind = type.operands[kUse] == kUsedForStorage ? BindingKind::storage_texture
                                                            : BindingKind::sampled_texture;
      return reflect_image(module, type, binding);
    case spv::Op::OpTypeSampledImage:
      binding.kind = BindingKind::combined_texture;
      return reflect_image(module, module.definition(type.operands[0]), binding);
    case spv::Op::OpTypeAccelerationStructureKHR:
      return unsupported_handle("an acceleration structure for ray tracing");
    default: return unsupported_handle(fmt::format("an {}", spv::OpToString(type.op)));
  }
}

Result<> reflect_array_size(const Sizes& sizes, const Instruction& type, BindingInfo& binding) {
  if (type.op == spv::Op::OpTypeRuntimeArray) binding.array_size = kUnsized;
  if (type.op != spv::Op::OpTypeArray) return {};
  if (const auto length = sizes.fixed(type.operands[1])) {
    if (!std::in_range<std::int32_t>(*length))
      return unsupported_handle("an array of 2^31 or more");
    binding.array_size = static_cast<std::uint32_t>(*length);
    return {};
  }
  const auto length = sizes.of(type.operands[1]);
  if (!length) return unsupported_handle("an array whose size is no 32-bit expression");
  binding.array_size = kUnsized;
  binding.array_length = {1, length->steps};
  return {};
}

}  // namespace halyard::compiler::spirv
