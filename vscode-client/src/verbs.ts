// Written by scripts/generate.py. Do not edit.

export interface ArchivedEntry {
  target: "memory" | "user";
  text: string;
  reason: "duplicate" | "superseded" | "least used" | "no room";
}

export interface BacklinksResult {
  links: MentionLine[];
  /** The places that name the note without a link. */
  mentions: MentionLine[];
}

export interface BackupResult {
  /** The path of the copy. */
  backup: string;
  bytes: number;
  snapshot_id: number;
}

export interface BatchPrompt {
  episodes: PendingEpisode[];
  /** Those that have most in common with the episodes. */
  concepts: NearbyConcept[];
}

export interface BlockChange {
  /** In words, such as `added`, `summarised` or `revision dropped`. */
  op: string;
  label: string;
  old: string | null;
  new: string | null;
  by_revision: boolean;
  /** Where the block is now. */
  place: FileLine | null;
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
  /** With `fix`, how many fixes each note got. */
  fixed?: Record<string, number>;
}

export interface Checkbox extends NotePlace {
  content: string;
  status: string;
}

export interface ColdResult {
  /** A section's `token_count` and `temperature` are those of all its text. */
  nodes: Node[];
  has_more: boolean;
}

export interface CompileSummary {
  snapshot_id: number;
  /** How many files were read. */
  files: number;
  /** How many nodes were added. */
  added: number;
  modified: number;
  removed: number;
  problems: string[];
}

export interface ConceptChanges {
  concepts_created: number;
  concepts_updated: number;
  concepts_removed: number;
  contradictions_found: number;
  created_concept_ids: string[];
  updated_concept_ids: string[];
  contradiction_details: Contradiction[];
  concepts: TouchedConcept[];
}

export interface ConceptInfo extends ConceptSummary {
  /** Its opening paragraph. */
  lead: string;
  statements: ConceptStatement[];
}

export interface ConceptList {
  concepts: ConceptInfo[];
  total: number;
}

export interface ConceptRelation {
  type: string;
  target_id: string;
  target_title: string;
  strength: number;
  context: string | null;
}

export interface ConceptStatement {
  /** Such as `Fact`, `Decision` or `Superseded`. */
  label: string;
  text: string;
  episode_ids: string[];
}

export interface ConceptSummary extends NotePlace {
  id: string;
  title: string;
  /** All that it says: its opening paragraph, then each statement on a line. */
  summary: string;
  conditions: string | null;
  exceptions: string[];
  contradictions: Contradiction[];
  tags: string[];
  relations: ConceptRelation[];
  confidence: number;
  /** How many episodes it was built on, and at least 1. */
  instance_count: number;
  source_episodes: string[];
  entity_ids: string[];
  /** It falls from 1 while the concept is not recalled. */
  decay_factor: number;
  access_count: number;
  last_accessed: string | null;
  created_at: string | null;
  updated_at: string | null;
  deleted_at: string | null;
}

export interface ConsolidationEvent {
  trigger: "schedule" | "demand";
  messages_read: number;
  /** How many conversations those messages are from. */
  sessions_processed: number;
  ops_applied: number;
  changes: EntryChange[];
  /** How many statements made no entry, by the reason. */
  skipped: Record<string, number>;
  /** The one that read what the rules left. */
  model: string | null;
  warning?: string;
}

export interface ConsolidationReport extends ConceptChanges, WriteOutcome {
  episodes_processed: number;
  /** Who grouped the episodes: `built-in`, a model or an agent. */
  thinker: string;
  /** How many episodes still wait. */
  pending: number;
  /** Only in a dry run. */
  diff?: string;
  warning?: string;
}

export interface ContextResult {
  text: string;
}

export interface Contradiction {
  concept_id: string;
  evidence: string;
  /** Where two episodes disagree, this is the later one. */
  newer_id?: string;
  older_id?: string;
}

