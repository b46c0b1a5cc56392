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

export interface BaseGroup {
  value: unknown;
  /** How many of the rows it has. They follow those of the group before. */
  count: number;
  summaries: BaseSummary[];
}

export interface BaseList {
  /** As `base` takes them. */
  bases: string[];
}

export interface BaseResult {
  /** As the view's `order` spells them. */
  columns: string[];
  rows: BaseRow[];
  /** For each column, its display name. */
  titles: string[];
  view: string;
  views: string[];
  /** How many files passed the filters, before the view's limit. */
  total: number;
  summaries: BaseSummary[];
  /** The title of the property that `groups` go by. */
  group_by?: string;
  groups?: BaseGroup[];
  /** Each place where a note's value did not suit a formula, which left a cell empty or a row out. */
  problems: string[];
}

export interface BaseRow {
  file: string;
  /** One for each column. A date is in ISO 8601, a link is in its brackets, and what is absent is null. */
  values: unknown[];
}

export interface BaseSummary {
  column: string;
  name: string;
  value: unknown;
}

export interface BaseTable extends TextTable {
  view: string;
  views: string[];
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

/** What one snapshot did to one block. */
export interface ChangeEntry {
  op: "add" | "mod" | "rem";
  node_id: string;
  snapshot_id: number;
  file: string;
  line: number | null;
  label: string;
}

export interface ChangeWithText extends ChangeEntry {
  /** None if the block was added. */
  old: string | null;
  /** None if the block was removed. */
  new: string | null;
}

export interface ChangedNote {
  file: string;
  op: "add" | "mod" | "rem";
  moved_from?: string;
  words_added: number;
  words_removed: number;
  edits: WordEdit[];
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
  /** What `tick` takes. It holds while the line's words stay, wherever in its note they go. Agents do not get it. */
  id?: string;
  /** As YYYY-MM-DD. */
  due?: string;
}

export interface ColdNode extends Node {
  /** As in `7 months`. It and the next two are there if the node stands for a note that is cold by the calendar. */
  unused_for?: string;
  /** The id of the node to give to `summarize`. */
  summarize?: string;
  /** The destination to give to `mv`. */
  archive_to?: string;
}

export interface ColdResult {
  /** A section's `token_count` and `temperature` are those of all its text. */
  nodes: ColdNode[];
  has_more: boolean;
}

export interface CompileSummary {
  snapshot_id: number;
  /** How many files were read. */
  files: number;
  /** How many blocks were added. */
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
  concepts: ShownConcept[];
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
  /** As YYYY-MM-DD. For a longer period, its first day. */
  date: string;
  created: boolean;
  /** With `add`, where that is. */
  line?: number;
  /** With `add`, the note if it was changed only in an editor's buffer. */
  unsaved?: string[];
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
  /** Each note's net change in words. Only when asked by a time, or with `since`. */
  notes?: ChangedNote[];
  /** Whether the limit or the budget left out some of `notes`. */
  more_notes?: boolean;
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
  episodes: ShownEpisode[];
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

export interface EpisodeLabels extends StandingLabels {
  /** Who said an episode, or last changed another block, if that is known. */
  author?: string;
  branch?: string;
  /** Such as `from the unmerged branch x` or `src/limits.py has changed since`. */
  caveats?: string[];
}

export interface EpisodeList {
  episodes: ShownEpisode[];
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
  /** Only with `explain`: the steps that led to the score. */
  explanation?: ScoreStep[];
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
  /** How many blocks the budget left out. */
  omitted: number;
  /** Says that a file is malformed or unreadable just now, and is shown as it last compiled. */
  note?: string;
}

export interface FetchedNode extends Node, EpisodeLabels {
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
  /** How many blocks were forgotten or given another parent. */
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

export interface HitOrigin extends EpisodeLabels {
  episode_id?: string;
  concept_id?: string;
  /** When it last changed, or when an episode was remembered, in seconds since 1970. */
  written_at?: number;
  /** What was checked out at its last change. */
  git_head?: string;
  /** Only with `is:deleted`, as is `restore`. In seconds since 1970. */
  deleted_at?: number;
  restore?: PutBack;
}

export interface ImportResult extends WriteOutcome {
  episodes_imported: number;
  concepts_imported: number;
  /** How many were here already. */
  skipped: number;
  /** This and the rest come only with `paths`. */
  files?: ImportedFile[];
  /** How many episodes of an earlier import gave way to a new wording. */
  superseded?: number;
  /** How many rules for every project went into USER.md. */
  entries_imported?: number;
  /** How many of those rules found no room there. */
  entries_archived?: number;
  warning?: string;
}

export interface ImportedFile {
  path: string;
  /** How many it holds, new or not. */
  statements: number;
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
  /** How many were left out because the person had edited the prompt, or asked for another answer. */
  abandoned?: number;
  /** How many were left out because it is not known whether it has. */
  in_doubt?: number;
  warning?: string;
}

/** An episode of this project, or all that one run did to the personal memory. */
export interface InferredText {
  files: string[];
  added: string[];
  removed: string[];
  /** In seconds since 1970. */
  created_at: number;
  root: string;
  /** `delete_episode` undoes it. */
  episode_id?: string;
  /** `revert` undoes it, in `root`. */
  snapshot_id?: number;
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

export interface InspectedConcept extends ShownConcept {
  /** Those that it was built on. */
  episodes: ShownEpisode[];
}

export interface InspectedEntity extends EntityWithEpisodes {
  relations: EntityRelation[];
}

export interface LinkFrom {
  file: string;
  line: number;
  /** As it would be written in that file. */
  link: string;
}

export interface ListedNote {
  file: string;
  title: string;
  /** All that it has, or those of `columns`, with null for one that it lacks. A date is in ISO 8601. */
  properties: Record<string, unknown>;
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
  merged?: boolean;
  /** For an agent: that files which it cannot see were left with broken links. */
  note?: string;
}

export interface NameInUse {
  name: string;
  notes: number;
  /** A tag's first notes, or a property's commonest values. */
  examples: string[];
}

export interface NameUses {
  uses: MentionLine[];
}

export interface NamesInUse {
  /** Those in the most notes come first. */
  names: NameInUse[];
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

export interface NewResult {
  file: string;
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
  /** From 0 to 1, as it was before this call warmed the block. */
  temperature: number;
  pinned: boolean;
  revision?: RevisionEffect;
}

/** The result of a verb that changes one block. */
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

export interface NodeHit extends Node, Excerpt, HitOrigin {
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

export interface NoteToReview {
  file: string;
  title: string;
  /** When it was last read or edited, in seconds since 1970. */
  last_used_at: number;
  /** As in `7 months`. */
  unused_for: string;
  token_count: number;
  /** How many notes link to it. */
  backlinks: number;
  /** The place to give to `summarize`, if the built-in summariser can shorten the text there. */
  summarize?: string;
  /** A place on the same subject, in a note that does not link to this one yet. */
  link_from?: LinkFrom;
  /** The destination to give to `mv`. */
  archive_to: string;
}

export interface NotesResult {
  notes: ListedNote[];
  /** How many more there are beyond the limit. */
  omitted?: number;
  /** Says how the answer is not quite what was asked for. */
  note?: string;
}

export interface OpenRevision {
  id: number;
  kind: "summary" | "write" | "forget:strict" | "forget:cascade" | "forget:reparent" | "rollback";
  text: string;
  /** The text in the file that it stands for. */
  original: string;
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
  /** What was said in one project only, and is kept there. */
  episodes: ProjectEpisode[];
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

export interface PinnedNode extends Node, StandingLabels {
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

export interface ProjectEpisode {
  id: string;
  content: string;
  root: string;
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

/** The arguments of the `rollback` that brings deleted text back. */
export interface PutBack {
  snapshot_id: number;
  file?: string;
  node_id?: string;
  keep_added?: boolean;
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

export interface RecalledConcept extends ConceptSummary, StandingLabels {
  /** A few of its sources that it does not quote. */
  episodes: ShownEpisode[];
  activation: number;
  /** How it was reached. */
  source: "search" | "association" | "entity";
  hops: number;
  /** True if its summary was cut to fit the budget. */
  shortened?: boolean;
}

export interface RecalledEpisode extends ShownEpisode {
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

export interface RelatedNode extends Node, StandingLabels {
  /** The fewest links between it and the item that was asked about. */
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
  /** True if this very statement was current already. Nothing new was kept, and the id is the old one. */
  repeated?: boolean;
  replaced?: string[];
  /** The current episodes that are most like it, so that the caller can `supersede` one that it outdates. */
  nearest?: ShownEpisode[];
}

export interface RenamePropertyResult {
  snapshot_id: number;
  /** The notes that changed. */
  files: string[];
  /** The bases and settings that still have the old name, and the notes that could not be read. */
  unchecked: string[];
  /** The notes that were changed only in an editor's buffer. */
  unsaved: string[];
  dry_run: boolean;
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

export interface ReviewList {
  notes: NoteToReview[];
  has_more: boolean;
}

export interface ReviewResult {
  groups: ReviewGroup[];
  count: number;
  has_more: boolean;
}

export interface RevisionEffect {
  /** The revision gives this block other text, puts it under a summary, or hides it. */
  effect: "revised" | "covered" | "forgotten";
  /** The block that the revision was made on. */
  node_id: string | null;
}

export interface RevisionsResult {
  revisions: OpenRevision[];
  /** The newest first. Left out if there are none. */
  replacements?: ReplacedText[];
  /** What consolidation has made of your conversations. The newest first, and left out if there is nothing. */
  inferred?: InferredText[];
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
  /** How many blocks have a revision restored or dropped. */
  revisions: number;
  /** Only in a dry run. */
  diff?: string;
  /** The notes whose change waits in an editor's buffer. Not in a dry run. */
  unsaved?: string[];
  /** Those of `not_allowed` whose rollback now waits for a person's review. */
  proposed?: string[];
  /** How many blocks changed. Not in a dry run. */
  affected?: number;
  /** How many snapshots `drop_after` erased. */
  pruned?: number;
}

export interface ScoreStep {
  reason: string;
  /** The score after this step. */
  score: number;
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
  /** What the team gets that it did not have. */
  shared: SharedItem[];
  /** What stays in this clone. */
  kept: SharedItem[];
  /** How many pins, or removals of pins, go along. */
  pins: number;
  /** Whether what is remembered from now on goes to the team unasked. */
  shares_new: boolean;
  dry_run: boolean;
}

export interface SharedItem {
  /** Of an episode or a concept, or the path of another note. */
  id: string;
  kind: "episode" | "concept" | "note";
  label: string;
}

export interface ShowResult {
  file: string;
  /** With LF line ends. */
  text: string;
  /** The path that it had, if it has been moved since. */
  file_then?: string;
  /** The snapshot that the text is from. Text from git has `commit` instead. */
  snapshot_id?: number;
  commit?: string;
  /** Names the embeds that were not expanded. */
  note?: string;
}

/** It has the standing of its sources, if none of them is current. */
export interface ShownConcept extends ConceptInfo, StandingLabels {
}

/** With who said it, and whether it still holds. */
export interface ShownEpisode extends EpisodeInfo, EpisodeLabels {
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
  /** The message with words in place of ids. */
  latest_title: string;
  latest_age_s: number;
}

export interface SnapshotEntry extends SnapshotOrigin {
  id: number;
  /** How many saves in a row it stands for. */
  saves: number;
}

export interface SnapshotOrigin {
  message: string;
  /** The message with words in place of ids. */
  title: string;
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

export interface StandingLabels {
  /** Somebody replaced it, or a later statement seems to be on its subject. A current item has none. */
  standing?: "replaced" | "earlier";
  /** The episode that replaced it, or for an earlier statement the current one. */
  successor_id?: string;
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
  /** True if nothing was changed, as was asked. */
  dry_run?: boolean;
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

export interface TableRow {
  file: string;
  cells: string[];
}

export interface Task extends ShownEpisode {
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
  /** Those of ordinary notes, the soonest due first. */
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

export interface TemplateList {
  templates: string[];
}

export interface TextTable {
  titles: string[];
  rows: TableRow[];
  remarks: string[];
}

export interface Thresholds {
  cold: number;
  hot: number;
}

export interface TickResult {
  snapshot_id: number;
  checkboxes: Ticked[];
  /** The notes that were changed only in an editor's buffer. */
  unsaved: string[];
}

export interface Ticked {
  file: string;
  line: number;
  content: string;
  status: string;
  changed: boolean;
  /** For a recurring task, the text of its next time. */
  next?: string;
}

export interface TouchedConcept {
  id: string;
  title: string;
  file: string;
  created: boolean;
}

export interface TreeNode extends Node, StandingLabels {
  children: TreeNode[];
}

export interface TreeResult {
  roots: TreeNode[];
  /** How many blocks the budget left out. */
  omitted: number;
}

export interface TypedTime {
  /** In ISO 8601. Unlike `2 hours ago`, it means the same later on. */
  time: string;
  /** The same in seconds since 1970. */
  created_at: number;
  /** The last one that had been made by then, and 0 before history begins. */
  snapshot_id: number;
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

export interface WordEdit {
  /** Where it is now, counted from 1. */
  line: number;
  /** The few words that stand before it, as `after` has those that follow. */
  before: string;
  removed: string;
  added: string;
  after: string;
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
export interface WrittenEpisode extends ShownEpisode, WriteOutcome {
}

/** Each command's arguments, by its name after `remind.`. */
export interface Arguments {
  backlinks: { file: string };
  base: { file?: string | null; view?: string | null; this?: string | null; text?: string | null };
  cold: { limit?: number };
  fetch: { anchor: string; budget?: number | null; depth?: number; around?: number; as_written?: boolean };
  fetchBatch: { node_ids: string[]; budget?: number | null; as_written?: boolean };
  nodeAt: { file: string; line: number };
  notes: { query?: string; sort?: string | null; columns?: string[] | null; limit?: number | null };
  related: { anchor: string; direction?: "out" | "in" | "both"; depth?: number; budget?: number | null; weight_min?: number };
  search: { query: string; budget?: number | null; limit?: number; peek?: boolean; rerank?: boolean; as_of?: string | null; explain?: boolean };
  similar: { anchor: string; limit?: number; budget?: number | null };
  tree: { root?: string | null; file?: string | null; depth?: number; budget?: number | null };
  check: { path?: string | null; orphans?: boolean; stale?: boolean; fail_on?: "error" | "warning" | "information" | "hint" | null; paths?: string[] | null; baseline?: Record<string, unknown> | null; fix?: boolean };
  daily: { date?: string; period?: "day" | "week" | "month" | "quarter" | "year"; add?: string | null };
  mv: { source: string; destination: string; dry_run?: boolean; merge?: boolean };
  new: { name: string; template?: string | null };
  renameProperty: { old: string; new: string; dry_run?: boolean };
  accept: { node_id: string; revision?: number | null };
  discard: { node_id: string; revision?: number | null };
  forget: { node_id: string; mode?: "strict" | "cascade" | "reparent"; apply?: boolean };
  keepWarm: { node_id: string };
  pin: { node_id: string; temperature?: number | null };
  relate: { source_id: string; target_id?: string | null; target_label?: string | null; target_source?: string | null; weight?: number };
  revisions: { keep_replacements?: boolean; keep_inferred?: boolean };
  summarize: { node_id: string; summary?: string | null; apply?: boolean; temperature?: number | null; dry_run?: boolean };
  unpin: { node_id: string };
  unrelate: { source_id: string; target_id?: string | null; target_label?: string | null; target_source?: string | null };
  write: { payload: string; anchor?: string | null; apply?: boolean };
  delta: { since_snapshot?: number | string; limit?: number; budget?: number | null; since?: number | string | null };
  diff: { from_snapshot_id: number | string; to_snapshot_id: number | string; budget?: number | null };
  history: { anchor: string; depth?: number };
  purge: { path: string };
  revert: { snapshot_id: number | string; dry_run?: boolean; force?: boolean };
  rollback: { snapshot_id: number | string; file?: string | null; node_id?: string | null; dry_run?: boolean; drop_after?: boolean; force?: boolean; keep_added?: boolean };
  show: { file: string; at?: number | string | null; expand?: boolean };
  snapshots: { file?: string | null; limit?: number; run?: number | string | null };
  flushIngest: object;
  ingest: { content: string; source?: string };
  listEpisodes: { episode_type?: "observation" | "decision" | "question" | "preference" | "meta" | "spec" | "plan" | "task" | "outcome" | "fact" | null; entity?: string | null; pending?: boolean; start_date?: string | null; end_date?: string | null; limit?: number };
  listPlans: { entity?: string | null; status?: string | null; limit?: number };
  listSpecs: { entity?: string | null; status?: string | null; limit?: number };
  recall: { query?: string | null; k?: number; episode_k?: number; context?: string | null; entity?: string | null; budget?: number | null; peek?: boolean; as_of?: string | null };
  remember: { content: string; episode_type?: "observation" | "decision" | "question" | "preference" | "meta" | "spec" | "plan" | "task" | "outcome" | "fact" | null; entities?: string[] | null; metadata?: Record<string, unknown> | null; confidence?: number; replaces?: string[] | null };
  supersede: { episode_id: string; by: string };
  updateEpisode: { episode_id: string; content?: string | null; episode_type?: "observation" | "decision" | "question" | "preference" | "meta" | "spec" | "plan" | "task" | "outcome" | "fact" | null; entities?: string[] | null; metadata?: Record<string, unknown> | null; plan_id?: string | null; spec_ids?: string[] | null; depends_on?: string[] | null; priority?: "p0" | "p1" | "p2" | null; still_true?: boolean };
  listTasks: { status?: "in_progress" | "blocked" | "todo" | "done" | null; entity?: string | null; plan_id?: string | null; include_done?: boolean; ready?: boolean; notes?: boolean | null; limit?: number; due?: string | null };
  taskAdd: { content: string; entities?: string[] | null; priority?: "p0" | "p1" | "p2"; plan_id?: string | null; spec_ids?: string[] | null; depends_on?: string[] | null };
  taskUpdateStatus: { task_id: string; status: "in_progress" | "blocked" | "todo" | "done"; reason?: string | null };
  tick: { items: string[]; untick?: boolean };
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
  sessionSearch: { query: string; limit?: number | null; here?: boolean };
  unpinEntry: { target: "memory" | "user"; old_text: string };
  backup: { to?: string | null };
  compile: { path?: string | null; message?: string | null; reseed_temperatures?: boolean; reseed_pinned?: boolean };
  doctor: { fix?: boolean };
  exportMemory: object;
  importMemory: { data?: Record<string, unknown> | null; paths?: string[] | null };
  restore: { backup?: string | null };
  share: { items?: string[] | null; without?: string[] | null; everything?: boolean; dry_run?: boolean };
  stats: object;
  "editor.backlinks": { file: string };
  "editor.baseTable": { base: string; view?: string | null; file?: string | null };
  "editor.bases": { file?: string | null };
  "editor.changes": { since: number; until?: number | null; file?: string | null };
  "editor.cold": { scope?: "open" | "workspace"; limit?: number };
  "editor.completeTask": { task_id: string };
  "editor.decide": { keys: string[]; decision: "accept" | "undo"; force?: boolean };
  "editor.deleted": { limit?: number };
  "editor.folder": { prefix?: string };
  "editor.graph": { file?: string | null; depth?: number };
  "editor.heat": { file: string };
  "editor.keepSummary": { node_id: string; summary: string; original?: string | null; apply?: boolean };
  "editor.moment": { time: string; start?: boolean };
  "editor.noteBetween": { file: string; since: number; until: number };
  "editor.noteSince": { file: string; since: string };
  "editor.noteTable": { query?: string; sort?: string; columns?: string };
  "editor.pinned": { limit?: number };
  "editor.planRollback": { snapshot_id: number; file?: string | null; node_id?: string | null };
  "editor.properties": object;
  "editor.propertyValues": { name: string };
  "editor.proposeSummary": { node_id: string };
  "editor.review": object;
  "editor.reviewItem": { key?: string | null; node_id?: string | null };
  "editor.rollback": { snapshot_id: number; seen: string; file?: string | null; node_id?: string | null; force?: boolean };
  "editor.snapshot": { snapshot_id: number };
  "editor.tagged": { tag: string };
  "editor.tags": object;
  "editor.templates": object;
  "editor.versions": { file?: string | null; node_id?: string | null; run?: number | null; limit?: number };
}

/** Each command's result. */
export interface Results {
  backlinks: BacklinksResult;
  base: BaseResult;
  cold: ReviewList;
  fetch: FetchResult;
  fetchBatch: FetchBatchResult;
  nodeAt: Node | null;
  notes: NotesResult;
  related: RelatedResult;
  search: SearchResult;
  similar: SimilarResult;
  tree: TreeResult;
  check: CheckResult;
  daily: DailyResult;
  mv: MoveResult;
  new: NewResult;
  renameProperty: RenamePropertyResult;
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
  show: ShowResult;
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
  tick: TickResult;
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
  "editor.baseTable": BaseTable;
  "editor.bases": BaseList;
  "editor.changes": ChangesResult;
  "editor.cold": ColdResult;
  "editor.completeTask": WrittenEpisode;
  "editor.decide": DecisionResult;
  "editor.deleted": DeletedResult;
  "editor.folder": FolderResult;
  "editor.graph": GraphResult;
  "editor.heat": HeatResult;
  "editor.keepSummary": SummarizeResult;
  "editor.moment": TypedTime;
  "editor.noteBetween": Sides;
  "editor.noteSince": Sides;
  "editor.noteTable": TextTable;
  "editor.pinned": PinnedResult;
  "editor.planRollback": RollbackPreview;
  "editor.properties": NamesInUse;
  "editor.propertyValues": TextTable;
  "editor.proposeSummary": SummaryProposal;
  "editor.review": ReviewResult;
  "editor.reviewItem": ReviewItem;
  "editor.rollback": UndoableRollback;
  "editor.snapshot": SnapshotSides;
  "editor.tagged": NameUses;
  "editor.tags": NamesInUse;
  "editor.templates": TemplateList;
  "editor.versions": VersionsResult;
}
