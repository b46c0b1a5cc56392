// Written by scripts/generate.py. Do not edit.

export interface BackupResult {
  /** The path of the copy. */
  backup: string;
  bytes: number;
  snapshot_id: number;
}

export interface BlockChange {
  /** In words, such as `added`, `summarised` or `revision dropped`. */
  op: string;
  label: string;
  old: string | null;
  new: string | null;
  by_revision: boolean;
  /** Where the block is now. */
  place: Place | null;
  restore: RestoreTarget | null;
}

export interface BlockHeat {
  /** Its first line, counted from 0. */
  first: number;
  last: number;
  /** 0 is cold, 1 warm, 2 hot and 3 halfway from there to the most. */
  step: number;
  pinned: boolean;
  revised: boolean;
}

/** What one snapshot did to one node. */
export interface ChangeEntry {
  op: "add" | "mod" | "rem";
  node_id: string;
  snapshot_id: number;
  file: string;
  line: number | null;
  label: string;
}

export interface ChangeWithText extends ChangeEntry {
  /** None if the node was added. */
  old: string | null;
  /** None if the node was removed. */
  new: string | null;
}

export interface ChangesResult {
  notes: NoteChanges[];
  until: number;
  has_more: boolean;
}

export interface CheckResult {
  status: "pass" | "fail";
  problems: ReportedProblem[];
  /** How many notes were checked. */
  notes: number;
  /** The files that could not be read. */
  unchecked: string[];
}

export interface ColdResult {
  /** A section's `token_count` and `temperature` are those of all its text. */
  nodes: Node[];
  has_more: boolean;
}

export interface DecisionResult {
  done: number;
  /** The reason for each item that was refused. */
  refused: string[];
  /** The notes whose change waits in a buffer. */
  unsaved: string[];
  /** How many items are left to review. */
  waiting: number;
}

export interface DeletedResult {
  items: DeletedText[];
  has_more: boolean;
}

export interface DeletedText {
  kind: "note" | "block";
  file: string;
  label: string;
  text: string;
  author: string;
  created_at: number;
  restore: RestoreTarget;
}

export interface DeltaResult {
  /** The latest snapshot. */
  head: number;
  changes: ChangeEntry[];
  /** If there is more, the `since_snapshot` to go on with. */
  next_since_snapshot?: number;
  note?: string;
}

export interface DiffResult {
  changes: NetChange[];
  /** How many changes the budget left out. */
  omitted: number;
}

export interface DoctorResult {
  /** The worst of the checks. */
  status: "pass" | "warn" | "fail";
  checks: HealthCheck[];
  /** With `fix`, where the database as it was is kept. */
  backup?: string;
  /** With `fix`, the checks that failed and now pass. */
  fixed?: string[];
}

export interface EditorLocation {
  /** Only in the language server's results, as is `range`. */
  uri?: string;
  range?: Range;
}

export interface FetchBatchResult extends FetchResult {
  not_found: string[];
  /** The ids that were left out, as many as the budget has room to name. */
  over_budget: string[];
}

export interface FetchResult {
  nodes: FetchedNode[];
  /** How many nodes the budget left out. */
  omitted: number;
  /** Says that a file is malformed or unreadable just now, and is shown as it last compiled. */
  note?: string;
}

export interface FetchedNode extends Node {
  /** How familiar it is: its temperature, weighed with how lately it was used. */
  score: number;
  /** Its text. A table comes as TOON, with `format` set to `toon`, where that takes fewer tokens. */
  content: string;
}

export interface FolderHeat {
  name: string;
  /** The argument that lists what is in it. */
  prefix: string;
  notes: number;
  /** That of its warmest block. */
  temperature: number;
}

export interface FolderResult {
  folders: FolderHeat[];
  notes: NoteHeat[];
}

export interface ForgetResult extends NodeChange {
  /** How many nodes were forgotten or given another parent. */
  affected: number;
}

