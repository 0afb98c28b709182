#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>

#include "base/object.hpp"
#include "rules/copy_rules.hpp"

namespace halyard::webgpu {
class Pipeline;
}

/// What encoders record: the arguments of the program's calls, not yet validated. Every member is
/// made of 32-bit words, so a command has no padding, and equal commands have equal bytes.
namespace halyard::webgpu::cmd {

/// An index into the stream's objects.
template <class T>
struct Id {
  std::uint32_t index = UINT32_MAX;

  explicit operator bool() const { return index != UINT32_MAX; }
};

class Wide {
 public:
  Wide() = default;
  Wide(std::uint64_t value)
      : low_(static_cast<std::uint32_t>(value)), high_(static_cast<std::uint32_t>(value >> 32)) {}
  operator std::uint64_t() const { return (std::uint64_t{high_} << 32) | low_; }

 private:
  std::uint32_t low_ = 0;
  std::uint32_t high_ = 0;
};

struct BufferRange {
  Id<Buffer> buffer;
  Wide offset;
  Wide size;
};

struct TextureEnd {
  Id<Texture> texture;
  TexelPosition at;
};

struct Timestamps {
  Id<QuerySet> set;
  std::uint32_t begin = WGPU_QUERY_SET_INDEX_UNDEFINED;
  std::uint32_t end = WGPU_QUERY_SET_INDEX_UNDEFINED;
};

struct AspectOps {
  WGPULoadOp load{};
  WGPUStoreOp store{};
  WGPUBool read_only = 0;
};

/// One for each color attachment of the BeginRenderPass that follows.
struct Attach {
  static constexpr std::string_view kName = "BeginRenderPass";
  Id<TextureView> view;
  Id<TextureView> resolve;
  std::uint32_t slice = 0;
  WGPULoadOp load{};
  WGPUStoreOp store{};
  std::array<Wide, 4> clear{};  ///< The bits of doubles.
};

/// It has a label.
struct BeginRenderPass {
  static constexpr std::string_view kName = "BeginRenderPass";
  Id<TextureView> depth_stencil;
  AspectOps depth;
  AspectOps stencil;
  float clear_depth = 0;
  std::uint32_t clear_stencil = 0;
  Id<QuerySet> occlusion;
  Timestamps timestamps;
  Wide max_draws;
};

/// It has a label.
struct BeginComputePass {
  static constexpr std::string_view kName = "BeginComputePass";
  Timestamps timestamps;
};

struct EndPass {
  static constexpr std::string_view kName = "End";
};

/// It has a label.
struct PushDebugGroup {
  static constexpr std::string_view kName = "PushDebugGroup";
};

struct PopDebugGroup {
  static constexpr std::string_view kName = "PopDebugGroup";
};

struct SetPipeline {
  static constexpr std::string_view kName = "SetPipeline";
  Id<Pipeline> pipeline;
};

/// The dynamic offsets follow it.
struct SetBindGroup {
  static constexpr std::string_view kName = "SetBindGroup";
  std::uint32_t index;
  Id<BindGroup> group;
};

/// The data follows it.
struct SetImmediates {
  static constexpr std::string_view kName = "SetImmediates";
  std::uint32_t offset;
};

struct Dispatch {
  static constexpr std::string_view kName = "DispatchWorkgroups";
  std::uint32_t x, y, z;
};

struct DispatchIndirect {
  static constexpr std::string_view kName = "DispatchWorkgroupsIndirect";
  static constexpr std::uint32_t kRecordSize = 12;
  Id<Buffer> buffer;
  Wide offset;
};

struct SetVertexBuffer {
  static constexpr std::string_view kName = "SetVertexBuffer";
  std::uint32_t slot;
  BufferRange range;
};

struct SetIndexBuffer {
  static constexpr std::string_view kName = "SetIndexBuffer";
  std::uint32_t index_size;
  BufferRange range;
};

struct Draw {
  static constexpr std::string_view kName = "Draw";
  std::uint32_t count, instances, first, first_instance;
};

struct DrawIndexed {
  static constexpr std::string_view kName = "DrawIndexed";
  std::uint32_t count, instances, first;
  std::int32_t base_vertex;
  std::uint32_t first_instance;
};

struct DrawIndirect {
  static constexpr std::string_view kName = "DrawIndirect";
  WGPUBool is_indexed;
  Id<Buffer> buffer;
  Wide offset;
  std::uint32_t records;
  Id<Buffer> count_buffer;
  Wide count_offset;

