#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "halyard/format.hpp"
#include "rules/caps.hpp"

/// WebGPU's table of texture formats.
namespace halyard::webgpu {

/// Flags for what may be done with a format, besides sampling and copying it.
enum FormatAbility : std::uint8_t {
  kFilter = 1,
  kRender = 2,
  kBlend = 4,
  kMultisample = 8,
  kResolve = 16,
  kStorage = 32,
  kReadWrite = 64,
};

/// Fails if the format is unknown or undefined, or needs a feature that the device lacks.
Format format_of(WGPUTextureFormat format, const Caps& caps);
WGPUTextureFormat webgpu_format(Format format);

inline std::string_view name_of(Format format) { return info_of(format).name; }
inline bool is_color(Format format) { return !info_of(format).depth && !info_of(format).stencil; }
inline bool is_compressed(Format format) { return info_of(format).block_width > 1; }

bool has_ability(Format format, FormatAbility ability, const Caps& caps);
void require_ability(Format format, FormatAbility ability, const Caps& caps);
void require_sample_count(std::uint32_t samples, const Caps& caps);
bool can_have_samples(Format format, std::uint32_t samples, const Caps& caps);

/// Checks the formats of a pass, a bundle or a pipeline against maxColorAttachmentBytesPerSample.
void check_bytes_per_sample(std::span<const Format> formats, const Caps& caps);

/// Whether a device can do all that a feature adds to the table.
bool has_formats_of(std::uint32_t feature, const DeviceInfo& device);

}  // namespace halyard::webgpu
