#pragma once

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
  enum class Kind : std::uint8_t { slot, transient, data };

  struct Local {
    std::uint32_t resource = 0;
    std::uint64_t offset = 0;  ///< In the resource. All of a graph's data is one resource.
    std::uint64_t size = 0;
    std::uint32_t texture = HALYARD_NO_INDEX;  ///< Which of the graph's, if it is one.
    HalyardSpan label{};
    std::uint32_t usage = 0;      ///< Every HALYARD_USAGE_* that commands have made of it.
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
    constexpr std::array<std::string_view, kKinds> kNames{"slot", "transient", "the graph's data"};
    return {kNames[std::to_underlying(kind)],
            std::string_view(labels_).substr(local.label.first, local.label.count)};
  }

  void clear() {
    for (auto& locals : by_kind_) locals.clear();
    labels_.clear();
  }

 private:
  static constexpr std::uint32_t kKinds = 3;

  std::array<std::vector<Local>, kKinds> by_kind_;
  std::string labels_;
};

}  // namespace halyard::detail