  std::uint32_t record_size() const { return is_indexed != 0 ? 20 : 16; }
  std::uint64_t size() const { return std::uint64_t{records} * record_size(); }
};

struct SetViewport {
  static constexpr std::string_view kName = "SetViewport";
  float x, y, width, height, min_depth, max_depth;
};

struct SetScissor {
  static constexpr std::string_view kName = "SetScissorRect";
  std::uint32_t x, y, width, height;
};

struct SetBlendConstant {
  static constexpr std::string_view kName = "SetBlendConstant";
  std::array<float, 4> color;
};

struct SetStencilReference {
  static constexpr std::string_view kName = "SetStencilReference";
  std::uint32_t reference;
};

struct BeginOcclusionQuery {
  static constexpr std::string_view kName = "BeginOcclusionQuery";
  std::uint32_t index;
};

struct EndOcclusionQuery {
  static constexpr std::string_view kName = "EndOcclusionQuery";
};

/// With no bundle, it only resets the pass's state.
struct ExecuteBundle {
  static constexpr std::string_view kName = "ExecuteBundles";
  Id<RenderBundle> bundle;
};

struct CopyBuffer {
  static constexpr std::string_view kName = "CopyBufferToBuffer";
  BufferRange source;
  Id<Buffer> destination;
  Wide offset;
};

struct CopyLinear {
  static constexpr std::string_view kName = "a copy between a buffer and a texture";
  WGPUBool to_texture;
  Id<Buffer> buffer;
  Wide offset;
  std::uint32_t bytes_per_row, rows_per_image;
  TextureEnd texture;
  WGPUExtent3D size;

  WGPUTexelCopyBufferLayout layout() const { return {offset, bytes_per_row, rows_per_image}; }
};

struct CopyTexture {
  static constexpr std::string_view kName = "CopyTextureToTexture";
  TextureEnd source;
  TextureEnd destination;
  WGPUExtent3D size;
};

struct ClearBuffer {
  static constexpr std::string_view kName = "ClearBuffer";
  BufferRange range;
};

struct ClearTexture {
  static constexpr std::string_view kName = "ClearTexture";
  Id<Texture> texture;
  WGPUImageSubresourceRange range;
};

struct WriteTimestamp {
  static constexpr std::string_view kName = "WriteTimestamp";
  Id<QuerySet> set;
  std::uint32_t index;
};

struct ResolveQuerySet {
  static constexpr std::string_view kName = "ResolveQuerySet";
  Id<QuerySet> set;
  std::uint32_t first, count;
  Id<Buffer> destination;
  Wide offset;
};

/// A command's opcode is its index here.
using All =
    std::tuple<Attach, BeginRenderPass, BeginComputePass, EndPass, PushDebugGroup, PopDebugGroup,
               SetPipeline, SetBindGroup, SetImmediates, Dispatch, DispatchIndirect,
               SetVertexBuffer, SetIndexBuffer, Draw, DrawIndexed, DrawIndirect, SetViewport,
               SetScissor, SetBlendConstant, SetStencilReference, BeginOcclusionQuery,
               EndOcclusionQuery, ExecuteBundle, CopyBuffer, CopyLinear, CopyTexture, ClearBuffer,
               ClearTexture, WriteTimestamp, ResolveQuerySet>;

}  // namespace halyard::webgpu::cmd
