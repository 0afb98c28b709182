#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "conformance/conformance.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a type
/// Declares a suite whose tests run once for each device under test that has profiling.
#define HALYARD_PROFILING_SUITE(Name) \
  using Name = ProfilingConformance;  \
  INSTANTIATE_TEST_SUITE_P(, Name, testing::ValuesIn(devices_under_test()), device_suffix)
// NOLINTEND(bugprone-macro-parentheses)

namespace halyard::test {

using Zones = std::vector<Zone>;
using LabelCounts = std::map<std::string, int>;

/// The modes that time each dispatch.
inline constexpr std::array kModesOfDispatches{ProfileMode::overlap, ProfileMode::isolated};
inline constexpr std::array kProfileModes{ProfileMode::overlap, ProfileMode::levels,
                                          ProfileMode::isolated};

std::string name_of(ProfileMode mode);
Zones zones_of(const Profile& profile, ZoneKind kind);
/// Ends the test unless there is exactly one zone of that kind and label.
Zone zone_named(const Profile& profile, std::string_view label, ZoneKind kind = ZoneKind::dispatch);
LabelCounts labels_of(const Profile& profile, ZoneKind kind);
testing::AssertionResult never_overlap(Zones zones);

/// Collects after `work` has submitted and waited, and checks that no zone was lost and that all
/// lie between the host's readings of its clock on either side.
Profile profile_of(const Profiler& profiler, const std::function<void()>& work);

/// Skips the test on a device without capability::profiling.
class ProfilingConformance : public Conformance {
 protected:
  void SetUp() override;

  /// It has no zones of the host.
  Profiler profiler(ProfileMode mode) const;
  /// Of one submission: of a Program, or of the graph as it is.
  Profile profile(const Graph& graph, ProfileMode mode, bool compiled = true) const;
  /// A dispatch of `advance` over all of `state`.
  void step(Graph& graph, std::string_view label, const Range& state, std::uint32_t salt = 1);
  void TearDown() override;

 private:
  Kernel stepper_;
};

}  // namespace halyard::test
