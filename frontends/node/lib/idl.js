// Web IDL's conversions of arguments, and its rules for interfaces.

import { inspect } from "node:util";
import { isAnyArrayBuffer } from "node:util/types";

/** A failed conversion. Each dictionary on the way out adds a member's name to its message. */
export class ConversionError extends TypeError {}

/**
 * @param {unknown} value
 * @param {number} least
 * @param {number} most
 */
function enforceRange(value, least, most) {
  const number = Math.trunc(+(/** @type {number} */ (value)));
  if (number >= least && number <= most) return number + 0;
  throw new ConversionError(`${String(value)} is not an integer from ${least} to ${most}`);
}

/** @type {(value: any) => number} */
export const toU32 = (value) =>
  typeof value === "number" && value >>> 0 === value ? value : enforceRange(value, 0, 2 ** 32 - 1);

/** @type {(value: any) => number} */
export const toI32 = (value) => enforceRange(value, -(2 ** 31), 2 ** 31 - 1);

/** @type {(value: any) => number} */
export const toU64 = (value) => enforceRange(value, 0, Number.MAX_SAFE_INTEGER);

/** @type {(value: any) => number} An optional size, which is -1 if it is absent. */
export const toSize = (value) => (value === undefined ? -1 : toU64(value));

/** @type {(value: any) => number} */
export function toDouble(value) {
  const number = +value;
  if (Number.isFinite(number)) return number;
  throw new ConversionError(`${String(value)} is not a finite number`);
}

/** @type {(value: any) => number} */
export function toFloat(value) {
  const number = Math.fround(value);
  if (Number.isFinite(number)) return number;
  throw new ConversionError(`${String(value)} is not a finite 32-bit float`);
}

/** @type {(value: any) => string} */
export const toText = (value) => `${value}`.toWellFormed();

/** @param {any} value */
export const isSequence = (value) =>
  typeof value === "object" && value !== null && value[Symbol.iterator] !== undefined;

/** @type {(value: any) => any[]} */
export function toArray(value) {
  if (Array.isArray(value)) return value;
  if (isSequence(value)) return [...value];
  throw new ConversionError(`${String(value)} is not a sequence`);
}

/** @type {(value: any) => ArrayBufferView & { BYTES_PER_ELEMENT?: number }} */
export function toView(value) {
  if (ArrayBuffer.isView(value)) return value;
  if (isAnyArrayBuffer(value)) return new Uint8Array(value);
  throw new ConversionError("the data is not an ArrayBuffer, a typed array or a DataView");
}

/** @param {string} message */
export const operationError = (message) => new DOMException(message, "OperationError");

/**
 * The bytes that a call's `dataOffset` and `size` select. Both count elements of the view.
 * @param {ArrayBufferView & { BYTES_PER_ELEMENT?: number }} view
 * @param {number} first
 * @param {number} count -1 for the rest.
 */
export function byteRange(view, first, count) {
  const element = view.BYTES_PER_ELEMENT ?? 1;
  const offset = first * element;
  const size = count < 0 ? view.byteLength - offset : count * element;
  if (size < 0 || offset + size > view.byteLength) {
    throw operationError(`the range from byte ${offset} is not within the data`);
  }
  if (size % 4 !== 0) throw operationError(`the size, ${size} bytes, is not a multiple of 4`);
  return { offset, size };
}

/** Given to the constructors that programs may not call. */
export const INTERNAL = Symbol("internal");

/** @param {unknown} key */
export function checkInternal(key) {
  if (key !== INTERNAL) throw new TypeError("Illegal constructor");
}

/**
 * @this {Record<string, unknown>}
 * @param {number} depth
 * @param {import("node:util").InspectOptions} options
 */
function show(depth, options) {
  /** @type {Record<string, unknown>} */
  const attributes = {};
  for (const name in this) if (typeof this[name] !== "function") attributes[name] = this[name];
  return `${this.constructor.name} ${inspect(attributes, { ...options, depth: depth ?? 2 })}`;
}

/**
 * Makes a class's members enumerable, gives it its tag, and has console.log show its attributes.
 * @param {Function} type
 */
export function defineInterface(type) {
  const builtIn = [Object, EventTarget, Event, DOMException].map((it) => it.prototype);
  for (let it = type.prototype; !builtIn.includes(it); it = Object.getPrototypeOf(it)) {
    for (const name of Object.getOwnPropertyNames(it)) {
      if (name !== "constructor") Object.defineProperty(it, name, { enumerable: true });
    }
  }
  const tag = { value: type.name, configurable: true };
  Object.defineProperty(type.prototype, Symbol.toStringTag, tag);
  if (
    (type.prototype instanceof EventTarget || !(inspect.custom in type.prototype)) &&
    !(type.prototype instanceof Error)
  ) {
    Object.defineProperty(type.prototype, inspect.custom, { value: show });
  }
}
