import json

import pytest

from remind_ls import RemindError, UsageError
from remind_ls.workspace.compile import reader
from remind_ls.workspace.scan import scanner
from tests.support.data import fill_token_cache


def found(vault, **options):
    return [(one["file"], one["line"], one["code"]) for one in vault.memory.check(**options)["problems"]]


def test_check_is_for_ci(vault):
    vault.write({"a.md": "Fine.\n\n[b](b.md)\n"})
    done = vault.shell("check", "--json")
    assert (done.returncode, json.loads(done.stdout)["problems"]) == (
        1,
        [
            {
                "file": "a.md",
                "line": 3,
                "column": 1,
                "code": "missing-note",
                "severity": "warning",
                "message": "b.md does not exist.",
            }
        ],
    )
    assert vault.shell("check", "--fail-on", "error").returncode == 0
    assert vault.write({"b.md": ""}).shell("check").returncode == 0


def test_orphans_are_listed_on_request(vault):
    vault.write({"a.md": "[[b]]", "b.md": "", "self.md": "[[self]]", "README.md": ""})
    assert (found(vault), found(vault, orphans=True)) == ([], [("self.md", 1, "orphan")])


def test_a_note_is_stale_when_a_file_that_it_links_to_changed_in_git_after_it(vault, program):
    program("git")
    vault.write(
        {"docs/a.md": "Intro.\n\n[code](../src/é%20a.py) [[b]]\n", "docs/b.md": "[dir](../src/)", "src/é a.py": "1"}
    )
    with pytest.raises(RemindError, match="needs a git repository"):
        found(vault, stale=True)
    vault.git("init"), vault.git("add", "."), vault.git("commit", "-m", "one")
    assert found(vault, stale=True) == []
    vault.write({"src/é a.py": "2"}).git("commit", "-am", "two")
    assert found(vault, stale=True) == [("docs/a.md", 3, "stale-note"), ("docs/b.md", 1, "stale-note")]
    vault.write({"docs/a.md": "[code](../src/é%20a.py)\n"}).git("commit", "-am", "three")
    assert found(vault, stale=True) == [("docs/b.md", 1, "stale-note")]


@pytest.mark.parametrize(("name", "really_broken"), [("obsidian-help", 5), ("foam-docs", 9), ("rust-book", 7)])
def test_a_real_vault_raises_only_the_reports_that_were_read_and_found_true(real_vault, name, really_broken):
    assert len(found(real_vault(name))) == really_broken


def test_a_daily_note_follows_obsidians_settings_and_is_never_overwritten(vault):
    settings = {"folder": "/Journal/", "format": "YYYY/MM-DD ddd", "template": "Templates/Day"}
    vault.write({".obsidian/daily-notes.json": settings, "Templates/Day.md": "# {{date:dddd}}, {{title}}\n"})
    assert vault.memory.daily("2026-05-03") == {
        "file": "Journal/2026/05-03 Sun.md",
        "date": "2026-05-03",
        "created": True,
    }
    assert vault.read("Journal/2026/05-03 Sun.md") == "# Sunday, 05-03 Sun\n"
    vault.write({"Journal/2026/05-03 Sun.md": "Mine."})
    assert (vault.memory.daily("2026-05-03")["created"], vault.read("Journal/2026/05-03 Sun.md")) == (False, "Mine.")
    with pytest.raises(UsageError, match="'soon' is not a day"):
        vault.memory.daily("soon")
    with pytest.raises(UsageError, match="not a usable path"):
        vault.configure(daily={"format": "[../../x]"}).memory.daily()


def test_obsidian_settings_that_cannot_be_read_are_named(vault):
    done = vault.write({".obsidian/daily-notes.json": '{"folder": "Journal",}'}).shell("daily", "2026-05-03")
    assert ".obsidian/daily-notes.json was not read" in done.stderr and "line 1" in done.stderr


def test_a_first_check_parses_each_note_once_and_leaves_tokens_to_the_next_command(vault, monkeypatch, tmp_path):
    fill_token_cache(tmp_path / "tiktoken")
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "tiktoken"))
    parsed, parse = [], reader.parse
    monkeypatch.setattr(reader, "parse", lambda lines, flavour: parsed.append(lines) or parse(lines, flavour))
    vault.write({"a.md": "tiktoken is great!\n\n[b](b.md#gone)\n", "b.md": "# B\n"})
    assert found(vault) == [("a.md", 3, "missing-heading")]
    assert (len(parsed), vault.workspace.tokens.exact) == (2, False)
    assert vault.nodes()[0].tokens == 6


def test_each_ignore_file_is_read_once_for_all_the_broken_links(vault, monkeypatch):
    links = "".join(f"[a](gone/{number}.md) [b](built/{number}.md)\n" for number in range(20))
    vault.save({".gitignore": "built/\n", "a.md": links})
    read, read_patterns = [], scanner.read_patterns
    monkeypatch.setattr(scanner, "read_patterns", lambda file: read.append(file) or read_patterns(file))
    assert len(found(vault)) == 20
    assert read.count(vault.root / ".gitignore") == 2  # The scan reads it too.
