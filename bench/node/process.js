import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { workloads } from "./workloads.js";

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
 * Throws unless two libraries' results are as close as the workload requires.
 * @param {string} workload
 * @param {number[]} a
 * @param {number[]} b
 */
export function checkAgreement(workload, a, b) {
  const { tolerance, outliers = 0 } = workloads[workload];
  const apart = a.filter((value, index) => !(Math.abs(value - b[index]) <= tolerance)).length;
  if (a.length > 0 && a.length === b.length && apart <= outliers * a.length) return;
  throw new Error(`${workload}: ${apart} of ${a.length} values differ by over ${tolerance}`);
}
