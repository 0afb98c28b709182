#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "halyard/device.hpp"

/// The search of specialisation constants by measured time; link halyard::profile.
namespace halyard {

struct TunedConstant {
  Constant::Key key;
  std::vector<Scalar> values{};
};

struct TrialOutput {
  std::string name{};
  /// Of its elements. Floating-point ones may differ by TuningDesc::tolerance, and others not.
  ScalarType type = ScalarType::uint8;
  std::vector<std::byte> bytes{};
};

/// The work, built for one candidate.
struct Trial {
  Program program{};
  std::vector<SlotBinding> slot_bindings{};
  /// Called once, after the first run and before the next candidate is prepared.
  std::function<Result<std::vector<TrialOutput>>()> read_outputs{};
};

inline constexpr std::size_t kMaxCandidates = 4096;

struct TuningDesc {
  /// Every combination is a candidate.
  std::vector<TunedConstant> constants{};
  /// Builds the work with these constants in place of its own. All Trials live until the search
  /// ends, so they should share their buffers.
  ///
  /// An error passes the candidate over, unless it would be the same for all: device_lost,
  /// not_found, io, timeout and unavailable end the search.
  std::function<Result<Trial>(const std::vector<Constant>&)> prepare{};
  /// If `prepare` gives its Programs a Profiler, that one, which nothing else may use meanwhile. A
  /// run then lasts from its first zone on the device to its last, and otherwise from the call that
  /// submits it to the end of the wait.
  Profiler profiler{};
  /// In a turn each candidate runs once, alone, and each turn starts one candidate further on.
  std::uint32_t turns = 21;
  std::uint32_t warm_up_turns = 3;
  /// How far an element may be from the reference's, as a part of the greatest finite magnitude in
  /// that output of the reference.
  double tolerance = 0;
  /// Called before each run of a turn, outside its time. An error ends the search.
  std::function<Result<>()> before_run{};
};

enum class Verdict : std::uint8_t { measured, refused, differs };

struct Candidate {
  std::vector<Constant> constants{};
  std::vector<std::size_t> choices{};  ///< For each TunedConstant, the index of its value.
  Verdict verdict{};
  std::string reason{};  ///< Why it was not measured.
  /// Nanoseconds, over the turns.
  std::int64_t least = 0;
  std::int64_t median = 0;
  std::int64_t p95 = 0;
};

struct Tuning {
  /// The work with its own constants. Its outputs are the reference, or if it is refused, those of
  /// the first candidate that is not.
  Candidate baseline{};
  std::vector<Candidate> candidates{};  ///< The last constant varies fastest.
  std::optional<std::size_t> best{};    ///< The measured candidate with the least median.
};

/// Every run starts from the same contents: what it may write (Program::writes) is copied before it
/// and put back after it, outside its time, so the search leaves buffers and textures as it found
/// them. For the run whose outputs are compared, ranges that are written and never read are first
/// filled with a pattern that is NaN as a float. What is written and then read is zeroed, for a
/// second comparison. So earlier results cannot hide missing ones.
///
/// It blocks until the search ends, and calls the callbacks on this thread. An exception from one
/// passes through, unless it is std::bad_alloc.
HALYARD_API Result<Tuning> tune(const Device& device, const TuningDesc& desc);

}  // namespace halyard
