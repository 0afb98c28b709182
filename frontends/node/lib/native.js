// The ownership of the library's objects.

import { isMainThread } from "node:worker_threads";

import { addon } from "./addon.js";
import { defer, library, listen, stopListening } from "./library.js";

/** One of webgpu.h's object types. */
class Kind {
  /** @param {string} name */
  constructor(name) {
    this.name = `GPU${name}`;
    const own = Object.entries(addon.functions).filter(([key]) => key.startsWith(name));
    /** The indices of its functions: `calls.Draw` for wgpuRenderPassEncoderDraw. */
    this.calls = Object.fromEntries(own.map(([key, index]) => [key.slice(name.length), index]));
  }
}

export const kinds = {
  Instance: new Kind("Instance"),
  Adapter: new Kind("Adapter"),
  Device: new Kind("Device"),
  Queue: new Kind("Queue"),
  Buffer: new Kind("Buffer"),
  Texture: new Kind("Texture"),
  TextureView: new Kind("TextureView"),
  Sampler: new Kind("Sampler"),
  QuerySet: new Kind("QuerySet"),
  BindGroupLayout: new Kind("BindGroupLayout"),
  PipelineLayout: new Kind("PipelineLayout"),
  BindGroup: new Kind("BindGroup"),
  ShaderModule: new Kind("ShaderModule"),
  ComputePipeline: new Kind("ComputePipeline"),
  RenderPipeline: new Kind("RenderPipeline"),
  CommandEncoder: new Kind("CommandEncoder"),
  ComputePassEncoder: new Kind("ComputePassEncoder"),
  RenderPassEncoder: new Kind("RenderPassEncoder"),
  RenderBundleEncoder: new Kind("RenderBundleEncoder"),
  RenderBundle: new Kind("RenderBundle"),
  CommandBuffer: new Kind("CommandBuffer"),
};

/** @param {{ name: string }} Class One of WebGPU's interfaces. */
export const kindOf = (Class) => kinds[/** @type {keyof typeof kinds} */ (Class.name.slice(3))];

/** @type {FinalizationRegistry<Native>} */
const dropped = new FinalizationRegistry((native) => native.release());

/** One reference to an object of the library's. It must not lead back to its JavaScript object. */
export class Native {
  /**
   * @param {Kind} kind
   * @param {number} handle
   */
  constructor(kind, handle) {
    this.kind = kind;
    this.calls = kind.calls;
    this.handle = handle;
    /** @type {(() => void) | undefined} */
    this.onRelease = undefined;
  }

  /**
   * Has it released when `object` has been collected.
   * @param {object} object
   */
  ownedBy(object) {
    dropped.register(object, this);
    // Finalizers do not run when a worker ends, and its process goes on.
    if (!isMainThread) addon.adopt(library.session, this.handle, this.calls.Release);
    return this;
  }

  release() {
    this.onRelease?.();
    if (!isMainThread) addon.forget(library.session, this.handle);
    defer(this.calls.Release, this.handle);
  }
}

/**
 * Makes the garbage collector count an object's memory until it is released.
 * @param {Native} native
 * @param {number} size
 * @returns {() => void} Ends that early.
 */
export function weigh(native, size) {
  // An invalid object can have any size.
  let counted = Math.min(size, 2 ** 30);
  addon.account(counted);
  return (native.onRelease = () => {
    if (counted !== 0) addon.account(-counted);
    counted = 0;
  });
}

/**
 * Makes a call that returns a future.
 * @param {{ instance: number, device: number, lane: number }} source
 *   The futures of one lane are answered in order.
 * @param {(token: number) => number} start
 * @param {(...values: any[]) => void} answer Gets the callback's arguments, in a later task.
 */
export function request({ instance, device, lane }, start, answer) {
  const token = listen((...values) => {
    stopListening(token);
    answer(...values);
  });
  addon.wait(library.session, lane, instance, device, start(token));
}
