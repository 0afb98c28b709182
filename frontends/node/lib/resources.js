// Textures, query sets, and the objects that have no methods.

import * as arena from "./arena.js";
import { TextureViewDescriptor } from "./descriptors.js";
import { INTERNAL } from "./idl.js";
import { call } from "./library.js";
import { kindOf, kinds, Native, weigh } from "./native.js";
import { contextOf, GPUObject, handleOf, nativeOf } from "./object.js";
import { addressOf, put, scoped } from "./types.js";

/** @import { Context } from "./object.js" */
/** @import { Struct, Type } from "./types.js" */

export class GPUTextureView extends GPUObject {}
export class GPUExternalTexture extends GPUObject {}
export class GPUSampler extends GPUObject {}
export class GPUBindGroupLayout extends GPUObject {}
export class GPUPipelineLayout extends GPUObject {}
export class GPUBindGroup extends GPUObject {}
export class GPUCommandBuffer extends GPUObject {}
export class GPURenderBundle extends GPUObject {}

/**
 * Wraps a function that makes an object from a handle and a descriptor. The result is untyped, as
 * WebGPU's declarations give each interface a brand that no class can have.
 *
 * @param {new (key: symbol, context: Context, native: Native, descriptor: any) => GPUObject} Class
 * @param {number} index
 * @param {Type} type
 * @returns {(context: Context, handle: number, descriptor?: GPUObjectDescriptorBase) => any}
 */
export function creator(Class, index, type) {
  const kind = kindOf(Class);
  return (context, handle, descriptor) => {
    const made = scoped(context.features, () => call(index, handle, addressOf(type, descriptor)));
    return new Class(INTERNAL, context, new Native(kind, made), descriptor);
  };
}

/**
 * The same, for a class whose attributes are the descriptor's members as they were converted.
 *
 * @param {Parameters<typeof creator>[0]} Class
 * @param {number} index
 * @param {Struct} type
 * @param {(converted: any) => void} [check] May throw, to prevent the call.
 * @returns {ReturnType<typeof creator>}
 */
export function reflectingCreator(Class, index, type, check) {
  const kind = kindOf(Class);
  return (context, handle, descriptor) =>
    scoped(context.features, () => {
      const at = put(type, descriptor);
      const converted = type.read(at);
      check?.(converted);
      const made = call(index, handle, arena.base + at);
      if (made === 0) throw new RangeError(`there is no memory to map ${converted.size} bytes`);
      return new Class(INTERNAL, context, new Native(kind, made), converted);
    });
}

const createView = creator(GPUTextureView, kinds.Texture.calls.CreateView, TextureViewDescriptor);

/** @implements {Omit<globalThis.GPUTexture, "__brand">} */
export class GPUTexture extends GPUObject {
  #given;
  #unweigh;

  /**
   * @param {symbol} key
   * @param {Context} context
   * @param {Native} native
   * @param {Required<GPUTextureDescriptor> & { size: Required<GPUExtent3DDict> }} descriptor
   *   After its conversion.
   */
  constructor(key, context, native, descriptor) {
    super(key, context, native, descriptor);
    this.#given = descriptor;
    const texels = this.width * this.height * this.depthOrArrayLayers * this.sampleCount;
    this.#unweigh = weigh(native, 4 * texels); // The usual size of a texel is near enough.
  }

  get width() {
    return this.#given.size.width;
  }

  get height() {
    return this.#given.size.height;
  }

  get depthOrArrayLayers() {
    return this.#given.size.depthOrArrayLayers;
  }

  get mipLevelCount() {
    return this.#given.mipLevelCount;
  }

  get sampleCount() {
    return this.#given.sampleCount;
  }

  get dimension() {
    return this.#given.dimension;
  }

  get format() {
    return this.#given.format;
  }

  get usage() {
    return this.#given.usage;
  }

  /** Only compatibility mode has one. */
  get textureBindingViewDimension() {
    return undefined;
  }

  /**
   * @param {GPUTextureViewDescriptor} [descriptor]
   * @returns {globalThis.GPUTextureView}
   */
  createView(descriptor) {
    return createView(contextOf(this), handleOf(this, kinds.Texture), descriptor);
  }

  /** @returns {undefined} */
  destroy() {
    const { calls, handle } = nativeOf(this);
    call(calls.Destroy, handle);
    this.#unweigh();
  }
}

/** @implements {Omit<globalThis.GPUQuerySet, "__brand">} */
export class GPUQuerySet extends GPUObject {
  #given;

  /**
   * @param {symbol} key
   * @param {Context} context
   * @param {Native} native
   * @param {GPUQuerySetDescriptor} descriptor After its conversion.
   */
  constructor(key, context, native, descriptor) {
    super(key, context, native, descriptor);
    this.#given = descriptor;
  }

  get type() {
    return this.#given.type;
  }

  get count() {
    return this.#given.count;
  }

  /** @returns {undefined} */
  destroy() {
    const { calls, handle } = nativeOf(this);
    call(calls.Destroy, handle);
  }
}
