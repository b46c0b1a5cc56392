"""The words of a hover."""

import os
from contextlib import suppress
from math import ceil
from typing import NamedTuple

from lsprotocol import types as lsp

from remind_ls.episodes.in_notes import entity_at, subject_at, summary_of
from remind_ls.episodes.results import ShownEpisode
from remind_ls.lsp import convert
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.server import Server
from remind_ls.notes.queries.annotations import last_changes
from remind_ls.notes.queries.backlinks import pending_mentions
from remind_ls.notes.queries.cold_notes import ColdNotes
from remind_ls.notes.queries.preview import clip, describe_heat, preview
from remind_ls.notes.queries.subjects import Followed, place_at
from remind_ls.notes.queries.tags import tag_uses
from remind_ls.notes.refactor.transfer import definition_span
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.markdown.note import Note, label_key
from remind_ls.syntax.media import medium_of
from remind_ls.text.display import count, when
from remind_ls.text.labels import provenance, warnings
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.links.resolver import Target

_CHANGES_SHOWN = 3
_EPISODES_SHOWN = 5


class Description(NamedTuple):
    """`quoted`, `name` and `listed` come from notes, and are shown as plain text."""

    quoted: str = ""
    name: str = ""
    facts: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()
    picture: str = ""
    """The URI of an image in the workspace."""


def describe_target(folder: Folder, view: View, target: Target) -> Description:
    found = preview(view, target)
    facts = [] if target.place else ["the heading or block is missing"]
    if medium_of(found.path):
        with suppress(OSError):
            facts.append(f"{ceil(os.path.getsize(view.workspace.locate(found.path)) / 1024):,} KB")
    if found.node:
        heat = describe_heat(found.node, found.temperature, view.workspace.settings.temperature)
        facts += [f"temperature {found.temperature:.2f} ({heat})", count(found.tokens, "token")]
    cold = ColdNotes(view)
    if last_use := cold.last_use(found.path):
        facts.append(f"not read or edited for {cold.age(last_use)}")
    backlinks = count(found.backlinks, "backlink")
    facts.append(backlinks if folder.service.ready.is_set() else f"{backlinks} so far")
    name = f"{found.path}:{found.line + 1}" if found.node or found.text else found.path
    subject = subject_at(view, found.path, found.line)
    listed = tuple(map(_episode_line, (subject[0], *subject[1]))) if subject else ()
    return Description(found.text, name, tuple(facts), listed, _picture(folder, found.path))


def _picture(folder: Folder, path: str) -> str:
    return folder.uri(path) if medium_of(path) == "image" else ""


def describe_link(folder: Folder, view: View, path: str, followed: Followed) -> Description | None:
    if followed.target:
        return describe_target(folder, view, followed.target)
    link = followed.destination
    if link:
        backlinks = count(len(pending_mentions(view, link, path)), "backlink")
        return Description("", link.source or link.name or link.node_id, ("not written yet", backlinks))
    local = followed.local_definition
    if local:
        start, end = definition_span(followed.note, label_key(local.link))
        lines = followed.note.blocks[local.block].text[local.link.start :].split("\n")
        return Description(clip("\n".join(lines[: end.line - start.line + 1])))
    return None


def describe_spot(folder: Folder, view: View, path: str, note: Note, point: Point) -> tuple[Description, Span] | None:
    """A tag, an entity, an episode or a heading, with what memory knows about it."""
    return (
        _describe_tag(view, note, point)
        or _describe_entity(view, path, point)
        or _describe_episode(view, path, note, point)
        or _describe_heading(folder, view, path, note, point)
    )


def _describe_tag(view: View, note: Note, point: Point) -> tuple[Description, Span] | None:
    found = note.tag_at(point)
    if found is None:
        return None
    block, tag = found
    uses = tag_uses(view, tag.text)
    facts = (count(len(uses), "use"), count(len({use.path for use in uses}), "note"))
    return Description("", f"#{tag.text}", facts), note.span_of(block, tag)


def _describe_entity(view: View, path: str, point: Point) -> tuple[Description, Span] | None:
    text = view.text(path)
    found = entity_at(text.lines[point.line], point) if text else None
    if found is None:
        return None
    entity_id, span = found
    summary = summary_of(view, entity_id, _EPISODES_SHOWN)
    if summary is None:
        return None
    facts = (count(summary.entity.mentions, "episode"), count(summary.concepts, "concept"))
    return Description("", summary.entity.id, facts, tuple(map(_episode_line, summary.latest))), span


def _describe_episode(view: View, path: str, note: Note, point: Point) -> tuple[Description, Span] | None:
    found, index = subject_at(view, path, point.line), note.block_at(point.line)
    if found is None or index is None:
        return None
    episode, others = found
    standing = () if "standing" in episode else ("current",)
    return Description(
        "", episode["id"], standing, (_episode_line(episode), *map(_episode_line, others))
    ), note.span_of(index)


def _episode_line(episode: ShownEpisode) -> str:
    origin = " ".join([(episode["created_at"] or "")[:10], episode["episode_type"], *provenance(episode)])
    warned = "".join(f" ({warning})" for warning in warnings(episode))
    return f"{origin}: {shorten(' '.join(episode['content'].split()), 120)}{warned}"


def _describe_heading(
    folder: Folder, view: View, path: str, note: Note, point: Point
) -> tuple[Description, Span] | None:
    index = note.block_at(point.line)
    if index is None or not note.blocks[index].level:
        return None
    node = view.nodes(path)[index]
    changes = tuple(
        f"{when(snapshot.created_at)}  {change.op}  by {snapshot.author} (snapshot {snapshot.id})"
        for change, snapshot in last_changes(view, node, _CHANGES_SHOWN)
    )
    facts = describe_target(folder, view, Target(path, place_at(note, point), "own")).facts
    return Description("", node.id, facts, changes), note.span_of(index)


def markup(ls: Server, description: Description, capability: str) -> lsp.MarkupContent:
    """As Markdown, unless that is missing from the formats that the client's `capability` lists."""
    quoted, name, facts, listed, picture = description
    formats = ls.capability(capability)
    is_plain = isinstance(formats, list | tuple) and lsp.MarkupKind.Markdown not in formats
    if not is_plain:
        in_its_place = "gx here opens the picture" if ls.is_neovim else ""  # Neovim draws only these words.
        quoted = convert.code_block(quoted) if quoted else f"![{in_its_place}]({picture})" if picture else ""
        name = convert.code_span(name) if name else ""
        listed = tuple(convert.code_span(line) for line in listed)
    headline = " · ".join(part for part in (name, *facts) if part)
    bullets = "\n".join(f"- {line}" for line in listed)
    text = "\n\n".join(part for part in (quoted, headline, bullets) if part)
    return lsp.MarkupContent(lsp.MarkupKind.PlainText if is_plain else lsp.MarkupKind.Markdown, text)
