import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "./load.mjs";

const { Drafts } = await load("drafts");

test("the next window finds the latest text of each draft that was not dropped", (context) => {
  const storage = { storageUri: { fsPath: mkdtempSync(join(tmpdir(), "drafts-")) } };
  context.after(() => rmSync(storage.storageUri.fsPath, { recursive: true }));
  const draft = (text) => ({ uris: ["left", "right"], text, origin: { node_id: "abc" } });
  const drafts = new Drafts(storage);
  assert.deepEqual(drafts.all(), []);
  drafts.keep("1", draft("Trays"));
  drafts.keep("1", draft("Trays go out."));
  drafts.keep("2", draft("Kept meanwhile."));
  drafts.drop("2");
  writeFileSync(join(storage.storageUri.fsPath, "drafts", "1.tmp"), '{"text": "cut off by a cra');
  assert.deepEqual(new Drafts(storage).all(), [draft("Trays go out.")]);
});
