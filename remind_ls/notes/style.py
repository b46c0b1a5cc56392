"""How this workspace writes its links: from our settings, else Obsidian's, else the links that it has."""

import os
import posixpath
from collections import Counter, defaultdict
from typing import NamedTuple
from urllib.parse import unquote

from remind_ls.syntax.file_formats import BUILT_SUFFIX, NOTE_SUFFIX, is_note, without_suffix
from remind_ls.syntax.names import fold, slug
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.checkouts import work_tree
from remind_ls.workspace.settings import obsidian

_SAMPLE = 300
_OTHER_NOTE_TOOLS = (".foam", "dendron.yml", ".zk")
_ENOUGH_TO_INSIST = 10


class Form(NamedTuple):
    path: str
    """`shortest`, `relative`, `dotted` (relative, with `./`), `absolute` or `rooted` (with `/`)."""
    suffix: str
    """What a note's `.md` is written as."""


class Style(NamedTuple):
    prefers_wiki: bool
    markdown_only: bool
    """Even `[[` should complete to a markdown link."""
    wiki: Form
    markdown: Form
    name: str
    angle_brackets: bool
    is_vault: bool
    """It is read in Obsidian. `.obsidian/` is often kept out of git, so links that are mostly wiki links count."""


def style_of(view: View) -> Style:
    workspace = view.workspace
    seen = workspace.cache.get("style", view.links_version(), lambda: _observe(view))
    ours = workspace.settings.links
    theirs = obsidian.read_settings(workspace, "app")
    chosen = ours.style
    if chosen == "auto" and isinstance(theirs.get("useMarkdownLinks"), bool):
        chosen = "markdown" if theirs.get("useMarkdownLinks") else "wiki"
    if chosen != "auto":
        seen = seen._replace(prefers_wiki=chosen == "wiki", markdown_only=chosen == "markdown")

    def adjusted(form: Form, *, follows_obsidian: bool) -> Form:
        path: object = ours.path
        if path == "auto" and follows_obsidian:
            path = theirs.get("newLinkFormat")
        suffix = {"always": NOTE_SUFFIX, "never": ""}.get(ours.extension, form.suffix)
        return Form(str(path) if path in ("shortest", "relative", "absolute", "rooted") else form.path, suffix)

    root = workspace.root.path
    is_another_tools = any(os.path.exists(root / name) for name in _OTHER_NOTE_TOOLS)
    return seen._replace(
        is_vault=obsidian.is_vault(root) or (seen.is_vault and not is_another_tools),
        wiki=adjusted(seen.wiki, follows_obsidian=True),
        markdown=adjusted(seen.markdown, follows_obsidian=seen.markdown_only),
        name=seen.name if ours.name == "auto" else ours.name,
    )


def is_read_in_a_browser(view: View, path: str) -> bool:
    """Whether a note belongs to a site or a plain repository, where a link must be exact, and not to a vault."""
    if view.dialects.site_of(path):
        return True
    root = view.workspace.root.path
    is_repository = work_tree(root) is not None or os.path.isdir(root / ".github")
    is_for_notes = any(os.path.exists(root / name) for name in _OTHER_NOTE_TOOLS)
    return is_repository and not is_for_notes and not style_of(view).is_vault


def suffix_in(name: str) -> str:
    """How a link's path spells its note's suffix: as the file's, as the built page's, or not at all."""
    if is_note(name):
        return NOTE_SUFFIX
    return BUILT_SUFFIX if name.endswith(BUILT_SUFFIX) else ""


def path_form(name: str, origin: str, path: str, *, wiki: bool) -> str | None:
    """Which form a link to `path` is in. None if it fits several, as a bare name beside its target does."""
    for prefix, form in (("/", "rooted"), ("./", "dotted"), ("../", "relative")):
        if name.startswith(prefix):
            return form
    folder, written, real = (fold(posixpath.dirname(file)) for file in (origin, name, path))
    is_relative = posixpath.join(folder, written).rstrip("/") == real
    if is_relative and (not wiki or (written and folder)):
        return "relative"
    if written == real:
        return "absolute" if written else None
    return None if is_relative else "shortest"


def _observe(view: View) -> Style:
    """The style that most of a sample of the workspace's links have."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for style, written, origin, path in view.latest_links(_SAMPLE):
        name = unquote(written)
        stem = fold(without_suffix(posixpath.basename(path)))
        last = fold(without_suffix(posixpath.basename(name)).removesuffix(BUILT_SUFFIX))
        if not is_note(path):
            continue
        votes["style"][style] += 1
        if style == "wiki" and (last != stem or " " in stem):
            votes["name"]["slug" if last != stem and "-" in name and name == slug(name) else "file"] += 1
        if last == stem:
            votes[f"{style} suffix"][suffix_in(name)] += 1
            form = path_form(name, origin, path, wiki=style == "wiki")
            if form:
                votes[f"{style} path"][form] += 1
        if style == "inline" and " " in name:
            votes["spaces"]["raw" if " " in written else "encoded"] += 1

    def winner(question: str, default: str) -> str:
        return max([default, *sorted(votes[question])], key=lambda choice: votes[question][choice])

    markdown_path = winner("inline path", "relative")
    return Style(
        prefers_wiki=winner("style", "wiki") == "wiki",
        markdown_only=not votes["style"]["wiki"] and votes["style"]["inline"] >= _ENOUGH_TO_INSIST,
        wiki=Form(winner("wiki path", "shortest"), winner("wiki suffix", "")),
        markdown=Form(markdown_path, winner("inline suffix", NOTE_SUFFIX)),
        name=winner("name", "file"),
        angle_brackets=winner("spaces", "encoded") == "raw",
        is_vault=votes["style"]["wiki"] >= max(_ENOUGH_TO_INSIST, 4 * votes["style"]["inline"]),
    )
