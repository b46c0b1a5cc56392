// A writer's day: links, new notes, tasks, properties, time and cold notes. These steps run in the window of saving.mjs.
import assert from "node:assert/strict";
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { folder, shell, user, write } from "./steps.mjs";
import { sees } from "./window.mjs";

const ODD = "<img src=x> [a](command:undo)";
const film = (year, rating, director) =>
  `---\nyear: ${year}\nrating: ${rating}\ndirector: "${director}"\n---\n\nA film.\n`;
const long = (sentence) => `${sentence}. `.repeat(36).trim();
const BASE = `filters: rating > 0
views:
  - {type: table, name: Best, filters: rating > 6, order: [file.name, rating], summaries: {rating: Average}}
  - {type: table, name: By year, order: [file.name, director], groupBy: {property: year, direction: ASC}}
`;
const exists = (name) => existsSync(join(folder, name));
const caption = () => user.text(user.webview().locator("#caption"));
const tableRows = () => user.texts(user.webview().locator("tbody tr"));

async function closeEverything() {
  await user.run("File: Save All Files");
  await sees(() => user.page.locator(".tab.dirty").count(), 0);
  await user.run("View: Close All Editors");
  await sees(user.tabs, []);
}

/** Leaves the graph open beside the notes, for a later step to reload the window. */
export function graphBeforeReload(step) {
  step("a name in the graph is clickable, and is told from an equal one", async () => {
    write({ "north/bed.md": "Beside [[south/bed]].\n", "south/bed.md": "Sunny.\n" });
    await user.open("north/bed.md");
    await user.run("Remind: Link Graph Around This Note");
    await sees(caption, "2 notes · 1 link");
    const page = user.webview();
    await page.locator('#graph[aria-busy="false"]').waitFor();
    await page.locator("#find").fill("south"); // That puts it in the middle.
    const { width, height } = await page.locator("canvas").boundingBox();
    // This is beside the dot, and beyond where a bare "bed" would end.
    await page.locator("canvas").click({ position: { x: width / 2 - 20, y: height / 2 + 18 } });
    await sees(user.note, "Sunny.");
  });
}

export function graphAfterReload(step) {
  step("the graph has survived the reload, and still follows the note", async () => {
    await user.open("south/bed.md");
    await sees(caption, "2 notes · 1 link");
    await user.run("View: Close All Editor Groups");
  });
}

