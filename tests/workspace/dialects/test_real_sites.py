"""Six real sites. Every report on them was read, and a fault is planted in links of each form that they use."""

import posixpath
import random
from collections import Counter, defaultdict

import pytest

from remind_ls.notes.changes import Replacement, applied
from remind_ls.syntax.markdown.destinations import parts_of
from remind_ls.syntax.markdown.marks import Piece
from remind_ls.workspace.buffers.view import View
from tests.support import data
from tests.support.vault import Vault

REPORTS = {
    # Its page on code blocks is empty in the archive, which makes 14 of the missing headings.
    "mkdocs-material": {
        "duplicate-label": 6,
        "missing-attachment": 1,
        "missing-heading": 19,
        "missing-label": 1,
        "missing-note": 1,
        "unused-definition": 37,
    },
    "vite": {"missing-attachment": 2, "missing-heading": 18},
    "redux-toolkit": {"missing-attachment": 8},
    # The heading is a label of another project. The `conf.py` that says so is empty in the archive.
    "myst-parser": {"missing-heading": 1, "unused-definition": 15},
    "jekyll": {"indirect-path": 2, "missing-attachment": 1, "unused-definition": 4},
    "hugo-docs": {"missing-label": 3},
}


@pytest.fixture(scope="module")
def unpacked():
    return {}


@pytest.fixture
def site(request, shared_data, tmp_path_factory, unpacked):
    if not unpacked:
        unpacked["sites"] = data.unpack("sites", tmp_path_factory.mktemp("sites"))
    vault = Vault(unpacked["sites"] / request.param)
    vault.git("init")
    if request.param == "hugo-docs":
        vault.configure(links={"ignore": ["g"]})  # Its own way to link to its glossary.
    yield vault
    vault.close()


def links_by_form(vault):
    vault.memory.compile()
    view = View(vault.workspace)
    forms = defaultdict(list)
    for path in vault.workspace.store.files.present():
        note = view.note(path) if view.dialects.site_of(path) else None
        for written in note.links if note else ():
            index, link, destination = written
            target = view.resolve(destination, path) if destination and link.has_target and not link.quiet else None
            if target and target.place:
                parts = parts_of(link)
                suffix = posixpath.splitext(parts.name.text)[1]
                form = link.style, link.form, link.embed, target.rule, parts.name.text[:1] == "/", suffix
                if parts.name.text.strip("./"):
                    end = parts.name.start + len(parts.name.text.removesuffix(suffix).rstrip("/"))
                    forms[*form, "name"].append((path, written, note.span_of(index, Piece("", end))))
                if parts.fragment.text and target.path.endswith((".md", ".mdx")):
                    forms[*form, "fragment"].append((path, written, note.span_of(index, Piece("", parts.fragment.end))))
    return view, forms


@pytest.mark.parametrize("site", REPORTS, indirect=True)
def test_only_the_known_reports_are_raised_and_each_planted_fault_is_found(site):
    known = site.memory.check()["problems"]
    assert Counter(problem["code"] for problem in known) == REPORTS[site.root.name]

    view, forms = links_by_form(site)
    chance = random.Random(15)
    planted = {}
    for links in forms.values():
        path, written, span = chance.choice(links)
        planted[path, view.note(path).link_span(written).start.line + 1] = Replacement(span, "-planted")
    for path in {path for path, _ in planted}:
        site.write({path: str(applied(view.text(path), [edit for place, edit in planted.items() if place[0] == path]))})
    found = site.memory.check(baseline={"problems": known})["problems"]
    # Once its include is broken, the links of MyST's changelog are read as a plain note's.
    places = {(problem["file"], problem["line"]) for problem in found if problem["file"] != "CHANGELOG.md"}
    assert len(planted) >= 10 and places == planted.keys()
