// The memory in which C structs are built for one call. It is a stack, as a descriptor's getter
// may itself call WebGPU.

import { addon } from "./addon.js";

/** Only the pages that are written to take memory. */
const CAPACITY = 32 << 20;

const bytes = Buffer.alloc(CAPACITY);
export const words = new Uint32Array(bytes.buffer);
export const floats = new Float32Array(bytes.buffer);
export const doubles = new Float64Array(bytes.buffer);
/** The address of offset 0. */
export const base = addon.address(bytes);

let top = 0;

/** @returns {number} What to give `restore`, to free all that is allocated from now on. */
export const mark = () => top;

/** @param {number} earlier */
export function restore(earlier) {
  top = earlier;
}

/** @param {number} size */
function reserve(size) {
  if (size > CAPACITY - top) throw new RangeError("a descriptor may take at most 32 MiB");
  const at = top;
  top += (size + 7) & ~7;
  return at;
}

/**
 * @param {number} size
 * @returns {number} The offset of that many zeros.
 */
export function allocate(size) {
  const at = reserve(size);
  for (let word = at >> 2, end = top >> 2; word < end; ++word) words[word] = 0;
  return at;
}

/**
 * @param {number} at
 * @param {number} value A pointer or a 64-bit integer. -1 has all bits set.
 */
export function put64(at, value) {
  words[at >> 2] = value;
  words[(at >> 2) + 1] = Math.floor(value / 2 ** 32);
}

/** @param {number} at */
export const get64 = (at) => words[at >> 2] + words[(at >> 2) + 1] * 2 ** 32;

/**
 * @param {number} at The offset of a WGPUStringView.
 * @param {string} text
 */
export function putText(at, text) {
  const size = Buffer.byteLength(text);
  const data = reserve(size + 1);
  bytes.write(text, data, size);
  bytes[data + size] = 0;
  put64(at, base + data);
  put64(at + 8, size);
}
