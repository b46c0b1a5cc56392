"""A note stays hidden whatever slip its flag has."""

import pytest

from remind_ls import RemindError
from remind_ls.syntax.markdown.mistyped_keys import mistyped_keys
from remind_ls.workspace.privacy.private_files import read_flags
from tests.support.seen import as_agent, seen

SLIPS = {
    "blank lines": "\n\n\n---\nprivate: true\n---\n",
    "a stray line": "oops\n---\ntitle: A\ntags: b\nprivate: true\n---\n",
    "a heading first": "# Title\n\nWords.\n\n---\nprivate: true\n---\n",
    "a second block": "---\ntitle: A\n---\n---\nprivate: true\n---\n",
    "between two lines": "# Title\n\nA stray line\nprivate: true\nToday it rained.\n",
    "on one line": "\n--- private: true ---\n",
    "after the block": "---\ntitle: A\n---\nprivate: true\n",
    "unclosed": "---\ntitle: A\n\ntags:\n- b\nprivate: true\n",
    "indented": "---\ntitle: A\n private: true\n---\n",
    "indented by a tab": "---\ntitle: A\n\tprivate: true\n---\n",
    "indented under a list": "---\ntags:\n  - a\n  private: true\n---\n",
    "all indented": "    ---\n    private: true\n    ---\n",
    "curly quotes": "---\nprivate: \u201ctrue\u201d\n---\n",
    "a wide colon": "---\nprivate\uff1atrue\n---\n",
    "no space": "---\nprivate:true\n---\n",
    "an invisible space": "---\n\u200bprivate:\u00a0true\n---\n",
    "misspelled": "---\nprivate: ture\n---\n",
    "long dashes": "\u2014\ntitle: A\ndate: B\nprivate: true\n\u2014\n",
    "alone and indented": "---\n private: true\n---\n",
    "a tab under a list": "---\ntags:\n  - a\n\tprivate: true\n---\n",
    "left of a list": "---\ntags:\n    - a\n  private: true\n---\n",
    "under a list that is empty": "---\ntags:\n  private: true\n---\n",
    "under a list, unclosed": "---\ntags:\n  - a\n  private: true\n",
    "all indented, below a blank line": "\n    ---\n    private: true\n    ---\n",
    "all indented, below the title": "# Title\n\n    ---\n    private: true\n    ---\n",
    "joined to the first fence": "---private: true\n---\n",
    "joined to the last fence": "---\nprivate: true---\n",
    "a comma": "\n\n---\nprivate: true,\n---\n",
    "a remark": "\n\n---\nprivate: true (do not share)\n---\n",
    "misspelled, below blank lines": "\n\n---\nprivate: ture\n---\n",
    "among short lines": "title here\nmore\nprivate: true\ntoday was bad\n",
    "among long lines": "# Title\n\nIt is me again\nprivate: true\ntoday was bad.\n",
    "made a heading by a formatter": "oops\n\n---\n\n## private: true\n",
    "in a comment": "<!-- private: true -->\n",
    "bold": "**private:** true\n",
    "as Logseq writes it": "- private:: true\n",
    "toml": "\n\n\n+++\nprivate = true\n+++\n",
}
MENTIONS = [
    "```yaml\n---\nprivate: true\n---\n```\n",
    "# Title\n\nWrite:\n\n    ---\n    private: true\n    ---\n",
    "1. Write:\n\n   ~~~\n   private: true\n   ~~~\n",
    "Write `private: true` there.\n\n`private: true`\n",
    "private: true keeps npm from publishing it.\n",
    "# Title\n\nTo hide a note, put\nprivate: true\nin its front matter.\n",
    "> private: true\n\n- private: true\n",
    "<pre>\nprivate: true\n</pre>\n",
    "---\nrepo:\n  private: true\nabout: |\n  private: true\n---\n",
    "---\nprivate: false\n---\n",
    "---\nprivat: false\nprivet: true\npirate: true\nprimate: true\nrepo:\n  privat: true\n---\n",
    "---\nPrivat: 1 Zimmer\n---\n",
    '{\n  "name": "a",\n  "private": true,\n  "main": "b"\n}\n',
    'My package.json:\n\n{\n  "name": "a",\n  "private": true\n}\n',
    'My package.json:\n\n{"name": "a", "private": true}\n',
    "Options:\n\nconst repo = {\n  private: true,\n}\n",
    "- Repo\n  private: true\n",
    "---\nrepos:\n  - name: a\n    topics:\n      - b\n    private: true\n---\n",
]


