import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "./load.mjs";

const { rootHolding } = await load("roots");
const ROOTS = ["file:///notes", "file:///notes/work", "file:///diary/"];
const holding = (uri) => rootHolding(ROOTS, uri, (root) => root);

test("a note belongs to the innermost root", () => {
  assert.equal(holding("file:///notes/work/plan.md"), "file:///notes/work");
  assert.equal(holding("file:///diary/day.md"), "file:///diary/");
});

test("a root holds itself", () => {
  assert.equal(holding("file:///notes/work"), "file:///notes/work");
});

test("a name that only starts like a root's is not in it", () => {
  assert.equal(holding("file:///notes/workshop.md"), "file:///notes");
  assert.equal(holding("file:///notes2/plan.md"), undefined);
});
