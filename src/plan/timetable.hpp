#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "halyard/profile.hpp"
#include "plan/plan.hpp"

namespace halyard::plan {

struct Measuring {
  ProfileMode mode{};
  bool spans = false;  ///< HALYARD_TIMING_SPANS
  bool statistics = false;
  std::span<const HalyardSpan> stripes{};  ///< By the Work's commands, for overlap by stamps.
  std::uint32_t data_resource =
      kNone;  ///< The graph's constant data, which commands have no uses of.
  /// The label to show for an unlabelled dispatch of that kernel, from its entry point's name.
  std::function<std::string(std::uint32_t kernel, std::string_view name)> name_kernel{};
};

/// The zones that one run of a plan gives, and where each one's times will be.
struct Timetable {
  enum class Source : std::uint8_t { stamps, stripes, spans };

  struct Entry {
    ZoneKind kind{};
    ProfileMode mode{};
    Source source{};
    /// Two stamps, or the first of a run of stripes or of the plan's commands and its end.
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t label = 0;
    std::uint32_t scope = kNone;
    std::uint32_t command = kNone;  ///< As its user counts.
    std::uint64_t groups = 0;       ///< These two are as in Zone.
    std::uint64_t bytes = 0;
  };
  struct Scope {
    std::uint32_t label = 0;
    std::uint32_t path = 0;  ///< The label "outer/inner".
    std::uint32_t parent = kNone;
  };

  ProfileMode mode{};
  std::vector<std::string> labels;
  std::vector<Entry> entries;
  std::vector<Scope> scopes;
  std::vector<Entry> counted;  ///< The dispatches and passes that have statistics.
  std::uint32_t stamps = 0;
  /// The stamp just before the first level that writes stripes.
  std::uint32_t before_stripes = kNone;
  std::string note;  ///< Why it is not timed as was asked, if it is not.
};

/// Decides what to measure, and marks that in the plan's commands.
Timetable make_timetable(const Work& work, const Measuring& measuring, Plan& plan);

}  // namespace halyard::plan
