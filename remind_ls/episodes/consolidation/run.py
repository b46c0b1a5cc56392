"""A run of consolidation: get answers from the rules or a model with no lock held, then apply all as one snapshot."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple, NotRequired, TypedDict, cast

from xxhash import xxh32_hexdigest

from remind_ls.episodes.concepts.editor import ConceptEditor
from remind_ls.episodes.concepts.statements import CONTRADICTED
from remind_ls.episodes.concepts.update import contradictions_in
from remind_ls.episodes.consolidation import prompts, topics
from remind_ls.episodes.consolidation.answers import Answer
from remind_ls.episodes.consolidation.apply import apply, check
from remind_ls.episodes.locks import turn
from remind_ls.episodes.results import Contradiction, WriteOutcome
from remind_ls.episodes.storage.reader import StoredEpisode, episodes_of, name_of, screened
from remind_ls.errors import RemindError, UsageError
from remind_ls.models.chat import ModelError
from remind_ls.syntax.memory_notes.concepts import read_concept
from remind_ls.text.encoding import read_text
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.edits import Edit, diff_of
from remind_ls.verbs.memory_folder import folder_name
from remind_ls.verbs.session import Session
from remind_ls.workspace.chat_model import ScreenedModel, chat_model
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.privacy.screen import Screen

BUILT_IN = "built-in"
LAST_BATCH = "last batch"
# Writing the notes holds up other snapshots, so a server takes a backlog in several runs.
MOST_UNASKED = 250
_FEWEST = 3
_SECOND_CHANCES = 500


class TouchedConcept(TypedDict):
    id: str
    title: str
    file: str
    created: bool


class ConceptChanges(TypedDict):
    concepts_created: int
    concepts_updated: int
    concepts_removed: int
    contradictions_found: int
    created_concept_ids: list[str]
    updated_concept_ids: list[str]
    contradiction_details: list[Contradiction]
    concepts: list[TouchedConcept]


class ConsolidationReport(ConceptChanges, WriteOutcome):
    episodes_processed: int
    thinker: str
    """Who grouped the episodes: `built-in`, a model or an agent."""
    pending: int
    """How many episodes still wait."""
    diff: NotRequired[str]
    """Only in a dry run."""
    warning: NotRequired[str]


class Step(NamedTuple):
    answer: Answer
    batch: list[StoredEpisode]


@verb(group="concepts", effect=Effect.WRITES_FILES, slow=True)
def consolidate(session: Session, *, force: bool = False, dry_run: bool = False) -> ConsolidationReport:
    """Turn the pending episodes into concepts, as one snapshot. Fewer than three wait, unless this is forced."""
    return run(session, least=1 if force else _FEWEST, dry_run=dry_run)


@verb(group="concepts", effect=Effect.WRITES_FILES, slow=True)
def reconsolidate(session: Session, *, dry_run: bool = False) -> ConsolidationReport:
    """Build the concepts anew from all episodes. Those that somebody has written in stay."""
    return run(session, least=1, dry_run=dry_run, anew=True)


def run(
    session: Session, *, least: int, most: int = -1, dry_run: bool = False, anew: bool = False
) -> ConsolidationReport:
    with turn(session.workspace, "consolidating"):
        model = chat_model(session.workspace)
        work = Run(session, anew=anew)
        batch = work.pending(most)
        if len(batch) < least:
            return work.finish([], BUILT_IN, dry_run=dry_run)
        if model is None:
            with work.reading():
                step = work.by_rule(work.editor(), batch)
            return work.finish([step], BUILT_IN, dry_run=dry_run, again=work.by_rule)
        steps: list[Step] = []
        try:
            steps.extend(work.by_model(model, batch))
        except ModelError as error:
            if anew or not steps:
                raise ModelError(f"{error}; nothing was changed", code=error.code) from None
            warning = f"{error}; the other episodes stay pending"
            return {**work.finish(steps, model.name, dry_run=dry_run), "warning": warning}
        return work.finish(steps, model.name, dry_run=dry_run)


class Run:
    """The stages of one run. Private episodes are left out whoever asks, since agents read the concepts."""

    def __init__(self, session: Session, *, anew: bool = False) -> None:
        self._session, self._anew = session, anew
        self.screen = Screen(session.workspace, guarded=True)
        self._editor: ConceptEditor | None = None
        session.workspace.tokens.load()
        catch_up(session.workspace, [folder_name(session)])

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Like `Session.reading`, but with unsaved text only if it is in the memory folder, as that blocks writers."""
        session = self._session
        folder = folder_name(self._session) + "/"
        is_open = any(path.startswith(folder) for path in list(session.workspace.buffers.drafts))
        with session.reading() if is_open else session.store.reading():
            yield

    def pending(self, most: int = -1) -> list[StoredEpisode]:
        """The oldest first."""
        table = self._session.store.episodes
        with self.reading():
            hidden = self.screen.hidden_file_ids()
            return episodes_of(table.consolidable(hidden) if self._anew else table.pending(hidden, most))

    def editor(self) -> ConceptEditor:
        """A new editor, in which every concept is true to what its sources are now. Call while `reading`."""
        self._editor = editor = ConceptEditor(self._session, self._editor)
        editor.review(self._session.store.episodes.concepts.withdrawn())
        editor.tidy_merged()
        if self._anew:
            editor.start_over(self.private_paths())
        return editor

    def private_paths(self) -> set[str]:
        return set(map(self._session.store.files.path, self.screen.hidden_file_ids()))

    def by_rule(self, editor: ConceptEditor, batch: list[StoredEpisode]) -> Step:
        table = self._session.store.episodes
        hidden = self.screen.hidden_file_ids()
        earlier = [] if self._anew else episodes_of(table.set_aside(hidden, _SECOND_CHANCES))
        editor.know([*batch, *earlier])
        fresh = editor.gists(entry.id for entry, _ in batch)
        old = editor.gists(entry.id for entry, _ in earlier)
        return Step(topics.group_by_topic(editor, fresh, old, self.private_paths()), batch)

    def by_model(self, model: ScreenedModel, pending: list[StoredEpisode]) -> Iterator[Step]:
        """Each batch is shown with the concepts that those before it gave."""
        with self.reading():
            editor = self.editor()
        episodes, concepts = prompts.BATCH, self._session.workspace.settings.episodes.consolidation_concepts_per_pass
        while batch := prompts.first_batch(pending, episodes):
            with self.reading():
                work = prompts.prompt_for(editor, batch, self.screen, concepts)
            try:
                step = Step(prompts.ask(self._session, model, work), batch)
            except ModelError as error:
                if error.code != "model-too-long" or (len(batch) == 1 and not work["concepts"]):
                    raise
                episodes = max(len(batch) // 2, 1)
                concepts = len(work["concepts"]) // 2
                continue
            with self.reading():
                try:
                    check(editor, *step, self.screen.hidden_file_ids(), loose=True)
                except UsageError as error:
                    raise prompts.unusable(model, error) from None
                apply(editor, *step)
            yield step
            pending = pending[len(batch) :]

    def finish(
        self,
        steps: Sequence[Step],
        thinker: str,
        *,
        dry_run: bool = False,
        again: Callable[[ConceptEditor, list[StoredEpisode]], Step] | None = None,
    ) -> ConsolidationReport:
        """Apply the steps. One that no longer fits the notes is worked out `again`, or its episodes stay pending."""
        session, done = self._session, []
        with session.workspace.exclusive():
            catch_up(session.workspace, [folder_name(session)])
            with self.reading():
                editor = self.editor()
                for step in steps:
                    batch = self._unchanged(step.batch)
                    if len(batch) == len(step.batch) and self._fits(editor, step.answer, batch):
                        apply(editor, step.answer, batch)
                    elif again:
                        apply(editor, *again(editor, batch))
                    else:
                        continue
                    done += batch
                left = _left_out(editor, done) if thinker != BUILT_IN else []
                if left:
                    apply(editor, topics.group_by_topic(editor, editor.gists(left), [], self.private_paths()), [])
                change = editor.change()
            edits = [edit for edit in change.edits() if not session.screen.hides(edit.source.path)]
            changes = _report(editor, edits)
            outcome: WriteOutcome = {"snapshot_id": None, "unsaved": []}
            if not dry_run:
                action = "reconsolidate" if self._anew else "consolidate"
                outcome = change.commit(f"{action}: {len(done)} episodes, {thinker}")
                if done:
                    with session.store.writing(durable=False):
                        session.store.set(LAST_BATCH, batch_name(done[:MOST_UNASKED]))
        pending = session.store.episodes.count_pending(self.screen.hidden_file_ids())
        result = {**changes, "episodes_processed": len(done), "thinker": thinker, **outcome, "pending": pending}
        if dry_run:
            result["diff"] = "\n".join(diff_of(session, edit) for edit in edits)
        return cast(ConsolidationReport, screened(session.screen, result))

    def _unchanged(self, batch: list[StoredEpisode]) -> list[StoredEpisode]:
        """The episodes of a batch that still read the same, each at the place where it is now."""
        before = {episode.entry.id: episode for episode in batch}
        rows = self._session.store.episodes.by_ids(before, self.screen.hidden_file_ids())
        same = (
            row for row in rows if (row.source, row.merged) == (before[row.id].row.source, before[row.id].row.merged)
        )
        return [StoredEpisode(before[row.id].entry, row) for row in same]

    def _fits(self, editor: ConceptEditor, answer: Answer, batch: list[StoredEpisode]) -> bool:
        with suppress(RemindError):
            check(editor, answer, batch, self.screen.hidden_file_ids(), loose=True)
            return True
        return False


def batch_name(batch: Sequence[StoredEpisode]) -> str:
    """The same for as long as its episodes are."""
    marks = " ".join(entry.id + entry.mark for entry, _ in batch)
    return f"{len(batch)}-{xxh32_hexdigest(marks.encode())}"


def _left_out(editor: ConceptEditor, batch: list[StoredEpisode]) -> list[str]:
    """The facts that an answer put into no concept, and the outcomes of which it made no cause."""
    cited = {source for draft in editor.edited.values() for source in draft.sources}
    causal: set[str] = set()
    for draft in editor.edited.values():
        for target in (editor.draft(target) for kind, target in draft.relations if kind == "causes"):
            causal.update(draft.sources, target.sources if target else ())
    held = {"fact": cited, "outcome": causal}
    gists = editor.gists(entry.id for entry, _ in batch)
    return [gist.id for gist in gists if gist.entry.type in held and gist.id not in held[gist.entry.type]]


def _report(editor: ConceptEditor, edits: list[Edit]) -> ConceptChanges:
    by_path = {edit.source.path: edit for edit in edits}
    concepts: list[TouchedConcept] = []
    contradictions = []
    for draft in editor.edited.values():
        edit = by_path.get(draft.path)
        if edit and not draft.deleted:
            is_new = edit.source.data is None
            concepts.append({"id": draft.id, "title": draft.title, "file": draft.path, "created": is_new})
            known = _contradictions(draft.path, edit.source.data)
            contradictions += [found for found in _contradictions(draft.path, edit.data) if found not in known]
    created = [concept["id"] for concept in concepts if concept["created"]]
    updated = [concept["id"] for concept in concepts if not concept["created"]]
    return {
        "concepts_created": len(created),
        "concepts_updated": len(updated),
        "concepts_removed": sum(bool(draft.path) for draft in editor.removed.values()),
        "contradictions_found": len(contradictions),
        "created_concept_ids": created,
        "updated_concept_ids": updated,
        "contradiction_details": contradictions,
        "concepts": concepts,
    }


def _contradictions(path: str, data: bytes | None) -> list[Contradiction]:
    text = "\n".join(read_text(data or b"").lines)
    if CONTRADICTED not in text and "Contradiction:" not in text:
        return []
    note = read_concept(text, name_of(path))
    return contradictions_in(note, note.of("statement"))
