import { addon } from "./addon.js";
import * as arena from "./arena.js";
import { DeviceDescriptor } from "./descriptors.js";
import { DeviceListener, GPUDevice } from "./device.js";
import { checkInternal, INTERNAL, operationError, toArray, toU64 } from "./idl.js";
import { featuresOf, GPUSupportedLimits, infoOf, limitsOf, stageLimits } from "./info.js";
import { call, library } from "./library.js";
import { kinds, Native, request } from "./native.js";
import { put, scoped } from "./types.js";

/**
 * Checks the names of the limits, and folds those of single stages into the ones that they equal.
 * @param {GPUDeviceDescriptor["requiredLimits"]} requested
 */
function limitsFrom(requested) {
  /** @type {Record<string, number>} */
  const limits = {};
  for (const [name, value] of Object.entries(requested ?? {})) {
    if (value === undefined) continue;
    const number = toU64(value);
    if (!Object.keys(GPUSupportedLimits.prototype).includes(name)) {
      throw operationError(`there is no limit '${name}'`);
    }
    const same = /** @type {Record<string, string>} */ (stageLimits)[name] ?? name;
    limits[same] = Math.max(limits[same] ?? 0, number);
  }
  return limits;
}

const consumed = () => operationError("an adapter gives one device: request another adapter");

/** @implements {Omit<globalThis.GPUAdapter, "__brand">} */
export class GPUAdapter {
  #native;
  #source;
  #features;
  #limits;
  #info;
  #isConsumed = false;

  /**
   * @param {symbol} key
   * @param {{ owner: object, instance: number, device: 0, lane: number }} source
   * @param {number} handle
   */
  constructor(key, source, handle) {
    checkInternal(key);
    this.#native = new Native(kinds.Adapter, handle).ownedBy(this);
    this.#source = source;
    this.#features = featuresOf(this.#native);
    this.#limits = limitsOf(this.#native);
    this.#info = infoOf(this.#native);
  }

  get features() {
    return this.#features;
  }

  get limits() {
    return this.#limits;
  }

  get info() {
    return this.#info;
  }

  /**
   * @param {GPUDeviceDescriptor} [descriptor]
   * @returns {Promise<any>}
   */
  requestDevice(descriptor) {
    return new Promise((resolve, reject) =>
      scoped(this.#features, () => {
        const requiredFeatures = toArray(descriptor?.requiredFeatures ?? []);
        const lacking = requiredFeatures.filter((name) => !this.#features.has(name));
        if (lacking.length > 0)
          throw new TypeError(`the adapter lacks the feature '${lacking[0]}'`);
        const given = { label: descriptor?.label, defaultQueue: descriptor?.defaultQueue };
        const requiredLimits = limitsFrom(descriptor?.requiredLimits);
        const at = put(DeviceDescriptor, { ...given, requiredFeatures, requiredLimits });
        if (this.#isConsumed) throw consumed();
        const listener = new DeviceListener();
        addon.listen(library.session, arena.base + at, listener.token);
        const { calls, handle } = this.#native;
        request(
          this.#source,
          (token) => call(calls.RequestDevice, handle, arena.base + at, token),
          (status, device, message) => {
            const isOpen = status === addon.constants.RequestDeviceStatus_Success;
            if (isOpen && !this.#isConsumed) {
              this.#isConsumed = true;
              return resolve(new GPUDevice(INTERNAL, this, this.#source, device, listener, given));
            }
            listener.stop();
            if (isOpen) call(kinds.Device.calls.Release, device); // An earlier request succeeded.
            reject(isOpen ? consumed() : operationError(message));
          },
        );
      }),
    );
  }
}
