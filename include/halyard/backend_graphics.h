/* The graphics half of the backend ABI, for devices with the capability "graphics". All of
 * backend.h's rules hold here too.
 *
 * A field whose comment names a C++ enumeration holds one of its values, which are stable: see
 * format.hpp, render_state.hpp, texture.hpp, sampler.hpp, render_pass.hpp and surface.hpp.
 *
 * Conventions are WebGPU's: Y up and depth 0 to 1 in clip space, and row 0 on top in targets,
 * viewports, scissors, copies and texture coordinates. Texture work comes only to the main queue.
 */
#ifndef HALYARD_BACKEND_GRAPHICS_H
#define HALYARD_BACKEND_GRAPHICS_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include "halyard/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

#define HALYARD_MAX_COLOR_TARGETS 8
#define HALYARD_MAX_VERTEX_BUFFERS 16
#define HALYARD_MAX_VERTEX_ATTRIBUTES 32

typedef struct HalyardView HalyardView;
typedef struct HalyardSampler HalyardSampler;
typedef struct HalyardSurface HalyardSurface;
typedef struct HalyardSwapchain HalyardSwapchain;

/* ---- Devices ---- */

/* The first three are also a texture's usage. */
enum {
  HALYARD_FORMAT_SAMPLED = 1,
  HALYARD_FORMAT_TARGET = 2,
  HALYARD_FORMAT_STORAGE = 4,
  HALYARD_FORMAT_FILTERABLE = 8,
  HALYARD_FORMAT_BLENDABLE = 16
};

typedef struct HalyardFormatSupport {
  uint32_t format;   /* Format */
  uint32_t features; /* HALYARD_FORMAT_* */
  uint32_t samples;  /* The sum of the counts that a target may have. */
} HalyardFormatSupport;

/* Limits mean what their namesakes in device_info.hpp do. A layout may reach all of the limits on
 * bindings at once. */
struct HalyardGraphicsInfo {
  uint32_t struct_size;
  HalyardArray formats; /* HalyardFormatSupport: those that it has */
  uint32_t max_texture_size;
  uint32_t max_texture_size_3d;
  uint32_t max_texture_layers;
  uint32_t max_sampled_textures;
  uint32_t max_samplers;
  uint32_t max_storage_textures;
  uint32_t max_anisotropy;
  uint32_t max_color_targets;
  uint32_t max_vertex_buffers;
  uint32_t max_vertex_attributes;
  uint32_t max_varyings;
  uint32_t max_mesh_groups;
  uint32_t max_mesh_total_groups;
  uint32_t max_mesh_invocations;
  uint32_t max_mesh_vertices;
  uint32_t max_mesh_primitives;
  uint32_t max_mesh_memory;
  uint32_t max_task_payload;
};

/* ---- Textures ---- */

/* Any texture takes copies and clears. It starts in HALYARD_TEXTURE_NEW. */
typedef struct HalyardTextureDesc {
  uint32_t struct_size;
  uint32_t format;    /* Format */
  uint32_t dimension; /* Dimension */
  uint32_t size[3];   /* The last counts the slices of a 3D texture, and any other's layers. */
  uint32_t mips;
  uint32_t samples;
  uint32_t usage; /* HALYARD_FORMAT_SAMPLED, _TARGET and _STORAGE */
  const char* label;
  const void* native; /* If not null, an application's texture to stand for. */
} HalyardTextureDesc;

typedef struct HalyardTextureInfo {
  uint32_t struct_size;
  HalyardTexture* texture;
  uint64_t memory_size; /* An estimate will do. */
  uint32_t heap;
} HalyardTextureInfo;

/* Mips and layers. A 3D texture has one layer. */
typedef struct HalyardSubresources {
  uint32_t first_mip;
  uint32_t mips;
  uint32_t first_layer;
  uint32_t layers;
} HalyardSubresources;

/* A view is destroyed before its texture. A target's is 2D, with one mip, one layer and all
 * aspects; of a 3D texture, its `first_layer` is a slice. A shader's has only one aspect. */
typedef struct HalyardViewDesc {
  uint32_t struct_size;
  uint32_t usage; /* One of the texture's. */
  HalyardTexture* texture;
  HalyardSubresources part;
  uint32_t dimension; /* Dimension */
  uint32_t aspect;    /* Aspect; `all` for colour */
} HalyardViewDesc;

