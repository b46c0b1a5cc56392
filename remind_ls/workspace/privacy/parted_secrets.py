"""The secrets whose name stands in an earlier block than they do, such as those far down a long table.

Blocks are screened one at a time. So a file with a caption that names a secret is also read whole, in every
version that history has, and each line that holds a secret there is known by its text from then on.
"""

import re
import threading
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from textwrap import indent
from typing import NamedTuple

from remind_ls.store.history.deltas import UnreadableError
from remind_ls.store.store import Store
from remind_ls.syntax.file_formats import FileFormat, derived_format
from remind_ls.syntax.formats.toon_header import plain_data
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.secrets.detector import BY_NAME, SecretShape, find_secrets
from remind_ls.syntax.secrets.names import STEMS, names_a_secret
from remind_ls.text.encoding import read_text
from remind_ls.workspace.workspace import Workspace

Span = tuple[int, int]
Lines = dict[str, set[Span]]
"""Lines without their margins, and where the secrets are in each."""
_LINE = r"\S[^\n]*"


class PartedSecrets(NamedTuple):
    """Each shape is the same object for as long as no new secret is learnt, so that caches stay good."""

    shape: SecretShape | None = None
    word_shape: SecretShape | None = None
    """For the secrets that are ordinary words, which may stand in any other note by chance."""
    paths: frozenset[str] = frozenset()
    """The files that have such a word as a secret, or once had."""

    @property
    def shapes(self) -> tuple[SecretShape, ...]:
        return tuple(shape for shape in (self.shape, self.word_shape) if shape)

    def is_elsewhere(self, store: Store, text: str) -> bool:
        """Whether the text is now a block only of files in which no ordinary word is a secret."""
        if self.word_shape is None:
            return False
        holders = store.files.paths_with_block(content_hash(text.encode("utf-8", "replace")))
        return bool(holders) and self.paths.isdisjoint(holders)


def parted_secrets_of(workspace: Workspace) -> PartedSecrets:
    if "password" in workspace.settings.redaction.disable_builtin_kinds:
        return PartedSecrets()
    return workspace.cache.get("parted secrets", None, _HistoryReader).secrets(workspace.store)


class _HistoryReader:
    """Each workspace has one. It reads only what was recorded since it was last asked."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._head: tuple[int, str] = (0, "")
        self._file_ids: set[int] = set()
        self._lines: Lines = {}
        self._secrets = PartedSecrets()

    def secrets(self, store: Store) -> PartedSecrets:
        with self._lock:
            head = store.history.head()
            if head and (head.id, head.cursor_hash) != self._head:
                # After history was cut back, the same ids can stand for other snapshots.
                self._learn(store, self._head[0] - 1 if head.id > self._head[0] > 0 else 0, head.id)
                self._head = head.id, head.cursor_hash
            return self._secrets

    def _learn(self, store: Store, after: int, until: int) -> None:
        changed = list(store.versions.changed(after, until).values()) if after else None
        try:
            file_ids = _files_naming_a_secret(store, changed)
        except UnreadableError:  # A caption that cannot be read may name one.
            damaged = store.history.files_with_damaged_texts()
            file_ids = damaged | _files_naming_a_secret(store, list(set(changed or store.files.paths()) - damaged))
        lines = {line: set(spans) for line, spans in self._lines.items()}
        with_words = set(self._secrets.paths)
        for file_id in file_ids:
            file_format = derived_format(store.files.path(file_id))
            for data in store.versions.since(file_id, after if file_id in self._file_ids else 0):
                for line, span in _secret_lines(_whole_text(data, file_format)):
                    lines.setdefault(line, set()).add(span)
                    if _is_word(line, span):
                        with_words.add(store.files.path(file_id))
        self._file_ids |= file_ids
        # A block that was only elsewhere may now be in one of these files, so caches must go then too.
        if lines != self._lines or not with_words.isdisjoint(map(store.files.path, file_ids)):
            self._lines = lines
            self._secrets = PartedSecrets(_shape_of(lines, are_words=False), _shape_of(lines, are_words=True))
        self._secrets = self._secrets._replace(paths=frozenset(with_words))


def _files_naming_a_secret(store: Store, among: list[int] | None) -> set[int]:
    # SQLite folds only ASCII, and a first letter may be a capital.
    words = [stem if stem[0].isascii() or len(stem) < 6 else stem[1:] for stem in STEMS]
    return {file_id for file_id, caption in store.file_summaries.captions(words, among) if names_a_secret(caption)}


def _is_word(line: str, span: Span) -> bool:
    return line[span[0] : span[1]].isalpha()


def _shape_of(lines: Lines, *, are_words: bool) -> SecretShape | None:
    chosen = {line: {span for span in spans if _is_word(line, span) == are_words} for line, spans in lines.items()}
    return SecretShape("password", ("",), partial(_find, chosen)) if any(chosen.values()) else None


def _whole_text(data: bytes, file_format: FileFormat | None) -> str:
    """In the lines that its blocks have."""
    lines = read_text(data).lines
    if not file_format:
        return "\n".join(lines)
    # Most workspaces have only notes.
    from remind_ls.syntax.formats.document import MalformedError
    from remind_ls.syntax.formats.parser import parse_document

    try:
        blocks = parse_document(file_format.name, list(lines)).blocks
    except MalformedError:
        return ""
    if file_format.kind == "page":
        return "\n".join(f"# {block.text}" if block.type == "heading" else block.text for block in blocks)
    # The root of data has no key, so its children start at the margin too.
    return "\n".join(indent(plain_data(block.text) or block.text, "  " * (block.level - 2)) for block in blocks)


def _secret_lines(text: str) -> Iterator[tuple[str, Span]]:
    """Each secret that its line alone does not give away."""
    secrets = find_secrets(text, BY_NAME)
    starts = [secret.start for secret in secrets]
    for found in re.finditer(_LINE, text) if secrets else ():
        own = secrets[bisect_left(starts, found.start()) : bisect_left(starts, found.end())]
        line = found[0].rstrip()
        spans = {(start - found.start(), min(end - found.start(), len(line))) for start, end, _ in own}
        if spans:
            for span in spans - {(start, end) for start, end, _ in find_secrets(line, BY_NAME)}:
                yield line, span


def _find(lines: Lines, text: str) -> Iterator[Span]:
    for line in re.finditer(_LINE, text):
        for start, end in lines.get(line[0].rstrip(), ()):
            yield line.start() + start, line.start() + end
