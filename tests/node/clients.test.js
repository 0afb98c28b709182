// The benchmark's programs, at small sizes, give the same results as on Dawn.

import assert from "node:assert/strict";
import { test } from "node:test";

import { difference, runIn } from "../../bench/node/process.js";
import { workloads } from "../../bench/node/workloads.js";

for (const name of ["draws", "culled", "dispatches", "submissions", "three", "tensorflow"]) {
  test(`${name} agrees with Dawn`, () => {
    const [dawn, halyard] = ["dawn", "halyard"].map(
      (it) => runIn(it, name, { small: true }).result,
    );
    assert.ok(new Set(dawn).size >= 10, "the result is nearly uniform");
    const apart = difference(dawn, halyard);
    assert.ok(apart <= workloads[name].tolerance, `they differ by ${apart}`);
  });
}
