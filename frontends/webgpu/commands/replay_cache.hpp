#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "commands/translate.hpp"
#include "halyard/webgpu.h"

namespace halyard::webgpu {

/// A copy of a valid stream, and the Program that stands for it.
struct Repeat {
  enum class State : std::uint8_t { compiling, ready, failed };

  std::uint64_t hash = 0;
  std::vector<std::uint32_t> words;
  std::vector<Name> names;
  std::string labels;
  std::vector<FrameSlot> frames;  ///< The queue's lock guards it.
  Program program;                ///< It may be read once `state` is `ready`.
  std::atomic<State> state = State::compiling;
};

struct Match {
  std::uint64_t hash = 0;
  std::shared_ptr<Repeat> repeat{};  ///< Null if no equal stream has been admitted.
};

/// Finds the command buffers that repeat. Any thread may use it.
///
/// A stream is compiled the second time that it is seen. Compiling spends credit and replaying
/// earns it, so a program whose frames come in pairs does not keep a thread compiling. Without
/// credit, a stream has to be seen many times.
class ReplayCache {
 public:
  /// With `by_labels`, streams that differ only in their labels are not the same.
  ReplayCache(Replay policy, bool by_labels) : policy_(policy), by_labels_(by_labels) {}

  Match match(const Stream& stream);
  /// Null unless an equal stream has been admitted.
  std::shared_ptr<Repeat> find(const Stream& stream, std::uint64_t hash);
  /// For a stream that `find` does not know, as it is submitted. If it should be compiled now, the
  /// result is where to put its Program. Otherwise it is null, and the reason has been counted.
  std::shared_ptr<Repeat> admit(const Stream& stream, std::uint64_t hash);

  void count(Repeat::State state);
  void count_submission();
  HalyardWebGpuCounters counters() const;
  void clear();

 private:
  static constexpr int kMostCredit = 1024;
  static constexpr int kCostOfCompiling = 4;
  static constexpr std::uint32_t kSightingsWithoutCredit = 16;
  static constexpr std::size_t kMostPrograms = 256;
  static constexpr std::size_t kMostBytes = std::size_t{32} << 20;

  struct Sighting {
    std::uint64_t hash = 0;
    std::uint32_t count = 0;
  };
  using Entries = std::list<std::shared_ptr<Repeat>>;

  std::string_view labels_of(const Stream& stream) const {
    return by_labels_ ? stream.labels() : "";
  }
  std::uint64_t hash_of(const Stream& stream) const;
  bool equals(const Stream& stream, const Repeat& repeat) const;
  std::uint32_t note_sighting(std::uint64_t hash);
  /// Moves it to `removed`, so that its Program is destroyed without the lock.
  void remove(Entries::iterator entry, Entries& removed);

  const Replay policy_;
  const bool by_labels_;
  mutable std::mutex mutex_;
  std::array<std::array<Sighting, 4>, 1024> sightings_{};
  Entries entries_;  ///< The most recently used is first.
  std::unordered_map<std::uint64_t, Entries::iterator> index_;
  int credit_ = kMostCredit;
  HalyardWebGpuCounters counters_{};
};

}  // namespace halyard::webgpu
