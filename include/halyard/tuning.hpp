#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "halyard/device.hpp"

/// Autotuning: finds the fastest values for specialisation constants. Link `halyard::profile`.
namespace halyard {

/// A specialisation constant, and the values to try for it.
struct TunedConstant {
  Constant::Key key;
  std::vector<Scalar> values{};
};

/// One output of a trial, which is compared with the reference.
struct TrialOutput {
  std::string name{};
  /// The element type. Floats may differ by TuningDesc::tolerance; other types must match exactly.
  ScalarType type = ScalarType::uint8;
  std::vector<std::byte> bytes{};
};

/// The workload, built with one candidate's constants.
struct Trial {
  Program program{};
  std::vector<SlotBinding> slot_bindings{};
  /// Called once, after the first run and before the next candidate is prepared.
  std::function<Result<std::vector<TrialOutput>>()> read_outputs{};
};

inline constexpr std::size_t kMaxCandidates = 4096;

/// Options for `tune`.
struct TuningDesc {
  /// Every combination of values is a candidate.
  std::vector<TunedConstant> constants{};
  /// Builds the workload with the given constants overriding its own. All Trials are kept until the
  /// search ends, so they should share their buffers.
  ///
  /// An error skips the candidate, except for errors that would affect every candidate:
  /// device_lost, not_found, io, timeout and unavailable end the search.
  std::function<Result<Trial>(const std::vector<Constant>&)> prepare{};
  /// The Profiler that `prepare` gives its Programs, if any. Nothing else may use it during the
  /// search. With it, a run is timed from its first device zone to its last. Without it, a run is
  /// timed on the host, from the submit call to the end of the wait.
  Profiler profiler{};
  /// The number of rounds. In a round each candidate runs once, alone, and the order rotates by
  /// one.
  std::uint32_t turns = 21;
  std::uint32_t warm_up_turns = 3;
  /// The allowed difference between an element and its reference, as a fraction of the largest
  /// finite magnitude in that reference output.
  double tolerance = 0;
  /// Called before each run in a round, and not timed. An error ends the search.
  std::function<Result<>()> before_run{};
};

/// Whether a candidate was timed, was rejected with an error, or gave different outputs.
enum class Verdict : std::uint8_t { measured, refused, differs };

/// One combination of constants, and its result.
struct Candidate {
  std::vector<Constant> constants{};
  std::vector<std::size_t> choices{};  ///< For each TunedConstant, the index of its value.
  Verdict verdict{};
  std::string reason{};  ///< Why it was not measured.
  /// The minimum, median and 95th percentile over the rounds, in nanoseconds.
  std::int64_t least = 0;
  std::int64_t median = 0;
  std::int64_t p95 = 0;
};

/// The result of `tune`.
struct Tuning {
  /// The workload with its own constants. Its outputs are the reference. If it is refused, the
  /// reference comes from the first candidate that is not.
  Candidate baseline{};
  std::vector<Candidate> candidates{};  ///< The last constant varies fastest.
  std::optional<std::size_t> best{};    ///< The measured candidate with the lowest median.
};

/// Times every candidate, and checks its outputs against the reference.
///
/// Every run starts from the same contents. Memory that a run may write (Program::writes) is saved
/// and restored, untimed, so the search leaves buffers and textures unchanged. To stop stale
/// results from hiding missing writes, write-only ranges are filled with a float NaN pattern before
/// the run that is compared. Memory that is written and then read is zeroed, for a second
/// comparison.
///
/// The call blocks until the search ends, and runs the callbacks on this thread. Exceptions from a
/// callback propagate, except for std::bad_alloc.
HALYARD_API Result<Tuning> tune(const Device& device, const TuningDesc& desc);

}  // namespace halyard
