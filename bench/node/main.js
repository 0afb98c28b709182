// Times JavaScript programs on Halyard's package and on Dawn's, and compares their results.

import { parseArgs } from "node:util";

import { checkAgreement, runIn } from "./process.js";
import { workloads } from "./workloads.js";

const USAGE = `usage: ./dev bench-node [--rounds N] [--small] [--model FILE] [WORKLOAD...]
  --rounds N    processes for each library and workload, in turn (3)
  --small       small sizes, which only check that the results agree
  --model FILE  all-MiniLM-L6-v2 in ONNX, which the workload minilm needs
workloads: ${Object.keys(workloads).join(" ")}`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "3" },
    small: { type: "boolean", default: false },
    model: { type: "string" },
    help: { type: "boolean" },
  },
});

const usual = Object.keys(workloads).filter((name) => name !== "minilm" || values.model);
const names = positionals.length > 0 ? positionals : usual;
if (values.help || !names.every((name) => usual.includes(name)) || !(+values.rounds >= 1)) {
  console.log(USAGE);
  process.exit(values.help ? 0 : 2);
}

/** @param {number[]} numbers */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

console.log("| Median time, µs | Dawn wall | Halyard wall | Speed-up | Dawn host | Halyard host |");
console.log("| --- | ---: | ---: | ---: | ---: | ---: |");
let adapter = "";
for (const name of names) {
  const rounds = Array.from({ length: +values.rounds }, () =>
    ["dawn", "halyard"].map((library) => runIn(library, name, values)),
  );
  for (const [dawn, halyard] of rounds) {
    checkAgreement(name, dawn.result, halyard.result);
    adapter = halyard.adapter;
  }
  /** @param {"wall" | "host"} kind */
  const times = (kind) => [0, 1].map((it) => median(rounds.map((pair) => median(pair[it][kind]))));
  const [wall, host] = [times("wall"), times("host")];
  /** @param {number} ms */
  const micros = (ms) => Math.round(1000 * ms).toLocaleString("en");
  const cells = [...wall.map(micros), `${(wall[0] / wall[1]).toFixed(1)}x`, ...host.map(micros)];
  console.log(`| ${workloads[name].title} | ${cells.join(" | ")} |`);
}
console.log(`\nOn ${adapter}, with Node ${process.version}.`);
