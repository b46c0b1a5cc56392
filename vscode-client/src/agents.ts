// Offers the workspace's memory to VS Code's agents as an MCP server. Nothing is written into the folder.
import { EventEmitter, lm, McpStdioServerDefinition, Uri, workspace } from "vscode";
import type { App } from "./app";
import { attempt, mention, tell } from "./messages";

const ANSWER = "agents.registered";

export function registerAgents(app: App): void {
  const { server } = app;
  const state = app.context.workspaceState;
  const changed = new EventEmitter<void>();
  const roots = () => server.workspaces.filter((one) => one.is_own);
  const definitions = () => {
    const { program } = server;
    const own = state.get(ANSWER) && workspace.isTrusted && workspace.workspaceFolders ? roots() : [];
    return own.flatMap(({ name, uri }) => {
      const label = own.length > 1 ? `remind-ls (${name})` : "remind-ls";
      return program
        ? [new McpStdioServerDefinition(label, program, ["serve", "--source", Uri.parse(uri).fsPath])]
        : [];
    });
  };
  const answer = async (yes: boolean) => {
    await state.update(ANSWER, yes);
    changed.fire();
    mention(yes ? "Agents can now use this workspace's memory" : "The MCP server is no longer registered");
  };

  let announced = "[]";
  const follow = () =>
    attempt(async () => {
      const now = JSON.stringify(definitions());
      if (now !== announced) {
        announced = now;
        changed.fire();
      }
      const isReady = workspace.isTrusted && workspace.workspaceFolders && roots().some((one) => one.ready);
      if (isReady && state.get(ANSWER) === undefined) {
        await state.update(ANSWER, false); // An offer that is ignored is not made again either.
        const offer = "Let VS Code's AI agents use the memory of this workspace? This registers an MCP server.";
        if ((await tell(offer, "Register", "No")) === "Register") {
          await answer(true);
        }
      }
    });

  app.keep(
    server.onDidChange(follow),
    workspace.onDidGrantWorkspaceTrust(follow),
    lm.registerMcpServerDefinitionProvider("remind.mcp", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: definitions,
    }),
  );
  app.command("registerMcp", () => answer(true));
  app.command("unregisterMcp", () => answer(false));
}
