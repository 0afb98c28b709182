import { createRequire } from "node:module";

/**
 * The native part, from addon/module.cpp. Handles and pointers are addresses.
 *
 * @typedef {object} Addon
 * @property {Record<string, number>} functions
 * @property {Record<string, number>} constants
 * @property {Record<string, number>} layout
 * @property {(path: string, receiver: Function, calls: Float64Array) => number} load
 *   Returns a session.
 * @property {(session: number) => number} isWgpuNative
 * @property {(session: number, count: number, bytes?: ArrayBufferView) => number} run
 *   Makes the first `count` calls, and returns the last one's result.
 * @property {(session: number, lane: number, instance: number, device: number, future: number) => void} wait
 * @property {(session: number, descriptor: number, token: number) => void} listen
 *   Fills in the callbacks of a device's descriptor.
 * @property {(session: number, handle: number, release: number) => void} adopt
 *   Has that function called on the handle if this thread ends.
 * @property {(session: number, handle: number) => void} forget
 * @property {(memory: ArrayBufferView) => number} address
 * @property {(stringView: number) => string} readText
 * @property {(from: number, to: ArrayBufferView) => void} read
 * @property {(from: ArrayBufferView, to: number) => void} write
 * @property {(size: number) => ArrayBuffer} allocate Zeros, which postMessage cannot take away.
 * @property {(buffer: ArrayBuffer) => void} detach
 * @property {(bytes: number) => void} account Tells the garbage collector of memory it cannot see.
 */

/** @type {Addon} */
export const addon = createRequire(import.meta.url)("../bin/halyard.node");
