#pragma once

#include <halyard/halyard.hpp>
#include <string>

namespace scene {

/// Writes a texture of 8-bit RGBA or BGRA to a PNG file, after all that has been submitted.
void save_screenshot(const halyard::Device& device, const halyard::Texture& texture,
                     const std::string& path);

}  // namespace scene
