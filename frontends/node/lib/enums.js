// WebGPU's strings and flags, with webgpu.h's values.

import { addon } from "./addon.js";
import { ConversionError } from "./idl.js";

/** @param {string} name */
const simplified = (name) => name.replace(/[-_]/g, "").toLowerCase();

const constants = new Map(
  Object.entries(addon.constants).map(([name, value]) => [simplified(name), value]),
);

/** @template {string} [Name=string] */
class Enum {
  /** @type {Map<string, number>} */
  values = new Map();
  /** @type {Map<number, Name>} */
  names = new Map();

  /**
   * @param {string} type The name in webgpu.h, whose values differ only in case and hyphens.
   * @param {string} names Separated by white space.
   */
  constructor(type, names) {
    this.type = type;
    for (const name of names.split(/\s+/)) {
      const value = constants.get(simplified(type + name));
      if (value === undefined) throw new Error(`webgpu.h has no ${type} '${name}'`);
      this.values.set(name, value);
      this.names.set(value, /** @type {Name} */ (name));
    }
  }

  /** @param {unknown} name */
  value(name) {
    const value = this.values.get(`${name}`);
    if (value === undefined) throw new ConversionError(`'${name}' is not a GPU${this.type}`);
    return value;
  }

  /** @param {number} value */
  name(value) {
    return /** @type {Name} */ (this.names.get(value));
  }
}

const astcBlocks = "4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12".split(" ");

export const AddressMode = new Enum("AddressMode", "clamp-to-edge repeat mirror-repeat");
export const BackendType = new Enum("BackendType", "null d3d11 d3d12 metal vulkan opengl opengles");
export const BlendFactor = new Enum(
  "BlendFactor",
  `zero one src one-minus-src src-alpha one-minus-src-alpha dst one-minus-dst dst-alpha
  one-minus-dst-alpha src-alpha-saturated constant one-minus-constant src1 one-minus-src1
  src1-alpha one-minus-src1-alpha`,
);
export const BlendOperation = new Enum("BlendOperation", "add subtract reverse-subtract min max");
export const BufferBindingType = new Enum("BufferBindingType", "uniform storage read-only-storage");
export const CompareFunction = new Enum(
  "CompareFunction",
  "never less equal less-equal greater not-equal greater-equal always",
);
/** @type {Enum<GPUCompilationMessageType>} */
export const CompilationMessageType = new Enum("CompilationMessageType", "error warning info");
export const CullMode = new Enum("CullMode", "none front back");
export const ErrorFilter = new Enum("ErrorFilter", "validation out-of-memory internal");
export const FeatureLevel = new Enum("FeatureLevel", "core compatibility");
export const FeatureName = new Enum(
  "FeatureName",
  `core-features-and-limits depth-clip-control depth32float-stencil8 texture-compression-bc
  texture-compression-bc-sliced-3d texture-compression-etc2 texture-compression-astc
  texture-compression-astc-sliced-3d timestamp-query indirect-first-instance shader-f16
  rg11b10ufloat-renderable bgra8unorm-storage float32-filterable float32-blendable clip-distances
  dual-source-blending subgroups texture-formats-tier1 texture-formats-tier2 primitive-index
  texture-component-swizzle`,
);
export const FilterMode = new Enum("FilterMode", "nearest linear");
export const FrontFace = new Enum("FrontFace", "ccw cw");
export const IndexFormat = new Enum("IndexFormat", "uint16 uint32");
export const LoadOp = new Enum("LoadOp", "load clear");
export const MipmapFilterMode = new Enum("MipmapFilterMode", "nearest linear");
export const PowerPreference = new Enum("PowerPreference", "low-power high-performance");
export const PrimitiveTopology = new Enum(
  "PrimitiveTopology",
  "point-list line-list line-strip triangle-list triangle-strip",
);
/** @type {Enum<GPUQueryType>} */
export const QueryType = new Enum("QueryType", "occlusion timestamp");
export const SamplerBindingType = new Enum(
  "SamplerBindingType",
  "filtering non-filtering comparison",
);
export const StencilOperation = new Enum(
  "StencilOperation",
  "keep zero replace invert increment-clamp decrement-clamp increment-wrap decrement-wrap",
);
export const StorageTextureAccess = new Enum(
  "StorageTextureAccess",
  "write-only read-only read-write",
);
export const StoreOp = new Enum("StoreOp", "store discard");
export const TextureAspect = new Enum("TextureAspect", "all stencil-only depth-only");
/** @type {Enum<GPUTextureDimension>} */
export const TextureDimension = new Enum("TextureDimension", "1d 2d 3d");
/** @type {Enum<GPUTextureFormat>} */
export const TextureFormat = new Enum(
  "TextureFormat",
  `r8unorm r8snorm r8uint r8sint r16unorm r16snorm r16uint r16sint r16float rg8unorm rg8snorm
  rg8uint rg8sint r32uint r32sint r32float rg16unorm rg16snorm rg16uint rg16sint rg16float
  rgba8unorm rgba8unorm-srgb rgba8snorm rgba8uint rgba8sint bgra8unorm bgra8unorm-srgb rgb9e5ufloat
  rgb10a2uint rgb10a2unorm rg11b10ufloat rg32uint rg32sint rg32float rgba16unorm rgba16snorm
  rgba16uint rgba16sint rgba16float rgba32uint rgba32sint rgba32float stencil8 depth16unorm
  depth24plus depth24plus-stencil8 depth32float depth32float-stencil8 bc1-rgba-unorm
  bc1-rgba-unorm-srgb bc2-rgba-unorm bc2-rgba-unorm-srgb bc3-rgba-unorm bc3-rgba-unorm-srgb
  bc4-r-unorm bc4-r-snorm bc5-rg-unorm bc5-rg-snorm bc6h-rgb-ufloat bc6h-rgb-float bc7-rgba-unorm
  bc7-rgba-unorm-srgb etc2-rgb8unorm etc2-rgb8unorm-srgb etc2-rgb8a1unorm etc2-rgb8a1unorm-srgb
  etc2-rgba8unorm etc2-rgba8unorm-srgb eac-r11unorm eac-r11snorm eac-rg11unorm eac-rg11snorm
  ${astcBlocks.map((block) => `astc-${block}-unorm astc-${block}-unorm-srgb`).join(" ")}`,
);
export const TextureSampleType = new Enum(
  "TextureSampleType",
  "float unfilterable-float depth sint uint",
);
export const TextureViewDimension = new Enum(
  "TextureViewDimension",
  "1d 2d 2d-array cube cube-array 3d",
);
export const VertexFormat = new Enum(
  "VertexFormat",
  `uint8 uint8x2 uint8x4 sint8 sint8x2 sint8x4 unorm8 unorm8x2 unorm8x4 snorm8 snorm8x2 snorm8x4
  uint16 uint16x2 uint16x4 sint16 sint16x2 sint16x4 unorm16 unorm16x2 unorm16x4 snorm16 snorm16x2
  snorm16x4 float16 float16x2 float16x4 float32 float32x2 float32x3 float32x4 uint32 uint32x2
  uint32x3 uint32x4 sint32 sint32x2 sint32x3 sint32x4 unorm10-10-10-2 unorm8x4-bgra`,
);
export const VertexStepMode = new Enum("VertexStepMode", "vertex instance");
export const WGSLLanguageFeatureName = new Enum(
  "WGSLLanguageFeatureName",
  `readonly_and_readwrite_storage_textures packed_4x8_integer_dot_product
  unrestricted_pointer_parameters pointer_composite_access uniform_buffer_standard_layout
  subgroup_id texture_and_sampler_let subgroup_uniformity texture_formats_tier1 linear_indexing`,
);

