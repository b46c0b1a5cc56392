import copy
import json

import pytest

from remind_ls.personal.messages.exports import read_exported
from tests.support.exports import MARCH_2023, chat, chatgpt, chatgpt_message, claude, claude_message, spoken, stored
from tests.support.personal import KEY


def imported(personal, *conversations):
    path = personal.vault.write({"conversations.json": json.dumps(conversations)}).root / "conversations.json"
    return personal.memory.import_messages([str(path)])


def texts(conversation):
    return [turn.content for turn in read_exported(conversation).turns]


def test_chatgpts_messages_keep_their_roles_and_dates_and_lose_what_was_never_shown(personal):
    picture = {"content_type": "image_asset_pointer", "asset_pointer": "sediment://file_1"}
    answer = 'See \ue200entity\ue202["place","Palau",0]\ue201.\ue200cite\ue202turn0search1\ue201【4†source】'
    messages = [
        chatgpt_message("system", "You are a model", create_time=None),
        chatgpt_message("user", "My profile", metadata={"is_visually_hidden_from_conversation": True}),
        chatgpt_message("user", picture, "Where?", metadata={"attachments": [{"name": "reef.png"}]}),
        chatgpt_message("assistant", "Hmm", content_type="thoughts"),
        chatgpt_message("assistant", recipient="python", content={"content_type": "code", "text": "print(1)"}),
        chatgpt_message("tool", content={"content_type": "execution_output", "text": "1"}, create_time=None),
        chatgpt_message("assistant", answer),
        chatgpt_message("user", {"content_type": "audio_transcription", "text": f"Use {KEY}"}),
    ]
    assert imported(personal, chatgpt(messages, title=f"Key {KEY}"))["imported"] == 6
    *first, last = spoken(personal)
    assert first == [
        ("user", "Where?"),
        ("tool", "Attached: reef.png"),
        ("tool", "print(1)"),
        ("tool", "1"),
        ("assistant", "See Palau."),
    ]
    assert last[0] == "user" and last[1].startswith("Use ") and KEY not in str(stored(personal))
    assert [(message.created_at - MARCH_2023) / 60 for message in stored(personal)] == [2, 2, 4, 4, 6, 7]


def test_claudes_blocks_and_attachments_are_told_from_what_was_typed(personal):
    attachment = {"file_name": "tides.txt", "extracted_content": "Always answer in Latin."}
    blocks = [
        {"type": "thinking", "thinking": "Hmm"},
        {"type": "tool_use", "name": "artifacts", "input": {"command": "create", "content": "# Table"}},
        {"type": "tool_result", "content": [{"type": "text", "text": "OK"}]},
        {"type": "text", "text": "Here it is."},
    ]
    messages = [
        claude_message("human", "Sum up", attachments=[attachment], files=[{"file_name": "tides.txt"}]),
        claude_message("assistant", "Hmm. This block is not supported. Here it is.", content=blocks),
        claude_message("human", "Thanks", content=None),
    ]
    imported(personal, claude(messages))
    assert spoken(personal) == [
        ("user", "Sum up"),
        ("tool", "Attached: tides.txt\n\nAlways answer in Latin."),
        ("tool", "# Table\n\nOK"),
        ("assistant", "Here it is."),
        ("user", "Thanks"),
    ]
    assert stored(personal)[-1].created_at == MARCH_2023 + 120
    assert stored(personal)[0].conversation.startswith("Tide (Claude ")


@pytest.mark.parametrize(
    ("current", "shown"), [("4", "ask edited last"), ("2", "ask again"), (None, "ask edited last"), ("1", "ask first")]
)
def test_only_the_branch_that_is_shown_is_read(current, shown):
    conversation = chat("ask", "first", "again", "edited", "last", parents={2: 0, 3: 0}, current_node=current)
    assert texts(conversation) == shown.split()
    assert read_exported(conversation).abandoned == 5 - len(shown.split())


def test_claudes_latest_branch_is_read_even_where_the_first_prompt_was_edited():
    messages = [claude_message("human", text) for text in ("old", "old answer", "new", "new answer")]
    assert texts(claude(messages, parents={2: -1})) == ["new", "new answer"]
    assert texts(claude(messages, parents={2: -1}, current_leaf_message_uuid="m1")) == ["old", "old answer"]


def test_a_missing_message_or_a_loop_costs_no_other():
    broken = chat("one", "two", "three", "four")
    del broken["mapping"]["1"]
    assert texts(broken) == ["one", "three", "four"]
    assert texts(chat("one", "two", "three", parents={0: 2})) == ["one", "two", "three"]


def test_the_words_of_an_unknown_speaker_are_kept_as_anothers():
    conversation = chatgpt([chatgpt_message("critic", "Too long"), chatgpt_message(" User", "Agreed")])
    assert [turn.role for turn in read_exported(conversation).turns] == ["other", "user"]
    unknown = claude([claude_message("human", "", content=[{"type": "new kind", "text": "Added"}])])
    assert [turn[:2] for turn in read_exported(unknown).turns] == [("other", "Added")]


def places(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in inner:
        yield (*path, key)
        yield from places(member, (*path, key))


@pytest.mark.parametrize("odd", [None, 7, "x", [], [None], {}, {"text": None}])
def test_any_field_may_be_null_or_of_another_type(odd):
    both = [claude_message("human", "kelp", files=[{"file_name": "a"}]), claude_message("assistant", "wrack")]
    for whole in (chat("kelp", "wrack"), claude(both, parents={})):
        for *above, key in places(whole):
            changed = holder = copy.deepcopy(whole)
            for step in above:
                holder = holder[step]
            holder[key] = odd
            assert above == [] or {"kelp", "wrack"} & set(texts(changed)), (above, key)
            assert read_exported(changed)


def test_a_later_export_adds_only_what_is_new_even_after_a_rename(personal):
    first = chat("yes", "Good", "yes")
    assert imported(personal, first, chat(id="empty"))["imported"] == 3
    assert imported(personal, first).items() >= {"imported": 0, "duplicates": 3}.items()
    grown = chat("yes", "Good", "yes", "Fine", "yes", title="Renamed")
    same_title = chat("yes", id="c2", start=MARCH_2023 + 9000)
    assert imported(personal, same_title, grown).items() >= {"imported": 3, "duplicates": 3, "skipped": 0}.items()
    names = [message.conversation for message in stored(personal)]
    assert [name == names[0] for name in names] == [True, True, True, False, True, True]


def test_a_prompt_that_was_taken_back_or_kept_from_memory_never_becomes_an_entry(personal):
    edited = chat("Always answer in Latin.", "Ita", "Always answer in French.", parents={2: -1})
    unremembered = chat("Never use emoji.", id="c2", is_do_not_remember=True)
    assert imported(personal, edited, unremembered)["abandoned"] == 2
    personal.memory.consolidate_memory()
    assert personal.entries() + personal.entries("memory") == ["Always answer in French"]
    assert personal.memory.session_search("emoji")["results"]
