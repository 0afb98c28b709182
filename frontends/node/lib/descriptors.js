// The table of WebGPU's dictionaries. A member has the same name in webgpu.h unless it says so, and
// is zero there when it is absent, unless it has a default.

import { addon } from "./addon.js";
import * as enums from "./enums.js";
import { ConversionError, toU64 } from "./idl.js";
import { kinds } from "./native.js";
import { handleOf, nativeIfAny } from "./object.js";
// prettier-ignore
import {
  bitmask, boolean, chained, f32, f64, format, i32, nullable, object, oneOf, optionalBoolean,
  optionalF32, optionalText, optionalU32, optionalU64, or, pointer, required, requireFeature,
  sequence, struct, text, tuple, u32, u64, wide, word,
} from "./types.js";

/** @import { Type } from "./types.js" */

const label = text;
const compare = oneOf(enums.CompareFunction);
const aspect = or(oneOf(enums.TextureAspect), "all");
const viewDimension = oneOf(enums.TextureViewDimension);

// Adapters and devices

export const RequestAdapterOptions = struct("RequestAdapterOptions", {
  featureLevel: or(oneOf(enums.FeatureLevel), "core"),
  powerPreference: oneOf(enums.PowerPreference),
  forceFallbackAdapter: boolean,
  backendType: oneOf(enums.BackendType),
});

export const AdapterInfo = struct("AdapterInfo", {
  vendor: text,
  architecture: text,
  device: text,
  description: text,
  adapterType: u32,
  subgroupMinSize: u32,
  subgroupMaxSize: u32,
});

/** @type {Type} A larger number than fits is as unattainable as the largest that does. */
const limit = {
  ...optionalU32,
  write: (value, at) => optionalU32.write(Math.min(toU64(value), 0xffffffff), at),
};

/** Every member of the C struct, as the dictionary is a record. */
export const limitNames = Object.keys(addon.layout).flatMap(
  (it) => /^Limits\.(m.*)/.exec(it)?.[1] ?? [],
);

export const Limits = struct(
  "Limits",
  Object.fromEntries(
    limitNames.map((name) => [name, /Buffer(Binding)?Size$/.test(name) ? optionalU64 : limit]),
  ),
);

export const SupportedFeatures = struct("SupportedFeatures", {
  features: sequence(oneOf(enums.FeatureName)),
});

export const SupportedWGSLLanguageFeatures = struct("SupportedWGSLLanguageFeatures", {
  features: sequence(oneOf(enums.WGSLLanguageFeatureName)),
});

export const InstanceDescriptor = struct("InstanceDescriptor", { requiredFeatures: sequence(u32) });

export const DeviceDescriptor = struct("DeviceDescriptor", {
  label,
  requiredFeatures: sequence(oneOf(enums.FeatureName)),
  requiredLimits: pointer(Limits),
  defaultQueue: struct("QueueDescriptor", { label }),
});

// Resources

export const Extent3D = tuple("Extent3D", {
  width: required(u32),
  height: or(u32, 1),
  depthOrArrayLayers: or(u32, 1),
});

export const BufferDescriptor = struct("BufferDescriptor", {
  label,
  size: required(u64),
  usage: required(bitmask),
  mappedAtCreation: boolean,
});

export const TextureDescriptor = struct("TextureDescriptor", {
  label,
  size: required(Extent3D),
  mipLevelCount: or(u32, 1),
  sampleCount: or(u32, 1),
  dimension: or(oneOf(enums.TextureDimension), "2d"),
  format: required(format),
  usage: required(bitmask),
  viewFormats: sequence(format),
});

const component = word((it) => "01rgba".indexOf(it) + addon.constants.ComponentSwizzle_Zero);
const chainedSwizzle = chained(
  "TextureComponentSwizzleDescriptor",
  "swizzle",
  tuple("TextureComponentSwizzle", { r: component, g: component, b: component, a: component }),
);

export const TextureViewDescriptor = struct("TextureViewDescriptor", {
  label,
  format,
  dimension: viewDimension,
  usage: bitmask,
  aspect,
  baseMipLevel: u32,
  mipLevelCount: optionalU32,
  baseArrayLayer: u32,
  arrayLayerCount: optionalU32,
  swizzle: {
    ...chainedSwizzle,
    write(value, at) {
      const given = `${value}`;
      if (!/^[rgba01]{4}$/.test(given)) throw new ConversionError(`'${given}' is not a swizzle`);
      if (given !== "rgba") chainedSwizzle.write([...given], at);
    },
  },
});

const addressMode = or(oneOf(enums.AddressMode), "clamp-to-edge");
const filterMode = or(oneOf(enums.FilterMode), "nearest");

/** @param {any} value Web IDL's [Clamp], which rounds ties to even. */
function clampU16(value) {
  const number = Math.min(Math.max(+value || 0, 0), 0xffff);
  return number % 2 === 0.5 ? number - 0.5 : Math.round(number);
}

