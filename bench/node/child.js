// child.js LIBRARY WORKLOAD SETTINGS: runs one workload, and prints a Report as its last line.

import { setImmediate } from "node:timers/promises";

import { workloads } from "./workloads.js";

const [library, name, given] = process.argv.slice(2);
const settings = JSON.parse(given);

const path = library === "dawn" ? "webgpu" : `${process.env.HALYARD_NODE_PACKAGE}/index.js`;
/** @type {typeof import("webgpu")} */
const { create, globals } = await import(path);
const gpu = create([]);
Object.assign(globalThis, globals);
Object.defineProperty(globalThis, "navigator", { value: { gpu, userAgent: "Node" } });

// Libraries open their own devices, and most only log an error.
const { requestDevice } = GPUAdapter.prototype;
let adapter = "";
GPUAdapter.prototype.requestDevice = async function (descriptor) {
  adapter = this.info.device;
  const device = await requestDevice.call(this, descriptor);
  device.addEventListener("uncapturederror", ({ error }) => {
    console.error(error.message);
    process.exit(1);
  });
  return device;
};

const workload = await workloads[name].start(gpu, settings);
/** @type {{ wall: number[], host: number[] }} */
const times = { wall: [], host: [] };
let frames = 0;

/**
 * @param {number} least Frames.
 * @param {number} ms
 */
async function runFrames(least, ms) {
  times.wall = [];
  times.host = [];
  for (const end = performance.now() + ms; times.wall.length < least || performance.now() < end;) {
    const began = performance.now();
    const done = workload.frame(++frames);
    times.host.push(performance.now() - began);
    await done;
    times.wall.push(performance.now() - began);
    await setImmediate();
  }
}

await runFrames(3, settings.small ? 0 : 1500); // Shaders and JavaScript are compiled meanwhile.
await runFrames(5, settings.small ? 0 : 1500);
await workload.frame(0);
const result = [...(await workload.result())];
process.stdout.write(`\n${JSON.stringify({ adapter, ...times, result })}`, () => process.exit());
