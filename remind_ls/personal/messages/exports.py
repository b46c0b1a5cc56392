"""Read one conversation of ChatGPT's or Claude's data export.

Neither format is published, and any field may be null or missing. In both a conversation is a tree: editing a prompt or
asking for another answer starts a branch. Only the one that the site shows is read: the person took back the rest.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from xxhash import xxh64_hexdigest

from remind_ls.personal.messages.turns import ROLES, Turn, read_timestamp
from remind_ls.text.lines import well_formed

_Object = dict[str, Any]
_Spoken = Iterator[tuple[str, str]]
"""Each text of a message, after the role that it gets."""

_KEY_DIGITS = 10
KEY_IN_NAME = re.compile(rf"\(((?:ChatGPT|Claude) [0-9a-f]{{{_KEY_DIGITS}}})\)$")
"""Finds `Turn.conversation` in the name under which an exported conversation is stored."""

# Reasoning, and the custom instructions and memories that ChatGPT puts before every conversation.
_NOT_SAID = ("thoughts", "reasoning_recap", "user_editable_context", "model_editable_context")
# ChatGPT marks citations and widgets with private-use characters: a kind, and its arguments after U+E202.
_WIDGET = re.compile(
    "\ue200([^\ue200-\ue202]*+)\ue202?([^\ue200\ue201]*+)\ue201|[\ue203-\ue206]|【\\d+(?::\\d+)?†[^【】]*+】"
)
# The arguments in which Claude's tools take a document that it wrote: an artifact, or a file.
_DOCUMENT_KEYS = ("content", "file_text")


class ExportedConversation(NamedTuple):
    turns: list[Turn]
    abandoned: int
    """How many messages are on other branches."""


class _TreeNode(NamedTuple):
    parent: str | None
    message: _Object
    time: float | None


def read_exported(value: object) -> ExportedConversation | None:
    """None if the value is not a conversation of either export."""
    if not isinstance(value, dict):
        return None
    if "mapping" in value and value.keys() & {"title", "current_node", "create_time", "conversation_id"}:
        return _read_chatgpts(value)
    if "chat_messages" in value:
        return _read_claudes(value)
    return None


def _read_chatgpts(conversation: _Object) -> ExportedConversation:
    mapping = {key: _object(node) for key, node in _object(conversation["mapping"]).items()}
    parents = {_text(child): key for key, node in mapping.items() for child in _list(node.get("children"))}
    nodes = {}
    for key, node in mapping.items():
        message = _object(node.get("message"))
        parent = _text(node.get("parent")) or parents.get(key)
        nodes[key] = _TreeNode(parent, message, read_timestamp(message.get("create_time")))
    start = read_timestamp(conversation.get("create_time"))
    key = _key("ChatGPT", conversation.get("conversation_id") or conversation.get("id"), nodes, start)
    heading = Turn("", "", start, key, title=_text(conversation.get("title")))
    read = _read_tree(nodes, _text(conversation.get("current_node")), heading, _said_to_chatgpt)
    if conversation.get("is_do_not_remember") is True:  # It can be searched, but never becomes an entry.
        turns = [turn._replace(role="other") if turn.role == "user" else turn for turn in read.turns]
        return read._replace(turns=turns)
    return read


def _said_to_chatgpt(message: _Object) -> _Spoken:
    content, metadata = _object(message.get("content")), _object(message.get("metadata"))
    role = _role(_object(message.get("author")).get("role"))
    if role == "system" or content.get("content_type") in _NOT_SAID:
        return
    if metadata.get("is_visually_hidden_from_conversation"):
        return
    if message.get("recipient") not in (None, "all"):  # Code to run, a search, a canvas, or a note for its memory.
        role = "tool"
    for part in (*_list(content.get("parts")), content.get("text"), content.get("result")):
        # What was said aloud is an object with a `text`. A picture is one without.
        text = _text(part.get("text") if isinstance(part, dict) else part)
        yield role, text if role == "user" else _WIDGET.sub(_shown_for_widget, text)
    for attachment in map(_object, _list(metadata.get("attachments"))):
        yield "tool", _attached(attachment.get("name"))


def _shown_for_widget(widget: re.Match[str]) -> str:
    """A link or the name of an entity is part of its sentence. An entity's arguments are a category and the name."""
    if widget[1] == "url":
        return widget[2].replace("\ue202", " ")
    if not (widget[1] or "").endswith("entity"):
        return ""
    try:
        return _text(json.loads(widget[2])[1])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


