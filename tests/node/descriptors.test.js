import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inspect } from "node:util";

import { create, errorOf, globals, gpu, openDevice, readable, wordsOf } from "./setup.js";

const device = await openDevice();
const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
const texture = { size: [4, 4], format: "rgba8unorm", usage: GPUTextureUsage.TEXTURE_BINDING };

test("every class and method of Dawn's package that the standard has is here", async () => {
  const types = readFileSync(new URL(import.meta.resolve("@webgpu/types/dist/index.d.ts")), "utf8");
  const isStandard = (name) => new RegExp(`\\b${name}\\b`).test(types);
  const dawn = Object.entries((await import("webgpu")).globals).filter(([it]) => isStandard(it));
  assert.ok(dawn.length > 35);
  for (const [name, theirs] of dawn) {
    assert.ok(name in globals, name);
    if (name === "GPUCanvasContext") continue;
    const members = Object.keys(theirs.prototype ?? {}).filter(isStandard);
    const lacking = members.filter((it) => !(it in globals[name].prototype));
    assert.deepEqual(lacking, [], name);
  }
});

test("a conversion that fails names the member", () => {
  const entries = [{ binding: 0, visibility: 1, buffer: { type: "constant" } }];
  for (const [call, message] of [
    [() => device.createBindGroupLayout({ entries }), /^entries\[0\]\.buffer\.type: 'constant' is/],
    [() => device.createBuffer({ usage: STORAGE }), /^size: it is required/],
    [() => device.createBuffer({ size: -1, usage: STORAGE }), /^size: -1 is not an integer/],
    [() => device.createTexture({ ...texture, size: [1, 1, 1, 1] }), /^size: it has 4 items/],
    [() => device.createTexture({ ...texture, format: "bc1-rgba-unorm" }), /needs the feature/],
    [() => device.createBindGroup({ layout: device.queue, entries }), /not a GPUBindGroupLayout/],
    [() => device.queue.submit([device.createCommandEncoder()]), /not a GPUCommandBuffer/],
    [() => device.createCommandEncoder().beginComputePass().dispatchWorkgroups(), /undefined/],
    [() => new GPUBuffer(), /Illegal constructor/],
    [() => create(["adaptor=x"]), /adaptor=x/],
  ]) {
    assert.throws(call, { name: "TypeError", message });
  }
});

test("attributes are the values after conversion", () => {
  const made = device.createTexture({ ...texture, size: new Set(["8", 2.9]), label: 7 });
  const { width, height, depthOrArrayLayers, dimension, label } = made;
  assert.deepEqual([width, height, depthOrArrayLayers, dimension, label], [8, 2, 1, "2d", "7"]);
});

