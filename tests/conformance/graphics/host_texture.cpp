#include "conformance/graphics/host_texture.hpp"

#include <algorithm>
#include <cstring>

namespace halyard::test {
namespace {

std::uint32_t blocks_across(Format format, std::uint32_t texels) {
  const std::uint32_t width = info_of(format).block_width;
  return (texels + width - 1) / width;
}

std::uint32_t blocks_down(Format format, std::uint32_t texels) {
  const std::uint32_t height = info_of(format).block_height;
  return (texels + height - 1) / height;
}

}  // namespace

Extent size_of_mip(const TextureShape& shape, std::uint32_t mip) {
  const auto halved = [&](std::uint32_t side) { return std::max(side >> mip, 1U); };
  return {halved(shape.size.width), halved(shape.size.height),
          shape.dimension == Dimension::d3 ? halved(shape.size.depth) : shape.size.depth};
}

std::size_t bytes_in_mip(const TextureShape& shape, std::uint32_t mip) {
  const Extent size = size_of_mip(shape, mip);
  return std::size_t{info_of(shape.format).block_size} * blocks_across(shape.format, size.width) *
         blocks_down(shape.format, size.height) * size.depth;
}

std::string to_string(const TextureShape& shape) {
  return std::string(to_string(shape.dimension)) + ' ' + std::string(info_of(shape.format).name) +
         ' ' + std::to_string(shape.size.width) + 'x' + std::to_string(shape.size.height) + 'x' +
         std::to_string(shape.size.depth);
}

Region random_region(Dice& dice, const TextureShape& shape) {
  Region region{.mip = dice.below(shape.mips)};
  const Extent whole = size_of_mip(shape, region.mip);
  const auto cut = [&](std::uint32_t side, std::uint32_t step, std::uint32_t& start) {
    const std::uint32_t steps = (side + step - 1) / step;
    const std::uint32_t first = dice.one_in(3) ? 0 : dice.below(steps);
    const std::uint32_t count = dice.one_in(3) ? steps - first : 1 + dice.below(steps - first);
    start = first * step;
    return std::min(count * step, side - start);
  };
  const FormatInfo& format = info_of(shape.format);
  region.size = {cut(whole.width, format.block_width, region.origin.x),
                 cut(whole.height, format.block_height, region.origin.y),
                 cut(whole.depth, 1, region.origin.z)};
  return region;
}

HostTexture::HostTexture(const TextureShape& shape, std::uint32_t seed) : shape_(shape) {
  for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
    mips_.push_back(random_octets(bytes_in_mip(shape, mip), seed * 16 + mip));
  }
}

Octets HostTexture::all_mips() const {
  Octets all;
  for (const Octets& mip : mips_) all.insert(all.end(), mip.begin(), mip.end());
  return all;
}

Pitches HostTexture::tight(const Extent& size) const {
  return {blocks_across(shape_.format, size.width) * info_of(shape_.format).block_size,
          blocks_down(shape_.format, size.height)};
}

std::size_t HostTexture::span(const Extent& size, const Pitches& pitches) const {
  const Pitches least = tight(size);
  const std::size_t rows =
      std::size_t{size.depth - 1} * pitches.rows_per_image + least.rows_per_image;
  return (rows - 1) * pitches.row + least.row;
}

std::size_t HostTexture::offset_of(const Region& region, std::size_t image, std::size_t row) const {
  const FormatInfo& format = info_of(shape_.format);
  const Pitches whole = tight(size_of_mip(shape_, region.mip));
  const std::size_t rows = (region.origin.z + image) * whole.rows_per_image +
                           region.origin.y / format.block_height + row;
  return rows * whole.row + std::size_t{region.origin.x} / format.block_width * format.block_size;
}

void HostTexture::write(const Region& region, const std::uint8_t* from, const Pitches& pitches) {
  const Pitches least = tight(region.size);
  for (std::size_t image = 0; image < region.size.depth; ++image) {
    for (std::size_t row = 0; row < least.rows_per_image; ++row) {
      std::memcpy(&mips_[region.mip].at(offset_of(region, image, row)),
                  from + (image * pitches.rows_per_image + row) * pitches.row, least.row);
    }
  }
}

void HostTexture::read(const Region& region, std::uint8_t* to, const Pitches& pitches) const {
  const Pitches least = tight(region.size);
  for (std::size_t image = 0; image < region.size.depth; ++image) {
    for (std::size_t row = 0; row < least.rows_per_image; ++row) {
      std::memcpy(to + (image * pitches.rows_per_image + row) * pitches.row,
                  &mips_[region.mip].at(offset_of(region, image, row)), least.row);
    }
  }
}

void HostTexture::write(const Region& region, const Words& texels) {
  write(region, reinterpret_cast<const std::uint8_t*>(texels.data()), tight(region.size));
}

Words HostTexture::read(const Region& region) const {
  const Pitches pitches = tight(region.size);
  Words texels(span(region.size, pitches) / 4);
  read(region, reinterpret_cast<std::uint8_t*>(texels.data()), pitches);
  return texels;
}

}  // namespace halyard::test
