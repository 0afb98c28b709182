#include "commands/indirect_draws.hpp"

#include <algorithm>
#include <vector>

#include "commands/render_bundle.hpp"

namespace halyard::webgpu {
namespace {

/// Draws whose records follow each other in a buffer, which one dispatch checks.
struct DrawRun {
  const Buffer* buffer;
  cmd::DrawIndirect all;
  std::uint32_t indices;
  std::vector<std::uint64_t> sizes{};
};

struct DrawFinder {
  const Stream& stream;
  std::vector<DrawRun>& runs;
  std::uint32_t indices = 0;
  bool has_ended = false;

  void search(std::size_t position) {
    while (!has_ended && position < stream.words().size())
      position = stream.visit_at(position, *this);
  }

  void operator()(const auto&) const {}
  void operator()(const cmd::EndPass&) { has_ended = true; }

  void operator()(const cmd::SetIndexBuffer& it) {
    indices = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(it.range.size / it.index_size, UINT32_MAX));
  }

  void operator()(const cmd::ExecuteBundle& it) const {
    if (!it.bundle) return;
    const Stream& inner = *stream[it.bundle].stream;
    if (inner.has_indirect_draws) DrawFinder{inner, runs}.search(0);
  }

  void operator()(const cmd::DrawIndirect& it) const {
    if (it.records == 0) return;
    const Buffer* buffer = &stream[it.buffer];
    const auto continues = [&](const DrawRun& run) {
      return run.buffer == buffer && run.indices == indices &&
             run.all.is_indexed == it.is_indexed && run.all.offset + run.all.size() == it.offset;
    };
    if (!runs.empty() && continues(runs.back())) {
      runs.back().all.records += it.records;
    } else {
      runs.push_back({buffer, it, indices});
    }
    runs.back().sizes.push_back(it.size());
  }
};

}  // namespace

std::deque<Range> check_indirect_draws(const Stream& stream, std::size_t position, Helpers& helpers,
                                       Graph& graph) {
  std::vector<DrawRun> runs;
  DrawFinder{stream, runs}.search(position);
  std::deque<Range> records;
  for (const DrawRun& run : runs) {
    const Range checked = helpers.checked_draws(graph, *run.buffer, run.all, run.indices);
    for (std::uint64_t offset = 0; const std::uint64_t size : run.sizes) {
      records.push_back(checked.slice(std::exchange(offset, offset + size), size));
    }
  }
  return records;
}

}  // namespace halyard::webgpu
