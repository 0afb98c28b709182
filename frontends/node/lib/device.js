import { totalmem } from "node:os";

import { addon } from "./addon.js";
import { GPUBuffer } from "./buffer.js";
import { GPUCommandEncoder } from "./command-encoder.js";
import * as descriptors from "./descriptors.js";
import { ErrorFilter } from "./enums.js";
import { errorOf, GPUPipelineError, GPUUncapturedErrorEvent } from "./errors.js";
import { checkInternal, INTERNAL, operationError } from "./idl.js";
import { featuresOf, GPUAdapterInfo, GPUDeviceLostInfo, limitsOf } from "./info.js";
import { call, library, listen, stopListening } from "./library.js";
import { kindOf, kinds, Native, request } from "./native.js";
import { labelIn, setLabel } from "./object.js";
import { GPURenderBundleEncoder } from "./passes.js";
import { GPUComputePipeline, GPURenderPipeline, GPUShaderModule } from "./pipelines.js";
import { GPUQueue } from "./queue.js";
import * as resources from "./resources.js";
import { addressOf, scoped } from "./types.js";
import { pipelineFrom } from "./wgpu-native.js";

/** @import { Context } from "./object.js" */

const { constants } = addon;
const { calls } = kinds.Device;
const memory = totalmem();

/**
 * The handles of devices that have not been released. Destroying one waits for its work, which a
 * driver must not still be doing as the process's globals are destroyed.
 * @type {Set<number>}
 */
const open = new Set();
process.on("exit", () => open.forEach((handle) => call(calls.Destroy, handle)));

/** @param {GPUBufferDescriptor} descriptor */
function checkMappedSize({ size, mappedAtCreation }) {
  if (!mappedAtCreation) return;
  if (size % 4 !== 0) throw new RangeError(`cannot map ${size} bytes, which is no multiple of 4`);
  if (size > memory) throw new RangeError(`there is no memory to map ${size} bytes`);
}

/** @param {Parameters<typeof resources.creator>[0]} Class */
function argumentsFor(Class) {
  const name = Class.name.slice(3);
  const type = /** @type {Record<string, any>} */ (descriptors)[`${name}Descriptor`];
  return /** @type {const} */ ([Class, calls[`Create${name}`], type]);
}

const create = {
  buffer: resources.reflectingCreator(...argumentsFor(GPUBuffer), checkMappedSize),
  texture: resources.reflectingCreator(...argumentsFor(resources.GPUTexture)),
  querySet: resources.reflectingCreator(...argumentsFor(resources.GPUQuerySet)),
  sampler: resources.creator(...argumentsFor(resources.GPUSampler)),
  bindGroupLayout: resources.creator(...argumentsFor(resources.GPUBindGroupLayout)),
  pipelineLayout: resources.creator(...argumentsFor(resources.GPUPipelineLayout)),
  bindGroup: resources.creator(...argumentsFor(resources.GPUBindGroup)),
  shaderModule: resources.creator(...argumentsFor(GPUShaderModule)),
  computePipeline: resources.creator(...argumentsFor(GPUComputePipeline)),
  renderPipeline: resources.creator(...argumentsFor(GPURenderPipeline)),
  commandEncoder: resources.creator(...argumentsFor(GPUCommandEncoder)),
  renderBundleEncoder: resources.creator(...argumentsFor(GPURenderBundleEncoder)),
};

