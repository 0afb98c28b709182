#include "halyard/tuning.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "agreement.hpp"
#include "failure.hpp"
#include "snapshot.hpp"
#include "time_order.hpp"

namespace halyard::profile {
namespace {

/// NaN as floats of 16, 32 and 64 bits, which keeps it out of the tolerance's scale, and an
/// unlikely integer.
constexpr std::uint32_t kUnwritten = 0xfff5fff5;

Result<> check_search(const Device& device, const TuningDesc& desc) {
  if (!device) return invalid("tune: the device is empty");
  if (!desc.prepare) return invalid("tune: `prepare` is empty");
  if (desc.constants.empty()) return invalid("tune: there are no constants to search");
  if (desc.turns == 0) return invalid("tune: there has to be at least one turn");
  if (!std::isfinite(desc.tolerance) || desc.tolerance < 0) {
    return invalid("tune: the tolerance cannot be ", desc.tolerance);
  }
  std::size_t count = 1;
  for (std::size_t index = 0; index < desc.constants.size(); ++index) {
    count *= desc.constants[index].values.size();
    if (count == 0) return invalid("tune: constant ", index, " has no values");
    if (count > kMaxCandidates) {
      return invalid("tune: the values make more than ", kMaxCandidates, " candidates");
    }
  }
  return {};
}

std::vector<Candidate> combinations_of(std::span<const TunedConstant> constants) {
  std::vector<Candidate> candidates(1);
  for (const auto& [key, values] : constants) {
    std::vector<Candidate> longer;
    for (const Candidate& shorter : candidates) {
      for (std::size_t choice = 0; choice < values.size(); ++choice) {
        Candidate& candidate = longer.emplace_back(shorter);
        candidate.constants.push_back({key, values[choice]});
        candidate.choices.push_back(choice);
      }
    }
    candidates = std::move(longer);
  }
  return candidates;
}

/// Gives the error back if it ends the search.
Result<> pass_over(Candidate& candidate, const Error& error) {
  switch (error.code) {
    case ErrorCode::device_lost:
    case ErrorCode::not_found:
    case ErrorCode::io:
    case ErrorCode::timeout:
    case ErrorCode::unavailable: return std::unexpected(error);
    default:
      candidate.verdict = Verdict::refused;
      candidate.reason = error.message;
      return {};
  }
}

/// Zeroes it from a fresh transient, if it is of a sort that shaders can store to.
void blank(const Texture& texture, Graph& graph) {
  const TextureShape& shape = texture.shape();
  if (shape.samples > 1 || info_of(shape.format).block_width > 1 ||
      info_of(shape.format).channels == 0)
    return;
  const TextureView zeros = graph.transient_texture("zeros", shape);
  for (std::uint32_t mip = 0; mip < shape.mips; ++mip) graph.copy(zeros.mip(mip), texture.mip(mip));
}

class Search {
 public:
  Search(const Device& device, const TuningDesc& desc)
      : device_(device), desc_(desc), snapshot_(device) {}

  /// Builds it and runs it from each Start, and enters it if its outputs agree.
  Result<> admit(Candidate& candidate) {
    auto trial = desc_.prepare(candidate.constants);
    if (!trial) return pass_over(candidate, trial.error());
    if (!trial->program || !trial->read_outputs) {
      return invalid("tune: a Trial needs both `program` and `read_outputs`");
    }
    auto written = trial->program.writes(trial->slot_bindings);
    if (!written) return pass_over(candidate, written.error());
    const bool has_written_first =
        !written->ranges_written_first.empty() || !written->textures_written_first.empty();
    for (const Start start : {kAsFound, kBlanked}) {
      if (!candidate.reason.empty() || (start == kBlanked && !has_written_first)) break;
      Result<> ran = snapshot_.take(*written);
      if (ran) ran = mark_unwritten(*written, start);
      if (ran) ran = run(*trial);
      Result<std::vector<TrialOutput>> outputs;
      if (ran) outputs = trial->read_outputs();
      if (auto restored = snapshot_.restore(); !restored) return restored;
      if (!ran) return pass_over(candidate, ran.error());
      if (!outputs) return std::unexpected(outputs.error());
      if (auto& reference = references_[start]) {
        candidate.reason = disagreement(*outputs, *reference, desc_.tolerance);
      } else {
        reference = *std::move(outputs);
      }
    }
    if (candidate.reason.empty()) {
      entrants_.push_back({&candidate, *std::move(trial), *std::move(written)});
    } else {
      candidate.verdict = Verdict::differs;
    }
    return {};
  }

