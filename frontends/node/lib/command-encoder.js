import * as descriptors from "./descriptors.js";
import { toSize, toU32, toU64 } from "./idl.js";
import { call, defer } from "./library.js";
import { kinds } from "./native.js";
import { contextOf, handleOf, nativeOf } from "./object.js";
import { Encoder, GPUComputePassEncoder, GPURenderPassEncoder } from "./passes.js";
import { creator, GPUCommandBuffer } from "./resources.js";
import { addressOf, scoped } from "./types.js";

/** @import { Type } from "./types.js" */

const { Extent3D, TexelCopyBufferInfo, TexelCopyTextureInfo } = descriptors;
const { calls } = kinds.CommandEncoder;

const beginRenderPass = creator(
  GPURenderPassEncoder,
  calls.BeginRenderPass,
  descriptors.RenderPassDescriptor,
);
const beginComputePass = creator(
  GPUComputePassEncoder,
  calls.BeginComputePass,
  descriptors.ComputePassDescriptor,
);
const finish = creator(GPUCommandBuffer, calls.Finish, descriptors.CommandBufferDescriptor);

/** @implements {Omit<globalThis.GPUCommandEncoder, "__brand">} */
export class GPUCommandEncoder extends Encoder {
  get #handle() {
    return nativeOf(this).handle;
  }

  /** @type {globalThis.GPUCommandEncoder["beginRenderPass"]} */
  beginRenderPass(descriptor) {
    return beginRenderPass(contextOf(this), this.#handle, descriptor);
  }

  /** @type {globalThis.GPUCommandEncoder["beginComputePass"]} */
  beginComputePass(descriptor) {
    return beginComputePass(contextOf(this), this.#handle, descriptor);
  }

  /**
   * @param {GPUBuffer} source
   * @param {any[]} rest (sourceOffset, destination, destinationOffset, size) or (destination, size)
   * @returns {undefined}
   */
  copyBufferToBuffer(source, ...rest) {
    const [from, target, to, size] = rest.length > 2 ? rest : [0, rest[0], 0, rest[1]];
    const read = handleOf(source, kinds.Buffer);
    const offset = toU64(from);
    const written = handleOf(target, kinds.Buffer);
    const count = size === undefined ? Math.max(source.size - offset, 0) : toU64(size);
    defer(calls.CopyBufferToBuffer, this.#handle, read, offset, written, toU64(to), count);
  }

  /** @type {globalThis.GPUCommandEncoder["copyBufferToTexture"]} */
  copyBufferToTexture(source, target, size) {
    this.#copy(
      calls.CopyBufferToTexture,
      TexelCopyBufferInfo,
      source,
      TexelCopyTextureInfo,
      target,
      size,
    );
  }

  /** @type {globalThis.GPUCommandEncoder["copyTextureToBuffer"]} */
  copyTextureToBuffer(source, target, size) {
    this.#copy(
      calls.CopyTextureToBuffer,
      TexelCopyTextureInfo,
      source,
      TexelCopyBufferInfo,
      target,
      size,
    );
  }

  /** @type {globalThis.GPUCommandEncoder["copyTextureToTexture"]} */
  copyTextureToTexture(source, target, size) {
    this.#copy(
      calls.CopyTextureToTexture,
      TexelCopyTextureInfo,
      source,
      TexelCopyTextureInfo,
      target,
      size,
    );
  }

  /** @type {globalThis.GPUCommandEncoder["clearBuffer"]} */
  clearBuffer(buffer, offset = 0, size) {
    defer(
      calls.ClearBuffer,
      this.#handle,
      handleOf(buffer, kinds.Buffer),
      toU64(offset),
      toSize(size),
    );
  }

  /** @type {globalThis.GPUCommandEncoder["resolveQuerySet"]} */
  resolveQuerySet(querySet, first, count, target, offset) {
    // prettier-ignore
    defer(calls.ResolveQuerySet, this.#handle, handleOf(querySet, kinds.QuerySet), toU32(first),
      toU32(count), handleOf(target, kinds.Buffer), toU64(offset));
  }

  /** @type {globalThis.GPUCommandEncoder["finish"]} */
  finish(descriptor) {
    return finish(contextOf(this), this.#handle, descriptor);
  }

  /**
   * @param {number} index
   * @param {Type} from
   * @param {unknown} source
   * @param {Type} to
   * @param {unknown} target
   * @param {unknown} size
   */
  #copy(index, from, source, to, target, size) {
    scoped(contextOf(this).features, () =>
      call(
        index,
        this.#handle,
        addressOf(from, source),
        addressOf(to, target),
        addressOf(Extent3D, size),
      ),
    );
  }
}
