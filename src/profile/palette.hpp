#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/profile_report.hpp"

namespace halyard::profile {

/// Gives a colour to each label that has a share of the busy time. Where there are too many, those
/// that differ only in a number at the end share one, and the least busy are grey.
class Palette {
 public:
  struct Entry {
    std::string name;
    double share = 0;
    std::string_view colour;
  };

  /// For zones that are drawn together, and would have different colours.
  static constexpr std::string_view kMixed = "#64748b";

  Palette(const Profile& profile, const ProfileSummary& summary);

  std::string_view colour_of(const Zone& zone) const;
  const std::vector<Entry>& legend() const { return legend_; }

 private:
  std::vector<Entry> legend_;
  std::vector<std::string_view> by_label_;
};

}  // namespace halyard::profile
