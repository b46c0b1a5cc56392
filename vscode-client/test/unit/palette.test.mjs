import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "./load.mjs";

const { STEPS, stepOf } = await load("palette");

test("a temperature has the step of the two digits that are shown", () => {
  const temperatures = [0.094, 0.096, 0.49, 0.4999, 0.74, 0.75];
  const names = temperatures.map((temperature) => stepOf(temperature, { cold: 0.1, hot: 0.5 }).name);
  assert.deepEqual(names, ["cold", "warm", "warm", "hot", "hot", "very hot"]);
});

test("the manifest declares each step's colours", () => {
  const { colors } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url))).contributes;
  for (const { id, light, dark } of STEPS) {
    const { defaults } = colors.find((colour) => colour.id === id);
    assert.deepEqual([defaults.light, defaults.dark], [light, dark]);
  }
});
