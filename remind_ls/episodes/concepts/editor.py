"""Collects changes to concepts and their episodes in memory, and then works out the new text of their notes."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from remind_ls.english.gist import Gist, title_for
from remind_ls.episodes.concepts.drafts import ConceptDraft, DraftRelation, item, lines_of, lines_of_removed
from remind_ls.episodes.concepts.statements import derive, relation_line, statement_lines
from remind_ls.episodes.storage.reader import StoredConcept, StoredEpisode, episodes_of, name_of
from remind_ls.episodes.storage.writer import EpisodeWriter, now_of
from remind_ls.errors import RemindError
from remind_ls.store.episodes.episodes import EpisodeRow
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.memory_notes.concept_versions import VersionStanding, new_lines, replaced_by, version_name
from remind_ls.syntax.memory_notes.concepts import RELATIONS, ConceptNote, line_hash, read_concept
from remind_ls.syntax.memory_notes.episodes import TEXT_MARK, EpisodeEntry
from remind_ls.syntax.secrets.detector import redact
from remind_ls.text.encoding import read_text
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.memory.conflicted import holds_conflict
from remind_ls.workspace.memory.layout import CONCEPTS, SET_ASIDE, subfolder_of
from remind_ls.workspace.privacy.screen import Screen

_LONGEST_SLUG = 48


class ConceptEditor:
    """Use it while the session is `reading`, and commit what `change` returns afterwards.

    It sees private notes too, whoever asks. A "mark" is the hash of an episode as it was when a concept took it in, so
    an episode whose mark differs has been edited since.
    """

    def __init__(self, session: Session, earlier: "ConceptEditor | None" = None, *, erasing: bool = False) -> None:
        """What an `earlier` one has read need not be read again. One that is `erasing` rewrites shared notes too."""
        self._erasing = erasing
        self.session, self.now = session, now_of(session)
        self._table = session.store.episodes.concepts
        self._change = EpisodeWriter(session)
        self._drafts: dict[str, ConceptDraft | None] = {}
        self._episodes: dict[str, StoredEpisode | None] = {}
        self._gists: dict[str, Gist] = earlier._gists if earlier else {}
        self._shapes = Screen(session.workspace).shapes
        self.edited: dict[str, ConceptDraft] = {}
        self.removed: dict[str, ConceptDraft] = {}
        self.aside: dict[str, str] = {}
        """The marks of the episodes that are consolidated, but into no concept."""

    def draft(self, concept_id: str) -> ConceptDraft | None:
        """A concept with the changes made so far, for reading. None if there is no such concept."""
        if concept_id not in self._drafts:
            rows = self._table.by_ids([concept_id], ())
            self._drafts[concept_id] = ConceptDraft.of(StoredConcept(rows[0]).note, rows[0].path) if rows else None
        return self._drafts[concept_id]

    def drafts(self) -> list[ConceptDraft]:
        """Every concept that is not deleted."""
        return [draft for draft in self._all_drafts.values() if draft and not draft.deleted]

    @cached_property
    def _all_drafts(self) -> dict[str, ConceptDraft | None]:
        for row in self._table.live(()):
            if row.id not in self._drafts:
                self._drafts[row.id] = ConceptDraft.of(StoredConcept(row).note, row.path)
        return self._drafts

    def edit(self, concept_id: str) -> ConceptDraft:
        """A concept for changing. Its note will be written again."""
        if concept_id not in self.edited:
            draft = self.draft(concept_id)
            assert draft
            rivals = self._take_over_from_rivals(draft)
            for line in (line for note in (*rivals, draft.note) for line in note.of("relation")):
                target = self._table.id_named(line.target) if line.ours else None
                if target:
                    draft.relations[line.label, target] = DraftRelation(line.strength, line.text)
            waiting = draft.note.state.get("waiting")  # Its relations to deleted concepts, which may come back.
            for stored in waiting if isinstance(waiting, list) else ():
                match stored:
                    case [str(kind), str(target), float(strength), str(context)] if kind in RELATIONS:
                        draft.relations[kind, target] = DraftRelation(strength, context)
            self.edited[concept_id] = draft
        return self.edited[concept_id]

    def create(self, concept_id: str) -> ConceptDraft:
        self._drafts[concept_id] = self.edited[concept_id] = draft = ConceptDraft(concept_id, ConceptNote(concept_id))
        return draft

    def remove(self, concept_id: str) -> None:
        self.removed[concept_id] = draft = self.edit(concept_id)
        self.aside |= draft.marks
        self._drafts[concept_id] = None
        del self.edited[concept_id]

    def know(self, episodes: Iterable[StoredEpisode]) -> None:
        """Keep these episodes at hand, so that they need not be read from the store."""
        for episode in episodes:
            self._episodes.setdefault(episode.entry.id, episode)

    def gists(self, ids: Iterable[str]) -> list[Gist]:
        """What the English reader makes of each of these episodes that exists and is not deleted, oldest first."""
        ids = list(ids)
        unknown = [episode_id for episode_id in ids if episode_id not in self._episodes]
        if unknown:
            self.know(episodes_of(self.session.store.episodes.by_ids(unknown, ())))
        found = [episode for episode in map(self._episodes.get, ids) if episode and not episode.entry.deleted]
        found.sort(
            key=lambda episode: (episode.entry.created, len(episode.row.path), episode.row.path, episode.row.line)
        )
        for entry, _ in found:
            known = self._gists.get(entry.id)
            if known is None or (known.entry is not entry and known.entry != entry):
                self._gists[entry.id] = Gist(entry, redact(entry.content, self._shapes))
        return [self._gists[entry.id] for entry, _ in found]

    def change_episode(self, old: StoredEpisode, new: EpisodeEntry | None, *, settled: bool = False) -> None:
        """Replace an episode, or erase it for None. If it is `settled`, it need not be consolidated again."""
        self._change.replace(old.row, new)
        self._episodes[old.entry.id] = StoredEpisode(new, old.row) if new else None
        self.review([old.entry.id], settled=settled)

    def add_episodes(self, entries: list[EpisodeEntry], *, private: bool = False) -> None:
        self._change.add(entries, private=private, said_here=False)
        for line, entry in enumerate(entries):
            row = EpisodeRow(entry.id, self._change.places[entry.id], line, "", 0, False, "")
            self._episodes[entry.id] = StoredEpisode(entry, row)

    def amend_episode(self, episode_id: str, found: Json) -> None:
        """Add what a model made of it. One that was written by hand gets its signature, so that links reach it."""
        episode = self._episodes[episode_id]
        assert episode
        entry = replace(episode.entry, found=episode.entry.found | found, signed=True)
        if entry != episode.entry and (found or self._change.may_rewrite(episode.row)):
            self._change.replace(episode.row, entry)
            self._episodes[episode_id] = StoredEpisode(entry, episode.row)

    def review(self, episode_ids: list[str], *, settled: bool = False) -> None:
        """Bring the concepts that were built on these episodes up to date with them."""
        entries = {gist.id: gist.entry for gist in self.gists(episode_ids)}
        reviewed = set(episode_ids)
        for row in self._table.built_on(episode_ids):
            draft = self.edit(row.id)
            for episode_id in reviewed & {*draft.marks, *draft.sources}:
                entry = entries.get(episode_id)
                mark = draft.marks.get(episode_id, "")
                if entry is None or (entry.type == "task" and entry.status != "done"):
                    draft.sources.pop(episode_id, None)
                elif mark == entry.mark or (settled and mark):
                    draft.marks[episode_id] = entry.mark
                    continue
                draft.marks.pop(episode_id, None)
                if draft.authored and (entry is None or mark[:TEXT_MARK] not in ("", entry.mark[:TEXT_MARK])):
                    # Nobody can tell which of a model's words came from it, so all go, and are written anew.
                    draft.summary = ""
                    draft.doubts = []
                    draft.authored = False
                    draft.marks = {}
                    draft.tags = draft.tags if "tags" in draft.fixed else ()
                    draft.relations = {key: DraftRelation(old.strength) for key, old in draft.relations.items()}

    def tidy_merged(self) -> None:
        """Write again the concepts that git has merged, since neither branch has seen what the other contradicts."""
        for row in self._table.merged():
            self.edit(row.id)

    def start_over(self, private: set[str]) -> None:
        """Forget all that was consolidated. A concept that somebody has written in stays, with its sources."""
        for draft in self.drafts():
            if draft.path not in private and not draft.is_written_in() and not draft.fixed:
                self.remove(draft.id)
        self.aside.clear()
        for path in self.session.store.files.present():
            if (
                path.startswith(f"{self._change.folder}/{SET_ASIDE}/")
                and subfolder_of(path)
                and not self._is_sealed(path)
            ):
                self._change.put(path, None)

    def change(self) -> EpisodeWriter:
        """A writer that holds the new text of every affected note, ready to be committed."""
        for draft in list(self.edited.values()):
            self._complete(draft)
        for draft in [*self.edited.values(), *self.removed.values()]:
            changed = draft.id in self.removed or (draft.title, draft.deleted) != (draft.note.title, draft.note.deleted)
            if changed and draft.note.lines:  # Other concepts show its title in their relations to it.
                waiting = self._table.mentioning(f'"{draft.id}", ', ()) if draft.note.deleted else []
                for row in self._table.linking_to(draft.id, ()) + waiting:
                    if self.draft(row.id):
                        self.edit(row.id)
        for draft in self.removed.values():
            self._write_removal(draft)
        for draft in self.edited.values():
            self._write(draft)
        taken = {episode_id for draft in self.edited.values() for episode_id in draft.marks}
        self._change.set_aside({key: mark for key, mark in self.aside.items() if key not in taken})
        return self._change

    def _missing_successors(self, gists: list[Gist]) -> set[str]:
        """The ids that these episodes name as `superseded_by`, but that no longer exist."""
        successors = (gist.entry.metadata.get("superseded_by") for gist in gists)
        named = {successor for successor in successors if isinstance(successor, str)}
        return named - {gist.id for gist in self.gists(named)}

    def _complete(self, draft: ConceptDraft) -> None:
        """Work out a concept's title, path and derived fields, or remove it if nothing is left of it."""
        gists = self.gists(draft.sources)
        if not gists and not draft.authored and not draft.is_written_in():
            self.remove(draft.id)
            return
        draft.marks = {key: mark for key, mark in draft.marks.items() if key in draft.sources or self.gists([key])}
        if not draft.authored:
            derive(draft, gists, self._missing_successors(gists))
        if not draft.has_own_title and not (draft.authored and draft.title):
            draft.title = title_for(draft.topic, gists) if gists else "Untitled"
        if not draft.path:
            draft.path = self._new_path(draft, draft.title, of_sitting=self._change.team.gets_everything)

    def _new_path(self, draft: ConceptDraft, title: str, *, of_sitting: bool) -> str:
        slug = re.sub(r"[\W_]+", "-", title.lower())
        slug = slug.encode()[:_LONGEST_SLUG].decode(errors="ignore").strip("-")
        stem = f"{self._change.folder}/{CONCEPTS}/{slug or 'concept'}-{draft.id}"
        if not of_sitting:
            return stem + NOTE_SUFFIX
        stem += f"-{self._change.team.sitting}"
        paths = (f"{stem}-{part}{NOTE_SUFFIX}" if part > 1 else stem + NOTE_SUFFIX for part in itertools.count(1))
        return next(path for path in paths if self._change.source(path).data is None)

    def _take_over_from_rivals(self, draft: ConceptDraft) -> list[ConceptNote]:
        """Keep what people put into the versions made beside this one. Their episodes are pending again anyway."""
        versions = self._table.versions(draft.id) if self._table.has_rival(draft.id) else []
        known = [version.note for version in versions if version.standing != VersionStanding.RIVAL]
        rivals = [version.note for version in versions if version.standing == VersionStanding.RIVAL]
        for note in rivals:
            draft.taken_over += (line.source for line in new_lines(note, known))
            known.append(note)
            rival = ConceptDraft.of(note, "")
            if "confidence" in rival.fixed - draft.fixed:
                draft.confidence = rival.confidence
            if "tags" in rival.fixed:
                draft.tags = tuple(dict.fromkeys(draft.tags + rival.tags))
            draft.fixed |= rival.fixed & {"confidence", "tags"}
            draft.after = sorted({*draft.after, *replaced_by(note), version_name(note)})
        return rivals

    def _is_sealed(self, path: str) -> bool:
        return self._change.team.is_sealed(path) or holds_conflict(self._change.source(path).data)

    def _shows_only_shared(self, draft: ConceptDraft) -> bool:
        """Whether the team has its episodes, and those of the concepts whose titles it shows."""
        related = filter(None, (self.draft(target) for _, target in draft.relations))
        ids = [gist.id for concept in (draft, *related) for gist in self.gists(concept.sources)]
        paths = {episode.row.path for episode in map(self._episodes.get, ids) if episode}
        return all(map(self._change.reaches_team, paths))

    def _start_version(self, draft: ConceptDraft, title: str) -> None:
        notes = [version.note for version in self._table.versions(draft.id)]
        draft.after = sorted({name for note in notes for name in (version_name(note), *replaced_by(note))})
        draft.path = self._new_path(draft, title, of_sitting=True)

    def _place(self, draft: ConceptDraft) -> None:
        """Give a concept a new note if the team has the old one, and let the team have that unless it says too much."""
        team = self._change.team
        is_new = not draft.note.lines
        is_shared = team.gets_everything if is_new else team.has(draft.path)
        goes = is_shared and self._shows_only_shared(draft)
        if not is_new and not self._erasing and (self._is_sealed(draft.path) or is_shared != goes):
            self._start_version(draft, draft.title)
        if goes:
            self._change.give_to_team(draft.path)

    def _write_removal(self, draft: ConceptDraft) -> None:
        paths = self._table.paths(draft.id)
        sealed = [] if self._erasing else list(filter(self._is_sealed, paths))
        for path in paths:
            if path not in sealed:
                self._change.put(path, None)
        if sealed:
            is_shared = self._change.team.has(draft.path)
            self._start_version(draft, "removed")
            self._change.put(draft.path, lines_of_removed(draft))
            if is_shared:
                self._change.give_to_team(draft.path)

    def _write(self, draft: ConceptDraft) -> None:
        old = read_text(self._change.source(draft.path).data or b"").lines
        if draft.note.lines and any(old):  # The index's copy of the note lacks its horizontal rules.
            draft.note = read_concept("\n".join(old), name_of(draft.path))
        gists = self.gists(draft.sources)
        items = statement_lines(draft, gists, self._citation, self._missing_successors(gists))
        if draft.conditions:
            items.append(item("Applies when", draft.conditions))
        items += [item("Except", text) for text in draft.exceptions]
        items += [item("Contradiction", text) for text in draft.doubts]
        waiting: list[list[object]] = []
        for (kind, target_id), (strength, context) in draft.relations.items():
            target = self.draft(target_id)
            if target and target.deleted:
                waiting.append([kind, target_id, float(strength), context])
            elif target:
                items.append(relation_line(kind, name_of(target.path), target.title, strength, context))
        items = list(dict.fromkeys(items))
        if draft.note.updated and [*lines_of(draft, items, waiting, draft.note.updated), ""] == old:
            return
        self._place(draft)
        lines = lines_of(draft, items, waiting, self.now)
        # A formatter may have respelled one of our lines, and a person may have made a paragraph of one.
        written = set(map(line_hash, lines))
        meant = [*lines, *(line for line in items if line_hash(line) in written)]
        said = [line.text for line in read_concept("\n".join(meant), "").lines if line.role != "title"]
        for gist in gists:
            if gist.entry.type == "fact" and not any(gist.entry.content.strip() in text for text in said):
                raise RemindError(f"{draft.path} would not hold fact {gist.id} word for word, so nothing was written")
        self._change.put(draft.path, lines)

    def _citation(self, episode_id: str) -> str:
        episode = self._episodes[episode_id]
        assert episode
        entry, row = episode
        return f"[[{name_of(row.path)}#^{entry.id}|{entry.created.date()}]]"
