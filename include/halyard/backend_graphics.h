/* The graphics part of the backend ABI, for devices with the capability "graphics". The rules in
 * backend.h apply.
 *
 * If a field's comment names a C++ enumeration, the field holds one of its values, which are
 * stable. See format.hpp, render_state.hpp, texture.hpp, sampler.hpp and render_pass.hpp.
 *
 * Coordinates follow WebGPU. Clip space has Y up and depth from 0 to 1. Row 0 is at the top in
 * targets, viewports, scissors, copies and texture coordinates. Only the main queue gets texture
 * work. */
#ifndef HALYARD_BACKEND_GRAPHICS_H
#define HALYARD_BACKEND_GRAPHICS_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include "halyard/backend.h"
#include "halyard/backend_present.h"

#ifdef __cplusplus
extern "C" {
#endif

#define HALYARD_MAX_COLOR_TARGETS 8
#define HALYARD_MAX_VERTEX_BUFFERS 16
#define HALYARD_MAX_VERTEX_ATTRIBUTES 32

typedef struct HalyardView HalyardView;       /* A texture view. */
typedef struct HalyardSampler HalyardSampler; /* A sampler. */

/* ---- Devices ---- */

/* Flags for the features of a format. The first three are also a texture's usage flags. */
enum {
  HALYARD_FORMAT_SAMPLED = 1,
  HALYARD_FORMAT_TARGET = 2,
  HALYARD_FORMAT_STORAGE = 4,
  HALYARD_FORMAT_FILTERABLE = 8,
  HALYARD_FORMAT_BLENDABLE = 16,
  HALYARD_FORMAT_RESIZABLE = 32 /* HALYARD_COMMAND_RESIZE_TEXTURE */
};

/* A device's support for one format. */
typedef struct HalyardFormatSupport {
  uint32_t format;   /* Format */
  uint32_t features; /* HALYARD_FORMAT_* */
  uint32_t samples;  /* A bit mask of the sample counts that a render target may have. */
} HalyardFormatSupport;

/* A device's formats and graphics limits. See Limits in device_info.hpp. One layout may reach all
 * of the binding limits at once. */
struct HalyardGraphicsInfo {
  uint32_t struct_size;
  HalyardArray formats; /* HalyardFormatSupport, for each supported format */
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
  uint32_t max_pass_layers;
  uint32_t max_views;
};

/* ---- Textures ---- */

/* Parameters for `create_texture`. Every texture supports copies and clears, and starts in the
 * state HALYARD_TEXTURE_NEW. */
typedef struct HalyardTextureDesc {
  uint32_t struct_size;
  uint32_t format;    /* Format */
  uint32_t dimension; /* Dimension */
  uint32_t size[3];   /* The last is the slice count of a 3D texture, or else the layer count. */
  uint32_t mips;
  uint32_t samples;
  uint32_t usage; /* HALYARD_FORMAT_SAMPLED, _TARGET and _STORAGE */
  const char* label;
  const void* native;   /* If not null, an application's texture to wrap. */
  uint32_t view_format; /* Format: a second one for its views, or `none` */
} HalyardTextureDesc;

/* The result of `create_texture`. */
typedef struct HalyardTextureInfo {
  uint32_t struct_size;
  HalyardTexture* texture;
  uint64_t memory_size; /* May be an estimate. */
  uint32_t heap;
} HalyardTextureInfo;

/* A range of mip levels and layers. A 3D texture has one layer. */
typedef struct HalyardSubresources {
  uint32_t first_mip;
  uint32_t mips;
  uint32_t first_layer;
  uint32_t layers;
} HalyardSubresources;

/* Parameters for `create_view`. A view is destroyed before its texture. An attachment's view has
 * one mip level and all aspects, and is 2D unless its pass has several layers or views; in a 3D
 * texture, `first_layer` is the slice. A shader's view has one aspect. With "cube-views", it may
 * see a square 2D array as cubes. */
typedef struct HalyardViewDesc {
  uint32_t struct_size;
  uint32_t usage; /* One of the texture's usage flags. */
  HalyardTexture* texture;
  HalyardSubresources part;
  uint32_t dimension;  /* Dimension */
  uint32_t aspect;     /* Aspect; `all` for colour */
  uint32_t format;     /* Format: the texture's `view_format`, or `none` for its own */
  uint32_t swizzle[4]; /* Channel; `same` without "view-swizzle", or unless it is sampled */
} HalyardViewDesc;

/* Parameters for `create_sampler`. */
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
  uint32_t compare;      /* Compare */
  uint32_t border_color; /* BorderColor */
  float lod_bias;        /* Finite, but not clamped. */
} HalyardSamplerDesc;

