import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "./load.mjs";

const { cellText, render } = await load("grid");

test("a value reads as it does in the shell", () => {
  assert.deepEqual([null, false, 0.1 + 0.2, ["a", null, ["b"]], { size: 2 }].map(cellText), [
    "",
    "false",
    "0.3",
    "a, b",
    "size: 2",
  ]);
});

test("a note's words are text wherever they stand, and a link opens its own row", () => {
  const odd = '"><img src=x>';
  const rows = ["a.md", odd].map((file) => ({ place: { file }, name: odd, values: [odd, { [odd]: [odd] }] }));
  const grid = { tabs: [{ text: odd }], headers: [{ text: odd }], groups: [{ heading: odd, rows }], remarks: [odd] };
  const { body, clicks } = render(grid, (place) => place.file);
  assert.doesNotMatch(body, /<img/);
  const numbers = [...body.matchAll(/href="command:[\w.-]+\?(\d+)"/g)].map((match) => Number(match[1]));
  assert.deepEqual(
    numbers.map((number) => clicks[number]()),
    ["a.md", odd],
  );
});
