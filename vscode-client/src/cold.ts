// Cold text in the side bar, as a list to review, and telling the server what the person is reading.
import { commands, TabInputCustom, TabInputWebview, ThemeColor, ThemeIcon, type Uri, window } from "vscode";
import { type App, isNote, targetOf } from "./app";
import type { Results } from "./protocol";
import { offerRevert } from "./rollback";
import { nodeRow } from "./sidebar";
import { Row, Tree } from "./tree";
import { baseName, count } from "./words";

type Cold = Results["editor.cold"]["nodes"][number];

const SHORT_LIST = 10;
const LONG_LIST = 200;

export function registerCold(app: App): void {
  const list = (limit: number) => app.server.call("editor.cold", { workspace: app.workspace, limit });
  const rest = async () => (await list(LONG_LIST)).nodes.slice(SHORT_LIST).map((node) => coldRow(app, node));
  new Tree(app, "remind.cold", async () => {
    const { nodes, has_more } = await list(SHORT_LIST);
    const more = has_more ? [new Row("smaller", "Smaller ones", { children: rest })] : [];
    return [...nodes.map((node) => coldRow(app, node)), ...more];
  });

  // The server counts a note as read once it has been in view for a while.
  const tellLook = () => {
    if (app.server.phase === "running") {
      void app.server.peek("editor.look", { uri: window.state.focused ? noteInView(app)?.toString() : undefined });
    }
  };
  app.keep(
    app.server.onDidChangeStatus(tellLook),
    window.onDidChangeActiveTextEditor(tellLook),
    window.onDidChangeWindowState(tellLook),
  );
}

/** Of a Markdown preview the API gives only the title, which ends in the note's name. */
function noteInView({ note }: App): Uri | undefined {
  const document = window.activeTextEditor?.document;
  const tab = window.tabGroups.activeTabGroup.activeTab;
  if (document) {
    return isNote(document) ? document.uri : undefined;
  }
  if (tab?.input instanceof TabInputCustom) {
    return tab.input.viewType.includes("markdown.preview") ? tab.input.uri : undefined;
  }
  const isPreview = tab?.input instanceof TabInputWebview && tab.input.viewType.endsWith("markdown.preview");
  return note && isPreview && tab.label.endsWith(` ${baseName(note.uri.path)}`) ? note.uri : undefined;
}

function coldRow(app: App, node: Cold): Row {
  const { file, uri, unused_for, summarize = node.id, archive_to } = node;
  const size = count(node.token_count, "token");
  if (!archive_to) {
    return nodeRow(app, node, { description: `${size} · ${baseName(file)}` });
  }
  const archive = async () => {
    const result = await app.server.call("mv", { workspace: uri, source: uri, destination: archive_to });
    offerRevert(app, uri, `Moved ${file} to ${result.destination}.`, result);
  };
  return nodeRow(app, node, {
    label: baseName(file),
    iconPath: new ThemeIcon("note", new ThemeColor("remind.cold")),
    description: `${unused_for} · ${size}`,
    tooltip: `${file}\nNot read or edited for ${unused_for} · ${size}`,
    target: { ...targetOf(node), node_id: summarize },
    actions: { link: () => commands.executeCommand("remind.editor.linkCold", { uri }), archive },
  });
}