/* An attachment, or one element of a texture or sampler binding. An unneeded field is null. */
typedef struct HalyardImage {
  HalyardView* view;
  HalyardSampler* sampler;
} HalyardImage;

/* ---- Render pipelines ---- */

/* The stencil test for front or back faces. */
typedef struct HalyardStencilFace {
  uint8_t compare; /* Compare */
  uint8_t fail;    /* StencilOp */
  uint8_t depth_fail;
  uint8_t pass;
} HalyardStencilFace;

/* The blend equation for either colour or alpha. */
typedef struct HalyardBlend {
  uint8_t src; /* BlendFactor */
  uint8_t dst;
  uint8_t op; /* BlendOp */
} HalyardBlend;

/* The blend equations of one colour target. */
typedef struct HalyardBlendEquation {
  HalyardBlend color;
  HalyardBlend alpha;
} HalyardBlendEquation;

/* The stride and step rate of a vertex buffer. */
typedef struct HalyardVertexBuffer {
  uint16_t stride;
  uint16_t per_instance;
} HalyardVertexBuffer;

/* One vertex attribute. */
typedef struct HalyardVertexAttribute {
  uint8_t location;
  uint8_t buffer;
  uint16_t format; /* VertexFormat */
  uint32_t offset;
} HalyardVertexAttribute;

/* A pipeline's vertex input state. */
typedef struct HalyardVertexInput {
  uint32_t buffer_count;
  uint32_t attribute_count;
  HalyardVertexBuffer buffers[HALYARD_MAX_VERTEX_BUFFERS];
  HalyardVertexAttribute attributes[HALYARD_MAX_VERTEX_ATTRIBUTES]; /* Sorted by location. */
} HalyardVertexInput;

/* A pipeline's fixed-function state. A field that has no effect still holds a valid value. */
typedef struct HalyardRenderState {
  uint32_t struct_size;

  /* Never dynamic. */
  uint8_t color_formats[HALYARD_MAX_COLOR_TARGETS]; /* Format; `none` for a gap */
  uint8_t color_count;
  uint8_t depth_stencil_format; /* Format, perhaps `none` */
  uint8_t samples;

  /* One field for each HALYARD_STATE_* flag, in the same order. */
  uint8_t cull_mode;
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
  uint32_t sample_mask;              /* Bits beyond the sample count are clear. */
  HalyardStencilFace stencil_ops[2]; /* Front and back. */
  uint16_t stencil_masks[2];         /* Read and write. */
  HalyardBlendEquation blend_equations[HALYARD_MAX_COLOR_TARGETS];
  uint8_t write_masks[HALYARD_MAX_COLOR_TARGETS]; /* WriteMask */
  HalyardVertexInput vertex_input;

  uint32_t views; /* Never dynamic. As in HalyardPass. */
} HalyardRenderState;

/* Flags for pieces of pipeline state. A piece is dynamic if the device was opened with the
 * capability of the same name, such as "dynamic-cull-mode". */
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

/* One stage of a render pipeline. */
typedef struct HalyardShader {
  uint32_t stage; /* One HALYARD_STAGE_*. */
  HalyardModule* module;
  const char* symbol;
  HalyardArray constants; /* HalyardConstant: all of the entry point's, defaults included */
  HalyardArray bindings;  /* uint32_t: maps each entry point binding to a pipeline binding */
} HalyardShader;

