// Rules of the specification that wgpu's clients do not meet, as they run with its looser ones.

import assert from "node:assert/strict";
import { test } from "node:test";

import { errorOf, openDevice } from "./setup.js";

const device = await openDevice({ requiredFeatures: ["clip-distances", "bgra8unorm-storage"] });
const { RENDER_ATTACHMENT, TRANSIENT_ATTACHMENT, TEXTURE_BINDING, STORAGE_BINDING } =
  GPUTextureUsage;
const POSITION = "@vertex fn place() -> @builtin(position) vec4f { return vec4f(); }";

const accepts = async (body) => assert.equal(await errorOf(device, body), null);
const refuses = async (message, body) => assert.match(`${await errorOf(device, body)}`, message);

const texture = (format, usage, more) =>
  device.createTexture({ size: [4, 4], format, usage, ...more });

const layoutOf = (...entries) =>
  device.createBindGroupLayout({
    entries: entries.map((it, binding) => ({ binding, visibility: 6, ...it })),
  });

const groupOf = (entry, resource) =>
  device.createBindGroup({ layout: layoutOf(entry), entries: [{ binding: 0, resource }] });

function compute(code, entry, entryPoint) {
  const layout = entry
    ? device.createPipelineLayout({ bindGroupLayouts: [layoutOf(entry)] })
    : "auto";
  const module = device.createShaderModule({ code });
  return device.createComputePipeline({ layout, compute: { module, entryPoint } });
}

function render(code, format = "rgba8unorm", more = {}) {
  const module = device.createShaderModule({ code });
  const fragment = { module, targets: [{ format, writeMask: 0 }] };
  return device.createRenderPipeline({ layout: "auto", vertex: { module }, fragment, ...more });
}

const naming = (declaration) =>
  `@group(0) @binding(0) var it: ${declaration}; @compute @workgroup_size(1) fn main() { _ = it; }`;

function inPass(kind, descriptor, record) {
  const encoder = device.createCommandEncoder();
  const pass = encoder[`begin${kind}Pass`](descriptor);
  record?.(pass);
  pass.end();
  encoder.finish();
}

test("clip distances and built-in inputs take inter-stage variables", async () => {
  const shader = (count, output, input) => {
    const varyings = Array.from({ length: count }, (_, it) => `@location(${it}) v${it}: f32,`);
    return `enable clip_distances;
      struct Out { @builtin(position) at: vec4f, ${varyings.join("")} ${output} }
      struct In { @builtin(position) at: vec4f, ${varyings.join("")} ${input} }
      @vertex fn place() -> Out { return Out(); }
      @fragment fn shade(it: In) {}`;
  };
  const distances = "@builtin(clip_distances) clip: array<f32, 5>";
  const facing = "@builtin(front_facing) front: bool";
  await accepts(() => render(shader(14, distances, facing)));
  await refuses(/clip distances.* is 17/, () => render(shader(15, distances, "")));
  await accepts(() => render(shader(15, "", facing)));
  await refuses(/built-in ones is 17/, () => render(shader(16, "", facing)));
});

test("a pipeline may be multisampled for a format whose textures cannot be", async () => {
  const multisample = { count: 4 };
  await accepts(() => render(`${POSITION} @fragment fn shade() {}`, "rgba32uint", { multisample }));
  await refuses(/multisampling/, () =>
    texture("rgba32uint", RENDER_ATTACHMENT, { sampleCount: 4 }),
  );
});

test("a comparison sampler may be named and not used", () =>
  accepts(() => compute(naming("sampler_comparison"), { sampler: { type: "comparison" } })));

test("depth cannot be sampled through a layout's filtering sampler", async () => {
  const module = device.createShaderModule({
    code: `@group(0) @binding(0) var depth: texture_depth_2d;
      @group(0) @binding(1) var by: sampler;
      @compute @workgroup_size(1) fn main() { _ = textureGather(depth, by, vec2f()); }`,
  });
  const layout = (type) =>
    device.createPipelineLayout({
      bindGroupLayouts: [layoutOf({ texture: { sampleType: "depth" } }, { sampler: { type } })],
    });
  const build = (it) => device.createComputePipeline({ layout: it, compute: { module } });
  await accepts(() => build("auto"));
  await accepts(() => build(layout("non-filtering")));
  await refuses(/filtering sampler/, () => build(layout("filtering")));
});

