import { addon } from "./addon.js";
import { flags } from "./enums.js";
import { operationError, toSize, toU32, toU64 } from "./idl.js";
import { call } from "./library.js";
import { request, weigh } from "./native.js";
import { contextOf, GPUObject, nativeOf } from "./object.js";

/** @import { Native } from "./native.js" */
/** @import { Context } from "./object.js" */

const { READ, WRITE } = flags.GPUMapMode;

/**
 * A program gets copies of the mapped memory, as it does in a browser. So no ArrayBuffer can
 * outlive the memory, and writes to a range that is mapped for reading go nowhere.
 *
 * @typedef {object} Mapping
 * @property {number} mode
 * @property {number} offset
 * @property {number} size
 * @property {boolean} isZero It was mapped at creation, so there is nothing to copy out.
 * @property {{ offset: number, size: number, address: number, copy: ArrayBuffer }[]} ranges
 */

/** @implements {Omit<globalThis.GPUBuffer, "__brand">} */
export class GPUBuffer extends GPUObject {
  #size;
  #usage;
  #unweigh;
  /** @type {Mapping | undefined} */
  #mapping;
  /** @type {((error: Error) => void) | undefined} Rejects the promise of mapAsync. */
  #pending;
  /** @type {WeakRef<any> | undefined} */
  #tracked;

  /**
   * @param {symbol} key
   * @param {Context} context
   * @param {Native} native
   * @param {GPUBufferDescriptor} descriptor After its conversion.
   */
  constructor(key, context, native, descriptor) {
    super(key, context, native, descriptor);
    this.#size = descriptor.size;
    this.#usage = descriptor.usage;
    this.#unweigh = weigh(native, this.#size);
    if (descriptor.mappedAtCreation) {
      this.#mapping = { mode: WRITE, offset: 0, size: this.#size, isZero: true, ranges: [] };
      this.#track();
    }
  }

  get size() {
    return this.#size;
  }

  get usage() {
    return this.#usage;
  }

  /** @returns {GPUBufferMapState} */
  get mapState() {
    if (this.#mapping) return "mapped";
    return this.#pending ? "pending" : "unmapped";
  }

  /**
   * @param {GPUMapModeFlags} mode
   * @param {number} [offset]
   * @param {number} [size]
   * @returns {Promise<undefined>}
   */
  mapAsync(mode, offset = 0, size) {
    return new Promise((resolve, reject) => {
      const mapping = {
        mode: toU32(mode),
        ...this.#range(offset, size),
        isZero: false,
        ranges: [],
      };
      const { calls, handle } = nativeOf(this);
      const state = this.mapState;
      // With no mode, the library has a validation error to report whatever state it sees.
      const asked = state === "unmapped" ? mapping.mode : 0;
      request(
        contextOf(this).queue,
        (token) => call(calls.MapAsync, handle, asked, mapping.offset, mapping.size, token),
        (status, message) => {
          if (this.#pending !== reject) return;
          this.#pending = undefined;
          if (status === addon.constants.MapAsyncStatus_Success) {
            this.#mapping = mapping;
            return resolve(undefined);
          }
          this.#untrack();
          const isInvalid = status === addon.constants.MapAsyncStatus_Error;
          reject(new DOMException(message, isInvalid ? "OperationError" : "AbortError"));
        },
      );
      if (state !== "unmapped") throw operationError(`the buffer's mapState is '${state}'`);
      this.#pending = reject;
      this.#track();
    });
  }

  /**
   * @param {number} [first]
   * @param {number} [count]
   */
  getMappedRange(first = 0, count) {
    const { offset, size } = this.#range(first, count);
    const mapping = this.#mapping;
    if (!mapping) throw operationError("the buffer is not mapped");
    const range = `the range of ${size} bytes at offset ${offset}`;
    if (offset % 8 !== 0 || size % 4 !== 0) {
      throw operationError(`${range} needs a multiple of 4 bytes at a multiple of 8`);
    }
    if (offset < mapping.offset || offset + size > mapping.offset + mapping.size) {
      throw operationError(`${range} is not within the mapped one`);
    }
    if (mapping.ranges.some((it) => offset < it.offset + it.size && it.offset < offset + size)) {
      throw operationError(`${range} overlaps one that was returned before`);
    }
    const copy = addon.allocate(size);
    const { calls, handle } = nativeOf(this);
    const get = mapping.mode === READ ? calls.GetConstMappedRange : calls.GetMappedRange;
    const address = size === 0 ? 0 : call(get, handle, offset, size);
    if (size !== 0 && address === 0) throw operationError(`${range} is not available`);
    if (size !== 0 && !mapping.isZero) addon.read(address, new Uint8Array(copy));
    mapping.ranges.push({ offset, size, address, copy });
    return copy;
  }

  /** @returns {undefined} */
  unmap() {
    if (this.mapState === "unmapped") return;
    const written = this.#mapping?.mode === WRITE ? this.#mapping.ranges : [];
    const kept = written.filter(({ copy, size }) => copy.byteLength === size);
    for (const { copy, size, address } of kept) {
      if (size !== 0) addon.write(new Uint8Array(copy), address);
    }
    this.#endMapping();
    const { calls, handle } = nativeOf(this);
    call(calls.Unmap, handle);
    if (kept.length < written.length) {
      throw new TypeError("a mapped range was transferred, so its contents were not written");
    }
  }

  /** @returns {undefined} */
  destroy() {
    this.#endMapping();
    const { calls, handle } = nativeOf(this);
    call(calls.Destroy, handle);
    this.#unweigh();
  }

  /**
   * @param {unknown} first
   * @param {unknown} count
   */
  #range(first, count) {
    const offset = toU64(first);
    const size = toSize(count);
    return { offset, size: size < 0 ? Math.max(this.#size - offset, 0) : size };
  }

  #endMapping() {
    this.#pending?.(new DOMException("the buffer was unmapped or destroyed", "AbortError"));
    for (const { copy } of this.#mapping?.ranges ?? []) addon.detach(copy);
    this.#pending = this.#mapping = undefined;
    this.#untrack();
  }

  #track() {
    contextOf(this).mapped.add((this.#tracked ??= new WeakRef(this)));
  }

  #untrack() {
    if (this.#tracked) contextOf(this).mapped.delete(this.#tracked);
  }
}
