// A machine with no server and at first no Python, and a folder that wants to choose the program.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  folder,
  inOneWindow,
  programs,
  putOnPath,
  python,
  server,
  step,
  user,
  withShellOnly,
  write,
} from "./steps.mjs";
import { sees } from "./window.mjs";

const mark = join(folder, "was-run");
const OFFER = /Let VS Code's AI agents use the memory/;

inOneWindow(() => {
  withShellOnly();
  write({ "day.md": "See [[unwritten]].\n", ".vscode/settings.json": { "remind.path": "./chosen" } });
  write({ chosen: `#!/bin/sh\necho "$1" >> "${mark}"\nexec "${server}" "$@"\n` }, 0o755);
  return { file: "day.md", path: programs, asksTrust: true, settings: { "chat.disableAIFeatures": false } };
});

step("with no server it offers to install one, and says what to do with no Python", async () => {
  await sees(user.status, /Remind: no server/);
  await user.told(/Install it into a private Python environment/, "Install");
  await user.told(/needs Python 3\.11 or later.*python\.org/);
  await sees(user.status, /Remind: not running/);
});

step("it installs the wheel that it carries, and runs that", async () => {
  putOnPath(python, "python3");
  await user.run("Remind: Install the Server");
  await sees(user.notifications, /Installing remind-ls/);
  await sees(user.status, /^Remind$/m, 4);
  await user.page.locator(".squiggly-info").waitFor();
  await user.run("Remind: Show the Status");
  await sees(user.choices, /globalStorage.remind-ls\.remind-ls.server.bin.remind-ls/);
  await user.escape();
});

step("the folder chooses the program, and is offered to agents, only once it is trusted", async () => {
  assert.ok(!existsSync(mark));
  await user.showNotifications();
  assert.doesNotMatch(await user.notifications(), OFFER);
  await user.run("Workspaces: Manage Workspace Trust");
  await user.page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await sees(() => existsSync(mark));
  await user.told(OFFER, "Register");
  await sees(user.status, /Agents can now use/); // A reload before this would lose the answer.
});

step("the registration lasts, is not offered again, and gives VS Code the tools", async () => {
  await Promise.all([user.page.waitForEvent("load"), user.run("Developer: Reload Window")]);
  await user.page.locator("footer .statusbar-item").first().waitFor();
  await user.open("day.md");
  await sees(user.status, /^Remind$/m);
  // VS Code opens its output panel in its own time, which closes a picker, so each of these is tried until it works.
  const choose = async (action) => {
    await user.run("MCP: List Servers");
    const briefly = { timeout: 5000 };
    await user
      .choice("remind-ls")
      .click(briefly)
      .then(() => user.choice(action).click(briefly))
      .catch(() => {});
  };
  await sees(() => choose("Start Server").then(() => user.file("was-run")), /^serve$/m);
  await sees(() => choose("Show Output").then(() => user.text(".output-view .view-line")), /Discovered \d\d tools/);
  await user.showNotifications();
  assert.doesNotMatch(await user.notifications(), OFFER);
});

step("a path that leads nowhere is named", async () => {
  write({ ".vscode/settings.json": { "remind.path": "./gone" } });
  await user.told(/remind\.path names \.\/gone, which is not a program/);
  await sees(user.status, /Remind: not running/);
});
