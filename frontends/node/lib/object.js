// What all of a device's objects have.

import * as arena from "./arena.js";
import { checkInternal, ConversionError, toText } from "./idl.js";
import { call, library } from "./library.js";

/** @import { Native } from "./native.js" */

/**
 * What objects need of their device.
 *
 * @typedef {object} Context
 * @property {GPUDevice} owner
 * @property {object} source Keeps the instance from being collected.
 * @property {number} instance
 * @property {number} device
 * @property {number} lane For futures that need no order.
 * @property {{ instance: number, device: number, lane: number }} queue
 *   For mappings and finished work, which share a lane and so settle in order.
 * @property {ReadonlySet<string>} features
 * @property {Set<WeakRef<GPUBuffer>>} mapped The buffers that are mapped, or about to be.
 */

/** @type {(object: GPUObject) => Native} Throws a TypeError for any other value. */
export let nativeOf;
/** @type {(object: GPUObject) => Context} */
export let contextOf;
/** @type {(value: unknown) => Native | undefined} */
export let nativeIfAny;

export class GPUObject {
  #native;
  #context;
  #label;

  static {
    nativeOf = (object) => object.#native;
    contextOf = (object) => object.#context;
    nativeIfAny = (value) =>
      typeof value === "object" && value !== null && #native in value ? value.#native : undefined;
  }

  /**
   * @param {symbol} key
   * @param {Context} context
   * @param {Native} native
   * @param {GPUObjectDescriptorBase | undefined} descriptor
   */
  constructor(key, context, native, descriptor) {
    checkInternal(key);
    this.#native = native.ownedBy(this);
    this.#context = context;
    this.#label = labelIn(descriptor);
  }

  get label() {
    return this.#label;
  }

  set label(label) {
    this.#label = setLabel(this.#native, label);
  }
}

/** @param {GPUObjectDescriptorBase | undefined} descriptor */
export function labelIn(descriptor) {
  const label = descriptor?.label;
  return label === undefined ? "" : toText(label);
}

/**
 * Calls a function that takes a handle and a string.
 * @param {number} index
 * @param {number} handle
 * @param {string} text
 */
export function callWithText(index, handle, text) {
  const mark = arena.mark();
  try {
    const at = arena.allocate(16);
    arena.putText(at, text);
    call(index, handle, arena.base + at);
  } finally {
    arena.restore(mark);
  }
}

/**
 * @param {Native} native
 * @param {unknown} label
 * @returns {string} The label as a string.
 */
export function setLabel(native, label) {
  const text = toText(label);
  if (!library.isWgpuNative) callWithText(native.calls.SetLabel, native.handle, text);
  return text;
}

/**
 * @param {unknown} value
 * @param {Native["kind"]} kind
 */
export function handleOf(value, kind) {
  const native = nativeIfAny(value);
  if (native?.kind === kind) return native.handle;
  throw new ConversionError(`${Object.prototype.toString.call(value)} is not a ${kind.name}`);
}

/**
 * @param {unknown} value
 * @param {Native["kind"]} kind
 */
export const handleOrNull = (value, kind) =>
  value === null || value === undefined ? 0 : handleOf(value, kind);
