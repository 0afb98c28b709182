import { GPUAdapter } from "./adapter.js";
import { addon } from "./addon.js";
import { InstanceDescriptor, RequestAdapterOptions } from "./descriptors.js";
import { FeatureLevel } from "./enums.js";
import { checkInternal, INTERNAL } from "./idl.js";
import { identifier, languageFeaturesOf, WGSLLanguageFeatures } from "./info.js";
import { call, library } from "./library.js";
import { kinds, Native, request } from "./native.js";
import { addressOf, scoped } from "./types.js";

/** @import { Options } from "./options.js" */

const { constants } = addon;

/** @implements {Omit<globalThis.GPU, "__brand">} */
export class GPU {
  #source;
  #options;
  #languageFeatures;

  /**
   * @param {symbol} key
   * @param {Options} options
   */
  constructor(key, options) {
    checkInternal(key);
    const { isWgpuNative } = library;
    const requiredFeatures = isWgpuNative ? [] : [constants.InstanceFeatureName_TimedWaitAny];
    const instance = scoped(new Set(), () =>
      call(addon.functions.CreateInstance, addressOf(InstanceDescriptor, { requiredFeatures })),
    );
    if (instance === 0) throw new Error(`${library.path} could not create an instance`);
    const native = new Native(kinds.Instance, instance).ownedBy(this);
    this.#source = /** @type {const} */ ({ owner: this, instance, device: 0, lane: instance });
    this.#options = options;
    const names = isWgpuNative ? [] : languageFeaturesOf(native);
    this.#languageFeatures = new WGSLLanguageFeatures(INTERNAL, names);
  }

  get wgslLanguageFeatures() {
    return this.#languageFeatures;
  }

  /** @returns {GPUTextureFormat} */
  getPreferredCanvasFormat() {
    return "bgra8unorm";
  }

  /**
   * @param {GPURequestAdapterOptions} [options]
   * @returns {Promise<any>}
   */
  async requestAdapter(options) {
    const { featureLevel = "core", powerPreference, forceFallbackAdapter } = options ?? {};
    if (!FeatureLevel.values.has(`${featureLevel}`)) return null;
    // Every adapter has the core features, which a request for fewer may be given.
    const asked = { powerPreference, forceFallbackAdapter };
    const wanted = this.#options.adapter;
    if (wanted === undefined) {
      const adapter = await this.#request(asked);
      if (adapter instanceof GPUAdapter) return adapter;
      if (!forceFallbackAdapter) console.warn(`WebGPU has no adapter: ${adapter}`);
      return null;
    }
    // webgpu.h cannot list adapters, so these are all that there is to choose from.
    const found = new Set();
    for (const each of [asked, { powerPreference: "low-power" }, { forceFallbackAdapter: true }]) {
      const adapter = await this.#request(each);
      if (!(adapter instanceof GPUAdapter)) continue;
      if (adapter.info.device.includes(identifier(wanted))) return adapter;
      found.add(adapter.info.device);
    }
    throw new Error(`no adapter's name has '${wanted}' in it. There are: ${[...found].join(", ")}`);
  }

  /**
   * @param {object} options
   * @returns {Promise<GPUAdapter | string>} An adapter, or why there is none.
   */
  #request(options) {
    return new Promise((resolve) =>
      scoped(new Set(), () => {
        const backendType = this.#options.backend;
        const address = addressOf(RequestAdapterOptions, { ...options, backendType });
        request(
          this.#source,
          (token) =>
            call(kinds.Instance.calls.RequestAdapter, this.#source.instance, address, token),
          (status, handle, message) => {
            const isFound = status === constants.RequestAdapterStatus_Success;
            resolve(isFound ? new GPUAdapter(INTERNAL, this.#source, handle) : message);
          },
        );
      }),
    );
  }
}
