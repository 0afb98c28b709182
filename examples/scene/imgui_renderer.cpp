#include "imgui_renderer.hpp"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

namespace scene {

using namespace halyard;

namespace {

template <class T>
Bytes bytes_in(const ImVector<T>& items) {
  return std::as_bytes(std::span(items.begin(), items.end()));
}

Scissor scissor_of(const ImVec4& clip, ImVec2 scale) {
  const auto pixels = [](float length) {
    return static_cast<std::uint32_t>(std::max(length, 0.0F));
  };
  const float left = std::max(clip.x, 0.0F);
  const float top = std::max(clip.y, 0.0F);
  return {pixels(left * scale.x), pixels(top * scale.y), pixels((clip.z - left) * scale.x),
          pixels((clip.w - top) * scale.y)};
}

}  // namespace

ImGuiRenderer::ImGuiRenderer(Device device, const Bundle& shaders, Format format)
    : device_(std::move(device)) {
  const VertexBufferLayout vertices{
      .stride = sizeof(ImDrawVert),
      .attributes = {{0, VertexFormat::float32x2, offsetof(ImDrawVert, pos)},
                     {1, VertexFormat::float32x2, offsetof(ImDrawVert, uv)},
                     {2, VertexFormat::unorm8x4, offsetof(ImDrawVert, col)}}};
  const ColorTarget target{.format = format,
                           .color = {BlendFactor::src_alpha, BlendFactor::one_minus_src_alpha},
                           .alpha = {BlendFactor::one, BlendFactor::one_minus_src_alpha}};
  const RenderPipelineDesc desc{.label = "ui",
                                .vertex = {shaders, "ui_corner"},
                                .fragment = {shaders, "ui_paint"},
                                .vertex_buffers = {vertices},
                                .targets = {target}};
  pipeline_ = device_.create_render_pipeline(desc).value();
  sampler_ =
      device_.create_sampler({.mag_filter = Filter::linear, .min_filter = Filter::linear}).value();

  ImGuiIO& io = ImGui::GetIO();
  io.BackendRendererName = "halyard";
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
}

void ImGuiRenderer::draw(const Texture& target, const ImDrawData& frame) {
  for (ImTextureData* texture : *frame.Textures) update(*texture);

  graph_.begin_pass({.label = "ui", .color = {{.view = target}}});
  for (const ImDrawList* list : frame.CmdLists) draw_list(*list, frame);
  graph_.end_pass();
  device_.submit(graph_).value();
  graph_.clear();
}

void ImGuiRenderer::draw_list(const ImDrawList& list, const ImDrawData& frame) {
  static_assert(sizeof(ImDrawIdx) == 2);
  if (list.IdxBuffer.empty()) return;
  const Range vertices = graph_.data(bytes_in(list.VtxBuffer));
  const Range indices = graph_.data(bytes_in(list.IdxBuffer));
  for (const ImDrawCmd& command : list.CmdBuffer) {
    if (command.UserCallback != nullptr) continue;
    graph_.draw(pipeline_, {.count = command.ElemCount,
                            .first = command.IdxOffset,
                            .vertices = {vertices.slice(command.VtxOffset * sizeof(ImDrawVert))},
                            .indices = indices,
                            .index_format = IndexFormat::uint16,
                            .bind = {{textures_.at(command.GetTexID()), sampler_}},
                            .push = bytes_of(frame.DisplaySize),
                            .scissor = scissor_of(command.ClipRect, frame.FramebufferScale)});
  }
}

/// Dear ImGui adds glyphs to its atlas as they are first shown.
void ImGuiRenderer::update(ImTextureData& texture) {
  const Bytes pixels = std::as_bytes(std::span(texture.Pixels, texture.GetSizeInBytes()));
  if (texture.Status == ImTextureStatus_WantCreate) {
    const TextureDesc desc{.label = "ui atlas",
                           .format = Format::rgba8unorm,
                           .size = {static_cast<std::uint32_t>(texture.Width),
                                    static_cast<std::uint32_t>(texture.Height)},
                           .usage = TextureUsage::sampled,
                           .data = pixels};
    textures_[++last_id_] = device_.create_texture(desc).value();
    texture.SetTexID(last_id_);
    texture.SetStatus(ImTextureStatus_OK);
  } else if (texture.Status == ImTextureStatus_WantUpdates) {
    const auto [x, y, width, height] = texture.UpdateRect;
    const TexelCopyDesc box{.origin = {x, y},
                            .size = {width, height},
                            .row_pitch = static_cast<std::uint32_t>(texture.GetPitch())};
    const std::size_t start = (std::size_t{y} * box.row_pitch) + (std::size_t{x} * 4);
    device_.upload(textures_.at(texture.TexID), pixels.subspan(start), box).value();
    texture.SetStatus(ImTextureStatus_OK);
  } else if (texture.Status == ImTextureStatus_WantDestroy) {
    textures_.erase(texture.TexID);  // Frames that are still in flight keep what they need.
    texture.SetTexID(ImTextureID_Invalid);
    texture.SetStatus(ImTextureStatus_Destroyed);
  }
}

}  // namespace scene
