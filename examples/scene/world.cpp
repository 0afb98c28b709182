#include "world.hpp"

#include <array>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>

namespace scene {
namespace {

using namespace material;
using World = std::vector<Object>;

glm::mat4 placed(glm::vec3 at, float size = 1, float heading = 0) {
  return scale(rotate(translate(glm::mat4(1), at), heading, {0, 1, 0}), glm::vec3(size));
}

/// A point on the floor. A bearing of zero is on the far side from the camera.
glm::vec3 on_circle(float radius, float bearing) {
  return {radius * std::sin(bearing), 0, -radius * std::cos(bearing)};
}

glm::vec3 up(float height) { return {0, height, 0}; }

void add_standing(World& world, Shape shape, const Material& material, glm::vec3 at, float radius) {
  world.push_back({shape, &material, placed(at)});
  // Floor shadows go first, as all other blended things are in front of them.
  world.insert(world.begin(), {Shape::disc, &kContactShadow, placed(at, 1.9F * radius)});
}

void add_bunting(World& world, glm::vec3 from, glm::vec3 to) {
  constexpr std::array kFlags{&kRedFlag, &kWhiteFlag, &kTealFlag};
  constexpr int kCount = 6;
  const glm::vec3 span = to - from;
  for (int flag = 0; flag < kCount; ++flag) {
    const float t = (static_cast<float>(flag) + 1.5F) / (kCount + 2);
    constexpr float kSag = 1.3F;
    const glm::mat4 hung =
        placed(from + t * span + up(kColumnHeight - 0.25F - (kSag * t * (1 - t))), 1,
               std::atan2(-span.z, span.x));
    const float slope = kSag * ((2 * t) - 1) / length(span);
    world.push_back(
        {Shape::pennant, kFlags[flag % kFlags.size()], rotate(hung, std::atan(slope), {0, 0, 1})});
  }
}

void add_colonnade(World& world) {
  constexpr int kColumns = 10;
  const auto foot = [](int column) {
    const float along = (static_cast<float>(column) / (kColumns - 1)) - 0.5F;
    return on_circle(kColonnadeRadius, kColonnadeSweep * along);
  };
  for (int column = 0; column < kColumns; ++column) {
    add_standing(world, Shape::column, kStone, foot(column), 0.42F);
    if (column > 0) add_bunting(world, foot(column - 1), foot(column));
  }
  world.push_back({Shape::lintel, &kLintel});
}

void add_exhibits(World& world) {
  struct Layer {
    const Material* material = nullptr;
    float size = 1;
  };
  struct Exhibit {
    float bearing;  ///< In degrees. From where the camera starts, none hides another.
    Shape shape;
    std::array<Layer, 3> layers;
  };
  constexpr auto kExhibits = std::to_array<Exhibit>({
      {33, Shape::cube, {{{&kWalnut}}}},
      {60, Shape::ring, {{{&kToon}, {&kOutline, 1.07F}}}},
      {104, Shape::vase, {{{&kPorcelain}}}},
      {143, Shape::sphere, {{{&kTint}, {&kGlassInside}, {&kGlass}}}},
      {164, Shape::ring, {{{&kLacquer}}}},
      {196, Shape::knot, {{{&kChrome}}}},
      {217, Shape::sphere, {{{&kFiligree}, {&kLamp, 0.35F}}}},
      {256, Shape::cube, {{{&kJade}}}},
      {300, Shape::sphere, {{{&kHologram}}}},
      {327, Shape::sphere, {{{&kLava}}}},
  });
  constexpr float kRadius = 0.42F;
  for (const auto& [bearing, shape, layers] : kExhibits) {
    const glm::vec3 foot = on_circle(4.6F, glm::radians(bearing));
    add_standing(world, Shape::plinth, kMarble, foot, 0.46F);
    const float lift = kPlinthHeight + (kRadius * (shape == Shape::cube ? 0.82F : 1));
    for (const auto& [material, size] : layers) {
      if (material == nullptr) continue;
      world.push_back({shape, material, placed(foot + up(lift), kRadius * size), 0.25F});
    }
  }
}

void add_boat(World& world, glm::vec3 at, float heading, const Material& jib) {
  const glm::mat4 boat = placed(at, 1.25F, heading);
  world.push_back({Shape::hull, &kWalnut, boat});
  world.push_back({Shape::sail, &kCanvas, boat * placed({-0.1F, 0.42F, 0})});
  world.push_back(
      {Shape::sail, &jib, boat * placed({-0.2F, 0.4F, 0}, 0.85F, glm::radians(170.0F))});
}

}  // namespace

std::vector<Object> make_world() {
  World world{{Shape::court, &kFloor, placed({}, 1, glm::radians(45.0F))}, {Shape::kerb, &kStone}};
  add_standing(world, Shape::brazier, kBronze, {}, 1.0F);
  world.push_back({Shape::disc, &kLava, placed(up(0.96F), 0.8F)});
  world.push_back({Shape::knot, &kGold, placed(up(2.45F), 0.95F), 0.3F});
  add_colonnade(world);
  add_exhibits(world);
  add_boat(world, {13, 0, -52}, 0.3F, kStripedCanvas);
  add_boat(world, {-16.2F, 0, -75}, -0.4F, kCanvas);
  return world;
}

}  // namespace scene
