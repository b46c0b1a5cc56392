// What the server's commands return. A `line` counts from 1.
import type { Thresholds } from "./palette";

export interface Place {
  uri: string;
  file: string;
  line?: number;
  column?: number;
}

export interface Node extends Place {
  id: string;
  type: string;
  label: string;
  line: number;
  token_count: number;
  temperature: number;
  pinned: boolean;
  revision?: { effect: string; node_id: string };
  range: { start: { line: number }; end: { line: number } };
}

export interface Hit extends Node {
  snippet: string;
}

/** A personal entry, or a message, which is in no file. */
export interface UserHit {
  id: string;
  kind: "personal" | "message";
  snippet: string;
  uri?: string;
  file: string | null;
  line: number | null;
  author?: string;
  conversation?: string;
}

export interface Branch extends Node {
  children: Branch[];
}

export interface Note extends Place {
  name: string;
  temperature: number;
}

export interface Mention extends Place {
  text: string;
}

export interface Workspace {
  uri: string;
  name: string;
  /** Whether it is one of the editor's folders, and not that of a stray note or of the personal memory. */
  is_own: boolean;
  is_personal: boolean;
  ready: boolean;
  problems: string[];
  thresholds: Thresholds;
}

/** A note, or a part of one, before and after. Null means that it is not there. */
export interface Sides {
  file: string;
  old: string | null;
  new: string | null;
}

export interface Version {
  snapshot_id: number;
  previous: number;
  saves: number;
  title: string;
  author: string;
  created_at: number;
  old?: string | null;
  new?: string | null;
}

/** The rollback that brings back a block or a note. */
export interface WayBack {
  snapshot_id: number;
  created_at: number;
  file?: string;
  node_id?: string;
}

export interface Deleted {
  kind: "note" | "block";
  file: string;
  label: string;
  text: string;
  created_at: number;
  restore: WayBack;
}

/** The notes in which a change waits for the person to save their own text. */
interface Outcome {
  unsaved: string[];
}

export interface Change {
  op: string;
  restore: WayBack | null;
  label: string;
  old: string | null;
  new: string | null;
  by_revision: boolean;
  place: Place | null;
}

export interface ReviewItem {
  key: string;
  kind: string;
  is_revision: boolean;
  stale: boolean;
  awaits_save: string | null;
  node_id?: string;
  label: string;
  author: string;
  created_at: number;
  place: Place | null;
}

export interface Graph {
  notes: Note[];
  links: [number, number][];
  centre: number | null;
  thresholds: Thresholds;
}

export interface ShownLink {
  text: string;
  href: string | null;
  is_image: boolean;
}

export interface Episode extends Place {
  id: string;
  node_id: string;
  episode_type: string;
  content: string;
  created_at: string;
}

export interface Concept extends Place {
  title: string;
  summary: string;
  instance_count: number;
}

export type Status = "todo" | "in_progress" | "blocked" | "done";

export interface Task extends Episode {
  status: Status;
  priority: string;
  waiting_for: string[];
  next_statuses: Status[];
}

export interface Consolidation {
  episodes_processed: number;
  concepts_created: number;
  concepts_updated: number;
  contradictions_found: number;
  snapshot_id: number | null;
  warning?: string;
}

interface Page {
  has_more: boolean;
}

/** Each command's result, by its name after `remind.`. */
export interface Results {
  search: { hits: (Hit | UserHit)[]; note?: string };
  similar: { hits: (Hit & { title: string; link: string })[]; note?: string };
  remember: Episode;
  recall: { episodes: Episode[]; concepts: Concept[] };
  consolidate: Consolidation;
  taskAdd: Episode;
  listTasks: { tasks: Task[]; checkboxes: (Place & { content: string })[]; omitted: number };
  taskUpdateStatus: Episode & Outcome;
  openPersonal: { files: { uri: string }[] };
  nodeAt: Node | null;
  fetch: { nodes: { content: string }[] };
  fetchBatch: unknown;
  tree: { roots: Branch[] };
  pin: Node;
  unpin: Node;
  keepWarm: Node;
  daily: unknown;
  revert: Outcome;
  "editor.status": { workspaces: Workspace[] };
  "editor.heat": { blocks: { first: number; last: number; step: number; pinned: boolean; revised: boolean }[] };
  "editor.folder": { folders: { name: string; prefix: string; notes: number; temperature: number }[]; notes: Note[] };
  "editor.cold": Page & { nodes: Node[] };
  "editor.pinned": Page & { nodes: (Node & { whole_note: boolean })[] };
  "editor.graph": Graph;
  "editor.backlinks": { links: Mention[]; mentions: Mention[] };
  "editor.showBacklinks": import("vscode-languageclient").Location[];
  "editor.linkTo": string;
  "editor.shownLinks": Record<string, ShownLink>;
  "editor.versions": Page & { versions: Version[] };
  "editor.changes": Page & { notes: (Place & { changes: Change[] })[]; until: number };
  "editor.snapshot": { sides: Sides[]; created_at: number };
  "editor.deleted": Page & { items: Deleted[] };
  "editor.noteBetween": Sides;
  "editor.planRollback": {
    sides: (Sides & Place)[];
    revisions: number;
    moved: Record<string, string>;
    left: string[];
    effects: string;
    seen: string;
  };
  "editor.rollback": { files: string[]; unsaved: string[]; undo: number };
  "editor.proposeSummary": {
    node_id: string;
    original: string;
    tokens: number;
    label: string;
    summary: string;
    refusal?: string;
  };
  "editor.keepSummary": Outcome & { node: Node | null; tokens_before: number; tokens_after: number };
  "editor.review": Page & { groups: { author: string; created_at: number; items: ReviewItem[] }[]; count: number };
  "editor.reviewItem": ReviewItem & { sides: Sides[] };
  "editor.decide": { done: number; refused: string[]; unsaved: string[]; waiting: number };
}
