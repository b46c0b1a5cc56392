"""Read the messages since the last consolidation. This can take long, so it holds no lock and writes nothing."""

from collections import deque
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

from remind_ls.english.comparison import telling_words
from remind_ls.english.own_words import own_sentences
from remind_ls.english.statements import Statement, holds_everywhere, standalone, statements_in
from remind_ls.errors import RemindError
from remind_ls.personal import files
from remind_ls.personal.consolidation.model_statements import BATCH, statements_by
from remind_ls.personal.consolidation.projects import MessageProject, project_of
from remind_ls.personal.files import Target
from remind_ls.personal.messages.places import surviving_place
from remind_ls.personal.messages.wrappers import split_turn
from remind_ls.personal.mount import PersonalMount
from remind_ls.personal.pages import entries_in
from remind_ls.personal.policy import loaded_config, read_policy
from remind_ls.personal.safety import objection
from remind_ls.store.personal.messages import Message
from remind_ls.syntax.secrets.detector import MARKER
from remind_ls.workspace.chat_model import chat_model
from remind_ls.workspace.settings.schema import DEFINITIONS

# The rules read everything. This bounds what a model costs after a large import.
_MOST_FOR_A_MODEL = 2000
# With fewer words, the user and the assistant may well say the same by chance.
_SHORTEST_ECHO = 6
_SHORTEST_FOR_A_MODEL = 13


class SourcedStatement(NamedTuple):
    statement: Statement
    message: Message
    """Without its content."""
    everywhere: bool
    """Whether the user said that it holds beyond its project."""


class Extraction:
    """What the messages with ids above `after`, and up to `last`, have that may become an entry."""

    def __init__(self, personal: PersonalMount, after: int, last: int) -> None:
        self._personal = personal
        self.findings: list[SourcedStatement] = []
        self.mentions: dict[tuple[Target, str, str], float] = {}
        """When the user last touched on an entry, by its target, its text and the conversation."""
        self.messages = 0
        self.conversations: set[str] = set()
        self.model: str | None = None
        self.warning: str | None = None
        self.project_of = cache(self._project_of)
        self._allows_reading = cache(self._has_not_opted_out)
        self._allows_a_model = cache(self._has_not_refused_models)
        self._entries = list(self._words_of_entries())
        self._undecided: deque[tuple[str, Message]] = deque(maxlen=_MOST_FOR_A_MODEL)
        for message in personal.store.messages.between(after, last):
            personal.check_running()
            self.messages += 1
            self.conversations.add(message.conversation)
            if message.role == "user" and self._allows_reading(message.workspace):
                self._read(message)
        self._ask_the_model()

    def _read(self, message: Message) -> None:
        # `record_message` keeps a turn as it is given, and so did the hooks of earlier versions.
        sentences = own_sentences(split_turn(message.content).get("user", ""))
        known = self.project_of(message.workspace)
        project = known.name if known else PurePath(message.workspace).name
        origin = message._replace(content="")
        for sentence, statement in zip(sentences, statements_in(sentences, project), strict=True):
            if MARKER.search(sentence):
                continue
            if statement:
                self._keep(statement, sentence, origin)
                continue
            text = standalone(sentence, project)
            if text and (len(text) >= _SHORTEST_FOR_A_MODEL or not text.isascii()):
                self._undecided.append((text, origin))
        words = telling_words(" ".join(sentences)) if self._entries else set()
        for target, text, telling in self._entries:
            if len(telling & words) >= max(min(2, len(telling)), len(telling) / 2):
                self.mentions[target, text, message.conversation] = message.created_at

    def _keep(self, statement: Statement, sentence: str, message: Message) -> None:
        """A sentence that a tool or the assistant had just said was pasted from there."""
        words = sentence.rstrip(".!")
        is_short = len(words.split()) < _SHORTEST_ECHO
        if not self._personal.store.messages.others_said(words, message, tools_only=is_short):
            self.findings.append(SourcedStatement(statement, message, holds_everywhere(sentence)))

    def _ask_the_model(self) -> None:
        workspace, config = self._personal.workspace, self._personal.caller.config
        for key in DEFINITIONS:
            if key.startswith("llm.") and config.is_overridden(key):
                workspace.config.override(key, config.overriding(key))
        workspace.config.reload()
        try:
            model = chat_model(workspace) if self._undecided else None
            if model is None:
                return
            model.stopping = self._personal.caller.stopping or model.stopping
            shapes = self._personal.policy.shapes
            waiting = [
                (sentence, message)
                for sentence, message in self._undecided
                if self._allows_a_model(message.workspace) and not objection(sentence, shapes)
            ]
            for start in range(0, len(waiting), BATCH):
                batch = waiting[start : start + BATCH]
                for at, statement in statements_by(model, [sentence for sentence, _ in batch]):
                    self._keep(statement, *batch[at])
                self.model = model.name
        except RemindError as error:
            self._personal.check_running()
            extent = " for the rest" if self.model else ""
            self.warning = f"the rules alone were used{extent}: {error}"

    def _words_of_entries(self) -> Iterator[tuple[Target, str, set[str]]]:
        for target, name in files.NAMES.items():
            text = files.read(self._personal.workspace.root.path / name) or ""
            for entry in entries_in(text.split("\n")):
                telling = telling_words(entry.text)
                if telling:
                    yield target, entry.text, telling

    def _project_of(self, workspace: str) -> MessageProject | None:
        return project_of(surviving_place(self._personal, workspace), self._personal.caller.home)

    def _has_not_opted_out(self, root: str) -> bool:
        place = Path(surviving_place(self._personal, root))
        return not root or not read_policy(place, self._personal.caller.home).opted_out

    def _has_not_refused_models(self, root: str) -> bool:
        if not root:
            return True
        caller = self._personal.caller
        config = loaded_config(Path(surviving_place(self._personal, root)), caller.home)
        is_refused = config.settings.llm.provider == "none" and not caller.config.is_overridden("llm.provider")
        return not is_refused and not config.privacy_errors