test("console.log shows an object's attributes", () => {
  const buffer = device.createBuffer({ label: "ore", size: 8, usage: STORAGE });
  assert.match(inspect(buffer), /^GPUBuffer {.*size: 8.*label: 'ore'/s);
  assert.match(inspect(device), /^GPUDevice {.*maxBindGroups: 4/s);
});

test("a number that webgpu.h takes for an absent one is still out of range", async () => {
  const made = device.createTexture(texture);
  assert.match(await errorOf(device, () => made.createView({ mipLevelCount: 2 ** 32 - 1 })), /mip/);
});

test("labels reach messages whole, and can be changed", async () => {
  const buffer = device.createBuffer({ size: 4, usage: STORAGE, label: "poids é\0🙂" });
  const write = () => device.queue.writeBuffer(buffer, 0, new Uint32Array(1));
  assert.match(await errorOf(device, write), /'poids é\0🙂'/);
  buffer.label = "other";
  assert.match(await errorOf(device, write), /'other'/);
});

test("a descriptor's getter may itself make objects", async () => {
  const descriptor = {
    label: "outer",
    get size() {
      return device.createBuffer({ label: "inner, and longer", size: 12, usage: STORAGE }).size;
    },
    usage: 0,
  };
  assert.match(await errorOf(device, () => device.createBuffer(descriptor)), /'outer'/);
});

test("writeBuffer counts in elements, within any kind of view", async () => {
  const buffer = readable(device, 16);
  const shared = new SharedArrayBuffer(24);
  new Uint32Array(shared).set([1, 2, 3, 4, 5, 6]);
  device.queue.writeBuffer(buffer, 0, new Uint32Array(shared, 4), 1, 2);
  device.queue.writeBuffer(buffer, 8, new DataView(shared, 8, 8), 4);
  device.queue.writeBuffer(buffer, 12, shared, 20);
  assert.deepEqual(await wordsOf(buffer), [3, 4, 4, 6]);
  assert.throws(() => device.queue.writeBuffer(buffer, 0, shared, 20, 8), {
    name: "OperationError",
  });
});

test("thousands of commands keep their order and their dynamic offsets", async () => {
  const code = `@group(0) @binding(0) var<storage, read_write> it: u32;
    override step: u32;
    @compute @workgroup_size(1) fn main() { it += step; }`;
  const buffer = { type: "storage", hasDynamicOffset: true };
  const layout = device.createBindGroupLayout({ entries: [{ binding: 0, visibility: 4, buffer }] });
  const pipeline = await device.createComputePipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code }), constants: { step: 2 } },
  });
  const counts = device.createBuffer({ size: 768, usage: STORAGE | COPY_SRC | COPY_DST });
  const entries = [{ binding: 0, resource: { buffer: counts, size: 4 } }];
  const group = device.createBindGroup({ layout, entries });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  const offsets = new Uint32Array(2);
  for (let index = 0; index < 5000; ++index) {
    offsets[1] = 256 * (index % 3);
    if (index % 2) pass.setBindGroup(0, group, offsets, 1, 1);
    else pass.setBindGroup(0, group, [offsets[1]]);
    pass.dispatchWorkgroups(1);
  }
  pass.end();
  const result = readable(device, 768);
  encoder.copyBufferToBuffer(counts, result);
  device.queue.submit([encoder.finish()]);
  const words = await wordsOf(result);
  assert.deepEqual([words[0], words[64], words[128]], [3334, 3334, 3332]);
});

test("a shader's messages count in UTF-16", async () => {
  const code = "// 🙂\n/* é🙂 */ const x = nothing;";
  let module;
  assert.ok(await errorOf(device, () => (module = device.createShaderModule({ code }))));
  const [{ type, lineNum, linePos, offset, length }] = (await module.getCompilationInfo()).messages;
  assert.deepEqual([type, lineNum, code.substr(offset, length)], ["error", 2, "nothing"]);
  assert.equal(linePos, code.split("\n")[1].indexOf("nothing") + 1);
});

test("an adapter gives one device, with the limits that were asked for", async () => {
  const adapter = await gpu.requestAdapter();
  const ask = (requiredLimits) => adapter.requestDevice({ requiredLimits });
  const [, , { limits }] = await Promise.all([
    assert.rejects(ask({ maxBindGroups: 2 ** 32 + 4 }), { name: "OperationError" }),
    assert.rejects(ask({ maxPonies: 1 }), { name: "OperationError", message: /maxPonies/ }),
    ask({ maxStorageBuffersInFragmentStage: 9 }),
    assert.rejects(ask({}), { name: "OperationError", message: /one device/ }),
  ]);
  assert.deepEqual([limits.maxStorageBuffersPerShaderStage, limits.maxBindGroups], [9, 4]);
  await assert.rejects(ask({}), { name: "OperationError" });
});

test("an adapter can be chosen by name", async () => {
  const { device: name } = (await gpu.requestAdapter()).info;
  const chosen = create([`adapter=${name.slice(0, 5).toUpperCase()}`, "backend=vulkan"]);
  assert.equal((await chosen.requestAdapter()).info.device, name);
  await assert.rejects(create(["adapter=abacus"]).requestAdapter(), new RegExp(name));
});
