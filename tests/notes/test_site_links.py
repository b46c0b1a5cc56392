"""Links of a site are written, by a move, a rename or a completion, as its generator reads them."""

import pytest

from remind_ls import RemindError
from remind_ls.notes.completion.candidates import complete
from remind_ls.notes.refactor.rename import renaming_at
from tests.support.cursor import changed, load

MKDOCS = {"mkdocs.yml": ""}
VITEPRESS = {".vitepress/config.ts": ""}
SPHINX = {"conf.py": "myst"}
HUGO = {"hugo.toml": ""}
JEKYLL = {"_config.yml": "permalink: pretty"}


def rename(vault, files, name):
    at = load(vault, files)
    return changed(vault, at, renaming_at(at.view, at.path, at.span.start).plan(name))


@pytest.mark.parametrize(
    ("site", "old", "new", "before", "after"),
    [
        (
            VITEPRESS,
            "b.md",
            "c/index.md",
            "[x](/b) [x](b.md) [x](./b.html)",
            "[x](/c/) [x](c/index.md) [x](./c/index.html)",
        ),
        (VITEPRESS, "b/index.md", "c d.md", "[x](/b/#top) [x](./b/)", "[x](/c%20d#top) [x](./c%20d)"),
        (VITEPRESS, "public/a.png", "public/art/b.png", "![x](/a.png)", "![x](/art/b.png)"),
        (VITEPRESS, "b.md", "c.md", "<!--@include: ./b.md{3,}-->", "<!--@include: ./c.md{3,}-->"),
        (JEKYLL, "b.md", "c d.md", "[x]: {% link b.md %}#top", "[x]: {% link c d.md %}#top"),
        (
            JEKYLL,
            "_posts/2020-01-02-a.md",
            "_posts/2020-01-03-b.md",
            "{% post_url 2020-01-02-a %}",
            "{% post_url 2020-01-03-b %}",
        ),
        (SPHINX, "p.png", "art/p.png", "```{image} p.png\n```", "```{image} art/p.png\n```"),
        ({".zk/config.toml": ""}, "k3x9-heap.md", "k3x9-pile.md", "[[k3x9]] [x](k3x9)", "[[k3x9]] [x](k3x9)"),
        ({".zk/config.toml": ""}, "k3x9-heap.md", "m2p7-heap.md", "[[k3x9]]", "[[m2p7]]"),
    ],
)
def test_a_move_keeps_each_links_spelling(vault, site, old, new, before, after):
    vault.write(site | {old: "", "a.md": before}).memory.mv(old, new)
    assert vault.read("a.md") == after


def test_a_name_that_would_end_its_tag_is_refused(vault):
    vault.write(HUGO | {"content/a.md": '{{< relref "b.md" >}}', "content/b.md": ""})
    with pytest.raises(RemindError, match="could not be named in the tag"):
        vault.memory.mv("content/b.md", 'content/b" >}}.md')


def test_a_site_that_moves_whole_keeps_its_links(vault):
    files = {
        "web/.vitepress/config.ts": "x = [{ text: 'B', link: '/b' }]",
        "web/a.md": "[x](/b) [x](b)",
        "web/b.md": "",
    }
    result = vault.write(files).memory.mv("web", "site")
    assert (result["links"], result["unchecked"], vault.memory.check()["problems"]) == ({}, [], [])


@pytest.mark.parametrize(
    ("heading", "renamed"),
    [
        ("## Ol‸d <Badge type='tip' /> {#own}", "## New <Badge type='tip' /> {#own}"),
        ('## <a id="own"></a> Ol‸d <!-- omit in toc --> ##', '## <a id="own"></a> New <!-- omit in toc --> ##'),
        ("## Ol‸d { .wide data-toc-label='Short' }", "## New { .wide data-toc-label='Short' }"),
        ("## Ol‸d ![tested](https://example.org/t.svg) ^own", "## New ![tested](https://example.org/t.svg) ^own"),
    ],
)
def test_a_headings_rename_keeps_what_is_not_its_text(vault, heading, renamed):
    assert rename(vault, MKDOCS | {"docs/a.md": heading}, "New") == {"docs/a.md": renamed}


def test_a_rename_writes_the_slug_of_the_site_that_it_reaches(vault):
    files = MKDOCS | {"docs/mill.md": "## Gr‸ain\n", "docs/a.md": "[x](../mill/#grain)\n"}
    assert rename(vault, files, "Grain & chaff")["docs/a.md"] == "[x](../mill/#grain-chaff)\n"


def test_a_label_is_renamed_from_a_link_in_every_spelling(vault):
    files = SPHINX | {"a.md": "{ref}`o‸ld` [x](#old) [x](old) {ref}`x <old>`", "b.md": "(old)=\n# B\n"}
    assert rename(vault, files, "new") == {
        "a.md": "{ref}`new` [x](#new) [x](new) {ref}`x <new>`",
        "b.md": "(new)=\n# B\n",
    }


@pytest.mark.parametrize(
    ("site", "folder", "typed", "offered"),
    [
        (MKDOCS, "docs/", "[x](guide/wheel.md#‸)", "grain-chaff"),
        ({}, "", "[x](guide/wheel.md#‸)", "grain--chaff"),
        (MKDOCS, "docs/", "!!! note\n\n    [x](whe‸)", "guide/wheel.md"),
        (VITEPRESS, "", "[x](/guide/wh‸)", "/guide/wheel"),
        (VITEPRESS, "", "[x](/guide/wheel#‸)", "grain-chaff"),
        (HUGO, "content/", "[x](whe‸)", "../guide/wheel/"),
        (HUGO, "content/", '[x]({{< relref "/guide/whe‸" >}})', "/guide/wheel.md"),
        (JEKYLL, "", "[x]({% link whe‸ %})", "guide/wheel.md"),
        (JEKYLL, "", "[x]({{ site.baseurl }}/guide/w‸)", "/guide/wheel/"),
        (SPHINX, "", "{doc}`whe‸`", "guide/wheel.md"),
        (SPHINX, "", "{ref}`the‸`", "the-label"),
    ],
)
def test_completion_writes_what_the_site_reads(vault, site, folder, typed, offered):
    at = load(vault, site | {f"{folder}guide/wheel.md": "(the-label)=\n## Grain & chaff\n", f"{folder}a.md": typed})
    assert [suggestion.text for suggestion in complete(at.view, at.path, at.span.start)] == [offered]


def test_a_route_and_a_line_of_code_have_their_hover(vault, editor):
    files = {"a.md": "[x](/b#part) [y](app.py#L2) [z](ignored.txt#L1)", "b.md": "## Part\n\nIts text."}
    vault.write(VITEPRESS | files | {"app.py": "one\ntwo\n", ".gitignore": "ignored.txt", "ignored.txt": "hidden"})
    (client := editor()).open("a.md")
    assert "Its text." in client.hover("a.md", "/b#part")
    assert "two" in client.hover("a.md", "app.py") and "one" not in client.hover("a.md", "app.py")
    assert "hidden" not in client.hover("a.md", "ignored.txt")
