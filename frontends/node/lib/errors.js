// What WebGPU reports errors with.

import { addon } from "./addon.js";
import { checkInternal, INTERNAL } from "./idl.js";

export class GPUError {
  #message;

  /**
   * @param {symbol} key
   * @param {string} message
   */
  constructor(key, message) {
    checkInternal(key);
    this.#message = `${message}`;
  }

  get message() {
    return this.#message;
  }

  [Symbol.for("nodejs.util.inspect.custom")]() {
    return `${this.constructor.name}: ${this.#message}`;
  }
}

export class GPUValidationError extends GPUError {
  /** @param {string} message */
  constructor(message) {
    super(INTERNAL, message);
  }
}

export class GPUOutOfMemoryError extends GPUError {
  /** @param {string} message */
  constructor(message) {
    super(INTERNAL, message);
  }
}

export class GPUInternalError extends GPUError {
  /** @param {string} message */
  constructor(message) {
    super(INTERNAL, message);
  }
}

/**
 * @param {number} type A WGPUErrorType.
 * @param {string} message
 */
export function errorOf(type, message) {
  if (type === addon.constants.ErrorType_Validation) return new GPUValidationError(message);
  if (type === addon.constants.ErrorType_OutOfMemory) return new GPUOutOfMemoryError(message);
  return new GPUInternalError(message);
}

export class GPUPipelineError extends DOMException {
  #reason;

  /**
   * @param {string | undefined} message
   * @param {GPUPipelineErrorInit} options
   */
  constructor(message, options) {
    const { reason } = options;
    if (reason !== "validation" && reason !== "internal") {
      throw new TypeError(`'${reason}' is not a GPUPipelineErrorReason`);
    }
    super(message, "GPUPipelineError");
    this.#reason = reason;
  }

  get reason() {
    return this.#reason;
  }
}

export class GPUUncapturedErrorEvent extends Event {
  #error;

  /**
   * @param {string} type
   * @param {{ error: GPUError, cancelable?: boolean }} init
   */
  constructor(type, init) {
    const { error } = init;
    if (!(error instanceof GPUError)) throw new TypeError("its error is not a GPUError");
    super(type, init);
    this.#error = error;
  }

  get error() {
    return this.#error;
  }
}