typedef struct HalyardSamplerDesc {
  uint32_t struct_size;
  uint32_t mag_filter; /* Filter */
  uint32_t min_filter;
  uint32_t mip_filter;
  uint32_t address[3]; /* AddressMode */
  float min_lod;
  float max_lod;
  uint32_t anisotropy;
  uint32_t compares;
  uint32_t compare; /* Compare */
} HalyardSamplerDesc;

/* What one element of a binding holds, or a target. What its kind does not need is null. */
typedef struct HalyardImage {
  HalyardView* view;
  HalyardSampler* sampler;
} HalyardImage;

/* ---- Render pipelines ---- */

typedef struct HalyardStencilFace {
  uint8_t compare; /* Compare */
  uint8_t fail;    /* StencilOp */
  uint8_t depth_fail;
  uint8_t pass;
} HalyardStencilFace;

typedef struct HalyardBlend {
  uint8_t src; /* BlendFactor */
  uint8_t dst;
  uint8_t op; /* BlendOp */
} HalyardBlend;

typedef struct HalyardBlendEquation {
  HalyardBlend color;
  HalyardBlend alpha;
} HalyardBlendEquation;

typedef struct HalyardVertexBuffer {
  uint16_t stride;
  uint16_t per_instance;
} HalyardVertexBuffer;

typedef struct HalyardVertexAttribute {
  uint8_t location;
  uint8_t buffer;
  uint16_t format; /* VertexFormat */
  uint32_t offset;
} HalyardVertexAttribute;

typedef struct HalyardVertexInput {
  uint32_t buffer_count;
  uint32_t attribute_count;
  HalyardVertexBuffer buffers[HALYARD_MAX_VERTEX_BUFFERS];
  HalyardVertexAttribute attributes[HALYARD_MAX_VERTEX_ATTRIBUTES]; /* By location. */
} HalyardVertexInput;

/* A pipeline's fixed-function state. What has no effect holds a harmless, valid value. */
typedef struct HalyardRenderState {
  uint32_t struct_size;

  /* Never dynamic. */
  uint8_t color_formats[HALYARD_MAX_COLOR_TARGETS]; /* Format */
  uint8_t color_count;
  uint8_t depth_stencil_format; /* Format, perhaps `none` */
  uint8_t samples;

  /* One piece for each HALYARD_STATE_*, in that order. */
  uint8_t cull_mode;  /* Cull */
  uint8_t front_face; /* FrontFace */
  uint8_t topology;   /* Topology */
  uint8_t primitive_restart;
  uint8_t polygon_mode; /* PolygonMode */
  uint8_t depth_clamp;
  uint8_t alpha_to_coverage;
  uint8_t depth_test;
  uint8_t depth_write;
  uint8_t depth_compare; /* Compare */
  uint8_t depth_bias_enable;
  uint8_t stencil_test;
  uint8_t blend_enable;              /* A bit for each target. */
  float depth_bias[3];               /* Constant, slope and clamp. */
  uint32_t sample_mask;              /* Only the bits of samples that there are. */
  HalyardStencilFace stencil_ops[2]; /* Front and back. */
  uint16_t stencil_masks[2];         /* Read and write. */
  HalyardBlendEquation blend_equations[HALYARD_MAX_COLOR_TARGETS];
  uint8_t write_masks[HALYARD_MAX_COLOR_TARGETS]; /* WriteMask */
  HalyardVertexInput vertex_input;
} HalyardRenderState;

/* Each of these is dynamic where the device was opened with the capability of the same name, such
 * as "dynamic-cull-mode". */
