// Draws that are sorted into 4 states and 256 materials, over 64 meshes in random order. Each has
// its own uniforms at a dynamic offset. It is the scene of the C++ benchmark, with other numbers.

import { readFileSync } from "node:fs";

import { bufferOf, openDevice, readBack, seededRandom } from "./common.js";

const [STATES, MATERIALS, MESHES, SIDE, STRIDE] = [4, 256, 64, 16, 256];

/** @param {GPUDevice} device */
function makePipelines(device) {
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  const layouts = [
    [{ buffer: {} }],
    [{ texture: {} }, { sampler: {} }],
    [{ buffer: { hasDynamicOffset: true } }],
  ].map((slots) =>
    device.createBindGroupLayout({
      entries: slots.map((it, binding) => ({ binding, visibility, ...it })),
    }),
  );
  const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
  const code = readFileSync(new URL("../../shaders/frame.wgsl", import.meta.url), "utf8");
  const module = device.createShaderModule({ code });
  const pipelines = Array.from({ length: STATES }, (_, state) =>
    device.createRenderPipeline({
      layout,
      vertex: {
        module,
        buffers: [
          { arrayStride: 8, attributes: [{ shaderLocation: 0, offset: 0, format: "float32x2" }] },
        ],
      },
      primitive: { cullMode: state & 1 ? "back" : "none" },
      depthStencil: {
        format: "depth32float",
        depthWriteEnabled: true,
        depthCompare: state & 2 ? "less" : "less-equal",
      },
      fragment: { module, targets: [{ format: "rgba8unorm" }] },
    }),
  );
  /** @type {(index: number, ...resources: GPUBindingResource[]) => GPUBindGroup} */
  const group = (index, ...resources) =>
    device.createBindGroup({
      layout: layouts[index],
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });
  return { pipelines, group };
}

/**
 * @param {GPU} gpu
 * @param {import("../workloads.js").Settings} settings
 * @param {boolean} culls Each frame leaves out another twentieth of the draws.
 * @returns {Promise<import("../workloads.js").Running>}
 */
export async function start(gpu, { small }, culls) {
  const [count, size] = small ? [200, 64] : [10_000, 1024];
  const device = await openDevice(gpu);
  const random = seededRandom();
  const { pipelines, group } = makePipelines(device);
  const { RENDER_ATTACHMENT, COPY_SRC, COPY_DST, TEXTURE_BINDING } = GPUTextureUsage;
  /** @type {(side: number, format: GPUTextureFormat, usage: number) => GPUTexture} */
  const square = (side, format, usage) =>
    device.createTexture({ size: [side, side], format, usage });

  const sampler = device.createSampler();
  const materials = Array.from({ length: MATERIALS }, () => {
    const texture = square(SIDE, "rgba8unorm", TEXTURE_BINDING | COPY_DST);
    const texels = Uint8Array.from({ length: 4 * SIDE * SIDE }, () => 128 * random());
    device.queue.writeTexture({ texture }, texels, { bytesPerRow: 4 * SIDE }, [SIDE, SIDE]);
    return group(1, texture.createView(), sampler);
  });
  const meshes = Array.from({ length: MESHES }, (_, mesh) => {
    const [x, y] = [(9 + (mesh % 8)) / SIDE, (9 + (mesh >> 3)) / SIDE];
    return {
      vertices: bufferOf(device, GPUBufferUsage.VERTEX, Float32Array.of(0, 0, x, 0, x, y, 0, y)),
      indices: bufferOf(device, GPUBufferUsage.INDEX, Uint16Array.of(0, 1, 2, 0, 2, 3)),
    };
  });
  const objects = new Float32Array((count * STRIDE) / 4);
  const draws = Array.from({ length: count }, (_, index) => {
    const [x, y] = [0, 1].map(() => (2 * Math.floor(random() * (size - SIDE))) / size - 1);
    const side = (2 * SIDE) / size;
    objects.set([x, y, side, side, 1, 1, 1, 1, 0.2, 0, 0, 0, random()], (index * STRIDE) / 4);
    return {
      pipeline: pipelines[Math.floor((index * STATES) / count)],
      material: materials[Math.floor((index * MATERIALS) / count)],
      mesh: meshes[Math.floor(random() * MESHES)],
    };
  });
  const camera = bufferOf(device, GPUBufferUsage.UNIFORM, new Float32Array(4));
  const cameraGroup = group(0, { buffer: camera });
  const objectGroup = group(2, {
    buffer: bufferOf(device, GPUBufferUsage.UNIFORM, objects),
    size: 64,
  });
  const target = square(size, "rgba8unorm", RENDER_ATTACHMENT | COPY_SRC);
  /** @type {GPURenderPassDescriptor} */
  const descriptor = {
    colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }],
    depthStencilAttachment: {
      view: square(size, "depth32float", RENDER_ATTACHMENT).createView(),
      depthClearValue: 1,
      depthLoadOp: "clear",
      depthStoreOp: "store",
    },
  };
  const offsets = Uint32Array.from(draws, (_, index) => index * STRIDE);

  return {
    frame(number) {
      device.queue.writeBuffer(camera, 0, Float32Array.of(0, (number % 32) / 255, 0, 0));
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass(descriptor);
      pass.setBindGroup(0, cameraGroup);
      const key = Math.imul(2 * number + 1, 2654435761);
      let last;
      for (let index = 0; index < count; ++index) {
        if (culls && (Math.imul(index + 1, key) >>> 16) % 20 === 0) continue;
        const draw = draws[index];
        if (draw.pipeline !== last?.pipeline) pass.setPipeline(draw.pipeline);
        if (draw.material !== last?.material) pass.setBindGroup(1, draw.material);
        if (draw.mesh !== last?.mesh) {
          pass.setVertexBuffer(0, draw.mesh.vertices);
          pass.setIndexBuffer(draw.mesh.indices, "uint16");
        }
        pass.setBindGroup(2, objectGroup, offsets, index, 1);
        pass.drawIndexed(6);
        last = draw;
      }
      pass.end();
      device.queue.submit([encoder.finish()]);
      return device.queue.onSubmittedWorkDone();
    },
    result: () => readBack(device, target),
  };
}
