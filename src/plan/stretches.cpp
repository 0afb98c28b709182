#include "plan/stretches.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "plan/bindings.hpp"
#include "plan/sites.hpp"

namespace halyard::plan {
namespace {

/// Ranges for some of one set's places.
class Draft {
 public:
  bool accepts(const HalyardDescriptor& wanted) const {
    const HalyardDescriptor* present = find(wanted.binding);
    return present == nullptr || same_range(present->range, wanted.range);
  }
  void add(const HalyardDescriptor& wanted) {
    if (find(wanted.binding) != nullptr) return;
    if (wanted.binding >= at_.size()) at_.resize(wanted.binding + 1);
    at_[wanted.binding] = count(descriptors_);
    descriptors_.push_back(wanted);
  }
  /// Empties it, in a time that does not depend on the number of places.
  HalyardSpan move_to(std::vector<HalyardDescriptor>& out) {
    const HalyardSpan span{count(out), count(descriptors_)};
    out.insert(out.end(), descriptors_.begin(), descriptors_.end());
    descriptors_.clear();
    return span;
  }

 private:
  const HalyardDescriptor* find(std::uint32_t binding) const {
    if (binding >= at_.size() || at_[binding] >= descriptors_.size()) return nullptr;
    const HalyardDescriptor& candidate = descriptors_[at_[binding]];
    return candidate.binding == binding ? &candidate : nullptr;
  }

  std::vector<HalyardDescriptor> descriptors_;
  std::vector<std::uint32_t> at_;  ///< By binding. It may be stale, which `find` notices.
};

struct Stretch {
  std::uint32_t command = 0;  ///< Its first.
  std::uint32_t layout = 0;
  HalyardSpan needs{};
  bool starts_unbound = false;
};

/// What a stretch wants in one set.
struct Need {
  std::uint32_t number = 0;
  HalyardSpan ranges{};
  std::uint32_t set = kNone;  ///< The plan's set that serves it.
};

class StretchBinder {
 public:
  StretchBinder(const Plan& plan, const Remap& remap)
      : plan_(plan), remap_(remap), dynamic_(remap.first_layout + remap.layouts.size()) {
    for (std::uint32_t index = 0; index < remap.layouts.size(); ++index) {
      for (const HalyardPlace& place : remap.layouts[index].places) {
        if ((place.flags & HALYARD_PLACE_DYNAMIC) == 0) continue;
        ++dynamic_[remap.first_layout + index][place.set];
      }
    }
  }

  StretchBinds run() && {
    cut();
    write_sets();
    bind();
    return std::move(out_);
  }

 private:
  void cut() {
    std::array<Draft, kMaxSets> drafts;
    const auto finish = [&] {
      if (stretches_.empty()) return;
      for (std::uint32_t number = 0; number < kMaxSets; ++number) {
        const HalyardSpan ranges = drafts[number].move_to(ranges_);
        if (ranges.count > 0) needs_.push_back({number, ranges});
      }
      stretches_.back().needs.count = count(needs_) - stretches_.back().needs.first;
    };
    std::uint32_t layout = kNone;
    for (std::uint32_t index = 0; index < plan_.commands.size(); ++index) {
      const HalyardCommand& command = plan_.commands[index];
      if (unbinds(command.kind)) layout = kNone;
      if (command.kernel == kNone) continue;
      const Kernel& kernel = remap_.kernels[command.kernel];
      const bool unbound = std::exchange(layout, kernel.layout) != kernel.layout;
      bool fits = !unbound;
      for_each_binding(kernel, command, plan_, [&](auto, const auto& place, const auto& range) {
        fits = fits && drafts[place.set].accepts({place.binding, range});
      });
      if (!fits) {
        finish();
        stretches_.push_back({index, kernel.layout, {count(needs_)}, unbound});
      }
      for_each_binding(kernel, command, plan_, [&](auto, const auto& place, const auto& range) {
        drafts[place.set].add({place.binding, range});
      });
    }
    finish();
  }

