#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "halyard/access.hpp"
#include "halyard/backend.h"
#include "plan/graphics.hpp"

namespace halyard::plan {

inline constexpr std::uint32_t kNone = HALYARD_NO_INDEX;
/// The most sets in a layout, whatever the device allows.
inline constexpr std::uint32_t kMaxSets = 8;

/// A flag in the size of one of a Work's ranges: it reaches to the end of a resizable slot,
/// whatever that is given. Its use covers the least size, and so meets that of any other such
/// range.
inline constexpr std::uint64_t kOpenEnded = std::uint64_t{1} << 63;

/// For each set, its dynamic places, padding included. They are the first, and numbered from 0.
using DynamicCounts = std::array<std::uint8_t, kMaxSets>;

/// Memory that commands refer to. Distinct resources are taken never to share bytes.
struct Resource {
  std::uint64_t size = 0;  ///< Needed only of a transient.
  bool transient = false;
  bool slot = false;
  std::uint32_t texture = kNone;  ///< Which of the Graphics', if it is one.
  bool uninitialized = false;     ///< Of a transient: it need not start as zero.
};

/// Bytes that a command touches, which is all that hazards are judged by.
///
/// Of a texture: a target is HALYARD_USAGE_PASS, or if it is read-only, HALYARD_USAGE_SAMPLED. The
/// source of a copy is both read and written, as it has a layout that no other use can share.
struct Use {
  std::uint32_t resource = 0;
  std::uint8_t usage = 0;  ///< One HALYARD_USAGE_* bit.
  Access access{};
  std::uint64_t begin = 0;
  std::uint64_t end = 0;  ///< Greater than `begin`.
  bool is_hull = false;   ///< It spans many reads of a pass, and the bytes between them.

  bool operator==(const Use&) const = default;
};

/// Whether one has to wait for the other.
constexpr bool conflict(const Use& a, const Use& b) {
  return a.resource == b.resource && a.begin < b.end && b.begin < a.end &&
         (writes(a.access) || writes(b.access));
}

/// A descriptor set that was made beforehand, as one command binds it.
struct GroupBind {
  std::uint32_t group = 0;    ///< Or kNone, for a set that is made from the command's ranges.
  std::uint32_t offsets = 0;  ///< The first of its dynamic offsets, in Work::offsets.

  bool operator==(const GroupBind&) const = default;
};

struct Command {
  std::uint32_t kind = 0;  ///< HALYARD_COMMAND_*
  /// As its user counts, with those that do nothing. kNone for one that zeroes a transient.
  std::uint32_t number = 0;
  std::uint32_t kernel = kNone;
  /// If its sets were made beforehand: the first of its items in Work::bound, which are one for
  /// each of Kernel::sets. A draw may then have no `ranges`.
  std::uint32_t bound = kNone;
  std::array<std::uint32_t, 3> groups{};
  std::uint32_t fill_value = 0;
  HalyardSpan ranges{};
  HalyardSpan push{};
  HalyardSpan uses{};
  bool touches_everything = false;  ///< It uses addresses and has not said which.
  bool leaves_gaps = false;    ///< A copy that writes only some of the bytes or texels of its use.
  bool is_unlabelled = false;  ///< A dispatch whose label is only its entry point's name.
  std::uint32_t detail = 0;
  std::uint32_t label = 0;  ///< As in HalyardCommand.
  std::uint32_t scope = kNone;
  /// Of the start of a pass: its draws and its end, which come next and go wherever it does.
  std::uint32_t followers = 0;
};

/// Bytes of a command's push constants that each submission supplies.
struct LatePush {
  std::uint32_t command = 0;  ///< Its number.
  std::uint64_t from = 0;     ///< Among all of the bytes that are supplied.
  std::uint32_t offset = 0;   ///< In the command's push constants.
  std::uint32_t size = 0;
};

/// As HalyardPlan's `text` and `scopes`.
struct Labels {
  std::vector<char> text;
  std::vector<HalyardScope> scopes;
  std::uint32_t last = 0;  ///< Where the last label starts.

  /// Commands in a row tend to have the same label, and then share it.
  std::uint32_t add(std::string_view label) {
    if (text.size() == last + label.size() + 1 &&
        std::string_view(&text[last], label.size()) == label) {
      return last;
    }
    last = static_cast<std::uint32_t>(text.size());
    text.insert(text.end(), label.begin(), label.end());
    text.push_back('\0');
    return last;
  }
  std::string_view operator[](std::uint32_t start) const { return &text[start]; }
};

/// A native pipeline, for dispatches or for draws.
struct Kernel {
  std::uint32_t layout = 0;
  std::span<const HalyardPlace> places;  ///< As in Seating.
  std::span<const std::uint32_t> sets;
  bool renumberable = false;  ///< Whether it can be built again for other places.
  std::uint32_t stages = HALYARD_STAGE_COMPUTE;
  std::uint32_t dynamic = 0;  ///< HALYARD_STATE_*
  DynamicCounts offsets{};
};

/// The planner's input: valid commands in the order written.
struct Work {
  std::vector<Resource> resources;
  std::vector<Kernel> kernels;
  std::vector<Command> commands;
  std::vector<HalyardRange> ranges;
  std::vector<Use> uses;
  std::vector<std::byte> push;
  std::vector<LatePush> late_push;  ///< In the order of their commands.
  bool has_open_ranges = false;     ///< Whether any of `ranges` may have kOpenEnded.
  /// For each group: where `ranges` has its entries, by native binding number. Only groups with an
  /// explicit layout are read through this.
  std::vector<std::uint32_t> groups;
  std::vector<GroupBind> bound;
  std::vector<std::uint32_t> offsets;
  Graphics graphics;
  Labels labels;
  std::uint32_t layout_count = 0;

  /// Also takes the number of a heap.
  bool is_slot(std::uint32_t resource) const {
    return resource < resources.size() && resources[resource].slot;
  }

  /// Appends zeros, padded to whole words, and returns where they are.
  HalyardSpan add_push(std::size_t size) {
    const auto first = static_cast<std::uint32_t>(push.size());
    push.resize((first + size + 3) & ~std::size_t{3});
    return {first, static_cast<std::uint32_t>(push.size()) - first};
  }
  HalyardSpan add_push(std::span<const std::byte> bytes) {
    const HalyardSpan added = add_push(bytes.size());
    std::copy_n(bytes.data(), bytes.size(), push.data() + added.first);
    return added;
  }

  /// The first command after this one and its followers.
  std::uint32_t after(std::uint32_t command) const {
    return command + 1 + commands[command].followers;
  }

  void clear() {
    resources.clear();
    kernels.clear();
    commands.clear();
    ranges.clear();
    uses.clear();
    push.clear();
    late_push.clear();
    has_open_ranges = false;
    groups.clear();
    bound.clear();
    offsets.clear();
    Graphics::for_each_array([](auto& items) { items.clear(); }, graphics);
    labels.text.clear();
    labels.scopes.clear();
    labels.last = 0;
    layout_count = 0;
  }
};

template <class T>
std::span<const T> slice(const std::vector<T>& items, HalyardSpan span) {
  return std::span(items).subspan(span.first, span.count);
}

/// The index that the next item appended will have.
template <class T>
std::uint32_t count(const std::vector<T>& items) {
  return static_cast<std::uint32_t>(items.size());
}

constexpr bool same_range(const HalyardRange& a, const HalyardRange& b) {
  return a.resource == b.resource && a.offset == b.offset && a.size == b.size;
}

/// `alignment` is a power of two.
constexpr std::uint64_t align_up(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

}  // namespace halyard::plan