/* Parameters for `create_render_pipeline`. The result is a HalyardKernel that only draws use. */
typedef struct HalyardRenderPipelineDesc {
  uint32_t struct_size;
  uint32_t push_size;
  const char* label;
  HalyardArray shaders;  /* HalyardShader, in execution order */
  HalyardArray bindings; /* HalyardBinding, for all stages, in the order of a draw's ranges */
  /* HALYARD_STATE_*: the state that draws set dynamically, for which `state` holds placeholders. A
   * placeholder topology has the right class, unless the device has "dynamic-any-topology".
   * Viewport, scissor, stencil reference and blend constant are always dynamic. */
  uint32_t dynamic;
  const HalyardRenderState* state;
  /* With HALYARD_PLAN_SETS. */
  HalyardLayout* layout;
  HalyardArray places;      /* HalyardPlace, one for each binding */
  uint32_t keep_statistics; /* As in HalyardKernelDesc. */
} HalyardRenderPipelineDesc;

/* ---- Plans ---- */

/* The kinds of graphics command. "Detail" is the array that HalyardCommand::detail indexes. */
enum {
  /* Detail: `passes`. Only draws follow until the pass ends, all in one level. No bound or dynamic
   * state survives the start or end of a pass. A command that depends on a pass waits for its
   * end. */
  HALYARD_COMMAND_BEGIN_PASS = HALYARD_COMMAND_FIRST_OF_GRAPHICS,
  HALYARD_COMMAND_END_PASS, /* Detail: the same. */
  /* Detail: `draws`. Ranges: the bindings, then the ranges that HalyardDraw refers to. */
  HALYARD_COMMAND_DRAW,
  HALYARD_COMMAND_DRAW_MESH, /* The same, with the workgroup counts in `groups`. */
  /* Detail: `copies`. The first two have one range, in the buffer. */
  HALYARD_COMMAND_COPY_TO_TEXTURE,
  HALYARD_COMMAND_COPY_FROM_TEXTURE,
  HALYARD_COMMAND_COPY_TEXTURE,
  /* Zeroes every mip level, layer and aspect of the `to` texture, which is never compressed. */
  HALYARD_COMMAND_CLEAR_TEXTURE,
  /* With "occlusion-queries", these two may be among a pass's draws. They alternate, and disturb no
   * state. The first has one range of 8 aligned bytes, which the end of the pass writes as a
   * transfer: zero exactly if no sample passed. If `detail` is 1, which needs
   * "precise-occlusion-queries", it is the number that passed. */
  HALYARD_COMMAND_BEGIN_OCCLUSION_QUERY,
  HALYARD_COMMAND_END_OCCLUSION_QUERY,
  /* With "timestamp-queries", which needs HalyardProfilingInfo's tick and no graphics. Writes the
   * clock, once all earlier commands have finished, to one such range. It is alone in its level,
   * and only the main queue gets it. */
  HALYARD_COMMAND_TIMESTAMP,
  /* Detail: `copies`. Scales whole layers of one mip level to fill those of another in the same
   * format, sampling each texel's centre with a linear filter. 3D textures scale in depth too. */
  HALYARD_COMMAND_RESIZE_TEXTURE
};

/* More flags for HalyardCommand::changes. */
enum {
  HALYARD_CHANGES_VERTICES = 4,
  HALYARD_CHANGES_INDICES = 8,
  HALYARD_CHANGES_VIEWPORT = 16,
  HALYARD_CHANGES_SCISSOR = 32,
  HALYARD_CHANGES_STENCIL_REFERENCE = 64,
  HALYARD_CHANGES_BLEND_CONSTANT = 128
};

enum { HALYARD_LOAD_KEEP, HALYARD_LOAD_UNDEFINED, HALYARD_LOAD_CLEAR }; /* Load operations. */

