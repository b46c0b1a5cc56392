"""A note as it was, from our history and from git's."""

from functools import partial

import pytest

from remind_ls import Memory, NotFoundError
from tests.support.past import PRIVATE, TOKEN, commit_on, save_at
from tests.support.seen import as_agent

BODY = "\n\nThe shed holds the spade, the fork and the rake.\n"


def test_a_note_is_shown_as_it_was_through_renames_in_both_histories(vault):
    vault.git("init")
    commit_on(vault, "2020-01-01", {"first é.md": "# One" + BODY, "gone.md": b"\xef\xbb\xbfGone.\r\n"})
    (vault.root / "gone.md").unlink()
    vault.git("mv", "first é.md", "second.md")
    commit_on(vault, "2020-02-01", {"second.md": "# Two" + BODY})
    vault.git("mv", "second.md", "third.md")
    save_at(vault, "2026-03-01T09:00", {"third.md": "# Three" + BODY})
    vault.clock.seconds += 2 * 86400
    vault.memory.mv("third.md", "fourth.md")
    vault.save({"fourth.md": "# Four" + BODY})
    shown = [vault.memory.show("fourth", at=at) for at in ("2020-01-01", "2021-01", "2026-03-01", None)]
    assert [(one["text"].removesuffix(BODY), one.get("file_then"), "commit" in one) for one in shown] == [
        ("# One", "first é.md", True),
        ("# Two", "second.md", True),
        ("# Three", "third.md", False),
        ("# Four", None, False),
    ]
    assert vault.memory.show("gone", at="2020-01-15")["text"] == "Gone.\n"
    with pytest.raises(NotFoundError, match=r"there was no note gone\.md at 2020-03-01"):
        vault.memory.show("gone.md", at="2020-03-01")
    with pytest.raises(NotFoundError, match="git has no commit by then"):
        vault.memory.show("fourth", at="2019-01-01")


def test_a_workspace_inside_a_repository_runs_none_of_its_programs(vault):
    vault.git("init")
    commit_on(vault, "2020-01-01", {"docs/a.md": "Old" + BODY, ".gitattributes": "*.md diff=x filter=x\n"})
    vault.git("mv", "docs/a.md", "docs/[b].md")
    commit_on(vault, "2020-02-01", {"docs/[b].md": "Not private" + BODY})
    ran = vault.root / "ran"
    for key in (
        "diff.x.textconv",
        "diff.x.command",
        "diff.external",
        "filter.x.clean",
        "filter.x.smudge",
        "core.fsmonitor",
    ):
        vault.git("config", key, f"touch '{ran}'; cat")
    vault._memory = Memory(vault.root / "docs")
    assert as_agent(vault.workspace, "show", file="[b].md", at="2020-01-15")["text"] == "Old" + BODY
    assert [note["moved_from"] for note in as_agent(vault.workspace, "delta", since="2020-01-15")["notes"]] == ["a.md"]
    assert not ran.exists()


def test_an_agent_gets_no_version_that_is_or_has_since_been_private(vault):
    vault.git("init")
    names = ("flagged", "between", "now", "moved", "ignored", "deleted", "ours", "mistyped")
    hush = {f"{name}.md": f"Hush {name} {name} {name}.\n" for name in names}
    embeds = "".join(f"![[{name}]]\n\n" for name in names)
    commit_on(vault, "2020-01-01", hush | {"flagged.md": PRIVATE + "Hush.", "open.md": f"{embeds}Key {TOKEN}\n"})
    (vault.root / "diary").mkdir()
    vault.git("mv", "moved.md", "diary/moved.md")
    commit_on(vault, "2020-02-01", {"between.md": PRIVATE + "Hush.", "deleted.md": PRIVATE + "Hush."})
    commit_on(vault, "2020-02-02", {"mistyped.md": "---\nprivat: true\n---\nHush."})
    commit_on(vault, "2020-02-03", {"mistyped.md": "Open again."})
    (vault.root / "deleted.md").unlink()
    commit_on(vault, "2020-03-01", {"between.md": "Open.", "flagged.md": "Open too.", "open.md": "Plain."})
    vault.configure(agents={"exclude": ["diary/"]}).write({".remindb/ignore": "ignored.md\n"})
    vault.save({"now.md": PRIVATE + "Hush."})
    vault.save({"ours.md": PRIVATE + "Hush."})
    vault.save({"ours.md": "Open now."})
    for name, at in [*((name, "2020-01-15") for name in names), ("ours", 1), ("ours", 2), ("now", None)]:
        assert "Hush" in vault.memory.show(f"{name}.md", at=at)["text"]
        with pytest.raises(NotFoundError, match=f"no note {name}.md"):
            as_agent(vault.workspace, "show", file=f"{name}.md", at=at)
    expanded = as_agent(vault.workspace, "show", file="open", at="2020-01-15", expand=True)["text"]
    assert "Hush" not in expanded and expanded.endswith("\n\nours\n\nmistyped\n\nKey «redacted:github_pat»\n")
    assert "Hush" not in str(as_agent(vault.workspace, "delta", since="2020-01-15"))
    assert as_agent(vault.workspace, "show", file="ours", at=3)["text"] == "Open now."


def test_purged_text_does_not_come_back_from_git(vault):
    vault.git("init")
    commit_on(vault, "2020-01-01", {"old.md": "Tapir." + BODY, "gone.md": "Tapir too.\n", "host.md": "![[old]]\n"})
    vault.git("mv", "old.md", "kept.md")
    commit_on(vault, "2020-02-01")
    first = vault.save({})
    (vault.root / "gone.md").unlink()
    vault.save({"kept.md": "Clean." + BODY})
    assert "Tapir" in as_agent(vault.workspace, "show", file="host", at="2020-01-15", expand=True)["text"]
    for name in ("kept.md", "gone.md"):
        vault.memory.purge(name)
    vault.save({"gone.md": "Another note.\n"})
    for call in (partial(as_agent, vault.workspace), lambda verb, **given: getattr(vault.memory, verb)(**given)):
        for at in ("2020-01-15", "2020-02-15", first):
            with pytest.raises(NotFoundError, match="its history was purged"):
                call("show", file="kept", at=at)
            with pytest.raises(NotFoundError):
                call("show", file="gone", at=at)
            assert "Tapir" not in str([call("delta", since=at), call("show", file="host", at=at, expand=True)])
        assert call("show", file="kept", at="now")["text"] == "Clean." + BODY


def test_an_agent_cannot_try_out_what_a_private_note_says(vault):
    guesses = {"guess.md": "at the cli%%%%nic\n\nat the sho%%%%p\n\nSee [[diary.md|it]].\n", "Zebedee.md": "Text.\n"}
    vault.save(guesses | {"diary.md": PRIVATE + "I met Zebedee at the clinic.\n"})
    assert (
        as_agent(vault.workspace, "show", file="guess", expand=True)["text"]
        == "at the clinic\n\nat the shop\n\nSee it.\n"
    )
    assert as_agent(vault.workspace, "show", file="guess")["text"] == guesses["guess.md"]
    assert [note["title"] for note in as_agent(vault.workspace, "notes")["notes"]] == ["guess", "Zebedee"]
