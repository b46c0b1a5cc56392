import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "./load.mjs";

const { withFittedPicture } = await load("pictures");

test("a hover has one picture, of a size that fits", () => {
  const shown = (link) => withFittedPicture("![](file:///n/art/a%20b.png)\n\nfacts", link, "file:///n/note.md");
  for (const link of ["![[a b.png]]", "![](a%20b.png)", "![](5%.png)"]) {
    assert.equal(shown(link), "![](file:///n/art/a%20b.png|height=160)\n\nfacts");
  }
  assert.equal(shown("![](art/a%20b.png)"), "facts");
});

test("a picture in quoted text is left alone", () => {
  const quoted = "```markdown\n![](file:///a.png)\n\n```";
  assert.equal(withFittedPicture(quoted, "[[a]]", "file:///note.md"), quoted);
});
