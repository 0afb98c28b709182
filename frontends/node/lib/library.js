// Calls of the webgpu.h library. Crossing into native code costs more than most encoder commands
// do, so those that return nothing wait in a list, and are made in order before any other call.

import { setImmediate } from "node:timers";

import { addon } from "./addon.js";

/** A function's index and seven arguments, as addon/calls.hpp describes. */
const CALL_SIZE = 8;
const calls = new Float64Array(1024 * CALL_SIZE);
let end = 0;

/** The dynamic offsets of the calls that wait. */
const offsets = new Uint32Array(4096);
const offsetsAddress = addon.address(offsets);
let offsetsEnd = 0;

let isFlushDue = false;

/** @type {Map<number, (...values: any[]) => void>} */
const listeners = new Map();
let lastToken = 0;

export const library = { path: "", session: 0, isWgpuNative: false };

/** @param {string} path */
export function load(path) {
  if (library.path === path) return;
  if (library.path !== "") {
    throw new Error(`cannot load ${path}, as the package already uses ${library.path}`);
  }
  // Node delivers up to a thousand callbacks in one turn of its loop, which would starve timers.
  /** @type {(token: number, ...values: unknown[]) => void} */
  const receive = (token, ...values) => setImmediate(() => listeners.get(token)?.(...values));
  library.session = addon.load(path, receive, calls);
  library.isWgpuNative = addon.isWgpuNative(library.session) === 1;
  library.path = path;
}

/** @param {ArrayBufferView} [bytes] */
function flush(bytes) {
  const count = end / CALL_SIZE;
  end = offsetsEnd = 0;
  return addon.run(library.session, count, bytes);
}

function flushLate() {
  isFlushDue = false;
  if (end !== 0) flush();
}

/** @param {number} index */
function append(index, a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0) {
  const at = end;
  calls[at] = index;
  calls[at + 1] = a;
  calls[at + 2] = b;
  calls[at + 3] = c;
  calls[at + 4] = d;
  calls[at + 5] = e;
  calls[at + 6] = f;
  calls[at + 7] = g;
  end = at + CALL_SIZE;
}

/**
 * Makes a call now. A function of webgpu.h takes numbers only.
 * @param {number} index
 */
export function call(index, a = 0, b = 0, c = 0, d = 0, e = 0, f = 0) {
  append(index, a, b, c, d, e, f);
  return flush();
}

/**
 * The same, for a function whose `const void*` is an offset in `bytes`.
 * @param {ArrayBufferView} bytes
 * @param {number} index
 */
export function callWith(bytes, index, a = 0, b = 0, c = 0, d = 0, e = 0, f = 0) {
  append(index, a, b, c, d, e, f);
  return flush(bytes);
}

/**
 * Makes a call before the next that is not deferred, and at the latest in a microtask. Its
 * arguments may not point into the arena.
 * @param {number} index
 */
export function defer(index, a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0) {
  append(index, a, b, c, d, e, f, g);
  if (end === calls.length) {
    flush();
  } else if (!isFlushDue) {
    isFlushDue = true;
    queueMicrotask(flushLate);
  }
}

/**
 * Defers a call of SetBindGroup.
 * @param {number} index
 * @param {number} encoder
 * @param {number} slot
 * @param {number} group
 * @param {ArrayLike<number>} values
 * @param {number} first
 * @param {number} given How many of `values` are the dynamic offsets.
 */
export function deferWithOffsets(index, encoder, slot, group, values, first, given) {
  const count = Math.min(given, offsets.length); // No layout has nearly so many.
  if (count > offsets.length - offsetsEnd) flush();
  const at = offsetsEnd;
  for (let each = 0; each < count; ++each) offsets[at + each] = values[first + each];
  offsetsEnd += count;
  defer(index, encoder, slot, group, count, offsetsAddress + 4 * at);
}

/**
 * Registers functions that get the arguments of callbacks.
 * @param {...(...values: any[]) => void} receivers
 * @returns {number} The first one's token. The others have the next ones.
 */
export function listen(...receivers) {
  for (const receiver of receivers) listeners.set(++lastToken, receiver);
  return lastToken - receivers.length + 1;
}

/** @param {number} token */
export function stopListening(token) {
  listeners.delete(token);
}
