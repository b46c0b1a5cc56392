// The server's commands as this extension sees them. The verbs' own types are generated, in verbs.ts.
import type { Location } from "vscode-languageclient";
import type { Page } from "./markdown/page";
import type * as Verbs from "./verbs";

/** In what it sends to an editor, the server gives a `uri` to whatever names a `file`. */
type WithUris<Value> = Value extends (infer Item)[]
  ? WithUris<Item>[]
  : Value extends object
    ? { [Key in keyof Value]: WithUris<Value[Key]> } & (Value extends { file: string } ? { uri: string } : unknown)
    : Value;

export type Node = WithUris<Verbs.Node>;
export type TreeNode = WithUris<Verbs.TreeNode>;
export type NodeHit = WithUris<Verbs.NodeHit>;
export type NoteHeat = WithUris<Verbs.NoteHeat>;
export type Graph = WithUris<Verbs.GraphResult>;
export type BlockChange = WithUris<Verbs.BlockChange>;
export type ReviewItem = WithUris<Verbs.ReviewItem>;
export type Episode = WithUris<Verbs.ShownEpisode>;
export type Concept = WithUris<Verbs.ConceptSummary>;
export type Task = WithUris<Verbs.Task>;
export type Checkbox = WithUris<Verbs.Checkbox>;
export type Mention = WithUris<Verbs.MentionLine>;

/** Anything that can be opened. A `line` and a `column` count from 1. */
export interface Place {
  uri: string;
  file: string;
  line?: number;
  column?: number;
}

export interface Workspace {
  uri: string;
  name: string;
  /** Whether it is one of the editor's folders, and not that of a stray note or of the personal memory. */
  is_own: boolean;
  is_personal: boolean;
  ready: boolean;
  problems: string[];
  thresholds: Verbs.Thresholds;
}

/** The commands that are not verbs, because they need the language server itself. */
interface ServerCommands {
  openPersonal: { takes: { show: boolean }; gives: { files: { uri: string }[] } };
  "editor.status": { takes: object; gives: { workspaces: Workspace[] } };
  "editor.look": { takes: { uri?: string }; gives: null };
  "editor.showBacklinks": { takes: { uri: string; position: { line: number }; quiet: boolean }; gives: Location[] };
  "editor.preview": { takes: { uri: string }; gives: Page };
  "editor.linkTo": {
    takes: { uri: string; line: number; target: string; target_line: number; label: string };
    gives: string;
  };
}

/** Each command's argument, by its name after `remind.`. `workspace` is the URI of a root, or of a file in one. */
export type Arguments = { [Name in keyof Verbs.Arguments]: Verbs.Arguments[Name] & { workspace?: string } } & {
  [Name in keyof ServerCommands]: ServerCommands[Name]["takes"];
};

/** Each command's result. */
export type Results = { [Name in keyof Verbs.Results]: WithUris<Verbs.Results[Name]> } & {
  [Name in keyof ServerCommands]: ServerCommands[Name]["gives"];
};