enum {
  HALYARD_STATE_CULL_MODE = 1 << 0,
  HALYARD_STATE_FRONT_FACE = 1 << 1,
  HALYARD_STATE_TOPOLOGY = 1 << 2,
  HALYARD_STATE_PRIMITIVE_RESTART = 1 << 3,
  HALYARD_STATE_POLYGON_MODE = 1 << 4,
  HALYARD_STATE_DEPTH_CLAMP = 1 << 5,
  HALYARD_STATE_ALPHA_TO_COVERAGE = 1 << 6,
  HALYARD_STATE_DEPTH_TEST = 1 << 7,
  HALYARD_STATE_DEPTH_WRITE = 1 << 8,
  HALYARD_STATE_DEPTH_COMPARE = 1 << 9,
  HALYARD_STATE_DEPTH_BIAS_ENABLE = 1 << 10,
  HALYARD_STATE_STENCIL_TEST = 1 << 11,
  HALYARD_STATE_BLEND_ENABLE = 1 << 12,
  HALYARD_STATE_DEPTH_BIAS = 1 << 13,
  HALYARD_STATE_SAMPLE_MASK = 1 << 14,
  HALYARD_STATE_STENCIL_OPS = 1 << 15,
  HALYARD_STATE_STENCIL_MASKS = 1 << 16,
  HALYARD_STATE_BLEND_EQUATION = 1 << 17,
  HALYARD_STATE_WRITE_MASK = 1 << 18,
  HALYARD_STATE_VERTEX_INPUT = 1 << 19
};

typedef struct HalyardShader {
  uint32_t stage; /* One HALYARD_STAGE_*. */
  HalyardModule* module;
  const char* symbol;
  HalyardArray constants; /* HalyardConstant: all of the entry point's, defaults included */
  HalyardArray bindings;  /* uint32_t: for each of the entry point's, which of the pipeline's */
} HalyardShader;

/* It makes a HalyardKernel, which only draws name. */
typedef struct HalyardRenderPipelineDesc {
  uint32_t struct_size;
  uint32_t push_size;
  const char* label;
  HalyardArray shaders;  /* HalyardShader, in the order that they run */
  HalyardArray bindings; /* HalyardBinding: those of all stages, as a draw's ranges list them */
  /* HALYARD_STATE_*: the pieces that draws set, which `state` holds placeholders for. With a
   * dynamic topology it has one of the right class, unless the device has "dynamic-any-topology".
   * Viewport, scissor, stencil reference and blend constant are always dynamic. */
  uint32_t dynamic;
  const HalyardRenderState* state;
  /* With HALYARD_PLAN_SETS. */
  HalyardLayout* layout;
  HalyardArray places;      /* HalyardPlace, one for each binding */
  uint32_t keep_statistics; /* As for a kernel. */
} HalyardRenderPipelineDesc;

/* ---- Plans ---- */

enum {
  /* Detail: `passes`. Only draws follow, up to its end, and all of them are in one level. Nothing
   * that is bound or set lasts across either end. What depends on a pass waits for its end. */
  HALYARD_COMMAND_BEGIN_PASS = HALYARD_COMMAND_FIRST_OF_GRAPHICS,
  HALYARD_COMMAND_END_PASS, /* Detail: the same. */
  /* Detail: `draws`. Ranges: the bindings, and then those that the draw names. */
  HALYARD_COMMAND_DRAW,
  HALYARD_COMMAND_DRAW_MESH, /* Likewise, of `groups`. */
  /* Detail: `copies`. The first two have one range, of the buffer. */
  HALYARD_COMMAND_COPY_TO_TEXTURE,
  HALYARD_COMMAND_COPY_FROM_TEXTURE,
  HALYARD_COMMAND_COPY_TEXTURE,
  /* Zeroes every mip, layer and aspect of `to`'s texture, which is not compressed. */
  HALYARD_COMMAND_CLEAR_TEXTURE
};

/* More of HalyardCommand::changes. */
enum {
  HALYARD_CHANGES_VERTICES = 4,
  HALYARD_CHANGES_INDICES = 8,
  HALYARD_CHANGES_VIEWPORT = 16,
  HALYARD_CHANGES_SCISSOR = 32,
  HALYARD_CHANGES_STENCIL_REFERENCE = 64,
  HALYARD_CHANGES_BLEND_CONSTANT = 128
};

enum { HALYARD_LOAD_KEEP, HALYARD_LOAD_UNDEFINED, HALYARD_LOAD_CLEAR };

typedef struct HalyardAttachment {
  uint32_t image;
  uint32_t resolve; /* Another image, or HALYARD_NO_INDEX. */
  uint32_t load;    /* HALYARD_LOAD_* */
  uint32_t stencil_load;
  uint32_t discard;   /* Whether its contents may be left undefined. */
  uint32_t read_only; /* Then it is in HALYARD_TEXTURE_SHADER, and is kept. */
  double clear[4];    /* A colour that the format can hold, or depth and then stencil. */
} HalyardAttachment;

