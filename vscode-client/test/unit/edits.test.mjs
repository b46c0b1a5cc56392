import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "./load.mjs";

const { replaced } = await load("edits");

test("replacements count from the original text, in any order", () => {
  const replacements = [
    { start: 12, end: 13, text: "jam" },
    { start: 2, end: 3, text: "jam" },
  ];
  assert.equal(replaced("[[b]] and [[b]].", replacements), "[[jam]] and [[jam]].");
});
