// What wgpu-native lacks, made from error scopes.

import { GPUPipelineError } from "./errors.js";

/**
 * @template T
 * @param {GPUDevice} device
 * @param {() => T} create
 * @returns {Promise<{ made: T, error: GPUError | null }>}
 */
async function inScope(device, create) {
  let made;
  let popped;
  device.pushErrorScope("validation");
  try {
    made = create();
  } finally {
    popped = device.popErrorScope();
  }
  return { made, error: await popped };
}

/**
 * @template T
 * @param {GPUDevice} device
 * @param {() => T} create Makes a pipeline synchronously.
 */
export async function pipelineFrom(device, create) {
  const { made, error } = await inScope(device, create);
  if (error) throw new GPUPipelineError(error.message, { reason: "validation" });
  return made;
}

/**
 * @param {GPUDevice} device
 * @param {string} code
 * @returns {Promise<Omit<GPUCompilationMessage, "__brand">[]>} They have no positions.
 */
export async function messagesFor(device, code) {
  const { error } = await inScope(device, () => device.createShaderModule({ code }));
  const nowhere = { lineNum: 0, linePos: 0, offset: 0, length: 0 };
  return error ? [{ message: error.message, type: "error", ...nowhere }] : [];
}
