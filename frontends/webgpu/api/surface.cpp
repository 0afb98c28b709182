#include "device/surface.hpp"

#include "api/calls.hpp"

using namespace halyard::webgpu;

WGPUSurface wgpuInstanceCreateSurface(WGPUInstance, const WGPUSurfaceDescriptor* descriptor) {
  Ref<Surface> surface;
  logged("creating a surface",
         [&] { surface = Ref<Surface>::make(required(descriptor, "the descriptor")); });
  return handle_of(surface.leak());
}

WGPUStatus wgpuSurfaceGetCapabilities(WGPUSurface surface, WGPUAdapter adapter,
                                      WGPUSurfaceCapabilities* capabilities) {
  return status_of(logged("getting a surface's capabilities", [&] {
    const SurfaceCapabilities it =
        required(from(surface), "the surface").capabilities(required(from(adapter), "the adapter"));
    required(capabilities, "the result") = {nullptr,
                                            it.usages,
                                            it.formats.size(),
                                            copy_out(it.formats),
                                            it.present_modes.size(),
                                            copy_out(it.present_modes),
                                            it.alpha_modes.size(),
                                            copy_out(it.alpha_modes)};
  }));
}

void wgpuSurfaceCapabilitiesFreeMembers(WGPUSurfaceCapabilities surfaceCapabilities) {
  delete[] surfaceCapabilities.formats;
  delete[] surfaceCapabilities.presentModes;
  delete[] surfaceCapabilities.alphaModes;
}

void wgpuSurfaceConfigure(WGPUSurface surface, const WGPUSurfaceConfiguration* config) {
  logged("configuring a surface", [&] {
    required(from(surface), "the surface").configure(required(config, "the configuration"));
  });
}

void wgpuSurfaceUnconfigure(WGPUSurface surface) { from(surface)->unconfigure(); }

void wgpuSurfaceGetCurrentTexture(WGPUSurface surface, WGPUSurfaceTexture* surfaceTexture) {
  *surfaceTexture = from(surface)->current_texture();
}

WGPUStatus wgpuSurfacePresent(WGPUSurface surface) { return status_of(from(surface)->present()); }
