#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "halyard/texture.hpp"
#include "support/reference.hpp"
#include "support/script.hpp"

namespace halyard::test {

/// A mip's width and height, and its slices or layers.
Extent size_of_mip(const TextureShape& shape, std::uint32_t mip);
std::size_t bytes_in_mip(const TextureShape& shape, std::uint32_t mip);
std::string to_string(const TextureShape& shape);

/// A box in one mip of a texture.
struct Region {
  std::uint32_t mip = 0;
  Origin origin{};
  Extent size{};
};

/// One that is made of whole blocks, except at the mip's edge.
Region random_region(Dice& dice, const TextureShape& shape);

/// How a region's rows of blocks lie in linear memory, as in TexelCopyDesc.
struct Pitches {
  std::uint32_t row = 0;
  std::uint32_t rows_per_image = 0;
};

/// What a texture should hold, worked out on the host.
class HostTexture {
 public:
  /// With random bytes.
  HostTexture(const TextureShape& shape, std::uint32_t seed);

  const TextureShape& shape() const { return shape_; }
  const Octets& mip(std::uint32_t index) const { return mips_.at(index); }
  /// As TextureDesc::data.
  Octets all_mips() const;

  /// The pitches that leave no gap.
  Pitches tight(const Extent& size) const;
  /// From the start of the first row to the end of the last.
  std::size_t span(const Extent& size, const Pitches& pitches) const;

  void write(const Region& region, const std::uint8_t* from, const Pitches& pitches);
  void read(const Region& region, std::uint8_t* to, const Pitches& pitches) const;
  /// Without gaps, for a format of four bytes.
  void write(const Region& region, const Words& texels);
  Words read(const Region& region) const;

 private:
  /// Where one of a region's rows starts in its mip.
  std::size_t offset_of(const Region& region, std::size_t image, std::size_t row) const;

  TextureShape shape_;
  std::vector<Octets> mips_;
};

}  // namespace halyard::test
