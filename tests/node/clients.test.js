// The benchmark's programs, at small sizes, give the same results as on Dawn.

import assert from "node:assert/strict";
import { test } from "node:test";

import { checkAgreement, runIn } from "../../bench/node/process.js";

for (const name of ["draws", "culled", "dispatches", "submissions", "three", "tensorflow"]) {
  test(`${name} agrees with Dawn`, () => {
    const [dawn, halyard] = ["dawn", "halyard"].map(
      (it) => runIn(it, name, { small: true }).result,
    );
    assert.ok(new Set(dawn).size >= 10, "the result is nearly uniform");
    checkAgreement(name, dawn, halyard);
  });
}
