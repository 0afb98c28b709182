#include "device/write_runs.hpp"

#include <cstring>

namespace halyard::webgpu {
namespace {

constexpr std::size_t kFewestScattered = 16;
/// Every device can bind this much.
constexpr std::uint64_t kLongestRun = std::uint64_t{64} << 20;

}  // namespace

void WriteRuns::add(const Buffer& buffer, std::uint64_t offset, Bytes bytes) {
  Run& run = run_for(buffer);
  if (run.buffer != &buffer || offset < run.pieces.back().end ||
      offset - run.pieces.front().begin > kLongestRun) {
    finish(run);
  }
  run.bytes.insert(run.bytes.end(), bytes.begin(), bytes.end());
  if (run.pieces.empty() || run.pieces.back().end != offset) run.pieces.push_back({offset, offset});
  run.pieces.back().end += bytes.size();
  run.buffer = &buffer;
}

void WriteRuns::finish(const Buffer& buffer) {
  if (Run& run = run_for(buffer); run.buffer == &buffer) finish(run);
}

void WriteRuns::finish_all() {
  for (Run& run : runs_) finish(run);
}

void WriteRuns::finish(Run& run) {
  if (run.pieces.size() >= kFewestScattered) {
    scatter(run);
  } else {
    for (Bytes rest = run.bytes; const auto& [begin, end] : run.pieces) {
      graph_.copy(graph_.data(rest.first(end - begin)),
                  run.buffer->native.slice(begin, end - begin), {.label = "WriteBuffer"});
      rest = rest.subspan(end - begin);
    }
  }
  run.buffer = nullptr;
  run.pieces.clear();
  run.bytes.clear();
}

void WriteRuns::scatter(const Run& run) {
  const std::uint64_t alignment = device_.caps.limits.minStorageBufferOffsetAlignment;
  const std::uint64_t start = run.pieces.front().begin / alignment * alignment;
  pairs_.resize(run.bytes.size() / 2);
  std::size_t word = 0;
  for (const auto& [begin, end] : run.pieces) {
    for (std::uint64_t at = begin; at < end; at += 4, ++word) {
      pairs_[2 * word] = static_cast<std::uint32_t>((at - start) / 4);
      std::memcpy(&pairs_[(2 * word) + 1], &run.bytes[4 * word], 4);
    }
  }
  helpers_.scatter(graph_, pairs_, run.buffer->native.slice(start, run.pieces.back().end - start));
}

}  // namespace halyard::webgpu