export interface GraphResult {
  notes: NoteHeat[];
  /** Pairs of indexes into `notes`: the source, then the target. */
  links: number[][];
  /** The index of the note that was asked for. */
  centre: number | null;
  thresholds: Thresholds;
}

export interface HealthCheck {
  name: string;
  status: "pass" | "warn" | "fail";
  detail: string;
}

export interface HeatResult {
  blocks: BlockHeat[];
}

export interface HistoryEntry extends ChangeWithText, SnapshotOrigin {
}

export interface HistoryResult {
  node_id: string;
  changes: HistoryEntry[];
}

export interface NetChange extends ChangeWithText {
  /** Unified diff hunks. */
  diff: string;
}

/** A block of a note. */
export interface Node extends EditorLocation {
  id: string;
  parent_id: string | null;
  type: string;
  format: string;
  label: string;
  /** Relative to the root. */
  file: string;
  /** The file's absolute path, for a note of a git repository's memory, which is not under the root. */
  location?: string;
  /** Counted from 1. */
  line: number;
  token_count: number;
  /** From 0 to 1, as it was before this call warmed the node. */
  temperature: number;
  pinned: boolean;
  revision?: RevisionEffect;
}

/** The result of a verb that changes one node. */
export interface NodeChange {
  /** The snapshot that records the change, or the latest if nothing changed. */
  snapshot_id: number;
  /** None if it was never saved, and is gone. */
  node: Node | null;
  /** The notes whose change waits in an editor's buffer. */
  unsaved: string[];
  /** True if an agent's change has no effect until a person accepts it. */
  proposed?: boolean;
}

export interface NoteChanges {
  file: string;
  changes: BlockChange[];
}

export interface NoteHeat {
  file: string;
  name: string;
  /** That of its warmest block. */
  temperature: number;
}

export interface OpenRevision {
  id: number;
  kind: "summary" | "write" | "forget:strict" | "forget:cascade" | "forget:reparent" | "rollback";
  text: string;
  author: string;
  /** In seconds since 1970. */
  created_at: number;
  snapshot_id: number;
  /** The text that it stands for has been edited since, so it has no effect. */
  stale: boolean;
  /** It has no effect until a person accepts it. */
  proposed: boolean;
  node: Node;
}

export interface PinnedNode extends Node {
  /** It stands for a note that is pinned throughout. */
  whole_note: boolean;
}

export interface PinnedResult {
  nodes: PinnedNode[];
  has_more: boolean;
}

export interface Place {
  file: string;
  /** Counted from 1. */
  line: number;
  uri?: string;
}

/** As in LSP: both are counted from 0. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface RelateResult {
  source_id: string;
  target_id: string | null;
  weight: number;
  /** False while the edge waits for something to have its label. */
  resolved: boolean;
}

export interface RelatedNode extends Node {
  /** The fewest links between it and the anchor. */
  hop: number;
  /** The sum of the weights along the heaviest path to it. */
  weight: number;
}

export interface RelatedResult {
  nodes: RelatedNode[];
  /** How many more there are. */
  omitted: number;
}

export interface ReportedProblem {
  file: string;
  /** Counted from 1, as is `column`. */
  line: number;
  column: number;
  code: string;
  severity: string;
  message: string;
}

export interface RestoreResult {
  /** The path of the backup that was put back. */
  restored: string;
  /** Where the database that it replaced is kept. */
  backup: string;
  snapshot_id: number;
}

/** The rollback that brings back a removed note, named by `file`, or a removed block, named by `node_id`. */
export interface RestoreTarget {
  snapshot_id: number;
  created_at: number;
  file?: string;
  node_id?: string;
}

export interface ReviewGroup {
  author: string;
  created_at: number;
  items: ReviewItem[];
}