def _read_claudes(conversation: _Object) -> ExportedConversation:
    nodes: dict[str, _TreeNode] = {}
    previous = None
    for number, message in enumerate(map(_object, _list(conversation["chat_messages"]))):
        key = _text(message.get("uuid"))
        if not key or key in nodes:
            key = f"number {number}"
        # Earlier exports name no parents.
        parent = _text(message.get("parent_message_uuid")) or previous
        nodes[key] = _TreeNode(parent, message, read_timestamp(message.get("created_at")))
        previous = key
    start = read_timestamp(conversation.get("created_at"))
    key = _key("Claude", conversation.get("uuid"), nodes, start)
    heading = Turn("", "", start, key, title=_text(conversation.get("name")))
    return _read_tree(nodes, _text(conversation.get("current_leaf_message_uuid")), heading, _said_to_claude)


def _said_to_claude(message: _Object) -> _Spoken:
    role = _role(message.get("sender"))
    if role == "system":
        return
    blocks = list(map(_object, _list(message.get("content"))))
    # `text` repeats the blocks, with the thinking and a placeholder for each tool.
    if not any(block.get("type") != "text" or _text(block.get("text")) for block in blocks):
        yield role, _text(message.get("text"))
    for block in blocks:
        if block.get("type") in ("text", "voice_note"):
            yield role, _text(block.get("text"))
        elif block.get("type") == "tool_use":
            yield from (("tool", _text(_object(block.get("input")).get(key))) for key in _DOCUMENT_KEYS)
        elif block.get("type") == "tool_result":
            yield "tool", _text(block.get("content"))
            yield from (("tool", _text(_object(part).get("text"))) for part in _list(block.get("content")))
        elif block.get("type") != "thinking":
            yield "other", _text(block.get("text"))
    attachments = list(map(_object, _list(message.get("attachments"))))
    for attachment in attachments:
        yield "tool", _attached(attachment.get("file_name"))
        yield "tool", _text(attachment.get("extracted_content"))
    named = {_text(attachment.get("file_name")) for attachment in attachments}
    for file in map(_object, _list(message.get("files"))):
        if _text(file.get("file_name")) not in named:
            yield "tool", _attached(file.get("file_name"))


def _read_tree(
    nodes: dict[str, _TreeNode], leaf: str, heading: Turn, said_in: Callable[[_Object], _Spoken]
) -> ExportedConversation:
    """`heading` has what all the turns share, and the time at which the conversation began."""
    shown = _shown_branch(nodes, leaf)
    turns = []
    time = None
    for node in map(nodes.__getitem__, shown):
        # A time may be missing, and an answer is at times stamped a moment before its prompt.
        time = max(filter(None, (node.time, time)), default=None)
        for role, text in _by_role(said_in(node.message)).items():
            turns.append(heading._replace(role=role, content=text, time=time or heading.time))
    abandoned = sum(bool(_by_role(said_in(nodes[key].message))) for key in nodes.keys() - set(shown))
    return ExportedConversation(turns, abandoned)


def _shown_branch(nodes: dict[str, _TreeNode], leaf: str) -> list[str]:
    """The path to the leaf, or else to the latest message. Where a message is missing, the pieces follow each other."""
    position = {key: number for number, key in enumerate(nodes)}
    latest_first = sorted(nodes, key=lambda key: (key == leaf, nodes[key].time or 0, position[key]), reverse=True)
    # The child that is shown under each parent. Two prompts that name no parent are not alternatives.
    chosen: dict[str, str | None] = {leaf: None} if leaf in nodes else {}
    for key in latest_first:
        passed = set()
        while key in nodes:
            passed.add(key)
            parent = nodes[key].parent
            if parent is None or parent in passed:
                parent = f"above {key}"
            if parent in chosen:
                break
            chosen[parent] = key
            key = parent
    pieces = []
    for top in (parent for parent in chosen if parent not in nodes):
        piece, child = [], chosen[top]
        while child is not None:
            piece.append(child)
            child = chosen.get(child)
        pieces.append(piece)
    pieces.sort(key=lambda piece: (min(nodes[key].time or float("inf") for key in piece), position[piece[0]]))
    return [key for piece in pieces for key in piece]


def _by_role(spoken: _Spoken) -> dict[str, str]:
    texts: dict[str, list[str]] = {}
    for role, text in spoken:
        if text.strip():
            texts.setdefault(role, []).append(text)
    return {role: "\n\n".join(parts) for role, parts in texts.items()}


def _key(site: str, given_id: object, nodes: dict[str, _TreeNode], start: float | None) -> str:
    """The same in every later export."""
    identity = _text(given_id) or f"{start} {next(iter(nodes), '')}"
    return f"{site} {xxh64_hexdigest(well_formed(identity).encode())[:_KEY_DIGITS]}"


def _role(given: object) -> str:
    """The words of an unknown speaker are kept, but are not taken for the person's."""
    return ROLES.get(_text(given).strip().lower(), "other")


def _attached(name: object) -> str:
    return f"Attached: {name}" if _text(name) else ""


def _object(value: object) -> _Object:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
