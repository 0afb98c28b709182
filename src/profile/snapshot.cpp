#include "snapshot.hpp"

#include <algorithm>
#include <utility>

#include "halyard/capability.hpp"

namespace halyard::profile {

Snapshot::~Snapshot() { (void)restore(); }

Result<> Snapshot::take(const WrittenMemory& written) {
  Graph way_out;
  way_back_.clear();
  used_blocks_ = 0;
  free_ = {};

  std::uint64_t rest = 0;
  for (const WrittenMemory::Part& part : written.ranges) rest += part.range.size();
  for (const WrittenMemory::Part& part : written.ranges) {
    const auto copy = room_for(part.range.size(), rest);
    if (!copy) return std::unexpected(copy.error());
    way_out.copy(part.range, *copy);
    way_back_.copy(*copy, part.range);
    rest -= part.range.size();
  }
  for (std::size_t index = 0; index < written.textures.size(); ++index) {
    const Texture& texture = written.textures[index];
    if (texture.shape().samples > 1 && !device_.info().has(capability::multisampled_copy)) continue;
    const auto copy = room_for(texture, index);
    if (!copy) return std::unexpected(copy.error());
    for (std::uint32_t mip = 0; mip < texture.shape().mips; ++mip) {
      way_out.copy(texture.mip(mip), copy->mip(mip));
      way_back_.copy(copy->mip(mip), texture.mip(mip));
    }
  }

  const auto copied = device_.submit(way_out);
  if (!copied) return std::unexpected(copied.error());
  is_taken_ = true;
  return copied->wait();
}

Result<> Snapshot::restore() {
  if (!std::exchange(is_taken_, false)) return {};
  auto copied = device_.submit(way_back_);
  return copied ? Result<>() : std::unexpected(std::move(copied).error());
}

Result<Range> Snapshot::room_for(std::uint64_t size, std::uint64_t rest) {
  if (!free_ || free_.size() < size) {
    blocks_.resize(std::max(blocks_.size(), used_blocks_ + 1));
    Buffer& block = blocks_[used_blocks_++];
    BufferDesc desc{.label = "tuning's snapshot",
                    .size = std::min(rest, device_.info().limits.max_buffer_size),
                    .uninitialized = true};
    if (block.size() < desc.size) {
      block = {};
      auto made = device_.create_buffer(desc);
      if (!made && made.error().code == ErrorCode::out_of_memory) {
        desc.intent = Intent::read_back;  // The host's memory is slower, but there is more of it.
        made = device_.create_buffer(desc);
      }
      if (!made) return std::unexpected(made.error());
      block = *std::move(made);
    }
    free_ = block;
  }
  return std::exchange(free_, free_.slice(size)).slice(0, size);
}

Result<Texture> Snapshot::room_for(const Texture& texture, std::size_t index) {
  textures_.resize(std::max(textures_.size(), index + 1));
  const TextureShape& shape = texture.shape();
  if (textures_[index].shape() == shape) return textures_[index];
  auto made = device_.create_texture({.label = "tuning's snapshot",
                                      .format = shape.format,
                                      .size = shape.size,
                                      .dimension = shape.dimension,
                                      .mips = shape.mips,
                                      .samples = shape.samples,
                                      .usage = texture.usage()});
  if (made) textures_[index] = *made;
  return made;
}

}  // namespace halyard::profile
