// A person at VS Code: code-server with the packaged extension, in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "playwright-core";

/** Only a failing test waits this long. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);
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
export async function sees(read, expected = Boolean) {
  const passes = (seen) =>
    expected instanceof RegExp
      ? expected.test(seen)
      : typeof expected === "function"
        ? expected(seen)
        : isDeepStrictEqual(seen, expected);
  const failure = new Error(); // Made here, so that its stack names the caller.
  for (const deadline = Date.now() + PATIENCE_MS; ; await new Promise((resolve) => setTimeout(resolve, 100))) {
    const seen = await read();
    if (passes(seen)) {
      return seen;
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
    const payload = JSON.stringify([["openFile", `vscode-remote://${host}${join(folder, file)}`]]);
    await this.page.goto(`http://${host}/?${new URLSearchParams({ folder, payload })}`);
    await this.page.locator(".view-line").first().waitFor();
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
    return (await found.allInnerTexts()).map((text) => text.replace(/\u200b/g, "").replace(/\s+/g, " ").trim());
  }

  async text(locator) {
    return (await this.texts(locator)).join("\n");
  }

  file = (name) => readFileSync(join(this.folder, name), "utf8");
  press = (keys) => this.page.keyboard.press(keys);
  type = (text) => this.page.keyboard.insertText(text);
  status = () => this.text("footer .statusbar-item");
  toasts = () => this.text(".notification-list-item-message:visible");
  tab = () => this.text(".editor-group-container.active .tab.active .label-name");
  tabs = () => this.texts(".tab .label-name");
  choices = () => this.texts(".quick-input-widget:visible .monaco-list-row");
  line = async () => Number(/Ln (\d+)/.exec(await this.status())?.[1]);

  /** The lines on the screen in order, without wrapping's breaks. */
  async lines(editor) {
    const rows = await this.page.locator(`${editor} .lines-content > .view-lines > .view-line:visible`).evaluateAll((all) =>
      all.map((row) => [Number.parseFloat(row.style.top), row.textContent.replace(/\s/g, " ")]),
    );
    const lines = rows.sort((a, b) => a[0] - b[0]).map(([, text]) => text);
    return lines.map((text) => (text.trim() && text.endsWith(" ") ? text : `${text.trim()}\n`)).join("").trim();
  }

  note = () => this.lines(".editor-group-container.active .editor-instance > .monaco-editor");
  diff = async () => [await this.lines(".editor.original"), await this.lines(".editor.modified")];

  /** Types into the quick pick that `keys` opens. */
  async ask(keys, text) {
    const input = this.page.locator(".quick-input-box input");
    await this.press(keys);
    await input.fill(text);
  }

  choice(text) {
    return this.page.locator(".quick-input-widget:visible .monaco-list-row", { hasText: text }).first();
  }

  /** Waits for a quick pick by its title. */
  picker = (title) => sees(() => this.text(".quick-input-title:visible"), title);

  async run(title) {
    await this.ask("F1", `>${title}`);
    await sees(async () => (await this.text(".quick-input-widget .focused .label-name")) === title || this.narrow(title), true);
    await this.press("Enter");
  }

  /** The palette lists what was used lately first. */
  async narrow(title) {
    const names = await this.texts(".quick-input-widget:visible .monaco-list-row .label-name");
    if (names.includes(title)) {
      await this.press("ArrowDown");
    }
    return names;
  }

  async open(name, line = 1, column = 1) {
    await this.ask("F1", name);
    await sees(() => this.text(".quick-input-widget .focused .label-name"), name);
    await this.press("Enter");
    await sees(this.tab, name);
    await sees(() => this.page.locator(".editor-group-container.active .monaco-editor.focused").count());
    await this.ask("F1", `:${line}:${column}`);
    await this.choice(new RegExp(`line ${line}\\b`)).waitFor();
    await this.press("Enter");
    await sees(this.line, line);
  }

  /** Presses a button in the active editor's title bar. */
  button = (text) =>
    this.page.locator(".editor-group-container.active .editor-actions .action-label", { hasText: text }).click();

  /** Presses a button of a notification or a dialog. */
  answer = (name) =>
    this.page.locator(".notifications-toasts, .notifications-center, .monaco-dialog-box").getByRole("button", { name, exact: true }).click();

  pane = (title) => this.page.locator(".sidebar .pane", { has: this.page.locator(`h3.title:text-is("${title}")`) });
  rows = (title) => this.texts(this.pane(title).locator(".monaco-list-row"));
  row = (title, text) => this.pane(title).locator(".monaco-list-row", { hasText: text }).first();

  async rowButton(title, text, name) {
    await this.row(title, text).hover();
    await this.row(title, text).getByRole("button", { name, exact: true }).click();
  }

  webview = () => this.page.frameLocator("iframe.webview:visible").frameLocator("#active-frame");
}
