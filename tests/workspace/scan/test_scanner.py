import os
import shutil

import pytest

from remind_ls.workspace.compile import reader
from remind_ls.workspace.locations import Root, find_root
from tests.support.caps import huge_file, needs_caps, run_capped
from tests.support.vault import Vault


def indexed(vault, *names):
    vault.write(dict.fromkeys(names, "Text.\n"))
    return [node.path for node in vault.nodes()]


def test_ignore_rules(vault):
    vault.write(
        {
            ".gitignore": "\ufeffbuild/\r\n*.tmp.md\r\n/top.md\r\nkept.md\r\n",
            "sub/.gitignore": "!fine.tmp.md\nlocal.md\n",
            ".remindb/ignore": "# comment\ndrafts/**\n!kept.md\n!node_modules/\n",
        }
    )
    ignored = ["build/a.md", "a.tmp.md", "top.md", "sub/local.md", "drafts/x/a.md", "node_modules/a.md", ".trash/a.md"]
    wanted = ["LOUD.MD", "kept.md", "local.md", "long.markdown", "sub/fine.tmp.md", "sub/top.md"]
    assert indexed(vault, *ignored, "._a.md", "a.txt", *wanted) == wanted


def test_a_changed_rule_takes_notes_out_and_brings_them_back_with_their_ids(vault):
    first = vault.write({"a.md": "Text.\n"}).ids()
    assert vault.write({".remindb/ignore": "a.md\n"}).ids() == {}
    assert vault.write({".remindb/ignore": ""}).ids() == first


def test_bad_files_are_named_and_stop_no_other(vault):
    vault.write({"good.md": "Text.\n", "picture.md": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "empty.md": ""})
    with open(vault.root / "huge.md", "wb") as huge:
        huge.truncate(20 * 2**20 + 1)
    assert vault.memory.compile()["problems"] == [
        "huge.md was skipped: it is over 20 MB (compile.max_file_size)",
        "picture.md was skipped: it is not valid UTF-8 at line 1; save it as UTF-8",
    ]
    assert indexed(vault) == ["good.md"]
    assert indexed(vault, "huge.md", "picture.md") == ["good.md", "huge.md", "picture.md"]
    assert vault.memory.stats()["problems"] == []


@pytest.mark.skipif(not hasattr(os, "uname") or os.uname().sysname != "Linux", reason="needs Linux's file names")
def test_odd_entries_are_passed_over(vault, tmp_path):
    (tmp_path / "secret.md").write_text("Secret.\n")
    (vault.root / "out.md").symlink_to(tmp_path / "secret.md")
    (vault.root / "loop").symlink_to(vault.root)
    (vault.root / "self.md").symlink_to("self.md")
    (vault.root / "dangling.md").symlink_to("nothing.md")
    (vault.root / "same.md").symlink_to("a.md")
    os.mkfifo(vault.root / "pipe.md")
    (vault.root / os.fsdecode(b"caf\xe9.md")).write_text("Text.\n")
    assert indexed(vault, "a.md", "folder.md/b.md") == ["a.md", "folder.md/b.md", "same.md"]
    problems = "\n".join(vault.memory.compile()["problems"])
    assert "caf\ufffd.md was skipped: its name is not UTF-8" in problems
    assert "out.md was skipped: it links out of the root" in problems


