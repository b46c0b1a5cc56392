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
    from remind_ls.bases.results import BaseResult
    from remind_ls.episodes.checkboxes import TickResult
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
    from remind_ls.episodes.share import ShareResult
    from remind_ls.episodes.tasks import TaskList
    from remind_ls.history.rollback import RollbackResult
    from remind_ls.history.show import ShowResult
    from remind_ls.history.timeline import DeltaResult
    from remind_ls.history.timeline import DiffResult
    from remind_ls.history.timeline import HistoryResult
    from remind_ls.history.timeline import SnapshotsResult
    from remind_ls.history.waiting import RevisionsResult
    from remind_ls.nodes.cold import ReviewList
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
    from remind_ls.notebook.listing import NotesResult
    from remind_ls.notebook.notes import BacklinksResult
    from remind_ls.notebook.notes import MoveResult
    from remind_ls.notebook.properties import RenamePropertyResult
    from remind_ls.notebook.writing import DailyResult
    from remind_ls.notebook.writing import NewResult
    from remind_ls.personal.consolidation.run import PersonalConsolidation
    from remind_ls.personal.entries import ContextResult
    from remind_ls.personal.entries import EventsResult
    from remind_ls.personal.entries import MemoryResult
    from remind_ls.personal.entries import PersonalFilesResult
    from remind_ls.personal.messages.importing import ImportedMessages
    from remind_ls.personal.messages.record import PurgedMessages
    from remind_ls.personal.messages.record import RecordedMessage
    from remind_ls.search.search import SearchResult
    from remind_ls.search.session_search import SessionSearchResult
    from remind_ls.search.similar import SimilarResult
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
    def base(
        self, file: str | None = None, *, view: str | None = None, this: str | None = None, text: str | None = None
    ) -> BaseResult:
        """Run an Obsidian base, and list its rows.

        file: a `.base` file, a note with a `base` code block, or NOTE:LINE for one of several blocks
        view: the name of a view, if not the first
        this: the note that `this` means, if not the file that holds the base
        text: a base's YAML, instead of a file
        """

    @calls_verb
    def cold(self, *, limit: int = 5) -> ReviewList:
        """Notes that nobody has read or edited for months, to keep, summarise, link or archive.

        The longest unused come first. Templates, and pinned, dated, archived, small or much-linked notes are left out.
        """

    @calls_verb
    def fetch(
        self, anchor: str, *, budget: int | None = None, depth: int = 32, around: int = 0, as_written: bool = False
    ) -> FetchResult:
        """Read any item: a block with its ancestors and descendants, a whole note, a personal entry or a message.

        The item's own block comes first, whatever the budget, and the others follow in the note's order.
        `around` is how many turns before and after a message come with it, all in the order in which they were said.
        """

    @calls_verb
    def fetch_batch(
        self, node_ids: list[str], *, budget: int | None = None, as_written: bool = False
    ) -> FetchBatchResult:
        """Several items without context, in the order asked for. An unknown id is listed, not an error."""

    @calls_verb
    def node_at(self, file: str, line: int) -> Node | None:
        """The block on a line of a note, counted from 1. Between blocks there is none."""

    @calls_verb
    def notes(
        self, query: str = "", *, sort: str | None = None, columns: list[str] | None = None, limit: int | None = None
    ) -> NotesResult:
        """List notes with their properties. A note must have each word of the query, and pass its filters.

        The filters are those of `search`, such as [status:done], [rating:>6], [due], tag:film, modified:7d and
        links-to:NOTE.

        sort: properties to order by, with commas between them; a - before one puts the highest first
        columns: the properties to give, with commas between them
        limit: the most notes to list. By default all, or 50 for an agent
        """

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
        """The blocks that links lead to or come from, heaviest path first. Those listed are warmed."""

    @calls_verb
    def search(
        self,
        query: str,
        *,
        budget: int | None = None,
        limit: int = 20,
        peek: bool = False,
        rerank: bool = False,
        as_of: str | None = None,
        explain: bool = False,
    ) -> SearchResult:
        """Search notes, episodes and concepts, best first. Add in:personal, in:messages or in:all to the query for more.

        The hits are warmed, unless this is a `peek` or comes from the shell or an editor. With is:deleted it finds text
        that is gone.

        as_of: leave out what was written after this time, such as 2026-03-01, monday or "2 hours ago"
        explain: give each hit the steps that led to its score
        """

    @calls_verb
    def similar(self, anchor: str, *, limit: int = 10, budget: int | None = None) -> SimilarResult:
        """Notes that are about the same as an item, and that its note does not link to. Nothing is warmed."""

    @calls_verb
    def tree(
        self, root: str | None = None, *, file: str | None = None, depth: int = 5, budget: int | None = None
    ) -> TreeResult:
        """The blocks of the workspace, or of the item `root`, `depth` levels down. A budget goes to warm branches."""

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

        fail_on: the least severity that fails. Without it, all do but hints, changed code and a vault's unwritten notes.
        baseline: an earlier result, whose problems are left out.
        fix: first apply the fixes that have one sure answer.
        """

    @calls_verb
    def daily(
        self,
        date: str = "today",
        *,
        period: Literal["day", "week", "month", "quarter", "year"] = "day",
        add: str | None = None,
    ) -> DailyResult:
        """The note for a day, such as `tomorrow`, `last friday` or `2026-05-03`. It is made if need be.

        period: the note of that day's week, month, quarter or year instead
        add: a line to put at the end of the note, as a list item; start it with [ ] for a task
        """

    @calls_verb
    def mv(self, source: str, destination: str, *, dry_run: bool = False, merge: bool = False) -> MoveResult:
        """Move or rename a note, an attachment or a folder, and mend the links to it and in it.

        merge: the destination is a note that exists; add the source's text and properties to it, and remove the source
        """

    @calls_verb
    def new(self, name: str, *, template: str | None = None) -> NewResult:
        """Make a note, in the folder for new notes unless its name has a slash.

        template: the name of one in the folder of templates, or a note's path
        """

    @calls_verb
    def rename_property(self, old: str, new: str, *, dry_run: bool = False) -> RenamePropertyResult:
        """Rename a property in the front matter of every note."""

    @calls_verb
    def accept(self, node_id: str, *, revision: int | None = None) -> NodeChange:
        """Put a block's revision into its file. `revisions` lists those that wait, each with its id for `revision`."""

    @calls_verb
    def discard(self, node_id: str, *, revision: int | None = None) -> NodeChange:
        """Drop a block's revision, so that memory shows the file's text again. `revisions` lists those that wait."""

    @calls_verb
    def forget(
        self, node_id: str, *, mode: Literal["strict", "cascade", "reparent"] = "strict", apply: bool = False
    ) -> ForgetResult:
        """Take an item out of memory. A heading or a note needs `cascade`, and `reparent` takes a heading alone.

        An episode or a concept is deleted so that it can be restored, and a personal entry is removed.
        """

    @calls_verb
    def keep_warm(self, node_id: str) -> Node:
        """Bring an item, and all under it, back up to `temperature.summarize_rebound`. Its note counts as read."""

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
    def revisions(self, *, keep_replacements: bool = False, keep_inferred: bool = False) -> RevisionsResult:
        """The revisions that wait for review, your text that agents have replaced or deleted, and what was inferred.

        A stale revision's text has been edited since, and it has no effect.

        keep_inferred: accept what consolidation has inferred, and list it no more.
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
        """Add text to the memory's own notes, or give new text to the item that `anchor` names."""

    @calls_verb
    def delta(
        self,
        since_snapshot: int | str = 0,
        *,
        limit: int = 500,
        budget: int | None = None,
        since: int | str | None = None,
    ) -> DeltaResult:
        """The changes after a snapshot, oldest first. A page that is cut short says how to go on.

        since: list them by note too, in words: a snapshot, or a time such as 2026-03-01, monday or "2 hours ago"
        """

    @calls_verb
    def diff(self, from_snapshot_id: int | str, to_snapshot_id: int | str, *, budget: int | None = None) -> DiffResult:
        """Each block's net change after one snapshot and up to another.

        from_snapshot_id: or a time, such as 2026-03-01, monday or "2 hours ago"; a day means its start
        to_snapshot_id: or a time, such as now; a day means its end
        """

    @calls_verb
    def history(self, anchor: str, *, depth: int = 10) -> HistoryResult:
        """The latest changes to an item, oldest first. It works for a removed block too."""

    @calls_verb
    def purge(self, path: str) -> PurgeResult:
        """Erase the history of a note or a folder for good, from the backups too. The files stay as they are."""

    @calls_verb
    def revert(self, snapshot_id: int | str, *, dry_run: bool = False, force: bool = False) -> RollbackResult:
        """Undo one snapshot and keep all that came after it. Refuses if they touch the same lines.

        snapshot_id: or a time, for the last snapshot made by then
        """

    @calls_verb
    def rollback(
        self,
        snapshot_id: int | str,
        *,
        file: str | None = None,
        node_id: str | None = None,
        dry_run: bool = False,
        drop_after: bool = False,
        force: bool = False,
        keep_added: bool = False,
    ) -> RollbackResult:
        """Restore the workspace, a note or a block, byte for byte, as a new snapshot.

        `drop_after` also erases the snapshots in between. `force` is needed across a git checkout.

        snapshot_id: or a time, such as 2026-03-01, monday or "2 hours ago"; a day means its end
        keep_added: give a block back only the sentences and items that it has lost
        """

    @calls_verb
    def show(self, file: str, *, at: int | str | None = None, expand: bool = False) -> ShowResult:
        """A note's text, now or at a past time. Before this workspace's history begins, git's is used.

        file: a note's path or name
        at: a snapshot, or a time such as 2026-03-01, monday or "2 hours ago"
        expand: resolve embeds and wiki links into portable Markdown
        """

    @calls_verb
    def snapshots(self, file: str | None = None, *, limit: int = 50, run: int | str | None = None) -> SnapshotsResult:
        """The snapshots of the workspace or of one note, newest first. A run of saves shows as its last.

        With `run`, the id or the time of any snapshot in one, each of its saves is listed.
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
        as_of: str | None = None,
    ) -> RecallResult:
        """What is remembered about a query or an entity: the best episodes, and `k` concepts. A `peek` counts as no use.

        Of the statements on one subject the current one comes first, and the others follow as its history.

        as_of: answer as of this time, such as 2026-03-01, monday or "2 hours ago"
        """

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
        replaces: list[str] | None = None,
    ) -> RememberResult:
        """Keep an episode in today's note. No model is called, and it is on disk when this returns.

        The answer has the nearest current episodes. What is current already is not kept twice.

        replaces: the episodes that this one outdates; they stay as its history
        """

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
        still_true: bool = False,
    ) -> UpdatedEpisode:
        """Change an episode, which is then consolidated anew. Metadata merges by key, and null removes a key.

        still_true: it holds although its code has changed or its branch is unmerged
        """

    @calls_verb
    def list_tasks(
        self,
        *,
        status: Literal["in_progress", "blocked", "todo", "done"] | None = None,
        entity: str | None = None,
        plan_id: str | None = None,
        include_done: bool = False,
        ready: bool = False,
        notes: bool | None = None,
        limit: int = 50,
        due: str | None = None,
    ) -> TaskList:
        """Tasks by status and priority. One is `ready` if it is to do and all that it depends on is done.

        notes: also the checkboxes of ordinary notes; the shell and editors give those unless this is false
        due: only what is due by this day, such as today, friday, 7d or 2026-05-03
        """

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
    def tick(self, items: list[str], *, untick: bool = False) -> TickResult:
        """Tick checkboxes of ordinary notes, by their ids in `tasks` or as FILE:LINE.

        untick: open them again
        """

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
        """Read the messages since the last run, and keep standing instructions, corrections and recurring facts.

        What was said in one project only becomes an episode of that project.
        """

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
        """Add conversations: ChatGPT's or Claude's export, or agents' transcripts. What is there already is left out."""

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
    def session_search(self, query: str, *, limit: int | None = None, here: bool = False) -> SessionSearchResult:
        """Search past conversations from every workspace, and the archive of personal memory.

        `here` keeps to what was said in this workspace, in any worktree of its clone.
        """

    @calls_verb
    def unpin_entry(self, target: Literal["memory", "user"], old_text: str) -> MemoryResult:
        """Let a pinned entry move to the archive again."""

    @calls_verb
    def backup(self, to: str | None = None) -> BackupResult:
        """Copy the database, with its temperatures, pins, revisions and history. Notes are files, and not part of it."""

    @calls_verb
    def compile(
        self,
        path: str | None = None,
        *,
        message: str | None = None,
        reseed_temperatures: bool = False,
        reseed_pinned: bool = False,
    ) -> CompileSummary:
        """Compile what has changed, everywhere or under a path. The reseeds apply the seed files to old blocks."""

    @calls_verb
    def doctor(self, *, fix: bool = False) -> DoctorResult:
        """Check the database and the settings. `fix` copies the database, and then repairs it."""

    @calls_verb
    def export_memory(self) -> Export:
        """Every episode and concept, deleted ones too, as Remind exports them."""

    @calls_verb
    def import_memory(self, data: dict[str, Any] | None = None, *, paths: list[str] | None = None) -> ImportResult:
        """Add the episodes and concepts of an export, as one snapshot. Those that are here already are skipped.

        `paths` takes agents' Markdown instead: files such as CLAUDE.md, folders of rules or memories, or a whole project.
        """

    @calls_verb
    def restore(self, backup: str | None = None) -> RestoreResult:
        """Put a backup in the database's place; else the latest. No note changes, and the present database is kept."""

    @calls_verb
    def share(
        self,
        items: list[str] | None = None,
        *,
        without: list[str] | None = None,
        everything: bool = False,
        dry_run: bool = False,
    ) -> ShareResult:
        """Copy the memory into the work tree with its pins, so that it can be committed. Private notes stay behind.

        Name `items`, or those to go `without`, and from then on only what you name is shared, until you share `everything`.
        """

    @calls_verb
    def stats(self) -> StatsResult:
        """Counts of blocks, links, snapshots and temperatures, and under `memory` those of episodes and concepts."""