def problems(vault):
    return [(problem["code"], problem["line"]) for problem in vault.memory.check()["problems"]]


@pytest.mark.parametrize("opening", SLIPS.values(), ids=SLIPS)
def test_a_flag_with_a_slip_hides_the_note_and_is_pointed_out(vault, opening):
    vault.save({"a.md": f"{opening}\nHush words.\n", "b.md": "Shared words.\n"})
    assert "hush" not in seen(vault) and "shared words" in seen(vault)
    assert problems(vault) == [("private-flag", opening[: opening.index("private")].count("\n") + 1)]

    vault.save({"a.md": "Now for all.\n"})
    assert "hush" not in seen(vault) and "now for all" in seen(vault)


def test_a_note_with_such_a_flag_stays_hidden_once_deleted(vault):
    vault.save({"hush.md": SLIPS["a heading first"] + "\nHush.\n", "b.md": "Shared.\n"})
    (vault.root / "hush.md").unlink()
    assert "hush" not in seen(vault)


@pytest.mark.parametrize("text", MENTIONS)
def test_a_note_that_speaks_of_the_flag_is_shown(vault, text):
    vault.save({"a.md": f"{text}\nShared words.\n"})
    assert "shared words" in seen(vault)
    assert problems(vault) == []


def test_a_proper_flag_is_no_problem_and_data_is_not_flagged(vault):
    vault.save({"a.md": "---\nprivate: true # why\n---\nHush.\n", "b.yaml": "private: true\nname: Shared name\n"})
    assert "shared name" in seen(vault)
    assert problems(vault) == []


def test_a_page_with_a_stray_line_is_hidden(vault):
    vault.save({"a.html": "oops\n\n\n---\ntitle: A\nprivate: true\n---\n<p>Hush</p>", "b.md": "B.\n"})
    assert "hush" not in seen(vault)


def test_a_private_note_in_another_encoding_is_not_named_even_once_deleted(vault):
    vault.save({"hush.md": b"---\nprivate: true\n---\ncaf\xe9\n", "open.md": b"caf\xe9\n"})
    assert {problem.split()[0] for problem in as_agent(vault.workspace, "compile")["problems"]} == {"open.md"}
    (vault.root / "hush.md").unlink()
    assert "hush" not in seen(vault)


def test_a_note_that_is_too_large_to_be_read_is_not_named(vault):
    vault.configure(compile={"max_file_size": "1KB"}).save({"hush.md": "---\nprivate: true\n---\n" + "Word. " * 999})
    assert "hush" not in str(as_agent(vault.workspace, "compile"))
    assert "hush.md was skipped" in str(vault.memory.compile())


def test_the_side_of_a_conflict_that_lacks_the_flag_is_hidden_too(vault):
    copy = "a.sync-conflict-20260302-101500-ABCDEFG.md"
    vault.save({"a.md": "---\nprivate: true\n---\nHush.\n", copy: "Hush, earlier.\n", "a 2.md": "Shared words.\n"})
    assert "hush" not in seen(vault) and "shared words" in seen(vault)
    assert problems(vault) == [("private-origin", 1)]


def test_an_editor_is_told_of_a_slip_as_it_is_typed(vault, editor):
    vault.save({"a.md": "Words.\n"})
    client = editor()
    client.open("a.md", SLIPS["curly quotes"])
    (found,) = client.wait_for_diagnostics("a.md", bool)
    assert (found["code"], found["range"]["start"]["line"]) == ("private-flag", 1)


@pytest.mark.parametrize("opening", SLIPS.values(), ids=SLIPS)
def test_a_personal_note_with_a_slip_is_not_injected(vault, home, opening):
    (home / "personal").mkdir()
    (home / "personal" / "USER.md").write_text(f"{opening}\nHush words.\n", "utf-8")
    assert vault.memory.context()["text"].endswith("(private)")


def test_no_entry_or_text_of_an_agent_makes_a_note_private(vault):
    with pytest.raises(RemindError, match=r"would make USER\.md private"):
        as_agent(vault.workspace, "memory", action="add", target="user", content="private: true")
    with pytest.raises(RemindError, match="for the user to decide"):
        as_agent(vault.workspace, "write", payload="Words.\n\nMore words.\n\nprivate: true")


