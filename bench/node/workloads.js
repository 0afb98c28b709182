/**
 * @typedef {{ small?: boolean, model?: string }} Settings
 *
 * @typedef {object} Running
 * @property {(number: number) => Promise<unknown>} frame Resolves when the GPU has done it.
 * @property {() => Promise<Iterable<number>>} result Of the last frame.
 *
 * @typedef {object} Workload
 * @property {string} title
 * @property {number} tolerance How far two libraries' results may be apart.
 * @property {number} [outliers] The share of values that may be further apart.
 * @property {(gpu: GPU, settings: Settings) => Promise<Running>} start
 *
 * @typedef {object} Report
 * @property {string} adapter
 * @property {number[]} wall For each frame, in milliseconds.
 * @property {number[]} host The part of that before the frame first awaits.
 * @property {number[]} result
 */

/** @type {(file: string, variant?: unknown) => Workload["start"]} Only one client is loaded. */
const from = (file, variant) => async (gpu, settings) =>
  (await import(`./workloads/${file}.js`)).start(gpu, settings, variant);

/** @type {Record<string, Workload>} */
export const workloads = {
  draws: { title: "10,000 draws, a moving camera", tolerance: 0, start: from("draws", false) },
  culled: {
    title: "10,000 draws, other objects culled in each frame",
    tolerance: 0,
    start: from("draws", true),
  },
  dispatches: {
    title: "400 dependent dispatches in one submission",
    tolerance: 0,
    start: from("dispatches", 1),
  },
  submissions: {
    title: "400 dependent dispatches in twenty submissions",
    tolerance: 0,
    start: from("dispatches", 20),
  },
  // The two shader compilers round differently, which can move an edge across a sample.
  three: { title: "three.js, 2,000 meshes", tolerance: 1, outliers: 1e-4, start: from("three") },
  tensorflow: {
    title: "TensorFlow.js, a small convolutional network",
    tolerance: 1e-5,
    start: from("tensorflow"),
  },
  minilm: {
    title: "ONNX Runtime Web, MiniLM on 32 tokens",
    tolerance: 1e-3,
    start: from("minilm"),
  },
};