typedef struct HalyardPass {
  uint32_t size[2];
  HalyardSpan colors;     /* Of `attachments`. */
  uint32_t depth_stencil; /* Of `attachments`, or HALYARD_NO_INDEX. */
} HalyardPass;

typedef struct HalyardDrawSettings {
  float viewport[6];   /* x, y, width, height, least and greatest depth. */
  uint32_t scissor[4]; /* x, y, width and height, within the targets. */
  uint32_t stencil_reference;
  float blend_constant[4];
} HalyardDrawSettings;

typedef struct HalyardDraw {
  uint32_t state; /* Of `states`: all of it, with no placeholders. */
  /* HALYARD_STATE_*: the dynamic pieces to set, after binding the pipeline. Binding one forgets the
   * pieces that it does not have dynamic. */
  uint32_t state_changes;
  uint32_t settings;
  uint32_t count;
  uint32_t instances;
  uint32_t first;
  uint32_t first_instance;
  int32_t base_vertex;
  /* These count among the plan's ranges. The last two may be HALYARD_NO_INDEX. */
  HalyardSpan vertices;
  uint32_t indices;
  uint32_t indirect;       /* Replaces the counts, as DrawDesc::indirect does. */
  uint32_t indirect_count; /* At least one. */
  uint32_t index_size;
} HalyardDraw;

/* A box in one mip. `z` is a slice of a 3D texture, and any other's layer. */
typedef struct HalyardTexturePlace {
  uint32_t resource;
  uint32_t mip;
  uint32_t origin[3];
} HalyardTexturePlace;

/* The side that is a buffer, or that a clear lacks, has no resource. */
typedef struct HalyardTextureCopy {
  HalyardTexturePlace from;
  HalyardTexturePlace to;
  uint32_t size[3]; /* In texels. It stops at the mip's edge, even within a compressed block. */
  uint32_t aspect;  /* Aspect. With a buffer it is `all` only for colour. */
  /* Of the buffer: bytes, a multiple of the block size, and rows of blocks. Neither is zero. */
  uint32_t row_pitch;
  uint32_t rows_per_image;
} HalyardTextureCopy;

/* How a mip and layer is being used. A backend that has no image layouts can ignore them. */
enum {
  /* Between submissions. For a texture that can be sampled it is the same as
   * HALYARD_TEXTURE_SHADER; for any other, what it means is up to the backend. */
  HALYARD_TEXTURE_RESTING,
  HALYARD_TEXTURE_NEW,    /* Never used, or left by a plan as a transient. */
  HALYARD_TEXTURE_SHADER, /* Sampled, storage, or a read-only target, perhaps all at once. */
  HALYARD_TEXTURE_TARGET,
  HALYARD_TEXTURE_COPY_FROM,
  HALYARD_TEXTURE_COPY_TO
};

/* It comes after all earlier uses, which were as `from` says, and before all later ones. It covers
 * every aspect. `from` and `to` differ. */
typedef struct HalyardTransition {
  uint32_t resource;
  HalyardSubresources part;
  uint32_t from; /* HALYARD_TEXTURE_* */
  uint32_t to;
  uint32_t discard; /* Whether the contents may be lost. Always, from HALYARD_TEXTURE_NEW. */
} HalyardTransition;

struct HalyardGraphicsPlan {
  uint32_t struct_size;
  HalyardArray images;          /* HalyardImage; one that no command names may be null */
  HalyardArray passes;          /* HalyardPass */
  HalyardArray attachments;     /* HalyardAttachment */
  HalyardArray draws;           /* HalyardDraw */
  HalyardArray states;          /* const HalyardRenderState* */
  HalyardArray settings;        /* HalyardDrawSettings */
  HalyardArray copies;          /* HalyardTextureCopy */
  HalyardArray transitions;     /* HalyardTransition */
  HalyardSpan last_transitions; /* After the last level: back to HALYARD_TEXTURE_RESTING. */
};

/* ---- Presentation ---- */

