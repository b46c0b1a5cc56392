"""Tags, inline and in front matter. A tag stands for those nested under it too."""

from collections import Counter
from typing import NamedTuple

from remind_ls.syntax.names import fold
from remind_ls.text.positions import Span
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.names import tags_of


class TagUse(NamedTuple):
    path: str
    span: Span
    name: str


def is_under(name: str, tag: str) -> bool:
    return f"{fold(name)}/".startswith(fold(tag) + "/")


def tag_uses(view: View, tag: str) -> list[TagUse]:
    drafts = view.changed_drafts
    uses = [TagUse(path, span, name) for path, name, span in view.store.tags.uses(tag) if path not in drafts]
    for path, draft in drafts.items():
        uses += [TagUse(path, span, name) for name, span in tags_of(draft.note) if is_under(name, tag)]
    return sorted(uses)


def all_tags(view: View) -> Counter[str]:
    """How often each tag is used, under its commonest spelling. Unsaved text adds tags and takes none away."""
    counts = Counter(view.workspace.cache.get("tags", view.store.history.head_id(), view.store.tags.counts))
    unsaved = Counter(tag.text for draft in view.changed_drafts.values() for _, tag in draft.note.tags())
    spellings: dict[str, str] = {}
    merged: Counter[str] = Counter()
    for name, count in (counts | unsaved).most_common():
        merged[spellings.setdefault(fold(name), name)] += count
    return merged
