#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "halyard/bytes.hpp"
#include "halyard/texture.hpp"
#include "job/input/input_file.hpp"

namespace halyard::jobs {

/// Its width and height.
Extent read_png_size(InputFile file);

/// The first `channels` of each pixel's red, green, blue and alpha, whatever kind of PNG it is,
/// scaled to `sample_size` (1 or 2) little-endian bytes. Gamma and colour profiles are ignored.
std::vector<std::byte> read_png_pixels(InputFile file, std::size_t channels,
                                       std::size_t sample_size);

/// The contents of a PNG file. A pixel is bytes of grey; of red and green; or of RGBA.
std::string encode_png(Bytes pixels, std::uint32_t width, std::size_t channels);

}  // namespace halyard::jobs
