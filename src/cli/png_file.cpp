#include "png_file.hpp"

#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <new>

#include "failure.hpp"
#include "input_file.hpp"

namespace halyard::cli {
namespace {

constexpr std::size_t kRgba = 4;

/// libpng's simplified reader would apply gamma, which is wrong for data such as normals.
class PngDecoder {
 public:
  explicit PngDecoder(const std::filesystem::path& path)
      : file_(path), contents_(file_.read_string()), rest_(contents_) {
    state_.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
    state_.info = png_create_info_struct(state_.png);
    if (!state_.info) throw std::bad_alloc();
    png_set_read_fn(state_.png, this, on_read);
    guarded([&] { png_read_info(state_.png, state_.info); });
  }

  Extent size() const {
    return {png_get_image_width(state_.png, state_.info),
            png_get_image_height(state_.png, state_.info)};
  }

  std::vector<std::byte> read_rgba(std::size_t sample_size) {
    const std::size_t pitch = size().width * kRgba * sample_size;
    std::vector<std::byte> pixels(pitch * size().height);
    std::vector<png_bytep> rows(size().height);
    for (std::size_t y = 0; y < rows.size(); ++y) {
      rows[y] = reinterpret_cast<png_bytep>(&pixels[y * pitch]);
    }
    guarded([&] {
      png_structp png = state_.png;
      png_set_expand(png);
      png_set_gray_to_rgb(png);
      png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
      if (sample_size == 1) png_set_scale_16(png);
      if (sample_size == 2) png_set_expand_16(png);
      png_set_interlace_handling(png);
      png_read_update_info(png, state_.info);
      png_read_image(png, rows.data());
      png_read_end(png, nullptr);
    });
    // png_set_swap does nothing to samples that were widened.
    for (std::size_t at = 0; sample_size == 2 && at < pixels.size(); at += 2) {
      std::swap(pixels[at], pixels[at + 1]);
    }
    return pixels;
  }

 private:
  struct State {
    png_structp png = nullptr;
    png_infop info = nullptr;

    ~State() { png_destroy_read_struct(&png, &info, nullptr); }
  };

  /// An error jumps out of `calls`, so it must hold nothing that has a destructor.
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(state_.png)) != 0) {
      file_.fail(std::string("is a damaged PNG file: ") + error_.data());
    }
    calls();
  }

  static void on_error(png_structp png, png_const_charp message) {
    auto& error = static_cast<PngDecoder*>(png_get_error_ptr(png))->error_;
    std::snprintf(error.data(), error.size(), "%s", message);
    png_longjmp(png, 1);
  }

  /// They concern chunks that have no bearing on the pixels.
  static void on_warning(png_structp, png_const_charp) {}

  static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
    std::string_view& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
    if (rest.size() < count) png_error(png, "it is cut short");
    std::memcpy(bytes, rest.data(), count);
    rest.remove_prefix(count);
  }

  InputFile file_;
  std::string contents_;
  std::string_view rest_;
  std::array<char, 256> error_{};
  State state_;
};

/// Drops each pixel's last bytes, or adds zeros to it.
std::vector<std::byte> resize_pixels(Bytes pixels, std::size_t from, std::size_t to) {
  const std::size_t count = pixels.size() / from;
  std::vector<std::byte> resized(count * to);
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&resized[i * to], &pixels[i * from], std::min(from, to));
  }
  return resized;
}

}  // namespace

bool is_png(const std::filesystem::path& path) {
  return InputFile(path).read_string(4) == "\x89PNG";
}

Extent read_png_size(const std::filesystem::path& path) { return PngDecoder(path).size(); }

std::vector<std::byte> read_png_pixels(const std::filesystem::path& path, std::size_t channels,
                                       std::size_t sample_size) {
  std::vector<std::byte> rgba = PngDecoder(path).read_rgba(sample_size);
  if (channels == kRgba) return rgba;
  return resize_pixels(rgba, kRgba * sample_size, channels * sample_size);
}

std::string encode_png(Bytes pixels, std::uint32_t width, std::size_t channels) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = width,
                  .height = static_cast<png_uint_32>(pixels.size() / channels / width),
                  .format = channels == 1 ? png_uint_32{PNG_FORMAT_GRAY} : PNG_FORMAT_RGBA};
  std::vector<std::byte> with_blue;
  if (channels == 2) {
    image.format = PNG_FORMAT_RGB;
    pixels = with_blue = resize_pixels(pixels, 2, 3);
  }
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string contents(size, '\0');
  if (!png_image_write_to_memory(&image, contents.data(), &size, 0, pixels.data(), 0, nullptr)) {
    throw Failure(ExitCode::failure, std::string("cannot be made a PNG file: ") + image.message);
  }
  contents.resize(size);
  return contents;
}

}  // namespace halyard::cli
