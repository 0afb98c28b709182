#pragma once

#include <glm/mat4x4.hpp>
#include <vector>

#include "materials.hpp"
#include "meshes.hpp"

namespace scene {

struct Object {
  Shape shape;
  const Material* material;
  glm::mat4 to_world{1};
  float spin = 0;  ///< About its own Y axis, in radians a second.

  /// What lies in the water's plane has no reflection, and casts no shadow.
  bool flat() const { return material->polish > 0 || material->decal; }
};

/// A court by the sea, which is at Y = 0. Blended objects are in the order to draw them.
std::vector<Object> make_world();

}  // namespace scene
