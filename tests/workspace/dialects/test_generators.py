"""The generators are the oracle: our routes and anchors are those of the HTML that they build."""

import os
import posixpath
import random
import shutil
import subprocess
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from remind_ls.notes.refactor.rename import renaming_at
from remind_ls.text.positions import Point
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.dialects.ways import Way
from tests.support.data import LONG_RUN, REPOSITORY
from tests.support.sites import GENERATORS, HEADINGS, PAGES, BuiltPage, source_of

INSTALLED = Path(os.environ.get("REMIND_LS_TEST_SITES") or REPOSITORY / ".tools" / "sites")
FOLDERS = ("", "guide/", "guide/deep/", "barn/", "barn/loft/")


@pytest.fixture(params=GENERATORS)
def generator(request):
    chosen = GENERATORS[request.param]
    if not (chosen.in_ci or LONG_RUN):
        pytest.skip("this generator runs in the long mode")
    program = shutil.which(INSTALLED / chosen.program) or shutil.which(chosen.program)
    if program is None:
        give_up = pytest.fail if os.environ.get("REMIND_LS_REQUIRE_PROGRAMS") else pytest.skip
        give_up(f"{request.param} is not installed; `source .ci/sites` does that")
    return chosen._replace(program=program)


def build(vault, generator, folder):
    """In a copy, so that nothing that the build makes gets into the workspace."""
    shutil.copytree(vault.root, folder)
    modules = [parent for parent in Path(generator.program).parents if parent.name == "node_modules"]
    if modules:
        (folder / "node_modules").symlink_to(modules[0])
    command = [generator.program, *generator.arguments.split()]
    environment = os.environ | {
        "NO_UPDATE_NOTIFIER": "1",
        "DOCUSAURUS_NO_PERSISTENT_CACHE": "true",
        "LC_ALL": "C.UTF-8",
    }
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "out"


def compare(vault, generator, out):
    assert vault.memory.check()["problems"] == []
    vault.memory.compile()  # A first check builds no index.
    view = View(vault.workspace)
    (site,) = view.dialects.sites

    @cache
    def page_at(route):
        files = (out / route, out / route / "index.html", out / f"{route}.html")
        found = [file for file in files if file.is_file()]
        assert found, f"nothing was built at /{route}"
        return BuiltPage(found[0])

    followed = 0
    for path in vault.files("*.md*").keys() - {"src/SUMMARY.md"}:
        route = view.resolver.address_of(path, Way("route"))
        page = page_at(route)
        if "marker-" not in vault.read(path):
            continue
        outline = view.resolver.outline(path)
        sections = [heading for heading in outline.headings if heading.level == 2]
        if (
            site.name == "sphinx"
        ):  # It turns a link's slug into the id of the section, so the links below are the proof.
            assert len(sections) <= len(page.sections)
        else:
            assert {outline.slug_of(place) for place in outline.places if place.kind != "heading"} <= page.ids
            assert [[outline.slug_of(heading)] for heading in sections] == page.sections[: len(sections)]
        for address, text in page.links:
            kind, _, key = text.partition("-")
            if kind in ("to", "into") and key in PAGES:
                url = urlsplit(urljoin(site.base + route, address))
                assert url.path.startswith(site.base), (path, address)
                target = page_at(unquote(url.path).removeprefix(site.base))
                assert f"marker-{key}" in target.text, (path, address)
                assert unquote(url.fragment) in (target.sections[0] if kind == "into" else [""]), (path, address)
                followed += 1
    assert followed == sum(text.count(b"to-") for text in vault.files().values())


def rename_first_section(vault, path, name):
    view = View(vault.workspace)
    line = view.note(path).outline.headings[1].line
    changes = renaming_at(view, path, Point(line).after("## x")).plan(name)
    carry_out(vault.memory._session, view, changes, "rename")


def test_the_built_site_agrees_before_and_after_moves_and_renames(vault, generator, tmp_path):
    vault.write(source_of(generator))
    compare(vault, generator, build(vault, generator, tmp_path / "before"))

    chance = random.Random(15)
    paths = {key: generator.source + path for key, path in PAGES.items()}
    for step, key in enumerate(chance.sample(sorted(paths), len(paths))):
        new = f"{generator.source}{chance.choice(FOLDERS)}{key}-{step}.md"
        # An item of VitePress's sidebar cannot leave the base of its group.
        assert vault.memory.mv(paths[key], new)["unchecked"] in ([], ["docs/.vitepress/config.mjs"])
        paths[key] = new
        rename_first_section(vault, new, chance.choice(HEADINGS[:7]) + " again")
    folder = posixpath.dirname(max(paths.values(), key=lambda path: path.count("/")))
    vault.memory.mv(folder, generator.source + "moved")
    compare(vault, generator, build(vault, generator, tmp_path / "after"))
