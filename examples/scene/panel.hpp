#pragma once

#include <halyard/halyard.hpp>

#include "renderer.hpp"

namespace scene {

/// What the panel's widgets change.
struct Controls {
  Moment moment{};
  bool animate = true;
  halyard::Vsync vsync = halyard::Vsync::on;
};

/// Owns Dear ImGui's context, and lays out the counters and controls in it.
class Panel {
 public:
  Panel();
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  ~Panel();

  /// Makes a frame for ImGui::GetDrawData. Without `live`, it shows nothing that depends on time.
  void lay_out(const halyard::Device& device, const Renderer& renderer, Controls& controls,
               bool live);
};

}  // namespace scene
