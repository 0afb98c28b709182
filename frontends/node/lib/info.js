// The interfaces that only hold what the library has said.

import { inspect } from "node:util";

import { addon } from "./addon.js";
import * as arena from "./arena.js";
import * as descriptors from "./descriptors.js";
import { checkInternal, INTERNAL } from "./idl.js";
import { call } from "./library.js";
import { scoped } from "./types.js";

/** @import { Native } from "./native.js" */
/** @import { Struct } from "./types.js" */

/**
 * Makes a class with a read-only attribute for each name.
 * @template Values
 * @param {string} name
 * @param {string[]} attributes
 * @returns {new (key: symbol, values: Omit<Values, "__brand">) => Values}
 */
function record(name, attributes) {
  class Record {
    #values;

    /**
     * @param {symbol} key
     * @param {any} values
     */
    constructor(key, values) {
      checkInternal(key);
      this.#values = values;
    }

    static {
      Object.defineProperty(this, "name", { value: name });
      for (const attribute of attributes) {
        Object.defineProperty(this.prototype, attribute, {
          configurable: true,
          /** @this {Record} */
          get() {
            return this.#values[attribute];
          },
        });
      }
    }
  }
  return /** @type {any} */ (Record);
}

/** The limits that only compatibility mode sets apart, and what each equals outside it. */
export const stageLimits = {
  maxStorageBuffersInVertexStage: "maxStorageBuffersPerShaderStage",
  maxStorageBuffersInFragmentStage: "maxStorageBuffersPerShaderStage",
  maxStorageTexturesInVertexStage: "maxStorageTexturesPerShaderStage",
  maxStorageTexturesInFragmentStage: "maxStorageTexturesPerShaderStage",
};

/** @type {ReturnType<typeof record<globalThis.GPUSupportedLimits>>} */
export const GPUSupportedLimits = record("GPUSupportedLimits", [
  ...descriptors.limitNames,
  ...Object.keys(stageLimits),
]);

/** @type {ReturnType<typeof record<globalThis.GPUAdapterInfo>>} */
export const GPUAdapterInfo = record("GPUAdapterInfo", [
  "vendor",
  "architecture",
  "device",
  "description",
  "subgroupMinSize",
  "subgroupMaxSize",
  "isFallbackAdapter",
]);

/** @type {ReturnType<typeof record<globalThis.GPUDeviceLostInfo>>} */
export const GPUDeviceLostInfo = record("GPUDeviceLostInfo", ["reason", "message"]);

/** @type {ReturnType<typeof record<globalThis.GPUCompilationInfo>>} */
export const GPUCompilationInfo = record("GPUCompilationInfo", ["messages"]);

/** @type {ReturnType<typeof record<globalThis.GPUCompilationMessage>>} */
export const GPUCompilationMessage = record("GPUCompilationMessage", [
  "message",
  "type",
  "lineNum",
  "linePos",
  "offset",
  "length",
]);

/** @implements {ReadonlySet<string>} */
class NameSet {
  #names;

  /**
   * @param {symbol} key
   * @param {(string | undefined)[]} names Those that JavaScript has no word for are undefined.
   */
  constructor(key, names) {
    checkInternal(key);
    this.#names = new Set(names.filter((name) => name !== undefined));
  }

  get size() {
    return this.#names.size;
  }

  /** @param {string} name */
  has(name) {
    return this.#names.has(`${name}`);
  }

  keys() {
    return this.#names.keys();
  }

  values() {
    return this.#names.values();
  }

  entries() {
    return this.#names.entries();
  }

  [Symbol.iterator]() {
    return this.#names.values();
  }

  /**
   * @param {(value: string, key: string, set: ReadonlySet<string>) => void} visit
   * @param {unknown} [receiver]
   */
  forEach(visit, receiver) {
    for (const name of this.#names) visit.call(receiver, name, name, this);
  }

  [inspect.custom]() {
    return this.#names;
  }
}

export class GPUSupportedFeatures extends NameSet {}
export class WGSLLanguageFeatures extends NameSet {}

/**
 * Calls a function that fills in a struct.
 * @param {Struct} type
 * @param {number} index
 * @param {number} handle
 * @param {number} [free] The function that frees the struct's members.
 */
function query(type, index, handle, free) {
  return scoped(new Set(), () => {
    const at = arena.allocate(type.size);
    call(index, handle, arena.base + at);
    const values = type.read(at);
    if (free !== undefined) call(free, arena.base + at);
    return values;
  });
}

/** @param {Native} native An adapter or a device. */
export function featuresOf({ calls, handle }) {
  const free = addon.functions.SupportedFeaturesFreeMembers;
  const { features } = query(descriptors.SupportedFeatures, calls.GetFeatures, handle, free);
  return new GPUSupportedFeatures(INTERNAL, features);
}

/** @param {Native} native An adapter or a device. */
export function limitsOf({ calls, handle }) {
  const limits = query(descriptors.Limits, calls.GetLimits, handle);
  for (const [name, same] of Object.entries(stageLimits)) limits[name] = limits[same];
  return new GPUSupportedLimits(INTERNAL, limits);
}

/**
 * A name as GPUAdapterInfo has it: in lower case, with hyphens between its words.
 * @param {string} name
 */
export const identifier = (name) => (name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");

/** @param {Native} adapter */
export function infoOf({ calls, handle }) {
  const free = addon.functions.AdapterInfoFreeMembers;
  const info = query(descriptors.AdapterInfo, calls.GetInfo, handle, free);
  for (const key of ["vendor", "architecture", "device"]) info[key] = identifier(info[key]);
  info.isFallbackAdapter = info.adapterType === addon.constants.AdapterType_CPU;
  return new GPUAdapterInfo(INTERNAL, info);
}

/** @param {Native} instance */
export function languageFeaturesOf({ calls, handle }) {
  const type = descriptors.SupportedWGSLLanguageFeatures;
  const free = addon.functions.SupportedWGSLLanguageFeaturesFreeMembers;
  return query(type, calls.GetWGSLLanguageFeatures, handle, free).features;
}
