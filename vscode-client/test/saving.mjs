// With autosave off, what is said to be done is on disk, and nothing that was typed is lost.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { agent, folder, inOneWindow, server, shell, step, user, write } from "./steps.mjs";
import { sees } from "./window.mjs";
import { graphAfterReload, graphBeforeReload, writersDay } from "./writer.mjs";

const PLAN = "# Plan\n\nForty pounds.\n\n## Shed\n\nThe shed holds the tools.\n";
const LINKERS = Array.from({ length: 30 }, (_, number) => `linker${number}.md`);
const exists = (name) => existsSync(join(folder, name));
const dirtyTabs = () => user.page.locator(".tab.dirty").count();

inOneWindow(async () => {
  write({
    "beds/leeks.md": "# Leeks\n\nSee the [plan](../plan.md).\n",
    "plan.md": PLAN,
    "day.md": "See [[jelly]].\n",
    "page.mdx": "See [the plan](plan.md).\n",
    "jelly.md": "Boil quinces with sugar, and then strain them overnight.\n",
    ...Object.fromEntries(LINKERS.map((name) => [name, "[[beds/leeks]]\n"])),
  });
  return { path: dirname(server) + delimiter + process.env.PATH };
});

step("a folder renamed before any note is open has its links mended on disk", async () => {
  await user.run("Developer: Show Running Extensions");
  await sees(() => user.text(".runtime-extensions-editor .name"), /Remind/);
  await user.run("View: Close All Editors");
  assert.doesNotMatch(await user.status(), /Remind/, "no server runs yet");
  await user.page.locator(".explorer-folders-view .monaco-list-row", { hasText: "beds" }).click();
  await user.press("F2");
  await user.page.locator(".explorer-folders-view input:focus").fill("plots");
  await user.press("Enter");
  await sees(() => LINKERS.every((name) => user.file(name) === "[[plots/leeks]]\n"));
  assert.deepEqual(await user.tabs(), []);
  await user.told(/Let VS Code's AI agents use the memory/, "No");
});

step("a rename to a taken name is refused for good, and another is saved", async () => {
  await user.open("day.md", 1, 8);
  await user.rename("plan");
  await user.told(/plan\.md already exists/);
  assert.deepEqual([await user.note(), await dirtyTabs()], ["See [[jelly]].", 0]);
  await user.open("day.md", 1, 8);
  await user.rename("jam");
  await sees(() => [user.file("day.md"), exists("jam.md")], ["See [[jam]].\n", true]);
});

step("the undo and the redo of a rename are on disk", async () => {
  const onDisk = async () => [user.file("day.md"), exists("jam.md"), exists("jelly.md"), await dirtyTabs()];
  await user.open("day.md");
  await user.press("Control+z");
  await sees(onDisk, ["See [[jelly]].\n", false, true, 0]);
  await user.open("day.md");
  await user.press("Control+y");
  await sees(onDisk, ["See [[jam]].\n", true, false, 0]);
});

step("a move is rolled back, and Ctrl+Z and Save All leave the note under one name", async () => {
  await shell("mv", "jam.md", "conserve.md");
  await sees(user.note, "See [[conserve]].");
  await user.run("Remind: Roll Back This Workspace…");
  await user.picker(/Roll This Workspace Back/);
  await sees(async () => (await user.choices())[0], /^mv jam\.md/);
  await user.press("ArrowDown");
  await user.press("Enter");
  await sees(user.tab, /^3 notes: now/);
  await user.button("Roll Back");
  await user.confirm("Roll Back");
  await user.told(/Rolled the workspace back/);
  const names = () => [exists("jam.md"), exists("conserve.md")];
  assert.deepEqual([user.file("day.md"), names()], ["See [[jam]].\n", [true, false]]);
  await user.open("day.md");
  await sees(user.note, "See [[jam]].");
  await user.press("Control+z");
  await sees(user.note, "See [[conserve]].");
  await user.run("File: Save All Files");
  await user.told(/taken back in/);
  assert.deepEqual(names(), [false, true]);
  await shell("mv", "conserve.md", "jam.md");
  await sees(user.note, "See [[jam]].");
});

step("an extraction is on disk, and Ctrl+Z and a save take all of it back", async () => {
  await user.open("plan.md", 5);
  await user.run("Refactor...");
  await user.page.locator(".action-widget .monaco-list-row.focused", { hasText: "Extract the section" }).waitFor();
  await user.press("Enter");
  await sees(user.note, /^# Shed/);
  await sees(user.place, ["Shed.md", 2]);
  await user.run("View: Close Editor");
  await sees(user.note, /\[\[Shed\]\]/);
  assert.deepEqual([exists("Shed.md"), user.file("plan.md").includes("tools"), await dirtyTabs()], [true, false, 0]);
  await user.press("Control+z");
  await sees(user.note, PLAN.trim());
  assert.ok(exists("Shed.md"));
  await user.press("Control+s");
  await user.told(/taken back in Shed\.md/);
  assert.deepEqual([exists("Shed.md"), user.file("plan.md")], [false, PLAN]);
});

step("an item accepted beside unsaved text is named, and outlasts Don't Save", async () => {
  await user.run("View: Show Remind");
  await user.unfoldOnly("Review");
  await agent("MemoryWrite", { payload: "Sixty pounds.", anchor: "plan.md:3" });
  await user.open("plan.md", 1, 7);
  await user.type(" B");
  await user.rowButton("Review", "Forty pounds", "Accept");
  await user.told(/unsaved text in plan\.md/);
  await sees(() => user.rows("Review"), /accepted, not saved yet/);
  await user.run("View: Close All Editors");
  await user.confirm("Don't Save");
  await sees(() => user.rows("Review"), /Forty pounds\. ?rewrite · /);
  await user.open("plan.md");
  await user.rowButton("Review", "Forty pounds", "Accept");
  await sees(() => user.rows("Review"), []);
  await sees(user.note, /Sixty/);
  assert.deepEqual([user.file("plan.md"), await dirtyTabs()], [PLAN.replace("Forty", "Sixty"), 0]);
});

step("the review has USER.md, and the workspace stays ours after MEMORY.md is closed", async () => {
  await agent("MemoryWrite", { payload: "The hose leaks." });
  await agent("memory", { action: "add", target: "user", content: "Prefers tea." });
  await sees(() => user.rows("Review"), /Prefers tea\. ?addition · USER\.md,The hose/);
  await user.run("Remind: Open MEMORY.md and USER.md");
  await sees(user.tabs, (tabs) => tabs.includes("USER.md"));
  await sees(user.lenses, /%/);
  await user.run("View: Close All Editors");
  await user.run("Remind: Roll Back This Workspace…");
  await sees(user.choices, /Extract the section/);
  await user.escape();
  await user.rowButton("Review", "Prefers tea", "Undo");
  await sees(() => user.rows("Review"), /1 change,The hose/);
});

step("a paragraph that came and went in a run of saves is restored, and so is a note", async () => {
  await user.unfoldOnly("Snapshots");
  await user.open("day.md", 2);
  // The heat map shows when the server has the edit, and so knows whose save comes next.
  const blocks = () => user.page.locator(".glyph-margin-widgets > .cgmr").count();
  await user.type("\nA passing thought.");
  await sees(blocks, 2);
  await user.press("Control+s");
  await sees(async () => (await user.rows("Snapshots"))[0], /^save day\.md/);
  await user.press("Shift+Home");
  await user.press("Delete");
  await sees(blocks, 1);
  await user.press("Control+s");
  await sees(async () => (await user.rows("Snapshots"))[0], /\(2 saves\)/); // An earlier step may have left a run too.
  await user.row("Snapshots", "(2 saves)").locator(".monaco-tl-twistie").click();
  await sees(() => user.rows("Snapshots"), /^save day\.md \(2 saves\)[^,]*,save day\.md[^,]*,save day\.md/);
  await user.row("Snapshots", "(2 saves)").click();
  await user.rowButton("Changes", "added and removed", "Restore…");
  await sees(user.tab, /^day\.md: now/);
  await user.button("Roll Back");
  await sees(() => user.file("day.md"), /A passing thought/);

  rmSync(join(folder, "linker0.md"));
  await sees(async () => (await user.rows("Snapshots"))[0], /linker0/);
  await user.run("Remind: Restore Deleted Text…");
  await user.choose(/Restore Deleted Text/, "linker0.md");
  await sees(() => user.file("linker0.md"), "[[plots/leeks]]\n");
  await sees(user.tab, "linker0.md");
});

step("what is typed straight after Escape or Insert a Link in a search reaches the note", async () => {
  const search = async () => {
    await user.run("Remind: Search Notes");
    await user.picker(/^Search Notes/);
    await user.type("quinces");
    await sees(user.tab, "jam.md");
  };
  await user.open("linker1.md", 2);
  await search();
  await user.press("Escape");
  await user.page.keyboard.type("one two ", { delay: 30 });
  await sees(user.note, "[[plots/leeks]]\none two");
  await search();
  await user.choiceButton("quinces", "Insert a Link");
  await user.page.keyboard.type(" three", { delay: 30 });
  await sees(user.note, "[[plots/leeks]]\none two [[jam]] three");
  await user.press("Control+s");
  await sees(dirtyTabs, 0);
});

graphBeforeReload(step);

step("a summary's draft outlasts a reload, and can be edited again once it is kept", async () => {
  const summarize = async () => {
    await user.open("jam.md");
    await user.run("Remind: Summarize…");
    await sees(user.tab, /^Summary of/);
  };
  await summarize();
  await user.page.locator(".editor.modified .lines-content > .view-lines").click();
  await user.press("Control+a");
  await user.type("Boil and strain.");
  await sees(dirtyTabs, 1);
  await Promise.all([user.page.waitForEvent("load"), user.run("Developer: Reload Window")]);
  await sees(async () => (await user.diff())[1], "Boil and strain.");
  await user.button("Keep as a Revision");
  await sees(user.lenses, /Summarised by/);
  await summarize();
  await sees(async () => (await user.diff())[1], "Boil and strain.");
});

graphAfterReload(step);

step("an MDX page is served, although VS Code has no language for it", async () => {
  await user.open("page.mdx", 1, 18);
  await sees(async () => {
    await user.press("F12");
    return user.tab();
  }, "plan.md");
});

writersDay(step);
