#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "halyard/texture.hpp"
#include "job/formats/array_type.hpp"

/// A texture's contents as a NumPy array, and in files of that or of PNG.
namespace halyard::jobs {

/// Whether its size has a third number: of layers, or of slices.
constexpr bool is_layered(Dimension dimension) {
  return dimension != Dimension::d1 && dimension != Dimension::d2;
}

/// (height, width, channels), after the layers if it is layered. Throws a Failure if its texels
/// have no layout outside the device.
ArrayType array_type_of(const TextureShape& shape);

/// Whether each channel is a byte of colour, so that a PNG file can hold it exactly.
bool has_byte_channels(Format format);

/// Arrays have red first. This turns their order of channels into the format's, and back.
void swap_channel_order(std::span<std::byte> texels, Format format);

/// The size of the 2D texture that a file would fill.
Extent read_texel_size(const std::filesystem::path& file);

/// Throws a Failure unless the file's header suits the texture.
void check_texel_file(const std::filesystem::path& file, const TextureShape& shape);

/// The texels as the device takes them.
std::vector<std::byte> read_texels(const std::filesystem::path& file, const TextureShape& shape);

}  // namespace halyard::jobs
