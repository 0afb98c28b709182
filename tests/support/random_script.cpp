#include <algorithm>

#include "support/script.hpp"

namespace halyard::test {
namespace {

using Action = Script::Action;
using Place = Script::Place;
using Role = Script::Role;

constexpr std::uint32_t kCountsSize = 12;

bool overlap(const Place& a, const Place& b) {
  return a.memory == b.memory && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

/// What a use asks of its range.
struct Shape {
  std::uint32_t alignment = 1;
  std::uint32_t unit = 1;  ///< The size is a multiple of it.
  std::uint32_t size = 0;  ///< Or any.
};

/// Proposes steps at random, and keeps those that are valid.
class Author {
 public:
  Author(Dice& dice, const ScriptDesc& desc) : dice_(dice), desc_(desc) {
    add_memories(Role::fixed, 1 + dice.below(3));
    add_memories(Role::slot, dice.below(4));
    add_memories(Role::data, dice.below(3));
    first_transient_ = static_cast<std::uint32_t>(script_.memories.size());
    add_memories(Role::transient, dice.below(9));
  }

  Script write() && {
    while (script_.steps.size() < desc_.steps) {
      const std::uint32_t actions = !desc_.dispatches ? 2 : desc_.addresses ? 8 : 7;
      const auto action = static_cast<Action>(dice_.below(actions));
      if (action == Action::advance_indirectly && !desc_.indirect) continue;
      // Most proposals that read are refused, so without insisting nearly all steps would be fills.
      for (int attempt = 0; attempt < 20; ++attempt) {
        if (const Script::Step step = propose(action); is_valid(step)) {
          keep(step);
          break;
        }
      }
    }
    return std::move(script_);
  }

 private:
  void add_memories(Role role, std::uint32_t count) {
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t size = 2 * desc_.alignment + dice_.below(1000);
      script_.memories.push_back(
          {role, size, random_octets(role == Role::data ? size : 0, dice_.word())});
      defined_.emplace_back(size, role != Role::transient);
    }
  }

  /// Transients come into play two at a time, so that their lives are short and memory is shared.
  std::uint32_t pick_memory() {
    const std::size_t transients = script_.memories.size() - first_transient_;
    if (transients == 0 || dice_.one_in(2)) return dice_.below(first_transient_);
    const std::size_t current = script_.steps.size() * transients / desc_.steps;
    return first_transient_ + static_cast<std::uint32_t>((current + dice_.below(2)) % transients);
  }

  Place pick_within(Place outer, Shape shape) {
    std::uint32_t offset = outer.offset + (dice_.one_in(3) ? 0 : dice_.below(outer.size));
    offset = (offset + shape.alignment - 1) / shape.alignment * shape.alignment;
    const std::uint32_t end = outer.offset + outer.size;
    const std::uint32_t units = offset < end ? (end - offset) / shape.unit : 0;
    if (shape.size != 0 || units == 0) return {outer.memory, offset, shape.size};
    const std::uint32_t most = dice_.one_in(4) ? std::min(units, 9U) : units;
    return {outer.memory, offset, shape.unit * (dice_.one_in(4) ? most : 1 + dice_.below(most))};
  }

  /// Often from what a recent step wrote, so that results flow on.
  Place pick(Shape shape) {
    if (const auto& steps = script_.steps; !steps.empty() && dice_.one_in(2)) {
      const std::size_t back = dice_.below(std::min<std::size_t>(steps.size(), 6));
      return pick_within(steps[steps.size() - 1 - back].target, shape);
    }
    const std::uint32_t memory = pick_memory();
    return pick_within({memory, 0, script_.memories[memory].size}, shape);
  }

  Script::Step propose(Action action) {
    const Shape words{desc_.alignment, 4};
    const auto block = [&](std::uint32_t size) { return pick({desc_.alignment, 4, size}); };
    Script::Step step{.action = action, .value = dice_.word(), .alternative = dice_.one_in(2)};
    Shape target = words;
    switch (action) {
      case Action::copy:
        step.sources = {pick({})};
        target = {.size = step.sources[0].size};
        break;
      case Action::fill: target = {}; break;
      case Action::advance: break;
      case Action::combine: step.sources = {pick(words), pick(words)}; break;
      case Action::add_terms: step.sources = {block(16)}; break;
      case Action::choose_groups:
        step.sources = {block(4)};
        target.size = kCountsSize;
        break;
      case Action::advance_indirectly:
        step.sources = {counts_.empty() ? Place{} : counts_[dice_.below(counts_.size())]};
        break;
      case Action::advance_by_address: target.alignment = 4; break;
    }
    step.target = pick(target);
    return step;
  }

  bool fits(const Place& place) const {
    return place.size > 0 && place.offset + place.size <= script_.memories[place.memory].size;
  }

  bool is_defined(const Place& place) const {
    const auto first = defined_[place.memory].begin() + place.offset;
    return std::find(first, first + place.size, false) == first + place.size;
  }

  bool is_valid(const Script::Step& step) const {
    const Role role = script_.memories[step.target.memory].role;
    if (!fits(step.target) || role == Role::data) return false;
    if (step.action == Action::advance_by_address && role != Role::fixed) return false;
    const bool in_place = step.action != Action::copy && step.action != Action::fill &&
                          step.action != Action::combine && step.action != Action::choose_groups;
    if (in_place && !is_defined(step.target)) return false;
    return std::ranges::all_of(step.sources, [&](const Place& source) {
      return fits(source) && is_defined(source) && !overlap(source, step.target);
    });
  }

  void keep(const Script::Step& step) {
    const Place& target = step.target;
    std::fill_n(defined_[target.memory].begin() + target.offset, target.size, true);
    std::erase_if(counts_, [&](const Place& counts) { return overlap(counts, target); });
    if (step.action == Action::choose_groups) counts_.push_back(target);
    script_.steps.push_back(step);
  }

  Dice& dice_;
  ScriptDesc desc_;
  Script script_;
  std::uint32_t first_transient_ = 0;
  std::vector<std::vector<bool>> defined_;
  std::vector<Place> counts_;  ///< Places that hold safe counts for an indirect dispatch.
};

}  // namespace

Script random_script(Dice& dice, const ScriptDesc& desc) { return Author(dice, desc).write(); }

}  // namespace halyard::test
