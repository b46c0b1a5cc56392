// Remember, recall and consolidate.
import { ProgressLocation, QuickPickItemKind, window } from "vscode";
import { type App, open } from "./app";
import { AMPLE_BUDGET, type Found, find } from "./finder";
import { askFor, stop, tell, warn } from "./messages";
import type { Arguments, Concept, Episode } from "./protocol";
import { showOwnChange } from "./review";
import { selectedWords, warm } from "./search";
import type { ConsolidationReport } from "./verbs";
import { count, facts, plain, shorten, standing, time } from "./words";

type EpisodeType = NonNullable<Arguments["remember"]["episode_type"]>;

const TYPES: Record<EpisodeType, string> = {
  observation: "Something noticed",
  fact: "Kept word for word",
  decision: "A choice that was made",
  preference: "A like or a dislike",
  question: "Still open",
  outcome: "What came of an action",
  task: "Something to do",
  plan: "Steps to take",
  spec: "A requirement",
  meta: "About the way of working",
};

export function registerEpisodes(app: App): void {
  app.command("remember", () => remember(app));
  app.command("recall", () => recall(app));
  app.command("consolidate", () => consolidate(app));
}

/** The selection may be in any file, code included. */
async function remember(app: App): Promise<void> {
  const workspace = app.ownWorkspace();
  const editor = window.activeTextEditor;
  const content = editor?.document.getText(editor.selection).trim() || (await askFor("Remember", "What to remember"));
  const types = Object.entries(TYPES).map(([label, description]) => ({ label: label as EpisodeType, description }));
  const title = plain(`Remember “${shorten(content, 60)}” As…`);
  const { label } = (await window.showQuickPick(types, { title })) ?? stop();
  const episode = await app.server.call("remember", { workspace, content, episode_type: label });
  if (await tell(`Remembered the ${label} in ${episode.file}.`, "Open")) {
    await open(episode);
  }
}

function recall(app: App): Promise<void> {
  const workspace = app.ownWorkspace();
  const conceptItem = (concept: Concept): Found => ({
    label: `$(lightbulb) ${plain(concept.title)}`,
    description: count(concept.instance_count, "episode"),
    detail: plain(shorten(concept.summary, 200)),
    place: concept,
  });
  const episodeItem = (episode: Episode): Found => {
    const { episode_type, created_at, node_id } = episode;
    return {
      label: plain(shorten(episode.content, 200)),
      description: facts(standing(episode), episode_type, created_at ? time(Date.parse(created_at) / 1000) : ""),
      place: episode,
      onOpen: () => node_id && warm(app, node_id, workspace),
    };
  };
  const section = (label: string, items: Found[]): Found[] =>
    items.length ? [{ label, kind: QuickPickItemKind.Separator }, ...items] : [];
  return find(app, {
    title: "Recall",
    placeholder: "Words or a question",
    value: selectedWords(),
    items: async (query) => {
      const request = { workspace, query, peek: true, k: 5, episode_k: 20, budget: AMPLE_BUDGET };
      const { concepts, episodes } = await app.server.call("recall", request);
      return [...section("concepts", concepts.map(conceptItem)), ...section("episodes", episodes.map(episodeItem))];
    },
  });
}

async function consolidate(app: App): Promise<void> {
  const workspace = app.ownWorkspace();
  const progress = { location: ProgressLocation.Window, title: "Consolidating" };
  const result = await window.withProgress(progress, () => app.server.call("consolidate", { workspace, force: true }));
  if (result.warning) {
    void warn(result.warning);
  }
  if (!result.snapshot_id) {
    stop(result.warning ? "" : "No episode is waiting to be consolidated.");
  }
  if (await tell(outcomeOf(result), "Show the Changes")) {
    await showOwnChange(app, workspace, result.snapshot_id, "Consolidation");
  }
}

function outcomeOf(result: ConsolidationReport): string {
  const parts = [count(result.concepts_created, "new concept"), `${result.concepts_updated} updated`];
  if (result.contradictions_found) {
    parts.push(count(result.contradictions_found, "contradiction"));
  }
  return `Consolidated ${count(result.episodes_processed, "episode")}: ${parts.join(", ")}.`;
}
