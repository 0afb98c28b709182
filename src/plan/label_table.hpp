#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/index_table.hpp"

namespace halyard::plan {

/// Keeps each string in a list once.
class LabelTable {
 public:
  explicit LabelTable(std::vector<std::string>& labels) : labels_(labels) {}

  std::uint32_t intern(std::string_view label) {
    const std::uint32_t index =
        known_.intern(mix(0, std::hash<std::string_view>()(label)), count(labels_),
                      [&](std::uint32_t other) { return labels_[other] == label; });
    if (index == labels_.size()) labels_.emplace_back(label);
    return index;
  }

 private:
  std::vector<std::string>& labels_;
  IndexTable known_;
};

}  // namespace halyard::plan