/** Gets a device's loss and its uncaptured errors, without keeping it from being collected. */
export class DeviceListener {
  /** @type {WeakRef<EventTarget> | undefined} */
  device;
  /** @type {(info: globalThis.GPUDeviceLostInfo) => void} */
  #resolve = () => {};
  /** @type {Promise<globalThis.GPUDeviceLostInfo>} */
  lost = new Promise((resolve) => (this.#resolve = resolve));
  token = listen(this.lose.bind(this), this.#report.bind(this));

  /**
   * @param {number} code
   * @param {string} message
   */
  lose(code, message) {
    const reason = code === constants.DeviceLostReason_Destroyed ? "destroyed" : "unknown";
    this.#resolve(new GPUDeviceLostInfo(INTERNAL, { reason, message }));
  }

  /**
   * @param {number} type
   * @param {string} message
   */
  #report(type, message) {
    const error = errorOf(type, message);
    const event = new GPUUncapturedErrorEvent("uncapturederror", { error, cancelable: true });
    if (this.device?.deref()?.dispatchEvent(event) !== false) console.warn(error);
  }

  stop() {
    stopListening(this.token);
    stopListening(this.token + 1);
  }
}

/**
 * @param {number} handle
 * @param {DeviceListener} listener
 */
function forget(handle, listener) {
  open.delete(handle);
  listener.stop();
}

/** @implements {Omit<globalThis.GPUDevice, "__brand" | "addEventListener" | "removeEventListener">} */
export class GPUDevice extends EventTarget {
  #native;
  #handle;
  /** @type {Context} */
  #context;
  #adapterInfo;
  #listener;
  #label;
  #limits;
  #queue;
  /** @type {boolean[]} For each error scope, whether the library has it. */
  #errorScopes = [];
  /** @type {globalThis.GPUDevice["onuncapturederror"]} */
  #onuncapturederror = null;
  /** @param {Event} event */
  #callHandler = (event) => {
    const [device, given] = /** @type {any[]} */ ([this, event]);
    if (this.#onuncapturederror?.call(device, given) === false) event.preventDefault();
  };

  /**
   * @param {symbol} key
   * @param {{ info: globalThis.GPUAdapterInfo }} adapter
   * @param {{ owner: object, instance: number }} source
   * @param {number} handle
   * @param {DeviceListener} listener
   * @param {GPUDeviceDescriptor | undefined} descriptor
   */
  constructor(key, adapter, source, handle, listener, descriptor) {
    checkInternal(key);
    super();
    this.#native = new Native(kinds.Device, handle).ownedBy(this);
    this.#native.onRelease = forget.bind(null, handle, listener);
    open.add(handle);
    this.#handle = handle;
    this.#adapterInfo = new GPUAdapterInfo(INTERNAL, adapter.info);
    this.#listener = listener;
    listener.device = new WeakRef(this);
    this.#label = labelIn(descriptor);
    this.#limits = limitsOf(this.#native);
    const features = featuresOf(this.#native);
    this.#context = {
      owner: /** @type {any} */ (this),
      source,
      instance: source.instance,
      device: handle,
      lane: handle + 1,
      queue: { instance: source.instance, device: handle, lane: handle },
      features,
      mapped: new Set(),
    };
    const queue = new Native(kinds.Queue, call(calls.GetQueue, handle));
    this.#queue = new GPUQueue(INTERNAL, this.#context, queue, descriptor?.defaultQueue);
  }

  get label() {
    return this.#label;
  }

  set label(label) {
    this.#label = setLabel(this.#native, label);
  }

  get features() {
    return this.#context.features;
  }

  get limits() {
    return this.#limits;
  }

  get adapterInfo() {
    return this.#adapterInfo;
  }

  /** @returns {any} */
  get queue() {
    return this.#queue;
  }

  get lost() {
    return this.#listener.lost;
  }

  get onuncapturederror() {
    return this.#onuncapturederror;
  }

  set onuncapturederror(handler) {
    this.#onuncapturederror = typeof handler === "function" ? handler : null;
    if (this.#onuncapturederror) this.addEventListener("uncapturederror", this.#callHandler);
    else this.removeEventListener("uncapturederror", this.#callHandler);
  }

  /** @type {globalThis.GPUDevice["destroy"]} */
  destroy() {
    for (const buffer of this.#context.mapped) buffer.deref()?.destroy();
    call(calls.Destroy, this.#handle);
    if (library.isWgpuNative) this.#listener.lose(constants.DeviceLostReason_Destroyed, "");
  }

  /** @type {globalThis.GPUDevice["createBuffer"]} */
  createBuffer(descriptor) {
    return create.buffer(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["createTexture"]} */
  createTexture(descriptor) {
    return create.texture(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["createSampler"]} */
  createSampler(descriptor) {
    return create.sampler(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["importExternalTexture"]} */
  importExternalTexture() {
    throw new TypeError("Node has no videos to import");
  }

  /** @type {globalThis.GPUDevice["createBindGroupLayout"]} */
  createBindGroupLayout(descriptor) {
    return create.bindGroupLayout(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["createPipelineLayout"]} */
  createPipelineLayout(descriptor) {
    return create.pipelineLayout(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["createBindGroup"]} */
  createBindGroup(descriptor) {
    return create.bindGroup(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["createShaderModule"]} */
  createShaderModule(descriptor) {
    return create.shaderModule(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["createComputePipeline"]} */
  createComputePipeline(descriptor) {
    return create.computePipeline(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["createRenderPipeline"]} */
  createRenderPipeline(descriptor) {
    return create.renderPipeline(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["createComputePipelineAsync"]} */
  createComputePipelineAsync(descriptor) {
    return this.#createPipelineAsync(GPUComputePipeline, descriptor);
  }

  /** @type {globalThis.GPUDevice["createRenderPipelineAsync"]} */
  createRenderPipelineAsync(descriptor) {
    return this.#createPipelineAsync(GPURenderPipeline, descriptor);
  }

  /** @type {globalThis.GPUDevice["createCommandEncoder"]} */
  createCommandEncoder(descriptor) {
    return create.commandEncoder(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["createRenderBundleEncoder"]} */
  createRenderBundleEncoder(descriptor) {
    return create.renderBundleEncoder(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["createQuerySet"]} */
  createQuerySet(descriptor) {
    return create.querySet(this.#context, this.#handle, descriptor);
  }

  /** @type {globalThis.GPUDevice["pushErrorScope"]} */
  pushErrorScope(filter) {
    const value = ErrorFilter.value(filter);
    const isKnown = !library.isWgpuNative || value !== constants.ErrorFilter_Internal;
    if (isKnown) call(calls.PushErrorScope, this.#handle, value);
    this.#errorScopes.push(isKnown);
  }

  /** @type {globalThis.GPUDevice["popErrorScope"]} */
  popErrorScope() {
    return new Promise((resolve, reject) => {
      if (this.#errorScopes.length === 0) throw operationError("there is no error scope to pop");
      if (!this.#errorScopes.pop()) return resolve(null);
      request(
        this.#context,
        (token) => call(calls.PopErrorScope, this.#handle, token),
        (status, type, message) => {
          if (status !== constants.PopErrorScopeStatus_Success) reject(operationError(message));
          else resolve(type === constants.ErrorType_NoError ? null : errorOf(type, message));
        },
      );
    });
  }

  /**
   * @param {typeof GPUComputePipeline | typeof GPURenderPipeline} Class
   * @param {GPUObjectDescriptorBase} descriptor
   * @returns {Promise<any>}
   */
  #createPipelineAsync(Class, descriptor) {
    const context = this.#context;
    if (library.isWgpuNative) {
      const createNow = resources.creator(...argumentsFor(Class));
      return pipelineFrom(context.owner, () => createNow(context, this.#handle, descriptor));
    }
    const [, , type] = argumentsFor(Class);
    const index = calls[`Create${Class.name.slice(3)}Async`];
    return new Promise((resolve, reject) =>
      scoped(context.features, () => {
        const address = addressOf(type, descriptor);
        const label = labelIn(descriptor);
        request(
          context,
          (token) => call(index, this.#handle, address, token),
          (status, handle, message) => {
            if (status === constants.CreatePipelineAsyncStatus_Success) {
              resolve(new Class(INTERNAL, context, new Native(kindOf(Class), handle), { label }));
            } else {
              const isInvalid = status === constants.CreatePipelineAsyncStatus_ValidationError;
              reject(
                new GPUPipelineError(message, { reason: isInvalid ? "validation" : "internal" }),
              );
            }
          },
        );
      }),
    );
  }
}
