#include "job/formats/png_file.hpp"

#include <fmt/format.h>
#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <new>

#include "job/input/failure.hpp"
#include "job/input/input_limits.hpp"

namespace halyard::jobs {
namespace {

constexpr std::size_t kRgba = 4;
/// No stream of zlib's grows by more than this as it is inflated.
constexpr std::uint64_t kMostInflation = 1032;

/// libpng's simplified reader would apply gamma, which is wrong for data such as normals.
class PngDecoder {
 public:
  explicit PngDecoder(InputFile file) : file_(std::move(file)) {
    state_.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
    state_.info = png_create_info_struct(state_.png);
    if (!state_.info) throw std::bad_alloc();
    png_set_read_fn(state_.png, this, on_read);
    guarded([&] {
      png_set_user_limits(state_.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours is below.
      // Skips each chunk that has no bearing on the pixels, without inflating it.
      png_set_keep_unknown_chunks(state_.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_read_info(state_.png, state_.info);
    });
    const std::uint64_t width = size().width, height = size().height;
    if (width * height > kMaxPngPixels) {
      file_.fail(fmt::format("is {} x {} pixels, over the limit of {} in all", width, height,
                             kMaxPngPixels));
    }
    if (png_get_rowbytes(state_.png, state_.info) * height / kMostInflation > file_.left()) {
      file_.fail(
          fmt::format("is a damaged PNG file: it is too short for {} x {} pixels", width, height));
    }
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
    InputFile& file = static_cast<PngDecoder*>(png_get_io_ptr(png))->file_;
    if (file.left() < count) png_error(png, "it is cut short");
    // An exception cannot pass through libpng, and its error cannot jump out of a handler.
    bool failed = false;
    try {
      file.read(std::as_writable_bytes(std::span(bytes, count)));
    } catch (const std::exception&) {
      failed = true;
    }
    if (failed) png_error(png, "it cannot be read to its end");
  }

  InputFile file_;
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

Extent read_png_size(InputFile file) { return PngDecoder(std::move(file)).size(); }

std::vector<std::byte> read_png_pixels(InputFile file, std::size_t channels,
                                       std::size_t sample_size) {
  std::vector<std::byte> rgba = PngDecoder(std::move(file)).read_rgba(sample_size);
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
    throw breakdown(std::string("cannot be made a PNG file: ") + image.message);
  }
  contents.resize(size);
  return contents;
}

}  // namespace halyard::jobs
