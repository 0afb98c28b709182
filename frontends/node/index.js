import { GPUAdapter } from "./lib/adapter.js";
import { GPUBuffer } from "./lib/buffer.js";
import { GPUCommandEncoder } from "./lib/command-encoder.js";
import { GPUDevice } from "./lib/device.js";
import { flags } from "./lib/enums.js";
import * as errors from "./lib/errors.js";
import { GPU } from "./lib/gpu.js";
import { checkInternal, defineInterface, INTERNAL } from "./lib/idl.js";
import * as info from "./lib/info.js";
import { load } from "./lib/library.js";
import { parseOptions } from "./lib/options.js";
import * as passes from "./lib/passes.js";
import * as pipelines from "./lib/pipelines.js";
import { GPUQueue } from "./lib/queue.js";
import * as resources from "./lib/resources.js";

/** Node has no canvas. Programs that test for this class find it, as they do with Dawn. */
class GPUCanvasContext {
  constructor() {
    checkInternal(undefined);
  }
}

const exported = {
  ...{ GPU, GPUAdapter, GPUBuffer, GPUCanvasContext, GPUCommandEncoder, GPUDevice, GPUQueue },
  ...errors,
  ...info,
  ...passes,
  ...pipelines,
  ...resources,
};
const interfaces = Object.entries(exported).filter(([name]) => /^(GPU|WGSL)/.test(name));
for (const [, type] of interfaces) defineInterface(/** @type {Function} */ (type));

/** @type {object} */
export const globals = { ...Object.fromEntries(interfaces), ...flags };

/**
 * @param {string[]} [options]
 * @returns {globalThis.GPU}
 */
export function create(options = []) {
  const parsed = parseOptions(options);
  load(parsed.library);
  return /** @type {any} */ (new GPU(INTERNAL, parsed));
}