/* One attachment of a render pass. */
typedef struct HalyardAttachment {
  uint32_t image;   /* HALYARD_NO_INDEX for a gap among the colours. */
  uint32_t resolve; /* Another image, or HALYARD_NO_INDEX. */
  uint32_t load;    /* HALYARD_LOAD_* */
  uint32_t stencil_load;
  uint32_t discard;   /* Whether its contents may be left undefined. */
  uint32_t read_only; /* If set, it is in HALYARD_TEXTURE_SHADER and keeps its contents. */
  double clear[4];    /* A colour that the format can hold, or depth and then stencil. */
  /* As `discard`, for depth and for stencil. `discard` is set only if they agree. */
  uint32_t discard_depth;
  uint32_t discard_stencil;
  uint32_t depth_resolve; /* DepthResolve */
  /* Aspect: if not `all`, draws sample this one and do not write it. The attachment is still in
   * HALYARD_TEXTURE_TARGET before and after the pass. */
  uint32_t sampled_aspect;
} HalyardAttachment;

/* A render pass. */
typedef struct HalyardPass {
  uint32_t size[2];
  HalyardSpan colors;         /* In `attachments`. */
  uint32_t depth_stencil;     /* An index into `attachments`, or HALYARD_NO_INDEX. */
  uint32_t occlusion_queries; /* How many it contains. */
  uint32_t layers;            /* Among which shaders choose. At least one. */
  uint32_t views;             /* If not zero, each draw goes to this many layers. */
} HalyardPass;

/* The state of a draw that is always dynamic. */
typedef struct HalyardDrawSettings {
  float viewport[6];   /* x, y, width, height, minimum depth and maximum depth. */
  uint32_t scissor[4]; /* x, y, width and height, within the targets. */
  uint32_t stencil_reference;
  float blend_constant[4];
} HalyardDrawSettings;

/* The parameters of a draw. */
typedef struct HalyardDraw {
  uint32_t state; /* An index into `states`: the complete state, with no placeholders. */
  /* HALYARD_STATE_*: the dynamic state to set after binding the pipeline. Binding a pipeline
   * invalidates any state that is not dynamic in it. */
  uint32_t state_changes;
  uint32_t settings;
  uint32_t count;
  uint32_t instances;
  uint32_t first;
  uint32_t first_instance;
  int32_t base_vertex;
  /* These three index the plan's ranges. `indices` and `indirect` may be HALYARD_NO_INDEX. */
  HalyardSpan vertices;
  uint32_t indices;
  uint32_t indirect;       /* Replaces the counts, as DrawDesc::indirect does. */
  uint32_t indirect_count; /* At least one. */
  uint32_t index_size;
  /* With "indirect-stride": the bytes between the starts of records, or zero for no gaps. */
  uint32_t indirect_stride;
  /* With "indirect-draw-count": if set, the range after `indirect` holds the number of records to
   * draw, in 32 bits. `indirect_count` is then the most. */
  uint32_t reads_count;
} HalyardDraw;

/* The origin of a region in one mip level. `z` is the slice of a 3D texture, or else the layer. */
typedef struct HalyardTexturePlace {
  uint32_t resource;
  uint32_t mip;
  uint32_t origin[3];
} HalyardTexturePlace;

/* A texture copy or clear. The buffer side of a copy, and the source of a clear, have no
 * resource. */
typedef struct HalyardTextureCopy {
  HalyardTexturePlace from;
  HalyardTexturePlace to;
  /* In texels, the source's if there are two textures. Clamped to the mip's edge, even within a
   * compressed block. */
  uint32_t size[3];
  uint32_t aspect; /* Aspect. In a buffer copy, `all` is used only for colour. */
  /* The buffer's layout, in bytes (a multiple of the block size) and in block rows. Never zero. */
  uint32_t row_pitch;
  uint32_t rows_per_image;
} HalyardTextureCopy;

