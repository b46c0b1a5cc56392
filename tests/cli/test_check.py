import json
import os
import shutil
import subprocess

import pytest

from tests.support.data import REPOSITORY

BROKEN = {
    "docs/a,%.md": "Fine.\n\nSee [b](gone.md).\n",
    "docs/b.md": "[x](lost.md)",
    "c.md": "[x](no.md)",
    "app.py": "",
}


def places(vault, **options):
    return [(problem["line"], problem["code"]) for problem in vault.memory.check(**options)["problems"]]


def test_many_paths_are_checked_once_each_and_shown_with_columns(vault):
    done = vault.write(BROKEN).shell("check", "docs", "docs/b.md")
    assert (done.returncode, done.stdout.splitlines()) == (
        1,
        [
            "docs/a,%.md:3:5: warning: gone.md does not exist. [missing-note]",
            "docs/b.md:1:1: warning: lost.md does not exist. [missing-note]",
            "2 problems in 2 notes",
        ],
    )


@pytest.mark.parametrize("path", ["app.py", "art", "missing.md", "ignored.md", "../outside.md"])
def test_a_path_that_cannot_be_checked_is_a_usage_error(vault, path):
    vault.write(BROKEN | {"art/a.png": "", ".gitignore": "ignored.md", "ignored.md": "", "../outside.md": ""})
    done = vault.shell("check", "c.md", path)
    assert (done.returncode, done.stdout) == (2, "") and os.path.basename(path) in done.stderr


def test_a_dot_is_the_current_folder(vault):
    vault.write(BROKEN).git("init")
    summaries = [vault.shell("check", ".", cwd=vault.root / folder).stdout.splitlines()[-1] for folder in ("", "docs")]
    assert summaries == ["3 problems in 3 notes", "2 problems in 2 notes"]


def test_no_run_passes_with_zero_notes(vault):
    assert [vault.shell("check", *flags).returncode for flags in ([], ["--baseline", "gone.json"])] == [2, 2]
    assert vault.write({"mkdocs.yml": "nav: []"}).shell("check", "mkdocs.yml").stdout == "0 problems\n"


def test_settings_that_cannot_be_read_are_named_by_a_check_and_by_a_move(vault):
    vault.write({"book.toml": "[book\nsrc = 'text'", "text/a.md": ""})
    assert "book.toml was not read: Expected ']'" in vault.shell("check").stderr
    assert vault.memory.mv("text/a.md", "text/b.md")["unchecked"] == ["book.toml"]


def test_a_pattern_silences_a_label(vault):
    vault.write({"a.md": "[text][rule.one]\n[text][other]"}).configure(links={"ignore": ["rule.*"]})
    assert places(vault) == [(2, "missing-label")]


def test_annotations_and_sarif_name_files_from_the_top_of_the_repository(vault):
    vault.write(BROKEN).git("init")
    github = vault.shell("check", "--root", "docs", "--format", "github").stdout.splitlines()
    assert github[0] == "::warning file=docs/a%2C%25.md,line=3,col=5,title=missing-note::gone.md does not exist."
    (run,) = json.loads(vault.shell("check", "--root", "docs", "--format", "sarif").stdout)["runs"]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["missing-note"]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "docs/a%2C%25.md"},
        "region": {"startLine": 3, "startColumn": 5},
    }


def test_a_baseline_leaves_out_what_it_has_wherever_that_now_stands(vault, tmp_path):
    (baseline := tmp_path / "known.json").write_text(vault.write(BROKEN).shell("check", "--format", "json").stdout)
    assert vault.write({"c.md": "Moved.\n\n[x](no.md)"}).shell("check", "--baseline", baseline).returncode == 0
    done = vault.write({"c.md": "[x](no.md)\n[x](no.md)"}).shell("check", "--baseline", baseline)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "1 problem in 3 notes")
    baseline.write_text("{}")
    assert "must be an earlier result" in vault.shell("check", "--baseline", baseline).stderr


def test_a_baseline_follows_a_note_that_moved_but_not_a_copy(vault):
    baseline = vault.write({"a.md": "[[b#Gone]]\n", "b.md": "# B\n"}).memory.check()
    assert len(baseline["problems"]) == 1
    vault.write({"copy.md": "[[b#Gone]]\n"})
    assert [problem["file"] for problem in vault.memory.check(path="copy.md", baseline=baseline)["problems"]] == [
        "copy.md"
    ]
    (vault.root / "a.md").rename(vault.root / "moved.md")
    assert len(vault.memory.check(baseline=baseline)["problems"]) == 1
    (vault.root / "copy.md").unlink()
    assert vault.memory.check(baseline=baseline)["problems"] == []


@pytest.mark.parametrize(
    ("source", "destination"),
    [("guide/b.md", "other name.md"), ("guide/a.md", "deep/er/c.md"), ("guide", "manual/the parts")],
)
def test_a_baseline_holds_after_a_move_and_a_new_problem_still_counts(vault, source, destination):
    links = "[x](b.md#gone) [y](b.md#^lost) [z](b.md#L90) [w](../no.md) [v](B.md)\n"
    baseline = vault.write({"guide/a.md": links, "guide/b.md": "# B\n", "kept.md": "# Kept\n"}).memory.check()
    assert len(baseline["problems"]) >= 4
    vault.memory.mv(source, destination)
    assert vault.memory.check(baseline=baseline)["problems"] == []
    vault.write({"new.md": "[x](kept.md#gone)\n"})
    assert [problem["file"] for problem in vault.memory.check(baseline=baseline)["problems"]] == ["new.md"]


