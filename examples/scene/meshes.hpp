#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

namespace scene {

inline constexpr float kCourtRadius = 7.4F;
inline constexpr float kColonnadeRadius = 6.6F;
inline constexpr float kColonnadeSweep = 2.8F;  ///< In radians, around -Z.
inline constexpr float kColumnHeight = 4.0F;
inline constexpr float kPlinthHeight = 0.55F;

// clang-format off
enum class Shape : std::uint8_t {
  // Centred on the origin, and about 1 in radius.
  sphere, cube, ring, knot, vase, disc,
  // At their size in the scene, from their foot.
  court, kerb, plinth, brazier, column, lintel, hull, sail,
  pennant,  // It hangs from the origin.
  count,
};
// clang-format on

struct Vertex {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec2 uv;
};

/// Every shape, in one list of vertices and one of indices.
struct Meshes {
  struct Part {
    std::uint32_t first = 0;  ///< Index.
    std::uint32_t count = 0;
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  std::array<Part, static_cast<std::size_t>(Shape::count)> parts;
};

Meshes make_meshes();

}  // namespace scene
