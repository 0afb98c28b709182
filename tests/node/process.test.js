// What a program sees of the package's threads, its memory and its libraries.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { entry, runProgram } from "./setup.js";

/** Defines `buffer`, to which the GPU is still busy writing 7. */
const BUSY = `
  const code = \`@group(0) @binding(0) var<storage, read_write> it: u32;
    @compute @workgroup_size(1) fn main() {
      var x = it;
      for (var i = 0; i < 60000; i++) { x = x * x + 3; }
      it = select(7u, 8u, x == 1);
    }\`;
  const compute = { module: device.createShaderModule({ code }) };
  const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute });
  const resource = { buffer: device.createBuffer({ size: 4, usage: 0x84 }) };
  const buffer = device.createBuffer({ size: 4, usage: 0x9 });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  const layout = pipeline.getBindGroupLayout(0);
  pass.setBindGroup(0, device.createBindGroup({ layout, entries: [{ binding: 0, resource }] }));
  for (let index = 0; index < 1000; ++index) pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(resource.buffer, buffer);
  device.queue.submit([encoder.finish()]);`;

const PRINT = `buffer.mapAsync(1).then(() => console.log(new Uint32Array(buffer.getMappedRange())[0]));`;

function outputOf(body, options) {
  const { status, signal, stdout, stderr } = runProgram(body, options);
  assert.deepEqual([status, signal], [0, null], stderr);
  return stdout.trim();
}

test("the process waits for a promise, and not for a device to be lost", () => {
  assert.equal(outputOf(`device.lost.then(() => console.log("lost")); ${BUSY} ${PRINT}`), "7");
});

test("the event loop sleeps while the GPU works", () => {
  const count = `
    const { createHook } = await import("node:async_hooks");
    let tasks = 0;
    createHook({ before: () => ++tasks }).enable();
    await device.queue.onSubmittedWorkDone();
    console.log(tasks < 10);`;
  assert.equal(outputOf(BUSY + count), "true");
});

test("the process can exit while a promise is pending", (context) => {
  // Without its cache, lavapipe is still compiling the shader by then.
  process.env.MESA_SHADER_CACHE_DISABLE = "true";
  context.after(() => delete process.env.MESA_SHADER_CACHE_DISABLE);
  assert.equal(outputOf(`${BUSY} ${PRINT} process.exit();`), "");
});

