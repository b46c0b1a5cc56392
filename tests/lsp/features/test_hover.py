"""Text from a note stays text in what an editor renders."""

import pyromark

ACTIVE = "``` ![i](http://a.invalid/i.png) <img src=x> [run](command:quit) `` <b>"


def test_no_hover_renders_a_link_an_image_or_html_from_a_note(vault, editor):
    name = "`![i](x) <b>"
    vault.write(
        {"b.md": f"# Head {ACTIVE}\n\n````\n{ACTIVE}\n````\n", "c.html": "<p>&lt;img src=x&gt; <img src=y></p>"}
    )
    vault.write(
        {"a.md": f"[[b]] [[c.html]] [[gone {name.replace('[i]', '')}]] tool:redis #tag [^1]\n\n[^1]: {ACTIVE}\n"}
    )
    vault.memory.remember(ACTIVE, entities=["tool:redis"])
    (client := editor(name=name)).open("a.md")
    client.open("b.md")
    client.command("write", payload=f"# Head again {ACTIVE}", anchor="b.md:1")
    spots = [("a.md", part) for part in ("b]]", "c.html", "gone", "redis", "tag", "^1")] + [("b.md", "Head")]
    for file, part in spots:
        page = pyromark.html(client.request("textDocument/hover", client.at(file, part))["contents"]["value"])
        assert "<code" in page and not any(tag in page for tag in ("<a ", "<img", "<b>")), page


def test_a_popup_holds_no_link_from_a_file_name_or_a_setting(vault, editor):
    vault.write({".remindb/config.json": {"[Fix it](command:quit)": 1}})
    (client := editor()).wait_for_message("Fix it")
    assert all("](" not in sent["message"] for sent in client.sent("window/showMessage"))


def test_an_outdated_episode_is_marked_on_its_entity_on_a_link_and_in_its_note(vault, editor):
    old = vault.memory.remember("Use SQLite for the response cache")
    new = vault.memory.remember("We moved the response cache to Redis")
    vault.write({"a.md": f"tool:sqlite [[{old['file'].removesuffix('.md')}#^{old['id']}]]\n"})
    (client := editor()).open("a.md")
    client.open(old["file"])
    client.command("stats")
    hover = client.hover

    marked = f"response cache (earlier; the latest is {new['id']})"
    assert marked in hover("a.md", "sqlite")
    for text in (hover("a.md", "episodes/"), hover(old["file"], "Use"), hover(old["file"], "We moved")):
        assert marked in text and "observation: We moved the response cache to Redis" in text


def test_a_link_to_an_image_shows_the_picture(vault, editor):
    name = "art/a) <b> (1.png"
    vault.write({name: b"\x89", "a.md": "![[a) <b> (1.png|![x](y)]] [[gone.png]]\n"})
    (client := editor()).open("a.md")

    def hover(part):
        return pyromark.html(client.hover("a.md", part))

    page = hover("1.png")
    assert f'<img src="{(vault.root / name).as_uri()}"' in page and page.count("<img") == 1 and "<b>" not in page
    assert "<img" not in hover("gone")
