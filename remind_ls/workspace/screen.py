"""What a caller may see of a workspace. A person sees all; an agent or a model no private note and no secret."""

import re
from collections.abc import Iterable
from functools import cached_property

from remind_ls.errors import RemindError
from remind_ls.store.history import Snapshot, Veils
from remind_ls.store.nodes import NodeRow
from remind_ls.syntax.formats.expanding import plain_data
from remind_ls.syntax.labels import shorten
from remind_ls.syntax.names import fold
from remind_ls.syntax.privacy import says_private
from remind_ls.syntax.secrets import BUILT_IN, Shape, find_secrets, redact, suspects
from remind_ls.workspace.recording import FIRST_COMPILE
from remind_ls.workspace.workspace import Workspace

_FOREVER = 2**62
_WORD = re.compile(r"[^\W_]+")


class Screen:
    """Make one for each call: it keeps the settings as they were at its first use."""

    def __init__(self, workspace: Workspace, *, guarded: bool = False) -> None:
        self._workspace = workspace
        self.guarded = guarded
        self._private: tuple[int, dict[str, int]] = (-1, {})
        if guarded and (doubts := workspace.config.doubts):
            raise RemindError(f"nothing is shown to agents or models until the user mends this: {doubts[0]}")

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """The secrets that are kept from agents."""
        settings = self._workspace.settings.redaction
        return (*(one for one in BUILT_IN if one.kind not in settings.disable_builtin_kinds), *settings.custom)

    def hides(self, path: str) -> bool:
        """Whether a file is private, or was under a later name."""
        return self.guarded and self.is_private(path)

    def is_private(self, path: str) -> bool:
        """Whether it is hidden from agents, whoever asks."""
        return path in self._hidden() or self.is_excluded(path)

    def is_excluded(self, path: str) -> bool:
        workspace = self._workspace
        names = {path, workspace.aliases.get(path, path)}
        return any(patterns.verdict(fold(name)) for patterns in workspace.settings.agents.exclude for name in names)

    def hidden_file_ids(self) -> list[int]:
        """For leaving them out of a query."""
        return list(self._hidden().values()) if self.guarded else []

    def veils(self) -> Veils:
        """What was written while a note was private stays so after the note is made public."""
        if not self.guarded:
            return {}
        store = self._workspace.store
        veils = {key: until for key, until, text in store.history.maybe_made_public() if says_private(text)}
        for later, earlier, _ in store.files.renames() if veils else ():
            if later in veils:
                veils[earlier] = max(veils[later], veils.get(earlier, 0))
        return veils | dict.fromkeys(self.hidden_file_ids(), _FOREVER)

    def titles(self, snapshots: Iterable[Snapshot]) -> list[str]:
        """Their messages. That of a change to a private note may name its folder, quote it, or say what it is about."""
        veils, store = self.veils(), self._workspace.store

        def is_veiled(snapshot: Snapshot) -> bool:
            files = store.versions.changed(snapshot.id - 1, snapshot.id).values() if veils else ()
            moves = store.moves.between(snapshot.id - 1, snapshot.id) if self.guarded else ()
            return any(snapshot.id <= veils.get(file, 0) for file in files) or any(
                self.is_excluded(path) for move in moves for path in (move.source, move.destination)
            )

        return [
            "changes" if one.message != FIRST_COMPILE and is_veiled(one) else self.message(one.message)
            for one in snapshots
        ]

    def message(self, text: str, *, known: str = "") -> str:
        """A sentence of ours, without the names of private notes, except those that the caller gave in `known`."""
        name, skipped, cause = text.partition(" was skipped: ")  # The store has no row for such a file.
        if skipped and name not in known and self.hides(name):
            text = f"a private note{skipped}{cause}"
        for path in (
            sorted((path for path in self._hidden() if path in text), key=len, reverse=True) if self.guarded else ()
        ):
            if path not in known:
                text = re.sub(rf"(?<![\w.-]){re.escape(path)}(?![\w-])", "a private note", text)
        return self.text(text)

    def text(self, text: str) -> str:
        if not self.guarded:
            return text
        # In TOON a value is apart from its key and touches the next, so a pattern would take too little or too much.
        if (plain := plain_data(text)) and (redacted := redact(plain, self.shapes)) != plain:
            return redacted
        return redact(text, self.shapes)

    def altered(self, texts: Iterable[str]) -> dict[str, str]:
        """Those of many texts that `text` changes, each with what is shown."""
        distinct = set(texts) if self.guarded else set()
        doubtful = suspects(distinct, self.shapes).union(filter(plain_data, distinct)) if distinct else ()
        return {text: shown for text in doubtful if (shown := self.text(text)) != text}

    def incoming(self, text: str) -> str:
        """What the caller gives, as it may be stored."""
        return self.text(text)

    def label(self, label: str, content: str) -> str:
        """A label was cut from its node's text, perhaps in the middle of a secret or without its name."""
        secrets = find_secrets(content, self.shapes) if self.guarded else []
        words = {word for start, end, _ in secrets for word in _WORD.findall(content[start:end])}
        if any(word.startswith(part) for part in _WORD.findall(label) for word in words):
            return shorten(next(line for line in self.text(content).split("\n") if line.strip(" `~-+")))
        return self.text(label)

    def node(self, node: NodeRow) -> NodeRow:
        """The node with the `shown_` fields that the caller may see. Its `content` and `label` stay true."""
        if not self.guarded or (content := self.text(node.shown_content)) == node.shown_content:
            return node
        label = self.label(node.shown_label, node.shown_content)
        self._workspace.tokens.load()
        tokens = self._workspace.tokens.count(content)
        text_format = "plain" if node.format == "toon" else node.format
        return node._replace(shown_content=content, shown_label=label, shown_tokens=tokens, format=text_format)

    def nodes(self, nodes: Iterable[NodeRow]) -> list[NodeRow]:
        """Those that are not private, each as `node` gives it."""
        if not self.guarded:
            return list(nodes)
        hidden = self._hidden()
        return [self.node(node) for node in nodes if node.path not in hidden]

    def _hidden(self) -> dict[str, int]:
        workspace, store = self._workspace, self._workspace.store
        if (head := store.history.head_id()) != self._private[0]:
            hidden = {path: key for key, path, text in store.files.maybe_private() if says_private(text)}
            if exclude := workspace.settings.agents.exclude:
                version = (exclude, store.files.names_version(), dict(workspace.aliases))
                hidden |= workspace.remembered("excluded", version, self._excluded)
            if hidden:  # A concept quotes its episodes.
                hidden |= store.episodes.concepts.quoting(hidden.values())
            for later, earlier, path in store.files.renames() if hidden else ():
                if later in hidden.values():
                    hidden[path] = earlier
            self._private = head, hidden
        return self._private[1]

    def _excluded(self) -> dict[str, int]:
        """With each symlink to such a file that is gone, as its history is that file's."""
        files, once = self._workspace.store.files, self._workspace.past_aliases()
        gone = {link for link, real in once.items() if self.is_excluded(real) and not files.under(link)}
        return {path: key for key, path in files.paths().items() if path in gone or self.is_excluded(path)}