/** @type {[RegExp, GPUFeatureName][]} */
const optionalFormats = [
  [/^bc/, "texture-compression-bc"],
  [/^(etc2|eac)/, "texture-compression-etc2"],
  [/^astc/, "texture-compression-astc"],
  [/^depth32float-stencil8/, "depth32float-stencil8"],
  [/^(r|rg|rgba)16[us]norm/, "texture-formats-tier1"],
];

/** The feature that a format needs, if any, by its value. */
export const featureOfFormat = new Map(
  [...TextureFormat.names].map(([value, name]) => [
    value,
    optionalFormats.find(([pattern]) => pattern.test(name))?.[1],
  ]),
);

export const flags = {
  GPUBufferUsage: Object.freeze({
    MAP_READ: 0x1,
    MAP_WRITE: 0x2,
    COPY_SRC: 0x4,
    COPY_DST: 0x8,
    INDEX: 0x10,
    VERTEX: 0x20,
    UNIFORM: 0x40,
    STORAGE: 0x80,
    INDIRECT: 0x100,
    QUERY_RESOLVE: 0x200,
  }),
  GPUColorWrite: Object.freeze({ RED: 0x1, GREEN: 0x2, BLUE: 0x4, ALPHA: 0x8, ALL: 0xf }),
  GPUMapMode: Object.freeze({ READ: 0x1, WRITE: 0x2 }),
  GPUShaderStage: Object.freeze({ VERTEX: 0x1, FRAGMENT: 0x2, COMPUTE: 0x4 }),
  GPUTextureUsage: Object.freeze({
    COPY_SRC: 0x1,
    COPY_DST: 0x2,
    TEXTURE_BINDING: 0x4,
    STORAGE_BINDING: 0x8,
    RENDER_ATTACHMENT: 0x10,
    TRANSIENT_ATTACHMENT: 0x20,
  }),
};
