// Each shape is made of patches: functions from the unit square to points in space.
#include "meshes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

namespace scene {
namespace {

using glm::vec2;
using glm::vec3;

constexpr float kPi = std::numbers::pi_v<float>;

/// Seen from its front, u runs to the right and v upwards.
using Patch = std::function<vec3(float u, float v)>;

/// `pattern` is how often a texture repeats along u and v. Zero lays it flat, from above.
void add_patch(Meshes& meshes, glm::uvec2 cells, vec2 pattern, const Patch& at) {
  constexpr float kStep = 1e-3F;
  const auto base = static_cast<std::uint32_t>(meshes.vertices.size());
  for (std::uint32_t row = 0; row <= cells.y; ++row) {
    for (std::uint32_t column = 0; column <= cells.x; ++column) {
      const vec2 uv = vec2(column, row) / vec2(cells);
      const vec3 position = at(uv.x, uv.y);
      const float v = std::clamp(uv.y, 2 * kStep, 1 - (2 * kStep));  // A pole has no tangents.
      const vec3 normal = cross(at(uv.x + kStep, v) - at(uv.x - kStep, v),
                                at(uv.x, v + kStep) - at(uv.x, v - kStep));
      const vec2 from_above = 0.5F * vec2(position.x, position.z) + 0.5F;
      meshes.vertices.push_back(
          {position, normalize(normal), pattern == vec2(0) ? from_above : uv * pattern});

      if (row == cells.y || column == cells.x) continue;
      const std::uint32_t low = base + (row * (cells.x + 1)) + column;
      const std::uint32_t high = low + cells.x + 1;
      meshes.indices.insert(meshes.indices.end(), {low, low + 1, high + 1, low, high + 1, high});
    }
  }
}

vec3 around(float angle, float radius, float height) {
  return {radius * std::sin(angle), height, radius * std::cos(angle)};
}

/// Turns an outline of (radius, height) about the Y axis, keeping its corners sharp.
void add_turned(Meshes& meshes, const std::vector<vec2>& outline, float sweep = 2 * kPi) {
  for (std::size_t corner = 1; corner < outline.size(); ++corner) {
    const vec2 from = outline[corner - 1];
    const vec2 to = outline[corner];
    const vec2 pattern(std::ceil(0.5F * sweep * from.x), 0.5F * distance(from, to));
    add_patch(meshes, {from.x + to.x > 4 ? 96 : 32, 1}, from.y == to.y ? vec2(0) : pattern,
              [&](float u, float v) {
                const vec2 point = mix(from, to, v);
                return around(kPi + ((u - 0.5F) * sweep), point.x, point.y);
              });
  }
}

/// Follows a closed curve that winds about the Z axis.
void add_tube(Meshes& meshes, std::uint32_t length, float radius, vec3 (*curve)(float angle)) {
  add_patch(meshes, {length, 18}, {3, 1}, [&](float u, float v) {
    const vec3 centre = curve(2 * kPi * u);
    const vec3 ahead = normalize(curve((2 * kPi * u) + 0.01F) - centre);
    const vec3 side = normalize(cross(ahead, vec3(0, 0, 1)));
    return centre +
           radius * (std::cos(2 * kPi * v) * side + std::sin(2 * kPi * v) * cross(side, ahead));
  });
}

vec3 on_sphere(float u, float v) {
  return around(2 * kPi * u, std::sin(kPi * v), -std::cos(kPi * v));
}

vec3 on_cube(float u, float v) {
  const vec3 ray = on_sphere(u, v);
  const vec3 fourth = ray * ray * ray * ray;
  return 0.82F * ray / std::pow(dot(fourth, fourth), 0.125F);
}

vec3 on_vase(float u, float v) {
  const float radius = 0.5F + (0.3F * std::sin((6.2F * v) - 0.5F)) - (0.08F * v);
  return around(2 * kPi * u, radius, (2.5F * v) - 1);
}

vec3 on_shaft(float u, float v) {
  const float flute = 0.022F * std::abs(std::sin(14 * kPi * u));
  return around(2 * kPi * u, 0.27F - (0.05F * v * v) - flute, kColumnHeight * v);
}

vec3 on_hull(float u, float v) {
  const vec3 deck = around(2 * kPi * u, 0.8F + (0.2F * v), 0);
  return {1.6F * deck.x, v * (0.25F + (0.12F * deck.x * deck.x)), 0.45F * deck.z};
}

vec3 on_sail(float u, float v) {
  const float width = (1 - v) * (1 + (0.5F * v));
  return {1.5F * u * width, 3.6F * v, 0.35F * width * std::sin(kPi * u)};
}

vec3 on_pennant(float u, float v) { return {0.26F * (u - 0.5F) * v, 0.36F * (v - 1), 0}; }

vec3 along_ring(float angle) { return 0.72F * vec3(std::cos(angle), std::sin(angle), 0); }

vec3 along_knot(float angle) {
  const float radius = 0.66F + (0.3F * std::cos(3 * angle));
  return {radius * std::sin(2 * angle), radius * std::cos(2 * angle), 0.36F * std::sin(3 * angle)};
}

void add_shape(Meshes& meshes, Shape shape) {
  constexpr float kCourt = kCourtRadius;
  constexpr float kInner = kColonnadeRadius - 0.32F;
  constexpr float kOuter = kColonnadeRadius + 0.32F;
  constexpr float kTop = kColumnHeight;
  // clang-format off
  switch (shape) {
    case Shape::sphere: return add_patch(meshes, {48, 24}, {2, 1}, on_sphere);
    case Shape::cube: return add_patch(meshes, {64, 32}, {2, 1}, on_cube);
    case Shape::ring: return add_tube(meshes, 48, 0.28F, along_ring);
    case Shape::knot: return add_tube(meshes, 160, 0.17F, along_knot);
    case Shape::vase: return add_patch(meshes, {32, 24}, {1, 1}, on_vase);
    case Shape::disc: return add_turned(meshes, {{1, 0}, {0, 0}});
    case Shape::court: return add_turned(meshes, {{kCourt, 0}, {0, 0}});
    case Shape::kerb:
      return add_turned(meshes, {{kCourt + 0.3F, 0}, {kCourt + 0.3F, 0.12F}, {kCourt - 0.1F, 0.12F},
                                 {kCourt - 0.1F, 0}});
    case Shape::plinth:
      return add_turned(meshes, {{0.46F, 0}, {0.46F, 0.07F}, {0.36F, 0.13F}, {0.34F, 0.44F},
                                 {0.42F, 0.49F}, {0.42F, kPlinthHeight}, {0, kPlinthHeight}});
    case Shape::brazier:
      return add_turned(meshes, {{1.1F, 0}, {1.1F, 0.1F}, {0.8F, 0.1F}, {0.8F, 0.2F}, {0.4F, 0.28F},
                                 {0.3F, 0.5F}, {0.7F, 0.68F}, {0.92F, 0.92F}, {0.98F, 0.93F},
                                 {0.98F, 0.98F}, {0.86F, 0.98F}, {0, 0.8F}});
    case Shape::column:
      add_turned(meshes, {{0.42F, 0}, {0.42F, 0.14F}, {0.34F, 0.16F}, {0.35F, 0.25F}, {0.2F, 0.33F}});
      add_turned(meshes, {{0.18F, kTop - 0.32F}, {0.26F, kTop - 0.26F}, {0.25F, kTop - 0.2F},
                          {0.36F, kTop - 0.1F}, {0.36F, kTop}, {0, kTop}});
      return add_patch(meshes, {84, 4}, {1, 2}, on_shaft);
    case Shape::lintel:
      return add_turned(meshes, {{kInner, kTop}, {kOuter, kTop}, {kOuter, kTop + 0.3F},
                                 {kOuter + 0.1F, kTop + 0.36F}, {kOuter + 0.1F, kTop + 0.44F},
                                 {kInner - 0.1F, kTop + 0.44F}, {kInner - 0.1F, kTop + 0.36F},
                                 {kInner, kTop + 0.3F}, {kInner, kTop}}, kColonnadeSweep + 0.12F);
    case Shape::hull: return add_patch(meshes, {24, 2}, {2, 1}, on_hull);
    case Shape::sail: return add_patch(meshes, {6, 10}, {1, 1}, on_sail);
    case Shape::pennant: return add_patch(meshes, {1, 3}, {1, 1}, on_pennant);
    case Shape::count: return;
  }
  // clang-format on
}

}  // namespace

Meshes make_meshes() {
  Meshes meshes;
  for (std::size_t shape = 0; shape < meshes.parts.size(); ++shape) {
    const auto first = static_cast<std::uint32_t>(meshes.indices.size());
    add_shape(meshes, static_cast<Shape>(shape));
    meshes.parts[shape] = {first, static_cast<std::uint32_t>(meshes.indices.size()) - first};
  }
  return meshes;
}

}  // namespace scene
