// Lit and textured meshes with shadows, drawn by three.js's WebGPURenderer as the camera circles.

import * as THREE from "three/webgpu";

import { readBack, seededRandom } from "./common.js";

/**
 * Node has no canvas. This has what three.js asks of one, and draws to a texture.
 * @param {number} size
 * @returns {any}
 */
function offscreenCanvas(size) {
  const context = {
    /** @type {any} */
    device: undefined,
    /** @type {any} */
    texture: undefined,
    /** @param {GPUCanvasConfiguration} configuration */
    configure({ device, format }) {
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
      this.device = device;
      this.texture = device.createTexture({ size: [size, size], format, usage });
    },
    getCurrentTexture() {
      return this.texture;
    },
  };
  return { width: size, height: size, style: {}, getContext: () => context, context };
}

/** @param {number} meshes */
function makeScene(meshes) {
  const random = seededRandom();
  const texels = Uint8Array.from({ length: 4 * 32 * 32 }, () => 128 + 128 * random());
  const map = new THREE.DataTexture(texels, 32, 32);
  Object.assign(map, { generateMipmaps: true, minFilter: THREE.LinearMipmapLinearFilter });
  map.needsUpdate = true;
  const shapes = [new THREE.BoxGeometry(), new THREE.IcosahedronGeometry(0.7)];
  const materials = Array.from({ length: 8 }, (_, index) => {
    const color = new THREE.Color().setHSL(index / 8, 0.8, 0.5);
    return new THREE.MeshStandardMaterial({ color, roughness: 0.5, ...(index % 2 ? { map } : {}) });
  });
  const scene = new THREE.Scene();
  const spread = 3 * Math.cbrt(meshes);
  for (let index = 0; index < meshes; ++index) {
    const mesh = new THREE.Mesh(shapes[(index >> 3) % 2], materials[index % 8]);
    mesh.position.set(random(), random(), random()).subScalar(0.5).multiplyScalar(spread);
    mesh.castShadow = mesh.receiveShadow = index % 10 === 0;
    scene.add(mesh);
  }
  const sun = new THREE.DirectionalLight(0xffffff, 3);
  sun.position.set(spread, spread, spread);
  sun.castShadow = true;
  scene.add(sun, new THREE.AmbientLight(0xffffff, 0.4));
  return { scene, spread };
}

/**
 * @param {GPU} _gpu
 * @param {import("../workloads.js").Settings} settings
 * @returns {Promise<import("../workloads.js").Running>}
 */
export async function start(_gpu, { small }) {
  // It starts a loop of animation frames, which nothing here needs.
  Object.assign(globalThis, { self: { requestAnimationFrame() {}, cancelAnimationFrame() {} } });
  const canvas = offscreenCanvas(small ? 128 : 512);
  const renderer = new THREE.WebGPURenderer({ canvas, antialias: true });
  renderer.shadowMap.enabled = true;
  await renderer.init();
  const { scene, spread } = makeScene(small ? 100 : 2000);
  const camera = new THREE.PerspectiveCamera(50, 1, 1, 4 * spread);
  return {
    frame(number) {
      const angle = number / 100;
      camera.position.set(Math.cos(angle), 0.3, Math.sin(angle)).multiplyScalar(2 * spread);
      camera.lookAt(0, 0, 0);
      /** @type {any} */ (renderer)._nodes.nodeFrame.update(); // As an animation frame would.
      renderer.render(scene, camera);
      return canvas.context.device.queue.onSubmittedWorkDone();
    },
    result: () => readBack(canvas.context.device, canvas.context.texture),
  };
}
