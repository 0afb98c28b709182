#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <halyard/render_state.hpp>
#include <string_view>

namespace scene {

/// The textures that shaders/pattern.frag paints.
// clang-format off
enum class Pattern : std::uint8_t {
  plain, marble, tiles, wood, sandstone, stripes, glaze, lattice, cracks, spot, count,
};
// clang-format on

/// The ways in which shaders/material.frag finds a colour.
enum class Shading : std::uint8_t { lit, toon, ink, hologram };

inline constexpr halyard::Blend kReplace{};
inline constexpr halyard::Blend kOver{.dst = halyard::BlendFactor::one_minus_src_alpha};
inline constexpr halyard::Blend kAdd{.dst = halyard::BlendFactor::one};
inline constexpr halyard::Blend kMultiply{.src = halyard::BlendFactor::dst};

struct Material {
  std::string_view name;

  // What the shader is told.
  glm::vec3 color{1};
  Pattern pattern = Pattern::plain;
  float repeats = 1;  ///< Of the pattern.
  Shading shading = Shading::lit;
  float metal = 0;
  float roughness = 0.5F;
  float opacity = 1;
  float glow = 0;
  float polish = 0;   ///< How much it mirrors the scene. It must lie in the water's plane.
  float flutter = 0;  ///< How much it moves in the wind.

  // Pipeline state. Each material gets pipelines of its own, and Halyard finds what they share.
  halyard::Cull cull = halyard::Cull::back;
  halyard::Blend blend = kReplace;
  bool cutout = false;  ///< The pattern's alpha makes holes, by alpha to coverage.
  bool decal = false;   ///< A depth bias lifts it off what it lies on.

  bool opaque() const { return blend == kReplace; }
};

// clang-format off
namespace material {

using enum Pattern;
using enum Shading;
using halyard::Cull;

inline constexpr Material
    kFloor{.name = "floor", .pattern = tiles, .repeats = 0.5F, .roughness = 0.12F, .polish = 1},
    kStone{.name = "stone", .color = {0.86F, 0.74F, 0.6F}, .pattern = sandstone, .roughness = 0.8F},
    kLintel{.name = "lintel", .color = {0.86F, 0.74F, 0.6F}, .pattern = sandstone, .roughness = 0.8F, .cull = Cull::none},
    kMarble{.name = "marble", .color = {0.95F, 0.92F, 0.88F}, .pattern = marble, .roughness = 0.3F},
    kJade{.name = "jade", .color = {0.05F, 0.62F, 0.3F}, .pattern = marble, .roughness = 0.15F, .glow = 0.15F},
    kWalnut{.name = "walnut", .pattern = wood, .roughness = 0.3F},
    kPorcelain{.name = "porcelain", .pattern = glaze, .roughness = 0.12F, .glow = 0.1F, .cull = Cull::none},
    kLacquer{.name = "lacquer", .color = {0.75F, 0.02F, 0.02F}, .roughness = 0.12F, .glow = 0.05F},
    kGold{.name = "gold", .color = {1, 0.68F, 0.22F}, .metal = 1, .roughness = 0.2F},
    kBronze{.name = "bronze", .color = {0.5F, 0.28F, 0.14F}, .pattern = sandstone, .metal = 1, .roughness = 0.35F},
    kChrome{.name = "chrome", .color = {0.85F, 0.88F, 0.92F}, .metal = 1, .roughness = 0.08F},
    kFiligree{.name = "filigree", .color = {1, 0.55F, 0.35F}, .pattern = lattice, .metal = 1, .roughness = 0.3F, .cull = Cull::none, .cutout = true},
    kLava{.name = "lava", .pattern = cracks, .roughness = 0.55F, .glow = 7},
    kLamp{.name = "lamp", .color = {1, 0.55F, 0.2F}, .glow = 9},
    kToon{.name = "toon", .color = {1, 0.5F, 0.04F}, .shading = toon},
    kOutline{.name = "outline", .color = {0.01F, 0.005F, 0.01F}, .shading = ink, .cull = Cull::front},
    kCanvas{.name = "canvas", .color = {0.62F, 0.56F, 0.5F}, .roughness = 0.9F, .flutter = 0.01F, .cull = Cull::none},
    kStripedCanvas{.name = "striped canvas", .pattern = stripes, .roughness = 0.9F, .flutter = 0.01F, .cull = Cull::none},
    kRedFlag{.name = "red flag", .color = {0.7F, 0.03F, 0.04F}, .roughness = 0.9F, .flutter = 0.3F, .cull = Cull::none},
    kTealFlag{.name = "teal flag", .color = {0.01F, 0.35F, 0.6F}, .roughness = 0.9F, .flutter = 0.3F, .cull = Cull::none},
    kWhiteFlag{.name = "white flag", .color = {0.7F, 0.7F, 0.75F}, .roughness = 0.9F, .flutter = 0.3F, .cull = Cull::none},
    kGlassInside{.name = "glass, inside", .roughness = 0.08F, .opacity = 0.02F, .cull = Cull::front, .blend = kOver},
    kGlass{.name = "glass", .roughness = 0.08F, .opacity = 0.04F, .blend = kOver},
    kTint{.name = "tint", .color = {0.2F, 0.75F, 1}, .shading = ink, .cull = Cull::front, .blend = kMultiply},
    kHologram{.name = "hologram", .color = {0.05F, 0.6F, 1}, .pattern = lattice, .shading = hologram, .glow = 2.2F, .cull = Cull::none, .blend = kAdd},
    kContactShadow{.name = "contact shadow", .color = {0.2F, 0.2F, 0.25F}, .pattern = spot, .shading = ink, .blend = kMultiply, .decal = true};

}  // namespace material
// clang-format on

}  // namespace scene
