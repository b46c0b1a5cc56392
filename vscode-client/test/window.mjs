// A person at VS Code: code-server with the packaged extension, in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "playwright-core";

/** Only a failing test waits this long. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);
const NOTE = ".editor-group-container.active .editor-instance > .monaco-editor";
const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "extensions.ignoreRecommendations": true,
  "git.enabled": false,
  "editor.minimap.enabled": false,
  "diffEditor.useInlineViewWhenSpaceIsLimited": false,
  "security.workspace.trust.startupPrompt": "never",
  "files.autoSave": "off",
};

/** Waits until `read` gives the expected value, matches the expression, or passes the function. */
export async function sees(read, expected = Boolean, patience = 1) {
  const passes = (seen) =>
    expected instanceof RegExp
      ? expected.test(seen)
      : typeof expected === "function"
        ? expected(seen)
        : isDeepStrictEqual(seen, expected);
  const failure = new Error(); // Made here, so that its stack names the caller.
  for (
    const deadline = Date.now() + patience * PATIENCE_MS;
    ;
    await new Promise((resolve) => setTimeout(resolve, 100))
  ) {
    let seen;
    try {
      seen = await read();
      if (passes(seen)) {
        return seen;
      }
    } catch (error) {
      seen = `${error}`; // A frame that is reloading, or a file that is being replaced.
    }
    if (Date.now() > deadline) {
      failure.stack = `saw ${JSON.stringify(seen)}\nnot ${expected}\n${failure.stack}`;
      throw failure;
    }
  }
}