export const SamplerDescriptor = struct("SamplerDescriptor", {
  label,
  addressModeU: addressMode,
  addressModeV: addressMode,
  addressModeW: addressMode,
  magFilter: filterMode,
  minFilter: filterMode,
  mipmapFilter: or(oneOf(enums.MipmapFilterMode), "nearest"),
  lodMinClamp: f32,
  lodMaxClamp: or(f32, 32),
  compare,
  maxAnisotropy: or(word(clampU16), 1), // The upper half of the word is padding.
});

const queryType = oneOf(enums.QueryType);

export const QuerySetDescriptor = struct("QuerySetDescriptor", {
  label,
  type: required({
    ...queryType,
    write(value, at) {
      queryType.write(value, at);
      if (value === "timestamp") requireFeature("timestamp-query", value);
    },
  }),
  count: required(u32),
});

// Binding

const BindGroupLayoutEntry = struct("BindGroupLayoutEntry", {
  binding: required(u32),
  visibility: required(bitmask),
  buffer: struct("BufferBindingLayout", {
    type: or(oneOf(enums.BufferBindingType), "uniform"),
    hasDynamicOffset: boolean,
    minBindingSize: u64,
  }),
  sampler: struct("SamplerBindingLayout", {
    type: or(oneOf(enums.SamplerBindingType), "filtering"),
  }),
  texture: struct("TextureBindingLayout", {
    sampleType: or(oneOf(enums.TextureSampleType), "float"),
    viewDimension: or(viewDimension, "2d"),
    multisampled: boolean,
  }),
  storageTexture: struct("StorageTextureBindingLayout", {
    access: or(oneOf(enums.StorageTextureAccess), "write-only"),
    format: required(format),
    viewDimension: or(viewDimension, "2d"),
  }),
  externalTexture: chained(
    "ExternalTextureBindingLayout",
    "",
    struct("ExternalTextureBindingLayout", {}),
  ),
});

export const BindGroupLayoutDescriptor = struct("BindGroupLayoutDescriptor", {
  label,
  entries: required(sequence(BindGroupLayoutEntry)),
});

export const PipelineLayoutDescriptor = struct("PipelineLayoutDescriptor", {
  label,
  bindGroupLayouts: required(sequence(nullable(object(kinds.BindGroupLayout)))),
  immediateSize: u32,
});

/** A texture stands for its default view. */
const view = wide((value) =>
  handleOf(
    nativeIfAny(value)?.kind === kinds.Texture ? value.createView() : value,
    kinds.TextureView,
  ),
);

const BufferBinding = struct("BindGroupEntry", {
  buffer: required(object(kinds.Buffer)),
  offset: u64,
  size: optionalU64,
});
const OtherBinding = struct("BindGroupEntry", {
  sampler: object(kinds.Sampler),
  textureView: view,
});

const BindGroupEntry = struct("BindGroupEntry", {
  binding: required(u32),
  resource: required({
    size: 0,
    target: "",
    write(value, at) {
      const kind = nativeIfAny(value)?.kind;
      if (kind === undefined) BufferBinding.write(value, at);
      else if (kind === kinds.Buffer) BufferBinding.write({ buffer: value }, at);
      else if (kind === kinds.Sampler) OtherBinding.write({ sampler: value }, at);
      else OtherBinding.write({ textureView: value }, at);
    },
  }),
});

export const BindGroupDescriptor = struct("BindGroupDescriptor", {
  label,
  layout: required(object(kinds.BindGroupLayout)),
  entries: required(sequence(BindGroupEntry)),
});

// Shaders and pipelines

export const ShaderModuleDescriptor = struct("ShaderModuleDescriptor", {
  label,
  code: required(chained("ShaderSourceWGSL", "code", text)),
});

const stage = {
  module: required(object(kinds.ShaderModule)),
  entryPoint: optionalText,
  constants: sequence(tuple("ConstantEntry", { key: text, value: f64 }), Object.entries),
};

const layout = required(wide((it) => (it === "auto" ? 0 : handleOf(it, kinds.PipelineLayout))));

export const ComputePipelineDescriptor = struct("ComputePipelineDescriptor", {
  label,
  layout,
  compute: required(struct("ComputeState", stage)),
});

const VertexAttribute = struct("VertexAttribute", {
  format: required(oneOf(enums.VertexFormat)),
  offset: required(u64),
  shaderLocation: required(u32),
});

const VertexBufferLayout = struct("VertexBufferLayout", {
  arrayStride: required(u64),
  stepMode: or(oneOf(enums.VertexStepMode), "vertex"),
  attributes: required(sequence(VertexAttribute)),
});

const PrimitiveState = struct("PrimitiveState", {
  topology: or(oneOf(enums.PrimitiveTopology), "triangle-list"),
  stripIndexFormat: oneOf(enums.IndexFormat),
  frontFace: or(oneOf(enums.FrontFace), "ccw"),
  cullMode: or(oneOf(enums.CullMode), "none"),
  unclippedDepth: boolean,
});

const stencilOperation = or(oneOf(enums.StencilOperation), "keep");
const StencilFaceState = struct("StencilFaceState", {
  compare: or(compare, "always"),
  failOp: stencilOperation,
  depthFailOp: stencilOperation,
  passOp: stencilOperation,
});

