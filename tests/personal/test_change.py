import random

import pytest

from remind_ls import RemindError
from tests.support.personal import DAY

WORDS = ["tea", "kelp", "oboe", "Porto", "fjord", "猫", "naïve", "quartz", "🙂", "lichen", "tandem"]


def moved(result):
    return [(one["text"], one["reason"]) for one in result["archived"]]


def test_duplicates_and_superseded_entries_leave_before_the_least_used(personal):
    personal.limit(115)
    personal.add("Plays the oboe", "My editor is Vim", "Prefers short answers", "I prefer short answers.")
    assert moved(personal.add("My editor is Helix")) == []
    assert moved(personal.add("Keeps two beehives")) == [("Prefers short answers", "duplicate")]
    assert moved(personal.add("Cycles to work")) == [("My editor is Vim", "superseded")]
    assert moved(personal.add("Reads Portuguese")) == [("Plays the oboe", "least used")]
    room, write = personal.events()[:2]
    assert (room["type"], room["snapshot_id"]) == ("auto-capacity", write["snapshot_id"])
    assert room["payload"]["chars_before"] > 115 >= room["payload"]["chars_after"] == len(personal.read())


def test_the_archive_names_the_heading_that_markdown_sees_above_an_entry(personal):
    text = "# USER\n\nMusic\n-----\n\n```sh\n## a comment\n```\n\nPlays the oboe\n\n## C# ##\n\nKnows Unity\n"
    personal.write(text)
    personal.limit(len(text))
    personal.add("Keeps two hives of bees")
    headings = [line.partition(": ")[2] for line in personal.read("ARCHIVE.md").split("\n") if line.startswith("## ")]
    assert sorted(headings) == ["USER.md, C#, least used", "USER.md, Music, least used"]


def test_what_was_archived_can_be_found_and_removed(personal):
    personal.limit(50)
    personal.add("Plays the oboe on Sundays", "Keeps two beehives")
    assert personal.memory.session_search("playing oboes")["archived"] == ["Plays the oboe on Sundays"]
    with personal.as_workspace() as notes:
        assert [hit["file"] for hit in notes.search("oboe")["hits"]] == ["ARCHIVE.md"]
    assert personal.memory.memory("remove", "user", old_text="oboe")["message"] == "Removed from ARCHIVE.md."
    assert "oboe" not in personal.read("ARCHIVE.md")


def test_an_entry_that_comes_up_in_conversation_outlasts_a_newer_one(personal):
    personal.limit(60)
    personal.add("Plays the oboe", "Keeps two beehives")
    personal.clock.seconds += DAY
    personal.say("Find me something to play on the oboe")
    personal.memory.consolidate_memory()
    assert moved(personal.add("Cycles to work")) == [("Keeps two beehives", "least used")]


def test_pins_stay_through_an_edit_by_hand_and_a_pinned_block_stays_too(personal):
    personal.limit(75)
    personal.write("# USER PROFILE\n\nPlays the oboe\n\nKeeps two beehives\n")
    personal.memory.pin_entry("user", "oboe")
    with personal.as_workspace() as notes:
        notes.pin("USER.md:5")
    personal.write(personal.read().replace("oboe", "oboes"))
    personal.add("Cycles to work", "Reads Portuguese")
    assert personal.entries() == ["Plays the oboes", "Keeps two beehives", "Reads Portuguese"]

    result = personal.add("A line too long for what the pins leave")
    assert moved(result) == [("A line too long for what the pins leave", "no room")]
    with pytest.raises(RemindError, match=r"Capacity error: .*pinned"):
        personal.memory.memory("replace", "user", "Plays the oboe, the bassoon, and the cor anglais", "oboe")
    personal.memory.unpin_entry("user", "oboe")
    assert ("Plays the oboes", "least used") in moved(personal.add("Swims in the sea"))


def test_a_file_filled_by_hand_is_brought_within_its_limit_and_keeps_its_headings(personal):
    personal.limit(100)
    lines = [f"- Fact {n} about {WORDS[n % 11]}\n  - detail {n}\n" for n in range(200)]
    personal.write("# Me\n\n## Facts\n" + "".join(lines))
    personal.add("Likes tea")
    assert len(personal.read()) <= 100
    assert personal.read().startswith("# Me\n\n## Facts\n- Fact")
    assert personal.read().endswith("- Likes tea\n")
    both = personal.read() + personal.read("ARCHIVE.md")
    assert all(f"Fact {n} " in both and f"detail {n}\n" in both for n in range(200))


@pytest.mark.parametrize("seed", range(3))
def test_any_writes_keep_the_limits_and_lose_nothing(personal, seed):
    chance, memory = random.Random(seed), personal.memory
    personal.limit(limit := chance.choice([90, 160, 300]))
    names = {"memory": "MEMORY.md", "user": "USER.md"}
    kept, pinned = set(), set()

    def text():
        form = chance.choice(
            ["Likes {}", "likes {}.", "Never likes {}", "My editor is {}", "Prefers {} over tea", "{}"]
        )
        return form.format(" ".join(chance.choices(WORDS, k=chance.choice([1, 1, 2, 6, 20]))))

    for _ in range(70):
        target, action = (
            chance.choice(list(names)),
            chance.choice(["add"] * 6 + ["replace", "replace", "remove", "pin"]),
        )
        new, old = (
            [text() for _ in range(chance.choice([1, 1, 3]))],
            chance.choice(personal.entries(target) or ["none"]),
        )
        personal.clock.seconds += chance.choice([0, 60, 9 * DAY])
        try:
            if action == "pin":
                memory.pin_entry(target, old)
                pinned.add((target, old))
            else:
                memory.memory(action, target, "\n".join(new), old)
                if action != "add":
                    kept, pinned = kept - {(target, old)}, pinned - {(target, old)}
                kept |= {(target, one) for one in new if action != "remove"}
        except RemindError as error:
            assert error.code in ("capacity", "duplicate", "no-entry", "ambiguous")
        lines = {one: personal.read(name).split("\n") for one, name in names.items()}
        archive = personal.read("ARCHIVE.md").split("\n") if (personal.folder / "ARCHIVE.md").exists() else []
        assert all(len(personal.read(name)) <= limit for name in names.values())
        assert [one for target, one in kept if one not in lines[target] and f"- {one}" not in archive] == []
        assert [one for target, one in pinned if one not in lines[target]] == []
    assert len(personal.events("auto-capacity")) > 5


def test_a_bullet_that_was_wrapped_by_hand_is_one_entry(personal):
    wrapped = "# USER PROFILE\n\n- Push to main\n  only when I ask\n- Likes tea\n"
    personal.write(wrapped)
    assert personal.entries() == ["Push to main only when I ask", "Likes tea"]
    personal.memory.memory("replace", "user", "Asks first", "main only when")
    assert personal.read() == "# USER PROFILE\n\n- Asks first\n- Likes tea\n"
    personal.write(wrapped)
    personal.limit(len(wrapped))
    personal.memory.pin_entry("user", "tea")
    personal.add("Has a cat")
    assert personal.read() == "# USER PROFILE\n\n- Likes tea\n- Has a cat\n"
    assert "- Push to main only when I ask\n" in personal.read("ARCHIVE.md")
