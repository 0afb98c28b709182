// The encoders of passes and bundles.

import { isUint32Array } from "node:util/types";

import * as arena from "./arena.js";
import { Color, RenderBundle, RenderBundleDescriptor } from "./descriptors.js";
import { IndexFormat } from "./enums.js";
import { byteRange, toArray, toFloat, toI32, toSize, toU32, toU64, toView } from "./idl.js";
import { call, callWith, defer, deferWithOffsets } from "./library.js";
import { kinds } from "./native.js";
import { callWithText, contextOf, GPUObject, handleOf, handleOrNull, nativeOf } from "./object.js";
import { creator, GPURenderBundle } from "./resources.js";
import { addressOf, putAll, scoped } from "./types.js";

/** @implements {GPUDebugCommandsMixin} */
export class Encoder extends GPUObject {
  /** @type {GPUDebugCommandsMixin["pushDebugGroup"]} */
  pushDebugGroup(label) {
    const { calls, handle } = nativeOf(this);
    callWithText(calls.PushDebugGroup, handle, `${label}`);
  }

  /** @type {GPUDebugCommandsMixin["popDebugGroup"]} */
  popDebugGroup() {
    const { calls, handle } = nativeOf(this);
    defer(calls.PopDebugGroup, handle);
  }

  /** @type {GPUDebugCommandsMixin["insertDebugMarker"]} */
  insertDebugMarker(label) {
    const { calls, handle } = nativeOf(this);
    callWithText(calls.InsertDebugMarker, handle, `${label}`);
  }
}

/** @implements {GPUBindingCommandsMixin} */
class BindingEncoder extends Encoder {
  /**
   * @param {number} index
   * @param {GPUBindGroup | null | undefined} bindGroup
   * @param {Iterable<number>} [offsets]
   * @param {number} [start]
   * @param {number} [length]
   * @returns {undefined}
   */
  setBindGroup(index, bindGroup, offsets, start, length) {
    const { calls, handle } = nativeOf(this);
    const slot = toU32(index);
    const group = handleOrNull(bindGroup, kinds.BindGroup);
    if (offsets === undefined) {
      defer(calls.SetBindGroup, handle, slot, group);
    } else if (start === undefined) {
      const values = offsets instanceof Uint32Array ? offsets : toArray(offsets).map(toU32);
      deferWithOffsets(calls.SetBindGroup, handle, slot, group, values, 0, values.length);
    } else {
      if (!isUint32Array(offsets)) throw new TypeError("the offsets are not a Uint32Array");
      const first = toU64(start);
      const count = toU32(length);
      if (first + count > offsets.length) {
        throw new RangeError(`${count} offsets from ${first} are not among ${offsets.length}`);
      }
      deferWithOffsets(calls.SetBindGroup, handle, slot, group, offsets, first, count);
    }
  }

  /** @type {GPUBindingCommandsMixin["setImmediates"]} */
  setImmediates(rangeOffset, data, dataOffset = 0, dataSize) {
    const { calls, handle } = nativeOf(this);
    const to = toU32(rangeOffset);
    const view = toView(data);
    const { offset, size } = byteRange(view, toU64(dataOffset), toSize(dataSize));
    callWith(view, calls.SetImmediates, handle, to, offset, size);
  }
}

/** @implements {Omit<globalThis.GPUComputePassEncoder, "__brand">} */
export class GPUComputePassEncoder extends BindingEncoder {
  /** @type {globalThis.GPUComputePassEncoder["setPipeline"]} */
  setPipeline(pipeline) {
    const { calls, handle } = nativeOf(this);
    defer(calls.SetPipeline, handle, handleOf(pipeline, kinds.ComputePipeline));
  }

  /** @type {globalThis.GPUComputePassEncoder["dispatchWorkgroups"]} */
  dispatchWorkgroups(x, y = 1, z = 1) {
    const { calls, handle } = nativeOf(this);
    defer(calls.DispatchWorkgroups, handle, toU32(x), toU32(y), toU32(z));
  }

  /** @type {globalThis.GPUComputePassEncoder["dispatchWorkgroupsIndirect"]} */
  dispatchWorkgroupsIndirect(buffer, offset) {
    const { calls, handle } = nativeOf(this);
    defer(calls.DispatchWorkgroupsIndirect, handle, handleOf(buffer, kinds.Buffer), toU64(offset));
  }

  /** @type {globalThis.GPUComputePassEncoder["end"]} */
  end() {
    const { calls, handle } = nativeOf(this);
    defer(calls.End, handle);
  }
}

/** @implements {GPURenderCommandsMixin} */
class RenderEncoder extends BindingEncoder {
  /** @type {GPURenderCommandsMixin["setPipeline"]} */
  setPipeline(pipeline) {
    const { calls, handle } = nativeOf(this);
    defer(calls.SetPipeline, handle, handleOf(pipeline, kinds.RenderPipeline));
  }

