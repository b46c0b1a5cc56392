"""A check with no index reports exactly what one with the index does."""

import random

import pytest

from remind_ls.notebook import check
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.links import survey
from remind_ls.workspace.links.survey import surveyed
from tests.lsp.test_link_cases import CASES
from tests.support import data, drift
from tests.support.sites import GENERATORS, source_of
from tests.support.vault import Vault
from tests.workspace.compile.test_compiler import NAMES, PIECES, change_something, index_of
from tests.workspace.dialects.test_dialect import SITES

KINDS = ["file", "route", "redirect", "label", "heading", "page heading", "alias", "title", "slug", "folder", "note id"]
OTHER_FILES = {
    ".remindb/config.json": {"compile": {"max_file_size": 5000}},
    "page.html": '<h1 id="top">One</h1><p><a href="a.md#one">a</a> <a href="sub/c.md">c</a></p>',
    "values.json": '{"One": [1, 2]}',
    "broken.json": "{",
    "latin.md": b"# Caf\xe9\n",
    "large.md": "# Two\n" * 1000,
    "p.png": "",
}
MORE_PIECES = ["[[latin#X]] ", "[x](large.md#two) ", "[x](page.html#top) ", "[x](c.md) ", "![x](P.png) ", "[[gone]] "]
MORE_PIECES += ['\n--8<-- "sub/c.md"\n', "[x](values.json#L9) ", "[y][r] ", "[[Programming]] ", "[x](#Two) "]


def has_index(vault):
    return bool(vault.workspace.store.history.head_id())


def answers(view):
    paths = sorted(view.store.files.present())
    return {
        "names": {path: view.names(path) for path in paths},
        "by kind": sorted(view.all_named(KINDS)),
        "outlines": {path: view.outline(path) for path in paths},
        "includers": {path: view.includers(path) for path in paths},
        "latest": [sorted(map(tuple, view.latest_links(limit))) for limit in (7, 300)],
        "problems": view.store.files.problems(),
    }


def same_both_ways(vault, **options):
    """The problems."""
    with surveyed(vault.workspace) as view:
        early = answers(view)
    result = vault.memory.check(orphans=True, **options)
    assert not has_index(vault)
    vault.memory.compile()
    assert has_index(vault) and result == vault.memory.check(orphans=True, **options)
    assert early == answers(View(vault.workspace))
    return result["problems"]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_cases(vault, case):
    same_both_ways(vault.write(case["files"]))


@pytest.mark.parametrize("name", SITES)
def test_sites_with_broken_links(vault, name):
    assert same_both_ways(vault.write(SITES[name]))


@pytest.mark.parametrize("name", GENERATORS)
def test_sites_with_links_in_every_form(vault, name):
    same_both_ways(vault.write(source_of(GENERATORS[name])))


@pytest.mark.parametrize("seed", range(300 if data.LONG_RUN else 20))
def test_random_notes_beside_a_site_and_files_that_cannot_be_read(vault, seed):
    chance = random.Random(seed)
    notes = {name: "".join(chance.choices(PIECES + MORE_PIECES, k=60)) for name in NAMES}
    site = {"mkdocs.yml": f"docs_dir: {chance.choice(['sub', 'deep'])}\nnav: [a.md, gone.md]"}
    vault.write(notes | OTHER_FILES | (site if seed % 2 else {}) | ({".github/CODEOWNERS": ""} if seed % 3 else {}))
    vault.memory.check()  # What an earlier one has left must not count.
    vault.write({chance.choice(NAMES): "".join(chance.choices(PIECES, k=60)), "new.md": "[[a]]"})
    (vault.root / "p.png").rename(vault.root / chance.choice(["p.png", "q.png"]))
    assert same_both_ways(vault)


@pytest.mark.parametrize("name", ["mkdocs-material", "vite", "redux-toolkit", "myst-parser", "jekyll", "hugo-docs"])
def test_real_sites(shared_data, tmp_path, name):
    site = Vault(data.unpack("sites", tmp_path) / name)
    assert same_both_ways(site)
    site.close()


