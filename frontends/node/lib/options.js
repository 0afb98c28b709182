import { fileURLToPath } from "node:url";

import { BackendType } from "./enums.js";
import { toArray } from "./idl.js";

/**
 * @typedef {object} Options
 * @property {string} library The path of a webgpu.h library.
 * @property {string} [backend]
 * @property {string} [adapter] Part of its name.
 */

const OWN = ["library", "backend", "adapter"];
/** Those that set up Dawn itself. They have no effect. */
const DAWNS = ["enable-dawn-features", "disable-dawn-features", "dlldir", "verbose"];

/**
 * @param {Iterable<string>} flags Each is `name=value`.
 * @returns {Options}
 */
export function parseOptions(flags) {
  /** @type {Options & Record<string, string>} */
  const options = {
    library: fileURLToPath(new URL("../bin/libhalyard_webgpu.so", import.meta.url)),
  };
  for (const flag of toArray(flags)) {
    const [, name, value] = /^([^=]*)=?(.*)$/s.exec(flag) ?? [];
    if (OWN.includes(name)) {
      options[name] = value;
    } else if (!DAWNS.includes(name)) {
      throw new TypeError(`the option '${flag}' does not start with ${OWN.join("= or ")}=`);
    }
  }
  if (options.backend !== undefined) {
    const short = { vk: "vulkan", d3d: "d3d12", gl: "opengl", gles: "opengles" };
    const name = options.backend.toLowerCase();
    options.backend = /** @type {Record<string, string>} */ (short)[name] ?? name;
    BackendType.value(options.backend);
  }
  return options;
}
