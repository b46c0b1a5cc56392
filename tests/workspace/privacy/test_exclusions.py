"""`agents.exclude` holds through copies, moves, saves of the settings, and other roots."""

import json
import os

import pytest

from remind_ls import RemindError
from remind_ls.notebook.private_moves import keep_excluded
from tests.support.caps import huge_file, needs_caps, run_capped
from tests.support.seen import as_agent, seen, seen_from

NOTES = {
    "journal/a.md": "Hush, the first entry.\n",
    "journal/b.md": "Hush, another one.\n",
    "open.md": "Shared words.\n",
}
PIN = {"custom": [{"kind": "pin", "pattern": r"hush-\d+"}]}


def assert_hidden(text):
    assert "shared words" in text
    assert "hush" not in text


def settings_of(vault):
    return json.loads(vault.read(".remindb/config.json"))


def test_copies_are_hidden_until_the_person_says_otherwise(vault):
    copies = ["diary (Ann's conflicted copy 2026-03-02).md", "journal (conflicted copy 2026-03-02)/a.md", "diary 2.md"]
    vault.configure(agents={"exclude": ["*", "!open.md", "!diary*", "!journal*/**", "/diary.md", "journal/**"]})
    vault.save(NOTES | dict.fromkeys(copies[:2], "Hush.\n") | {copies[2]: "Hush two.\n"})
    assert_hidden(seen(vault))
    told = {problem["file"]: problem["message"] for problem in vault.memory.check()["problems"]}
    assert told.keys() == set(copies)
    assert "looks like a copy of diary.md" in told["diary 2.md"] and '"!/diary 2.md"' in told["diary 2.md"]

    vault.configure(agents={"exclude": ["/diary.md", "journal/", "!/diary 2.md"]})
    assert "hush two" in seen(vault) and "hush." not in seen(vault)


def test_a_similar_name_is_a_copy_only_with_text_in_common(vault):
    entry = "Hush, I could not sleep again, and told nobody why.\n"
    vault.configure(agents={"exclude": ["diary.md", "work/", "HR.md"]})
    vault.save({"diary.md": entry, "work/x.md": "Hush, work.\n", "HR.md": "# Notes\n\nHush.\n\nSee [[Home]].\n"})
    copies = {"diary-kestrel.md": f"{entry}\nHush, more.\n", "work (old one)/x.md": "Hush, work.\n"}
    others = {
        "HR-FAQ.md": "# Notes\n\nShared words.\n",
        "work (public)/x.md": "Open plans.\n",
        "diary-club.md": "We meet.\n",
    }
    vault.save(copies | others)
    vault.save({"diary.md": "Hush, all new.\n"})
    assert_hidden(seen(vault))
    assert "open plans" in seen(vault) and "we meet" in seen(vault)
    told = {problem["file"] for problem in vault.memory.check()["problems"] if problem["code"] == "private-origin"}
    assert told == set(copies)

    vault.configure(agents={"exclude": ["diary.md", "!/diary-kestrel.md"]})
    assert "hush, more" in seen(vault)


def test_a_renamed_folder_stays_hidden_from_an_agent_that_starts_in_it_or_above_it(vault):
    notes = {f"in/{name}": text for name, text in NOTES.items()}
    vault.write(notes | {"in/.remindb/config.json": {"agents": {"exclude": ["journal/"]}}})
    assert_hidden(seen_from(vault.root / "in"))
    (vault.root / "in/journal").rename(vault.root / "in/Diary")
    vault.write({"in/Diary/new.md": "Hush, a later entry.\n"})
    assert "hush" not in seen_from(vault.root / "in/Diary")
    assert_hidden(seen(vault))


def test_what_is_ignored_stays_hidden_while_the_ignore_file_is_saved_and_afterwards(vault):
    vault.save(NOTES | {".remindb/ignore": "journal/\n"})
    assert_hidden(seen(vault))
    vault.write({".remindb/ignore": ""})
    assert_hidden(seen(vault))
    assert_hidden(seen_from(vault.root))
    vault.write({".remindb/ignore": "journal/\n"})
    assert_hidden(seen(vault))

    vault.write({".remindb/ignore": ""})
    os.utime(vault.root / ".remindb/ignore", (1, 1))
    assert "the first entry" in seen(vault)


def test_a_conflict_copy_of_the_settings_counts(vault, home):
    vault.configure().save(NOTES | {"c.md": "Code hush-12.\n"})
    vault.write({".remindb/config.sync-conflict-20260302-101500-ABCDEFG.json": {"agents": {"exclude": ["journal/"]}}})
    (copy := home / "config (conflicted copy 2026-03-02).json").write_text(json.dumps({"redaction": PIN}))
    assert_hidden(seen(vault))
    assert len(vault.memory.stats()["problems"]) == 2
    copy.unlink()
    assert "hush-12" in seen(vault)


