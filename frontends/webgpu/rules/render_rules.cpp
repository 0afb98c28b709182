#include "rules/render_rules.hpp"

#include <algorithm>
#include <cmath>

#include "base/chain.hpp"
#include "rules/enums.hpp"
#include "rules/formats.hpp"

namespace halyard::webgpu {
namespace {

VertexAttribute read_attribute(const WGPUVertexAttribute& attribute, std::uint64_t room,
                               const WGPULimits& limits) {
  const std::uint32_t number = attribute.format;
  static_assert(kVertexFormatCount == WGPUVertexFormat_Unorm8x4BGRA + 1);
  require(number != 0 && number < kVertexFormatCount, "the format {:#x} is unknown", number);
  const auto format = static_cast<VertexFormat>(number);
  const std::uint32_t size = info_of(format).size;
  require(fits(attribute.offset, size, room),
          "{} at offset {} is not within the {} bytes of a vertex", info_of(format).name,
          attribute.offset, room);
  require_multiple("its offset", attribute.offset, std::min(size, 4U));
  require_limit("its location plus one", std::uint64_t{attribute.shaderLocation} + 1,
                "maxVertexAttributes", limits.maxVertexAttributes);
  return {attribute.shaderLocation, format, static_cast<std::uint32_t>(attribute.offset)};
}

void read_vertex_buffer(const WGPUVertexBufferLayout& buffer, const Caps& caps, RenderState& state,
                        std::uint64_t& locations) {
  const std::uint32_t longest = caps.limits.maxVertexBufferArrayStride;
  require_limit("arrayStride", buffer.arrayStride, "maxVertexBufferArrayStride", longest);
  require_multiple("arrayStride", buffer.arrayStride, 4);
  VertexNeed need{
      .is_used = buffer.attributeCount != 0 || (buffer.stepMode != 0 && !caps.lenient),
      .per_instance = convert("stepMode", buffer.stepMode, false, std::array{false, true}),
      .stride = static_cast<std::uint32_t>(buffer.arrayStride)};
  VertexBufferLayout native{.stride = need.stride, .per_instance = need.per_instance};
  for (const auto& each : items_of(buffer.attributes, buffer.attributeCount, "attributes")) {
    const VertexAttribute attribute = within("the attribute at location", each.shaderLocation, [&] {
      return read_attribute(each, need.stride != 0 ? need.stride : longest, caps.limits);
    });
    const std::uint64_t bit = std::uint64_t{1} << attribute.location;
    require((locations & bit) == 0, "two attributes have the location {}", attribute.location);
    locations |= bit;
    need.reach = std::max(need.reach, attribute.offset + info_of(attribute.format).size);
    native.attributes.push_back(attribute);
  }
  state.vertices.push_back(need);
  state.native.vertex_buffers.push_back(std::move(native));
}

void read_primitive(const WGPUPrimitiveState& it, const Caps& caps, RenderState& state) {
  using enum Topology;
  check_chain(it.nextInChain, WGPUSType_PrimitiveStateExtras);
  PrimitiveState& native = state.native.primitive;
  native.topology =
      convert("topology", it.topology, triangle_list,
              std::array{point_list, line_list, line_strip, triangle_list, triangle_strip});
  native.cull = convert_in_order("cullMode", it.cullMode, Cull::none, Cull::back);
  native.front_face = convert_in_order("frontFace", it.frontFace, FrontFace::ccw, FrontFace::cw);
  state.is_strip = native.topology == line_strip || native.topology == triangle_strip;
  state.strip_index_size = index_size_of(it.stripIndexFormat);
  native.restart = state.strip_index_size != 0;
  require(state.is_strip || !native.restart, "stripIndexFormat is only for strip topologies");
  native.depth_clamp = it.unclippedDepth != 0;
  if (native.depth_clamp) caps.features.require(WGPUFeatureName_DepthClipControl, "unclippedDepth");
  const auto* extras =
      find_in_chain<WGPUPrimitiveStateExtras>(it.nextInChain, WGPUSType_PrimitiveStateExtras);
  if (extras == nullptr) return;
  require(extras->conservative == 0, "conservative rasterization is not supported");
  if (extras->polygonMode == WGPUPolygonMode_Fill) return;
  require(extras->polygonMode == WGPUPolygonMode_Line, "this polygon mode is not supported");
  caps.features.require(WGPUNativeFeature_PolygonModeLine, "the polygon mode Line");
  native.polygon_mode = PolygonMode::line;
}

StencilFace read_face(const WGPUStencilFaceState& face) {
  const auto operation = [](WGPUStencilOperation value) {
    using enum StencilOp;
    return convert("a stencil operation", value, keep,
                   std::array{keep, zero, replace, invert, increment_clamp, decrement_clamp,
                              increment_wrap, decrement_wrap});
  };
  return {compare_of("a stencil face's compare", face.compare), operation(face.failOp),
          operation(face.depthFailOp), operation(face.passOp)};
}

void read_depth_stencil(const WGPUDepthStencilState& it, const Caps& caps, RenderState& state) {
  DepthStencilState& native = state.native.depth_stencil;
  native = {.format = format_of(it.format, caps),
            .compare = compare_of("depthCompare", it.depthCompare),
            .write = it.depthWriteEnabled == WGPUOptionalBool_True,
            .bias = {static_cast<float>(it.depthBias), it.depthBiasSlopeScale, it.depthBiasClamp},
            .stencil_front = read_face(it.stencilFront),
            .stencil_back = read_face(it.stencilBack),
            .stencil_read_mask = static_cast<std::uint8_t>(it.stencilReadMask)};
  state.targets.depth_stencil = native.format;
  const FormatInfo& format = info_of(native.format);
  require(!is_color(native.format), "{} is not a depth or stencil format", format.name);
  require(format.depth || (!native.write && native.compare == Compare::always),
          "it tests or writes depth, which {} lacks", format.name);
  require(format.stencil ||
              (native.stencil_front == StencilFace{} && native.stencil_back == StencilFace{}),
          "it tests or writes stencil, which {} lacks", format.name);
  if (format.depth) {
    require(it.depthWriteEnabled <= WGPUOptionalBool_True, "depthWriteEnabled must be given for {}",
            format.name);
    require(it.depthCompare != WGPUCompareFunction_Undefined ||
                (!native.write && native.stencil_front.depth_fail == StencilOp::keep &&
                 native.stencil_back.depth_fail == StencilOp::keep),
            "depthCompare must be given if depth is written, or a depthFailOp is not Keep");
  }
  const auto [constant, slope, clamp] = native.bias;
  require(std::isfinite(slope) && std::isfinite(clamp), "the depth bias must be finite");
  const PrimitiveState& primitive = state.native.primitive;
  require(
      primitive.topology <= Topology::triangle_strip || (constant == 0 && slope == 0 && clamp == 0),
      "a depth bias is only for triangles");
  const auto changes = [](const StencilFace& face) { return face != StencilFace{face.compare}; };
  state.writes_stencil = it.stencilWriteMask != 0 &&
                         ((primitive.cull != Cull::front && changes(native.stencil_front)) ||
                          (primitive.cull != Cull::back && changes(native.stencil_back)));
  native.stencil_write_mask =
      state.writes_stencil ? static_cast<std::uint8_t>(it.stencilWriteMask) : 0;
}

Blend read_blend(const WGPUBlendComponent& it, const Caps& caps) {
  constexpr BlendFactor kLast = BlendFactor::one_minus_src1_alpha;
  Blend blend{convert_in_order("srcFactor", it.srcFactor, BlendFactor::one, kLast),
              convert_in_order("dstFactor", it.dstFactor, BlendFactor::zero, kLast),
              convert_in_order("the blend operation", it.operation, BlendOp::add, BlendOp::max)};
  require(
      blend.op < BlendOp::min || (blend.src == BlendFactor::one && blend.dst == BlendFactor::one),
      "the blend operations Min and Max need both factors to be One");
  if (std::max(blend.src, blend.dst) >= BlendFactor::src1) {
    caps.features.require(WGPUFeatureName_DualSourceBlending, "a Src1 blend factor");
  }
  return blend;
}

ColorTarget read_target(const WGPUColorTargetState& it, const Caps& caps) {
  check_chain(it.nextInChain);
  if (it.format == WGPUTextureFormat_Undefined) return {};
  require_flags("writeMask", it.writeMask, WGPUColorWriteMask_All);
  ColorTarget target{.format = format_of(it.format, caps),
                     .write_mask = static_cast<WriteMask>(it.writeMask)};
  if (it.blend == nullptr) return target;
  require_ability(target.format, kBlend, caps);
  target.color = read_blend(it.blend->color, caps);
  target.alpha = read_blend(it.blend->alpha, caps);
  return target;
}

}  // namespace

void TargetLayout::check(const Caps& caps) const {
  bool has_any = depth_stencil != Format::none;
  if (has_any) {
    require(!is_color(depth_stencil), "{} is not a depth or stencil format",
            name_of(depth_stencil));
  }
  for (const Format format : colors) {
    if (format == Format::none) continue;
    has_any = true;
    require(is_color(format), "{} is not a color format", name_of(format));
    require_ability(format, kRender, caps);
  }
  require(has_any, "it has no color attachment and no depth-stencil attachment");
  require_sample_count(samples, caps);
  check_bytes_per_sample(colors, caps);
}

bool TargetLayout::can_exist(const Caps& caps) const {
  const auto can = [&](Format it) {
    return it == Format::none || can_have_samples(it, samples, caps);
  };
  return can(depth_stencil) && std::ranges::all_of(colors, can);
}

std::string TargetLayout::describe() const {
  std::string text;
  for (std::size_t index = 0; index < colors.size(); ++index) {
    if (colors[index] != Format::none)
      text += fmt::format("{} at {}, ", name_of(colors[index]), index);
  }
  return fmt::format("[{}depth-stencil {}, {} samples]", text, name_of(depth_stencil), samples);
}

void RenderState::add_to(Key& key) const {
  key.add(vertices.size(), native.targets.size(), strip_index_size, writes_stencil);
  for (std::size_t index = 0; index < vertices.size(); ++index) {
    const VertexBufferLayout& buffer = native.vertex_buffers[index];
    key.add(vertices[index].is_used, buffer.stride, buffer.per_instance, buffer.attributes.size());
    for (const auto& [location, format, offset] : buffer.attributes)
      key.add(location, format, offset);
  }
  for (const auto& [format, color, alpha, mask] : native.targets) {
    key.add(format, mask, color.src, color.dst, color.op, alpha.src, alpha.dst, alpha.op);
  }
  const auto& [topology, cull, winding, restart, polygon_mode, depth_clamp] = native.primitive;
  key.add(topology, cull, winding, restart, polygon_mode, depth_clamp);
  const auto& [format, compare, write, bias, front, back, reads, writes] = native.depth_stencil;
  key.add(format, compare, write, bias.constant, bias.slope, bias.clamp, reads, writes);
  for (const StencilFace& face : {front, back}) {
    key.add(face.compare, face.fail, face.depth_fail, face.pass);
  }
  const auto& [samples, mask, alpha_to_coverage] = native.multisample;
  key.add(samples, mask, alpha_to_coverage);
}

RenderState check_render_state(const WGPURenderPipelineDescriptor& descriptor, const Caps& caps) {
  RenderState state;
  const WGPUVertexState& vertex = descriptor.vertex;
  require_limit("the number of vertex buffers", vertex.bufferCount, "maxVertexBuffers",
                caps.limits.maxVertexBuffers);
  std::uint64_t locations = 0;
  for (const auto& buffer : items_of(vertex.buffers, vertex.bufferCount, "vertex.buffers")) {
    within("vertex buffer", state.vertices.size(),
           [&] { read_vertex_buffer(buffer, caps, state, locations); });
  }
  read_primitive(descriptor.primitive, caps, state);
  if (descriptor.depthStencil != nullptr) {
    within("depthStencil", [&] { read_depth_stencil(*descriptor.depthStencil, caps, state); });
  }
  if (const WGPUFragmentState* fragment = descriptor.fragment) {
    require_limit("the number of color targets", fragment->targetCount, "maxColorAttachments",
                  caps.limits.maxColorAttachments);
    std::vector<ColorTarget>& targets = state.native.targets;
    for (const auto& each : items_of(fragment->targets, fragment->targetCount, "targets")) {
      targets.push_back(within("target", targets.size(), [&] { return read_target(each, caps); }));
      state.targets.colors[targets.size() - 1] = targets.back().format;
    }
  }
  const WGPUMultisampleState& multisample = descriptor.multisample;
  state.native.multisample = {multisample.count, multisample.mask,
                              multisample.alphaToCoverageEnabled != 0};
  state.targets.samples = multisample.count;
  state.targets.check(caps);
  if (multisample.alphaToCoverageEnabled != 0) {
    require(multisample.count > 1, "alphaToCoverageEnabled needs more than one sample");
    const Format first = state.targets.colors[0];
    require(info_of(first).channels == 4 && has_ability(first, kBlend, caps),
            "alphaToCoverageEnabled needs a first target that is blendable and has alpha");
  }
  return state;
}

}  // namespace halyard::webgpu
