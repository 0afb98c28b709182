import * as arena from "./arena.js";
import * as descriptors from "./descriptors.js";
import { byteRange, toArray, toSize, toU64, toView } from "./idl.js";
import { call, callWith } from "./library.js";
import { kinds, request } from "./native.js";
import { contextOf, GPUObject, handleOf, nativeOf } from "./object.js";
import { addressOf, putAll, scoped } from "./types.js";

const { calls } = kinds.Queue;

/** @implements {Omit<globalThis.GPUQueue, "__brand">} */
export class GPUQueue extends GPUObject {
  get #handle() {
    return nativeOf(this).handle;
  }

  /** @type {globalThis.GPUQueue["submit"]} */
  submit(commandBuffers) {
    scoped(contextOf(this).features, () => {
      const items = toArray(commandBuffers);
      call(
        calls.Submit,
        this.#handle,
        items.length,
        arena.base + putAll(descriptors.CommandBuffer, items),
      );
    });
  }

  /** @type {globalThis.GPUQueue["onSubmittedWorkDone"]} */
  onSubmittedWorkDone() {
    return new Promise((resolve) => {
      request(
        contextOf(this).queue,
        (token) => call(calls.OnSubmittedWorkDone, this.#handle, token),
        () => resolve(undefined),
      );
    });
  }

  /** @type {globalThis.GPUQueue["writeBuffer"]} */
  writeBuffer(buffer, bufferOffset, data, dataOffset = 0, count) {
    const target = handleOf(buffer, kinds.Buffer);
    const to = toU64(bufferOffset);
    const view = toView(data);
    const { offset, size } = byteRange(view, toU64(dataOffset), toSize(count));
    callWith(view, calls.WriteBuffer, this.#handle, target, to, offset, size);
  }

  /** @type {globalThis.GPUQueue["writeTexture"]} */
  writeTexture(destination, data, dataLayout, size) {
    scoped(contextOf(this).features, () => {
      const to = addressOf(descriptors.TexelCopyTextureInfo, destination);
      const view = toView(data);
      const layout = addressOf(descriptors.TexelCopyBufferLayout, dataLayout);
      const extent = addressOf(descriptors.Extent3D, size);
      callWith(view, calls.WriteTexture, this.#handle, to, 0, view.byteLength, layout, extent);
    });
  }

  /** @type {globalThis.GPUQueue["copyExternalImageToTexture"]} */
  copyExternalImageToTexture() {
    throw new TypeError("Node has no images, videos or canvases to copy: use writeTexture");
  }
}