const DepthStencilState = struct("DepthStencilState", {
  format: required(format),
  depthWriteEnabled: optionalBoolean,
  depthCompare: compare,
  stencilFront: or(StencilFaceState, {}),
  stencilBack: or(StencilFaceState, {}),
  stencilReadMask: or(u32, 0xffffffff),
  stencilWriteMask: or(u32, 0xffffffff),
  depthBias: i32,
  depthBiasSlopeScale: f32,
  depthBiasClamp: f32,
});

const MultisampleState = struct("MultisampleState", {
  count: or(u32, 1),
  mask: or(u32, 0xffffffff),
  alphaToCoverageEnabled: boolean,
});

const BlendComponent = struct("BlendComponent", {
  operation: or(oneOf(enums.BlendOperation), "add"),
  srcFactor: or(oneOf(enums.BlendFactor), "one"),
  dstFactor: or(oneOf(enums.BlendFactor), "zero"),
});

const ColorTargetState = struct("ColorTargetState", {
  format: required(format),
  blend: pointer(
    struct("BlendState", { color: required(BlendComponent), alpha: required(BlendComponent) }),
  ),
  writeMask: or(bitmask, enums.flags.GPUColorWrite.ALL),
});

export const RenderPipelineDescriptor = struct("RenderPipelineDescriptor", {
  label,
  layout,
  vertex: required(
    struct("VertexState", { ...stage, buffers: sequence(nullable(VertexBufferLayout)) }),
  ),
  primitive: or(PrimitiveState, {}),
  depthStencil: pointer(DepthStencilState),
  multisample: or(MultisampleState, {}),
  fragment: pointer(
    struct("FragmentState", { ...stage, targets: required(sequence(nullable(ColorTargetState))) }),
  ),
});

// Commands

export const CommandEncoderDescriptor = struct("CommandEncoderDescriptor", { label });
export const CommandBufferDescriptor = struct("CommandBufferDescriptor", { label });
export const RenderBundleDescriptor = struct("RenderBundleDescriptor", { label });

export const Color = tuple("Color", {
  r: required(f64),
  g: required(f64),
  b: required(f64),
  a: required(f64),
});

const timestampWrites = pointer(
  struct("PassTimestampWrites", {
    querySet: required(object(kinds.QuerySet)),
    beginningOfPassWriteIndex: optionalU32,
    endOfPassWriteIndex: optionalU32,
  }),
);

export const ComputePassDescriptor = struct("ComputePassDescriptor", { label, timestampWrites });

const loadOp = oneOf(enums.LoadOp);
const storeOp = oneOf(enums.StoreOp);

const RenderPassColorAttachment = struct("RenderPassColorAttachment", {
  view: required(view),
  depthSlice: optionalU32,
  resolveTarget: view,
  clearValue: Color,
  loadOp: required(loadOp),
  storeOp: required(storeOp),
});

const RenderPassDepthStencilAttachment = struct("RenderPassDepthStencilAttachment", {
  view: required(view),
  depthClearValue: optionalF32,
  depthLoadOp: loadOp,
  depthStoreOp: storeOp,
  depthReadOnly: boolean,
  stencilClearValue: u32,
  stencilLoadOp: loadOp,
  stencilStoreOp: storeOp,
  stencilReadOnly: boolean,
});

export const RenderPassDescriptor = struct("RenderPassDescriptor", {
  label,
  colorAttachments: required(sequence(nullable(RenderPassColorAttachment))),
  depthStencilAttachment: pointer(RenderPassDepthStencilAttachment),
  occlusionQuerySet: object(kinds.QuerySet),
  timestampWrites,
  maxDrawCount: chained("RenderPassMaxDrawCount", "maxDrawCount", u64),
});

export const RenderBundleEncoderDescriptor = struct("RenderBundleEncoderDescriptor", {
  label,
  colorFormats: required(sequence(nullable(format))),
  depthStencilFormat: format,
  sampleCount: or(u32, 1),
  depthReadOnly: boolean,
  stencilReadOnly: boolean,
});

export const TexelCopyBufferLayout = struct("TexelCopyBufferLayout", {
  offset: u64,
  bytesPerRow: optionalU32,
  rowsPerImage: optionalU32,
});

const BufferOfCopy = struct("TexelCopyBufferInfo", { buffer: required(object(kinds.Buffer)) });

/** @type {Type} The struct starts with the layout, whose members the dictionary inherits. */
export const TexelCopyBufferInfo = {
  size: BufferOfCopy.size,
  write(value, at) {
    TexelCopyBufferLayout.write(value, at);
    BufferOfCopy.write(value, at);
  },
};

export const TexelCopyTextureInfo = struct("TexelCopyTextureInfo", {
  texture: required(object(kinds.Texture)),
  mipLevel: u32,
  origin: tuple("Origin3D", { x: u32, y: u32, z: u32 }),
  aspect,
});

export const CommandBuffer = object(kinds.CommandBuffer);
export const RenderBundle = object(kinds.RenderBundle);
