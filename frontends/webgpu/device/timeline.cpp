#include "device/timeline.hpp"

#include <algorithm>
#include <utility>

#include "halyard/program.hpp"
#include "rules/formats.hpp"

namespace halyard::webgpu {

void Timeline::initialise(Resource& resource) {
  if (!std::exchange(resource.needs_zeros, false)) return;
  if (resource.kind == Kind::buffer) {
    writes_.fill(static_cast<Buffer&>(resource).native, 0, {.label = "zero"});
  } else {
    const auto& texture = static_cast<Texture&>(resource);
    zero_texture(writes_, texture.native, texture.info, {.mips = 1, .layers = 1});
  }
  note_write(resource, 0);
}

void Timeline::write(Buffer& buffer, std::uint64_t offset, Bytes bytes) {
  if (bytes.empty()) return;
  if (bytes.size() != buffer.size) initialise(buffer);
  const auto range = [&] { return buffer.native.slice(offset, bytes.size()); };
  if (bytes.size() <= WriteRuns::kLargestWrite) {
    runs_.add(buffer, offset, bytes);
    note_write(buffer, bytes.size());
  } else if (bytes.size() <= kLargestBatched) {
    runs_.finish(buffer);
    writes_.copy(writes_.data(bytes), range(), {.label = "WriteBuffer"});
    note_write(buffer, bytes.size());
  } else {
    flush();
    last_ = must(device_.native.upload(range(), bytes, {.profiler = device_.profiler}));
  }
  buffer.needs_zeros = false;
}

void Timeline::write(Texture& texture, const CopiedRegion& region, Bytes bytes) {
  initialise(texture);
  const halyard::TextureView view = texture.native.view(region.view);
  const std::uint32_t alignment = is_color(texture.info.shape.format) ? region.block_size : 4;
  if (bytes.size() <= kLargestBatched && region.texels.row_pitch % alignment == 0) {
    writes_.copy(writes_.data(bytes), view, region.texels);
    return note_write(texture, bytes.size());
  }
  flush();
  last_ = must(device_.native.upload(view, bytes, region.texels));
}

void Timeline::note_write(Resource& resource, std::size_t bytes) {
  written_.emplace_back(&resource);
  waiting_bytes_ += bytes;
  if (waiting_bytes_ >= kMostWaitingBytes || written_.size() >= kMostWaitingWrites) flush();
}

void Timeline::forget_writes() {
  writes_.clear();
  written_.clear();
  waiting_bytes_ = 0;
}

bool Timeline::has_waiting(const Resource& resource) const {
  return std::ranges::count(written_, &resource, &Ref<Resource>::get) != 0;
}

void Timeline::flush() {
  if (written_.empty()) return;
  runs_.finish_all();
  Result<Fence> fence = device_.native.submit(writes_, {}, {.profiler = device_.profiler});
  forget_writes();
  last_ = must(std::move(fence));
}

void Timeline::submit(const Graph& graph, const std::vector<SlotBinding>& slots) {
  const SubmitDesc desc{.profiler = device_.profiler};
  runs_.finish_all();
  Result<Fence> fence = written_.empty()
                            ? device_.native.submit(graph, slots, desc)
                            : device_.native.submit_all({{writes_}, {graph, slots}}, desc);
  last_ = must(std::move(fence));  // If it is refused, the writes go on waiting.
  forget_writes();
}

void Timeline::submit(const Program& program, const std::vector<SlotBinding>& slots) {
  flush();
  last_ = must(device_.native.submit(program, slots));
}

std::uint64_t Timeline::number_last() {
  numbered_[++numbers_ % numbered_.size()] = last_;
  return numbers_;
}

// For a number that has been overwritten, this is a later fence, which is also right to wait for.
Fence Timeline::numbered(std::uint64_t number) const {
  return number <= numbers_ ? numbered_[number % numbered_.size()] : last_;
}

}  // namespace halyard::webgpu
