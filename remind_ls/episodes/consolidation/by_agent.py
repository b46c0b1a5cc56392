"""Let the caller consolidate: hand out the pending work, and apply the answer."""

from remind_ls.episodes.consolidation import prompts
from remind_ls.episodes.consolidation.answers import read_answer
from remind_ls.episodes.consolidation.apply import check
from remind_ls.episodes.consolidation.run import ConsolidationReport, Run, Step, batch_name
from remind_ls.episodes.locks import turn
from remind_ls.errors import ConflictError, UsageError
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.memory_notes.concepts import RELATIONS
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Json, Session

HANDED_OUT = "work handed out"
_MOST = 100
_SHAPE = (
    "Answer with apply_consolidation. Every key is optional: "
    '{"new_concepts": [{"temp_id": "NEW_0", "title", "summary", "source_episodes": [id], "confidence": 0 to 1, '
    '"conditions", "exceptions": [], "tags": []}], '
    '"updates": [{"concept_id", "source_episodes", "new_title", "new_summary", "confidence_delta", "add_exceptions", '
    '"add_tags"}], "new_relations": [{"source_id", "target_id", "type", "strength", "context"}], '
    '"contradictions": [{"concept_id", "evidence", "resolution"}], '
    '"episodes": [{"id", "type", "title", "entities", "relations": [{"source", "target", "type"}]}]}. '
    f"Concepts relate by {', '.join(RELATIONS)}."
)


class PendingWork(prompts.BatchPrompt):
    batch: str | None
    """The name to give to `apply_consolidation`. None if nothing is pending."""
    instructions: str
    pending: int
    """How many episodes wait, with these."""


@verb(group="concepts", effect=Effect.READS)
def pending_work(session: Session, *, limit: int = prompts.BATCH) -> PendingWork:
    """The oldest pending episodes and the concepts near them, for the caller to consolidate."""
    run, workspace = Run(session), session.workspace
    batch = prompts.first_batch(run.pending(bounded(limit, prompts.BATCH, _MOST)), _MOST)
    with run.reading():
        most = workspace.settings.episodes.consolidation_concepts_per_pass
        work = prompts.prompt_for(run.editor(), batch, run.screen, most if batch else 0)
        pending = session.store.episodes.count_pending(run.screen.hidden_file_ids())
    if batch:
        with session.store.writing(durable=False):
            session.store.set(HANDED_OUT, workspace.clock.now())
    instructions = f"{prompts.POLICY} {_SHAPE}"
    return {"batch": batch_name(batch) if batch else None, "instructions": instructions, **work, "pending": pending}


@verb(group="concepts", effect=Effect.WRITES_FILES, slow=True)
def apply_consolidation(session: Session, batch: str, answer: Json, *, dry_run: bool = False) -> ConsolidationReport:
    """Apply an answer to a batch of pending work, all or nothing."""
    size = batch.partition("-")[0]
    if not (size.isdecimal() and len(size) < 4 and 0 < int(size) <= _MOST):
        raise UsageError(f"{shorten(batch)!r} is not a batch; pending_work gives one")
    read = read_answer(session, answer)
    workspace = session.workspace
    with turn(workspace, "consolidating"), workspace.exclusive():
        run = Run(session)
        episodes = run.pending(int(size))
        if batch_name(episodes) != batch:
            raise ConflictError("these episodes have changed or are consolidated; pending_work gives what is left")
        with run.reading():
            check(run.editor(), read, episodes, run.screen.hidden_file_ids())
        return run.finish([Step(read, episodes)], workspace.author, dry_run=dry_run)
