/** @param {GPU} gpu */
export async function openDevice(gpu) {
  const adapter = await gpu.requestAdapter();
  if (!adapter) throw new Error("there is no adapter");
  return adapter.requestDevice();
}

/** @returns {() => number} The same numbers from 0 to 1 in every process. */
export function seededRandom() {
  let state = 1;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/**
 * @param {GPUDevice} device
 * @param {number} usage
 * @param {ArrayBufferView} data
 */
export function bufferOf(device, usage, data) {
  const buffer = device.createBuffer({
    size: data.byteLength,
    usage: usage | GPUBufferUsage.COPY_DST,
  });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

/**
 * @param {GPUDevice} device
 * @param {GPUBuffer | GPUTexture} source A texture has four bytes a texel, and 256 a row or a multiple.
 */
export async function readBack(device, source) {
  const size = "size" in source ? source.size : 4 * source.width * source.height;
  const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size, usage });
  const encoder = device.createCommandEncoder();
  if ("size" in source) {
    encoder.copyBufferToBuffer(source, 0, buffer, 0, size);
  } else {
    const { width, height } = source;
    encoder.copyTextureToBuffer({ texture: source }, { buffer, bytesPerRow: 4 * width }, [
      width,
      height,
    ]);
  }
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return new Uint8Array(buffer.getMappedRange().slice(0));
}
