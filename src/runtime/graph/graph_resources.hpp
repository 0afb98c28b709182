#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "halyard/access.hpp"
#include "halyard/backend.h"
#include "runtime/handles/failure.hpp"

namespace halyard::detail {

/// The memory that a Graph declares for itself, which its Ranges and TextureViews name by key.
class GraphResources {
 public:
  enum class Kind : std::uint8_t { slot, transient, data, push };

  struct Local {
    std::uint32_t resource = 0;
    /// In the resource, and all of a graph's data is one. Of a push slot: among the bytes of them
    /// all.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    bool resizable = false;
    std::uint64_t max_growth =
        UINT64_MAX;  ///< Of a resizable slot: what its bindings have room for.
    std::uint32_t texture = HALYARD_NO_INDEX;  ///< Which of the graph's, if it is one.
    HalyardSpan label{};
    std::uint32_t usage = 0;  ///< Every HALYARD_USAGE_* that commands have made of it, or non-zero
                              ///< if a push slot is used.
    std::uint32_t alignment = 1;  ///< What vertices, indices and texels in it ask of its start.
    bool written = false;         ///< Of a texture: anything but sampled.

    Access access() const { return written ? Access::read_write : Access::read; }
  };

  static Kind kind_of(std::uint32_t key) { return static_cast<Kind>(key % kKinds); }
  static std::uint32_t index_of(std::uint32_t key) { return key / kKinds; }

  /// Returns its key.
  std::uint32_t add(Kind kind, std::string_view label, Local local) {
    local.label = {static_cast<std::uint32_t>(labels_.size()),
                   static_cast<std::uint32_t>(label.size())};
    labels_ += label;
    auto& locals = by_kind_[std::to_underlying(kind)];
    locals.push_back(local);
    return (static_cast<std::uint32_t>(locals.size() - 1) * kKinds) + std::to_underlying(kind);
  }

  Local& operator[](std::uint32_t key) { return by_kind_[key % kKinds][index_of(key)]; }
  const std::vector<Local>& all(Kind kind) const { return by_kind_[std::to_underlying(kind)]; }

  Name name(Kind kind, const Local& local) const {
    constexpr std::array<std::string_view, kKinds> kNames{"slot", "transient", "the graph's data",
                                                          "push slot"};
    return {kNames[std::to_underlying(kind)],
            std::string_view(labels_).substr(local.label.first, local.label.count)};
  }

  /// The bytes that the push slots have in all.
  std::uint64_t push_size() const {
    const std::vector<Local>& slots = all(Kind::push);
    return slots.empty() ? 0 : slots.back().offset + slots.back().size;
  }
  bool uses_slots() const {
    return std::ranges::any_of(all(Kind::slot), &Local::usage) ||
           std::ranges::any_of(all(Kind::push), &Local::usage);
  }

  /// The indices of resizable slots that must grow alike, as one is copied to the other.
  std::vector<std::array<std::uint32_t, 2>> copied;

  void clear() {
    copied.clear();
    for (auto& locals : by_kind_) locals.clear();
    labels_.clear();
  }

 private:
  static constexpr std::uint32_t kKinds = 4;

  std::array<std::vector<Local>, kKinds> by_kind_;
  std::string labels_;
};

}  // namespace halyard::detail
