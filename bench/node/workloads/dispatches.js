// Small dependent dispatches, each with its own pass and a new bind group, as ML runtimes make them.

import { readFileSync } from "node:fs";

import { bufferOf, openDevice, readBack } from "./common.js";

const ITEMS = 1024;

/**
 * @param {GPU} gpu
 * @param {import("../workloads.js").Settings} settings
 * @param {number} submissions
 * @returns {Promise<import("../workloads.js").Running>}
 */
export async function start(gpu, { small }, submissions) {
  const dispatches = small ? 40 : 400;
  const device = await openDevice(gpu);
  const step = readFileSync(new URL("../../shaders/step.wgsl", import.meta.url), "utf8");
  const module = device.createShaderModule({ code: `const salt = 7u; const rounds = 1u; ${step}` });
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
  const layout = pipeline.getBindGroupLayout(0);
  const numbers = Uint32Array.from({ length: ITEMS }, (_, index) => index);
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC;
  const [input, ...pair] = [0, 1, 2].map(() => bufferOf(device, usage, numbers));

  return {
    frame() {
      for (let step = 0; step < dispatches;) {
        const encoder = device.createCommandEncoder();
        for (const end = step + dispatches / submissions; step < end; ++step) {
          const entries = [
            { binding: 0, resource: { buffer: step === 0 ? input : pair[step % 2] } },
            { binding: 1, resource: { buffer: pair[(step + 1) % 2] } },
          ];
          const pass = encoder.beginComputePass();
          pass.setPipeline(pipeline);
          pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
          pass.dispatchWorkgroups(ITEMS / 256);
          pass.end();
        }
        device.queue.submit([encoder.finish()]);
      }
      return device.queue.onSubmittedWorkDone();
    },
    result: () => readBack(device, pair[0]),
  };
}
