import re

import pytest

from remind_ls.notes.completion.candidates import complete
from remind_ls.notes.refactor.rename import renaming_at
from remind_ls.syntax.markdown.outline import AnchorRules
from remind_ls.workspace.links.dialects import DENDRON, MDBOOK, PLAIN, Dialect, Dialects, find_dialects
from tests.support.cursor import changed, load

# Unlike any that is built in, so that nothing can be right about it without asking it.
SITE = Dialect(
    "site",
    anchors=AnchorRules(slug=lambda text: re.sub(r"\W+", "_", text.lower()), is_strict=True),
    page_suffix=".html",
)
PAGES = {"site/mill.md": "## Grain & chaff\n", "plain/mill.md": "## Grain & chaff\n"}


@pytest.fixture
def with_site(vault):
    vault.workspace.dialects = Dialects({"site": SITE})
    return vault


@pytest.mark.parametrize(("marker", "dialect"), [("book.toml", MDBOOK), ("dendron.yml", DENDRON), ("a.toml", PLAIN)])
def test_a_marker_chooses_the_dialect(vault, marker, dialect):
    assert find_dialects(vault.write({marker: ""}).root).of("deep/down/a.md") == dialect


def test_the_innermost_folder_governs():
    dialects = Dialects({"": DENDRON, "docs/book": MDBOOK})
    paths = ("a.md", "docs/a.md", "docs/booklet/a.md", "docs/book/a.md", "docs/book/src/a.md")
    assert [dialects.of(path) for path in paths] == [DENDRON, DENDRON, DENDRON, MDBOOK, MDBOOK]


@pytest.mark.parametrize("marker", ["book.toml", "dendron.yml", "none.toml"])
def test_a_link_to_a_built_page_follows_its_note_with_or_without_the_books_marker(vault, marker):
    vault.write({marker: "", "src/a.md": "[b](b.html#part)\n", "src/b.md": "## Part\n"})
    vault.memory.mv("src/b.md", "src/c.md")
    assert vault.files()["src/a.md"] == b"[b](c.html#part)\n"


def test_a_link_is_checked_by_the_anchor_rules_of_the_note_that_it_reaches(with_site):
    fragments = ("grain_chaff", "grain--chaff", "Grain_Chaff")
    links = [f"[x]({path}#{fragment})" for path in PAGES for fragment in fragments]
    problems = with_site.write(PAGES | {"a.md": "\n".join(links)}).memory.check()["problems"]
    assert [problem["message"] for problem in problems] == [
        "There is no heading grain--chaff in site/mill.md.",
        "There is no heading Grain_Chaff in site/mill.md.",
    ]


@pytest.mark.parametrize(("path", "slug"), [("site/mill.md", "grain_chaff"), ("plain/mill.md", "grain--chaff")])
def test_completion_writes_the_dialects_slug(with_site, path, slug):
    at = load(with_site, PAGES | {"a.md": f"[x]({path}#‸)"})
    assert [suggestion.text for suggestion in complete(at.view, at.path, at.span.start)] == [slug]


def test_a_rename_writes_the_dialects_slug(with_site):
    at = load(with_site, {"site/mill.md": "## Gr‸ain\n", "site/a.md": "[x](mill.html#grain)\n"})
    changes = renaming_at(at.view, at.path, at.span.start).plan("Oats & rye")
    assert changed(with_site, at, changes)["site/a.md"] == "[x](mill.html#oats_rye)\n"


def test_unchanged_notes_are_compiled_and_resolved_again_under_another_dialect(vault):
    def targets():
        vault.memory.compile()
        store = vault.workspace.store
        rows = store.relations.into_file(store.files.get("site/mill.md").id)
        return sorted(row.target.name for row in rows if row.target.kind == "heading")

    vault.write({"site/mill.md": "## Grain\n\n## Chaff\n", "a.md": "[[site/mill#Grain]] [[text|site/mill#chaff]]\n"})
    assert targets() == ["Grain"]
    vault.workspace.dialects = Dialects({"site": SITE})
    assert targets() == []
    vault.workspace.dialects = Dialects({"": DENDRON})
    assert targets() == ["Chaff", "Grain"]
