"""What a caller may see of a workspace. A person sees all; an agent or a model no private note and no secret."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from remind_ls.errors import RemindError
from remind_ls.store.history.snapshots import HiddenHistory, Snapshot
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.conflict_copies import originals
from remind_ls.syntax.file_formats import NOTE_SUFFIX, is_data, is_note
from remind_ls.syntax.formats.toon_header import plain_data
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.secrets import credential_files as credentials
from remind_ls.syntax.secrets.detector import SecretShape, find_secrets, redact, suspects
from remind_ls.workspace.compile.recorder import FIRST_COMPILE
from remind_ls.workspace.listener import ScanProblem
from remind_ls.workspace.memory.layout import EPISODES
from remind_ls.workspace.privacy.exclusions import Exclusions, rules_of
from remind_ls.workspace.privacy.hard_links import hard_links
from remind_ls.workspace.privacy.neighbour_moves import rules_for_moves
from remind_ls.workspace.privacy.nested_workspaces import folders_of
from remind_ls.workspace.privacy.parted_secrets import PartedSecrets, parted_secrets_of
from remind_ls.workspace.privacy.private_files import Flags, Inheritance, PathPrivacy, read_flags
from remind_ls.workspace.privacy.secret_shapes import configured_shapes
from remind_ls.workspace.privacy.text_copies import copies_by_text
from remind_ls.workspace.settings.config import Config
from remind_ls.workspace.workspace import Workspace

T = TypeVar("T")
_FOREVER = 2**62
_WORD = re.compile(r"[^\W_]+")


class Screen:
    """Make one for each call: it keeps the settings that it has read until the next snapshot."""

    def __init__(self, workspace: Workspace, *, guarded: bool = False) -> None:
        self._workspace = workspace
        self.guarded = guarded
        self._head, self._known = -1, dict[str, Any]()
        if guarded and (privacy_errors := workspace.config.privacy_errors):
            raise RemindError(f"nothing is shown to agents or models until the user mends this: {privacy_errors[0]}")

    @property
    def shapes(self) -> tuple[SecretShape, ...]:
        """The secrets that are kept from agents."""
        return self._current(self._find_shapes)

    @property
    def neighbours(self) -> list[Config]:
        """The settings of the workspaces above this one and inside it."""
        return self._current(self._find_neighbours)

    @property
    def exclusions(self) -> Exclusions:
        return self._current(self._find_exclusions)

    def hides(self, path: str) -> bool:
        """Whether a file is private, or was under a later name."""
        return self.guarded and self.is_private(path)

    def is_private(self, path: str) -> bool:
        """Whether it is hidden from agents, whoever asks."""
        return path in self._hidden() or self.is_excluded(path)

    def is_excluded(self, path: str) -> bool:
        """Whether a file at this path is private whatever it says."""
        return path != "." and bool(self.exclusions.rules) and self._paths().is_excluded(path)

    def inheritance(self, path: str) -> Inheritance | None:
        """The private note that this one was moved or copied from, if that is why it is private."""
        for original in originals(path, only_sure=True):
            if self._is_copy_of_flagged(path, original, self._flags()):
                return Inheritance("copy", original)
        if not self.exclusions.rules:
            return None
        copies = self._copies()
        return Inheritance("copy", copies[path]) if path in copies else self._paths().inheritance(path)

    def credential_files(self) -> dict[str, int]:
        """The path and id of each data file of which an agent sees only the keys."""
        is_off = credentials.KIND in self._workspace.settings.redaction.disable_builtin_kinds
        return {} if is_off else self._paths().credentials

    def private_file_ids(self) -> list[int]:
        """Whoever asks."""
        return list(self._hidden().values())

    def hidden_file_ids(self) -> list[int]:
        """For leaving them out of a query."""
        return self.private_file_ids() if self.guarded else []

    def hidden_history(self) -> HiddenHistory:
        """What was written while a note was private stays so after the note is made public."""
        if not self.guarded:
            return {}
        store = self._workspace.store
        hidden_history = dict(self._flags().private_until)
        for key, _, until in self._concepts_citing(self._hidden()):
            hidden_history[key] = max(until or _FOREVER, hidden_history.get(key, 0))
        for later, earlier, _ in store.files.renames() if hidden_history else ():
            if later in hidden_history:
                hidden_history[earlier] = max(hidden_history[later], hidden_history.get(earlier, 0))
        # Only the present values of a file of credentials are known as secrets, so its history is left out.
        return hidden_history | dict.fromkeys((*self.hidden_file_ids(), *self.credential_files().values()), _FOREVER)

    def titles(self, snapshots: Iterable[Snapshot]) -> list[str]:
        """Their messages. That of a change to a private note may name its folder, quote it, or say what it is about."""
        hidden_history = self.hidden_history()
        store = self._workspace.store

        def is_hidden(snapshot: Snapshot) -> bool:
            files = store.versions.changed(snapshot.id - 1, snapshot.id).values() if hidden_history else ()
            moves = store.moves.between(snapshot.id - 1, snapshot.id) if self.guarded else ()
            return any(snapshot.id <= hidden_history.get(file, 0) for file in files) or any(
                self.is_excluded(path) for move in moves for path in (move.source, move.destination)
            )

        return [
            "changes" if snapshot.message != FIRST_COMPILE and is_hidden(snapshot) else self.message(snapshot.message)
            for snapshot in snapshots
        ]

    def message(self, text: str, *, known: str = "") -> str:
        """A sentence of ours, without the names of private notes, except those that the caller gave in `known`."""
        if not self.guarded:
            return text
        named = [path for path in self._hidden() if path in text and path not in known]
        for path in sorted(named, key=len, reverse=True):
            text = re.sub(rf"(?<![\w.-]){re.escape(path)}(?![\w-])", "a private note", text)
        return self.text(text)

    def scan_problem(self, problem: ScanProblem) -> str:
        """As a sentence. `message` would not know its path, since the store has no row for it."""
        path = problem.path
        if not os.path.isabs(path) and (self.hides(path) or self.hides(path.rstrip("/") + "/")):
            problem = problem._replace(path="a private note")
        return self.message(str(problem))

    def text(self, text: str) -> str:
        if not self.guarded:
            return text
        shown = _redacted(text, self.shapes)
        parted = self._current(self._find_parted_secrets)
        if shown != text and parted.is_elsewhere(self._workspace.store, text):
            return _redacted(text, tuple(shape for shape in self.shapes if shape is not parted.word_shape))
        return shown

    def text_in(self, path: str, text: str) -> str:
        """For the present or past text of a known file, which another file may have in a harmless place."""
        if self.guarded and path in self._current(self._find_parted_secrets).paths:
            return _redacted(text, self.shapes)
        return self.text(text)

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
        if not self.guarded or (content := self.text_in(node.path, node.shown_content)) == node.shown_content:
            return node
        label = self.label(node.shown_label, node.shown_content)
        self._workspace.tokens.load()
        tokens = self._workspace.tokens.count(content)
        text_format = "plain" if node.format == "toon" else node.format
        return node._replace(shown_content=content, other_label=label, shown_tokens=tokens, format=text_format)

    def nodes(self, nodes: Iterable[NodeRow]) -> list[NodeRow]:
        """Those that are not private, each as `node` gives it."""
        if not self.guarded:
            return list(nodes)
        hidden = self._hidden()
        return [self.node(node) for node in nodes if node.path not in hidden]

    def _current(self, find: Callable[[], T]) -> T:
        """What a method finds, kept until there is another snapshot."""
        head = self._workspace.store.history.head_id()
        if head != self._head:
            self._head, self._known = head, {}
        known = self._known
        if find.__name__ not in known:
            known[find.__name__] = find()
        value: T = known[find.__name__]
        return value

    def _hidden(self) -> dict[str, int]:
        return self._current(self._find_hidden)

    def _paths(self) -> PathPrivacy:
        return self._current(self._find_paths)

    def _find_shapes(self) -> tuple[SecretShape, ...]:
        shapes = configured_shapes(self._workspace.config, self.neighbours)
        shapes += self._current(self._find_parted_secrets).shapes
        if self.guarded and (files := self.credential_files()):
            store = self._workspace.store
            texts = store.files.texts_in(files.values()), store.files.revised_texts_in(files.values())
            shapes.append(self._workspace.cache.get("credentials", texts, lambda: _credentials_shape(*texts)))
        return tuple(shapes)

    def _find_parted_secrets(self) -> PartedSecrets:
        return parted_secrets_of(self._workspace)

    def _find_neighbours(self) -> list[Config]:
        workspace, files = self._workspace, self._workspace.store.files
        version = files.names_version()
        folders = workspace.cache.get("folders of files", version, lambda: folders_of(files.paths().values()))
        return workspace.neighbours.configs(folders)

    def _find_exclusions(self) -> Exclusions:
        rules = (*rules_of(self._workspace.config, self.neighbours), *rules_for_moves(self._workspace, self.neighbours))
        return self._workspace.cache.get("exclusions", rules, lambda: Exclusions(rules))

    def _find_paths(self) -> PathPrivacy:
        workspace, store = self._workspace, self._workspace.store
        exclusions = self.exclusions
        aliases = dict(workspace.scan.aliases)
        version = (exclusions, aliases, store.files.names_version(), store.files.renames_version())
        return workspace.cache.get("private paths", version, lambda: PathPrivacy(store, exclusions, aliases))

    def _find_hidden(self) -> dict[str, int]:
        store = self._workspace.store
        flags = self._flags()
        paths = self._paths()
        hidden = flags.private | paths.excluded | self._links_to_hidden(paths) | self._ignored(paths)
        hidden |= {copy: paths.ids[copy] for copy in self._copies()}
        for copy, sources in paths.conflict_copies.items() if flags.private else ():
            if any(self._is_copy_of_flagged(copy, original, flags) for original in sources):
                hidden[copy] = paths.ids[copy]
        # A note of which not even the bytes are known may have the flag.
        hidden |= {path: key for key, path in store.files.unread() if is_note(path)}
        # As a note or a page, a file of credentials is not cut into keys and values.
        hidden |= {path: key for path, key in self.credential_files().items() if not is_data(path)}
        if hidden:  # A concept quotes its episodes, and so does the record of a change.
            hidden |= store.episodes.changes.quoting(hidden.values())
            hidden |= store.episodes.concepts.quoting(hidden.values())
            hidden |= {path: key for key, path, until in self._concepts_citing(hidden) if until is None}
        keys = set(hidden.values())
        for later, earlier, path in store.files.renames() if hidden else ():
            if later in keys:
                hidden[path] = earlier
                keys.add(earlier)
        return hidden

    def _copies(self) -> dict[str, str]:
        """Each copy of an excluded file that its name does not give away, with that file."""
        paths = self._paths()
        # A new link is a new name, so the disk is asked only when the names change.
        links = self._workspace.cache.get("hard links", paths, lambda: hard_links(self._workspace, paths))
        unreleased = {link: real for link, real in links.items() if not self.exclusions.releases(link, real)}
        return {**self._copies_by_text(), **unreleased}

    def _copies_by_text(self) -> Mapping[str, str]:
        store = self._workspace.store
        paths = self._paths()
        if not paths.namesakes:
            return {}
        version = (paths, store.history.version())
        return self._workspace.cache.get("copies by text", version, lambda: copies_by_text(store, paths))

    def _ignored(self, paths: PathPrivacy) -> dict[str, int]:
        """The files that `.remindb/ignore` excludes, and that got into the store while it was being saved or before."""
        config, files = self._workspace.config, self._workspace.store.files
        patterns = config.last_ignore
        if patterns is None:
            return {}

        def find() -> dict[str, int]:
            ignored = {path: key for path, key in paths.ids.items() if patterns.verdict(path)}
            if ignored and patterns is config.ignore:  # The scanner has the last word on a file that is there.
                present = files.present()
                return {path: key for path, key in ignored.items() if path not in present}
            return ignored

        return self._workspace.cache.get("ignored files", (patterns, paths), find)

    def _concepts_citing(self, hidden: Iterable[str]) -> list[tuple[int, str, int | None]]:
        """A concept's quote outlasts the private episode, and its history outlasts the quote."""
        history = self._workspace.store.history
        names = sorted(posixpath.basename(path).removesuffix(NOTE_SUFFIX) for path in hidden if f"/{EPISODES}/" in path)
        if not names:
            return []
        version = names, history.version()
        return self._workspace.cache.get("concepts citing", version, lambda: history.concepts_citing(names))

    def _links_to_hidden(self, paths: PathPrivacy) -> dict[str, int]:
        """Each symlink that is gone and led to an excluded file or to credentials, as its history is that file's."""
        files = self._workspace.store.files
        return {
            link: paths.ids[link]
            for link, real in self._workspace.scan.past_aliases(self._workspace.store).items()
            if link in paths.ids
            and (self.is_excluded(real) or credentials.holds_credentials(real))
            and not files.under(link)
        }

    def _is_copy_of_flagged(self, path: str, original: str, flags: Flags) -> bool:
        """One side of a conflict may be from before the flag was set."""
        return original in flags.private and path not in flags.private and not self.exclusions.releases(path, original)

    def _flags(self) -> Flags:
        workspace, store = self._workspace, self._workspace.store
        if workspace.buffers.drafts:  # The store may be pretending that they are saved.
            return read_flags(store)
        return workspace.cache.get("private flags", store.history.version(), lambda: read_flags(store))


def _redacted(text: str, shapes: tuple[SecretShape, ...]) -> str:
    # In TOON a value is apart from its key and touches the next, so a pattern would take too little or too much.
    plain = plain_data(text)
    if plain:
        redacted = redact(plain, shapes)
        if redacted != plain:
            return redacted
    return redact(text, shapes)


def _credentials_shape(blocks: list[str], revised: list[str]) -> SecretShape:
    """A compacted table is redacted in its plain form, and counts whole where it cannot be."""
    tables = {block: plain for block in blocks if (plain := plain_data(block))}
    return credentials.values_shape({*blocks, *tables.values()} - tables.keys(), {*revised, *tables})
