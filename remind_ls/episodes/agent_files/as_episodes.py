"""Keep a project's rules as episodes, each once. One that was reworded in its file supersedes its earlier wording."""

from dataclasses import replace
from datetime import datetime

from rapidfuzz import fuzz, process
from xxhash import xxh64_hexdigest

from remind_ls.episodes.agent_files.reading import AgentRule, RuleFile
from remind_ls.episodes.concepts.editor import ConceptEditor
from remind_ls.episodes.storage.reader import StoredEpisode, episodes_of
from remind_ls.syntax.memory_notes.episodes import ID_LENGTH, EpisodeEntry
from remind_ls.verbs.session import Session
from remind_ls.workspace.privacy.held_back import IMPORTED_FROM

REWORDS, GLOBS = "rewords", "globs"
"""The keys of an imported episode's metadata."""
_REWORDING_RATIO = 70


class RuleEpisodes:
    """Use it while `reading`, and while the workspace is `exclusive`."""

    def __init__(self, session: Session, editor: ConceptEditor) -> None:
        self.added: dict[str, EpisodeEntry] = {}
        self.known = 0
        self.reworded = 0
        self._editor = editor
        stored = episodes_of(session.store.episodes.everything(()))
        self._stored = {episode.entry.id: episode for episode in stored}
        self._successors = {
            str(episode.entry.metadata[REWORDS]): episode.entry.id
            for episode in stored
            if REWORDS in episode.entry.metadata
        }

    def add(self, files: list[RuleFile]) -> None:
        present = {self._id_of(rule) for file in files for rule in file.rules}
        replaced: list[tuple[StoredEpisode, str]] = []
        for file in files:
            gone = self._gone_from(file, present)
            for rule in file.rules:
                entry = _entry(self._id_of(rule), rule, file)
                if entry.id in self._stored or entry.id in self.added:
                    self.known += 1
                    continue
                earlier = _earlier_wording(rule, gone, is_alone=len(file.rules) == 1)
                if earlier:
                    del gone[earlier.entry.id]
                    replaced.append((earlier, entry.id))
                    created = max(entry.created, earlier.entry.created)
                    entry = replace(entry, created=created, metadata=entry.metadata | {REWORDS: earlier.entry.id})
                self.added[entry.id] = entry
        for old, successor in replaced:
            metadata = old.entry.metadata | {"superseded_by": successor}
            self._editor.change_episode(
                old, replace(old.entry, metadata=metadata, updated=self._editor.now), settled=True
            )
        self.reworded = len(replaced)
        self._editor.add_episodes(sorted(self.added.values(), key=lambda entry: entry.created))

    def _id_of(self, rule: AgentRule) -> str:
        """A rule that was reworded and is back as it was says so anew."""
        key = rule.id
        while key in self._successors:
            key = xxh64_hexdigest(f"{key} {self._successors[key]}".encode())[:ID_LENGTH]
        return key

    def _gone_from(self, file: RuleFile, present: set[str]) -> dict[str, StoredEpisode]:
        """They stay unless they were reworded, since a person may well shorten a file because it has been imported."""
        return {
            key: episode
            for key, episode in self._stored.items()
            if episode.entry.metadata.get(IMPORTED_FROM) == file.name
            and key not in present
            and not (episode.entry.deleted or episode.entry.metadata.get("superseded_by"))
        }


def _earlier_wording(rule: AgentRule, gone: dict[str, StoredEpisode], *, is_alone: bool) -> StoredEpisode | None:
    """Headings are not compared, since they would make any two short rules of a section alike."""
    label = rule.content.removesuffix(rule.text)
    texts = {key: episode.entry.content.removeprefix(label) for key, episode in gone.items()}
    is_one_memory = is_alone and len(gone) == 1 and rule.episode_type is not None
    best = process.extractOne(
        rule.text, texts, scorer=fuzz.ratio, score_cutoff=0 if is_one_memory else _REWORDING_RATIO
    )
    return gone[best[2]] if best else None


def _entry(episode_id: str, rule: AgentRule, file: RuleFile) -> EpisodeEntry:
    return EpisodeEntry(
        episode_id,
        rule.content,
        datetime.fromtimestamp(int(rule.written_at)).astimezone(),
        rule.episode_type,
        metadata={IMPORTED_FROM: file.name} | ({GLOBS: list(rule.globs)} if rule.globs else {}),
        author=file.name.rpartition("/")[2],
    )
