import assert from "node:assert/strict";
import { test } from "node:test";

import { errorOf, openDevice, readable, wordsOf } from "./setup.js";

const device = await openDevice();

const mapped = (of, size) =>
  of.createBuffer({ size, usage: GPUBufferUsage.MAP_READ, mappedAtCreation: true });

test("what is written to ranges arrives, and unmapping detaches them", async () => {
  const buffer = mapped(device, 16);
  const ranges = [buffer.getMappedRange(0, 4), buffer.getMappedRange(8)];
  new Uint32Array(ranges[0])[0] = 1;
  new Uint32Array(ranges[1]).set([3, 4]);
  assert.throws(() => buffer.getMappedRange(8, 4), { name: "OperationError", message: /overlaps/ });
  buffer.unmap();
  assert.deepEqual([ranges[0].byteLength, ranges[1].byteLength], [0, 0]);
  assert.deepEqual(await wordsOf(buffer), [1, 0, 3, 4]);
});

test("writing to a range that is mapped for reading changes nothing", async () => {
  const buffer = readable(device, 4);
  await buffer.mapAsync(GPUMapMode.READ);
  new Uint32Array(buffer.getMappedRange())[0] = 9;
  buffer.unmap();
  assert.deepEqual(await wordsOf(buffer), [0]);
});

test("a range cannot be transferred away from its buffer", async () => {
  const buffer = mapped(device, 4);
  const range = buffer.getMappedRange();
  new Uint32Array(range)[0] = 5;
  try {
    structuredClone(range, { transfer: [range] }); // Node 20 copies it.
  } catch (error) {
    assert.equal(error.name, "DataCloneError");
  }
  buffer.unmap();
  assert.deepEqual(await wordsOf(buffer), [5]);
});

test("destroying a device ends its mappings, and resolves lost", async () => {
  const doomed = await openDevice();
  const range = mapped(doomed, 4).getMappedRange();
  const waiting = readable(doomed, 4).mapAsync(GPUMapMode.READ);
  doomed.destroy();
  assert.equal(range.byteLength, 0);
  await assert.rejects(waiting, { name: "AbortError" });
  assert.equal((await doomed.lost).reason, "destroyed");
});

test("a mapping can be given up and asked for again at once", async () => {
  const buffer = readable(device, 4);
  const first = buffer.mapAsync(GPUMapMode.READ);
  buffer.unmap();
  const second = buffer.mapAsync(GPUMapMode.READ);
  let third;
  const error = errorOf(device, () => (third = buffer.mapAsync(GPUMapMode.READ)));
  await assert.rejects(first, { name: "AbortError" });
  await assert.rejects(third, { name: "OperationError" });
  await second;
  assert.equal(buffer.mapState, "mapped");
  assert.ok(await error);
});

test("the queue's promises settle in the order that they were made", async () => {
  const settled = [];
  const all = Array.from({ length: 200 }, (_, index) => {
    const buffer = readable(device, 4096);
    device.queue.writeBuffer(buffer, 0, new Uint32Array(1024));
    const promise = index % 2 ? device.queue.onSubmittedWorkDone() : buffer.mapAsync(1);
    return promise.then(() => settled.push(index));
  });
  await Promise.all(all);
  assert.deepEqual(settled, [...all.keys()]);
});