test("a shader cannot enable what its device lacks, even if it never uses that", async () => {
  await accepts(() => device.createShaderModule({ code: "enable clip_distances;" }));
  await refuses(/'shader-f16'/, () => device.createShaderModule({ code: "enable f16;" }));
  await refuses(/'subgroups'/, () => device.createShaderModule({ code: "enable subgroups;" }));
});

test("an empty entry point is not an absent one", () =>
  refuses(/called ''/, () => compute(naming("sampler"), undefined, "")));

test("an external texture's binding takes only what a video could be", async () => {
  const external = { externalTexture: {} };
  await accepts(() => groupOf(external, texture("rgba16float", TEXTURE_BINDING)));
  await refuses(/external/, () => groupOf(external, texture("r8unorm", TEXTURE_BINDING)));
  const mipped = texture("rgba8unorm", TEXTURE_BINDING, { mipLevelCount: 2 });
  await refuses(/one mip level/, () => groupOf(external, mipped));
  await accepts(() => compute(naming("texture_external"), external));
  await refuses(/external/, () => compute(naming("texture_2d<f32>"), external));
  await refuses(/sampled textures is 20/, () => layoutOf(...Array(5).fill(external)));
});

test("bgra8unorm storage is write-only", async () => {
  await accepts(() => layoutOf({ storageTexture: { format: "bgra8unorm" } }));
  const storageTexture = { format: "bgra8unorm", access: "read-only" };
  await refuses(/write-only/, () => layoutOf({ storageTexture }));
});

test("write-only and read-write storage of one texture conflict", async () => {
  const shared = texture("r32float", STORAGE_BINDING);
  const view = texture("r8unorm", RENDER_ATTACHMENT);
  const bind = (...accesses) =>
    inPass("Render", { colorAttachments: [{ view, loadOp: "load", storeOp: "store" }] }, (pass) => {
      for (const access of accesses) {
        pass.setBindGroup(0, groupOf({ storageTexture: { format: "r32float", access } }, shared));
      }
    });
  await accepts(() => bind("write-only", "write-only"));
  await refuses(/write-only storage/, () => bind("write-only", "read-write"));
});

test("a transient attachment is nothing else", async () => {
  const usage = RENDER_ATTACHMENT | TRANSIENT_ATTACHMENT;
  const view = texture("depth16unorm", usage);
  await refuses(/viewFormats/, () => texture("r8unorm", usage, { viewFormats: ["r8unorm"] }));
  await refuses(/all of its usage/, () => view.createView({ usage: RENDER_ATTACHMENT }));
  const depthStencilAttachment = { view, depthReadOnly: true };
  await refuses(/read-only/, () =>
    inPass("Render", { colorAttachments: [], depthStencilAttachment }),
  );
});

test("a bundle is as read-only as its pass, even in an aspect that the format lacks", async () => {
  const view = texture("depth16unorm", RENDER_ATTACHMENT);
  const depthStencilAttachment = { view, depthReadOnly: true, stencilReadOnly: true };
  const execute = (stencilReadOnly) => {
    const layout = { colorFormats: [], depthStencilFormat: "depth16unorm", depthReadOnly: true };
    const bundle = device.createRenderBundleEncoder({ ...layout, stencilReadOnly }).finish();
    const descriptor = { colorAttachments: [], depthStencilAttachment };
    inPass("Render", descriptor, (pass) => pass.executeBundles([bundle]));
  };
  await accepts(() => execute(true));
  await refuses(/stencil/, () => execute(false));
});

test("all immediate data but its padding has to be set", async () => {
  const pipeline = compute(`struct Data { first: u32, last: mat2x3f }
    var<immediate> data: Data;
    @compute @workgroup_size(1) fn main() { _ = data.first; }`);
  const dispatch = (...ranges) =>
    inPass("Compute", {}, (pass) => {
      pass.setPipeline(pipeline);
      for (const [offset, size] of ranges) pass.setImmediates(offset, new Uint8Array(size));
      pass.dispatchWorkgroups(1);
    });
  await accepts(() => dispatch([0, 4], [16, 12], [32, 12]));
  await refuses(/offset 40, which has not been set/, () => dispatch([0, 40]));
});
