"""Conversations in the shapes of ChatGPT's and Claude's data exports."""

import json
import zipfile
from datetime import UTC, datetime

MARCH_2023 = 1_677_661_200.25
CLAUDES_ROOT = "00000000-0000-4000-8000-000000000000"


def chatgpt_message(role, *parts, content_type="text", **more):
    content = {"content_type": content_type, "parts": list(parts)}
    return {"author": {"role": role, "name": None}, "content": content, "metadata": {}, "recipient": "all"} | more


def chatgpt(messages, *, parents=None, start=MARCH_2023, **more):
    """Node `n` holds `messages[n]`, a minute after the one before. `parents` has those that do not follow that one."""
    mapping = {"-1": {"id": "-1", "message": None, "parent": None}}
    for number, message in enumerate(messages):
        parent = (parents or {}).get(number, number - 1)
        timed = {"create_time": start + 60 * number} | message
        mapping[str(number)] = {"id": str(number), "message": timed, "parent": str(parent)}
    last = str(len(messages) - 1)
    return {"title": "Reef", "create_time": start, "mapping": mapping, "current_node": last, "id": "c1"} | more


def chat(*texts, **more):
    """A conversation of ChatGPT in which the person and the model take turns."""
    return chatgpt([chatgpt_message(("user", "assistant")[n % 2], text) for n, text in enumerate(texts)], **more)


def claude_message(sender, text, **more):
    return {"sender": sender, "text": text, "content": [{"type": "text", "text": text}], "attachments": []} | more


def claude(messages, *, parents=None, **more):
    """With `parents` it is a later export, which names them. -1 is the root."""
    listed = []
    for number, message in enumerate(messages):
        time = datetime.fromtimestamp(MARCH_2023 + 60 * number, UTC).isoformat().replace("+00:00", "Z")
        listed.append({"uuid": f"m{number}", "created_at": time} | message)
        if parents is not None:
            parent = parents.get(number, number - 1)
            listed[-1]["parent_message_uuid"] = CLAUDES_ROOT if parent < 0 else f"m{parent}"
    return {"uuid": "u1", "name": "Tide", "created_at": "2023-03-01T09:00:00Z", "chat_messages": listed} | more


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return path


def stored(personal):
    """Every message, in the order in which it was stored."""
    with personal.as_workspace() as memory:
        table = memory._session.store.messages
        return list(table.between(0, table.last_id()))


def spoken(personal):
    return [(message.role, message.content) for message in stored(personal)]
