"""Tell what a person typed from what a coding agent's client added to their turn.

The marks are those of Claude Code, Codex, Gemini CLI and Cursor. Tags that no client uses are the person's own.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import islice
from typing import Literal

Speaker = Literal["user", "tool", "other"]

# What the client tells the model about its surroundings. It is no part of the conversation.
_CONTEXT = """
    system-reminder system-note local-command-caveat user-prompt-submit-hook command-message ide_opened_file
    environment_context user_instructions turn_aborted recommended_plugins codex_internal_context goal_context
    hook_context session_context cursor_commands
""".split()  # noqa: SIM905
# Files, skills, and commands with their output.
_MATERIAL = """
    bash-input bash-stdout bash-stderr bash-exit-code local-command-stdout local-command-stderr command-contents
    ide_selection new-diagnostics mcp-resource mcp-resource-update fetched-web-content terminal browser
    browser_instruction skill skill-format user_shell_command activated_skill background_output
""".split()  # noqa: SIM905
# The words of another agent, a program or whoever wrote a pasted text.
_OTHERS_WORDS = """
    task-notification teammate-message agent-message cross-session-message webhook-payload fork-boilerplate channel
    pasted_content subagent_notification agent_message_board_notification hook_prompt user_action codex_delegation
    realtime_delegation heartbeat state_snapshot
""".split()  # noqa: SIM905
# These are put around what the person did type.
_TYPED = ("command-name", "command-args", "user-memory-input", "user_query")
# A person's own XML may well have these.
_COMMON_WORDS = ("skill", "terminal", "browser", "channel", "heartbeat")

_TAG = re.compile(rf"<(/?)({'|'.join([*_CONTEXT, *_MATERIAL, *_OTHERS_WORDS, *_TYPED])})(?:\s[^<>]{{0,2000}})?>")
_MOST_TAGS = 100_000
_FENCE = re.compile(r"^ {0,3}(?:```|~~~)", re.MULTILINE)
_LINE_END = re.compile(r"[ \t\r]*(?:\n|\Z)")
_TEXT_END = re.compile(r"\s*\Z")

# Where a client has no tags, a whole text is known by how it starts.
_CONTEXT_TEXT = re.compile(
    r"# AGENTS\.md instructions(?: for |\s*\n)|\[Request interrupted by user|\[System: You "
    r"|Here is (?:a summary of changes in )?the user's editor context"
    r"|System: (?:Potential loop detected|Please continue)"
    r"|Warning: (?:apply_patch was requested via|The maximum number of unified exec|Your account was flagged for)"
    r"|(?:</?(?:image|audio)>|<(?:image|audio) name=\[[^<>]*>)\Z"
)
_MATERIAL_TEXT = re.compile(r"I ran the following shell command:\n```sh\n|Background execution update:\n<")
_OTHERS_TEXT = re.compile(
    r"This session is being continued from a previous conversation|Another language model started to solve this problem"
    r"|### \[System Note: |Stop hook feedback:\n|User (?:steering update|hints):\n<user_input>"
)
# Gemini CLI puts the files of `@file` last. Its closing mark is not looked for, since a file may hold that too.
FILES_FOLLOW = re.compile(r"^--- Content from referenced (?:files|context) ---(?=\r?$)", re.MULTILINE)
# Codex's editor extension puts the open files and the selection first.
_EDITOR_CONTEXT = re.compile(r"# (?:Context from my IDE setup|Files mentioned by the user):")
_REQUEST_FOLLOWS = "## My request for Codex:"


def split_turn(text: str) -> dict[Speaker, str]:
    """The text of a turn in the user's role, by who wrote it. The client's own context is left out."""
    pieces: dict[Speaker, list[str]] = defaultdict(list)
    for speaker, piece in _pieces(text):
        if piece.strip():
            pieces[speaker].append(piece)
    return {speaker: "\n".join(own) for speaker, own in pieces.items()}


def _pieces(text: str) -> Iterator[tuple[Speaker, str]]:
    start = text.strip()
    if _CONTEXT_TEXT.match(start):
        return
    if _MATERIAL_TEXT.match(start):
        yield "tool", text
    elif _OTHERS_TEXT.match(start):
        yield "other", text
    elif _EDITOR_CONTEXT.match(start):
        context, _, request = text.rpartition(_REQUEST_FOLLOWS) if _REQUEST_FOLLOWS in text else (text, "", "")
        yield "tool", context
        yield from _tagged_pieces(request)
    elif files := FILES_FOLLOW.search(text):
        yield from _tagged_pieces(text[: files.start()])
        yield "tool", text[files.start() :]
    else:
        yield from _tagged_pieces(text)


def _tagged_pieces(text: str) -> Iterator[tuple[Speaker, str]]:
    position = 0
    command = ""
    for opening, closing in _wrappers(text):
        yield "user", text[position : opening.start()].strip("\n")
        position = closing.end()
        name = opening[2]
        inside = text[opening.end() : closing.start()]
        if name in ("command-name", "command-args"):  # Together they are the line as typed, which a hook is given.
            command += f" {inside}"
        elif name in _TYPED:
            yield "user", inside
        elif name in _MATERIAL and inside.strip():
            yield "tool", text[opening.start() : position]
        elif name in _OTHERS_WORDS:
            yield "other", text[opening.start() : position]
    yield "user", command.strip()
    yield "user", text[position:].strip("\n")


def _wrappers(text: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """The opening and closing tags of each block that a client added, rather than the person quoted or wrote about."""
    previous_end = 0
    is_in_fence = False
    follows_wrapper = True
    for opening, closing in _elements(text):
        before = text[previous_end : opening.start()]
        previous_end = closing.end()
        if len(_FENCE.findall(before)) % 2:
            is_in_fence = not is_in_fence
        has_nothing_before = follows_wrapper and not before.strip()
        starts_line = before.endswith("\n")
        ends_line = bool(_LINE_END.match(text, previous_end))
        if opening[2] in _COMMON_WORDS:
            is_introduced = before.rstrip().endswith((":", ">"))
            is_last = starts_line and not is_introduced and bool(_TEXT_END.match(text, previous_end))
            stands_apart = is_last or (has_nothing_before and ends_line)
        else:
            stands_apart = has_nothing_before or starts_line or ends_line
        follows_wrapper = stands_apart and not is_in_fence
        if follows_wrapper:
            yield opening, closing


def _elements(text: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """The outermost pairs of known tags. Clients escape nothing, so a file inside may hold the same tag, even alone."""
    tags = list(islice(_TAG.finditer(text), _MOST_TAGS))
    by_name: dict[str, deque[re.Match[str]]] = defaultdict(deque)
    for tag in tags:
        by_name[tag[2]].append(tag)
    last_closing = {tag[2]: tag.start() for tag in tags if tag[1]}
    position = 0
    for opening in tags:
        if opening[1] or opening.start() < position or last_closing.get(opening[2], -1) < opening.start():
            continue
        later = by_name[opening[2]]
        while later[0].start() <= opening.start():
            later.popleft()
        closing = _take_closing(later, last_closing[opening[2]])
        position = closing.end()
        yield opening, closing


def _take_closing(later: deque[re.Match[str]], last_start: int) -> re.Match[str]:
    """The tag that balances an opening one and has no stray closing tag after it, or else the last closing tag."""
    depth = 1
    while True:
        tag = later.popleft()
        depth += -1 if tag[1] else 1
        if tag.start() == last_start or (tag[1] and depth <= 0 and not later[0][1]):
            return tag
