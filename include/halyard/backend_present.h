/* The presentation part of the backend ABI, for devices with the capability "present". Its
 * functions are in HalyardGraphics, and the rules in backend_graphics.h apply. The enumerations are
 * those of format.hpp and surface.hpp. */
#ifndef HALYARD_BACKEND_PRESENT_H
#define HALYARD_BACKEND_PRESENT_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include "halyard/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct HalyardSurface HalyardSurface;     /* A window's surface. */
typedef struct HalyardSwapchain HalyardSwapchain; /* A swapchain. */

/* Parameters for `create_surface`. `system` is "xlib", "xcb", "wayland", "win32", "metal" or
 * "android", and the handles are those in surface.hpp. */
typedef struct HalyardSurfaceDesc {
  uint32_t struct_size;
  const char* system;
  void* display;   /* Or connection, or instance. */
  uint64_t window; /* Or a pointer to the surface or layer. */
} HalyardSurfaceDesc;

/* A format in a colour space other than sRGB. */
typedef struct HalyardSurfaceFormat {
  uint32_t format;      /* Format */
  uint32_t color_space; /* ColorSpace */
} HalyardSurfaceFormat;

/* What a surface currently supports. */
typedef struct HalyardSurfaceInfo {
  uint32_t struct_size;
  /* Both arrays hold uint32_t, and are valid for the surface's lifetime. */
  HalyardArray formats; /* Format: those displayed as sRGB, the preferred format first */
  HalyardArray vsyncs;  /* Vsync: `on` is always among them */
  /* Zero if the window is minimised. HALYARD_NO_INDEX if the swapchain determines its size. */
  uint32_t size[2];
  uint32_t min_size[2];
  uint32_t max_size[2];
  uint32_t min_textures;
  uint32_t max_textures;
  /* HalyardSurfaceFormat, the preferred first. Valid for the surface's lifetime. */
  HalyardArray other_formats;
  /* HALYARD_FORMAT_SAMPLED and _STORAGE: what textures can be besides targets, given a format that
   * allows it. */
  uint32_t usage;
  uint32_t alpha_modes; /* A bit for each AlphaMode, by its value. Zero means only `opaque`. */
} HalyardSurfaceInfo;

/* Parameters for `create_swapchain`. A swapchain is destroyed after its textures' views and before
 * its surface, possibly with a texture still acquired. Destroying it must wait until the window
 * system has released the resources that it is using. */
typedef struct HalyardSwapchainDesc {
  uint32_t struct_size;
  uint32_t format; /* Format */
  HalyardSurface* surface;
  /* The swapchain being replaced, or null. It has no acquired texture, unless presenting failed.
   * After this call, even a failed one, it can only be destroyed. */
  HalyardSwapchain* old;
  uint32_t size[2];
  uint32_t vsync;    /* Vsync */
  uint32_t textures; /* The minimum number of textures. */
  const char* label;
  /* Each of these is among what HalyardSurfaceInfo offers. */
  uint32_t color_space; /* ColorSpace */
  uint32_t usage;       /* As in HalyardTextureDesc, and always with HALYARD_FORMAT_TARGET. */
  uint32_t alpha_mode;  /* AlphaMode, never `automatic` */
} HalyardSwapchainDesc;

/* The result of `create_swapchain`. */
typedef struct HalyardSwapchainInfo {
  uint32_t struct_size;
  HalyardSwapchain* swapchain;
  /* HalyardTexture*, owned by the swapchain: 2D targets, one mip and layer */
  HalyardArray textures;
} HalyardSwapchainInfo;

/* Whether a swapchain is optimal, suboptimal, or out of date and so only good for replacing. */
enum { HALYARD_FIT_GOOD, HALYARD_FIT_POOR, HALYARD_FIT_OUT_OF_DATE };

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
