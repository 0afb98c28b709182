#include "job/formats/texels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "job/formats/npy.hpp"
#include "job/formats/png_file.hpp"
#include "job/input/failure.hpp"
#include "job/input/input_file.hpp"

namespace halyard::jobs {
namespace {

struct Texel {
  std::string dtype;
  std::uint64_t channels = 1;
};

Texel texel_of(Format format) {
  const FormatInfo& info = info_of(format);
  if (info.block_width > 1) return {"uint8", info.block_size};
  if (format == Format::stencil8) return {"uint8"};
  // Their channels are not whole bytes.
  constexpr std::array kPacked{Format::rgb9e5ufloat, Format::rgb10a2uint, Format::rgb10a2unorm,
                               Format::rg11b10ufloat};
  if (std::ranges::count(kPacked, format) != 0) return {"uint32"};
  if (info.block_size == 0) {
    throw bad_input(fmt::format(
        R"({} has no fixed layout, so its texels cannot be read or given; "depth32float" has one)",
        info.name));
  }

  const std::uint64_t channels = std::max<std::uint64_t>(info.channels, 1);
  const std::uint64_t bits = info.block_size / channels * 8;
  const bool is_signed = bits > 8 && (info.name.contains("snorm") || info.name.contains("sint"));
  const char* kind = info.name.contains("float") ? "float" : is_signed ? "int" : "uint";
  return {fmt::format("{}{}", kind, bits), channels};
}

/// By its first bytes. The only other kind is NumPy's, whose reader explains its archives.
bool is_png(const std::filesystem::path& path) {
  InputFile file(path);
  const std::string start = file.read_up_to(2);
  if (start == "\x89P") return true;
  if (start != "\x93N" && start != "PK") file.fail("is neither a PNG file nor a .npy file");
  return false;
}

void check_png(const std::filesystem::path& file, const TextureShape& shape) {
  const FormatInfo& info = info_of(shape.format);
  if (!has_byte_channels(shape.format) && (info.depth || !info.name.ends_with("16unorm"))) {
    throw bad_input(
        fmt::format("{} is a PNG file, which fills only 8-bit and 16unorm colour formats; for {} "
                    "give a .npy file of {}",
                    file.string(), info.name, array_type_of(shape).to_string()));
  }
  const Extent stored = read_png_size(InputFile(file));
  const std::uint64_t rows = std::uint64_t{shape.size.height} * shape.size.depth;
  if (stored.width != shape.size.width || stored.height != rows) {
    throw bad_input(fmt::format("{} is {} x {} pixels, but the texture takes {} x {}",
                                file.string(), stored.width, stored.height, shape.size.width,
                                rows));
  }
}

void check_npy(const std::filesystem::path& file, const TextureShape& shape) {
  const ArrayType stored = read_npy_type(InputFile(file)), wanted = array_type_of(shape);
  const std::string_view format = info_of(shape.format).name;
  const bool is_signed_byte = format.ends_with("8snorm") || format.ends_with("8sint");
  const bool dtype_fits =
      stored.dtype == wanted.dtype || (is_signed_byte && stored.dtype.name == "int8");
  std::vector<std::uint64_t> extents = stored.shape;
  if (extents.size() + 1 == wanted.shape.size()) extents.push_back(1);
  if (dtype_fits && extents == wanted.shape) return;
  throw bad_input(
      fmt::format("{} holds {}, but this {} texture takes {} ({}height, width, channels)",
                  file.string(), stored.to_string(), format, wanted.to_string(),
                  is_layered(shape.dimension) ? "layers, " : ""));
}

}  // namespace

ArrayType array_type_of(const TextureShape& shape) {
  if (shape.samples > 1) {
    throw bad_input(
        R"(the texels of a texture with several samples cannot be read or given; "resolve" it)");
  }
  const auto [dtype, channels] = texel_of(shape.format);
  const std::uint64_t across = info_of(shape.format).block_width;
  const std::uint64_t down = info_of(shape.format).block_height;
  ArrayType type{.dtype = *std::ranges::find(kDtypes, dtype, &Dtype::name),
                 .shape = {(shape.size.height + down - 1) / down,
                           (shape.size.width + across - 1) / across, channels}};
  if (is_layered(shape.dimension)) type.shape.insert(type.shape.begin(), shape.size.depth);
  return type;
}

bool has_byte_channels(Format format) {
  const FormatInfo& info = info_of(format);
  return info.channels != 0 && info.block_width == 1 && texel_of(format).dtype == "uint8";
}

void swap_channel_order(std::span<std::byte> texels, Format format) {
  if (!info_of(format).name.starts_with("bgra")) return;
  for (std::size_t at = 0; at < texels.size(); at += 4) std::swap(texels[at], texels[at + 2]);
}

Extent read_texel_size(const std::filesystem::path& file) {
  if (is_png(file)) return read_png_size(InputFile(file));
  const ArrayType stored = read_npy_type(InputFile(file));
  const auto is_side = [](std::uint64_t extent) { return extent > 0 && extent < kAll; };
  if (stored.shape.size() < 2 || stored.shape.size() > 3 ||
      !std::ranges::all_of(stored.shape, is_side)) {
    throw bad_input(fmt::format("{} holds {}, but a texture takes (height, width, channels)",
                                file.string(), stored.to_string()));
  }
  return {static_cast<std::uint32_t>(stored.shape[1]), static_cast<std::uint32_t>(stored.shape[0])};
}

void check_texel_file(const std::filesystem::path& file, const TextureShape& shape) {
  (is_png(file) ? check_png : check_npy)(file, shape);
}

std::vector<std::byte> read_texels(const std::filesystem::path& file, const TextureShape& shape) {
  const ArrayType type = array_type_of(shape);
  std::vector<std::byte> texels =
      is_png(file) ? read_png_pixels(InputFile(file), type.shape.back(), type.dtype.size)
                   : read_npy_elements(InputFile(file));
  swap_channel_order(texels, shape.format);
  return texels;
}

}  // namespace halyard::jobs
