// A convolutional classifier with seeded weights, on TensorFlow.js's WebGPU backend.

import * as tf from "@tensorflow/tfjs-core";

import { seededRandom } from "./common.js";

/**
 * @param {GPU} _gpu
 * @param {import("../workloads.js").Settings} settings
 * @returns {Promise<import("../workloads.js").Running>}
 */
export async function start(_gpu, { small }) {
  await import("@tensorflow/tfjs-backend-webgpu"); // It looks for navigator.gpu as it is loaded.
  if (!(await tf.setBackend("webgpu"))) throw new Error("the WebGPU backend did not start");
  tf.env().set("WEBGPU_CPU_FORWARD", false);
  const random = seededRandom();
  /** @type {(...shape: number[]) => any} */
  const weights = (...shape) => {
    const length = shape.reduce((a, b) => a * b);
    const scale = 4 / Math.sqrt(length / shape[shape.length - 1]);
    return tf.tensor(
      Float32Array.from({ length }, () => scale * (random() - 0.5)),
      shape,
    );
  };
  const side = small ? 16 : 64;
  const image = tf.mul(weights(1, side, side, 3), side / 4);
  const blocks = [3, 16, 32].map((inputs, index) => {
    const outputs = 16 << index;
    return [weights(3, 3, inputs, outputs), weights(1, outputs), weights(3, 3, outputs, 1)];
  });
  const dense = weights(64, 10);

  /** @type {Iterable<number>} */
  let scores = [];
  return {
    async frame() {
      const output = tf.tidy(() => {
        /** @type {any} */
        let x = image;
        for (const [filter, bias, depthwise] of blocks) {
          x = tf.relu(tf.add(tf.conv2d(x, filter, 1, "same"), tf.mul(bias, 0.05)));
          x = tf.maxPool(tf.add(x, tf.tanh(tf.depthwiseConv2d(x, depthwise, 1, "same"))), 2, 2, 0);
        }
        return tf.softmax(tf.matMul(tf.mean(x, [1, 2]), dense));
      });
      scores = await output.data();
      output.dispose();
    },
    result: async () => scores,
  };
}
