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
