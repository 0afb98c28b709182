import "@webgpu/types";

/**
 * Returns what a browser has as `navigator.gpu`. Each option is `name=value`:
 * - `adapter=NAME` takes the adapter that has NAME in its name;
 * - `backend=NAME` takes only adapters of that API, such as `vulkan`;
 * - `library=PATH` loads another webgpu.h library in place of Halyard's.
 */
export declare function create(options?: string[]): GPU;

/** WebGPU's classes and constants, for `Object.assign(globalThis, globals)`. */
export declare const globals: object;
