#include "plan/transitions.hpp"

#include <algorithm>
#include <utility>

namespace halyard::plan {
namespace {

/// The HALYARD_TEXTURE_* that a use of a texture needs. Two uses that need different ones always
/// have a hazard, and so are never in one level.
std::uint8_t state_for(const Use& use) {
  if (use.usage == HALYARD_USAGE_PASS) return HALYARD_TEXTURE_TARGET;
  if (use.usage != HALYARD_USAGE_TRANSFER) return HALYARD_TEXTURE_SHADER;
  return reads(use.access) ? HALYARD_TEXTURE_COPY_FROM : HALYARD_TEXTURE_COPY_TO;
}

class Transitions {
 public:
  using Subresource = TransitionScratch::Subresource;

  Transitions(const Work& work, TransitionScratch& scratch, std::vector<HalyardTransition>& out)
      : work_(work), scratch_(scratch), out_(out) {
    scratch.subresources.clear();
    scratch.textures.clear();
    for (const Texture& texture : work.graphics.textures) {
      const bool is_new = texture.is_new || work.resources[texture.resource].transient;
      scratch.textures.push_back({count(scratch.subresources), texture.resource});
      scratch.subresources.resize(scratch.subresources.size() + subresources_of(texture.shape),
                                  is_new ? Subresource{HALYARD_TEXTURE_NEW, true} : Subresource{});
    }
  }

  void prepare(const Use& use, std::uint32_t home) {
    const std::uint32_t texture = work_.resources[home].texture;
    if (std::exchange(scratch_.textures[texture].tenant, use.resource) != use.resource) {
      for (Subresource& each : all_of(texture)) each.stale = true;
    }
    const bool overwrites = use.usage == HALYARD_USAGE_PASS && !reads(use.access);
    move(texture, static_cast<std::uint32_t>(use.begin), static_cast<std::uint32_t>(use.end),
         state_for(use), overwrites);
  }

  void rest() {
    for (std::uint32_t index = 0; index < work_.graphics.textures.size(); ++index) {
      const Texture& texture = work_.graphics.textures[index];
      if (work_.resources[texture.resource].transient) continue;
      move(index, 0, subresources_of(texture.shape), HALYARD_TEXTURE_RESTING, false);
    }
  }

 private:
  std::span<Subresource> all_of(std::uint32_t texture) {
    return std::span(scratch_.subresources)
        .subspan(scratch_.textures[texture].first,
                 subresources_of(work_.graphics.textures[texture].shape));
  }

  void move(std::uint32_t texture, std::uint32_t begin, std::uint32_t end, std::uint8_t to,
            bool overwrites) {
    const std::span<Subresource> all = all_of(texture);
    while (begin < end) {
      const Subresource from = all[begin];
      std::uint32_t stop = begin;
      for (; stop < end && all[stop] == from; ++stop) all[stop] = {to};
      if (from.state != to) {
        emit(work_.graphics.textures[texture], begin, stop,
             {.from = from.state, .to = to, .discard = from.stale || overwrites});
      }
      begin = stop;
    }
  }

  /// A run of subresources is the end of one mip, some whole ones, and the start of another.
  void emit(const Texture& texture, std::uint32_t begin, std::uint32_t end,
            HalyardTransition transition) {
    const std::uint32_t layers = layers_of(texture.shape);
    transition.resource = texture.resource;
    while (begin < end) {
      const std::uint32_t layer = begin % layers;
      const std::uint32_t across = std::min(layers - layer, end - begin);
      const std::uint32_t mips = across == layers ? (end - begin) / layers : 1;
      transition.part = {begin / layers, mips, layer, across};
      out_.push_back(transition);
      begin += mips * across;
    }
  }

  const Work& work_;
  TransitionScratch& scratch_;
  std::vector<HalyardTransition>& out_;
};

}  // namespace

void find_transitions(const Work& work, const Placement& placement, TransitionScratch& scratch,
                      Plan& plan) {
  plan.transitions.clear();
  plan.last_transitions = {};
  if (work.graphics.textures.empty()) return;

  Transitions transitions(work, scratch, plan.transitions);
  const auto since = [&](std::uint32_t first) {
    return HalyardSpan{first, count(plan.transitions) - first};
  };
  for (HalyardLevel& level : plan.levels) {
    const std::uint32_t first = count(plan.transitions);
    const auto origins = slice(plan.origins, level.commands);
    for (std::size_t at = 0; at < origins.size(); at += 1 + work.commands[origins[at]].followers) {
      for (const Use& use : slice(work.uses, work.commands[origins[at]].uses)) {
        if (work.resources[use.resource].texture == kNone) continue;
        transitions.prepare(use, placement.homes[use.resource].resource);
      }
    }
    level.transitions = since(first);
  }
  const std::uint32_t first = count(plan.transitions);
  transitions.rest();
  plan.last_transitions = since(first);
}

}  // namespace halyard::plan
