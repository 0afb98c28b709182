import { spawnSync } from "node:child_process";

export const entry = `${process.env.HALYARD_NODE_PACKAGE}/index.js`;
export const { create, globals } = await import(entry);
Object.assign(globalThis, globals);

export const gpu = create([]);

export async function openDevice(descriptor) {
  return (await gpu.requestAdapter()).requestDevice(descriptor);
}

/** The message of the validation error that `body` causes, or null. */
export async function errorOf(device, body) {
  device.pushErrorScope("validation");
  body();
  return (await device.popErrorScope())?.message ?? null;
}

export const readable = (device, size) =>
  device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });

export async function wordsOf(buffer) {
  await buffer.mapAsync(GPUMapMode.READ);
  const words = [...new Uint32Array(buffer.getMappedRange())];
  buffer.unmap();
  return words;
}

/** Runs a module that has `create` and `device`, in a process of its own. */
export function runProgram(body, options = []) {
  const program = `
    import { create, globals } from ${JSON.stringify(entry)};
    Object.assign(globalThis, globals);
    const device = await (await create(${JSON.stringify(options)}).requestAdapter()).requestDevice();
    ${body}`;
  return spawnSync(process.execPath, ["--expose-gc", "--input-type=module", "--eval", program], {
    encoding: "utf8",
    timeout: 120_000,
  });
}
