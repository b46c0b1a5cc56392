# Written by scripts/generate.py. Do not edit.
# mypy: disable-error-code="empty-body"
# ruff: noqa: E501, I001
"""The verbs as typed methods."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from remind_ls.api.base import MemoryBase, calls_verb

if TYPE_CHECKING:
    from remind_ls.admin.backup import BackupResult
    from remind_ls.admin.backup import RestoreResult
    from remind_ls.admin.doctor import DoctorResult
    from remind_ls.admin.overview import CompileSummary
    from remind_ls.admin.overview import PurgeResult
    from remind_ls.episodes.concepts.update import UpdatedConcept
    from remind_ls.episodes.consolidation.by_agent import PendingWork
    from remind_ls.episodes.consolidation.relations import ExtractedRelations
    from remind_ls.episodes.consolidation.run import ConsolidationReport
    from remind_ls.episodes.deletion import DeletedItems
    from remind_ls.episodes.deletion import PurgedItems
    from remind_ls.episodes.entities import EntityList
    from remind_ls.episodes.entities import InspectedEntity
    from remind_ls.episodes.export import Export
    from remind_ls.episodes.imports import ImportResult
    from remind_ls.episodes.ingest import EndSessionResult
    from remind_ls.episodes.ingest import IngestResult
    from remind_ls.episodes.listings import ConceptList
    from remind_ls.episodes.listings import InspectedConcept
    from remind_ls.episodes.listings import StatsResult
    from remind_ls.episodes.recall import RecallResult
    from remind_ls.episodes.remember import RememberResult
    from remind_ls.episodes.remember import UpdatedEpisode
    from remind_ls.episodes.results import EpisodeList
    from remind_ls.episodes.results import WrittenConcept
    from remind_ls.episodes.results import WrittenEpisode
    from remind_ls.episodes.tasks import TaskList
    from remind_ls.history.rollback import RollbackResult
    from remind_ls.history.timeline import DeltaResult
    from remind_ls.history.timeline import DiffResult
    from remind_ls.history.timeline import HistoryResult
    from remind_ls.history.timeline import SnapshotsResult
    from remind_ls.history.waiting import RevisionsResult
    from remind_ls.nodes.edges import RelateResult
    from remind_ls.nodes.edges import RelatedResult
    from remind_ls.nodes.edges import UnrelateResult
    from remind_ls.nodes.fetch import FetchBatchResult
    from remind_ls.nodes.fetch import FetchResult
    from remind_ls.nodes.fetch import TreeResult
    from remind_ls.nodes.revisions import NodeChange
    from remind_ls.nodes.write import ForgetResult
    from remind_ls.nodes.write import SummarizeResult
    from remind_ls.notebook.check import CheckResult
    from remind_ls.notebook.notes import BacklinksResult
    from remind_ls.notebook.notes import DailyResult
    from remind_ls.notebook.notes import MoveResult
    from remind_ls.personal.consolidation.run import PersonalConsolidation
    from remind_ls.personal.entries import ContextResult
    from remind_ls.personal.entries import EventsResult
    from remind_ls.personal.entries import MemoryResult
    from remind_ls.personal.entries import PersonalFilesResult
    from remind_ls.personal.messages.record import ImportedMessages
    from remind_ls.personal.messages.record import PurgedMessages
    from remind_ls.personal.messages.record import RecordedMessage
    from remind_ls.search.search import SearchResult
    from remind_ls.search.session_search import SessionSearchResult
    from remind_ls.search.similar import SimilarResult
    from remind_ls.verbs.memory_folder import ShareResult
    from remind_ls.verbs.results import Node
    from remind_ls.verbs.results import UserRecord


class Memory(MemoryBase):
    """The memory of one workspace. Each call first catches up on changed files.

    Without a `root`, the workspace is the nearest marked folder from the current one upward. Results
    are the JSON objects that the command line and the language server give.
    """

    @calls_verb
    def backlinks(self, file: str) -> BacklinksResult:
        """The links to a file, and the places that mention it without a link."""

    @calls_verb
    def fetch(self, anchor: str, *, budget: int | None = None, depth: int = 32) -> FetchResult:
        """Read any item: a block with its ancestors and descendants, a whole note, a personal entry or a message.

        The item's own block comes first, whatever the budget, and the others follow in the note's order.
        """

    @calls_verb
    def fetch_batch(self, node_ids: list[str], *, budget: int | None = None) -> FetchBatchResult:
        """Several items without context, in the order asked for. An unknown id is listed, not an error."""

    @calls_verb
    def node_at(self, file: str, line: int) -> Node | None:
        """The node on a line of a note, counted from 1. Between nodes there is none."""

    @calls_verb
    def related(
        self,
        anchor: str,
        *,
        direction: Literal["out", "in", "both"] = "both",
        depth: int = 1,
        budget: int | None = None,
        weight_min: float = 0.0,
    ) -> RelatedResult:
        """The nodes that links lead to or come from, heaviest path first. Those listed are warmed."""

    @calls_verb
    def search(
        self, query: str, *, budget: int | None = None, limit: int = 20, peek: bool = False, rerank: bool = False
    ) -> SearchResult:
        """Search notes, episodes and concepts, best first. Add in:personal, in:messages or in:all to the query for more.

        The hits are warmed, unless this is a `peek`.
        """

    @calls_verb
    def similar(self, anchor: str, *, limit: int = 10, budget: int | None = None) -> SimilarResult:
        """Notes that are about the same as an item, and that its note does not link to. Nothing is warmed."""

    @calls_verb
    def tree(
        self, root: str | None = None, *, file: str | None = None, depth: int = 5, budget: int | None = None
    ) -> TreeResult:
        """The nodes of the workspace, or of the item `root`, `depth` levels down. A budget goes to warm branches."""

    @calls_verb
    def check(
        self,
        path: str | None = None,
        *,
        orphans: bool = False,
        stale: bool = False,
        fail_on: Literal["error", "warning", "information", "hint"] | None = None,
        paths: list[str] | None = None,
        baseline: dict[str, Any] | None = None,
        fix: bool = False,
    ) -> CheckResult:
        """Report broken links, everywhere or under some paths. On request also orphans and stale notes.

        fail_on: the least severity that fails. Without it, all but a hint does, and a vault's unwritten notes do not.
        baseline: an earlier result, whose problems are left out.
        fix: first apply the fixes that have one sure answer.
        """

    @calls_verb
    def daily(self, date: str = "today") -> DailyResult:
        """The note for a day, such as `tomorrow`, `last friday` or `2026-05-03`. It is made if need be."""

    @calls_verb
    def mv(self, source: str, destination: str, *, dry_run: bool = False) -> MoveResult:
        """Move or rename a note, an attachment or a folder, and mend the links to it and in it."""

    @calls_verb
    def accept(self, node_id: str, *, revision: int | None = None) -> NodeChange:
        """Put a node's revision into its file. `revision` is the id that `revisions` gave it."""

    @calls_verb
    def discard(self, node_id: str, *, revision: int | None = None) -> NodeChange:
        """Drop a node's revision, so that memory shows the file's text again."""

    @calls_verb
    def forget(
        self, node_id: str, *, mode: Literal["strict", "cascade", "reparent"] = "strict", apply: bool = False
    ) -> ForgetResult:
        """Take an item out of memory. A heading or a note needs `cascade`, and `reparent` takes a heading alone.

        An episode or a concept is deleted so that it can be restored, and a personal entry is removed.
        """

    @calls_verb
    def keep_warm(self, node_id: str) -> Node:
        """Bring an item, and all under it, back up to `temperature.summarize_rebound`."""

    @calls_verb
    def pin(self, node_id: str, *, temperature: float | None = None) -> Node | UserRecord:
        """Stop an item from cooling, at its present temperature or the one given.

        A note is pinned throughout. A pinned personal entry never moves to the archive.
        """

    @calls_verb
    def relate(
        self,
        source_id: str,
        *,
        target_id: str | None = None,
        target_label: str | None = None,
        target_source: str | None = None,
        weight: float = 1.0,
    ) -> RelateResult:
        """Add a manual edge, or replace its weight. One to a label that nothing has yet waits for it."""

    @calls_verb
    def revisions(self, *, keep_replacements: bool = False) -> RevisionsResult:
        """The revisions that wait for review, and your text that agents have replaced or deleted in memory.

        A stale revision's text has been edited since, and it has no effect.
        """

    @calls_verb
    def summarize(
        self,
        node_id: str,
        summary: str | None = None,
        *,
        apply: bool = False,
        temperature: float | None = None,
        dry_run: bool = False,
    ) -> SummarizeResult:
        """Let a summary stand for a block, or for a heading's section. Without one, one is written."""

    @calls_verb
    def unpin(self, node_id: str) -> Node | UserRecord:
        """Let an item cool again."""

    @calls_verb
    def unrelate(
        self,
        source_id: str,
        *,
        target_id: str | None = None,
        target_label: str | None = None,
        target_source: str | None = None,
    ) -> UnrelateResult:
        """Remove a manual edge, named as when it was added. A link in a note goes by editing the note."""

    @calls_verb
    def write(self, payload: str, *, anchor: str | None = None, apply: bool = False) -> NodeChange:
        """Add text to the memory's own notes, or with an anchor give that item new text."""

    @calls_verb
    def delta(self, since_snapshot: int = 0, *, limit: int = 500, budget: int | None = None) -> DeltaResult:
        """The changes after a snapshot, oldest first. A page that is cut short says how to go on."""

    @calls_verb
    def diff(self, from_snapshot_id: int, to_snapshot_id: int, *, budget: int | None = None) -> DiffResult:
        """Each node's net change after one snapshot and up to another."""

    @calls_verb
    def history(self, anchor: str, *, depth: int = 10) -> HistoryResult:
        """The latest changes to an item, oldest first. It works for a removed block too."""

    @calls_verb
    def purge(self, path: str) -> PurgeResult:
        """Erase the history of a note or a folder for good, from the backups too. The files stay as they are."""

    @calls_verb
    def revert(self, snapshot_id: int, *, dry_run: bool = False, force: bool = False) -> RollbackResult:
        """Undo one snapshot and keep all that came after it. Refuses if they touch the same lines."""

    @calls_verb
    def rollback(
        self,
        snapshot_id: int,
        *,
        file: str | None = None,
        node_id: str | None = None,
        dry_run: bool = False,
        drop_after: bool = False,
        force: bool = False,
    ) -> RollbackResult:
        """Restore the workspace, a note or a node, byte for byte, as a new snapshot.

        `drop_after` also erases the snapshots in between. `force` is needed across a git checkout.
        """

    @calls_verb
    def snapshots(self, file: str | None = None, *, limit: int = 50, run: int | None = None) -> SnapshotsResult:
        """The snapshots of the workspace or of one note, newest first. A run of saves shows as its last.

        With `run`, the id of any snapshot in one, each of its saves is listed.
        """

    @calls_verb
    def flush_ingest(self) -> IngestResult:
        """Read what is in the buffer now, however little it is."""

    @calls_verb
    def ingest(self, content: str, *, source: str = "conversation") -> IngestResult:
        """Buffer raw text, such as a conversation. A full buffer is read for what is worth remembering."""

    @calls_verb
    def list_episodes(
        self,
        *,
        episode_type: Literal[
            "observation", "decision", "question", "preference", "meta", "spec", "plan", "task", "outcome", "fact"
        ]
        | None = None,
        entity: str | None = None,
        pending: bool = False,
        start_date: str | None = None,
        end_date: str | None = None,
        limit: int = 10,
    ) -> EpisodeList:
        """The latest episodes. An `end_date` without a time includes its day."""

    @calls_verb
    def list_plans(self, *, entity: str | None = None, status: str | None = None, limit: int = 20) -> EpisodeList:
        """The latest plans."""

    @calls_verb
    def list_specs(self, *, entity: str | None = None, status: str | None = None, limit: int = 20) -> EpisodeList:
        """The latest specs."""

    @calls_verb
    def recall(
        self,
        query: str | None = None,
        *,
        k: int = 3,
        episode_k: int = 5,
        context: str | None = None,
        entity: str | None = None,
        budget: int | None = None,
        peek: bool = False,
    ) -> RecallResult:
        """What is remembered about a query or an entity: the best episodes, and `k` concepts. A `peek` counts as no use."""

    @calls_verb
    def remember(
        self,
        content: str,
        *,
        episode_type: Literal[
            "observation", "decision", "question", "preference", "meta", "spec", "plan", "task", "outcome", "fact"
        ]
        | None = None,
        entities: list[str] | None = None,
        metadata: dict[str, Any] | None = None,
        confidence: float = 1.0,
    ) -> RememberResult:
        """Keep an episode in today's note. No model is called, and it is on disk when this returns."""

    @calls_verb
    def supersede(self, episode_id: str, by: str) -> WrittenEpisode:
        """Settle a contradiction: the first episode stays as history, and the second is what holds."""

    @calls_verb
    def update_episode(
        self,
        episode_id: str,
        *,
        content: str | None = None,
        episode_type: Literal[
            "observation", "decision", "question", "preference", "meta", "spec", "plan", "task", "outcome", "fact"
        ]
        | None = None,
        entities: list[str] | None = None,
        metadata: dict[str, Any] | None = None,
        plan_id: str | None = None,
        spec_ids: list[str] | None = None,
        depends_on: list[str] | None = None,
        priority: Literal["p0", "p1", "p2"] | None = None,
    ) -> UpdatedEpisode:
        """Change an episode, which is then consolidated anew. Metadata merges by key, and null removes a key."""

    @calls_verb
    def list_tasks(
        self,
        *,
        status: Literal["in_progress", "blocked", "todo", "done"] | None = None,
        entity: str | None = None,
        plan_id: str | None = None,
        include_done: bool = False,
        ready: bool = False,
        notes: bool = False,
        limit: int = 50,
    ) -> TaskList:
        """Tasks by status and priority. One is `ready` if it is to do and all that it depends on is done."""

    @calls_verb
    def task_add(
        self,
        content: str,
        *,
        entities: list[str] | None = None,
        priority: Literal["p0", "p1", "p2"] = "p1",
        plan_id: str | None = None,
        spec_ids: list[str] | None = None,
        depends_on: list[str] | None = None,
    ) -> RememberResult:
        """Add a task. It is a checkbox in today's note."""

    @calls_verb
    def task_update_status(
        self, task_id: str, status: Literal["in_progress", "blocked", "todo", "done"], reason: str | None = None
    ) -> WrittenEpisode:
        """Move a task on: todo, in_progress, done. The first two can become blocked, and blocked goes back to todo."""

    @calls_verb
    def apply_consolidation(self, batch: str, answer: dict[str, Any], *, dry_run: bool = False) -> ConsolidationReport:
        """Apply an answer to a batch of pending work, all or nothing."""

    @calls_verb
    def consolidate(self, *, force: bool = False, dry_run: bool = False) -> ConsolidationReport:
        """Turn the pending episodes into concepts, as one snapshot. Fewer than three wait, unless this is forced."""

    @calls_verb
    def end_session(self) -> EndSessionResult:
        """Read the buffer, and consolidate all that is pending."""

    @calls_verb
    def inspect_concept(self, concept_id: str) -> InspectedConcept:
        """A concept in full, with the episodes that it was built on."""

    @calls_verb
    def list_concepts(self, *, limit: int = 10) -> ConceptList:
        """The concepts that changed last."""

    @calls_verb
    def pending_work(self, *, limit: int = 25) -> PendingWork:
        """The oldest pending episodes and the concepts near them, for the caller to consolidate."""

    @calls_verb
    def reconsolidate(self, *, dry_run: bool = False) -> ConsolidationReport:
        """Build the concepts anew from all episodes. Those that somebody has written in stay."""

    @calls_verb
    def update_concept(
        self,
        concept_id: str,
        *,
        title: str | None = None,
        summary: str | None = None,
        confidence: float | None = None,
        conditions: str | None = None,
        exceptions: list[str] | None = None,
        tags: list[str] | None = None,
        relations: list[dict[str, Any]] | None = None,
    ) -> UpdatedConcept:
        """Change a concept. Consolidation leaves alone what is set here. A list replaces the old one."""

    @calls_verb
    def entities(
        self,
        *,
        entity_type: Literal[
            "file", "function", "class", "module", "person", "project", "tool", "subject", "concept", "other"
        ]
        | None = None,
        limit: int = 50,
    ) -> EntityList:
        """The entities that episodes mention, the most mentioned first."""

    @calls_verb
    def extract_relations(self, *, batch_size: int = 50, force: bool = False) -> ExtractedRelations:
        """Find how entities are related, in the episodes that have two or more. Each batch is a snapshot."""

    @calls_verb
    def inspect_entity(self, entity_id: str, *, show_relations: bool = True, limit: int = 20) -> InspectedEntity:
        """An entity, with its relations and the latest episodes that mention it."""

    @calls_verb
    def delete_concept(self, concept_id: str) -> WrittenConcept:
        """Take a concept out of every search. Its episodes stay, and are not consolidated again."""

    @calls_verb
    def delete_episode(self, episode_id: str) -> WrittenEpisode:
        """Take an episode out of every search and every concept. `restore-episode` brings it back."""

    @calls_verb
    def list_deleted(
        self, *, item_type: Literal["episodes", "concepts", "all"] = "all", limit: int = 20
    ) -> DeletedItems:
        """What was deleted and can be restored, the latest first."""

    @calls_verb
    def purge_all(self) -> PurgedItems:
        """Erase every deleted episode and concept for good."""

    @calls_verb
    def purge_concept(self, concept_id: str) -> PurgedItems:
        """Erase a concept and its history for good. Its episodes stay."""

    @calls_verb
    def purge_episode(self, episode_id: str) -> PurgedItems:
        """Erase an episode for good. The history of its note, and of the concepts that quoted it, goes too."""

    @calls_verb
    def restore_concept(self, concept_id: str) -> WrittenConcept:
        """Bring back a deleted concept, with the relations to it."""

    @calls_verb
    def restore_episode(self, episode_id: str) -> WrittenEpisode:
        """Bring back a deleted episode, with its entities."""

    @calls_verb
    def consolidate_memory(self) -> PersonalConsolidation:
        """Read the messages since the last run, and keep standing instructions, corrections and recurring facts."""

    @calls_verb
    def context(self) -> ContextResult:
        """The block to put before an agent on each turn, freshly read. Its `text` is empty where memory is off."""

    @calls_verb
    def events(
        self,
        *,
        type: Literal["add", "replace", "remove", "pin", "unpin", "consolidation", "auto-capacity"] | None = None,
        limit: int | None = None,
    ) -> EventsResult:
        """What was written to personal memory, by whom and in which snapshot, newest first."""

    @calls_verb
    def import_messages(self, paths: list[str], *, conversation: str | None = None) -> ImportedMessages:
        """Add the messages of JSONL files, or of the transcripts under folders. Those already there are left out."""

    @calls_verb
    def memory(
        self,
        action: Literal["add", "replace", "remove"],
        target: Literal["memory", "user"],
        content: str | None = None,
        old_text: str | None = None,
    ) -> MemoryResult:
        """Add, replace or remove an entry of personal memory. `old_text` is any part of the entry that is meant."""

    @calls_verb
    def personal_files(self) -> PersonalFilesResult:
        """Where MEMORY.md and USER.md are, how full, and their entries. They are created if missing."""

    @calls_verb
    def pin_entry(self, target: Literal["memory", "user"], old_text: str) -> MemoryResult:
        """Keep an entry where it is, however full its file gets. `old_text` is any part of it."""

    @calls_verb
    def purge_messages(self, conversation: str) -> PurgedMessages:
        """Erase a conversation's messages for good, backups included. Entries that came from it stay."""

    @calls_verb
    def record_message(
        self,
        role: Literal["user", "assistant", "tool", "system", "other"],
        content: str,
        *,
        conversation: str | None = None,
    ) -> RecordedMessage:
        """Keep one message of a conversation, without its secrets. `id` is null where the workspace has opted out."""

    @calls_verb
    def session_search(self, query: str, *, limit: int | None = None) -> SessionSearchResult:
        """Search past conversations from every workspace, and the archive of personal memory."""

    @calls_verb
    def unpin_entry(self, target: Literal["memory", "user"], old_text: str) -> MemoryResult:
        """Let a pinned entry move to the archive again."""

    @calls_verb
    def backup(self, to: str | None = None) -> BackupResult:
        """Copy the database, with its heat, pins, revisions and history. Notes are files, and not part of it."""

    @calls_verb
    def compile(
        self,
        path: str | None = None,
        *,
        message: str | None = None,
        reseed_temperatures: bool = False,
        reseed_pinned: bool = False,
    ) -> CompileSummary:
        """Compile what has changed, everywhere or under a path. The reseeds apply the seed files to old nodes."""

    @calls_verb
    def doctor(self, *, fix: bool = False) -> DoctorResult:
        """Check the database and the settings. `fix` copies the database, and then repairs it."""

    @calls_verb
    def export_memory(self) -> Export:
        """Every episode and concept, deleted ones too, as Remind exports them."""

    @calls_verb
    def import_memory(self, data: dict[str, Any]) -> ImportResult:
        """Add the episodes and concepts of an export, as one snapshot. Those that are here already are skipped."""

    @calls_verb
    def restore(self, backup: str | None = None) -> RestoreResult:
        """Put a backup in the database's place; else the latest. No note changes, and the present database is kept."""

    @calls_verb
    def share(self) -> ShareResult:
        """Show the memory folder to git, so that it can be committed.

        A repository's memory is copied into this work tree, and so is each later change that is made here.
        """

    @calls_verb
    def stats(self) -> StatsResult:
        """Counts of nodes, snapshots, heat and relations, and under `memory` those of episodes and concepts."""
