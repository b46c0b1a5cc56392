// Choose a moment in history: from a list of versions, or by typing a time.
import { type QuickPickItem, window } from "vscode";
import type { App } from "./app";
import { stop } from "./messages";
import { paced } from "./pacing";
import type { TypedTime, Version } from "./verbs";
import { plain, shorten, time } from "./words";

/** A block, a note or a whole workspace, as the server's arguments. */
export interface Scope {
  workspace?: string;
  file?: string;
  node_id?: string;
}

export function nameOf(scope: Scope): "block" | "note" | "workspace" {
  return scope.node_id ? "block" : scope.file ? "note" : "workspace";
}

const PAGE = 100;

interface Choice extends QuickPickItem {
  moment?: Version | TypedTime;
  /** The run of saves that this choice opens. */
  run?: number;
}

interface Asking {
  /** Whether the moment starts a stretch that ends now. A typed day then means its start. */
  isStart?: boolean;
  /** Offers the saves of this run. */
  run?: number;
}

export async function pickMoment(
  app: App,
  title: string,
  scope: Scope,
  { isStart = false, run }: Asking = {},
): Promise<Version | TypedTime> {
  const typedTime = (text: string) =>
    app.server.peek("editor.moment", { workspace: scope.workspace, time: text, start: isStart });
  const skip = isStart && !run ? 1 : 0; // Nothing has changed since the newest.
  for (let limit = PAGE; ; limit *= 5) {
    const { versions, has_more } = await app.server.call("editor.versions", { ...scope, run, limit });
    const items = versions.flatMap((version, at): Choice[] => {
      const choice = {
        label: plain(version.title),
        description: plain(`${time(version.created_at)} · ${version.author}`),
        detail: scope.node_id && plain(shorten(version.new ?? "(removed)", 160)),
        moment: version,
      };
      const opener = { label: `$(list-tree) Each of the ${version.saves} saves…`, run: version.snapshot_id };
      return [...(at < skip ? [] : [choice]), ...(version.saves > 1 ? [opener] : [])];
    });
    if (!versions.length) {
      stop(`This ${nameOf(scope)} has not been saved yet.`);
    }
    const older: Choice[] = has_more ? [{ label: "$(history) Older…" }] : [];
    const chosen = (await choose(title, [...items, ...older], isStart ? "Since" : "As of", typedTime)) ?? stop();
    if (chosen.run) {
      return pickMoment(app, title, scope, { isStart, run: chosen.run });
    }
    if (chosen.moment) {
      return chosen.moment;
    }
  }
}

/** For what cannot be done with git's history. */
export function recorded<Moment extends Version | TypedTime>(moment: Moment): Moment {
  return moment.snapshot_id ? moment : stop(`History begins after ${time(moment.created_at)}.`);
}

/** What is typed narrows the list. If the server reads it as a time, that is offered too. */
function choose(
  title: string,
  items: Choice[],
  preposition: string,
  typedTime: (text: string) => Promise<TypedTime | undefined>,
): Promise<Choice | undefined> {
  const pick = window.createQuickPick<Choice>();
  const placeholder = "Words of a message or an author, or a time: monday, 2026-03-01, 2 hours ago";
  Object.assign(pick, { title, items, placeholder, matchOnDescription: true, matchOnDetail: true, sortByLabel: false });
  const choiceFor = async (text: string): Promise<Choice | undefined> => {
    const moment = text.trim() ? await typedTime(text) : undefined;
    return moment && { label: `$(calendar) ${preposition} ${time(moment.created_at)}`, alwaysShow: true, moment };
  };
  let answered = "";
  let offered: Choice | undefined;
  pick.onDidChangeValue(
    paced(60, async () => {
      const text = pick.value;
      const choice = await choiceFor(text);
      if (choice || offered) {
        pick.items = choice ? [choice, ...items] : items;
      }
      [answered, offered] = [text, choice];
    }),
  );
  return new Promise((resolve) => {
    pick.onDidAccept(async () => {
      // Enter may come before the server has said whether these words are a time.
      const [active] = pick.activeItems;
      const isAnswered = answered === pick.value;
      const chosen = isAnswered ? active : ((await choiceFor(pick.value)) ?? (active === offered ? undefined : active));
      if (chosen) {
        resolve(chosen);
        pick.hide();
      }
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  });
}
