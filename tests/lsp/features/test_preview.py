"""What the server tells a preview. vscode-client/test/unit/preview.test.mjs draws with such answers."""

import pytest

from remind_ls.notes.shown_page import BaseRunner, PageBuilder
from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.workspace.buffers.view import View

PLAN = "---\na: 1\n---\n# Plan\n\n## Budget\n\nForty[^f] for [seed](seed.md). ^sum\n\n## Rest\n\n[^f]: See [[seed]].\n"


@pytest.fixture
def preview(vault, editor):
    def ask(files, path):
        vault.write(files)
        client = editor()
        return client.command("editor.preview", uri=client.uri(path))

    return ask


def by_source(page):
    return {link["written"]: link for link in page["links"]}


def addresses(page):
    return {link["written"]: link["href"] for link in page["links"]}


def count_embeds(page):
    return sum(1 + count_embeds(link["embedded"]) for link in page["links"] if "embedded" in link)


def test_each_kind_of_link_leads_where_the_editor_follows_it(preview):
    text = (
        "# Top\n\n## Own\n\n[[my plan#^sum]] [[#Own]] [[#^here]] [[gone]] ![[5% #1.png|9]] ![[p.png|9]] ![[a.ogg]]\n"
        '[by name](my%20plan#Budget) ![][logo] <img src="p.png"> [[b.pdf#page=3]] %%[[hidden]]%% ^here\n\n'
        "|a|\n|-|\n|[[my plan\\|it]]|\n\n[logo]: /p.png\n"
    )
    page = preview({"x/my plan.md": PLAN, "y/a.md": text, "p.png": b"\x89", "a.ogg": b"", "b.pdf": b""}, "y/a.md")
    assert addresses(page) == {
        "[[my plan#^sum]]": "../x/my%20plan.md#budget",
        "[[#Own]]": "#own",
        "[[#^here]]": "#%5Ehere",
        "[[gone]]": None,
        "![[5% #1.png|9]]": None,
        "![[p.png|9]]": "../p.png",
        "![[a.ogg]]": "../a.ogg",
        "my%20plan#Budget": "../x/my%20plan.md#budget",
        "/p.png": "../p.png",
        "p.png": "../p.png",
        "[[b.pdf#page=3]]": "../b.pdf#page=3",
        "[[my plan|it]]": "../x/my%20plan.md",
    }
    links = by_source(page)
    assert [links[source].get("medium") for source in ("![[p.png|9]]", "![[a.ogg]]")] == ["image", "audio"]
    assert [links[source]["text"] for source in ("[[#Own]]", "[[my plan|it]]")] == ["Own", "it"]


def test_an_embed_brings_its_text_its_footnotes_and_links_from_the_previewed_note(preview):
    text = "![[plan]] ![[plan#Budget]] ![](x/plan.md#^sum) ![[plan#Gone]] ![[list#^b]] ![[list#Open]]\n"
    listed = "- a\n    - b ^b\n        - c\n\n# Open\n\nShown %% hidden\n\n# Shut\n\n%%\n"
    links = by_source(preview({"x/plan.md": PLAN, "x/seed.md": "", "a.md": text, "list.md": listed}, "a.md"))
    texts = {source: link["embedded"]["markdown"] for source, link in links.items() if "embedded" in link}
    paragraph = "Forty[^f] for [seed](seed.md). ^sum\n\n[^f]: See [[seed]]."
    assert texts == {
        "![[plan]]": PLAN.split("---\n")[2].strip(),
        "![[plan#Budget]]": f"## Budget\n\n{paragraph}",
        "x/plan.md#^sum": paragraph,
        "![[list#^b]]": "- b ^b\n    - c",
        "![[list#Open]]": "# Open\n\nShown %% hidden%%",
    }
    assert addresses(links["![[plan#Budget]]"]["embedded"]) == {"seed.md": "x/seed.md", "[[seed]]": "x/seed.md"}
    assert links["![[plan#Gone]]"]["problem"] == "The heading or block is missing."


def test_an_embed_shows_unsaved_text(vault, editor):
    vault.write({"a.md": "![[b]]\n", "b.md": "Saved.\n"})
    (client := editor()).open("b.md")
    client.replace("b.md", "Saved", "Typed")
    (link,) = client.command("editor.preview", uri=client.uri("a.md"))["links"]
    assert link["embedded"]["markdown"] == "Typed."