export class Window {
  /** `scratch` is an empty folder, and `path` is the PATH that the extension sees. */
  async start({ codeServer, browser, vsix, scratch, folder, file, settings, path, asksTrust, size }) {
    this.folder = folder;
    mkdirSync(join(scratch, "user/User"), { recursive: true });
    writeFileSync(join(scratch, "user/User/settings.json"), JSON.stringify({ ...QUIET, ...settings }));
    // The launcher runs the first node on PATH, which must be its own.
    const PATH = dirname(codeServer) + delimiter + path;
    const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch };
    env.VSCODE_CLI = "1"; // Or it would take the PATH of a login shell.
    const folders = ["--user-data-dir", join(scratch, "user"), "--extensions-dir", join(scratch, "extensions")];
    execFileSync(codeServer, [...folders, "--install-extension", vsix], { env, stdio: "pipe" });
    const options = "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy";
    const args = [...folders, ...options.split(" "), ...(asksTrust ? [] : ["--disable-workspace-trust"])];
    this.server = spawn(codeServer, args, { env, detached: true });
    let output = "";
    for (const stream of [this.server.stdout, this.server.stderr]) {
      stream.on("data", (data) => {
        output += data;
      });
    }
    const offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
    this.browser = await chromium.launch({ executablePath: browser, args: [offline, "--disable-gpu"] });
    this.page = await this.browser.newPage({ viewport: size ?? { width: 1400, height: 900 }, locale: "en-GB" });
    this.page.setDefaultTimeout(PATIENCE_MS);
    const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/;
    const [, host] = address.exec(await sees(() => output, address));
    const payload = JSON.stringify(file ? [["openFile", `vscode-remote://${host}${join(folder, file)}`]] : []);
    await this.page.goto(`http://${host}/?${new URLSearchParams({ folder, payload })}`);
    await this.page
      .locator(file ? ".view-line" : ".explorer-folders-view .monaco-list-row")
      .first()
      .waitFor();
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
  }

  async texts(locator) {
    const found = typeof locator === "string" ? this.page.locator(locator) : locator;
    return (await found.allInnerTexts()).map((text) =>
      text
        .replace(/\u200b/g, "")
        .replace(/\s+/g, " ")
        .trim(),
    );
  }

  async text(locator) {
    return (await this.texts(locator)).join("\n");
  }

  file = (name) => readFileSync(join(this.folder, name), "utf8");
  press = (keys) => this.page.keyboard.press(keys);
  type = (text) => this.page.keyboard.insertText(text);
  status = () => this.text("footer .statusbar-item");
  notifications = () => this.text(".notification-list-item-message:visible");
  tab = () => this.text(".editor-group-container.active .tab.active .label-name");
  tabs = () => this.texts(".tab .label-name");
  choices = () => this.texts(".quick-input-widget:visible .monaco-list-row");
  place = async () => [await this.tab(), Number(/Ln (\d+)/.exec(await this.status())?.[1])];
  lenses = () => this.text(".editor-group-container.active .codelens-decoration a:visible");
  lens = (text) => this.page.locator(".codelens-decoration a:visible", { hasText: text }).first().click();

  /** The lines on the screen in order, without wrapping's breaks. */
  async lines(editor) {
    const rows = await this.page
      .locator(`${editor} .lines-content > .view-lines > .view-line:visible`)
      .evaluateAll((all) => all.map((row) => [Number.parseFloat(row.style.top), row.textContent.replace(/\s/g, " ")]));
    const lines = rows.sort((a, b) => a[0] - b[0]).map(([, text]) => text);
    return lines
      .map((text) => (text.trim() && text.endsWith(" ") ? text : `${text.trim()}\n`))
      .join("")
      .trim();
  }

  note = () => this.lines(NOTE);
  diff = async () => [await this.lines(".editor.original"), await this.lines(".editor.modified")];

  /** Types into the palette and takes the row of that name. It starts again if something takes the focus away. */
  async palette(text, name) {
    const input = this.page.locator(".quick-input-box input:visible");
    const labels = ".quick-input-widget:visible .monaco-list-row .label-name";
    const isIt = (label) => (name instanceof RegExp ? name.test(label) : label === name);
    await sees(async () => {
      if (!(await input.evaluateAll((all, wanted) => all[0]?.value === wanted, text))) {
        await this.press("F1");
        await input.fill(text, { timeout: 5000 }).catch(() => {});
      }
      const [focused = ""] = await this.texts(labels.replace("-row", "-row.focused"));
      if ((await this.choices()).includes("No matching results")) {
        await this.press("Escape"); // Go to File may have searched a list from before the note was written.
        return "";
      }
      if (!isIt(focused) && (await this.texts(labels)).some(isIt)) {
        await this.press("ArrowDown"); // The palette lists what was used lately first.
        return "";
      }
      return focused;
    }, isIt);
    await this.press("Enter");
  }

  /** Leaves a picker. A search closes only once the note has the focus again, which would close the next picker too. */
  async escape() {
    await this.press("Escape");
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  }

  run = (title) => this.palette(`>${title}`, title);

  choice(text) {
    return this.page.locator(".quick-input-widget:visible .monaco-list-row", { hasText: text }).first();
  }

  /** Waits for a quick pick by its title. */
  picker = (title) => sees(() => this.text(".quick-input-title:visible"), title);

  async choose(title, text) {
    await this.picker(title);
    await this.choice(text).click();
  }

  async enter(title, text) {
    await this.picker(title);
    await this.type(text);
    await this.press("Enter");
  }

  async choiceButton(text, name) {
    await this.hiddenButton(this.choice(text), { name });
  }

  async open(path, line = 1, column = 1) {
    await this.palette(path, basename(path));
    await sees(this.tab, basename(path));
    await this.page.locator(`${NOTE}.focused`).waitFor();
    await this.palette(`:${line}:${column}`, new RegExp(`line ${line}\\b`));
    await sees(this.status, new RegExp(`Ln ${line}, `));
  }

  async rename(name) {
    await sees(async () => {
      await this.press("F2");
      return this.page.locator("input.rename-input:focus").isVisible();
    });
    await this.page.locator("input.rename-input:focus").fill(name);
    await this.press("Enter");
  }

  /** Presses a button in the active editor's title bar. */
  button = (name) =>
    this.page
      .locator(".editor-group-container.active .editor-actions")
      .getByRole("button", { name: new RegExp(`^${name}`) })
      .or(this.page.locator(".editor-group-container.active .editor-actions .action-label", { hasText: name }))
      .first()
      .click();

  /** Presses a button of a dialog. */
  confirm = (name) => this.page.locator(".monaco-dialog-box").getByRole("button", { name, exact: true }).click();

  /** Waits for a notification and presses its button. It looks in the list, since a toast goes away by itself. */
  async told(message, button) {
    const row = this.page.locator(".notifications-center .monaco-list-row", { hasText: message }).first();
    await sees(async () => (await this.showNotifications()) && this.notifications(), message);
    if (button) {
      await row.getByRole("button", { name: button, exact: true }).click();
    } else {
      await this.run("Notifications: Clear All Notifications");
    }
  }

  async showNotifications() {
    if (!(await this.page.locator(".notifications-center.visible").count())) {
      await this.page.locator('[id="status.notifications"]').click();
    }
    return true;
  }

  pane = (title) => this.page.locator(".sidebar .pane", { has: this.page.locator(`h3.title:text-is("${title}")`) });
  rows = (title) => this.texts(this.pane(title).locator(".monaco-list-row"));
  row = (title, text) => this.pane(title).locator(".monaco-list-row", { hasText: text }).first();

  /** Folds the side bar's other views, since a list draws only the rows that fit. */
  async unfoldOnly(...titles) {
    for (const header of await this.page.locator(".sidebar .pane-header").all()) {
      const isWanted = titles.includes(await header.locator("h3.title").textContent());
      if ((await header.getAttribute("aria-expanded")) !== `${isWanted}`) {
        await header.locator("h3.title").click();
      }
    }
  }

  async paneButton(title, name) {
    await this.hiddenButton(this.pane(title).locator(".pane-header"), { name }, ".actions");
  }

  async rowButton(title, text, name) {
    await this.hiddenButton(this.row(title, text), { name, exact: true });
  }

  /** Presses a button that shows under the pointer. The row may still move away from under it. */
  async hiddenButton(row, named, within = ":scope") {
    const button = row.locator(within).getByRole("button", named);
    await sees(() => row.hover().then(() => button.isVisible()));
    await button.click();
  }

  webview = () => this.page.frameLocator("iframe.webview:visible").frameLocator("#active-frame");
}