def test_a_folder_renamed_by_any_program_stays_hidden_with_what_is_added_later(vault):
    vault.configure(agents={"exclude": ["journal/"]}).save(NOTES)
    (vault.root / "journal").rename(vault.root / "Journals")
    assert_hidden(seen(vault))
    vault.save({"Journals/new.md": "Hush, a later entry.\n", "journal/a.md": "Hush, under the old name.\n"})
    (vault.root / "Journals/a.md").rename(vault.root / "loose.md")
    assert_hidden(seen(vault))
    told = {problem["file"] for problem in vault.memory.check()["problems"]}
    assert told == {"Journals/b.md", "Journals/new.md", "loose.md"}

    vault.configure(agents={"exclude": ["journal/", "!/loose.md"]})
    assert "the first entry" in seen(vault) and "another one" not in seen(vault)


def test_a_note_moved_into_an_open_folder_does_not_hide_the_folder(vault):
    vault.configure(agents={"exclude": ["journal/"]}).save({"journal/a.md": "Hush.\n", "open/b.md": "Shared words.\n"})
    (vault.root / "journal/a.md").rename(vault.root / "open/a.md")
    assert_hidden(seen(vault))


@pytest.mark.parametrize(
    ("exclude", "old", "new", "added"),
    [
        ("journal/", "journal", "Journals", ["/Journals/"]),
        ("journal/*", "journal", "J [old]", ["/J \\[old\\]/"]),
        ("journal/", "journal/a.md", "a.md", ["/a.md"]),
        ("/journal/a.md", "journal", "Journals", ["/Journals/a.md"]),
        ("journal/", "journal", "old/journal", []),
        ("journal/", "open.md", "wide.md", []),
    ],
)
def test_a_move_takes_its_pattern_along(vault, exclude, old, new, added):
    vault.configure(agents={"exclude": [exclude]}, budgets={"search": 900}).save(NOTES)
    assert keep_excluded(vault.workspace, [(old, new)]) == added
    assert settings_of(vault) == {"agents": {"exclude": [exclude, *added]}, "budgets": {"search": 900}}


def test_after_mv_the_notes_are_hidden_without_the_database_and_the_person_is_told(vault):
    vault.configure(agents={"exclude": ["journal/"]}).write(NOTES)
    assert "Journals/ stays hidden from agents" in vault.shell("mv", "journal", "Journals", "--db", "../own.db").stderr
    assert_hidden(seen(vault))
    assert "hush" not in seen_from(vault.root / "Journals")
    assert vault.memory.check()["problems"] == []


def test_showing_a_moved_folder_takes_one_character(vault):
    vault.configure(agents={"exclude": ["journal/"]}).save(NOTES)
    assert vault.memory.mv("journal", "Journals")["kept_private"] == ["/Journals/"]
    vault.configure(agents={"exclude": ["journal/", "!/Journals/"]})
    assert "the first entry" in seen(vault)


def test_a_move_out_of_the_users_own_list_is_kept_there(vault, home):
    (home / "config.json").write_text(json.dumps({"agents": {"exclude": ["journal/"]}}))
    vault.save(NOTES)
    keep_excluded(vault.workspace, [("journal", "Journals")])
    mine = json.loads((home / "config.json").read_text())
    assert mine["workspaces"] == {str(vault.root): {"agents": {"exclude": ["/Journals/"]}}}
    assert not (vault.root / ".remindb").exists()


@pytest.mark.parametrize("is_users", [False, True])
@pytest.mark.parametrize(
    "moment", [lambda path: path.write_text(""), lambda path: path.unlink()], ids=["empty", "gone"]
)
def test_settings_that_are_being_saved_still_hold(vault, home, moment, is_users):
    vault.configure().save(NOTES | {"c.md": "Code hush-12.\n"})
    file = home / "config.json" if is_users else vault.root / ".remindb/config.json"
    file.write_text(json.dumps({"agents": {"exclude": ["journal/"]}, "redaction": PIN, "memory": {"enabled": False}}))
    assert_hidden(seen(vault))
    moment(file)
    assert_hidden(seen(vault))
    assert_hidden(seen_from(vault.root))
    assert vault.shell("context").stdout == ""

    file.write_text("{}")
    assert "the first entry" in seen(vault)


def test_the_person_hears_that_deleted_settings_still_hide(vault):
    vault.configure(agents={"exclude": ["journal/"]}).save(NOTES)
    (vault.root / ".remindb/config.json").unlink()
    assert "write {} into it" in vault.memory.stats()["problems"][0]