export interface DailyResult {
  file: string;
  /** As YYYY-MM-DD. */
  date: string;
  created: boolean;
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

export interface DeletedItems {
  episodes: EpisodeInfo[];
  concepts: ConceptInfo[];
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

export interface EndSessionResult extends ConsolidationReport {
  /** Those of the episodes that came from the buffer. */
  ids: string[];
}

export interface EntityInfo {
  /** As `type:name`, in lower case. */
  id: string;
  type: string;
  display_name: string;
  mention_count: number;
  created_at: string | null;
}

export interface EntityList {
  entities: EntityInfo[];
  total: number;
}

export interface EntityMention {
  episode_id: string;
  entity_id: string;
}

export interface EntityRelation {
  source_id: string;
  target_id: string;
  relation_type: string;
  strength: number;
  source_episode_ids: string[];
  episode_count: number;
}

export interface EntityWithEpisodes extends EntityInfo {
  episodes: EpisodeInfo[];
}

export interface EntryChange {
  action: "add" | "replace" | "remove" | "archive";
  target: "memory" | "user";
  content?: string;
  old_text?: string;
  kind: "instruction" | "correction" | "fact";
  /** The latest in which it was said. */
  conversations: string[];
  message_id: number;
}

export interface EpisodeInfo extends NotePlace {
  id: string;
  episode_type: string;
  content: string;
  /** The one that a model gave it. */
  title: string | null;
  entity_ids: string[];
  metadata: Record<string, unknown>;
  confidence: number;
  consolidated: boolean;
  created_at: string | null;
  updated_at: string | null;
  deleted_at: string | null;
}

export interface EpisodeList {
  episodes: EpisodeInfo[];
}

export interface EpisodeStats {
  episodes: number;
  episode_types: Record<string, number>;
  unconsolidated_episodes: number;
  should_consolidate: boolean;
  concepts: number;
  relations: number;
  relation_types: Record<string, number>;
  entities: number;
  entity_types: Record<string, number>;
  mentions: number;
  /** How much ingested text waits to be read. */
  buffered_characters: number;
  consolidating: boolean;
  ingesting: boolean;
  recall_count: number;
  /** The `recall_count` at which unused concepts fade next. */
  next_decay_at: number | null;
}

export interface EventsResult {
  /** The personal folder. */
  root: string;
  events: PersonalEvent[];
}

export interface Excerpt {
  score: number;
  /** About 160 characters on one line. */
  snippet: string;
  /** The start and end of each match in the snippet, in code points. */
  marks: number[][];
}

export interface Export {
  version: number;
  exported_at: string | null;
  /** Each as `inspect_concept` has it, without its place. What only we know of it is under `remind_ls`. */
  concepts: Record<string, unknown>[];
  /** Likewise. */
  episodes: Record<string, unknown>[];
  entities: EntityInfo[];
  mentions: EntityMention[];
  entity_relations: EntityRelation[];
  stats: EpisodeStats;
}

export interface ExtractedRelations {
  episodes_processed: number;
  relations_found: number;
  /** The model that read the episodes, or `built-in`. */
  thinker: string;
}

export interface FetchBatchResult extends FetchResult {
  not_found: string[];
  /** The ids that were left out, as many as the budget has room to name. */
  over_budget: string[];
}

export interface FetchResult {
  nodes: (FetchedNode | FetchedUserItem)[];
  /** How many nodes the budget left out. */
  omitted: number;
  /** Says that a file is malformed or unreadable just now, and is shown as it last compiled. */
  note?: string;
}

export interface FetchedNode extends Node {
  kind: "note" | "episode" | "concept";
  scope: "workspace" | "repository" | "user";
  /** How familiar it is: its temperature, weighed with how lately it was used. */
  score: number;
  /** Its text. A table comes as TOON, with `format` set to `toon`, where that takes fewer tokens. */
  content: string;
}

export interface FetchedUserItem extends UserRecord {
  content: string;
}

export interface FileLine {
  file: string;
  /** Counted from 1. */
  line: number;
  uri?: string;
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
  /** For a personal entry, says whose snapshots these are. */
  note?: string;
}

export interface ImportResult extends WriteOutcome {
  episodes_imported: number;
  concepts_imported: number;
  /** How many were here already. */
  skipped: number;
}

export interface ImportedMessages {
  files: number;
  imported: number;
  /** How many messages were there already. */
  duplicates: number;
  /** How many lines held no message. */
  skipped: number;
  /** How many messages were left out because their workspace has opted out. */
  opted_out: number;
  /** How many were left out because it is not known whether it has. */
  in_doubt?: number;
  warning?: string;
}

export interface IngestResult {
  /** Those of the new episodes. */
  ids: string[];
  /** How much text was read. */
  flushed_characters: number;
  /** How much still waits. */
  buffered_characters: number;
  buffer_size: number;
  consolidation?: ConsolidationReport;
  /** True if the text is from a private note, and so went into private episodes. */
  private?: boolean;
  /** True if a model will read the full buffer in the background. */
  started?: boolean;
  warning?: string;
}

export interface InspectedConcept extends ConceptInfo {
  /** Those that it was built on. */
  episodes: EpisodeInfo[];
}

export interface InspectedEntity extends EntityWithEpisodes {
  relations: EntityRelation[];
}

export interface MemoryResult {
  message: string;
  /** How many characters the file now has. */
  chars: number;
  limit: number;
  /** In the history of the personal folder, where `revert` undoes it. */
  snapshot_id: number;
  /** What moved to ARCHIVE.md to make room. Always empty for an agent. */
  archived: ArchivedEntry[];
}

export interface MentionLine {
  file: string;
  /** Counted from 1, as is `column`. */
  line: number;
  column: number;
  /** The line, from a few words before the place. */
  text: string;
}

export interface MessageExcerpt {
  id: number;
  conversation: string;
  /** The root of the workspace in which it was said, if that is known. */
  workspace: string | null;
  role: string;
  created_at: string;
  /** With each match in square brackets. */
  excerpt: string;
}

export interface MoveResult {
  snapshot_id: number;
  source: string;
  destination: string;
  /** For each note whose links were mended, how many edits that took. */
  links: Record<string, number>;
  /** The files with links that may now be broken, and could not be mended. */
  unchecked: string[];
  /** The patterns that were added to `agents.exclude`, so that what moved stays hidden. */
  kept_private: string[];
  /** The notes that were changed only in an editor's buffer. */
  unsaved: string[];
  dry_run: boolean;
  /** For an agent: that files which it cannot see were left with broken links. */
  note?: string;
}

export interface NearbyConcept {
  id: string;
  title: string;
  summary: string;
  confidence: number;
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
  /** What was done, where that was more than a change to a block: to an episode, a concept or a personal entry. */
  message?: string;
}

export interface NodeCounts {
  total: number;
  by_type: Record<string, number>;
  tokens: number;
  /** True until the cl100k_base vocabulary is downloaded. */
  tokens_estimated: boolean;
}

export interface NodeHit extends Node, Excerpt, Origin {
  kind: "note" | "episode" | "concept";
  scope: "workspace" | "repository" | "user";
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

export interface NotePlace extends EditorLocation {
  file: string;
  /** Counted from 1. */
  line: number;
  node_id: string | null;
  /** The file's absolute path, for a note of a git repository's memory, which is not under the root. */
  location?: string;
}

export interface NoteStats {
  root: string;
  db_path: string;
  db_bytes: number;
  nodes: NodeCounts;
  snapshots: SnapshotCounts;
  temperature: TemperatureCounts;
  relations: RelationCounts;
  /** How many texts the search index holds. */
  fts_rows: number;
  notes: number;
  problems: string[];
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

export interface Origin {
  episode_id?: string;
  concept_id?: string;
  /** Who last changed it. Of text that was there before the first compile, that is not known. */
  author?: string;
  /** When it last changed, or when an episode was remembered, in seconds since 1970. */
  written_at?: number;
  /** What was checked out at its last change. */
  git_head?: string;
}

export interface PendingEpisode {
  id: string;
  date: string;
  /** Missing if nobody has chosen one, as are `entities`. */
  type?: string;
  content: string;
  entities?: string[];
  metadata?: Record<string, unknown>;
}

export interface PendingWork extends BatchPrompt {
  /** The name to give to `apply_consolidation`. None if nothing is pending. */
  batch: string | null;
  instructions: string;
  /** How many episodes wait, with these. */
  pending: number;
}

export interface PersonalConsolidation extends ConsolidationEvent {
  /** What moved to ARCHIVE.md to make room. */
  archived: ArchivedEntry[];
  /** In the history of the personal folder, where `revert` undoes it. */
  snapshot_id: number;
}

export interface PersonalEntry {
  /** Counted from 1. */
  line: number;
  text: string;
  pinned: boolean;
}

export interface PersonalEvent {
  id: number;
  type: string;
  /** ISO 8601, in local time. */
  created_at: string;
  author: string;
  /** Where the call was made. */
  workspace: string;
  snapshot_id: number | null;
  /** What was written, and the sizes of the files. Its fields depend on `type`, and `purge` erases its texts. */
  payload: Record<string, unknown>;
}

export interface PersonalFile {
  target: "memory" | "user";
  path: string;
  chars: number;
  limit: number;
  entries: PersonalEntry[];
}

export interface PersonalFilesResult {
  /** The personal folder. */
  root: string;
  /** Whether personal memory is on in the caller's workspace. */
  enabled: boolean;
  files: PersonalFile[];
  /** The path of ARCHIVE.md, once there is one. */
  archive: string | null;
}

export interface PinnedNode extends Node {
  /** It stands for a note that is pinned throughout. */
  whole_note: boolean;
}

export interface PinnedResult {
  nodes: PinnedNode[];
  has_more: boolean;
}

/** As in LSP: both are counted from 0. */
export interface Position {
  line: number;
  character: number;
}

export interface PurgeResult {
  /** The notes whose history was erased. */
  files: string[];
}

export interface PurgedItems {
  /** That of the episode or concept that was asked for. */
  id?: string;
  episodes: number;
  concepts: number;
  /** The notes whose history was erased. */
  files: string[];
  /** Says that ingested text may still be among the messages. */
  warning?: string;
}

export interface PurgedMessages {
  erased: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface RecallResult {
  episodes: RecalledEpisode[];
  concepts: RecalledConcept[];
  /** Those that the query names, each with further episodes about it. */
  entities: EntityWithEpisodes[];
  /** How many items the budget left out. */
  omitted: number;
  note?: string;
  /** The id of the entity that was asked for. */
  entity?: string;
}

export interface RecalledConcept extends ConceptSummary {
  /** A few of its sources that it does not quote. */
  episodes: EpisodeInfo[];
  activation: number;
  /** How it was reached. */
  source: "search" | "association" | "entity";
  hops: number;
  /** True if its summary was cut to fit the budget. */
  shortened?: boolean;
}

export interface RecalledEpisode extends EpisodeInfo {
  /** Its relevance, as a share of the best match's. */
  score: number;
  /** The id of a later episode that disagrees with it. */
  contradicted_by?: string;
  /** True if its content was cut to fit the budget. */
  shortened?: boolean;
}

export interface RecordedMessage {
  /** None if the workspace has opted out. Verbs that take an item take it as `message:ID`. */
  id: number | null;
  conversation: string;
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

export interface RelationCounts {
  total: number;
  by_origin: Record<string, number>;
  /** Links that lead nowhere yet. */
  pending: number;
}

export interface RememberResult extends WrittenEpisode {
  /** True if the text is from a private note, and so is kept in a private note of episodes. */
  private?: boolean;
}

/** An agent's write that replaced or deleted text which no agent wrote. */
export interface ReplacedText {
  snapshot_id: number;
  /** The workspace, or the personal folder, in which `revert` undoes that snapshot. */
  root: string;
  author: string;
  /** In seconds since 1970. */
  created_at: number;
  files: string[];
  removed: string[];
  added: string[];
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
  place: FileLine | null;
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
  /** The newest first. Left out if there are none. */
  replacements?: ReplacedText[];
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

export interface SearchResult {
  hits: (NodeHit | UserHit)[];
  /** How many hits the budget left out. */
  omitted: number;
  /** Says how the answer is not quite what was asked for. */
  note?: string;
}

export interface SessionSearchResult {
  results: MessageExcerpt[];
  /** The matching entries that have left MEMORY.md or USER.md for want of room. */
  archived: string[];
}

export interface ShareResult {
  /** The memory folder, as a path from the root. */
  folder: string;
}

/** A note before and after a change. A side is None if the note is not there. */
export interface Sides {
  file: string;
  old: string | null;
  new: string | null;
  uri?: string;
}

export interface SimilarHit extends NodeHit {
  title: string;
  /** A link to its note, written in the workspace's style. */
  link: string;
}

export interface SimilarResult {
  hits: SimilarHit[];
  /** How many hits the budget left out. */
  omitted: number;
  /** Says what search by meaning still lacks. */
  note?: string;
}

export interface SnapshotCounts {
  count: number;
  head_id: number;
  cursor_hash: string;
  latest_message: string;
  latest_age_s: number;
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

export interface StatsResult extends NoteStats {
  memory: EpisodeStats;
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

export interface Task extends EpisodeInfo {
  status: "in_progress" | "blocked" | "todo" | "done";
  priority: string;
  /** Those that it can go to from here. */
  next_statuses: ("in_progress" | "blocked" | "todo" | "done")[];
  /** It is to do, and all that it depends on is done. */
  ready: boolean;
  /** The ids of the open tasks that it depends on. */
  waiting_for: string[];
}

export interface TaskList {
  tasks: Task[];
  /** With `notes`, those of ordinary notes. */
  checkboxes: Checkbox[];
  omitted: number;
}

export interface TemperatureCounts {
  avg: number;
  median: number;
  hot: number;
  cold: number;
  pinned: number;
  cold_threshold: number;
  hot_threshold: number;
}

export interface Thresholds {
  cold: number;
  hot: number;
}

export interface TouchedConcept {
  id: string;
  title: string;
  file: string;
  created: boolean;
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

export interface UpdatedConcept extends WrittenConcept {
  /** The arguments that were given. */
  changed: string[];
}

export interface UpdatedEpisode extends WrittenEpisode {
  /** The arguments, and the keys of the metadata, that made a difference. */
  changed: string[];
}

export interface UserHit extends UserRecord, Excerpt {
}

/** A personal entry or a message. Neither is a block of the workspace. */
export interface UserRecord extends EditorLocation {
  /** `personal:` and a hash of the entry's text, or `message:` and a number. */
  id: string;
  kind: "personal" | "message";
  scope: "user";
  label: string;
  /** The absolute path of an entry's note. A message has neither this nor a line. */
  file: string | null;
  line: number | null;
  pinned: boolean;
  archived?: boolean;
  /** In seconds since 1970. */
  written_at?: number;
  /** The role of whoever said a message. */
  author?: string;
  conversation?: string;
  /** The root of the workspace in which a message was said, if that is known. */
  workspace?: string | null;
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

export interface WriteOutcome {
  /** None if nothing was written. */
  snapshot_id: number | null;
  /** The notes whose change waits in an editor's buffer. */
  unsaved: string[];
}

/** An agent that may not read the concept's note gets only `id`, `snapshot_id` and `unsaved`. */
export interface WrittenConcept extends ConceptInfo, WriteOutcome {
}

/** An agent that may not read the episode's note gets only `id`, `snapshot_id` and `unsaved`. */
export interface WrittenEpisode extends EpisodeInfo, WriteOutcome {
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
  check: { path?: string | null; orphans?: boolean; stale?: boolean; fail_on?: "error" | "warning" | "information" | "hint" | null; paths?: string[] | null; baseline?: Record<string, unknown> | null; fix?: boolean };
  daily: { date?: string };
  mv: { source: string; destination: string; dry_run?: boolean };
  accept: { node_id: string; revision?: number | null };
  discard: { node_id: string; revision?: number | null };
  forget: { node_id: string; mode?: "strict" | "cascade" | "reparent"; apply?: boolean };
  keepWarm: { node_id: string };
  pin: { node_id: string; temperature?: number | null };
  relate: { source_id: string; target_id?: string | null; target_label?: string | null; target_source?: string | null; weight?: number };
  revisions: { keep_replacements?: boolean };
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
  backlinks: BacklinksResult;
  fetch: FetchResult;
  fetchBatch: FetchBatchResult;
  nodeAt: Node | null;
  related: RelatedResult;
  search: SearchResult;
  similar: SimilarResult;
  tree: TreeResult;
  check: CheckResult;
  daily: DailyResult;
  mv: MoveResult;
  accept: NodeChange;
  discard: NodeChange;
  forget: ForgetResult;
  keepWarm: Node;
  pin: Node | UserRecord;
  relate: RelateResult;
  revisions: RevisionsResult;
  summarize: SummarizeResult;
  unpin: Node | UserRecord;
  unrelate: UnrelateResult;
  write: NodeChange;
  delta: DeltaResult;
  diff: DiffResult;
  history: HistoryResult;
  purge: PurgeResult;
  revert: RollbackResult;
  rollback: RollbackResult;
  snapshots: SnapshotsResult;
  flushIngest: IngestResult;
  ingest: IngestResult;
  listEpisodes: EpisodeList;
  listPlans: EpisodeList;
  listSpecs: EpisodeList;
  recall: RecallResult;
  remember: RememberResult;
  supersede: WrittenEpisode;
  updateEpisode: UpdatedEpisode;
  listTasks: TaskList;
  taskAdd: RememberResult;
  taskUpdateStatus: WrittenEpisode;
  applyConsolidation: ConsolidationReport;
  consolidate: ConsolidationReport;
  endSession: EndSessionResult;
  inspectConcept: InspectedConcept;
  listConcepts: ConceptList;
  pendingWork: PendingWork;
  reconsolidate: ConsolidationReport;
  updateConcept: UpdatedConcept;
  entities: EntityList;
  extractRelations: ExtractedRelations;
  inspectEntity: InspectedEntity;
  deleteConcept: WrittenConcept;
  deleteEpisode: WrittenEpisode;
  listDeleted: DeletedItems;
  purgeAll: PurgedItems;
  purgeConcept: PurgedItems;
  purgeEpisode: PurgedItems;
  restoreConcept: WrittenConcept;
  restoreEpisode: WrittenEpisode;
  consolidateMemory: PersonalConsolidation;
  context: ContextResult;
  events: EventsResult;
  importMessages: ImportedMessages;
  memory: MemoryResult;
  personalFiles: PersonalFilesResult;
  pinEntry: MemoryResult;
  purgeMessages: PurgedMessages;
  recordMessage: RecordedMessage;
  sessionSearch: SessionSearchResult;
  unpinEntry: MemoryResult;
  backup: BackupResult;
  compile: CompileSummary;
  doctor: DoctorResult;
  exportMemory: Export;
  importMemory: ImportResult;
  restore: RestoreResult;
  share: ShareResult;
  stats: StatsResult;
  "editor.backlinks": BacklinksResult;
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