export interface ReviewItem {
  key: string;
  /** In a word, such as `Summary` or `Addition`. */
  kind: string;
  is_revision: boolean;
  /** Only a revision has this and `node_id`. */
  revision?: number;
  node_id?: string;
  stale: boolean;
  /** The note in whose buffer it has been accepted, if that is still to be saved. */
  awaits_save: string | null;
  label: string;
  author: string;
  created_at: number;
  snapshot_id: number;
  place: Place | null;
  /** Only when one item is asked for. */
  sides?: Sides[];
}

export interface ReviewResult {
  groups: ReviewGroup[];
  count: number;
  has_more: boolean;
}

export interface RevisionEffect {
  /** The revision gives this node other text, puts it under a summary, or hides it. */
  effect: "revised" | "covered" | "forgotten";
  /** The node that the revision was made on. */
  node_id: string | null;
}

export interface RevisionsResult {
  revisions: OpenRevision[];
}

export interface RollbackPreview {
  sides: Sides[];
  revisions: number;
  moved: Record<string, string>;
  left: string[];
  /** The same in words. */
  effects: string;
  /** A hash of the plan, with which to ask for it to be carried out. */
  seen: string;
}

export interface RollbackResult {
  /** The snapshot that records this, or the latest if nothing changed. */
  snapshot_id: number;
  /** The notes that are restored or removed. */
  files: string[];
  removed: string[];
  /** Attachments that move back: from where, to where. */
  moved: Record<string, string>;
  /** Files that stay as they are, because history lacks their bytes or their old place is taken. */
  left: string[];
  /** Notes that do not go back, or not wholly, because an agent may not undo a person's work. */
  not_allowed: string[];
  /** How many nodes have a revision restored or dropped. */
  revisions: number;
  /** Only in a dry run. */
  diff?: string;
  /** The notes whose change waits in an editor's buffer. Not in a dry run. */
  unsaved?: string[];
  /** Those of `not_allowed` whose rollback now waits for a person's review. */
  proposed?: string[];
  /** How many nodes changed. Not in a dry run. */
  affected?: number;
  /** How many snapshots `drop_after` erased. */
  pruned?: number;
}

/** A note before and after a change. A side is None if the note is not there. */
export interface Sides {
  file: string;
  old: string | null;
  new: string | null;
  uri?: string;
}

export interface SnapshotEntry extends SnapshotOrigin {
  id: number;
  /** How many saves in a row it stands for. */
  saves: number;
}

export interface SnapshotOrigin {
  message: string;
  author: string;
  /** The commit that was checked out. */
  git_head: string | null;
  /** In seconds since 1970. */
  created_at: number;
}

export interface SnapshotSides {
  sides: Sides[];
  created_at: number;
}

export interface SnapshotsResult {
  /** The latest snapshot. */
  head: number;
  snapshots: SnapshotEntry[];
}

export interface SummarizeResult extends NodeChange {
  summary: string;
  tokens_before: number;
  tokens_after: number;
  /** If no summary was given: the model's name, or `built-in`. */
  written_by?: string;
  /** Why the model that the user chose did not write it. */
  warning?: string;
}

export interface SummaryProposal {
  /** The node to keep the summary for. */
  node_id: string;
  original: string;
  tokens: number;
  label: string;
  summary: string;
  summary_tokens?: number;
  /** Why no summary can be made. */
  refusal?: string;
}

export interface Thresholds {
  cold: number;
  hot: number;
}

export interface TreeNode extends Node {
  children: TreeNode[];
}

export interface TreeResult {
  roots: TreeNode[];
  /** How many nodes the budget left out. */
  omitted: number;
}

export interface UndoableRollback extends RollbackResult {
  /** The snapshot that holds what was replaced. */
  undo: number;
}

export interface UnrelateResult {
  source_id: string;
  target_id: string | null;
  removed: number;
}

export interface Version {
  snapshot_id: number;
  /** Its change is the one from this snapshot to `snapshot_id`. */
  previous: number;
  title: string;
  author: string;
  created_at: number;
  saves: number;
  /** Only a node's versions have `old` and `new` text. */
  old?: string | null;
  new?: string | null;
}

