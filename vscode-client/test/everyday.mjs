// Each flow as a person meets it. The first part runs with autosave off and on.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { previewSteps } from "./preview.mjs";
import { agent, folder, inOneWindow, server, shell, step, user, write } from "./steps.mjs";
import { sees } from "./window.mjs";

const autosaves = process.env.AUTOSAVE !== "off";
/** The flows that do not depend on saving are shared out between the two windows. */
const stepIf = (condition) => (condition ? step : () => {});

const long = (season) =>
  Array.from({ length: 14 }, (_, n) => `Step ${n} of the ${season} plan moves tray ${n} to the cold frame.`).join(" ");
const PLAN = "# Plan\n\n## Budget\n\nForty pounds.\n\n## Summer\n\nRest.";
const DAY = "# Day\n\n🎉 See [[plan#Budget]] and [[unwritten]].\n\nThe shed is locked.";
const ODD = "<img src=x onerror=document.title=1> $(zap)";

inOneWindow(async () => {
  write({
    ".remindb/config.json": { temperature: { reading_time: "1h" } }, // A slow step must not warm its note.
    ".remindb/temperatures.json": { "old.md": 0.01 },
    "plan.md": `${PLAN}\n`,
    "day.md": `${DAY}\n`,
    "old.md": `# Old\n\n${long("old")}\n`,
    "spring.md": `# Spring\n\n${long("spring")}\n`,
    "autumn.md": `# Autumn\n\n${long("autumn")}\n`,
    "shed.md": "# Shed\n\nQuinces keep for months on the shelf.\n",
    "jelly.md": "# Jelly\n\nBoil quinces from the shelf with sugar.\n",
    [`${ODD}.md`]: "An oddity, see [[day]].\n",
  });
  await shell("compile", "--message", "first draft");
  write({ "plan.md": `${PLAN.replace("Forty", "Sixty")}\n` });
  await shell("compile", "--message", "more money");
  const settings = { "files.autoSave": process.env.AUTOSAVE, "files.autoSaveDelay": 100 };
  return { file: "day.md", settings, path: dirname(server) + delimiter + process.env.PATH };
});

/** For what is like typing, which only autosave or the person saves. */
async function typedTo(name, text) {
  await sees(user.note, text);
  if (!autosaves) {
    assert.notEqual(user.file(name), `${text}\n`);
    await user.run("File: Save All Files");
  }
  await changedTo(name, text);
}

/** Checks that the note has this text, in the editor and on disk. */
async function changedTo(name, text) {
  await sees(user.note, text);
  await sees(() => user.file(name), `${text}\n`);
  await sees(() => user.page.locator(".tab.dirty").count(), 0);
}

async function closeEverything() {
  await user.run("View: Close All Editors");
  await sees(user.tabs, []);
}