test("a worker can be ended while a promise is pending", () => {
  const worker = `
    import { parentPort } from "node:worker_threads";
    import { create } from ${JSON.stringify(`file://${entry}`)};
    const device = await (await create().requestAdapter()).requestDevice();
    ${BUSY}
    buffer.mapAsync(1);
    parentPort.postMessage(0);`;
  const url = JSON.stringify(`data:text/javascript,${encodeURIComponent(worker)}`);
  const main = `
    const { Worker } = await import("node:worker_threads");
    const worker = new Worker(new URL(${url}), { execArgv: [] });
    await new Promise((resolve) => worker.once("message", resolve));
    await worker.terminate();`;
  assert.equal(outputOf(main + BUSY + PRINT), "7");
});

test("a worker that ends leaves no thread behind", () => {
  const worker = `import { create } from ${JSON.stringify(`file://${entry}`)};
    const device = await (await create().requestAdapter()).requestDevice();
    globalThis.kept = device.createBuffer({ size: 4, usage: 8 });`;
  const url = JSON.stringify(`data:text/javascript,${encodeURIComponent(worker)}`);
  const main = `
    const { Worker } = await import("node:worker_threads");
    const { readdirSync } = await import("node:fs");
    const counts = [];
    for (let round = 0; round < 8; ++round) {
      await new Promise((done) => new Worker(new URL(${url}), { execArgv: [] }).on("exit", done));
      counts.push(readdirSync("/proc/self/task").length);
    }
    console.log(counts[7] - counts[0] < 7);`;
  assert.equal(outputOf(main), "true");
});

test("promises that are ready at once leave the event loop its turns", () => {
  const body = `let turns = 0;
    const count = () => setImmediate(() => count(++turns)).unref();
    count();
    for (let round = 0; round < 100; ++round) await device.queue.onSubmittedWorkDone();
    console.log(turns >= 99);`;
  assert.equal(outputOf(body), "true");
});

test("a mapped range's copy is freed as it is unmapped", () => {
  const body = `for (let round = 0; round < 100; ++round) {
      const buffer = device.createBuffer({ size: 16 << 20, usage: 1, mappedAtCreation: true });
      new Uint8Array(buffer.getMappedRange()).fill(1);
      buffer.destroy();
    }
    console.log(process.memoryUsage.rss() < 2 ** 30);`;
  assert.equal(outputOf(body), "true");
});

test("the package can be evaluated twice on one thread, as test runners do", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "halyard"));
  context.after(() => rmSync(folder, { recursive: true }));
  for (const name of ["lib", "index.js", "package.json"]) {
    cpSync(join(entry, "..", name), join(folder, name), { recursive: true });
  }
  symlinkSync(join(entry, "../bin"), join(folder, "bin"));
  const second = `const again = await import(${JSON.stringify(join(folder, "index.js"))});
    const other = await (await again.create().requestAdapter()).requestDevice();
    await other.queue.onSubmittedWorkDone();`;
  assert.equal(outputOf(second + BUSY + PRINT), "7");
});

test("an error in a program's last call is reported, unless a listener prevents that", () => {
  const mistake = `const pass = device.createCommandEncoder().beginComputePass({ label: "late" });
    pass.end();
    pass.dispatchWorkgroups(1);`;
  assert.match(runProgram(mistake).stderr, /GPUValidationError: .*'late'/);
  const { stdout, stderr } = runProgram(`${mistake}
    device.onuncapturederror = (event) => {
      event.preventDefault();
      console.log(event.error instanceof GPUValidationError);
    };`);
  assert.deepEqual([stdout, stderr], ["true\n", ""]);
});

test("buffers and devices that are dropped are freed", () => {
  const body = `
    const data = new Uint8Array(16 << 20).fill(1);
    let most = 0;
    for (let round = 0; round < 150; ++round) {
      device.queue.writeBuffer(device.createBuffer({ size: data.length, usage: 8 }), 0, data);
      await device.queue.onSubmittedWorkDone();
      most = Math.max(most, process.memoryUsage.rss());
    }
    const { readdirSync } = await import("node:fs");
    const threads = () => readdirSync("/proc/self/task").length;
    const before = threads();
    for (let round = 0; round < 10; ++round) await (await create().requestAdapter()).requestDevice();
    const opened = threads();
    for (let round = 0; round < 100 && threads() > before; ++round) {
      await new Promise((resolve) => setTimeout(resolve, 20));
      gc();
    }
    console.log(most < 2 ** 30, opened > before, threads() <= before);`;
  assert.equal(outputOf(body), "true true true");
});

test("another webgpu.h library can be loaded", () => {
  const scope = `device.pushErrorScope("internal"); await device.popErrorScope();`;
  assert.equal(outputOf(scope + BUSY + PRINT, [`library=${process.env.HALYARD_WGPU_NATIVE}`]), "7");
  assert.match(runProgram("", ["library=absent.so"]).stderr, /absent\.so/);
  assert.match(runProgram("", ["library=libm.so.6"]).stderr, /not a webgpu\.h library/);
});

test("the tarball works by itself, through require and import", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "halyard é "));
  context.after(() => rmSync(folder, { recursive: true }));
  const run = (...command) =>
    execFileSync(command[0], command.slice(1), { cwd: folder, encoding: "utf8", stdio: "pipe" });
  writeFileSync(join(folder, "package.json"), "{}");
  const tarball = run("npm", "pack", "--silent", process.env.HALYARD_NODE_PACKAGE).trim();
  run("npm", "install", "--prefer-offline", "--no-audit", `webgpu@file:${tarball}`);
  const program = `(async () => {
    const { create } = await import("webgpu");
    if (create !== require("webgpu").create) process.exit(1);
    const device = await (await create([]).requestAdapter()).requestDevice();
    ${BUSY} ${PRINT}
  })()`;
  assert.equal(run(process.execPath, "--eval", program), "7\n");
  const bin = join(folder, "node_modules/webgpu/bin");
  for (const name of readdirSync(bin)) {
    const paths = run("readelf", "--dynamic", join(bin, name)).match(/(?<=path: \[).*(?=\])/g);
    assert.deepEqual(paths, ["$ORIGIN"], name);
  }
  assert.match(readFileSync(join(bin, "../NOTICE"), "utf8"), /naga/);
});