export interface VersionsResult {
  versions: Version[];
  has_more: boolean;
}

/** Each command's arguments, by its name after `remind.`. */
export interface Arguments {
  backlinks: { file: string };
  fetch: { anchor: string; budget?: number | null; depth?: number };
  fetchBatch: { node_ids: string[]; budget?: number | null };
  nodeAt: { file: string; line: number };
  related: { anchor: string; direction?: "out" | "in" | "both"; depth?: number; budget?: number | null; weight_min?: number };
  search: { query: string; budget?: number | null; limit?: number; peek?: boolean; rerank?: boolean };
  similar: { anchor: string; limit?: number; budget?: number | null };
  tree: { root?: string | null; file?: string | null; depth?: number; budget?: number | null };
  check: { path?: string | null; orphans?: boolean; stale?: boolean; fail_on?: "error" | "warning" | "information" | "hint" };
  daily: { date?: string };
  mv: { source: string; destination: string; dry_run?: boolean };
  accept: { node_id: string; revision?: number | null };
  discard: { node_id: string; revision?: number | null };
  forget: { node_id: string; mode?: "strict" | "cascade" | "reparent"; apply?: boolean };
  keepWarm: { node_id: string };
  pin: { node_id: string; temperature?: number | null };
  relate: { source_id: string; target_id?: string | null; target_label?: string | null; target_source?: string | null; weight?: number };
  revisions: object;
  summarize: { node_id: string; summary?: string | null; apply?: boolean; temperature?: number | null; dry_run?: boolean };
  unpin: { node_id: string };
  unrelate: { source_id: string; target_id?: string | null; target_label?: string | null; target_source?: string | null };
  write: { payload: string; anchor?: string | null; apply?: boolean };
  delta: { since_snapshot?: number; limit?: number; budget?: number | null };
  diff: { from_snapshot_id: number; to_snapshot_id: number; budget?: number | null };
  history: { anchor: string; depth?: number };
  purge: { path: string };
  revert: { snapshot_id: number; dry_run?: boolean; force?: boolean };
  rollback: { snapshot_id: number; file?: string | null; node_id?: string | null; dry_run?: boolean; drop_after?: boolean; force?: boolean };
  snapshots: { file?: string | null; limit?: number; run?: number | null };
  flushIngest: object;
  ingest: { content: string; source?: string };
  listEpisodes: { episode_type?: "observation" | "decision" | "question" | "preference" | "meta" | "spec" | "plan" | "task" | "outcome" | "fact" | null; entity?: string | null; pending?: boolean; start_date?: string | null; end_date?: string | null; limit?: number };
  listPlans: { entity?: string | null; status?: string | null; limit?: number };
  listSpecs: { entity?: string | null; status?: string | null; limit?: number };
  recall: { query?: string | null; k?: number; episode_k?: number; context?: string | null; entity?: string | null; budget?: number | null; peek?: boolean };
  remember: { content: string; episode_type?: "observation" | "decision" | "question" | "preference" | "meta" | "spec" | "plan" | "task" | "outcome" | "fact" | null; entities?: string[] | null; metadata?: Record<string, unknown> | null; confidence?: number };
  supersede: { episode_id: string; by: string };
  updateEpisode: { episode_id: string; content?: string | null; episode_type?: "observation" | "decision" | "question" | "preference" | "meta" | "spec" | "plan" | "task" | "outcome" | "fact" | null; entities?: string[] | null; metadata?: Record<string, unknown> | null; plan_id?: string | null; spec_ids?: string[] | null; depends_on?: string[] | null; priority?: "p0" | "p1" | "p2" | null };
  listTasks: { status?: "in_progress" | "blocked" | "todo" | "done" | null; entity?: string | null; plan_id?: string | null; include_done?: boolean; ready?: boolean; notes?: boolean; limit?: number };
  taskAdd: { content: string; entities?: string[] | null; priority?: "p0" | "p1" | "p2"; plan_id?: string | null; spec_ids?: string[] | null; depends_on?: string[] | null };
  taskUpdateStatus: { task_id: string; status: "in_progress" | "blocked" | "todo" | "done"; reason?: string | null };
  applyConsolidation: { batch: string; answer: Record<string, unknown>; dry_run?: boolean };
  consolidate: { force?: boolean; dry_run?: boolean };
  endSession: object;
  inspectConcept: { concept_id: string };
  listConcepts: { limit?: number };
  pendingWork: { limit?: number };
  reconsolidate: { dry_run?: boolean };
  updateConcept: { concept_id: string; title?: string | null; summary?: string | null; confidence?: number | null; conditions?: string | null; exceptions?: string[] | null; tags?: string[] | null; relations?: Record<string, unknown>[] | null };
  entities: { entity_type?: "file" | "function" | "class" | "module" | "person" | "project" | "tool" | "subject" | "concept" | "other" | null; limit?: number };
  extractRelations: { batch_size?: number; force?: boolean };
  inspectEntity: { entity_id: string; show_relations?: boolean; limit?: number };
  deleteConcept: { concept_id: string };
  deleteEpisode: { episode_id: string };
  listDeleted: { item_type?: "episodes" | "concepts" | "all"; limit?: number };
  purgeAll: object;
  purgeConcept: { concept_id: string };
  purgeEpisode: { episode_id: string };
  restoreConcept: { concept_id: string };
  restoreEpisode: { episode_id: string };
  consolidateMemory: object;
  context: object;
  events: { type?: "add" | "replace" | "remove" | "pin" | "unpin" | "consolidation" | "auto-capacity" | null; limit?: number | null };
  importMessages: { paths: string[]; conversation?: string | null };
  memory: { action: "add" | "replace" | "remove"; target: "memory" | "user"; content?: string | null; old_text?: string | null };
  personalFiles: object;
  pinEntry: { target: "memory" | "user"; old_text: string };
  purgeMessages: { conversation: string };
  recordMessage: { role: "user" | "assistant" | "tool" | "system" | "other"; content: string; conversation?: string | null };
  sessionSearch: { query: string; limit?: number | null };
  unpinEntry: { target: "memory" | "user"; old_text: string };
  backup: { to?: string | null };
  compile: { path?: string | null; message?: string | null; reseed_temperatures?: boolean; reseed_pinned?: boolean };
  doctor: { fix?: boolean };
  exportMemory: object;
  importMemory: { data: Record<string, unknown> };
  restore: { backup?: string | null };
  share: object;
  stats: object;
  "editor.backlinks": { file: string };
  "editor.changes": { since: number; until?: number | null; file?: string | null };
  "editor.cold": { scope?: "open" | "workspace"; limit?: number };
  "editor.decide": { keys: string[]; decision: "accept" | "undo"; force?: boolean };
  "editor.deleted": { limit?: number };
  "editor.folder": { prefix?: string };
  "editor.graph": { file?: string | null; depth?: number };
  "editor.heat": { file: string };
  "editor.keepSummary": { node_id: string; summary: string; original?: string | null; apply?: boolean };
  "editor.noteBetween": { file: string; since: number; until: number };
  "editor.pinned": { limit?: number };
  "editor.planRollback": { snapshot_id: number; file?: string | null; node_id?: string | null };
  "editor.proposeSummary": { node_id: string };
  "editor.review": object;
  "editor.reviewItem": { key?: string | null; node_id?: string | null };
  "editor.rollback": { snapshot_id: number; seen: string; file?: string | null; node_id?: string | null; force?: boolean };
  "editor.snapshot": { snapshot_id: number };
  "editor.versions": { file?: string | null; node_id?: string | null; run?: number | null; limit?: number };
}