  Result<> measure() {
    // Uploads and first runs are no part of any time.
    if (auto idle = device_.wait_idle(); !idle) return idle;
    if (desc_.profiler) {
      if (const auto earlier = desc_.profiler.collect(); !earlier) {
        return std::unexpected(earlier.error());
      }
    }
    for (std::uint64_t turn = 0; turn < std::uint64_t{desc_.warm_up_turns} + desc_.turns; ++turn) {
      for (std::size_t step = 0; step < entrants_.size(); ++step) {
        Entrant& entrant = entrants_[(turn + step) % entrants_.size()];
        if (auto go_on = desc_.before_run ? desc_.before_run() : Result<>(); !go_on) return go_on;
        if (auto taken = snapshot_.take(entrant.written); !taken) return taken;
        const auto time = time_of(entrant.trial);
        if (!time) return std::unexpected(time.error());
        if (auto restored = snapshot_.restore(); !restored) return restored;
        if (turn >= desc_.warm_up_turns) entrant.times.push_back(*time);
      }
    }
    for (auto& [candidate, trial, written, times] : entrants_) {
      candidate->least = percentile(times, 0);
      candidate->median = percentile(times, 50);
      candidate->p95 = percentile(times, 95);
    }
    return {};
  }

 private:
  struct Entrant {
    Candidate* candidate = nullptr;
    Trial trial;
    WrittenMemory written;
    std::vector<std::int64_t> times{};
  };

  /// What is written and then read may be scratch that a run replaces, or state that it updates in
  /// part. So outputs are compared twice: with that memory as it was found, and with it zeroed.
  enum Start : std::uint8_t { kAsFound, kBlanked };

  /// The caller's buffers may hold the right results already, from a run before the search.
  Result<> mark_unwritten(const WrittenMemory& written, Start start) const {
    Graph graph;
    if (start == kBlanked) {
      for (const Range& range : written.ranges_written_first) graph.fill(range, 0);
      for (const Texture& texture : written.textures_written_first) blank(texture, graph);
    }
    for (const auto& [range, is_read] : written.ranges) {
      if (!is_read) graph.fill(range, kUnwritten);
    }
    const auto filled = device_.submit(graph);
    return filled ? Result<>() : std::unexpected(filled.error());
  }

  Result<> run(const Trial& trial) const {
    const auto fence = device_.submit(trial.program, trial.slot_bindings);
    if (!fence) return std::unexpected(fence.error());
    return fence->wait();
  }

  Result<std::int64_t> time_of(const Trial& trial) const {
    const auto submitted = std::chrono::steady_clock::now();
    if (const auto ran = run(trial); !ran) return std::unexpected(ran.error());
    if (!desc_.profiler) {
      return std::chrono::nanoseconds(std::chrono::steady_clock::now() - submitted).count();
    }
    // A Profiler may read its times back after the work.
    if (const auto idle = device_.wait_idle(); !idle) return std::unexpected(idle.error());
    auto profile = desc_.profiler.collect();
    if (!profile) return std::unexpected(profile.error());
    std::vector<Zone>& zones = profile->zones;
    std::erase_if(zones, [](const Zone& zone) { return zone.track == Track::thread; });
    if (zones.empty()) return invalid("tune: the Profiler timed nothing in a Trial's Program");
    if (profile->dropped > 0) return invalid("tune: the Profiler dropped some of a run's zones");
    return std::ranges::max(zones, {}, &Zone::end).end -
           std::ranges::min(zones, {}, &Zone::start).start;
  }

  const Device& device_;
  const TuningDesc& desc_;
  Snapshot snapshot_;
  std::array<std::optional<std::vector<TrialOutput>>, 2> references_;  ///< By Start.
  std::vector<Entrant> entrants_;
};

Result<Tuning> search_for_best(const Device& device, const TuningDesc& desc) {
  if (const auto checked = check_search(device, desc); !checked) {
    return std::unexpected(checked.error());
  }
  Tuning tuning{.candidates = combinations_of(desc.constants)};
  Search search(device, desc);
  Result<> done = search.admit(tuning.baseline);
  for (Candidate& candidate : tuning.candidates) {
    if (done) done = search.admit(candidate);
  }
  if (done) done = search.measure();
  if (!done) return std::unexpected(done.error());

  for (std::size_t index = 0; index < tuning.candidates.size(); ++index) {
    const Candidate& candidate = tuning.candidates[index];
    if (candidate.verdict != Verdict::measured) continue;
    if (!tuning.best || candidate.median < tuning.candidates[*tuning.best].median) {
      tuning.best = index;
    }
  }
  return tuning;
}

}  // namespace
}  // namespace halyard::profile

halyard::Result<halyard::Tuning> halyard::tune(const Device& device, const TuningDesc& desc) {
  return profile::guarded([&] { return profile::search_for_best(device, desc); });
}
