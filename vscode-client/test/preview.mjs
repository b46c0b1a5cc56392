// The Markdown preview, and a picture on hover. These steps run in a window of everyday.mjs.
import assert from "node:assert/strict";
import { user, write } from "./steps.mjs";
import { sees } from "./window.mjs";

const ORCHARD = `![[leaf 100%25.svg|40]]

> [!warning]- Frost %%by when?%%
> Cover the blossom. ^frost

![[pears#Picking]]

![[Trees.base]]
`;
const LEAF = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><circle cx="4" cy="4" r="4"/></svg>';
const pears = (month) => `---\nheight: 4\n---\n# Pears\n\n## Picking\n\nPick in ==${month}==.\n\n![[old]]\n`;
const shown = (selector) => user.text(user.webview().locator(selector));
const loadedWidths = (images) => images.evaluateAll((all) => all.map((one) => one.naturalWidth && one.width));

export function previewSteps(step) {
  step("a hover shows a picture, and the preview shows the note", async () => {
    write({
      "old.md": ORCHARD,
      "trees/pears.md": pears("August"),
      "trees/leaf 100%25.svg": LEAF,
      "Trees.base": "filters: height > 1\nviews: [{type: table, name: Tall, order: [file.name, height]}]\n",
    });
    await user.open("old.md", 1, 6);
    const picture = user.page.locator(".monaco-hover:visible img");
    // Until the server has seen the new files, the hover says that the link is unwritten.
    await sees(async () => {
      await user.press("Escape");
      await user.run("Show or Focus Hover");
      await picture.waitFor({ timeout: 5000 });
      return true;
    });
    await sees(() => loadedWidths(picture), [160]);
    await user.press("Escape");

    await user.run("Markdown: Open Preview");
    await sees(() => shown(".remind-base tbody"), "pears 4");
    await sees(() => loadedWidths(user.webview().locator("img")), [40]);
    assert.match(await shown(".remind-embed:has(h2)"), /Pick in August\. old It would contain itself\.$/);

    write({ "trees/pears.md": pears("September") });
    await sees(() => shown("mark"), "September");
    await sees(() => shown("details"), "Frost");
    const unfold = () => user.webview().locator("summary").click();
    await sees(() => unfold().then(() => shown("details")), "Frost Cover the blossom.");

    const link = user.webview().locator(".remind-base a");
    const follow = () => link.click({ timeout: 5000 }).catch(() => {});
    await sees(() => follow().then(user.tab), /pears\.md/);
    await user.run("View: Close All Editors");
    await sees(user.tabs, []);
  });
}