/* The window system is "xlib", "xcb", "wayland", "win32" or "metal", with surface.hpp's handles. */
typedef struct HalyardSurfaceDesc {
  uint32_t struct_size;
  const char* system;
  void* display;   /* Or connection, or instance. */
  uint64_t window; /* Or a pointer to the surface or layer. */
} HalyardSurfaceDesc;

/* What a window takes at the moment. */
typedef struct HalyardSurfaceInfo {
  uint32_t struct_size;
  /* Both are of uint32_t, and valid for the surface's life. */
  HalyardArray formats; /* Format: those shown as sRGB colours, the window's favourite first */
  HalyardArray vsyncs;  /* Vsync: `on` is always among them */
  /* Zero if it is minimised, and HALYARD_NO_INDEX if it takes the size of what is presented. */
  uint32_t size[2];
  uint32_t min_size[2];
  uint32_t max_size[2];
  uint32_t min_textures;
  uint32_t max_textures;
} HalyardSurfaceInfo;

/* A swapchain is destroyed after its textures' views and before its surface, perhaps with a texture
 * still acquired. Destroying it waits until the window system has let go of what it must. */
typedef struct HalyardSwapchainDesc {
  uint32_t struct_size;
  uint32_t format; /* Format */
  HalyardSurface* surface;
  /* The one that it replaces, or null. That has no texture acquired unless presenting it failed,
   * and is good only for destroying after this call, even if the call fails. */
  HalyardSwapchain* old;
  uint32_t size[2];
  uint32_t vsync;    /* Vsync */
  uint32_t textures; /* At least so many. */
  const char* label;
} HalyardSwapchainDesc;

typedef struct HalyardSwapchainInfo {
  uint32_t struct_size;
  HalyardSwapchain* swapchain;
  HalyardArray textures; /* HalyardTexture*, which it owns: 2D targets with one mip and layer */
} HalyardSwapchainInfo;

/* How a swapchain suits its window. One that is out of date is good only for replacing. */
enum { HALYARD_FIT_GOOD, HALYARD_FIT_POOR, HALYARD_FIT_OUT_OF_DATE };

/* ---- The backend ---- */

struct HalyardGraphics {
  uint32_t struct_size;
  /* HALYARD_UNSUPPORTED says that the device has no such texture, though it is within limits. */
  HalyardStatus (*create_texture)(HalyardDevice*, const HalyardTextureDesc*, HalyardTextureInfo*,
                                  HalyardError*);
  HalyardStatus (*create_view)(HalyardDevice*, const HalyardViewDesc*, HalyardView**,
                               HalyardError*);
  HalyardStatus (*create_sampler)(HalyardDevice*, const HalyardSamplerDesc*, HalyardSampler**,
                                  HalyardError*);
  HalyardStatus (*create_render_pipeline)(HalyardDevice*, const HalyardRenderPipelineDesc*,
                                          HalyardKernel**, HalyardError*);

  /* The rest are required with "present", and may otherwise be null or past `struct_size`. One
   * thread at a time uses a surface and its newest swapchain, while others may be in `submit`. */
  /* HALYARD_UNSUPPORTED says that the device cannot present to such a window. */
  HalyardStatus (*create_surface)(HalyardDevice*, const HalyardSurfaceDesc*, HalyardSurface**,
                                  HalyardError*);
  HalyardStatus (*query_surface)(HalyardDevice*, HalyardSurface*, HalyardSurfaceInfo*,
                                 HalyardError*);
  HalyardStatus (*create_swapchain)(HalyardDevice*, const HalyardSwapchainDesc*,
                                    HalyardSwapchainInfo*, HalyardError*);
  /* Chooses a texture, unless the fit is out of date or the time runs out (HALYARD_TIMEOUT). None
   * is acquired beforehand. Plans then find it in HALYARD_TEXTURE_RESTING, with undefined contents:
   * it is the backend that makes the first one to name it wait for the window system. */
  HalyardStatus (*acquire)(HalyardDevice*, HalyardSwapchain*, uint64_t timeout_ns,
                           uint32_t* texture, uint32_t* fit, HalyardError*);
  /* Shows the acquired texture after all that was submitted to the main queue, which may not have
   * named it. The timeline does not advance. If it fails, the swapchain counts as out of date. */
  HalyardStatus (*present)(HalyardDevice*, HalyardSwapchain*, uint32_t* fit, HalyardError*);
};

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
