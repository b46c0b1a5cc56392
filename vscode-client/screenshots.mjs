// Takes the manual's pictures from the packaged extension. See docs/development.md.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { sees, Window } from "./test/window.mjs";

const AUTUMN = `# Autumn

Finish ==before the first frost==.[^1]

> [!warning] Frost pocket
> The [[herbs]] by the door freeze first.

![[tomatoes#Feeding]]

![[Beds.base]]

[^1]: Last year that was 19 October.
`;
const BEDS = `filters: file.inFolder("beds")
formulas: {Backlinks: file.backlinks.length}
properties: {file.name: {displayName: Bed}, formula.Backlinks: {displayName: Backlinks}}
views: [{type: table, name: All beds, order: [file.name, formula.Backlinks]}]
`;
const SUMMARY =
  "Before the first frost, clear the [[tomatoes]] and cover the beds and the [[compost]]. " +
  "Freeze the basil; the other [[herbs]] stay out. Drain the hose by December, order seed in January and sow in March.";
const SETTINGS = {
  "workbench.colorTheme": "Default Light Modern",
  "window.commandCenter": false,
  "workbench.layoutControl.enabled": false,
  "window.customTitleBarVisibility": "never",
  "workbench.statusBar.visible": false,
  "breadcrumbs.enabled": false,
  "editor.renderLineHighlight": "none",
  "editor.occurrencesHighlight": "off",
  "editor.lightbulb.enabled": "off",
  "diffEditor.renderOverviewRuler": false,
};

const program = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();
const python = resolve("../.venv/bin/python");
const scratch = mkdtempSync(join(tmpdir(), "screenshots-"));
const folder = join(scratch, "garden");
const user = new Window();

const remind = (...words) => execFileSync(python, ["-m", "remind_ls", ...words], { cwd: folder });
const agent = (tool, parameters) =>
  execFileSync(python, ["../tests/editors/agent_call.py", folder, tool, JSON.stringify(parameters), "assistant"]);

/** With a palette a picture is far smaller, and looks the same. */
async function take(name) {
  await user.page.mouse.move(0, 0);
  const input = await user.page.screenshot();
  const path = `../docs/images/${name}.png`;
  writeFileSync(path, execFileSync("pngquant", ["--strip", "--nofs", "-"], { input }));
  console.log(`wrote ${path}`);
}

async function graph() {
  await user.page.locator(".notification-toast").getByRole("button", { name: "No", exact: true }).click();
  await user.run("View: Show Remind");
  await user.unfoldOnly("Memory", "Backlinks");
  await user.row("Memory", "beds").click();
  await user.run("Remind: Link Graph of the Workspace");
  await user.webview().locator('#graph[aria-busy="false"]').waitFor();
  await user.row("Backlinks", "garden.md").waitFor();
  await user.page.locator(".codelens-decoration a", { hasText: "5 backlinks" }).waitFor();
  await take("graph");
}

async function review() {
  await user.run("View: Close All Editors");
  agent("MemorySummarize", { node_id: "winter.md:1", summary: SUMMARY });
  await user.unfoldOnly("Review");
  await user.row("Review", "Winter").click();
  await sees(user.diff, ([, summary]) => summary.endsWith("in March."));
  await user.page.locator(".line-delete").first().waitFor();
  await take("review");
}

async function preview() {
  await user.run("View: Close All Editors");
  await user.run("View: Close Primary Side Bar");
  writeFileSync(join(folder, "Beds.base"), BEDS);
  writeFileSync(join(folder, "autumn.md"), AUTUMN);
  await user.palette("autumn.md", "autumn.md");
  await sees(user.tab, "autumn.md");
  await user.run("Markdown: Open Preview to the Side");
  await sees(() => user.text(user.webview().locator(".remind-base tbody")), /tomatoes/);
  await take("preview");
}

process.env.HOME = scratch;
process.env.REMIND_LS_HOME = join(scratch, "data");
try {
  cpSync("../examples/garden", folder, { recursive: true });
  remind("pin", "beds/tomatoes.md:10", "--temperature", "0.95");
  await user.start({
    codeServer: program("code-server"),
    browser: program("chromium"),
    vsix: resolve("remind-ls.vsix"),
    scratch,
    folder,
    file: "beds/tomatoes.md",
    settings: SETTINGS,
    path: dirname(python) + delimiter + process.env.PATH,
    size: { width: 1180, height: 620 },
  });
  await graph();
  await review();
  await preview();
} catch (error) {
  await user.page?.screenshot({ path: join(tmpdir(), "screenshots-failure.png") });
  throw error;
} finally {
  await user.stop();
  rmSync(scratch, { recursive: true, force: true });
}