def test_settings_that_are_empty_at_the_first_look_are_waited_for_but_not_for_ever(vault):
    vault.write(NOTES | {".remindb/config.json": ""})
    with pytest.raises(RemindError, match="it is empty, as during a save"):
        as_agent(vault.workspace, "tree")
    os.utime(vault.root / ".remindb/config.json", (1, 1))
    assert "shared words" in seen(vault)


@pytest.mark.parametrize("where", ["workspace", "user", "user, here"])
def test_settings_hold_for_a_root_inside_or_above(vault, home, where):
    guards = {"agents": {"exclude": ["/work/journal/"]}, "redaction": PIN}
    notes = {f"work/{name}": text for name, text in NOTES.items()} | {"work/c.md": "Code hush-12.\n"}
    vault.write({f"vault/{name}": text for name, text in notes.items()} | {"work/journal/a.md": "Not that one.\n"})
    if where == "workspace":
        vault.write({"vault/.remindb/config.json": guards})
    elif where == "user":
        vault.write({"vault/.obsidian/app.json": {}})
        (home / "config.json").write_text(json.dumps(guards))
    else:
        (home / "config.json").write_text(json.dumps({"workspaces": {str(vault.root / "vault"): guards}}))
    assert_hidden(seen_from(vault.root / "vault/work"))
    assert "hush" not in seen_from(vault.root / "vault/work/journal")
    assert_hidden(seen(vault))
    assert ("not that one" in seen(vault)) == (where != "user")


def test_an_inner_workspace_is_followed_while_it_changes_breaks_and_goes(vault):
    vault.save({f"in/{name}": text for name, text in NOTES.items()} | {"top.md": "Top words.\n"})
    assert "hush" in seen(vault)
    vault.write({"in/.remindb/config.json": {"agents": {"exclude": ["journal/"]}}})
    assert_hidden(seen(vault))
    vault.write({"in/.remindb/config.json": '{"agents": '})
    assert "shared words" not in seen(vault) and "top words" in seen(vault)
    assert "agents see nothing under" in str(vault.memory.doctor()["checks"])
    (vault.root / "in").rename(vault.root.with_name("elsewhere"))
    assert "hush" not in seen(vault)


def test_a_secret_pattern_from_above_holds_for_personal_memory(vault, home):
    vault.configure(redaction=PIN).write({"inner/.git/HEAD": ""})
    (home / "personal").mkdir()
    (home / "personal/USER.md").write_text("Code hush-12\n")
    assert "Code «redacted:pin»" in vault.shell("context", "--root", "inner").stdout


@needs_caps
@pytest.mark.parametrize(
    "name", [".remindb/config.json", ".obsidian/daily-notes.json", ".foam/templates/daily-note.md"]
)
@pytest.mark.parametrize("make", [lambda path: path.symlink_to("/dev/zero"), os.mkfifo, huge_file])
def test_a_file_of_settings_or_a_template_without_an_end_is_named(vault, name, make):
    (vault.root / name).parent.mkdir(parents=True)
    make(vault.root / name)
    for command in ("daily", "context") if "config" in name else ("daily",):
        said = run_capped(command, cwd=vault.root).stderr
        assert name in said and any(cause in said for cause in ("not a regular file", "over 1 MB", "leads outside"))


def test_an_editors_rename_takes_the_pattern_along(vault, editor):
    vault.configure(agents={"exclude": ["journal/"]}).save(NOTES)
    client = editor()
    (vault.root / "journal").rename(vault.root / "Journals")
    moved = {"oldUri": client.uri("journal"), "newUri": client.uri("Journals")}
    client.notify("workspace/didRenameFiles", {"files": [moved]})
    client.wait_for_message("Journals/ stays hidden from agents")
    assert settings_of(vault)["agents"]["exclude"] == ["journal/", "/Journals/"]


def test_a_hard_link_to_an_excluded_note_is_hidden_until_it_is_released(vault):
    exclude = ["journal/"]
    vault.save({".remindb/config.json": {"agents": {"exclude": exclude}}, "journal/a.md": "Hush", "b.md": "Shared"})
    assert "hush" not in seen(vault)
    (vault.root / "recipes.md").hardlink_to(vault.root / "journal/a.md")
    (vault.root / "c.md").hardlink_to(vault.root / "b.md")
    shown = seen(vault)
    assert "hush" not in shown and "recipes" not in shown and "c.md" in shown
    assert [(found["file"], found["code"]) for found in vault.memory.check()["problems"]] == [
        ("recipes.md", "private-origin")
    ]
    vault.save({".remindb/config.json": {"agents": {"exclude": [*exclude, "!/recipes.md"]}}})
    assert "hush" in seen(vault)
