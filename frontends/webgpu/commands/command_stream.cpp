#include "commands/command_stream.hpp"

#include <mutex>

namespace halyard::webgpu {
namespace {

constexpr std::size_t kSmallestTable = 64;
constexpr std::size_t kMostSpareStreams = 32;
constexpr std::size_t kMostSpareWords = std::size_t{8} << 20;

struct SpareStreams {
  SpareStreams() { streams.reserve(kMostSpareStreams); }

  std::mutex mutex;
  std::vector<std::unique_ptr<Stream>> streams;
  std::size_t words = 0;
};

/// It is never destroyed, as the destructors of a program's globals may release command buffers.
SpareStreams& spare_streams() {
  static auto* const spare = new SpareStreams;
  return *spare;
}

}  // namespace

Stream::Owned Stream::make(const Context& device) {
  SpareStreams& spare = spare_streams();
  Owned stream;
  if (const std::scoped_lock lock(spare.mutex); !spare.streams.empty()) {
    stream.reset(spare.streams.back().release());
    spare.streams.pop_back();
    spare.words -= stream->words_.size();
  }
  if (!stream) stream.reset(new Stream);
  stream->device_ = &device;
  stream->table_.assign(kSmallestTable, kFree);
  return stream;
}

void Stream::Recycler::operator()(Stream* stream) const {
  std::unique_ptr<Stream> owned(stream);
  owned->clear();
  SpareStreams& spare = spare_streams();
  const std::scoped_lock lock(spare.mutex);
  const std::size_t words = spare.words + owned->words_.size();
  if (spare.streams.size() == kMostSpareStreams || words > kMostSpareWords) return;
  spare.words = words;
  spare.streams.push_back(std::move(owned));
}

void Stream::clear() {
  size_ = 0;
  objects_.clear();
  names_.clear();
  labels_.clear();
  error.reset();
  overwritten_.clear();
  has_indirect_draws = has_timestamps_in_passes = false;
}

void Stream::grow(std::size_t end) { words_.resize(2 * end); }

std::uint32_t Stream::find_or_add(Child* object) {
  if (const std::uint32_t known = table_[place_of(object)]; known != kFree) return known;
  const auto index = static_cast<std::uint32_t>(objects_.size());
  names_.push_back(usable(*device_, object, "an object").name);
  objects_.emplace_back(object);
  object->last_index.store(index, std::memory_order_relaxed);
  if (2 * objects_.size() > table_.size()) {
    table_.assign(4 * table_.size(), kFree);
    for (std::uint32_t each = 0; each < index; ++each)
      table_[place_of(objects_[each].get())] = each;
  }
  table_[place_of(object)] = index;
  return index;
}

std::string_view Stream::name_at(std::size_t position) const {
  std::string_view name;
  const auto note = [&](const auto& command) { name = command.kName; };
  visit_at(position, note);
  return name;
}

}  // namespace halyard::webgpu
