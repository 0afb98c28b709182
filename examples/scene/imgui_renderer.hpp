#pragma once

#include <imgui.h>

#include <halyard/halyard.hpp>
#include <map>

namespace scene {

/// A renderer backend for Dear ImGui 1.92 and later, for an sRGB target. It needs a current context
/// for all of its life.
///
/// A UI differs in every frame, so it goes through a one-shot graph, with its vertices as the
/// graph's own data. Nothing here has to know how many frames are in flight.
class ImGuiRenderer {
 public:
  static constexpr std::uint32_t kPipelines = 1;

  ImGuiRenderer(halyard::Device device, const halyard::Bundle& shaders, halyard::Format format);

  /// Draws over what the target holds.
  void draw(const halyard::Texture& target, const ImDrawData& frame);

 private:
  void update(ImTextureData& texture);
  void draw_list(const ImDrawList& list, const ImDrawData& frame);

  halyard::Device device_;
  halyard::RenderPipeline pipeline_;
  halyard::Sampler sampler_;
  std::map<ImTextureID, halyard::Texture> textures_;
  ImTextureID last_id_ = ImTextureID_Invalid;
  halyard::Graph graph_;  ///< Kept for its memory.
};

}  // namespace scene
