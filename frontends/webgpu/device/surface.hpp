#pragma once

#include <mutex>
#include <vector>

#include "device/device.hpp"
#include "halyard/surface.hpp"

namespace halyard::webgpu {

struct SurfaceCapabilities {
  WGPUTextureUsage usages = 0;
  std::vector<WGPUTextureFormat> formats;
  std::vector<WGPUPresentMode> present_modes;
  std::vector<WGPUCompositeAlphaMode> alpha_modes;
};

/// A frame is normally drawn straight into the swapchain's texture. If shaders may bind it, if it
/// may be viewed in another format, or if the window's size is no longer the configured one, it is
/// drawn into a texture of the surface's own, and copied when it is presented.
class Surface : public Object {
 public:
  explicit Surface(const WGPUSurfaceDescriptor& descriptor);
  ~Surface() override;

  SurfaceCapabilities capabilities(Adapter& adapter);
  void configure(const WGPUSurfaceConfiguration& config);
  void unconfigure();
  /// The caller gets a reference to the texture.
  WGPUSurfaceTexture current_texture();
  bool present();

 private:
  void apply(Device& device, const WGPUSurfaceConfiguration& config);
  WGPUSurfaceGetCurrentTextureStatus acquire();
  void end_frame();
  void free_offscreen();

  NativeWindow window_;
  std::recursive_mutex mutex_;  ///< An error's callback may call the surface.
  halyard::Device native_device_;
  halyard::Surface native_;

  Ref<Device> device_;  ///< Null while it is not configured.
  WGPUTextureDescriptor descriptor_{};
  std::vector<WGPUTextureFormat> view_formats_;
  halyard::Texture offscreen_;
  // The names of its frames, which have to be equal for them to be replayed.
  std::uint64_t direct_id_ = 0;
  std::uint64_t offscreen_id_ = 0;

  halyard::Texture acquired_;
  Ref<Texture> frame_;
  WGPUSurfaceGetCurrentTextureStatus status_{};
};

}  // namespace halyard::webgpu
