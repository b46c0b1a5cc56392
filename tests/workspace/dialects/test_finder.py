import os

import pytest

from remind_ls.workspace.dialects.finder import find_dialects
from tests.support.vault import until

VITEPRESS = "export default defineConfig({ srcDir: 'src', base: '/mill/', title: name() })"


def described(vault):
    (sites,) = (check for check in vault.memory.doctor()["checks"] if check["name"] == "sites")
    return sites["detail"]


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"mkdocs.yml": "docs_dir: book\nsite_url: https://a.org/b"}, "mkdocs in ./: pages book/ at /, base /b/"),
        ({"a/b/mkdocs.yml": "INHERIT: ../base.yml", "a/base.yml": "docs_dir: x"}, "mkdocs in a/b/: pages a/b/x/ at /"),
        ({"docs/.vitepress/config.mts": VITEPRESS}, "pages docs/src/ at /, assets docs/src/public/ at /, base /mill/"),
        ({"website/docusaurus.config.ts": "", "docs/a.md": ""}, "docusaurus in website/: pages docs/ at /docs/"),
        ({"docs/conf.py": "", "docs/index.md": ""}, "sphinx in docs/: pages docs/ at /"),
        ({"config.toml": "contentDir = 'text'", "content/a.md": "", "layouts/a": ""}, "hugo in ./: pages text/ at /"),
        ({"web/config/_default/hugo.yaml": ""}, "hugo in web/: pages web/content/ at /"),
        ({"config/app/config.toml": "", "themes/oak/hugo.toml": ""}, "none found"),
        ({"docs/_config.yml": "baseurl: /b"}, "jekyll in docs/: pages docs/ at /, base /b/"),
        ({"book.toml": "[book]\nsrc = 'text'"}, "mdbook in ./: pages text/ at /"),
        ({"config.toml": "", "conf.py": "", "_config.yml": "", "_toc.yml": ""}, "none found"),
        ({"mkdocs.yml": "docs_dir: ../../elsewhere"}, "none found"),
        ({"mkdocs.yml": "nav: [unclosed"}, "mkdocs.yml was not read: while parsing"),
    ],
)
def test_doctor_says_what_was_found(vault, files, found):
    assert found in described(vault.write(files))


def test_a_script_is_never_run(vault):
    vault.write({"conf.py": "open('ran', 'w')\nextensions = ['myst_parser', *more()]", "index.md": ""})
    assert "sphinx" in described(vault) and not (vault.root / "ran").exists()


def test_settings_behind_a_symlink_are_not_read(vault, tmp_path):
    (tmp_path / "outside.yml").write_text("docs_dir: secret")
    os.symlink(tmp_path / "outside.yml", vault.root / "mkdocs.yml")
    assert "it is a symlink" in described(vault) and "secret" not in described(vault)


def test_a_setting_overrides_each_guess(vault):
    vault.write({"mkdocs.yml": "", "text/a.md": "[x](/b/v2/c/) ![x](/b/pic.png)", "text/c.md": "", "art/pic.png": ""})
    site = {"generator": "hugo", "pages": {"text": "/v2/"}, "assets": {"art": "/"}, "base": "/b/"}
    assert described(vault.configure(links={"sites": [site]})) == (
        "hugo in ./: pages text/ at /v2/, assets art/ at /, base /b/"
    )
    assert vault.memory.check()["problems"] == []
    assert "none found" in described(vault.configure(links={"sites": [{"generator": "none"}]}))


def test_the_innermost_folder_governs_and_plain_notes_lie_beside_sites(vault):
    markers = ["dendron.yml", "a/book.toml", "a/src/b/mkdocs.yml"]
    dialects = find_dialects(vault.write(dict.fromkeys(markers, "")).root, markers)
    paths = ("x.md", "a/x.md", "a/srcs/x.md", "a/src/x.md", "a/src/b/docs/x.md", ".github/x.md")
    assert [dialects.of(path).name for path in paths] == ["dendron", "dendron", "dendron", "mdbook", "mkdocs", "plain"]


@pytest.mark.parametrize("marker", ["book.toml", "dendron.yml", "none.toml"])
def test_a_link_to_a_built_page_follows_its_note_with_or_without_the_books_marker(vault, marker):
    vault.write({marker: "", "src/a.md": "[b](b.html#part)\n", "src/b.md": "## Part\n"})
    vault.memory.mv("src/b.md", "src/c.md")
    assert vault.files()["src/a.md"] == b"[b](c.html#part)\n"


def test_unchanged_notes_are_compiled_and_resolved_again_when_a_site_comes_and_goes(vault):
    def backlinks():
        return len(vault.memory.backlinks("web/docs/b.md")["links"])

    vault.write({"web/docs/a.md": "!!! note\n\n    [x](b.md) [y](/b/)\n", "web/docs/b.md": ""})
    assert backlinks() == 0
    vault.write({"web/mkdocs.yml": ""})
    assert backlinks() == 2
    vault.write({"web/mkdocs.yml": "site_url: https://example.org/base/"})
    assert backlinks() == 1
    (vault.root / "web/mkdocs.yml").unlink()
    assert backlinks() == 0


def test_a_server_takes_a_new_site_into_its_open_notes(vault, editor):
    vault.write({"web/docs/a.md": "!!! note\n\n    [x](gone.md)\n"})
    (client := editor()).open("web/docs/a.md")
    assert client.wait_for_diagnostics("web/docs/a.md") == []
    vault.write({"web/mkdocs.yml": ""})
    (problem,) = until(lambda: client.wait_for_diagnostics("web/docs/a.md", bool))
    assert problem["code"] == "missing-note"