@pytest.mark.parametrize("destination", ["./a.md", "new home/a.md"])
def test_a_baseline_holds_after_a_move_out_of_a_folder_with_a_space(vault, destination):
    baseline = vault.write({"my notes/a.md": "[x](gone.md) ![y](my%20pictures/p.png)\n"}).memory.check()
    assert len(baseline["problems"]) == 2
    vault.memory.mv("my notes/a.md", destination)
    assert vault.memory.check(baseline=baseline)["problems"] == []
    vault.write({destination: "[x](my%20notes/all%20gone.md)\n"})
    assert len(vault.memory.check(baseline=baseline)["problems"]) == 1


def test_a_baseline_does_not_cover_the_same_fault_in_a_link_to_another_note(vault):
    baseline = vault.write({"a.md": "[x](b.md#gone)\n", "b.md": "# B\n", "c.md": "# C\n"}).memory.check()
    assert len(vault.write({"a.md": "[x](c.md#gone)\n"}).memory.check(baseline=baseline)["problems"]) == 1


def test_a_comment_or_a_pattern_silences_a_report(vault):
    lines = [
        "[x](1.md) <!-- remind-ignore -->",
        "[x](2.md)",
        "<!-- remind-ignore missing-note, wrong-case -->",
        "",
        "[x](3.md)",
        "[x](4.md) <!-- remind-ignore missing-heading -->",
        "[x](5.md) `<!-- remind-ignore -->`",
        "[x](made/6.md)",
    ]
    vault.write({"a.md": "\n".join(lines), "b.mdx": "{/* remind-ignore-file */}\n\nText.\n\n[x](7.md)"})
    assert [line for line, _ in places(vault.configure(links={"ignore": ["made/*"]}))] == [2, 6, 7]


def test_fix_applies_what_has_one_sure_answer_as_one_snapshot(vault):
    before = "#\u00a0Title\r\n\r\n[x](B.md#Mill%20race) [x](far.md) [x](twin.md) [x](gone.md)\r\n"
    others = {"docs/b.md": "## Mill race", "docs/x/far.md": "", "docs/x/twin.md": "", "docs/y/twin.md": ""}
    snapshot = vault.save({"mkdocs.yml": "", "docs/a.md": before} | others)
    done = vault.shell("check", "--fix")
    assert done.returncode == 1 and "fixed 4 problems in docs/a.md" in done.stdout
    assert vault.read("docs/a.md") == "# Title\r\n\r\n[x](b.md#mill-race) [x](x/far.md) [x](twin.md) [x](gone.md)\r\n"
    assert vault.memory.snapshots()["head"] == snapshot + 1


def test_unused_definitions_are_hints_and_foams_are_used(vault):
    text = "[[b]] [used]\n\n[b]: b.md\n[used]: b.md\n[spare]: b.md\n[//]: # (a comment)\n\n[^spare]: Text."
    vault.write({"a.md": text, "b.md": ""})
    assert places(vault) == [(5, "unused-definition"), (8, "unused-definition")]
    assert vault.memory.check()["status"] == "pass"


def test_a_note_that_is_not_written_yet_fails_a_repository_and_no_vault(vault):
    vault.write({"a.md": "[[later]]"})
    assert [vault.memory.check(fail_on=least)["status"] for least in (None, "information")] == ["pass", "fail"]
    vault.git("init")
    assert vault.memory.check()["status"] == "fail"
    assert vault.write({".obsidian/app.json": {}}).memory.check()["status"] == "pass"


def test_stale_says_that_a_shallow_clone_cannot_answer(vault, tmp_path):
    vault.git("init")
    for text in ("one", "two"):
        vault.write({"a.md": text}).git("add", ".")
        vault.git("commit", "-m", text)
    vault.git("clone", "--depth=1", vault.root.as_uri(), str(tmp_path / "clone"))
    done = vault.shell("check", "--stale", cwd=tmp_path / "clone")
    assert done.returncode and "git fetch --unshallow" in done.stderr


def test_pre_commit_installs_the_hook_and_stops_a_commit_that_breaks_another_note(vault, tmp_path):
    tools = REPOSITORY / ".tools"
    pre_commit = shutil.which(tools / "sites/python/bin/pre-commit")
    if pre_commit is None:
        give_up = pytest.fail if os.environ.get("REMIND_LS_REQUIRE_PROGRAMS") else pytest.skip
        give_up("pre-commit is not installed; source .ci/editors and .ci/sites")
    ours = type(vault)(tmp_path / "remind-ls")
    shutil.copytree(REPOSITORY / "remind_ls", ours.root / "remind_ls", ignore=shutil.ignore_patterns("__pycache__"))
    ours.write(
        {name: (REPOSITORY / name).read_bytes() for name in (".pre-commit-hooks.yaml", "pyproject.toml", "README.md")}
    )
    config = {"repos": [{"repo": str(ours.root), "rev": "v1", "hooks": [{"id": "remind-check"}]}]}
    vault.write({".pre-commit-config.yaml": config, "a.md": "[x](b.md#part)", "b.md": "## Part"})
    for repository in (ours, vault):
        for command in ("init", "add .", "commit -m first", "tag v1"):
            repository.git(*command.split())

    def run():
        offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tools / "wheels"), "PIP_COMPILE": "0"}
        options = {"cwd": vault.root, "env": os.environ | offline, "capture_output": True, "text": True}
        return subprocess.run([pre_commit, "run"], check=False, **options)

    done = run()
    assert done.returncode == 0, done.stdout
    vault.write({"b.md": "## Other"}).git("add", "b.md")
    done = run()
    assert done.returncode == 1 and "a.md:1:1: warning: There is no heading part" in done.stdout