@pytest.mark.parametrize("flag", ["private: very much so", "is_private: true", "isPrivate: true"])
@pytest.mark.parametrize("above", ["", "One\n\nTwo\n\nThree\n\n"])
def test_a_doubtful_flag_hides_its_note_and_is_reported(vault, flag, above):
    vault.save({"diary.md": f"{above}---\n{flag}\n---\n\nHush\n"})
    assert "hush" not in seen(vault)
    assert [problem["code"] for problem in vault.memory.check()["problems"]] == ["private-flag"]


MISTYPED = {
    "left out": "---\ntitle: Diary\nprivat: true\npinned: true\n---\n",
    "swapped": "---\ntitle: Diary\npirvate: yes\n---\n",
    "added": "---\ntitle: Diary\nPrivatte: true\n---\n",
    "changed": '---\ntitle: Diary\n"privite": "true"\n---\n',
    "below a broken entry": "---\ntags: [a\nrivate: true\n---\n",
    "saved on Windows": "\ufeff---\r\ntitle: Diary\r\nprivat: true\r\n---\r\n",
    "toml": '+++\ntitle = "Diary"\nprivat = true\n+++\n',
    "indented toml": '+++\ntitle = "Diary"\n  privat = True # mine\n+++\n',
    "below a template's variable": "---\n{{date}}\nprivat: true\n---\n",
    "above a broken entry": "---\na: b\nprivat: true # mine\ntitle:Diary\n---\n",
    "json": '---\n{\n  "privat": true, "a": 1\n}\n---\n',
}


@pytest.mark.parametrize("opening", MISTYPED.values(), ids=MISTYPED)
def test_a_mistyped_key_hides_the_note_and_its_past_and_is_pointed_out(vault, opening):
    vault.save({"a.md": f"{opening}\nHush words.\n", "hush.md": f"{opening}\nHush too.\n", "b.md": "Shared words.\n"})
    assert "hush" not in seen(vault) and "shared words" in seen(vault)
    assert problems(vault) == [("private-flag", 3)] * 2
    (vault.root / "hush.md").unlink()
    vault.save({"a.md": "Now for all.\n"})
    assert "hush" not in seen(vault) and "now for all" in seen(vault)


SLIPS_SAYING_YES = {name: opening for name, opening in SLIPS.items() if "true" in opening}


@pytest.mark.parametrize("opening", SLIPS_SAYING_YES.values(), ids=SLIPS_SAYING_YES)
def test_a_mistyped_key_counts_with_any_other_slip(vault, opening):
    vault.save({"a.md": opening.replace("private", "pirvate") + "\nHush words.\n"})
    assert "hush" not in seen(vault)
    assert problems(vault) == [("private-flag", opening[: opening.index("private")].count("\n") + 1)]

    vault.save({"a.md": "Now for all.\n"})
    assert "hush" not in seen(vault) and "now for all" in seen(vault)


@pytest.mark.parametrize("text", MENTIONS)
def test_a_mention_with_a_mistyped_key_is_a_mention(vault, text):
    vault.save({"a.md": text.replace("private", "privat") + "\nShared words.\n"})
    assert "shared words" in seen(vault)


@pytest.mark.parametrize("entries", ["privat: true", "privat: true\ntitle: A"])
def test_a_page_with_a_mistyped_key_is_hidden(vault, entries):
    vault.save({"a.html": f"---\n{entries}\n---\n<p>Hush</p>", "b.md": "B.\n"})
    assert "hush" not in seen(vault)


def test_a_mistyped_key_is_found_in_a_database_that_has_just_been_upgraded(vault):
    vault.save({"a.md": MISTYPED["left out"] + "\nHush words.\n"})
    store = vault.workspace.store
    with store.writing():
        store._rows("DELETE FROM properties")  # Format 1 has none, and they come with the next compile.
    assert list(read_flags(store).private) == ["a.md"]


def test_every_mistyped_key_is_found_before_and_after_its_words_are_indexed(vault):
    vault.save({f"{key}.md": f"Words.\n\nMore.\n\n{key}: true\n" for key in mistyped_keys()})
    store = vault.workspace.store
    assert len(read_flags(store).private) == len(mistyped_keys())
    with store.writing():  # As in an editor's first compile.
        store.words.clear()
        store.set("words wait from", 0)
    assert store.words.any_waiting()
    assert len(read_flags(store).private) == len(mistyped_keys())


def test_a_personal_note_with_a_mistyped_key_is_not_injected(vault, home):
    (home / "personal").mkdir()
    (home / "personal" / "USER.md").write_text(MISTYPED["left out"] + "\nHush words.\n", "utf-8")
    assert vault.memory.context()["text"].endswith("(private)")