  void write_sets() {
    struct Open {
      Draft draft;
      std::vector<Need*> served;
    };
    std::vector<std::array<Open, kMaxSets>> open(dynamic_.size());
    IndexTable known;
    const auto close = [&](std::uint32_t layout, std::uint32_t number) {
      auto& [draft, served] = open[layout][number];
      if (served.empty()) return;
      std::vector<HalyardDescriptor>& descriptors = out_.bindings.descriptors;
      const std::uint32_t first = draft.move_to(descriptors).first;
      std::ranges::sort(std::span(descriptors).subspan(first), {}, &HalyardDescriptor::binding);
      const std::uint32_t set = intern_set(layout, number, first, known, out_.bindings);
      for (Need* need : served) need->set = set;
      served.clear();
    };

    for (const Stretch& stretch : stretches_) {
      for (Need& need : std::span(needs_).subspan(stretch.needs.first, stretch.needs.count)) {
        Open& set = open[stretch.layout][need.number];
        const auto written = [&](HalyardDescriptor wanted) {
          if (dynamic_[stretch.layout][need.number] > 0) wanted.range = base_of(wanted.range);
          return wanted;
        };
        const auto wanted = slice(ranges_, need.ranges);
        if (!std::ranges::all_of(wanted,
                                 [&](auto& it) { return set.draft.accepts(written(it)); })) {
          close(stretch.layout, need.number);
        }
        for (const HalyardDescriptor& each : wanted) set.draft.add(written(each));
        set.served.push_back(&need);
      }
    }
    for (std::uint32_t layout = 0; layout < open.size(); ++layout) {
      for (std::uint32_t number = 0; number < kMaxSets; ++number) close(layout, number);
    }
  }

  struct Bound {
    std::uint32_t set = kNone;
    std::vector<std::uint32_t> offsets;
  };

  /// Says whether that changed anything.
  bool satisfy(const Need& need, std::uint32_t dynamic_places, Bound& bound) const {
    bool changed = bound.set != need.set;
    // Padding and idle places go back to zero with a new set, as its buffers may be smaller.
    if (changed) bound.offsets.assign(dynamic_places, 0);
    bound.set = need.set;
    if (dynamic_places == 0) return changed;
    for (const auto& [binding, range] : slice(ranges_, need.ranges)) {
      const std::uint32_t offset = dynamic_offset_of(range);
      changed |= std::exchange(bound.offsets[binding], offset) != offset;
    }
    return changed;
  }

  void bind() {
    Binds& out = out_.bindings;
    std::array<Bound, kMaxSets> bound;
    for (const Stretch& stretch : stretches_) {
      if (stretch.starts_unbound) bound = {};
      std::uint32_t lowest = kMaxSets;
      std::uint32_t highest = 0;
      for (const Need& need : slice(needs_, stretch.needs)) {
        if (!satisfy(need, dynamic_[stretch.layout][need.number], bound[need.number])) continue;
        lowest = std::min(lowest, need.number);
        highest = need.number;
      }
      // A set between two that change is bound again, which makes one call of two.
      HalyardSpan binds{};
      for (std::uint32_t number = lowest; number <= highest; ++number) {
        const auto& [set, offsets] = bound[number];
        if (set == kNone) continue;
        append_bind(set, offsets, binds, out);
      }
      if (binds.count > 0) out_.commands.emplace_back(stretch.command, binds);
    }
  }

  const Plan& plan_;
  const Remap& remap_;
  /// By layout and set, how many dynamic places. Such a set has no others, and numbers them from 0.
  std::vector<std::array<std::uint32_t, kMaxSets>> dynamic_;
  std::vector<Stretch> stretches_;
  std::vector<Need> needs_;
  std::vector<HalyardDescriptor> ranges_;
  StretchBinds out_;
};

}  // namespace

StretchBinds bind_by_stretches(const Plan& plan, const Remap& remap) {
  return StretchBinder(plan, remap).run();
}

}  // namespace halyard::plan
