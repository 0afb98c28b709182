#pragma once

#include "halyard/device_info.hpp"
#include "halyard/error.hpp"
#include "halyard/texture.hpp"

/// Moves texels between the host and a texture, in pieces that fit the staging memory.
namespace halyard::detail {

/// How many mips TextureDesc::data holds.
Result<std::uint32_t> mips_in(Bytes data, const TextureShape& shape, const DeviceInfo& device);

/// Gives a new texture its first contents: `mips` mips from `data`, and zero in the rest.
Result<> initialise_texture(const Texture& texture, Bytes data, std::uint32_t mips);

}  // namespace halyard::detail
