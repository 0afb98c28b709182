// One sentence's embeddings from all-MiniLM-L6-v2, on ONNX Runtime Web's WebGPU provider.

import { readFileSync } from "node:fs";

import * as ort from "onnxruntime-web/webgpu";

const TOKENS = 32;

/** Dawn's package cannot write from shared memory, as WebAssembly's is. Both libraries get copies. */
function copyWrittenData() {
  const { writeBuffer } = GPUQueue.prototype;
  GPUQueue.prototype.writeBuffer = function (buffer, offset, data, ...range) {
    return writeBuffer.call(
      this,
      buffer,
      offset,
      /** @type {Uint8Array} */ (data).slice(),
      ...range,
    );
  };
}

/**
 * @param {GPU} _gpu
 * @param {import("../workloads.js").Settings} settings
 * @returns {Promise<import("../workloads.js").Running>}
 */
export async function start(_gpu, { model = "" }) {
  copyWrittenData();
  // The bundle is for browsers, and would fetch these.
  const runtime = "onnxruntime-web/ort-wasm-simd-threaded.asyncify";
  ort.env.wasm.wasmPaths = { mjs: import.meta.resolve(`${runtime}.mjs`) };
  ort.env.wasm.wasmBinary = readFileSync(new URL(import.meta.resolve(`${runtime}.wasm`)));
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(readFileSync(model), {
    executionProviders: ["webgpu"],
  });
  /** @param {(index: number) => number} valueAt */
  const row = (valueAt) => {
    const values = BigInt64Array.from({ length: TOKENS }, (_, index) => BigInt(valueAt(index)));
    return new ort.Tensor("int64", values, [1, TOKENS]);
  };

  /** @type {any} */
  let embeddings;
  return {
    async frame(number) {
      const outputs = await session.run({
        input_ids: row((index) => 2000 + ((37 * index + number) % 20000)),
        attention_mask: row(() => 1),
        token_type_ids: row(() => 0),
      });
      embeddings = outputs.last_hidden_state.data;
    },
    result: async () => embeddings,
  };
}
