// Shader modules and pipelines.

import { CompilationMessageType } from "./enums.js";
import { INTERNAL, toU32 } from "./idl.js";
import { GPUCompilationInfo, GPUCompilationMessage } from "./info.js";
import { call, library } from "./library.js";
import { kinds, Native, request } from "./native.js";
import { contextOf, GPUObject, nativeOf } from "./object.js";
import { GPUBindGroupLayout } from "./resources.js";
import { messagesFor } from "./wgpu-native.js";

/** @import { Context } from "./object.js" */

/**
 * The library counts bytes of UTF-8, and JavaScript counts units of UTF-16.
 * @param {Buffer} code
 * @param {any[]} values The members of a WGPUCompilationMessage.
 */
function messageOf(code, [message, type, lineNum, column, start, size]) {
  /** @type {(from: number, to: number) => number} */
  const units = (from, to) => code.toString("utf8", from, to).length;
  return {
    message,
    type: CompilationMessageType.name(type),
    lineNum,
    linePos: column === 0 ? 0 : units(start - column + 1, start) + 1,
    offset: units(0, start),
    length: units(start, start + size),
  };
}

/** @implements {Omit<globalThis.GPUShaderModule, "__brand">} */
export class GPUShaderModule extends GPUObject {
  #code;

  /**
   * @param {symbol} key
   * @param {Context} context
   * @param {Native} native
   * @param {GPUShaderModuleDescriptor} descriptor
   */
  constructor(key, context, native, descriptor) {
    super(key, context, native, descriptor);
    this.#code = `${descriptor.code}`;
  }

  /** @returns {Promise<globalThis.GPUCompilationInfo>} */
  async getCompilationInfo() {
    const values = library.isWgpuNative
      ? messagesFor(contextOf(this).owner, this.#code)
      : this.#messages();
    const messages = (await values).map((it) => new GPUCompilationMessage(INTERNAL, it));
    return new GPUCompilationInfo(INTERNAL, { messages: Object.freeze(messages) });
  }

  /** @returns {Promise<ReturnType<typeof messageOf>[]>} */
  #messages() {
    const { calls, handle } = nativeOf(this);
    return new Promise((resolve) =>
      request(
        contextOf(this),
        (token) => call(calls.GetCompilationInfo, handle, token),
        (_status, ...values) => {
          const code = Buffer.from(this.#code);
          const messages = [];
          while (values.length > 0) messages.push(messageOf(code, values.splice(0, 6)));
          resolve(messages);
        },
      ),
    );
  }
}

/** @implements {GPUPipelineBase} */
class Pipeline extends GPUObject {
  /**
   * @param {number} index
   * @returns {any}
   */
  getBindGroupLayout(index) {
    const { calls, handle } = nativeOf(this);
    const layout = call(calls.GetBindGroupLayout, handle, toU32(index));
    const native = new Native(kinds.BindGroupLayout, layout);
    return new GPUBindGroupLayout(INTERNAL, contextOf(this), native, undefined);
  }
}

export class GPUComputePipeline extends Pipeline {}
export class GPURenderPipeline extends Pipeline {}