def test_an_unreadable_note_keeps_its_nodes(vault, monkeypatch):
    first = vault.write({"a.md": "Text.\n"}).ids()

    def denied(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(reader, "read_limited", denied)  # Permissions do not stop root.
    assert vault.write({"a.md": "Other text.\n"}).ids() == first
    assert vault.memory.stats()["problems"] == ["a.md was skipped: Permission denied"]


def test_an_online_only_note_keeps_its_nodes(vault):
    first = vault.write({"a.md": "Text.\n"}).ids()
    (vault.root / "a.md").rename(vault.root / ".a.md.icloud")
    assert vault.ids() == first


def test_a_root_that_is_unmounted_loses_nothing(vault):
    vault.save({"a.md": "Text.\n"})
    shutil.rmtree(vault.root)
    assert vault.memory.stats()["nodes"]["total"] == 1


def test_opening_a_folder_writes_nothing_in_it(vault):
    vault.write({"a.md": "Text.\n"}).memory.search("text")
    assert os.listdir(vault.root) == ["a.md"]


def test_the_root_is_the_nearest_marked_folder_and_never_home(vault, home):
    vault.write({".git/HEAD": "", "docs/.obsidian/app.json": "", "docs/a/b.md": "", "src/c.md": ""})
    assert find_root(vault.root / "docs" / "a") == Root(vault.root / "docs")
    assert find_root(vault.root / "src", lone_file=True) == Root(vault.root)
    (home.parent / ".git").mkdir()
    assert find_root(home) == Root(home)
    assert find_root(home, lone_file=True) == Root(home, shallow=True)
    assert find_root(home.parent) == Root(home.parent, shallow=True)


BUILD_FOLDERS = ["Pods/a.md", "dist/a.md", "target/a.md", "vendor/a.md", "venv/a.md"]


@pytest.mark.parametrize("markers", [[], [".git/HEAD"], [".git/HEAD", "Makefile", ".obsidian/app.json"]])
def test_a_writers_folder_may_have_the_name_of_a_build_folder(vault, markers):
    assert indexed(vault, *markers, *BUILD_FOLDERS, "node_modules/a.md") == BUILD_FOLDERS


def test_a_build_folder_is_known_by_its_manifest_or_by_its_place_in_a_code_repository(vault):
    built = [*BUILD_FOLDERS, "crate/target/a.md", "tools/venv/a.md"]
    markers = [".git/HEAD", "Makefile", "crate/Cargo.toml", "tools/venv/pyvenv.cfg"]
    assert indexed(vault, *markers, *built, "docs/vendor/a.md") == ["docs/vendor/a.md"]
    vault.write({".remindb/ignore": "!crate/target/\n"})
    assert "crate/target/a.md" in indexed(vault)


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
@pytest.mark.parametrize("target", [".env", "local.md", "private/keys.txt", ".git/config", "node_modules/a.md"])
def test_a_symlink_does_not_show_a_hidden_or_ignored_file(vault, target):
    vault.write({".gitignore": "local.md\nprivate/\n", target: "Wombat.\n"})
    (vault.root / "notes.md").symlink_to(target)
    (vault.root / "indirect.json").symlink_to("notes.md")
    assert vault.nodes() == []
    assert "notes.md was skipped: it links to a hidden or ignored file" in str(vault.memory.compile()["problems"])


def test_gits_other_exclude_files_count(vault, program, home):
    program("git")
    vault.git("init")
    Vault(home.parent).write({"git/ignore": "everywhere.md\nwanted.md\n", "mine": "configured.md\n"})
    vault.write({".git/info/exclude": "here.md\n", ".gitignore": "!wanted.md\n"})
    names = ["configured.md", "everywhere.md", "here.md", "sub/here.md", "wanted.md"]
    assert indexed(vault, *names) == ["configured.md", "wanted.md"]
    vault.git("config", "--global", "core.excludesFile", "~/mine")
    assert indexed(vault) == ["everywhere.md", "wanted.md"]
    assert not vault.workspace.would_list("sub/configured.md")


def test_gits_excludes_hide_no_file_that_git_tracks(vault, program, home):
    program("git")
    vault.write({"NOTES.md": "Text.\n", "local/shared.md": "Text.\n"}).git("init")
    vault.git("add", ".")
    Vault(home.parent).write({"git/ignore": "NOTES.md\nlocal/\n"})
    assert indexed(vault, "sub/NOTES.md", "local/mine.md") == ["NOTES.md", "local/shared.md"]


def test_a_worktree_and_a_nested_repository_have_their_excludes(vault, program):
    program("git")
    inner = Vault(vault.root / "main").write({"a.md": "Text.\n"})
    inner.git("init"), inner.git("add", "."), inner.git("commit", "-m", "one")
    inner.git("worktree", "add", "../side")
    inner.write({".git/info/exclude": "local.md\n"})
    assert indexed(vault, "local.md", "main/local.md", "side/local.md") == ["local.md", "main/a.md", "side/a.md"]


@pytest.mark.parametrize(
    ("rules", "listed"), [("local.md\n/docs/top.md\n", ["a.md"]), ("docs/\n", ["a.md", "local.md", "top.md"])]
)
def test_the_rules_above_the_root_count_unless_they_ignore_the_root(vault, program, rules, listed):
    program("git")
    vault.write({".gitignore": rules}).git("init")
    docs = Vault(vault.root / "docs")
    assert indexed(docs, "a.md", "local.md", "top.md") == listed
    docs.close()


@needs_caps
@pytest.mark.parametrize("name", [".gitignore", "sub/.ignore", ".remindb/ignore", ".remindb/pinned"])
@pytest.mark.parametrize("cause", ["it is not a regular file", "it is over 1 MB"])
def test_an_endless_or_huge_file_of_patterns_is_named_and_passed_over(vault, name, cause):
    vault.write({"a.md": "Quince.\n"})
    (path := vault.root / name).parent.mkdir(exist_ok=True)
    huge_file(path) if "MB" in cause else path.symlink_to("/dev/zero")
    done = run_capped("search", "quince", cwd=vault.root)
    assert "a.md" in done.stdout and cause in done.stderr and name in done.stderr