/** Each command's result. */
export interface Results {
  backlinks: Record<string, unknown>;
  fetch: FetchResult;
  fetchBatch: FetchBatchResult;
  nodeAt: Node | null;
  related: RelatedResult;
  search: Record<string, unknown>;
  similar: Record<string, unknown>;
  tree: TreeResult;
  check: CheckResult;
  daily: Record<string, unknown>;
  mv: Record<string, unknown>;
  accept: NodeChange;
  discard: NodeChange;
  forget: ForgetResult;
  keepWarm: Node;
  pin: Node;
  relate: RelateResult;
  revisions: RevisionsResult;
  summarize: SummarizeResult;
  unpin: Node;
  unrelate: UnrelateResult;
  write: NodeChange;
  delta: DeltaResult;
  diff: DiffResult;
  history: HistoryResult;
  purge: Record<string, unknown>;
  revert: RollbackResult;
  rollback: RollbackResult;
  snapshots: SnapshotsResult;
  flushIngest: Record<string, unknown>;
  ingest: Record<string, unknown>;
  listEpisodes: Record<string, unknown>;
  listPlans: Record<string, unknown>;
  listSpecs: Record<string, unknown>;
  recall: Record<string, unknown>;
  remember: Record<string, unknown>;
  supersede: Record<string, unknown>;
  updateEpisode: Record<string, unknown>;
  listTasks: Record<string, unknown>;
  taskAdd: Record<string, unknown>;
  taskUpdateStatus: Record<string, unknown>;
  applyConsolidation: Record<string, unknown>;
  consolidate: Record<string, unknown>;
  endSession: Record<string, unknown>;
  inspectConcept: Record<string, unknown>;
  listConcepts: Record<string, unknown>;
  pendingWork: Record<string, unknown>;
  reconsolidate: Record<string, unknown>;
  updateConcept: Record<string, unknown>;
  entities: Record<string, unknown>;
  extractRelations: Record<string, unknown>;
  inspectEntity: Record<string, unknown>;
  deleteConcept: Record<string, unknown>;
  deleteEpisode: Record<string, unknown>;
  listDeleted: Record<string, unknown>;
  purgeAll: Record<string, unknown>;
  purgeConcept: Record<string, unknown>;
  purgeEpisode: Record<string, unknown>;
  restoreConcept: Record<string, unknown>;
  restoreEpisode: Record<string, unknown>;
  consolidateMemory: Record<string, unknown>;
  context: Record<string, unknown>;
  events: Record<string, unknown>;
  importMessages: Record<string, unknown>;
  memory: Record<string, unknown>;
  personalFiles: Record<string, unknown>;
  pinEntry: Record<string, unknown>;
  purgeMessages: Record<string, unknown>;
  recordMessage: Record<string, unknown>;
  sessionSearch: Record<string, unknown>;
  unpinEntry: Record<string, unknown>;
  backup: BackupResult;
  compile: Record<string, unknown>;
  doctor: DoctorResult;
  exportMemory: Record<string, unknown>;
  importMemory: Record<string, unknown>;
  restore: RestoreResult;
  share: Record<string, unknown>;
  stats: Record<string, unknown>;
  "editor.backlinks": Record<string, unknown>;
  "editor.changes": ChangesResult;
  "editor.cold": ColdResult;
  "editor.decide": DecisionResult;
  "editor.deleted": DeletedResult;
  "editor.folder": FolderResult;
  "editor.graph": GraphResult;
  "editor.heat": HeatResult;
  "editor.keepSummary": SummarizeResult;
  "editor.noteBetween": Sides;
  "editor.pinned": PinnedResult;
  "editor.planRollback": RollbackPreview;
  "editor.proposeSummary": SummaryProposal;
  "editor.review": ReviewResult;
  "editor.reviewItem": ReviewItem;
  "editor.rollback": UndoableRollback;
  "editor.snapshot": SnapshotSides;
  "editor.versions": VersionsResult;
}
