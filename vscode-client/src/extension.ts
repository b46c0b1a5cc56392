import { type ExtensionContext, env } from "vscode";
import { registerAgents } from "./agents";
import { App } from "./app";
import { registerBlocks } from "./blocks";
import { registerCold } from "./cold";
import { registerDeleted } from "./deleted";
import { registerEpisodes } from "./episodes";
import { registerFinder } from "./finder";
import { registerGraph } from "./graph";
import { registerHeat } from "./heat";
import { registerHistory } from "./history";
import { registerMerging } from "./merging";
import { registerPersonal } from "./personal";
import { extendPreview } from "./preview";
import { registerProperties } from "./properties";
import { registerReview } from "./review";
import { registerSearch } from "./search";
import { followSettings } from "./server";
import { registerSidebar } from "./sidebar";
import { registerStarting } from "./starting";
import { registerStatus } from "./status";
import { registerSummarize } from "./summarize";
import { registerTasks } from "./tasks";
import { registerRowCommands } from "./tree";
import { setLanguage } from "./words";
import { registerWriting } from "./writing";

let app: App | undefined;

export function activate(context: ExtensionContext) {
  setLanguage(env.language);
  app = new App(context);
  for (const register of [
    registerStatus,
    registerFinder,
    registerSearch,
    registerBlocks,
    registerWriting,
    registerProperties,
    registerMerging,
    registerSummarize,
    registerHistory,
    registerDeleted,
    registerReview,
    registerSidebar,
    registerCold,
    registerRowCommands,
    registerHeat,
    registerGraph,
    registerEpisodes,
    registerTasks,
    registerPersonal,
    registerAgents,
    registerStarting,
  ]) {
    register(app);
  }
  app.keep(...followSettings(app.server));
  // The Markdown preview waits for this function, so nothing here may wait for the server.
  return { extendMarkdownIt: extendPreview(app) };
}

export function deactivate(): Promise<void> | undefined {
  return app?.server.stop();
}
