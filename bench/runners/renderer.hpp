#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "halyard/device.hpp"
#include "picture.hpp"
#include "runners/runner.hpp"

namespace halyard::bench {

enum class Encoding : std::uint8_t {
  each_time,
  once,  ///< Into a Program, or a render bundle.
};

/// One API's way to draw pictures. Every failure is an exception.
class Renderer {
 public:
  virtual ~Renderer() = default;

  virtual std::string_view name() const = 0;
  /// Drops the pipelines, and takes the shaders with this SALT as far as it can without a pipeline.
  virtual void start_over(std::uint32_t salt) = 0;
  /// Returns when the next pipeline is ready to draw with.
  virtual void add_pipeline(const Permutation& state) = 0;
  /// The renderer and the picture must outlive the Job, whose every buffer reads as the pixels.
  /// With Encoding::each_time, the pipelines may be added after this.
  virtual std::unique_ptr<Job> load(const Picture& picture, Encoding encoding) = 0;
};

/// `baked` is as in RenderPipelineDesc.
std::unique_ptr<Renderer> open_halyard_renderer(Device device, bool baked);
std::unique_ptr<Renderer> open_wgpu_renderer(DeviceIdentity identity);

}  // namespace halyard::bench
