import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** @import { Report, Settings } from "./workloads.js" */

/**
 * Runs a workload in a new process. Any WebGPU error fails it.
 * @param {string} library "halyard" or "dawn".
 * @param {string} workload
 * @param {Settings} settings
 * @returns {Report}
 */
export function runIn(library, workload, settings) {
  const script = fileURLToPath(new URL("child.js", import.meta.url));
  const output = execFileSync(
    process.execPath,
    [script, library, workload, JSON.stringify(settings)],
    { encoding: "utf8", maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "pipe"] },
  );
  return JSON.parse(output.slice(output.lastIndexOf("\n") + 1));
}

/**
 * The largest difference between two results.
 * @param {number[]} a
 * @param {number[]} b
 */
export function difference(a, b) {
  if (a.length === 0 || a.length !== b.length) return Infinity;
  return a.reduce((most, value, index) => Math.max(most, Math.abs(value - b[index])), 0);
}