@pytest.mark.parametrize("name", ["obsidian-help", "foam-docs", "rust-book"])
def test_real_vaults(real_vault, name):
    assert same_both_ways(real_vault(name))


def test_a_link_finds_a_node_by_the_id_that_it_will_get(vault, tmp_path):
    other = Vault(tmp_path / "other").write(files := {"a.md": "# Plan\n\nSow peas.\n"})
    known = other.id("peas")
    other.close()
    problems = same_both_ways(vault.write(files | {"b.md": f"[[{known}]] [[x; id={known}]]\n\n[[x; id=00000000000]]"}))
    assert [(problem["line"], problem["code"]) for problem in problems] == [(3, "missing-block")]


def test_a_fresh_clone_reports_on_shared_episodes(vault, program, tmp_path):
    program("git")
    drift.said(drift.start(vault), "100 calls", "file:src/limits.py")
    vault.memory.share()
    drift.commit(vault, {"src/limits.py": "x = 1\n"}).git("clone", ".", str(tmp_path / "clone"))
    clone = Vault(tmp_path / "clone")
    assert "changed-code" in [problem["code"] for problem in same_both_ways(clone)]
    clone.close()


@pytest.mark.parametrize("seed", range(5))
def test_the_compile_after_a_survey_is_like_any_first(vault, tmp_path, seed):
    chance = random.Random(seed)
    vault.write({name: "".join(chance.choices(PIECES, k=40)) for name in NAMES}).memory.check()
    for _ in range(6):
        change_something(vault, chance)
    fresh = Vault(tmp_path / "fresh").write(vault.files())
    assert index_of(vault) == index_of(fresh) and vault.ids() == fresh.ids()
    assert vault.workspace.store.history.head_id() == 1
    fresh.close()


def test_paths_are_surveyed_once_and_then_get_an_index(vault):
    vault.write({"docs/a.md": "[x](gone.md)", "b.md": "[x](gone.md)", "page.html": "<p>x</p>"})
    first = vault.memory.check(paths=["docs", "page.html"])
    assert len(first["problems"]) == 1 and not has_index(vault)
    assert vault.memory.check(paths=["docs", "page.html"]) == first and has_index(vault)


PRIVATE = "---\nprivate: true\n---\nThe key to the shed lies under the third flower pot.\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": PRIVATE, "a (conflicted copy 2024-05-01).md": "Older."},
        {"a.md": PRIVATE[22:], "a-ada.md": PRIVATE[22:], ".remindb/config.json": {"agents": {"exclude": ["a.md"]}}},
    ],
)
def test_inherited_privacy_takes_the_index(vault, files):
    assert [problem["code"] for problem in vault.write(files).memory.check()["problems"]] == ["private-origin"]


def test_an_agent_learns_nothing_of_a_private_note(vault):
    vault.write({"a.md": PRIVATE + "[x](gone.md)", "b.md": "[[a]]"})
    result = check.check(Session(vault.workspace, for_agent=True))
    assert [(problem["file"], problem["code"]) for problem in result["problems"]] == [("b.md", "unwritten-note")]


def test_a_note_can_be_named_by_its_alias(vault):
    assert vault.write({"a.md": "---\naliases: [nick]\n---\n[x](gone.md)"}).memory.check("nick")["problems"]


def test_a_note_that_has_gone_since_the_last_survey_is_missed(vault):
    assert not vault.write({"a.md": "[x](b.md)", "b.md": ""}).memory.check()["problems"]
    (vault.root / "b.md").unlink()
    assert [problem["code"] for problem in vault.memory.check()["problems"]] == ["missing-note"]


@pytest.mark.parametrize("limit", ["_MOST_FILES", "_MOST_BYTES"])
def test_too_much_to_hold_takes_the_index(vault, monkeypatch, limit):
    monkeypatch.setattr(survey, limit, 1)
    assert vault.write({"a.md": "[x](gone.md)", "b.md": ""}).memory.check()["problems"] and has_index(vault)
