"""Give a `<knowledge>` element another target, and leave the rest of it as it was written."""

import html
import re

from remind_ls.syntax.formats.html_tree import ATTRIBUTE, read_tree
from remind_ls.syntax.markdown.destinations import wiki_destination, without_parameters

_NAME = len("<knowledge")


def retargeted(source: str, old: str, new: str) -> str:
    """`source` is the whole element. The targets are written as between `[[` and `]]`."""
    element = read_tree(source).root.elements[0]
    tag, inner = source[: element.inner_start], source[element.inner_start : element.inner_end]
    before = wiki_destination(old)
    after = wiki_destination(new)
    if after.source != before.source:
        tag = _with_attribute(tag, "source", after.source)
    if after.node_id != before.node_id:
        tag = _with_attribute(tag, "id", after.node_id)
    label = without_parameters(new)
    if label != without_parameters(old):
        shown = re.search(r"\|[^<]*", element.text)
        inner = html.escape(label + (shown[0] if shown else ""), quote=False)
    return tag + inner + source[element.inner_end :]


def _with_attribute(tag: str, name: str, value: str) -> str:
    written = f'{name}="{html.escape(value)}"'
    for found in ATTRIBUTE.finditer(tag, _NAME, len(tag) - 1):
        if found[1].lower() == name:
            return tag[: found.start()] + written + tag[found.end() :]
    return f"{tag[:_NAME]} {written}{tag[_NAME:]}"
