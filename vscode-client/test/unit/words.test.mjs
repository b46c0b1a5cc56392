import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "./load.mjs";

const words = await load("words");

test("a count is in the editor's language", () => {
  words.setLanguage("de");
  assert.deepEqual([words.count(1, "note"), words.count(1200, "note")], ["1 note", "1.200 notes"]);
});

test("yesterday is the day before, also across the end of a year", (context) => {
  words.setLanguage("en-GB");
  context.mock.timers.enable({ apis: ["Date"], now: new Date(2031, 0, 1, 10, 0) });
  const at = (...parts) => words.time(new Date(...parts).getTime() / 1000);
  assert.equal(at(2031, 0, 1, 0, 5), "today 00:05");
  assert.equal(at(2030, 11, 31, 0, 5), "yesterday 00:05");
  assert.equal(at(2030, 11, 30, 23, 55), "30 Dec 2030 23:55");
});

test("text is shortened to one line, and never within a character", () => {
  assert.equal(words.shorten(" one\n\ttwo ", 7), "one two");
  assert.equal(words.shorten("🎉🎉🎉🎉", 3), "🎉🎉…");
});

test("a sentence gets its capital and full stop, but a name keeps its case", () => {
  assert.equal(words.sentence("this block is gone"), "This block is gone.");
  assert.equal(words.sentence("plan.md already exists."), "plan.md already exists.");
  assert.equal(words.sentence("remind-ls has stopped?"), "remind-ls has stopped?");
});

test("a note's words become neither an icon nor a command", () => {
  const text = "$(zap) [Mend](command:undo)";
  assert.doesNotMatch(words.plain(text), /\$\(|\]\(/);
  assert.equal(words.plain(text).replaceAll("\u200b", ""), text);
});

test("a path is parted into its folder and its name", () => {
  const parts = (file) => [words.folderName(file), words.baseName(file)];
  assert.deepEqual(parts("beds/north/leeks.md"), ["beds/north", "leeks.md"]);
  assert.deepEqual(parts("leeks.md"), ["", "leeks.md"]);
});

test("equal names get as many folders as tell them apart", () => {
  const files = ["plan.md", "index.md", "a/x/index.md", "b/x/Index.md", "b/y/index.md", "c/page.md", "c/page.html"];
  const notes = files.map((file) => ({ file, name: words.baseName(file).replace(/\.\w+$/, "") }));
  const names = ["plan", "index", "a/x/index", "b/x/Index", "y/index", "c/page.md", "c/page.html"];
  assert.deepEqual(words.distinctNames(notes), names);
});