export function writersDay(step) {
  step("completion leaves the cursor after the link, and an unwritten link offers its note", async () => {
    write({
      "diary.md": "# Diary\n\n",
      "Canvas.md": "A canvas.\n",
      ".remindb/templates/Meeting.md": "# {{title}}\n\n\n## Actions\n",
      ".remindb/config.json": { temperature: { reading_time: "1h" } },
    });
    await user.open("diary.md", 3);
    await user.page.keyboard.type("[[Canv", { delay: 50 });
    await sees(() => user.text(".suggest-widget .monaco-list-row.focused .label-name"), "Canvas");
    await user.press("Enter");
    await sees(user.note, /\[\[Canvas\]\]/);
    await user.type(" and more, see [[Seeds]]");
    await sees(user.note, "# Diary\n\n[[Canvas]] and more, see [[Seeds]]");
    await user.page
      .locator(".view-line:visible")
      .getByText("Seeds")
      .click({ modifiers: ["Control"] });
    await user.told(/Seeds\.md is not written yet/, "Create");
    await sees(user.place, ["Seeds.md", 2]);
  });

  step("a note from a template and a week's note open below their titles, and a line is captured", async () => {
    await user.run("Remind: New Note…");
    await user.enter("New Note", "Seed order");
    await user.choose("Template", "Meeting");
    await sees(user.place, ["Seed order.md", 2]);
    assert.match(user.file("Seed order.md"), /^# Seed order\n+## Actions/);
    await user.run("Remind: Open a Week's, Month's or Day's Note…");
    await user.choose(/Open the Note Of/, "This week");
    await sees(user.place, ([tab, line]) => /^\d{4}-W\d\d\.md$/.test(tab) && line === 2);
    await user.run("Remind: Add a Line to Today's Note…");
    await user.enter(/Add a Line/, "[ ] Sow peas 📅 2020-05-01");
    await user.run("View: Show Remind");
    await user.unfoldOnly("Tasks");
    await sees(() => user.rows("Tasks"), /^Sow peas ?overdue 2020-05-01 · /);
    assert.match(await user.tab(), /-W/);
    await user.rowButton("Tasks", "Sow peas", "Complete");
    const today = readdirSync(folder).find((name) => /^\d{4}-\d\d-\d\d\.md$/.test(name));
    await sees(() => user.file(today), /- \[x\] Sow peas/);
    await sees(() => user.rows("Tasks"), []);
  });

  step("notes are listed by a property, as a table that sorts and keeps their words as text", async () => {
    write({ "Alien.md": film(1979, 9, ODD), "Dune.md": film(1984, 5, "Lynch"), "Up.md": film(2009, 7, "Docter") });
    write({ "Films.base": BASE });
    await closeEverything();
    await user.run("Remind: List Notes by Property…");
    await user.picker(/^List Notes/);
    await user.type("[rating:>6]");
    await sees(user.choices, /^Show 2 notes as a table,Alien.*rating: 9 · year: 1979.*,Up/);
    await user.press("Enter");
    await sees(tableRows, [`Alien 9 1979 ${ODD}`, "Up 7 2009 Docter"]);
    await user.webview().getByText("rating", { exact: true }).click();
    await sees(tableRows, /^Up.*,Alien/);
    assert.equal(await user.webview().locator("img").count(), 0);
  });

  step("a base shows its views, and follows a property's rename", async () => {
    await user.run("Remind: Run a Base");
    await user.choose("Run a Base", "Films.base");
    await sees(() => user.text(user.webview().locator("p")), "2 rows · Average of rating: 8");
    await user.webview().getByText("By year").click();
    await sees(tableRows, /^year: 1979,Alien.*,year: 1984,Dune\S* Lynch,year: 2009/);
    await user.webview().getByText("Dune").click();
    await sees(user.tab, "Dune.md");
    await user.open("Dune.md", 4, 3);
    await user.rename("maker");
    await sees(() => user.file("Up.md"), /maker: "Docter"/);
    await sees(tableRows, (rows) => rows.length === 6 && !/Lynch/.test(rows));
    await user.run("View: Close All Editor Groups");
  });

  step("a note is merged into another, and that is undone", async () => {
    await user.open("Canvas.md");
    await user.run("Remind: Merge This Note Into…");
    await user.picker(/^Merge Canvas\.md/);
    await user.type("Seed order");
    await user.choice("Seed order.md").click();
    await user.confirm("Merge");
    await sees(user.note, /Actions.*A canvas\./s);
    assert.deepEqual([exists("Canvas.md"), user.file("diary.md").includes("[[Canvas]]")], [false, false]);
    await user.told(/Merged Canvas\.md into/, "Undo");
    await sees(() => exists("Canvas.md") && user.file("diary.md").includes("[[Canvas]]"));
  });

  step("a lost sentence is put back in one step", async () => {
    write({ "wall.md": "# Wall\n\nPlant the medlar here. Water it well every week.\n" });
    await shell("compile");
    write({ "wall.md": "# Wall\n\nWater it well every week. Mulch it.\n" });
    await shell("compile");
    await user.run("Remind: Restore Deleted Text…");
    await user.picker(/^Restore Deleted/);
    await user.type("medlar");
    await sees(user.choices, /^wall\.md ?part of a block · deleted [^,]*Plant the medlar here\.$/);
    await user.press("Enter");
    await sees(user.place, ["wall.md", 3]);
    await sees(user.note, "# Wall\n\nPlant the medlar here. Water it well every week. Mulch it.");
  });

  step("a typed time gives the words that changed, and a note as it was", async () => {
    await user.run("Remind: What Changed Since…");
    await user.enter(/What Changed Since/, "2020-03-01");
    await sees(() => user.rows("Changes"), /\.md ?new, \d+ words? added/);
    await sees(user.tab, /: changes since 1 Mar 2020|: changes since Mar 1, 2020/);
    await user.paneButton("Changes", "Close the List of Changes");
    await user.open("wall.md", 3);
    await user.type("Now. ");
    await user.run("Remind: History of This Note…");
    await user.picker(/History of This Note/);
    await user.type("today");
    await user.choice("As of today").click();
    await sees(user.diff, ([then, now]) => then.includes("\nPlant the medlar") && now.includes("\nNow. Plant"));
    await closeEverything();
  });

  step("cold notes show their age, and are offered, linked, archived and read", async () => {
    const old = {
      "trays.md": `# Trays\n\n${long("Each tray moves to the cold frame")}\n`,
      "pots.md": `# Pots\n\n${long("Scrub one clay pot with vinegar")}\n`,
      "seedlings.md": `# Seedlings\n\n${long("Thin out leggy seedlings by hand")}\n`,
      "sloes.md": "# Sloe gin\n\nPrick the sloes, and steep them in gin with almonds.\n",
    };
    const then = Date.now() / 1000 - 215 * 86400;
    for (const [name, text] of Object.entries(old)) {
      write({ [name]: text });
      utimesSync(join(folder, name), then, then);
    }
    write({ "frames.md": "# Frames\n\nEach tray moves to the cold frame, step by step.\n" });
    await user.unfoldOnly("Cold", "Pinned");
    await sees(
      () => user.rows("Cold"),
      (rows) => rows.length === 3 && rows.every((row) => /7 months · /.test(row)),
    );
    await user.open("frames.md", 4);
    await user.type("\nI picked sloes, to steep in gin with almonds.");
    await sees(user.lenses, /Forgotten: sloes \(7 months\)/);
    await user.press("Control+s");
    await user.rowButton("Cold", "trays.md", "Link to It from a Similar Note");
    await sees(() => user.file("frames.md"), /\[\[trays\]\]/);
    await sees(() => user.rows("Cold"), /^seedlings[^,]*,pots[^,]*$/); // A redraw would swallow the next click.
    await user.rowButton("Cold", "pots.md", "Archive");
    await sees(() => exists("archive/pots.md"));
    await user.open("seedlings.md");
    await user.run("Markdown: Open Preview");
    await sees(user.tab, /^Preview/);
    await sees(() => user.rows("Cold"), /^seedlings[^,]*$/);
    write({ ".remindb/config.json": { temperature: { reading_time: "1s" } } });
    await sees(() => user.rows("Cold"), []);
  });

  step("a whole note is unpinned, and a pinned episode says that it was replaced", async () => {
    await shell("pin", "trays.md");
    const { id } = await shell("remember", "We sow in March");
    await shell("pin", id);
    await shell("remember", "We sow in April", "--replaces", id);
    await sees(() => user.rows("Pinned"), /March.*replaced · .*,trays\.md ?the whole note$/);
    await user.rowButton("Pinned", "the whole note", "Unpin");
    await sees(
      () => user.rows("Pinned"),
      (rows) => rows.length === 1 && /March/.test(rows[0]),
    );
  });
}