/* The state (image layout) of a subresource. A backend without image layouts can ignore it. */
enum {
  /* The default layout, held between submissions. For a texture that can be sampled, it is the same
   * as HALYARD_TEXTURE_SHADER. For any other texture, the backend chooses. */
  HALYARD_TEXTURE_RESTING,
  HALYARD_TEXTURE_NEW,    /* Never used, or a transient that an earlier plan has finished with. */
  HALYARD_TEXTURE_SHADER, /* Sampled, storage, or a read-only target, perhaps all at once. */
  HALYARD_TEXTURE_TARGET,
  HALYARD_TEXTURE_COPY_FROM,
  HALYARD_TEXTURE_COPY_TO
};

/* A layout transition of all aspects. It is ordered after all earlier uses, which were in state
 * `from`, and before all later uses. `from` and `to` always differ. */
typedef struct HalyardTransition {
  uint32_t resource;
  HalyardSubresources part;
  uint32_t from; /* HALYARD_TEXTURE_* */
  uint32_t to;
  uint32_t discard; /* Whether contents may be lost. Always set from HALYARD_TEXTURE_NEW. */
} HalyardTransition;

/* The graphics arrays of a HalyardPlan. */
struct HalyardGraphicsPlan {
  uint32_t struct_size;
  HalyardArray images;          /* HalyardImage; may be null where no command uses it */
  HalyardArray passes;          /* HalyardPass */
  HalyardArray attachments;     /* HalyardAttachment */
  HalyardArray draws;           /* HalyardDraw */
  HalyardArray states;          /* const HalyardRenderState* */
  HalyardArray settings;        /* HalyardDrawSettings */
  HalyardArray copies;          /* HalyardTextureCopy */
  HalyardArray transitions;     /* HalyardTransition */
  HalyardSpan last_transitions; /* After the last level: back to HALYARD_TEXTURE_RESTING. */
};

/* ---- The backend ---- */

/* The graphics functions of a backend. */
struct HalyardGraphics {
  uint32_t struct_size;
  /* Returns HALYARD_UNSUPPORTED if the texture is within limits but the device cannot create it. */
  HalyardStatus (*create_texture)(HalyardDevice*, const HalyardTextureDesc*, HalyardTextureInfo*,
                                  HalyardError*);
  HalyardStatus (*create_view)(HalyardDevice*, const HalyardViewDesc*, HalyardView**,
                               HalyardError*);
  HalyardStatus (*create_sampler)(HalyardDevice*, const HalyardSamplerDesc*, HalyardSampler**,
                                  HalyardError*);
  HalyardStatus (*create_render_pipeline)(HalyardDevice*, const HalyardRenderPipelineDesc*,
                                          HalyardKernel**, HalyardError*);

  /* The remaining functions are required with "present", and may otherwise be null or past
   * `struct_size`. One thread at a time uses a surface and its newest swapchain, while other
   * threads may be in `submit`. This one returns HALYARD_UNSUPPORTED if it cannot present to the
   * window. */
  HalyardStatus (*create_surface)(HalyardDevice*, const HalyardSurfaceDesc*, HalyardSurface**,
                                  HalyardError*);
  HalyardStatus (*query_surface)(HalyardDevice*, HalyardSurface*, HalyardSurfaceInfo*,
                                 HalyardError*);
  HalyardStatus (*create_swapchain)(HalyardDevice*, const HalyardSwapchainDesc*,
                                    HalyardSwapchainInfo*, HalyardError*);
  /* Acquires a texture, unless the swapchain is out of date or the wait ends in HALYARD_TIMEOUT. No
   * texture is already acquired. Plans expect it in HALYARD_TEXTURE_RESTING, with undefined
   * contents. The backend must make the first plan that uses it wait for the window system. */
  HalyardStatus (*acquire)(HalyardDevice*, HalyardSwapchain*, uint64_t timeout_ns,
                           uint32_t* texture, uint32_t* fit, HalyardError*);
  /* Presents the acquired texture after all work submitted to the main queue, which may not have
   * used it. The timeline does not advance. After a failure, the swapchain counts as out of
   * date. */
  HalyardStatus (*present)(HalyardDevice*, HalyardSwapchain*, uint32_t* fit, HalyardError*);
};

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