  /** @type {GPURenderCommandsMixin["setIndexBuffer"]} */
  setIndexBuffer(buffer, format, offset = 0, size) {
    const { calls, handle } = nativeOf(this);
    const from = handleOf(buffer, kinds.Buffer);
    defer(
      calls.SetIndexBuffer,
      handle,
      from,
      IndexFormat.value(format),
      toU64(offset),
      toSize(size),
    );
  }

  /** @type {GPURenderCommandsMixin["setVertexBuffer"]} */
  setVertexBuffer(slot, buffer, offset = 0, size) {
    const { calls, handle } = nativeOf(this);
    const from = handleOrNull(buffer, kinds.Buffer);
    defer(calls.SetVertexBuffer, handle, toU32(slot), from, toU64(offset), toSize(size));
  }

  /** @type {GPURenderCommandsMixin["draw"]} */
  draw(count, instances = 1, first = 0, firstInstance = 0) {
    const { calls, handle } = nativeOf(this);
    defer(calls.Draw, handle, toU32(count), toU32(instances), toU32(first), toU32(firstInstance));
  }

  /** @type {GPURenderCommandsMixin["drawIndexed"]} */
  drawIndexed(count, instances = 1, first = 0, baseVertex = 0, firstInstance = 0) {
    const { calls, handle } = nativeOf(this);
    // prettier-ignore
    defer(calls.DrawIndexed, handle, toU32(count), toU32(instances), toU32(first),
      toI32(baseVertex), toU32(firstInstance));
  }

  /** @type {GPURenderCommandsMixin["drawIndirect"]} */
  drawIndirect(buffer, offset) {
    const { calls, handle } = nativeOf(this);
    defer(calls.DrawIndirect, handle, handleOf(buffer, kinds.Buffer), toU64(offset));
  }

  /** @type {GPURenderCommandsMixin["drawIndexedIndirect"]} */
  drawIndexedIndirect(buffer, offset) {
    const { calls, handle } = nativeOf(this);
    defer(calls.DrawIndexedIndirect, handle, handleOf(buffer, kinds.Buffer), toU64(offset));
  }
}

/** @implements {Omit<globalThis.GPURenderPassEncoder, "__brand">} */
export class GPURenderPassEncoder extends RenderEncoder {
  /** @type {globalThis.GPURenderPassEncoder["setViewport"]} */
  setViewport(x, y, width, height, minDepth, maxDepth) {
    const { calls, handle } = nativeOf(this);
    // prettier-ignore
    defer(calls.SetViewport, handle, toFloat(x), toFloat(y), toFloat(width), toFloat(height),
      toFloat(minDepth), toFloat(maxDepth));
  }

  /** @type {globalThis.GPURenderPassEncoder["setScissorRect"]} */
  setScissorRect(x, y, width, height) {
    const { calls, handle } = nativeOf(this);
    defer(calls.SetScissorRect, handle, toU32(x), toU32(y), toU32(width), toU32(height));
  }

  /** @type {globalThis.GPURenderPassEncoder["setBlendConstant"]} */
  setBlendConstant(color) {
    const { calls, handle } = nativeOf(this);
    scoped(contextOf(this).features, () =>
      call(calls.SetBlendConstant, handle, addressOf(Color, color)),
    );
  }

  /** @type {globalThis.GPURenderPassEncoder["setStencilReference"]} */
  setStencilReference(reference) {
    const { calls, handle } = nativeOf(this);
    defer(calls.SetStencilReference, handle, toU32(reference));
  }

  /** @type {globalThis.GPURenderPassEncoder["beginOcclusionQuery"]} */
  beginOcclusionQuery(index) {
    const { calls, handle } = nativeOf(this);
    defer(calls.BeginOcclusionQuery, handle, toU32(index));
  }

  /** @type {globalThis.GPURenderPassEncoder["endOcclusionQuery"]} */
  endOcclusionQuery() {
    const { calls, handle } = nativeOf(this);
    defer(calls.EndOcclusionQuery, handle);
  }

  /** @type {globalThis.GPURenderPassEncoder["executeBundles"]} */
  executeBundles(bundles) {
    const { calls, handle } = nativeOf(this);
    const items = toArray(bundles);
    scoped(contextOf(this).features, () =>
      call(calls.ExecuteBundles, handle, items.length, arena.base + putAll(RenderBundle, items)),
    );
  }

  /** @type {globalThis.GPURenderPassEncoder["end"]} */
  end() {
    const { calls, handle } = nativeOf(this);
    defer(calls.End, handle);
  }
}

const finishBundle = creator(
  GPURenderBundle,
  kinds.RenderBundleEncoder.calls.Finish,
  RenderBundleDescriptor,
);

/** @implements {Omit<globalThis.GPURenderBundleEncoder, "__brand">} */
export class GPURenderBundleEncoder extends RenderEncoder {
  /** @type {globalThis.GPURenderBundleEncoder["finish"]} */
  finish(descriptor) {
    return finishBundle(contextOf(this), handleOf(this, kinds.RenderBundleEncoder), descriptor);
  }
}