def test_embeds_stop_at_a_cycle_and_before_they_multiply(preview):
    files = {f"n{number}.md": " ".join(f"![[n{number + 1}|{name}]]" for name in "abcd") for number in range(12)}
    text = "![[b]]\n\n# Part\n\n![[#Part]]\n\n# Many\n\n![[n0]]\n"
    page = preview({**files, "a.md": text, "b.md": "![[a]] ![[b]]\n"}, "a.md")
    links = by_source(page)
    inner = [*links["![[b]]"]["embedded"]["links"], *links["![[#Part]]"]["embedded"]["links"]]
    assert [link["problem"] for link in inner] == ["It would contain itself."] * 3
    assert count_embeds(page) == 500


def test_an_embed_reads_nothing_outside_the_workspace(vault, preview):
    outside = vault.root.parent / "outside"
    outside.mkdir()
    (outside / "diary.md").write_text("Private words.\n")
    (vault.root / "door").symlink_to(outside)
    text = "![[../outside/diary]] ![](../outside/diary.md) ![[door/diary]] ![[.drafts/b]]\n"
    *refused, ignored = preview({"a.md": text, ".drafts/b.md": "Inside.\n"}, "a.md")["links"]
    assert [link.get("problem") for link in refused] == ["It is outside the workspace."] * 3
    assert "Private" not in str(refused) and ignored["embedded"]["markdown"] == "Inside."


def test_a_long_notes_anchors_are_worked_out_once(vault, monkeypatch):
    contents = "".join(f"- [[#Part {number}]]\n" for number in range(50))
    vault.write({"a.md": contents + "".join(f"\n# Part {number}\n" for number in range(50))}).memory.compile()
    view, named, anchors = View(vault.workspace), [], AnchorRules.anchors
    monkeypatch.setattr(AnchorRules, "anchors", lambda *given: named.append(given) or anchors(*given))
    builder = PageBuilder(view, "a.md", BaseRunner(lambda *_: None, lambda *_: {}))
    page = builder.page(view.note("a.md"), view.text("a.md"))
    assert list(addresses(page).values()) == [f"#part-{number}" for number in range(50)]
    assert len(named) <= 2  # As the editor names them, and as the preview does.


@pytest.mark.parametrize("is_vault", [True, False])
def test_a_bare_number_is_a_pictures_size_only_in_a_vault(preview, is_vault):
    files = {"a.md": "![250](p.png)\n"} | ({".obsidian/app.json": {}} if is_vault else {})
    assert preview(files, "a.md")["bare_sizes"] is is_vault


def test_a_sites_routes_and_tags_lead_to_its_files(preview):
    text = "---\n---\n[a](/guide/#own) [b]({% link docs/guide.md %}) ![c]({{ site.baseurl }}/assets/p.png)\n"
    files = {
        "_config.yml": "title: Site\ntheme: minima\n",
        "docs/guide.md": "---\npermalink: /guide/\n---\n# Guide\n\n## Set up {#own}\n",
        "docs/a.md": text,
        "assets/p.png": b"",
    }
    page = preview(files, "docs/a.md")
    found = addresses(page)
    assert found["/guide/#own"] == "guide.md#set-up"
    assert {old: found[new[2:-1]] for old, new in page["respellings"].items()} == {
        "]({% link docs/guide.md %})": "guide.md",
        "]({{ site.baseurl }}/assets/p.png)": "../assets/p.png",
    }


def test_bases_come_as_tables_with_links(preview):
    base = "views:\n- name: First\n- name: Own\n  filters: director == this\n  order: [file.name, director, plot]\n"
    block = "filters: file.hasLink(this)\n"
    files = {
        "Films.base": base,
        "people/Ridley.md": f"![[Films.base#Own]] ![[Films.base#Gone]]\n\n> ```base\n> {block}> ```\n",
        "Alien.md": "---\ndirector: '[[Ridley]]'\nplot: ['<b>[[Ridley]]', '[x](command:quit)']\n---\n",
    }
    page = preview(files, "people/Ridley.md")
    links = by_source(page)
    name = [{"text": "Alien", "href": "../Alien.md"}]
    assert links["![[Films.base#Own]]"]["table"] == {
        "titles": ["file.name", "director", "plot"],
        "rows": [[name, [{"text": "Ridley", "href": "#"}], [{"text": "<b>[[Ridley]]"}, {"text": "[x](command:quit)"}]]],
        "caption": "Own · 1 row",
        "remarks": [],
    }
    assert "its views are First, Own" in links["![[Films.base#Gone]]"]["table"]["remarks"][0]
    assert page["bases"][block]["rows"] == [[name]]
