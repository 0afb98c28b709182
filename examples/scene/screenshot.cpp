#include "screenshot.hpp"

#include <png.h>

#include <stdexcept>
#include <vector>

namespace scene {

void save_screenshot(const halyard::Device& device, const halyard::Texture& texture,
                     const std::string& path) {
  const halyard::TextureShape& shape = texture.shape();
  std::vector<std::uint32_t> pixels(std::size_t{shape.size.width} * shape.size.height);
  device.read(texture, halyard::writable_bytes_of(pixels)).value();

  png_image image{
      .version = PNG_IMAGE_VERSION, .width = shape.size.width, .height = shape.size.height};
  image.format = info_of(shape.format).name.starts_with("bgra") ? PNG_FORMAT_BGRA : PNG_FORMAT_RGBA;
  if (png_image_write_to_file(&image, path.c_str(), 0, pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error("cannot write " + path + ": " + image.message);
  }
}

}  // namespace scene
