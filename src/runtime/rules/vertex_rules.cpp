#include "runtime/rules/vertex_rules.hpp"

#include <algorithm>
#include <bitset>

#include "halyard/capability.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/rules/linking.hpp"

namespace halyard::detail {
namespace {

/// The least that Vulkan, OpenGL ES and WebGPU allow.
constexpr std::uint32_t kMaxStride = 2048;

using Locations = std::bitset<kMaxVertexAttributes>;

Result<> check_attribute(const VertexAttribute& attribute, std::uint32_t stride,
                         const DeviceInfo& device, Locations& given) {
  const VertexFormatInfo& format = info_of(attribute.format);
  if (format.size == 0) return fail(ErrorCode::invalid_argument, {"it has no format"});
  if (attribute.format == VertexFormat::unorm8x4_bgra) {
    HALYARD_TRY(check_has(device, capability::bgra_vertices, format.name));
  }
  HALYARD_TRY(check_limit("the number of locations", std::uint64_t{attribute.location} + 1,
                          "max_vertex_attributes", device.limits.max_vertex_attributes));
  if (given[attribute.location]) return fail(ErrorCode::invalid_argument, {"it is given twice"});
  given.set(attribute.location);

  const std::uint32_t alignment = std::min<std::uint32_t>(format.size, 4);
  if (attribute.offset % alignment != 0) {
    return fail(ErrorCode::misaligned,
                {"its offset, ", attribute.offset, ", is not a multiple of ", alignment});
  }
  const std::uint32_t room = stride != 0 ? stride : kMaxStride;
  if (std::uint64_t{attribute.offset} + format.size <= room) return {};
  return fail(ErrorCode::out_of_range, {"a ", format.name, " at offset ", attribute.offset,
                                        " reaches outside a vertex of ", room, " bytes"});
}

Result<> check_feeds(const VertexAttribute& attribute, const Varying& input) {
  const VertexFormatInfo& format = info_of(attribute.format);
  if (size_of(input.type) == 8) {
    return fail(ErrorCode::unsupported,
                {"no vertex format feeds the 64 bits of the shader's ", Name{"input", input.name}});
  }
  if (format.numeric == numeric_of(input.type)) return {};
  return fail(ErrorCode::binding_mismatch,
              {format.name, " gives ", noun_for(format.numeric), ", and the shader's ",
               Name{"input", input.name}, " takes ", noun_for(numeric_of(input.type))});
}

Result<> add_buffer(const VertexBufferLayout& layout, const EntryPoint& shader,
                    const DeviceInfo& device, Locations& given, HalyardVertexInput& input,
                    VertexNeed& need) {
  if (layout.stride % 4 != 0 || layout.stride > kMaxStride) {
    return fail(layout.stride > kMaxStride ? ErrorCode::limit_exceeded : ErrorCode::misaligned,
                {"its stride, ", layout.stride, ", is not a multiple of 4 up to ", kMaxStride});
  }
  need = {.stride = layout.stride, .per_instance = layout.per_instance};
  for (const VertexAttribute& attribute : layout.attributes) {
    Result<> fits = check_attribute(attribute, layout.stride, device, given);
    const auto taken = std::ranges::find(shader.inputs, attribute.location, &Varying::location);
    if (fits && taken != shader.inputs.end()) fits = check_feeds(attribute, *taken);
    if (!fits) return fail({"the attribute at location ", attribute.location}, fits.error());
    if (taken == shader.inputs.end()) continue;

    need.reach = std::max(need.reach, attribute.offset + info_of(attribute.format).size);
    input.attributes[input.attribute_count++] = {static_cast<std::uint8_t>(attribute.location),
                                                 static_cast<std::uint8_t>(input.buffer_count),
                                                 std::to_underlying(attribute.format),
                                                 attribute.offset};
  }
  if (need.reach > 0) {
    input.buffers[input.buffer_count++] = {static_cast<std::uint16_t>(layout.stride),
                                           layout.per_instance};
  }
  return {};
}

}  // namespace

Result<> convert_vertex_input(std::span<const VertexBufferLayout> layouts, const EntryPoint& shader,
                              const DeviceInfo& device, HalyardVertexInput& input,
                              VertexNeeds& needs) {
  HALYARD_TRY(check_limit("its number of vertex buffers", layouts.size(), "max_vertex_buffers",
                          device.limits.max_vertex_buffers));
  needs.resize(layouts.size());
  Locations given;
  for (std::size_t index = 0; index < layouts.size(); ++index) {
    const Result<> added = add_buffer(layouts[index], shader, device, given, input, needs[index]);
    if (!added) return fail({"vertex buffer ", index}, added.error());
  }
  for (const Varying& taken : shader.inputs) {
    if (taken.location < given.size() && given[taken.location]) continue;
    return fail(ErrorCode::binding_mismatch,
                {Name{"vertex shader", shader.name}, " takes ", Name{"input", taken.name},
                 " at location ", taken.location, ", where no vertex buffer has an attribute"});
  }
  std::ranges::sort(std::span(input.attributes, input.attribute_count), {},
                    &HalyardVertexAttribute::location);
  return {};
}

}  // namespace halyard::detail