step("the server on PATH starts, and finds a problem", async () => {
  await sees(user.status, /^Remind$/m);
  await user.page.locator(".squiggly-info").waitFor();
  await user.told(/Let VS Code's AI agents use the memory/, "No");
  await user.run("View: Show Remind");
  await sees(
    () => user.rows("Memory"),
    (rows) => rows.some((row) => /^old ?0\.01°/.test(row)),
  );
});

step("hover and definition, after an emoji", async () => {
  await user.open("day.md", 3, 16);
  await user.run("Show or Focus Hover");
  await sees(() => user.text(".monaco-hover:visible"), /Sixty pounds\./);
  await user.press("Escape");
  await user.run("Go to Definition");
  await sees(user.place, ["plan.md", 3]);
});

step("a cold hint, until the text is pinned", async () => {
  await user.open("old.md");
  await user.page.locator(".squiggly-hint").waitFor();
  await user.run("Show or Focus Hover");
  await sees(() => user.text(".monaco-hover:visible"), /gone cold/);
  await user.press("Escape");
  await user.unfoldOnly("Cold", "Pinned");
  await sees(() => user.rows("Cold"), /^Old.*tokens · old\.md$/);

  await user.open("old.md");
  await user.run("Remind: Pin");
  await sees(user.lenses, /Pinned: unpin/);
  await user.page.locator(".squiggly-hint").waitFor({ state: "detached" });
  await sees(() => user.rows("Pinned"), /^Old/);
  await sees(() => user.rows("Cold"), []);
  await user.lens("Pinned: unpin");
  await sees(() => user.rows("Pinned"), []);
});

step("search previews, warms only what is opened, and inserts a link", async () => {
  const search = async (words, hit) => {
    await user.run("Remind: Search Notes");
    await user.picker(/^Search Notes/);
    await user.type(words);
    return sees(async () => (await user.choices())[0], hit);
  };
  await user.open("day.md", 5, 20);
  await search("keep for months", /^shed ?line 3 · 0\.50° ?Quinces keep for months/);
  await sees(user.tab, "shed.md");
  await user.escape();
  await sees(user.place, ["day.md", 5]);
  await sees(user.tabs, (tabs) => !tabs.includes("shed.md"));

  await search("keep for months", /^shed.*0\.50°/);
  await user.press("Enter");
  await sees(user.place, ["shed.md", 3]);
  await sees(
    async () => (await shell("node-at", "shed.md", "3")).temperature,
    (heat) => heat > 0.6,
  );

  await user.open("day.md", 5, 20);
  await user.type(" Unsaved medlars, ");
  await search("medlars", /^day.*Unsaved medlars/);
  await user.escape();
  await search("summer", /^plan.*Summer/);
  await user.choiceButton("Summer", "Insert a Link");
  await typedTo("day.md", `${DAY} Unsaved medlars, [[plan#Summer]]`);
});

step("delta lists the changed blocks, each with its diff", async () => {
  await user.run("Remind: What Changed Since…");
  await user.choose(/What Changed Since/, "first draft");
  await sees(() => user.rows("Changes"), /^day\.md.*The shed is locked.*changed,plan\.md,Sixty pounds\. ?changed$/);
  await user.row("Changes", "Sixty").click();
  await sees(user.diff, ["Forty pounds.", "Sixty pounds."]);
  await user.run("Remind: Search Notes"); // From a diff, there is no note to go back to.
  await user.picker(/^Search Notes/);
  await user.type("sugar");
  await sees(user.tab, "jelly.md");
  await user.escape();
  await sees(user.tab, (tab) => tab !== "jelly.md");
  assert.equal(await user.page.locator(".tab .strikethrough").count(), 0);
  await user.paneButton("Changes", "Close the List of Changes");
  await closeEverything();
});

step("a block is rolled back after its diff, and Ctrl+Z undoes that", async () => {
  await user.open("plan.md", 5);
  await user.run("Remind: Roll Back This Block…");
  await user.choose(/Roll This Block Back/, "first draft");
  await sees(user.diff, [PLAN.replace("Forty", "Sixty"), PLAN]);
  await user.button("Roll Back");
  await changedTo("plan.md", PLAN);
  await user.open("plan.md");
  await user.press("Control+z");
  await typedTo("plan.md", PLAN.replace("Forty", "Sixty"));
});

step("a note's history shows a version, and restores it", async () => {
  await user.run("Remind: History of This Note…");
  await user.choose(/History of This Note/, "first draft");
  await sees(user.diff, ["", PLAN]);
  await user.button("Restore This Version…");
  await sees(user.diff, [PLAN.replace("Forty", "Sixty"), PLAN]);
  await user.button("Roll Back");
  await changedTo("plan.md", PLAN);
});

step("a summary is edited, then kept as a revision or put in the text", async () => {
  const summarize = async (text) => {
    await user.open("spring.md", 3);
    await user.run("Remind: Summarize…");
    const [original, proposal] = await sees(user.diff, ([left, right]) => left && right);
    assert.equal(original, long("spring"));
    assert.ok(proposal.length < original.length && proposal.includes("spring plan"), proposal);
    await user.page.locator(".editor.modified .lines-content > .view-lines").click();
    await user.press("Control+a");
    await user.type(text);
    await sees(user.diff, [original, text]);
  };
  await summarize("Trays go out.");
  await user.button("Keep as a Revision");
  await sees(user.lenses, /Summarised by code-server: show/);
  assert.equal(await user.note(), `# Spring\n\n${long("spring")}`);
  assert.ok((await shell("fetch", "spring.md:3")).nodes.some((node) => node.content === "Trays go out."));
  await user.lens("Discard");
  await sees(user.lenses, "");

  await summarize("Trays move.");
  await user.button("Replace the Text");
  await changedTo("spring.md", "# Spring\n\nTrays move.");
});

step("an agent's summary shows in the open note, and is accepted", async () => {
  await user.open("autumn.md");
  await agent("MemorySummarize", { node_id: "autumn.md:3", summary: "Trays come in." });
  await user.lens("Summarised by agent helper: show");
  await sees(user.diff, [long("autumn"), "Trays come in."]);
  await user.button("Accept");
  await changedTo("autumn.md", "# Autumn\n\nTrays come in.");
  await sees(user.lenses, "");
});

step("the workspace is rolled back, open notes and closed ones", async () => {
  const plan = async () => {
    await user.run("Remind: Roll Back This Workspace…");
    await user.choose(/Roll This Workspace Back/, "first draft");
    await sees(user.tab, /^3 notes: now/);
  };
  await plan();
  await user.run("View: Keep Editor");
  await user.open("shed.md");
  await plan();
  // Buttons could not tell two tabs of that title apart.
  assert.equal((await user.tabs()).filter((tab) => tab.startsWith("3 notes")).length, 1);
  await user.button("Roll Back");
  await changedTo("autumn.md", `# Autumn\n\n${long("autumn")}`);
  await sees(() => user.file("day.md"), `${DAY}\n`);
  await sees(() => user.file("spring.md"), `# Spring\n\n${long("spring")}\n`);
  await closeEverything();
});

step("the graph draws the notes, keeps their names as text, and opens one on a click", async () => {
  await user.open("day.md");
  await user.run("Remind: Link Graph Around This Note");
  const page = user.webview();
  const caption = () => user.text(page.locator("#caption"));
  await sees(caption, "3 notes · 2 links");
  await page.locator("#reach").selectOption("0");
  await sees(caption, "8 notes · 2 links");
  await page.locator('#graph[aria-busy="false"]').waitFor();
  await page.locator("#find").fill("onerror");
  await sees(caption, (text) => text.startsWith(`${ODD}.md · `));
  assert.equal(await page.locator("img").count(), 0);

  await page.locator("#find").fill("old"); // That puts it in the middle.
  const middle = () =>
    page.locator("canvas").evaluate((canvas) => {
      const [red, , blue] = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data;
      return Math.sign(red - blue);
    });
  await sees(middle, -1);
  await page.locator("#find").fill("jelly");
  await sees(middle, 1);
  await page.locator("canvas").click();
  await sees(user.tab, "jelly.md");
  await closeEverything();
});

stepIf(autosaves)("the side bar follows the note, and what others change", async () => {
  await user.unfoldOnly("Memory", "Backlinks", "Snapshots");
  await user.open("shed.md");
  await sees(() => user.rows("Backlinks"), /^Unlinked mentions ?1,day\.md,The shed is locked\.$/);
  await user.open("plan.md");
  await sees(() => user.rows("Backlinks"), /^Links ?1,day\.md,.*See \[\[plan#Budget/);
  write({ "beds/leeks.md": "# Leeks\n\nAs in the [[plan]].\n" });
  await sees(() => user.rows("Backlinks"), /^Links ?2,leeks\.md/);
  await sees(async () => (await user.rows("Snapshots"))[0], /leeks/);
  await user.row("Memory", "beds").click();
  await user.row("Memory", "leeks").locator(".monaco-tl-twistie").click();
  await user.row("Memory", /Leeks/).click();
  await sees(user.tab, "leeks.md");
});

stepIf(autosaves)("the heat map is drawn in the gutter, and can be switched off", async () => {
  const marks = () => user.page.locator(".glyph-margin-widgets > .cgmr").count();
  await user.open("plan.md");
  await sees(marks, 5);
  await user.run("Remind: Toggle the Heat Map");
  await sees(marks, 0);
});

stepIf(autosaves)("headings are listed once, and wiki links work in the preview", async () => {
  await user.run("Go to Symbol in Editor...");
  await sees(user.choices, /^# Plan[^,]*,## Budget[^,]*,## Summer[^,]*$/);
  await user.escape();
  await user.open("day.md");
  await user.run("Markdown: Open Preview");
  await sees(() => user.text(user.webview().locator(".remind-unwritten")), "unwritten");
  // A click does nothing until the preview's own script has loaded.
  const link = user.webview().getByRole("link", { name: /Budget/ });
  const follow = () => link.click({ timeout: 5000 }).catch(() => {});
  await sees(() => follow().then(user.tab), /plan\.md/);
  await closeEverything();
});

stepIf(autosaves)("the status bar names a bad setting until it is mended, and its words stay text", async () => {
  write({ ".remindb/config.json": { search: { recency_floor: "[Mend it](command:undo)" } } });
  await user.told(/\[Mend it\] \(command:undo\)/);
  await sees(user.status, /Remind: 1 problem/);
  await user.run("Remind: Show the Status");
  await sees(async () => (await user.choices())[0], /recency_floor/);
  await user.escape();
  write({ ".remindb/config.json": {} });
  await sees(user.status, /^Remind$/m);
});

stepIf(!autosaves)("review groups an agent's changes, to undo or accept", async () => {
  await user.unfoldOnly("Review");
  await agent("MemoryWrite", { payload: "The hose leaks." });
  await agent("MemoryWrite", { payload: "Quinces rot.", anchor: "shed.md:3" });
  await sees(() => user.rows("Review"), /^agent helper.*2 changes,Quinces keep.*rewrite.*,The hose leaks\. ?addition/);
  await user.run("Remind: Review What Agents Changed");
  await sees(user.diff, ["Quinces keep for months on the shelf.", "Quinces rot."]);
  await user.button("Discard");
  await sees(() => user.rows("Review"), /1 change,The hose/);
  await user.rowButton("Review", "The hose leaks", "Undo");
  await sees(() => user.rows("Review"), []);
  assert.deepEqual((await shell("search", "hose")).hits, []);

  await shell("write", "The tap drips.");
  await user.rowButton("Review", "command line", "Accept");
  await user.confirm("Accept");
  await sees(() => user.rows("Review"), []);
  assert.equal((await shell("search", "drips")).hits.length, 1);
});

stepIf(autosaves)("similar notes are offered, and become a link", async () => {
  await user.open("jelly.md", 3, 40);
  await user.run("Remind: Find Similar Notes");
  await user.picker(/^Notes Like “Boil quinces/);
  await sees(async () => (await user.choices())[0], /^shed.*Quinces keep/);
  await user.choiceButton("Quinces keep", "Insert a Link");
  await typedTo("jelly.md", "# Jelly\n\nBoil quinces from the shelf with sugar.[[shed]]");
});

stepIf(autosaves)("a link does not replace a selection whose text has moved", async () => {
  await user.open("jelly.md", 3);
  await user.press("Control+d");
  await user.run("Remind: Search Notes");
  await sees(async () => (await user.choices())[0], /^jelly.*Boil/);
  write({ "jelly.md": "# Jelly\n\nWash and boil quinces.\n" });
  await sees(user.note, /Wash/);
  await user.choiceButton("jelly", "Insert a Link");
  await user.told(/The note changed meanwhile/);
  assert.equal(await user.note(), "# Jelly\n\nWash and boil quinces.");
});

stepIf(!autosaves)("a selection and a typed line are remembered, consolidated and recalled", async () => {
  await user.open("shed.md", 3);
  await user.press("Shift+End");
  await user.run("Remind: Remember…");
  await user.choose(/^Remember “Quinces keep/, "fact");
  await user.told(/Remembered the fact in memory.episodes/);
  await user.open("shed.md");
  await user.run("Remind: Remember…");
  await user.enter("Remember", "Quinces keep best on the top shelf");
  await user.choose(/^Remember “/, "decision");
  await user.told(/Remembered the decision/);

  await user.run("Remind: Consolidate Episodes");
  await user.told(/Consolidated 2 episodes: 1 new concept/, "Show the Changes");
  await sees(user.tab, /^Consolidation/);
  const concepts = () =>
    readdirSync(join(folder, "memory"), { recursive: true }).filter((one) => /^concepts.+md$/.test(one));
  assert.equal(concepts().length, 1);
  await user.button("Undo");
  await sees(concepts, []);
  await user.run("Remind: Consolidate Episodes");
  await user.told(/Consolidated 2 episodes/);

  await user.run("Remind: Recall");
  await user.picker("Recall");
  await user.type("quinces shelf");
  await sees(user.choices, /2 episodes.*top shelf ?decision · (to|yester)day/);
  await user.choice("decision · ").click();
  await sees(user.note, /Quinces keep best on the top shelf/);
  await closeEverything();
});

stepIf(!autosaves)("the words of a refusal stay text", async () => {
  await user.open("jelly.md", 3, 40);
  await user.type(" ^one");
  await user.press("ArrowLeft");
  await user.run("Rename Symbol");
  await user.page.locator("input.rename-input:focus").fill("[Mend](command:undo)");
  await user.press("Enter");
  await user.told(/unlike '\[Mend\]\(command:undo\)'/);
});

stepIf(!autosaves)("a task moves through its statuses", async () => {
  const first = async () => (await user.rows("Tasks"))[0];
  await user.unfoldOnly("Tasks");
  await user.run("Remind: Add a Task…");
  await user.enter("Add a Task", "Mend the gate");
  await user.choose("Priority", "urgent");
  await sees(first, /^Mend the gate ?to do · p0$/);
  await user.rowButton("Tasks", "Mend the gate", "Block…");
  await user.enter("Block the Task", "no nails");
  await sees(first, /blocked: no nails/);
  await user.run("Remind: Tasks…");
  await user.choose("Tasks", "Mend the gate");
  await sees(user.choices, ["Complete", "Unblock", "Open in the Note"]);
  await user.choice("Unblock").click();
  await sees(first, /to do/);
  await user.rowButton("Tasks", "to do", "Complete");
  await sees(() => user.rows("Tasks"), []);
});

previewSteps(stepIf(autosaves));

stepIf(autosaves)("MEMORY.md and USER.md open with their fullness, and roll back", async () => {
  await shell("memory", "add", "--target", "memory", "--content", "Prefers tea.");
  await closeEverything();
  await user.run("Remind: Open MEMORY.md and USER.md");
  await sees(user.tabs, ["MEMORY.md", "USER.md"]);
  const before = await sees(user.note, /Prefers tea/);
  const fullness = await sees(user.lenses, /%/);
  await user.press("Control+End");
  await user.type(`\n${"Takes no sugar. ".repeat(10)}`);
  await sees(user.lenses, (now) => now.includes("%") && now !== fullness);
  await sees(() => user.page.locator(".tab.dirty").count(), 0);
  await user.run("Remind: Roll Back This Note…");
  await user.choose(/Roll This Note Back/, "command line");
  await sees(user.diff, ([now, then]) => now.includes("sugar") && then === before);
  await user.button("Roll Back");
  await sees(user.note, before);
  await sees(user.lenses, fullness);
  await user.run("Remind: Open Today's Note");
  await sees(() => readdirSync(folder), /\d{4}-\d\d-\d\d\.md/);
});
